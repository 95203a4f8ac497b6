//! A stored game in motion, between a bar of keys and a bar that shows how far it has got.

use std::time::Duration;

use tokio::time::Instant;

use super::commentary::clock;
use crate::replay::{Playback, Recording, Replay};
use crate::widgets::dialog;
use crate::{
    Color, Ended, Event, Key, Line, Rect, Screen, Size, Style, Terminal, art, give_way, tagged,
};

const FRAME: Duration = Duration::from_millis(40);
const SKIP: Duration = Duration::from_secs(10);
/// In a long jump, other callers get a turn after so much of the game.
const SLICE: Duration = Duration::from_secs(60);
/// In halves of the game's own speed.
const SPEEDS: [(u32, &str); 5] = [(1, "0.5x"), (2, "1x"), (4, "2x"), (8, "4x"), (16, "8x")];
const USUAL_SPEED: usize = 1;
const DECK: Style = Color::Black.on(Color::Gray);
/// The columns that the keys leave for the time left.
const STATUS: usize = 11;

/// Each key: how it is offered in a wide window and in a narrow one.
const KEYS: [(Key, [&str; 2]); 6] = [
    (Key::Char('-'), ["{-} Slower", "{-}"]),
    (Key::Char('+'), ["{+} Faster", "{+}"]),
    (Key::Left, ["{<} Back", "{<}"]),
    (Key::Right, ["{>} Skip", "{>}"]),
    (Key::Char(' '), ["{Space} Pause", "{Spc}"]),
    (Key::Char('Q'), ["{Q} Stop", "{Q} Stop"]),
];

struct Viewer<'a> {
    replay: &'a Replay,
    recording: &'a Recording,
    playback: Box<dyn Playback>,
    now: Duration,
    speed: usize,
    is_paused: bool,
}

pub async fn run(
    term: &mut Terminal,
    replay: &Replay,
    recording: &Recording,
    playback: Box<dyn Playback>,
) -> Result<(), Ended> {
    let mut viewer = Viewer {
        replay,
        recording,
        playback,
        now: Duration::ZERO,
        speed: USUAL_SPEED,
        is_paused: false,
    };
    viewer.draw(term.new_screen());
    term.shown().await?;
    loop {
        let (since, is_moving) = (Instant::now(), !viewer.is_paused && !viewer.is_at_end());
        let event = term.next(is_moving.then(|| since + FRAME)).await?;
        if is_moving {
            term.note_activity();
            viewer
                .go_to(viewer.now + since.elapsed() * SPEEDS[viewer.speed].0 / 2)
                .await;
        }
        if let Event::Key(key) = event {
            match key.upper() {
                Key::Char('Q') | Key::Esc | Key::Ctrl('c') => return Ok(()),
                Key::Enter if viewer.is_at_end() => return Ok(()),
                Key::Ctrl('z') => {
                    viewer.is_paused = true;
                    term.suspend().await?;
                }
                other => viewer.press(other).await,
            }
        }
        viewer.draw(term.new_screen());
    }
}

impl Viewer<'_> {
    fn is_at_end(&self) -> bool {
        self.now >= self.recording.length()
    }

    async fn press(&mut self, key: Key) {
        match key {
            Key::Char('+' | '=') | Key::Up => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Key::Char('-' | '_') | Key::Down => self.speed = self.speed.saturating_sub(1),
            Key::Char('>' | '.') | Key::Right => self.go_to(self.now + SKIP).await,
            Key::Char('<' | ',') | Key::Left => self.go_to(self.now.saturating_sub(SKIP)).await,
            Key::Char('R') | Key::Home => self.go_to(Duration::ZERO).await,
            Key::Char('E') | Key::End => self.go_to(self.recording.length()).await,
            Key::Char(' ' | 'P') | Key::Enter => self.is_paused ^= true,
            _ => {}
        }
    }

    /// A game cannot run backwards, so an earlier time is reached from its start.
    async fn go_to(&mut self, time: Duration) {
        if time < self.now
            && let Ok(start) = (self.replay.open)(self.recording)
        {
            (self.playback, self.now) = (start, Duration::ZERO);
        }
        let time = time.min(self.recording.length());
        while self.now + SLICE < time {
            self.now += SLICE;
            self.playback.advance(self.now);
            give_way().await;
        }
        self.now = time;
        self.playback.advance(time);
    }

    /// The lowest window has no row to spare, so there the one bar is the deck.
    fn draw(&mut self, screen: &mut Screen) {
        let page = screen.area();
        let has_deck = page.height > Size::SMALLEST.height;
        let (above, deck) = page.split_bottom(usize::from(has_deck));
        // The game's own buttons stay behind on this.
        let mut game = Screen::new(above.size(), screen.look());
        game.set_theme(screen.theme());
        self.playback.draw(&mut game);
        for y in 1..above.height {
            (0..above.width).for_each(|x| screen.set(x, y, game.get(x, y)));
        }
        if !page.size().holds(Size::SMALLEST) {
            return;
        }
        if has_deck {
            keys(screen, page.row(0), 0);
            self.draw_deck(screen, deck);
        } else {
            let words = format!(" {} {:4}", clock(self.now), self.state());
            keys(screen, page.row(0), words.len());
            screen.text(0, 0, &words, screen.theme().bar_key());
        }
        // A hold shows what is under the box.
        if self.is_at_end() && !self.is_paused {
            self.draw_end(screen);
        }
    }

    fn state(&self) -> &'static str {
        match self.is_paused {
            true => "Hold",
            false => SPEEDS[self.speed].1,
        }
    }

    fn draw_deck(&self, screen: &mut Screen, bar: Rect) {
        let (length, replay) = (self.recording.length(), self.replay);
        screen.fill(bar, ' ', DECK);
        let inside = bar.inset(1, 0);
        let times = match bar.width {
            48.. => format!("{}/{}", clock(self.now), clock(length)),
            _ => clock(self.now),
        };
        let figures = format!(" {times} {:>4}", self.state());
        let (rest, right) = inside.split_right(figures.len());
        screen.text(right.x, bar.y, &figures, DECK);
        let mut x = inside.x;
        if bar.width >= 60 {
            x = screen.text(x, bar.y, "REPLAY ", Color::Red.on(Color::Gray));
        }
        let name = tagged(&replay.name, replay.tag.as_deref(), rest.width / 2);
        x = screen.text(x, bar.y, &name, DECK) + 1;
        let track = rest.split_left(x - rest.x).1;
        let done = track.width as u128 * self.now.as_millis() / length.as_millis().max(1);
        let (played, left) = track.split_left(done as usize);
        let marks = match screen.look().has_blocks() {
            true => ['■', '·'],
            false => ['#', '.'],
        };
        screen.fill(played, marks[0], Color::Red.on(Color::Gray));
        screen.fill(left, marks[1], DECK);
    }

    fn draw_end(&self, screen: &mut Screen) {
        let (theme, replay) = (screen.theme(), self.replay);
        let points = replay.table.scoring.show(replay.figures.points);
        let marked = |text: &str| Line::marked(text, theme.text, theme.key);
        let (again, done) = (marked("{R} Again   "), marked("{R} Again   {Enter} Done"));
        let lines = [
            Line::new(
                theme.strong,
                tagged(&replay.name, replay.tag.as_deref(), 26),
            ),
            marked(&format!("scored {{{points}}} in {}", clock(self.now))),
            Line::new(theme.faint, replay.began.format("%-d %B %Y").to_string()),
            Line::default(),
            done.clone(),
        ];
        let row = dialog(screen, &lines).middle(done.width(), 1);
        let (left, right) = row.split_left(again.width());
        screen.button(left, Key::Char('R'));
        screen.button(right, Key::Enter);
    }
}

/// Draws the keys on `bar`, after so many columns that are `taken`. Each can be tapped.
fn keys(screen: &mut Screen, bar: Rect, taken: usize) {
    let theme = screen.theme();
    screen.fill(bar, ' ', theme.bar);
    let room = bar.split_left(taken + 1).1;
    let (wording, gap) = match room.width {
        62.. => (0, 2),
        36.. => (1, 3),
        _ => (1, 1),
    };
    let mut x = room.x;
    for (key, labels) in KEYS {
        let label = Line::marked(labels[wording], theme.bar, theme.bar_key());
        screen.button(Rect::new(x, bar.y, label.width() + gap - 1, 1), key);
        x = screen.line(x, bar.y, &label) + gap;
    }
    let rest = bar.split_left(x).1.split_right(1).0;
    if rest.width >= STATUS {
        screen.reserve_status(rest, theme.bar);
    }
}

/// Draws a heading and a strip of film round a list of so many `rows`, as far as there is room,
/// and returns the list's place.
pub fn film(screen: &mut Screen, body: Rect, rows: usize) -> Rect {
    const HOLES: usize = 4;
    let heading_rows = match body.height >= rows + art::LOGO_HEIGHT + 3 {
        true => art::LOGO_HEIGHT + 1,
        false => 0,
    };
    let (heading, rest) = body.split_top(heading_rows);
    if heading_rows > 0 {
        art::headline(screen, heading, "REPLAYS", Color::Red, screen.theme().base);
        art::sparkles(screen, heading);
    }
    if body.width < 60 || !screen.look().has_color_blocks() {
        return rest.middle(64, rest.height);
    }
    let strip = rest.middle(64 + 2 * (HOLES + 1), rest.height);
    for edge in [strip.split_left(HOLES).0, strip.split_right(HOLES).1] {
        for y in edge.y..edge.bottom() {
            screen.text(edge.x, y, "█▀▀█", Color::Brown.ink());
        }
    }
    strip.inset(HOLES + 1, usize::from(rest.height >= rows + 2))
}
