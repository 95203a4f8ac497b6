//! Everything that can go wrong, in words for the player or the sysop.

use thiserror::Error;

/// Why a file is not a story that can be played.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum StoryError {
    /// It is something else.
    #[error("this is not a Z-machine story file (versions 1 to 8, or a Blorb holding one)")]
    NotAStory,
    /// It is for another virtual machine.
    #[error("this is a Glulx story; only Z-machine stories (.z1 to .z8, .zblorb) can be played")]
    Glulx,
    /// It is a Blorb of pictures or sounds alone.
    #[error("this Blorb file holds no Z-machine story")]
    NoStoryInBlorb,
    /// It is shorter than its header says.
    #[error("the story is cut short, at {found} of {expected} bytes; copy it again in binary mode")]
    Truncated { expected: usize, found: usize },
    /// It makes no sense.
    #[error("the story file is damaged: {0}")]
    Damaged(&'static str),
}

/// Why a saved game or a snapshot cannot be used.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum SaveError {
    /// It is something else.
    #[error("this is not a saved game")]
    NotASave,
    /// It belongs to this other story.
    #[error("this game was saved from another story or release ({release}, serial {serial})")]
    OtherStory { release: u16, serial: String },
    /// It is a snapshot in this later format.
    #[error("this game was saved by a newer version of the program (format {0})")]
    Newer(u16),
    /// It makes no sense.
    #[error("the saved game is damaged: {0}")]
    Damaged(&'static str),
}

/// Why a file gives no picture sizes.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("this is not a usable picture file (.mg1, .eg1, .cg1 or Blorb): {0}")]
pub struct PictureError(pub(crate) &'static str);

/// A story did something impossible.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the story {cause} (near address {address:#x})")]
pub struct Fault {
    /// What it did.
    pub cause: Cause,
    /// Where in the story file.
    pub address: u32,
}

/// What a story did wrong. Each message follows the words "the story".
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    #[error("divided by zero")]
    DivisionByZero,
    #[error("read beyond the end of its memory")]
    BadRead,
    #[error("wrote outside its writable memory")]
    BadWrite,
    #[error("jumped outside its memory")]
    BadJump,
    #[error("ran an instruction that does not exist")]
    BadInstruction,
    #[error("called something that is not a routine")]
    BadCall,
    #[error("used an object that does not exist")]
    BadObject,
    #[error("used an attribute that does not exist")]
    BadAttribute,
    #[error("used a property that the object lacks")]
    BadProperty,
    #[error("used a window that does not exist")]
    BadWindow,
    #[error("threw to a routine that had already returned")]
    BadThrow,
    #[error("ran out of stack, probably by endless recursion")]
    StackOverflow,
    #[error("nested its output to memory more than 16 deep")]
    StreamsTooDeep,
    #[error("printed a text that has no end")]
    EndlessText,
    #[error("seems to be in an endless loop: it ran far too long without asking for input")]
    EndlessLoop,
}
