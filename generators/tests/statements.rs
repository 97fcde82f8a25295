//! Statements in, specs out.

use refute_generators::{
    Code, Evidence, Format, Language, Open, Origin, Sample, Spec, Statement, Strictness,
};

struct Read {
    spec: Result<Spec, String>,
    unread: Vec<String>,
    guessed: Vec<String>,
}

fn read(text: &str, samples: &[&str]) -> Read {
    let samples = &Vec::from_iter(samples.iter().map(|it| it.as_bytes()));
    let search =
        Format::find(Evidence { statement: Some(&Statement::read(text)), samples, programs: &[] });
    let (mut unread, mut guessed) = (Vec::new(), Vec::new());
    for open in search.format.iter().flat_map(|format| format.open.clone()) {
        match open {
            Open::Clause(text) => unread.push(text),
            Open::Limit(name) => guessed.push(name),
            Open::Layout => {}
        }
    }
    let spec = match search.failures.first() {
        Some((Origin::Stated, why)) => Err(why.clone()),
        _ => search.into_result().map(|format| format.spec),
    };
    Read { spec, unread, guessed }
}

#[track_caller]
fn gives(text: &str, samples: &[&str], spec: &str) {
    let statement = read(text, samples);
    assert_eq!(statement.spec.unwrap().source().trim_end(), spec);
    assert_eq!((statement.unread, statement.guessed), (vec![], vec![]));
}

#[test]
fn one_statement_reads_alike_in_every_notation() {
    let lines = |n: &str, a: &str| {
        format!(
            "Input\nThe first line contains an integer {n}.\nThe second line contains {a}.\nOutput\nOne number.\n"
        )
    };
    let latex = lines(
        r"$n$ ($1 \le n \le 2 \cdot 10^5$)",
        r"$n$ integers $a_1, a_2, \dots, a_n$ ($0 \le a_i \le 10^{9}$)",
    );
    let unicode = lines("n (1 ≤ n ≤ 2·10⁵)", "n integers a₁, a₂, …, aₙ (0 ≤ aᵢ ≤ 10⁹)");
    let flattened = lines("n (1≤n≤2⋅105)", "n integers a1,a2,…,an (0≤ai≤109)");
    let html = "<h3>Input</h3><p>The first line contains an integer <i>n</i> (1 &le; <i>n</i> &le; 2&middot;10<sup>5</sup>).</p>\
        <p>The second line contains <i>n</i> integers <i>a</i><sub>1</sub>, ..., <i>a</i><sub>n</sub>\n\
        (0 &le; <i>a</i><sub>i</sub> &le; 10<sup>9</sup>).</p><h3>Output</h3>";
    let markdown = latex.replace("Input", "## Input").replace('\n', "\r\n");
    for text in [&latex, &unicode, &flattened, html, &markdown] {
        gives(text, &[], "n: 1..2*10^5\na[n]: 0..10^9");
    }
}

#[test]
fn a_format_block_takes_its_limits_from_the_constraints() {
    let text = "Constraints\n- 2 \\leq N \\leq 100\n- 1 \\leq U_i < V_i \\leq N\n- The graph is a tree.\n\
        Input\nN\nU_1 V_1\n\\vdots\nU_{N-1} V_{N-1}\nOutput\n";
    gives(text, &["3\n1 2\n2 3\n"], "N: 2..100\ntree N {\n  U, V\n  require U < V\n}");
}

#[test]
fn a_directed_graph_with_no_loop_and_no_pair_twice_is_simple() {
    let text = "You are given a directed graph with N vertices and M edges.\nConstraints\n- 2 ≤ N ≤ 9\n- 1 ≤ M ≤ 50\n\
        - 1 ≤ a_i, b_i ≤ N\n- a_i ≠ b_i\n- (a_i, b_i) ≠ (a_j, b_j) (i ≠ j)\nInput\nN M\na_1 b_1\n:\na_M b_M\nOutput\n";
    gives(text, &["2 1\n1 2\n"], "N: 2..9, M: 1..50\ngraph N, M simple directed { a, b }");
}

#[test]
fn cases_keep_their_bound_on_the_sum() {
    let text = "Input\nThe first line contains t (1 ≤ t ≤ 100) — the number of test cases.\n\
        The only line of each test case contains a string s (1 ≤ |s| ≤ 50) of lowercase Latin letters.\n\
        It is guaranteed that the sum of |s| over all test cases does not exceed 200.\n";
    gives(text, &[], "cases t: 1..100 { s: string(1..50, \"a-z\") }\nrequire sum(len(s)) <= 200");
}

#[test]
fn queries_of_several_kinds_become_alternatives() {
    let text = "- `0 x`: Add x.\n- `1 l r`: Count.\n## Constraints\n- $1 \\le Q \\le 9$\n- $0 \\le x < 5$\n\
        - $0 \\le l < r \\le 5$\n## Input\n```\nQ\nQuery_1\n:\nQuery_Q\n```\n";
    gives(
        text,
        &[],
        "Q: 1..9\nrepeat Q {\n  either { 0, x: 0..4 }\n  or { 1, l: 0..4, r: l+1..5 }\n}",
    );
}

#[test]
fn a_query_keeps_the_relation_of_the_rows_that_it_repeats() {
    let text = "- `0 l r`: Add one.\n- `1 p`: Count.\n## Constraints\n- $1 \\le N, Q, p \\le 9$\n\
        - $0 \\le l_i < r_i \\le 5$\n## Input\n```\nN Q\nl_1 r_1\n:\nl_N r_N\nQuery_1\n:\nQuery_Q\n```\n";
    gives(
        text,
        &[],
        "N: 1..9, Q: 1..9\nrepeat N { l: 0..4, r: l+1..5 }\n\
         repeat Q {\n  either { 0, l2: 0..4, r2: l2+1..5 }\n  or { 1, p: 1..9 }\n}",
    );
}

#[test]
fn a_limit_on_one_element_is_not_put_on_all() {
    let text = "Constraints\n1 <= N <= 5\n0 <= a_i <= 9\na_0 = 1\na_{N-1} != 0\nInput\nN\na_0 a_1 ... a_{N-1}\n";
    gives(text, &[], "N: 1..5\na[N]: 0..9\nrequire a[1] == 1\nrequire a[N] != 0");
}

#[test]
fn samples_settle_what_the_text_leaves_open() {
    let text =
        "Constraints\n1 <= H, W <= 9\nInput\nH W\nc_{1,1} ... c_{1,W}\n:\nc_{H,1} ... c_{H,W}\n";
    let spec = |sample| read(text, &[sample]).spec.unwrap().source().to_owned();
    assert!(spec("1 2\n#.\n").contains("c: string(W, \"#.\")"));
    assert!(spec("1 2\n3 4\n").contains("c[W]: 3..4"));
    assert!(spec("1 2\n3 4\n1 1\n5\n0 0\n").ends_with("} until 0, 0\n"));
    assert_eq!(read(text, &["1 2\n3 4\n"]).guessed, ["c"]);
    assert!(read(text, &["2 2\n3 4\n"]).spec.unwrap_err().contains("sample 1 does not fit"));
}

#[test]
fn what_is_not_understood_or_is_contradicted_is_quoted() {
    let text = "Constraints\n1 <= N <= 5\n1 <= A_i <= 9\nAll A_i are distinct.\nAn answer exists.\n\
        Input\nN\nA_1 ... A_N\nSample Input 1\n2\n7 7\nSample Output 1\n0\n";
    let statement = read(text, &[]);

    assert_eq!(statement.unread, ["All A_i are distinct.", "An answer exists."]);
}

#[test]
fn the_rules_of_judging_are_taken_too() {
    let text = "time limit per test1.5 seconds\nmemory limit per test1 gigabyte\nInput\nN\nOutput\n\
        Print any such point. The absolute error must not exceed $10^{-6}$.\n";
    let it = Statement::read(text).judging;
    assert_eq!((it.seconds, it.mebibytes, it.tolerance), (Some(1.5), Some(1024), Some(1e-6)));
    assert_eq!(
        it.several_answers.map(|several| several.sentence).as_deref(),
        Some("Print any such point.")
    );
}

#[test]
fn a_free_choice_of_answer_is_told_from_a_tie_break_and_from_a_free_case() {
    let judging = |output: &str| Statement::read(&format!("Input\nN\nOutput\n{output}\n")).judging;
    for free in [
        "If there are several optimal routes, you may give whichever you like.",
        "List the chosen boxes in arbitrary order.",
        "Should more than one valid answer exist, all are accepted.",
        "When two plans tie, either will do.",
    ] {
        assert_eq!(
            judging(free).several_answers.map(|several| several.sentence).as_deref(),
            Some(free)
        );
    }
    for fixed in [
        "If there are several answers, print the smallest.",
        "Print either YES or NO.",
        "Print the digits without any spaces.",
        "Each letter may be printed in any case.",
    ] {
        assert_eq!(judging(fixed).several_answers, None, "{fixed}");
    }
    assert!(judging("Each letter may be printed in any case.").ignores_case);
}

#[test]
fn a_pasted_sample_ends_before_an_explanation_or_a_footer() {
    let samples = |rest: &str| {
        Statement::read(&format!("Input\nN\nOutput\nA sum.\n{rest}")).samples().to_vec()
    };
    let sample = |input: &str, answer: &str| Sample { input: input.into(), answer: answer.into() };
    for (rest, answer) in [
        ("Example\nInput\nCopy\n2\nOutput\nCopy\n3\nNote\n4 is too much.", "3\n"),
        ("Sample Input 1\n2\n\nSample Output 1\n3\n\n1+2=3.\n", "3\n"),
        ("Sample Input\n```\n2\n```\nSample Output\n```\nYES\n\nNO\n```\n7\n", "YES\n\nNO\n"),
        ("Sample Input\n2\nSample Output\n3\nAll rights reserved by the judge\n", "3\n"),
        (
            "Sample Input\n2\nSample Output\nCase 1: it is so.\n\nCase 2: it is not.\n",
            "Case 1: it is so.\n\nCase 2: it is not.\n",
        ),
    ] {
        assert_eq!(samples(rest), [sample("2\n", answer)], "{rest}");
    }
}

#[test]
fn prose_names_each_field_once_and_may_put_limits_in_words() {
    let edges = "Input\nThe first line has two integers n and m: the number of nodes and edges.\n\
        Then there are m lines. Each line has two integers a and b: there is an edge from a to b.\n\
        Constraints\n1 \\le n \\le 9, 0 \\le m \\le \\frac{n(n-1)}{2}\n1 \\le a,b \\le n\n";
    gives(edges, &[], "n: 1..9, m: 0..n*(n-1)/2\nrepeat m { a: 1..n, b: 1..n }");
    let words = "Input\nThe first line contains a positive integer n, at most 100. \
        The second line contains n integers, each between −1 000 and 1 000 inclusive.\n";
    gives(words, &[], "n: 1..100\na[n]: -1000..1000");
    let prime =
        "Input\nThe only line contains two integers n and p (1≤n<230, 2≤p≤109, p is prime).\n";
    gives(prime, &[], "n: 1..2^30-1, p: 2..10^9 prime");
}

#[test]
fn what_holds_only_sometimes_makes_no_rule() {
    let text = "Check whether the array is a permutation.\nConstraints\n1 <= N <= 99\n1 <= A_i <= 9\n\
        If N > 50, then A_i <= 3.\nA_i are not necessarily distinct.\n|A_i| <= i\nInput\nN\nA_1 ... A_N\n";
    let statement = read(text, &[]);
    assert_eq!(statement.spec.unwrap().source(), "N: 1..99\nA[N]: 1..9\n");
    assert_eq!(statement.unread, ["If N > 50, then A_i <= 3.", "|A_i| <= i"]);
}

#[test]
fn no_cut_of_a_statement_panics() {
    let text = "Constraints\n- 1 ≤ |S|, a_{i,j} < N² ≤ \\frac{N(N-1)}{2}, p_i < i\nS is a permutation of é, \"\\\".\nInput\nN S\na_{1,1} … a_{1,N}\n⋮\nx₁y₁ ‥ é_{N}\n\
        Each of the next N lines contains two distinct integers ü and v (v ≠ 0 > …).\n";
    let places = Vec::from_iter(text.char_indices().map(|it| it.0));
    for cut in places.windows(4) {
        let holed = [&text[..cut[0]], &text[cut[3]..]].concat();
        for part in [&text[..cut[0]], &holed] {
            let statement = read(part, &[]);
            assert!(statement.spec.is_ok() || !statement.spec.unwrap_err().is_empty());
        }
    }
}

const ARRAY: &str = "Input\nThe first line contains n (1 ≤ n ≤ 50).\n\
    The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 99)";
const EDGES: &str = "Input\nThe first line contains two integers n and m (2 ≤ n ≤ 9, 1 ≤ m ≤ 20).\n\
    Each of the next m lines contains two integers u and v (1 ≤ u, v ≤ n).\n";

#[test]
fn a_permission_promises_nothing_and_a_negation_does() {
    let free = "n: 2..9, m: 1..20\nrepeat m { u: 1..n, v: 1..n }";
    for permission in [
        "The graph may contain multiple edges or self-loops.",
        "Note that there can be loops and multiple edges, and the graph does not have to be connected.",
        "The graph is not necessarily connected.",
    ] {
        gives(&format!("{EDGES}{permission}"), &[], free);
    }
    let promise = "There are no loops or multiple edges, and the graph is connected.";
    gives(
        &format!("{EDGES}{promise}"),
        &[],
        "n: 2..9, m: 1..20\ngraph n, m simple connected { u, v }",
    );
}

#[test]
fn an_unknown_word_is_open_where_it_could_restrict_a_value_and_not_in_a_gloss() {
    let unread = |rest: &str| read(&format!("{ARRAY}{rest}"), &["3\n9 5 2\n"]).unread.len();
    for gloss in [
        " — the weights of the melons.",
        ", the costs of n different items.",
        ", not necessarily distinct.",
    ] {
        gives(&format!("{ARRAY}{gloss}"), &["3\n9 5 2\n"], "n: 1..50\na[n]: 1..99");
    }
    for open in [
        ", a bitonic array.",
        " — the heights, given from tallest to shortest.",
        ".\nThe numbers are lucky.",
        ".\nNo three of them add up to a square.",
        ".\nOutput\nPrint it. It is guaranteed that a pair is found.",
    ] {
        assert_eq!(unread(open), 1, "{open}");
    }
}

#[test]
fn rows_may_be_the_cases_and_may_start_with_their_own_length() {
    let cases = "Input\nThe first line contains t (1 ≤ t ≤ 9), the number of test cases.\n\
        Each of the next t lines contains three integers a, b and c (0 ≤ a, b, c ≤ 7).";
    gives(cases, &["1\n1 2 3\n"], "cases t: 1..9 { a: 0..7, b: 0..7, c: 0..7 }");
    let lists = "Input\nThe first line contains an integer n (1 ≤ n ≤ 9).\nThen n lines follow. \
        The i-th line starts with an integer k_i (1 ≤ k_i ≤ 5), followed by k_i distinct integers, each between 1 and n.";
    gives(lists, &["2\n2 1 2\n1 1\n"], "n: 1..9\nrepeat n { k: 1..5, a[k]: 1..n distinct }");
}

#[test]
fn kinds_of_query_may_be_told_in_conditions() {
    let text = "Input\nThe first line contains an integer q (1 ≤ q ≤ 9).\n\
        Each of the next q lines begins with an integer t (1 ≤ t ≤ 2).\n\
        If t = 1, it is followed by an integer x (1 ≤ x ≤ 50).\n\
        If t = 2, it is followed by two integers l and r (1 ≤ l ≤ r ≤ 7).";
    let spec = "q: 1..9\nrepeat q {\n  either { 1, x: 1..50 }\n  or { 2, l: 1..7, r: l..7 }\n}";
    gives(text, &["2\n1 5\n2 1 3\n"], spec);
}

#[test]
fn a_chinese_statement_gives_its_layout_and_the_widest_limits_and_leaves_its_promise_open() {
    let text = "## 输入格式\n第一行一个整数 $n$。\n\n接下来 $n$ 行，每行两个整数 $x_i,y_i$。保证有解。\n## 输出格式\n一个整数。\n## 提示\n\
        对于 $30\\%$ 的数据，$1\\le n\\le 10$。\n\n对于 $70\\%$ 的数据，$1\\le n\\le 500$。\n\n对于 $100\\%$ 的数据，$0\\le x_i,y_i\\le 99$。\n";
    let statement = read(text, &["1\n2 3\n"]);
    assert_eq!(statement.spec.unwrap().source(), "n: 1..500\nrepeat n { x: 0..99, y: 0..99 }\n");
    assert_eq!(statement.unread, ["保证有解."]);
}

#[test]
fn stated_limits_hold_in_every_stage_whoever_gave_the_layout() {
    let statement = Statement::read(
        "Input\nYou get the usual things, n (1 ≤ n ≤ 6) and the a_i (1 ≤ a_i ≤ 10).",
    );
    let code = "size = int(input())\nvalues = list(map(int, input().split()))\n";
    let programs = [Code { language: Language::Python, text: code }];
    for (programs, origin) in [(&programs[..], Origin::Coded), (&[], Origin::Observed)] {
        let evidence = Evidence {
            statement: Some(&statement),
            samples: &[b"3\n4 1 9\n", b"4\n2 2 7 1\n"],
            programs,
        };
        let format = Format::find(evidence).into_result().unwrap();
        assert_eq!(format.origin, origin);
        let allows = |input: &str| {
            format
                .stages
                .iter()
                .any(|spec| spec.validate(input.as_bytes(), Strictness::Strict).is_ok())
        };
        assert!(allows("6\n10 1 1 1 1 1\n") && !allows("1\n11\n") && !allows("7\n1 1 1 1 1 1 1\n"));
    }
}

#[test]
fn a_doubtful_fact_holds_in_the_cautious_spec_alone() {
    let statement = Statement::read(&format!(
        "There are n people, and all their heights are different.\n{ARRAY}."
    ));
    let format = Format::find(Evidence { statement: Some(&statement), ..Evidence::default() })
        .into_result()
        .unwrap();
    let allows_twins = |spec: &Spec| spec.validate(b"2\n5 5\n", Strictness::Strict).is_ok();
    assert!(!allows_twins(format.as_seen()) && allows_twins(format.stages.last().unwrap()));
    assert!(format.open.is_empty() && format.beyond(b"2\n5 6\n").is_empty());
    assert_eq!(format.beyond(b"2\n5 5\n").len(), 1);
}

#[test]
fn the_limits_below_each_subtasks_heading_give_way_to_the_widest() {
    let text = "Input\nThe only line contains an integer n.\nThe limits for 40 points are:\n- 1 <= n <= 30\n\
        The limits for 100 points are:\n- 1 <= n <= 7000\n";
    gives(text, &["5\n"], "n: 1..7000");
}

#[test]
fn a_story_that_vouches_for_the_input_leaves_that_open() {
    let unread = |story: &str| read(&format!("{story}\n{ARRAY}."), &[]).unread.len();
    assert_eq!(unread("The clerks never make mistakes."), 1);
    assert_eq!(unread("Every witness tells the truth."), 1);
    assert_eq!(unread("Determine whether every witness tells the truth."), 0);
}

/// The format of a statement that has only this section on the input.
fn format_of(input: &str, samples: &[&str], programs: &[Code]) -> Format {
    let statement = Statement::read(&format!("Input\n{input}\nOutput\nPrint one number.\n"));
    let samples = &Vec::from_iter(samples.iter().map(|sample| sample.as_bytes()));
    Format::find(Evidence { statement: Some(&statement), samples, programs }).into_result().unwrap()
}

fn allows(spec: &Spec, input: &str) -> bool {
    spec.validate(input.as_bytes(), Strictness::Lenient).is_ok()
}

#[test]
fn a_token_keeps_the_inner_form_that_the_samples_show() {
    let input =
        "The first line contains n (1 <= n <= 9). Each of the next n lines describes an event.";
    for (sample, like, unlike) in [
        ("3\n14:30\n06:15\n22:00\n", "23:59", "24:00"),
        ("3\na1\nh8\nc3\n", "g7", "7g"),
        ("3\n2019-03-28\n2021-11-02\n2020-07-15\n", "2020-10-09", "2020-13-09"),
        ("4\nQH\nTS\nAD\nQS\n", "AH", "HA"),
    ] {
        let format = format_of(input, &[sample], &[]);
        let boldest = format.stages.last().unwrap();
        assert!(allows(boldest, &format!("1\n{like}\n")), "{}", boldest.source());
        assert!(!allows(boldest, &format!("1\n{unlike}\n")), "{}", boldest.source());
    }
}

#[test]
fn a_rule_that_the_samples_obey_is_kept_only_if_an_open_sentence_points_to_it() {
    let lines = "The first line contains n (1 <= n <= 9). The second line contains n integers a_i (1 <= a_i <= 99).";
    for (promise, allows_equal) in [
        ("It is guaranteed that at most one oak grows on a plot.", false),
        ("It is guaranteed that the king is happy.", true),
    ] {
        let format = format_of(&format!("{lines} {promise}"), &["3\n5 1 9\n"], &[]);
        assert_eq!(allows(format.stages.last().unwrap(), "2\n4 4\n"), allows_equal, "{promise}");
    }
}

#[test]
fn a_guess_stays_below_the_number_in_an_unread_sentence() {
    let input = "The only line contains a word s. It consists of lowercase letters, and no scribe writes beyond 100 of them.";
    let format = format_of(input, &["hello\n"], &[]);
    let boldest = format.stages.last().unwrap();
    assert!(
        allows(boldest, &"a".repeat(100)) && !allows(boldest, &"a".repeat(101)),
        "{}",
        boldest.source()
    );
}

#[test]
fn the_references_layout_wins_where_it_leaves_less_to_guess() {
    let input = "The first line contains n (1 <= n <= 9). The next n lines tell of the pets. It holds that 1 <= x <= 50, 1 <= |s| <= 8.";
    let text = "n = int(input())\nfor _ in range(n):\n    s, x = input().split()\n    x = int(x)\n";
    let format =
        format_of(input, &["2\nrex 4\ntom 17\n"], &[Code { language: Language::Python, text }]);
    assert!(format.spec.source().contains("x: 1..50"), "{}", format.spec.source());
}

#[test]
fn promises_about_queries_edges_and_digits_are_kept() {
    let edges = "The first line contains n and m (2 <= n <= 9, 1 <= m <= 9). Each of the next m lines contains u and v";
    let queries = "The first line contains q (1 <= q <= 9). Each of the next q lines is a query:\n\"1 x\" (1 <= x <= 9)\n\"2 x\" (1 <= x <= 9)";
    for (input, sample, invalid) in [
        (
            &*format!("{edges} (1 <= u, v <= n). Nobody plays against himself."),
            "3 1\n1 2\n",
            "3 1\n2 2\n",
        ),
        (
            &format!("{edges} (1 <= u < v <= n). The graph is connected."),
            "2 1\n1 2\n",
            "2 1\n2 1\n",
        ),
        (
            &format!("{queries}\nThere is at least one query of the second type."),
            "2\n1 4\n2 4\n",
            "1\n1 4\n",
        ),
        (
            "The only line contains a real number x (1 <= x <= 9) with at most 3 digits after the decimal point.",
            "1.5\n",
            "1.2345\n",
        ),
    ] {
        let format = format_of(input, &[sample], &[]);
        assert_eq!(format.open, [], "{input}");
        assert!(!allows(&format.spec, invalid), "{}", format.spec.source());
    }
}

#[test]
fn a_misfit_shows_the_layout_and_the_place() {
    let text = "Input\nThe first line contains n. Each of the next n lines contains two integers a and b.\n";
    let why = read(text, &["1\n4 5 6\n"]).spec.unwrap_err();
    assert!(why.contains("line 2, `4 5 6`") && why.ends_with("n; repeat n { a b }"), "{why}");
}

#[test]
fn a_sample_that_runs_on_into_its_answer_is_cut_where_the_layout_ends() {
    let text = "Input\nThe first line contains n (1 <= n <= 9). The next n lines contain one integer each.\n\
        Output\nPrint some lines.\nSample Input 1\tSample Output 1\n2\n5\n7\n12\n35\n";
    assert_eq!(
        Statement::read(text).samples(),
        [Sample { input: "2\n5\n7\n".into(), answer: "12\n35\n".into() }]
    );
}

#[test]
fn a_rule_stays_open_whatever_harmless_words_stand_around_it() {
    let list = "The first line contains n (1 <= n <= 9). The second line contains n integers a_i (1 <= a_i <= 99)";
    let edges = "The first line contains n and m (2 <= n, m <= 9). Each of the next m lines contains u and v (1 <= u, v <= n).";
    for (input, sample) in [
        (
            "The only line contains two integers a and b (1 <= a, b <= 99) having opposite parity.",
            "1 2\n",
        ),
        ("The only line contains a perfect square n (1 <= n <= 99).", "4\n"),
        ("The only line contains an integer n (2 <= n <= 10^100).", "4\n"),
        (&format!("{list}, each dividing the next."), "2\n2 4\n"),
        (
            &format!("{list}. All the numbers are perfect squares, so the answer is an integer."),
            "2\n1 4\n",
        ),
        (&format!("{list}. It is easy to see that all a_i are perfect squares."), "2\n1 4\n"),
        (&format!("{edges} Nobody is an ancestor of himself."), "3 2\n1 2\n2 3\n"),
        (
            &format!("{edges} It is guaranteed that vertex n is reachable from vertex 1."),
            "3 2\n1 2\n2 3\n",
        ),
    ] {
        assert_ne!(format_of(input, &[sample], &[]).open, [], "{input}");
    }
}

#[test]
fn a_limit_survives_the_ways_in_which_it_could_be_lost() {
    let cases = "The first line contains t (1 <= t <= 9) — the number of test cases. The first line of each test case contains n (1 <= n <= 5)";
    let words = "The first line has a string of n characters a-z (1 <= n <= 9). The second line has an integer k (1 <= k <= 9). \
        Each of the next k lines has a word of lowercase letters. The total length of the words is at most 5.";
    for (input, sample, invalid) in [
        ("The only line has two integers x_1 and x_2 (1 <= x_1 <= x_2 <= 9).", "1 2\n", "2 1\n"),
        (
            "The line has four integers a, b, c and d (1 <= a, b, c, d <= 9; a != c or b != d).",
            "1 2 1 3\n",
            "1 2 1 2\n",
        ),
        (
            "The only line has a string of length n consisting of characters a-z (1 <= n <= 4).",
            "abc\n",
            "abcde\n",
        ),
        (
            "The characters are numbered 1, 2, ..., n. The only line has a string s of characters A-Z (1 <= |s| <= 9).",
            "AB\n",
            "A1\n",
        ),
        (
            &format!(
                "{cases}. The sum of all n (over all test cases and all i) does not exceed 7."
            ),
            "2\n1\n2\n",
            "2\n4\n4\n",
        ),
        (words, "ab\n2\na\nb\n", "ab\n2\naaa\nbbb\n"),
        (
            &format!(
                "{cases}. It is guaranteed that $\\sum{{n}}$ over all test cases does not exceed 7."
            ),
            "2\n1\n2\n",
            "2\n4\n4\n",
        ),
        (
            &format!(
                "{cases} — the length of arrays a and b. The second line contains n integers a_i (1 <= a_i <= 9). \
            The third line contains n integers b_i (1 <= b_i <= 3)."
            ),
            "1\n2\n7 8\n1 2\n",
            "1\n1\n7\n4\n",
        ),
    ] {
        let format = format_of(input, &[sample], &[]);
        assert!(
            !format.open.iter().any(|open| !matches!(open, Open::Clause(_))),
            "{input}: {:?}",
            format.open
        );
        assert!(!allows(format.stages.last().unwrap(), invalid), "{}", format.spec.source());
    }
}

#[test]
fn what_a_story_says_of_an_array_is_a_doubtful_fact() {
    let text = "You are given a permutation. Count its cycles.\nInput\nThe first line contains n (1 <= n <= 9). \
        The second line contains n integers a_i (1 <= a_i <= n).\nOutput\nPrint the count.\n";
    let evidence = Evidence {
        statement: Some(&Statement::read(text)),
        samples: &[b"3\n2 3 1\n"],
        programs: &[],
    };
    let format = Format::find(evidence).into_result().unwrap();
    assert!(format.beyond(b"2\n2 1\n").is_empty() && !format.beyond(b"2\n2 2\n").is_empty());
}
