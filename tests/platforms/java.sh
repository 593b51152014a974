# shellcheck shell=bash disable=SC2154
# Runs JUnit against the one jar, on each platform's JVM. `run` sources this.

# Usage: prepare_junit JAR
prepare_junit() {
    mkdir -p "$work/java/tmp"
    cp "$1" "$work/java/nextev.jar"
    cp -r "$root/tests/data" "$work/java"
    (cd "$work/java" && mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
        -Dartifact=org.junit.platform:junit-platform-console-standalone:1.14.2 -DoutputDirectory=. >&2)
    mv "$work"/java/junit-*.jar "$work/java/junit.jar"
    javac --release 17 -cp "$work/java/nextev.jar:$work/java/junit.jar" -d "$work/java/tests" \
        "$root"/bindings/java/src/test/java/nextev/*.java "$root/bindings/java/examples/Mm1.java"
}

run_junit() (
    local java home separator=: options=(-Xmx1g "-Dtraces=data/desmoj" -Djava.io.tmpdir=tmp)
    cd "$work/java" || exit
    case $platform in
    linux-x86_64) java=(java) ;;
    linux-aarch64)
        home=$(fetch --platform linux-aarch64 --no-deps openjdk=17.0.18 libzlib=1.3.1)
        java=("${launch[@]}" "$home/lib/jvm/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
        ;;
    windows-x86_64)
        home=$(CONDA_OVERRIDE_WIN=10 fetch --platform win-64 --no-deps openjdk=17.0.18)
        java=(wine "$home/Library/lib/jvm/bin/java.exe") separator=';'
        ;;
    *) exit 0 ;;
    esac
    options+=(-cp "tests${separator}nextev.jar${separator}junit.jar")
    "${java[@]}" "${options[@]}" org.junit.platform.console.ConsoleLauncher execute --select-package nextev \
        --fail-if-no-tests --disable-banner --details summary >junit.log 2>&1 </dev/null || fail "$(cat junit.log)"
    for _ in 1 2; do "${java[@]}" "${options[@]}" Mm1 </dev/null | check_laws_figures; done
    (($(find tmp -name '*nextev-jni.*' | wc -l) <= 1)) || fail "libraries pile up in the temporary folder"
)
