//! A player's named saves, and the data files of their stories, in the host's values.
//!
//! The body of a value is a byte that is 1 if the game was ranked, and then the file. In format 2,
//! the game's moves come between them, as four bytes with the highest first.

use kit::{Allowed, Change, Format, Host, HostError, Moment, Setting, Setup};

use crate::game::StoredFile;

pub const SAVES_PER_STORY: Setting = Setting {
    key: "saves_per_story",
    allowed: Allowed::Number(1..=100),
    default: 10,
    help: "Named saves that a player may keep for one story",
};
pub const SAVE_KILOBYTES: Setting = Setting {
    key: "save_kilobytes",
    allowed: Allowed::Number(1..=1_000_000),
    default: 1024,
    help: "Room for all of a player's named saves",
};

const WITHOUT_MOVES: Format = Format(1);
const WITH_MOVES: Format = Format(2);
const LONGEST_NAME: usize = 24;

/// How much one player may save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quota {
    /// Saves of one story.
    pub slots: usize,
    /// The size of all saves and data files together.
    pub bytes: usize,
}

impl Quota {
    /// The quota that the door's settings give.
    pub fn from_setup(setup: &Setup) -> Self {
        let value = |setting| usize::try_from(setup.value(setting)).unwrap_or(0);
        Self {
            slots: value(&SAVES_PER_STORY),
            bytes: value(&SAVE_KILOBYTES) * 1024,
        }
    }
}

/// Why a save could not be stored or found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SlotError {
    #[error("a name has 1 to {LONGEST_NAME} letters, digits, spaces, dots, dashes or underscores")]
    BadName,
    #[error("there is no save called \"{0}\"")]
    Missing(String),
    #[error("all {0} slots for this story are in use; replace a save, or delete one")]
    TooMany(usize),
    #[error("that would pass the quota of {} KB for all saves; delete one", .0 / 1024)]
    TooLarge(usize),
    #[error("the save is damaged, or from a newer version of doorsrv")]
    Unreadable,
    #[error("{0}")]
    Host(#[from] HostError),
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Save,
    Data,
}

impl Kind {
    fn prefix(self) -> &'static str {
        match self {
            Self::Save => "save/",
            Self::Data => "data/",
        }
    }
}

/// A slot that is in use.
#[derive(Clone, Debug)]
pub struct Slot {
    pub key: String,
    pub story_id: String,
    pub name: String,
    pub bytes: usize,
    pub saved: Moment,
}

/// The one spelling of a name that a player typed.
pub fn slot_name(typed: &str) -> Result<String, SlotError> {
    let name = text::fold(typed);
    let allowed = |ch: char| text::is_narrow(ch) && (ch.is_alphanumeric() || " .-_".contains(ch));
    let valid = (1..=LONGEST_NAME).contains(&name.chars().count()) && name.chars().all(allowed);
    valid.then_some(name).ok_or(SlotError::BadName)
}

/// The player's slots of one kind, for all stories, newest first.
pub async fn all(host: &dyn Host, kind: Kind) -> Result<Vec<Slot>, HostError> {
    let slots = host
        .list(kind.prefix())
        .await?
        .into_iter()
        .filter_map(|stored| {
            let (story_id, name) = stored.key.strip_prefix(kind.prefix())?.split_once('/')?;
            let (story_id, name) = (story_id.to_owned(), name.to_owned());
            Some(Slot {
                key: stored.key,
                story_id,
                name,
                bytes: stored.bytes,
                saved: stored.saved,
            })
        });
    let mut slots: Vec<Slot> = slots.collect();
    slots.sort_by_key(|slot| std::cmp::Reverse(slot.saved));
    Ok(slots)
}

/// One player's slots of one kind for one story.
#[derive(Clone, Copy)]
pub struct Slots<'a> {
    pub host: &'a dyn Host,
    pub story_id: &'a str,
    pub kind: Kind,
}

impl Slots<'_> {
    /// Newest first.
    pub async fn list(self) -> Result<Vec<Slot>, HostError> {
        let mut slots = all(self.host, self.kind).await?;
        slots.retain(|slot| slot.story_id == self.story_id);
        Ok(slots)
    }

    pub async fn load(self, name: &str) -> Result<StoredFile, SlotError> {
        let value = self.host.load(&self.key(name)).await?;
        let value = value.ok_or_else(|| SlotError::Missing(name.to_owned()))?;
        let (ranked, moves, bytes) = match (WITH_MOVES.body(&value), WITHOUT_MOVES.body(&value)) {
            (Ok([ranked, a, b, c, d, bytes @ ..]), _) => {
                (ranked, Some(u32::from_be_bytes([*a, *b, *c, *d])), bytes)
            }
            (_, Ok([ranked, bytes @ ..])) => (ranked, None, bytes),
            _ => return Err(SlotError::Unreadable),
        };
        Ok(StoredFile {
            bytes: bytes.to_vec(),
            ranked: *ranked == 1,
            moves,
        })
    }

    /// Fills or replaces a slot, if the quota allows.
    pub async fn store(self, name: &str, kept: &StoredFile, quota: Quota) -> Result<(), SlotError> {
        let key = self.key(name);
        let ranked = [kept.ranked.into()];
        let value = match kept.moves {
            Some(moves) => WITH_MOVES.wrap(&[&ranked, &moves.to_be_bytes(), &kept.bytes]),
            None => WITHOUT_MOVES.wrap(&[&ranked, &kept.bytes]),
        };
        let own = self.list().await?;
        if own.len() >= quota.slots && own.iter().all(|slot| slot.key != key) {
            return Err(SlotError::TooMany(quota.slots));
        }
        let everything = [
            all(self.host, Kind::Save).await?,
            all(self.host, Kind::Data).await?,
        ]
        .concat();
        let others = everything.iter().filter(|slot| slot.key != key);
        if others.map(|slot| slot.bytes).sum::<usize>() + value.len() > quota.bytes {
            return Err(SlotError::TooLarge(quota.bytes));
        }
        Ok(self.host.commit(Change::default().put(key, value)).await?)
    }

    fn key(self, name: &str) -> String {
        format!("{}{}/{name}", self.kind.prefix(), self.story_id)
    }
}
