//! Editing one TOML file so that its comments, order and letter case stay as they were.

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

/// A config file's text, and the commented sample that such a file starts from.
#[derive(Clone)]
pub struct Document {
    pub text: String,
    pub sample: &'static str,
}

impl Document {
    /// Sets a dotted key, in the place of the sample's commented line if that is still there.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let plain = set(&self.text, key, value)?;
        let (table, name) = key.rsplit_once('.').unwrap_or(("", key));
        let in_sample = |line: &str| self.sample.lines().any(|own| own == line);
        let revived = change_lines(&self.text, |section, line| {
            let bare = line.strip_prefix('#').filter(|_| in_sample(line))?;
            let is_wanted = section == table && (header(bare).is_some() || assigns(bare, name));
            is_wanted.then(|| bare.to_owned())
        });
        self.choose(set(&revived, key, value).ok(), plain);
        Ok(())
    }

    /// Takes out a top-level key or section, by turning its lines into comments if it can.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let mut plain: DocumentMut = self.text.parse()?;
        let spelt = spelling(plain.as_table(), name);
        plain.remove(&spelt);
        let commented = change_lines(&self.text, |section, line| {
            let is_live = !line.trim().is_empty() && !line.trim_start().starts_with('#');
            let is_wanted = section == name || (section.is_empty() && assigns(line, name));
            (is_live && is_wanted).then(|| format!("#{line}"))
        });
        self.choose(Some(commented), plain.to_string());
        Ok(())
    }

    /// An edit by lines is neater, but counts only if it means the same as the parser's edit.
    fn choose(&mut self, by_lines: Option<String>, by_parser: String) {
        let meaning = |text: &str| text.parse::<toml::Table>().ok();
        let by_lines = by_lines.filter(|text| meaning(text) == meaning(&by_parser));
        self.text = by_lines.unwrap_or(by_parser);
    }
}

fn set(text: &str, key: &str, value: &Value) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let mut path = key.split('.');
    let name = path.next_back().unwrap_or(key);
    document = with_new_section(&document, path.clone()).unwrap_or(document);
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for part in path {
        let spelt = spelling(table, part);
        if !table.contains_key(&spelt) {
            let mut new = Table::new();
            new.set_implicit(true);
            table.insert(&spelt, Item::Table(new));
        }
        let inner = table.get_mut(&spelt).and_then(Item::as_table_like_mut);
        table = inner.with_context(|| format!("{part} must be a section, written [{part}]"))?;
    }
    let spelt = spelling(table, name);
    if let Some(old) = table.get_mut(&spelt).and_then(Item::as_value_mut) {
        let decor = old.decor().clone();
        *old = value.clone();
        *old.decor_mut() = decor;
    } else {
        table.insert(&spelt, Item::Value(value.clone()));
    }
    Ok(document.to_string())
}

/// The document with a heading for this section at its very end, unless it cannot take one, as when
/// it has the section already. The parser would put the heading above the comments that end another
/// section, and a commented key there would then be in the wrong one.
fn with_new_section<'a>(
    document: &DocumentMut,
    path: impl Iterator<Item = &'a str>,
) -> Option<DocumentMut> {
    let (mut table, mut names) = (document.as_item().as_table_like(), Vec::new());
    for part in path {
        let spelt = table.map_or_else(|| part.to_owned(), |table| spelling(table, part));
        table = table.and_then(|table| table.get(&spelt)?.as_table_like());
        names.push(spelt);
    }
    let text = format!(
        "{}\n\n[{}]\n",
        document.to_string().trim_end(),
        names.join(".")
    );
    text.trim_start_matches('\n').parse().ok()
}

/// `name` in the letter case that the table has it in.
fn spelling(table: &dyn TableLike, name: &str) -> String {
    let mut keys = table.iter().map(|(key, _)| key);
    let found = keys.find(|key| key.eq_ignore_ascii_case(name));
    found.unwrap_or(name).to_owned()
}

/// Offers `change` each line and the section that it is under, commented out or not.
fn change_lines(text: &str, change: impl Fn(&str, &str) -> Option<String>) -> String {
    let (mut section, mut changed) = (String::new(), String::new());
    for line in text.lines() {
        if let Some(name) = header(line.trim_start_matches('#')) {
            section = name.to_ascii_lowercase();
        }
        changed += change(&section, line).as_deref().unwrap_or(line);
        changed.push('\n');
    }
    changed
}

fn header(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix('[')?.split_once(']')?;
    Some(name.trim())
}

fn assigns(line: &str, name: &str) -> bool {
    line.split_once('=')
        .is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "[board]\n# Its name.\n#name = \"x\"\n\n#[ssh]\n#listen = \"here\"\n";

    fn document(text: &str) -> Document {
        Document {
            text: text.to_owned(),
            sample: SAMPLE,
        }
    }

    fn after_setting(text: &str, key: &str) -> String {
        let mut document = document(text);
        document.set(key, &"new".into()).unwrap();
        document.text
    }

    #[test]
    fn a_value_takes_the_place_of_the_samples_commented_line() {
        assert_eq!(
            after_setting(SAMPLE, "ssh.listen"),
            "[board]\n# Its name.\n#name = \"x\"\n\n[ssh]\nlisten = \"new\"\n"
        );
    }

    #[test]
    fn a_revived_section_never_captures_the_keys_below_it() {
        let text = after_setting("[board]\n#[ssh]\nname = \"Attic\"\n", "ssh.listen");
        let table: toml::Table = text.parse().unwrap();
        assert_eq!(table["board"]["name"].as_str(), Some("Attic"));
        assert_eq!(table["ssh"]["listen"].as_str(), Some("new"));
    }

    #[test]
    fn a_new_section_goes_below_the_commented_keys_of_all_the_others() {
        let text = "[Doors.tt]\n#key = 1\n\n[board]\n#name = \"x\"\n";
        for (key, heading) in [
            ("doors.wheel.a", "Doors.wheel"),
            ("web.a", "web"),
            ("doors.a", "Doors"),
        ] {
            let expected = format!("{text}\n[{heading}]\na = \"new\"\n");
            assert_eq!(after_setting(text, key), expected);
        }
    }

    #[test]
    fn dotted_keys_and_inline_tables_are_edited_where_they_are() {
        for text in [
            "Board.NAME = \"old\" # why\n",
            "board = { name = \"old\" }\n",
        ] {
            assert_eq!(
                after_setting(text, "board.name"),
                text.replace("old", "new")
            );
        }
        let text = after_setting("doors = { tt = { top_scores = 3 } }", "doors.wheel.key");
        let table: toml::Table = text.parse().unwrap();
        assert_eq!(table["doors"]["wheel"]["key"].as_str(), Some("new"));
    }

    #[test]
    fn a_removed_section_stays_as_comments() {
        let mut document = document("# Mine.\n[WEB]\norigins = [\n\"a\"]\n\n[board]\n");
        document.remove("web").unwrap();
        assert_eq!(
            document.text,
            "# Mine.\n#[WEB]\n#origins = [\n#\"a\"]\n\n[board]\n"
        );
    }
}
