//! The crate through its public interface.

mod damage;
mod disk;
mod fixtures;
mod grants;
mod quirks;
mod writing;
