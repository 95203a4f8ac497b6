//! `[rlogin]`: the boards that may send their callers here.

use super::{DoorConfig, Listen, Networks, Section};
use crate::problem::Problem;

const DEFAULT_PORT: u16 = 5513;
const DEFAULT_TAG: &str = "BBS";
const BOARD_KEYS: [&str; 4] = ["tag", "allow", "secret", "user_field"];

#[derive(Clone, Debug)]
pub struct Rlogin {
    pub listen: Listen,
    pub boards: Vec<RemoteBoard>,
    /// Set-ups that work, but let one board pass for another.
    pub warnings: Vec<Problem>,
}

/// Which of the handshake's first two fields holds the user. The other holds the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserField {
    First,
    Second,
}

#[derive(Clone)]
pub struct RemoteBoard {
    /// In upper case.
    pub tag: String,
    pub allow: Networks,
    pub secret: Option<String>,
    pub user_field: UserField,
    /// In place of the lobby, unless the BBS asks for another.
    pub door: Option<String>,
}

impl std::fmt::Debug for RemoteBoard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("RemoteBoard")
            .field(&self.tag)
            .finish_non_exhaustive()
    }
}

impl Rlogin {
    pub(super) fn read(section: &mut Section, doors: &[DoorConfig]) -> Option<Self> {
        let listen = Listen::optional(section, DEFAULT_PORT);
        let short_form = RemoteBoard::read(section, doors);
        let ports_door = short_form.door.clone();
        let mut listed = section.tables("board");
        let (mut boards, mut warnings) = (Vec::new(), Vec::new());
        if listed.is_empty() || BOARD_KEYS.iter().any(|key| section.has(key)) {
            boards.push(short_form);
        }
        for section in &mut listed {
            let mut board = RemoteBoard::read(section, doors);
            board.door = board.door.or(ports_door.clone());
            if !section.has("tag") {
                section.report(
                    "tag",
                    r#"is missing; give each board its own, such as "ATTIC""#,
                );
            } else if boards.iter().any(|other| other.tag == board.tag) {
                section.report("tag", "is another board's too; give each its own");
            }
            let exposed = |other: &&RemoteBoard| {
                other.allow.overlaps(&board.allow)
                    && (other.secret.is_none() || board.secret.is_none())
            };
            if let Some(other) = boards.iter().find(exposed) {
                let fix = format!(
                    "is shared with {}, so one could pass for the other; give both a secret",
                    other.tag
                );
                warnings.push(section.location("allow").problem(fix));
            }
            boards.push(board);
        }
        Some(Self {
            listen: listen?,
            boards,
            warnings,
        })
    }
}

impl RemoteBoard {
    fn read(section: &mut Section, doors: &[DoorConfig]) -> Self {
        let tag = section.parsed("tag", "1 to 10 letters, digits, - or _", |text| {
            let tag = text.trim_matches(['[', ']']);
            let valid = tag
                .chars()
                .all(|ch| ch.is_ascii_alphanumeric() || "-_".contains(ch));
            (valid && (1..=10).contains(&tag.len())).then(|| tag.to_ascii_uppercase())
        });
        let secret = |text: &str| (1..=200).contains(&text.len()).then(|| text.to_owned());
        Self {
            tag: tag.unwrap_or_else(|| DEFAULT_TAG.to_owned()),
            allow: Networks::read_with_names(section, "allow").unwrap_or_else(Networks::loopback),
            door: DoorConfig::read_choice(section, doors),
            secret: section.parsed("secret", "1 to 200 characters", secret),
            user_field: match section.number("user_field", 1..=2) {
                Some(1) => UserField::First,
                _ => UserField::Second,
            },
        }
    }
}
