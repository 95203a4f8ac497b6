//! The interactive fiction door.
