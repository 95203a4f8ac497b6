//! What a caller's program needs to know to offer the right keyboard, and things to tap.

use serde::Serialize;

/// What the caller is expected to type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Typing {
    /// Single keys, for which buttons will do.
    #[default]
    Keys,
    Text,
    /// A password.
    Secret,
}

/// The state of the screen, beyond its characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Hints {
    pub typing: Typing,
    /// Whether somebody else's program has the terminal, and takes it to be 80x24 or more.
    pub hosted: bool,
    /// The column, row, width and height in the window of each place that takes a click.
    pub buttons: Vec<[usize; 4]>,
}
