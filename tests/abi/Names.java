import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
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

    private static String spell(Type type) {
        return type.getTypeName().replaceAll("\\b[a-z]+\\.", "");
    }

    private static List<String> spell(Type[] types) {
        return Arrays.stream(types).map(Names::spell).toList();
    }

    private static String signature(Executable it) {
        List<String> thrown = spell(it.getExceptionTypes());
        return spell(it.getGenericParameterTypes()) + (thrown.isEmpty() ? "" : " throws " + thrown);
    }

    private static void print(String line, Member it) {
        int shown = Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL;
        if ((it.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
            System.out.println((line + " " + Modifier.toString(it.getModifiers() & shown)).trim());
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
        for (Constructor<?> it : type.getDeclaredConstructors())
            print(name + " new " + signature(it), it);

        List<Field> fields = new ArrayList<>(List.of(type.getFields()));
        fields.addAll(List.of(type.getDeclaredFields()));
        for (Field it : fields)
            print(name + " " + it.getName() + " " + spell(it.getGenericType()), it);

        List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
        methods.addAll(List.of(type.getDeclaredMethods()));
        methods.removeIf(it -> !it.getDeclaringClass().getName().startsWith("nextev."));
        methods.removeIf(it -> List.of("toString", "equals", "hashCode").contains(it.getName()));
        for (Method it : methods) {
            String result = spell(it.getGenericReturnType());
            print(name + " " + it.getName() + " " + signature(it) + " " + result, it);
        }

        // One more would break every implementation.
        methods.removeIf(it -> !Modifier.isAbstract(it.getModifiers()));
        if (Modifier.isAbstract(type.getModifiers()))
            System.out.println(name + " requires " +
                               methods.stream().map(Method::getName).distinct().sorted().toList());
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
