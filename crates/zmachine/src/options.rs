//! The settings that the host chooses for one machine.

use std::sync::Arc;

use crate::Pictures;
use crate::opcode::Opcode;

/// The settings of one machine.
#[derive(Clone, Debug)]
pub struct Options {
    /// What the screen can do.
    pub capabilities: Capabilities,
    /// Where random numbers come from.
    pub seed: Seed,
    /// Pictures from a file of their own, in place of those in the story's Blorb.
    pub pictures: Option<Arc<Pictures>>,
    /// The most turns that can be undone; 0 turns undo off.
    pub undo_slots: usize,
    /// Older turns are dropped while undo takes more memory than this. The last one stays.
    pub undo_bytes: usize,
    /// The header's interpreter number. By default it is 6 in version 6, and otherwise 1.
    pub interpreter: Option<u8>,
    /// Carry on after the faults that allow it: a bad read gives 0 and a bad write is dropped.
    pub ignore_errors: bool,
    /// Tell a story that asks that it is a pirate copy.
    pub pirated: bool,
    /// Set the Tandy bit, in version 3.
    pub tandy: bool,
    /// Read the commands `g`, `x` and `z` as `again`, `examine` and `wait`.
    pub expand_abbreviations: bool,
    /// A story that spends this much budget without taking input is ended as an endless loop.
    pub patience: Option<u64>,
    /// What to report of the story's work on objects.
    pub traces: Traces,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            capabilities: Capabilities::default(),
            seed: Seed::Entropy(0),
            pictures: None,
            undo_slots: 25,
            undo_bytes: 16 * 1024,
            interpreter: None,
            ignore_errors: false,
            pirated: false,
            tandy: false,
            expand_abbreviations: false,
            patience: Some(2_000_000_000),
            traces: Traces::default(),
        }
    }
}

/// Where random numbers come from. The generator is Frotz's either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seed {
    /// Random bits from the host. Every restart draws a new seed from them.
    Entropy(u64),
    /// The player's choice, as with Frotz's `-s`. Every restart goes back to it.
    Fixed(u32),
}

/// Debugging reports, sent as [`Op::Trace`](crate::Op::Trace). Any of them slows the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traces {
    /// `set_attr` and `clear_attr`.
    pub attribute_writes: bool,
    /// `test_attr`.
    pub attribute_tests: bool,
    /// `insert_obj` and `remove_obj`.
    pub object_moves: bool,
    /// `jin`, `get_parent`, `get_child` and `get_sibling`.
    pub object_lookups: bool,
}

impl Traces {
    pub(crate) fn cover(self, opcode: Opcode) -> bool {
        use Opcode::*;
        match opcode {
            SetAttr | ClearAttr => self.attribute_writes,
            TestAttr => self.attribute_tests,
            InsertObj | RemoveObj => self.object_moves,
            Jin | GetParent | GetChild | GetSibling => self.object_lookups,
            _ => false,
        }
    }
}

/// What the story is told of the screen. Sound, the mouse and menus are never offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// The width. The story is told 255 at most.
    pub columns: u16,
    /// The height. The story is told 255 at most, which means that there is no paging.
    pub rows: u16,
    /// Colours can be shown.
    pub colour: bool,
    /// Bold and italic can be shown.
    pub styles: bool,
    /// Input can time out.
    pub timed_input: bool,
    /// Font 3, of lines and runes, can be shown.
    pub graphics_font: bool,
    /// The default foreground, numbered as in [`Colour::Standard`](crate::Colour::Standard).
    pub foreground: u8,
    /// The default background.
    pub background: u8,
    /// The highest character that can be printed and typed.
    pub highest_char: char,
}

impl Default for Capabilities {
    fn default() -> Self {
        Self {
            columns: 80,
            rows: 24,
            colour: false,
            styles: false,
            timed_input: true,
            graphics_font: false,
            foreground: 9,
            background: 2,
            highest_char: '\u{ffff}',
        }
    }
}
