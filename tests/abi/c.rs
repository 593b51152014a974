//! The lines of `baseline.txt`, from the C header.

use crate::support::*;
use regex::Regex;
use std::collections::BTreeSet;
use std::fs::write;
use std::process::Command;

/// Each name's type, value or layout, as the compiler sees it.
pub fn facts(header: &str) -> BTreeSet<String> {
    let code = Regex::new(r"//.*|/\*(?s:.*?)\*/").unwrap().replace_all(header, "");
    let names = |pattern: &str, text: &str| -> Vec<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_owned()).collect()
    };
    let mut program = format!("{header}{}int main() {{\n", include_str!("facts.hpp"));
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
