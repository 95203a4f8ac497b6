//! A page of options.

use std::ops::RangeInclusive;

use super::plain::key_or_room;
use super::{Entry, Input, Leave, chrome, plain_heading, prompt, say};
use crate::{Ended, Key, Line, Rect, Screen, Style, Terminal, art};

const PANEL_WIDTH: usize = 60;
const HELP_WIDTH: usize = 70;
/// The columns before a label, which hold its number.
const KEY_WIDTH: usize = 3;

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

    /// What to type a number or a text into, and its prompt. Other fields are only stepped.
    fn input(&self) -> Option<(Input, String)> {
        match &self.value {
            Value::Text(_, max) => {
                Some((Input::new(Entry::Text, *max), format!("{}: ", self.label)))
            }
            Value::Number(_, range) => {
                let prompt = format!("{} ({} to {}): ", self.label, range.start(), range.end());
                Some((Input::new(Entry::Text, 6), prompt))
            }
            Value::Toggle(_) | Value::Pick(..) => None,
        }
    }

    /// Takes what was typed, or says what is wrong with it.
    fn take(&mut self, typed: String) -> Result<(), String> {
        match (&mut self.value, typed.trim().parse::<i64>()) {
            (Value::Text(text, _), _) => **text = typed,
            (Value::Number(value, range), Ok(number)) if range.contains(&number) => {
                **value = number
            }
            (Value::Number(_, range), _) if !typed.is_empty() => {
                return Err(format!(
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
    title: &str,
    accept: &str,
    fields: &mut [Field<'_>],
) -> Result<Choice, Ended> {
    let count = fields.len().max(1);
    let mut page = Page {
        title,
        accept,
        fields,
        chosen: 0,
    };
    loop {
        let Some(mut key) = page.ask(term).await? else {
            continue;
        };
        let picked = match key {
            Key::Char(digit @ '1'..='9') => Some(digit as usize - '1' as usize),
            Key::Click(index) => Some(index.into()),
            _ => None,
        };
        if let Some(index) = picked.filter(|&index| index < count) {
            // A first click only chooses a field, so that its help can be read.
            let changes = matches!(key, Key::Char(_)) || index == page.chosen;
            (page.chosen, key) = (index, if changes { Key::Char(' ') } else { key });
        }
        match (key, page.fields.get_mut(page.chosen)) {
            (Key::Enter, _) => return Ok(Choice::Accept),
            (Key::Esc | Key::Char('Q'), _) => return Ok(Choice::Back),
            (Key::Up | Key::BackTab, _) => page.chosen = (page.chosen + count - 1) % count,
            (Key::Down | Key::Tab, _) => page.chosen = (page.chosen + 1) % count,
            (Key::Left | Key::Char('-'), Some(field)) => field.step(-1),
            (Key::Right | Key::Char('+'), Some(field)) => field.step(1),
            (Key::Char(' '), Some(_)) => page.change(term).await?,
            _ => {}
        }
    }
}

struct Page<'p, 'f> {
    title: &'p str,
    accept: &'p str,
    fields: &'p mut [Field<'f>],
    chosen: usize,
}

impl Page<'_, '_> {
    /// Shows the page and waits for a key. `None` asks for it to be shown again.
    async fn ask(&mut self, term: &mut Terminal) -> Result<Option<Key>, Ended> {
        if !term.needs_lines() {
            let accept = self.accept;
            let keys =
                format!("{{Arrows}} Choose   {{Space}} Change   {{Enter}} {accept}   {{Q}} Back");
            self.draw(term.new_screen(), &keys);
            return Ok(term.key_or_redraw().await?.map(Key::upper));
        }
        plain_heading(term, self.title);
        let width = self.label_width() + 2;
        for (number, field) in (1..).zip(&*self.fields) {
            say(
                term,
                &format!("  ({number}) {:width$}{}", field.label, field.shown()),
            );
        }
        let accept = self.accept;
        prompt(
            term,
            &format!("\nA number changes that option. Enter: {accept}. Q: Back."),
        );
        let key = key_or_room(term).await?;
        term.print("\n");
        Ok(key.map(Key::upper))
    }

    /// Has the caller type a number or a text; steps anything else.
    async fn change(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        let Some((mut input, prompt)) = self.fields[self.chosen].input() else {
            self.fields[self.chosen].step(1);
            return Ok(());
        };
        let entered = loop {
            if term.needs_lines() {
                break input.ask(term, &prompt).await?;
            }
            let screen = term.new_screen();
            let place = self.draw(screen, "{Enter} Set   {Esc} Cancel");
            screen.remove_buttons(screen.area().split_bottom(1).0);
            match input.edit(term, place, Style::REVERSE).await? {
                Leave::Redraw => {}
                leave => break leave != Leave::Cancel,
            }
        };
        if entered && let Err(complaint) = self.fields[self.chosen].take(input.text) {
            term.notice(&complaint);
        }
        Ok(())
    }

    fn label_width(&self) -> usize {
        let widths = self.fields.iter().map(|field| field.label.chars().count());
        widths.max().unwrap_or(0)
    }

    /// Returns the place of the chosen field's value.
    fn draw(&self, screen: &mut Screen, keys: &str) -> Rect {
        let body = chrome(screen, self.title, keys);
        let (heading, help_width) = (screen.theme().heading, body.width.min(HELP_WIDTH));
        let help = |field: &Field| Line::new(heading, field.help).wrap(help_width);
        let help_rows = self.fields.iter().map(|field| help(field).len()).max();
        let help_rows = help_rows.unwrap_or(0).min(body.height.saturating_sub(3));

        // As room runs short the blank rows go first, then the frame, and then the list scrolls.
        let (count, room) = (self.fields.len(), body.height - help_rows);
        let (spacing, edge) = [(2, 2), (1, 1)]
            .into_iter()
            .find(|(spacing, edge)| count.saturating_sub(1) * spacing + 1 + 2 * edge <= room)
            .unwrap_or((1, 0));
        let height = (count.saturating_sub(1) * spacing + 1 + 2 * edge).min(room);
        let (panel, below) = body
            .middle(help_width, height + help_rows)
            .split_top(height);
        let panel = panel.middle(PANEL_WIDTH, height);
        if edge > 0 {
            art::panel(screen, panel, "Options");
        }
        let list = panel.inset(edge.min(panel.width / 30), edge);
        let first = (self.chosen + 1).saturating_sub(list.height);
        let mut place = Rect::default();
        for (index, y) in (first..count).zip((0..list.height).step_by(spacing)) {
            let value = self.draw_field(screen, list.row(y), index);
            if index == self.chosen {
                place = value;
                let mut help = help(&self.fields[index]);
                help.truncate(help_rows);
                screen.paragraphs(below, &help);
            }
        }
        place
    }

    /// Returns the place of its value.
    fn draw_field(&self, screen: &mut Screen, row: Rect, index: usize) -> Rect {
        let (theme, field, chosen) = (screen.theme(), &self.fields[index], index == self.chosen);
        let [key, label, value] = if chosen {
            [theme.bar_key(), theme.bar, theme.bar]
        } else {
            [theme.key, theme.text, theme.strong]
        };
        screen.fill(row, ' ', label);
        screen.text(row.x + 1, row.y, &(index + 1).to_string(), key);
        let rest = row.split_left(KEY_WIDTH).1;
        screen.text(rest.x, row.y, text::fit(field.label, rest.width), label);

        // Values line up in a column. One that is too long for it moves left, as far as its label.
        let shown = field.shown();
        let column = (self.label_width() + 2).max((rest.width / 2).saturating_sub(1));
        let column = column.min(rest.width.saturating_sub(shown.chars().count() + 1));
        let (before, place) = rest.split_left(column.max(field.label.chars().count() + 2));
        let shown = text::fit(&shown, place.width.saturating_sub(1));
        let end = screen.text(place.x, row.y, shown, value);
        let click = Key::Click(index as u16);
        screen.button(row, click);
        if chosen && !matches!(field.value, Value::Text(..)) {
            let gap = usize::from(before.width > field.label.chars().count() + 2);
            screen.put(place.x.saturating_sub(1 + gap), row.y, '«', key);
            screen.put(
                (end + gap).min(row.right().saturating_sub(1)),
                row.y,
                '»',
                key,
            );
            let (left, rest) = row.split_left(place.x - row.x);
            let (middle, right) = rest.split_left(end - place.x);
            screen.button(left, Key::Left);
            screen.button(middle, click);
            screen.button(right, Key::Right);
        }
        place
    }
}
