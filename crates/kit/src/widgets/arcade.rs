//! What the real-time doors share: the title menu, recording a score and "play again".

use std::time::Duration;

use async_trait::async_trait;
use tokio::time::Instant;

use super::{Choice, Menu, hints, instructions, scores, title_bar, with_cursor_addressing};
use crate::{
    Change, DoorInfo, Ended, Host, Key, Line, Period, PlayerKind, Query, Rect, Score, Screen,
    Standing, Terminal, Theme,
};

/// How far down a table a game's rank is looked for.
const RANKS: usize = 100;

/// After a game, the keyboard has to rest this long before any key will start another.
const QUIET: Duration = Duration::from_millis(700);

pub const MENU_ROWS: usize = 6;
pub const MENU_WIDTH: usize = 22;

/// Draws how a game went, in the area between a title bar and hints.
pub type ResultPage = Box<dyn Fn(&mut Screen, Rect) + Send + Sync>;

/// A real-time game, with the options that one caller has chosen.
#[async_trait]
pub trait ArcadeGame: Send {
    /// As [`super::article`] reads it.
    const INSTRUCTIONS: &str;

    /// The rows that a result needs. Where all the hints would leave fewer, only two are shown.
    const RESULT_ROWS: usize = 0;

    /// Draws the title page in `area`, and returns where the menu goes. It has [`MENU_ROWS`]
    /// lines of [`MENU_WIDTH`], which can also stand in two columns.
    fn draw_title(screen: &mut Screen, area: Rect) -> Rect;

    /// Runs the options page.
    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended>;

    /// Plays one game, and returns its result.
    async fn play(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<ResultPage, Ended>;
}

#[derive(Clone, Copy)]
enum Page {
    Title,
    Game,
    Options,
    Instructions,
    Weekly,
    AllTime,
    Exit,
}

/// Runs a visit, from the title page until the caller leaves.
pub async fn visit<G: ArcadeGame>(
    mut game: G,
    door: &DoorInfo,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<(), Ended> {
    let (mut page, title) = (Page::Title, &door.title);
    if !with_cursor_addressing(term, title).await? {
        return Ok(());
    }
    loop {
        page = match page {
            Page::Exit => return Ok(()),
            Page::Game => {
                let result = game.play(term, host).await?;
                Box::pin(ask_again(result, G::RESULT_ROWS, door, term, host)).await?
            }
            Page::Options => match game.options(term, host).await? {
                Choice::Accept => Page::Game,
                Choice::Back => Page::Title,
            },
            // Boxed, so that a caller in a game does not carry room for these pages.
            other => Box::pin(browse::<G>(other, door, term, host)).await?,
        };
    }
}

/// Shows a page between games, and returns the next. A page of text leads to the title menu.
async fn browse<G: ArcadeGame>(
    page: Page,
    door: &DoorInfo,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<Page, Ended> {
    match page {
        Page::Instructions => instructions(term, &door.title, G::INSTRUCTIONS).await?,
        Page::Weekly => scores::show_weekly(term, host, door).await?,
        Page::AllTime => scores::show_all_time(term, host, door).await?,
        _ => {}
    }
    let backdrop = |screen: &mut Screen| {
        title_bar(screen, &door.title);
        let area = hints(screen, "{Arrows} Choose   {Enter} Go   {Q} Leave");
        G::draw_title(screen, area)
    };
    Menu::new(&*door.title)
        .item('P', "Play", Page::Game)
        .item('O', "Options", Page::Options)
        .item('I', "Instructions", Page::Instructions)
        .item('S', "This week's scores", Page::Weekly)
        .item('A', "All-time scores", Page::AllTime)
        .item('Q', "Quit", Page::Exit)
        .run(term, backdrop)
        .await
}

async fn ask_again(
    result: ResultPage,
    rows: usize,
    door: &DoorInfo,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<Page, Ended> {
    let (mut quiet_at, mut typing) = (Instant::now() + QUIET, false);
    loop {
        let mut area = hints(
            term.new_screen(),
            "{Enter} Play again   {S} Scores   {O} Options   {M} Menu   {N} Leave",
        );
        if area.height < rows {
            area = hints(term.new_screen(), "{Enter} Play again   {M} Menu");
        }
        title_bar(term.screen(), &door.title);
        result(term.screen(), area);
        let Some(key) = term.key_or_redraw().await?.map(Key::upper) else {
            continue;
        };
        let now = Instant::now();
        // Keys that were meant for the game must not sweep its result away.
        let leaves = !typing && matches!(key, Key::Char('N' | 'Q'));
        if now < quiet_at && !leaves && !matches!(key, Key::Enter | Key::Esc | Key::Ctrl(_)) {
            (quiet_at, typing) = (now + QUIET, true);
            continue;
        }
        match key {
            Key::Char('N' | 'Q') | Key::Esc | Key::Ctrl('c') => return Ok(Page::Exit),
            Key::Char('M') => return Ok(Page::Title),
            Key::Char('O') => return Ok(Page::Options),
            Key::Char('S') => scores::show_weekly(term, host, door).await?,
            // A swipe or the mouse wheel sends these.
            Key::PageUp | Key::PageDown => {}
            Key::Ctrl('z') => term.suspend().await?,
            _ => return Ok(Page::Game),
        }
    }
}

/// What became of a game's score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Receipt {
    Saved(Score),
    /// Why it is on no table, in a sentence.
    Unranked(&'static str),
    /// Why it is not on disk yet.
    Failed(String),
}

/// Commits a score. Call this however the game ended, before anything that awaits the caller.
pub async fn record(term: &mut Terminal, host: &dyn Host, score: Score) -> Receipt {
    if host.player().kind == PlayerKind::Guest {
        return Receipt::Unranked("Guests are not ranked.");
    }
    if score.points == 0 {
        return Receipt::Unranked("No points, so nothing to record.");
    }
    let storing = host.commit(Change::default().score(score.clone()).must_last());
    // Boxed, so that a game does not carry room for this wait.
    match Box::pin(term.wait_for("Saving your score...", storing)).await {
        Ok(()) => Receipt::Saved(score),
        Err(error) => Receipt::Failed(error.0),
    }
}

impl Receipt {
    /// Tells the player, with the ranks earned, in sentences that may need wrapping.
    pub async fn lines(&self, door: &DoorInfo, host: &dyn Host, theme: Theme) -> Vec<Line> {
        let score = match self {
            Self::Saved(score) => score,
            Self::Unranked(why) => return vec![Line::new(theme.text, *why)],
            Self::Failed(why) => {
                return vec![
                    Line::new(theme.error, "Your score is not saved yet:"),
                    Line::new(theme.error, text::fit(why, 60)),
                    Line::new(theme.text, "The server will keep trying."),
                ];
            }
        };
        let mut lines = vec![Line::new(theme.heading, "Score saved.")];
        let door = door.table(score.mode.as_deref()).unwrap_or(door);
        let current = Query::current(door, score.began.date_naive(), 1);
        let tables = match current.leaderboard {
            Some(_) => vec![(current, "today")],
            None => vec![
                (current, "this week"),
                (Query::of(door, Period::AllTime, 1), "of all time"),
            ],
        };
        for (query, name) in tables {
            let best = best_on(&score.leaderboard, query, host).await;
            lines.extend(best.map(|best| rank(door, score, &best, name, theme)));
        }
        lines
    }
}

/// The player's line for `leaderboard`, in the table that `query` asks for.
async fn best_on(leaderboard: &str, query: Query, host: &dyn Host) -> Option<Standing> {
    // It is usually the player's best line, which comes with even the shortest table.
    for top in [1, RANKS] {
        let query = Query {
            top,
            ..query.clone()
        };
        let standings = host.standings(query).await.ok()?;
        let mut lines = standings.top.into_iter().chain(standings.own);
        if let Some(line) = lines.find(|line| line.own && line.leaderboard == leaderboard) {
            return Some(line);
        }
    }
    None
}

/// Where the player now stands on the score's leaderboard, whether by this game or a better one.
fn rank(door: &DoorInfo, score: &Score, best: &Standing, period: &str, theme: Theme) -> Line {
    let text = if door.scoring.merit(best.points) > door.scoring.merit(score.points) {
        let points = door.scoring.show(best.points);
        format!("Your best {period} is {points}, at rank {{{}}}.", best.rank)
    } else {
        format!("You earned rank {{{}}} {period}!", best.rank)
    };
    Line::marked(&text, theme.text, theme.key)
}
