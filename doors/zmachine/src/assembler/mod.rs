//! A small assembler, with which tests make stories of any version.
//!
//! A line holds a directive, a label or an instruction; `;` starts a comment. The story starts
//! in the routine `main`, and quits when that returns.
//!
//! ```text
//! .global place room            ; globals are numbered in order, from 0
//! .buffer text 40               ; 40 in the first byte, and room for 40 entries of any kind
//! .bytes  row 1 2 "abc"
//! .words  pair 1 $ffff
//! .string motto "Onward^"       ; a packed string; ^ is a new line and ~ a quotation mark
//! .dictionary take lamp         ; 'take' is then its address; the separators are . and ,
//! .abbreviation "the "          ; {0} in a string stands for the first one
//! .object room "Attic"
//! .object lamp "lamp" in room has 3 has 9 with 5 1 2 with 4 7   ; properties, in bytes
//! .header $2e keys              ; sets a word of the header
//! .routine main a b
//! again:
//!     print "Hello^"
//!     aread text 0 -> a         ; the Standard's names: sread and aread, call_vs, ...
//!     add a -1 -> sp
//!     je sp 12 'x' ?~again      ; also ?label, ?rtrue and ?rfalse
//!     inc b                     ; an opcode that names a variable takes its name
//!     jump again
//! ```

use std::sync::Arc;

use crate::Story;

/// The story file for `source`.
///
/// # Panics
/// On a mistake in the source, naming the line.
pub fn assemble(version: u8, source: &str) -> Vec<u8> {
    unimplemented!("version {version}: {source}")
}

/// [`assemble`]s and parses a story.
pub fn story(version: u8, source: &str) -> Arc<Story> {
    Arc::new(Story::parse(assemble(version, source)).expect("the assembler makes valid stories"))
}
