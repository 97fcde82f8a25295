//! Divides a class's files into one submission for each student.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::listing::{Entry, Listing};
use super::names;
use crate::files;
use crate::problem::archive::is_zip;
use crate::program::{Project, Source};

/// A file with one of these endings, or with none, is taken for the teacher's own if it lies loose.
const TEACHERS_ENDINGS: [&str; 14] = [
    "txt", "md", "csv", "xlsx", "json", "toml", "yaml", "xml", "html", "spec", "in", "out", "ans",
    "sh",
];
const MOST_NAMED: usize = 4;

pub struct Submission {
    /// What its row is called: the student's name, where there is one.
    pub name: String,
    /// Its main file; or its name, if that is in a zip or was renamed by a course's site.
    pub path: String,
    /// The program, or why there is none.
    pub source: Result<Source, String>,
    /// The sources that it is built from, if they are several.
    pub parts: Vec<String>,
}

pub struct Roster {
    pub submissions: Vec<Submission>,
    /// Files that seem to be nobody's work.
    pub left_out: Vec<PathBuf>,
}

/// One student's files.
struct Work {
    name: String,
    /// Their number on the course's site, or else the name of their file or folder.
    id: String,
    entries: Vec<Entry>,
}

/// Whether a solution's name on the command line stands for submissions.
pub fn is_class(place: &Path) -> bool {
    place.is_dir() || is_zip(place)
}

/// The submissions in a folder or a zip, in natural order. At least one has a source.
pub fn submissions(class: &Path) -> Result<Roster> {
    let listing = Listing::of(class)?;
    let (mut works, mut left_out) = (Vec::new(), Vec::new());
    let is_named = listing.entries.iter().any(is_students);
    if !is_named && project(&listing.entries)?.is_plainly_one() && has_one_home(&listing.entries) {
        let name = files::name(&class.canonicalize()?.with_extension(""));
        works.push(Work { name, id: String::new(), entries: listing.entries.clone() });
    } else {
        divide(&listing.entries, 0, &mut works, &mut left_out)?;
    }
    ensure!(
        is_named
            || listing.entries.iter().any(|it| it.place.is_ok() && Project::is_source(&it.name)),
        "there are no source files in {}; if it holds tests, put --tests before it",
        class.display()
    );
    // Loose files, such as a setter's solutions, are nobody's in particular, and go by their paths.
    let is_single =
        |work: &Work| matches!(&work.entries[..], [only] if Project::is_source(&only.name));
    let is_loose = |work: &Work| work.entries[0].name.iter().count() == 1;
    let mut submissions = Vec::new();
    let go_by_path = !is_named && works.iter().all(is_single) && works.iter().any(is_loose);
    for work in &works {
        let is_shared = works.iter().filter(|it| it.name == work.name).count() > 1;
        let name =
            if is_shared { format!("{} ({})", work.name, work.id) } else { work.name.clone() };
        let mut submission = work.submission(name, class)?;
        if go_by_path {
            submission.name.clone_from(&submission.path);
        }
        submissions.push(submission);
    }
    Ok(Roster { submissions, left_out: left_out.iter().map(|it| class.join(it)).collect() })
}

fn is_students(entry: &Entry) -> bool {
    entry.name.iter().any(|part| names::student(&part.to_string_lossy()).is_some())
}

/// Whether some source lies at the top, so that the top is not just a folder of folders.
fn has_one_home(entries: &[Entry]) -> bool {
    entries.iter().any(|it| it.name.iter().count() == 1 && Project::is_source(&it.name))
}

fn project(entries: &[Entry]) -> Result<Project> {
    Project::read(entries.iter().filter_map(|it| Some((&*it.name, &**it.place.as_ref().ok()?))))
}

/// Divides `entries`, whose names agree in their first `depth` parts, by the next part.
fn divide(
    entries: &[Entry],
    depth: usize,
    works: &mut Vec<Work>,
    left_out: &mut Vec<PathBuf>,
) -> Result<()> {
    let part = |entry: &Entry| {
        entry.name.iter().nth(depth).unwrap_or_default().to_string_lossy().into_owned()
    };
    let first = works.len();
    for group in entries.chunk_by(|a, b| part(a) == part(b)) {
        let (own, is_folder) = (part(&group[0]), group[0].name.iter().count() > depth + 1);
        if let Some(names::Student { name, id, file }) = names::student(&own) {
            let renamed = group.iter().map(|it| Entry {
                name: [file.as_ref()].into_iter().chain(it.name.iter().skip(depth + 1)).collect(),
                place: it.place.clone(),
            });
            match works.iter_mut().find(|it| it.name == name && it.id == id) {
                Some(work) => work.entries.extend(renamed),
                None => works.push(Work {
                    name: name.into(),
                    id: id.into(),
                    entries: renamed.collect(),
                }),
            }
        } else if is_folder && holds_several(group, &own, group.len() == entries.len())? {
            // A folder that holds everything adds nothing to a name.
            let before = works.len();
            divide(group, depth + 1, works, left_out)?;
            for work in works[before..].iter_mut().filter(|_| group.len() < entries.len()) {
                if !group.iter().any(is_students) {
                    work.name = format!("{own}/{}", work.name);
                }
            }
        } else if group.iter().all(is_teachers) && (!is_folder || holds_tests(group)) {
            left_out.extend(group.iter().map(|it| it.name.clone()));
        } else {
            let name =
                if is_folder { own.strip_suffix(".zip").unwrap_or(&own) } else { stem(&own) };
            // What lies beside a student's source, such as a report, is theirs too.
            let has_source =
                |entries: &[Entry]| entries.iter().any(|it| Project::is_source(&it.name));
            let is_theirs =
                |it: &&mut Work| it.name == name && !(has_source(&it.entries) && has_source(group));
            match works[first..].iter_mut().find(is_theirs) {
                Some(work) => work.entries.extend_from_slice(group),
                None => {
                    works.push(Work { name: name.into(), id: own.clone(), entries: group.into() })
                }
            }
        }
    }
    Ok(())
}

/// Whether a folder or zip holds the work of several people, or several programs to judge apart.
fn holds_several(entries: &[Entry], name: &str, is_alone: bool) -> Result<bool> {
    let project = project(entries)?;
    let may_divide = is_alone || !name.ends_with(".zip");
    Ok(entries.iter().any(is_students)
        || may_divide && project.main().is_none() && !project.programs().is_empty())
}

/// A file's name without its ending, and in `ann.py.txt` without both.
fn stem(name: &str) -> &str {
    let bare = name.rsplit_once('.').map_or(name, |it| it.0);
    if Project::is_source(bare.as_ref()) || bare.ends_with(".tar") { stem(bare) } else { bare }
}

fn is_teachers(Entry { name, place }: &Entry) -> bool {
    let is_usual =
        name.extension().is_none_or(|it| TEACHERS_ENDINGS.iter().any(|usual| it == *usual));
    let is_header = Project::is_code(name) && !Project::is_source(name);
    place.is_ok() && (is_usual || is_header) && !Project::is_source(&name.with_extension(""))
}

/// A folder of text files is a student's, unless it has numbered files or headers.
fn holds_tests(entries: &[Entry]) -> bool {
    let is_test = |name: &Path| name.extension().is_some_and(|it| it == "in");
    let is_numbered = |name: &Path| files::name(name).contains(|c: char| c.is_ascii_digit());
    entries.iter().any(|it| is_test(&it.name) || Project::is_code(&it.name))
        || entries.iter().filter(|it| is_numbered(&it.name)).count() > 1
}

impl Work {
    fn submission(&self, name: String, class: &Path) -> Result<Submission> {
        let project = project(&self.entries)?;
        let Some(main) = project.main() else {
            let source = Err(self.why_none(&project.programs()));
            return Ok(Submission { path: name.clone(), name, source, parts: Vec::new() });
        };
        let own = class.join(main);
        let is_as_named = self.entries.iter().any(|it| it.place.as_ref() == Ok(&own));
        let path = if is_as_named { own.display().to_string() } else { name.clone() };
        let source = match is_as_named && self.id == files::name(main) {
            // A loose file may share a header with the others.
            true => Source::file(&own)?.foreign(),
            false => project
                .source(main, path.clone())
                .with_context(|| format!("cannot copy the work of {name}"))?,
        };
        let sources = project.parts(main).into_iter().filter(|it| Project::is_source(it));
        let parts = Vec::from_iter(sources.map(files::name));
        let parts = if parts.len() > 1 { parts } else { Vec::new() };
        Ok(Submission { name, path, source: Ok(source), parts })
    }

    fn why_none(&self, programs: &[&Path]) -> String {
        if !programs.is_empty() {
            let names = Vec::from_iter(programs.iter().map(|it| files::name(it))).join(", ");
            return format!("there are several programs, and none is called main: {names}");
        }
        let describe = |Entry { name, place }: &Entry| {
            let (file, bare) = (files::name(name), name.with_extension(""));
            match place {
                Err(why) if file.is_empty() => format!("the folder {why}"),
                Err(why) => format!("{file} {why}"),
                _ if Project::is_source(&bare) => {
                    format!("{file} should be called {}", files::name(&bare))
                }
                _ if Project::is_source(name) => format!("{file} is too large for a source file"),
                _ => format!("{file} is not a source file"),
            }
        };
        Vec::from_iter(self.entries.iter().take(MOST_NAMED).map(describe)).join("; ")
    }
}
