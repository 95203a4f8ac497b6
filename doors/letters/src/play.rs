//! One game against the clock, from its first word to its result.

use std::time::Duration;

use kit::widgets::arcade::{self, ArcadeGame, Receipt, ResultPage};
use kit::widgets::{self, Choice};
use kit::{
    Ended, Event, Host, Key, Period, Query, Rect, Score, Screen, Terminal, Visibility, Week,
    async_trait,
};
use tokio::time::Instant;

use crate::DOOR;
use crate::library::Library;
use crate::options::Options;
use crate::rules::{Bonus, Invaders, wpm};
use crate::view::{self, Debris, View};

const DEBRIS_TIME: Duration = Duration::from_millis(250);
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

    fn draw_title(screen: &mut Screen, _: Rect) -> Rect {
        view::title::draw(screen);
        view::title::MENU
    }

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        self.options.edit(term, host, self.library).await
    }

    async fn play(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<ResultPage, Ended> {
        let began = host.now();
        let mut play = Play::new(term, host.seed(), self);
        term.set_visibility(Visibility::Public);
        let outcome = play.run(term).await;
        let (wpm, game) = (play.overall_wpm(), play.game);
        let score = Score {
            began,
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
            view::banner(term.screen(), "GAME OVER", "The words have landed.");
            interruption(term, Instant::now() + BANNER_TIME).await?;
            term.discard_keys();
        }
        let verdict = receipt.lines(&DOOR, host, term.theme()).await;
        let query = Query::new(Period::Week(Week::at(began)), view::result::TABLE_LINES);
        let standings = host.standings(query).await.ok();
        term.set_visibility(Visibility::Sysop);
        let mut page = term.new_screen().clone();
        view::result::draw(&mut page, &game, wpm, &verdict, standings.as_ref());
        Ok(Box::new(move |screen, area| {
            for y in area.y..area.bottom() {
                (0..area.width).for_each(|x| screen.set(x, y, page.get(x, y)));
            }
        }))
    }
}

struct Play<'a> {
    game: Invaders<'a>,
    view: View,
    beeps: bool,
    began: Instant,
    /// The time spent in pauses and breaks.
    stopped: Duration,
    tick_due: Instant,
    /// When the debris of finished words is to be cleared.
    debris_due: Option<Instant>,
}

impl<'a> Play<'a> {
    fn new(term: &mut Terminal, seed: u64, visit: &Visit<'a>) -> Self {
        let (options, now) = (&visit.options, Instant::now());
        let (level, handicap) = (options.level as u64, options.handicap as u32);
        Self {
            game: Invaders::new(seed, options.source(visit.library), level, handicap),
            view: View::new(term.screen()),
            beeps: options.beeps,
            began: now,
            stopped: Duration::ZERO,
            tick_due: now,
            debris_due: None,
        }
    }

    /// Plays until the lives run out or the player quits.
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        self.view.draw(term.screen(), &self.game);
        term.shown().await?;
        self.began = Instant::now();
        self.tick_due = self.began + self.game.interval();
        while !self.game.is_over() {
            let due = self.debris_due.unwrap_or(self.tick_due).min(self.tick_due);
            match term.next(Some(due)).await? {
                Event::Deadline if due == self.tick_due => self.tick(),
                Event::Deadline => self.clear_debris(),
                Event::Key(key) if interrupts(key) => {
                    if self.pause(term, key).await? {
                        break;
                    }
                }
                Event::Key(Key::Ctrl('n')) => self.game.skip_level(),
                Event::Key(Key::Backspace | Key::Delete) => self.game.sky.reset(),
                Event::Key(Key::Enter) => self.press(term, ' '),
                Event::Key(Key::Char(ch)) => self.press(term, ch),
                Event::Key(_) | Event::Redraw => continue,
            }
            if let Some(pending) = self.game.pending
                && self.take_break(term, pending).await?
            {
                break;
            }
            self.view.draw(term.screen(), &self.game);
        }
        Ok(())
    }

    fn tick(&mut self) {
        for word in self.game.tick(self.began.elapsed()) {
            self.add_debris(Debris::landed(&word));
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
            self.add_debris(Debris::destroyed(&word));
        }
    }

    fn add_debris(&mut self, debris: Debris) {
        self.view.debris.push(debris);
        self.debris_due.get_or_insert(Instant::now() + DEBRIS_TIME);
    }

    fn clear_debris(&mut self) {
        self.view.debris.clear();
        self.debris_due = None;
    }

    /// Stops the clock for a pause or for the question, and says whether to quit.
    async fn pause(&mut self, term: &mut Terminal, key: Key) -> Result<bool, Ended> {
        let since = Instant::now();
        let answer = if key == Key::Ctrl('z') {
            term.suspend().await?;
            let paused = widgets::message(term, "Paused.").await;
            paused.map(|()| false)
        } else {
            widgets::confirm(term, "Quit this game?", false).await
        };
        self.stopped += since.elapsed();
        self.tick_due += since.elapsed();
        answer
    }

    /// Shows the news before or after a bonus round, and says whether to quit.
    async fn take_break(&mut self, term: &mut Terminal, why: Bonus) -> Result<bool, Ended> {
        let (headline, news) = view::news(why);
        self.clear_debris();
        self.view.draw(term.screen(), &self.game);
        view::caption(term.screen(), &news);
        if self.rest(term, QUIET_TIME).await? {
            return Ok(true);
        }
        view::banner(term.screen(), headline, &news);
        if self.rest(term, BANNER_TIME).await? {
            return Ok(true);
        }
        term.discard_keys();
        self.view = View::new(term.screen());
        self.game.resume();
        self.tick_due = Instant::now() + self.game.interval();
        Ok(false)
    }

    /// Stops the clock for `time`, not counting pauses, and says whether to quit.
    async fn rest(&mut self, term: &mut Terminal, mut time: Duration) -> Result<bool, Ended> {
        loop {
            let since = Instant::now();
            let key = interruption(term, since + time).await;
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

    fn overall_wpm(&self) -> u64 {
        let played = self.began.elapsed().saturating_sub(self.stopped);
        wpm(self.game.typing.letters, played)
    }
}

fn interrupts(key: Key) -> bool {
    matches!(key, Key::Ctrl('c' | 'z') | Key::Esc)
}

/// Waits until `deadline` for a key that pauses or quits. Other keys are dropped.
async fn interruption(term: &mut Terminal, deadline: Instant) -> Result<Option<Key>, Ended> {
    loop {
        match term.next(Some(deadline)).await? {
            Event::Deadline => return Ok(None),
            Event::Key(key) if interrupts(key) => return Ok(Some(key)),
            Event::Key(_) | Event::Redraw => {}
        }
    }
}
