//! The Esc menu, and the choosing that it shares with questions.

use kit::{Ended, Key};

use super::look_back::Paging;
use super::panel::Panel;
use super::view::Overlay;
use super::{Frontend, Full, HotKey, is_exit};

const LOOK_BACK: (char, &str) = ('B', "Earlier text");

impl Full<'_> {
    /// Lets the arrows move the bar. Returns any other key in upper case, and for Enter the key
    /// of the choice under the bar.
    pub(super) async fn choose(&mut self, panel: &mut Panel<'_>) -> Result<Key, Ended> {
        let count = panel.choices.len();
        loop {
            panel.chosen = match self.key(&Overlay::Panel(*panel)).await? {
                Key::Up | Key::BackTab => (panel.chosen + count - 1) % count,
                Key::Down | Key::Tab => (panel.chosen + 1) % count,
                Key::Enter => return Ok(Key::Char(panel.choices[panel.chosen].0)),
                key => return Ok(key.upper()),
            };
        }
    }

    pub(super) async fn menu(&mut self, keys: &[HotKey]) -> Result<Option<HotKey>, Ended> {
        let offered = || keys.iter().copied().filter(|&key| key != HotKey::Help);
        let mut choices = Vec::from_iter(offered().map(choice));
        let after_saves = offered().position(|key| key == HotKey::Undo);
        choices.insert(after_saves.unwrap_or(0), LOOK_BACK);
        let mut panel = Panel {
            title: "Menu",
            choices: &choices,
            ..Panel::default()
        };
        Ok(match self.choose(&mut panel).await? {
            Key::Char(letter) if letter == LOOK_BACK.0 => {
                if !self.look_back(Paging::ArrowsToo).await? {
                    self.tell("There is no earlier text.").await?;
                }
                None
            }
            Key::Char(letter) => offered().find(|key| key.describe().0 == letter),
            key => is_exit(key).then_some(HotKey::Exit),
        })
    }
}

/// A key's letter, and a label that fits the narrowest window.
fn choice(key: HotKey) -> (char, &'static str) {
    match (key, key.describe()) {
        (HotKey::Seed, (letter, _)) => (letter, "Random seed"),
        (HotKey::Record, (letter, _)) => (letter, "Record input, or stop"),
        (_, described) => described,
    }
}
