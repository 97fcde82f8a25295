//! Divides a class's files into one submission for each student.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::listing::{Entry, Listing};
use super::names::{Namings, Student};
use crate::files;
use crate::problem::archive::is_zip;
use crate::program::{Project, Source};

/// A file with one of these endings, or with none, is taken for the teacher's own if it lies loose.
const TEACHERS_ENDINGS: [&str; 14] = [
    "txt", "md", "csv", "xlsx", "json", "toml", "yaml", "xml", "html", "spec", "in", "out", "ans",
    "sh",
];
const TEACHERS_FOLDERS: [&str; 6] = ["tests", "samples", "data", "include", "input", "output"];
const CODE_SIGNS: [&str; 4] = ["main(", "print(", "input(", "console.log("];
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
    let namings = Namings::of(
        listing.entries.iter().flat_map(|it| it.name.iter().flat_map(|it| it.to_str())),
    );
    let mut division = Division { namings, works: Vec::new(), left_out: Vec::new() };
    let is_named = division.has_names(&listing.entries);
    if !is_named && project(&listing.entries)?.is_plainly_one() && has_one_home(&listing.entries) {
        let name = files::name(&class.canonicalize()?.with_extension(""));
        division.works.push(Work { name, id: String::new(), entries: listing.entries.clone() });
    } else {
        division.divide(&listing.entries, 0)?;
    }
    let Division { works, left_out, .. } = division;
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

/// Whether some source lies at the top, so that the top is not just a folder of folders.
fn has_one_home(entries: &[Entry]) -> bool {
    entries.iter().any(|it| it.name.iter().count() == 1 && Project::is_source(&it.name))
}

fn project(entries: &[Entry]) -> Result<Project> {
    Project::read(entries.iter().filter_map(|it| Some((&*it.name, &**it.place.as_ref().ok()?))))
}

struct Division {
    namings: Namings,
    works: Vec<Work>,
    left_out: Vec<PathBuf>,
}

impl Division {
    /// Divides `entries`, whose names agree in their first `depth` parts, by the next part.
    fn divide(&mut self, entries: &[Entry], depth: usize) -> Result<()> {
        let part = |it: &Entry| {
            it.name.iter().nth(depth).unwrap_or_default().to_string_lossy().into_owned()
        };
        let first = self.works.len();
        for group in entries.chunk_by(|a, b| part(a) == part(b)) {
            let (own, is_folder) = (part(&group[0]), group[0].name.iter().count() > depth + 1);
            let is_alone = group.len() == entries.len();
            if let Some(student) = self.namings.student(&own) {
                self.add_named(student, group, depth);
            } else if is_folder && self.holds_several(group, &own, is_alone)? {
                let before = self.works.len();
                self.divide(group, depth + 1)?;
                // A folder that holds everything adds nothing to a name.
                if !is_alone && !self.has_names(group) {
                    self.works[before..]
                        .iter_mut()
                        .for_each(|it| it.name = format!("{own}/{}", it.name));
                }
            } else if group.iter().all(is_teachers)
                && (!is_folder || is_teachers_folder(&own, group))
            {
                self.left_out.extend(group.iter().map(|it| it.name.clone()));
            } else {
                let name =
                    if is_folder { own.strip_suffix(".zip").unwrap_or(&own) } else { stem(&own) };
                // What lies beside a student's source, such as a report, is theirs too.
                let has_source =
                    |entries: &[Entry]| entries.iter().any(|it| Project::is_source(&it.name));
                let is_theirs = |it: &&mut Work| {
                    it.name == name && !(has_source(&it.entries) && has_source(group))
                };
                match self.works[first..].iter_mut().find(is_theirs) {
                    Some(work) => work.entries.extend_from_slice(group),
                    None => self.works.push(Work {
                        name: name.into(),
                        id: own.clone(),
                        entries: group.into(),
                    }),
                }
            }
        }
        Ok(())
    }

    fn add_named(&mut self, Student { name, id, file }: Student, entries: &[Entry], depth: usize) {
        let renamed = entries.iter().map(|it| Entry {
            name: [file.as_ref()].into_iter().chain(it.name.iter().skip(depth + 1)).collect(),
            place: it.place.clone(),
        });
        match self.works.iter_mut().find(|it| it.name == name && it.id == id) {
            Some(work) => work.entries.extend(renamed),
            None => self.works.push(Work {
                name: name.into(),
                id: id.into(),
                entries: renamed.collect(),
            }),
        }
    }

    /// Whether a course's site has named any of these.
    fn has_names(&self, entries: &[Entry]) -> bool {
        let mut parts = entries.iter().flat_map(|it| &it.name);
        parts.any(|part| self.namings.student(&part.to_string_lossy()).is_some())
    }

    /// Whether a folder or zip holds the work of several people, or several programs to judge apart.
    fn holds_several(&self, entries: &[Entry], name: &str, is_alone: bool) -> Result<bool> {
        let project = project(entries)?;
        let is_one_persons = !is_alone && (name.ends_with(".zip") || project.has_one_main());
        Ok(self.has_names(entries) || !is_one_persons && project.programs().len() > 1)
    }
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
    let holds_code = |place: &PathBuf| {
        let text = name
            .extension()
            .is_some_and(|it| it == "txt")
            .then(|| files::read(place).ok())
            .flatten();
        text.is_some_and(|it| {
            CODE_SIGNS.iter().any(|sign| String::from_utf8_lossy(&it).contains(sign))
        })
    };
    (is_usual || is_header)
        && !Project::is_source(&name.with_extension(""))
        && place.as_ref().is_ok_and(|it| !holds_code(it))
}

fn is_teachers_folder(name: &str, entries: &[Entry]) -> bool {
    TEACHERS_FOLDERS.contains(&name)
        || entries.iter().any(|it| it.name.extension().is_some_and(|it| it == "in"))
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
            return format!("it is not clear which of these to run: {names}");
        }
        let describe = |Entry { name, place }: &Entry| {
            let (file, bare) = (files::name(name), name.with_extension(""));
            match place {
                Err(why) if file.is_empty() => format!("the folder {why}"),
                Err(why) => format!("{file} {why}"),
                _ if Project::is_source(&bare) => {
                    format!("{file} should be called {}", files::name(&bare))
                }
                _ if Project::is_source(name) => format!("{file} is empty, a link, or too large"),
                _ => format!("{file} is not a source file"),
            }
        };
        Vec::from_iter(self.entries.iter().take(MOST_NAMED).map(describe)).join("; ")
    }
}
