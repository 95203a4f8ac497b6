//! Windows-1252, in which Notepad and Excel long saved, and telling it from CP437.
//!
//! Nothing marks either, so each byte is judged by whether its character belongs where it stands.

use encoding_rs::WINDOWS_1252;

use crate::cp437;

pub fn decode(bytes: &[u8]) -> String {
    WINDOWS_1252
        .decode_without_bom_handling(bytes)
        .0
        .into_owned()
}

/// How `text` would read if its Windows-1252 bytes were taken for CP437.
pub fn misread(text: &str) -> String {
    cp437::decode(&WINDOWS_1252.encode(text).0)
}

/// Reads `bytes` in whichever of the two makes more sense of them. A tie goes to CP437.
pub fn or_cp437(bytes: &[u8]) -> String {
    let (windows, dos) = (decode(bytes), cp437::decode(bytes));
    if sense(&windows) > sense(&dos) {
        windows
    } else {
        dos
    }
}

fn sense(text: &str) -> i64 {
    // A quotation mark with no partner is more likely a letter of CP437's.
    let quotes = [('“', '”'), ('‘', '’'), ('«', '»')]
        .iter()
        .any(|&(open, close)| text.contains(open) && text.contains(close));
    let unusual = text.char_indices().filter(|(_, ch)| !ch.is_ascii());
    let fits = unusual.map(|(at, ch)| {
        let (before, after) = (&text[..at], &text[at + ch.len_utf8()..]);
        match ch {
            'ß' => fit_of_sharp_s(before, after),
            _ => fit(
                last(before),
                ch,
                after.chars().next().unwrap_or(' '),
                quotes,
            ),
        }
    });
    fits.sum()
}

fn last(text: &str) -> char {
    text.chars().next_back().unwrap_or(' ')
}

/// CP437's ß is Windows's á. It follows a vowel, but not as in Sebastián, Seán or diálogo.
fn fit_of_sharp_s(before: &str, after: &str) -> i64 {
    let mut next = after.chars();
    let ends_in_n = next.next() == Some('n') && !next.next().is_some_and(is_letter);
    let is_german = match last(before).to_ascii_lowercase() {
        'i' => {
            last(&before[..before.len() - 1]).eq_ignore_ascii_case(&'e')
                || !after.starts_with(is_letter)
        }
        vowel => "aeouäöü".contains(vowel),
    };
    if is_german && !ends_in_n { 3 } else { -1 }
}

/// How well `ch` fits between its neighbours: above zero if people write that.
fn fit(before: char, ch: char, after: char, quotes: bool) -> i64 {
    let letters = [before, after].iter().filter(|&&ch| is_letter(ch)).count();
    let is_drawing = |ch| ('\u{2500}'..='\u{25a0}').contains(&ch);
    match ch {
        _ if ch.is_control() => -4,
        // Lines and shading run up to a word, but two corners inside one are capitals: RÉÉLU.
        _ if is_drawing(ch) && (is_drawing(before) || is_drawing(after)) => {
            let is_corner = ('╒'..='╬').contains(&ch) || "┌┐└┘├┤┬┴┼".contains(ch);
            if letters > 0 && is_corner { 1 } else { 3 }
        }
        _ if is_drawing(ch) && letters == 0 => 1,
        '│' | '║' if letters == 1 => 1,
        _ if is_drawing(ch) => -2,
        '’' if is_letter(before) => 3,
        '‘' | '“' | '«' if quotes && !is_letter(before) && !after.is_whitespace() => 3,
        '¿' | '¡' if !is_letter(before) && is_letter(after) => 1,
        '”' | '»' if quotes && !is_letter(after) && !before.is_whitespace() => 3,
        '–' | '—' | '•' | '£' | '€' | '©' | '®' | '™' | '°' if letters == 0 => 2,
        '…' | '—' if before.is_ascii_graphic() => 1,
        // A capital after a small letter, or a small letter among capitals.
        _ if ch.is_uppercase() && before.is_lowercase() => -1,
        _ if ch.is_lowercase() && after.is_uppercase() => -1,
        _ if is_letter(ch) => {
            if letters > 0 {
                2
            } else {
                1
            }
        }
        _ if letters > 0 => -1,
        _ => 0,
    }
}

/// A letter of the Latin alphabets of western Europe.
fn is_letter(ch: char) -> bool {
    ch.is_ascii_alphabetic() || (ch.is_alphabetic() && ('À'..='ž').contains(&ch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_read_the_same_from_either_code_page() {
        let words = [
            "Café",
            "CAFÉ",
            "PIÑATA PARTY",
            "DÉJÀ VU",
            "déjà vu",
            "José",
            "Émile",
            "Zoë",
            "Müller",
            "MÄDCHEN",
            "Straße",
            "más",
            "RÉÉLU",
            "Sebastián",
            "Seán",
            "diálogo",
            "Meißner",
            "Fuß",
            "schön",
            "¿Qué?",
            "garçon",
            "Ångström",
            "naïve",
            "crème brûlée",
            "voilà",
            "£5",
            "Malmö",
            "ôter",
            "ídolo",
            "¡Hola!",
            "ære",
        ];
        for word in words {
            for bytes in [cp437::encode(word), WINDOWS_1252.encode(word).0.into()] {
                // CP437 has no À.
                let expected = if word.contains('À') && bytes == cp437::encode(word) {
                    "DÉJA VU"
                } else {
                    word
                };
                assert_eq!(crate::decode(&bytes), expected, "{bytes:x?}");
            }
        }
    }

    #[test]
    fn typographers_marks_mean_windows() {
        for text in [
            "DON’T STOP",
            "“Hello”",
            "Before – after",
            "€5 only",
            "It’s déjà vu…",
        ] {
            assert_eq!(crate::decode(&WINDOWS_1252.encode(text).0), text);
        }
    }

    #[test]
    fn line_drawing_means_cp437() {
        for text in [
            "╔══╗\n║Hi║\n╚══╝",
            "──Name──",
            "═╡Name╞═",
            "─┤Owl├─",
            "░▒▓ The Attic ▓▒░",
            "│Owl│",
            "a ─ b",
            "█ Top",
        ] {
            assert_eq!(crate::decode(&cp437::encode(text)), text);
        }
    }
}
