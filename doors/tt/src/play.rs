//! One game against the clock, from its opening to its result.

use std::time::Duration;

use kit::widgets::Choice;
use kit::widgets::arcade::{self, ArcadeGame, Receipt, ResultPage};
use kit::{Ended, Event, Host, Key, Rect, Score, Screen, Terminal, Visibility, async_trait};
use tokio::time::Instant;

use crate::DOOR;
use crate::controls::Command;
use crate::held::HeldKey;
use crate::options::Options;
use crate::rules::{Action, Step, Tetris};
use crate::view::{self, COUNTDOWN, Outcome, Stage, View};

const OPENING_PACE: Duration = Duration::from_millis(50);
const COUNTDOWN_PACE: Duration = Duration::from_millis(600);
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
    const RESULT_ROWS: usize = Outcome::LEAST_ROWS;

    fn draw_title(screen: &mut Screen, area: Rect) -> Rect {
        view::title::draw(screen, area)
    }

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        self.options.edit(term, host).await
    }

    async fn play(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<ResultPage, Ended> {
        let began = host.now();
        let game = Tetris::new(host.seed(), self.options.spin());
        let mut play = Play {
            view: View::new(&game, self.options),
            game,
            held: HeldKey::default(),
            options: &self.options,
        };
        term.set_visibility(Visibility::Public);
        let outcome = play.run(term).await;
        let score = Score {
            began,
            mode: None,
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
    held: HeldKey,
    options: &'a Options,
}

impl Play<'_> {
    /// Plays until the pile reaches the top or the player quits.
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        let key = self.open(term).await?;
        match key.and_then(|key| self.options.controls.command(key)) {
            Some(Command::Quit) => return Ok(()),
            // After a level's pieces, any key was asked for.
            Some(command @ (Command::Pause | Command::Suspend))
                if self.options.level == 0 || command == Command::Suspend =>
            {
                self.pause(term, command).await?;
            }
            // The player has begun to steer. A drop is not obeyed, since the piece is still unseen.
            Some(Command::Act(action)) if self.options.level == 0 && action != Action::Drop => {
                self.resume(term, None).await?;
                self.game.press(action);
            }
            _ => self.resume(term, key).await?,
        }
        let mut due = Instant::now() + self.game.interval();
        while !self.game.is_over() {
            let doubt = self.held.due().filter(|&at| at < due);
            match self.next(term, Some(doubt.unwrap_or(due))).await? {
                None if doubt.is_some() => {
                    self.held.settle();
                    self.game.press(Action::Drop);
                }
                None => {
                    let step = self.game.fall();
                    self.view.step(term.screen(), &self.game, step);
                    due += self.game.interval();
                    if matches!(step, Step::Locked(..)) {
                        // A drop that still waits was meant for this piece.
                        self.held.settle();
                    }
                }
                Some(key) => {
                    if self.held.interrupt(key) {
                        self.game.press(Action::Drop);
                        self.act(term, &mut due);
                    }
                    match self.options.controls.command(key) {
                        _ if self.game.is_over() => {}
                        Some(Command::Act(action)) => self.press(key, action),
                        Some(Command::Quit) => break,
                        Some(command @ (Command::Pause | Command::Suspend)) => {
                            let left = due.saturating_duration_since(Instant::now());
                            self.pause(term, command).await?;
                            due = Instant::now() + left;
                        }
                        None => {}
                    }
                }
            }
            self.act(term, &mut due);
        }
        Ok(())
    }

    fn press(&mut self, key: Key, action: Action) {
        if action != Action::Drop || self.held.admit(key, Instant::now()) {
            self.game.press(action);
        }
    }

    /// Does the actions that the rules allow now. A new piece starts the clock afresh.
    fn act(&mut self, term: &mut Terminal, due: &mut Instant) {
        while let Some(step) = self.game.act() {
            self.view.step(term.screen(), &self.game, step);
            if matches!(step, Step::Locked(..)) {
                *due = Instant::now() + self.game.interval();
            }
        }
    }

    /// Shows the view to the player and the watchers until a key comes, or else the deadline.
    async fn next(
        &self,
        term: &mut Terminal,
        deadline: Option<Instant>,
    ) -> Result<Option<Key>, Ended> {
        loop {
            self.share(term);
            match term.next(deadline).await? {
                Event::Key(key) => return Ok(Some(key)),
                Event::Deadline => return Ok(None),
                Event::Redraw => self.view.draw(term.new_screen()),
            }
        }
    }

    /// The same without a swipe or the mouse wheel, which must not set a game going.
    async fn next_press(
        &self,
        term: &mut Terminal,
        deadline: Option<Instant>,
    ) -> Result<Option<Key>, Ended> {
        loop {
            match self.next(term, deadline).await? {
                Some(Key::PageUp | Key::PageDown) => {}
                other => return Ok(other),
            }
        }
    }

    fn share(&self, term: &mut Terminal) {
        term.set_scene(|| {
            let view = self.view.clone();
            move |screen: &mut Screen| view.draw(screen)
        });
    }

    fn show(&mut self, term: &mut Terminal, stage: Stage) {
        self.view.begin(term.new_screen(), &self.game, stage);
        self.share(term);
    }

    /// Drops the level's pieces and waits for a key, or counts down if it has none.
    /// Returns the key, which also cuts either short.
    async fn open(&mut self, term: &mut Terminal) -> Result<Option<Key>, Ended> {
        if self.options.level == 0 {
            return self.count_down(term).await;
        }
        self.show(term, Stage::Dealing);
        let mut key = None;
        for piece in self.game.opening(self.options.level) {
            self.game.place(piece);
            self.view.pile(term.screen(), &self.game);
            if key.is_none() {
                let deadline = Instant::now() + OPENING_PACE;
                key = self.next_press(term, Some(deadline)).await?;
            }
        }
        if key.is_some() {
            return Ok(key);
        }
        self.show(term, Stage::Waiting);
        self.next_press(term, None).await
    }

    async fn count_down(&mut self, term: &mut Terminal) -> Result<Option<Key>, Ended> {
        for count in (1..=COUNTDOWN).rev() {
            self.show(term, Stage::Counting(count));
            if count == COUNTDOWN {
                // On a slow line the count would be over before the screen had arrived.
                term.shown().await?;
            }
            let deadline = Instant::now() + COUNTDOWN_PACE;
            if let Some(key) = self.next_press(term, Some(deadline)).await? {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    /// Hides the well, so that a pause is no time to plan in.
    async fn pause(&mut self, term: &mut Terminal, mut command: Command) -> Result<(), Ended> {
        self.show(term, Stage::Paused);
        loop {
            if command == Command::Suspend {
                term.suspend().await?;
            }
            let key = self.next_press(term, None).await?;
            match key.and_then(|key| self.options.controls.command(key)) {
                Some(Command::Suspend) => command = Command::Suspend,
                _ => return self.resume(term, key).await,
            }
        }
    }

    /// Shows everything, and waits until the caller can see it before the clock runs.
    /// The `key` that asked for this does nothing else.
    async fn resume(&mut self, term: &mut Terminal, key: Option<Key>) -> Result<(), Ended> {
        if let Some(key) = key {
            self.held.spend(key);
        }
        self.show(term, Stage::Playing);
        term.shown().await
    }

    async fn finish(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        receipt: Receipt,
    ) -> Result<ResultPage, Ended> {
        if self.game.is_over() {
            self.show(term, Stage::Over);
            for half in 0..2 * BLINKS {
                self.view.pile(term.screen(), &self.game);
                if half % 2 == 0 {
                    self.view.falling(term.screen(), self.game.piece);
                }
                // Keys that come now were meant for the game.
                let deadline = Instant::now() + HALF_BLINK;
                while self.next(term, Some(deadline)).await?.is_some() {}
            }
            term.discard_keys();
        }
        let verdict = receipt.lines(&DOOR, host, term.theme()).await;
        term.set_visibility(Visibility::Sysop);
        let outcome = Outcome {
            game: self.game.clone(),
            level: self.options.level,
            verdict,
        };
        Ok(Box::new(move |screen, area| outcome.draw(screen, area)))
    }
}
