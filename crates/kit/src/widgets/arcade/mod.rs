//! What the real-time doors share: the title menu, the daily challenge, further modes, recording
//! a score and "play again".

mod calendar;
mod daily;
mod mode;
mod receipt;

use std::time::Duration;

use async_trait::async_trait;
use term::prefetched;
use tokio::time::Instant;

pub(super) use daily::has_played;
pub use daily::reminder;
pub use mode::{ArcadeMode, visit_mode};
pub use receipt::{Receipt, record};

use super::{Choice, Menu, hints, instructions, scores, title_bar, with_cursor_addressing};
use crate::replay::Recording;
use crate::{DoorInfo, Ended, Host, Key, Moment, Rect, Screen, Terminal, Visibility};

/// A line that takes longer than this over the first screen is too slow for moving pictures.
pub const SLOW_LINE: Duration = Duration::from_millis(1500);

/// After a game, the keyboard has to rest this long before any key will start another.
const QUIET: Duration = Duration::from_millis(700);

const LEAVE: &str = "{N} Leave";

pub const MENU_ROWS: usize = 7;
pub const MENU_WIDTH: usize = 22;

/// Draws how a game went, in the area between a title bar and hints.
pub type ResultPage = Box<dyn Fn(&mut Screen, Rect) + Send + Sync>;

/// What a game counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stakes {
    Classic,
    /// The ranked try at the daily challenge.
    Daily,
    /// The same challenge again, unranked.
    Rematch,
}

/// Whose game runs beside the player's.
#[derive(Clone, Debug)]
pub struct Leader {
    pub name: String,
    pub tag: Option<String>,
}

/// What one game starts from.
#[derive(Debug)]
pub struct Deal {
    pub began: Moment,
    pub seed: u64,
    pub stakes: Stakes,
    /// Boxed, since few games have one and every game carries its deal.
    pub rival: Option<Box<(Leader, Recording)>>,
}

impl Deal {
    /// An ordinary game, which begins now.
    fn classic(host: &dyn Host) -> Self {
        Self {
            began: host.now(),
            seed: host.seed(),
            stakes: Stakes::Classic,
            rival: None,
        }
    }

    /// If so, the options that would change the game are set aside.
    pub fn is_daily(&self) -> bool {
        self.stakes != Stakes::Classic
    }

    /// A watcher would learn what the daily challenge holds.
    pub fn visibility(&self) -> Visibility {
        match self.is_daily() {
            true => Visibility::Sysop,
            false => Visibility::Public,
        }
    }
}

/// A real-time game, with the options that one caller has chosen.
#[async_trait]
pub trait ArcadeGame: Send {
    /// As [`super::article`] reads it.
    const INSTRUCTIONS: &str;

    /// The mode for the daily challenge, and a sentence on what is the same for everyone.
    const DAILY: (&DoorInfo, &str);

    /// The rows that a result needs. Where all the hints would leave fewer, only two are shown.
    const RESULT_ROWS: usize = 0;

    /// The title menu's further games, each with its key. [`ArcadeGame::extra`] runs them.
    const EXTRAS: &[(char, &str)] = &[];

    /// Runs one of [`ArcadeGame::EXTRAS`], until the caller goes back to the title page.
    async fn extra(&mut self, _: &mut Terminal, _: &dyn Host, _key: char) -> Result<(), Ended> {
        Ok(())
    }

    /// Draws the title page in `area`, and returns where the menu goes. It has [`MENU_ROWS`]
    /// lines and one for each extra, of [`MENU_WIDTH`], which can also stand in two columns.
    fn draw_title(screen: &mut Screen, area: Rect) -> Rect;

    /// Runs the options page.
    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended>;

    /// Plays one game, and returns its result.
    async fn play(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        deal: Deal,
    ) -> Result<ResultPage, Ended>;
}

#[derive(Clone, Copy)]
enum Page {
    Title,
    Game,
    Daily,
    Extra(char),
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
    if !Box::pin(with_cursor_addressing(term, title)).await? {
        return Ok(());
    }
    loop {
        page = match page {
            Page::Exit => return Ok(()),
            Page::Game => play(&mut game, Deal::classic(host), door, term, host).await?,
            Page::Daily => match Box::pin(daily::page(term, host, G::DAILY.0, G::DAILY.1)).await? {
                Some(deal) => play(&mut game, deal, G::DAILY.0, term, host).await?,
                None => Page::Title,
            },
            Page::Extra(key) => game.extra(term, host, key).await.map(|()| Page::Title)?,
            Page::Options => match game.options(term, host).await? {
                Choice::Accept => Page::Game,
                Choice::Back => Page::Title,
            },
            // Boxed, so that a caller in a game does not carry room for these pages.
            other => Box::pin(browse::<G>(other, door, term, host)).await?,
        };
    }
}

/// Plays one game for `table` and shows its result. Returns the page that is to follow.
async fn play<G: ArcadeGame>(
    game: &mut G,
    deal: Deal,
    table: &DoorInfo,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<Page, Ended> {
    let again = if deal.is_daily() {
        Page::Daily
    } else {
        Page::Game
    };
    let (result, rows) = (
        prefetched(game.play(term, host, deal)).await?,
        G::RESULT_ROWS,
    );
    Box::pin(ask_again(result, rows, again, LEAVE, table, term, host)).await
}

/// Shows a page between games, and returns the next. A page of text leads to the title menu.
async fn browse<G: ArcadeGame>(
    page: Page,
    door: &DoorInfo,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<Page, Ended> {
    show_text(page, door, G::INSTRUCTIONS, term, host).await?;
    let backdrop = |screen: &mut Screen| {
        title_bar(screen, &door.title);
        let area = hints(screen, "{Arrows} Choose   {Enter} Go   {Q} Leave");
        G::draw_title(screen, area)
    };
    let mut menu = Menu::new(&*door.title).item('P', "Play", Page::Game).item(
        'D',
        "Daily challenge",
        Page::Daily,
    );
    for &(key, label) in G::EXTRAS {
        menu = menu.item(key, label, Page::Extra(key));
    }
    menu.item('O', "Options", Page::Options)
        .item('I', "Instructions", Page::Instructions)
        .item('S', "This week's scores", Page::Weekly)
        .item('A', "All-time scores", Page::AllTime)
        .item('Q', "Quit", Page::Exit)
        .run(term, backdrop)
        .await
}

/// Shows `page` if it is one that is only read.
async fn show_text(
    page: Page,
    table: &DoorInfo,
    rules: &str,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<(), Ended> {
    match page {
        Page::Instructions => instructions(term, &table.title, rules).await,
        Page::Weekly => scores::show_weekly(term, host, table).await,
        Page::AllTime => scores::show_all_time(term, host, table).await,
        _ => Ok(()),
    }
}

/// Shows a result that needs so many rows. `leave` is the hint for [`Page::Exit`].
async fn ask_again(
    result: ResultPage,
    rows: usize,
    again: Page,
    leave: &str,
    door: &DoorInfo,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<Page, Ended> {
    let (mut quiet_at, mut typing) = (Instant::now() + QUIET, false);
    loop {
        let mut area = hints(
            term.new_screen(),
            &[
                "{Enter} Play again   {S} Scores   {O} Options   {M} Menu   ",
                leave,
            ]
            .concat(),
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
            _ => return Ok(again),
        }
    }
}
