//! The daily challenge: one seed for everyone, and one ranked try for each player.

use chrono::NaiveDate;

use super::{Deal, Leader, Stakes, calendar};
use crate::replay::Recording;
use crate::widgets::{Menu, chrome, message, scores};
use crate::{
    Change, DoorInfo, Ended, Host, HostError, Line, PlayerKind, Query, Rect, Screen, Standings,
    Terminal, art,
};

/// The days on which the player last began and last ended a ranked try.
const BEGAN: &str = "daily/began";
const ENDED: &str = "daily/ended";
/// How far down today's table a game with a replay is looked for, and how much of it is shown.
const LINES: usize = 5;
const PANEL_WIDTH: usize = 64;
const MENU_WIDTH: usize = 28;

/// Where a player stands with today's challenge.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// A guest could rehearse for an account, so gets no look at it.
    Barred,
    Waiting,
    /// It is going on in another call, or was cut short by a crash.
    Begun,
    Ended,
}

impl Turn {
    async fn on(day: NaiveDate, host: &dyn Host) -> Result<Self, HostError> {
        let mark = Some(mark(day));
        Ok(if host.player().kind == PlayerKind::Guest {
            Self::Barred
        } else if host.load(ENDED).await? == mark {
            Self::Ended
        } else if host.load(BEGAN).await? == mark {
            Self::Begun
        } else {
            Self::Waiting
        })
    }

    fn words(self) -> &'static str {
        match self {
            Self::Barred => "Log in or sign up to take part.",
            Self::Waiting => "You have one ranked try.",
            Self::Begun | Self::Ended => "You have had today's try.",
        }
    }
}

fn mark(day: NaiveDate) -> Vec<u8> {
    day.to_string().into_bytes()
}

/// Whether the player may see games of that day's challenge without gaining by it.
pub(in crate::widgets) async fn has_played(day: NaiveDate, host: &dyn Host) -> bool {
    Turn::on(day, host).await == Ok(Turn::Ended)
}

/// For [`crate::Door::reminder`].
pub async fn reminder(door: &DoorInfo, daily: &DoorInfo, host: &dyn Host) -> Option<String> {
    let today = host.now().date_naive();
    if Turn::on(today, host).await != Ok(Turn::Waiting) {
        return None;
    }
    let standings = host.standings(Query::current(daily, today, 1)).await.ok()?;
    let waiting = format!("Today's {} challenge is waiting", door.short_title);
    Some(match standings.top.first() {
        Some(leader) => {
            let points = daily.scoring.show(leader.points);
            format!("{waiting}: {} leads with {points}.", leader.who(30))
        }
        None => format!("{waiting}."),
    })
}

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Scores,
    Back,
}

/// Shows today's challenge. Returns a game of it, or `None` if the caller goes back.
pub(super) async fn page(
    term: &mut Terminal,
    host: &dyn Host,
    table: &DoorInfo,
    blurb: &str,
) -> Result<Option<Deal>, Ended> {
    loop {
        let today = host.now().date_naive();
        let reading = async {
            let standings = host.standings(Query::current(table, today, LINES)).await?;
            Ok((Turn::on(today, host).await?, standings))
        };
        let (turn, standings) = match reading.await {
            Ok(both) => both,
            Err(error) => return scores::unreadable(term, &error).await.map(|()| None),
        };
        let menu = Menu::new(&*table.title).intro(format!("{blurb} {}", turn.words()));
        let (menu, rows) = match turn {
            Turn::Waiting => (menu.item('P', "Play your ranked try", Choice::Play), 3),
            Turn::Ended => (menu.item('P', "Play again, unranked", Choice::Play), 3),
            Turn::Barred | Turn::Begun => (menu, 2),
        };
        let backdrop = |screen: &mut Screen| {
            let body = chrome(screen, &table.title, "{Enter} Go   {Q} Back");
            let (above, menu) = body.split_bottom(rows);
            draw(
                screen,
                above,
                today,
                [blurb, turn.words()],
                table,
                &standings,
            );
            menu.middle(MENU_WIDTH, rows)
        };
        let mut menu =
            menu.item('S', "Today's scores", Choice::Scores)
                .item('Q', "Back", Choice::Back);
        match menu.run(term, backdrop).await? {
            Choice::Back => return Ok(None),
            Choice::Scores => scores::show_weekly(term, host, table).await?,
            Choice::Play => match term
                .wait_for("One moment...", deal(host, table, turn))
                .await
            {
                Ok(Some(deal)) => return Ok(Some(deal)),
                Ok(None) => {}
                Err(why) => message(term, &format!("The challenge cannot start: {why}.")).await?,
            },
        }
    }
}

/// The words get their rows first, then the leader's line, then the banner, then more of the table.
fn draw(
    screen: &mut Screen,
    area: Rect,
    today: NaiveDate,
    [blurb, turn]: [&str; 2],
    table: &DoorInfo,
    standings: &Standings,
) {
    let (theme, column) = (screen.theme(), area.middle(PANEL_WIDTH, area.height));
    let words = [Line::new(theme.text, blurb), Line::new(theme.key, turn)];
    let words = Vec::from_iter(words.iter().flat_map(|line| line.wrap(column.width)));
    let (above, foot) = column.split_bottom(words.len() + usize::from(area.height > 9));
    screen.paragraphs(foot, &words);
    let banner_rows = match above.height {
        11.. => calendar::ROWS + 1,
        _ => 1,
    };
    calendar::banner(screen, area.split_top(banner_rows).0, today);
    let panel = above.split_top(banner_rows).1;
    let framed = panel.height >= 5;
    let inside = if framed { panel.inset(2, 1) } else { panel };
    let mut head = scores::table(table, standings, theme, inside.width);
    let mut lines = head.split_off(2);
    if standings.top.is_empty() {
        lines = vec![Line::new(theme.strong, "Nobody has scored yet.")];
    } else if lines.len() < inside.height {
        lines.insert(0, head.remove(0));
    } else if standings.own.is_some() {
        // The player's own line goes last.
        let own = standings.own.as_ref().map_or(0, |own| own.rank - 1);
        let (own, last) = (own.min(lines.len() - 1), inside.height.saturating_sub(1));
        lines.swap(own, last.min(own));
    }
    lines.truncate(inside.height);
    let mut place = inside.middle(inside.width, lines.len());
    if framed {
        let frame = panel.middle(panel.width, lines.len() + 4);
        art::panel(screen, frame, &today.format("%A %-d %B").to_string());
        place = frame.middle(inside.width, lines.len());
    }
    screen.paragraphs(place, &lines);
}

/// Spends the player's try, if it is waiting, before anything of the game is shown.
/// `None` if midnight or another call has changed the `offered` turn.
async fn deal(host: &dyn Host, table: &DoorInfo, offered: Turn) -> Result<Option<Deal>, HostError> {
    let busy = || HostError("you are starting it in another call".into());
    let _only_call = host.lock("daily").await?.ok_or_else(busy)?;
    let began = host.now();
    let today = began.date_naive();
    if Turn::on(today, host).await? != offered {
        return Ok(None);
    }
    let seed = host.daily_seed(today).await?;
    let rival = leader(host, table, today).await?.map(Box::new);
    let mut stakes = Stakes::Rematch;
    if offered == Turn::Waiting {
        host.commit(Change::default().put(BEGAN, mark(today)))
            .await?;
        stakes = Stakes::Daily;
    }
    Ok(Some(Deal {
        began,
        seed,
        stakes,
        rival,
    }))
}

/// The best of today's games that has a recording.
async fn leader(
    host: &dyn Host,
    table: &DoorInfo,
    today: NaiveDate,
) -> Result<Option<(Leader, Recording)>, HostError> {
    let standings = host.standings(Query::current(table, today, LINES)).await?;
    let Some(game) = standings.top.iter().find_map(|line| line.replay) else {
        return Ok(None);
    };
    Ok(host.replay(game).await?.and_then(|replay| {
        let recording = Recording::from_bytes(&replay.recording).ok()?;
        let (name, tag) = (replay.name, replay.tag);
        Some((Leader { name, tag }, recording))
    }))
}

/// What goes with the score of a ranked try, or in its place.
pub(super) fn ended(deal: &Deal) -> Change {
    Change::default().put(ENDED, mark(deal.began.date_naive()))
}
