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
    pub fn new(words: &str) -> Self {
        let (pixels, width) = kit::art::lettering(words);
        let path = |rows: Range<usize>| -> String {
            let within = pixels.iter().filter(|(_, y)| rows.contains(y));
            within.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect()
        };
        let layers = [("shadow", 0..7)].into_iter().chain(BANDS);
        let layers = layers.map(|(class, rows)| (class, path(rows))).collect();
        Self { width, layers }
    }
}
