//! This week's leaderboards and the hall of fame.

use std::sync::Arc;

use kit::widgets::{Align, BODY, Table, scores};
use kit::{Color, Crown, DoorInfo, Line, Standing, Standings, Style, Week};

use super::THEME;

/// One door's leaderboard for a week, and the winners of the week before.
pub type Weekly = (Arc<DoorInfo>, (Standings, Vec<Standing>));
pub type PastWinner = (Week, Arc<DoorInfo>, Standing);

pub fn this_week(week: Week, doors: &[Weekly]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (door, (table, winners)) in doors {
        let mut part = vec![Line::new(door.theme.key(), &*door.title)];
        part.extend(scores::weekly(door, week, table, winners));
        append_whole(&mut lines, part);
    }
    lines
}

/// Adds `part` after a gap, or on a new page if it would be cut in two.
fn append_whole(lines: &mut Vec<Line>, part: Vec<Line>) {
    let room = lines.len().next_multiple_of(BODY.height) - lines.len();
    let gap = if part.len() + 2 > room { room } else { 2 };
    lines.resize(lines.len() + gap, Line::default());
    lines.extend(part);
}

pub fn hall_of_fame(last_week: Week, winners: &[PastWinner]) -> Vec<Line> {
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
        let game = if door.scoring.crown == Crown::EachLeaderboard {
            &*winner.leaderboard
        } else {
            &door.short_title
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
