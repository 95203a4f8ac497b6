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
//! .routine main a b              ; a=5 gives a first value, up to version 4
//! again:
//!     print "Hello^"
//!     aread text 0 -> a         ; the Standard's names: sread and aread, call_vs, ...
//!     add a -1 -> sp
//!     je sp 12 'x' ?~again      ; also ?label, ?rtrue and ?rfalse
//!     inc b                     ; an opcode that names a variable takes its name
//!     inc [b]                   ; or takes its number from a variable
//!     jump again
//!     .raw 0 0 0                ; bytes among the instructions
//! .dynamic patched              ; a routine in dynamic memory
//! ```

mod code;
mod data;
mod source;

use std::collections::HashMap;
use std::sync::Arc;

use self::source::Line;
use crate::{Story, header};

/// The offsets of versions 6 and 7, in units of 8 bytes.
const ROUTINE_OFFSET: u16 = 4;
const STRING_OFFSET: u16 = 2;

/// The story file for `source`.
///
/// # Panics
/// On a mistake in the source, naming the line.
pub fn assemble(version: u8, source: &str) -> Vec<u8> {
    let lines = source::lines(source);
    // No size depends on a symbol's value, so the first pass finds them all.
    let first = Pass::run(version, &lines, None);
    Pass::run(version, &lines, Some(first.defined)).out
}

/// [`assemble`]s and parses a story.
pub fn story(version: u8, source: &str) -> Arc<Story> {
    Arc::new(Story::parse(assemble(version, source)).expect("the assembler makes valid stories"))
}

type Symbols = HashMap<String, usize>;

/// One pass over the source.
struct Pass<'a> {
    version: u8,
    lines: &'a [Line<'a>],
    out: Vec<u8>,
    /// The symbols of the pass before.
    known: Option<Symbols>,
    defined: Symbols,
}

impl<'a> Pass<'a> {
    fn run(version: u8, lines: &'a [Line<'a>], known: Option<Symbols>) -> Self {
        let mut pass = Self {
            version,
            lines,
            out: vec![0; header::SIZE],
            known,
            defined: Symbols::new(),
        };
        pass.globals();
        pass.objects();
        pass.arrays();
        pass.routines(".dynamic");
        pass.mark(header::STATIC_BASE);
        pass.abbreviations();
        pass.dictionary();
        pass.start();
        pass.routines(".routine");
        pass.strings();
        pass.finish_header();
        pass
    }

    fn finish_header(&mut self) {
        self.out[header::VERSION] = self.version;
        self.set(header::RELEASE, 1);
        self.out[header::SERIAL..][..6].copy_from_slice(b"000001");
        if matches!(self.version, 6 | 7) {
            self.set(header::ROUTINE_OFFSET, ROUTINE_OFFSET);
            self.set(header::STRING_OFFSET, STRING_OFFSET);
        }
        self.align(8);
        let length = self.out.len() / header::length_unit(self.version);
        self.set(header::LENGTH, length as u16);
        self.set(header::CHECKSUM, header::checksum(&self.out));
        for line in self.directives(".header") {
            let [address, value] = [1, 2].map(|index| self.value(line, line.word(index)));
            self.set(address.into(), value);
        }
    }

    fn directives(&self, name: &'a str) -> impl Iterator<Item = &'a Line<'a>> + use<'a> {
        self.lines.iter().filter(move |line| line.word(0) == name)
    }

    /// The value of a number or a symbol.
    fn value(&self, line: &Line, word: &str) -> u16 {
        source::number(word).unwrap_or_else(|| self.symbol(line, word) as u16)
    }

    fn symbol(&self, line: &Line, name: &str) -> usize {
        let Some(known) = &self.known else { return 0 };
        *known
            .get(name)
            .unwrap_or_else(|| line.mistake(&format!("{name} is not defined")))
    }

    fn define(&mut self, name: &str, value: usize) {
        let earlier = self.defined.insert(name.to_owned(), value);
        assert!(earlier.is_none(), "{name} is defined twice");
    }

    /// Gives `name` the packed address of what comes next.
    fn define_packed(&mut self, name: &str, offset: u16) {
        let unit = header::packing(self.version);
        let has_offsets = matches!(self.version, 6 | 7);
        let offset = if has_offsets { 8 * offset } else { 0 };
        self.align(unit);
        self.define(name, (self.out.len() - usize::from(offset)) / unit);
    }

    fn align(&mut self, unit: usize) {
        self.out.resize(self.out.len().next_multiple_of(unit), 0);
    }

    fn word(&mut self, word: u16) {
        self.out.extend(word.to_be_bytes());
    }

    fn set(&mut self, address: usize, word: u16) {
        self.out[address..][..2].copy_from_slice(&word.to_be_bytes());
    }

    /// Points the word at `address` to what comes next.
    fn mark(&mut self, address: usize) {
        self.set(address, self.out.len() as u16);
    }
}
