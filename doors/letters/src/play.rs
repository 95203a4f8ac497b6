//! One game against the clock, from its first word to its result.

use std::time::Duration;

use kit::replay::{Input, Live, Rerun};
use kit::widgets::Choice;
use kit::widgets::arcade::{self, ArcadeGame, Deal, ResultPage, SLOW_LINE};
use kit::{
    DoorInfo, Ended, Event, Host, Key, Query, Rect, Score, Screen, Terminal, Typing, Visibility,
    async_trait,
};
use tokio::time::Instant;

use crate::library::Library;
use crate::options::Options;
use crate::rules::timed::{ERASE, GO_ON, SKIP_LEVEL, Setup, VERSION};
use crate::rules::{self, Game, Invaders};
use crate::view::result::{Outcome, TABLE_LINES};
use crate::view::{self, BLAST_TIME, Banner, Dialog, FASTER, PAUSE, Picture, Radar};
use crate::{DAILY, DOOR, race};

const GAME_OVER_TIME: Duration = Duration::from_secs(2);

/// One visit to the door, with the options that the player has chosen.
pub struct Visit<'a> {
    pub options: Options,
    pub library: &'a Library,
}

#[async_trait]
impl ArcadeGame for Visit<'_> {
    const INSTRUCTIONS: &'static str = include_str!("../content/instructions.txt");
    const DAILY: (&'static DoorInfo, &'static str) =
        (&DAILY, "Everyone gets the same words today.");
    const EXTRAS: &'static [(char, &'static str)] = &[('R', "Race other callers")];

    async fn extra(&mut self, term: &mut Terminal, host: &dyn Host, _: char) -> Result<(), Ended> {
        kit::matches::visit(term, host, &race::controls).await
    }

    fn draw_title(screen: &mut Screen, area: Rect) -> Rect {
        view::title::draw(screen, area)
    }

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        self.options.edit(term, host, self.library).await
    }

    async fn play(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        mut deal: Deal,
    ) -> Result<ResultPage, Ended> {
        let (table, options) = match deal.is_daily() {
            true => (&DAILY, self.options.for_daily()),
            false => (&DOOR, self.options.clone()),
        };
        let mut play = Play::new(&mut deal, &options, self.library);
        term.set_visibility(deal.visibility());
        let outcome = play.run(term).await;
        let recording = play.game.finish(VERSION, deal.seed, |game| Setup {
            level: options.level,
            words: game.drawn.clone(),
        });
        let figures = play.game.figures(play.game.now());
        let score = Score {
            details: figures.details,
            ..Score::new(table, deal.began, figures.points)
        };
        let unranked = options.unranked(self.library).or(play.game.referee.foul);
        let game = unranked.map_or(Ok((score, recording)), Err);
        let mut receipt = arcade::record(term, host, &deal, game).await;
        outcome?;
        if play.game.is_over() {
            let until = Instant::now() + GAME_OVER_TIME;
            while (play.next(term, Some(until)).await?).is_some_and(|key| !interrupts(key)) {}
            receipt.discard_game_keys(term);
        }
        let query = Query::current(table, deal.began.date_naive(), TABLE_LINES);
        let outcome = Outcome {
            table,
            standings: host.standings(query).await.ok(),
            verdict: receipt.lines(term, host, &DOOR).await,
            saved: receipt.is_saved(),
            score: play.game.score,
            level: play.game.level,
            words: play.game.words,
            wpm: play.game.overall_wpm(play.game.now()),
            typing: play.game.typing.clone(),
        };
        term.set_visibility(Visibility::Sysop);
        Ok(Box::new(move |screen, area| outcome.draw(screen, area)))
    }
}

struct Play<'a> {
    game: Live<Game<'a>>,
    rival: Option<Box<Rerun<Game<'static>>>>,
    picture: Picture,
    beeps: bool,
    /// Whether the options let it be ranked.
    is_for_rank: bool,
    /// When the explosions go on to their next stage.
    blast_due: Option<Instant>,
}

impl<'a> Play<'a> {
    fn new(deal: &mut Deal, options: &Options, library: &'a Library) -> Self {
        let (level, handicap) = (options.level as u64, options.handicap as u32);
        let invaders = Invaders::new(deal.seed, options.source(library), level, handicap);
        let (mut picture, mut rival) = (Picture::default(), None);
        if let Some((leader, recording)) = deal.rival.take().map(|rival| *rival)
            && let Ok(game) = Game::rerun(&recording)
        {
            (picture.radar, rival) = (Some(Radar::new(&leader)), Some(Box::new(game)));
        }
        Self {
            game: Live::new(Game::new(invaders)),
            rival,
            picture,
            beeps: options.beeps,
            is_for_rank: options.unranked(library).is_none(),
            blast_due: None,
        }
    }

    /// Plays until the lives run out or the player quits.
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        let asked = Instant::now();
        self.show(term);
        term.shown().await?;
        self.picture.battle.bare = asked.elapsed() > SLOW_LINE;
        self.game.resume();
        while !self.game.is_over() {
            let input = match self.next(term, self.deadline()).await? {
                Some(key) if interrupts(key) => match self.pause(term, key).await? {
                    true => break,
                    false => Some(GO_ON),
                },
                Some(key) if skips_level(key) => Some(SKIP_LEVEL),
                Some(Key::Backspace | Key::Delete) => Some(ERASE),
                Some(Key::Enter) => Some(' '.into()),
                Some(Key::Char(ch)) if !ch.is_control() => Some(ch.into()),
                _ => None,
            };
            self.feed(term, input);
        }
        Ok(())
    }

    /// The next tick, or the rival's next move.
    fn deadline(&self) -> Option<Instant> {
        let rival = self.rival.as_ref().and_then(|rival| rival.next_change());
        let rival = rival.and_then(|due| self.game.instant_of(due));
        self.game.deadline().into_iter().chain(rival).min()
    }

    /// Brings the game up to now, with the player's input if there is one.
    fn feed(&mut self, term: &mut Terminal, input: Option<Input>) {
        let now = term.woke_at();
        let show = &mut |_: &Game, event| {
            if let (rules::Event::Typed(stroke), true) = (&event, self.beeps) {
                let beeps = stroke.destroyed.as_ref().map_or(stroke.wrong.into(), |_| 2);
                (0..beeps).for_each(|_| term.beep());
            }
            self.picture.battle.note(event);
        };
        match input {
            Some(input) => self.game.input(now, input, show),
            None => self.game.catch_up(now, show),
        }
    }

    /// Draws the game as it is now, for the player and for any watchers.
    fn show(&mut self, term: &mut Terminal) {
        if let Some((rival, radar)) = self.rival.as_mut().zip(self.picture.radar.as_mut()) {
            rival.advance(self.game.now(), &mut |_, _| {});
            radar.follow(rival, rival.next_change().is_none());
        }
        let screen = term.new_screen();
        self.picture.banner = Banner::of(&self.game);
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

    /// Stops the clock for a pause or for the question, and says whether to quit.
    async fn pause(&mut self, term: &mut Terminal, key: Key) -> Result<bool, Ended> {
        (self.game).pause(&mut |_, event| self.picture.battle.note(event));
        let quits = self.game.is_over() || self.ask(term, key).await?;
        self.picture.dialog = None;
        if !quits {
            self.game.resume();
        }
        Ok(quits)
    }

    /// Shows the dialog that `key` opens, and says whether to quit.
    async fn ask(&mut self, term: &mut Terminal, key: Key) -> Result<bool, Ended> {
        let mut dialog = if key == PAUSE {
            Dialog::Paused
        } else {
            Dialog::Quit
        };
        if key == PAUSE {
            self.picture.dialog = Some(dialog);
            self.show(term);
            term.suspend().await?;
        }
        loop {
            (self.picture.dialog, self.picture.warning) = (Some(dialog), self.warning());
            match (dialog, self.next(term, None).await?.map(Key::upper)) {
                (Dialog::Quit, Some(Key::Char('Y'))) => return Ok(true),
                (Dialog::Quit, Some(Key::Char('N') | Key::Esc | Key::Enter)) => return Ok(false),
                (Dialog::Paused, Some(key)) if quits(key) => dialog = Dialog::Quit,
                (Dialog::Paused, Some(key)) if skips_level(key) => {
                    self.feed(term, Some(SKIP_LEVEL));
                }
                (Dialog::Paused, _) => return Ok(false),
                _ => {}
            }
        }
    }

    /// So that nobody loses a rank to a pause unawares. One in a break is free.
    fn warning(&self) -> Option<&'static str> {
        match self.game.referee.pauses_left() {
            _ if !self.is_for_rank || self.game.pending.is_some() => None,
            _ if self.game.referee.foul.is_some() => self.game.referee.foul,
            0 => Some("Go on, and this game is not ranked."),
            1 => Some("This is the last pause of a ranked game."),
            _ => None,
        }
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
