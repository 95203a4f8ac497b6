//! This week's boards and the hall of fame.

use kit::widgets::{Align, BODY, Table, message, pages, scores};
use kit::{
    Color, Crown, DoorInfo, Ended, Host, HostError, Line, Period, Query, Standing, Style, Terminal,
    Week,
};

use super::THEME;
use crate::node::{Call, Services};
use crate::server::Settings;
use crate::store::standings;

/// How many weeks of each door the hall of fame goes back.
const HALL_WEEKS: usize = 104;

pub(super) async fn this_week(
    call: &Call,
    term: &mut Terminal,
    settings: &Settings,
) -> Result<(), Ended> {
    let week = settings.config.calendar.week();
    let lines = async {
        let mut lines = Vec::new();
        for door in settings.doors_on(call.node.id()) {
            let host = Services::new(&call.server, &call.visitor, door);
            let query = Query {
                period: Period::Week(week),
                board: None,
                top: door.top_scores,
            };
            let (table, winners) = (
                host.standings(query).await?,
                host.winners(week.previous()).await?,
            );
            let mut part = vec![Line::new(door.info.theme.key(), door.info.title)];
            part.extend(scores::weekly(door.info, week, &table, &winners));
            append_whole(&mut lines, part);
        }
        Ok(lines)
    };
    show(term, "This week's scores", lines.await).await
}

/// Adds `part` after a gap, or on a new page if it would be cut in two.
fn append_whole(lines: &mut Vec<Line>, part: Vec<Line>) {
    let room = lines.len().next_multiple_of(BODY.height) - lines.len();
    let gap = if part.len() + 2 > room { room } else { 2 };
    lines.resize(lines.len() + gap, Line::default());
    lines.extend(part);
}

pub(super) async fn hall_of_fame(
    call: &Call,
    term: &mut Terminal,
    settings: &Settings,
) -> Result<(), Ended> {
    let doors: Vec<_> = settings
        .doors_on(call.node.id())
        .iter()
        .map(|door| door.info)
        .collect();
    let week = settings.config.calendar.week();
    let reading = call.server.store.read(move |db| {
        let mut winners = Vec::new();
        for door in doors {
            let past = standings::past_winners(db, door, week, HALL_WEEKS)?;
            winners.extend(past.into_iter().map(|(week, winner)| (week, door, winner)));
        }
        winners.sort_by_key(|&(week, ..)| std::cmp::Reverse(week));
        Ok(winners)
    });
    let lines = reading.await.map(|winners| hall(week.previous(), &winners));
    show(term, "Hall of fame", lines.map_err(HostError::from)).await
}

fn hall(last_week: Week, winners: &[(Week, &DoorInfo, Standing)]) -> Vec<Line> {
    let mut table = (Table::default().column("Week of", Align::Left, 10))
        .column("Game", Align::Left, 16)
        .column("Winner", Align::Left, 24)
        .column("Score", Align::Right, 9);
    for (week, door, winner) in winners {
        let when = if *week == last_week {
            "Last week".to_owned()
        } else {
            week.to_string()
        };
        let game = if door.scoring.crown == Crown::EachBoard {
            &winner.board
        } else {
            door.short_title
        };
        table.row(vec![
            (Style::NORMAL, when),
            (door.theme.heading(), text::fit(game, 22).to_owned()),
            (
                if *week == last_week {
                    Color::Yellow.ink()
                } else {
                    Style::BOLD
                },
                winner.who(28),
            ),
            (door.theme.key(), door.scoring.show(winner.points)),
        ]);
    }
    let mut lines = table.lines(THEME);
    if winners.is_empty() {
        lines.push(Line::new(
            Style::NORMAL,
            "The first winners are crowned on Monday. One could be you.",
        ));
    }
    lines
}

async fn show(
    term: &mut Terminal,
    title: &str,
    lines: Result<Vec<Line>, HostError>,
) -> Result<(), Ended> {
    match lines {
        Ok(lines) => pages(term, THEME, title, &lines).await,
        Err(error) => message(term, THEME, &format!("The scores cannot be read: {error}.")).await,
    }
}
