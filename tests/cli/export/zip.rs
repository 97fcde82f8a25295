//! `export --out NAME.zip`, and what DOMjudge looks for in one.

use std::fs::{self, File};

use zip::ZipArchive;

use super::{example, problem, verified};
use crate::common::{Folder, has, make_executable};

fn open(folder: &Folder, name: &str) -> ZipArchive<File> {
    ZipArchive::new(File::open(folder.path(name)).unwrap()).unwrap()
}

#[test]
fn a_zip_repeats_keeps_executable_bits_and_replaces_nothing() {
    let folder = problem("checker = 'lines'");
    folder.write("attachments/tool.sh", "#!/bin/sh\n");
    make_executable(&folder.path("attachments/tool.sh")).unwrap();
    for format in ["kattis", "icpc", "cms", "plain"] {
        let [first, second] = ["a", "deep/b"].map(|name| {
            folder.refute(&format!("export --format {format} --out {name}{format}.zip")).exits(0);
            fs::read(folder.path(&format!("{name}{format}.zip"))).unwrap()
        });
        assert!(first == second, "{format}");
    }
    let mut archive = open(&folder, "akattis.zip");
    for (name, mode) in [("problem.yaml", 0o644), ("attachments/tool.sh", 0o755)] {
        let entry = archive.by_name(name).unwrap();
        assert_eq!(entry.unix_mode().unwrap() & 0o777, mode);
        assert_eq!(entry.last_modified().unwrap().year(), 1980);
    }
    assert!(archive.by_name("submissions/accepted/").unwrap().is_dir());

    folder.write("mine.zip", "mine");
    fs::create_dir(folder.path("empty.zip")).unwrap();
    for name in ["mine.zip", "empty.zip"] {
        folder
            .refute(&format!("export --format plain --out {name}"))
            .exits(2)
            .complains("in the way");
    }
    assert_eq!(folder.read("mine.zip"), "mine");
}

#[test]
fn a_zip_that_cannot_be_finished_leaves_nothing() {
    let folder = problem("[[groups]]\nname = 'none'\npoints = 5\ntests = ['no*']");
    folder.refute("export --format icpc --out new/pack.zip").exits(2).complains("has no tests");
    assert!(!folder.path("new").exists());
}

#[test]
fn a_package_verifies_as_its_problem_does_from_a_folder_and_from_a_zip() {
    if !has("python3") || !has("g++") {
        return;
    }
    for name in ["subtasks", "checker", "interactor"] {
        let folder = example(name);
        let expected = verified(&folder, ".");
        for (format, out) in
            [("kattis", "a"), ("kattis", "a.zip"), ("icpc", "b"), ("icpc", "b.zip")]
        {
            let run = folder.refute(&format!("export --format {format} --out {out}")).exits(0);
            let mut expected = expected.clone();
            if (name, format) == ("subtasks", "kattis") {
                // The legacy format cannot keep a group that is scored per test from scoring.
                run.complains("the group `each` depends on no other");
                expected[0].2 = 30.0;
            }
            assert_eq!(verified(&folder, out), expected, "{name} as {format} in {out}");
        }
    }
}

#[test]
fn domjudges_page_holds_the_images_formulas_and_samples_but_no_interactors_input() {
    if !has("python3") || !has("gcc") {
        return;
    }
    let folder = example("interactor");
    let picture = "\u{1}picture";
    folder.write("art/my fig.v2.png", picture);
    folder.write("chart.svg", "<svg/>");
    folder.write("samples/2.in", "77\n");
    folder.write(
        "statement.md",
        "$n \\le 9$ <script>x</script> ![a](art/my%20fig.v2.png) <img src='art/my fig.v2.png'>\n\n\
         $\\operatorname{<i>}$ ![the chart](chart.svg) ![](gone.png)",
    );
    folder
        .refute("export --format kattis --out guess")
        .exits(0)
        .complains("chart.svg is left out; convert it")
        .complains("gone.png is left out");
    let page = folder.read("guess/problem.html");
    assert_eq!(
        page.matches("<img src=\"data:image/png;base64,AXBpY3R1cmU=\"").count(),
        2,
        "{page}"
    );
    for part in ["<mo>≤</mo>", "&lt;script&gt;", "the chart", "&gt;50\n&lt;less\n"] {
        assert!(page.contains(part), "{part} in {page}");
    }
    assert!(!page.contains("77") && !page.contains("<i>"), "{page}");
    assert!(folder.read("guess/problem_statement/problem.en.tex").contains("{1-my_fig_v2.png}"));
    assert_eq!(folder.read("guess/problem_statement/1-my_fig_v2.png"), picture);
}
