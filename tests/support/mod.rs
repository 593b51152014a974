//! Builds C and C++ programs against the release shared library, and runs them.

#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// Where `cargo build --release` put the libraries. Some faults show only when optimised.
pub static RELEASE: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(SCRATCH).parent().unwrap();
    output(Command::new(env!("CARGO")).args(["build", "--release", "--target-dir"]).arg(target));
    target.join("release")
});

static HOST: LazyLock<String> =
    LazyLock::new(|| output(Command::new("rustc").args(["--print", "host-tuple"])));

/// The standard output of a command that must succeed.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    // Cargo points this at the debug library.
    let done = command.env_remove("LD_LIBRARY_PATH").output();
    // A command's own `Debug` would print the environment.
    let shown = (command.get_program(), command.get_args().collect::<Vec<_>>());
    let done = done.unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    let [out, errors] =
        [done.stdout, done.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    assert!(done.status.success(), "{shown:?}: {}\n{out}{errors}", done.status);
    out
}

pub fn compiler(standard: &str) -> Command {
    let mut build = cc::Build::new();
    build.cargo_metadata(false).host(HOST.trim()).target(HOST.trim()).opt_level(2).debug(true);
    build.cpp(standard.contains("++")).std(standard).include("include");
    let mut command = build.get_compiler().to_command();
    command.args(["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]);
    command
}

/// `variant` keeps builds of one source apart.
pub fn build(source: &Path, variant: &str, flags: &[&str]) -> PathBuf {
    let name = source.file_name().unwrap().to_str().unwrap();
    let program = Path::new(SCRATCH).join(format!("{name}.{variant}"));
    let mut command = compiler(if name.ends_with(".c") { "c99" } else { "c++17" });
    command.args(flags).arg(source).arg("-o").arg(&program).arg("-L").arg(&*RELEASE);
    command.args(["-lnextev", "-lm", "-pthread"]).arg(format!("-Wl,-rpath,{}", RELEASE.display()));
    output(&mut command);
    program
}

pub fn files(directory: &str, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    assert!(!found.is_empty());
    found
}
