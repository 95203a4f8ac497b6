//! Names that stand for addresses.

/// Whether `text` could be looked up. A mistyped address, such as `192.0.2.300`, could not.
pub(super) fn is_host_name(text: &str) -> bool {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| {
        let is_plain = |ch: char| ch.is_ascii_alphanumeric() || "-_".contains(ch);
        (1..=63).contains(&label.len()) && label.chars().all(is_plain)
    };
    let last = name.rsplit('.').next().unwrap_or_default();
    name.len() <= 253
        && name.split('.').all(is_label)
        && last.starts_with(|ch: char| ch.is_ascii_alphabetic())
}
