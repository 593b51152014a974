//! What the C and C++ headers do at compile time and at link time.

mod support;

use std::path::Path;
use std::process::Command;
use support::*;

/// What the compiler has against this code.
fn complaint(standard: &str, flags: &[&str], code: &str) -> String {
    let source = tempfile::NamedTempFile::with_suffix(".cpp").unwrap();
    std::fs::write(&source, code).unwrap();
    let mut command = compiler(standard);
    let done = command.args(["-O0", "-fsyntax-only"]).args(flags).arg(source.path()).output();
    String::from_utf8_lossy(&done.unwrap().stderr).into_owned()
}

#[test]
fn too_old_a_standard_gives_one_error() {
    for (standard, header, needed) in
        [("c++14", "nextev.hpp", "C++17"), ("c++17", "nextev/process.hpp", "C++20")]
    {
        let said = complaint(standard, &[], &format!("#include <{header}>\n"));
        assert!(said.matches("error:").count() == 1 && said.contains(needed), "{said}");
    }
}

#[test]
fn dropping_a_task_or_a_wait_is_a_warning() {
    let dropped = [
        "f()",
        "sim.hold(1)",
        "s.acquire()",
        "c.wait()",
        "k.get(1)",
        "k.put(1)",
        "b.get()",
        "b.put(1)",
        "p.join()",
    ];
    let code = format!(
        "#include <nextev/process.hpp>\nusing namespace nextev;\ntask<> f();
         void g(simulation<> sim, servers<> s, condition<> c, container<> k, store<int> b, process p) {{
         sim.spawn(f());\n{};\n}}",
        dropped.join(";\n")
    );
    let said = complaint("c++20", &[], &code);
    assert_eq!(said.matches("unused-result").count(), dropped.len(), "{said}");
}

#[test]
fn the_macros_of_windows_h_do_no_harm() {
    let macros = ["min(a, b)", "max(a, b)", "small", "near", "far", "interface"];
    // The standard library is read first, since only Windows' own is written to bear them.
    let code = format!(
        "#include <bits/stdc++.h>\n#include <coroutine>\n{}#include \"{}/tests/abi/promised.cpp\"\n",
        macros.map(|it| format!("#define {it} @\n")).concat(),
        env!("CARGO_MANIFEST_DIR")
    );
    assert_eq!(complaint("c++20", &[], &code), "");
}

/// Unoptimised, every inline function is a symbol, and the linker keeps the first of each name.
#[test]
fn a_file_without_exceptions_silences_no_refusal_in_another() {
    let object = Path::new(SCRATCH).join("without_exceptions.o");
    let flags = ["-O0", "-fno-exceptions", "-Dmain=other_main", "-Wno-return-type", "-c", "-o"];
    output(compiler("c++17").args(flags).arg(&object).arg("tests/cpp/no_exceptions.cpp"));
    let program = build(&object, "mixed", &["-O0", "tests/cpp/numbers.cpp"]);
    output(&mut Command::new(program));

    // What differs without exceptions has another name, and so must whatever calls it.
    let code = output(Command::new("objdump").args(["-dr", "--no-show-raw-insn"]).arg(&object));
    let is_shared = |name: &&str| name.contains("_ZN6nextev") || name.contains("_ZNK6nextev");
    let functions =
        code.split("\n\n").filter_map(|it| it.split_once(">:\n")).filter(|it| is_shared(&it.0));
    let callers: Vec<_> =
        functions.filter(|it| it.1.contains("B13no_exceptions")).map(|it| it.0).collect();
    assert!(callers.len() > 20);
    assert_eq!(callers.into_iter().find(|it| !it.contains("B13no_exceptions")), None);
}

#[test]
#[ignore = "needs Doxygen"]
fn the_reference_builds_with_no_warning() {
    let directory = tempfile::tempdir().unwrap();
    output(Command::new("doxygen").arg("docs/Doxyfile").env("NEXTEV_REFERENCE", directory.path()));
    let page =
        |name| std::fs::read_to_string(directory.path().join("reference").join(name)).unwrap();
    assert!(page("nextev_8h.html").contains("Removes a pending event"));
    assert!(page("classnextev_1_1servers.html").contains("break_down"));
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
    for (standard, folder) in [("c++17", "include/nextev"), ("c++20", "include/nextev/process")] {
        let mut headers = files(folder, "hpp");
        headers.retain(|header| header != Path::new("include/nextev/process.hpp"));
        let sources = headers.iter().map(|header| {
            let source = Path::new(SCRATCH).join(header.to_str().unwrap().replace('/', "_"));
            let name = header.strip_prefix("include").unwrap().display();
            std::fs::write(&source, format!("#include <{name}>\n")).unwrap();
            source
        });
        output(compiler(standard).args(["-fsyntax-only", "-x", "c++"]).args(sources));
    }
}

#[cfg(feature = "_header")]
#[test]
fn the_header_is_fresh() {
    let generated = concat!(env!("OUT_DIR"), "/nextev.h");
    let [fresh, committed] = [generated, "include/nextev.h"].map(|it| std::fs::read(it).unwrap());
    assert!(fresh == committed, "the header is stale: cp {generated} include/");
}
