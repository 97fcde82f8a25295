//! The flag that splits a job, and the aspects of a job that `stress` and `judge` have in common.

use std::collections::BTreeMap;

use anyhow::Result;

use super::flags::BuildFlags;
use crate::judge::GradingPlan;
use crate::problem::CheckerChoice;
use crate::run::Limits;
use crate::shard::{Digest, Job, Shard};

#[derive(clap::Args)]
pub struct ShardFlag {
    /// Do only share I of N, counted from 1; `refute merge` joins the shares' --json results
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

/// A job with the rules by which solutions are built, run and checked.
pub fn job(grading: &GradingPlan, limits: Limits, build: &BuildFlags) -> Result<Job> {
    let Limits { cpu, memory, output, .. } = limits;
    let flags = Digest::default().text(format!("{:?} {}", build.flags, build.sanitize));
    Ok(Job::default()
        .with("checker or interactor", checking(grading)?)
        .with("limits", format_args!("{} {memory} {output}", cpu.as_secs_f64()))
        .with("compiler's flags", flags))
}

fn checking(grading: &GradingPlan) -> Result<Digest> {
    let GradingPlan {
        checker,
        fixed_part,
        is_protocol_stated,
        kind,
        is_checker_named,
        args,
        args_by_test,
        graders,
    } = grading;
    let checker = match checker {
        CheckerChoice::Builtin(_) if let Some(part) = fixed_part => format!("{:?}", part.stated),
        CheckerChoice::Builtin(builtin) => builtin.to_string(),
        CheckerChoice::Program(_, protocol) => format!("{protocol:?}"),
    };
    let kind = kind.with(kind.interactor().map(|(_, protocol)| (protocol, is_checker_named)));
    let settings = format!(
        "{:?}",
        (checker, is_protocol_stated, kind, args, BTreeMap::from_iter(args_by_test))
    );
    let mut graders = BTreeMap::from_iter(&graders.files).into_values().flatten();
    graders.try_fold(Digest::of_programs(grading.sources())?.text(settings), |digest, it| {
        digest.file(it)
    })
}
