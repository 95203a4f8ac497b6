//! `art/theme.toml`: the sysop's changes to the colour roles.

use std::collections::BTreeMap;

use kit::{Color, DoorInfo, Style, Theme};

use super::{File, Section, section};
use crate::problem::Problem;

/// In the order of [`Color::from_index`].
const COLORS: [&str; 16] = [
    "black",
    "red",
    "green",
    "brown",
    "blue",
    "magenta",
    "cyan",
    "gray",
    "darkgray",
    "lightred",
    "lightgreen",
    "yellow",
    "lightblue",
    "lightmagenta",
    "lightcyan",
    "white",
];

type Role = fn(&mut Theme) -> &mut Style;

const ROLES: [(&str, Role); 8] = [
    ("text", |theme| &mut theme.text),
    ("strong", |theme| &mut theme.strong),
    ("faint", |theme| &mut theme.faint),
    ("heading", |theme| &mut theme.heading),
    ("key", |theme| &mut theme.key),
    ("error", |theme| &mut theme.error),
    ("border", |theme| &mut theme.border),
    ("bar", |theme| &mut theme.bar),
];

/// The colours of the board's own pages, and of each door's.
#[derive(Clone, Debug, Default)]
pub struct Themes {
    everywhere: Changes,
    board: Changes,
    doors: BTreeMap<String, Changes>,
}

impl Themes {
    /// Leaves a role as it was wherever the file has a mistake.
    pub fn parse(file: &File, doors: &[&str], problems: &mut Vec<Problem>) -> Self {
        section::parse(file, problems, |file| {
            let by_door = &mut file.table("doors");
            let read = |&name: &&str| (name.to_owned(), Changes::read(&mut by_door.table(name)));
            Self {
                doors: doors.iter().map(read).collect(),
                board: Changes::read(&mut file.table("board")),
                everywhere: Changes::read(file),
            }
        })
    }

    pub fn board(&self) -> Theme {
        self.board.apply(self.everywhere.apply(Theme::BOARD))
    }

    pub fn door(&self, door: &DoorInfo) -> Theme {
        let theme = self.everywhere.apply(door.theme);
        self.doors
            .get(door.door_name())
            .map_or(theme, |own| own.apply(theme))
    }
}

/// What one section sets.
#[derive(Clone, Debug, Default)]
struct Changes {
    base: Option<Color>,
    /// In the order of [`ROLES`].
    roles: [Option<Style>; ROLES.len()],
}

impl Changes {
    fn read(section: &mut Section) -> Self {
        let dim = format!("one of {}", COLORS[1..8].join(", "));
        let wanted = format!(
            "a colour, such as \"light cyan\", or one on a different dim one, such as \"white on red\". The colours are {}",
            COLORS.join(", ")
        );
        let is_base = |color: &Color| !color.is_bright() && *color != Color::Black;
        Self {
            base: section.parsed("base", &dim, |name| color(name).filter(is_base)),
            roles: ROLES.map(|(name, _)| section.parsed(name, &wanted, style)),
        }
    }

    fn apply(&self, mut theme: Theme) -> Theme {
        if let Some(base) = self.base {
            let Theme {
                heading,
                border,
                bar,
                ..
            } = Theme::new(base, Color::Yellow);
            theme = Theme {
                base,
                heading,
                border,
                bar,
                ..theme
            };
        }
        for ((_, role), style) in ROLES.iter().zip(self.roles) {
            if let Some(style) = style {
                *role(&mut theme) = style;
            }
        }
        theme
    }
}

fn color(name: &str) -> Option<Color> {
    let name = name.to_lowercase().replace([' ', '-', '_'], "");
    let name = name.replace("grey", "gray").replace("bright", "light");
    let index = COLORS.iter().position(|&known| known == name)?;
    Some(Color::from_index(index as u8))
}

/// `None` also for text that could not be seen.
fn style(words: &str) -> Option<Style> {
    let words = words.to_lowercase();
    let (ink, paper) = words.split_once(" on ").unwrap_or((&words, "black"));
    let (ink, paper) = (color(ink)?, color(paper)?);
    (ink != paper && !paper.is_bright()).then(|| ink.on(paper))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> (Themes, Vec<String>) {
        let (path, text, mut problems) = ("theme.toml".into(), text.to_owned(), Vec::new());
        let themes = Themes::parse(&File { path, text }, &["tt", "wheel"], &mut problems);
        (themes, problems.iter().map(Problem::to_string).collect())
    }

    #[test]
    fn a_section_goes_over_what_is_set_for_everywhere() {
        let text = "key = 'Light Green'\nbase = 'red'\n[board]\nbar = 'black on grey'\n[doors.tt]\nkey = 'white'";
        let (themes, problems) = parse(text);
        assert_eq!(problems, [""; 0]);
        let (board, tt, wheel) = (
            themes.board(),
            themes.door(&tt::DOOR),
            themes.door(&wheel::DOOR),
        );
        assert_eq!(
            (board.bar, board.border),
            (Style::REVERSE, Color::Red.ink())
        );
        assert_eq!((tt.key, tt.bar), (Style::BOLD, Color::White.on(Color::Red)));
        assert_eq!(wheel.key, Color::LightGreen.ink());
    }

    #[test]
    fn a_mistake_is_named_and_changes_nothing() {
        for line in [
            "text = 'black'",
            "bar = 'red on yellow'",
            "base = 'white'",
            "key = 'teal'",
            "kye = 'red'",
            "[doors.t]",
        ] {
            let (themes, problems) = parse(line);
            assert_eq!(themes.board(), Theme::BOARD);
            assert!(
                problems.len() == 1 && problems[0].contains("theme.toml, line 1"),
                "{problems:?}"
            );
        }
    }
}
