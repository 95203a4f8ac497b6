//! Names of eight characters and three, and the wildcards that match them.

use std::fmt;

use text::cp437;

/// A file's name in capitals, padded with spaces as a DOS directory holds it.
///
/// It never holds a separator, a dot or a control character, so it names nothing but
/// an entry of one directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name([u8; 11]);

/// A name that may hold wildcards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern([u8; 11]);

impl Name {
    /// Reads a name as DOS does, cutting off what is too long.
    pub fn parse(text: &[u8]) -> Option<Self> {
        Pattern::parse(text)?.exact()
    }

    /// The name of a host file, if DOS can spell it without loss.
    pub fn from_host(host: &str) -> Option<Self> {
        let bytes: Vec<u8> = host.chars().map(cp437::from_char).collect::<Option<_>>()?;
        Self::parse(&bytes).filter(|name| name.to_bytes().eq_ignore_ascii_case(&bytes))
    }

    pub fn stem(&self) -> &[u8] {
        self.0[..8].trim_ascii_end()
    }

    pub fn extension(&self) -> &[u8] {
        self.0[8..].trim_ascii_end()
    }

    /// The eleven bytes of a directory entry.
    pub fn padded(&self) -> &[u8; 11] {
        &self.0
    }

    /// The name as it is written, with a dot before any extension.
    pub fn to_bytes(self) -> Vec<u8> {
        match self.extension() {
            [] => self.stem().to_vec(),
            extension => [self.stem(), b".", extension].concat(),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&cp437::decode(&self.to_bytes()))
    }
}

impl Pattern {
    pub const ALL: Self = Self([b'?'; 11]);

    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut parts = text.trim_ascii_end().splitn(2, |&byte| byte == b'.');
        let mut padded = [b' '; 11];
        fill(&mut padded[..8], parts.next()?)?;
        fill(&mut padded[8..], parts.next().unwrap_or_default())?;
        (padded[0] != b' ').then_some(Self(padded))
    }

    /// The one name that matches, if there are no wildcards.
    pub fn exact(&self) -> Option<Name> {
        (!self.0.contains(&b'?')).then_some(Name(self.0))
    }

    pub fn matches(&self, name: &Name) -> bool {
        (self.0.iter().zip(name.0)).all(|(&wanted, byte)| wanted == b'?' || wanted == byte)
    }

    /// The new name that `name` gets when this is the target of COPY or REN.
    pub fn apply(&self, name: &Name) -> Name {
        Name(std::array::from_fn(|at| match self.0[at] {
            b'?' => name.0[at],
            byte => byte,
        }))
    }
}

fn fill(field: &mut [u8], text: &[u8]) -> Option<()> {
    let forbidden = |byte: &u8| *byte < b' ' || b"\"+,./:;<=>[\\]|\x7f".contains(byte);
    if text.iter().any(forbidden) {
        return None;
    }
    for (at, &byte) in text.iter().take(field.len()).enumerate() {
        if byte == b'*' {
            field[at..].fill(b'?');
            break;
        }
        field[at] = byte.to_ascii_uppercase();
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        Name::parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn long_names_are_cut_but_long_host_names_are_unseen() {
        assert_eq!(name("longfilename.text").to_string(), "LONGFILE.TEX");
        assert_eq!(Name::from_host("longfilename.text"), None);
        assert_eq!(Name::from_host("Player.Dat"), Some(name("PLAYER.DAT")));
        for odd in [".", "..", ".hidden", "a.b.c", "a.", "a ", "a*", "日本"] {
            assert_eq!(Name::from_host(odd), None, "{odd}");
        }
    }

    #[test]
    fn wildcards_match_as_in_dos() {
        let matches = |pattern: &str, text| {
            let pattern = Pattern::parse(pattern.as_bytes()).unwrap();
            pattern.matches(&name(text))
        };
        assert!(matches("*.*", "readme"));
        assert!(matches("node?.d*", "NODE.DAT"));
        assert!(matches("a*z.txt", "abc.txt"));
        assert!(!matches("*", "a.txt"));
        let renamed = Pattern::parse(b"*.bak").unwrap().apply(&name("game.dat"));
        assert_eq!(renamed, name("game.bak"));
    }
}
