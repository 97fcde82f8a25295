//! What `build --harden` adds when no wrong solution is listed, and the cap on tests.

use std::collections::HashSet;
use std::fs;

use crate::common::{Folder, has};

fn problem(settings: &str, spec: &str, reference: &str) -> Folder {
    let manifest = format!("version = 2\nspec = 'input.spec'\nreference = 'right.py'\n{settings}");
    Folder::with(&[("problem.toml", &manifest), ("input.spec", spec), ("right.py", reference)])
}

/// The inputs or the answers of the built tests whose names start with `prefix`.
fn built(folder: &Folder, prefix: &str, ending: &str) -> Vec<String> {
    let manifest: serde_json::Value =
        serde_json::from_str(&folder.read("build/manifest.json")).unwrap();
    let names =
        manifest["tests"].as_array().unwrap().iter().map(|test| test["name"].as_str().unwrap());
    let names = names.filter(|name| name.starts_with(prefix));
    names.map(|name| folder.read(&format!("build/{name}.{ending}"))).collect()
}

#[test]
fn a_search_tries_the_words_that_the_reference_and_the_statement_quote() {
    if has("python3") {
        let folder = problem("", "s: string(1..20, \"a-z\")", "print(input() == 'xylophone')");
        folder.write("statement.md", "Only one instrument counts, and `marimba` is not it.");
        folder.write("a.py", "print(False)");
        folder.write("b.py", "print(input()[::-1] in ('enohpolyx', 'abmiram'))");
        folder.refute("stress a.py --problem . --seed 1 --time 600").exits(1).prints("xylophone");
        folder.refute("stress b.py --problem . --seed 1 --time 600").exits(1).prints("marimba");
    }
}

#[test]
fn a_rare_answer_gets_a_test_and_the_default_plan_keeps_its_bytes() {
    if has("python3") {
        let reference = "print(['missing', 'found'][input() == 'qz'])";
        let folder = problem("", "s: string(1..2, \"a-z\")", reference);
        folder.refute("build").exits(0);
        assert!(!built(&folder, "", "ans").contains(&"found\n".into()));
        let planned = built(&folder, "auto/", "in");

        folder.refute("build --harden --time 600").exits(0).complains("has `found` in its answer");
        assert!(built(&folder, "hardened/", "in").contains(&"qz\n".into()));
        assert!(built(&folder, "hardened/", "in").len() <= 4);
        assert_eq!(built(&folder, "auto/", "in"), planned);
    }
}

#[test]
fn each_group_gets_each_kind_of_answer() {
    if has("python3") {
        let settings = "default_plan = false\ngroups = [{ name = 'low', points = 1, with = ['n=1..50'] }, \
            { name = 'high', points = 1, with = ['n=51..99'] }]\n\
            tests = [{ name = 'a', group = 'low', with = ['n=1'] }, { name = 'a', group = 'high', with = ['n=51'] }]";
        let folder =
            problem(settings, "n: 1..99", "print(['no', 'yes'][int(input()) in (37, 73)])");
        folder.refute("build --harden --time 600").exits(0);
        assert!(built(&folder, "hardened/low/", "in").contains(&"37\n".into()));
        assert!(built(&folder, "hardened/high/", "in").contains(&"73\n".into()));
        folder.refute("verify").exits(0);

        let before = built(&folder, "", "in");
        folder.refute("build --harden --time 600").exits(0);
        assert_eq!(built(&folder, "", "in"), before);
    }
}

#[test]
fn an_input_on_which_two_accepted_solutions_differ_is_reported() {
    if has("python3") {
        let settings = "default_plan = false\nsolutions = [{ path = 'other.py', expect = 'AC' }]";
        let folder = problem(settings, "n: 1..99", "print(input())");
        folder.write("tests/one.in", "1\n");
        folder.write("other.py", "print(input().replace('61', '0'))");
        let run = folder.refute("build --harden --time 600 --json").exits(1);
        let result = run.complains("other.py should be accepted, but fails on").json();
        assert_eq!(folder.read(result["disagreements"][0]["test"].as_str().unwrap()), "61\n");
    }
}

#[test]
fn a_cap_keeps_the_tests_that_kill_and_lasts() {
    if !has("python3") {
        return;
    }
    let settings = "solutions = [{ path = 'wrong.py', expect = 'WA' }]";
    let folder = problem(settings, "n: 1..99", "print(input())");
    folder.write("samples/1.in", "5\n");
    folder.write("wrong.py", "print(input().replace('99', '0'))");
    folder.refute("build").exits(0);
    assert!(built(&folder, "", "in").len() > 5);
    folder.refute("build --harden --max-tests 0").exits(2).complains("at least 1");

    folder
        .refute("build --harden --time 600 --max-tests 2")
        .exits(0)
        .complains("The cap leaves out");
    assert_eq!(built(&folder, "", "in"), ["5\n", "99\n"]);
    folder.refute("verify").exits(0).prints("2 tests kill 1 of 1");

    folder.refute("build --harden --time 600").exits(0);
    assert_eq!(built(&folder, "", "in").len(), 2);

    let list = folder.path("tests/hardened/cap.list");
    fs::write(&list, "my notes").unwrap();
    folder.refute("build --harden --max-tests 3").exits(2).complains("not as refute wrote it");
    fs::remove_file(list).unwrap();
    folder.refute("build").exits(0);
    assert!(built(&folder, "", "in").len() > 5);
}

#[test]
fn a_cap_empties_no_group_and_no_new_test_breaks_a_groups_shape() {
    if has("python3") {
        let settings = "groups = [{ name = 'equal', points = 1, with = ['a=equal'] }, { name = 'low', points = 1, with = ['a=0..1'] }, { name = 'all', points = 1 }]";
        let folder =
            problem(settings, "n: 2..3\na[n]: 0..3", "input()\nprint(len(set(input().split())))");
        folder.refute("build --harden --time 1 --max-tests 3").exits(0);
        folder.refute("verify").exits(0).prints("equal 1/1, low 1/1, all 1/1");
        fs::remove_file(folder.path("tests/hardened/cap.list")).unwrap();
        folder.refute("build --harden --time 1").exits(0);
    }
}

#[test]
fn a_killer_goes_to_a_group_that_only_has_a_pattern() {
    if has("python3") {
        let settings = "default_plan = false\ngroups = [{ name = 'one', points = 1, tests = ['t*'] }]\nsolutions = [{ path = 'wrong.py', groups = { one = 'WA' } }]";
        let folder = problem(settings, "n: 1..9", "print(input())");
        folder.write("tests/t1.in", "1\n");
        folder.write("wrong.py", "print(input().replace('7', '0'))");
        folder.refute("build --harden --time 600").exits(0);
        assert_eq!(folder.read("tests/hardened/one/wrong.in"), "7\n");
    }
}

/// Each value has to differ from the one before it by at most 1, which a long fresh draw never does.
fn smooth() -> Folder {
    let folder =
        problem("validator = 'validator.py'", "n: 3..300\na[n]: 1..1e9 distinct", "print(input())");
    folder.write("samples/1.in", "4\n500 501 502 503\n");
    folder.write(
        "validator.py",
        "input()\na = list(map(int, input().split()))\n\
         assert all(abs(x - y) <= 1 for x, y in zip(a, a[1:])) and 100 < a[0] < 1000",
    );
    folder
}

#[test]
fn a_search_grows_full_size_inputs_from_a_sample_when_most_draws_are_invalid() {
    if has("python3") {
        let folder = smooth();
        folder.write("wrong.py", "print(min(int(input()), 299))");
        let run =
            folder.refute("stress wrong.py --problem . --seed 1 --time 600 --no-shrink").exits(1);
        run.complains("inputs from the spec are invalid").prints("300");
    }
}

#[test]
fn a_build_says_that_most_draws_are_invalid_and_remembers_which() {
    if !has("g++") || !has("python3") {
        return;
    }
    let folder = problem("validator = 'validator.cpp'", "n: 1..1e9", "print(input())");
    let log = folder.path("calls");
    let main = format!(
        "int main() {{ fputc('.', fopen({log:?}, \"a\")); int n; scanf(\"%d\", &n); return n != 4242; }}"
    );
    folder.write("validator.cpp", format!("#include <cstdio>\n{main}"));
    folder.write("tests/hardened/1.in", "4242\n");
    folder.refute("build").exits(0).complains("most inputs from the spec are invalid");
    let calls = folder.read("calls").len();
    assert!(calls > 100);
    folder.refute("build").exits(0).complains("left out as invalid");
    assert_eq!(folder.read("calls").len(), calls);
}

#[test]
fn spare_tests_fill_a_new_cap_and_give_way_to_a_killer() {
    if has("python3") {
        let folder = problem("default_plan = false", "n: 1..99", "print(input())");
        folder.write("samples/1.in", "5\n");
        let run = folder.refute("build --harden --time 600 --max-tests 12").exits(0);
        run.complains("Filled the cap with");
        let first = built(&folder, "", "in");
        let sizes =
            HashSet::<u8>::from_iter(first.iter().map(|input| input.trim().parse().unwrap()));
        assert_eq!((first.len(), sizes.len()), (12, 12));
        for range in [1..5, 8..32, 32..100] {
            assert!(sizes.iter().any(|size| range.contains(size)), "{sizes:?}");
        }

        folder.refute("build --harden --time 600").exits(0);
        assert_eq!(built(&folder, "", "in"), first);

        let missing = (10..).find(|size| !sizes.contains(size)).unwrap();
        folder.write("wrong.py", format!("print(input().replace('{missing}', '0'))"));
        let listed = "\nsolutions = [{ path = 'wrong.py', expect = 'WA' }]";
        folder.write("problem.toml", folder.read("problem.toml") + listed);
        folder.refute("build --harden --time 600").exits(0);
        folder.refute("verify").exits(0).prints("12 tests kill 1 of 1");
    }
}

#[test]
fn a_branch_of_a_second_accepted_solution_gets_a_test() {
    if has("python3") {
        let settings = "default_plan = false\nsolutions = [{ path = 'other.py', expect = 'AC' }]";
        let folder = problem(settings, "n: 1..9", "print('same')");
        folder.write("tests/one.in", "1\n");
        folder.write("other.py", "if input() == '3':\n    pass\nprint('same')");
        folder.refute("build --harden --time 600").exits(0);
        assert!(built(&folder, "hardened/", "in").contains(&"3\n".into()));
    }
}

#[test]
fn a_branch_is_taken_twice_in_some_test() {
    if has("python3") {
        let reference = "for x in input().split():\n    if x == '7':\n        pass\nprint('done')";
        let folder = problem("default_plan = false", "a[2]: 0..9", reference);
        folder.write("tests/once.in", "7 9\n");
        folder.refute("build --harden --time 600").exits(0);
        assert!(built(&folder, "hardened/", "in").contains(&"7 7\n".into()));
    }
}

#[test]
fn a_graph_grows_by_a_copy_of_itself() {
    if has("python3") {
        let spec = "n: 3..3000, m: 3..3000\ngraph n, m simple { u, v }";
        let folder = problem("validator = 'triangles.py'", spec, "print(input())");
        folder.write("samples/1.in", "3 3\n1 2\n2 3\n1 3\n");
        folder.write(
            "triangles.py",
            "import sys\nnear = [set() for _ in range(int(input().split()[0]))]\n\
             for line in sys.stdin:\n    u, v = map(int, line.split())\n    near[u - 1].add(v - 1)\n    near[v - 1].add(u - 1)\n\
             assert all(len(own) == 2 and max(own) in near[min(own)] for own in near)",
        );
        folder.write("wrong.py", "line = input()\nprint(line * (int(line.split()[0]) < 1000))");
        folder.refute("stress wrong.py --problem . --seed 1 --time 600 --no-shrink").exits(1);
    }
}

#[test]
fn a_solution_that_earns_more_than_its_score_is_searched_in_the_groups_that_it_passes() {
    if has("python3") {
        let settings = "default_plan = false\nsolutions = [{ path = 'wrong.py', score = 1 }]\n\
            groups = [{ name = 'a', points = 1, with = ['n=1..3'] }, { name = 'b', points = 2, with = ['n=4..40'] }, { name = 'c', points = 4, with = ['n=41..42'] }]";
        let folder = problem(settings, "n: 1..42", "print(input())");
        for (test, input) in [("a/1", "1\n"), ("b/1", "4\n"), ("c/1", "41\n")] {
            folder.write(&format!("tests/{test}.in"), input);
        }
        folder.write("wrong.py", "print(input())");
        let run = folder.refute("verify").exits(1).prints("wrong.py, expected WA");
        assert!(!run.stdout.contains("no wrong solution is listed"), "{}", run.stdout);

        folder.write("wrong.py", "n = int(input())\nprint(n * (n not in (23, 41)))");
        folder.refute("build --harden --time 600").exits(0);
        assert_eq!(folder.read("tests/hardened/b/wrong.in"), "23\n");
        folder.refute("verify").exits(0);
    }
}
