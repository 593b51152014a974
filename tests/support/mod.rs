//! Building and running the programs that the tests are about.

#![allow(dead_code)]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use tempfile::TempDir;

pub const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// Cargo's folder for the one release build, which every suite and every clean copy shares.
pub static SHARED: LazyLock<PathBuf> =
    LazyLock::new(|| Path::new(SCRATCH).with_file_name("shared"));

/// The libraries as they are installed. Some faults show only when optimised.
pub static RELEASE: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = SHARED.with_file_name("library");
    shell(
        ".".as_ref(),
        &format!("cmake -S bindings/c -B '{0}'; cmake --build '{0}'", build.display()),
    );
    build.join("lib")
});

static HOST: LazyLock<String> =
    LazyLock::new(|| output(Command::new("rustc").args(["--print", "host-tuple"])));

/// The standard output of a command that must succeed.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    // Cargo points this at the debug library.
    command.env_remove("LD_LIBRARY_PATH");
    // A test that unsets the first gets its products where a user would. With the second, Cargo
    // still reuses what it has compiled.
    command.env("CARGO_TARGET_DIR", &*SHARED).env("CARGO_BUILD_BUILD_DIR", &*SHARED);
    let done = command.output();
    // A command's own `Debug` would print the environment.
    let shown = (command.get_program(), command.get_args().collect::<Vec<_>>());
    let done = done.unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    let [out, errors] =
        [done.stdout, done.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    assert!(done.status.success(), "{shown:?}: {}\n{out}{errors}", done.status);
    out
}

pub fn compiler(standard: &str) -> Command {
    compiler_from(cc::Build::new(), standard)
}

pub fn clang(standard: &str) -> Command {
    compiler_from(cc::Build::new().compiler("clang++").clone(), standard)
}

fn compiler_from(mut build: cc::Build, standard: &str) -> Command {
    build.cargo_metadata(false).host(HOST.trim()).target(HOST.trim()).opt_level(1).debug(false);
    build.cpp(standard.contains("++")).std(standard).include("include");
    let mut command = build.get_compiler().to_command();
    command.args(["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]);
    if standard.contains("++") {
        command.arg("-Wnon-virtual-dtor");
    }
    command.args(["-DNEXTEV_DETAIL_ASSERTIONS", "-DNEXTEV_ALLOW_OLD_GCC"]);
    command
}

/// What a C++ compiler has against this code.
pub fn complaint(mut compiler: Command, flags: &[&str], code: &str) -> String {
    let source = tempfile::NamedTempFile::with_suffix(".cpp").unwrap();
    std::fs::write(&source, code).unwrap();
    let done = compiler.args(["-O0", "-fsyntax-only"]).args(flags).arg(source.path()).output();
    String::from_utf8_lossy(&done.unwrap().stderr).into_owned()
}

/// The variants that build many tests with the same options.
const SUITES: [&str; 5] = ["plain", "valgrind", "asan", "clang", "new-gcc"];

/// Compiles nextev's headers once for a whole suite, since reading them is a third of a build.
fn precompiled(compiler: &Command, flags: &[&str], standard: &str, variant: &str) -> PathBuf {
    static DONE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let header = Path::new(SCRATCH).join(format!("precompiled.{standard}.{variant}.hpp"));
    let mut done = DONE.lock().unwrap();
    if done.insert(header.clone()) {
        let name = if standard == "c++20" { "nextev/process.hpp" } else { "nextev.hpp" };
        std::fs::write(&header, format!("#include <{name}>\n")).unwrap();
        let mut command = Command::new(compiler.get_program());
        command.args(compiler.get_args()).args(flags).args(["-c", "-x", "c++-header"]).arg(&header);
        output(command.arg("-o").arg(header.with_extension("hpp.gch")));
    }
    header
}

/// `variant` keeps builds of one source apart. One that starts with "clang" is built by that, and
/// "new-gcc" by the compiler that `tests/run` has fetched.
pub fn build(source: &Path, variant: &str, flags: &[&str]) -> PathBuf {
    let name = source.file_name().unwrap().to_str().unwrap();
    let is_process = source.parent().unwrap().ends_with("processes");
    let standard = match name.ends_with(".c") {
        true => "c99",
        false if is_process => "c++20",
        false => "c++17",
    };
    let program = Path::new(SCRATCH).join(format!("{name}.{standard}.{variant}"));
    let mut tool = cc::Build::new();
    if variant.starts_with("clang") {
        tool.compiler("clang++");
    } else if variant == "new-gcc" {
        tool.compiler(std::env::var_os("NEW_GCC").expect("NEW_GCC names a current g++"));
    }
    let mut command = compiler_from(tool, standard);
    if name.starts_with("no_exceptions") {
        command.args(["-fno-exceptions", "-fno-rtti"]);
    }
    command.arg("-pthread");
    let is_of_a_suite = source.starts_with("tests/cpp") && SUITES.contains(&variant);
    // A test that defines a macro must do so before the headers are read.
    let is_plain = || {
        !name.starts_with("no_exceptions")
            && !std::fs::read_to_string(source).unwrap().contains("#define")
    };
    if is_of_a_suite && is_plain() {
        let header = precompiled(&command, flags, standard, variant);
        command.arg("-include").arg(header);
    }
    command.arg(source).args(flags).arg("-o").arg(&program).arg("-L").arg(&*RELEASE);
    command.args(["-lnextev", "-lm"]).arg(format!("-Wl,-rpath,{}", RELEASE.display()));
    output(&mut command);
    program
}

/// Runs a script that must succeed, and returns its standard output.
#[track_caller]
pub fn shell(directory: &Path, script: &str) -> String {
    output(Command::new("bash").args(["-euo", "pipefail", "-c", script]).current_dir(directory))
}

/// A directory outside the checkout whose `nextev` is a fresh git repository of the working tree.
pub fn clean_copy() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let script = r#"
        mkdir nextev
        git -C "$0" ls-files -zco --exclude-standard |
            tar -C "$0" --null --ignore-failed-read -T - -c | tar -C nextev -x
        git init -qb main nextev
        git -C nextev add .
        git -C nextev -c user.name=test -c user.email= commit -qm copy"#;
    let arguments = ["-euc", script, env!("CARGO_MANIFEST_DIR")];
    output(Command::new("bash").args(arguments).current_dir(&directory));
    directory
}

pub fn numbers(line: &str) -> Vec<f64> {
    line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// The figures are from Law, "Simulation Modeling and Analysis", chapter 1.
#[track_caller]
pub fn assert_laws_figures(printed: &str) {
    let rows: Vec<_> = printed.lines().skip(1).map(numbers).collect();
    assert_eq!(rows[0], [1.0, 0.430, 0.418, 0.460, 1027.915]);
    assert_eq!(rows[1][..4], [0.505, 17.404, 34.831, 0.997]);
}

/// Checks that a folder has this project's own licences.
#[track_caller]
pub fn assert_has_licences(folder: &Path) {
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let copy = std::fs::read(folder.join(name)).ok();
        assert!(copy == Some(std::fs::read(name).unwrap()), "no {name} in {}", folder.display());
    }
}

pub fn files(directory: &str, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    assert!(!found.is_empty());
    found
}
