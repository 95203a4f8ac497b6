//! What `play` takes as flags, a caller picks on two pages of options.

use kit::widgets::{self, Choice, Field};
use kit::{Ended, Host, Terminal};
use serde::{Deserialize, Serialize};
use zmachine::Seed;

use crate::DOOR;
use crate::frontend::full::Palette;
use crate::frontend::{Bounds, dumb, full};
use crate::library::Opened;
use crate::model::LARGEST;

/// Undo is most of what a caller's game can grow by.
const UNDO_BYTES: usize = 12 * 1024;

/// Zero stands for "automatic" or "none" in every number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The id of the story that was played last.
    pub story: String,
    pub line_by_line: bool,
    palette: usize,
    more: bool,
    margins: bool,
    width: i64,
    height: i64,
    /// Backslash commands for the dumb frontend.
    commands: String,
    seed: i64,
    expand: bool,
    ignore_errors: bool,
    interpreter: i64,
    tandy: bool,
    pirated: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            story: String::new(),
            line_by_line: false,
            palette: 0,
            more: true,
            margins: true,
            width: 0,
            height: 0,
            commands: String::new(),
            seed: 0,
            expand: false,
            ignore_errors: false,
            interpreter: 0,
            tandy: false,
            pirated: false,
        }
    }
}

impl Options {
    pub async fn edit_display(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
    ) -> Result<Choice, Ended> {
        let palettes = Palette::ALL.map(|palette| palette.name);
        let mut fields = [
            Field::toggle("Line by line", &mut self.line_by_line)
                .help("Scrolling text and no full screen, for screen readers."),
            Field::pick("Colours", &mut self.palette, &palettes)
                .help("Green and amber screens also hide a story's own colours."),
            Field::toggle("MORE prompts", &mut self.more).help("Wait after each screenful."),
            Field::number("Width", &mut self.width, 0..=LARGEST.width as i64)
                .help("In columns. 0 is Auto, which fits your terminal."),
            Field::number("Height", &mut self.height, 0..=LARGEST.height as i64)
                .help("In rows. 0 is Auto, which fits your terminal."),
            Field::text("Commands", &mut self.commands, 60)
                .help("Obeyed first in play line by line, such as: \\lt0 \\ch1"),
            Field::toggle("Margins", &mut self.margins)
                .help("Room beside the text, and no long lines, if Width is 0."),
        ];
        let choice = widgets::options(term, &DOOR.title, "Play", &mut fields).await?;
        kit::save_options(host, self).await;
        Ok(choice)
    }

    pub async fn edit_machine(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
    ) -> Result<Choice, Ended> {
        let mut fields = [
            Field::toggle("Expand g, x and z", &mut self.expand)
                .help("Again, examine and wait, for old stories that lack the short forms."),
            Field::number("Random seed", &mut self.seed, 0..=32_767)
                .help("New games draw the same numbers every time, and are unranked. 0 is none."),
            Field::toggle("Ignore errors", &mut self.ignore_errors)
                .help("Carries on past some of the bugs in old stories."),
            Field::number("Interpreter number", &mut self.interpreter, 0..=11)
                .help("The computer that a story thinks it is on. 0 is the usual one."),
            Field::toggle("Tandy bit", &mut self.tandy)
                .help("A few early stories mind their language on a Tandy."),
            Field::toggle("Pirate copy", &mut self.pirated)
                .help("What a story is told if it asks whether it is genuine."),
        ];
        let choice = widgets::options(term, &DOOR.title, "Play", &mut fields).await?;
        kit::save_options(host, self).await;
        Ok(choice)
    }

    pub fn bounds(&self) -> Bounds {
        let given = |number: i64| usize::try_from(number).ok().filter(|&number| number > 0);
        Bounds {
            width: given(self.width),
            height: given(self.height),
        }
    }

    pub fn full(&self, title: &str) -> full::Settings {
        let palette = *Palette::ALL.get(self.palette).unwrap_or(&Palette::ALL[0]);
        full::Settings {
            title: title.to_owned(),
            palette,
            more: self.more,
            margins: self.margins,
        }
    }

    /// The settings, and the commands among the player's that mean nothing.
    pub fn dumb(&self, version: u8) -> (dumb::Settings, Vec<&str>) {
        let mut settings = dumb::Settings {
            more: self.more,
            ..dumb::Settings::new(version)
        };
        let mut commands: Vec<&str> = self.commands.split_whitespace().collect();
        commands.retain(|command| settings.apply(command.trim_start_matches('\\')).is_none());
        (settings, commands)
    }

    /// The seed for a new game, if one was chosen.
    pub fn chosen_seed(&self) -> Option<Seed> {
        u32::try_from(self.seed)
            .ok()
            .filter(|&seed| seed > 0)
            .map(Seed::Fixed)
    }

    /// The machine's settings, but for its seed.
    pub fn machine(&self, opened: &Opened, patience: u64) -> zmachine::Options {
        zmachine::Options {
            pictures: opened.pictures.clone(),
            undo_bytes: UNDO_BYTES,
            interpreter: u8::try_from(self.interpreter)
                .ok()
                .filter(|&number| number > 0),
            ignore_errors: self.ignore_errors,
            pirated: self.pirated,
            tandy: self.tandy,
            expand_abbreviations: self.expand,
            patience: Some(patience),
            ..zmachine::Options::default()
        }
    }
}
