//! One game against the clock, from its opening to its result.

use std::time::Duration;

use kit::widgets::Choice;
use kit::widgets::arcade::{self, ArcadeGame, Receipt, ResultPage};
use kit::{Ended, Event, Host, Rect, Score, Screen, Terminal, Visibility, async_trait};
use tokio::time::Instant;

use crate::DOOR;
use crate::controls::Command;
use crate::options::Options;
use crate::rules::{Step, Tetris};
use crate::view::{self, View};

const OPENING_PACE: Duration = Duration::from_millis(50);
const BLINKS: usize = 9;
const HALF_BLINK: Duration = Duration::from_millis(78);

/// One visit to the door, with the options that the player has chosen.
pub struct Visit {
    pub options: Options,
    /// The name to show beside their scores, if not their own.
    pub label: Option<String>,
}

#[async_trait]
impl ArcadeGame for Visit {
    const INSTRUCTIONS: &str = include_str!("../content/instructions.txt");

    fn draw_title(screen: &mut Screen, _: Rect) -> Rect {
        view::title::draw(screen);
        view::title::MENU
    }

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        self.options.edit(term, host).await
    }

    async fn play(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<ResultPage, Ended> {
        let began = host.now();
        let game = Tetris::new(host.seed(), self.options.spin());
        let mut play = Play {
            view: View::new(term.screen(), &game, self.options),
            game,
            options: &self.options,
        };
        term.set_visibility(Visibility::Public);
        let outcome = play.run(term).await;
        let score = Score {
            began,
            leaderboard: self.options.level.to_string(),
            points: play.game.score.into(),
            details: vec![play.game.pieces().into(), play.game.rows.into()],
            label: self.label.clone(),
        };
        let receipt = arcade::record(term, host, score).await;
        outcome?;
        play.finish(term, host, receipt).await
    }
}

struct Play<'a> {
    game: Tetris,
    view: View,
    options: &'a Options,
}

impl Play<'_> {
    /// Plays until the pile reaches the top or the player quits.
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        if !self.open(term).await? {
            return Ok(());
        }
        let mut due = Instant::now() + self.game.interval();
        while !self.game.is_over() {
            match term.next(Some(due)).await? {
                Event::Deadline => {
                    let step = self.game.fall();
                    self.view.step(term.screen(), &self.game, step);
                    due += self.game.interval();
                }
                Event::Key(key) => match self.options.controls.command(key) {
                    Some(Command::Act(action)) => self.game.press(action),
                    Some(Command::Quit) => break,
                    Some(command @ (Command::Pause | Command::Suspend)) => {
                        let left = due.saturating_duration_since(Instant::now());
                        self.pause(term, command).await?;
                        due = Instant::now() + left;
                    }
                    None => {}
                },
                Event::Redraw => {}
            }
            while let Some(step) = self.game.act() {
                self.view.step(term.screen(), &self.game, step);
                if matches!(step, Step::Locked(..)) {
                    due = Instant::now() + self.game.interval();
                }
            }
        }
        Ok(())
    }

    /// Drops the level's pieces, and says whether the player wants to go on.
    async fn open(&mut self, term: &mut Terminal) -> Result<bool, Ended> {
        for piece in self.game.opening(self.options.level) {
            self.game.place(piece);
            self.view.pile(term.screen(), &self.game);
            term.pause(OPENING_PACE).await?;
        }
        if self.options.level != 0 {
            view::floor(term.screen(), "Press a key to start");
            if self.options.controls.command(term.key().await?) == Some(Command::Quit) {
                return Ok(false);
            }
        }
        self.resume(term).await.map(|()| true)
    }

    /// Hides the well, so that a pause is no time to plan in.
    async fn pause(&mut self, term: &mut Terminal, command: Command) -> Result<(), Ended> {
        view::paused(term.screen());
        if command == Command::Suspend {
            term.suspend().await?;
        }
        while self.options.controls.command(term.key().await?) == Some(Command::Suspend) {
            term.suspend().await?;
        }
        self.resume(term).await
    }

    /// Shows everything, and waits until the caller can see it before the clock runs.
    async fn resume(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        view::floor(term.screen(), "");
        self.view.pile(term.screen(), &self.game);
        self.view.step(term.screen(), &self.game, Step::Moved);
        term.shown().await
    }

    async fn finish(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        receipt: Receipt,
    ) -> Result<ResultPage, Ended> {
        if self.game.is_over() {
            view::floor(term.screen(), "Game over");
            for half in 0..2 * BLINKS {
                self.view.pile(term.screen(), &self.game);
                if half % 2 == 0 {
                    view::falling(term.screen(), self.game.piece);
                }
                term.pause(HALF_BLINK).await?;
            }
            term.discard_keys();
        }
        let verdict = receipt.lines(&DOOR, host, term.theme()).await;
        term.set_visibility(Visibility::Sysop);
        let (game, level) = (self.game.clone(), self.options.level);
        Ok(Box::new(move |screen, _| {
            view::result(screen, &game, level, &verdict)
        }))
    }
}
