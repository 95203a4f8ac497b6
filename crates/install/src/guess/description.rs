//! What a door says about itself.

use crate::tree::{Tree, stem_and_extension};

/// A title and a blurb: the first two lines of FILE_ID.DIZ that have words, without their frames.
pub(super) fn read(tree: &Tree) -> (Option<String>, Option<String>) {
    let text = tree.text("FILE_ID.DIZ").unwrap_or_default();
    let mut lines = text.lines().filter_map(words);
    (lines.next(), lines.next())
}

fn words(line: &str) -> Option<String> {
    let line = text::clean(&line.replace(|ch: char| !ch.is_ascii_graphic(), " "));
    let line = line.trim_start_matches(|ch: char| !ch.is_ascii_alphanumeric());
    let line = line.trim_end_matches(|ch: char| !ch.is_ascii_alphanumeric() && ch != ')');
    (line.matches(char::is_alphabetic).count() >= 3).then(|| line.to_owned())
}

/// The file that most likely tells the sysop how to run the door.
pub(super) fn manual<'a>(tree: &'a Tree, program: &str) -> Option<&'a str> {
    let stems = ["SYSOP", "INSTALL", stem_and_extension(program).0, "README"];
    stems.into_iter().find_map(|wanted| {
        let mut names = tree.top_files().map(|(name, _)| name);
        names.find(|name| {
            let (stem, extension) = stem_and_extension(name);
            stem == wanted && matches!(extension, "DOC" | "TXT" | "1ST" | "NOW" | "MD" | "ME")
        })
    })
}
