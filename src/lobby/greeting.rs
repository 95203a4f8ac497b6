//! The few words with which the board greets a player whom it remembers.

use std::time::Duration;

use kit::art::{self, Emblem};
use kit::widgets::{banner, hints, one_key, plain_heading, prompt, say, title_bar};
use kit::{Ended, Event, Key, Line, Screen, Terminal, Theme};
use tokio::time::Instant;

use crate::chronicle::{self, Report};
use crate::greeting::{Greeting, Overtaken};

/// The call goes on by itself after this.
const TIME: Duration = Duration::from_secs(15);
const NAME_WIDTH: usize = 30;
/// Of crowns and of lost places, only so many are spelt out.
const MOST_OF_A_KIND: usize = 3;
const WIDEST: usize = 72;

/// All that the page shows.
pub struct Page<'a> {
    pub name: &'a str,
    pub greeting: &'a Greeting,
    /// What waits in the doors.
    pub reminders: &'a [String],
    /// What others have done lately.
    pub news: &'a [Report],
}

/// Where the caller asked to go before going on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detour {
    News,
    People,
}

pub async fn show(term: &mut Terminal, page: &Page<'_>) -> Result<Option<Detour>, Ended> {
    let (title, deadline) = (
        format!("Welcome back, {}", page.name),
        Instant::now() + TIME,
    );
    let key = if term.needs_lines() {
        plain_heading(term, &title);
        page.lines(term.theme())
            .iter()
            .for_each(|line| say(term, &line.text()));
        prompt(term, "\n! for news, @ for people, or Enter to go on.");
        let key = tokio::time::timeout_at(deadline, one_key(term))
            .await
            .ok()
            .transpose()?;
        term.print("\n");
        key
    } else {
        loop {
            draw(term.new_screen(), page);
            match term.next(Some(deadline)).await? {
                Event::Key(key) => break Some(key),
                Event::Deadline => break None,
                Event::Redraw => {}
            }
        }
    };
    Ok(match key {
        Some(Key::Char('!')) => Some(Detour::News),
        Some(Key::Char('@')) => Some(Detour::People),
        _ => None,
    })
}

fn draw(screen: &mut Screen, page: &Page) {
    title_bar(screen, &format!("Welcome back · {}", page.name));
    let (theme, area) = (screen.theme(), screen.area());
    screen.button(area, Key::Enter);
    let area = hints(screen, "{Enter} Go on   {!} News   {@} People");
    let wrapped = |width| {
        Vec::from_iter(
            page.lines(theme)
                .iter()
                .flat_map(|line| hang(line, theme, width)),
        )
    };
    let width = area.width.min(WIDEST);
    let (mut lines, mut inside) = (wrapped(width - 4), area.inset(1, 0));
    if lines.len() + 2 <= area.height {
        let spare = area.height - lines.len() - 2;
        let margin = usize::from(spare >= Emblem::ROWS + 3);
        let sky_rows = if spare >= Emblem::ROWS {
            Emblem::ROWS + margin
        } else {
            0
        };
        let (sky, panel) = area
            .middle(area.width, sky_rows + lines.len() + 2 + 2 * margin)
            .split_top(sky_rows);
        let (words, emblem) = page.headline();
        banner(screen, sky.split_top(Emblem::ROWS).0, words, emblem);
        let panel = panel.middle(width, panel.height);
        art::panel(screen, panel, page.name);
        screen.button(panel, Key::Enter);
        inside = panel.inset(2, 1 + margin);
    } else {
        lines = wrapped(inside.width);
        lines.retain(|line| line.width() > 0);
    }
    for (y, line) in (inside.y..inside.bottom()).zip(&lines) {
        screen.line(inside.x, y, line);
    }
}

/// Wraps a sentence beside a bullet.
fn hang(line: &Line, theme: Theme, width: usize) -> Vec<Line> {
    if line.width() == 0 {
        return vec![Line::default()];
    }
    let rows = line.wrap(width - 2).into_iter().enumerate();
    let marked = |(index, row): (usize, Line)| {
        let mark = (
            theme.highlight(),
            if index == 0 { "■ " } else { "  " }.to_owned(),
        );
        Line([vec![mark], row.0].concat())
    };
    rows.map(marked).collect()
}

impl Page<'_> {
    fn headline(&self) -> (&'static str, Emblem) {
        match self.greeting {
            Greeting { crowns, .. } if !crowns.is_empty() => ("WINNER", Emblem::Crown),
            Greeting { badges, .. } if !badges.is_empty() => ("BRAVO", Emblem::Trophy),
            _ => ("HELLO", Emblem::Telephone),
        }
    }

    /// What matters most comes first, since a low window loses the end.
    fn lines(&self, theme: Theme) -> Vec<Line> {
        let (greeting, plain) = (self.greeting, |words: &str| Line::new(theme.text, words));
        let mut lines = Vec::new();
        for (door, won) in greeting.crowns.iter().take(MOST_OF_A_KIND) {
            let line =
                plain("You won ").then(theme.heading, chronicle::place(door, &won.leaderboard));
            lines.push(
                line.then(theme.text, " last week, with ")
                    .then(
                        theme.key,
                        door.scoring.show_result(won.points, &won.details),
                    )
                    .then(theme.text, "!"),
            );
        }
        if greeting.crowns.len() > MOST_OF_A_KIND {
            lines.push(plain(&format!(
                "That makes {} crowns in one week.",
                greeting.crowns.len()
            )));
        }
        for (door, overtaken) in greeting.overtaken.iter().take(MOST_OF_A_KIND) {
            let place =
                chronicle::place(door, overtaken.leaderboard.as_deref().unwrap_or_default());
            let line = passers(overtaken, theme)
                .then(theme.text, " overtook you in ")
                .then(theme.heading, place);
            lines.push(
                line.then(theme.text, ". You are at rank ")
                    .then(theme.key, overtaken.rank.to_string())
                    .then(theme.text, "."),
            );
        }
        lines.extend(self.reminders.iter().map(|reminder| plain(reminder)));
        lines.push(match greeting.streak.days {
            ..=1 => plain("Call again tomorrow to start a streak."),
            days => plain("You have called ")
                .then(theme.key, format!("{days} days"))
                .then(theme.text, " in a row."),
        });
        let titles = Vec::from_iter(greeting.badges.iter().map(|badge| badge.title));
        match &greeting.badges[..] {
            [] => {}
            [badge] => lines.push(
                plain("New badge: ")
                    .then(theme.key, badge.title)
                    .then(theme.faint, format!(" ({})", badge.goal)),
            ),
            _ => lines.push(plain("New badges: ").then(theme.key, titles.join(", "))),
        }
        if !self.news.is_empty() {
            lines.push(Line::default());
            lines.extend(self.news.iter().map(|report| report.line(theme)));
        }
        lines
    }
}

fn passers(overtaken: &Overtaken, theme: Theme) -> Line {
    let name = |index: usize| {
        overtaken
            .by
            .get(index)
            .map(|person| person.who(NAME_WIDTH))
            .unwrap_or_default()
    };
    let line = Line::new(theme.strong, name(0));
    match overtaken.by.len() {
        ..=1 => line,
        2 => line.then(theme.text, " and ").then(theme.strong, name(1)),
        _ => line.then(theme.text, " and others"),
    }
}
