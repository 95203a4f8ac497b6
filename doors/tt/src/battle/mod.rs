//! tt battle, as the kit's matches run it.

mod computer;
mod cue;
mod recorded;
mod rules;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kit::matches::{
    self, Controls, Dealer, Game, MatchInfo, Outcome, Past, Rematch, Skill, StandIn, Viewpoint,
};
use kit::replay::Input;
use kit::{DoorInfo, Ended, Host, Key, Rect, Screen, Size, Terminal};

use crate::THEME;
use crate::modern::options::{Command, Options};
use crate::modern::rules::{duration, millis};
use crate::modern::view::{Banner, Figure, Layout, MOST_RIVALS, Picture, WellPicture};
use computer::Computer;
use recorded::Recorded;
pub use rules::Battle;
use rules::{SUDDEN_DEATH, Setup};

pub static BATTLE: DoorInfo =
    matches::mode::<Battle>("tt/battle", "tt: Battle", "tt (battle)", THEME);

static INFO: MatchInfo = MatchInfo {
    table: &BATTLE,
    seats: 2..=MOST_RIVALS + 1,
    headline: "BATTLE",
    blurb: "Clear rows to bury your rivals. The last one standing wins.",
    instructions: concat!(
        include_str!("../../content/battle.txt"),
        include_str!("../../content/modern-keys.txt"),
    ),
};

/// Runs the pages of battles, until the caller goes back.
pub async fn visit(term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
    let options = Options::load(host).await;
    matches::visit(term, host, &|| Box::new(BattleControls::new(options))).await
}

/// Takes a caller who enters the door to a seat that is being kept, or to an invitation.
pub async fn resume(term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
    let options = Options::load(host).await;
    matches::resume(term, host, &|| Box::new(BattleControls::new(options))).await
}

impl Game for Battle {
    const INFO: &'static MatchInfo = &INFO;
    const VERSION: u64 = rules::VERSION;
    type Options = Setup;

    fn new(seed: u64, seats: usize, setup: &Setup) -> Self {
        Self::start(seed, seats, setup)
    }

    fn due(&self) -> Option<Duration> {
        self.next_tick().map(duration)
    }

    fn tick(&mut self) {
        self.run_tick(&mut |_, _, _| {});
    }

    fn input(&mut self, now: Duration, seat: usize, input: Input) -> bool {
        self.take(millis(now), seat, input, &mut |_, _, _| {})
    }

    fn retire(&mut self, now: Duration, seat: usize) {
        self.give_up(millis(now), seat);
    }

    fn is_playing(&self, seat: usize) -> bool {
        !self.is_over() && self.seats.get(seat).is_some_and(|seat| !seat.is_out())
    }

    fn outcome(&self, index: usize) -> Outcome {
        let (seat, well) = (&self.seats[index], self.seats[index].well());
        let unit = if well.rows == 1 { "row" } else { "rows" };
        Outcome {
            place: self.place(index),
            details: Vec::from([well.rows, seat.sent, seat.knock_outs, well.pieces].map(i64::from)),
            summary: format!("{} {unit}, {} sent", well.rows, seat.sent),
        }
    }

    fn draw(&self, screen: &mut Screen, view: &Viewpoint) {
        let options = view.is_player.then(Options::default);
        picture(self, view, options).draw(screen, view.lineup);
    }

    /// The meters change colour when garbage is ready.
    fn next_frame(&self, now: Duration) -> Option<Duration> {
        let times = (self.seats.iter()).filter_map(|seat| seat.next_ready(millis(now)));
        times.min().map(duration)
    }

    /// The player's own well with its walls, so that the next pieces can be read.
    fn countdown_area(&self, screen: Size) -> Rect {
        let well = Layout::new(screen, self.seats.len() - 1).shaft.inside;
        Rect::new(well.x - 1, well.y, well.width + 2, well.height)
    }
}

/// The battle from one seat. Without `options`, it is for somebody who only watches.
fn picture(game: &Battle, view: &Viewpoint, options: Option<Options>) -> Picture {
    let (count, own) = (game.seats.len(), &game.seats[view.seat]);
    let time = if game.seconds < SUDDEN_DEATH {
        "Time"
    } else {
        "Stone!"
    };
    let figures = [
        (time, Figure::Seconds(game.seconds)),
        ("Sent", Figure::Count(own.sent)),
        ("Rows", Figure::Count(own.well().rows)),
        ("Pieces", Figure::Count(own.well().pieces)),
    ];
    let mut picture = Picture::new(&BATTLE.title, own.well(), figures, options);
    // With one rival left there is no target to point out.
    let is_crowded = game.seats.iter().filter(|seat| !seat.is_out()).count() > 2;
    let target = game
        .target(view.seat)
        .filter(|_| is_crowded && !own.is_out());
    let label = |well: &mut WellPicture, index: usize| {
        let seat = &game.seats[index];
        well.incoming = seat.incoming(millis(view.now));
        (well.seat, well.is_target) = (Some(index), target == Some(index));
        well.banner = if game.is_over() && game.place(index) == 1 {
            Some(Banner::Winner)
        } else if seat.is_out() {
            Some(Banner::KnockedOut)
        } else {
            (view.away.get(index) == Some(&true)).then_some(Banner::Away)
        };
    };
    label(&mut picture.own, view.seat);
    let rivals = (1..count).map(|step| (view.seat + step) % count);
    picture.rivals.extend(rivals.map(|index| {
        let mut well = WellPicture::new(game.seats[index].well(), false);
        label(&mut well, index);
        well
    }));
    picture
}

pub struct BattleDealer;

impl Dealer for BattleDealer {
    type Game = Battle;

    fn deal(&self, _seed: u64) -> Setup {
        Setup::default()
    }

    fn computer(&self, seat: usize, skill: Skill, seed: u64) -> Box<dyn StandIn<Battle>> {
        Box::new(Computer::new(seat, skill, seed))
    }

    fn recorded(&self, past: &Past<Battle>, seat: usize, seed: u64) -> Rematch<Battle> {
        Rematch {
            seed: past.seed,
            options: Setup {
                recorded: Some(seat),
            },
            opponent: Box::new(Recorded::new(past, seat, seed)),
        }
    }
}

/// One caller's keys, and the picture that their screen has.
struct BattleControls {
    options: Options,
    shown: Option<Picture>,
}

impl BattleControls {
    fn new(options: Options) -> Self {
        let shown = None;
        Self { options, shown }
    }
}

impl Controls<Battle> for BattleControls {
    fn key(&mut self, key: Key, _: &Battle, _: &Viewpoint, inputs: &mut Vec<Input>) -> bool {
        let Some(Command::Act(action)) = self.options.command(key) else {
            return false;
        };
        inputs.push(action as Input);
        true
    }

    fn draw(&mut self, screen: &mut Screen, game: &Battle, view: &Viewpoint) {
        let picture = picture(game, view, Some(self.options));
        self.shown.insert(picture).draw(screen, view.lineup);
    }

    fn update(&mut self, screen: &mut Screen, game: &Battle, view: &Viewpoint) {
        let Some(shown) = &mut self.shown else {
            screen.clear();
            return self.draw(screen, game, view);
        };
        let picture = picture(game, view, Some(self.options));
        picture.update(screen, shown, view.lineup);
        *shown = picture;
    }
}
