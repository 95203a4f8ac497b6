//! Installing a DOS door: unpacking it, finding out how it is run, and writing its set-up files.
//!
//! [`Package::open`] reads an archive or a folder into memory. [`Package::plan`] sets the door up
//! there, by a recipe, a Synchronet `install-xtrn.ini` or a guess. The disk is not touched before
//! [`Plan::write`].
//!
//! The door is set up to find its own folder as `C:\`, its drop file in `D:\`, and its caller on
//! COM1.

mod archive;
mod batch;
mod control;
mod door;
mod error;
mod folder;
mod guess;
mod ini;
mod old_paths;
mod package;
mod plan;
mod program;
mod recipes;
mod tree;
mod unpack;
mod write;

pub use batch::drop_name;
pub use door::{Door, Runtime, Site};
pub use error::Error;
pub use package::Package;
pub use plan::Plan;
pub use tree::REPLACED;
pub use write::{Maker, Written};
