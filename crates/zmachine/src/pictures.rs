//! The sizes of a version 6 story's pictures. Their pixels are never read.

use std::collections::BTreeMap;

use crate::PictureError;
use crate::blorb::Blorb;

const PC_HEADER: usize = 16;
const NARROW_CANVAS: Size = Size::new(320, 200);
const WIDE_CANVAS: Size = Size::new(640, 200);
const LARGE_CANVAS: Size = Size::new(640, 400);

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Across.
    pub width: u16,
    /// Down.
    pub height: u16,
}

impl Size {
    pub const fn new(width: u16, height: u16) -> Self {
        Self { width, height }
    }
}

/// The directory of a picture file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pictures {
    pixels: BTreeMap<u16, Size>,
    /// The size in pixels of the screen for which they were drawn.
    canvas: Size,
    release: u16,
}

impl Pictures {
    /// Reads a Blorb, `.mg1`, `.eg1` or `.cg1` file. The last three may end after the directory.
    pub fn parse(file: &[u8]) -> Result<Self, PictureError> {
        if !Blorb::is_blorb(file) {
            return Self::parse_pc(file);
        }
        let pictures = Blorb::parse(file).and_then(|blorb| blorb.pictures());
        pictures.map_err(|_| PictureError("it is cut short"))
    }

    pub(crate) fn new(sizes: Vec<(u16, Size)>, canvas: Option<Size>, release: u16) -> Self {
        let canvas = canvas.filter(|size| size.width > 0 && size.height > 0);
        // A Blorb need not say what screen it is for. Then it is the first that its pictures fit.
        let fits = |(_, size): &(u16, Size)| {
            size.width <= NARROW_CANVAS.width && size.height <= NARROW_CANVAS.height
        };
        let all_fit = sizes.iter().all(fits);
        let likely = if all_fit { NARROW_CANVAS } else { LARGE_CANVAS };
        Self {
            pixels: sizes.into_iter().collect(),
            canvas: canvas.unwrap_or(likely),
            release,
        }
    }

    fn parse_pc(file: &[u8]) -> Result<Self, PictureError> {
        let word = |bytes: &[u8], at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let (header, rest) = file
            .split_at_checked(PC_HEADER)
            .ok_or(PictureError("it is too short"))?;
        let entry_size = usize::from(header[8]);
        if !(8..=16).contains(&entry_size) {
            return Err(PictureError("its header is of another kind of file"));
        }
        let directory = rest.get(..usize::from(word(header, 4)) * entry_size);
        let directory = directory.ok_or(PictureError("its directory is cut short"))?;
        let sized = |entry| (word(entry, 0), Size::new(word(entry, 2), word(entry, 4)));
        let sizes = directory.chunks(entry_size).map(sized);
        let is_wide = header[1] & 0x08 != 0;
        let canvas = if is_wide { WIDE_CANVAS } else { NARROW_CANVAS };
        Ok(Self::new(sizes.collect(), Some(canvas), word(header, 14)))
    }

    /// How many pictures there are.
    pub fn count(&self) -> usize {
        self.pixels.len()
    }

    /// The file's release number.
    pub fn release(&self) -> u16 {
        self.release
    }

    /// The size in cells of a picture, on a screen of this many cells.
    pub fn size(&self, number: u16, screen: Size) -> Option<Size> {
        let scale = |pixels: u16, cells: u16, canvas: u16| {
            let (scaled, canvas) = (u32::from(pixels) * u32::from(cells), u32::from(canvas));
            u16::try_from((scaled + canvas / 2) / canvas).unwrap_or(u16::MAX)
        };
        self.pixels.get(&number).map(|pixels| Size {
            width: scale(pixels.width, screen.width, self.canvas.width),
            height: scale(pixels.height, screen.height, self.canvas.height),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_with_no_stated_screen_are_scaled_to_one_that_holds_them() {
        let cells = |width, height| {
            let pictures = Pictures::new(vec![(1, Size { width, height })], None, 0);
            pictures
                .size(
                    1,
                    Size {
                        width: 80,
                        height: 25,
                    },
                )
                .map(|size| (size.width, size.height))
        };
        assert_eq!(cells(320, 200), Some((80, 25)));
        assert_eq!(cells(512, 192), Some((64, 12)));
    }
}
