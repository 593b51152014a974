package nextev.internal;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native library, from the jar or from where the user says. */
final class Library {
    /** Not a literal, which a tool that relocates the package would rewrite. */
    private static final String NAME = " nextev".trim();
    private static final String PROPERTY = NAME + ".library";
    private static final String FILE = System.mapLibraryName(NAME + "-jni");
    /** The property that JNI_OnLoad reads. As a literal it is one lock for all class loaders. */
    private static final String BOUND = "the class that nextev binds";

    private Library() {}

    static void load(Class<?> natives) {
        synchronized (BOUND) {
            System.setProperty(BOUND, natives.getName().replace('.', '/'));
            try {
                String supplied = System.getProperty(PROPERTY);
                if (supplied == null)
                    loadFromJar();
                else
                    loadSupplied(Path.of(supplied));
            } finally {
                System.clearProperty(BOUND);
            }
        }
    }

    private static void loadFromJar() {
        String resource = "/native/" + Platform.name() + "/" + FILE;
        InputStream bytes = Library.class.getResourceAsStream(resource);
        if (bytes == null) {
            throw failure(
                    new IOException("the jar has no " + resource),
                    "Build it here with \"mvn -f bindings/java package\", and use that jar or pass");
        }
        try (bytes) {
            loadCopy(bytes);
        } catch (IOException | UnsatisfiedLinkError cause) {
            throw failure(
                    cause,
                    "If " + System.getProperty("java.io.tmpdir") +
                            " forbids writing or execution (noexec), pass -Djava.io.tmpdir with another directory, or extract " +
                            resource + " from the jar and pass");
        }
    }

    private static void loadSupplied(Path file) {
        try {
            loadFile(file);
        } catch (UnsatisfiedLinkError cause) {
            // The JVM lets only one class loader have a file.
            try (InputStream bytes = Files.newInputStream(file)) {
                loadCopy(bytes);
            } catch (IOException | UnsatisfiedLinkError again) {
                cause.addSuppressed(again);
                throw failure(cause, "Give the library of this version and platform in");
            }
        }
    }

    @SuppressWarnings("try")
    private static void loadCopy(InputStream bytes) throws IOException {
        // In a directory of its own, which other users cannot write to.
        File directory = Files.createTempDirectory(NAME + "-jni").toFile();
        File file = new File(directory, FILE);
        // On Windows, holding it open keeps another JVM from tidying it away meanwhile.
        try (OutputStream out = new FileOutputStream(file);
             InputStream held = new FileInputStream(file)) {
            bytes.transferTo(out);
            out.close();
            loadFile(file.toPath());
        } finally {
            if (!delete(directory)) deleteLeftovers(directory.getParentFile());
        }
    }

    private static boolean delete(File directory) {
        return new File(directory, FILE).delete() && directory.delete();
    }

    /** Windows cannot delete a loaded library, so each JVM deletes those that have been let go. */
    private static void deleteLeftovers(File parent) {
        File[] leftovers = parent.listFiles((in, name) -> name.matches(NAME + "(-jni)?\\d+"));
        if (leftovers != null)
            for (File directory : leftovers) delete(directory);
    }

    // Newer compilers warn of the call; docs/java.md tells users of --enable-native-access.
    @SuppressWarnings("restricted")
    private static void loadFile(Path file) {
        System.load(file.toAbsolutePath().toString());
    }

    private static Error failure(Throwable cause, String advice) {
        Error error = new UnsatisfiedLinkError(NAME + " cannot load its library for " +
                                               Platform.name() + ": " + cause.getMessage() + ". " +
                                               advice + " -D" + PROPERTY + "=/path/to/" + FILE);
        error.initCause(cause);
        return error;
    }
}
