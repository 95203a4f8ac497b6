//! The file in which a door leaves the result of a visit.

use std::io::ErrorKind;
use std::path::Path;

use crate::Program;

/// In the node's folder.
pub(crate) const FILE: &str = "SCORE.TXT";
const MOST_BYTES: u64 = 1024;
/// Small enough that no lifetime of totals overflows.
const HIGHEST: i64 = 999_999_999_999;

impl Program {
    /// The score that the door left in a node's `folder`, if it left one that makes sense.
    pub fn read_score(&self, folder: &Path) -> Option<i64> {
        let fault = match self.read_under(folder, Path::new(FILE), MOST_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => return None,
            Err(error) => error.to_string(),
            Ok(bytes) => match parse(&bytes) {
                Ok(points) => return Some(points),
                Err(fault) => fault,
            },
        };
        let door = &self.name;
        tracing::warn!(
            door,
            "its score file is damaged, and scores nothing: {fault}"
        );
        None
    }
}

fn parse(bytes: &[u8]) -> Result<i64, String> {
    let text = text::decode(bytes);
    let text = text.trim_matches(|ch: char| ch.is_whitespace() || ch == '\0');
    let points = text
        .parse()
        .ok()
        .filter(|points| (0..=HIGHEST).contains(points));
    points.ok_or_else(|| {
        let start = text::fit(text, 40);
        format!("it holds {start:?}, and should hold one whole number from 0 to {HIGHEST}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_however_a_language_prints_it() {
        let files: [&[u8]; 7] = [
            b"1250",
            b"1250\n",
            b" 1250 \r\n\x1a",
            b"\xef\xbb\xbf1250\r\n\r\n",
            b"\xff\xfe1\x002\x005\x000\x00\r\x00\n\x00",
            b"+1250",
            b"001250\0\0",
        ];
        for file in files {
            assert_eq!(parse(file), Ok(1250), "{file:?}");
        }
    }

    #[test]
    fn nothing_is_guessed_from_a_damaged_file() {
        for file in [
            "",
            "12.5",
            "1,250",
            "12 50",
            "12\n50",
            "-5",
            "1e3",
            "9 points",
            "1000000000000",
        ] {
            assert!(parse(file.as_bytes()).is_err(), "{file:?}");
        }
        assert!(!parse(b"\x1b[2J\nx").unwrap_err().contains(char::is_control));
    }
}
