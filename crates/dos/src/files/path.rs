//! Whole paths, and the current directories against which a program's paths are read.

use std::fmt;

use text::cp437;

use super::{DosError, Name};

/// The longest path that fits the buffers which programs give to DOS.
const LONGEST: usize = 79;

/// A drive from A to Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drive(u8);

impl Drive {
    pub const C: Self = Self(2);
    pub const D: Self = Self(3);

    /// A is 0.
    pub fn from_index(index: u8) -> Option<Self> {
        (index < 26).then_some(Self(index))
    }

    pub fn from_letter(letter: u8) -> Option<Self> {
        Self::from_index(letter.to_ascii_uppercase().wrapping_sub(b'A'))
    }

    pub fn index(self) -> u8 {
        self.0
    }

    pub fn letter(self) -> u8 {
        b'A' + self.0
    }
}

/// A path from the root of a drive. It has no way to say "parent".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub drive: Drive,
    pub names: Vec<Name>,
}

impl Path {
    pub fn root(drive: Drive) -> Self {
        let names = Vec::new();
        Self { drive, names }
    }

    /// Reads a path, starting from `C:\` if it is relative.
    pub fn parse(text: &str) -> Result<Self, DosError> {
        Directories::new().resolve(&cp437::encode(text))
    }

    pub fn join(&self, name: Name) -> Self {
        let mut path = self.clone();
        path.names.push(name);
        path
    }

    /// The last name, which a root lacks.
    pub fn name(&self) -> Option<Name> {
        self.names.last().copied()
    }

    /// The directory that holds this. A root is its own parent.
    pub fn parent(&self) -> Self {
        let mut path = self.clone();
        path.names.pop();
        path
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let names: Vec<_> = self.names.iter().map(|name| name.to_bytes()).collect();
        [&[self.drive.letter(), b':', b'\\'], &*names.join(&b'\\')].concat()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&cp437::decode(&self.to_bytes()))
    }
}

/// The current drive, and the current directory of each drive.
pub struct Directories {
    pub drive: Drive,
    current: [Vec<Name>; 26],
}

impl Directories {
    pub fn new() -> Self {
        Self {
            drive: Drive::C,
            current: Default::default(),
        }
    }

    pub fn current(&self, drive: Drive) -> Path {
        let names = self.current[usize::from(drive.0)].clone();
        Path { drive, names }
    }

    /// Changes the directory of the path's drive, but not the current drive.
    pub fn change(&mut self, path: Path) {
        self.current[usize::from(path.drive.0)] = path.names;
    }

    /// Makes a program's path whole. A root has no parent, as in DOS.
    pub fn resolve(&self, text: &[u8]) -> Result<Path, DosError> {
        let (drive, rest) = match text.trim_ascii() {
            [letter, b':', rest @ ..] => (Drive::from_letter(*letter), rest),
            rest => (Some(self.drive), rest),
        };
        let mut path = self.current(drive.ok_or(DosError::PathNotFound)?);
        if rest.first().is_some_and(is_separator) {
            path.names.clear();
        }
        let mut parts = rest.split(is_separator).peekable();
        while let Some(part) = parts.next() {
            match (part, Name::parse(part)) {
                (b"" | b".", _) => {}
                (b"..", _) => drop(path.names.pop().ok_or(DosError::PathNotFound)?),
                (_, Some(name)) => path.names.push(name),
                (_, None) if parts.peek().is_none() => return Err(DosError::FileNotFound),
                (_, None) => return Err(DosError::PathNotFound),
            }
        }
        if path.to_bytes().len() > LONGEST {
            return Err(DosError::PathNotFound);
        }
        Ok(path)
    }
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'\\' | b'/')
}

/// Parts a path into its directory and its last name, which may hold wildcards.
pub fn split_last(text: &[u8]) -> (&[u8], &[u8]) {
    let last = (text.iter()).rposition(|byte| is_separator(byte) || *byte == b':');
    text.split_at(last.map_or(0, |at| at + 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn each_drive_keeps_its_own_directory() {
        let mut directories = Directories::new();
        directories.change(Path::parse(r"C:\GAME\DATA").unwrap());
        directories.change(Path::parse(r"D:\NODE").unwrap());
        let whole = |text: &str| directories.resolve(text.as_bytes()).map(|p| p.to_string());
        assert_eq!(whole(r"..\a.dat").unwrap(), r"C:\GAME\A.DAT");
        assert_eq!(whole("d:door.sys").unwrap(), r"D:\NODE\DOOR.SYS");
        assert_eq!(whole(r"/x//./y\").unwrap(), r"C:\X\Y");
        assert_eq!(whole(r"..\..\..\x"), Err(DosError::PathNotFound));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),

            ..ProptestConfig::default()
        })]

        #[test]
        fn a_path_holds_only_plain_names_and_reads_back(text in r"[a-c.:/\\ *\x00é]{0,14}") {
            if let Ok(path) = Path::parse(&text) {
                for name in path.names.iter().map(Name::to_string) {
                    prop_assert!(!name.starts_with('.') && !name.contains(['/', '\\', '\0']));
                }
                prop_assert_eq!(Path::parse(&path.to_string()), Ok(path));
            }
        }
    }
}
