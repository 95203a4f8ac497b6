//! The first page of a door's matches: its tables, its ratings and its weekly table.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use crate::art::{self, Emblem};
use crate::matches::{Claim, MatchInfo, Matchmaker, Room, Seat, Wish};
use crate::widgets::{Listing, Menu, banner, chrome, instructions, listings, scores};
use crate::{DoorInfo, Ended, Event, Host, Key, Line, Rect, Scoring, Screen, Terminal};

const REFRESH: Duration = Duration::from_secs(1);
const RATINGS: usize = 20;
const PANEL_WIDTH: usize = 68;
/// The choices that follow the tables.
const FIXED: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Sit(Wish),
    Ratings,
    Weekly,
    Instructions,
    Back,
}

/// Shows the tables as they change. Returns where the caller wants to sit, or `None` to go back.
pub(super) async fn choose(
    term: &mut Terminal,
    host: &dyn Host,
    info: &MatchInfo,
) -> Result<Option<Wish>, Ended> {
    loop {
        match pick(term, host, info).await? {
            Choice::Sit(wish) => return Ok(Some(wish)),
            Choice::Ratings => show_ratings(term, host, info).await?,
            Choice::Weekly => scores::show_weekly(term, host, info.table).await?,
            Choice::Instructions => {
                instructions(term, &info.table.title, info.instructions).await?
            }
            Choice::Back => return Ok(None),
        }
    }
}

async fn pick(term: &mut Terminal, host: &dyn Host, info: &MatchInfo) -> Result<Choice, Ended> {
    let (matchmaker, mut under_bar) = (host.matchmaker(), None);
    loop {
        let rooms = matchmaker.tables().await;
        let shown = rooms.as_deref().unwrap_or_default();
        let (mut menu, choices) = menu(shown, info, matchmaker, under_bar);
        let backdrop = |screen: &mut Screen| draw(screen, info, rooms.as_deref());
        let mut area = menu.show(term, backdrop);
        // A list that is being typed at, or that was printed as lines, stands still.
        let next_refresh = |area: Option<Rect>| area.map(|_| Instant::now() + REFRESH);
        let mut deadline = next_refresh(area);
        loop {
            match term.next(deadline).await? {
                Event::Redraw => break,
                Event::Deadline if matchmaker.tables().await != rooms => break,
                Event::Deadline => {}
                Event::Key(Key::Ctrl('z')) => term.suspend().await?,
                Event::Key(key) => {
                    if let Some(choice) = menu.press(key, area) {
                        return Ok(choice);
                    }
                    under_bar = choices.get(menu.position()).copied();
                    area = area.and_then(|_| menu.show(term, backdrop));
                }
            }
            deadline = next_refresh(area);
        }
    }
}

/// Whether a caller who comes now would play in the next match.
pub(super) fn has_seat(room: &Room, info: &MatchInfo) -> bool {
    room.is_waiting() && room.callers().count() < *info.seats.end()
}

/// The callers' names in at most `width` characters.
pub(super) fn callers(room: &Room, width: usize) -> String {
    let each = (width + 2) / room.callers().count().max(1);
    let name = |seat: &Seat| seat.entrant.contestant.who(each.saturating_sub(2));
    Vec::from_iter(room.callers().map(name)).join(", ")
}

/// A table's key is its number, so that it means the same table however the list changes.
fn menu(
    rooms: &[Arc<Room>],
    info: &MatchInfo,
    matchmaker: &dyn Matchmaker,
    under_bar: Option<Choice>,
) -> (Menu<Choice>, Vec<Choice>) {
    let (mut menu, mut choices) = (Menu::new(&*info.table.title), Vec::new());
    let digits = rooms.last().map_or(1, |room| room.table.to_string().len());
    for room in rooms {
        let (join, watch) = (Wish::Join(room.table), Wish::Watch(room.table));
        let free = info.seats.end().saturating_sub(room.callers().count());
        let (verb, wish, remark) = match matchmaker.claim(room) {
            Claim::Seat => ("Rejoin", join, "Your seat is kept".to_owned()),
            Claim::Invitation => ("Join", join, "You are invited".to_owned()),
            Claim::None if has_seat(room, info) => ("Join", join, format!("Room for {free} more")),
            Claim::None if free > 0 => ("Watch", join, "Then play the next".to_owned()),
            Claim::None => ("Watch", watch, "Full".to_owned()),
        };
        let label = |width| format!("{verb} {}", callers(room, width));
        choices.push(Choice::Sit(wish));
        menu = (menu.item(
            format!("{:0digits$}", room.table),
            label(32),
            Choice::Sit(wish),
        ))
        .or_shorter(label(18))
        .detail(remark);
    }
    let fixed: [_; FIXED] = [
        ('O', "Open a table", "Open", Choice::Sit(Wish::Open)),
        ('R', "Ratings", "Ratings", Choice::Ratings),
        ('S', "This week's table", "Scores", Choice::Weekly),
        ('I', "Instructions", "Help", Choice::Instructions),
        ('Q', "Back", "Back", Choice::Back),
    ];
    menu = menu.gap().pin_the_rest();
    for (key, label, shorter, choice) in fixed {
        choices.push(choice);
        menu = menu.item(key, label, choice).or_shorter(shorter);
    }
    // Enter goes to the player's own table, or else to any free seat, or else opens a table.
    let own = rooms
        .iter()
        .position(|room| matchmaker.claim(room) != Claim::None);
    let usual = own.or(rooms.iter().position(|room| has_seat(room, info)));
    let kept = choices.iter().position(|&choice| Some(choice) == under_bar);
    (
        menu.default_item(kept.or(usual).unwrap_or(rooms.len())),
        choices,
    )
}

/// Returns the menu's place.
fn draw(screen: &mut Screen, info: &MatchInfo, rooms: Option<&[Arc<Room>]>) -> Rect {
    let theme = screen.theme();
    let body = chrome(screen, &info.table.title, "{Enter} Go   {Q} Back");
    let tables = rooms.map_or(0, <[_]>::len);
    let rows = FIXED + tables + tables.min(1);
    let state = match rooms {
        None => {
            "Other callers cannot be reached from here, but a computer or a recorded game will play."
        }
        Some([]) => "No table is open. Open one: a computer will play if nobody comes.",
        Some(_) => "Join a table, or open your own.",
    };
    let words = [
        Line::new(theme.strong, info.blurb),
        Line::new(theme.faint, state),
    ];
    let words = Vec::from_iter(words.iter().flat_map(|line| line.wrap(body.width)));
    let framed = rows.min(FIXED + 4) + 2;
    if body.height < framed + words.len() {
        return body.middle(PANEL_WIDTH, body.height);
    }
    let heading = match body.height - framed - words.len() {
        spare if spare >= Emblem::ROWS => Emblem::ROWS,
        spare => spare.min(1),
    };
    let (heading, rest) = body.split_top(heading);
    banner(screen, heading, info.headline, Emblem::Crown);
    let block = rest.middle(rest.width, words.len() + rows + 3);
    screen.paragraphs(block, &words);
    let below = block.split_top(words.len()).1;
    let panel = below.split_bottom(rows + 2).1;
    let panel = panel.middle(if tables > 0 { PANEL_WIDTH } else { 30 }, panel.height);
    art::panel(screen, panel, if tables > 0 { "Tables" } else { "" });
    panel.inset(1, 1)
}

async fn show_ratings(term: &mut Terminal, host: &dyn Host, info: &MatchInfo) -> Result<(), Ended> {
    let ratings = match host.matchmaker().ratings(RATINGS).await {
        Ok(ratings) => ratings,
        Err(error) => return scores::unreadable(term, &error).await,
    };
    let scoring = Scoring {
        heading: "Rating",
        format: |rating| rating.to_string(),
        details: &["Played", "Won"],
        ..Scoring::BEST
    };
    let (table, theme) = (
        DoorInfo {
            scoring,
            ..info.table.clone()
        },
        term.theme(),
    );
    let lay_out = |width| {
        vec![Listing {
            title: table.title.to_string(),
            headline: "RATINGS".to_owned(),
            emblem: Emblem::Crown,
            theme,
            caption: "Ratings".to_owned(),
            table: scores::table(&table, &ratings, theme, width),
            foot: vec![Line::new(
                theme.faint,
                "Only matches between players are rated.",
            )],
        }]
    };
    listings(term, &table.title, host.score_art(), lay_out).await
}
