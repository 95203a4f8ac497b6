//! What the sysop's commands print: colour on a terminal, plain text or JSON elsewhere.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use kit::widgets::{Align, Table};
use kit::{Color, Line, Moment, Style, Theme};
use serde::Serialize;

use crate::bulletins::paint;
use crate::problem::Problem;

#[derive(Clone, Copy, clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

/// The output went to something like `head`, which has had enough. That is no failure.
#[derive(Debug, thiserror::Error)]
#[error("nobody is reading the output")]
pub struct ReaderLeft;

fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(ReaderLeft.into()),
        outcome => Ok(outcome?),
    }
}

fn styled(line: &Line, stream: &impl IsTerminal) -> String {
    let wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let text = if wanted && stream.is_terminal() {
        paint(line)
    } else {
        line.text()
    };
    // The rules of tables are the only characters of ours beyond ASCII.
    text.trim_end().replace('─', "-")
}

pub fn line(line: &Line) -> Result<()> {
    print(&styled(line, &io::stdout()))
}

pub fn say(text: impl Into<String>) -> Result<()> {
    line(&Line::new(Style::NORMAL, text))
}

/// `kind: message` on standard error.
pub fn complain(kind: &str, message: &str) {
    let color = if kind == "error" {
        Color::LightRed
    } else {
        Color::Yellow
    };
    let line = Line::new(color.ink(), format!("{kind}: ")).then(Style::NORMAL, message);
    writeln!(io::stderr(), "{}", styled(&line, &io::stderr())).ok();
}

pub fn warn(problems: &[Problem]) {
    (problems.iter()).for_each(|problem| complain("warning", &problem.to_string()));
}

pub fn json(value: &impl Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// Prints `items` as JSON, or as a table whose cells `cells` gives, or says `empty`.
pub fn list<T: Serialize, const N: usize>(
    format: Format,
    items: impl IntoIterator<Item = T>,
    empty: &str,
    headings: [&str; N],
    cells: impl Fn(T) -> [String; N],
) -> Result<()> {
    let items: Vec<T> = items.into_iter().collect();
    if format.json {
        return json(&items);
    }
    if items.is_empty() {
        return say(empty);
    }
    let mut table = headings.iter().fold(Table::default(), |table, heading| {
        table.column(heading, Align::Left, 0)
    });
    for item in items {
        table.row(cells(item).map(|cell| (Style::NORMAL, cell)).to_vec());
    }
    table
        .lines(Theme::BOARD, usize::MAX)
        .iter()
        .try_for_each(line)
}

/// To the minute, on the board's clock.
pub fn time(moment: Moment) -> String {
    moment.format("%Y-%m-%d %H:%M").to_string()
}

/// The value, or a dash.
pub fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}
