//! Layouts from the reading code of programs.

use std::path::Path;

use refute_generators::{Code, Evidence, Format, Language, Origin};
use regex_lite::Regex;

/// The layout on one line and without limits or alphabets, or why the program gives none.
fn layout(language: Language, text: &str, samples: &[&str]) -> Result<String, String> {
    let samples = Vec::from_iter(samples.iter().map(|sample| sample.as_bytes()));
    let programs = [Code { language, text }];
    let search = Format::find(Evidence { samples: &samples, programs: &programs, statement: None });
    if let Some((Origin::Coded, why)) = search.failures.first() {
        return Err(why.clone());
    }
    let mut spec = search.format.unwrap().spec.source().to_owned();
    let edits = [
        (r#", "[^"]*"\)"#, ")"),
        (r"#.*", ""),
        (r"\(\d+(\.\.\d+)\)", ""),
        (r": -?\d+(\.\.\w+)?", ""),
        (r"\s*\n\s*", "; "),
        (r"\{; ", "{ "),
        (r"; (\}|or )", " $1"),
    ];
    for (pattern, replacement) in edits {
        spec = Regex::new(pattern).unwrap().replace_all(&spec, replacement).into();
    }
    Ok(spec.trim_matches([';', ' ']).into())
}

#[track_caller]
fn cpp(text: &str, samples: &[&str], expected: &str) {
    assert_eq!(layout(Language::Cpp, text, samples).as_deref(), Ok(expected), "{text}");
}

#[track_caller]
fn in_main(body: &str, samples: &[&str], expected: &str) {
    cpp(&format!("int main() {{ {body} }}"), samples, expected);
}

#[track_caller]
fn python(text: &str, samples: &[&str], expected: &str) {
    assert_eq!(layout(Language::Python, text, samples).as_deref(), Ok(expected), "{text}");
}

const ARRAY: &[&str] = &["3 3\n4 5 6\n"];
const CASES: &[&str] = &["2\n3\n4 5 6\n2\n7 8\n"];

#[test]
fn every_form_of_counting_loop_gives_its_count() {
    let headers = [
        "for (int i = 0; i < k; i++)",
        "for (int i = 1; i <= k; ++i)",
        "for (int i = k - 1; i >= 0; i--)",
        "for (int i = 0; k > i; i += 1)",
        "for (int i = k; i; i--)",
        "while (k--)",
        "while (k-- > 0)",
    ];
    for header in headers {
        let body = format!("int n, k, a; cin >> n >> k; {header} cin >> a;");
        in_main(&body, ARRAY, "n, k; a[k]");
        in_main(&body, &[], "n, k; a[k]");
    }
    in_main("int n, u, v; cin >> n; while (--n) cin >> u >> v;", &[], "n; repeat n-1 { u, v }");
}

#[test]
fn the_samples_say_where_lines_break() {
    let body =
        r#"int n, k, a[9]; scanf("%d%d", &n, &k); for (int i = 0; i < n; i++) scanf("%d", a + i);"#;
    in_main(body, ARRAY, "n, k; a[n]");
    in_main(body, &["2\n5\n7\n8\n"], "n; k; repeat n { a }");
    in_main(body, &["2 5 7 8\n"], "n, k, a[n]");
}

#[test]
fn macros_are_expanded_as_a_judge_would() {
    let text = "\u{feff}#define FOR(i, a, b) for (int i = (a); i < (b); \\\r\n i++)\r
        #define rep(i, n) FOR(i, 0, n)
        #define INT(...) int __VA_ARGS__; in(__VA_ARGS__)
        #define int long long
        template <class... T> void in(T&... x) { (cin >> ... >> x); }
        signed main() {
        #ifndef ONLINE_JUDGE
            INT(seed);
        #endif
            INT(n, k); // cin >> z;
            vector<int> a(k);
            rep(i, k) in(a[i]);
        }";
    cpp(text, ARRAY, "n, k; a[k]");
}

#[test]
fn a_fast_reader_reads_one_number() {
    let digits = "int c = getchar(); while (c < '0') c = getchar();
        while (c >= '0') x = x * 10 + c - '0', c = getchar();";
    let returning = format!(
        "int read() {{ int x = 0; {digits} return x; }}
        int main() {{ int n = read(), k = read(); for (int i = 0; i < k; i++) a[i] = read(); }}"
    );
    cpp(&returning, ARRAY, "n, k; a[k]");
    cpp(&returning, &[], "n, k; a[k]");
    let storing = format!(
        "void read(int &x) {{ {digits} }}
        int main() {{ int n, k; read(n), read(k); for (int i = 0; i < k; i++) read(a[i]); }}"
    );
    cpp(&storing, ARRAY, "n, k; a[k]");
}

#[test]
fn a_function_that_is_called_t_times_reads_cases() {
    let text = "void solve() { int n; cin >> n; vector<int> a(n); for (auto &x : a) cin >> x; }
        int main() { int t = 1; std::cin >> t; while (t--) solve(); }";
    cpp(text, CASES, "cases t { n; a[n] }");
    cpp(&text.replace("std::cin >> t;", ""), &["2\n7 8\n"], "n; a[n]");
}

#[test]
fn types_tell_texts_from_numbers() {
    in_main("string s; long long x; cin >> s >> x;", &["101 101\n"], "s: string, x");
    let grid = "int h, w; char g[9][9]; cin >> h >> w;
        for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) cin >> g[i][j];";
    in_main(grid, &["2 3\n010\n110\n"], "h, w; repeat h { g: string(w) }");
    in_main(grid, &[], "h, w; repeat h { g: string(w) }");
    let lines = "int n; string s; cin >> n; cin.ignore(); while (n--) getline(cin, s);";
    in_main(lines, &["2\nto be\nor not\n"], "n; repeat n { s: line }");
    in_main(
        r#"int h, m; scanf("%d:%d", &h, &m);"#,
        &["12:30\n"],
        "h: pattern(\"([01][0-9]|2[0-3]):[0-5][0-9]\")",
    );
}

#[test]
fn a_type_with_its_own_operator_reads_its_members() {
    let text = "struct P { int x, y; };
        istream &operator>>(istream &in, P &p) { return in >> p.x >> p.y; }
        int main() { int n; cin >> n; vector<P> ps(n); for (auto &p : ps) cin >> p; }";
    cpp(text, &["2\n1 2\n3 4\n"], "n; repeat n { x, y }");
}

#[test]
fn a_loop_may_run_to_the_end_or_to_a_marker() {
    let body = "int a, b; while (cin >> a >> b && a) {}";
    in_main(body, &["1 2\n3 4\n"], "repeat 1..2 { a, b }");
    in_main(body, &["1 2\n3 4\n0 0\n"], "repeat 1..2 { a, b } until 0, 0");
    in_main(body, &["1 2\n"], "a, b");
}

#[test]
fn a_test_of_the_first_token_gives_kinds_of_query() {
    let forms = [
        "if (t == 1) cin >> x; else cin >> l >> r;",
        "if (t == 1) { cin >> x; continue; } cin >> l >> r;",
        "switch (t) { case 1: cin >> x; break; case 2: cin >> l >> r; }",
    ];
    for form in forms {
        let body = format!("int q, t, x, l, r; cin >> q; while (q--) {{ cin >> t; {form} }}");
        for samples in [&["2\n1 5\n2 3 4\n"][..], &[]] {
            in_main(&body, samples, "q; repeat q { either { 1, x } or { 2, l, r } }");
        }
    }
}

#[test]
fn kinds_of_query_are_found_behind_a_fast_reader_and_in_a_split_line() {
    let samples = &["2\n1 5\n2 3 4\n"];
    let text = "int get() { int x = 0, c; while ((c = getchar()) >= '0') x = x * 10 + c - '0'; return x; }
        int main() { for (int q = get(); q--;) { int t = get(), x = get(); if (t == 2) y = get(); } }";
    cpp(text, samples, "q; repeat q { either { 1, x } or { 2, x, y } }");
    let text = "q = int(input())\nfor _ in range(q):\n  t, *v = map(int, input().split())\n  if t == 1: pass";
    python(text, samples, "q; repeat q { either { 1, x } or { 2, y, z } }");
}

#[test]
fn a_shortcut_for_one_value_is_no_kind_of_query() {
    let body = "int t, n, a; cin >> t;
        while (t--) { cin >> n; if (n == 1) { cin >> a; continue; } while (n--) cin >> a; }";
    in_main(body, CASES, "cases t { n; a[n] }");
}

#[test]
fn python_reads_lines_through_aliases_and_helpers() {
    let text =
        "import sys\ninput = sys.stdin.readline\nints = lambda: list(map(int, input().split()))
def solve():\n    n = int(input())\n    a = ints()\nfor _ in range(int(input())):\n    solve()\n";
    python(text, CASES, "cases t { n; a[n] }");
    python(text, &[], "cases t { n; a[n] }");
    let text = "h, w = (int(x) for x in input().split())\ng = [input().strip() for _ in range(h)]\nprint(g)";
    python(text, &["2 3\n010\n11\n"], "h, w; repeat h { g: string }");
}

#[test]
fn the_samples_say_how_long_a_split_line_is() {
    let text = "n, k = map(int, input().split())\na = [int(x) for x in input().split()]\n";
    python(text, &["2 3\n4 5 6\n"], "n, k; a[k]");
    python(text, &["3 7\n4 5\n", "4 7\n4 5 6\n"], "n, k; a[n-1]");
}

#[test]
fn python_may_take_tokens_from_the_whole_input() {
    let by_iterator = "import sys\nit = map(int, sys.stdin.buffer.read().split())
n, k = next(it), next(it)\na = [next(it) for _ in range(k)]\n";
    let by_index = "import sys\ndata = sys.stdin.read().split()\nn = int(data[0])\nk = int(data[1])
at = 2\na = list(map(int, data[at:at + k]))\n";
    python(by_iterator, ARRAY, "n, k; a[k]");
    python(by_index, ARRAY, "n, k; a[k]");
    python("n, k, *a = map(int, open(0).read().split())", &["2 3\n4 5 6\n"], "n, k; a[k]");
}

#[test]
fn a_variable_may_bear_a_word_of_the_spec_language() {
    for name in
        ["cases", "repeat", "tree", "graph", "max", "sum", "len", "require", "line", "_", "é"]
    {
        let text = format!(
            "{name} = int(input())\nfor i in range({name}):\n    a, b = map(int, input().split())\n"
        );
        let found = layout(Language::Python, &text, &["2\n1 2\n3 4\n"]);
        assert!(found.is_ok(), "{name}: {found:?}");
    }
}

#[test]
fn the_first_program_that_reads_every_sample_gives_the_layout() {
    let texts = ["int main() { int n; cin >> n; }", "int main() { int p, q; cin >> p >> q; }"];
    let programs = texts.map(|text| Code::of_file(Path::new("a.CPP"), text).unwrap());
    let search =
        Format::find(Evidence { samples: &[b"1 2\n"], programs: &programs, statement: None });
    assert_eq!(search.failures, [(Origin::Coded, "its reading code does not fit sample 1".into())]);
    assert!(search.format.unwrap().spec.source().contains("q: "));
    assert!(Code::of_file(Path::new("a.java"), "").is_none());
}

#[test]
fn a_loop_that_no_sample_enters_gets_no_guessed_count() {
    let text = "int main() { int n, x; cin >> n; for (int i = 0; i < helper(n); i++) cin >> x; }";
    assert!(layout(Language::Cpp, text, &["1\n"]).is_err());
}

#[test]
fn odd_and_huge_texts_give_a_reason() {
    let doubling = String::from_iter((0..60).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)));
    let calls = String::from_iter(
        (0..60).map(|n| format!("int f{n}() {{ f{0}(); f{0}(); return 1; }}", n + 1)),
    );
    let texts = [
        String::new(),
        "\0\u{fffd} #define\n#if\n#endif\n#else\n\"'/*".into(),
        "#define A B\n#define B A\n#define F(x) F(x) ## #\nint main() { A; F(F(".into(),
        "void f() { f(); } int main() { f(); main(); }".into(),
        format!("{doubling} int main() {{ M0 }}"),
        format!("{calls} int main() {{ f0(); }}"),
        format!("int main() {{ {} }}", "(".repeat(50_000)),
        format!("x = {}1{}", "[".repeat(20_000), "]".repeat(20_000)),
        format!("int main() {{ {} }}", "if (x) for (;;) ".repeat(5_000)),
        "n = n * n + n; a = [a, a]\n".repeat(5_000),
        " ".repeat(1 << 20),
    ];
    for text in texts {
        for language in [Language::Cpp, Language::Python] {
            assert!(layout(language, &text, &["1\n"]).is_err());
        }
    }
}
