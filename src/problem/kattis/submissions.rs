//! Finds a package's submissions, and what it expects of each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use super::constants::Constants;
use super::programs::{UNRUNNABLE, holds_other_code, program, program_in};
use super::settings::Settings;
use crate::problem::Verdict::{self, AC, CE, MLE, OLE, RE, TLE, WA};
use crate::problem::groups::compile;
use crate::problem::package::Package;
use crate::problem::{Expectation, Problem, Rule, Scope, Solution, Test};
use crate::text;

const RULES: &str = "submissions/submissions.yaml";
/// Keys that are read, or that have no bearing on a verdict.
const KEYS: &str = "permitted required score message entrypoint language authors model_solution use_for_time_limit";
const FOR_TIME_LIMIT: &str = "use_for_time_limit";
/// The format has no verdicts of its own for too much memory or output.
const CRASHES: [Verdict; 3] = [RE, MLE, OLE];

/// The verdicts of which one must occur, and those that may.
type Verdicts = (Vec<Verdict>, Vec<Verdict>);

/// `code` is the package with its constants filled in.
pub fn add(
    package: &Package,
    code: &Package,
    is_legacy: bool,
    problem: &mut Problem,
) -> Result<()> {
    let rules = Settings::read(package, RULES, &Constants::default(), &mut problem.warnings)?;
    let (mut unrunnable, mut unlabelled) = (Vec::new(), Vec::new());
    let (mut reference_ranks, mut timed) = (HashMap::new(), BTreeMap::new());
    let matchers = rules.keys().map(matcher).collect::<Result<Vec<_>>>()?;
    for folder in code.list("submissions")? {
        for path in code.list(&folder)? {
            let name = code.name(&path);
            let inner = name.trim_start_matches("submissions/");
            let mut own_rules = Vec::new();
            for (pattern, matcher) in rules.keys().zip(&matchers) {
                if covers(matcher, inner) {
                    own_rules.push((pattern, rules.section(pattern)));
                }
            }
            let source = match stated_language(&own_rules) {
                Some(language) => program_in(code, &path, language)?,
                None => program(code, &path, is_legacy)?,
            };
            let Some(mut source) = source else {
                if holds_other_code(code, &path)? {
                    problem.unrun_solutions.push(name.clone());
                }
                unrunnable.push(name);
                continue;
            };
            let (mut usual, mut expectations) = (by_folder(inner, is_legacy), Vec::new());
            let mut timed_tests = timed_tests(inner, &own_rules, is_legacy, &problem.tests)?;
            for (pattern, rule) in own_rules {
                // A rule under a usual folder's own name takes the place of what is usual.
                if let Some((needs, _)) = usual.take_if(|_| {
                    inner.split('/').next() == Some(pattern)
                        && (rule.has("permitted") || rule.has("required"))
                }) {
                    expectations.extend(inherited(&rule, pattern, needs));
                }
                if let [entry_point] = &rule.words("entrypoint")[..] {
                    source = source.with_entry_point(entry_point);
                }
                expectations.extend(expectations_of(&rule, &problem.tests)?);
            }
            let tags = tags_in(code, &path)?;
            if usual.is_none() && by_comment(&tags).is_some_and(|(needs, _)| needs == [AC]) {
                timed_tests.extend(problem.tests.iter().map(|test| test.name.clone()));
            }
            if !timed_tests.is_empty() {
                timed.insert(source.to_string(), timed_tests);
            }
            let usual = usual.or_else(|| by_comment(&tags));
            expectations
                .extend(stated_score(&tags).map(|score| Rule::score_near(score, score).into()));
            let Some((needs, may)) = usual.or_else(|| any_verdict(&expectations)) else {
                unlabelled.push(name);
                continue;
            };
            if needs == [AC] {
                // One that is filed elsewhere may be accepted with part of the score. C++ is the
                // likeliest to be fast.
                let rank = (!inner.starts_with("accepted/"), source.language_key() != Some("cpp"));
                reference_ranks.insert(source.to_string(), rank);
            }
            let mut solution = Solution::new(source, &needs, &may);
            if inner.starts_with("partially_accepted/") {
                solution.expectations.push(Rule::PartialScore.into());
            }
            solution.expectations.extend(expectations);
            problem.add_solution(&package.root.join(&name), solution);
        }
    }
    problem.allow_for_missing_tools(|_| true);
    if let Some(rule) = &mut problem.limit_rule {
        // A script that is meant for PyPy would give far too high a limit under CPython.
        let sources = problem.solutions.iter().map(|solution| &solution.source);
        let (slowed, others): (Vec<_>, Vec<_>) = sources
            .filter(|source| timed.contains_key(&source.to_string()))
            .partition(|source| source.lacks_pypy());
        let chosen = if others.is_empty() { slowed } else { others };
        rule.timed = chosen.iter().filter_map(|own| timed.remove_entry(&own.to_string())).collect();
    }
    let sources = problem.solutions.iter().map(|solution| &solution.source);
    let ranked =
        sources.filter_map(|source| Some((reference_ranks.get(&source.to_string())?, source)));
    problem.reference =
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, source)| source.clone().into());
    problem.leave_out(UNRUNNABLE, &unrunnable);
    problem.leave_out("as no verdict is expected", &unlabelled);
    Ok(())
}

/// The tests on which the submission called `name` bounds the time limit from below. In the legacy
/// format those are all of an accepted one's, and otherwise those on which it may not time out.
fn timed_tests(
    name: &str,
    rules: &[(&str, Settings)],
    is_legacy: bool,
    tests: &[Test],
) -> Result<BTreeSet<String>> {
    let folder = name.split('/').next().unwrap_or_default();
    let is_opted_out = |rule: &Settings| {
        rule.text(FOR_TIME_LIMIT).is_some_and(|word| word.eq_ignore_ascii_case("false"))
    };
    let bounds = |rule: &Settings| -> Result<bool> {
        let forbids_timeout =
            |own: &Rule| matches!(own, Rule::Permitted(verdicts) if !verdicts.contains(&TLE));
        Ok(!is_opted_out(rule) && rules_of(rule)?.iter().any(forbids_timeout))
    };
    let is_replaced = rules
        .iter()
        .any(|(pattern, rule)| *pattern == folder && (rule.has("permitted") || is_opted_out(rule)));
    let is_usual =
        folder == "accepted" || !is_legacy && ["wrong_answer", "run_time_error"].contains(&folder);
    let names = || tests.iter().map(|test| test.name.clone());
    let mut timed = BTreeSet::new();
    if is_usual && !is_replaced {
        timed.extend(names());
    }
    for (_, rule) in rules {
        if bounds(rule)? {
            timed.extend(names());
        }
        for pattern in test_patterns(rule) {
            let own = rule.section(pattern);
            if bounds(&own)? && (own.has(FOR_TIME_LIMIT) || !is_opted_out(rule)) {
                let matcher = matcher(pattern)?;
                timed.extend(names().filter(|test| covers(&matcher, test)));
            }
        }
    }
    Ok(timed)
}

/// The keys of an entry of `submissions.yaml` that are patterns for some tests.
fn test_patterns(entry: &Settings) -> impl Iterator<Item = &str> {
    entry.keys().filter(|key| !KEYS.split(' ').any(|known| known == *key))
}

/// The `language` in a submission's rules. A pattern that names it outweighs one with a wildcard,
/// and a longer pattern a shorter one.
fn stated_language<'a>(rules: &'a [(&str, Settings)]) -> Option<&'a str> {
    let stated = rules.iter().filter_map(|(pattern, rule)| Some((pattern, rule.text("language")?)));
    let best = stated
        .max_by_key(|(pattern, _)| (pattern.contains('/'), !pattern.contains('*'), pattern.len()));
    best.map(|(_, language)| language)
}

/// The score that the package expects of its reference, if it says.
pub fn full_score(problem: &Problem) -> Option<f64> {
    let reference = &problem.reference.as_ref()?.source;
    let listed =
        problem.solutions.iter().find(|listed| listed.source.path() == reference.path())?;
    listed.rules().find_map(|rule| match *rule {
        Rule::Score { least, most } => Some(least.midpoint(most)),
        _ => None,
    })
}

fn by_folder(name: &str, is_legacy: bool) -> Option<Verdicts> {
    let lax = |verdicts: &[Verdict]| if is_legacy { verdicts.to_vec() } else { Vec::new() };
    Some(match name.split('/').next()? {
        "accepted" => (vec![AC], vec![]),
        "wrong_answer" => (vec![WA], vec![]),
        "time_limit_exceeded" => (vec![TLE], lax(&[WA])),
        "run_time_error" => (CRASHES.into(), lax(&[WA, TLE])),
        "rejected" => (Verdict::FAILURES.into(), vec![]),
        // A validator may accept it on every test, with part of the score.
        "partially_accepted" => ([&Verdict::FAILURES[..], &[AC]].concat(), vec![]),
        "brute_force" => (vec![TLE, RE, MLE, OLE], vec![]),
        _ => return None,
    })
}

/// What a usual folder still asks, where `rule` sets only one of `permitted` and `required`.
fn inherited(rule: &Settings, folder: &str, needs: Vec<Verdict>) -> Option<Expectation> {
    let rule = match (rule.has("permitted"), rule.has("required")) {
        (false, _) if folder != "rejected" => Rule::Permitted([&needs[..], &[AC]].concat()),
        (_, false) if needs != [AC] => Rule::Required(needs),
        _ => return None,
    };
    Some(rule.into())
}

/// For a submission that only `expectations` speak of: any verdict, with the likeliest first.
fn any_verdict(expectations: &[Expectation]) -> Option<Verdicts> {
    if expectations.is_empty() {
        return None;
    }
    let mut rules = expectations.iter().filter(|own| own.scope.is_none()).map(|own| &own.rule);
    if rules.clone().any(|rule| matches!(rule, Rule::Permitted(verdicts) if verdicts == &[AC])) {
        return Some((vec![AC], Vec::new()));
    }
    let required = rules.find_map(|rule| match rule {
        Rule::Required(verdicts) => verdicts.first().copied(),
        _ => None,
    });
    Some((vec![required.unwrap_or(AC), AC, WA, TLE, RE, MLE, OLE], Vec::new()))
}

/// The expectations of one entry of `submissions.yaml`.
fn expectations_of(entry: &Settings, tests: &[Test]) -> Result<Vec<Expectation>> {
    let mut expectations = Vec::from_iter(rules_of(entry)?.into_iter().map(Expectation::from));
    for pattern in test_patterns(entry) {
        let matcher = matcher(pattern)?;
        let covered = tests.iter().filter(|test| covers(&matcher, &test.name));
        let names = covered.map(|test| test.name.clone()).collect();
        let name = pattern.trim_start_matches("secret/").to_owned();
        let scope = Some(Scope { has_whole_score: name == "secret", name, tests: names });
        let rules = rules_of(&entry.section(pattern))?;
        expectations
            .extend(rules.into_iter().map(|rule| Expectation { scope: scope.clone(), rule }));
    }
    Ok(expectations)
}

fn rules_of(entry: &Settings) -> Result<Vec<Rule>> {
    let listed = |key| -> Result<Option<Vec<Verdict>>> {
        let mut all = Vec::new();
        for word in entry.words(key) {
            all.extend(
                verdicts(&word).with_context(|| format!("{RULES}: `{word}` is no verdict"))?,
            );
        }
        Ok(entry.has(key).then_some(all))
    };
    let score = entry.words("score").iter().map(|it| it.parse()).collect::<Result<Vec<f64>, _>>();
    let score = match score.with_context(|| format!("{RULES}: a `score` is one number or two"))?[..]
    {
        [] => None,
        [score] => Some(Rule::score_near(score, score)),
        [least, .., most] => Some(Rule::Score { least, most }),
    };
    let message = entry.text("message").map(|it| Rule::Message(it.into()));
    let for_time_limit = match entry.text(FOR_TIME_LIMIT) {
        Some("lower") => Some(Rule::Permitted([&[AC, WA], &CRASHES[..]].concat())),
        Some("upper") => Some(Rule::Required(vec![TLE])),
        _ => None,
    };
    let rules = [
        for_time_limit,
        listed("permitted")?.map(Rule::Permitted),
        listed("required")?.map(Rule::Required),
        score,
        message,
    ];
    Ok(rules.into_iter().flatten().collect())
}

fn matcher(pattern: &str) -> Result<GlobMatcher> {
    // No name in a package has a space, so those in `{ a, b }` are only for the eye.
    compile(GlobBuilder::new(&pattern.replace(' ', "")).literal_separator(true)).context(RULES)
}

/// True if the pattern matches the path `name`, or a folder above it.
fn covers(matcher: &GlobMatcher, name: &str) -> bool {
    Path::new(name).ancestors().any(|path| matcher.is_match(path))
}

/// What follows each of DOMjudge's tags, such as `@EXPECTED_RESULTS@: CORRECT`, in a submission.
fn tags_in(package: &Package, path: &Path) -> Result<Vec<String>> {
    let files = if path.is_dir() { package.list(path)? } else { vec![path.to_owned()] };
    let mut tags = Vec::new();
    for file in files {
        let code = text::read_lossy(&file).to_uppercase();
        for tag in ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"] {
            tags.extend(
                code.split_once(tag).and_then(|(_, rest)| rest.lines().next()).map(String::from),
            );
        }
    }
    Ok(tags)
}

/// The tags name the verdict of the first test that fails, and say nothing of later ones.
fn by_comment(tags: &[String]) -> Option<Verdicts> {
    let words = tags.iter().flat_map(|tag| tag.split([',', ' ']));
    let needs: Vec<_> = words.filter_map(verdicts).flatten().copied().collect();
    let may = if needs == [AC] { Vec::new() } else { Verdict::FAILURES.into() };
    (!needs.is_empty()).then_some((needs, may))
}

fn stated_score(tags: &[String]) -> Option<f64> {
    tags.iter().find_map(|tag| tag.split_whitespace().next()?.parse().ok())
}

fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match word {
        "AC" | "CORRECT" | "ACCEPTED" => &[AC],
        "WA" | "WRONG-ANSWER" | "WRONG_ANSWER" | "NO-OUTPUT" => &[WA],
        "TLE" | "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => &[TLE],
        "RTE" | "RUN-ERROR" | "RUN_TIME_ERROR" => &CRASHES,
        "OUTPUT-LIMIT" => &[OLE],
        "COMPILER-ERROR" => &[CE],
        _ => return None,
    })
}
