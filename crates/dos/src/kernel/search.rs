//! Finding the first and the next file that matches.
//!
//! A search takes the whole list at its start, so a program may delete files as it goes. The
//! program's buffer holds the search's number and how far it has got. DOS has no call to end a
//! search, so only those that were used last are kept.

use std::collections::VecDeque;

use x86::linear;

use super::{Call, Kernel, stamp};
use crate::files::{DosError, Entry, Path, Pattern, split_last};
use crate::pc::{Pc, far};

const MOST_SEARCHES: usize = 64;
const MOST_ENTRIES: usize = 70_000;
const VOLUME: u8 = 0x08;
const DIRECTORY: u8 = 0x10;
const DEVICE: u8 = 0x40;
/// The places in the program's buffer of the search's number, of its index, and of the result.
const NUMBER: u32 = 0x0F;
const INDEX: u32 = 0x0D;
const RESULT: u32 = 0x15;

/// The attributes, time, date, size and name, as a program is given them.
type Found = [u8; 22];

#[derive(Default)]
pub struct Searches {
    last_number: u32,
    open: VecDeque<(u32, Vec<Found>)>,
}

impl Kernel {
    pub(super) fn search_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        match function {
            0x1A => self.transfer = far(pc.cpu.ds(), pc.cpu.dx()),
            0x2F => pc.set_es_bx((self.transfer >> 16) as u16, self.transfer as u16),
            0x4E => {
                pc.idle.file_call();
                let found = self.search(pc, &pc.string(pc.ds_dx(), 0, 128), pc.cpu.cl())?;
                let number = self.searches.add(found);
                pc.memory
                    .write(self.transfer_address(), &[0; RESULT as usize]);
                pc.memory
                    .write_u32(self.transfer_address() + NUMBER, number);
                self.find_next(pc)?;
            }
            _ => self.find_next(pc)?,
        }
        Ok(())
    }

    fn transfer_address(&self) -> u32 {
        linear((self.transfer >> 16) as u16, self.transfer as u16)
    }

    /// The directory that a path with wildcards names, and what matches there.
    pub fn matches(&self, text: &[u8]) -> Result<(Path, Vec<Entry>), DosError> {
        let (folder, last) = split_last(text);
        let Some(pattern) = Pattern::parse(last).filter(|pattern| pattern.exact().is_none()) else {
            let path = self.directories.resolve(text)?;
            return match self.find(&path) {
                Ok(entry) if !last.is_empty() => Ok((path.parent(), vec![entry])),
                Ok(_) | Err(DosError::FileNotFound) => Ok((path.parent(), Vec::new())),
                Err(error) => Err(error),
            };
        };
        let folder = self.directories.resolve(folder);
        let folder = folder.or(Err(DosError::PathNotFound))?;
        self.files
            .list(&folder, &pattern)
            .map(|found| (folder, found))
    }

    fn search(&self, pc: &Pc, text: &[u8], wanted: u8) -> Result<Vec<Found>, DosError> {
        let (folder, entries) = self.matches(text)?;
        let made = |name: &[u8], attributes| found(name, attributes, pc.date_and_time(), 0);
        let last = split_last(text).1;
        let pattern = Pattern::parse(last);
        if pattern.and_then(|p| self.device(p.exact()?)).is_some() {
            return Ok(vec![made(&last.to_ascii_uppercase(), DEVICE)]);
        }
        if wanted == VOLUME {
            return Ok(Vec::new());
        }
        let directories = wanted & DIRECTORY != 0;
        let mut all = Vec::new();
        if directories && !folder.names.is_empty() && pattern == Some(Pattern::ALL) {
            all.extend([made(b".", DIRECTORY), made(b"..", DIRECTORY)]);
        }
        let entries = entries
            .iter()
            .filter(|entry| directories || !entry.directory);
        all.extend(entries.map(|e| found(&e.name.to_bytes(), e.attributes(), e.modified, e.size)));
        Ok(all)
    }

    fn find_next(&mut self, pc: &mut Pc) -> Result<(), DosError> {
        let buffer = self.transfer_address();
        let index = pc.memory.read_u16(buffer + INDEX);
        let found = self
            .searches
            .get(pc.memory.read_u32(buffer + NUMBER), index.into());
        pc.memory
            .write(buffer + RESULT, &found.ok_or(DosError::NoMoreFiles)?);
        pc.memory.write_u16(buffer + INDEX, index.saturating_add(1));
        pc.cpu.set_ax(0);
        Ok(())
    }
}

impl Searches {
    fn add(&mut self, found: Vec<Found>) -> u32 {
        self.last_number = self.last_number.wrapping_add(1);
        self.open.push_front((self.last_number, found));
        self.open.truncate(MOST_SEARCHES);
        while self.open.iter().map(|search| search.1.len()).sum::<usize>() > MOST_ENTRIES {
            self.open.pop_back();
        }
        self.last_number
    }

    fn get(&mut self, number: u32, index: usize) -> Option<Found> {
        let at = self.open.iter().position(|search| search.0 == number)?;
        let search = self.open.remove(at)?;
        let found = search.1.get(index).copied();
        if index + 1 < search.1.len() {
            self.open.push_front(search);
        }
        found
    }
}

fn found(name: &[u8], attributes: u8, modified: chrono::NaiveDateTime, size: u32) -> Found {
    let (date, time) = stamp::pack(modified);
    let name = &name[..name.len().min(12)];
    let fields: [&[u8]; 5] = [
        &[attributes],
        &time.to_le_bytes(),
        &date.to_le_bytes(),
        &size.to_le_bytes(),
        name,
    ];
    let bytes = fields.concat();
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}
