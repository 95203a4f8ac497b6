//! `config/refused-names.txt`: handles that nobody may sign up with.

/// Patterns, each cut at its wildcards.
#[derive(Clone, Debug, Default)]
pub struct RefusedNames(Vec<Vec<String>>);

impl RefusedNames {
    /// One name a line, in which `*` stands for anything. Lines that begin with `#` or `;` are
    /// remarks. As in Synchronet's name.can, `word~` is `*word*` and `word^` is `word*`.
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().map(str::trim);
        let patterns = lines
            .filter(|line| !line.starts_with(['#', ';', '!']))
            .map(|line| {
                let pattern = match (line.strip_suffix('~'), line.strip_suffix('^')) {
                    (Some(word), _) => format!("*{word}*"),
                    (_, Some(word)) => format!("{word}*"),
                    _ => line.to_owned(),
                };
                Vec::from_iter(pattern.split('*').map(letters))
            });
        // A line of punctuation alone would otherwise refuse everyone.
        Self(
            patterns
                .filter(|parts| !parts.concat().is_empty())
                .collect(),
        )
    }

    pub fn refuses(&self, handle: &str) -> bool {
        let handle = letters(handle);
        self.0.iter().any(|parts| matches(parts, &handle))
    }
}

/// Only the letters and digits count, without case or accents, so that `T.r ö l l` is `troll`.
fn letters(name: &str) -> String {
    let kept = text::fold(name)
        .chars()
        .filter(|ch| ch.is_alphanumeric())
        .collect::<Vec<_>>();
    kept.into_iter()
        .map(|ch| char::from(text::ascii(ch)))
        .collect()
}

fn matches(parts: &[String], handle: &str) -> bool {
    let [first, middle @ .., last] = parts else {
        return parts == [handle];
    };
    let inside = handle
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let found = inside.and_then(|inside| {
        (middle.iter()).try_fold(inside, |rest, part| Some(rest.split_once(part)?.1))
    });
    found.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_refused_however_it_is_dressed_up() {
        let list =
            RefusedNames::parse("# remark\n\n Troll \n*spam*\nadmin^\nhack~\na*z\n*\n.~\n; co\n");
        for handle in [
            "troll",
            "T.r ö l l",
            "No Spam Here",
            "Admin 2",
            "Shack",
            "A to Z",
        ] {
            assert!(list.refuses(handle), "{handle}");
        }
        for handle in ["Trolley", "Badminton", "remark", "co", "Azure", "Owl"] {
            assert!(!list.refuses(handle), "{handle}");
        }
    }
}
