//! `build`, `verify` and `export` on a folder of problems.

use std::fs::{self, File};
use std::io::Write;

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::common::{Folder, has};

const MANIFEST: &str = "version = 2\nreference = 'echo.py'\n";
const ECHO: &str = "print(input())";

/// `p2` is sound, `p10` lists a wrong solution that passes, and `p1` cannot be loaded.
fn contest() -> Folder {
    let folder = Folder::with(&[("c/p1/problem.toml", "version = 9"), ("c/notes/todo.txt", "")]);
    let weak = "solutions = [{ path = 'same.py', expect = 'WA' }]";
    for (name, more) in [("p2", ""), ("p10", weak)] {
        folder.write(&format!("c/{name}/problem.toml"), format!("{MANIFEST}{more}"));
        folder.write(&format!("c/{name}/echo.py"), ECHO);
        folder.write(&format!("c/{name}/same.py"), ECHO);
        folder.write(&format!("c/{name}/tests/1.in"), format!("{name}\n"));
    }
    folder
}

/// The last `count` lines, with single spaces.
fn ending(text: &str, count: usize) -> Vec<String> {
    let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    lines.skip(text.lines().count() - count).collect()
}

#[test]
fn an_error_in_one_problem_stops_no_other_and_the_worst_status_counts() {
    if !has("python3") {
        return;
    }
    let folder = contest();
    let run = folder.refute("verify --problem c").exits(2).complains("not 9");
    let table = ending(&run.stdout, 5);
    assert_eq!(table[0], "Problem Tests As expected Slowest accepted Warnings Result");
    assert!(table[1].starts_with("p1 - - - - error: c/p1/problem.toml"), "{table:?}");
    assert!(table[2].starts_with("p2 1 1 of 1") && table[2].ends_with("passes"), "{table:?}");
    assert!(table[3].starts_with("p10 1 1 of 2") && table[3].ends_with("has 1 fault"), "{table:?}");
    assert_eq!(table[4], "1 of 3 problems passed");
    for (gone, status) in [("c/p1", 1), ("c/p10", 0)] {
        fs::remove_dir_all(folder.path(gone)).unwrap();
        folder.refute("verify --problem c").exits(status);
    }
}

#[test]
fn each_problem_gets_its_own_place_within_out() {
    if !has("python3") {
        return;
    }
    let folder = contest();
    // The second run finds the first one's output in the contest's folder.
    for _ in 0..2 {
        let run = folder.command("build").current_dir(folder.path("c")).output().unwrap();
        let table = ending(&String::from_utf8(run.stdout).unwrap(), 2);
        assert_eq!(table, ["p10 1 0 written to build/p10", "2 of 3 problems passed"]);
    }
    assert_eq!(folder.read("c/build/p2/1.ans"), "p2\n");
    folder.refute("export --problem c --format plain --out all").exits(2);
    assert_eq!(folder.read("all/p10/1.out"), "p10\n");
    assert!(!folder.path("all/p1").exists());
    folder.refute("export --problem c --format kattis --out zips.zip").exits(2);
    assert!(folder.path("zips/p2.zip").exists() && folder.path("zips/p10.zip").exists());
}

#[test]
fn json_holds_each_problems_own_result_and_a_page_links_to_theirs() {
    if !has("python3") {
        return;
    }
    let folder = contest();
    fs::rename(folder.path("c/p2"), folder.path("c/p2 <#b>")).unwrap();
    let json = folder.refute("verify --problem c --json --html all.html").exits(2).json();
    let problems = json["problems"].as_array().unwrap();
    assert_eq!(Vec::from_iter(problems.iter().map(|own| &own["status"])), [2, 0, 1]);
    assert!(problems[0]["error"].is_string() && problems[0]["result"].is_null());
    assert_eq!(problems[1]["name"], "p2 <#b>");
    assert_eq!([&problems[1]["result"]["passed"], &problems[2]["result"]["passed"]], [true, false]);

    let page = folder.read("all.html");
    assert!(page.contains("href=\"all-p2%20%3C%23b%3E.html\"") && !page.contains("<#b>"));
    assert!(!page.contains("all-p1.html"));
    assert!(folder.read("all-p2 <#b>.html").contains("The problem passes"));
}

#[test]
fn packages_count_as_folders_and_as_zips_and_what_is_left_out_is_named() {
    let package = [
        ("problem.yaml", ""),
        (".timelimit", "1"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
    ];
    let folder = Folder::with(&[("problems/draft/statement.md", "")]);
    for (name, text) in package {
        folder.write(&format!("problems/a/{name}"), text);
    }
    for (name, files) in [("a", &package[..]), ("b.1", &package), ("photos", &package[2..])] {
        let mut zip =
            ZipWriter::new(File::create(folder.path(&format!("problems/{name}.zip"))).unwrap());
        for (name, text) in files {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }
    folder
        .refute("export --format plain --out all")
        .exits(0)
        .complains("problems/a.zip is left out")
        .complains("problems/draft is left out")
        .prints("2 of 2 problems passed; 2 more left out");
    assert_eq!(folder.read("all/b.1/1.in"), "1\n");
}

#[test]
fn a_problem_that_holds_others_is_still_one_problem() {
    if has("python3") {
        let folder = contest();
        folder.write("c/p2/old/problem.toml", MANIFEST);
        let json = folder.refute("build --problem c/p2 --json").exits(0).json();
        assert_eq!(json["out"], "build");
    }
}
