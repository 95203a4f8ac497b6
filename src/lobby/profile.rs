//! A player's page: bests, crowns, a chart of their weeks, and badges.

use kit::art::{self, Emblem};
use kit::widgets::{banner, pages_within};
use kit::{Color, Ended, Line, Look, Rect, Screen, Style, Terminal, Theme, Week, thousands};

use super::scenery;
use crate::badges::{Progress, State};
use crate::career::{Career, DoorCareer};
use crate::clock::Calendar;
use crate::ids::Person;

const CHART_WEEKS: usize = 12;
const CHART_ROWS: usize = 4;
/// The chart's width, with two columns for each week and one between.
const CHART_WIDTH: usize = 3 * CHART_WEEKS - 1;
/// From this width the chart stands beside the bests.
const TWO_COLUMNS: usize = 72;
/// A lower page has no headline.
const HEADED_ROWS: usize = 18;

pub struct Profile {
    pub person: Person,
    pub career: Career,
    pub badges: Vec<Progress>,
    /// The caller's own page also says what is still to be earned.
    pub is_own: bool,
}

pub async fn show(
    term: &mut Terminal,
    calendar: &Calendar,
    profile: &Profile,
) -> Result<(), Ended> {
    let (theme, look) = (term.theme(), term.look());
    let headed = |screen: &mut Screen, body: Rect| {
        if body.height < HEADED_ROWS {
            return body;
        }
        let (sky, rest) =
            Rect::new(body.x, body.y - 1, body.width, body.height + 1).split_top(Emblem::ROWS);
        let name = &profile.person.name;
        match profile.career.crowns().next() {
            Some(_) if art::can_letter(name) => banner(screen, sky, name, Emblem::Crown),
            _ => scenery::name(screen, sky, name),
        }
        rest
    };
    let lines = |width| profile.lines(calendar, theme, look, width);
    pages_within(term, &profile.person.who(40), lines, headed)
        .await
        .map(drop)
}

impl Profile {
    fn lines(&self, calendar: &Calendar, theme: Theme, look: Look, width: usize) -> Vec<Line> {
        let heading = |words: String| Line::new(theme.highlight(), "■ ").then(theme.heading, words);
        let mut lines = self.summary(calendar, theme).wrap(width);
        let beside = width >= TWO_COLUMNS;
        let bests_width = if beside {
            width - CHART_WIDTH - 3
        } else {
            width
        };
        let bests = [
            vec![heading("Bests and crowns".into())],
            self.bests(theme, bests_width),
        ]
        .concat();
        let chart = [
            vec![heading("Games each week".into())],
            self.chart(calendar.week(), theme, width),
        ]
        .concat();
        lines.push(Line::default());
        if beside {
            lines.extend(side_by_side(bests, bests_width + 3, chart));
        } else {
            lines.extend([bests, vec![Line::default()], chart].concat());
        }
        let (open, earned): (Vec<_>, Vec<_>) = self
            .badges
            .iter()
            .partition(|badge| badge.state == State::Open);
        lines.extend([
            Line::default(),
            heading(format!("Badges: {} of {}", earned.len(), self.badges.len())),
        ]);
        lines.extend(ribbons(&earned, look, width));
        if self.is_own && !open.is_empty() {
            lines.extend([Line::default(), heading("Still to earn".into())]);
            lines.extend(
                nearest_first(open)
                    .into_iter()
                    .flat_map(|badge| goal(badge, theme, width)),
            );
        }
        lines
    }

    fn summary(&self, calendar: &Calendar, theme: Theme) -> Line {
        let joined = calendar.at_second(self.career.joined).format("%-d %B %Y");
        let line = Line::new(theme.strong, self.person.who(40))
            .then(theme.text, format!(", here since {joined}."));
        let Some(streak) = self.career.streak.filter(|streak| streak.best > 1) else {
            return line;
        };
        let running = streak.running(calendar.now().date_naive());
        (line
            .then(theme.text, " Streak: ")
            .then(theme.key, running.to_string()))
        .then(theme.text, format!(", at best {}.", streak.best))
    }

    fn bests(&self, theme: Theme, width: usize) -> Vec<Line> {
        const CROWNS: usize = " 10 crowns".len();
        let line = |(index, own): (usize, &DoorCareer)| {
            let best = own.door.scoring.show(own.best);
            let crowns = match own.crowns.len() {
                0 => String::new(),
                1 => "1 crown".to_owned(),
                count => format!("{count} crowns"),
            };
            let room = width.min(44).saturating_sub(best.len() + CROWNS + 1);
            let title = format!("{:room$} ", text::shorten(&own.door.short_title, room));
            let line = Line::new(scenery::paint(index).bright().ink(), title).then(theme.key, best);
            line.then(theme.strong, format!(" {}", text::fit(&crowns, CROWNS - 1)))
        };
        let mut lines = Vec::from_iter(self.career.doors.iter().enumerate().map(line));
        if lines.is_empty() {
            lines.push(Line::new(theme.faint, "No ranked game yet."));
        }
        lines
    }

    /// A bar for each of the latest weeks. One in which the player won a crown is gold.
    fn chart(&self, this_week: Week, theme: Theme, width: usize) -> Vec<Line> {
        let weeks = std::iter::successors(Some(this_week), |week| Some(week.previous()));
        let mut weeks = Vec::from_iter(weeks.take(CHART_WEEKS.min((width + 1) / 3)));
        weeks.reverse();
        let games =
            |week: &Week| self.career.games_by_week.get(week).copied().unwrap_or(0) as usize;
        let most = weeks.iter().map(games).max().unwrap_or(0);
        let is_crowned = |week: &Week| self.career.crowns_in(*week) > 0;
        let across = |cell: &dyn Fn(&Week) -> (Style, &'static str)| {
            let cells = weeks.iter().map(cell).enumerate();
            cells.fold(Line::default(), |line, (index, (style, cell))| {
                line.then(style, format!("{}{cell}", " ".repeat(index.min(1))))
            })
        };
        let bars = (0..CHART_ROWS).rev().map(|row| {
            across(&|week| {
                let halves = (2 * CHART_ROWS * games(week)).div_ceil(most.max(1));
                let color = if is_crowned(week) {
                    Color::Yellow
                } else {
                    Color::Cyan
                };
                (
                    color.ink(),
                    ["  ", "▄▄", "██"][halves.saturating_sub(2 * row).min(2)],
                )
            })
        });
        let axis = across(&|week| {
            if is_crowned(week) {
                (theme.key, "**")
            } else {
                (theme.border, "──")
            }
        });
        let key = Line::new(theme.faint, format!("Tallest: {most}.  "))
            .then(theme.key, "**")
            .then(theme.faint, " a crown");
        bars.chain([axis]).chain(key.wrap(width)).collect()
    }
}

fn side_by_side(left: Vec<Line>, column: usize, right: Vec<Line>) -> impl Iterator<Item = Line> {
    (0..left.len().max(right.len())).map(move |row| {
        let [left, right] =
            [&left, &right].map(|lines| lines.get(row).cloned().unwrap_or_default());
        let gap = " ".repeat(column.saturating_sub(left.width()));
        Line([left.then(Style::NORMAL, gap).0, right.0].concat())
    })
}

/// The badges' titles on coloured ribbons, as many to a line as fit.
fn ribbons(badges: &[&Progress], look: Look, width: usize) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (index, badge) in badges.iter().enumerate() {
        let color = scenery::paint(index);
        let ribbon = match look.has_color_blocks() {
            true => Line::new(color.ink(), "▐")
                .then(Color::White.on(color), badge.title)
                .then(color.ink(), "▌"),
            false => Line::new(Style::BOLD, format!("[{}] ", badge.title)),
        };
        match lines.last_mut() {
            Some(line) if line.width() + ribbon.width() <= width => line.0.extend(ribbon.0),
            _ => lines.push(ribbon),
        }
    }
    lines
}

fn nearest_first(mut badges: Vec<&Progress>) -> Vec<&Progress> {
    badges.sort_by_key(|badge| -(badge.reached.max(0).saturating_mul(1000) / badge.needed));
    badges
}

fn goal(badge: &Progress, theme: Theme, width: usize) -> Vec<Line> {
    let title = match width {
        TWO_COLUMNS.. => format!("{:16}", badge.title),
        _ => format!("{}: ", badge.title),
    };
    let line = Line::new(theme.strong, title).then(theme.text, badge.goal);
    match badge.reached {
        ..=0 => line.wrap(width),
        reached => line
            .then(theme.faint, format!(" ({} so far)", thousands(reached)))
            .wrap(width),
    }
}
