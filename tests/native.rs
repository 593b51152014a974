//! The C and C++ suites and examples, against the library as it ships.

mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use support::*;

const MM1: &str = "bindings/c/examples/mm1.c";
const PROCESSES: &str = "tests/cpp/processes";
const CALL_CENTRE: &str = "bindings/c/examples/call_centre.c";

/// These take over the address space and `operator new`, as the memory checkers do.
const UNCHECKABLE: [&str; 3] =
    ["c/memory_cap.c", "cpp/allocations.cpp", "processes/no_exceptions.cpp"];

fn run_all(sources: &[PathBuf], variant: &str, flags: &[&str], launcher: &[&str]) {
    let run = |source: &PathBuf| {
        let program = build(source, variant, flags);
        let arguments = match source.file_stem().unwrap().to_str().unwrap() {
            "desmoj" => files("tests/data/desmoj", "trace"),
            "saving" => vec!["tests/data/saved".into()],
            _ => Vec::new(),
        };
        let printed = output(Command::new("env").args(launcher).arg(program).args(arguments));
        if let Ok(expected) = std::fs::read_to_string(source.with_extension("txt")) {
            assert_eq!(printed, expected);
        }
    };
    let halves = [0, 1].map(|first| sources.iter().skip(first).step_by(2));
    std::thread::scope(|scope| _ = halves.map(|half| scope.spawn(|| half.for_each(run))));
}

fn suites() -> Vec<PathBuf> {
    [files("tests/c", "c"), files("tests/cpp", "cpp"), files(PROCESSES, "cpp")].concat()
}

fn checkable() -> Vec<PathBuf> {
    let all = suites().into_iter().chain([MM1.into(), CALL_CENTRE.into()]);
    all.filter(|source| !UNCHECKABLE.iter().any(|it| source.ends_with(it))).collect()
}

#[test]
fn suites_pass() {
    run_all(&suites(), "plain", &["-O2"], &[]);
}

#[test]
fn exceptions_pass_through_the_shared_library_from_a_static_runtime() {
    run_all(
        &["tests/cpp/exceptions.cpp".into()],
        "static",
        &["-static-libstdc++", "-static-libgcc"],
        &[],
    );
}

#[test]
fn a_fiber_needs_at_most_16_kib() {
    let used = output(Command::new(build("tests/c/fibers.c".as_ref(), "stack", &[])).arg("x"));
    assert!((1.0..16384.0).contains(&numbers(&used)[0]), "{used}");
}

#[test]
fn the_static_library_is_small_and_links_beside_another_from_rust() {
    let (directory, archive) = (tempfile::tempdir().unwrap(), RELEASE.join("libnextev.a"));
    let globals = output(Command::new("nm").args(["-gj", "--defined-only"]).arg(&archive));
    assert!(globals.lines().count() > 100 && globals.lines().all(|it| it.starts_with("nextev_")));
    assert!(archive.metadata().unwrap().len() < 3_000_000);
    let other = "#[no_mangle] pub extern \"C\" fn other() { std::panic::catch_unwind(|| panic!()).unwrap_err(); }";
    std::fs::write(directory.path().join("other.rs"), other).unwrap();
    let (root, archive) = (env!("CARGO_MANIFEST_DIR"), archive.display());
    shell(directory.path(), &format!(
        "rustc --crate-type staticlib other.rs
         echo 'extern \"C\" void other(); int before = (other(), 0);' > use.cpp
         c++ -I'{root}/include' '{root}/tests/cpp/exceptions.cpp' use.cpp '{archive}' libother.a -lpthread -ldl
         ./a.out"));
}

#[test]
#[ignore = "needs Valgrind"]
fn suites_are_clean_under_valgrind() {
    let valgrind =
        ["valgrind", "-q", "--error-exitcode=9", "--leak-check=full", "--max-stackframe=100000"];
    // The processes and the seeded scripts are slow here, and run under the sanitizers.
    let mut sources = checkable();
    sources.retain(|it| !it.starts_with(PROCESSES) && !it.ends_with("scripts.cpp"));
    run_all(&sources, "valgrind", &["-O0"], &valgrind);
}

#[test]
#[ignore = "needs the sanitizers' libraries"]
fn suites_are_clean_under_sanitizers() {
    run_all(
        &checkable(),
        "asan",
        &["-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
        &[],
    );
}

#[test]
#[ignore = "needs Clang and its sanitizers"]
fn processes_are_clean_under_clangs_sanitizers() {
    let sources: Vec<_> = checkable().into_iter().filter(|it| it.starts_with(PROCESSES)).collect();
    // Clang 14 cannot compile its check of function types into a coroutine.
    run_all(
        &sources,
        "clang",
        &[
            "-O0",
            "-fsanitize=address,undefined",
            "-fno-sanitize=function",
            "-fno-sanitize-recover=all",
        ],
        &[],
    );
}

/// An exception that unwound through the shared library would abort such a program.
#[test]
#[ignore = "needs Clang, libc++ and LLVM's libunwind"]
fn clang_with_an_unwinder_of_its_own_gets_its_exceptions() {
    let flags = [
        "-stdlib=libc++",
        "-static-libstdc++",
        "-rtlib=compiler-rt",
        "-unwindlib=libunwind",
        "-static-libgcc",
    ];
    let sources = ["tests/cpp/scripts.cpp", "tests/cpp/processes/endings.cpp"];
    run_all(&sources.map(PathBuf::from), "clang-unwinder", &flags, &[]);
}

fn symbols(binary: &Path, which: &str) -> BTreeSet<String> {
    let listing = output(Command::new("nm").args(["-D", "--format=posix", which]).arg(binary));
    listing.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn the_library_exports_just_the_header_and_the_c_tests_call_it_all() {
    let exported = symbols(&RELEASE.join("libnextev.so"), "--defined-only");
    let header = std::fs::read_to_string("include/nextev.h").unwrap();
    let before_brackets = header
        .lines()
        .filter(|it| !it.starts_with("//"))
        .filter_map(|it| it.split_once('(')?.0.rsplit([' ', '*']).next());
    let declared = before_brackets.filter(|name| name.starts_with("nextev_")).map(String::from);
    assert_eq!(exported, declared.collect());

    let programs = files("tests/c", "c").into_iter().map(|source| build(&source, "symbols", &[]));
    let called: BTreeSet<_> = programs.flat_map(|it| symbols(&it, "--undefined-only")).collect();
    assert_eq!(exported.difference(&called).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn mm1_prints_laws_figures() {
    assert_laws_figures(&output(&mut Command::new(build(MM1.as_ref(), "example", &[]))));
}

#[test]
fn a_killed_run_resumes_from_its_checkpoint_to_the_same_result() {
    let program = build("bindings/c/examples/checkpoint.c".as_ref(), "example", &[]);
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("state");
    let command = || {
        let mut command = Command::new(&program);
        command.arg(&file).arg("2000000");
        command
    };
    let unbroken = output(&mut command());
    for _ in 0..3 {
        let (before, mut run) =
            (std::fs::read(&file).ok(), command().stderr(Stdio::null()).spawn().unwrap());
        while std::fs::read(&file).ok() == before {
            assert!(run.try_wait().unwrap().is_none());
        }
        run.kill().and_then(|()| run.wait()).unwrap();
    }
    let resumed = command().output().unwrap();
    assert!(numbers(&String::from_utf8_lossy(&resumed.stderr))[0] > 0.0);
    assert!(unbroken.starts_with("2000000 customers") && resumed.stdout == unbroken.as_bytes());
}

#[test]
#[ignore = "needs Open MPI"]
fn phold_gives_one_result_on_any_number_of_ranks() {
    let flags = shell(".".as_ref(), "mpicc --showme:compile; mpicc --showme:link");
    let flags: Vec<_> = flags.split_whitespace().collect();
    let program = build("bindings/c/examples/phold_mpi.c".as_ref(), "example", &flags);
    let results = ["1", "2", "4"].map(|ranks| {
        let options = ["--allow-run-as-root", "--oversubscribe", "-np", ranks];
        let printed = output(Command::new("mpirun").args(options).arg(&program));
        assert!(printed.contains(&format!("ranks: {ranks},")));
        printed.lines().next().unwrap().to_owned()
    });
    assert!(numbers(&results[0])[0] > 1e7, "{results:?}");
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
}

#[test]
fn the_call_centre_accounts_for_every_call_and_agrees_with_erlang_c() {
    let program = build(CALL_CENTRE.as_ref(), "example", &[]);
    let [full, plain] = [&[][..], &["--plain"]].map(|it| output(Command::new(&program).args(it)));
    let in_cpp = build("bindings/c/examples/call_centre.cpp".as_ref(), "example", &[]);
    assert_eq!(output(&mut Command::new(in_cpp)), full);
    for (printed, extras) in [(&full, true), (&plain, false)] {
        let accounts: Vec<_> =
            printed.lines().filter(|it| it.starts_with("calls:")).map(numbers).collect();
        assert_eq!(accounts.len(), 10);
        for account in accounts {
            let [start, offered, served, gave_up, refused, end, preempted] =
                account.try_into().unwrap();
            assert_eq!(start + offered, served + gave_up + refused + end);
            assert_eq!([gave_up, refused, preempted].map(|count| count > 0.0), [extras; 3]);
        }
    }

    let (agents, load, mean_talk) = (5, 4.0, 4.0);
    let blocking = (1..=agents).fold(1.0, |b, n| load * b / (f64::from(n) + load * b));
    let delayed = blocking / (1.0 - load / f64::from(agents) * (1.0 - blocking));
    let expected = delayed * mean_talk / (f64::from(agents) - load);
    let [measured, half_width] = numbers(plain.lines().last().unwrap()).try_into().unwrap();
    // About three standard errors.
    assert!((measured / expected - 1.0).abs() < 0.04, "{measured} is not {expected}");
    assert!(((measured - expected).abs()..0.1 * expected).contains(&half_width), "{half_width}");
    // A wait that is not zero is exponential.
    let tail = |wait: f64| delayed * (-wait * delayed / expected).exp();
    let [percentile, target, share] =
        numbers(&plain.lines().rev().nth(1).unwrap().replace(',', "")).try_into().unwrap();
    assert!((tail(percentile) - 0.1).abs() < 0.01 && (tail(target) - (1.0 - share)).abs() < 0.01);
}
