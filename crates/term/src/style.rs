//! Colours, and text that carries them.

/// The sixteen colours of the IBM PC, in ANSI order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Black,
    Red,
    Green,
    Brown,
    Blue,
    Magenta,
    Cyan,
    Gray,
    DarkGray,
    LightRed,
    LightGreen,
    Yellow,
    LightBlue,
    LightMagenta,
    LightCyan,
    White,
}

impl Color {
    const ALL: [Self; 16] = [
        Self::Black,
        Self::Red,
        Self::Green,
        Self::Brown,
        Self::Blue,
        Self::Magenta,
        Self::Cyan,
        Self::Gray,
        Self::DarkGray,
        Self::LightRed,
        Self::LightGreen,
        Self::Yellow,
        Self::LightBlue,
        Self::LightMagenta,
        Self::LightCyan,
        Self::White,
    ];

    /// The colour numbered by the low four bits of `index`.
    pub const fn from_index(index: u8) -> Self {
        Self::ALL[(index & 15) as usize]
    }

    pub const fn is_bright(self) -> bool {
        self as u8 >= 8
    }

    #[must_use]
    pub const fn bright(self) -> Self {
        Self::from_index(self as u8 | 8)
    }

    #[must_use]
    pub const fn dim(self) -> Self {
        Self::from_index(self as u8 & 7)
    }

    /// This colour on black.
    pub const fn ink(self) -> Style {
        self.on(Self::Black)
    }

    /// This colour on `background`, which is dimmed: BBS terminals have no bright backgrounds.
    pub const fn on(self, background: Self) -> Style {
        Style(self as u8 | (background.dim() as u8) << 4)
    }
}

/// A foreground and a background.
///
/// A mono terminal shows any background but black as reverse video, and white or yellow
/// on black as bold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style(pub(crate) u8);

impl Style {
    pub const NORMAL: Self = Color::Gray.ink();
    pub const BOLD: Self = Color::White.ink();
    pub const FAINT: Self = Color::DarkGray.ink();
    pub const ERROR: Self = Color::LightRed.ink();
    pub const REVERSE: Self = Color::Black.on(Color::Gray);
    pub(crate) const BACKGROUND_BITS: u8 = 0xf0;

    pub const fn foreground(self) -> Color {
        Color::from_index(self.0)
    }

    pub const fn background(self) -> Color {
        Color::from_index(self.0 >> 4)
    }

    /// The one style that all blanks on its background have.
    pub(crate) const fn for_blank(self) -> Self {
        Self(self.0 & Self::BACKGROUND_BITS | Self::NORMAL.0)
    }
}

/// One line of text in several styles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line(pub Vec<(Style, String)>);

impl Line {
    pub fn new(style: Style, text: impl Into<String>) -> Self {
        Self::default().then(style, text)
    }

    /// Reads text of ours in which `{braces}` mark the parts to show in `marked`.
    /// Add a caller's text with [`Line::then`], where braces mean nothing.
    pub fn marked(text: &str, normal: Style, marked: Style) -> Self {
        let styles = [normal, marked].into_iter().cycle();
        let parts = text.split(['{', '}']).map(String::from);
        Self(styles.zip(parts).collect())
    }

    #[must_use]
    pub fn then(mut self, style: Style, text: impl Into<String>) -> Self {
        self.0.push((style, text.into()));
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text.chars().count()).sum()
    }

    /// Breaks it between words into lines of at most `width`, each under the first one's indent.
    pub fn wrap(&self, width: usize) -> Vec<Self> {
        if self.width() <= width {
            return vec![self.clone()];
        }
        let spans = self.0.iter();
        let chars: Vec<(Style, char)> = spans
            .flat_map(|(style, text)| text.chars().map(|ch| (*style, ch)))
            .collect();
        let blanks = |chars: &[(Style, char)]| chars.iter().take_while(|c| c.1 == ' ').count();
        let indent = blanks(&chars).min(width / 2);
        let room = (width - indent).max(1);
        let (mut lines, mut rest) = (Vec::new(), &chars[blanks(&chars)..]);
        while !rest.is_empty() {
            let word_ends =
                |&at: &usize| rest[at - 1].1 != ' ' && rest.get(at).is_none_or(|c| c.1 == ' ');
            let most = room.min(rest.len());
            let (row, after) = rest.split_at((1..=most).rfind(word_ends).unwrap_or(most));
            let runs = row.chunk_by(|a, b| a.0 == b.0);
            lines.push(
                runs.fold(Self::new(Style::NORMAL, " ".repeat(indent)), |line, run| {
                    line.then(run[0].0, String::from_iter(run.iter().map(|c| c.1)))
                }),
            );
            rest = &after[blanks(after)..];
        }
        lines
    }

    /// The text without its styles.
    pub fn text(&self) -> String {
        self.0.iter().map(|(_, text)| text.as_str()).collect()
    }
}
