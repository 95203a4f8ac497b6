//! Words in braces that stand for facts about the call.

use std::path::Path;

use dropfile::Handoff;

/// The descriptor on which a door inherits its socket.
pub(crate) const SOCKET: i32 = 3;

/// Every placeholder.
pub(crate) const KNOWN: [&str; 12] = [
    "{drop}",
    "{drop_folder}",
    "{node}",
    "{name}",
    "{user_number}",
    "{level}",
    "{minutes}",
    "{seconds}",
    "{columns}",
    "{rows}",
    "{socket}",
    "{score_file}",
];

/// What the placeholders stand for in one call.
pub(crate) struct Values<'a> {
    call: &'a Handoff,
    /// The node's folder as the door sees it, with a separator at the end.
    drop_folder: String,
    drop_name: &'a str,
}

impl<'a> Values<'a> {
    pub(crate) fn new(call: &'a Handoff, folder: &Path, drop_name: &'a str) -> Self {
        let drop_folder = match call.channel {
            dropfile::Channel::Com(_) => crate::dosbox::NODE_DRIVE.to_owned(),
            _ => folder.join("").to_string_lossy().into_owned(),
        };
        Self {
            call,
            drop_folder,
            drop_name,
        }
    }

    pub(crate) fn expand(&self, template: &str) -> String {
        replace(template, |placeholder| self.value(placeholder))
    }

    fn value(&self, placeholder: &str) -> String {
        match placeholder {
            "{drop}" => format!("{}{}", self.drop_folder, self.drop_name),
            "{drop_folder}" => self.drop_folder.clone(),
            "{node}" => self.call.node.to_string(),
            "{name}" => harmless(&self.call.name),
            "{user_number}" => self.call.user_number.to_string(),
            "{level}" => self.call.level.to_string(),
            "{minutes}" => self.call.minutes_left.to_string(),
            "{seconds}" => self.call.minutes_left.saturating_mul(60).to_string(),
            "{columns}" => self.call.columns.to_string(),
            "{rows}" => self.call.rows.to_string(),
            "{socket}" => SOCKET.to_string(),
            "{score_file}" => format!("{}{}", self.drop_folder, crate::score::FILE),
            other => other.to_owned(),
        }
    }
}

/// Replaces each placeholder once, so that a value is never taken for another.
pub(crate) fn replace(template: &str, value: impl Fn(&str) -> String) -> String {
    let mut expanded = String::new();
    let mut done = 0;
    for (start, placeholder) in found_in(template) {
        expanded += &template[done..start];
        expanded += &value(placeholder);
        done = start + placeholder.len();
    }
    expanded + &template[done..]
}

pub(crate) fn any_in(template: &str) -> bool {
    found_in(template).next().is_some()
}

/// Each lower-case word in braces, and where it starts. A script's `${word}` is not one.
pub(crate) fn found_in(template: &str) -> impl Iterator<Item = (usize, &str)> {
    template.match_indices('{').filter_map(|(start, _)| {
        let (word, _) = template[start + 1..].split_once('}')?;
        let is_word = !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        (is_word && !template[..start].ends_with('$'))
            .then(|| (start, &template[start..start + word.len() + 2]))
    })
}

/// A caller's name in a form that no program takes for an option or a path.
fn harmless(name: &str) -> String {
    let name = text::clean(name).replace(['/', '\\'], "_");
    if name.is_empty() || name.starts_with(['-', '+', '@', '.', '~']) {
        format!("_{name}")
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_an_option_or_a_path() {
        assert_eq!(harmless("Ann O'Neil"), "Ann O'Neil");
        assert_eq!(harmless(" \x1b--local"), "_--local");
        assert_eq!(harmless("+!sh"), "_+!sh");
        assert_eq!(harmless("../../x"), "_.._.._x");
        assert_eq!(harmless("/L"), "_L");
        assert_eq!(harmless("\0"), "_");
    }

    #[test]
    fn other_braces_are_left_alone() {
        let found: Vec<_> = found_in("{} ${home} {A} {{node}} { x }é{name}{").collect();
        assert_eq!(found, [(16, "{node}"), (31, "{name}")]);
    }
}
