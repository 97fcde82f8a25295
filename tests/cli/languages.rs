//! The built-in languages, and the user's file that changes them.

use crate::common::{Folder, Run, has};

const CONFIG: &str = ".config/refute/languages.toml";

/// Judges a source on one test, whose input is 21 and whose answer is 42.
fn judge(name: &str, source: &str, config: &str) -> Run {
    let files = [(name, source), (CONFIG, config), ("t/1.in", "21\n"), ("t/1.ans", "42\n")];
    Folder::with(&files).refute(&format!("judge {name} --tests t --time-limit 10"))
}

#[test]
fn c_cpp_rust_python_and_java_run_with_online_judge_set_where_they_can() {
    let c = "#include <stdio.h>\nint main() { printf(\"%d\", 42 * ONLINE_JUDGE); }";
    let java = "class A { public static void main(String[] a) {
        System.out.println(Boolean.getBoolean(\"ONLINE_JUDGE\") ? 42 : 0); } }";
    for (tool, name, source) in [
        ("gcc", "a.c", c),
        ("g++", "a.cpp", c),
        ("rustc", "a.rs", "#[cfg(ONLINE_JUDGE)] fn main() { println!(\"42\") }"),
        ("python3", "a.py", "print(2 * int(input()))"),
        ("javac", "a.java", java),
    ] {
        if has(tool) {
            judge(name, source, "").exits(0);
        }
    }
}

#[test]
fn javascript_runs_as_a_script_or_a_module_and_recurses_deeply() {
    if !has("node") {
        return;
    }
    let script = "\u{feff}#!/usr/bin/env node\r\nconst depth = n => n && 1 + depth(n - 1);\r
        if (require.main === module && depth(3e5))
            console.log(2 * require('fs').readFileSync('/dev/stdin', 'utf8'));";
    judge("a.js", script, "").exits(0);
    judge("a.js", "import fs from 'fs'; console.log(2 * fs.readFileSync(0, 'utf8'))", "").exits(0);
}

#[test]
fn a_slip_in_javascript_is_a_compile_error_with_its_line() {
    if has("node") {
        for source in ["\nlet a = (;", "import fs from 'fs';\nlet a = (;"] {
            judge("a.js", source, "").exits(1).prints("a.js:2");
        }
    }
}

#[test]
fn the_config_adds_flags_to_a_language_however_it_was_saved() {
    if has("gcc") {
        let source = "#include <stdio.h>\nint main() { printf(\"%d\", ANSWER); }";
        judge("a.c", source, "\u{feff}[c]\r\n\r\n flags = ['-DANSWER=42'] \r\n").exits(0);
    }
}

#[test]
fn the_config_adds_a_language_which_wins_a_shared_ending() {
    let config = "[shell]\nextensions = ['.PY']\ntools = ['sh']\nrun = ['{tool}', '{source}']";
    judge("a.py", "read n; echo $((2 * n))", config).exits(0);
}

#[test]
fn a_first_line_that_names_pypy_chooses_it() {
    let config = "[pypy]\ntools = ['absent']";
    let run = judge("a.py", "#!/usr/bin/env pypy3\nprint(42)", config);
    assert!((run.stdout + &run.stderr).contains("PyPy needs absent on PATH"));
}

#[test]
fn a_bad_config_is_named_with_the_place() {
    for (config, place) in [
        ("[cpp]\nflag = ['-O3']", "line 2"),
        ("[cpp]\nflags = '-O3'", "line 2"),
        ("[zig]\nextensions = ['zig']", "[zig]: a language needs a list `tools"),
        ("[c]\nrun = []", "[c]: a language needs a list `run"),
        ("[go]\ncompile = []\nflags = ['-x']", "[go]: `flags` needs"),
    ] {
        judge("a.c", "", config).exits(2).complains(CONFIG).complains(place);
    }
}

#[test]
fn a_missing_testlib_header_comes_with_its_address() {
    if has("g++") {
        judge("a.cpp", "#include \"absent/testlib.h\"", "").prints("MikeMirzayanov/testlib");
    }
}

#[test]
fn an_exception_that_ends_a_thread_is_a_crash_cold_and_warm() {
    let python =
        "import threading\ndef main(): [0, 0][int(input())]\nthreading.Thread(target=main).start()";
    let java = "class A { public static void main(String[] a) { new Thread(() -> {
        int[] t = {0, 0}; t[new java.util.Scanner(System.in).nextInt()]++; }).start(); } }";
    let rust = "fn main() { let _ = std::thread::spawn(|| {
        let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        vec![0, 0][n] }).join(); }";
    let kotlin =
        "fun main() { kotlin.concurrent.thread { listOf(0, 0)[readLine()!!.trim().toInt()] } }";
    for (tool, name, source, solution) in [
        ("python3", "a.py", python, "a.py"),
        ("python3", "a.py", python, "'python3 a.py'"),
        ("pypy3", "a.pypy", python, "a.pypy"),
        ("javac", "a.java", java, "a.java"),
        ("rustc", "a.rs", rust, "a.rs"),
        ("kotlinc", "a.kt", kotlin, "a.kt"),
    ] {
        if !has(tool) {
            continue;
        }
        let folder =
            Folder::with(&[(name, source), ("s", "n: 0..2"), ("t/1.in", "2"), ("t/1.ans", "")]);
        let run =
            folder.refute(&format!("judge {solution} --tests t --time-limit 10 --no-sandbox"));
        run.exits(1).prints("Runtime error").prints("ended a thread");
        let run = folder
            .refute(&format!("stress {solution} --spec s --exhaustive --unguided --time 600"));
        run.exits(1).prints("Runtime error").prints("input    2");
    }
}

#[test]
fn a_reference_whose_thread_crashes_gives_no_answer() {
    if has("python3") {
        let reference =
            "import threading\nthreading.Thread(target=lambda: 1 // 0).start()\nprint(0)";
        let folder = Folder::with(&[("ref.py", reference), ("t/1.in", "1")]);
        let run = folder.refute("judge cat --tests t --reference ref.py");
        run.exits(2).complains("ZeroDivisionError");
    }
}

#[test]
fn an_exception_that_is_caught_and_printed_is_no_crash() {
    let python = "import threading, traceback\ndef main():\n try: 1 // 0\n \
                  except Exception: traceback.print_exc()\n print(42)\nthreading.Thread(target=main).start()";
    let java = "class A { public static void main(String[] a) {
        new Exception().printStackTrace(); System.out.println(42); } }";
    let rust = "fn main() { let _ = std::panic::catch_unwind(|| panic!()); println!(\"42\") }";
    for (tool, name, source) in
        [("python3", "a.py", python), ("javac", "a.java", java), ("rustc", "a.rs", rust)]
    {
        if has(tool) {
            judge(name, source, "").exits(0);
        }
    }
}

#[test]
fn a_script_may_lie_in_a_folder_that_is_named_like_a_module() {
    if has("python3") {
        judge("math/a.py", "from math import gcd\nprint(gcd(42, 84))", "").exits(0);
    }
}

#[test]
fn rust_gets_the_edition_of_its_project() {
    let new = "fn main() { if let n = 42 && n > 0 { println!(\"{n}\") } }";
    let old = "fn main() { let async = 42; println!(\"{}\", async) }";
    for (edition, source) in
        [("edition = '2024'", new), ("edition.workspace = true", new), ("", old)]
    {
        let folder = Folder::with(&[
            ("Cargo.toml", "[workspace.package]\nedition = '2024'"),
            ("hw/Cargo.toml", &format!("\u{feff}[package]\r\nname = 'hw'\r\n{edition}")),
            ("hw/src/main.rs", source),
            ("t/1.in", ""),
            ("t/1.ans", "42"),
        ]);
        folder.refute("judge hw/src/main.rs --tests t").exits(0);
    }
}

#[test]
fn a_java_file_without_a_class_may_have_any_name() {
    if !has("javac") {
        return;
    }
    // An older JDK refuses such a file under any name.
    let status = if crate::common::java_version() >= 25 { 0 } else { 1 };
    for name in ["a-1.java", "1.java", "Math.java"] {
        judge(name, "void main() { IO.println(Math.abs(-42)); }", "").exits(status);
    }
}
