//! Seeded random scripts against the naive models, with and without failing allocations.

mod model;

use model::calendar::rare::Call;
use model::*;
use nextev::internals::Rare;
use std::collections::BTreeMap;
use std::io::Write;

/// A failure inside a callback aborts, which would lose captured output.
fn check(flags: u8, seed: u64, len: usize, burst: u64) -> Summary {
    thread_local!(static CASE: std::cell::Cell<(u8, u64)> = const { std::cell::Cell::new((0, 0)) });
    CASE.set((flags, seed));
    std::panic::set_hook(Box::new(|panic| {
        allocator::fail(0..0);
        let mut uncaptured = std::io::stderr();
        writeln!(uncaptured, "flags and seed {:?}: {panic}", CASE.get()).unwrap();
    }));
    play(&random_script(flags, seed, len), burst)
}

fn both_clocks(flags: u8, seeds: u64) -> impl Iterator<Item = (u8, u64)> {
    (0..seeds).flat_map(move |seed| [(flags, seed), (flags | F64, seed)])
}

#[test]
fn calendar_matches_its_model_on_both_paths() {
    let mut reached = [0; 3];
    for (flags, seed) in both_clocks(CALENDAR, 105) {
        let burst = [40, 400, 4000][seed as usize % 3];
        let [vector, portable] = [flags, flags | PORTABLE].map(|it| check(it, seed, 1200, burst));
        assert_eq!(vector.tokens, portable.tokens);
        reached = std::array::from_fn(|index| reached[index].max(vector.reached[index]));
    }
    assert!(reached[0] >= 6 && reached[1] >= 2 && reached[2] >= 3, "{reached:?} is too little");
}

#[test]
fn calendar_matches_its_model_where_generations_and_turns_wrap() {
    for (flags, seed) in both_clocks(CALENDAR | AGED, 100) {
        assert!(check(flags, seed, 1200, 200).operations > 0);
    }
}

/// The rare paths that a call can take.
fn paths_of(call: Call) -> &'static [Rare] {
    use Call::*;
    use Rare::*;
    match call {
        Post | PostAhead | PostEvery => &[Renumber, Sweep, Spill, Merge],
        Postpone | BringForward | SetPriority => &[Renumber, Sweep, Spill, Merge],
        Cancel | CancelMany => &[Retire, Sweep],
        Peek | FirstTokens | AdvanceTo => &[Spill, Merge],
        Pop | Run => &[Renumber, Retire, Sweep, Spill, Merge],
        Shrink | Load => &[Spill],
        Reset => &[Retire],
        Other => &[],
    }
}

#[test]
fn calendar_matches_its_model_when_every_call_takes_every_rare_path() {
    let mut totals = BTreeMap::new();
    for (flags, seed) in both_clocks(CALENDAR | RARE, 30) {
        let counts = check(flags, seed, 2000, 200).rare_counts;
        for path in Rare::ALL {
            let mut in_script = 0;
            for (&call, taken) in &counts {
                in_script += taken[path as usize];
                *totals.entry((call, path as usize)).or_insert(0) += taken[path as usize];
            }
            assert!(in_script >= 20, "{path:?} occurred only {in_script} times");
        }
    }
    for call in Call::ALL {
        for path in Rare::ALL {
            let total = totals.get(&(call, path as usize)).copied().unwrap_or(0);
            let expected = if paths_of(call).contains(&path) { 20..=u64::MAX } else { 0..=0 };
            assert!(expected.contains(&total), "{path:?} occurred {total} times in {call:?}");
        }
    }
}

#[test]
fn event_queue_matches_its_model() {
    for (flags, seed) in both_clocks(EVENT_QUEUE, 60) {
        assert!(check(flags, seed, 800, [20, 2000][seed as usize % 2]).operations > 0);
    }
}

#[test]
fn queue_list_matches_its_model() {
    for (flags, seed) in both_clocks(QUEUE_LIST, 200) {
        assert!(check(flags, seed, 2000, [20, 1500][seed as usize % 2]).operations > 0);
    }
}

#[test]
fn resource_level_and_tally_match_their_models() {
    // For the address sanitizer, under which all the seeds take minutes.
    let seeds = if std::env::var_os("FEW_SEEDS").is_some() { 20 } else { 100 };
    for (flags, seed) in [RESOURCE, LEVEL, TALLY].into_iter().flat_map(|it| both_clocks(it, seeds))
    {
        assert!(check(flags, seed, 1500, [20, 1500][seed as usize % 2]).operations > 0);
    }
}

#[test]
fn random_stream_matches_its_model() {
    for seed in 0..40 {
        assert!(check(RANDOM_STREAM, seed, 5000, 1).operations > 0);
    }
}

#[test]
fn a_saved_and_loaded_object_answers_as_the_unbroken_one_to_the_last_bit() {
    for (flags, seed) in [QUEUE_LIST, RESOURCE, LEVEL, TALLY, RANDOM_STREAM]
        .into_iter()
        .flat_map(|it| both_clocks(it, 10))
    {
        let [broken, unbroken] =
            [flags, flags | UNBROKEN].map(|it| check(it, seed, 1500, 200).answers);
        assert!(broken == unbroken && broken != 0);
    }
}

/// `tests/fuzz/run load` tries far more.
#[test]
fn altered_bytes_with_a_good_checksum_are_refused_or_work() {
    for file in std::fs::read_dir("tests/data/saved").unwrap().map(|it| it.unwrap().path()) {
        if file.extension().is_none_or(|it| it != "nextev") {
            continue;
        }
        let bytes = std::fs::read(&file).unwrap();
        assert!(loading::play(&bytes), "{file:?}");
        let mut refused = 0;
        for seed in 0..3000 {
            let (mut altered, random) = (bytes.clone(), random_script(0, seed, 14));
            for change in random[2..].chunks(4).take(1 + seed as usize % 3) {
                let at = usize::from(u16::from_le_bytes([change[0], change[1]])) % bytes.len();
                altered[at] = [0, 255, altered[at] ^ 1 << (change[3] % 8), change[3]]
                    [usize::from(change[2] % 4)];
            }
            altered.truncate(bytes.len() - if random[1] < 8 { usize::from(random[1]) } else { 0 });
            refused += u32::from(!loading::play(&altered));
        }
        assert!((300..3000).contains(&refused), "{file:?}: {refused}");
    }
}

#[test]
fn every_allocation_may_fail_once_or_for_good() {
    let structures = [
        (CALENDAR, 12),
        (CALENDAR | RARE, 4),
        (EVENT_QUEUE, 2),
        (QUEUE_LIST, 6),
        (RESOURCE, 6),
        (LEVEL, 1),
        (TALLY, 3),
        (RANDOM_STREAM, 1),
    ];
    for (flags, seed) in structures.into_iter().flat_map(|(it, seeds)| both_clocks(it, seeds)) {
        let (len, burst) = if flags & RARE == 0 { (400, 600) } else { (150, 300) };
        allocator::fail(0..0);
        check(flags, seed, len, burst);
        for nth in 0..allocator::attempts() {
            for end in [nth + 1, u64::MAX] {
                let failures = allocator::failures();
                allocator::fail(nth..end);
                check(flags, seed, len, burst);
                assert!(allocator::failures() > failures);
            }
        }
    }
}

/// What fuzzing found worth keeping. `tests/fuzz/run` finds more.
#[test]
fn fuzz_corpus_replays() {
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap();
    let lines = include_str!("fuzz/corpus.txt").lines();
    let scripts = lines.map(|line| line.as_bytes().chunks(2).map(byte).collect::<Vec<_>>());
    assert!(scripts.map(|script| play_with_failures(&script).operations).sum::<u64>() > 0);
}

#[test]
#[ignore = "takes half an hour"]
fn soak_a_billion_operations() {
    let (mut operations, mut seed) = (0, 0);
    while operations < 1_000_000_000 {
        let structure =
            [CALENDAR, CALENDAR | PORTABLE, CALENDAR | RARE, EVENT_QUEUE][seed as usize / 2 % 4];
        let flags = structure | [0, F64][seed as usize % 2];
        // Renumbering all the time is too slow for large calendars.
        let burst = if flags & RARE == 0 { [300, 3000, 30_000][seed as usize % 3] } else { 300 };
        operations += check(flags, seed, 2000, burst).operations;
        for other in [QUEUE_LIST, RESOURCE, LEVEL, TALLY, RANDOM_STREAM] {
            operations += check(other | flags & F64, seed, 2000, 1000).operations;
        }
        seed += 1;
    }
    println!("{operations} operations in {seed} rounds");
}
