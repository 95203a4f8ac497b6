//! Cutting titles and remarks that do not fit.

use crate::fit;

const CUT: &str = "...";
/// In fewer columns than this, three dots would leave too little of a title.
const LEAST_FOR_DOTS: usize = 12;
/// The sign that is used there, as in the short names of DOS files.
const NARROW_CUT: &str = "~";
/// So many letters of a word are not worth showing.
const STUB: usize = 4;

/// `title` in at most `width` columns, with a sign of whatever is left out.
pub fn shorten(title: &str, width: usize) -> String {
    if title.chars().count() <= width || width <= NARROW_CUT.len() {
        return fit(title, width).to_owned();
    }
    if width < LEAST_FOR_DOTS {
        return marked(fit(title, width - NARROW_CUT.len()), NARROW_CUT);
    }
    let room = width - CUT.len();
    let (start, words) = (fit(title, room), whole_words(title, room));
    let is_stub = start[words.len()..].trim_start().chars().count() <= STUB;
    marked(if is_stub { words } else { start }, CUT)
}

/// The same for a sentence, which is cut between words if it can be.
pub fn shorten_remark(remark: &str, width: usize) -> String {
    if remark.chars().count() <= width || width < LEAST_FOR_DOTS {
        return shorten(remark, width);
    }
    marked(whole_words(remark, width - CUT.len()), CUT)
}

/// As many whole words of `line` as fit in `width`, or else as much as fits of the first.
pub fn whole_words(line: &str, width: usize) -> &str {
    let start = fit(line, width);
    let is_in_a_word = line[start.len()..].starts_with(|ch| ch != ' ');
    match start.rsplit_once(' ') {
        Some((words, _)) if is_in_a_word => words,
        _ => start,
    }
}

fn marked(start: &str, sign: &str) -> String {
    format!(
        "{}{sign}",
        start.trim_end_matches([',', ';', ':', '.', ' '])
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const TITLE: &str = "Légend of the Red Dragon";

    #[test]
    fn a_title_that_is_cut_says_so_and_keeps_no_stub_of_a_word() {
        assert_eq!(shorten(TITLE, 24), TITLE);
        assert_eq!(shorten(TITLE, 20), "Légend of the Red...");
        assert_eq!(shorten(TITLE, 19), "Légend of the...");
        assert_eq!(shorten(TITLE, 11), "Légend of~");
        assert_eq!(shorten(TITLE, 5), "Lége~");
        assert_eq!(shorten("Operation Overkill II", 20), "Operation Overkil...");
    }

    #[test]
    fn a_remark_is_cut_between_words_and_loses_the_comma_before_the_cut() {
        let remark = "Slay monsters, and afterwards the dragon";
        assert_eq!(shorten_remark(remark, 30), "Slay monsters, and...");
        assert_eq!(shorten_remark(remark, 17), "Slay monsters...");
        assert_eq!(shorten_remark("Unpronounceable", 12), "Unpronoun...");
    }

    #[test]
    fn nothing_is_too_wide_and_cutting_twice_leaves_one_sign() {
        for cut in [shorten, shorten_remark] {
            for (first, second) in (0..30).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                let short = cut(&cut(TITLE, first), second);
                assert!(short.chars().count() <= second, "{short}");
                let start = short.strip_suffix(CUT).or(short.strip_suffix(NARROW_CUT));
                assert!(TITLE.starts_with(start.unwrap_or(&short)), "{short}");
                assert!(start.is_some() || short == TITLE || second < 2, "{short}");
            }
        }
    }
}
