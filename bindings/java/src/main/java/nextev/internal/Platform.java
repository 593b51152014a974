package nextev.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Names this platform as the packages do, whatever the JVM calls it. */
final class Platform {
    private Platform() {}

    static String name() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String processor = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
        if (system.equals("mac") || system.equals("darwin")) system = "macos";
        if (List.of("amd64", "x64", "x86-64").contains(processor)) processor = "x86_64";
        if (processor.equals("arm64")) processor = "aarch64";
        return system + "-" + processor + (system.equals("linux") && runsOnMusl() ? "-musl" : "");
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
