//! The smallest match: each Space is a step, and the first to five steps wins.

use std::borrow::Cow::Borrowed;
use std::sync::Arc;
use std::time::Duration;

use kit::matches::{
    self, Contest, Controls, Dealer, Game, MatchInfo, Move, Outcome, Past, Rematch, Skill, StandIn,
    Viewpoint,
};
use kit::replay::Input;
use kit::widgets::title_bar;
use kit::{
    Door, DoorInfo, Ended, Host, Keep, Key, Launch, Scoring, Screen, Terminal, Theme, async_trait,
};
use serde::{Deserialize, Serialize};

const GOAL: i64 = 5;
pub const TIME_LIMIT: Duration = Duration::from_secs(200);
/// A computer's time for a step.
const STRIDE: Duration = Duration::from_secs(30);

pub static DOOR: DoorInfo = DoorInfo {
    name: Borrowed("dash"),
    title: Borrowed("Dash"),
    short_title: Borrowed("Dash"),
    blurb: Borrowed(""),
    key: None,
    theme: Theme::BOARD,
    scoring: Scoring::BEST,
    modes: &[&TABLE],
    watchable: true,
    replays: None,
    merge: |_, _, _| Keep::Newer,
};
static TABLE: DoorInfo =
    matches::mode::<Dash>("dash/race", "Dash: Race", "Dash race", Theme::BOARD);
static INFO: MatchInfo = MatchInfo {
    table: &TABLE,
    seats: 2..=6,
    headline: "DASH",
    blurb: "The first to take five steps wins, however long it takes.",
    instructions: "Press Space.",
};

/// A seat that has retired has -1 steps.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dash {
    steps: Vec<i64>,
    is_late: bool,
}

impl Game for Dash {
    const INFO: &MatchInfo = &INFO;
    const VERSION: u64 = 1;
    type Options = ();

    fn new(_seed: u64, seats: usize, (): &()) -> Self {
        Self {
            steps: vec![0; seats],
            is_late: false,
        }
    }

    fn due(&self) -> Option<Duration> {
        (!self.is_late && !self.steps.contains(&GOAL)).then_some(TIME_LIMIT)
    }

    fn tick(&mut self) {
        self.is_late = true;
    }

    fn input(&mut self, _now: Duration, seat: usize, _input: Input) -> bool {
        self.steps[seat] += 1;
        true
    }

    fn retire(&mut self, _now: Duration, seat: usize) {
        self.steps[seat] = -1;
    }

    fn is_playing(&self, seat: usize) -> bool {
        self.steps[seat] >= 0
    }

    fn outcome(&self, seat: usize) -> Outcome {
        let own = self.steps[seat];
        Outcome {
            place: 1 + self.steps.iter().filter(|&&other| other > own).count(),
            details: vec![own],
            summary: format!("{own} steps, taken slowly"),
        }
    }

    fn draw(&self, screen: &mut Screen, view: &Viewpoint) {
        title_bar(screen, "Dashing");
        for (seat, steps) in self.steps.iter().enumerate() {
            let away = if view.away[seat] { " away" } else { "" };
            let words = format!("{}={steps}{away}", view.lineup[seat].who(20));
            screen.text(0, seat + 1, &words, screen.theme().text);
        }
    }
}

/// Steps at these times, the last first.
struct Stepper(Vec<Duration>);

impl StandIn<Dash> for Stepper {
    fn act(&mut self, now: Duration, _: &Dash) -> Move {
        let input = self.0.pop_if(|due| *due <= now).map(|_| 0);
        let again = self.0.last().copied().unwrap_or(TIME_LIMIT);
        Move { input, again }
    }
}

pub struct DashDoor;

impl Dealer for DashDoor {
    type Game = Dash;

    fn deal(&self, _seed: u64) {}

    fn computer(&self, _seat: usize, _skill: Skill, _seed: u64) -> Box<dyn StandIn<Dash>> {
        Box::new(Stepper((1..=5).rev().map(|step| STRIDE * step).collect()))
    }

    fn recorded(&self, past: &Past<Dash>, _seat: usize, _seed: u64) -> Rematch<Dash> {
        let mut times = Vec::new();
        past.study(|_, now, seat, _| times.extend((seat == past.seat).then_some(now)));
        times.reverse();
        Rematch {
            seed: past.seed,
            options: (),
            opponent: Box::new(Stepper(times)),
        }
    }
}

struct Keys;

impl Controls<Dash> for Keys {
    fn key(&mut self, key: Key, _: &Dash, _: &Viewpoint, inputs: &mut Vec<Input>) -> bool {
        inputs.extend((key == Key::Char(' ')).then_some(0));
        !inputs.is_empty()
    }
}

#[async_trait]
impl Door for DashDoor {
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        matches::resume::<Dash>(term, host, &|| Box::new(Keys)).await?;
        matches::visit::<Dash>(term, host, &|| Box::new(Keys)).await
    }

    fn launch(self: Arc<Self>, _args: &[String], _piped: bool) -> Result<Launch, String> {
        Ok(Launch::whole(self))
    }

    fn matches(&self) -> Option<Arc<dyn Contest>> {
        Some(Arc::new(Self))
    }
}
