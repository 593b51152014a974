package nextev;

import nextev.internal.Native;

/** About the library itself. */
public final class Nextev {
    private Nextev() {}

    /** {@return the native library's version, as major.minor.patch} */
    public static String version() {
        return Native.version();
    }
}
