//! The forms beyond plain fields: what they accept, and that they generate and shrink.

use crate::{generate, scale, spec};
use refute_generators::{Edit, Editor, Enumerator, Repair, Spec, Strictness};

/// A spec, a valid input and an invalid one.
const FORMS: [(&str, &str, &str); 13] = [
    (
        "1 <= n, m <= 2*10^3; 1 <= l <= r <= n; 0 < a[2n-1] < 9",
        "2 1\n1 2\n1 1 8\n",
        "2 1\n2 1\n1 1 8\n",
    ),
    ("repeat 0..99 { x: 0..2, y: 0..2 } until 0, 0; 7", "0 1\n0 0\n7\n", "0 1\n7\n"),
    ("repeat 1..9 { repeat 0..9 { x: 0..5 } until 0 } until \"END\"", "1\n0\n0\nEND\n", "1\nEND\n"),
    ("a[1..99]: 1..9; b[0..99]: -2..2 until 0", "1 2\n-1 0\n", "1 2\n-1\n"),
    ("s: line(1..99, \"a-z \")", "a  b\n", "a b \n"),
    ("n: 1..2000; p[n]: 1..1e9 prime distinct", "2\n7 2\n", "2\n7 9\n"),
    (
        "n: 1..2000; repeat n { x: 1..1e9 sorted distinct, y: 1..3000 distinct }",
        "2\n1 2\n2 1\n",
        "2\n1 2\n1 1\n",
    ),
    (
        "n: 1..2000; polygon n convex { x: 0..1e5, y: 0..1e5 }",
        "3\n0 0\n1 0\n0 1\n",
        "3\n0 0\n0 1\n1 0\n",
    ),
    (
        "n: 3..2000; polygon n simple { x: 0..99, y: 0..99 }",
        "4\n0 0\n1 0\n1 1\n0 1\n",
        "4\n0 0\n1 1\n1 0\n0 1\n",
    ),
    (
        "n: 1..2000, m: 0..3000; graph n, m acyclic simple reachable { u, v }",
        "2 1\n1 2\n",
        "2 1\n2 1\n",
    ),
    (
        "n: 2..2000, m: 1..3000; graph n, m directed path 1 to n { u, v }",
        "3 1\n1 3\n",
        "3 1\n1 2\n",
    ),
    (
        "q: 1..2000; bag S; repeat q { either { 1, x: 1..1e9 not in S; add x to S } or { 2, x: 1..1e9 in S; remove x from S } }",
        "2\n1 5\n2 5\n",
        "2\n1 5\n2 4\n",
    ),
    (
        "q: 1..2000; bag S; repeat q { either { 1; add 0 to S } or { 2; remove last from S } or { 3, i: 1..size(S) } }",
        "2\n1\n3 1\n",
        "2\n2\n1\n",
    ),
];

#[test]
fn each_form_validates_generates_shrinks_and_enumerates() {
    for (text, valid, invalid) in FORMS {
        let form = spec(text, "");
        assert!(form.validate(valid.as_bytes(), Strictness::Strict).is_ok(), "{text}");
        assert!(form.validate(invalid.as_bytes(), Strictness::Strict).is_err(), "{text}");
        generate(&form, 0, scale(2000, 1 << 40));
        let shrinks = |&seed: &u64| {
            let input = generate(&form, seed, scale(8, seed.into()));
            let editor =
                Editor::new(&form, form.read(input.as_bytes(), Strictness::Strict).unwrap().0);
            let delete = |axis| Edit::Delete { axis, run: 1..2, repair: Repair::Redirect };
            let mut shorter = (0..editor.axes()).filter_map(|axis| editor.apply(&delete(axis)));
            shorter.any(|it| form.validate(it.text(), Strictness::Strict).is_ok())
        };
        assert!((0..20).filter(shrinks).count() > 3, "{text}");
    }
    let listed = Enumerator::new(&spec("repeat 0..2 { a[1..2]: 0..1 } until 0", ""));
    assert_eq!(listed.map(Result::unwrap).count(), 1 + 5 + 25);
}

#[test]
fn forms_generate_at_full_size() {
    for text in [
        "n: 1e5; polygon n convex { x: -1e9..1e9, y: -1e9..1e9 }",
        "n: 3..2e5; polygon n convex { x: 0..1000, y: 0..1000 }",
        "n: 1e5; polygon n simple { x: 0..1e9, y: 0..1e9 }",
        "n: 1e5; repeat n { x: 1..1e9 sorted distinct }",
        "n: 5e4; graph n, n directed reachable { u, v }",
    ] {
        generate(&spec(text, ""), 1, None);
    }
}

#[test]
fn a_natural_attempt_gets_the_right_spelling() {
    let attempts = [
        ("while x != 0 { x: 0..9 }", "until 0"),
        ("repeat 1..9 until 0 { x: 0..9 }", "} until 0"),
        ("a[]: 1..9", "a[1..100]"),
        ("p: 2..9; require prime(p)", "2..1e9 prime"),
        ("repeat 3 { x: 0..9, y: 0..9 } convex", "polygon n convex"),
        ("a[3]: 1..9 increasing", "sorted distinct"),
        ("a[3]: 1..9 unique", "`distinct`"),
        ("s: string(5, \"a-z \")", "line("),
    ];
    for (text, remedy) in attempts {
        let error = Spec::parse(text).unwrap_err().message;
        assert!(error.contains(remedy), "{text}: {error}");
    }
}
