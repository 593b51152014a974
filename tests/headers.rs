//! What the C and C++ headers do at compile time and at link time.

mod support;

use std::path::Path;
use std::process::Command;
use support::*;

#[test]
fn too_old_a_standard_gives_one_error() {
    for (standard, header, needed) in
        [("c++14", "nextev.hpp", "C++17"), ("c++17", "nextev/process.hpp", "C++20")]
    {
        let said = complaint(compiler(standard), &[], &format!("#include <{header}>\n"));
        assert!(said.matches("error:").count() == 1 && said.contains(needed), "{said}");
    }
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
    assert_eq!(complaint(compiler("c++20"), &[], &code), "");
}

/// Both halves of a program, one built with exceptions and one without. Each makes a calendar, a
/// calendar of values and a resource, and lends them to the other.
const HALF: &str = r#"
#include "check.h"
#include <nextev.hpp>

using Calendar = nextev::calendar<>;
using Values = nextev::value_calendar<std::string>;
using Desk = nextev::resource<int>;
using Visit = void(Calendar &, Values &, Desk &);

// Unlike a lambda, it is one type in both halves, so they instantiate the same templates.
template <std::size_t words> struct Count {
    int *runs[words];
    void operator()() const { ++*runs[0]; }
};
inline int runs = 0;
inline int handled = 0;

namespace with {
Visit fill, drain, refuse;
}
namespace without {
Visit fill, drain, refuse;
void lend();
}

#ifdef __cpp_exceptions
namespace other = without;
namespace with {
template <class F> bool is_refused(F call) {
    try {
        call();
    } catch (const nextev::error &) {
        return true;
    }
    return false;
}
#else
namespace other = with;
namespace without {
template <class F> bool is_refused(F call) { return !call(); }
#endif

void fill(Calendar &calendar, Values &values, Desk &desk) {
    calendar.post_in(1, Count<1>{{&runs}});
    calendar.post_in(2, Count<3>{{&runs}});
    calendar.post_in(3, Count<5>{{&runs}});
    calendar.post_in(4, 0, Count<1>{{&runs}}, Count<1>{{&runs}});
    values.post_in(1, "kept");
    CHECK(desk.request(1) == nextev::admission::granted);
}

void drain(Calendar &calendar, Values &values, Desk &desk) {
    std::stringstream saved;
    CHECK(desk.save(saved) && desk.load(saved));
    CHECK(calendar.run() == nextev::outcome::done && std::exchange(runs, 0) == 4);
    CHECK(values.pop()->value == "kept");
    CHECK(desk.release(1) == 4.0 && desk.server_stats().released == 1);
    desk.reset_stats();
}

void refuse(Calendar &calendar, Values &values, Desk &desk) {
    std::istringstream empty;
    CHECK(is_refused([&] { return calendar.post(-1, Count<5>{{&runs}}) != nextev::token{}; }));
    CHECK(is_refused([&] { return values.post(-1, "late") != nextev::token{}; }));
    CHECK(is_refused([&] { return desk.request_units(1, 0) != nextev::admission::refused; }));
    CHECK(is_refused([&] { return desk.load(empty); }));
}

void lend() {
    Calendar calendar;
    Values values;
    Desk desk(calendar, 1);
    for (Visit *visit : {fill, other::drain, other::fill, drain, refuse, other::refuse})
        visit(calendar, values, desk);
}
}

#ifdef __cpp_exceptions
int main() {
    with::lend();
    without::lend();

    // A handler that is set in one half hears of the other's refusals.
    nextev::set_refusal_handler([](nextev_status) { handled++; });
    Calendar calendar;
    Values values;
    Desk desk(calendar, 1);
    without::refuse(calendar, values, desk);
    CHECK(handled == 4);
}
#endif
"#;

/// What differs without exceptions has another name, and so must whatever calls it.
fn assert_callers_are_renamed(object: &Path) {
    let code = output(Command::new("objdump").args(["-dr", "--no-show-raw-insn"]).arg(object));
    let is_shared = |name: &str| name.contains("_ZN6nextev") || name.contains("_ZNK6nextev");
    // By the mark's tag, or by the namespace.
    let is_renamed =
        |text: &str| text.contains("B13no_exceptions") || text.contains("20nextev_no_exceptions");
    let functions =
        code.split("\n\n").filter_map(|it| it.split_once(">:\n")).filter(|it| is_shared(it.0));
    let callers: Vec<_> = functions.filter(|it| is_renamed(it.1)).map(|it| it.0).collect();
    assert!(callers.len() > 10);
    assert_eq!(callers.into_iter().find(|it| !is_renamed(it)), None);
}

/// Unoptimised, every inline function is a symbol, and the linker keeps the first of each name.
#[test]
fn a_file_without_exceptions_silences_no_refusal_in_another() {
    let object = Path::new(SCRATCH).join("without_exceptions.o");
    let flags = ["-O0", "-fno-exceptions", "-Dmain=other_main", "-Wno-return-type", "-c", "-o"];
    output(compiler("c++17").args(flags).arg(&object).arg("tests/cpp/no_exceptions.cpp"));
    let program = build(&object, "mixed", &["-O0", "tests/cpp/numbers.cpp"]);
    output(&mut Command::new(program));
    assert_callers_are_renamed(&object);
    for name in ["processes/no_exceptions", "no_exceptions_in_experiments"] {
        output(compiler("c++20").args(flags).arg(&object).arg(format!("tests/cpp/{name}.cpp")));
        assert_callers_are_renamed(&object);
    }

    // A class that is renamed does not link, and -Wodr finds a base or a member that is.
    let source = Path::new(SCRATCH).join("half.cpp");
    std::fs::write(&source, HALF).unwrap();
    for lto in ["-fno-lto", "-flto"] {
        let [with, without] = ["-fexceptions", "-fno-exceptions"].map(|kind| {
            let half = Path::new(SCRATCH).join(format!("half{kind}{lto}.o"));
            let flags = ["-O0", "-Itests/c", kind, lto, "-c", "-o"];
            output(compiler("c++17").args(flags).arg(&half).arg(&source));
            half
        });
        for (first, second) in [(&with, &without), (&without, &with)] {
            let program = build(first, "mixed", &["-O0", lto, "-Wodr", second.to_str().unwrap()]);
            output(&mut Command::new(program));
        }
        if lto == "-fno-lto" {
            assert_callers_are_renamed(&without);
        }
    }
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
    for (standard, folder) in [
        ("c++17", "include/nextev"),
        ("c++17", "include/nextev/experiment"),
        ("c++20", "include/nextev/process"),
    ] {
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
