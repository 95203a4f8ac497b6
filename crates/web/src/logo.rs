//! The doors' large lettering, as the paths of an SVG.

use std::ops::Range;

/// The rows of pixels that share a colour, and the class that gives it.
const BANDS: [(&str, Range<usize>); 4] = [
    ("top", 0..2),
    ("bright", 2..4),
    ("blend", 4..5),
    ("dim", 5..7),
];

/// Some words in letters seven pixels high, over a shadow.
pub(crate) struct Logo {
    pub width: usize,
    /// A class and a path for each colour, in the order of painting.
    pub layers: Vec<(&'static str, String)>,
}

impl Logo {
    /// `None` if the lettering lacks any of the characters.
    pub fn new(words: &str) -> Option<Self> {
        let is_drawn = |ch: char| !kit::art::lettering(&ch.to_string()).0.is_empty();
        if !words.is_ascii() || !words.chars().all(|ch| ch == ' ' || is_drawn(ch)) {
            return None;
        }
        let (pixels, width) = kit::art::lettering(words);
        let path = |rows: Range<usize>| -> String {
            let within = pixels.iter().filter(|(_, y)| rows.contains(y));
            within.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect()
        };
        let layers = [("shadow", 0..7)].into_iter().chain(BANDS);
        let layers = layers.map(|(class, rows)| (class, path(rows))).collect();
        Some(Self { width, layers })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_lettered_whole_or_not_at_all() {
        assert!(Logo::new("Dungeons & Doors: 2").is_some());
        for words in ["C++ Corner", "Дверь", "Café"] {
            assert!(Logo::new(words).is_none(), "{words}");
        }
    }
}
