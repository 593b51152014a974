//! Runs the JUnit suites, and uses the jar as a user would.

mod support;

use regex::Regex;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const TWIN_SEEDS: &str = "100";

fn major(home: &Path) -> Option<u32> {
    let release = std::fs::read_to_string(home.join("release")).ok()?;
    release.split_once("JAVA_VERSION=\"")?.1.split(['.', '"']).next()?.parse().ok()
}

/// The JDK on the path, and any newer ones.
fn jdks() -> Vec<PathBuf> {
    let usual = shell(".".as_ref(), r#"dirname "$(dirname "$(realpath "$(command -v javac)")")""#);
    let mut homes = vec![PathBuf::from(usual.trim())];
    for entry in std::fs::read_dir("/usr/lib/jvm").into_iter().flatten() {
        let home = entry.unwrap().path();
        if !home.is_symlink() && home.join("bin/javac").exists() && major(&home) > major(&homes[0])
        {
            homes.push(home);
        }
    }
    homes
}

/// `run` runs a script where the jar and the programs of `java/processes` are.
fn check_processes(run: &impl Fn(&str) -> String, stories_in_cpp: &str, are_virtual: bool) {
    let java =
        "timeout --signal=KILL 600 java -ea --enable-native-access=ALL-UNNAMED -cp .:nextev.jar";
    let places = Regex::new(r"\S+\.(cpp|java):\d+").unwrap();
    let stories = run(&format!("{java} Twins {TWIN_SEEDS}"));
    let [ours, theirs] = [&stories, stories_in_cpp].map(|it| places.replace_all(it, "a place"));
    for (number, (line, other)) in ours.lines().zip(theirs.lines()).enumerate() {
        assert_eq!(line, other, "Java and C++ part at line {}", number + 1);
    }
    assert_eq!(ours.len(), theirs.len());
    for wait in ["use", "acquire", "draw", "fill", "get", "put", "await", "awaitUntil", "join"] {
        for why in ["DONE", "TIMED_OUT", "INTERRUPTED", "PREEMPTED"] {
            assert!(ours.contains(&format!(" {wait} {why}\n")), "no {wait} ended as {why}");
        }
    }

    assert!(run(&format!("{java} Garage")).starts_with("What a third mechanic saves"));
    assert_eq!(run(&format!("{java} Unclosed")), "2 left\n");
    let ways_to_fill = if are_virtual { 16 } else { 15 };
    assert_eq!(run(&format!("{java} -Xmx32m FullHeap")), "closed\n".repeat(ways_to_fill));
    assert_eq!(run(&format!("{java} -Xmx32m SmallHeap")), "64 ran\n");
    let collections = run(&format!("{java} -Xmx32m -XX:+UseG1GC NearlyFullHeap"));
    let collections: u32 = collections.trim().parse().unwrap();
    assert!((1..80).contains(&collections), "{collections} collections in 20 waits");
    // Without the compiler, a frame always has the same size.
    assert_eq!(
        run(&format!("{java} -Xint FullStack")),
        "some overflowed: true\nsome succeeded: true\na stream counts 2\n"
    );
    if !are_virtual {
        // A few such stacks fill the address space.
        let limited =
            format!("ulimit -v 24000000; {java} -Xmx256m -Xss1g -Xlog:disable NoMoreThreads");
        assert_eq!(run(&limited), "all ran\n");
    }
}

#[test]
#[ignore = "needs Maven and a JDK"]
fn junit_passes_and_the_jar_is_all_that_a_program_needs() {
    let outside = tempfile::tempdir().unwrap();
    let jar = format!("bindings/java/target/nextev-{VERSION}.jar");
    let study =
        output(&mut Command::new(build("bindings/c/examples/call_centre.c".as_ref(), "java", &[])));
    let twins = build("tests/java/processes/twins.cpp".as_ref(), "java", &["-O0"]);
    let stories = output(Command::new(twins).arg(TWIN_SEEDS));
    // The first JDK's run builds everything, and the others only run its tests.
    let mut goal = "package";
    for jdk in jdks() {
        println!("On {}", jdk.display());
        let bin = jdk.join("bin");
        let with_jdk = |directory: &Path, script: &str| {
            shell(directory, &format!("PATH='{}':$PATH; {script}", bin.display()))
        };
        let maven = format!("mvn --batch-mode -f tests/java -Djvm='{}/java'", bin.display());
        let log = shell(".".as_ref(), &format!("{maven} {goal} 2>&1"));
        goal = "--projects :nextev-ssj --also-make -Dexec.skip test";
        assert!(log.contains("Running nextev.SafetyTest") && log.contains("Running nextev.ssj"));
        // The JVM writes what -Xcheck:jni finds to its own output, where Maven does not expect it.
        assert!(!log.contains("Corrupted") && !log.contains("in native method"), "{log}");

        std::fs::copy(&jar, outside.path().join("nextev.jar")).unwrap();
        std::fs::copy("bindings/java/examples/Mm1.java", outside.path().join("Mm1.java")).unwrap();
        let run = |script: &str| with_jdk(outside.path(), script);
        run("javac -Xlint:all -Werror -cp nextev.jar Mm1.java");
        let java = "java -Xcheck:jni --enable-native-access=ALL-UNNAMED -cp .:nextev.jar";
        assert_laws_figures(&run(&format!("{java} Mm1 2>&1")));
        let as_module = "java -p nextev.jar --add-modules nextev --enable-native-access=nextev";
        assert_laws_figures(&run(&format!("{as_module} Mm1 2>&1")));

        let refusal = run(&format!("! {java} -Dos.arch=vax Mm1 2>&1"));
        assert!(refusal.contains("-vax") && refusal.contains("-Dnextev.library="), "{refusal}");
        let library = run("jar -xf nextev.jar native; echo -n native/*/*");
        assert_laws_figures(&run(&format!("{java} -Dos.arch=vax -Dnextev.library={library} Mm1")));
        let exports = run(&format!("nm -D --defined-only --format=posix {library}"));
        assert!(exports.lines().all(|line| line.starts_with("JNI_OnLoad")), "{exports}");
        assert_laws_figures(&run(&format!("{java} -Dos.arch=x86_64 Mm1")));

        // A directory that cannot be written to fails where one that forbids execution does.
        let refusal = run(&format!("! {java} -Djava.io.tmpdir=/absent Mm1 2>&1"));
        assert!(refusal.contains("/absent forbids") && !refusal.contains("mvn"), "{refusal}");

        run(&format!(
            "javac -Xlint:all -Werror -cp nextev.jar -d . '{ROOT}/bindings/java/examples/CallCentre.java' '{ROOT}'/tests/java/{{.,processes}}/*.java"
        ));
        assert_eq!(run(&format!("{java} --limit-modules java.base CallCentre")), study);
        assert_eq!(run(&format!("{as_module} --limit-modules nextev CallCentre")), study);
        check_processes(&run, &stories, major(&jdk) >= Some(21));
        for option in [String::new(), format!("-Dnextev.library={library}")] {
            let loaders = run(&format!(
                "java --enable-native-access=ALL-UNNAMED {option} Loaders nextev.jar"
            ));
            assert_eq!(loaders, format!("{VERSION} 7\n").repeat(2));
            let shaded = format!(
                "java --enable-native-access=ALL-UNNAMED {option} -cp '{ROOT}/tests/java/shaded/target/shaded.jar' Mm1"
            );
            assert_laws_figures(&run(&shaded));
        }
        assert!(
            run("unzip -p nextev.jar META-INF/MANIFEST.MF")
                .contains(&format!("Implementation-Version: {VERSION}"))
        );
    }
    for jar in [
        jar,
        format!("bindings/java/target/nextev-{VERSION}-sources.jar"),
        format!("bindings/java/target/nextev-{VERSION}-javadoc.jar"),
        format!("bindings/java/ssj/target/nextev-ssj-{VERSION}.jar"),
    ] {
        let unpacked = tempfile::tempdir().unwrap();
        output(Command::new("unzip").args([&jar, "META-INF/*", "-d"]).arg(unpacked.path()));
        assert_has_licences(&unpacked.path().join("META-INF"));
    }
}

#[test]
fn every_pom_has_the_crates_version() {
    let poms = shell(
        ".".as_ref(),
        "git ls-files -co --exclude-standard '*pom.xml' | xargs grep -m1 '<version>'",
    );
    assert!(poms.lines().all(|line| line.contains(&format!(">{VERSION}<"))), "{poms}");
}
