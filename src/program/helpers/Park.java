// Gives a built Java or Kotlin program warm starts: `java refute.Park OUT`. The messages are described in
// run/warm.rs.
//
// A JVM cannot be forked, so each run gets a class loader of its own, and with it fresh static
// fields. What the classes would do to the whole process is redirected to the members below.

package refute;

import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.jar.JarFile;

public final class Park {
    private static final int READY = 0, WORN_OUT = 2, ORDER_HEAD = 24, ORDER_SIZE = 4096;
    /** A JVM cannot take files from a socket, so an interactive program starts cold. */
    private static final int HAS_PIPES = 2;
    private static final long MICROS_PER_TICK = 10_000, KIB_PER_PAGE = 4, JVM_KIB = 48 << 10;
    /** How long threads get to unwind after a call of `exit`. */
    private static final long UNWIND_MILLIS = 50;

    /** In place of those of FileDescriptor. Each run opens its own, so it is free to close them. */
    public static FileDescriptor in, out, err;
    private static Run run;

    /** In place of System.exit. */
    public static void exit(int code) {
        run.end(code);
        throw new Error("exit");
    }

    /** In place of those of IO, which keeps one reader for as long as the JVM lives. */
    public static String readln() {
        try {
            return run.lines().readLine();
        } catch (IOException error) {
            throw new IOError(error);
        }
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }

    public static void main(String[] args) throws Exception {
        // Kotlin's build is a jar. Its library is in there too, and so gets fresh static fields.
        Path jar = Path.of(args[0], "program.jar");
        boolean isJar = Files.exists(jar);
        var classes = new Classes(isJar ? FileSystems.newFileSystem(jar, (ClassLoader) null).getPath("/")
                : Path.of(args[0], "classes"));
        String main = isJar ? new JarFile(jar.toFile()).getManifest().getMainAttributes().getValue("Main-Class")
                : Files.readString(Path.of(args[0], "main"));
        String[] method = isJar ? new String[] {main, "1"} : Files.readString(Path.of(args[0], "method")).split(" ");
        Class<?>[] parameters = method[1].equals("0") ? new Class<?>[0] : new Class<?>[] {String[].class};
        String[] pipes = System.getenv("REFUTE_PIPES").split(",");
        var orders = new FileInputStream("/dev/fd/" + pipes[0]);
        var replies = new FileOutputStream("/dev/fd/" + pipes[1]);
        var stat = new RandomAccessFile("/proc/self/stat", "r");
        var settings = new Settings();
        var runtime = Runtime.getRuntime();

        var usage = new Usage(stat);
        send(replies, usage.parent, usage.micros);
        var order = new byte[ORDER_SIZE];
        for (int size; (size = orders.read(order)) > 0 && (order[0] & HAS_PIPES) == 0; ) {
            String[] words = new String(order, ORDER_HEAD, size - ORDER_HEAD).split("\0", -1);
            run = new Run();
            ClassLoader loader = classes.loader();
            Method entry = loader.loadClass(method[0]).getDeclaredMethod("main", parameters);
            boolean isOver = run.perform(loader.loadClass(main), entry, Arrays.copyOf(words, words.length - 1));
            settings.restore();
            // Only a full collection frees static fields, and the next run must not be charged for them.
            if (runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 4) System.gc();
            long before = usage.micros;
            usage = new Usage(stat);
            boolean isLean = usage.kib < JVM_KIB + runtime.maxMemory() / 1024 * 3 / 4;
            int state = isOver && isLean ? READY : WORN_OUT;
            send(replies, (run.code & 255) << 8, usage.micros - before, usage.kib, usage.micros, state);
        }
        runtime.halt(1);
    }

    private static void send(OutputStream replies, long... numbers) throws IOException {
        var message = ByteBuffer.allocate(8 * numbers.length).order(ByteOrder.nativeOrder());
        for (long number : numbers) message.putLong(number);
        replies.write(message.array());
    }

    /** One run: its streams, its threads and its exit code. */
    private static final class Run {
        private static final ThreadGroup THREADS = new ThreadGroup("main") {
            @Override public void uncaughtException(Thread thread, Throwable error) {
                if (!run.hasEnded) super.uncaughtException(thread, error);
            }
        };

        private final FileInputStream stdin = new FileInputStream("/dev/fd/0");
        private final FileOutputStream stdout = new FileOutputStream("/dev/fd/1", true);
        private final FileOutputStream stderr = new FileOutputStream("/dev/fd/2", true);
        private BufferedReader lines;
        private volatile boolean hasEnded;
        volatile int code;

        Run() throws IOException {
            in = stdin.getFD();
            out = stdout.getFD();
            err = stderr.getFD();
            System.setIn(new BufferedInputStream(stdin));
            System.setOut(new PrintStream(new BufferedOutputStream(stdout, 128), true));
            System.setErr(new PrintStream(new BufferedOutputStream(stderr, 128), true));
        }

        /** Made on first use, as a program may call `System.setIn` before that. */
        synchronized BufferedReader lines() {
            if (lines == null) {
                var charset = Charset.forName(System.getProperty("stdin.encoding", "UTF-8"));
                lines = new BufferedReader(new InputStreamReader(System.in, charset));
            }
            return lines;
        }

        /** Runs the program, and says whether all of its threads are gone. */
        boolean perform(Class<?> type, Method main, String[] args) throws Exception {
            main.setAccessible(true);
            new Thread(THREADS, () -> call(type, main, args), "main").start();
            for (Thread thread; !hasEnded && (thread = liveThread(false)) != null; ) thread.join(1);
            end(code);
            for (Thread thread; (thread = liveThread(true)) != null; ) {
                thread.join(thread.isDaemon() ? 1 : UNWIND_MILLIS);
                if (thread.isAlive()) return false;
            }
            return true;
        }

        private void call(Class<?> type, Method main, String[] args) {
            try {
                // A call of an inherited static method would initialise only the class that declares it.
                Class.forName(type.getName(), true, type.getClassLoader());
                Object instance = null;
                if (!Modifier.isStatic(main.getModifiers())) {
                    var constructor = type.getDeclaredConstructor();
                    constructor.setAccessible(true);
                    instance = constructor.newInstance();
                }
                main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
            } catch (Throwable wrapped) {
                var error = wrapped instanceof InvocationTargetException ? wrapped.getCause() : wrapped;
                if (hasEnded) return;
                code = 1;
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, error);
            }
        }

        /** Closes the streams, so that a `finally` block which a real exit would skip prints nothing. */
        synchronized void end(int exitCode) {
            if (hasEnded) return;
            code = exitCode;
            try (stdin; stdout; stderr) {
                hasEnded = true;
            } catch (IOException error) {
                Runtime.getRuntime().halt(1);
            }
        }

        private static Thread liveThread(boolean orDaemon) {
            var threads = new Thread[2 * THREADS.activeCount() + 8];
            for (int i = THREADS.enumerate(threads) - 1; i >= 0; i--)
                if (orDaemon || !threads[i].isDaemon()) return threads[i];
            return null;
        }
    }

    /** What a program may change in the JVM, beyond the reach of its class loader. */
    private static final class Settings {
        private final Locale locale = Locale.getDefault();
        private final Properties properties = (Properties) System.getProperties().clone();

        void restore() {
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            if (!properties.equals(System.getProperties())) System.setProperties((Properties) properties.clone());
        }
    }

    /** Fields of proc_pid_stat(5), counted from the one after the name. */
    private static final class Usage {
        final long parent, micros, kib;

        Usage(RandomAccessFile stat) throws IOException {
            var bytes = new byte[1024];
            stat.seek(0);
            String line = new String(bytes, 0, stat.read(bytes));
            String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ", 23);
            long ticks = 0;
            for (int i = 11; i <= 14; i++) ticks += Long.parseLong(fields[i]);
            parent = Long.parseLong(fields[1]);
            micros = ticks * MICROS_PER_TICK;
            kib = Long.parseLong(fields[21]) * KIB_PER_PAGE;
        }
    }

    /** The program's class files, read and redirected once. */
    private static final class Classes {
        private static final Set<String> REDIRECTED = Set.of("java/lang/System.exit", "java/lang/IO.readln",
                "java/io/FileDescriptor.in", "java/io/FileDescriptor.out", "java/io/FileDescriptor.err");
        private static final Set<String> UNFIT = Set.of("java/lang/Runtime.addShutdownHook",
                "java/lang/Runtime.exec", "java/lang/ProcessBuilder.start");
        /** The tags of constants, and the size of each after its tag; JVMS 4.4. */
        private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;
        private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        private final Map<String, byte[]> files = new HashMap<>();

        Classes(Path folder) throws IOException {
            for (Path file : Files.walk(folder).filter(it -> it.toString().endsWith(".class")).toArray(Path[]::new)) {
                String name = folder.relativize(file).toString().replace('/', '.');
                files.put(name.substring(0, name.lastIndexOf('.')), redirect(Files.readAllBytes(file)));
            }
        }

        ClassLoader loader() {
            return new ClassLoader(Park.class.getClassLoader()) {
                // Asking the parent first would cost an exception for each class.
                @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                    byte[] file = files.get(name);
                    if (file == null) return super.loadClass(name, resolve);
                    Class<?> loaded = findLoadedClass(name);
                    return loaded != null ? loaded : defineClass(name, file, 0, file.length);
                }
            };
        }

        /** Adds this class to the constants of a class file, and makes it the owner of `REDIRECTED`. */
        private static byte[] redirect(byte[] file) throws IOException {
            var bytes = ByteBuffer.wrap(file);
            int count = bytes.getChar(8), end = 10;
            var starts = new int[count];
            var texts = new String[count];
            for (int i = 1; i < count; i++) {
                int tag = file[end++];
                starts[i] = end;
                if (tag == UTF8) texts[i] = new String(file, end + 2, bytes.getChar(end));
                end += SIZES[tag] + (tag == UTF8 ? bytes.getChar(end) : 0);
                if (tag == LONG || tag == DOUBLE) i++;
            }
            for (int start : starts) {
                if (start == 0 || file[start - 1] != FIELD && file[start - 1] != METHOD) continue;
                String owner = texts[bytes.getChar(starts[bytes.getChar(start)])];
                String member = owner + "." + texts[bytes.getChar(starts[bytes.getChar(start + 2)])];
                if (UNFIT.contains(member)) throw new IOException(member + " needs a process of its own");
                if (REDIRECTED.contains(member)) bytes.putChar(start, (char) (count + 1));
            }
            bytes.putChar(8, (char) (count + 2));

            var result = new ByteArrayOutputStream();
            var writer = new DataOutputStream(result);
            writer.write(file, 0, end);
            writer.write(UTF8);
            writer.writeUTF("refute/Park");
            writer.write(CLASS);
            writer.writeChar(count);
            writer.write(file, end, file.length - end);
            return result.toByteArray();
        }
    }
}
