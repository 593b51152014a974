//! The C and C++ suites and examples, against the library as it ships.

mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::*;

const MM1: &str = "bindings/c/examples/mm1.c";
const CALL_CENTRE: &str = "bindings/c/examples/call_centre.c";

/// These two take over the address space and `operator new`, as the memory checkers do.
const UNCHECKABLE: [&str; 2] = ["tests/c/memory_cap.c", "tests/cpp/allocations.cpp"];

fn run_all(sources: &[PathBuf], variant: &str, flags: &[&str], launcher: &[&str]) {
    for source in sources {
        let program = build(source, variant, flags);
        let traces = source.ends_with("desmoj.c").then(|| files("tests/data/desmoj", "trace"));
        output(Command::new("env").args(launcher).arg(program).args(traces.unwrap_or_default()));
    }
}

fn suites() -> Vec<PathBuf> {
    [files("tests/c", "c"), files("tests/cpp", "cpp")].concat()
}

fn checkable() -> Vec<PathBuf> {
    let all = suites().into_iter().chain([MM1.into(), CALL_CENTRE.into()]);
    all.filter(|source| !UNCHECKABLE.iter().any(|it| source.ends_with(it))).collect()
}

#[test]
fn suites_pass() {
    run_all(&suites(), "plain", &[], &[]);
}

#[test]
#[ignore = "needs Valgrind"]
fn suites_are_clean_under_valgrind() {
    let valgrind =
        ["valgrind", "-q", "--error-exitcode=9", "--leak-check=full", "--max-stackframe=100000"];
    run_all(&checkable(), "valgrind", &[], &valgrind);
}

#[test]
#[ignore = "needs the sanitizers' libraries"]
fn suites_are_clean_under_sanitizers() {
    run_all(
        &checkable(),
        "asan",
        &["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
        &[],
    );
}

fn symbols(binary: &Path, which: &str) -> BTreeSet<String> {
    let listing = output(Command::new("nm").args(["-D", "--format=posix", which]).arg(binary));
    listing.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn the_library_exports_just_the_header_and_the_c_tests_call_it_all() {
    let exported = symbols(&RELEASE.join("libnextev.so"), "--defined-only");
    let header = std::fs::read_to_string("include/nextev.h").unwrap();
    let before_brackets =
        header.lines().filter_map(|it| it.split_once('(')?.0.rsplit([' ', '*']).next());
    let declared = before_brackets.filter(|name| name.starts_with("nextev_")).map(String::from);
    assert_eq!(exported, declared.collect());

    let programs = files("tests/c", "c").into_iter().map(|source| build(&source, "symbols", &[]));
    let called: BTreeSet<_> = programs.flat_map(|it| symbols(&it, "--undefined-only")).collect();
    assert_eq!(exported.difference(&called).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_headers_compile_under_old_and_new_standards() {
    for (standard, header) in
        [("c99", "h"), ("c17", "h"), ("c++11", "h"), ("c++17", "hpp"), ("c++20", "hpp")]
    {
        let language = if standard.contains("++") { "c++" } else { "c" };
        let flags =
            ["-fsyntax-only", "-x", language, "-include", &format!("nextev.{header}"), "/dev/null"];
        output(compiler(standard).args(flags));
    }
}

#[cfg(feature = "_header")]
#[test]
fn the_header_is_fresh() {
    let generated = concat!(env!("OUT_DIR"), "/nextev.h");
    let [fresh, committed] = [generated, "include/nextev.h"].map(|it| std::fs::read(it).unwrap());
    assert!(fresh == committed, "the header is stale: cp {generated} include/");
}

#[test]
fn mm1_prints_laws_figures() {
    assert_laws_figures(&output(&mut Command::new(build(MM1.as_ref(), "example", &[]))));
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
    let measured = numbers(plain.lines().last().unwrap())[0];
    // About three standard errors.
    assert!((measured / expected - 1.0).abs() < 0.04, "{measured} is not {expected}");
}
