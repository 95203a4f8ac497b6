//! A phrase and its category, and the letters that can be called.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub const MAX_PHRASE: usize = 31;
const MAX_CATEGORY: usize = 12;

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

fn spelled_out(phrase: &str) -> String {
    let mut words = phrase.replace('&', "AND");
    words.retain(char::is_alphanumeric);
    tile_by_tile(&deunicode::deunicode(&words))
}

fn tile_by_tile(phrase: &str) -> String {
    let significant = |ch: char| letter_of(ch).or(ch.is_ascii_digit().then_some(ch));
    phrase.chars().filter_map(significant).collect()
}

impl FromStr for Puzzle {
    /// What is wrong with the line, for the sysop.
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        if line.contains('\x1b') {
            return Err("the line has escape codes; remove them".into());
        }
        let line = text::clean(line);
        // A spreadsheet pads each row with the semicolons of its empty columns.
        let Some((phrase, category)) = line.trim_end_matches([';', ' ']).rsplit_once(';') else {
            return Err("there is no category; write PHRASE;Category".into());
        };
        let phrase: String = unquoted(phrase).chars().map(capital).collect();
        let category = unquoted(category);
        if phrase.replace("; ", "").contains(';') {
            return Err("there are more than two fields; write PHRASE;Category".into());
        }
        check("phrase", &phrase, MAX_PHRASE)?;
        check("category", &category, MAX_CATEGORY)?;
        let puzzle = Self { phrase, category };
        if puzzle.letters().next().is_none() {
            return Err("the phrase has no letter to guess".into());
        }
        Ok(puzzle)
    }
}

/// A field without the quotes that a spreadsheet puts round it.
fn unquoted(field: &str) -> String {
    let field = field.trim();
    let opened = field.strip_prefix('"');
    let inner = opened.and_then(|rest| rest.strip_suffix('"'));
    match inner {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => {
            inner.trim().replace("\"\"", "\"")
        }
        _ => field.to_owned(),
    }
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
