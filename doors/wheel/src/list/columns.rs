//! Telling which column of a list has the phrases, and which the categories.

use std::collections::HashSet;

use super::rows::Row;

/// Headings, the surest first, in the form that [`key`] gives.
const PHRASE_NAMES: &str = "answer solution correctanswer phrase puzzletext puzzle text word";
const CATEGORY_NAMES: &str = "category categorie categoryname cat topic subject theme";
/// Categories that many lists have, in the same form.
const USUAL_CATEGORIES: &str = "activity animal aroundthehouse athome beforeafter character event \
    fictionalcharacter food fooddrink fungame inthekitchen landmark livingthing movie movietitle \
    music nature occupation onthemap onthemove people person phrase place propername proverb \
    quotation quote rhymetime sameletter samename saying science showbiz songlyric songtitle \
    sport thing title tvshow whatareyoudoing";
const MAX_COLUMNS: usize = 32;
/// The difference in [`Column::likeness`] that tells two columns apart.
const CLEAR_LEAD: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    pub phrase: usize,
    pub category: usize,
}

impl Columns {
    pub const USUAL: Self = Self {
        phrase: 0,
        category: 1,
    };

    /// The columns that `row` names, if it is a header.
    pub fn named_by(row: &Row) -> Option<Self> {
        let fields = || row.fields.iter().map(String::as_str).zip(0..);
        Some(Self {
            phrase: named_phrase(fields())?,
            category: named_category(fields())?,
        })
    }

    /// The likeliest columns, and whether there is no doubt of them.
    pub fn guess(rows: &[Row]) -> (Self, bool) {
        let rows = Vec::from_iter(rows.iter().filter(|row| row.fields.len() > 1));
        let width = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        let columns = (0..width.min(MAX_COLUMNS)).filter_map(|at| Column::of_words(&rows, at));
        let columns = Vec::from_iter(columns);
        let [first, second, ..] = columns[..] else {
            return (Self::USUAL, true);
        };
        let likeness = || columns.iter().map(|column| column.likeness);
        let (least, most) = (
            likeness().fold(f64::MAX, f64::min),
            likeness().fold(0.0, f64::max),
        );
        let near = |value: f64| {
            let is_near = move |column: &&Column| (column.likeness - value).abs() < CLEAR_LEAD;
            Vec::from_iter(columns.iter().filter(is_near))
        };
        let (phrases, categories) = (near(least), near(most));
        let of = |phrase: &Column, category: &Column| Self {
            phrase: phrase.at,
            category: category.at,
        };
        if most - least < CLEAR_LEAD || phrases[0].at == categories[0].at {
            return (
                of(&first, &second),
                first.is_capitals && !second.is_capitals,
            );
        }
        let in_capitals = Vec::from_iter(phrases.iter().copied().filter(|it| it.is_capitals));
        let phrases = if in_capitals.is_empty() {
            phrases
        } else {
            in_capitals
        };
        let is_sure = phrases.len() == 1 && categories.len() == 1;
        (of(phrases[0], categories[0]), is_sure)
    }
}

#[derive(Clone, Copy)]
struct Column {
    at: usize,
    /// How like categories its fields are: they repeat, and are usual ones.
    likeness: f64,
    is_capitals: bool,
}

impl Column {
    /// `None` if it mostly holds dates, numbers or nothing.
    fn of_words(rows: &[&Row], at: usize) -> Option<Self> {
        let fields = rows.iter().map(|row| row.field(at));
        let fields = Vec::from_iter(fields.filter(|field| is_words(field)));
        let share = |count: usize| count as f64 / fields.len() as f64;
        let count = |test: fn(&str) -> bool| fields.iter().filter(|field| test(field)).count();
        let repeats = fields.len() - HashSet::<&&str>::from_iter(&fields).len();
        (2 * fields.len() > rows.len()).then(|| Self {
            at,
            likeness: share(repeats) + share(count(is_usual_category)),
            is_capitals: share(count(is_capitals)) > 0.9,
        })
    }
}

pub fn is_capitals(field: &str) -> bool {
    !field.contains(char::is_lowercase)
}

/// Whether `field` is more than a date or a number.
pub fn is_words(field: &str) -> bool {
    field.matches(char::is_alphabetic).count() > field.matches(char::is_numeric).count()
}

/// Of some things with headings, the one whose heading most surely means the phrase.
pub fn named_phrase<'a, T>(things: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
    named(PHRASE_NAMES, things)
}

/// The same for the category.
pub fn named_category<'a, T>(things: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
    named(CATEGORY_NAMES, things)
}

fn named<'a, T>(names: &str, things: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
    let placed = things.filter_map(|(heading, thing)| Some((place(names, heading)?, thing)));
    Some(placed.min_by_key(|&(place, _)| place)?.1)
}

pub fn is_heading(field: &str) -> bool {
    place(PHRASE_NAMES, field).is_some() || place(CATEGORY_NAMES, field).is_some()
}

pub fn is_usual_category(field: &str) -> bool {
    place(USUAL_CATEGORIES, field).is_some()
}

fn place(names: &str, field: &str) -> Option<usize> {
    let key = key(field);
    names.split(' ').position(|name| name == key)
}

/// Small letters only, without "and" or a plural's s.
fn key(field: &str) -> String {
    let mut key = field.to_lowercase().replace(" and ", "");
    key.retain(char::is_alphanumeric);
    key.strip_suffix('s').unwrap_or(&key).to_owned()
}
