//! A JSON list as rows, however its puzzles are nested.

use serde_json::{Map, Value};

use super::columns::{is_usual_category, named_category, named_phrase};
use super::rows::Row;

/// Keys that hold puzzles without naming their category.
const WRAPPERS: [&str; 6] = ["puzzles", "phrases", "answers", "words", "items", "data"];

/// Whether `source` starts as JSON does, and as no phrase would.
pub fn is_likely(source: &str) -> bool {
    let mut signs = source.chars().filter(|ch| !ch.is_whitespace());
    matches!(
        (signs.next(), signs.next()),
        (Some('['), Some('{' | '[' | '"')) | (Some('{'), Some('"'))
    )
}

/// The entries of one value or of JSON Lines, numbered from 1. Where the keys say which part is
/// which, a header comes first.
pub fn rows(source: &str) -> serde_json::Result<Vec<Row>> {
    let values = serde_json::Deserializer::from_str(source).into_iter();
    let values: Vec<Value> = values.collect::<Result<_, _>>()?;
    let mut found = Found::default();
    values.iter().for_each(|value| found.search(value, None));
    // Beside whole puzzles, other lists of strings are tags or credits.
    if found.named.iter().any(|(kind, _)| *kind == Kind::Whole) {
        found.named.retain(|(kind, _)| *kind != Kind::Listed);
    }
    let is_named = found.named.iter().any(|(_, entry)| !entry[0].is_empty());
    let entries = match &values[..] {
        _ if is_named => Vec::from_iter(found.named.into_iter().map(|(_, entry)| entry.into())),
        // One flat object pairs each phrase with its category, and one flat array has only phrases.
        [Value::Object(pairs)] if pairs.len() > 2 && pairs.values().all(Value::is_string) => {
            Vec::from_iter(pairs.iter().map(|(key, it)| vec![key.clone(), text_of(it)]))
        }
        [Value::Array(items)] if !items.iter().any(is_nested) => {
            Vec::from_iter(items.iter().map(|item| vec![text_of(item)]))
        }
        _ => found.unnamed,
    };
    let header = is_named.then(|| Row::new(0, &["phrase", "category"]));
    let rows = (1..).zip(entries).map(|(at, entry)| Row::new(at, &entry));
    Ok(header.into_iter().chain(rows).collect())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// An object with keys for both the phrase and the category.
    Whole,
    /// An object with a key for only one of them.
    Half,
    /// A string in an array, under its category.
    Listed,
}

#[derive(Default)]
struct Found {
    /// Each has a phrase and then its category.
    named: Vec<(Kind, [String; 2])>,
    unnamed: Vec<Vec<String>>,
}

impl Found {
    /// `category` is the one under which `value` is listed.
    fn search(&mut self, value: &Value, category: Option<&str>) {
        match value {
            Value::Object(object) => self.search_object(object, category),
            Value::Array(items) => match category {
                _ if items.iter().any(is_nested) => {
                    items.iter().for_each(|item| self.search(item, category));
                }
                Some(category) => {
                    for phrase in items.iter().filter_map(Value::as_str) {
                        self.add(Kind::Listed, phrase, category);
                    }
                }
                None => self.unnamed.push(items.iter().map(text_of).collect()),
            },
            _ => {}
        }
    }

    fn add(&mut self, kind: Kind, phrase: &str, category: &str) {
        self.named.push((kind, [phrase.into(), category.into()]));
    }

    fn search_object(&mut self, object: &Map<String, Value>, category: Option<&str>) {
        let texts = || (object.iter()).filter_map(|(key, it)| Some((key.as_str(), it.as_str()?)));
        let own = named_category(texts());
        let phrase = named_phrase(texts()).map(String::from);
        if let Some(phrase) = phrase.or_else(|| own.and_then(|_| phrase_in_rows(object))) {
            let kind = own.map_or(Kind::Half, |_| Kind::Whole);
            self.add(kind, &phrase, own.or(category).unwrap_or_default());
        } else if object.values().any(is_nested) {
            let own = own.or(object.get("name").and_then(Value::as_str));
            for (key, value) in object {
                let listed_under = match WRAPPERS.contains(&&*key.to_lowercase()) {
                    true => (own.or(category)).or(is_usual_category(key).then_some(key)),
                    false => Some(own.unwrap_or(key)),
                };
                // An array of arrays is a table, whatever its key.
                let is_table = value.get(0).is_some_and(Value::is_array);
                self.search(value, listed_under.filter(|_| !is_table));
            }
        } else {
            if let Some(own) = own {
                self.add(Kind::Half, "", own);
            }
            self.unnamed.push(object.values().map(text_of).collect());
        }
    }
}

/// A phrase that is laid out for a board, as in `"answer": ["BIG", "TOP"]`.
fn phrase_in_rows(object: &Map<String, Value>) -> Option<String> {
    let singular = object.iter().filter(|(key, _)| !key.ends_with(['s', 'S']));
    let rows = named_phrase(singular.filter_map(|(key, it)| Some((key.as_str(), it.as_array()?))))?;
    let rows: Option<Vec<&str>> = rows.iter().map(Value::as_str).collect();
    Some(rows?.join(" "))
}

fn is_nested(value: &Value) -> bool {
    value.is_array() || value.is_object()
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
