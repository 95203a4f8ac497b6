//! How the dumb frontend prints, and the backslash commands that change it.

/// How reverse video is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reverse {
    None,
    Capitals,
    DoubleStrike,
    Underline,
}

/// Which rows are printed before each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// All of them.
    None,
    /// Those with new text.
    Most,
    /// Those with new text, and a blank line wherever they are apart.
    Spans,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub reverse: Reverse,
    pub reverse_blank: char,
    pub compression: Compression,
    pub hidden_rows: usize,
    /// How fast the story's clock runs, against the real one.
    pub speed: f64,
    pub more: bool,
    pub line_numbers: bool,
    pub line_types: bool,
    pub visual_bell: bool,
    pub picture_boxes: bool,
    /// Print accented letters as plain ones.
    pub ascii: bool,
}

/// The commands that [`Settings::describe`] knows, one for each setting.
const COMMANDS: [&str; 10] = ["r", "rb", "c", "ch", "sf", "mp", "ln", "lt", "vb", "pb"];

impl Settings {
    /// The settings at the start. Before version 4 every input is a plain line, so needs no type.
    pub fn new(version: u8) -> Self {
        Self {
            reverse: Reverse::None,
            reverse_blank: ' ',
            compression: Compression::Spans,
            hidden_rows: 0,
            speed: 1.0,
            more: true,
            line_numbers: false,
            line_types: version >= 4,
            visual_bell: true,
            picture_boxes: true,
            ascii: false,
        }
    }

    /// Obeys a command, given without its backslash, and returns the confirmation.
    /// `None` if it is no setting, and then nothing has changed.
    pub fn apply(&mut self, command: &str) -> Option<String> {
        let (name, value) = command.split_at_checked(2)?;
        if name == "rb" {
            let mut chars = value.chars();
            let blank = chars.next().unwrap_or(' ');
            let valid = text::is_narrow(blank) && chars.as_str().trim().is_empty();
            self.reverse_blank = valid.then_some(blank)?;
            return Some(self.describe(name));
        }
        match (name, value.trim()) {
            ("rn", "") => self.reverse = Reverse::None,
            ("rc", "") => self.reverse = Reverse::Capitals,
            ("rd" | "ro", "") => self.reverse = Reverse::DoubleStrike,
            ("ru", "") => self.reverse = Reverse::Underline,
            ("cn", "") => self.compression = Compression::None,
            ("cm", "") => self.compression = Compression::Most,
            ("cs", "") => self.compression = Compression::Spans,
            ("ch", rows) => self.hidden_rows = rows.parse().ok()?,
            ("sf", factor) => {
                let valid = |speed: &f64| speed.is_finite() && *speed >= 0.0;
                self.speed = factor.parse().ok().filter(valid)?;
            }
            ("mp", value) => switch(&mut self.more, value)?,
            ("ln", value) => switch(&mut self.line_numbers, value)?,
            ("lt", value) => switch(&mut self.line_types, value)?,
            ("vb", value) => switch(&mut self.visual_bell, value)?,
            ("pb", value) => switch(&mut self.picture_boxes, value)?,
            _ => return None,
        }
        // `r` and `c` take their value as the second letter.
        let is_whole = COMMANDS.contains(&name);
        Some(self.describe(if is_whole { name } else { &name[..1] }))
    }

    /// One line for each setting.
    pub fn summary(&self) -> String {
        COMMANDS.map(|command| self.describe(command)).join("\n")
    }

    fn describe(&self, command: &str) -> String {
        let toggle = |name, on| format!("{name}: {}", if on { "on" } else { "off" });
        let reverse = match self.reverse {
            Reverse::None => "none",
            Reverse::Capitals => "capitals",
            Reverse::DoubleStrike => "double strike",
            Reverse::Underline => "underline",
        };
        let compression = match self.compression {
            Compression::None => "none",
            Compression::Most => "most",
            Compression::Spans => "spans",
        };
        match command {
            "r" => format!("Reverse video: {reverse}"),
            "rb" => format!("Reverse blanks: '{}'", self.reverse_blank),
            "c" => format!("Compression: {compression}"),
            "ch" => format!("Hidden top lines: {}", self.hidden_rows),
            "sf" => format!("Speed factor: {}", self.speed),
            "mp" => toggle("MORE prompts", self.more),
            "ln" => toggle("Line numbers", self.line_numbers),
            "lt" => toggle("Line types", self.line_types),
            "vb" => toggle("Visual bell", self.visual_bell),
            _ => toggle("Picture boxes", self.picture_boxes),
        }
    }
}

fn switch(toggle: &mut bool, value: &str) -> Option<()> {
    *toggle = match value {
        "" => !*toggle,
        "0" => false,
        "1" => true,
        _ => return None,
    };
    Some(())
}
