//! One game against the clock, from its opening to its result.

use std::time::Duration;

use kit::replay::{Input, Live, Recording};
use kit::widgets::Choice;
use kit::widgets::arcade::{self, ArcadeGame, Deal, Receipt, ResultPage, SLOW_LINE};
use kit::{
    DoorInfo, Ended, Event, Host, Key, Rect, RunsApart, Score, Screen, Terminal, Visibility,
    async_trait,
};
use tokio::time::Instant;

use crate::controls::Command;
use crate::held::HeldKey;
use crate::modern::{self, Mode};
use crate::options::Options;
use crate::replay::Rival;
use crate::rules::{self, Action, Game, Step};
use crate::view::{self, COUNTDOWN, Outcome, Stage, View};
use crate::{DAILY, DOOR, battle};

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
    const DAILY: (&DoorInfo, &str) = (&DAILY, "Everyone gets the same pieces today.");
    const RESULT_ROWS: usize = Outcome::LEAST_ROWS;
    const EXTRAS: &[(char, &str)] = &[('M', "Marathon"), ('R', "Sprint"), ('B', "Battle")];

    async fn extra(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        key: char,
    ) -> Result<(), Ended> {
        let mode = match key {
            'M' => Mode::Marathon,
            'R' => Mode::Sprint,
            _ => return battle::visit(term, host).await,
        };
        modern::visit(mode, self.label.clone(), term, host).await
    }

    fn draw_title(screen: &mut Screen, area: Rect) -> Rect {
        view::title::draw(screen, area, arcade::MENU_ROWS + Self::EXTRAS.len())
    }

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        self.options.edit(term, host).await
    }

    async fn play(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        mut deal: Deal,
    ) -> Result<ResultPage, Ended> {
        term.set_visibility(deal.visibility());
        let (mut play, outcome) = term.run_apart(Play::new(&mut deal, self.options)).await;
        let game = Ok(play.result(&deal, self.label.clone()));
        let receipt = arcade::record(term, host, &deal, game).await;
        outcome?;
        // Boxed, so that a game does not carry room for its end.
        Box::pin(play.finish(term, host, receipt)).await
    }
}

struct Play {
    seed: u64,
    game: Live<Game>,
    view: View,
    held: HeldKey,
    options: Options,
    rival: Option<Box<Rival>>,
    /// If so, the rival's pieces show only once they have landed.
    is_line_slow: bool,
}

impl RunsApart for Play {
    /// Plays until the pile reaches the top or the player quits. The opening, the start and a pause
    /// are boxed, so that a game does not carry room for them.
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        let key = Box::pin(self.open(term)).await?;
        match key.and_then(|key| self.options.controls.command(key)) {
            Some(Command::Quit) => return Ok(()),
            // After a level's pieces, any key was asked for.
            Some(command @ (Command::Pause | Command::Suspend))
                if self.options.level == 0 || command == Command::Suspend =>
            {
                Box::pin(self.pause(term, command)).await?;
            }
            // The player has begun to steer. A drop is not obeyed, since the piece is still unseen.
            Some(Command::Act(action)) if self.options.level == 0 && action != Action::Drop => {
                Box::pin(self.resume(term, None)).await?;
                self.feed(term, Some(action));
            }
            _ => Box::pin(self.resume(term, key)).await?,
        }
        while !self.game.is_over() {
            let key = self.next(term, self.deadline()).await?;
            self.feed(term, None);
            let is_owed = match key {
                Some(key) => self.held.interrupt(key),
                None => self.held.due().is_some_and(|at| at <= term.woke_at()),
            };
            if is_owed {
                self.held.settle();
                self.feed(term, Some(Action::Drop));
            }
            let Some(key) = key.filter(|_| !self.game.is_over()) else {
                continue;
            };
            match self.options.controls.command(key) {
                Some(Command::Act(Action::Drop)) if !self.held.admit(key, term.woke_at()) => {}
                Some(Command::Act(action)) => self.feed(term, Some(action)),
                Some(Command::Quit) => break,
                Some(command) => Box::pin(self.pause(term, command)).await?,
                None => {}
            }
        }
        Ok(())
    }
}

impl Play {
    fn new(deal: &mut Deal, mut options: Options) -> Self {
        if deal.is_daily() {
            options.level = 0;
        }
        let game = Game::new(deal.seed, options.setup());
        let mut view = View::new(&game, options);
        let (leader, rival) = (deal.rival.take().map(|rival| *rival))
            .and_then(|(leader, recording)| Some((leader, Box::new(Rival::new(&recording)?))))
            .unzip();
        if deal.is_daily() {
            view.set_daily(leader.as_ref());
        }
        Self {
            seed: deal.seed,
            game: Live::new(game),
            view,
            held: HeldKey::default(),
            options,
            rival,
            is_line_slow: false,
        }
    }

    /// The next fall, the end of a drop's wait or the rival's next move.
    fn deadline(&self) -> Option<Instant> {
        let rival = self
            .rival
            .as_ref()
            .and_then(|it| it.due(self.game.pieces()));
        let rival = rival.and_then(|due| self.game.instant_of(due));
        let deadlines = [self.game.deadline(), self.held.due(), rival];
        deadlines.into_iter().flatten().min()
    }

    /// Brings the game up to now, with the player's action if there is one, and shows what moved.
    fn feed(&mut self, term: &mut Terminal, action: Option<Action>) {
        let now = term.woke_at();
        let show = &mut |game: &Game, event| {
            let (rules::Event::Fell(step) | rules::Event::Acted(_, step)) = event;
            self.view.step(term.screen(), game, step);
            if matches!(event, rules::Event::Fell(Step::Locked(..))) {
                // A drop that still waits was meant for this piece.
                self.held.settle();
            }
        };
        match action {
            Some(action) => self.game.input(now, action as Input, show),
            None => self.game.catch_up(now, show),
        }
        self.show_rival(term);
    }

    fn show_rival(&mut self, term: &mut Terminal) {
        let Some(rival) = &mut self.rival else {
            return;
        };
        let pieces = self.game.pieces();
        rival.catch_up(self.game.now(), pieces);
        let with_piece = rival.due(pieces).is_some() && !self.is_line_slow;
        let is_over = rival.game.next_change().is_none();
        (self.view).rival(term.screen(), &rival.game, with_piece, is_over);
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
        self.view.begin(term.screen(), &self.game, stage);
        self.share(term);
    }

    /// Drops the level's pieces and waits for a key, or counts down if it has none.
    /// Returns the key, which also cuts either short.
    async fn open(&mut self, term: &mut Terminal) -> Result<Option<Key>, Ended> {
        self.view.draw_scenery(term.new_screen());
        if self.options.level == 0 {
            return self.count_down(term).await;
        }
        let mut key = None;
        let mut dealt = self.options.setup().empty_well(self.seed);
        // Drawing a number does not erase a longer one, so the figures start as the empty well's.
        self.view.begin(term.screen(), &dealt, Stage::Dealing);
        for piece in dealt.opening(self.options.level) {
            dealt.place(piece);
            self.view.pile(term.screen(), &dealt);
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
                let asked = Instant::now();
                term.shown().await?;
                self.is_line_slow = asked.elapsed() > SLOW_LINE;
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
        self.game.pause(&mut |_, _| {});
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

    /// Shows the well, and waits until the caller can see it before the clock runs.
    /// The `key` that asked for this does nothing else.
    async fn resume(&mut self, term: &mut Terminal, key: Option<Key>) -> Result<(), Ended> {
        if let Some(key) = key {
            self.held.spend(key);
        }
        self.show(term, Stage::Playing);
        self.show_rival(term);
        term.shown().await?;
        self.game.resume();
        Ok(())
    }

    /// Stops the game, and gives what is to be stored of it.
    fn result(&mut self, deal: &Deal, label: Option<String>) -> (Score, Recording) {
        let setup = self.options.setup();
        let recording = self.game.finish(rules::VERSION, deal.seed, |_| setup);
        let figures = self.game.figures();
        let mut score = match deal.is_daily() {
            true => Score::new(&DAILY, deal.began, figures.points),
            false => Score {
                leaderboard: setup.level.to_string(),
                ..Score::new(&DOOR, deal.began, figures.points)
            },
        };
        (score.details, score.label) = (figures.details, label);
        (score, recording)
    }

    async fn finish(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        mut receipt: Receipt,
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
            receipt.discard_game_keys(term);
        }
        let verdict = receipt.lines(term, host, &DOOR).await;
        term.set_visibility(Visibility::Sysop);
        let outcome = Outcome::classic(&self.game, self.options.level, verdict);
        Ok(Box::new(move |screen, area| outcome.draw(screen, area)))
    }
}
