//! What is written over the sky while the game stands still.

use kit::{Color, Key, Line, Rect, Screen, Style, art, widgets};

use super::bars::{self, Button, FASTER_BUTTON, QUIT_BUTTON};
use crate::rules::{Bonus, Game};

#[derive(Clone, Copy, Debug)]
pub enum Banner {
    /// The first part of a break.
    News(Bonus),
    /// The same under large letters, just before play goes on.
    Headline(Bonus),
    GameOver,
}

impl Banner {
    pub fn of(game: &Game) -> Option<Self> {
        match game.pending {
            _ if game.is_over() => Some(Self::GameOver),
            Some(why) if game.has_headline => Some(Self::Headline(why)),
            pending => pending.map(Self::News),
        }
    }

    pub fn draw(self, screen: &mut Screen, sky: Rect) {
        let (headline, caption) = match self {
            Self::News(why) => (None, news(why)),
            Self::Headline(why @ Bonus::Begins) => (Some("BONUS!"), news(why)),
            Self::Headline(why) => (Some("GET READY"), news(why)),
            Self::GameOver => (Some("GAME OVER"), "The words have landed.".into()),
        };
        let caption = Line::new(screen.theme().key, caption).wrap(sky.width.saturating_sub(2));
        let band = sky.middle(sky.width, art::LOGO_HEIGHT + 1 + caption.len());
        let (above, below) = band.split_bottom(caption.len());
        screen.fill(below, ' ', Style::NORMAL);
        screen.paragraphs(below, &caption);
        if let Some(headline) = headline {
            screen.fill(above, ' ', Style::NORMAL);
            art::headline(screen, above, headline, Color::Magenta, Color::Blue);
        }
    }
}

fn news(why: Bonus) -> String {
    match why {
        Bonus::Begins => "An extra life! Now a bonus round, in which you cannot lose one.".into(),
        Bonus::Won { prize } => format!("Bonus round complete: {prize} extra points!"),
        Bonus::Lost => "The bonus round is over.".into(),
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Dialog {
    Paused,
    Quit,
    /// Either of those, as a watcher sees it.
    Waiting,
}

impl Dialog {
    pub fn draw(self, screen: &mut Screen, warning: Option<&str>) {
        let (text, rows): (_, &[&[Button]]) = match self {
            Self::Paused => (
                "Paused.",
                &[
                    &[("{Enter} Go on", Key::Enter)],
                    &[FASTER_BUTTON, QUIT_BUTTON],
                ],
            ),
            Self::Quit => (
                "Quit this game?",
                &[&[("{Y} Yes", Key::Char('Y')), ("{N} No", Key::Char('N'))]],
            ),
            Self::Waiting => ("Paused.", &[]),
        };
        let theme = screen.theme();
        let line = |buttons| bars::button_line(buttons, theme.text, theme.key);
        let mut lines = vec![Line::new(theme.strong, text)];
        lines.extend(warning.map(|warning| Line::new(theme.error, warning)));
        for buttons in rows {
            lines.extend([Line::default(), line(buttons)]);
        }
        let last = widgets::dialog(screen, &lines);
        for (y, buttons) in (0..=last.y).rev().step_by(2).zip(rows.iter().rev()) {
            bars::make_tappable(screen, last.center(line(buttons).width()), y, buttons);
        }
    }
}
