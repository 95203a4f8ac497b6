//! Spotting the codes that another BBS would have turned into colours or a caller's name.

/// The first such code in a row of art, and whose it is.
pub(super) fn code_in(row: &str) -> Option<(&str, &'static str)> {
    row.char_indices().find_map(|(at, _)| {
        let rest = &row[at..];
        let (length, owner) = code_at(rest)?;
        Some((text::fit(rest, length), owner))
    })
}

/// The length in characters, and the owner.
fn code_at(text: &str) -> Option<(usize, &'static str)> {
    let chars = Vec::from_iter(text.chars().take(24));
    let hex = |a: &char, b: &char| a.is_ascii_hexdigit() && b.is_ascii_hexdigit();
    match chars.as_slice() {
        ['|', '0'..='2', '0'..='9', ..]
        | ['|', 'C', 'L' | 'R', ..]
        | ['|', 'U', 'H' | 'N', ..]
        | ['|', 'P', 'A', ..] => Some((3, "Mystic or Renegade")),
        ['@', 'X', a, b, ..] if hex(a, b) => Some((4, "PCBoard")),
        ['@', a, b, '@', ..] if hex(a, b) => Some((4, "Wildcat")),
        ['@', rest @ ..] => {
            let name = &rest[..rest.iter().position(|&ch| ch == '@')?];
            let in_name = |ch: &char| matches!(ch, 'A'..='Z' | '0'..='9' | '_' | '-' | ':');
            let is_name = name.len() >= 3
                && name[..3].iter().all(char::is_ascii_uppercase)
                && name.iter().all(in_name);
            is_name.then_some((name.len() + 2, "Synchronet or PCBoard"))
        }
        // Ctrl-A shows as a face, and Ctrl-C as a heart.
        ['☺', 'h' | 'n' | 'H' | 'N', ..] => Some((2, "Synchronet")),
        ['♥', '0'..='9', ..] => Some((2, "WWIV")),
        _ => None,
    }
}
