//! Reads a student's name out of the name that Moodle or Canvas gives to a file or a folder.

pub struct Student<'a> {
    pub name: &'a str,
    /// Tells apart two students of one name.
    pub id: &'a str,
    /// What the student called the file, unless this is their folder.
    pub file: String,
}

pub fn student(text: &str) -> Option<Student<'_>> {
    moodle(text).or_else(|| canvas(text))
}

fn is_id(word: &str) -> bool {
    word.len() >= 3 && is_number(word)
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
    let (name, rest) = text.split_once('_')?;
    let (id, rest) = rest
        .strip_prefix("LATE_")
        .or(rest.strip_prefix("late_"))
        .unwrap_or(rest)
        .split_once('_')?;
    let file = match rest.split_once('_') {
        Some((upload, file)) if is_id(upload) => file,
        _ => ["text.html", "link.html"].contains(&rest).then_some(rest)?,
    };
    let (stem, ending) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    let stem = stem.rsplit_once('-').filter(|(_, count)| is_number(count)).map_or(stem, |it| it.0);
    is_id(id).then(|| Student { name, id, file: format!("{stem}{ending}") })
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
            ("hw_2024_01_ann.py", None),
            ("ann_lee.py", None),
        ] {
            let found = super::student(text);
            assert_eq!(found.as_ref().map(|it| (it.name, &*it.file)), expected, "{text}");
        }
    }
}
