//! Splitting the lines of a list into fields.

use html_escape::decode_html_entities;

/// In order of preference, since a phrase may well hold a comma.
const SEPARATORS: [u8; 4] = *b";\t|,";
/// How far down a header may stand.
pub const MAX_TITLE_ROWS: usize = 10;
/// The most lines that one quoted field may take.
const MAX_CELL_LINES: usize = 8;

/// A line of a list, or an entry of a JSON one.
pub struct Row {
    pub number: usize,
    /// Tidied, and without the empty ones with which a spreadsheet pads a row.
    pub fields: Vec<String>,
    pub has_escapes: bool,
}

impl Row {
    pub fn new(number: usize, fields: &[impl AsRef<str>]) -> Self {
        let has_escapes = fields.iter().any(|field| field.as_ref().contains('\x1b'));
        // A list that was copied from a web page has `&amp;` for `&`.
        let tidy = |field: &str| text::clean(&decode_html_entities(field));
        let mut fields = Vec::from_iter(fields.iter().map(|field| tidy(field.as_ref())));
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        Self {
            number,
            fields,
            has_escapes,
        }
    }

    pub fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }
}

/// The first that is on more than half as many lines as the commonest.
pub fn separator(source: &str) -> u8 {
    let source = decode_html_entities(source);
    let lines = || source.lines().filter(|line| !line.trim().is_empty());
    let all = lines().count();
    let counts = SEPARATORS.map(|separator| {
        let sign = char::from(separator);
        let splits = |line: &&str| line.trim().trim_matches(sign).contains(sign);
        let count = lines().filter(splits).count();
        // Commas on a few lines are the punctuation of phrases that have no categories.
        let is_punctuation = sign == ',' && all - count > count.max(MAX_TITLE_ROWS);
        if is_punctuation { 0 } else { count }
    });
    let most = counts.into_iter().max().unwrap_or(0);
    SEPARATORS[(counts.iter().position(|count| 2 * count > most)).unwrap_or(0)]
}

/// The rows that are not blank.
pub fn split(source: &str, separator: u8) -> Vec<Row> {
    let lines = Vec::from_iter(source.lines());
    let spares_semicolons = separator == b';' && !has_spaced_columns(&lines);
    let (mut rows, mut at) = (Vec::new(), 0);
    while at < lines.len() {
        let length = lines_in_row(&lines[at..], char::from(separator));
        let line = lines[at..at + length].join(" ");
        let fields = match separator {
            b';' if spares_semicolons => at_semicolons(&decode_html_entities(&line)),
            b';' => at_separators(&decode_html_entities(&line), separator),
            _ => at_separators(&line, separator),
        };
        let mut row = Row::new(at + 1, &fields);
        row.has_escapes = line.contains('\x1b');
        if !row.fields.is_empty() {
            rows.push(row);
        }
        at += length;
    }
    rows
}

/// Whether `line` is a remark, or the fence of a list that was pasted from Markdown.
pub fn is_remark(line: &str) -> bool {
    ["# ", "//", "```"].iter().any(|it| line.starts_with(it))
}

/// Whether most lines are like `BIG TOP; Place; 1993`.
fn has_spaced_columns(lines: &[&str]) -> bool {
    let lines = Vec::from_iter(lines.iter().filter(|line| line.contains(';')));
    let is_spaced = |line: &str| {
        let line = decode_html_entities(line);
        line.trim_end_matches([';', ' ']).matches("; ").count() > 1
    };
    2 * lines.iter().filter(|line| is_spaced(line)).count() > lines.len()
}

/// A spreadsheet's cell may have line breaks, inside quotes. A quote that is not closed soon, at
/// the end of a field, is a stray one and must spoil no other line.
fn lines_in_row(lines: &[&str], sign: char) -> usize {
    let is_odd = |line: &str| line.matches('"').count() % 2 == 1;
    let opens = |field: &str| field.starts_with('"') && is_odd(field);
    if !is_odd(lines[0]) || !lines[0].split(sign).any(opens) {
        return 1;
    }
    let closes = |line: &str| {
        let line = line.replace("\"\"", "");
        let after = line.split_once('"').map_or("", |(_, after)| after);
        after.is_empty() || after.starts_with(sign)
    };
    let mut next = (2..).zip(&lines[1..]).take(MAX_CELL_LINES - 1);
    next.find(|(_, line)| is_odd(line))
        .filter(|(_, line)| closes(line))
        .map_or(1, |(length, _)| length)
}

/// A semicolon with a space after it belongs to the phrase, unless it is the only separator.
fn at_semicolons(line: &str) -> Vec<String> {
    let line = text::clean(line);
    let line = line.trim_end_matches([';', ' ']);
    match line.rsplit_once(';') {
        Some((first, last)) if !first.replace("; ", "").contains(';') => {
            vec![unquoted(first), unquoted(last)]
        }
        _ if line.contains('"') => at_separators(line, b';'),
        _ => (line.replace("; ", "\n").split(';'))
            .map(|field| field.replace('\n', "; "))
            .collect(),
    }
}

fn at_separators(line: &str, separator: u8) -> Vec<String> {
    let sign = char::from(separator);
    // Only a field with a separator in it needs the reader, which would take the quotes
    // out of `"JAWS" ON VIDEO`.
    let is_whole = |field: &str| field.matches('"').count().is_multiple_of(2);
    if line.split(sign).all(is_whole) {
        return line.split(sign).map(unquoted).collect();
    }
    let line = line.replace(&format!("{sign} \""), &format!("{sign}\""));
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(line.trim_start_matches(' ').as_bytes());
    let record = reader.records().next().and_then(Result::ok);
    record.iter().flatten().map(String::from).collect()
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
