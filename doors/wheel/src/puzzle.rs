//! A phrase and its category, and the letters that can be called.

use kit::{Line, Style};
use serde::{Deserialize, Serialize};

/// The tiles that the smallest window has room for.
const COLUMNS: usize = 32;
const ROWS: usize = 3;
/// The space at which a row ends needs no tile.
pub const MAX_PHRASE: usize = ROWS * (COLUMNS + 1) - 1;
const MAX_CATEGORY: usize = COLUMNS;

/// The letter from A to Z that uncovers `ch`. Digits and punctuation have none.
pub fn letter_of(ch: char) -> Option<char> {
    let near = char::from(text::ascii(ch)).to_ascii_uppercase();
    (ch.is_alphabetic() && near.is_ascii_alphabetic()).then_some(near)
}

pub fn is_vowel(letter: char) -> bool {
    "AEIOU".contains(letter)
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Puzzle {
    /// In upper case, with single spaces.
    pub phrase: String,
    pub category: String,
}

impl Puzzle {
    /// Takes two tidy fields of a list. The error says what is wrong, for the sysop.
    pub fn new(phrase: &str, category: &str) -> Result<Self, String> {
        let phrase: String = phrase.chars().map(capital).collect();
        // A card's last semicolon is the one before its category.
        let category = category.replace(';', ",");
        check("phrase", &phrase, MAX_PHRASE)?;
        check("category", &category, MAX_CATEGORY)?;
        if !fits_the_board(&phrase) {
            return Err(format!(
                "the phrase does not fit in {ROWS} rows of {COLUMNS} tiles; shorten it"
            ));
        }
        let puzzle = Self { phrase, category };
        if puzzle.letters().next().is_none() {
            return Err("the phrase has no letter to guess".into());
        }
        Ok(puzzle)
    }

    /// Reads what [`Puzzle::card`] wrote. It is not checked again, since a card may have been
    /// drawn by another release.
    pub fn from_card(card: &str) -> Option<Self> {
        let (phrase, category) = card.rsplit_once(';')?;
        Some(Self {
            phrase: phrase.to_owned(),
            category: category.to_owned(),
        })
    }

    /// As a line of a puzzle list.
    pub fn card(&self) -> String {
        format!("{};{}", self.phrase, self.category)
    }

    /// The letter behind each tile that starts hidden.
    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.phrase.chars().filter_map(letter_of)
    }

    /// What two puzzles share if one's answer solves the other.
    pub fn identity(&self) -> String {
        spelled_out(&self.phrase)
    }

    /// Case, spacing, punctuation and accents do not count. `&` and `Æ` may be spelled out.
    pub fn is_solved_by(&self, answer: &str) -> bool {
        spelled_out(answer) == self.identity() || tile_by_tile(answer) == tile_by_tile(&self.phrase)
    }
}

/// The letters and figures of `phrase`, with `&` as AND and `Æ` as AE.
pub fn spelled_out(phrase: &str) -> String {
    let mut words = phrase.replace('&', "AND");
    words.retain(char::is_alphanumeric);
    tile_by_tile(&deunicode::deunicode(&words))
}

fn tile_by_tile(phrase: &str) -> String {
    let significant = |ch: char| letter_of(ch).or(ch.is_ascii_digit().then_some(ch));
    phrase.chars().filter_map(significant).collect()
}

/// Whether the smallest board shows `phrase` with every word whole.
pub fn fits_the_board(phrase: &str) -> bool {
    phrase
        .split(' ')
        .all(|word| word.chars().count() <= COLUMNS)
        && Line::new(Style::NORMAL, phrase).wrap(COLUMNS).len() <= ROWS
}

/// A letter whose capital is two letters stays as it is, so that a phrase keeps its length.
fn capital(ch: char) -> char {
    let mut upper = ch.to_uppercase();
    match (upper.next(), upper.next()) {
        (Some(upper), None) => upper,
        _ => ch,
    }
}

fn check(field: &str, value: &str, max: usize) -> Result<(), String> {
    let length = value.chars().count();
    if length == 0 {
        Err(format!("the {field} is empty; write PHRASE;Category"))
    } else if length > max {
        Err(format!(
            "the {field} has {length} characters; shorten it to {max}"
        ))
    } else if let Some(wide) = value.chars().find(|&ch| !text::is_narrow(ch)) {
        Err(format!(
            "{wide:?} in the {field} is wider than one column; remove it"
        ))
    } else {
        Ok(())
    }
}
