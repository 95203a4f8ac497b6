//! A Z-machine for versions 1 to 8, to Standard 1.1, with no I/O and no clock.
//!
//! A [`Story`] is parsed once and shared. Each player has a [`Machine`], which draws on the
//! host's [`Screen`] and runs for a bounded slice, then says what it needs in a [`Request`].
//!
//! ```
//! use doorsrv_zmachine::{Key, Machine, Options, Request, Screen, Story};
//! # use std::{error::Error, sync::Arc};
//!
//! fn play(file: Vec<u8>, screen: &mut dyn Screen) -> Result<(), Box<dyn Error>> {
//!     let story = Arc::new(Story::parse(file)?);
//!     let mut machine = Machine::new(story, Options::default());
//!     loop {
//!         match machine.run(100_000, screen) {
//!             Request::SliceUsed | Request::Paused | Request::Stream(..) => {}
//!             Request::Line(_) => machine.enter_line("look", Key::Enter),
//!             Request::Key(_) => machine.press_key(Key::Enter),
//!             Request::Quit => return Ok(()),
//!             Request::Fault(fault) => return Err(fault.into()),
//!             _files => machine.cancel(),
//!         }
//!     }
//! }
//! ```

#[cfg(feature = "assembler")]
pub mod assembler;
mod blorb;
mod code;
mod dictionary;
mod difference;
mod error;
mod header;
mod iff;
mod journal;
mod machine;
mod memory;
mod objects;
mod opcode;
mod options;
mod pictures;
mod property_index;
mod quetzal;
mod random;
mod request;
mod screen;
mod stack;
mod story;
mod text;
mod zscii;

pub use error::{Cause, Fault, PictureError, SaveError, StoryError};
pub use machine::Machine;
pub use options::{Capabilities, Options, Seed, Traces};
pub use pictures::{Pictures, Size};
pub use quetzal::saved_prompt;
pub use request::{DataFile, KeyRequest, LineRequest, Request, Stream, Undone};
pub use screen::{
    Colour, Flow, Op, Picture, Printed, Progress, Screen, Status, Style, Window, true_colour,
};
pub use story::{Known, Scoring, Story, StoryFile};
pub use zscii::{Charset, Key};
