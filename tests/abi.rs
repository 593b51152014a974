//! The compatibility guard: every line of the lists in `abi/` must stay true of its language's API.
//! `native.rs` checks that the library exports what the header declares.

mod support;

use regex::Regex;
use std::collections::BTreeSet;
use std::fs::{read_to_string, write};
use std::process::Command;
use support::*;

const BASELINE: &str = include_str!("abi/baseline.txt");

/// Each name's type, value or layout, as the compiler sees it.
fn facts(header: &str) -> BTreeSet<String> {
    let code = Regex::new(r"//.*|/\*(?s:.*?)\*/").unwrap().replace_all(header, "");
    let names = |pattern: &str, text: &str| -> Vec<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_owned()).collect()
    };
    let mut program = format!("{header}{}int main() {{\n", include_str!("abi/facts.hpp"));
    for name in names(r"\b(nextev_\w+)", &code) {
        program += &format!("TYPE({name});\n");
    }
    for name in names(r"\b(NEXTEV_\w+)", &code) {
        let has_value = !["VERSION", "_H", "STRICT", "CHECKED"].iter().any(|it| name.contains(it));
        let kind = if has_value { "VALUE" } else { "MACRO" };
        program += &format!("{kind}({name});\n");
    }
    for it in Regex::new(r"struct (\w+) \{([^}]*)\}").unwrap().captures_iter(&code) {
        for field in names(r"(\w+);", &it[2]) {
            program += &format!("FIELD({}, {field});\n", &it[1]);
        }
        // Callers pass the size of these, so they may grow.
        if !["nextev_queue_stats", "nextev_resource_stats", "nextev_summary"].contains(&&it[1]) {
            program += &format!("VALUE(sizeof({}));\n", &it[1]);
        }
    }
    let directory = tempfile::tempdir().unwrap();
    let [source, binary] = ["facts.cpp", "facts"].map(|it| directory.path().join(it));
    write(&source, program + "}\n").unwrap();
    output(compiler("gnu++17").arg("-O0").arg(source).arg("-o").arg(&binary));
    output(&mut Command::new(binary)).lines().map(String::from).collect()
}

fn broken<'a>(baseline: &'a str, facts: &BTreeSet<String>) -> Vec<&'a str> {
    baseline.lines().filter(|&line| !facts.contains(line)).collect()
}

#[track_caller]
fn assert_kept_and_complete(list: &str, mut facts: BTreeSet<String>) {
    let baseline = read_to_string(format!("tests/abi/{list}")).unwrap();
    assert_eq!(
        broken(&baseline, &facts),
        [""; 0],
        "these are promised, and were changed or removed"
    );
    facts.retain(|fact| !baseline.lines().any(|line| line == fact));
    assert!(facts.is_empty(), "append to {list}:\n{}\n.", Vec::from_iter(facts).join("\n"));
}

#[test]
fn c_keeps_its_promises() {
    assert_kept_and_complete("baseline.txt", facts(&read_to_string("include/nextev.h").unwrap()));
}

#[test]
fn cpp_keeps_its_promises() {
    for standard in ["c++17", "c++20"] {
        output(compiler(standard).args(["-fsyntax-only", "tests/abi/promised.cpp"]));
    }
    // A public member is one with a comment, before the class's first other section.
    let promised = read_to_string("tests/abi/promised.cpp").unwrap();
    let members =
        Regex::new(r"(?m)^    ///.*\n(?:    template.*\n)?    [^/ ][^(=\n]*[ *](\w+)\(").unwrap();
    let hidden = Regex::new(r"(?ms)^(private|protected):.*?^(public:|\};)").unwrap();
    for header in [files("include/nextev", "hpp"), files("include/nextev/process", "hpp")].concat()
    {
        let text = read_to_string(&header).unwrap();
        for member in members.captures_iter(&hidden.replace_all(&text, "")) {
            assert!(promised.contains(&member[1]), "add {} to promised.cpp", &member[1]);
        }
    }
}

#[test]
fn rust_keeps_its_promises() {
    output(Command::new(env!("CARGO")).args(["doc", "--no-deps", "--locked"]));
    let members = Regex::new(r#"id="((?:method|variant|structfield)\.\w+)"#).unwrap();
    let mut facts = BTreeSet::new();
    let index = read_to_string(SHARED.join("doc/nextev/all.html")).unwrap();
    for item in Regex::new(r#"href="(\w+\.\w+)\.html""#).unwrap().captures_iter(&index) {
        let page = read_to_string(SHARED.join(format!("doc/nextev/{}.html", &item[1]))).unwrap();
        // What is left out comes and goes with the compiler.
        let (own, traits) = page.split_once(r#"id="trait-implementations""#).unwrap_or((&page, ""));
        let promised =
            ["Clone", "Copy", "Debug", "Default", "Display", "Eq", "Error", "Hash", "PartialEq"];
        let traits = traits.split(r#"id="blanket-implementations""#).next().unwrap();
        let implemented =
            promised.iter().filter(|it| traits.contains(&format!(r#"id="impl-{it}-for"#)));
        let names = members.captures_iter(own).map(|it| it[1].to_owned());
        facts.extend(
            names
                .chain(implemented.map(|it| it.to_string()))
                .map(|it| format!("{} {it}", &item[1])),
        );
        facts.insert(item[1].to_owned());
    }
    assert_kept_and_complete("rust.txt", facts);
}

#[test]
#[ignore = "needs a JDK, and the jar that the Java suite builds"]
fn java_keeps_its_promises() {
    let jar = format!("bindings/java/target/nextev-{}.jar", env!("CARGO_PKG_VERSION"));
    let listed = output(Command::new("java").args(["-cp", &jar, "tests/abi/Names.java", &jar]));
    assert_kept_and_complete("java.txt", listed.lines().map(String::from).collect());
}

#[test]
fn each_kind_of_break_is_caught() {
    let header = read_to_string("include/nextev.h").unwrap();
    for (old, new) in [
        ("nextev_calendar_stop(", "nextev_calendar_halt("),
        ("uint64_t count)", "uint32_t count)"),
        ("NEXTEV_DUPLICATE,", "NEXTEV_NEW, NEXTEV_DUPLICATE,"),
        ("uint64_t refused;", "uint64_t inserted; uint64_t refused;"),
        ("void *data;", "void *data; int more;"),
    ] {
        assert_ne!(broken(BASELINE, &facts(&header.replace(old, new))), [""; 0], "{new}");
    }
}
