// Compiles Java files, whatever they and their classes are called:
// `java Build.java SOURCE OUT HOST OTHERS...`. Leaves the classes in OUT/classes, the name of the
// one to start in OUT/main, the class that declares its `main` and the number of that method's
// parameters in OUT/method, and the classes of the source HOST in OUT/host. Leaves OUT/hash-order
// if the program may depend on the order of `Set.of` or `Map.of`, which each JVM draws anew.

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

class Build {
    /** The class of a main file that declares none, as Java 25 allows. */
    static final String IMPLICIT = "Main$File";
    static final Pattern HASH_ORDER = Pattern.compile(
            "(?s)\\bSet\\.(of|copyOf)\\(|\\bMap\\.(of|ofEntries|copyOf)\\(.*\\.(keySet|entrySet|values|forEach)\\(");
    static boolean isParsing;

    public static void main(String[] args) throws Exception {
        Path source = Path.of(args[0]), out = Path.of(args[1]);
        Path classes = Files.createDirectory(out.resolve("classes"));
        var sources = new ArrayList<>(List.of(read(source, IMPLICIT)));
        for (int i = 3; i < args.length; i++) sources.add(read(Path.of(args[i]), IMPLICIT + i));
        if (!compile(sources, classes)) System.exit(1);

        String stem = source.getFileName().toString().replaceFirst("\\.[^.]*$", "");
        // A library pasted above the solution may have a `main` of its own. False sorts first.
        var likeliest = Comparator.<Class<?>, Boolean>comparing(type -> type.isMemberClass())
                .thenComparing(type -> !type.getName().equals(IMPLICIT))
                .thenComparing(type -> sources.size() > 1 && !type.getSimpleName().equals(stem))
                .thenComparing(type -> !Modifier.isPublic(type.getModifiers()))
                .thenComparing(type -> !type.getSimpleName().equals(stem))
                .thenComparing(type -> !type.getSimpleName().equals("Main"))
                .thenComparing(Class::getName);
        var main = load(classes).stream().filter(type -> mainOf(type) != null).min(likeliest);
        if (main.isEmpty()) {
            System.err.println(source + ": no class has `public static void main(String[] args)`");
            System.exit(1);
        }
        Files.writeString(out.resolve("main"), main.get().getName());
        Method method = mainOf(main.get());
        Files.writeString(out.resolve("method"), method.getDeclaringClass().getName() + " " + method.getParameterCount());
        for (var file : sources)
            if (HASH_ORDER.matcher(file.getCharContent(true)).find()) Files.writeString(out.resolve("hash-order"), "");
        // Should this fail, the program just starts cold.
        compile(List.of(read(Path.of(args[2]), IMPLICIT)), Files.createDirectory(out.resolve("host")));
    }

    static JavaFileObject read(Path source, String implicitClass) throws Exception {
        // Unlike javac, this forgives a byte order mark, and comments in another encoding.
        String text = new String(Files.readAllBytes(source), StandardCharsets.UTF_8);
        return new SimpleJavaFileObject(source.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override public CharSequence getCharContent(boolean lenient) {
                return text.replaceFirst("^\uFEFF", "");
            }
            // The parser names an implicit class after this, and a file's own name may be no identifier, or
            // that of a class which the code uses. Stack traces take the file's name from here later.
            @Override public URI toUri() {
                return isParsing ? Path.of(implicitClass + ".java").toUri() : super.toUri();
            }
            @Override public String getName() { return source.toString(); }
            @Override public boolean isNameCompatible(String name, Kind kind) {
                return !name.endsWith("-info");
            }
        };
    }

    static boolean compile(List<JavaFileObject> files, Path classes) {
        // The usual way to join strings is linked at run time, which slows every start.
        var options = List.of("-d", classes.toString(), "-cp", classes.toString(),
                "-proc:none", "-nowarn", "-XDstringConcat=inline");
        var task = (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, files);
        task.addTaskListener(new TaskListener() {
            @Override public void started(TaskEvent event) { isParsing = event.getKind() == TaskEvent.Kind.PARSE; }
            @Override public void finished(TaskEvent event) { isParsing = false; }
        });
        return task.call();
    }

    /** Loads the classes without running any of their code. */
    static List<Class<?>> load(Path classes) throws Exception {
        var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        var types = new ArrayList<Class<?>>();
        for (Path file : Files.walk(classes).filter(Files::isRegularFile).toArray(Path[]::new)) {
            String name = classes.relativize(file).toString().replaceFirst("\\.class$", "");
            types.add(Class.forName(name.replace('/', '.'), false, loader));
        }
        return types;
    }

    /** The method that `java` would call to start `type`, or null if it would refuse. */
    static Method mainOf(Class<?> type) {
        if (type.isAnonymousClass() || type.isLocalClass()) return null;
        // From Java 25 on, it need not be public or static, or take arguments.
        boolean relaxed = Runtime.version().feature() >= 25;
        for (var parameters : List.of(List.of(String[].class), List.of())) {
            var method = methods(type)
                    .filter(own -> own.getName().equals("main") && List.of(own.getParameterTypes()).equals(parameters))
                    .findFirst().orElse(null);
            if (method == null || method.getReturnType() != void.class) continue;
            int modifiers = method.getModifiers();
            boolean isStatic = Modifier.isStatic(modifiers);
            if (isStatic && Modifier.isPublic(modifiers) && !parameters.isEmpty()) return method;
            if (relaxed && !Modifier.isPrivate(modifiers)) return isStatic || canCreate(type) ? method : null;
        }
        return null;
    }

    /** Its own methods, then those of its superclasses, then the default ones of its interfaces. */
    static Stream<Method> methods(Class<?> type) {
        var lineage = Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass);
        return Stream.concat(lineage.map(Class::getDeclaredMethods).flatMap(Arrays::stream), Arrays.stream(type.getMethods()));
    }

    static boolean canCreate(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers()) && Arrays.stream(type.getDeclaredConstructors())
                .anyMatch(own -> own.getParameterCount() == 0 && !Modifier.isPrivate(own.getModifiers()));
    }
}
