//! The colours that art asks for, as the nearest that every terminal has.

use kit::{Cell, Color};
use vte::Params;

/// The PC's sixteen colours, in the order of [`Color::from_index`].
const PALETTE: [[u8; 3]; 16] = [
    [0, 0, 0],
    [170, 0, 0],
    [0, 170, 0],
    [170, 85, 0],
    [0, 0, 170],
    [170, 0, 170],
    [0, 170, 170],
    [170, 170, 170],
    [85, 85, 85],
    [255, 85, 85],
    [85, 255, 85],
    [255, 255, 85],
    [85, 85, 255],
    [255, 85, 255],
    [85, 255, 255],
    [255, 255, 255],
];
/// Pairs of characters that look the same with their two colours swapped.
const OPPOSITES: [(char, char); 5] = [(' ', '█'), ('▀', '▄'), ('▌', '▐'), ('░', '▓'), ('▒', '▒')];

#[derive(Clone, Copy, Default)]
pub(super) struct Pen {
    /// Whether blinking means a bright background. A reset leaves this alone.
    pub ice: bool,
    ink: Option<Color>,
    paper: Option<Color>,
    /// Whether the ink was given exactly, so that bold does not brighten it.
    exact: bool,
    bold: bool,
    blink: bool,
    reverse: bool,
}

impl Pen {
    /// A bright background is drawn as a block in bright ink where the cell allows, and else dimmed.
    pub fn cell(self, ch: char) -> Cell {
        let (mut ink, mut paper) = (
            self.ink.unwrap_or(Color::Gray),
            self.paper.unwrap_or(Color::Black),
        );
        if self.reverse {
            std::mem::swap(&mut ink, &mut paper);
        }
        if self.bold && !self.exact {
            ink = ink.bright();
        }
        if self.blink && self.ice {
            paper = paper.bright();
        }
        let mut pairs = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        match pairs.find(|&(known, _)| known == ch) {
            _ if !paper.is_bright() || ch == '█' => Cell::new(ch, ink.on(paper)),
            _ if ch == ' ' || ch == '\u{a0}' || ink == paper => Cell::new('█', paper.ink()),
            Some((_, opposite)) if !ink.is_bright() => Cell::new(opposite, paper.on(ink)),
            // Dimming the paper would make it the colour of the ink.
            _ if ink == paper.dim() => Cell::new(ch, paper.on(ink)),
            _ => Cell::new(ch, ink.on(paper)),
        }
    }

    /// Obeys the numbers of a colour code.
    pub fn set(&mut self, params: &Params) {
        let mut params = params.iter();
        while let Some(&[code, ref parts @ ..]) = params.next() {
            let basic = |first: u16| Some(Color::from_index((code - first) as u8));
            match code {
                0 => {
                    *self = Self {
                        ice: self.ice,
                        ..Self::default()
                    }
                }
                1 | 22 => self.bold = code == 1,
                5 | 6 | 25 => self.blink = code != 25,
                7 | 27 => self.reverse = code == 7,
                30..=37 => (self.ink, self.exact) = (basic(30), false),
                90..=97 => (self.ink, self.exact) = (basic(82), false),
                39 => (self.ink, self.exact) = (None, false),
                40..=47 => self.paper = basic(40),
                100..=107 => self.paper = basic(92),
                49 => self.paper = None,
                38 | 48 => {
                    // Its numbers follow after colons, or else after semicolons.
                    let color = match *parts {
                        [] => extended(&mut params.by_ref().flatten().copied()),
                        [2, _, r, g, b] => Some(nearest([r, g, b])),
                        _ => extended(&mut parts.iter().copied()),
                    };
                    self.set_exactly(code == 38, color);
                }
                _ => {}
            }
        }
    }

    /// PabloDraw's own code for 24-bit colour: 1 for ink or 0 for paper, then red, green and blue.
    pub fn set_as_pablo(&mut self, numbers: &[u16]) {
        if let [which @ (0 | 1), r, g, b] = *numbers {
            self.set_exactly(which == 1, Some(nearest([r, g, b])));
        }
    }

    fn set_exactly(&mut self, is_ink: bool, color: Option<Color>) {
        match color {
            Some(_) if is_ink => (self.ink, self.exact) = (color, true),
            Some(_) => self.paper = color,
            None => {}
        }
    }
}

/// One of xterm's 256 colours, or a 24-bit one.
fn extended(numbers: &mut impl Iterator<Item = u16>) -> Option<Color> {
    Some(match (numbers.next()?, numbers.next()?) {
        (2, red) => nearest([red, numbers.next()?, numbers.next()?]),
        (5, index @ 0..16) => Color::from_index(index as u8),
        (5, index @ 16..232) => {
            let level = |step: u16| if step == 0 { 0 } else { 55 + 40 * step };
            nearest([36, 6, 1].map(|place| level((index - 16) / place % 6)))
        }
        (5, index @ 232..256) => nearest([8 + 10 * (index - 232); 3]),
        _ => return None,
    })
}

fn nearest(rgb: [u16; 3]) -> Color {
    let distance = |&index: &usize| -> u32 {
        let apart = rgb.iter().zip(PALETTE[index]);
        apart
            .map(|(&a, b)| u32::from(a.min(255).abs_diff(b.into())).pow(2))
            .sum()
    };
    Color::from_index((0..PALETTE.len()).min_by_key(distance).unwrap_or(0) as u8)
}
