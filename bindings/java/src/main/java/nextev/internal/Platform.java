package nextev.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Names this platform as the packages do, whatever the JVM calls it. */
final class Platform {
    private Platform() {}

    static String name() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String processor = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
        return system.replaceFirst("^(mac|darwin)$", "macos") + "-" +
                processor.replaceFirst("^(amd64|x64|x86-64)$", "x86_64")
                        .replaceFirst("^arm64$", "aarch64") +
                (system.equals("linux") && runsOnMusl() ? "-musl" : "");
    }

    /** By what this process has loaded, since a machine may have both. */
    private static boolean runsOnMusl() {
        try {
            return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                    .contains("/ld-musl-");
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** For the build, which puts the library where it will be looked for. */
    public static void main(String[] arguments) {
        System.out.print(name());
    }
}
