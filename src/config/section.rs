//! Reading TOML so that every mistake is reported at once, each with its line and its fix.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::File;
use crate::problem::Problem;

/// Runs `read` on the file's top level.
pub(super) fn parse<T>(
    File { path, text }: &File,
    problems: &mut Vec<Problem>,
    read: impl FnOnce(&mut Section) -> T,
) -> T {
    let source = Source {
        path,
        text,
        problems: RefCell::default(),
    };
    let (table, errors) = DeTable::parse_recoverable(text);
    for error in errors {
        // The line itself is left out, since it may hold a secret.
        source.report(
            error.span(),
            format!("this is not valid TOML: {}", error.message()),
        );
    }
    let value = read(&mut Section::new(
        &source,
        String::new(),
        Some(table.get_ref()),
        None,
    ));
    let mut found = source.problems.into_inner();
    found.sort_by_key(|problem| problem.line);
    found.dedup();
    problems.extend(found);
    value
}

struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    problems: RefCell<Vec<Problem>>,
}

impl Source<'_> {
    fn problem(&self, at: Option<Range<usize>>, message: String) -> Problem {
        let before = at.and_then(|at| self.text.get(..at.start));
        Problem::new(
            self.path,
            before.map(|before| before.matches('\n').count() + 1),
            message,
        )
    }

    fn report(&self, at: Option<Range<usize>>, message: String) {
        self.problems.borrow_mut().push(self.problem(at, message));
    }
}

/// One table. Keys match in any letter case. A getter reports a bad value and returns `None`;
/// the keys that no getter asked for are reported as unknown when the section is dropped.
pub struct Section<'a> {
    source: &'a Source<'a>,
    prefix: String,
    table: Option<&'a DeTable<'a>>,
    span: Option<Range<usize>>,
    known: Vec<String>,
}

impl<'a> Section<'a> {
    fn new(
        source: &'a Source<'a>,
        prefix: String,
        table: Option<&'a DeTable<'a>>,
        span: Option<Range<usize>>,
    ) -> Self {
        Self {
            source,
            prefix,
            table,
            span,
            known: Vec::new(),
        }
    }

    /// Whether the file has this table.
    pub fn is_present(&self) -> bool {
        self.table.is_some()
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    /// The keys that the table has, for one whose keys are the sysop's own names.
    pub fn keys(&self) -> Vec<String> {
        let keys = self.table.into_iter().flat_map(|table| table.keys());
        keys.map(|key| key.get_ref().to_string()).collect()
    }

    /// The same, in the file's order and not the alphabet's.
    pub fn keys_as_written(&self) -> Vec<String> {
        let mut keys = self.keys();
        keys.sort_by_key(|key| self.find(key).map(|value| value.span().start));
        keys
    }

    /// Where a key is, or else the table, for a problem that only shows later.
    pub fn location(&self, key: &str) -> Location {
        let at = self.find(key).map(Spanned::span).or(self.span.clone());
        Location(self.source.problem(at, format!("{}{key}", self.prefix)))
    }

    /// Reports a problem with `key`. The message follows the key's name.
    pub fn report(&self, key: &str, message: impl Display) {
        self.source
            .problems
            .borrow_mut()
            .push(self.location(key).problem(message));
    }

    /// A whole number in `range`.
    pub fn number<T>(&mut self, key: &str, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        self.value(key, &wanted, |value| {
            let integer = value.as_integer()?;
            let number = i64::from_str_radix(integer.as_str(), integer.radix()).ok()?;
            T::try_from(number)
                .ok()
                .filter(|number| range.contains(number))
        })
    }

    pub fn flag(&mut self, key: &str) -> Option<bool> {
        self.value(key, "true or false", DeValue::as_bool)
    }

    /// Any text.
    pub fn text(&mut self, key: &str) -> Option<String> {
        self.parsed(key, "text", |text| Some(text.to_owned()))
    }

    /// Text that `parse` accepts. `wanted` completes "must be".
    pub fn parsed<T>(
        &mut self,
        key: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        self.value(key, &format!("{wanted}, in quotes"), |value| {
            parse(value.as_str()?)
        })
    }

    /// One of some words.
    pub fn choice<T: Copy>(&mut self, key: &str, choices: &[(&str, T)]) -> Option<T> {
        let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
        self.parsed(key, &format!("one of {}", words.join(", ")), |text| {
            let chosen = choices
                .iter()
                .find(|(word, _)| word.eq_ignore_ascii_case(text));
            chosen.map(|&(_, value)| value)
        })
    }

    /// A list of texts that `parse` accepts. One text alone is a list of one.
    pub fn list<T>(
        &mut self,
        key: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.value(key, &format!("a list of {wanted}"), |value| match value {
            DeValue::Array(items) => items
                .iter()
                .map(|item| parse(item.get_ref().as_str()?))
                .collect(),
            other => Some(vec![parse(other.as_str()?)?]),
        })
    }

    /// One text or a list of some, where each that `parse` refuses is reported on its own line.
    /// `wanted` completes "must be", and an error of `parse` gives the fix.
    pub fn each<T>(
        &mut self,
        key: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Option<Vec<T>> {
        let whole = self.find(key);
        let items = self.value(key, wanted, |value| match value {
            DeValue::Array(items) => (!items.is_empty()).then(|| items.iter().collect()),
            _ => Some(Vec::from_iter(whole)),
        })?;
        let read = |item: &Spanned<DeValue>| {
            let parsed = match item.get_ref().as_str() {
                Some(written) => parse(written)
                    .map_err(|fix| format!("cannot be {:?}; {fix}", text::fit(written, 40))),
                None => Err(format!("must be {wanted}, in quotes")),
            };
            let report = |fault| {
                let message = format!("{}{key} {fault}", self.prefix);
                self.source.report(Some(item.span()), message);
            };
            parsed.map_err(report).ok()
        };
        Some(items.into_iter().filter_map(read).collect())
    }

    /// The table called `key`, which may be absent.
    pub fn table(&mut self, key: &str) -> Self {
        let wanted = format!("a section, written [{}{key}]", self.prefix);
        let table = self.value(key, &wanted, DeValue::as_table);
        self.child(key, table, self.find(key).map(Spanned::span))
    }

    /// The tables written `[[key]]`.
    pub fn tables(&mut self, key: &str) -> Vec<Self> {
        let wanted = format!("sections, each written [[{}{key}]]", self.prefix);
        let tables: Option<Vec<_>> = self.value(key, &wanted, |value| {
            let items = value.as_array()?.iter();
            items
                .map(|item| Some((item.get_ref().as_table()?, item.span())))
                .collect()
        });
        let tables = tables.into_iter().flatten();
        tables
            .map(|(table, span)| self.child(key, Some(table), Some(span)))
            .collect()
    }

    fn child(&self, key: &str, table: Option<&'a DeTable<'a>>, span: Option<Range<usize>>) -> Self {
        Self::new(self.source, format!("{}{key}.", self.prefix), table, span)
    }

    fn find(&self, key: &str) -> Option<&'a Spanned<DeValue<'a>>> {
        let mut entries = self.table?.iter();
        entries.find_map(|(name, value)| name.get_ref().eq_ignore_ascii_case(key).then_some(value))
    }

    fn value<T>(
        &mut self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Option<T> {
        self.known.push(key.to_ascii_lowercase());
        let value = read(self.find(key)?.get_ref());
        if value.is_none() {
            self.report(key, format!("must be {wanted}"));
        }
        value
    }

    fn suggestion(&self, unknown: &str) -> String {
        let nearest = self
            .known
            .iter()
            .min_by_key(|known| strsim::osa_distance(known, unknown));
        match nearest {
            Some(near) if strsim::osa_distance(near, unknown) <= 2 => {
                format!("did you mean {near}?")
            }
            _ => format!("the keys here are {}", self.known.join(", ")),
        }
    }
}

impl Drop for Section<'_> {
    fn drop(&mut self) {
        let mut seen = Vec::new();
        for key in self.keys() {
            let lower = key.to_ascii_lowercase();
            if !self.known.contains(&lower) {
                self.report(
                    &key,
                    format!("is an unknown key; {}", self.suggestion(&lower)),
                );
            } else if seen.contains(&lower) {
                self.report(
                    &key,
                    "is given twice, in different letter cases; remove one",
                );
            }
            seen.push(lower);
        }
    }
}

/// The file, line and name of a key.
#[derive(Clone, Debug)]
pub struct Location(Problem);

impl Location {
    /// For a value that comes from no file.
    pub fn outside(source: &str, name: &str) -> Self {
        Self(Problem::new(Path::new(source), None, name))
    }

    /// A problem there. The message follows the key's name.
    pub fn problem(&self, message: impl Display) -> Problem {
        Problem::new(
            &self.0.file,
            self.0.line,
            format!("{} {message}", self.0.message),
        )
    }
}
