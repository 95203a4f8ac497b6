//! What a player chooses before a game, and the page for it.

use kit::widgets::{self, Choice, Field};
use kit::{Ended, Host, Terminal};
use serde::{Deserialize, Serialize};

use crate::DOOR;
use crate::controls::{Arrow, COMMANDS, Controls, Keys};
use crate::rules::{LEVELS, Setup};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub level: i64,
    pub clockwise: bool,
    pub preview: bool,
    pub ghost: bool,
    pub controls: Controls,
}

impl Options {
    /// What the player chose last time.
    pub async fn load(host: &dyn Host) -> Self {
        let mut options: Self = kit::load_options(host).await;
        options.level = options.level.clamp(*LEVELS.start(), *LEVELS.end());
        options
    }

    pub fn setup(&self) -> Setup {
        Setup {
            level: self.level,
            clockwise: self.clockwise,
            preview: self.preview,
            ghost: self.ghost,
        }
    }

    /// Runs the options page until the keys on it make sense, and remembers the result.
    pub async fn edit(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        loop {
            let mut keys = String::from(self.controls.keys);
            let choice = self.page(term, &mut keys).await?;
            match Keys::try_from(keys) {
                Ok(keys) => {
                    self.controls.keys = keys;
                    kit::save_options(host, self).await;
                    return Ok(choice);
                }
                Err(why) => {
                    let text = format!("The keys stay as they were: {why}.");
                    widgets::message(term, &text).await?;
                }
            }
        }
    }

    async fn page(&mut self, term: &mut Terminal, keys: &mut String) -> Result<Choice, Ended> {
        let mut spin = usize::from(self.clockwise);
        let (mut up, mut down) = (self.controls.up as usize, self.controls.down as usize);
        let mut fields = [
            Field::number("Level", &mut self.level, LEVELS).help(
                "This many pieces drop before you start: down the middle below 0, anywhere above. \
                 Try 0, 10 and -6.",
            ),
            Field::pick("Rotation", &mut spin, &["Anticlockwise", "Clockwise"])
                .help("Which way the rotate key turns a piece."),
            Field::toggle("Next piece", &mut self.preview)
                .help("Shows the next piece beside the well."),
            Field::toggle("Ghost", &mut self.ghost).help("Marks where the piece would land."),
            Field::text("Keys", keys, COMMANDS.len()).help(
                "Six keys in a row: left, right, rotate, drop, pause, quit. \
                 Leave it empty for the original ones.",
            ),
            Field::pick("Up arrow", &mut up, &Arrow::NAMES)
                .help("The left and right arrows always move the piece."),
            Field::pick("Down arrow", &mut down, &Arrow::NAMES)
                .help("A drop goes all the way down, and locks at once."),
        ];
        let choice = widgets::options(term, &DOOR.title, "Play", &mut fields).await?;
        self.clockwise = spin == 1;
        (self.controls.up, self.controls.down) = (Arrow::ALL[up], Arrow::ALL[down]);
        Ok(choice)
    }
}
