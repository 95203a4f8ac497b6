//! A story file, parsed once and shared by all who play it.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::blorb::Blorb;
use crate::code::Cache;
use crate::property_index::PropertyIndex;
use crate::text::Alphabets;
use crate::{Charset, Pictures, SaveError, StoryError, header, quetzal};

/// No packed address reaches further, even with the offsets of versions 6 and 7.
const MAX_SIZE: usize = 768 * 1024;

/// The bytes of a file that was read, or of one that is built into the program.
pub type StoryFile = Cow<'static, [u8]>;

/// A story: its memory as it starts, and what is known of it.
pub struct Story {
    pub(crate) bytes: Arc<StoryFile>,
    pub(crate) code: Cache,
    /// It is made when the story is first played.
    pub(crate) properties: OnceLock<PropertyIndex>,
    pub(crate) alphabets: Alphabets,
    charset: Charset,
    title: Option<String>,
    pictures: Option<Arc<Pictures>>,
}

/// Whether a story's score can be read from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// It shows the time, or it is of version 4 or later and keeps any score where it likes.
    Unknown,
    /// Versions 1 to 3: the Standard says where the score is.
    Standard,
}

/// Infocom stories that need special care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Known {
    Arthur,
    BeyondZork,
    Journey,
    Shogun,
    ZorkZero,
}

impl Story {
    /// Reads a bare story file or a Blorb that holds one. A bare one is kept, and not copied.
    pub fn parse(file: impl Into<StoryFile>) -> Result<Self, StoryError> {
        let file = file.into();
        if !Blorb::is_blorb(&file) {
            return Self::parse_bare(file);
        }
        let blorb =
            Blorb::parse(&file).map_err(|_| StoryError::Damaged("the Blorb is cut short"))?;
        let code = blorb.form.find(b"ZCOD").or(blorb.form.find(b"GLUL"));
        let code = code.ok_or(StoryError::NoStoryInBlorb)?;
        let mut story = Self::parse_bare(code.to_vec().into())?;
        story.title = blorb.title();
        let pictures = blorb.pictures().ok();
        story.pictures = pictures.filter(|found| found.count() > 0).map(Arc::new);
        Ok(story)
    }

    fn parse_bare(mut bytes: StoryFile) -> Result<Self, StoryError> {
        check_header(&bytes)?;
        if bytes.len() > MAX_SIZE {
            bytes = bytes[..MAX_SIZE].to_vec().into();
        }
        Ok(Self {
            charset: read_charset(&bytes),
            alphabets: Alphabets::of(&bytes),
            code: Cache::default(),
            properties: OnceLock::new(),
            bytes: Arc::new(bytes),
            title: None,
            pictures: None,
        })
    }

    /// 1 to 8.
    pub fn version(&self) -> u8 {
        self.bytes[header::VERSION]
    }

    /// The release number.
    pub fn release(&self) -> u16 {
        self.header(header::RELEASE)
    }

    /// Six characters, usually the date of the release.
    pub fn serial(&self) -> String {
        serial_text(&self.bytes[header::SERIAL..][..6])
    }

    /// The checksum in the header, or the true one for the early stories that have none.
    pub fn checksum(&self) -> u16 {
        match self.header(header::LENGTH) {
            0 => header::checksum(&self.bytes),
            _ => self.header(header::CHECKSUM),
        }
    }

    /// The title, if the story came in a Blorb that gives one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The pictures, if the story came in a Blorb that has some.
    pub fn pictures(&self) -> Option<&Arc<Pictures>> {
        self.pictures.as_ref()
    }

    /// The characters that the story can print and read.
    pub fn charset(&self) -> &Charset {
        &self.charset
    }

    /// Whether [`Machine::score`](crate::Machine::score) has anything to tell.
    pub fn scoring(&self) -> Scoring {
        let shows_time = self.version() == 3 && self.bytes[header::FLAGS_1] & 0x02 != 0;
        match self.version() {
            1..=3 if !shows_time => Scoring::Standard,
            _ => Scoring::Unknown,
        }
    }

    /// Which of the stories that need special care this is, if any.
    pub fn known(&self) -> Option<Known> {
        Some(match (self.release(), self.serial().as_str()) {
            (54, "890606") | (63, "890622") | (74, "890714") => Known::Arthur,
            (47, "870915") | (49, "870917") | (51, "870923") | (57, "871221") => Known::BeyondZork,
            (26, "890316") | (30, "890322") | (77, "890616") | (83, "890706") => Known::Journey,
            (292, "890314") | (295, "890321") | (311, "890510") | (322, "890706") => Known::Shogun,
            (296, "881019") | (366, "890323") | (383, "890602") | (393, "890714") => {
                Known::ZorkZero
            }
            _ => return None,
        })
    }

    /// Checks that a Quetzal file is whole and was saved from this story.
    pub fn check_save(&self, file: &[u8]) -> Result<(), SaveError> {
        quetzal::read(self, file).map(drop)
    }

    /// Dynamic memory, as it is in the file.
    pub(crate) fn dynamic(&self) -> &[u8] {
        &self.bytes[..self.header(header::STATIC_BASE).into()]
    }

    /// A word of the header, as it is in the file.
    pub(crate) fn header(&self, field: usize) -> u16 {
        header::word(&self.bytes, field)
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (version, release, serial) = (self.version(), self.release(), self.serial());
        write!(f, "Story(v{version} {release}.{serial})")
    }
}

/// A serial number that is safe to print.
pub(crate) fn serial_text(serial: &[u8]) -> String {
    let text = serial.iter().map(|&byte| char::from(byte));
    let shown = |ch: char| if ch.is_ascii_alphanumeric() { ch } else { '-' };
    text.map(shown).collect()
}

fn check_header(bytes: &[u8]) -> Result<(), StoryError> {
    if bytes.starts_with(b"Glul") {
        return Err(StoryError::Glulx);
    }
    if bytes.len() < header::SIZE || !(1..=8).contains(&bytes[header::VERSION]) {
        return Err(StoryError::NotAStory);
    }
    let field = |at| usize::from(header::word(bytes, at));
    let (expected, found) = (header::length(bytes), bytes.len());
    if found < expected {
        return Err(StoryError::Truncated { expected, found });
    }
    if !(header::SIZE..=bytes.len()).contains(&field(header::STATIC_BASE)) {
        return Err(StoryError::Damaged(
            "its writable memory has an impossible size",
        ));
    }
    let pointers = [
        header::START,
        header::DICTIONARY,
        header::OBJECTS,
        header::GLOBALS,
    ];
    if pointers.into_iter().any(|at| field(at) > bytes.len()) {
        return Err(StoryError::Damaged(
            "its header points beyond the end of the file",
        ));
    }
    Ok(())
}

fn read_charset(bytes: &[u8]) -> Charset {
    let field = |at| usize::from(header::word(bytes, at));
    let extension = field(header::EXTENSION);
    let has_entry = bytes[header::VERSION] >= 5 && extension != 0 && field(extension) >= 3;
    let table = if has_entry { field(extension + 6) } else { 0 };
    match bytes.get(table) {
        Some(&count) if table != 0 => {
            Charset::new((0..usize::from(count)).map(|n| header::word(bytes, table + 1 + 2 * n)))
        }
        _ => Charset::default(),
    }
}
