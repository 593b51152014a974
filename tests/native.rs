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
    let run = |source: &PathBuf| {
        let program = build(source, variant, flags);
        let arguments = match source.file_stem().unwrap().to_str().unwrap() {
            "desmoj" => files("tests/data/desmoj", "trace"),
            "saving" => vec!["tests/data/saved".into()],
            _ => Vec::new(),
        };
        output(Command::new("env").args(launcher).arg(program).args(arguments));
    };
    let halves = [0, 1].map(|first| sources.iter().skip(first).step_by(2));
    std::thread::scope(|scope| _ = halves.map(|half| scope.spawn(|| half.for_each(run))));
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
fn strictness_rejects_what_would_be_lost_unseen() {
    let ignored = "void f(nextev_calendar *c) { nextev_calendar_post_f64(c, 1, 0, 0, 0, 0, 0); }";
    for (standard, code, cause) in [
        ("c99", ignored, "unused-result"),
        ("c++11", ignored, "unused-result"),
        ("c++17", ignored, "unused-result"),
        ("c++17", "void f(nextev::calendar<> &c) { c.post(0.9, [] {}); }", "lose its fraction"),
        (
            "c++17",
            "void f(nextev::calendar<double> &c) { c.post(1, 0.2, [] {}); }",
            "lose its fraction",
        ),
        (
            "c++17",
            "void f(nextev::event_queue<int> &q) { q.insert(0.9f, 1); }",
            "lose its fraction",
        ),
    ] {
        let header = if code == ignored { "h" } else { "hpp" };
        let source =
            tempfile::NamedTempFile::with_suffix(if standard == "c99" { ".c" } else { ".cpp" })
                .unwrap();
        std::fs::write(&source, format!("#include <nextev.{header}>\n{code}\n")).unwrap();
        let mut command = compiler(standard);
        output(command.args(["-O0", "-S", "-o", "-"]).arg(source.path()));
        let complaint = command.arg("-DNEXTEV_STRICT").output().unwrap().stderr;
        assert!(String::from_utf8_lossy(&complaint).contains(cause), "{standard}: {code}");
    }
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
    run_all(&checkable(), "valgrind", &["-O0"], &valgrind);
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
        output(compiler(standard).args(flags).arg("-DNEXTEV_STRICT"));
    }
    // Each stands alone.
    output(compiler("c++17").args(["-fsyntax-only", "-x", "c++"]).args(
        files("include/nextev", "hpp").iter().map(|header| {
            let source = Path::new(SCRATCH).join(header.file_name().unwrap());
            std::fs::write(
                &source,
                format!("#include <{}>\n", header.strip_prefix("include").unwrap().display()),
            )
            .unwrap();
            source
        }),
    ));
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
