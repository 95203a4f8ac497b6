//! Fitting titles into lists.

use crate::fit;

const CUT: &str = "...";
/// In fewer columns than this, the sign would leave too little of a title.
const LEAST_WIDTH: usize = 12;
/// So many letters of a word are not worth showing.
const STUB: usize = 4;

/// `title` in at most `width` columns, with a sign of whatever is left out if there is room for one.
pub fn shorten(title: &str, width: usize) -> String {
    if title.chars().count() <= width || width < LEAST_WIDTH {
        return fit(title, width).to_owned();
    }
    let start = fit(title, width - CUT.len());
    let is_in_a_word = !title[start.len()..].starts_with(' ');
    let kept = match start.rsplit_once(' ') {
        Some((words, stub)) if is_in_a_word && stub.chars().count() <= STUB => words,
        _ => start,
    };
    format!("{}{CUT}", kept.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_that_is_cut_says_so_and_never_overflows() {
        let title = "Légend of the Red Dragon";
        assert_eq!(shorten(title, 24), title);
        assert_eq!(shorten(title, 20), "Légend of the Red...");
        assert_eq!(shorten(title, 19), "Légend of the...");
        assert_eq!(shorten(title, 11), "Légend of t");
        assert_eq!(shorten("Operation Overkill II", 20), "Operation Overkil...");
        assert!((0..30).all(|width| shorten(title, width).chars().count() <= width));
    }
}
