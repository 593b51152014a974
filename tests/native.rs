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

/// A test prints what is in the `.txt` beside it, or nothing if there is none.
fn assert_prints_what_is_expected(source: &Path, program: &Path, printed: &str) {
    let file = source.with_extension("txt");
    if printed != std::fs::read_to_string(&file).unwrap_or_default() {
        let kept = format!("{}.txt", program.display());
        std::fs::write(&kept, printed).unwrap();
        panic!("it printed something else: diff {} {kept}", file.display());
    }
}

/// Returns the programs.
fn run_all(sources: &[PathBuf], variant: &str, flags: &[&str], launcher: &[&str]) -> Vec<PathBuf> {
    let run = |source: &PathBuf| {
        let program = build(source, variant, flags);
        // `platforms/CMakeLists.txt` passes the same.
        let arguments = match source.file_stem().unwrap().to_str().unwrap() {
            "desmoj" => files("tests/data/desmoj", "trace"),
            "saving" | "streams" => vec!["tests/data/saved".into()],
            _ => Vec::new(),
        };
        let printed = output(Command::new("env").args(launcher).arg(&program).args(arguments));
        if source.starts_with("tests") {
            assert_prints_what_is_expected(source, &program, &printed);
        }
        program
    };
    let halves = [0, 1].map(|first| sources.iter().skip(first).step_by(2));
    std::thread::scope(|scope| {
        let threads = halves.map(|half| scope.spawn(|| Vec::from_iter(half.map(run))));
        threads.into_iter().flat_map(|it| it.join().unwrap()).collect()
    })
}

fn cpp_suites() -> Vec<PathBuf> {
    [files("tests/cpp", "cpp"), files(PROCESSES, "cpp")].concat()
}

fn checkable() -> Vec<PathBuf> {
    let all = [files("tests/c", "c"), cpp_suites(), vec![MM1.into(), CALL_CENTRE.into()]].concat();
    all.into_iter().filter(|source| !UNCHECKABLE.iter().any(|it| source.ends_with(it))).collect()
}

#[test]
fn c_suites_pass_and_call_all_that_is_exported() {
    let programs = run_all(&files("tests/c", "c"), "plain", &["-O2"], &[]);
    let called = programs.iter().flat_map(|it| symbols(it, "--undefined-only")).collect();
    assert_eq!(&exported() - &called, BTreeSet::new());
}

#[test]
fn cpp_suites_pass() {
    run_all(&cpp_suites(), "plain", &["-O2"], &[]);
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
    // The processes, the seeded scripts and the experiments are slow here, and run under the sanitizers.
    let mut sources = checkable();
    sources.retain(|it| {
        !it.starts_with(PROCESSES)
            && !it.ends_with("scripts.cpp")
            && !it.ends_with("experiments.cpp")
    });
    // Under the sanitizers no frame is kept for reuse.
    sources.push(Path::new(PROCESSES).join("threads.cpp"));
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

#[test]
#[ignore = "needs a current GCC"]
fn processes_pass_on_a_new_gcc() {
    run_all(&files(PROCESSES, "cpp"), "new-gcc", &["-O2", "-static-libstdc++"], &[]);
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

fn exported() -> BTreeSet<String> {
    symbols(&RELEASE.join("libnextev.so"), "--defined-only")
}

#[test]
fn the_library_exports_just_the_header() {
    let header = std::fs::read_to_string("include/nextev.h").unwrap();
    let before_brackets = header
        .lines()
        .filter(|it| !it.starts_with("//"))
        .filter_map(|it| it.split_once('(')?.0.rsplit([' ', '*']).next());
    let declared = before_brackets.filter(|name| name.starts_with("nextev_")).map(String::from);
    assert_eq!(exported(), declared.collect());
}

/// A platform's own functions round otherwise, and a crate's feature is enough to bring them in.
#[test]
fn the_library_imports_no_logarithm_or_power() {
    let imported = symbols(&RELEASE.join("libnextev.so"), "--undefined-only");
    assert!(imported.iter().any(|name| name.starts_with("malloc")));
    let is_math = |name: &&String| ["log", "exp", "pow"].iter().any(|it| name.starts_with(it));
    assert_eq!(imported.iter().find(is_math), None);
}

#[test]
#[ignore = "needs the sanitizers' libraries"]
fn experiments_are_clean_under_sanitizers_of_threads() {
    // The sanitizer cannot always map its memory where addresses are random.
    let launcher = ["setarch", "--addr-no-randomize"];
    run_all(
        &["tests/cpp/experiments.cpp".into()],
        "tsan",
        &["-O1", "-fsanitize=thread"],
        &launcher,
    );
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
