//! Watching stored games, from the tables that they are on.

mod commentary;
mod viewer;

pub use commentary::commentary;

use tokio::task::spawn_blocking;

use super::listing::{ListingPages, listing_lines};
use super::page::{Leaving, leaf_through, print_pages};
use super::{Listing, Menu, arcade, chrome, message, pages};
use crate::replay::Replay;
use crate::{DoorInfo, Ended, Host, Rect, Screen, Standing, Terminal};
use commentary::tell;

const TITLE: &str = "Watch a replay";
/// The widths of a name in ever narrower lists.
const NAME_WIDTHS: [usize; 3] = [26, 18, 12];

/// A line of a table whose game can be watched.
#[derive(Clone)]
pub struct Watchable<'a> {
    host: &'a dyn Host,
    game: i64,
    line: &'a Standing,
    points: String,
    remark: String,
}

impl<'a> Watchable<'a> {
    /// `None` if the line has no replay. `host` is that of its door.
    pub fn new(
        host: &'a dyn Host,
        table: &DoorInfo,
        line: &'a Standing,
        remark: String,
    ) -> Option<Self> {
        Some(Self {
            host,
            game: line.replay?,
            line,
            points: table.scoring.show(line.points),
            remark,
        })
    }
}

/// [`super::listings`], where W picks one of the `games` of the listing that is showing.
pub async fn listings_to_watch(
    term: &mut Terminal,
    title: &str,
    art: Option<&Screen>,
    lay_out: impl Fn(usize) -> Vec<Listing>,
    games: &[Vec<Watchable<'_>>],
) -> Result<(), Ended> {
    if term.needs_lines() {
        return print_to_watch(term, title, lay_out, &games.concat()).await;
    }
    let mut pages = ListingPages::new(art, lay_out);
    let draw = |screen: &mut Screen, body, page| {
        let (count, shown) = pages.draw(screen, body, page);
        (count, games.get(shown).map_or(&[][..], Vec::as_slice))
    };
    pages_to_watch(term, title, draw).await
}

/// [`super::turn_pages`], where `draw` also returns the games that W picks among on its page.
pub async fn pages_to_watch<'a>(
    term: &mut Terminal,
    title: &str,
    mut draw: impl FnMut(&mut Screen, Rect, usize) -> (usize, &'a [Watchable<'a>]),
) -> Result<(), Ended> {
    let mut first = 0;
    loop {
        let mut games = &[][..];
        let draw = |screen: &mut Screen, body, page| {
            let count;
            (count, games) = draw(screen, body, page);
            (count, !games.is_empty())
        };
        let Leaving::Watch(page) = leaf_through(term, title, first, draw).await? else {
            return Ok(());
        };
        Box::pin(choose(term, games)).await?;
        first = page;
    }
}

/// [`super::print_listings`], where W picks one of `games`.
pub async fn print_to_watch(
    term: &mut Terminal,
    title: &str,
    lay_out: impl Fn(usize) -> Vec<Listing>,
    games: &[Watchable<'_>],
) -> Result<(), Ended> {
    let lines = listing_lines(title, lay_out(term.line_width()), term.line_width());
    match print_pages(term, title, &lines, !games.is_empty()).await? {
        Leaving::Watch(_) => Box::pin(choose(term, games)).await,
        Leaving::Early | Leaving::AtEnd => Ok(()),
    }
}

async fn choose(term: &mut Terminal, games: &[Watchable<'_>]) -> Result<(), Ended> {
    let mut menu = Menu::new(TITLE);
    let digits = games.len().to_string().len();
    let widest = games
        .iter()
        .map(|game| game.points.len())
        .max()
        .unwrap_or(0);
    for (number, game) in (1..).zip(games) {
        let [whole, shorter @ ..] = NAME_WIDTHS
            .map(|width| format!("{:width$} {:>widest$}", game.line.who(width), game.points));
        menu = menu.item(format!("{number:0digits$}"), whole, Some(game));
        menu = shorter.into_iter().fold(menu, Menu::or_shorter);
        menu = menu.detail(&game.remark);
    }
    let mut menu = menu.gap().pin_the_rest().item('Q', "Back", None);
    let backdrop = |screen: &mut Screen| {
        let body = chrome(screen, TITLE, "{Enter} Watch   {Q} Back");
        viewer::film(screen, body, games.len() + 2)
    };
    while let Some(game) = menu.run(term, backdrop).await? {
        watch(term, game.host, game.game).await?;
    }
    Ok(())
}

/// Shows a game of the host's door, unless that would give today's challenge away.
pub async fn watch(term: &mut Terminal, host: &dyn Host, game: i64) -> Result<(), Ended> {
    let replay = match host.replay(game).await {
        Ok(Some(replay)) => replay,
        Ok(None) => return message(term, "There is no replay of that game.").await,
        Err(why) => return message(term, &format!("The replay cannot be read: {why}.")).await,
    };
    let today = host.now().date_naive();
    if replay.table.leaderboard_on(today).as_ref() == Some(&replay.leaderboard)
        && !arcade::has_played(today, host).await
    {
        let why = "That is today's challenge. Watch it after your own try, or tomorrow.";
        return message(term, why).await;
    }
    show(term, &replay).await
}

/// Plays a game on the screen. A plain terminal is told how it went.
pub async fn show(term: &mut Terminal, replay: &Replay) -> Result<(), Ended> {
    let (recording, playback) = match replay.start() {
        Ok(both) => both,
        Err(why) => return message(term, &format!("The replay cannot be shown: {why}.")).await,
    };
    if term.needs_lines() {
        // This plays the whole game through, which for a long one would hold up other callers.
        let (replay, width) = (replay.clone(), term.line_width());
        let telling = spawn_blocking(move || tell(&replay, playback, recording.length(), width));
        let lines = telling.await.unwrap_or_default();
        return pages(term, "Replay", |_| lines.clone()).await;
    }
    viewer::run(term, replay, &recording, playback).await
}
