import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Prints the lines of java.txt: what callers and subclasses can link to in a jar, inherited or
 * not.
 */
public final class Names {
    private Names() {}

    private static String signature(Executable it) {
        return Arrays.stream(it.getParameterTypes()).map(Class::getSimpleName).toList().toString();
    }

    private static void printSupertypes(String name, Class<?> type) {
        if (type == null || type == Object.class) return;
        if (Modifier.isPublic(type.getModifiers()))
            System.out.println(name + " is " + type.getName());
        printSupertypes(name, type.getSuperclass());
        for (Class<?> each : type.getInterfaces()) printSupertypes(name, each);
    }

    private static void print(Class<?> type) {
        String name = type.getName().substring("nextev.".length());
        printSupertypes(name + (Modifier.isFinal(type.getModifiers()) ? "" : ", not final,"), type);
        for (Executable it : type.getConstructors())
            System.out.println(name + " new " + signature(it));
        for (Field it : type.getFields()) System.out.println(name + " " + it.getName());
        for (Method it : type.getMethods()) {
            if (!it.getDeclaringClass().getName().startsWith("nextev.") ||
                List.of("toString", "equals", "hashCode").contains(it.getName()))
                continue;
            String modifiers =
                    Modifier.toString(it.getModifiers() & (Modifier.STATIC | Modifier.FINAL));
            System.out.println((name + " " + it.getName() + " " + signature(it) + " " +
                                it.getReturnType().getSimpleName() + " " + modifiers)
                                       .trim());
        }
    }

    public static void main(String[] arguments) throws Exception {
        try (JarFile jar = new JarFile(arguments[0])) {
            for (JarEntry entry : jar.stream().toList()) {
                if (!entry.getName().matches("nextev/(?!internal/)[\\w/$]+\\.class")) continue;
                Class<?> type =
                        Class.forName(entry.getName().replace(".class", "").replace('/', '.'),
                                      false, Names.class.getClassLoader());
                if (Modifier.isPublic(type.getModifiers())) print(type);
            }
        }
    }
}
