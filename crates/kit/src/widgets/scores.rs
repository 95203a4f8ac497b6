//! Score tables, the same in doors, in the lobby and in bulletins.

use super::{Align, Table, message, pages};
use crate::{
    Color, Crown, DoorInfo, Ended, Host, HostError, Line, Period, Query, Standing, Standings,
    Style, Terminal, Theme, Week, thousands,
};

const NAME_WIDTH: usize = 30;
const LEADERBOARD_WIDTH: usize = 24;
const ALL_TIME_TOP: usize = 15;
/// Gold, silver and bronze.
const MEDALS: [Color; 3] = [Color::Yellow, Color::White, Color::Brown];

/// A table, with the asking player's line added if it is further down.
pub fn table(door: &DoorInfo, standings: &Standings) -> Vec<Line> {
    let scoring = &door.scoring;
    let mut table = Table::default()
        .column("Rank", Align::Right, 0)
        .column("Player", Align::Left, 26)
        .column("Score", Align::Right, 9);
    if let Some(leaderboard) = scoring.leaderboard {
        let align = if scoring.crown == Crown::EachLeaderboard {
            Align::Left
        } else {
            Align::Right
        };
        table = table.column(leaderboard, align, 0);
    }
    for heading in scoring.details {
        table = table.column(heading, Align::Right, 0);
    }
    let further_down = standings
        .own
        .iter()
        .filter(|own| own.rank > standings.top.len());
    for standing in standings.top.iter().chain(further_down) {
        table.row(row(door, standing));
    }
    let mut lines = table.lines(door.theme);
    if standings.top.is_empty() {
        lines.push(Line::new(
            Style::NORMAL,
            "      No scores yet. Be the first!",
        ));
    }
    lines
}

fn row(door: &DoorInfo, standing: &Standing) -> Vec<(Style, String)> {
    let style = |color: Color| {
        if standing.own {
            door.theme.bar()
        } else {
            color.ink()
        }
    };
    let medal = MEDALS.get(standing.rank.saturating_sub(1)).copied();
    let mut cells = vec![
        (
            style(medal.unwrap_or(Color::Gray)),
            format!("{}.", standing.rank),
        ),
        (
            style(medal.map_or(Color::Gray, |_| Color::White)),
            standing.who(NAME_WIDTH),
        ),
        (style(door.theme.accent), door.scoring.show(standing.points)),
    ];
    if door.scoring.leaderboard.is_some() {
        cells.push((
            style(Color::Gray),
            text::fit(&standing.leaderboard, LEADERBOARD_WIDTH).to_owned(),
        ));
    }
    let details = (0..door.scoring.details.len()).map(|index| standing.details.get(index));
    cells.extend(details.map(|figure| {
        (
            style(Color::Gray),
            figure.map_or(String::new(), |&n| thousands(n)),
        )
    }));
    cells
}

/// A week's table, and the winners of the week before it.
pub fn weekly(
    door: &DoorInfo,
    week: Week,
    standings: &Standings,
    winners: &[Standing],
) -> Vec<Line> {
    let heading = Line::new(
        Style::BOLD,
        format!("Top Scores for the week of {}", week.in_words()),
    );
    let mut lines = vec![heading, Line::default()];
    lines.extend(table(door, standings));
    lines.push(Line::default());
    let label = "Last week's top scorer: ";
    for winner in winners {
        if door.scoring.crown == Crown::EachLeaderboard {
            lines.push(Line::new(
                door.theme.heading(),
                text::fit(&winner.leaderboard, 70),
            ));
        }
        let line = Line::new(Style::NORMAL, label)
            .then(Color::Yellow.ink(), winner.who(NAME_WIDTH))
            .then(Style::NORMAL, " with ")
            .then(door.theme.key(), door.scoring.show(winner.points));
        lines.push(line);
    }
    if winners.is_empty() {
        lines.push(Line::new(Style::NORMAL, format!("{label}nobody")));
    }
    lines
}

/// Shows this week's scores, and last week's winners.
pub async fn show_weekly(
    term: &mut Terminal,
    host: &dyn Host,
    door: &DoorInfo,
) -> Result<(), Ended> {
    let week = Week::at(host.now());
    let lines = async {
        let standings = host
            .standings(Query::new(Period::Week(week), host.top_scores()))
            .await?;
        let winners = host.winners(week.previous()).await?;
        Ok(weekly(door, week, &standings, &winners))
    };
    show(term, door.theme, &door.title, lines.await).await
}

/// Shows the best scores of all time.
pub async fn show_all_time(
    term: &mut Terminal,
    host: &dyn Host,
    door: &DoorInfo,
) -> Result<(), Ended> {
    let top = host.top_scores().max(ALL_TIME_TOP);
    let standings = host.standings(Query::new(Period::AllTime, top)).await;
    let heading = vec![
        Line::new(Style::BOLD, "All-time high scores"),
        Line::default(),
    ];
    let lines = standings.map(|standings| [heading, table(door, &standings)].concat());
    show(term, door.theme, &door.title, lines).await
}

/// Shows pages of scores, or why they could not be read.
pub async fn show(
    term: &mut Terminal,
    theme: Theme,
    title: &str,
    lines: Result<Vec<Line>, HostError>,
) -> Result<(), Ended> {
    match lines {
        Ok(lines) => pages(term, theme, title, &lines).await,
        Err(error) => message(term, theme, &format!("The scores cannot be read: {error}.")).await,
    }
}
