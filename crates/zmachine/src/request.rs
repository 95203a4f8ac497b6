//! What the machine needs from the host when it stops.

use crate::{Fault, Key};

/// Why [`Machine::run`](crate::Machine::run) returned.
///
/// A request for input or a file is repeated by every `run` until it is answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// The budget is spent. Run again, after others have had their turn.
    SliceUsed,
    /// The screen asked for a pause. Run again when it is over.
    Paused,
    /// Answer with `enter_line` or `time_out`.
    Line(LineRequest),
    /// Answer with `press_key` or `time_out`.
    Key(KeyRequest),
    /// Store this Quetzal file. Answer with `saved` or `cancel`.
    Save(Vec<u8>),
    /// Find a Quetzal file. Answer with `restore` or `cancel`.
    Restore,
    /// Store these bytes in an auxiliary file. Answer with `saved` or `cancel`.
    SaveData(DataFile, Vec<u8>),
    /// Find an auxiliary file. Answer with `restore_data` or `cancel`.
    RestoreData(DataFile),
    /// A stream was turned on or off. This comes once and needs no answer; a transcript that
    /// cannot be opened is refused with `set_transcript(false)`.
    Stream(Stream, bool),
    /// The story is over. Only `restart`, `restore` or `undo` makes the machine run again.
    Quit,
    /// The story did something impossible, and is over as after `Quit`.
    Fault(Fault),
}

/// The story wants a line of input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineRequest {
    /// The most characters that fit, `text` included.
    pub max_len: usize,
    /// The line so far, which the player may edit. Unless `resumed`, the story supplied it
    /// and has printed it itself.
    pub text: String,
    /// This is the same read as before `time_out`, and `text` is what was given to that.
    /// If the timer routine printed anything, the host shows the line again.
    pub resumed: bool,
    /// Call `time_out` after this many tenths of a second.
    pub timeout: Option<u16>,
    /// The keys other than Enter that end the line.
    pub terminators: Vec<Key>,
}

/// The story wants one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyRequest {
    /// This is the same read as before `time_out`.
    pub resumed: bool,
    /// Call `time_out` after this many tenths of a second.
    pub timeout: Option<u16>,
}

/// A file in which a story keeps data of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataFile {
    /// The story's name for it, cut down to at most 32 of `a-z`, `0-9`, `-` and `_`, and then
    /// `.aux`. It is never a path.
    pub name: String,
    /// Whether the story wants the player to confirm the name.
    pub prompt: bool,
}

/// The streams that need a file. The host supplies all input, so it records and plays back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Output stream 2: see [`Screen::transcribe`](crate::Screen::transcribe).
    Transcript,
    /// Output stream 4: a record of the player's input.
    Record,
    /// Input stream 1: input comes from such a record.
    Playback,
}

/// What [`Machine::undo`](crate::Machine::undo) did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undone {
    /// There was nothing to undo, and nothing changed.
    Nothing,
    /// The machine waits at the previous prompt again. The story prints nothing.
    ToPrompt,
    /// The story keeps its own undo. It goes on from there, and says so itself.
    ByStory,
}
