//! The mistakes with processes that a compiler can be made to point out.

mod support;

use regex::Regex;
use std::collections::BTreeSet;
use std::process::Command;
use support::*;

const DROPPED: [&str; 11] = [
    "f();",
    "sim.hold(1);",
    "s.acquire();",
    "s.use(1);",
    "c.wait();",
    "c.wait_until(test);",
    "k.get(1);",
    "k.put(1);",
    "b.get();",
    "b.put(1);",
    "p.join();",
];
const NEVER_AWAITED: [&str; 3] =
    ["auto g = s.acquire();", "auto visit = s.use(1);", "auto item = b.get();"];
const TESTED_GUARD: &str = "if (co_await s.acquire()) test();";
const DROPPED_GUARD: &str = "co_await s.acquire();";
const RIGHT: [&str; 6] = [
    "(void)co_await s.acquire();",
    "if ((co_await s.acquire()).why() == wake::done) test();",
    "if (const auto kept = co_await s.acquire({.priority = number})) test();",
    "co_await s.use(1, {.priority = number});",
    "const auto unread = co_await s.acquire();",
    "sim.post(3, [] { return sim.spawn(f()); });",
];

/// Those of the statements, each a line of one process, that the compiler has something against.
fn faulted<'a>(compiler: Command, flags: &[&str], statements: &[&'a str]) -> BTreeSet<&'a str> {
    let code = format!(
        "#include <nextev/process.hpp>\nusing namespace nextev;
         extern simulation<> sim; extern servers<> s; extern condition<> c; extern container<> k;
         extern store<int> b; extern process p; extern int number; task<> f(); bool test();
         task<> g() {{\n#line 1 \"statements\"\n{}\nco_return;\n}}",
        statements.join("\n")
    );
    let said = complaint(compiler, flags, &code);
    let lines = Regex::new(r"(?m)^statements:(\d+):").unwrap();
    let numbers = lines.captures_iter(&said).map(|it| it[1].parse::<usize>().unwrap());
    let faulted: BTreeSet<_> = numbers.map(|number| statements[number - 1]).collect();
    assert_eq!(faulted.is_empty(), said.is_empty(), "{said}");
    faulted
}

fn assert_warns(compiler: impl Fn() -> Command, if_strict: &[&str]) {
    let always = [&DROPPED[..], &NEVER_AWAITED].concat();
    let all = [&always[..], &[TESTED_GUARD, DROPPED_GUARD], &RIGHT].concat();
    // After an error, a compiler may stop looking for unused variables.
    let lenient = faulted(compiler(), &["-Wno-error"], &all);
    assert_eq!(lenient, always.iter().copied().collect());
    let strict = faulted(compiler(), &["-Wno-error", "-DNEXTEV_STRICT"], &all);
    assert!(lenient.iter().chain(if_strict).all(|it| strict.contains(it)), "{strict:?}");
    assert!(RIGHT.iter().all(|it| !strict.contains(it)), "{strict:?}");
}

#[test]
fn what_would_hold_nothing_is_a_warning() {
    assert_warns(|| compiler("c++20"), &[TESTED_GUARD]);
}

#[test]
#[ignore = "needs Clang"]
fn clang_also_warns_of_a_guard_that_is_dropped() {
    assert_warns(|| clang("c++20"), &[TESTED_GUARD, DROPPED_GUARD]);
}

#[test]
fn an_event_that_would_drop_a_task_or_a_wait_does_not_compile() {
    let events = [
        "sim.post(3, f);",
        "sim.post_in(3, [] { return sim.hold(1); });",
        "sim.post_every(0, 1, [] { return f(); });",
        "sim.post(3, 0, [] {}, std::function<task<int>()>());",
    ];
    let code = format!(
        "#include <nextev/process.hpp>\nusing namespace nextev; simulation<> sim; task<> f();
         void g() {{ {} }}",
        events.concat()
    );
    let said = complaint(compiler("c++20"), &[], &code);
    let refusals = said.lines().filter(|it| it.contains("error") && it.contains("and drop it"));
    assert_eq!(refusals.count(), events.len(), "{said}");
}

#[test]
fn an_old_gcc_gets_a_note_that_is_no_warning() {
    let code = "#include <nextev/process.hpp>
        #if __GNUC__ < 13 && !defined(__clang__)
        #pragma message \"is old\"
        #endif\n";
    let said = complaint(compiler("c++20"), &["-UNEXTEV_ALLOW_OLD_GCC"], code);
    assert_eq!(said.contains("miscompiles"), said.contains("is old"), "{said}");
    assert!(!said.contains("error") && !said.contains("warning"), "{said}");
    assert!(!complaint(compiler("c++20"), &[], code).contains("miscompiles"));
}

#[test]
#[ignore = "needs Clang"]
fn clang_finds_no_comma_operator_in_the_headers() {
    let flags = "-fsyntax-only -Xclang -ast-dump -Xclang -ast-dump-filter=nextev -x c++ /dev/null";
    let headers = ["-include", "nextev/process.hpp", "-include", "nextev/experiment.hpp"];
    let tree = output(clang("c++20").args(headers).args(flags.split(' ')));
    assert!(tree.contains("'&&'"));
    let is_comma = |line: &&str| line.ends_with("','") || line.contains("'operator,'");
    assert_eq!(tree.lines().find(is_comma), None);
}

#[test]
#[ignore = "needs Clang"]
fn clangs_stricter_warnings_find_nothing_in_a_model() {
    let code = "#include <nextev/process.hpp>
        nextev::task<> visit(nextev::servers<double> &desk) { co_await desk.use(1); }";
    assert_eq!(complaint(clang("c++20"), &["-Wexit-time-destructors", "-Wfloat-equal"], code), "");
}
