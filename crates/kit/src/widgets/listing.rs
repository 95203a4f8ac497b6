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
    let mut pages = ListingPages::new(art, lay_out);
    let draw = |screen: &mut Screen, body, page| pages.draw(screen, body, page).0;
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

/// Listings whose pages are being turned. They may have thousands of rows, so they are laid out
/// again only when the width changes.
pub struct ListingPages<'a, F> {
    art: Option<&'a Screen>,
    lay_out: F,
    laid_out: Option<(usize, Vec<Wrapped>)>,
}

impl<'a, F: Fn(usize) -> Vec<Listing>> ListingPages<'a, F> {
    /// It takes what [`listings`] does.
    pub fn new(art: Option<&'a Screen>, lay_out: F) -> Self {
        Self {
            art,
            lay_out,
            laid_out: None,
        }
    }

    /// Draws one page, if there is such a page. Returns how many pages there are, and which of the
    /// listings that one is of.
    pub fn draw(&mut self, screen: &mut Screen, body: Rect, page: usize) -> (usize, usize) {
        let parts = Parts::of(body);
        let width = parts.inside.width;
        self.laid_out.take_if(|(old, _)| *old != width);
        let (_, listings) = self.laid_out.get_or_insert_with(|| {
            let wrap = |listing| Wrapped::new(listing, width);
            (width, (self.lay_out)(width).into_iter().map(wrap).collect())
        });
        let (own_theme, mut count, mut drawn) = (screen.theme(), 0, 0);
        for (index, wrapped) in listings.iter().enumerate() {
            let Listing { table, foot, .. } = &wrapped.listing;
            let (head, rows) = table.split_at(HEAD_ROWS.min(table.len()));
            let (last_rows, foot) =
                match foot.len() > FOOT_ROWS || parts.inside.height < LEAST_ROWS + FOOT_ROWS {
                    true => (&foot[..], &[][..]),
                    false => (&[][..], &foot[..]),
                };
            let room = (parts.inside.height.saturating_sub(head.len() + foot.len())).max(1);
            let its_pages = (rows.len() + last_rows.len()).div_ceil(room).max(1);
            if (count..count + its_pages).contains(&page) {
                let listing = &wrapped.listing;
                screen.set_theme(listing.theme);
                if !art::backdrop(screen, self.art) {
                    // The frame takes the place of the rule above the hints.
                    screen.fill(screen.area().inset(0, 1), ' ', listing.theme.text);
                    banner(screen, parts.banner, &listing.headline, listing.emblem);
                }
                let shown = rows.iter().chain(last_rows).skip((page - count) * room);
                parts.draw(screen, wrapped, head.iter().chain(shown.take(room)), foot);
                screen.set_theme(own_theme);
                drawn = index;
            }
            count += its_pages;
        }
        (count, drawn)
    }
}

/// A listing whose rows and foot have been wrapped to its width.
struct Wrapped {
    listing: Listing,
    /// The width of its longest line before that.
    widest: usize,
}

impl Wrapped {
    fn new(mut listing: Listing, width: usize) -> Self {
        let widest = listing.table.iter().map(Line::width).max().unwrap_or(0);
        let wrap = |lines: Vec<Line>| lines.into_iter().flat_map(move |line| line.wrap(width));
        let rows = listing.table.split_off(HEAD_ROWS.min(listing.table.len()));
        listing.table.extend(wrap(rows));
        listing.foot = wrap(listing.foot).collect();
        Self { listing, widest }
    }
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
        Wrapped { listing, widest }: &Wrapped,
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
        let x = self.inside.center(*widest);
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

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::{Look, Size, Style};

    #[test]
    fn turning_pages_lays_a_listing_out_again_only_for_another_width() {
        let widths = RefCell::new(Vec::new());
        let mut pages = ListingPages::new(None, |width| {
            widths.borrow_mut().push(width);
            let row = |number| Line::new(Style::NORMAL, format!("row {number:03}"));
            vec![Listing {
                title: "Rows".into(),
                headline: "ROWS".into(),
                emblem: Emblem::Crown,
                theme: Theme::BOARD,
                caption: String::new(),
                table: (0..200).map(row).collect(),
                foot: vec![Line::new(Style::NORMAL, "the foot")],
            }]
        });
        for (width, height) in [(80, 24), (80, 12), (40, 24)] {
            let mut screen = Screen::new(Size::new(width, height), Look::ANSI);
            let (body, mut seen) = (screen.area().inset(0, 2), String::new());
            for page in 0..pages.draw(&mut screen, body, 0).0 {
                screen.clear();
                pages.draw(&mut screen, body, page);
                seen.extend((0..height).map(|y| screen.row_text(y)));
            }
            let times = |number| seen.matches(&format!("row {number:03}")).count();
            assert!((HEAD_ROWS..200).all(|number| times(number) == 1), "{seen}");
            assert!(seen.contains("the foot"), "{seen}");
        }
        assert_eq!(*widths.borrow(), [76, 80, 38]);
    }
}
