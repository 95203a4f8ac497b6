//! Whether a racer is typing by hand.
//!
//! A burst of keys is no foul, since a line that stalls delivers the words in view just as a paste does.

use serde::{Deserialize, Serialize};

use super::rules::Millis;
use crate::rules::{GRACE, QUICKEST_LETTER};

/// How many words a racer is shown, counting the one that is being typed.
pub const IN_VIEW: usize = 6;
/// A wrong key costs nothing, so a program could try every key for each letter.
const FREE_WRONG_KEYS: usize = 100;
const WRONG_KEYS_FOR_A_LETTER: usize = 3;

/// Why a racer is put out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Foul {
    Speeding,
    Guessing,
}

impl Foul {
    pub fn verdict(self) -> &'static str {
        match self {
            Self::Speeding => "Out: over 250 WPM",
            Self::Guessing => "Out: too many wrong keys",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Referee {
    /// When the quickest typist would have finished the same words, starting none before it came
    /// into view. A slow line only makes keys later, so it never beats this.
    quickest: Millis,
    /// When each word in view appeared, by its number modulo [`IN_VIEW`].
    appeared: [Millis; IN_VIEW],
    /// The letters of this word so far.
    letters: u32,
    wrong_keys: usize,
}

impl Referee {
    /// `ended` is the number of the word that the key completes, if it does.
    pub fn right_key(&mut self, now: Millis, ended: Option<usize>) -> Result<(), Foul> {
        self.letters += 1;
        if let Some(word) = ended {
            let appeared = std::mem::replace(&mut self.appeared[word % IN_VIEW], now);
            let typing = QUICKEST_LETTER * std::mem::take(&mut self.letters);
            self.quickest = self.quickest.max(appeared) + typing.as_millis() as Millis;
            if self.quickest > now + GRACE.as_millis() as Millis {
                return Err(Foul::Speeding);
            }
        }
        Ok(())
    }

    /// `letters` are the right keys so far.
    pub fn wrong_key(&mut self, letters: usize) -> Result<(), Foul> {
        self.wrong_keys += 1;
        match self.wrong_keys > FREE_WRONG_KEYS + WRONG_KEYS_FOR_A_LETTER * letters {
            true => Err(Foul::Guessing),
            false => Ok(()),
        }
    }
}
