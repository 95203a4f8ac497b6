//! The daily news: what has happened on the board, in sentences.

use std::cmp::Reverse;
use std::sync::Arc;

use kit::{Crown, DoorInfo, Line, Moment, Theme};
use rusqlite::Connection;

use crate::badges;
use crate::catalog::Doors;
use crate::clock::Calendar;
use crate::ids::PlayerId;
use crate::store::happenings::{self, Happening, Kind};
use crate::store::{SqlResult, players, standings};

const NAME_WIDTH: usize = 40;
/// On a large board, Monday's crowns must not crowd out all else.
const MOST_CROWNS: usize = 12;
/// Badges that a player earns within so many seconds share a sentence.
const TOGETHER: u64 = 60;

/// One sentence of the news.
#[derive(Clone, Debug)]
pub struct Report {
    pub at: Moment,
    /// Whom it is about.
    pub player: PlayerId,
    /// The door's name, if it is about one.
    pub door: Option<String>,
    words: Vec<(Role, String)>,
}

#[derive(Clone, Copy, Debug)]
enum Role {
    Plain,
    Name,
    Place,
    Prize,
}

impl Report {
    pub fn line(&self, theme: Theme) -> Line {
        let style = |role| match role {
            Role::Plain => theme.text,
            Role::Name => theme.strong,
            Role::Place => theme.heading,
            Role::Prize => theme.key,
        };
        Line(
            self.words
                .iter()
                .map(|(role, words)| (style(*role), words.clone()))
                .collect(),
        )
    }

    pub fn text(&self) -> String {
        self.line(Theme::BOARD).text()
    }
}

/// The newest first: of the door called `only`, or of the whole board.
pub fn latest(
    db: &Connection,
    doors: &Doors,
    calendar: &Calendar,
    only: Option<&str>,
    most: u32,
) -> SqlResult<Vec<Report>> {
    let (tables, mut reports) = (doors.ranked().tables(), Vec::new());
    let are_badges_of_one = |a: &Happening, b: &Happening| {
        [a.kind, b.kind] == [Kind::Badge; 2]
            && a.player == b.player
            && a.at.abs_diff(b.at) < TOGETHER
    };
    for together in happenings::latest(db, only, most)?.chunk_by(are_badges_of_one) {
        reports.extend(report(db, doors, &tables, calendar, together)?);
    }
    let (week, mut crowns) = (calendar.week(), Vec::new());
    let is_wanted = |door: &&Arc<DoorInfo>| only.is_none_or(|only| door.door_name() == only);
    for door in tables.iter().filter(is_wanted) {
        if crowns.len() >= MOST_CROWNS {
            break;
        }
        crowns.extend(
            standings::crowned(db, door, week.previous())?
                .into_iter()
                .map(|line| (line.player.id, line.standing))
                .map(|(player, winner)| Report {
                    at: calendar.start_of(week),
                    player,
                    door: Some(door.door_name().to_owned()),
                    words: sentence(
                        "{0} was crowned in {1}, with {2}.",
                        [
                            (Role::Name, winner.who(NAME_WIDTH)),
                            (Role::Place, place(door, &winner.leaderboard)),
                            (
                                Role::Prize,
                                door.scoring.show_result(winner.points, &winner.details),
                            ),
                        ],
                    ),
                }),
        );
    }
    reports.extend(crowns.into_iter().take(MOST_CROWNS));
    reports.sort_by_key(|report| Reverse(report.at));
    reports.truncate(most as usize);
    Ok(reports)
}

/// The reports under a heading for each day, wrapped to `width`.
pub fn by_day(reports: &[Report], theme: Theme, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for of_one_day in reports.chunk_by(|a, b| a.at.date_naive() == b.at.date_naive()) {
        let day = of_one_day[0].at.format("%A, %-d %B").to_string();
        lines.push(Line::new(theme.highlight(), "■ ").then(theme.key, day));
        for report in of_one_day {
            let indented =
                Line([vec![(theme.text, "  ".to_owned())], report.line(theme).0].concat());
            lines.extend(indented.wrap(width));
        }
        lines.push(Line::default());
    }
    if lines.pop().is_none() {
        lines = Line::new(
            theme.text,
            "Nothing has happened yet. Go and make some news.",
        )
        .wrap(width);
    }
    lines
}

/// A door, or in one that crowns each of its leaderboards, that leaderboard.
pub fn place(door: &DoorInfo, leaderboard: &str) -> String {
    match door.scoring.crown {
        Crown::EachLeaderboard if !leaderboard.is_empty() => {
            let mode = door.mode_name().map(|mode| format!(" ({mode})"));
            text::fit(leaderboard, NAME_WIDTH).to_owned() + &mode.unwrap_or_default()
        }
        _ => door.short_title.to_string(),
    }
}

/// For one happening, or for some badges that came `together`. `None` if the door or the badges
/// are no longer there.
fn report(
    db: &Connection,
    doors: &Doors,
    tables: &[Arc<DoorInfo>],
    calendar: &Calendar,
    together: &[Happening],
) -> SqlResult<Option<Report>> {
    let happening = &together[0];
    let name = |id| {
        SqlResult::<_>::Ok(
            players::person(db, id)?.map(|person| (Role::Name, person.who(NAME_WIDTH))),
        )
    };
    let (Some(who), other) = (
        name(happening.player)?,
        happening.other.map(name).transpose()?.flatten(),
    ) else {
        return Ok(None);
    };
    let door = tables.iter().find(|door| door.name == happening.door);
    let words = match (happening.kind, door) {
        (Kind::Joined, _) => Some(sentence("{0} called for the first time.", [who])),
        (Kind::Badge, _) => {
            let titles = together
                .iter()
                .rev()
                .filter_map(|one| badges::title(doors, &one.detail));
            let prize = |titles: &[&str]| (Role::Prize, titles.join(", "));
            match &Vec::from_iter(titles)[..] {
                [] => None,
                [one] => Some(sentence("{0} earned the {1} badge.", [who, prize(&[one])])),
                [first @ .., last] => Some(sentence(
                    "{0} earned the {1} and {2} badges.",
                    [who, prize(first), prize(&[last])],
                )),
            }
        }
        (kind, door) => door.map(|door| {
            let pattern = match (kind, &other) {
                (Kind::Lead, Some(_)) => "{0} took first place from {3} in {1}, with {2}.",
                (Kind::Lead, None) => "{0} set the pace in {1}, with {2}.",
                (_, Some(_)) => "{0} took the all-time record from {3} in {1}, with {2}.",
                (_, None) => "{0} bettered the all-time record in {1}, with {2}.",
            };
            let place = (Role::Place, place(door, &happening.detail));
            let points = (
                Role::Prize,
                door.scoring
                    .show_result(happening.points, &happening.details),
            );
            sentence(pattern, [who, place, points].into_iter().chain(other))
        }),
    };
    Ok(words.map(|words| Report {
        at: calendar.at_second(happening.at),
        player: happening.player,
        door: door.map(|door| door.door_name().to_owned()),
        words,
    }))
}

/// Puts `parts` in the numbered places of a pattern of ours. Nothing in a part is read as a place.
fn sentence(pattern: &str, parts: impl IntoIterator<Item = (Role, String)>) -> Vec<(Role, String)> {
    let parts = Vec::from_iter(parts);
    let piece = |piece: &str| match piece
        .parse()
        .ok()
        .and_then(|number: usize| parts.get(number))
    {
        Some(part) => part.clone(),
        None => (Role::Plain, piece.to_owned()),
    };
    pattern.split(['{', '}']).map(piece).collect()
}
