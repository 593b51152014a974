//! Preloads the installed scheduler into ns-3 programs, and compares it with `MapScheduler`.

mod support;

use std::path::Path;
use std::process::Command;
use support::*;

/// What the model printed, and how many events each of our schedulers says that it handed out.
fn run(directory: &Path, arguments: &str, preload: bool) -> (String, Vec<f64>) {
    let mut command = Command::new(directory.join("models"));
    if preload {
        command.env("LD_PRELOAD", directory.join("prefix/lib/libnextev-ns3.so"));
        command.env("NS_LOG", "NextevScheduler=info");
    }
    let done = command.args(arguments.split(' ')).output().unwrap();
    let log = String::from_utf8_lossy(&done.stderr);
    assert!(done.status.success(), "{arguments}: {log}");
    (String::from_utf8_lossy(&done.stdout).into_owned(), numbers(&log))
}

#[test]
#[ignore = "needs CMake and ns-3"]
fn traces_are_those_of_the_map_scheduler() {
    // The benchmarks share this build.
    let directory = Path::new(SCRATCH).with_file_name("bench").join("ns3");
    let configure = ["-S", "tests/ns3", "-DCMAKE_BUILD_TYPE=Release", "-B"];
    output(Command::new("cmake").args(configure).arg(&directory));
    shell(&directory, "cmake --build . --parallel 2; cmake --install . --prefix prefix");

    for (model, least) in [
        ("hold --size=5000 --seconds=10", 40_000),
        ("tcp --size=8 --seconds=2", 20_000),
        ("wifi --size=5 --seconds=2", 20_000),
        ("removes --size=500 --seconds=1", 40_000),
        ("switch --size=100 --seconds=1", 5000),
        ("direct", 10_000),
    ] {
        let arguments = format!("--record --model={model}");
        let (expected, _) = run(&directory, &arguments, false);
        let (trace, handed_out) = run(&directory, &arguments, true);
        assert!(trace == expected, "{model}");
        let taken = trace.lines().filter(|line| line.starts_with('r')).count();
        assert!(taken > least && handed_out.iter().sum::<f64>() == taken as f64, "{model}");
    }

    // It ends early, with the digest 7, only if the event from the other thread ran first.
    let (printed, handed_out) = run(&directory, "--model=realtime --seconds=60", true);
    assert!(printed.starts_with("digest 7 of") && handed_out.iter().sum::<f64>() > 0.0);

    let chosen = ["Nextev", "Map"].map(|name| {
        run(&directory, &format!("--SchedulerType=ns3::{name}Scheduler"), true).1.is_empty()
    });
    assert_eq!(chosen, [false, true]);

    let preloaded = "NS_GLOBAL_VALUE=SchedulerType=ns3::MapScheduler NS_LOG=NextevScheduler=info LD_PRELOAD=prefix/lib/libnextev-ns3.so ./models 2>&1";
    assert!(!shell(&directory, preloaded).contains("NextevScheduler"));
}

/// The trees here are made up, from Debian's headers and empty libraries with a source build's names.
#[test]
#[ignore = "needs CMake and ns-3"]
fn headers_library_and_standard_come_from_one_installation() {
    let directory = tempfile::tempdir().unwrap();
    let (root, library) = (env!("CARGO_MANIFEST_DIR"), RELEASE.parent().unwrap().display());
    let run = |script: &str| shell(directory.path(), script);
    run(&format!(
        "cmake --install '{library}' --prefix nextev; mkdir -p tree/{{include,lib}}; ln -s /usr/include/ns3 tree/include"
    ));
    let configure = |options: &str| {
        run(&format!(
            "rm -rf build; cmake -S '{root}/bindings/ns3' -B build -DCMAKE_PREFIX_PATH=\"$PWD/tree;$PWD/nextev\" {options} 2>&1 | tr -s ' \\n' ' ' || true"
        ))
    };
    assert!(configure("").contains("has 0 core libraries"));
    let debian = "-DNS3_INCLUDE_DIR=$PWD/tree/include -DNS3_CORE_LIBRARY=$(c++ -print-file-name=libns3-core.so)";
    assert!(configure(debian).contains("is not from the ns-3 whose headers"));
    // The release profile has no suffix.
    for (name, standard) in [
        ("libns3.41-core-optimized.so", "++20"),
        ("libns3.46-core-default.so", "++23"),
        ("libns3.46-core.so", "++23"),
    ] {
        run(&format!("rm -f tree/lib/*; cc -shared -x c /dev/null -o tree/lib/{name}"));
        let printed = configure("");
        assert!(
            printed.contains(&format!("/tree/lib/{name}, ")) && printed.contains(standard),
            "{printed}"
        );
    }
}
