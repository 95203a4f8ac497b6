//! The Wheel of Fortune door.
//!
//! `rules` is the game, `active_round` deals a puzzle and stores each move, and `play` is the loop
//! that joins them to a caller: through `full_screen` and `view`, or through `plain`. `bonus` is
//! the bonus round, with rules and a loop of its own. `three` is the match, Wheel for three.

mod active_round;
mod badges;
mod bonus;
#[cfg(feature = "bot")]
pub mod bot;
mod day;
mod full_screen;
mod list;
mod plain;
mod play;
mod puzzle;
mod rules;
mod seat;
mod solution;
mod three;
mod title;
mod view;
mod wedge;
mod words;

use std::borrow::Cow::Borrowed;
use std::sync::Arc;

use kit::matches::{self, Contest};
use kit::{
    Allowed, BuiltIn, Color, Deck, Door, DoorInfo, Ended, Host, Keep, Launch, Scoring, Setting,
    Setup, Tally, Terminal, Theme, async_trait,
};

pub use list::is_list;
use puzzle::Puzzle;

const DAYS_IN_WEEK: usize = 7;
const THEME: Theme = Theme::new(Color::Blue, Color::Yellow);

const CHANCES: Setting = Setting {
    key: "chances",
    allowed: Allowed::Number(1..=10),
    default: 6,
    help: "CHANCES at the start of each puzzle",
};
const ROUNDS_PER_DAY: Setting = Setting {
    key: "rounds_per_day",
    allowed: Allowed::Number(1..=5),
    default: 2,
    help: "Puzzles that a player may play each day",
};
const TIME_MINUTES: Setting = Setting {
    key: "time_minutes",
    allowed: Allowed::Number(0..=60),
    default: 2,
    help: "Minutes won by earning TIME and solving the puzzle",
};
const PUZZLES: Setting = Setting {
    key: "puzzles",
    allowed: Allowed::Choice(&["own", "shared"]),
    default: 0,
    help: "Whether each player has a draw of their own, or everyone gets the same puzzles",
};
/// The setting that switches the bonus round on.
pub const BONUS_ROUND: Setting = Setting {
    key: "bonus_round",
    allowed: Allowed::Switch,
    default: 0,
    help: "A bonus round for a player who solves all of the day's puzzles",
};
const BONUS_SECONDS: Setting = Setting {
    key: "bonus_seconds",
    allowed: Allowed::Number(10..=120),
    default: 30,
    help: "Seconds on the bonus round's clock",
};
/// The settings that the original door's config file has too.
pub const ORIGINAL_SETTINGS: [Setting; 3] = [CHANCES, ROUNDS_PER_DAY, TIME_MINUTES];

const USAGE: &str = "\
Usage: doorsrv play wheel

Plays practice puzzles in this terminal. They are not ranked.
S spins, B buys a vowel, P solves the puzzle and Q leaves.
";

/// How this door is named, shown and ranked.
pub static DOOR: DoorInfo = DoorInfo {
    name: Borrowed("wheel"),
    title: Borrowed("Wheel of Fortune"),
    short_title: Borrowed("Wheel of Fortune"),
    blurb: Borrowed("Spin, call letters and solve it"),
    key: Some('W'),
    theme: THEME,
    scoring: Scoring {
        tally: Tally::Sum,
        format: |money| format!("${}", kit::thousands(money)),
        ..Scoring::BEST
    },
    modes: &[&three::TABLE],
    watchable: false,
    replays: None,
    merge: |_, _, _| Keep::Newer,
};

/// How the host makes this door.
pub static BUILT_IN: BuiltIn = BuiltIn {
    info: &DOOR,
    top_scores: 5,
    settings: &[
        CHANCES,
        ROUNDS_PER_DAY,
        TIME_MINUTES,
        PUZZLES,
        BONUS_ROUND,
        BONUS_SECONDS,
    ],
    content: &[(list::FILE_NAME, list::BUILT_IN.as_bytes())],
    badges: badges::BADGES,
    load,
};

/// Who gets a ranked puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Draw {
    Own,
    Shared,
}

/// The sysop's settings and puzzles.
struct Wheel {
    chances: u8,
    rounds_per_day: u8,
    time_minutes: u8,
    draw: Draw,
    has_bonus: bool,
    bonus_seconds: u8,
    /// How many puzzles a player can have in a week.
    per_week: usize,
    cards: Arc<[String]>,
    practice: Arc<[Puzzle]>,
}

fn load(setup: &mut Setup) -> Arc<dyn Door> {
    let [chances, rounds_per_day, time_minutes, bonus_seconds] =
        [CHANCES, ROUNDS_PER_DAY, TIME_MINUTES, BONUS_SECONDS]
            .map(|setting| u8::try_from(setup.value(&setting)).unwrap_or(u8::MAX));
    let has_bonus = setup.value(&BONUS_ROUND) != 0;
    let per_week = DAYS_IN_WEEK * (usize::from(rounds_per_day) + usize::from(has_bonus));
    let (cards, practice) = setup.content(&format!("{per_week} puzzles a week"), |setup| {
        let sysop_puzzles = list::from_folder(setup, per_week);
        let cards: Arc<[String]> = if sysop_puzzles.is_empty() {
            list::BUILT_IN.lines().map(String::from).collect()
        } else {
            sysop_puzzles.iter().map(Puzzle::card).collect()
        };
        (cards, list::practice(&sysop_puzzles).into())
    });
    Arc::new(Wheel {
        chances,
        rounds_per_day,
        time_minutes,
        draw: match setup.value(&PUZZLES) {
            0 => Draw::Own,
            _ => Draw::Shared,
        },
        has_bonus,
        bonus_seconds,
        per_week,
        cards,
        practice,
    })
}

#[async_trait]
impl Door for Wheel {
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        matches::resume(term, host, &three::controls).await?;
        title::visit(self, term, host).await
    }

    fn launch(self: Arc<Self>, args: &[String], _piped: bool) -> Result<Launch, String> {
        match args.first().map(String::as_str) {
            None => Ok(Launch::whole(self)),
            Some("--help" | "-h") => Ok(Launch::Print(USAGE.to_owned())),
            Some(other) => Err(format!(
                "wheel takes no options, but was given {other:?}; try --help"
            )),
        }
    }

    async fn reminder(&self, host: &dyn Host) -> Option<String> {
        title::reminder(self, host).await
    }

    fn matches(&self) -> Option<Arc<dyn Contest>> {
        let practice = self.practice.clone();
        Some(Arc::new(three::Studio { practice }))
    }

    /// The shared puzzles are drawn whatever the setting, since any one node may ask for them.
    fn deck(&self) -> Option<Deck> {
        Some(Deck {
            cards: self.cards.clone(),
            per_week: self.per_week,
            identity: |card| {
                Puzzle::from_card(card).map_or(card.into(), |puzzle| puzzle.identity())
            },
        })
    }
}
