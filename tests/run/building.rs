//! Languages, commands and the build cache.

use std::fs;
use std::path::Path;

use crate::program::{BuildError, BuildOptions, Source};
use crate::run::{Executable, Runner, Start};

use super::setup::{Folder, has};
use super::{build, build_with, roomy, run};

const PRINT_VALUE: &str = "#include <stdio.h>\n#include \"value.h\"\nint main() { puts(VALUE); }";

fn output(executable: &Executable, args: &str) -> String {
    let (outcome, output) = run(&mut Runner::new(executable, Start::Warm), args, roomy());
    assert!(outcome.end.is_success(), "{}", String::from_utf8_lossy(&outcome.stderr));
    output
}

fn command(text: &str) -> Executable {
    build_with(&Source::parse(text).unwrap(), &BuildOptions::default()).unwrap()
}

fn complaint(path: &Path) -> String {
    match build_with(&Source::file(path).unwrap(), &BuildOptions::default()) {
        Err(BuildError::Compile { message, .. }) => message,
        other => panic!("expected a compile error, got {other:?}"),
    }
}

#[test]
fn a_changed_header_or_flag_is_rebuilt_and_nothing_else_is() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("my sol.c", PRINT_VALUE), ("a $lib/value.h", "#define VALUE A")]);
    let source = Source::file(&folder.path("my sol.c")).unwrap();
    let built = |flag: &str| {
        let options = BuildOptions {
            trust_packages: false,
            include_dirs: vec![folder.path("a $lib")],
            flags: vec![flag.into()],
            sanitize: false,
            sandbox: false,
            ..BuildOptions::default()
        };
        output(&build_with(&source, &options).unwrap(), "")
    };
    assert_eq!(built("-DA=\"one\""), "one\n");
    assert_eq!(built("-DA=\"two\""), "two\n");
    folder.write("a $lib/value.h", "#define VALUE A \"!\"");
    assert_eq!(built("-DA=\"one\""), "one!\n");

    // The compiler writes this file whenever it runs.
    let trace = folder.path("trace");
    let tracing = format!("-Wl,-Map={}", trace.display());
    folder.write("a $lib/value.h", "#define VALUE \"three\"");
    built(&tracing);
    fs::write(&trace, "").unwrap();
    built(&tracing);
    assert_eq!(folder.read("trace"), "");
}

#[test]
fn the_headers_of_every_source_are_followed() {
    if !has("gcc") {
        return;
    }
    let grader = "#include \"other.h\"\n__attribute__((destructor)) void end() { puts(OTHER); }";
    let folder = Folder::with(&[("a.c", PRINT_VALUE), ("grader.c", grader)]);
    let flags = vec![folder.path("grader.c").display().to_string()];
    let options = BuildOptions { flags, ..BuildOptions::default() };
    for (value, other) in [(1, 1), (2, 1), (2, 2)] {
        folder.write("value.h", format!("#define VALUE \"{value}\""));
        folder.write("other.h", format!("#include <stdio.h>\n#define OTHER \"{other}\""));
        let built = build_with(&Source::file(&folder.path("a.c")).unwrap(), &options).unwrap();
        assert_eq!(output(&built, ""), format!("{value}\n{other}\n"));
    }
}

#[test]
fn simultaneous_builds_of_one_source_all_work() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("a.c", PRINT_VALUE), ("value.h", "#define VALUE \"same\"")]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(output(&build(&folder.path("a.c")), ""), "same\n"));
        }
    });
}

#[test]
fn a_program_that_cannot_be_linked_statically_is_linked_dynamically() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("a.c", PRINT_VALUE), ("value.h", "#define VALUE \"ok\"")]);
    // There is no static library of this name.
    let options = BuildOptions { flags: vec!["-lgcc_s".into()], ..BuildOptions::default() };
    let built = build_with(&Source::file(&folder.path("a.c")).unwrap(), &options).unwrap();
    assert_eq!(output(&built, ""), "ok\n");
}

#[test]
fn rust_is_rebuilt_when_a_module_changes() {
    let main = "\u{feff}mod value;\r\n#[cfg(ONLINE_JUDGE)] fn main() { print!(\"{}\", value::V) }";
    let folder = Folder::with(&[("1 a.b.rs", main)]);
    for value in ["1", "2"] {
        folder.write("value.rs", format!("pub const V: u8 = {value};"));
        assert_eq!(output(&build(&folder.path("1 a.b.rs")), ""), value);
    }
}

#[test]
fn python_imports_its_neighbours_and_leaves_no_litter() {
    if !has("python3") {
        return;
    }
    let main = "\u{feff}import sys, value\r\nprint(value.V, *sys.argv[1:])\r\n";
    let folder = Folder::with(&[("a.py", main), ("value.py", "V = 5"), ("bad.py", "\nprint(")]);
    let with_arguments = command(&format!("{} 6", folder.path("a.py").display()));
    assert_eq!(output(&with_arguments, "7"), "5 6 7\n");
    assert!(!folder.path("__pycache__").exists());
    assert!(complaint(&folder.path("bad.py")).contains("bad.py\", line 2"));
}

#[test]
fn saving_python_files_changes_the_next_build_but_not_the_last() {
    if !has("python3") {
        return;
    }
    let main = "'Doc.'\nfrom __future__ import annotations\nimport value\n\
                print(value.V, value.W, open(__file__ + '.txt').read(), __name__, __doc__)";
    let folder = Folder::with(&[
        ("a b/a.py", main),
        ("a b/a.py.txt", "data"),
        ("a b/value.py", "from lib.deep import W\nV = 1"),
        ("a b/lib/__init__.py", ""),
        ("a b/lib/deep.py", "W = 1"),
    ]);
    let first = build(&folder.path("a b/a.py"));
    folder.write("a b/lib/deep.py", "W = 2");
    assert_eq!(output(&build(&folder.path("a b/a.py")), ""), "1 2 data __main__ Doc.\n");
    folder.write("a b/value.py", "V = (");
    folder.write("a b/a.py", "print(");
    assert_eq!(output(&first, ""), "1 1 data __main__ Doc.\n");
}

#[test]
fn a_compile_error_carries_the_compilers_message() {
    let folder = Folder::with(&[("bad.rs", "fn main() { missing }")]);
    assert!(complaint(&folder.path("bad.rs")).contains("bad.rs:1:13"));
}

#[test]
fn the_seed_is_appended_unless_it_has_a_place() {
    assert_eq!(output(&command("echo 'a  b'"), "7"), "a  b 7\n");
    assert_eq!(output(&command("echo --seed={seed} last"), "7"), "--seed=7 last\n");
    assert_eq!(output(&command("echo {seed} | tr 7 8"), "7"), "8\n");
}

#[test]
fn a_commands_relative_paths_work_while_its_new_files_stay_away() {
    let manifest = fs::read_to_string("Cargo.toml").unwrap();
    let here = std::env::current_dir().unwrap();
    let from_above = format!("cat '../{}/Cargo.toml'", here.file_name().unwrap().display());
    assert_eq!(output(&command(&from_above), ""), manifest);
    assert_eq!(output(&command("touch litter && cat Cargo.toml"), ""), manifest);
    assert!(!Path::new("litter").exists());
}

#[test]
fn operators_need_no_spaces_and_mean_nothing_in_quotes() {
    assert_eq!(output(&command("echo a 2>/dev/null"), ""), "a\n");
    assert_eq!(output(&command("echo a|tr a b"), ""), "b\n");
    assert_eq!(Source::parse("src/main.rs '<' \"'|\" \\;").unwrap().stem(), "main");
}

#[test]
fn a_program_that_cannot_be_found_or_run_is_explained() {
    let error = |text| Source::parse(text).unwrap_err().to_string();
    assert_eq!(error("src/mian.rs"), "src/mian.rs: no such file (did you mean main.rs?)");
    assert!(error("sh src/mian.rs").contains("did you mean main.rs?"));
    assert!(error("./absent | cat").contains("no such file"));
    assert!(error("src/main.rs 2>&1").contains("needs a shell"));
    assert!(error("no-such-tool a.py").contains("`no-such-tool` is not a command on PATH"));
    assert!(error("Cargo.toml").contains("neither executable nor in a known language"));
    assert!(error("src").contains("is a folder"));
    assert!(error("echo 'a").contains("unclosed quote"));
    assert!(error(" ").contains("empty"));
}

#[test]
fn a_stem_names_the_users_file() {
    for (text, stem) in [("src/main.rs", "main"), ("cat -n src/lib.rs", "lib"), ("cat", "cat")] {
        assert_eq!(Source::parse(text).unwrap().stem(), stem);
    }
}
