//! Finding the words in a published list, among its counts, flags and headings.

use std::collections::HashMap;

use serde_json::Value;

/// How many lines are looked at to tell what kind of list it is.
const SAMPLE: usize = 1000;
/// How many lines may be a title or a header.
const MAX_TITLE_LINES: usize = 10;
/// A line with more numbers than this is no entry.
const MAX_COLUMNS: usize = 12;
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
/// What a header or a JSON record calls the word, the surest first.
const HEADINGS: [&str; 5] = ["word", "words", "lemma", "term", "text"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// Everything between white space is a word.
    Plain,
    /// Hunspell's: a count, then `word/FLAGS` and perhaps grammar on each line.
    Dictionary,
    /// A word on each line, with its rank or count.
    Counted,
    /// A header names the column of the words.
    Table { separator: char, column: usize },
}

/// Gives `take` each word of `file`, with the number of its line.
pub fn each(file: &str, mut take: impl FnMut(usize, &str)) -> Result<(), String> {
    if let Some(words) = json_words(file)? {
        let words = words.iter().flat_map(|word| word.split_whitespace());
        words.for_each(|word| take(1, word));
        return Ok(());
    }
    let (form, titles) = form_of(file);
    for (number, line) in (1..).zip(file.lines()).skip(titles) {
        let entry = match form {
            Form::Plain => Some(line),
            _ if is_blank_or_comment(line) => None,
            Form::Dictionary => headword(line),
            Form::Counted => fields(line).find(|field| !is_number(field)),
            Form::Table { separator, column } => cells(line, separator).nth(column),
        };
        let words = entry.unwrap_or_default().split_whitespace();
        words.for_each(|word| take(number, word));
    }
    Ok(())
}

/// The form of a list, and how many lines stand above its first entry.
fn form_of(file: &str) -> (Form, usize) {
    let lines = (0..).zip(file.lines());
    let lines = lines.filter(|(_, line)| !is_blank_or_comment(line));
    let lines = Vec::from_iter(lines.take(SAMPLE));
    let top = || lines.iter().take(MAX_TITLE_LINES + 1);
    let count =
        |test: &dyn Fn(&str) -> bool| lines.iter().filter(|(_, it)| test(it.trim())).count();
    let most = |test: &dyn Fn(&str) -> bool| 2 * count(test) > lines.len();

    for (&(at, line), separator) in top().flat_map(|line| SEPARATORS.map(|it| (line, it))) {
        let width = cells(line, separator).count();
        let named =
            |name: &&str| cells(line, separator).position(|it| it.eq_ignore_ascii_case(name));
        if let Some(column) = HEADINGS.iter().find_map(named)
            && width > 1
            && !is_counted(line)
            && most(&|line| line.contains(separator))
            // Below other rows of words, "word" is only one more.
            && top().all(|&(above, line)| above >= at || cells(line, separator).count() < width || cells(line, separator).any(str::is_empty))
        {
            return (Form::Table { separator, column }, at + 1);
        }
    }
    if most(&is_counted) {
        // A title such as "Top 5000 words" has a number too, but not the shape of an entry.
        let shape = |line: &str| {
            let words = fields(line).filter(|field| !is_number(field)).count();
            (is_counted(line), fields(line).position(is_number), words)
        };
        let mut shapes: HashMap<_, usize> = HashMap::new();
        for (_, line) in &lines {
            *shapes.entry(shape(line)).or_default() += 1;
        }
        let is_usual = |line: &str| 3 * shapes[&shape(line)] > lines.len();
        let first = top().find(|(_, line)| is_counted(line) && is_usual(line));
        return (Form::Counted, first.map_or(0, |&(at, _)| at));
    }
    // A sorted plain list may start with a number too, but not with that of its words.
    let is_count = |line: &str| {
        let entries = file.lines().filter(|line| headword(line).is_some()).count();
        let near = entries / 2..=entries.saturating_mul(2);
        line.parse().is_ok_and(|count| near.contains(&count))
    };
    let count_at = top().find(|(_, line)| is_number(line.trim()));
    let count_at = count_at.filter(|&&(at, line)| match count(&has_flags) {
        0 => at == lines[0].0 && is_count(line.trim()) && most(&is_one_word),
        _ => true,
    });
    match count_at {
        Some(&(at, _)) => (Form::Dictionary, at + 1),
        None if most(&has_flags) => (Form::Dictionary, 0),
        None => (Form::Plain, 0),
    }
}

/// A tab starts a remark, and entries such as `1th` are only parts of longer words.
fn headword(line: &str) -> Option<&str> {
    let word = line.trim_start_matches(' ').split(['/', ' ', '\t']).next();
    word.filter(|word| word.starts_with(char::is_alphabetic))
}

/// The fields of a table's line. A separator inside quotes belongs to its field.
fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let cells = line.split(move |ch| {
        is_quoted ^= ch == '"';
        ch == separator && !is_quoted
    });
    cells.map(|cell| cell.trim().trim_matches('"'))
}

fn is_blank_or_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("```") || fields(line).next().is_none()
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    let fields = line.split(|ch: char| ch.is_whitespace() || ",;|:=".contains(ch));
    let bare = fields.map(|field| field.trim_matches('"'));
    bare.filter(|field| !field.is_empty())
}

/// A count, a share such as `1.5e-3` or `2%`, or a rank such as `7.`
fn is_number(field: &str) -> bool {
    let figures = field.trim_matches(['(', ')', '%']).replace(['.', '\''], "");
    figures.contains(|ch: char| ch.is_ascii_digit()) && figures.parse::<f64>().is_ok()
}

fn is_counted(line: &str) -> bool {
    let (numbers, words): (Vec<_>, Vec<_>) = fields(line).partition(|field| is_number(field));
    // Beside the word there may be its lemma and its part of speech.
    (1..MAX_COLUMNS).contains(&numbers.len()) && (1..=3).contains(&words.len()) && !has_flags(line)
}

/// A small letter, then a slash and a capital or a figure: `garden/SM`, but neither `and/or` nor `TCP/IP`.
fn has_flags(line: &str) -> bool {
    line.split_once('/').is_some_and(|(word, flags)| {
        word.ends_with(char::is_lowercase)
            && !word.contains(' ')
            && flags.starts_with(|ch: char| ch.is_ascii_uppercase() || ch.is_ascii_digit())
    })
}

/// One word, leaving aside grammar such as `po:noun`.
fn is_one_word(line: &str) -> bool {
    !is_number(line)
        && line
            .split_whitespace()
            .skip(1)
            .all(|rest| rest.contains(':'))
}

/// The words of one JSON value or of JSON Lines. `None` if the file is not JSON.
fn json_words(file: &str) -> Result<Option<Vec<String>>, String> {
    let mut signs = file.chars().filter(|ch| !ch.is_whitespace());
    let (Some('[' | '{'), Some('[' | '{' | '"')) = (signs.next(), signs.next()) else {
        return Ok(None);
    };
    let values = serde_json::Deserializer::from_str(file).into_iter();
    let values: Result<Vec<Value>, _> = values.collect();
    let mut values = values.map_err(|error| format!("it is not valid JSON ({error})"))?;
    Ok(Some(match values.len() {
        1 => words_in(values.remove(0)),
        _ => words_in(Value::Array(values)),
    }))
}

/// The words of an array, or the keys of an object that gives each word a count or a meaning.
fn words_in(value: Value) -> Vec<String> {
    let is_nested = |value: &Value| value.is_array() || value.is_object();
    match value {
        Value::String(word) => vec![word],
        Value::Array(items) => (items.into_iter())
            .flat_map(|item| word_of_record(&item).map_or_else(|| words_in(item), |it| vec![it]))
            .collect(),
        Value::Object(object) => {
            let is_list = |(key, value): (&String, &Value)| {
                value.is_array() || (is_nested(value) && key.eq_ignore_ascii_case("words"))
            };
            // A few lists may be kept under their names. Many are each the meanings of a word.
            if object.len() < SAMPLE && object.iter().any(is_list) {
                let lists = object.into_iter().filter(|(key, it)| is_list((key, it)));
                lists.flat_map(|(_, list)| words_in(list)).collect()
            } else {
                object.into_iter().map(|(word, _)| word).collect()
            }
        }
        _ => Vec::new(),
    }
}

/// The string with a word's heading, or else the only string.
fn word_of_record(item: &Value) -> Option<String> {
    let record = item.as_object()?;
    let texts = Vec::from_iter(
        record
            .iter()
            .filter_map(|(key, it)| Some((key, it.as_str()?))),
    );
    let named = |name: &&str| texts.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    let is_alone = texts.len() == 1 && !record.values().any(Value::is_array);
    let word = HEADINGS.iter().find_map(named);
    Some(word.or(texts.first().filter(|_| is_alone))?.1.to_owned())
}

#[cfg(test)]
mod tests {
    fn words(file: &str) -> String {
        let mut words = Vec::new();
        super::each(file, |_, word| words.push(word.to_owned())).unwrap();
        words.join(" ")
    }

    #[test]
    fn counts_flags_and_headings_do_not_fall() {
        for file in [
            "3\nhouse/SM\nlight/MS\nwater\n",
            "3\n\tA licence.\n# A remark\nhouse/12,7 po:noun\nlight\tst:light\nwater\n",
            "house/SM\nlight/MS\nwater\n",
            "house 51230\nlight 48111\nwater 40007\n",
            "  51230 house\n  48111 light\n      7 water\n",
            "1. house\n2. light\n3. water\n",
            "word,count\n\"house\",\"51,230\"\nlight,1.5e-3\nwater,2%\n",
            "Rank\tWord\tPart\n1\thouse\tn\n2\tlight\tn\n3\twater\tn\n",
            "3\nhouse/1,2\nlight/7,8,9\nwater/1,3\n",
            "5\n0/nm\n1th/tc\nhouse\nlight\nwater\n",
            "```\nhouse 3\nlight 2\nwater 1\n```\n",
            "Top 3 words\nhouse:3\nlight:2\nwater:1\n",
            "Part,Note,Word\nn,\"big, old\",house\nn,,light\nn,,water\n",
            r#"["house", "light", "water"]"#,
            r#"{"words": {"house": 3, "light": 2, "water": 1}}"#,
            r#"{"Word": "house", "part": "n"} {"en": "light", "n": 2} {"text": "water"}"#,
            r#"{"house": 3, "light": 2, "water": 1}"#,
            r#"{"name": "x", "words": [{"word": "house", "n": 1}, ["light", 2], "water"]}"#,
        ] {
            assert_eq!(words(file), "house light water", "{file}");
        }
    }

    #[test]
    fn figures_and_signs_that_are_there_to_be_typed_stay() {
        for file in [
            "1984\n2001\n42",
            "and/or\nTCP/IP\nkm/h",
            "#include\n#define\n[x]",
            "route 66\nhouse\nwater",
            "nan\ninf\n7",
            "1080\n10-point\nA/C\nhouse",
            "one\ttwo\nword\twork",
        ] {
            assert_eq!(words(file), file.replace(['\n', '\t'], " "));
        }
    }

    #[test]
    fn a_dictionary_may_define_word() {
        let file = r#"{"house": "A home.", "word": "A unit of speech."}"#;
        assert_eq!(words(file), "house word");
    }

    #[test]
    fn broken_json_is_named_as_such() {
        let error = super::each(r#"["house", "light",]"#, |_, _| {}).unwrap_err();
        assert!(error.contains("not valid JSON"), "{error}");
    }
}
