package nextev;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native library, from the jar or from where the user says. */
final class Library {
    private static final String PROPERTY = "nextev.library";
    private static final String FILE = System.mapLibraryName("nextev-jni");

    private Library() {}

    static void load() {
        String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
        try {
            String supplied = System.getProperty(PROPERTY);
            if (supplied == null)
                loadFromJar(platform);
            else
                loadFile(Path.of(supplied));
        } catch (IOException | UnsatisfiedLinkError cause) {
            String advice =
                    "Build it on this platform with \"mvn -f bindings/java package\", and use that jar or pass -D" +
                    PROPERTY + "=/path/to/" + FILE;
            String problem =
                    "nextev cannot load its library for " + platform + ": " + cause.getMessage();
            throw(Error) new UnsatisfiedLinkError(problem + ". " + advice).initCause(cause);
        }
    }

    private static void loadFromJar(String platform) throws IOException {
        try (InputStream bytes =
                     Library.class.getResourceAsStream("/native/" + platform + "/" + FILE)) {
            if (bytes == null) throw new IOException("the jar has none");
            // In a directory of its own, which other users cannot write to.
            Path directory = Files.createTempDirectory("nextev");
            Path file = directory.resolve(FILE);
            try {
                Files.copy(bytes, file);
                loadFile(file);
            } finally {
                file.toFile().delete();
                directory.toFile().delete();
            }
        }
    }

    // Newer compilers warn of the call; docs/java.md tells users of --enable-native-access.
    @SuppressWarnings("restricted")
    private static void loadFile(Path file) {
        System.load(file.toAbsolutePath().toString());
    }
}
