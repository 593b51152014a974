import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Uses the jar from two class loaders at once, and on virtual threads where the JVM has them. */
public final class Loaders {
    private Loaders() {}

    public static void main(String[] arguments) throws Exception {
        URL[] jar = {Path.of(arguments[0]).toUri().toURL()};
        List<Class<?>> kept = new ArrayList<>();
        ExecutorService pool =
                Runtime.version().feature() < 21
                        ? Executors.newCachedThreadPool()
                        : (ExecutorService)
                                  Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                                          .invoke(null);
        for (int i = 0; i < 2; i++) {
            Class<?> type = new URLClassLoader(jar, null).loadClass("nextev.Calendar");
            kept.add(type);
            Object now = null;
            for (int round = 0; round < 200; round++) {
                Object calendar =
                        pool.submit((Callable<Object>)type.getConstructor()::newInstance).get();
                type.getMethod("advanceTo", long.class).invoke(calendar, 7);
                now = type.getMethod("now").invoke(calendar);
            }
            System.out.println(type.getClassLoader()
                                       .loadClass("nextev.Nextev")
                                       .getMethod("version")
                                       .invoke(null) +
                               " " + now);
        }
        pool.shutdown();
    }
}
