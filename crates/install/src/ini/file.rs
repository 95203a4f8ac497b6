//! The syntax of Synchronet's ini files.

use std::collections::BTreeMap;

/// The keys under one heading. Those before any heading have an empty kind and name.
#[derive(Default)]
pub(super) struct Section {
    /// What comes before the heading's colon, in lower case.
    pub kind: String,
    pub name: String,
    /// By key in lower case. Keys with no value are left out.
    pub values: BTreeMap<String, String>,
}

impl Section {
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }

    pub(super) fn heading(&self) -> String {
        match &*self.name {
            "" => format!("[{}]", self.kind),
            name => format!("[{}:{name}]", self.kind),
        }
    }
}

pub(super) struct File {
    pub top: Section,
    pub sections: Vec<Section>,
    /// Lines that are neither headings, keys nor comments, each with its number.
    pub strays: Vec<String>,
}

pub(super) fn parse(text: &str) -> File {
    let mut file = File {
        top: Section::default(),
        sections: Vec::new(),
        strays: Vec::new(),
    };
    for (number, line) in (1..).zip(text.lines()) {
        let line = text::clean(&line.replace('\t', " "));
        if line.is_empty() || line.starts_with([';', '#']) {
            continue;
        }
        if let Some((heading, _)) = line.strip_prefix('[').and_then(|it| it.rsplit_once(']')) {
            let (kind, name) = heading.split_once(':').unwrap_or((heading, ""));
            file.sections.push(Section {
                kind: kind.trim().to_ascii_lowercase(),
                name: name.trim().to_owned(),
                values: BTreeMap::new(),
            });
        } else if let Some((key, value)) = key_and_value(&line) {
            let section = file.sections.last_mut().unwrap_or(&mut file.top);
            if !value.is_empty() {
                // As in Synchronet, the first of two counts.
                section.values.entry(key).or_insert(value.to_owned());
            }
        } else {
            let line = text::fit(&line, 60);
            file.strays.push(format!("line {number}: {line}"));
        }
    }
    file
}

fn key_and_value(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once(['=', ':'])?;
    let (key, value) = (key.trim(), value.trim());
    let is_key = (key.chars()).all(|ch| ch.is_ascii_alphanumeric() || ch == '_');
    let quoted = value.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let value = quoted.filter(|it| !it.contains('"')).unwrap_or(value);
    (is_key && !key.is_empty()).then(|| (key.to_ascii_lowercase(), value))
}
