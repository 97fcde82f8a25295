//! The tables of `docs/reference/formats.md` list the fields of the JSON results: no fewer, and no
//! more.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::page::{Page, ROOT};
use super::workplace::workplace;
use crate::common::{Folder, Run, has};

/// Commands that between them give every field, each after the sections that describe its result.
const RESULTS: &[(&str, &str)] = &[
    ("stress-and-shrink", "stress sol.cpp brute.cpp --gen fours.py --seed 7"),
    ("stress-and-shrink", "stress crash.cpp --spec input.spec --seed 7"),
    ("stress-and-shrink", "stress sol.cpp --spec input.spec --with n=1..3 --runs 9"),
    ("stress-and-shrink", "stress fast.cpp --spec input.spec --slowest --runs 9 --seed 7"),
    ("stress-and-shrink", "shrink test17.in sol.cpp brute.cpp --spec input.spec"),
    ("stress-and-shrink shards", "stress sol.cpp fast.cpp --spec input.spec --seed 7 --shard 1/1"),
    ("stress-and-shrink shards", "merge last.json"),
    ("judge shards", "judge cases/wrong.py --problem cases --shard 1/1"),
    ("judge shards", "merge last.json"),
    ("judge", "judge submissions --tests official"),
    ("judge", "judge sol.cpp --tests samples --checker points.py --checker-protocol kattis"),
    ("verify judge", "verify --problem cases --mutants --time 1"),
    ("build verify", "build --problem cases --harden"),
    ("contests build", "build --out all"),
    ("validate", "validate --spec input.spec mine.out untidy.in"),
    ("check", "check 1.in mine.out 1.ans"),
    ("check", "check 1.in mine.out 1.ans --checker points.py --checker-protocol kattis"),
    ("infer", "infer samples"),
    ("problems", "problems"),
    ("cache", "cache"),
    ("cache", "cache warm"),
    ("cache", "cache clear"),
];

/// Fields whose contents are not for users.
const OPAQUE: [&str; 2] = ["job", "details"];

const PROBLEM: &str = r#"version = 1
spec = "input.spec"
reference = "right.py"
time_limit = 0.5
solutions = [{ path = "wrong.py", expect = "WA" }, { path = "survivor.py", expect = "WA" }, { path = "slow.py", expect = "TLE" }]
groups = [{ name = "all", points = 100 }]
"#;

fn folder() -> Folder {
    let folder = workplace();
    let for_each_case = |answer| format!("for _ in range(int(input())): print({answer})");
    folder.write("cases/problem.toml", PROBLEM);
    folder.write("cases/input.spec", "cases t: 1..3 { x: 1..9 }");
    folder.write("cases/tests/all/1.in", "2\n1\n2\n");
    folder.write("cases/right.py", for_each_case("min(int(input()), 9)"));
    folder.write("cases/slow.py", "while True: pass");
    folder.write("cases/wrong.py", for_each_case("1"));
    folder.write("cases/survivor.py", for_each_case("min(int(input()), 2)"));
    folder.write("crash.cpp", "int main() {\n  *(volatile int *)8 = 1;\n}");
    folder.write(
        "fours.py",
        "from random import *\nn = randint(4, 9)\nprint(n)\nprint(*choices(range(-9, 0), k=n))",
    );
    folder.write(
        "points.py",
        "import sys\nopen(sys.argv[3] + '/score.txt', 'w').write('5')\nsys.exit(42)",
    );
    folder.write("untidy.in", "1\r\n1\r\n");
    folder
}

#[test]
fn the_formats_page_lists_exactly_the_fields_of_the_results() {
    if !has("g++") || !has("python3") {
        return;
    }
    let (folder, mut ledger) = (folder(), Ledger::new());
    for (sections, arguments) in RESULTS {
        let mut command = folder.command(&format!("{arguments} --json"));
        if arguments.starts_with("cache") {
            // The other tests need their cache, and a header takes long to precompile.
            command.env("XDG_CACHE_HOME", folder.path("cache")).env("PATH", "");
        }
        let run = Run::from(command.output().unwrap());
        ledger.check(&format!("json {sections}"), &run.json());
        folder.write("last.json", run.stdout);
    }
    let manifest = serde_json::from_str(&folder.read("build/manifest.json")).unwrap();
    ledger.check("the-manifest", &manifest);
    assert_eq!(ledger.unseen, BTreeSet::new(), "no result has these fields");
}

struct Ledger {
    /// Each field on the page, after its section's anchor.
    listed: BTreeSet<(String, String)>,
    unseen: BTreeSet<(String, String)>,
}

impl Ledger {
    fn new() -> Self {
        let page = Page::read(&Path::new(ROOT).join("docs/reference/formats.md"));
        let sections = page.sections.iter().skip_while(|it| it.anchor != "json");
        let sections = sections.take_while(|it| it.anchor != "csv");
        let listed: BTreeSet<_> = sections
            .flat_map(|section| {
                let fields = section.terms.iter().map(|path| path.rsplit('.').next().unwrap());
                fields.map(|it| (section.anchor.clone(), it.trim_end_matches("[]").to_owned()))
            })
            .collect();
        Self { unseen: listed.clone(), listed }
    }

    fn check(&mut self, sections: &str, result: &Value) {
        for field in fields(result) {
            let places: Vec<_> = sections.split(' ').map(|it| (it.into(), field.into())).collect();
            let is_listed = places.iter().any(|place| self.listed.contains(place));
            assert!(is_listed, "formats.md has no `{field}` under any of: {sections}");
            self.unseen.retain(|place| !places.contains(place));
        }
    }
}

/// The names of the fields in `value`, at any depth.
fn fields(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(fields).collect(),
        Value::Object(object) => {
            let open = object.iter().filter(|(name, _)| !OPAQUE.contains(&name.as_str()));
            let inner = open.flat_map(|(_, value)| fields(value));
            object.keys().map(String::as_str).chain(inner).collect()
        }
        _ => Vec::new(),
    }
}
