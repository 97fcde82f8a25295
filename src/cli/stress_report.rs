//! What `stress` and `shrink` share: builds a job's programs, does its task, and shows the result.

use anyhow::Result;

use super::Status;
use super::stress_flags::StressFlags;
use crate::job::{Running, Saved, Setup, Task};
use crate::program::{BuildError, Source, precompile_during};
use crate::report::stress::{Context, Json, NextSteps, Setting, ShardDetails};
use crate::report::{self, Progress, html};
use crate::run;
use crate::shard::{Command, Job, Shard, Stamp};
use crate::stress::{InputSource, Outcome};

/// Does the `task` and prints what comes of it. A `shard` comes with the job that it is a part of.
pub fn run_and_report(
    flags: &StressFlags,
    setup: &Setup,
    task: Task,
    shard: Option<(Shard, Job)>,
) -> Result<Status> {
    let page_file = flags.page.open()?;
    let reference = setup.sources.reference.as_ref().map(|reference| reference.source.to_string());
    let checker = setup.sources.grading.sources().last().map(Source::to_string);
    let seed = match task {
        Task::Search(plan, _) if plan.inputs != InputSource::Exhaustive => Some(plan.seed),
        _ => flags.seed.filter(|_| matches!(task, Task::Shrink(..))),
    };
    let setting = &Setting {
        solution: &setup.solution.to_string(),
        reference: reference.as_deref(),
        checker_program: checker.as_deref(),
        has_validator: !setup.sources.validators.is_empty(),
        seed,
        repeat: &format!("{} --replay", flags.command()),
        is_search: matches!(task, Task::Search(..)),
    };
    let (outcome, compile_error) = match build_and_run(flags, setup, &task, setting) {
        Ok(outcome) => (outcome, None),
        // Whatever Ctrl-C cut short, a script that reads the result gets one.
        Err(_) if run::interrupted() => (Outcome { interrupted: true, ..Outcome::default() }, None),
        Err(error) => (Outcome::default(), Some(error.downcast::<DoesNotCompile>()?.0)),
    };

    let context = Context {
        setting,
        outcome: &outcome,
        next: Some(next_steps(flags, setup)),
        is_verbose: flags.verbose,
    };
    let has_failed = outcome.counterexample.is_some() || compile_error.is_some();
    let json = Json::new(&outcome, setting);
    let (text, json) = match &compile_error {
        Some(message) => (
            report::stress::compile_error(setting.solution, message),
            json.with_compile_error(message),
        ),
        None => (report::stress::describe(&context), json),
    };
    if flags.format.json {
        let details = ShardDetails::new(&outcome.tally, setting, has_failed.then_some(&text));
        let stamp = |(part, job)| Stamp { part, command: Command::Stress, job, details };
        report::print_json(&json.with_stamp(shard.map(stamp)))?;
    } else {
        let caveat = |(part, _)| format!("This covers only shard {part} of the search.\n");
        report::print(&(text + &shard.map(caveat).unwrap_or_default()))?;
    }
    if let Some(file) = page_file {
        let spec = setup.premises.spec().map(|file| &file.spec);
        file.write(match &compile_error {
            Some(message) => html::compile_error(setting, message),
            None => html::search_page(
                &Context { is_verbose: true, ..context },
                spec,
                setup.sources.limits.cpu,
            ),
        })?;
    }
    let is_suspect = outcome.counterexample.as_ref().is_some_and(|found| found.is_suspect());
    Ok(Status::of_search(has_failed, is_suspect, outcome.interrupted))
}

/// The solution itself does not compile, which is a verdict. The text is the compiler's.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct DoesNotCompile(String);

fn build_and_run(
    flags: &StressFlags,
    setup: &Setup,
    task: &Task,
    setting: &Setting,
) -> Result<Outcome> {
    let (programs, mut built) = flags.build.programs(&setup.sources, &[&setup.solution])?;
    let solution = built.remove(0).map_err(|error| match error {
        BuildError::Compile { message, .. } => DoesNotCompile(message).into(),
        BuildError::Other(error) => error,
    })?;
    let progress = Progress::start();
    let running = Running {
        programs: &programs,
        solution: &solution,
        jobs: flags.jobs.count(),
        saved: Some(&Saved::new(flags.out.as_deref(), &setup.solution)),
        on_event: &|event| report::stress::event(event, &progress, setting),
    };
    let headers = [&solution]
        .into_iter()
        .chain(programs.all())
        .filter_map(|program| program.header.as_deref());
    precompile_during(headers.cloned().collect(), || setup.run(&running, task))
}

fn next_steps(flags: &StressFlags, setup: &Setup) -> NextSteps {
    // A debugger would run the solution outside the sandbox.
    let last_word = match (flags.build.sandbox, setup.solution.can_debug()) {
        (true, _) => " --sandbox",
        (_, true) => " --debug",
        _ => "",
    };
    let spec = setup.premises.spec();
    NextSteps {
        run: flags.run_command() + last_word,
        command: flags.command(),
        generator: setup.sources.generators.first().map(Source::to_string),
        can_sanitize: setup.solution.can_sanitize() && !flags.build.sanitize,
        is_packing_off: flags.cold.cold && spec.is_some_and(|file| file.spec.has_cases()),
        is_from_samples: spec.is_none() && setup.premises.is_format_inferred(),
        has_statement: setup.premises.statement_text.is_some(),
        is_format_inferred: setup.premises.is_format_inferred(),
        lacks_checker: setup.premises.fixed_part.is_some(),
        validity: match (spec, setup.sources.validators.first()) {
            (_, Some(validator)) => Some(format!("passes {validator}")),
            (Some(file), _) => Some(format!("keeps to {}", file.path.display())),
            _ => None,
        },
    }
}
