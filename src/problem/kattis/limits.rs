//! Reads a package's limits, which Kattis and DOMjudge keep in different files.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::settings::Settings;
use super::{INI, MANIFEST};
use crate::problem::package::Package;
use crate::problem::{DEFAULT_TIME_LIMIT, LimitRule, Problem, memory_limit, time_limit};
use crate::run::Limits;

const DEFAULT_MEMORY_MIB: f64 = 2048.0;
const DEFAULT_OUTPUT_MIB: f64 = 8.0;
const TIME_LIMIT_FILE: &str = ".timelimit";

/// `section` is the manifest's `limits`, and `from_ini` has each `timelimit` of the ini, last first.
pub fn read<'a>(
    package: &Package,
    section: &Settings,
    from_ini: impl Iterator<Item = &'a str>,
    is_legacy: bool,
    problem: &mut Problem,
) -> Result<()> {
    let mut stated = Vec::from_iter(section.number("time_limit")?.map(|limit| (MANIFEST, limit)));
    if let Some(text) = package.read(TIME_LIMIT_FILE)? {
        stated.push(seconds_in(TIME_LIMIT_FILE, &text)?);
    }
    for text in from_ini {
        stated.push(seconds_in(INI, text)?);
    }
    let time = match stated.split_first() {
        Some((&(file, seconds), others)) => {
            for (other_file, other) in others.iter().filter(|(_, other)| *other != seconds) {
                problem.warnings.push(format!(
                    "the time limit is {seconds} s in {file}, but {other} s in {other_file}; \
                     {seconds} s is used, so make the two agree"
                ));
            }
            time_limit(seconds).context(file)?
        }
        None => {
            problem.limit_rule = Some(rule(section, is_legacy)?);
            DEFAULT_TIME_LIMIT
        }
    };
    let memory = section.number("memory")?.unwrap_or(DEFAULT_MEMORY_MIB);
    let mut limits = Limits::new(time, memory_limit(memory as u64)?);
    let output = section.number("output")?.unwrap_or(DEFAULT_OUTPUT_MIB);
    limits.output = memory_limit(output as u64).context("in limits.output")?;
    problem.limits = limits;
    Ok(())
}

/// The rule with no submissions yet. Packages from the draft of 2025-09 may have the legacy keys.
fn rule(section: &Settings, is_legacy: bool) -> Result<LimitRule> {
    let multipliers = section.section("time_multipliers");
    let factor = |key: &str, legacy_key: &str, usual: f64| {
        let (key, stated) = match multipliers.number(key)? {
            Some(factor) => (key, Some(factor)),
            None => (legacy_key, section.number(legacy_key)?),
        };
        let factor = stated.unwrap_or(usual);
        ensure!(
            (1.0..=1000.0).contains(&factor),
            "{MANIFEST}: `{key}` is from 1 to 1000, not {factor}"
        );
        Ok(factor)
    };
    let (multiplier, margin) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let resolution = section.number("time_resolution")?.unwrap_or(1.0);
    ensure!(
        (0.001..=3600.0).contains(&resolution),
        "{MANIFEST}: `time_resolution` is from 0.001 to 3600 seconds, not {resolution}"
    );
    Ok(LimitRule {
        multiplier: factor("ac_to_time_limit", "time_multiplier", multiplier)?,
        margin: factor("time_limit_to_tle", "time_safety_margin", margin)?,
        resolution: Duration::from_micros((resolution * 1e6).round() as u64),
        timed: BTreeMap::new(),
    })
}

fn seconds_in(file: &'static str, text: &str) -> Result<(&'static str, f64)> {
    let text = text.trim();
    let wrong = || format!("{file}: the time limit `{text}` is not a number of seconds");
    Ok((file, text.parse().ok().with_context(wrong)?))
}
