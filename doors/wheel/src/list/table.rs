//! From the rows of a list to its puzzles.

use std::collections::HashMap;

use super::columns::{Columns, is_capitals, is_heading, is_usual_category, is_words};
use super::json;
use super::rows::{self, MAX_TITLE_ROWS, Row};
use crate::puzzle::Puzzle;

pub struct Table {
    /// Without the title and the header.
    pub rows: Vec<Row>,
    /// Whether the columns were told apart, and not just taken in their order.
    pub is_sure: bool,
    /// `None` for JSON.
    separator: Option<u8>,
    columns: Columns,
    /// How many fields a row has: as many as the header or as most rows, whichever is more.
    width: usize,
    /// How many rows have each category.
    categories: HashMap<String, usize>,
}

impl Table {
    pub fn read(source: &str) -> Result<Self, String> {
        let kept = |line| if rows::is_remark(line) { "" } else { line };
        let bare = Vec::from_iter(source.lines().map(kept)).join("\n");
        let source = bare.as_str();
        let (mut rows, separator) = if json::is_likely(source) {
            let rows = json::rows(source).map_err(|error| format!("is not valid JSON ({error})"));
            (rows?, None)
        } else {
            let separator = rows::separator(source);
            (rows::split(source, separator), Some(separator))
        };
        let header = take_header(&mut rows, separator);
        let (columns, is_sure) = match header {
            Some((columns, _)) => (columns, true),
            None => Columns::guess(&rows),
        };
        let mut categories = HashMap::new();
        for row in &rows {
            let category = row.field(columns.category).to_owned();
            *categories.entry(category).or_default() += 1;
        }
        let mut table = Self {
            width: commonest_width(&rows).max(header.map_or(0, |(_, width)| width)),
            rows,
            is_sure,
            separator,
            columns,
            categories,
        };
        if header.is_none() && !table.is_json() {
            let mut top = table.rows.iter().take(MAX_TITLE_ROWS + 1);
            let titles = top.position(|row| !table.is_title(row));
            table.rows.drain(..titles.unwrap_or(0));
        }
        Ok(table)
    }

    pub fn is_json(&self) -> bool {
        self.separator.is_none()
    }

    /// The error says what is wrong with the row, for the sysop.
    pub fn puzzle(&self, row: &Row) -> Result<Puzzle, String> {
        let (phrase, category) = self.fields(row);
        if row.has_escapes {
            Err("the line has escape codes; remove them".into())
        } else if category.is_empty() {
            Err("there is no category; write PHRASE;Category".into())
        } else if has_tags(phrase) || has_tags(category) {
            Err("it has HTML tags; remove them".into())
        } else if self.may_be_cut(row) {
            Err("it has more fields than the others; put the phrase in double quotes".into())
        } else if self.is_backwards(row) {
            Puzzle::new(category, phrase)
        } else {
            Puzzle::new(phrase, category)
        }
    }

    fn fields<'a>(&self, row: &'a Row) -> (&'a str, &'a str) {
        let Columns { phrase, category } = self.columns;
        (row.field(phrase), row.field(category))
    }

    fn is_category(&self, field: &str) -> bool {
        self.categories.get(field).is_some_and(|&rows| rows > 1) || is_usual_category(field)
    }

    fn is_backwards(&self, row: &Row) -> bool {
        let (phrase, category) = self.fields(row);
        (is_capitals(category) && !self.is_category(category))
            && (!is_capitals(phrase) && self.is_category(phrase))
    }

    /// Whether the phrase's own punctuation may have been taken for a separator. A known category
    /// after the phrase shows that it was not.
    fn may_be_cut(&self, row: &Row) -> bool {
        let Columns { phrase, category } = self.columns;
        matches!(self.separator, Some(b',' | b';'))
            && row.fields.len() > self.width
            && !(phrase < category && self.is_category(row.field(category)))
    }

    /// Whether a row at the top is a title, or a header with names that we do not know.
    fn is_title(&self, row: &Row) -> bool {
        let (phrase, category) = self.fields(row);
        // In our own form capitals mean a phrase, whose line is played or else reported.
        let is_ours = self.separator == Some(b';') && self.columns == Columns::USUAL;
        let is_phrase = is_ours && is_capitals(phrase) && !is_heading(phrase);
        if is_phrase || row.has_escapes || self.is_backwards(row) {
            return false;
        }
        if row.fields.len() < 2 {
            return true;
        }
        let most_have = |test: &dyn Fn(&Row) -> bool| {
            10 * self.rows.iter().filter(|row| test(row)).count() >= 6 * self.rows.len()
        };
        let has_words = |row: &Row| is_words(self.fields(row).1);
        let has_figures = |row: &Row| row.fields.iter().any(|field| !is_words(field));
        let is_unlike_the_rest = row.fields.len() < self.width
            || (!is_capitals(phrase) && is_heading(phrase))
            || is_heading(category)
            || (!has_words(row) && most_have(&has_words))
            || (!has_figures(row) && most_have(&has_figures));
        is_unlike_the_rest && !self.is_category(category)
    }
}

/// Removes the header and the titles above it. Returns the columns that it names, and its width.
fn take_header(rows: &mut Vec<Row>, separator: Option<u8>) -> Option<(Columns, usize)> {
    // Below a puzzle, `TOPIC;Phrase` is one too.
    let is_puzzle =
        |row: &Row| row.fields.len() > 1 && row.fields.iter().any(|field| is_usual_category(field));
    let mut top = rows.iter().take(MAX_TITLE_ROWS + 1);
    let first = top.position(|row| Columns::named_by(row).is_some() || is_puzzle(row));
    let header = first.and_then(|at| {
        let (columns, names) = (Columns::named_by(&rows[at])?, rows[at].fields.clone());
        // Lists that were joined have puzzles above a header, and the header again.
        let may_be_joined = columns == Columns::USUAL && separator == Some(b';');
        let number = rows[at].number;
        let is_joined = |row: &Row| may_be_joined && is_words(row.field(1));
        rows.retain(|row| row.fields != names && (row.number > number || is_joined(row)));
        Some((columns, names.len()))
    });
    rows.retain(|row| !row.fields.join(";").eq_ignore_ascii_case("PHRASE;Category"));
    header
}

fn has_tags(field: &str) -> bool {
    field.contains("</") || field.to_ascii_lowercase().contains("<br")
}

/// Of two that are as common, the smaller.
fn commonest_width(rows: &[Row]) -> usize {
    let mut counts: HashMap<usize, usize> = HashMap::new();
    for row in rows.iter().filter(|row| row.fields.len() > 1) {
        *counts.entry(row.fields.len()).or_default() += 1;
    }
    let commonest = counts
        .into_iter()
        .max_by_key(|&(width, rows)| (rows, usize::MAX - width));
    commonest.map_or(2, |(width, _)| width)
}
