//! Python, Java, Kotlin and JavaScript start warm in a host of refute's, and behave there as they do anywhere.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use crate::run::{End, Executable, Input, Limits, Request, Runner, Start};

use super::setup::{Folder, has, java_version};
use super::{MIB, build, fixture, roomy, run, run_request};

/// Arguments and input, then the exit code, the output, and a part of standard error.
type Habit = (&'static str, &'static str, i32, &'static str, &'static str);

const PYTHON_HABITS: [Habit; 10] = [
    ("input 'a b' ''", "1 2\nunread\n", 0, "1 2 1 __main__ ['a b', '']\n", ""),
    ("open", "1\n2\n", 0, "1 2\n", ""),
    ("buffer", "é\r\n", 0, "é\r\n", ""),
    ("fstat", "1\n2\n", 0, "1\n", ""),
    ("atexit", "", 0, "late\n", ""),
    ("unflushed", "", 0, "late\n", ""),
    ("thread", "", 0, "20000\n", ""),
    ("exit", "259", 3, "bye\n", ""),
    ("exit", "0", 1, "bye\n", "in words"),
    ("raise", "", 1, "so far\n", "print(1 // 0)"),
];

const JAVA_HABITS: [Habit; 10] = [
    ("input 'a b' ''", "1 unread", 0, "1 1 0 [input, a b, ]\n", ""),
    ("descriptor", "é\r\n", 0, "é\r\n", ""),
    ("unflushed", "", 0, "", ""),
    ("settings", "", 0, "0.5 null\n", ""),
    ("thread", "", 0, "500000\n", ""),
    ("exit", "0", 0, "bye\n", ""),
    ("exit", "259", 3, "bye\n", ""),
    ("exit-in-thread", "", 4, "", ""),
    ("raise-in-thread", "", 1, "", "ArrayIndexOutOfBoundsException"),
    ("raise", "", 1, "so far\n", "Exception in thread \"main\" java.lang.ArithmeticException"),
];

fn agrees(program: &Executable, habits: &[Habit]) {
    for (start, rounds) in [(Start::Cold, 1), (Start::Warm, 2)] {
        let mut runner = Runner::new(program, start);
        for &(args, input, code, stdout, stderr) in habits.iter().flat_map(|it| vec![it; rounds]) {
            let request = Request::new(Input::Bytes(input.as_bytes()), roomy());
            let (outcome, output) = run_request(&mut runner, args, request);
            let said = String::from_utf8_lossy(&outcome.stderr);
            assert_eq!((outcome.end, &*output), (End::Exited(code), stdout), "{start:?} {args}");
            assert!(said.contains(stderr) && said.is_empty() == stderr.is_empty(), "{args} {said}");
        }
        let brief = Limits::new(Duration::from_millis(300), 256 * MIB);
        assert!(matches!(run(&mut runner, "spin", brief).0.end, End::CpuLimit | End::WallLimit));
        let draws: HashSet<_> = (0..3).map(|_| run(&mut runner, "random", roomy()).1).collect();
        assert_eq!(draws.len(), 3, "{draws:?}");
        assert_eq!(runner.is_warm(), start == Start::Warm);
    }
}

#[test]
fn python_behaves_alike_warm_and_cold() {
    if has("python3") {
        let destructor = ("destructor", "", 0, "farewell\n", "");
        agrees(&build(&fixture("habits.py")), &[&PYTHON_HABITS[..], &[destructor]].concat());
    }
}

#[test]
fn pypy_behaves_alike_warm_and_cold() {
    if has("pypy3") {
        let folder =
            Folder::with(&[("a.pypy", &fs::read_to_string(fixture("habits.py")).unwrap())]);
        agrees(&build(&folder.path("a.pypy")), &PYTHON_HABITS);
    }
}

#[test]
fn java_behaves_alike_warm_and_cold() {
    if has("javac") {
        agrees(&build(&fixture("habits.java")), &JAVA_HABITS);
    }
}

#[test]
fn python_has_as_much_stack_and_flushes_as_much_warm_as_cold() {
    if !has("python3") {
        return;
    }
    for script in [
        "def f(): pass\nout = open(1, 'w')\nout.write('7')",
        "import typing\nclass A:\n def f(self): pass\ntyping.List[A]\nout = open(1, 'w')\nout.write('7')",
        "def f(n):\n try: f(n + 1)\n except RecursionError: global d; d = n\nf(0)\nprint(d)",
    ] {
        let folder = Folder::with(&[("a.py", script)]);
        let program = build(&folder.path("a.py"));
        let [cold, warm] = [Start::Cold, Start::Warm]
            .map(|start| run(&mut Runner::new(&program, start), "", roomy()).1);
        assert!(!cold.is_empty() && warm == cold, "{script}: {warm:?}, not {cold:?}");
    }
}

#[test]
fn a_python_traceback_shows_nothing_of_the_host() {
    if !has("python3") {
        return;
    }
    let program = build(&fixture("habits.py"));
    let [cold, warm] = [Start::Cold, Start::Warm]
        .map(|start| run(&mut Runner::new(&program, start), "raise", roomy()).0.stderr);
    assert_eq!(String::from_utf8(warm), String::from_utf8(cold));
}

#[test]
fn a_scripts_own_modules_run_afresh_and_win_over_the_standard_ones() {
    if !has("python3") {
        return;
    }
    // `fractions` imports `decimal`.
    for (name, stays_warm) in [("queue", true), ("decimal", false)] {
        let script = format!("import fractions, {name}; print({name}.Decimal)");
        let module = (&*format!("{name}.py"), "Decimal = input()");
        let folder = Folder::with(&[("a.py", &script), module]);
        let mut runner = Runner::new(&build(&folder.path("a.py")), Start::Warm);
        for word in ["one\n", "two\n"] {
            let request = Request::new(Input::Bytes(word.as_bytes()), roomy());
            assert_eq!(run_request(&mut runner, "", request).1, word);
        }
        assert_eq!(runner.is_warm(), stays_warm);
    }
}

#[test]
fn a_process_that_a_warm_script_leaves_behind_is_ended() {
    if !has("python3") {
        return;
    }
    // The child holds a lock for as long as it lives, and the next run waits for that.
    let script = "import fcntl, os, time
lock = open(__file__)
fcntl.flock(lock, fcntl.LOCK_EX)
os.fork() or time.sleep(60)";
    let folder = Folder::with(&[("a.py", script)]);
    let mut runner = Runner::new(&build(&folder.path("a.py")), Start::Warm);
    for _ in 0..2 {
        assert_eq!(run(&mut runner, "", roomy()).0.end, End::Exited(0));
    }
    assert!(runner.is_warm());
}

#[test]
fn the_static_fields_of_earlier_java_runs_do_not_count_against_the_limit() {
    if !has("javac") {
        return;
    }
    let mut runner = Runner::new(&build(&fixture("tricks.java")), Start::Warm);
    for _ in 0..20 {
        assert_eq!(run(&mut runner, "hold 40", roomy()).0.end, End::Exited(0));
    }
    assert!(runner.is_warm());
    assert_eq!(run(&mut runner, "hold 300", roomy()).0.end, End::MemoryLimit);
}

/// Each program is given `é`, and a line that it leaves unread.
fn java_agrees(programs: &[(&str, i32, &str)]) {
    for &(source, code, printed) in programs {
        let folder = Folder::with(&[("a-1.java", source)]);
        let program = build(&folder.path("a-1.java"));
        for (start, rounds) in [(Start::Cold, 1), (Start::Warm, 3)] {
            let mut runner = Runner::new(&program, start);
            for _ in 0..rounds {
                let request = Request::new(Input::Bytes("é\nunread\n".as_bytes()), roomy());
                let (outcome, output) = run_request(&mut runner, "word", request);
                assert_eq!((outcome.end, &*output), (End::Exited(code), printed), "{source}");
            }
            assert_eq!(runner.is_warm(), start == Start::Warm, "{source}");
        }
    }
}

#[test]
fn java_starts_warm_from_an_inherited_main() {
    if has("javac") {
        let source = r#"public class A extends B { static { System.out.print("é"); } }
            class B { public static void main(String[] a) { System.out.print(a[0]); } }"#;
        java_agrees(&[(source, 0, "éword")]);
    }
}

#[test]
fn java_25_starts_warm_from_every_kind_of_main() {
    // CI runs this test on a current JDK too.
    if !has("javac") || java_version() < 25 {
        return;
    }
    java_agrees(&[
        (r#"int n; void main() { IO.print(IO.readln("?") + ++n); }"#, 0, "?é1"),
        ("void main() {} void main(String[] a) { IO.print(a[0]); }", 0, "word"),
        (
            "private void main(String[] a) {}
            static void main() { Supplier<String> next = IO::readln; IO.print(next.get()); }",
            0,
            "é",
        ),
        (
            r#"void main() {
                System.setIn(new ByteArrayInputStream("own".getBytes()));
                IO.print(IO.readln() + IO.readln());
            }"#,
            0,
            "ownnull",
        ),
        (
            "interface A { default void main() { IO.print(7); } } class B implements A {}
            class Aid { int main() { return 0; } }",
            0,
            "7",
        ),
        ("class A { A() { IO.print(1); throw new Error(); } void main() {} }", 1, "1"),
    ]);
}

#[test]
fn java_that_needs_a_real_exit_starts_cold() {
    if !has("javac") {
        return;
    }
    for deed in [
        "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print(7)));",
        "System.out.print(7); Runtime.getRuntime().halt(0);",
    ] {
        let source = format!("class A {{ public static void main(String[] a) {{ {deed} }} }}");
        let folder = Folder::with(&[("a.java", &source)]);
        let mut runner = Runner::new(&build(&folder.path("a.java")), Start::Warm);
        let (outcome, output) = run(&mut runner, "", roomy());
        assert_eq!((outcome.end, &*output, runner.is_warm()), (End::Exited(0), "7", false));
    }
}

/// Runs each input twice over, cold and then warm, and gives how many processes did the warm runs.
/// The script prints a line to be compared, and its process id on standard error.
fn processes_for(name: &str, script: &str, inputs: &[&str]) -> usize {
    let folder = Folder::with(&[(name, script)]);
    let program = build(&folder.path(name));
    let [mut cold, mut warm] = [Start::Cold, Start::Warm].map(|it| Runner::new(&program, it));
    let mut ids = HashSet::new();
    for input in inputs.iter().chain(inputs) {
        let request = Request::new(Input::Bytes(input.as_bytes()), roomy());
        let [cold, warm] = [&mut cold, &mut warm].map(|it| run_request(it, "", request));
        assert_eq!((warm.0.end, warm.1), (cold.0.end, cold.1), "{script}\non {input:?}");
        ids.insert(String::from_utf8(warm.0.stderr).unwrap().lines().next().unwrap().to_owned());
    }
    assert!(warm.is_warm(), "{script}");
    ids.len()
}

#[test]
fn a_tidy_python_script_is_run_again_in_place_and_any_other_is_forked() {
    if !has("python3") {
        return;
    }
    let script = |body: &str| {
        format!(
            "import sys\nprint(open('/proc/self/stat').read().split()[0], file=sys.stderr)\n{body}"
        )
    };
    let inputs = ["1\nunread\n", "0\n", ""];
    for tidy in [
        "seen = globals().get('seen', 0) + 1\nprint(seen, 1 // int(input()))",
        "print(*open(0).read().split()); exit(3)",
        "sys.stdout = open(1, 'w'); print(sys.stdin.mode, sys.stdin.readline(), len(sys.path))",
        "print(sys.getrecursionlimit() < 2000); sys.setrecursionlimit(10**6)",
        "import decimal as d\nprint(d.Decimal(1) / 3); d.getcontext().prec = 2",
        "import atexit, os\natexit.register(lambda: os.write(1, os.read(0, 9)))",
        "import io, os\nprefix = io.BytesIO(os.read(0, 9)); print(prefix.truncate(0))",
        "class A:\n def __del__(self): print('bye')\na = A()",
    ] {
        assert_eq!(processes_for("a.py", &script(tidy), &inputs), 1, "{tidy}");
    }
    for untidy in [
        "import math\nprint(math.pi); math.pi = 3",
        "from collections import Counter as C\nprint(hasattr(C, 'x')); C.x = 1",
        "print('x' in dir(__builtins__)); __builtins__.x = 1",
        "import os\nprint(os.environ.get('X')); os.environ['X'] = '1'",
        "import os\nprint(os.umask(7) == 7)",
    ] {
        assert_eq!(processes_for("a.py", &script(untidy), &inputs), 6, "{untidy}");
    }
}

#[test]
fn javascript_behaves_alike_warm_and_cold() {
    if !has("node") {
        return;
    }
    for body in [
        "console.log(typeof n, [].sum, require.main === module); n = 1; Array.prototype.sum = 2",
        "const text = require('fs').readFileSync('/dev/stdin', 'utf8'); console.log(text[0].length)",
        "let t = ''; process.stdin.on('data', (it) => (t += it)).on('end', () => console.log(t))",
        "const lines = require('readline').createInterface({ input: process.stdin });
         lines.on('line', (it) => { console.log(it); process.exit(+it) }).on('close', () => console.log('all'))",
        "try { process.exit(4) } finally { console.log('never') }",
        "process.on('exit', () => process.stdout.write('late')); setTimeout(() => (process.exitCode = 2))",
        "setInterval(() => process.exit(5)); setTimeout(() => console.log('never'), 1e6)",
        "console.log(new Uint8Array().sum, Date.x, Buffer.x, process.x, process.env.X, require('util').x);
         Uint8Array.prototype.sum = Date.x = Buffer.x = process.x = process.env.X = require('util').x = 1",
        "const all = Object.getPrototypeOf(Int8Array.prototype); console.log(all.x); all.x = 1",
        "try { process.exit(0) } finally { require('fs').writeFileSync(1, 'never') }",
        "try { process.exit(0) } catch { require('fs').appendFileSync('/dev/stdout', 'never') }",
        "if (require('fs').readFileSync(0).length) process.on('unhandledRejection', () => {}); Promise.reject(1)",
        "console.log(Math.max(1, 2)); Math.max = () => 0; Promise.reject(new Error('no'))",
    ] {
        let script = format!("console.error(String(process.pid)); {body}");
        assert_eq!(processes_for("a.js", &script, &["1\nunread\n", "0\n", ""]), 1, "{body}");
    }
}

#[test]
fn javascript_whose_changes_cannot_be_undone_gets_a_new_process() {
    if !has("node") {
        return;
    }
    for body in [
        "console.log(Object.isFrozen(Math)); Object.freeze(Math)",
        "console.log([].x); Object.defineProperty(Array.prototype, 'x', { value: 1 })",
        "console.log(process.umask(7) === 7)",
        "console.count()",
    ] {
        let script = format!("console.error(String(process.pid)); {body}");
        assert_eq!(processes_for("a.js", &script, &[""]), 2, "{body}");
    }
}

#[test]
fn a_script_that_can_see_the_order_of_a_set_gets_many_hash_seeds() {
    if !has("python3") {
        return;
    }
    let processes = |body: &str| {
        let script = format!(
            "import sys\nprint(open('/proc/self/stat').read().split()[0], file=sys.stderr)\n{body}"
        );
        processes_for("a.py", &script, &["1", "2"])
    };
    for ordered in [
        "names = {'a', 'b'}\nnext(iter(names))",
        "seen = set()\nseen.add('a')\nseen.pop()",
        "max(set(input()), key=len)",
        "hash('a')",
        "list({'a': 1}.keys() & {'a': 2}.keys())",
    ] {
        assert_eq!(processes(ordered), 4, "{ordered}");
    }
    for orderless in [
        "seen = set()\nseen.add('a')\nprint('a' in seen, len(seen), sorted(seen))",
        "print(*set(map(int, input().split())), 'a' in {'a'})",
    ] {
        assert_eq!(processes(orderless), 1, "{orderless}");
    }
}

#[test]
fn kotlin_gets_fresh_globals_and_a_fresh_reader_in_one_jvm() {
    if !has("kotlinc") {
        return;
    }
    let script = r#"
        var runs = 0
        fun main() {
            System.err.println(java.io.File("/proc/self").canonicalPath)
            val n = readLine()!!.toInt()
            println(++runs)
            if (n == 0) kotlin.system.exitProcess(3)
        }"#;
    assert_eq!(processes_for("a.kt", script, &["1\nunread\n", "0\n", ""]), 1);
}
