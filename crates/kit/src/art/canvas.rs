//! Square pixels, two to a cell.

use crate::{Cell, Color, Screen};

/// A picture in which each cell holds an upper and a lower pixel. Unset pixels show through.
#[derive(Clone, Debug)]
pub struct Canvas {
    width: usize,
    pixels: Vec<Option<Color>>,
}

impl Canvas {
    /// `height` is in pixels, so twice the number of rows.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            pixels: vec![None; width * height],
        }
    }

    /// Reads a picture with one character for each pixel: `k r g y b m c w` are the dim
    /// colours from black to grey, their capitals the bright ones, and all else is unset.
    pub fn from_picture(picture: &str) -> Self {
        let width = picture.lines().map(str::len).max().unwrap_or(0);
        let mut canvas = Self::new(width, picture.lines().count());
        for (y, line) in picture.lines().enumerate() {
            for (x, letter) in line.bytes().enumerate() {
                if let Some(index) = "krgybmcwKRGYBMCW".find(char::from(letter)) {
                    canvas.set(x, y, Color::from_index(index as u8));
                }
            }
        }
        canvas
    }

    pub fn set(&mut self, x: usize, y: usize, color: Color) {
        if x < self.width
            && let Some(pixel) = self.pixels.get_mut(y * self.width + x)
        {
            *pixel = Some(color);
        }
    }

    pub fn get(&self, x: usize, y: usize) -> Option<Color> {
        let pixel = self.pixels.get(y * self.width + x);
        *pixel.filter(|_| x < self.width)?
    }

    /// Draws with the top left pixel in the upper half of a cell. Where two different bright
    /// colours share a cell, the lower is dimmed.
    pub fn draw(&self, screen: &mut Screen, left: usize, top: usize) {
        let rows = self.pixels.len().div_ceil(2 * self.width.max(1));
        for row in 0..rows {
            for x in 0..self.width {
                let (upper, lower) = (self.get(x, 2 * row), self.get(x, 2 * row + 1));
                if upper.or(lower).is_some() {
                    let behind = screen.get(left + x, top + row).style().background();
                    let cell = halves(upper.unwrap_or(behind), lower.unwrap_or(behind));
                    screen.set(left + x, top + row, cell);
                }
            }
        }
    }
}

/// The cell that shows two pixels. Of two different bright colours, the lower is dimmed.
pub fn halves(upper: Color, lower: Color) -> Cell {
    if upper == lower {
        Cell::new(if upper == Color::Black { ' ' } else { '█' }, upper.ink())
    } else if upper == Color::Black || (lower.is_bright() && !upper.is_bright()) {
        Cell::new('▄', lower.on(upper))
    } else {
        Cell::new('▀', upper.on(lower))
    }
}
