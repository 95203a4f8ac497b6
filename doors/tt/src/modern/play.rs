//! One marathon or sprint, from its countdown to its result.

use std::time::Duration;

use kit::replay::{Input, Live};
use kit::widgets::Choice;
use kit::widgets::arcade::{self, ArcadeMode, Deal, Receipt, ResultPage};
use kit::{
    Color, DoorInfo, Ended, Event, Host, Key, Rect, RunsApart, Score, Screen, Terminal, Visibility,
    async_trait, thousands,
};
use tokio::time::Instant;

use super::options::{Command, Options};
use super::rules::Action;
use super::solo::{self, Mode, Setup, Solo};
use super::spent::SpentKey;
use super::view::{self, Banner, Picture};
use super::{picture, stopwatch};
use crate::DOOR;
use crate::view::shaft::Squares;
use crate::view::{COUNTDOWN, Outcome, set_digit, title};

const COUNTDOWN_PACE: Duration = Duration::from_millis(600);
/// A pause key is ignored for this long after a resume, or the game could be played in glimpses.
const LEAST_PLAY: Duration = Duration::from_secs(1);
/// How long the last position stays, while keys that were meant for the game die away.
const LAST_LOOK: Duration = Duration::from_millis(1400);

/// One visit to a mode.
pub struct Visit {
    pub mode: Mode,
    pub options: Options,
    /// The name to show beside their scores, if not their own.
    pub label: Option<String>,
}

#[async_trait]
impl ArcadeMode for Visit {
    const INSTRUCTIONS: &str = concat!(
        include_str!("../../content/modern.txt"),
        include_str!("../../content/modern-keys.txt"),
    );
    const RESULT_ROWS: usize = Outcome::LEAST_ROWS;

    fn table(&self) -> &'static DoorInfo {
        self.mode.table()
    }

    fn blurb(&self) -> &'static str {
        match self.mode {
            Mode::Marathon => "200 rows, ever faster, for points.",
            Mode::Sprint => "40 rows, as fast as you can.",
        }
    }

    fn decorate(screen: &mut Screen, spare: Rect) {
        title::heap(screen, spare);
    }

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        self.options.edit(term, host).await
    }

    async fn play(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        deal: Deal,
    ) -> Result<ResultPage, Ended> {
        let (mode, game) = (self.mode, Live::new(Solo::new(deal.seed, self.mode)));
        let play = Play {
            shown: picture(&game, game.now(), Some(self.options)),
            game,
            options: self.options,
            spent: SpentKey::new(None),
            paused_at: None,
        };
        term.set_visibility(deal.visibility());
        let (mut play, outcome) = term.run_apart(play).await;
        let recording = (play.game).finish(solo::VERSION, deal.seed, |_| Setup { mode });
        let figures = play.game.figures(play.game.now());
        let score = Score {
            details: figures.details,
            label: self.label.clone(),
            ..Score::new(mode.table(), deal.began, figures.points)
        };
        let ranked = match mode {
            Mode::Sprint if play.paused_at.is_some() => Err("A paused sprint is not ranked."),
            Mode::Sprint if !play.game.is_finished() => Err("Only a finished sprint is ranked."),
            _ => Ok((score, recording)),
        };
        let receipt = arcade::record(term, host, &deal, ranked).await;
        outcome?;
        play.finish(term, host, receipt).await
    }
}

struct Play {
    game: Live<Solo>,
    options: Options,
    shown: Picture,
    spent: SpentKey,
    /// The time of the last pause, on the game's clock.
    paused_at: Option<Duration>,
}

impl RunsApart for Play {
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        let mut command = self.count_down(term).await?;
        if command == Some(Command::Quit) {
            return Ok(());
        }
        // The player may have begun to steer, but cannot mean to drop or hold an unseen piece.
        command.take_if(|it| matches!(it, Command::Act(Action::HardDrop | Action::Hold)));
        self.resume(term).await?;
        loop {
            match command {
                Some(Command::Act(action)) => {
                    self.game
                        .input(term.woke_at(), action as Input, &mut |_, ()| {})
                }
                Some(Command::Quit) => return Ok(()),
                Some(command @ (Command::Pause | Command::Suspend)) if self.may_pause() => {
                    if self.pause(term, command).await? == Command::Quit {
                        return Ok(());
                    }
                    self.resume(term).await?;
                }
                _ => self.game.catch_up(term.woke_at(), &mut |_, ()| {}),
            }
            self.show(term, self.picture());
            if self.game.well().is_over() {
                return Ok(());
            }
            let second = Duration::from_secs(self.game.now().as_secs() + 1);
            let deadline = self.game.deadline().min(self.game.instant_of(second));
            let key = self.next(term, deadline).await?;
            command = key.and_then(|key| self.command(key));
            if matches!(command, Some(Command::Pause | Command::Suspend)) {
                self.spent = SpentKey::new(key);
            }
        }
    }
}

impl Play {
    /// What a key asks for, unless it is a repeat of one that has done its job.
    fn command(&mut self, key: Key) -> Option<Command> {
        let command = self.options.command(key);
        let is_repeat = self.spent.repeats(key, command);
        command.filter(|_| !is_repeat)
    }

    fn may_pause(&self) -> bool {
        let allowed = (self.paused_at).and_then(|at| self.game.instant_of(at + LEAST_PLAY));
        allowed.is_none_or(|allowed| allowed <= Instant::now())
    }

    fn picture(&self) -> Picture {
        picture(&self.game, self.game.now(), Some(self.options))
    }

    fn show(&mut self, term: &mut Terminal, picture: Picture) {
        picture.update(term.screen(), &self.shown, &[]);
        self.shown = picture;
    }

    /// Shows the picture to the player and the watchers until a key comes, or else the deadline.
    async fn next(
        &self,
        term: &mut Terminal,
        deadline: Option<Instant>,
    ) -> Result<Option<Key>, Ended> {
        loop {
            term.set_scene(|| {
                let mut picture = self.shown.clone();
                picture.keys = None;
                move |screen: &mut Screen| picture.draw(screen, &[])
            });
            match term.next(deadline).await? {
                Event::Key(key) => return Ok(Some(key)),
                Event::Deadline => return Ok(None),
                Event::Redraw => self.shown.draw(term.new_screen(), &[]),
            }
        }
    }

    /// Returns the command that cut it short, if one did.
    async fn count_down(&mut self, term: &mut Terminal) -> Result<Option<Command>, Ended> {
        self.shown.draw(term.new_screen(), &[]);
        for count in (1..=COUNTDOWN).rev() {
            let mut picture = self.picture();
            (picture.own.squares, picture.own.banner) = (Squares::EMPTY, Some(Banner::Ready));
            set_digit(&mut picture.own.squares, count);
            // The first piece is not in the well yet, so it heads the queue.
            picture.next.rotate_right(1);
            picture.next[0] = self.game.well().piece().map(|piece| piece.kind);
            self.show(term, picture);
            if count == COUNTDOWN {
                // On a slow line the count would be over before the screen had arrived.
                term.shown().await?;
                self.spent = SpentKey::new(None);
            }
            let deadline = Instant::now() + COUNTDOWN_PACE;
            while let Some(key) = self.next(term, Some(deadline)).await? {
                if let Some(command) = self.command(key) {
                    if let Command::Pause | Command::Suspend | Command::Act(Action::Hold) = command
                    {
                        self.spent = SpentKey::new(Some(key));
                    }
                    return Ok(Some(command));
                }
            }
        }
        Ok(None)
    }

    /// Hides the well and the pieces, so that a pause is no time to plan in. Returns what ended it.
    /// A drop does not, since its repeats would reach the game.
    async fn pause(&mut self, term: &mut Terminal, mut command: Command) -> Result<Command, Ended> {
        self.game.pause(&mut |_, ()| {});
        self.paused_at = Some(self.game.now());
        let banner = match self.game.mode {
            Mode::Marathon => Banner::Paused,
            Mode::Sprint => Banner::PausedSprint,
        };
        let mut picture = self.picture();
        (picture.own.squares, picture.own.banner) = (Squares::EMPTY, Some(banner));
        (picture.next, picture.held) = (Default::default(), None);
        self.show(term, picture);
        loop {
            if command == Command::Suspend {
                term.suspend().await?;
            }
            let key = self.next(term, None).await?;
            command = match key.and_then(|key| self.command(key)) {
                Some(Command::Suspend) => Command::Suspend,
                None | Some(Command::Act(Action::HardDrop)) => Command::Pause,
                // A player who resumes with a move goes on to steer with the same key.
                Some(other @ Command::Act(Action::Left | Action::Right)) => return Ok(other),
                Some(other) => {
                    self.spent = SpentKey::new(key);
                    return Ok(other);
                }
            };
        }
    }

    /// Shows everything, and waits until the caller can see it before the clock runs. Keys that
    /// come meanwhile are dropped, since they would all be played in no time.
    async fn resume(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        self.show(term, self.picture());
        let is_held = self.spent.may_be_down();
        term.shown().await?;
        term.discard_keys();
        if is_held {
            self.spent.renew();
        }
        self.game.resume();
        Ok(())
    }

    async fn finish(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        mut receipt: Receipt,
    ) -> Result<ResultPage, Ended> {
        if self.game.well().is_over() {
            let deadline = Instant::now() + LAST_LOOK;
            while self.next(term, Some(deadline)).await?.is_some() {}
            receipt.discard_game_keys(term);
        }
        let verdict = receipt.lines(term, host, &DOOR).await;
        term.set_visibility(Visibility::Sysop);
        let (well, time) = (self.game.well(), self.game.hundredths(self.game.now()));
        let figure = |label, figure: u32| (label, thousands(figure.into()));
        let [score, rows] = [figure("Score", well.score), figure("Rows", well.rows)];
        let time = ("Time", stopwatch(time.into()));
        let outcome = Outcome {
            squares: view::pile(&well.pile),
            height: well.pile.height(),
            heading: match self.game.is_finished() {
                true => (["WELL", "DONE"], Color::Green),
                false => Outcome::GAME_OVER,
            },
            figures: match self.game.mode {
                Mode::Marathon => [score, figure("Level", well.level.into()), time, rows],
                Mode::Sprint => [time, rows, figure("Pieces", well.pieces), score],
            },
            verdict,
        };
        Ok(Box::new(move |screen, area| outcome.draw(screen, area)))
    }
}
