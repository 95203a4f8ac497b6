//! Text as people save and type it: files in any common encoding, the IBM PC's
//! character set, and names that are safe to show to someone else.

mod bounded;
pub mod cp437;
mod file;
mod name;
mod shorten;
pub mod windows1252;

pub use bounded::read_bounded;
pub use file::{decode, decode_dos, decode_raw};
pub use name::{ascii, clean, compose, fit, fold, is_narrow, straighten};
pub use shorten::{shorten, shorten_remark, whole_words};
