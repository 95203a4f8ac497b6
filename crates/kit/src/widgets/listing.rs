//! Tables that are shown off: in a frame, under large letters and between two emblems.

use super::{Table, pages, turn_pages};
use crate::art::{self, Emblem};
use crate::{Color, Ended, Line, Rect, Screen, Terminal, Theme};

/// The headings and the rule, which every page repeats.
const HEAD_ROWS: usize = 2;
/// A foot that is longer than this follows the rows.
const FOOT_ROWS: usize = 2;
/// The rows that a table keeps before any go to its banner or frame.
const LEAST_ROWS: usize = 8;

/// One table, laid out for a width.
pub struct Listing {
    /// What it is of, such as a door's title.
    pub title: String,
    /// A word or two for large letters.
    pub headline: String,
    pub emblem: Emblem,
    pub theme: Theme,
    pub caption: String,
    /// As [`Table::lines`] gives it.
    pub table: Vec<Line>,
    pub foot: Vec<Line>,
}

/// Shows the listings that `lay_out` gives for a width, each from a new page. The sysop's `art`
/// goes behind them in place of the banners.
pub async fn listings(
    term: &mut Terminal,
    title: &str,
    art: Option<&Screen>,
    lay_out: impl Fn(usize) -> Vec<Listing>,
) -> Result<(), Ended> {
    if term.needs_lines() {
        return print_listings(term, title, lay_out).await;
    }
    let draw = |screen: &mut Screen, body, page| draw_listings(screen, body, page, art, &lay_out);
    turn_pages(term, title, draw).await
}

/// [`listings`] as scrolling text.
pub async fn print_listings(
    term: &mut Terminal,
    title: &str,
    lay_out: impl Fn(usize) -> Vec<Listing>,
) -> Result<(), Ended> {
    pages(term, title, |width| {
        listing_lines(title, lay_out(width), width)
    })
    .await
}

pub(super) fn listing_lines(title: &str, listings: Vec<Listing>, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for listing in listings {
        let headings = [listing.title, listing.caption].into_iter();
        let headings = headings.filter(|text| text != title && !text.is_empty());
        lines.extend(headings.flat_map(|text| Line::new(listing.theme.strong, text).wrap(width)));
        lines.push(Line::default());
        lines.extend(listing.table);
        for line in &listing.foot {
            lines.extend(line.wrap(width));
        }
        lines.push(Line::default());
    }
    lines.pop();
    lines
}

/// Draws one page of [`listings`], as [`turn_pages`] asks.
pub fn draw_listings(
    screen: &mut Screen,
    body: Rect,
    page: usize,
    art: Option<&Screen>,
    lay_out: impl Fn(usize) -> Vec<Listing>,
) -> usize {
    draw_one_listing(screen, body, page, art, lay_out).0
}

/// The same, and says which of the listings that page is of.
pub(super) fn draw_one_listing(
    screen: &mut Screen,
    body: Rect,
    page: usize,
    art: Option<&Screen>,
    lay_out: impl Fn(usize) -> Vec<Listing>,
) -> (usize, usize) {
    let parts = Parts::of(body);
    let (own_theme, mut count, mut drawn) = (screen.theme(), 0, 0);
    for (index, listing) in lay_out(parts.inside.width).into_iter().enumerate() {
        let (head, rows) = listing.table.split_at(HEAD_ROWS.min(listing.table.len()));
        let mut rows = Vec::from_iter(rows.iter().flat_map(|row| row.wrap(parts.inside.width)));
        let mut foot = Vec::from_iter(
            listing
                .foot
                .iter()
                .flat_map(|line| line.wrap(parts.inside.width)),
        );
        if foot.len() > FOOT_ROWS || parts.inside.height < LEAST_ROWS + FOOT_ROWS {
            rows.append(&mut foot);
        }
        let room = parts
            .inside
            .height
            .saturating_sub(head.len() + foot.len())
            .max(1);
        let its_pages = rows.len().div_ceil(room).max(1);
        if (count..count + its_pages).contains(&page) {
            screen.set_theme(listing.theme);
            if !art::backdrop(screen, art) {
                // The frame takes the place of the rule above the hints.
                screen.fill(screen.area().inset(0, 1), ' ', listing.theme.text);
                banner(screen, parts.banner, &listing.headline, listing.emblem);
            }
            let shown = rows.iter().skip((page - count) * room).take(room);
            parts.draw(screen, &listing, head.iter().chain(shown), &foot);
            screen.set_theme(own_theme);
            drawn = index;
        }
        count += its_pages;
    }
    (count, drawn)
}

/// Where the parts of a listing go.
struct Parts {
    banner: Rect,
    /// Empty if there is no room for a frame.
    frame: Rect,
    inside: Rect,
}

impl Parts {
    fn of(body: Rect) -> Self {
        if body.height < HEAD_ROWS + LEAST_ROWS + 4 {
            let (banner, inside) = body.split_top(1);
            let frame = Rect::default();
            return Self {
                banner,
                frame,
                inside,
            };
        }
        // The margins above and below the body are used too. A low page has none.
        let margin = body.y.saturating_sub(1).min(1);
        let page = Rect::new(
            body.x,
            body.y - margin,
            body.width,
            body.height + 2 * margin,
        );
        let tall = page.height >= Emblem::ROWS + HEAD_ROWS + LEAST_ROWS + 5;
        let (banner, frame) = page.split_top(if tall { Emblem::ROWS } else { 1 });
        let margin = if body.width < Table::NARROW { 1 } else { 2 };
        let inside = frame.inset(margin, 1);
        Self {
            banner,
            frame,
            inside,
        }
    }

    fn draw<'a>(
        &self,
        screen: &mut Screen,
        listing: &Listing,
        lines: impl Iterator<Item = &'a Line>,
        foot: &[Line],
    ) {
        if self.frame.height > 0 {
            let both = format!("{} · {}", listing.title, listing.caption);
            let fits = |text: &&str| {
                text.chars().count() + 6 <= self.frame.width && !listing.caption.is_empty()
            };
            let title = [both.as_str(), &listing.caption].into_iter().find(fits);
            art::panel(screen, self.frame, title.unwrap_or(&listing.title));
        }
        let x = self
            .inside
            .center(listing.table.iter().map(Line::width).max().unwrap_or(0));
        for (y, line) in (self.inside.y..).zip(lines) {
            let x = x.min(self.inside.right().saturating_sub(line.width()));
            screen.line(x, y, line);
        }
        screen.paragraphs(self.inside.split_bottom(foot.len()).1, foot);
    }
}

/// Draws `text` as large as it fits in `area`, with as many emblems beside it as there is room for.
pub fn banner(screen: &mut Screen, area: Rect, text: &str, emblem: Emblem) {
    let (mut middle, base) = (area, screen.theme().base);
    if area.height >= Emblem::ROWS && screen.look().has_color_blocks() {
        let (step, room) = (Emblem::COLUMNS + 1, area.width);
        let widths = [art::logo_width(text), art::small_logo_width(text)];
        if let Some(words) = widths.into_iter().find(|words| words + 2 * step <= room) {
            middle = area.middle(words + 2 * step + 4, area.height);
            emblem.draw(screen, middle.x, area.y);
            emblem.draw(screen, middle.right() - Emblem::COLUMNS, area.y);
            middle = middle.inset(step, 0);
        } else if widths[1] + step <= room {
            middle = area.middle(widths[1] + step + 1, area.height);
            emblem.draw(screen, middle.x, area.y);
            middle = middle.split_left(step).1;
        }
    }
    let color = match emblem {
        Emblem::Trophy | Emblem::Crown => Color::Brown,
        Emblem::Telephone => Color::Cyan,
    };
    art::headline(
        screen,
        middle.split_top(middle.height / Emblem::ROWS).1,
        text,
        color,
        base,
    );
    if area.height > 1 {
        art::sparkles(screen, area);
    }
}
