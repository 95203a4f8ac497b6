//! A match: the solo game's tiles, wheel and letters, with a clock and three podiums.

use std::time::Duration;

use kit::matches::Viewpoint;
use kit::widgets::Input;
use kit::{Color, Key, Line, Rect, Screen, Style, art};

use super::motion::{self, ENDING_FRAME, Reveal};
use super::plan::{ONE_ROW_OF_NEWS, Plan};
use super::{Page, clock, ending, foot, panels, podiums, tiles, weather};
use crate::puzzle::letter_of;
use crate::three::TITLE;
use crate::three::news::Event;
use crate::three::rules::{ROUNDS, SPIN, Show, Step};
use crate::words::{self, Prompt};

const SPIN_FRAME: Duration = Duration::from_millis(100);
const SECOND: Duration = Duration::from_secs(1);
/// The columns of the small clock on a compact screen's ledge.
const SMALL_CLOCK: usize = 5;

/// What the player whose turn it is has been asked for.
pub enum Asking<'a> {
    Key(Prompt),
    Answer(&'a Input),
}

pub struct Set<'a> {
    pub show: &'a Show,
    pub view: &'a Viewpoint<'a>,
}

impl Set<'_> {
    /// A `note` for this player takes the commentary's place.
    pub fn draw(&self, screen: &mut Screen, asking: Option<Asking>, note: Option<Line>) {
        let (plan, clock) = Plan::for_three(screen);
        let (show, board) = (self.show, &self.show.board);
        super::game_title_bar(screen, TITLE, &words::three::heading(show));
        self.ledge(screen, plan.ledge);
        podiums::draw(screen, plan.status, show, self.view);
        if show.step == Step::Applause {
            self.applause(screen, &plan, clock);
        } else {
            self.stage(screen, &plan, clock);
        }

        let needs_question = !matches!(asking, None | Some(Asking::Key(Prompt::Move)));
        let is_one_row =
            plan.foot.width >= ONE_ROW_OF_NEWS || needs_question && plan.foot.height < 4;
        let rows = if is_one_row { 1 } else { 2 };
        let page = Page {
            heading: String::new(),
            round: board,
            news: &note.unwrap_or_else(|| self.commentary(screen, rows)),
        };
        match asking {
            Some(Asking::Answer(input)) => {
                return page.answer(screen, &plan, Prompt::Answer, input);
            }
            Some(Asking::Key(prompt)) => {
                foot::ask(screen, plan.foot, &page, prompt);
                if prompt == Prompt::Move {
                    screen.button(plan.wheel, Key::Char('S'));
                }
            }
            None => self.wait(screen, plan.foot, page.news),
        }
        self.tiles(screen, plan.tiles);
        if !self.view.is_player {
            screen.remove_buttons(screen.area());
        }
    }

    /// The clock can be a little past the end of the step.
    fn elapsed(&self) -> Duration {
        (self.view.now.min(self.show.until)).saturating_sub(self.show.since)
    }

    /// The seconds on the clock, and how many it began with; `None` when it is not running.
    fn seconds(&self) -> Option<(u64, u64)> {
        let whole = self.show.until.saturating_sub(self.show.since);
        let left = (whole - self.elapsed()).as_millis().div_ceil(1000) as u64;
        let runs = matches!(self.show.step, Step::Choosing { .. } | Step::Calling);
        runs.then_some((left, whole.as_secs()))
    }

    fn frame(&self) -> usize {
        match self.show.step {
            Step::Applause => frames(self.elapsed(), ENDING_FRAME),
            _ => 0,
        }
    }

    /// A compact screen has its clock here.
    fn ledge(&self, screen: &mut Screen, row: Rect) {
        let room = row.width.saturating_sub(2 * SMALL_CLOCK + 4);
        let category = panels::category(screen.theme(), &self.show.board, room);
        panels::ledge(screen, row, category);
        if let Some((seconds, _)) = self.seconds().filter(|_| screen.is_compact()) {
            let (place, style) = (row.split_right(SMALL_CLOCK).1, clock::color(seconds).ink());
            screen.text(place.x, place.y, &format!(" {seconds:2}s "), style);
        }
    }

    fn tiles(&self, screen: &mut Screen, area: Rect) {
        let board = &self.show.board;
        let reveal = reveal(self.show);
        let step = frames(
            self.view.now.saturating_sub(self.show.news.at),
            reveal.step_time(),
        );
        tiles::draw(screen, area, board, self.frame(), reveal.tiles(step));
    }

    fn stage(&self, screen: &mut Screen, plan: &Plan, clock: Rect) {
        let board = &self.show.board;
        if screen.is_compact() {
            panels::keyboard(screen, plan.letters, &board.called);
        } else {
            panels::letter_panel(screen, plan.letters, board);
            self.clock_panel(screen, clock.split_top(1).1.split_left(1).1);
        }
        let Step::Spinning { to, .. } = self.show.step else {
            return super::resting_wheel(screen, plan, board);
        };
        let speed =
            1.0 - (frames(self.elapsed(), SPIN_FRAME) + 1) as f32 / frames(SPIN, SPIN_FRAME) as f32;
        let (position, detail) = motion::spin(board.pointer, to, speed.max(0.0));
        let area = super::turning_wheel(screen, plan, position, detail);
        screen.remove_buttons(area);
    }

    /// While the wheel turns, the clock waits at the time that the call will get.
    fn clock_panel(&self, screen: &mut Screen, area: Rect) {
        let theme = screen.theme();
        let waiting = self.show.clock().as_secs();
        let (seconds, whole) = self.seconds().unwrap_or((waiting, waiting));
        screen.text(area.center(5), area.y, "CLOCK", theme.heading);
        let figures = format!("{seconds:02}");
        let left = area.center(art::logo_width(&figures));
        art::solid_logo(screen, left, area.y + 1, &figures, clock::color(seconds));
        clock::bar(screen, area.row(1 + art::LOGO_HEIGHT), seconds, whole);

        let mut rounds = Line::new(theme.heading, "ROUND ");
        for round in 0..ROUNDS {
            rounds = match round == self.show.round {
                true => rounds.then(Style::REVERSE, format!(" {} ", round + 1)),
                false if round < self.show.round => {
                    rounds.then(theme.faint, format!("{} ", round + 1))
                }
                false => rounds.then(theme.faint, format!(" {}", round + 1)),
            };
        }
        screen.line(area.center(rounds.width()), area.y + 7, &rounds);
    }

    fn applause(&self, screen: &mut Screen, plan: &Plan, clock: Rect) {
        let top = if screen.is_compact() {
            plan.wheel.y
        } else {
            clock.y
        };
        let stage = Rect::new(0, top, plan.foot.width, plan.letters.bottom() - top);
        let stage = stage
            .split_top(usize::from(stage.height > art::LOGO_HEIGHT))
            .1;
        match self.show.news.event {
            Event::Solves { prize } => {
                ending::won(
                    screen,
                    stage,
                    "SOLVED!",
                    &words::dollars(prize),
                    self.frame(),
                );
            }
            Event::Remains => {
                weather::confetti(screen, stage, self.frame());
                ending::headline(screen, stage, "WINNER!", Color::Cyan);
            }
            _ => ending::lost(screen, stage, self.frame()),
        }
    }

    fn name(&self, screen: &Screen, seat: usize) -> Line {
        podiums::name(self.view, seat, (screen.size().width / 4).max(10))
    }

    fn commentary(&self, screen: &Screen, rows: usize) -> Line {
        let (theme, name) = (screen.theme(), self.name(screen, self.show.news.seat));
        let (line, more) = words::three::commentary(theme, self.show, name);
        let whole = line.clone().then(theme.strong, more);
        match whole.wrap(screen.size().width).len() <= rows {
            true => whole,
            false => line,
        }
    }

    fn wait(&self, screen: &mut Screen, area: Rect, news: &Line) {
        let (show, view) = (self.show, self.view);
        let is_own_turn = view.is_player && view.seat == show.turn;
        let name = self.name(screen, show.turn);
        let remark = words::three::waiting(screen.theme(), show, name, is_own_turn);
        if !view.is_player || show.is_decided() {
            screen.paragraphs(area, &[news.clone(), remark]);
        } else if is_own_turn && matches!(show.step, Step::Spinning { .. }) {
            // Q would be taken for the call.
            foot::wait(screen, area, news, &remark, Key::Esc);
        } else {
            foot::wait(screen, area, news, &remark, Key::Char('Q'));
        }
    }
}

/// The turning of the letter that was just found, which has no steps after any other news.
fn reveal(show: &Show) -> Reveal<'_, impl Fn(char) -> bool> {
    let found = match show.news.event {
        Event::Finds { letter, .. } => Some(letter),
        _ => None,
    };
    Reveal::new(&show.board, move |ch| {
        found.is_some() && letter_of(ch) == found
    })
}

/// How many whole frames fit in `time`.
fn frames(time: Duration, frame: Duration) -> usize {
    (time.as_nanos() / frame.as_nanos().max(1)) as usize
}

/// When the picture next changes by itself.
pub fn next_frame(show: &Show, now: Duration) -> Option<Duration> {
    let next = |start: Duration, frame: Duration| {
        start + frame * (frames(now.saturating_sub(start), frame) as u32 + 1)
    };
    let mut due = match show.step {
        Step::Spinning { .. } => next(show.since, SPIN_FRAME),
        Step::Applause => next(show.since, ENDING_FRAME),
        Step::Choosing { .. } | Step::Calling => next(show.since, SECOND),
    };
    let reveal = reveal(show);
    if now < show.news.at + reveal.step_time() * reveal.steps() as u32 {
        due = due.min(next(show.news.at, reveal.step_time()));
    }
    Some(due).filter(|&due| due < show.until)
}
