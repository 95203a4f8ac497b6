//! Assembles globals, objects, arrays, the dictionary and text.

use std::collections::BTreeMap;

use super::source::{self, Line};
use super::{Pass, STRING_OFFSET};
use crate::text::{self, Alphabets, PADDING};
use crate::{dictionary, header};

const SEPARATORS: &[u8] = b".,";

/// What an `.object` line says.
#[derive(Default)]
struct Object {
    parent: u16,
    attributes: u64,
    properties: BTreeMap<u8, Vec<u8>>,
}

impl Pass<'_> {
    pub(super) fn globals(&mut self) {
        self.mark(header::GLOBALS);
        for line in self.directives(".global") {
            self.word(line.words.get(2).map_or(0, |word| self.value(line, word)));
        }
        self.out.resize(header::SIZE + 480, 0);
    }

    pub(super) fn arrays(&mut self) {
        let is_array = |line: &&Line| [".buffer", ".bytes", ".words"].contains(&line.word(0));
        for line in self.lines.iter().filter(is_array) {
            self.define(line.word(1), self.out.len());
            match line.word(0) {
                ".bytes" => self.out.extend(self.bytes(line, &line.words[2..])),
                ".words" => line.words[2..]
                    .iter()
                    .for_each(|word| self.word(self.value(line, word))),
                _ => {
                    let size = self.value(line, line.word(2));
                    self.out.push(size as u8);
                    self.out.extend(vec![0; 2 + 4 * usize::from(size)]);
                }
            }
        }
    }

    pub(super) fn bytes(&self, line: &Line, words: &[&str]) -> Vec<u8> {
        let bytes = |word: &&str| match word.starts_with('"') {
            true => source::zscii(word),
            false => vec![self.value(line, word) as u8],
        };
        words.iter().flat_map(bytes).collect()
    }

    /// The default of each property is its own number.
    pub(super) fn objects(&mut self) {
        let small = self.version <= 3;
        self.mark(header::OBJECTS);
        (1..if small { 32 } else { 64 }).for_each(|number| self.word(number));
        let lines: Vec<_> = self.directives(".object").collect();
        let objects: Vec<_> = lines.iter().map(|line| self.object(line)).collect();
        let child_after = |parent: u16, after: u16| {
            let mut later = (1..).zip(&objects).skip(after.into());
            let found = later.find(|(_, object)| parent != 0 && object.parent == parent);
            found.map_or(0, |(number, _)| number)
        };
        let mut pointers = Vec::new();
        for (number, object) in (1..).zip(&objects) {
            self.out
                .extend(&object.attributes.to_be_bytes()[..if small { 4 } else { 6 }]);
            let (sibling, child) = (child_after(object.parent, number), child_after(number, 0));
            for link in [object.parent, sibling, child] {
                self.out.extend(&link.to_be_bytes()[usize::from(small)..]);
            }
            pointers.push(self.out.len());
            self.word(0);
        }
        for (index, line) in lines.iter().enumerate() {
            self.define(line.word(1), index + 1);
            self.mark(pointers[index]);
            self.property_table(line.word(2), &objects[index]);
        }
    }

    fn object(&self, line: &Line) -> Object {
        let mut object = Object::default();
        for clause in line.words[3..].chunk_by(|_, next| !["in", "has", "with"].contains(next)) {
            match clause {
                ["in", parent] => object.parent = self.value(line, parent),
                ["has", attribute] => object.attributes |= 1 << (63 - self.value(line, attribute)),
                ["with", number, data @ ..] => {
                    let number = self.value(line, number) as u8;
                    object.properties.insert(number, self.bytes(line, data));
                }
                _ => line.mistake("this is not `in`, `has` or `with`"),
            }
        }
        object
    }

    fn property_table(&mut self, name: &str, object: &Object) {
        let name = self.text(name);
        self.out.push(name.len() as u8 / 2);
        self.out.extend(name);
        for (&number, data) in object.properties.iter().rev() {
            match (self.version, data.len() as u8) {
                (..=3, length) => self.out.push((length - 1) << 5 | number),
                (_, length @ ..=2) => self.out.push((length - 1) << 6 | number),
                (_, length) => self.out.extend([0x80 | number, 0x80 | length & 0x3f]),
            }
            self.out.extend(data);
        }
        self.out.push(0);
    }

    pub(super) fn abbreviations(&mut self) {
        self.align(2);
        let mut table = Vec::new();
        for line in self.directives(".abbreviation") {
            table.push(self.out.len() as u16 / 2);
            self.out.extend(self.text(line.word(1)));
        }
        self.mark(header::ABBREVIATIONS);
        table.into_iter().for_each(|address| self.word(address));
    }

    pub(super) fn dictionary(&mut self) {
        let alphabets = Alphabets::standard(self.version);
        let length = dictionary::encoded_length(self.version);
        let lines = self.directives(".dictionary");
        let words = lines.flat_map(|line| &line.words[1..]);
        let encode = |word| dictionary::encode(&alphabets, self.version, &source::zscii(word));
        let entries: BTreeMap<_, _> = words.map(|&word| (encode(word), word)).collect();
        self.mark(header::DICTIONARY);
        self.out.push(SEPARATORS.len() as u8);
        self.out.extend(SEPARATORS);
        self.out.push(2 * length as u8);
        self.word(entries.len() as u16);
        for (encoded, word) in entries {
            self.define(&format!("'{word}'"), self.out.len());
            encoded[..length].iter().for_each(|&word| self.word(word));
        }
    }

    pub(super) fn strings(&mut self) {
        for line in self.directives(".string") {
            self.define_packed(line.word(1), STRING_OFFSET);
            self.out.extend(self.text(line.word(2)));
        }
    }

    /// A quoted string, packed. A shift lock before an abbreviation is not undone.
    pub(super) fn text(&self, quoted: &str) -> Vec<u8> {
        let alphabets = Alphabets::standard(self.version);
        let mut characters = Vec::new();
        for (index, part) in quoted.split(['{', '}']).enumerate() {
            match part.parse::<u8>() {
                Ok(number) if index % 2 == 1 => characters.extend([1 + number / 32, number % 32]),
                _ => alphabets.encode(&source::zscii(part), |z| characters.push(z)),
            }
        }
        characters.resize(characters.len().max(1).next_multiple_of(3), PADDING);
        let mut words: Vec<u16> = characters.chunks(3).map(text::pack).collect();
        *words.last_mut().expect("there is at least one word") |= 0x8000;
        words.into_iter().flat_map(u16::to_be_bytes).collect()
    }
}
