//! Drop files: how a BBS tells a door who is calling.
//!
//! [`read`] finds a drop file on disk and [`parse`] turns any of the six formats into
//! one [`Caller`]. [`DropFile::grant_minutes`] hands bonus time back to the BBS, and
//! [`write()`] makes a drop file for a door that we host.

mod caller;
mod disk;
mod error;
mod fields;
mod format;
mod formats;
mod grant;
mod handoff;

pub use caller::Caller;
pub use disk::{DropFile, read};
pub use error::Error;
pub use format::{Format, UnknownFormat};
pub use formats::{parse, write};
pub use grant::Grant;
pub use handoff::{Channel, Handoff};
