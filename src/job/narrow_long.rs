//! Finds out whether a solution that passes here needs its `long` to have 64 bits. On Windows,
//! which Codeforces judges on, it has 32.

use std::time::Duration;

use crate::files;
use crate::judge::{BuiltReference, Programs};
use crate::program::{self, portability};
use crate::stress::{self, Guidance, InputSource, SearchPlan, Tester};

const SEARCH_TIME: Duration = Duration::from_secs(1);

/// Searches for an input on which a copy with a narrow `long` differs from the solution. The
/// search's result stands without this, so a copy that does not build is passed over.
pub fn warning(tester: &Tester, seed: u64) -> Option<String> {
    let (source, programs) = (&tester.solution.source, tester.programs);
    // The copy has to reach the solution's headers, which would open its folder to a sandboxed build.
    if programs.options.sandbox {
        return None;
    }
    let (line, code) = portability::with_narrow_long(source)?;
    let folder = files::temporary_folder("long").ok()?;
    let path = folder.path().join(source.path()?.file_name()?);
    files::write_new(&path, code.as_bytes()).ok()?;
    let mut options = programs.options.clone();
    options.include_dirs.extend(std::path::absolute(source.path()?).ok()?.parent().map(Into::into));
    let narrow = program::build(&source.clone().moved_to(path), &options).ok()?;
    let programs = Programs {
        reference: Some(BuiltReference::Program(tester.solution.clone())),
        other_references: Vec::new(),
        grading: programs.grading.clone(),
        validators: programs.validators.clone(),
        generators: programs.generators.clone(),
        options,
        ..*programs
    };
    let mut second = Tester::new(&programs, &narrow, tester.premises, tester.jobs);
    second.guidance = Guidance::Off;
    let mut plan = SearchPlan::new(seed, SEARCH_TIME);
    if !programs.generators.is_empty() {
        plan.inputs = InputSource::Generators;
    }
    stress::find(&second, plan, &[]).ok()?.counterexample?;
    Some(format!(
        "{source}:{line}: the solution fails where `long` has 32 bits, as on Codeforces; write `long long`"
    ))
}
