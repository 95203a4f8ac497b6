//! The racers' craft, seen from the side. They are sent again at each step, so a row has one colour.

use kit::Color::{self, *};
use kit::Screen;

pub struct Craft {
    /// The colour of its hull, its trail and its racer's name.
    pub color: Color,
    /// The colour of its upper row.
    top: Color,
    tall: [&'static str; 2],
    low: &'static str,
    /// The second row alone is the low one.
    ascii: [&'static str; 2],
}

/// One for each seat.
pub const FLEET: [Craft; 6] = [
    Craft {
        color: LightCyan,
        top: White,
        tall: ["  ▄█▄  ", "▀█▀█▀█▀"],
        low: "▄▄█▄▄",
        ascii: ["  .-.  ", "<=:=:=>"],
    },
    Craft {
        color: LightGreen,
        top: LightGreen,
        tall: ["▄█▀█▀█▄", "▄▀▀▀▀▀▄"],
        low: "▄▀█▀▄",
        ascii: ["  \\ /  ", "-/(\")\\>"],
    },
    Craft {
        color: LightRed,
        top: LightRed,
        tall: ["█▄▄▄▄  ", "▄█▀▀▀▀▀"],
        low: "█▄▄▄▄",
        ascii: ["|\\___  ", "}=====>"],
    },
    Craft {
        color: Yellow,
        top: Yellow,
        tall: ["▀▄▄█▀█▄", "▄▀ ▀▀▀ "],
        low: "▀▄██■",
        ascii: ["\\  __  ", "}-(__)>"],
    },
    Craft {
        color: LightMagenta,
        top: LightMagenta,
        tall: ["▄ ▄▀▀▄ ", "▀██▄██▀"],
        low: "▄█▀█▄",
        ascii: ["  /\"\\  ", "[_____>"],
    },
    Craft {
        color: White,
        top: LightBlue,
        tall: ["▀█▄ ▄▄ ", " ▀███▀▀"],
        low: "▀█▄■■",
        ascii: ["\\\\_    ", "=[:::]>"],
    },
];

impl Craft {
    /// Its rows from the top, in a lane of one row or of two.
    pub fn rows(&self, screen: &Screen, is_tall: bool) -> Vec<(&'static str, Color)> {
        match (screen.look().has_blocks(), is_tall) {
            (true, true) => vec![(self.tall[0], self.top), (self.tall[1], self.color)],
            (true, false) => vec![(self.low, self.color)],
            (false, true) => vec![(self.ascii[0], self.top), (self.ascii[1], self.color)],
            (false, false) => vec![(&self.ascii[1][3..], self.color)],
        }
    }
}
