# shellcheck shell=bash disable=SC2154
# Runs JUnit against the one jar, on each platform's JVM. `run` sources this.

# Usage: prepare_junit JAR
prepare_junit() {
    mkdir -p "$work/java/tmp"
    cp "$1" "$work/java/nextev.jar"
    cp -r "$root/tests/data" "$root/tests/c" "$work/java"
    (cd "$work/java" && mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
        -Dartifact=org.junit.platform:junit-platform-console-standalone:1.14.2 -DoutputDirectory=. >&2)
    mv "$work"/java/junit-*.jar "$work/java/junit.jar"
    javac --release 17 -cp "$work/java/nextev.jar:$work/java/junit.jar" -d "$work/java/tests" \
        "$root"/bindings/java/src/test/java/nextev/*.java "$root/bindings/java/examples/Mm1.java"
}

# Debian's, by way of package lists of its own, so that this machine's stay as they are.
unpack_arm_java() (
    local file apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
        -o "Dir::State::Lists=$work/arm" -o "Dir::Cache=$work/arm" -o Dir::State::status=/dev/null)
    mkdir -p "$work/arm/partial"
    cd "$work/arm" || exit
    "${apt[@]}" update
    "${apt[@]}" download openjdk-17-jre-headless zlib1g
    for file in ./*.deb; do dpkg -x "$file" .; done
    cp -L lib/aarch64-linux-gnu/libz.so.1 "$1/lib"
    find "$1" -lname '/etc/*' | while read -r file; do ln -sf "$PWD$(readlink "$file")" "$file"; done
)

run_junit() (
    local java home separator=: options=(-Xmx1g "-Dtraces=data/desmoj" -Djava.io.tmpdir=tmp)
    cd "$work/java" || exit
    case $platform in
    linux-x86_64) java=(java) ;;
    linux-aarch64)
        home=$work/arm/usr/lib/jvm/java-17-openjdk-arm64
        unpack_arm_java "$home" >/dev/null
        java=("${launch[@]}" "$home/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
        ;;
    windows-x86_64)
        home=$(CONDA_OVERRIDE_WIN=10 fetch --platform win-64 --no-deps openjdk=17.0.18)
        java=(env -u WINEPATH wine "$home/Library/lib/jvm/bin/java.exe") separator=';'
        ;;
    *) exit 0 ;;
    esac
    options+=(-cp "tests${separator}nextev.jar${separator}junit.jar")
    "${java[@]}" "${options[@]}" org.junit.platform.console.ConsoleLauncher execute --select-package nextev \
        --fail-if-no-tests --disable-banner --details summary >junit.log 2>&1 </dev/null || fail "$(cat junit.log)"
    for _ in 1 2; do "${java[@]}" "${options[@]}" Mm1 </dev/null | check_laws_figures; done
    (($(find tmp -name '*nextev-jni.*' | wc -l) <= 1)) || fail "libraries pile up in the temporary folder"
)

# Usage: use_from_maven FOLDER; follows the manual's steps for the packages there, with no Rust.
use_from_maven() (
    local version
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    mkdir -p "$work/maven/src/main/java"
    cd "$work/maven" || exit
    cp "$1"/nextev{,-ssj}-"$version".{jar,pom} .
    # Prints the block of the manual that starts with this line.
    block() { sed -n "/^$1/,/^\`\`\`/p" "$root/docs/java.md" | grep -v '^```'; }
    # A repository of its own, so that nothing of nextev's is there already, or is left behind.
    mvn() { env PATH=/usr/bin:/bin mvn --batch-mode --quiet "-Dmaven.repo.local=$work/maven/repository" "$@"; }
    eval "$(block 'mvn install:install-file')"
    cat >pom.xml <<END
<project><modelVersion>4.0.0</modelVersion><groupId>user</groupId><artifactId>model</artifactId><version>1</version>
<dependencies>$(block '<dependency>')</dependencies></project>
END
    mvn org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
    cat >Model.java <<END
public class Model {
    public static void main(String[] arguments) {
        if (!new umontreal.ssj.simevents.Simulator(new nextev.ssj.NextevEventList()).getEventList().isEmpty()) System.exit(1);
    }
}
END
    java -cp 'target/dependency/*' Model.java
)
