//! Reads a student's name out of the name that Moodle or Canvas gives to a file or a folder.

pub struct Student<'a> {
    pub name: &'a str,
    /// Tells apart two students of one name.
    pub id: &'a str,
    /// What the student called the file, unless this is their folder.
    pub file: String,
}

/// The namings that a class's files follow.
#[derive(Clone, Copy)]
pub struct Namings {
    has_canvas: bool,
}

impl Namings {
    /// A name such as `hw_2024_01_ann.py` fits Canvas's pattern by chance, but gives only one student.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut names = texts.filter_map(canvas).map(|it| it.name);
        Self { has_canvas: names.next().is_some_and(|first| names.any(|it| it != first)) }
    }

    pub fn student(self, text: &str) -> Option<Student<'_>> {
        moodle(text).or_else(|| canvas(text).filter(|_| self.has_canvas))
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit())
}

/// `Ann Lee_1234_assignsubmission_file_`, and after that any file's name.
fn moodle(text: &str) -> Option<Student<'_>> {
    let (who, rest) = text.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').unwrap_or((who, ""));
    Some(Student { name, id, file: rest.split_once('_').unwrap_or_default().1.into() })
}

/// `leeann_LATE_1234_56789_main-1.cpp`, where `LATE` may be missing and `-1` counts uploads.
fn canvas(text: &str) -> Option<Student<'_>> {
    let starts_id = |at: &usize| text[at + 1..].split('_').next().is_some_and(is_number);
    let (name, rest) = text.split_at(text.match_indices('_').map(|it| it.0).find(starts_id)?);
    let name = name.trim_end_matches("_LATE").trim_end_matches("_late");
    let (id, rest) = rest[1..].split_once('_')?;
    let file = match rest.split_once('_') {
        Some((upload, file)) if is_number(upload) => file,
        _ => ["text.html", "link.html"].contains(&rest).then_some(rest)?,
    };
    let (stem, ending) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    let stem = stem.rsplit_once('-').filter(|(_, count)| is_number(count)).map_or(stem, |it| it.0);
    Some(Student { name, id, file: format!("{stem}{ending}") })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_is_read_from_either_system_and_from_nothing_else() {
        for (text, expected) in [
            ("Zoë de_Wit_42_assignsubmission_file_", Some(("Zoë de_Wit", ""))),
            ("Ann_7_assignsubmission_file", Some(("Ann", ""))),
            ("Ann_7_assignsubmission_file_my_sol.py", Some(("Ann", "my_sol.py"))),
            ("leeann_1234_56789_util-2.h", Some(("leeann", "util.h"))),
            ("leeann_LATE_1234_56789_two_sum.py", Some(("leeann", "two_sum.py"))),
            ("leeann_1234_text.html", Some(("leeann", "text.html"))),
            ("o_neil_4_15_App.java", Some(("o_neil", "App.java"))),
            ("ann_lee.py", None),
        ] {
            let found = super::Namings { has_canvas: true }.student(text);
            assert_eq!(found.as_ref().map(|it| (it.name, &*it.file)), expected, "{text}");
        }
        let by_chance = ["hw_2024_01_ann.py", "hw_2024_02_bob.py"];
        assert!(super::Namings::of(by_chance.into_iter()).student(by_chance[0]).is_none());
    }
}
