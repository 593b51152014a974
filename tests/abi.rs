//! The compatibility guard: every line of the lists in `abi/` must stay true of its language's API.
//! `native.rs` checks that the library exports what the header declares.

#[path = "abi/c.rs"]
mod c;
#[path = "abi/cpp.rs"]
mod cpp;
#[path = "abi/rust.rs"]
mod rust;
mod support;

use std::collections::BTreeSet;
use std::fs::{read_to_string, write};
use std::process::Command;
use support::*;

fn listed(list: &str) -> BTreeSet<String> {
    read_to_string(format!("tests/abi/{list}")).unwrap().lines().map(String::from).collect()
}

fn lines(facts: &BTreeSet<String>) -> String {
    facts.iter().map(|it| format!("{it}\n")).collect()
}

#[track_caller]
fn assert_kept_and_complete(list: &str, facts: BTreeSet<String>) {
    let promised = listed(list);
    let (broken, new) = (lines(&(&promised - &facts)), lines(&(&facts - &promised)));
    let fresh = format!("{SCRATCH}/{list}");
    write(&fresh, lines(&facts)).unwrap();
    assert!(broken.is_empty(), "promised, but changed or removed:\n{broken}new:\n{new}");
    assert!(new.is_empty(), "new:\n{new}To promise these for good: cp {fresh} tests/abi/");
}

#[test]
fn c_keeps_its_promises() {
    let header = read_to_string("include/nextev.h").unwrap();
    assert_kept_and_complete("baseline.txt", c::facts(&header));
}

#[test]
fn calls_from_cpp_still_compile() {
    for standard in ["c++17", "c++20"] {
        output(compiler(standard).args(["-fsyntax-only", "tests/abi/promised.cpp"]));
    }
}

#[test]
#[ignore = "needs Doxygen"]
fn cpp_keeps_its_promises() {
    assert_kept_and_complete("cpp.txt", cpp::facts(".".as_ref()));
}

#[test]
fn rust_keeps_its_promises() {
    // The release build has compiled the macros already.
    output(Command::new(env!("CARGO")).args(["doc", "--release", "--no-deps", "--locked"]));
    assert_kept_and_complete("rust.txt", rust::facts(&SHARED.join("doc/nextev")));
}

#[test]
#[ignore = "needs a JDK, and the jar that the Java suite builds"]
fn java_keeps_its_promises() {
    let jar = format!("bindings/java/target/nextev-{}.jar", env!("CARGO_PKG_VERSION"));
    let listed = output(Command::new("java").args(["-cp", &jar, "tests/abi/Names.java", &jar]));
    assert_kept_and_complete("java.txt", listed.lines().map(String::from).collect());
}

#[test]
fn each_kind_of_break_in_c_is_caught() {
    let header = read_to_string("include/nextev.h").unwrap();
    let before = c::facts(&header);
    for (old, new) in [
        ("nextev_calendar_stop(", "nextev_calendar_halt("),
        ("uint64_t count)", "uint32_t count)"),
        ("NEXTEV_DUPLICATE,", "NEXTEV_NEW, NEXTEV_DUPLICATE,"),
        ("uint64_t refused;", "uint64_t inserted; uint64_t refused;"),
        ("void *data;", "void *data; int more;"),
    ] {
        assert!(!before.is_subset(&c::facts(&header.replace(old, new))), "{new}");
    }
}

/// Checks which changes to a made-up API lose a line of its list, and which leave the list alone.
fn assert_tells_apart(
    facts: impl Fn(&str) -> BTreeSet<String>,
    source: &str,
    breaks: &[(&str, &str)],
    harmless: &[(&str, &str)],
) {
    let before = facts(source);
    for (old, new) in breaks {
        assert!(!before.is_subset(&facts(&source.replace(old, new))), "{new}");
    }
    for (old, new) in harmless {
        assert!(source.contains(old));
        assert_eq!(before, facts(&source.replace(old, new)), "{new}");
    }
}

#[test]
#[ignore = "needs Doxygen"]
fn each_kind_of_break_in_cpp_is_caught() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::create_dir(directory.path().join("include")).unwrap();
    let facts = |source: &str| {
        let header = format!("namespace nextev {{ {source} }}");
        write(directory.path().join("include/sample.hpp"), header).unwrap();
        cpp::facts(directory.path())
    };
    let source = "struct base { int size() const; };
        template <class Time = int> class line : public base {
            using when = detail::number<Time>;
            int secret;
        public:
            base get(when time, detail::number<pair<int, int>> count, bool twice = false);
        };
        enum class order { first, last };";
    let breaks = [
        ("int size() const;", "int size();"),
        ("base get", "long get"),
        ("bool twice", "char twice"),
        (" = false", ""),
        ("Time = int", "Time = long"),
        ("public base", "base"),
        ("public:", "protected:"),
        ("first, last", "last, first"),
    ];
    let inline = format!("inline namespace v1 {{ {source} }}");
    let harmless = [
        ("number", "quantity"),
        ("when", "moment"),
        ("twice", "again"),
        ("int secret;", "void size(int);"),
        (source, &inline),
    ];
    assert_tells_apart(facts, source, &breaks, &harmless);
    let grown = facts(&source.replace("public:", "public: int size(int);"));
    assert_eq!(lines(&(&grown ^ &facts(source))), "line::size(int) -> int\n");
}

#[test]
fn each_kind_of_break_in_rust_is_caught() {
    let facts = |source: &str| {
        let directory = tempfile::tempdir().unwrap();
        write(directory.path().join("sample.rs"), source).unwrap();
        shell(directory.path(), "rustdoc --edition 2024 sample.rs");
        rust::facts(&directory.path().join("doc/sample"))
    };
    let source = "#[derive(Clone)] pub struct Line<T> { first: T, secret: u8 }
        impl<T: Copy> Line<T> { pub fn get(&self, index: usize) -> Option<T> { None } }
        #[non_exhaustive] pub struct Stats { pub mean: f64 }
        pub enum Order { First }
        pub trait Persist { fn save(&self); }";
    let breaks = [
        ("usize", "u32"),
        ("Option<T>", "Option<&T>"),
        ("get(&self", "get(&mut self"),
        ("T: Copy", "T: Copy + Ord"),
        ("#[derive(Clone)]", ""),
        ("secret: u8", "secret: *const u8"),
        ("f64", "f32"),
        ("First", "First, Last"),
        ("save(&self);", "save(&self); fn load();"),
    ];
    assert_tells_apart(facts, source, &breaks, &[("index", "at"), ("secret: u8", "hidden: i8")]);
    let grown = facts(&source.replace("f64", "f64, pub most: u8"));
    assert_eq!(lines(&(&grown ^ &facts(source))), "struct.Stats: most: u8\n");
}
