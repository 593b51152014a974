//! Runs the JUnit suites, and uses the jar as a user would.

mod support;

use std::path::{Path, PathBuf};
use support::*;

/// The JDK on the path, and any newer ones.
fn jdks() -> Vec<PathBuf> {
    let usual = shell(".".as_ref(), r#"dirname "$(dirname "$(realpath "$(command -v javac)")")""#);
    let mut homes = vec![PathBuf::from(usual.trim())];
    let major = |home: &Path| -> Option<u32> {
        let release = std::fs::read_to_string(home.join("release")).ok()?;
        release.split_once("JAVA_VERSION=\"")?.1.split(['.', '"']).next()?.parse().ok()
    };
    for entry in std::fs::read_dir("/usr/lib/jvm").into_iter().flatten() {
        let home = entry.unwrap().path();
        if !home.is_symlink() && home.join("bin/javac").exists() && major(&home) > major(&homes[0])
        {
            homes.push(home);
        }
    }
    homes
}

#[test]
#[ignore = "needs Maven and a JDK"]
fn junit_passes_and_the_jar_is_all_that_a_program_needs() {
    let outside = tempfile::tempdir().unwrap();
    let jar = format!("bindings/java/target/nextev-{}.jar", env!("CARGO_PKG_VERSION"));
    for jdk in jdks() {
        println!("On {}", jdk.display());
        let bin = jdk.join("bin");
        let with_jdk = |directory: &Path, script: &str| {
            shell(directory, &format!("PATH='{}':$PATH; {script}", bin.display()))
        };
        let maven =
            format!("mvn --batch-mode -f tests/java -Djvm='{}/java' package", bin.display());
        let log = shell(".".as_ref(), &format!("{maven} 2>&1"));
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
        assert!(exports.lines().all(|line| line.starts_with("Java_nextev_")), "{exports}");
    }
}
