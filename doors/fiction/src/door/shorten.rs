//! Fitting the names of stories and saves into lists.

const CUT: &str = "...";

/// `name` in at most `width` columns. It is cut between words, unless that loses too much.
pub fn shorten(name: &str, width: usize) -> String {
    if name.chars().count() <= width {
        return name.to_owned();
    }
    let start = text::fit(name, width.saturating_sub(CUT.len()));
    let word_end = match name[start.len()..].starts_with(' ') {
        true => None,
        false => start.rfind(' ').filter(|&end| end >= start.len() / 2),
    };
    format!(
        "{}{CUT}",
        start[..word_end.unwrap_or(start.len())].trim_end()
    )
}
