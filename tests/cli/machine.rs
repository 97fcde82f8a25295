//! A fault of the machine is an error that names it, and never a verdict.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::{Folder, Run, has};

const RIGHT: &str = "#include <stdio.h>\nint main() { puts(\"1\"); }";

/// A folder with `files`, a test whose answer is 1, and an empty `tmp`.
fn desk(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[files, &[("tests/1.in", "1\n"), ("tests/1.ans", "1\n")]].concat());
    fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

/// Runs a shell `script` under the command `wrapper`. In it, `"$@"` is refute with `arguments`.
fn in_shell(folder: &Folder, wrapper: &str, script: &str, arguments: &str) -> Run {
    let refute = folder.command(arguments);
    let mut shell = Command::new("env");
    shell.args(wrapper.split_whitespace()).args(["bash", "-ec", script, "bash"]);
    shell.arg(refute.get_program()).args(refute.get_args());
    shell.envs(refute.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(folder.path("")).env("TMPDIR", folder.path("tmp")).output().unwrap().into()
}

fn under_ulimit(folder: &Folder, limit: &str, arguments: &str) -> Run {
    in_shell(folder, "", &format!("ulimit {limit}; \"$@\""), arguments)
}

/// Runs refute while `tmp` is a disk of 256 KiB that only it sees, after `prepare`.
fn with_small_disk(folder: &Folder, prepare: &str, arguments: &str) -> Option<Run> {
    let (wrapper, mount) = ("unshare -rm", "mount -t tmpfs -o size=256k none tmp");
    let can_mount = in_shell(folder, wrapper, mount, "").status == Some(0);
    (can_mount || has("mount namespace"))
        .then(|| in_shell(folder, wrapper, &format!("{mount}; {prepare}; \"$@\""), arguments))
}

#[test]
fn a_cache_that_is_deleted_during_a_run_is_not_the_solutions_fault() {
    if !has("python3") {
        return;
    }
    let script = "import os, shutil\nshutil.rmtree(os.environ['XDG_CACHE_HOME'])\nprint(1)\n";
    let folder = desk(&[("sol.py", script), ("tests/2.in", "1\n"), ("tests/2.ans", "1\n")]);
    let mut command = folder.command("judge sol.py --tests tests --no-sandbox --jobs 1");
    let run = Run::from(command.env("XDG_CACHE_HOME", folder.path("cache")).output().unwrap());
    let run = run.exits(2);
    assert!(format!("{run:?}").contains("was deleted while in use"), "{run:?}");
}

#[test]
fn a_full_disk_is_no_compile_error_and_no_wrong_answer() {
    if !has("gcc") {
        return;
    }
    let long = "#include <stdio.h>\nint main() { freopen(\"out\", \"w\", stdout); \
                printf(\"%1000000d\\n\", 1); }";
    let folder = desk(&[("right.c", RIGHT), ("long.c", long)]);
    let writes = "judge long.c --tests tests --output-file out";
    folder.refute(writes).exits(0);
    for (prepare, arguments) in [
        ("head -c 256k /dev/zero > tmp/filler", "judge right.c --tests tests"),
        ("export TMPDIR=. XDG_CACHE_HOME=$PWD/tmp", "judge right.c --tests tests"),
        ("true", writes),
    ] {
        let Some(run) = with_small_disk(&folder, prepare, arguments) else { return };
        let run = run.exits(2);
        assert!(format!("{run:?}").contains("no space is left in"), "{prepare}: {run:?}");
    }
}

#[test]
fn talk_of_a_full_disk_does_not_escape_a_verdict() {
    if has("gcc") {
        let folder = desk(&[("sol.c", "#error No space left on device\n")]);
        folder.refute("judge sol.c --tests tests").exits(1).prints("Compile error");
    }
}

#[test]
fn a_low_hard_limit_on_the_stack_is_lifted_or_named() {
    if !has("gcc") {
        return;
    }
    let deep = "#include <stdio.h>\nint down(int n) { volatile char frame[1000]; frame[0] = 1; \
                return n ? down(n - 1) * frame[0] : 1; }\nint main() { printf(\"%d\", down(50000)); }";
    let wide = "#include <stdio.h>\nint main() { volatile char all[50000000]; all[0] = 1; \
                printf(\"%d\", all[0]); }";
    let folder = desk(&[("deep.c", deep), ("wide.c", wide)]);
    let may_lift =
        in_shell(&folder, "", "ulimit -s 8192; ulimit -Hs unlimited", "").status == Some(0);
    for source in ["deep.c", "wide.c"] {
        let arguments = format!("judge {source} --tests tests");
        under_ulimit(&folder, "-Ss 8192", &arguments).exits(0);
        let run = under_ulimit(&folder, "-s 8192", &arguments).exits(if may_lift { 0 } else { 1 });
        assert!(may_lift || format!("{run:?}").contains("its stack to 8192 KiB"), "{run:?}");
    }
}

#[test]
fn other_inherited_limits_are_named() {
    if !has("gcc") {
        return;
    }
    let start = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() {";
    for (limit, body, named) in [
        ("-f 4000", "printf(\"%6000000d\", 1);", "its output to 4000 KiB"),
        ("-t 1", "while (clock() < 1.2 * CLOCKS_PER_SEC); puts(\"1\");", "its CPU time to 1 s"),
        ("-d 200000", "volatile char *p = malloc(3e8); *p = 1; puts(\"1\");", "its memory to"),
    ] {
        let folder = desk(&[("sol.c", &format!("{start} {body} }}"))]);
        let arguments = "judge sol.c --tests tests --time-limit 10 --memory-limit 512";
        folder.refute(arguments).exits(0);
        let run = under_ulimit(&folder, limit, arguments).exits(2);
        assert!(format!("{run:?}").contains(named), "{run:?}");
    }
}

#[test]
fn too_few_open_files_are_named_and_leave_nothing_behind() {
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("a.c", RIGHT), ("b.c", RIGHT), ("in.spec", "n: 1..1000000\n")]);
    fs::create_dir(folder.path("tmp")).unwrap();
    let arguments = "stress a.c b.c --spec in.spec --jobs 4 --runs 3000";
    under_ulimit(&folder, "-Sn 40", arguments).exits(0);
    for most in [24, 31, 40] {
        let run = under_ulimit(&folder, &format!("-n {most}"), arguments);
        let run = run.exits(2).complains("raise `ulimit -n`");
        assert!(!format!("{run:?}").contains("warm start"), "{run:?}");
        assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_32_bit_executable_is_named() {
    if !has("gcc") {
        return;
    }
    let exit = ".globl _start\n_start: mov $1, %eax; xor %ebx, %ebx; int $0x80\n";
    let folder = desk(&[("old.s", exit)]);
    folder.write("tests/1.ans", "");
    in_shell(&folder, "", "gcc -m32 -nostdlib -static old.s -o old", "").exits(0);
    // Some kernels run no such program at all.
    let can_run = Command::new(folder.path("old")).status().is_ok_and(|it| it.success());
    let run = folder.refute("judge ./old --tests tests").exits(2);
    assert!(format!("{run:?}").contains("32-bit executable"), "{run:?}");
    folder.refute("judge ./old --tests tests --no-sandbox").exits(if can_run { 0 } else { 2 });
}

#[test]
fn a_stub_that_does_not_compile_is_one_warning() {
    if !has("gcc") {
        return;
    }
    let real = which::which("gcc").unwrap();
    let gcc = format!(
        "#!/bin/sh\ncase \"$*\" in *stub.c*) echo 'error: no stub' >&2; exit 1;; esac\nexec {} \"$@\"\n",
        real.display()
    );
    let folder = desk(&[("a.c", RIGHT), ("b.c", RIGHT), ("bin/gcc", &gcc)]);
    fs::set_permissions(folder.path("bin/gcc"), fs::Permissions::from_mode(0o755)).unwrap();
    let arguments = "judge a.c b.c --tests tests --no-sandbox";
    let run = in_shell(&folder, "", "PATH=$PWD/bin:$PATH \"$@\"", arguments).exits(0);
    assert_eq!(run.stderr.matches("error: no stub").count(), 1, "{run:?}");
}
