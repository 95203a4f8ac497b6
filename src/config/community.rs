//! `[wall]` and `[news]`.

use kit::DoorInfo;

use super::Section;
use super::doors::Bulletin;
use crate::home::Home;

#[derive(Clone, Debug)]
pub struct Community {
    /// How many lines a player may write on the wall in 24 hours. `None` if it is switched off.
    pub wall_lines: Option<u32>,
    /// Of the daily news.
    pub bulletins: Vec<Bulletin>,
}

impl Community {
    pub(super) fn read(file: &mut Section, home: &Home) -> Self {
        let wall = &mut file.table("wall");
        let lines = wall.number("lines_per_day", 1..=100).unwrap_or(3);
        // No door's name begins so.
        let news = DoorInfo::plain("_news", "", String::new());
        Self {
            wall_lines: wall.flag("enabled").unwrap_or(true).then_some(lines),
            bulletins: Bulletin::read(&news, &mut file.table("news"), home, |_| true),
        }
    }
}
