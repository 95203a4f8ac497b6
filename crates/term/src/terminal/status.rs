//! The time left and the number of watchers, as a title bar shows them.

use crate::Key;

/// Sends watchers away. So does Ctrl-W, which no screen asks for because browsers keep it.
pub(super) const DISMISS: Key = Key::Ctrl('e');

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Status {
    pub minutes: Option<u64>,
    pub watchers: usize,
    pub may_refuse: bool,
}

impl Status {
    /// The fullest wording that fits in `width`. Being watched matters more than the time.
    pub(super) fn text(self, width: usize) -> String {
        let count = self.watchers;
        let (watchers, brief) = match count {
            0 => (String::new(), String::new()),
            _ if self.may_refuse => (
                format!("{count} watching (^E ends)"),
                format!("{count} watch ^E"),
            ),
            _ => ("Sysop watching".to_owned(), "Watched".to_owned()),
        };
        let wordings = match self.minutes {
            None => vec![watchers, brief],
            Some(minutes) if count == 0 => vec![
                format!("{minutes} min left"),
                format!("{minutes} min"),
                format!("{minutes}m"),
            ],
            Some(minutes) => vec![
                format!("{watchers} · {minutes} min"),
                format!("{brief} {minutes}m"),
                brief,
            ],
        };
        let fitting = wordings
            .into_iter()
            .find(|text| text.chars().count() <= width);
        fitting.unwrap_or_default()
    }
}
