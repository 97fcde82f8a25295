//! Rules that are added to a spec.

use crate::{generate, spec};
use refute_generators::{Spec, Strictness};

const CASES: &str = "cases t: 1..5 { n: 0..9; a[n]: -9..9 } # }";
const QUERIES: &str =
    "q: 1..9\nrepeat q {\n either { op: \"add\", x: 1..9 }\n or { op: \"del\", x: 1..9 }\n}";
const ROWS: &str = "n: 1..9; repeat n { row: string(1..5, \"a,\") }";

fn ruled(text: &str, rule: &str) -> Spec {
    spec(text, "").requiring(rule).unwrap_or_else(|error| panic!("{rule}: {error}"))
}

fn accepts(spec: &Spec, lines: &str) -> bool {
    let input = lines.replace('/', "\n") + "\n";
    spec.validate(input.as_bytes(), Strictness::Strict).is_ok()
}

#[test]
fn a_rule_holds_wherever_it_has_a_meaning() {
    for (text, rule, valid, invalid) in [
        (CASES, "sum(n) <= 3", "2/1/5/2/1 2", "2/2/5 5/2/1 2"),
        (CASES, "sum(n) <= 3 && n <= 2", "2/1/5/2/1 2", "2/2/5 5/2/1 2"),
        (CASES, "min(n) == max(n)", "2/1/5/1/6", "2/1/5/2/1 2"),
        (CASES, "min(a) == max(a)", "2/1/5/2/1 1", "2/1/5/2/1 2"),
        (CASES, "a[1] == 5", "2/1/5/2/5 1", "2/1/5/2/1 5"),
        (CASES, "a[i] == a[1] # all equal", "3/1/5/0//2/1 1", "2/1/5/2/1 2"),
        (CASES, "a[i] < a[i+1]", "3/1/5/0//2/1 2", "1/3/1 2 2"),
        (CASES, "a[j-2] != a[j]", "2/1/5/3/1 1 2", "1/3/1 2 1"),
        (CASES, "a[i] == a[n+1-i]", "1/3/1 2 1", "1/3/1 2 2"),
        (CASES, "n == 1 && t == 1 || n == 2", "2/2/1 2/2/1 2", "2/1/5/2/1 2"),
        (QUERIES, "x <= 2", "2/add 2/del 1", "2/add 3/del 1"),
        (QUERIES, "op != \"del\"", "1/add 9", "2/add 3/del 1"),
        (QUERIES, "x[i] == i", "2/add 1/del 2", "2/add 1/del 1"),
        (ROWS, "len(row[i]) == 2", "2/aa/a,", "2/aa/a"),
        ("s: string(1..5, \"abc\")", "s[i] != \"c\"", "abba", "abc"),
        ("a[3]: 1..9; repeat 1 { i: 1..3 }", "a[i] <= 2", "1 2 2/1", "1 2 3/1"),
    ] {
        let spec = ruled(text, rule);
        for spec in [spec.tightened(), spec] {
            assert!(accepts(&spec, valid), "{rule} refuses {valid}");
            assert!(!accepts(&spec, invalid), "{rule} accepts {invalid}");
        }
    }
}

#[test]
fn tightening_changes_no_verdict() {
    let text = "n: 1..3, k: -2..2, c: 1 | 2 | 5; a[n]: -2..2; s: string(1..2, \"abc\"); repeat n { x: 0..2 }";
    let inputs = Vec::from_iter((0..1500).map(|seed| generate(&spec(text, ""), seed, None)));
    for rule in [
        "k < 1",
        "abs(k) == 1",
        "-1 < a[i] <= 1",
        "a[i+1] >= 1 || n == 1",
        "a[i] + a[i+1] >= 1",
        "a[i] <= 0 * a[i+1]",
        "a[i] <= a[i+1]",
        "a[i-1] < a[i]",
        "a[i] <= a[i+2]",
        "a[i] >= a[i+1]",
        "sum(a) <= 0",
        "sum(x) == 1",
        "min(a) == 0",
        "max(x) >= 2",
        "c != 2",
        "c > n",
        "len(s) == 1",
        "s[i] != \"a\"",
        "s[i] != \"a\" || i == 2",
    ] {
        let spec = ruled(text, rule);
        let verdicts = |spec: &Spec| {
            let is_valid =
                |input: &String| spec.validate(input.as_bytes(), Strictness::Strict).is_ok();
            Vec::from_iter(inputs.iter().map(is_valid))
        };
        let expected = verdicts(&spec);
        assert!(expected.contains(&true) && expected.contains(&false), "{rule}");
        assert!(verdicts(&spec.tightened()) == expected, "{rule}");
    }
}

#[test]
fn a_bad_rule_gets_its_column_and_remedy() {
    for (rule, start) in [
        ("", "column 1: a condition is needed"),
        ("x <= limit", "column 6: `limit` is not declared"),
        ("q > 1 && q = 2", "column 12: unexpected `=`"),
        ("q <=", "column 5: expected a number or a name"),
        ("q > 1 &&", "column 9: a condition is needed"),
        ("(q > 1", "column 7: a bracket is never closed"),
        ("q > 1)", "column 6: expected the end of the line"),
        ("q > 1; y: 1..9", "column 6: a rule is one condition"),
        ("require q > 1", "column 1: write the condition without"),
        ("q + 1", "column 1: a condition is needed"),
    ] {
        let error = spec(QUERIES, "").requiring(rule).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line 1, {start}")), "{rule:?} gave {error:?}");
    }
}
