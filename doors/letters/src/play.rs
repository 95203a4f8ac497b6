//! One game against the clock, from its first word to its result.

use std::time::Duration;

use kit::widgets::Choice;
use kit::widgets::arcade::{self, ArcadeGame, Receipt, ResultPage};
use kit::{
    Ended, Event, Host, Key, Period, Query, Rect, Score, Screen, Terminal, Typing, Visibility,
    Week, async_trait,
};
use tokio::time::Instant;

use crate::DOOR;
use crate::library::Library;
use crate::options::Options;
use crate::rules::{Bonus, Invaders, wpm};
use crate::view::result::{Outcome, TABLE_LINES};
use crate::view::{self, Banner, Dialog, FASTER, PAUSE, Picture};

/// How long each stage of an explosion shows.
const BLAST_TIME: Duration = Duration::from_millis(90);
/// A line that takes longer than this over the first screen is too slow for moving pictures.
const SLOW_LINE: Duration = Duration::from_millis(1500);
/// A break is a quiet spell and then a banner.
const QUIET_TIME: Duration = Duration::from_secs(3);
const BANNER_TIME: Duration = Duration::from_secs(2);

/// One visit to the door, with the options that the player has chosen.
pub struct Visit<'a> {
    pub options: Options,
    pub library: &'a Library,
}

#[async_trait]
impl ArcadeGame for Visit<'_> {
    const INSTRUCTIONS: &'static str = include_str!("../content/instructions.txt");

    fn draw_title(screen: &mut Screen, area: Rect) -> Rect {
        view::title::draw(screen, area)
    }

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        self.options.edit(term, host, self.library).await
    }

    async fn play(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<ResultPage, Ended> {
        let began = host.now();
        let mut play = Play::new(host.seed(), self);
        term.set_visibility(Visibility::Public);
        let outcome = play.run(term).await;
        let (wpm, game) = (play.overall_wpm(), &play.game);
        let score = Score {
            began,
            mode: None,
            leaderboard: String::new(),
            points: game.score as i64,
            details: [game.level, game.words, wpm].map(|n| n as i64).into(),
            label: None,
        };
        let receipt = match self.options.unranked(self.library) {
            Some(why) => Receipt::Unranked(why),
            None => arcade::record(term, host, score).await,
        };
        outcome?;
        if game.is_over() {
            play.picture.banner = Some(Banner::GameOver);
            play.interruption(term, Instant::now() + BANNER_TIME)
                .await?;
            term.discard_keys();
        }
        let query = Query::new(Period::Week(Week::at(began)), TABLE_LINES);
        let outcome = Outcome {
            verdict: receipt.lines(&DOOR, host, term.theme()).await,
            standings: host.standings(query).await.ok(),
            saved: matches!(receipt, Receipt::Saved(_)),
            score: play.game.score,
            level: play.game.level,
            words: play.game.words,
            wpm,
            typing: play.game.typing,
        };
        term.set_visibility(Visibility::Sysop);
        Ok(Box::new(move |screen, area| outcome.draw(screen, area)))
    }
}

struct Play<'a> {
    game: Invaders<'a>,
    picture: Picture,
    beeps: bool,
    began: Instant,
    /// The time spent in pauses and breaks.
    stopped: Duration,
    tick_due: Instant,
    /// When the explosions go on to their next stage.
    blast_due: Option<Instant>,
}

impl<'a> Play<'a> {
    fn new(seed: u64, visit: &Visit<'a>) -> Self {
        let (options, now) = (&visit.options, Instant::now());
        let (level, handicap) = (options.level as u64, options.handicap as u32);
        Self {
            game: Invaders::new(seed, options.source(visit.library), level, handicap),
            picture: Picture::default(),
            beeps: options.beeps,
            began: now,
            stopped: Duration::ZERO,
            tick_due: now,
            blast_due: None,
        }
    }

    /// Plays until the lives run out or the player quits.
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        self.show(term);
        term.shown().await?;
        self.picture.battle.bare = self.began.elapsed() > SLOW_LINE;
        self.began = Instant::now();
        self.tick_due = self.began + self.game.interval();
        while !self.game.is_over() {
            match self.next(term, Some(self.tick_due)).await? {
                None => self.tick(),
                Some(key) if interrupts(key) => {
                    if self.pause(term, key).await? {
                        break;
                    }
                }
                Some(key) if skips_level(key) => self.game.skip_level(),
                Some(Key::Backspace | Key::Delete) => self.game.sky.reset(),
                Some(Key::Enter) => self.press(term, ' '),
                Some(Key::Char(ch)) => self.press(term, ch),
                Some(_) => {}
            }
            if let Some(pending) = self.game.pending
                && self.take_break(term, pending).await?
            {
                break;
            }
        }
        Ok(())
    }

    /// Draws the game as it is now, for the player and for any watchers.
    fn show(&mut self, term: &mut Terminal) {
        let screen = term.new_screen();
        self.picture.follow(&self.game, screen.area());
        self.picture.draw(screen);
        // In pauses too: a phone's keyboard that came and went would resize the window each time.
        term.set_typing(Typing::Text);
        term.set_scene(|| {
            let picture = self.picture.for_watchers();
            move |screen: &mut Screen| picture.draw(screen)
        });
    }

    /// Keeps the picture up to date until a key comes, or `None` for `deadline`.
    async fn next(
        &mut self,
        term: &mut Terminal,
        deadline: Option<Instant>,
    ) -> Result<Option<Key>, Ended> {
        loop {
            self.show(term);
            if self.picture.battle.has_blasts() {
                self.blast_due.get_or_insert(Instant::now() + BLAST_TIME);
            }
            let due = deadline.into_iter().chain(self.blast_due).min();
            match term.next(due).await? {
                Event::Deadline if due == deadline => return Ok(None),
                Event::Deadline => {
                    self.picture.battle.age_blasts();
                    self.blast_due = None;
                }
                // A swipe or the mouse wheel sends these keys.
                Event::Redraw | Event::Key(Key::PageUp | Key::PageDown) => {}
                Event::Key(key) => return Ok(Some(key)),
            }
        }
    }

    fn tick(&mut self) {
        for word in self.game.tick(self.began.elapsed()) {
            self.picture.battle.land(word);
        }
        self.tick_due += self.game.interval();
    }

    fn press(&mut self, term: &mut Terminal, ch: char) {
        let stroke = self.game.press(ch, self.began.elapsed());
        if self.beeps {
            let beeps = stroke.destroyed.as_ref().map_or(stroke.wrong.into(), |_| 2);
            (0..beeps).for_each(|_| term.beep());
        }
        if let Some(word) = stroke.destroyed {
            self.picture.battle.shoot(word);
        }
    }

    /// Stops the clock for a pause or for the question, and says whether to quit.
    async fn pause(&mut self, term: &mut Terminal, key: Key) -> Result<bool, Ended> {
        let since = Instant::now();
        let answer = self.ask(term, key).await;
        self.picture.dialog = None;
        self.stopped += since.elapsed();
        self.tick_due += since.elapsed();
        answer
    }

    /// Shows the dialog that `key` opens, and says whether to quit.
    async fn ask(&mut self, term: &mut Terminal, key: Key) -> Result<bool, Ended> {
        let mut dialog = Dialog::Quit;
        if key == PAUSE {
            term.suspend().await?;
            dialog = Dialog::Paused;
        }
        loop {
            self.picture.dialog = Some(dialog);
            match (dialog, self.next(term, None).await?.map(Key::upper)) {
                (Dialog::Quit, Some(Key::Char('Y'))) => return Ok(true),
                (Dialog::Quit, Some(Key::Char('N') | Key::Esc | Key::Enter)) => return Ok(false),
                (Dialog::Paused, Some(key)) if quits(key) => dialog = Dialog::Quit,
                (Dialog::Paused, Some(key)) if skips_level(key) => self.game.skip_level(),
                (Dialog::Paused, _) => return Ok(false),
                _ => {}
            }
        }
    }

    /// Shows the news before or after a bonus round, and says whether to quit.
    async fn take_break(&mut self, term: &mut Terminal, why: Bonus) -> Result<bool, Ended> {
        for (banner, time) in [
            (Banner::News(why), QUIET_TIME),
            (Banner::Headline(why), BANNER_TIME),
        ] {
            self.picture.banner = Some(banner);
            if self.rest(term, time).await? {
                return Ok(true);
            }
        }
        term.discard_keys();
        self.picture.banner = None;
        self.game.resume();
        self.tick_due = Instant::now() + self.game.interval();
        Ok(false)
    }

    /// Stops the clock for `time`, not counting pauses, and says whether to quit.
    async fn rest(&mut self, term: &mut Terminal, mut time: Duration) -> Result<bool, Ended> {
        loop {
            let since = Instant::now();
            let key = self.interruption(term, since + time).await;
            self.stopped += since.elapsed();
            time = time.saturating_sub(since.elapsed());
            let Some(key) = key? else {
                return Ok(false);
            };
            if self.pause(term, key).await? {
                return Ok(true);
            }
        }
    }

    /// Waits until `deadline` for a key that pauses or quits. Other keys are dropped.
    async fn interruption(
        &mut self,
        term: &mut Terminal,
        deadline: Instant,
    ) -> Result<Option<Key>, Ended> {
        loop {
            let key = self.next(term, Some(deadline)).await?;
            if key.is_none_or(interrupts) {
                return Ok(key);
            }
        }
    }

    fn overall_wpm(&self) -> u64 {
        let played = self.began.elapsed().saturating_sub(self.stopped);
        wpm(self.game.typing.letters, played)
    }
}

fn quits(key: Key) -> bool {
    matches!(key, Key::Ctrl('c') | Key::Esc)
}

fn interrupts(key: Key) -> bool {
    key == PAUSE || quits(key)
}

/// Ctrl-N is the classic key, which no screen asks for because browsers keep it.
fn skips_level(key: Key) -> bool {
    key == FASTER || key == Key::Ctrl('n')
}
