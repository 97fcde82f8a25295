//! Carries the groups' limits into a package's input validator.

use anyhow::Result;
use refute_generators::Strictness;

use super::{Package, numbered, safe_name};
use crate::problem::{Group, Problem, SpecFile, Test};
use crate::text;

/// The source of a validator that knows the spec, and the limits of each group.
pub(super) fn validator(problem: &Problem, whole: &SpecFile) -> Result<String> {
    let mut specs = Vec::new();
    for (label, group) in labelled(problem) {
        specs.push((label, group.spec(whole)?.spec));
    }
    Ok(whole.spec.standalone_validator(&specs))
}

/// The arguments with which that validator holds `members`, the tests in a group's folder, to the
/// group's limits. There are none if it has no limits.
pub(super) fn arguments(
    package: &mut Package,
    problem: &Problem,
    group: &Group,
    members: &[&Test],
) -> Result<Option<[String; 2]>> {
    let label = labelled(problem).find(|(_, other)| other.name == group.name);
    let (Some((label, _)), Some(whole)) = (label, problem.load_spec()?) else { return Ok(None) };
    let spec = group.spec(&whole)?.spec;
    // The folder may repeat the tests of groups that this one depends on.
    for test in members.iter().filter(|test| !test.groups.contains(&group.name)) {
        if spec.validate(&text::read_test(&test.input)?, Strictness::Strict).is_err() {
            package.warn(format!(
                "the validator does not check the limits of the group `{}`, as that depends on the test {}, which breaks them",
                group.name, test.name
            ));
            return Ok(None);
        }
    }
    Ok(Some(["--group".into(), label]))
}

/// Each group that has limits, after a name for it that is one plain word.
fn labelled(problem: &Problem) -> impl Iterator<Item = (String, &Group)> {
    let limited = numbered(&problem.groups).filter(|(_, group)| group.has_limits());
    limited.map(|(number, group)| (format!("{number}-{}", safe_name(&group.name)), group))
}
