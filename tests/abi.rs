//! The compatibility guard: every line of `abi/baseline.txt` must stay true of the header.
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
        let kind = if name.contains("VERSION") || name == "NEXTEV_H" { "MACRO" } else { "VALUE" };
        program += &format!("{kind}({name});\n");
    }
    for it in Regex::new(r"struct (\w+) \{([^}]*)\}").unwrap().captures_iter(&code) {
        for field in names(r"(\w+);", &it[2]) {
            program += &format!("FIELD({}, {field});\n", &it[1]);
        }
        // Callers pass the size of this one, so it may grow.
        if &it[1] != "nextev_queue_stats" {
            program += &format!("VALUE(sizeof({}));\n", &it[1]);
        }
    }
    let directory = tempfile::tempdir().unwrap();
    let [source, binary] = ["facts.cpp", "facts"].map(|it| directory.path().join(it));
    write(&source, program + "}\n").unwrap();
    output(compiler("gnu++17").arg("-O0").arg(source).arg("-o").arg(&binary));
    output(&mut Command::new(binary)).lines().map(String::from).collect()
}

fn broken(facts: &BTreeSet<String>) -> Vec<&'static str> {
    BASELINE.lines().filter(|&line| !facts.contains(line)).collect()
}

#[test]
fn the_header_keeps_the_baseline_and_the_baseline_is_complete() {
    let mut facts = facts(&read_to_string("include/nextev.h").unwrap());
    assert_eq!(broken(&facts), [""; 0], "these are promised, and were changed or removed");
    facts.retain(|fact| !BASELINE.lines().any(|line| line == fact));
    assert!(facts.is_empty(), "append to the baseline:\n{}", Vec::from_iter(facts).join("\n"));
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
        assert_ne!(broken(&facts(&header.replace(old, new))), [""; 0], "{new}");
    }
}
