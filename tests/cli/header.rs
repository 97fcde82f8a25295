//! Precompiled headers. g++ is the real one, but `bits/stdc++.h` is a small stand-in.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::cache::{command, listed, refute, wait_until};
use crate::common::{Folder, Run, has};

const STAND_IN: &str = "#ifndef STAND_IN
#define STAND_IN
#include <part>
typedef int number;
#ifdef _GLIBCXX_DEBUG
const char debug = 1;
#else
const char debug = 0;
#endif
#endif
";
/// Logs its calls, and what g++ says of precompiled headers: `! FILE` for one that it takes.
const WRAPPER: &str = r#"#!/bin/sh
cd "$(dirname "$0")"
case "$*" in
*c++-header*)
    echo precompile >> log
    if [ -e hang ]; then echo $$ > pid; exec sleep 100; fi ;;
*stub.c*) echo stub >> log ;;
*-dM*) ;;
*) g++ -H "$@" -isystem "$PWD/system" 2>> log > /dev/null ;;
esac
exec g++ "$@" -isystem "$PWD/system"
"#;
const INCLUDE: &str = "#include <bits/stdc++.h>\n";
const MAIN: &str =
    "signed main() { __builtin_printf(\"%d%d%d\", (signed) sizeof(number), debug, PART); }\n";

struct Desk(Folder);

impl Desk {
    fn new() -> Option<Self> {
        let folder = Folder::with(&[
            ("system/bits/stdc++.h", STAND_IN),
            ("system/part", "#define PART 1\n"),
            ("compiler", WRAPPER),
            ("log", ""),
            ("t/1.in", "1"),
            ("input.spec", "n: 1..1e9"),
        ]);
        crate::common::make_executable(&folder.path("compiler")).unwrap();
        let config = format!("[cpp]\ntools = [{:?}]", folder.path("compiler"));
        folder.write(".config/refute/languages.toml", config);
        has("g++").then_some(Self(folder))
    }

    fn warm(&self, flags: &str) {
        refute(&self.0, &format!("cache warm {flags}")).exits(0).prints("is precompiled");
    }

    fn calls(&self, start: &str) -> usize {
        self.0.read("log").lines().filter(|line| line.starts_with(start)).count()
    }

    fn judge(&self, source: &str, answer: &str, flags: &str) -> Run {
        self.0.write("sol.cpp", source);
        self.0.write("t/1.ans", answer);
        refute(&self.0, &format!("judge sol.cpp --tests t --no-sandbox {flags}"))
    }

    /// Checks what the program prints, and returns whether its build took the header.
    #[track_caller]
    fn takes_header(&self, start: &str, answer: &str, flags: &str) -> bool {
        let before = self.calls("! ");
        self.judge(&format!("{start}{MAIN}"), answer, flags).exits(0);
        self.calls("! ") > before
    }

    fn product(&self) -> Option<PathBuf> {
        let entries = listed(&self.0, "headers").into_iter();
        entries
            .map(|entry| entry.join("ready/include/bits/stdc++.h.gch"))
            .find(|file| file.exists())
    }
}

#[test]
fn the_header_is_taken_only_where_it_changes_nothing() {
    let Some(desk) = Desk::new() else { return };
    desk.warm("");
    for (before, answer, is_taken) in [
        ("", "401", true),
        (INCLUDE, "401", true),
        ("#define UNRELATED\n", "401", true),
        ("#define int long long\n", "801", false),
        ("#define _GLIBCXX_DEBUG\n", "411", false),
        ("#pragma GCC optimize(\"O3\")\n", "401", false),
    ] {
        assert_eq!(
            desk.takes_header(&[before, INCLUDE].concat(), answer, ""),
            is_taken,
            "{before}"
        );
    }
    assert!(!desk.takes_header(INCLUDE, "411", "--flags=-D_GLIBCXX_DEBUG"));
}

#[test]
fn a_rebuild_precompiles_the_sources_own_preamble() {
    let Some(desk) = Desk::new() else { return };
    desk.0.write("mine.h", "#define int short\n");
    let local = "#ifdef LOCAL\n#include \"mine.h\"\n#endif\n";
    for (round, (start, answer, flags)) in [
        (INCLUDE.to_owned(), "401", ""),
        (format!("#pragma GCC optimize(\"O3\")\n{INCLUDE}"), "401", ""),
        (format!("#define int long long\n{INCLUDE}"), "801", ""),
        (format!("#define int long long\n{INCLUDE}"), "811", "--sanitize"),
        (format!("#ifndef LOCAL\n#define _GLIBCXX_DEBUG\n#endif\n{INCLUDE}"), "411", ""),
        (format!("{local}{INCLUDE}"), "401", ""),
        (format!("{local}{INCLUDE}"), "201", "--flags=-DLOCAL"),
        ("\u{feff}#include <stdio.h>\r\n#include \"bits/stdc++.h\"\r\n".to_owned(), "401", ""),
    ]
    .into_iter()
    .enumerate()
    {
        desk.takes_header(&start, answer, flags);
        assert_eq!(desk.calls("precompile"), round, "a first build waited: {start}");
        for edit in ["// One\n", "#define TWO\n"] {
            assert!(desk.takes_header(&format!("{start}{edit}"), answer, flags), "{start}");
            assert_eq!(desk.calls("precompile"), round + 1, "{start}");
        }
    }
}

#[test]
fn pragmas_and_lines_mean_the_same_with_the_header() {
    let Some(desk) = Desk::new() else { return };
    let source = format!(
        r#"#pragma GCC optimize("Ofast")
        {INCLUDE}
        #ifdef __FAST_MATH__
        #define FAST 1
        #else
        #define FAST 0
        #endif
        volatile double large = 1e30;
        int main() {{
            double x = large;
            __builtin_printf("%s %d %d %g", __FILE__, __LINE__, FAST, (x + 1) - x);
        }}"#
    );
    let printed = |edit: &str| {
        desk.0.write("sol.cpp", format!("{source}{edit}"));
        refute(&desk.0, "run sol.cpp").exits(0).stdout
    };
    let without = printed("");
    assert!(without.starts_with("sol.cpp 12 "), "{without}");
    assert_eq!((printed("\n"), desk.calls("! ")), (without, 1));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_order_of_pragmas_costs_no_inlining_with_the_header() {
    let Some(desk) = Desk::new() else { return };
    let part = "#pragma once\ninline void first() {}\ninline void* caller() { return __builtin_return_address(0); }";
    desk.0.write("system/part", part);
    let source = r#"#pragma GCC target("popcnt")
        #pragma GCC optimize("Ofast")
        #include <part>
        int main() { __builtin_printf("%d", caller() == __builtin_return_address(0)); }
        "#;
    for edit in 0..2 {
        desk.judge(&format!("{source}// {edit}"), "1", "").exits(0);
        assert_eq!(desk.calls("! "), edit);
    }
}

#[test]
fn a_header_that_the_preamble_only_asks_for_stays_absent() {
    let Some(desk) = Desk::new() else { return };
    let start = format!(
        "#pragma GCC optimize(\"O3\")\n#if __has_include(<absent>)\n#include <absent>\n#endif\n{INCLUDE}"
    );
    let taken = [0, 1, 2].map(|edit| desk.takes_header(&format!("{start}// {edit}\n"), "401", ""));
    assert_eq!((taken, desk.calls("precompile")), ([false, true, true], 1));
}

#[test]
fn a_preamble_that_a_header_would_change_is_given_up() {
    let Some(desk) = Desk::new() else { return };
    desk.0.write("system/part", "#undef PART\n#define PART 1\n");
    for edit in 0..5 {
        assert!(!desk.takes_header(&format!("#define PART 7\n{INCLUDE}// {edit}\n"), "401", ""));
    }
    assert_eq!(desk.calls("precompile"), 2);
}

#[test]
fn no_header_is_built_for_one_of_several_solutions() {
    let Some(desk) = Desk::new() else { return };
    desk.0.write("t/1.ans", "401");
    for edit in 0..2 {
        for name in ["a", "b"] {
            desk.0
                .write(&format!("{name}.cpp"), format!("#define {name}\n{INCLUDE}{MAIN}// {edit}"));
        }
        refute(&desk.0, "judge a.cpp b.cpp --tests t --no-sandbox").exits(0);
    }
    assert_eq!(desk.calls("precompile"), 0);
}

#[test]
fn the_users_own_headers_win_and_are_watched() {
    let Some(desk) = Desk::new() else { return };
    desk.warm("-I lib");
    let start = format!("{INCLUDE}#include <mine.h>\n");
    for value in [2, 3] {
        desk.0.write("lib/mine.h", format!("#define debug {value}"));
        assert!(desk.takes_header(&start, &format!("4{value}1"), "-I lib"));
    }
    desk.0.write("other/part", "#define PART 7");
    assert!(!desk.takes_header(INCLUDE, "407", "-I other"));
    desk.0.write("own/bits/stdc++.h", STAND_IN.replace("int number", "short number"));
    assert!(!desk.takes_header(INCLUDE, "201", "--flags=-Iown"));
}

#[test]
fn a_build_and_a_compilers_message_do_not_depend_on_the_header() {
    let Some(desk) = Desk::new() else { return };
    let broken = || desk.judge(&format!("{INCLUDE}int number;"), "", "").exits(1).stdout;
    let message = broken();
    assert!(desk.takes_header(INCLUDE, "401", ""));
    assert!(!desk.takes_header(INCLUDE, "401", ""), "it was built again");
    assert_eq!(broken(), message);
    assert!(desk.takes_header(&INCLUDE.repeat(2), "401", ""));
}

#[test]
fn a_damaged_or_outdated_header_is_passed_over_and_replaced() {
    let Some(desk) = Desk::new() else { return };
    desk.warm("");
    let product = desk.product().unwrap();
    let whole = fs::read(&product).unwrap();
    let mut garbled = whole.clone();
    garbled[whole.len() / 20..].fill(0xff);
    for (round, damaged) in [&whole[..1000], &garbled].into_iter().enumerate() {
        fs::write(&product, damaged).unwrap();
        desk.takes_header(&format!("{INCLUDE}// {round}\n"), "401", "");
        desk.warm("");
        assert_eq!(desk.calls("precompile"), round + 2);
    }
    desk.0.write("system/part", "#define PART 22\n");
    assert!(desk.takes_header(INCLUDE, "4022", ""));
    assert_eq!(desk.calls("precompile"), 4);
}

#[test]
fn a_sanitized_build_takes_the_header_only_if_the_source_starts_with_it() {
    let Some(desk) = Desk::new() else { return };
    desk.warm("--sanitize");
    assert!(desk.takes_header(&format!("// Mine\n{INCLUDE}"), "411", "--sanitize"));
    assert!(!desk.takes_header(&format!("#define int long\n{INCLUDE}"), "811", "--sanitize"));
    assert!(desk.takes_header(INCLUDE, "401", ""));
}

#[test]
fn the_header_and_the_stub_are_built_only_once() {
    let Some(desk) = Desk::new() else { return };
    for name in ["a.cpp", "b.cpp", "t/1.ans"] {
        desk.0.write(name, "int main() {}");
    }
    refute(&desk.0, "judge a.cpp b.cpp --tests t --no-sandbox").exits(1).prints("WA");
    std::thread::scope(|scope| _ = [(); 3].map(|()| scope.spawn(|| desk.warm(""))));
    assert_eq!((desk.calls("precompile"), desk.calls("stub")), (1, 1));
}

#[test]
fn a_long_search_builds_the_header() {
    let Some(desk) = Desk::new() else { return };
    desk.0.write("sol.cpp", [INCLUDE, MAIN].concat());
    let mut search = command(&desk.0, "stress sol.cpp --spec input.spec --time 100 -j1");
    let mut search = search.stderr(Stdio::null()).spawn().unwrap();
    wait_until(&mut search, || desk.product().is_some());
    search.kill().unwrap();
    search.wait().unwrap();
    assert!(desk.takes_header(&INCLUDE.repeat(2), "401", ""));
}

#[test]
fn a_search_that_ends_first_leaves_nothing_of_the_header() {
    let Some(desk) = Desk::new() else { return };
    desk.0.write("hang", "");
    // It fails once the header is being built.
    let main = format!("int main() {{ return !!fopen({:?}, \"r\"); }}", desk.0.path("pid"));
    desk.0.write("sol.cpp", [INCLUDE, "#include <stdio.h>\n", &main].concat());
    refute(&desk.0, "stress sol.cpp --spec input.spec --time 100 -j1 --no-shrink").exits(1);
    assert!(!PathBuf::from("/proc").join(desk.0.read("pid").trim()).exists());
    assert_eq!((desk.product(), listed(&desk.0, "running")), (None, vec![]));
}

/// A sandboxed compiler cannot write a log, but one that could not use the header would drop it.
#[test]
fn the_real_header_serves_a_sandboxed_build() {
    if !has("g++") {
        return;
    }
    let folder = Folder::with(&[("t/1.in", ""), ("t/1.ans", "3")]);
    assert_eq!(refute(&folder, "cache warm --json").exits(0).json()["headers"], 1);
    // With this file spoilt, a build that passes over the precompiled header fails.
    let passage = listed(&folder, "headers")[0].join("ready/include/bits/stdc++.h");
    fs::write(&passage, "#error not precompiled").unwrap();
    folder.write("sol.cpp", format!("{INCLUDE}int main() {{ std::cout << std::gcd(6, 9); }}"));
    refute(&folder, "judge sol.cpp --tests t --sandbox").exits(0);
    assert!(listed(&folder, "headers")[0].join("ready/manifest.json").exists());

    for edit in 0..2 {
        let main = "int main() { printf(\"%d\", N); }";
        folder.write("sol.cpp", format!("#define N 3\n#include <cstdio>\n{main} // {edit}"));
        refute(&folder, "judge sol.cpp --tests t --sandbox").exits(0);
    }
    let is_ready = |entry: &PathBuf| entry.join("ready/manifest.json").exists();
    assert_eq!(listed(&folder, "headers").into_iter().filter(is_ready).count(), 2);
}

#[test]
fn a_library_that_lacks_the_header_gets_a_stand_in() {
    if !has("g++") {
        return;
    }
    // A copy of the library's own folders, made of links, without that one header.
    let folder = Folder::with(&[(
        "a.cpp",
        "#include <bits/stdc++.h>\nint main() { std::cout << std::gcd(6, 9); }",
    )]);
    let script = r#"n=0; for from in $(g++ -xc++ -E -v /dev/null 2>&1 | grep '^ /.*/c++/[^ ]*$'); do
        n=$((n + 1)); cp -rs "$(realpath "$from")" lib$n; rm -f lib$n/bits/stdc++.h; printf ' -isystem lib%s' $n; done"#;
    let made = std::process::Command::new("sh")
        .args(["-ec", script])
        .current_dir(folder.path(""))
        .output();
    let folders = crate::common::Run::from(made.unwrap()).exits(0).stdout;
    assert_eq!(
        folder.refute(&format!("run a.cpp --flags '-nostdinc++{folders}'")).exits(0).stdout,
        "3"
    );
}
