//! A page of options.

use std::ops::RangeInclusive;

use super::{Entry, Input, Leave, chrome, plain_heading};
use crate::{Ended, Key, Rect, Screen, Style, Terminal, Theme, art};

const PANEL_X: usize = 10;
const PANEL_WIDTH: usize = 60;
const VALUE_X: usize = 40;
const VALUE_WIDTH: usize = 26;

/// How the caller left the page. The fields hold the new values either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Enter.
    Accept,
    /// Esc or `Q`.
    Back,
}

enum Value<'a> {
    Number(&'a mut i64, RangeInclusive<i64>),
    Toggle(&'a mut bool),
    Pick(&'a mut usize, Vec<String>),
    Text(&'a mut String, usize),
}

/// One option, which edits a variable of the door's.
pub struct Field<'a> {
    label: &'a str,
    help: &'a str,
    value: Value<'a>,
}

impl<'a> Field<'a> {
    fn new(label: &'a str, value: Value<'a>) -> Self {
        Self {
            label,
            help: "",
            value,
        }
    }

    pub fn number(label: &'a str, value: &'a mut i64, range: RangeInclusive<i64>) -> Self {
        Self::new(label, Value::Number(value, range))
    }

    pub fn toggle(label: &'a str, value: &'a mut bool) -> Self {
        Self::new(label, Value::Toggle(value))
    }

    /// One of `choices`, by its index.
    pub fn pick(label: &'a str, index: &'a mut usize, choices: &[impl AsRef<str>]) -> Self {
        let choices = choices.iter().map(|choice| choice.as_ref().to_owned());
        Self::new(label, Value::Pick(index, choices.collect()))
    }

    /// Text of at most `max` characters.
    pub fn text(label: &'a str, value: &'a mut String, max: usize) -> Self {
        Self::new(label, Value::Text(value, max))
    }

    /// A sentence or two that shows while the field is chosen.
    #[must_use]
    pub fn help(mut self, help: &'a str) -> Self {
        self.help = help;
        self
    }

    fn shown(&self) -> String {
        match &self.value {
            Value::Number(value, _) => value.to_string(),
            Value::Toggle(on) => if **on { "On" } else { "Off" }.to_owned(),
            Value::Pick(index, choices) => choices.get(**index).cloned().unwrap_or_default(),
            Value::Text(text, _) if text.is_empty() => "(none)".to_owned(),
            Value::Text(text, _) => (*text).clone(),
        }
    }

    fn step(&mut self, by: i64) {
        match &mut self.value {
            Value::Number(value, range) => {
                **value = value.saturating_add(by).clamp(*range.start(), *range.end());
            }
            Value::Toggle(on) => **on = !**on,
            Value::Pick(index, choices) => {
                **index = (**index as i64 + by).rem_euclid(choices.len().max(1) as i64) as usize;
            }
            Value::Text(..) => {}
        }
    }

    /// Has the caller type a number or a text; steps anything else.
    async fn change(&mut self, term: &mut Terminal, y: usize) -> Result<(), Ended> {
        let (mut input, prompt) = match &self.value {
            Value::Text(_, max) => (Input::new(Entry::Text, *max), format!("{}: ", self.label)),
            Value::Number(_, range) => {
                let prompt = format!("{} ({} to {}): ", self.label, range.start(), range.end());
                (Input::new(Entry::Text, 6), prompt)
            }
            _ => {
                self.step(1);
                return Ok(());
            }
        };
        let entered = if term.look().is_plain() {
            input.ask(term, &prompt).await?
        } else {
            let field = Rect::new(VALUE_X, y, VALUE_WIDTH, 1);
            input.edit(term, field, Style::REVERSE).await? != Leave::Cancel
        };
        match (&mut self.value, input.text.trim().parse::<i64>()) {
            _ if !entered => {}
            (Value::Text(text, _), _) => **text = input.text,
            (Value::Number(value, range), Ok(number)) if range.contains(&number) => {
                **value = number
            }
            (Value::Number(_, range), _) if !input.text.is_empty() => {
                term.notice(&format!(
                    "{} goes from {} to {}.",
                    self.label,
                    range.start(),
                    range.end()
                ));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Lets the caller change up to nine `fields`. `accept` says what Enter does, such as `Play`.
pub async fn options(
    term: &mut Terminal,
    theme: Theme,
    title: &str,
    accept: &str,
    fields: &mut [Field<'_>],
) -> Result<Choice, Ended> {
    let count = fields.len().max(1);
    let mut chosen = 0;
    loop {
        let plain = term.look().is_plain();
        if plain {
            print(term, title, accept, fields);
        } else {
            let keys = format!(
                "{{Up/Down}} Choose   {{Left/Right/Space}} Change   {{Enter}} {accept}   {{Q}} Back"
            );
            chrome(term.screen(), theme, title, &keys);
            draw(term.screen(), theme, fields, chosen);
        }
        let mut key = term.key().await?.upper();
        if plain {
            term.print("\n");
        }
        if let Key::Char(digit @ '1'..='9') = key
            && (digit as usize - '1' as usize) < fields.len()
        {
            (chosen, key) = (digit as usize - '1' as usize, Key::Char(' '));
        }
        let y = row(count, chosen);
        match (key, fields.get_mut(chosen)) {
            (Key::Enter, _) => return Ok(Choice::Accept),
            (Key::Esc | Key::Char('Q'), _) => return Ok(Choice::Back),
            (Key::Up | Key::BackTab, _) => chosen = (chosen + count - 1) % count,
            (Key::Down | Key::Tab, _) => chosen = (chosen + 1) % count,
            (Key::Left | Key::Char('-'), Some(field)) => field.step(-1),
            (Key::Right | Key::Char('+'), Some(field)) => field.step(1),
            (Key::Char(' '), Some(field)) => field.change(term, y).await?,
            _ => {}
        }
    }
}

/// Where a field is. A short list has a blank row between fields.
fn row(count: usize, index: usize) -> usize {
    let spacing = if count <= 7 { 2 } else { 1 };
    10 - (count.min(9) - 1) * spacing / 2 + index * spacing
}

fn draw(screen: &mut Screen, theme: Theme, fields: &[Field<'_>], chosen: usize) {
    let count = fields.len().max(1);
    let (top, bottom) = (row(count, 0) - 2, row(count, count - 1) + 2);
    art::panel(
        screen,
        Rect::new(PANEL_X, top, PANEL_WIDTH, bottom - top + 1),
        "Options",
        theme,
    );
    for (index, field) in fields.iter().enumerate() {
        let y = row(count, index);
        let [key, label, value] = if index == chosen {
            [theme.accent.on(theme.base), theme.bar(), theme.bar()]
        } else {
            [theme.key(), Style::NORMAL, Style::BOLD]
        };
        screen.fill(Rect::new(PANEL_X + 2, y, PANEL_WIDTH - 4, 1), ' ', label);
        screen.text(PANEL_X + 3, y, &(index + 1).to_string(), key);
        screen.text(PANEL_X + 6, y, field.label, label);
        let end = screen.text(
            VALUE_X,
            y,
            text::fit(&field.shown(), VALUE_WIDTH - 1),
            value,
        );
        if index == chosen {
            if !matches!(field.value, Value::Text(..)) {
                screen.put(VALUE_X - 2, y, '«', key);
                screen.put(end + 1, y, '»', key);
            }
            for (y, line) in (bottom + 1..).zip(textwrap::wrap(field.help, PANEL_WIDTH + 10)) {
                screen.centered(y, &line, theme.heading());
            }
        }
    }
}

fn print(term: &mut Terminal, title: &str, accept: &str, fields: &[Field<'_>]) {
    plain_heading(term, title);
    for (index, field) in fields.iter().enumerate() {
        term.println(&format!(
            "  ({}) {:24}{}",
            index + 1,
            field.label,
            field.shown()
        ));
    }
    term.print(&format!(
        "\nA number changes that option. Enter: {accept}. Q: Back. "
    ));
}
