//! Score tables, the same in doors, in the lobby and in bulletins.

use chrono::NaiveDate;

use super::replays::{Watchable, listings_to_watch};
use super::{Align, Listing, Table, TableCell, message};
use crate::art::Emblem;
use crate::{
    Color, Crown, DoorInfo, Ended, Host, HostError, Line, Period, Query, Standing, Standings,
    Style, Terminal, Theme, Week, thousands,
};

const NAME_WIDTH: usize = 30;
const LEADERBOARD_WIDTH: usize = 24;
const LONGEST_HEADLINE: usize = 14;
const ALL_TIME_TOP: usize = 15;
/// Gold, silver and bronze.
const MEDALS: [Color; 3] = [Color::Yellow, Color::White, Color::Brown];

/// A table, with the asking player's line added if it is further down.
pub fn table(door: &DoorInfo, standings: &Standings, theme: Theme, width: usize) -> Vec<Line> {
    let scoring = &door.scoring;
    let (rank, indent) = match width {
        ..Table::NARROW => ("#", ""),
        _ => ("Rank", "      "),
    };
    let mut table = Table::default()
        .column(rank, Align::Right, 0)
        .column("Player", Align::Left, 26)
        .flexible()
        .column(scoring.heading, Align::Right, 9);
    // The page says which day a day's table is of.
    let mut days = shown(standings).map(|line| &line.leaderboard);
    let first = days.next();
    let is_one_day = scoring.crown == Crown::MostDays && days.all(|day| Some(day) == first);
    let leaderboard = scoring.leaderboard.filter(|_| !is_one_day);
    if let Some(leaderboard) = leaderboard {
        table = match scoring.crown {
            Crown::EachLeaderboard => table.column(leaderboard, Align::Left, 0).flexible(),
            Crown::Overall | Crown::MostDays => {
                table.column(leaderboard, Align::Right, 0).optional()
            }
        };
    }
    for (at, heading) in scoring.details.iter().enumerate() {
        table = table.column(heading, Align::Right, 0);
        if scoring.deciding_detail() != Some(at) {
            table = table.optional();
        }
    }
    for standing in shown(standings) {
        table.row(row(door, standing, leaderboard.is_some(), theme));
    }
    let mut lines = table.lines(theme, width);
    if standings.top.is_empty() {
        let words = format!("{indent}No scores yet. Be the first!");
        lines.push(Line::new(theme.text, words));
    }
    lines
}

fn shown(standings: &Standings) -> impl Iterator<Item = &Standing> {
    let further_down = standings.own.iter();
    let further_down = further_down.filter(|own| own.rank > standings.top.len());
    standings.top.iter().chain(further_down)
}

/// The games of a table, and of the winners under it, that have replays.
pub fn watchable<'a>(
    host: &'a dyn Host,
    door: &DoorInfo,
    standings: &'a Standings,
    winners: &'a [Standing],
) -> Vec<Watchable<'a>> {
    let place = |line: &Standing| match door.scoring.leaderboard {
        Some(_) if door.scoring.crown == Crown::MostDays => format!("#{}", line.rank),
        Some(kind) => format!("#{}, {kind} {}", line.rank, line.leaderboard),
        None => format!("#{}", line.rank),
    };
    let won = match door.scoring.crown {
        Crown::MostDays => "Won yesterday",
        _ => "Won last week",
    };
    let lines = shown(standings).map(|line| (line, place(line)));
    let lines = lines.chain(winners.iter().map(|line| (line, won.to_owned())));
    let games = lines.filter_map(|(line, remark)| Watchable::new(host, door, line, remark));
    games.collect()
}

fn row(
    door: &DoorInfo,
    standing: &Standing,
    with_leaderboard: bool,
    theme: Theme,
) -> Vec<TableCell> {
    let style = |style| if standing.own { theme.bar } else { style };
    let cell = |ink, text: String| TableCell::from((style(ink), text));
    let medal = MEDALS.get(standing.rank.saturating_sub(1));
    let name = medal.map_or(theme.text, |_| theme.strong);
    let mut cells = vec![
        cell(
            medal.map_or(theme.text, |medal| medal.ink()),
            format!("{}.", standing.rank),
        ),
        TableCell::name(style(name), &standing.name, standing.tag.as_deref()),
        cell(theme.key, door.scoring.show(standing.points)),
    ];
    if with_leaderboard {
        // Like a player's name, it is cut without an ellipsis. This is also the weekly table of
        // `doorsrv scores` and of the bulletins, whose text has to stay as scripts know it.
        let name = text::fit(&standing.leaderboard, LEADERBOARD_WIDTH);
        cells.push(TableCell::name(style(theme.text), name, None));
    }
    let details = (0..door.scoring.details.len()).map(|index| standing.details.get(index));
    cells.extend(
        details.map(|figure| cell(theme.text, figure.map_or(String::new(), |&n| thousands(n)))),
    );
    cells
}

/// The table of [`Query::current`] and the winners of the one before it, as bulletins and commands
/// print them.
pub fn weekly(
    door: &DoorInfo,
    day: NaiveDate,
    standings: &Standings,
    winners: &[Standing],
) -> Vec<Line> {
    let mut lines = vec![
        Line::new(Style::BOLD, weekly_caption(door, day)),
        Line::default(),
    ];
    lines.extend(table(door, standings, door.theme, usize::MAX));
    lines.push(Line::default());
    lines.extend(last_winners(door, winners, door.theme));
    lines
}

fn weekly_caption(door: &DoorInfo, day: NaiveDate) -> String {
    match door.scoring.crown {
        Crown::MostDays => format!("Top Scores for {}", day.format("%A %-d %B %Y")),
        _ => format!("Top Scores for the week of {}", Week::of(day).in_words()),
    }
}

fn last_winners(door: &DoorInfo, winners: &[Standing], theme: Theme) -> Vec<Line> {
    let label = match (door.scoring.crown, door.mode_name()) {
        (Crown::MostDays, _) => "Yesterday's winner: ",
        (_, Some(_)) => "Last week's winner: ",
        _ => "Last week's top scorer: ",
    };
    let mut lines = Vec::new();
    for winner in winners {
        if door.scoring.crown == Crown::EachLeaderboard {
            lines.push(Line::new(theme.heading, text::fit(&winner.leaderboard, 70)));
        }
        let line = Line::new(theme.text, label)
            .then(Color::Yellow.ink(), winner.who(NAME_WIDTH))
            .then(theme.text, " with ")
            .then(
                theme.key,
                door.scoring.show_result(winner.points, &winner.details),
            );
        lines.push(line);
    }
    if winners.is_empty() {
        lines.push(Line::new(theme.text, format!("{label}nobody")));
    }
    lines
}

/// The table of [`Query::current`], and the winners of the one before it.
pub fn weekly_listing(
    door: &DoorInfo,
    day: NaiveDate,
    (standings, winners): &(Standings, Vec<Standing>),
    theme: Theme,
    width: usize,
) -> Listing {
    Listing {
        caption: weekly_caption(door, day),
        foot: last_winners(door, winners, theme),
        ..listing(door, standings, theme, width)
    }
}

fn listing(door: &DoorInfo, standings: &Standings, theme: Theme, width: usize) -> Listing {
    Listing {
        title: door.title.to_string(),
        headline: headline(door).to_uppercase(),
        emblem: Emblem::Trophy,
        theme,
        caption: String::new(),
        table: table(door, standings, theme, width),
        foot: Vec::new(),
    }
}

/// The door's title if that is short and plain enough for large letters, or else its name.
/// A mode's is its own name, under which the frame gives the title.
fn headline(door: &DoorInfo) -> &str {
    let title = &door.short_title;
    let is_plain = title
        .chars()
        .all(|ch| ch.is_ascii_alphanumeric() || " -".contains(ch));
    match door.mode_name() {
        Some(mode) => mode,
        None if is_plain && title.len() <= LONGEST_HEADLINE => title,
        None => &door.name,
    }
}

/// Shows this week's scores and last week's winners, for a door or a mode. A daily table shows
/// today's and yesterday's.
pub async fn show_weekly(
    term: &mut Terminal,
    host: &dyn Host,
    door: &DoorInfo,
) -> Result<(), Ended> {
    let (day, theme) = (host.now().date_naive(), term.theme());
    let reading = async {
        let winners = match Query::yesterdays_winner(door, day) {
            Some(query) => host.standings(query).await?.top,
            None => {
                let last_week = Week::of(day).previous();
                host.winners(last_week, door.mode_name()).await?
            }
        };
        let query = Query::current(door, day, host.top_scores());
        Ok((host.standings(query).await?, winners))
    };
    match reading.await {
        Ok(scores) => {
            let lay_out = |width| vec![weekly_listing(door, day, &scores, theme, width)];
            let games = [watchable(host, door, &scores.0, &scores.1)];
            listings_to_watch(term, &door.title, host.score_art(), lay_out, &games).await
        }
        Err(error) => unreadable(term, &error).await,
    }
}

/// Shows the best scores of all time.
pub async fn show_all_time(
    term: &mut Terminal,
    host: &dyn Host,
    door: &DoorInfo,
) -> Result<(), Ended> {
    let (top, theme) = (host.top_scores().max(ALL_TIME_TOP), term.theme());
    match host.standings(Query::of(door, Period::AllTime, top)).await {
        Ok(standings) => {
            let lay_out = |width| {
                vec![Listing {
                    headline: "ALL TIME".to_owned(),
                    caption: "All-time high scores".to_owned(),
                    ..listing(door, &standings, theme, width)
                }]
            };
            let games = [watchable(host, door, &standings, &[])];
            listings_to_watch(term, &door.title, host.score_art(), lay_out, &games).await
        }
        Err(error) => unreadable(term, &error).await,
    }
}

/// Says why scores could not be read.
pub async fn unreadable(term: &mut Terminal, error: &HostError) -> Result<(), Ended> {
    message(term, &format!("The scores cannot be read: {error}.")).await
}
