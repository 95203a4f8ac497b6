//! Blorb files: a story with its title and the sizes of its pictures.

use crate::iff::{self, CutShort, Form, Reader};
use crate::{Pictures, Size, header};

/// The longest title that is kept, in characters.
const MAX_TITLE: usize = 100;
/// How many segments of a JPEG image are searched for its size.
const MAX_JPEG_SEGMENTS: usize = 256;

pub struct Blorb<'a> {
    file: &'a [u8],
    pub form: Form<'a>,
}

impl<'a> Blorb<'a> {
    pub fn is_blorb(file: &[u8]) -> bool {
        iff::is_form(file, b"IFRS")
    }

    pub fn parse(file: &'a [u8]) -> Result<Self, CutShort> {
        Form::parse(file).map(|form| Self { file, form })
    }

    /// The title in the iFiction record, on one line.
    pub fn title(&self) -> Option<String> {
        let record = String::from_utf8_lossy(self.form.find(b"IFmd")?);
        let title = record.split_once("<title>")?.1.split_once("</title>")?.0;
        let entities = [
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&quot;", "\""),
            ("&apos;", "'"),
            ("&amp;", "&"),
        ];
        let mut title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        for (entity, plain) in entities {
            title = title.replace(entity, plain);
        }
        let printable = title.chars().filter(|c| !c.is_control());
        let title: String = printable.take(MAX_TITLE).collect();
        (!title.is_empty()).then_some(title)
    }

    /// The sizes of the pictures. One whose size cannot be read is left out.
    pub fn pictures(&self) -> Result<Pictures, CutShort> {
        let mut index = Reader(self.form.find(b"RIdx").ok_or(CutShort)?);
        let mut sizes = Vec::new();
        for _ in 0..index.u32()? {
            let (usage, number, offset) = (index.array()?, index.u32()?, index.u32()?);
            if let (b"Pict", Ok(number)) = (&usage, u16::try_from(number))
                && let Ok(size) = self.picture_size(offset as usize)
            {
                sizes.push((number, size));
            }
        }
        let release = header::word(self.form.find(b"RelN").unwrap_or_default(), 0);
        let canvas = wide_size(self.form.find(b"Reso").unwrap_or_default()).ok();
        Ok(Pictures::new(sizes, canvas, release))
    }

    fn picture_size(&self, offset: usize) -> Result<Size, CutShort> {
        let (kind, image) = Reader(self.file.get(offset..).ok_or(CutShort)?).chunk()?;
        match &kind {
            b"Rect" => wide_size(image),
            b"PNG " => wide_size(image.get(16..).ok_or(CutShort)?),
            b"JPEG" => jpeg_size(image),
            _ => Err(CutShort),
        }
    }
}

/// A width and a height of 32 bits each.
fn wide_size(bytes: &[u8]) -> Result<Size, CutShort> {
    let mut reader = Reader(bytes);
    let mut side = || Ok(u16::try_from(reader.u32()?).unwrap_or(u16::MAX));
    Ok(Size::new(side()?, side()?))
}

fn jpeg_size(image: &[u8]) -> Result<Size, CutShort> {
    let mut reader = Reader(image);
    reader.u16()?;
    for _ in 0..MAX_JPEG_SEGMENTS {
        let (marker, length) = (reader.u16()?, reader.u16()?);
        let starts_frame = marker & 0xfff0 == 0xffc0 && !matches!(marker & 15, 4 | 8 | 12);
        if starts_frame {
            let _precision = reader.u8()?;
            let (height, width) = (reader.u16()?, reader.u16()?);
            return Ok(Size::new(width, height));
        }
        reader.bytes(usize::from(length).saturating_sub(2))?;
    }
    Err(CutShort)
}
