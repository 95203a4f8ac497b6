//! The word lists that callers choose among.

use std::sync::Arc;

use kit::Setup;

use crate::words::WordList;

pub const STANDARD_FILE: &str = "words.txt";
pub const BUILT_IN: &str = include_str!("../content/words.txt");
const MAX_LISTS: usize = 32;
/// What editors and packagers leave beside a word list.
const LEFTOVERS: [&str; 7] = ["~", ".bak", ".swp", ".orig", ".md", ".diz", ".aff"];

#[derive(Clone, Debug)]
pub struct Library {
    /// The only list whose games are ranked.
    pub standard: Arc<WordList>,
    /// The others, by the name of their file.
    pub others: Vec<(String, Arc<WordList>)>,
}

impl Library {
    /// Reads every list in the door's folder.
    pub fn load(setup: &mut Setup) -> Self {
        let (mut standard, mut others) = (None, Vec::new());
        let files = setup.folder.list().into_iter().map(|file| file.name);
        for name in files.filter(|name| is_list(name)) {
            if standard.is_none() && name.eq_ignore_ascii_case(STANDARD_FILE) {
                standard = read(setup, &name);
            } else if others.len() == MAX_LISTS {
                let why = format!("not used: there can be only {MAX_LISTS} other word lists");
                setup.warn(&name, None, why);
            } else {
                others.extend(read(setup, &name).map(|list| (name, list)));
            }
        }
        let standard = standard.unwrap_or_else(|| {
            let built_in = WordList::parse(BUILT_IN.as_bytes());
            Arc::new(built_in.expect("the built-in list has words").0)
        });
        Self { standard, others }
    }

    /// Where a list is among [`Library::others`].
    pub fn position(&self, name: &str) -> Option<usize> {
        self.others.iter().position(|(other, _)| other == name)
    }
}

fn is_list(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let leftover = LEFTOVERS.iter().any(|end| name.ends_with(end));
    !(leftover || name.starts_with(['.', '#']) || name.starts_with("readme"))
}

fn read(setup: &mut Setup, name: &str) -> Option<Arc<WordList>> {
    let bytes = setup.folder.read(name, WordList::MAX_BYTES);
    let parsed = bytes
        .map_err(|error| error.to_string())
        .and_then(|bytes| WordList::parse(&bytes));
    match parsed {
        Ok((list, skipped)) => {
            if let Some(skipped) = skipped {
                setup.warn(name, Some(skipped.first_line), skipped.to_string());
            }
            Some(Arc::new(list))
        }
        Err(why) => {
            setup.warn(name, None, format!("not used as a word list: {why}"));
            None
        }
    }
}
