//! The samples and the rules of judging, in statements as each judge's page or source gives them.

use refute_generators::{Judging, Sample, Statement};

const ENGLISH: &str = "Input\nTwo lines.\nOutput\nPrint the sum.\n";

#[track_caller]
fn has_the_sample(text: &str) {
    let sample = Sample { input: "2\n3 4\n".into(), answer: "7\n".into() };
    assert_eq!(Statement::read(text).samples(), std::slice::from_ref(&sample), "{text}");
    assert_eq!(Statement::read(&text.replace('\n', "\r\n")).samples(), [sample], "{text}");
}

fn judging(output: &str) -> Judging {
    Statement::read(&format!("Input\nN\nOutput\n{output}\n")).judging
}

#[test]
fn a_sample_is_found_under_each_judges_headings() {
    for text in [
        "input\nstandard input\noutput\nstandard output\nAdd.\nInput\nN\nOutput\nS\nExample\ninputCopy\n2\n3 4\noutputCopy\n7\nNote\n8 is wrong.",
        "INPUT FORMAT (file add.in):\nN\nOUTPUT FORMAT (file add.out):\nS\nSAMPLE INPUT:\n2\n3 4\nSAMPLE OUTPUT:\n7\nHere the two cows carry 7 bales between\nthem.",
        "Input\nN\nOutput\nS\nConstraints\n1 ≤ N\nExample\nInput:\n2\n3 4\n\nOutput:\n7\n\nExplanation: 3 and 4 make 7.",
        "入力\nN\n出力\nS\n入力例 1Copy\nCopy\n2\n3 4\n出力例 1Copy\nCopy\n7\n和は 7 です。",
        "输入格式\nN\n输出格式\nS\n输入输出样例\n输入 #1复制\n2\n3 4\n输出 #1复制\n7\n说明/提示\n无",
        "입력\nN\n출력\nS\n예제 입력 1 복사\n2\n3 4\n예제 출력 1 복사\n7\n출처\n대회",
        "Входные данные\nN\nВыходные данные\nS\nПримеры\nвходные данныеСкопировать\n2\n3 4\nвыходные данныеСкопировать\n7",
        "## Input\nN\n## Output\nS\n```input1\n2\n3 4\n```\n\n```output1\n7\n```\n9",
        "\\InputFile\nN\n\\OutputFile\nS\n\\Example\n\\begin{example}\n\\exmp{2\n3 4\n}{7\n}%\n\\end{example}",
        "<h2>Input</h2><p>N</p><h2>Output</h2><p>S</p><table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>2\n3 4\n</pre></td><td><pre>7</pre></td></tr></table>",
        "<div>Input</div><p>N</p><div>Output</div><p>S</p><div>Example</div><div>Input</div><pre><div>2</div><div>3 4</div></pre><div>Output</div><pre>7<br></pre>",
    ] {
        has_the_sample(text);
    }
}

#[test]
fn a_sample_side_by_side_is_parted() {
    for table in [
        "Sample Input 1\tSample Output 1\n2\n3 4\n7\n",
        "Sample Input 1      Sample Output 1\n2                   7\n3 4\n",
        "Example\n  standard input    standard output\n  2                 7\n  3 4\n",
        "Sample 1:\nInput\nOutput\n2\n3 4\n7\nExplanation:\nAdd them.",
        "Sample 1:\nInputOutput\n```\n2\n3 4\n```\n\n```\n7\n```\n",
        "Sample\n| Input | Output |\n|---|---|\n| 2 | 7 |\n| 3 4 | |\n",
        "Sample\n| Input | Output |\n|---|---|\n| 2<br>3 4 | 7 |\n",
        "Пример\n№\tINPUT.TXT\tOUTPUT.TXT\n1\t2\n3 4\t7\n",
    ] {
        has_the_sample(&format!("{ENGLISH}{table}"));
    }
}

#[test]
fn a_samples_data_is_not_taken_for_markup_or_headings() {
    let data = "note 3\n---\n<b>$5</b>\n# *a*\n";
    let statement = Statement::read(&format!("{ENGLISH}Sample Input\n{data}Sample Output\n{data}"));
    assert_eq!(statement.samples(), [Sample { input: data.into(), answer: data.into() }]);
}

#[test]
fn limits_are_read_in_each_language() {
    for header in [
        "time limit per test2 secondsmemory limit per test512 megabytes",
        "Time limit: 2.00 s Memory limit: 512 MB",
        "実行時間制限: 2 sec / メモリ制限: 512 MiB",
        "时间限制\n2000ms\n内存限制\n512.00MB",
        "시간 제한\t메모리 제한\t제출\n2 초\t512 MB\t90",
        "ограничение по времени на тест\n2 секунды\nограничение по памяти на тест\n512 мегабайт",
        "\\begin{problem}{Sum}{standard input}{standard output}{2 seconds}{512 megabytes}",
    ] {
        let judging = Statement::read(&format!("{header}\n\n{ENGLISH}")).judging;
        assert_eq!((judging.seconds, judging.mebibytes), (Some(2.0), Some(512)), "{header}");
    }
}

#[test]
fn a_tolerance_and_a_free_case_are_read_in_each_language() {
    for text in [
        "An answer within $10^{-4}$ of absolute error is right.",
        "The error may be up to 0.0001.",
        "误差不超过 $10^{-4}$ 即可。",
        "절대 오차는 10-4까지 허용한다.",
        "Погрешность не должна превышать 10−4\n.",
    ] {
        assert_eq!(judging(text).tolerance, Some(1e-4), "{text}");
    }
    assert_eq!(judging("Print exactly 4 digits after the point.").tolerance, None);
    for text in ["Буквы можно выводить в любом регистре.", "输出不区分大小写。"]
    {
        let judging = judging(text);
        assert_eq!((judging.ignores_case, judging.several_answers), (true, None), "{text}");
    }
}

#[test]
fn several_answers_are_told_from_other_uses_of_any() {
    for text in [
        "You do not have to minimize the number of moves.",
        "Print YES and any fitting word.",
        "若有多解，输出任意一组。",
        "答えが複数ある場合、どれを出力してもよい。",
        "답이 여러 가지인 경우 아무거나 출력한다.",
        "Если ответов несколько, выведите любой.",
    ] {
        assert!(judging(text).several_answers.is_some(), "{text}");
    }
    for text in [
        "Print the best score after any number of moves.",
        "Print either the word \"odd\" or the word \"even\".",
        "若有多解，输出字典序最小的。",
        "Если ответов несколько, выведите наименьший.",
    ] {
        assert_eq!(judging(text).several_answers, None, "{text}");
    }
}

#[test]
fn minus_one_is_told_from_a_subtraction() {
    let mentions =
        |text: &str| Statement::read(&format!("Output\n{text}\n")).judging.mentions_minus_one;
    assert!(
        ["print -1.", "print $-1$", "print  - 1", "若没有方案，则输出-1。"]
            .into_iter()
            .all(mentions)
    );
    assert!(!["marks 0 to m-1", "n - 1 edges", "(n+1) - 1", "up to -10"].into_iter().any(mentions));
}
