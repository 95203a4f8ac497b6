//! Names and other short texts that come from a caller.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

/// Whether `ch` is printable and takes exactly one terminal cell.
pub fn is_narrow(ch: char) -> bool {
    matches!(ch, ' '..='~') || (ch > '\u{9f}' && !is_separator(ch) && ch.width() == Some(1))
}

fn is_separator(ch: char) -> bool {
    matches!(ch, '\u{2028}' | '\u{2029}')
}

/// The nearest single ASCII character, for terminals that have nothing else.
pub fn ascii(ch: char) -> u8 {
    match ch {
        ' '..='~' => ch as u8,
        '─' | '━' => b'-',
        '═' => b'=',
        '│' | '║' => b'|',
        '\u{2500}'..='\u{257f}' => b'+',
        '░' | '·' | '∙' => b'.',
        '▒' => b':',
        '▀' => b'"',
        '▄' => b',',
        '\u{2580}'..='\u{259f}' | '■' => b'#',
        _ => deunicode::deunicode_char(ch)
            .and_then(|near| near.bytes().next())
            .filter(|byte| matches!(byte, b' '..=b'~'))
            .unwrap_or(b'?'),
    }
}

/// `text` with each accent that was saved apart from its letter joined to it, to share one cell.
pub fn compose(text: &str) -> String {
    text.nfc().collect()
}

/// `text` on one line, without control or invisible characters, with single spaces.
pub fn clean(text: &str) -> String {
    let visible: String = text
        .nfc()
        .map(|ch| if ch.is_whitespace() { ' ' } else { ch })
        .filter(|ch| !ch.is_control() && ch.width().is_some_and(|width| width > 0))
        .collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` with the straight quotes and hyphens that a phone's keyboard made curly or long.
pub fn straighten(text: &str) -> String {
    let straight = |ch| match ch {
        '‘' | '’' | 'ʼ' | '´' => '\'',
        '“' | '”' => '"',
        '‐' | '‑' | '–' | '—' => '-',
        other => other,
    };
    text.chars().map(straight).collect()
}

/// The form in which two spellings of one name are equal.
pub fn fold(name: &str) -> String {
    caseless::default_case_fold_str(&clean(name))
        .nfkc()
        .collect()
}

/// The first `width` characters of `text`.
pub fn fit(text: &str, width: usize) -> &str {
    text.char_indices()
        .nth(width)
        .map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_leaves_no_control_or_invisible_character() {
        assert_eq!(clean(" a\x1b[2J\r\n\u{202e}b\u{9b}\x18  c "), "a[2J b c");
    }

    #[test]
    fn folding_ignores_case_spacing_and_composition() {
        assert_eq!(fold("JOSE\u{301}  Straße"), fold("josé STRASSE"));
        assert_ne!(fold("jose"), fold("josé"));
    }

    #[test]
    fn only_one_cell_characters_are_narrow() {
        assert!("aé█".chars().all(is_narrow));
        assert!(!"\x1b\u{9b}漢\u{301}\u{2028}".chars().any(is_narrow));
    }

    #[test]
    fn fitting_counts_characters() {
        assert_eq!(fit("éàü", 2), "éà");
        assert_eq!(fit("é", 2), "é");
    }
}
