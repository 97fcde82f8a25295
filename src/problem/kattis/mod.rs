//! Loads an ICPC/Kattis package, legacy or 2025-09, with DOMjudge's additions.

mod constants;
mod data;
mod limits;
mod programs;
mod scoring;
mod settings;
mod submissions;
mod yaml;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::package::{Format, Package};
use super::{
    CheckerChoice, Combine, Group, Item, Problem, Protocol, Scheme, Scoring, did_you_mean,
};
use constants::Constants;
use data::Folder;
use scoring::Reading;
use settings::Settings;

pub(super) const FORMAT: Format = Format {
    manifests: &[MANIFEST, INI],
    read,
    configure: |solution| {
        solution.with_standard(23).with_flag("rust", "-Ctarget-cpu=native").preferring_pypy()
    },
};

const MANIFEST: &str = "problem.yaml";
const INI: &str = "domjudge-problem.ini";

const DEFAULT_PASSES: f64 = 2.0;
/// Keys that bear on a verdict.
const KEYS: &str = "problem_format_version type limits validation validator_flags constants";
const HARMLESS_KEYS: &str = "name uuid version author credits source source_url license \
    rights_owner embargo_until keywords";
const LIMIT_KEYS: &str = "time_limit memory output validation_passes time_multiplier \
    time_multipliers time_resolution";
const HARMLESS_LIMIT_KEYS: &str = "time_safety_margin validation_output";
const KINDS: [&str; 7] =
    ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
const UNSUPPORTED: [&str; 6] = [
    "graders",
    "static_validator",
    "answer_validators",
    "data/invalid_answer",
    "data/invalid_answers",
    "data/bad",
];

fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let settings = Settings::read(package, MANIFEST, &Constants::default(), &mut problem.warnings)?;
    let constants = Constants::of(&settings)?;
    let is_legacy = is_legacy(&settings)?;
    let kinds = kinds(&settings)?;
    let is = |kind: &str| kinds.iter().any(|it| it == kind);
    let mut unsupported = settings.unknown_keys(KEYS, HARMLESS_KEYS)?;
    unsupported.extend(settings.section("limits").unknown_keys(LIMIT_KEYS, HARMLESS_LIMIT_KEYS)?);
    unsupported.extend(
        UNSUPPORTED.map(String::from).into_iter().filter(|it| package.root.join(it).exists()),
    );

    let has_checker = package.find("output_validator")?.is_some()
        || (!is_legacy && package.find("output_validators")?.is_some());
    let ini = read_ini(package)?;
    // Of a key that is repeated, DOMjudge takes the last value.
    let from_ini = |key: &'static str| {
        ini.iter().rev().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
    };
    for key in ["special_run", "special_compare"] {
        ensure!(
            from_ini(key).next().is_none() || is("custom") || !is_legacy && has_checker,
            "{INI}: `{key}` names a program on a DOMjudge server; put it in output_validators/, \
             and set `validation: custom` in {MANIFEST}"
        );
    }
    let title = settings.title().or_else(|| from_ini("name").next().map(String::from));
    problem.title = title.unwrap_or(problem.title.clone());
    let section = settings.section("limits");
    limits::read(package, &section, from_ini("timelimit"), is_legacy, problem)?;

    let data = data::read(package, &constants, &mut unsupported, &mut problem.warnings)?;
    let validation = data::validation_tests(package, &constants, &data, &mut unsupported, problem)?;
    let code = &constants.programs_of(package)?;
    add_tests(package, &data, problem)?;
    let flags = checker_flags(&settings, &data, problem);
    let has_validator = is("custom") || is("interactive") || is("multi-pass") || has_checker;
    if has_validator {
        let program = programs::output_validator(code, is_legacy)?;
        problem.checker_args = flags;
        if is("interactive") {
            problem.interactor = Some(program);
            problem.interactor_protocol = Protocol::Kattis;
        } else {
            problem.checker = CheckerChoice::Program(program, Protocol::Kattis);
        }
    } else {
        let parse = |flags: &[String]| format!("kattis:{}", flags.join(" ")).parse();
        for (test, own) in &problem.checker_args_by_test {
            parse(own).with_context(|| format!("in the validator flags of {test}"))?;
        }
        problem.checker = CheckerChoice::Builtin(parse(&flags).context("in the validator flags")?);
    }
    let passes = section.number("validation_passes")?;
    problem.passes = is("multi-pass").then(|| passes.unwrap_or(DEFAULT_PASSES) as u32);
    programs::add_included(code, &mut problem.graders)?;
    let validators = programs::input_validators(code, is_legacy, problem)?;
    programs::add_input_validators(&validators, &data, problem);
    for (mut test, own) in validation {
        test.validators = Vec::from_iter(validators.iter().map(|validator| validator.under(&own)));
        test.checker_args = Some(flags_under(&settings, &own));
        problem.validation_tests.push(test);
    }
    submissions::add(package, code, is_legacy, problem)?;
    if is("scoring") {
        // Packages from the draft of 2025-09 still score in the legacy way.
        let has_legacy_keys =
            ["accept_score", "grader_flags"].iter().any(|key| data.sets_anywhere(key));
        let scheme = if is_legacy || has_legacy_keys {
            legacy_scheme(&data, has_validator, problem)?
        } else {
            scoring::modern(&data)?
        };
        list_groups(&scheme, problem);
        problem.scheme = Some(scheme);
    }
    problem.leave_out("as not supported", &unsupported);
    Ok(())
}

fn add_tests(package: &Package, data: &Folder, problem: &mut Problem) -> Result<()> {
    problem.tests = data.tests().into_iter().map(|(test, _)| test.clone()).collect();
    let remedy = match package.find("generators/generators.yaml")? {
        Some(_) => "; generators/generators.yaml describes them, so run `bt generate` first",
        None => "",
    };
    ensure!(!problem.tests.is_empty(), "there are no tests in data/sample or data/secret{remedy}");
    if data.folders().all(|folder| folder.name != "secret") {
        problem.faults.push(format!("there are no tests in data/secret{remedy}"));
    }
    Ok(())
}

/// The output validator's flags for the first secret test, which also serve for inputs that are no
/// tests. Notes the tests that have others.
fn checker_flags(settings: &Settings, data: &Folder, problem: &mut Problem) -> Vec<String> {
    let of = |own| flags_under(settings, own);
    let tests = data.tests();
    let usual =
        of(tests.iter().find(|(test, _)| test.name.starts_with("secret/")).unwrap_or(&tests[0]).1);
    let all = tests.iter().map(|(test, own)| (test.name.clone(), of(own)));
    problem.checker_args_by_test = all.filter(|(_, flags)| *flags != usual).collect();
    usual
}

/// The output validator's flags for a test that has its `own` settings.
fn flags_under(manifest: &Settings, own: &Settings) -> Vec<String> {
    [manifest.words("validator_flags"), own.arguments("output_validator", Path::new(""))].concat()
}

/// Kattis and DOMjudge read the same keys in two ways. Only a stated score tells which is meant.
fn legacy_scheme(data: &Folder, has_validator: bool, problem: &mut Problem) -> Result<Scheme> {
    let kattis = scoring::legacy(data, (Reading::Kattis, has_validator))?;
    let domjudge = scoring::legacy(data, (Reading::Domjudge, has_validator))?;
    let stated = submissions::full_score(problem);
    let fits = |scheme: &Scheme| stated.is_some_and(|it| (scheme.max_score() - it).abs() < 0.01);
    if fits(&kattis) || !fits(&domjudge) {
        return Ok(kattis);
    }
    problem.warnings.push(
        "the expected scores fit only DOMjudge's way of scoring, so `accept_score` is taken as \
         the worth of a whole group, and samples earn nothing"
            .into(),
    );
    Ok(domjudge)
}

/// Lists the innermost groups flatly, for `export` and for the report on each group's tests.
fn list_groups(scheme: &Scheme, problem: &mut Problem) {
    let name = scheme.name.as_deref().unwrap_or("secret").replace('/', "-");
    let mut has_tests = false;
    for item in &scheme.items {
        match item {
            Item::Group(inner) => list_groups(inner, problem),
            Item::Test(scored) => {
                let own = problem.tests.iter_mut().filter(|test| test.name == scored.test);
                own.for_each(|test| test.groups.push(name.clone()));
                has_tests = true;
            }
        }
    }
    let scoring = match scheme.combine {
        _ if scheme.is_all_or_nothing => Scoring::AllOrNothing,
        Combine::Min => Scoring::Min,
        _ => Scoring::PerTest,
    };
    let (points, depends_on) = (scheme.max_score(), scheme.requires.clone());
    problem.groups.extend(has_tests.then(|| Group {
        name,
        points,
        scoring,
        depends_on,
        ..Group::default()
    }));
}

fn is_legacy(settings: &Settings) -> Result<bool> {
    match settings.words("problem_format_version").join(" ").as_str() {
        "" | "legacy" | "legacy-icpc" => Ok(true),
        "2023-07-draft" | "2023-07" | "2025-09" => Ok(false),
        other => bail!("{MANIFEST}: refute reads the formats legacy and 2025-09, not `{other}`"),
    }
}

/// The words that say how the problem is judged, which the formats spread over two keys.
fn kinds(settings: &Settings) -> Result<Vec<String>> {
    let kinds = [settings.words("type"), settings.words("validation")].concat();
    if let Some(kind) = kinds.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
        bail!("{MANIFEST}: `{kind}` problems are not supported{}", did_you_mean(kind, KINDS));
    }
    Ok(kinds)
}

fn read_ini(package: &Package) -> Result<Vec<(String, String)>> {
    let text = package.read(INI)?;
    let lines = text.iter().flat_map(|text| text.split(['\r', '\n']));
    let pairs = lines.filter_map(|line| line.split_once('='));
    let pairs = pairs.map(|(key, value)| (key.trim().to_lowercase(), ini_value(value).to_owned()));
    Ok(pairs.filter(|(_, value)| !value.is_empty()).collect())
}

/// What stands within quotes, or else before a comment.
fn ini_value(text: &str) -> &str {
    let text = text.trim();
    let quoted = ['"', '\''].into_iter().find_map(|it| text.strip_prefix(it)?.split_once(it));
    quoted.or(text.split_once(';')).or(text.split_once(" #")).map_or(text, |(it, _)| it.trim())
}
