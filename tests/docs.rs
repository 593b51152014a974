//! Follows the docs in a clean copy of the checkout, block by block.
//!
//! A `sh` block is run, and a `text` block is what the one before it must print. Any other block
//! is a file, whose first line is a comment with its name. Rustdoc runs the README's Rust.

mod support;

use regex::Regex;
use std::fs::{read_to_string, write};
use support::*;

/// A Java file with its command and its output.
const JAVA_SAMPLE: &str = r"(?ms)^```java\n.*?^```text\n.*?^```$";

fn read(pages: &[&str]) -> String {
    pages.iter().map(|page| read_to_string(page).unwrap()).collect()
}

fn follow(text: &str) {
    follow_between("", text, "");
}

/// With commands to run before and after them.
fn follow_between(before: &str, text: &str, after: &str) {
    let copy = clean_copy();
    let mut script = format!("export BENCH_QUICK=1; cd nextev; {before}\n");
    let (mut last, mut unused_files) = (0, Vec::new());
    let blocks = Regex::new(r"(?ms)^```(\w*)\n(.*?)^```$").unwrap();
    for (index, block) in blocks.captures_iter(text).enumerate() {
        let (_, [language, body]) = block.extract();
        let saved = format!("{}/{index}", copy.path().display());
        write(&saved, body).unwrap();
        match language {
            // That command is the one now running.
            "sh" if body == "tests/run\n" => {}
            "rust" => assert!(include_str!("../README.md").contains(body)),
            // The packages' tests follow these, in `platforms/java.sh`.
            "console" | "xml" => assert!(include_str!("../docs/java.md").contains(body)),
            "mermaid" => {}
            "sh" => {
                script += &format!("source '{saved}' > '{saved}.out'\n");
                unused_files.retain(|name| {
                    !body.contains(name) && !text.contains(&format!("#include \"{name}\""))
                });
                last = index;
            }
            "text" => script += &format!("diff '{saved}' '{}/{last}.out'\n", copy.path().display()),
            _ => {
                let name = body.split_whitespace().nth(1).unwrap();
                script += &format!("install -D '{saved}' '{name}'\n");
                unused_files.push(if language == "cmake" { "cmake" } else { name });
            }
        }
    }
    script += after;
    unused_files.retain(|name| !after.contains(name));
    assert_eq!(unused_files, [""; 0], "no command uses these");
    assert!(script.contains("source"));
    shell(copy.path(), &script);
}

#[test]
fn readme() {
    let model = r#"c++ -std=c++20 -Iinclude bank.cpp target/release/libnextev.a -lm -lpthread -ldl
                   answer=$(./a.out)
                   grep -F "It prints \`$answer\`," README.md"#;
    follow_between("unset CARGO_TARGET_DIR", &read(&["README.md"]), model);
}

#[test]
#[ignore = "needs CMake, gnuplot and pkg-config"]
fn c_and_cpp() {
    let text = read(&[
        "docs/c.md",
        "docs/cpp.md",
        "docs/processes.md",
        "docs/studies.md",
        "docs/saving.md",
        "docs/porting.md",
    ]);
    assert_eq!(
        text.matches("```java").count(),
        read(&["docs/processes.md"]).matches("```java").count()
    );
    follow(&Regex::new(JAVA_SAMPLE).unwrap().replace_all(&text, ""));
}

#[test]
#[ignore = "needs Maven and a JDK"]
fn java() {
    let mut text = read(&["docs/java.md", "docs/hosts.md"]);
    for sample in Regex::new(JAVA_SAMPLE).unwrap().find_iter(&read(&["docs/processes.md"])) {
        text += &format!("{}\n", sample.as_str());
    }
    follow(&text);
}

#[test]
#[ignore = "needs CMake and ns-3"]
fn ns3() {
    follow(&read(&["docs/ns3.md"]));
}

#[test]
fn the_other_pages_have_no_samples_and_every_link_leads_somewhere() {
    let links = Regex::new(r"\]\(([^)#]*)(?:#([^)]*))?\)").unwrap();
    for page in files("docs", "md").into_iter().chain(["README.md".into()]) {
        let text = read_to_string(&page).unwrap();
        let name = page.file_name().unwrap().to_str().unwrap();
        let followed = include_str!("docs.rs").contains(&format!("{name}\""));
        assert!(followed || text.matches("```").count() == 2 * text.matches("```mermaid").count());
        let prose: String = text.split("```").step_by(2).collect();
        for link in links.captures_iter(&prose) {
            let target = page.with_file_name(if link[1].is_empty() { name } else { &link[1] });
            assert!(target.exists(), "{name}: {}", &link[0]);
            if let Some(anchor) = link.get(2) {
                let slugs = read_to_string(target).unwrap().to_lowercase().replace(' ', "-");
                assert!(
                    slugs.contains(&format!("#-{}\n", anchor.as_str())),
                    "{name}: {}",
                    &link[0]
                );
            }
        }
    }
}
