//! Values that a door stores, which have to open in every later release.
//!
//! A value is one byte that numbers its format, and then its body. JSON of format 1 has no such
//! byte, since the first release knows of none and may still be running beside this one.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Change, Host};

const OPTIONS_KEY: &str = "options";
const OPTIONS: Format = Format(1);

/// The layout of one kind of value, from 1 to 31. Raise it only for a change that an older
/// release would misread: a new JSON field needs just a default.
#[derive(Clone, Copy, Debug)]
pub struct Format(pub u8);

/// Why a stored value is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is damaged")]
    Damaged,
    #[error("it was kept by a newer version of doorsrv")]
    Newer,
}

impl Format {
    /// The value whose body is these parts, one after another.
    pub fn wrap(self, parts: &[&[u8]]) -> Vec<u8> {
        [&[&[self.0][..]], parts].concat().concat()
    }

    /// The body of a value in this format.
    pub fn body(self, value: &[u8]) -> Result<&[u8], Unreadable> {
        match value {
            [format, body @ ..] if *format == self.0 => Ok(body),
            [b' '..=b'~', ..] if self.0 == 1 => Ok(value),
            [format @ 1..b' ', ..] if *format > self.0 => Err(Unreadable::Newer),
            _ => Err(Unreadable::Damaged),
        }
    }

    pub fn to_json(self, data: &impl Serialize) -> Vec<u8> {
        let json = serde_json::to_vec(data).expect("what is stored is plain data");
        if self.0 == 1 {
            json
        } else {
            self.wrap(&[&json])
        }
    }

    pub fn read_json<T: DeserializeOwned>(self, value: &[u8]) -> Result<T, Unreadable> {
        serde_json::from_slice(self.body(value)?).map_err(|_| Unreadable::Damaged)
    }
}

/// The options that this player last chose. Any that cannot be read are the defaults.
pub async fn load_options<T: DeserializeOwned + Default>(host: &dyn Host) -> T {
    let stored = host.load(OPTIONS_KEY).await.ok().flatten();
    OPTIONS
        .read_json(&stored.unwrap_or_default())
        .unwrap_or_default()
}

/// Remembers options for the next call. Failing to is no reason to stop a game.
pub async fn save_options<T: Serialize + Sync>(host: &dyn Host, options: &T) {
    let change = Change::default().put(OPTIONS_KEY, OPTIONS.to_json(options));
    host.commit(change).await.ok();
}
