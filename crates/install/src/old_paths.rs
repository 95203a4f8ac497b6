//! Finding where a door used to be, from the paths in its settings.

use std::collections::BTreeSet;

use crate::tree::{Tree, stem_and_extension};

const LARGEST_SETTINGS: usize = 64 * 1024;
const MOST_PATHS: usize = 4;

/// Each full DOS path in a settings file that leads to a folder called `label`.
pub(crate) fn find(tree: &Tree, label: &str) -> Vec<String> {
    let mut found = BTreeSet::new();
    for (name, bytes) in tree.top_files() {
        let is_settings = matches!(stem_and_extension(name).1, "CFG" | "CTL" | "INI" | "DAT");
        if is_settings && bytes.len() <= LARGEST_SETTINGS {
            let is_in_path = |byte: &u8| byte.is_ascii_alphanumeric() || br":\._-~".contains(byte);
            let words = bytes.split(|byte| !is_in_path(byte));
            found.extend(words.filter_map(|word| up_to(word, label)));
        }
    }
    found.into_iter().take(MOST_PATHS).collect()
}

fn up_to(word: &[u8], label: &str) -> Option<String> {
    let word = str::from_utf8(word).ok()?.to_ascii_uppercase();
    let (before, path) = word.split_once(r":\")?;
    // D is the node's drive.
    let drive = (before.chars().last()).filter(|ch| ch.is_ascii_alphabetic() && *ch != 'D')?;
    let names: Vec<_> = path.split('\\').collect();
    let names = &names[..=names.iter().position(|name| *name == label)?];
    let is_folder = |name: &&str| (1..=8).contains(&name.len()) && !name.contains([':', '.']);
    (names.iter().all(is_folder)).then(|| format!(r"{drive}:\{}", names.join(r"\")))
}
