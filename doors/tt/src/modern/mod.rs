//! Modern tt: its rules and its picture, which battles share, and the marathon and the sprint.

pub mod options;
pub mod planner;
mod play;
pub mod rules;
mod solo;
mod spent;
pub mod view;

use std::time::Duration;

use kit::replay::{Figures, Playback, Recording, Rerun};
use kit::widgets::arcade;
use kit::{DoorInfo, Ended, Host, Scoring, Screen, Tally, Terminal, Unreadable};

use crate::THEME;
use options::Options;
pub use solo::Mode;
use solo::Solo;
use view::{Banner, Figure, Picture};

pub static MARATHON: DoorInfo = DoorInfo::mode(
    "tt/marathon",
    "tt: Marathon",
    "tt (marathon)",
    THEME,
    Scoring {
        // They differ from the classic's, so that its badges count no marathon.
        details: &["Rows", "Pieces"],
        ..Scoring::BEST
    },
)
.with_replays(open);

pub static SPRINT: DoorInfo = DoorInfo::mode(
    "tt/sprint",
    "tt: Sprint",
    "tt (sprint)",
    THEME,
    Scoring {
        tally: Tally::Least,
        heading: "Time",
        format: stopwatch,
        details: &["Pieces"],
        ..Scoring::BEST
    },
)
.with_replays(open);

/// Runs a mode, from its own page until the caller goes back.
pub async fn visit(
    mode: Mode,
    label: Option<String>,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<(), Ended> {
    let options = Options::load(host).await;
    let visit = play::Visit {
        mode,
        options,
        label,
    };
    arcade::visit_mode(visit, term, host).await
}

/// Hundredths of a second, as `1:02.35`.
fn stopwatch(time: i64) -> String {
    format!("{}:{:02}.{:02}", time / 6000, time / 100 % 60, time % 100)
}

/// The game when its clock shows `now`. Without `options`, it is for somebody who only watches.
fn picture(game: &Solo, now: Duration, options: Option<Options>) -> Picture {
    let well = game.well();
    let time = ("Time", Figure::Seconds(game.hundredths(now) / 100));
    let count = |label, figure| (label, Figure::Count(figure));
    let (score, pieces) = (count("Score", well.score), count("Pieces", well.pieces));
    let figures = match game.mode {
        Mode::Marathon => [
            score,
            count("Level", well.level.into()),
            count("Rows", well.rows),
            pieces,
        ],
        Mode::Sprint => [
            time,
            count("To go", game.mode.goal().saturating_sub(well.rows)),
            pieces,
            score,
        ],
    };
    let mut picture = Picture::new(&game.mode.table().title, well, figures, options);
    picture.own.banner = match well.is_over() {
        true if game.is_finished() => Some(Banner::Finished),
        true => Some(Banner::Over),
        false => None,
    };
    picture
}

fn open(recording: &Recording) -> Result<Box<dyn Playback>, Unreadable> {
    Ok(Box::new(Watched(Solo::rerun(recording)?)))
}

struct Watched(Rerun<Solo>);

impl Playback for Watched {
    fn advance(&mut self, to: Duration) {
        self.0.advance(to, &mut |_, ()| {});
    }

    fn figures(&self) -> Figures {
        self.0.figures(self.0.now())
    }

    fn draw(&mut self, screen: &mut Screen) {
        picture(&self.0, self.0.now(), None).draw(screen, &[]);
    }
}
