//! The daily news, the sysop's news and the doors' own files: choosing one, and reading it.

use std::sync::Arc;

use kit::widgets::{Menu, pages_within};
use kit::{Ended, Line, Rect, Screen, Terminal, art};

use super::scenery;
use crate::catalog::Door;
use crate::chronicle::{self, Report};
use crate::clock::Calendar;
use crate::news::{Document, Item};

const TITLE: &str = "News";
const DAILY_TITLE: &str = "Daily news";
const MAX_LABEL: usize = 70;
/// A lower page has no room for a headline and a frame.
const FRAMED_ROWS: usize = 14;

/// What there is to choose from.
#[derive(Clone, Copy)]
pub struct Shelf<'a> {
    pub has_daily: bool,
    pub items: &'a [Item],
    /// Whose own files are offered.
    pub doors: &'a [Arc<Door>],
}

#[derive(Clone, Copy)]
pub enum Reading<'a> {
    Daily,
    Item(&'a Item),
    /// By its place in [`Door::files`].
    File(&'a Arc<Door>, usize),
}

/// `None` if the caller went back. The bar starts at `last`, which is left where it ends.
pub async fn choose<'a>(
    term: &mut Terminal,
    art: Option<&Screen>,
    calendar: &Calendar,
    Shelf {
        has_daily,
        items,
        doors,
    }: Shelf<'a>,
    last: &mut usize,
) -> Result<Option<Reading<'a>>, Ended> {
    let items = items.iter().map(|item| {
        let label = format!(
            "{}: {}",
            calendar.at(item.posted).format("%-d %b"),
            item.document.opening()
        );
        (label, None, Reading::Item(item))
    });
    let files = doors.iter().flat_map(|door| {
        door.files()
            .iter()
            .enumerate()
            .map(move |(index, (title, _))| {
                let label = |name: &str| format!("{name}: {title}");
                (
                    label(&door.info.title),
                    Some(label(&door.info.name)),
                    Reading::File(door, index),
                )
            })
    });
    let (mut menu, readings) = (Menu::new(TITLE), Vec::from_iter(items.chain(files)));
    let (count, digits) = (readings.len(), readings.len().to_string().len());
    if has_daily {
        menu = menu.item('D', DAILY_TITLE, Some(Reading::Daily));
    }
    for (number, (label, shorter, reading)) in (1..).zip(readings) {
        menu = menu.item(
            format!("{number:0digits$}"),
            text::shorten(&label, MAX_LABEL),
            Some(reading),
        );
        menu = shorter.into_iter().fold(menu, Menu::or_shorter);
    }
    let mut menu = menu
        .gap()
        .pin_the_rest()
        .item('Q', "Back", None)
        .default_item(*last);
    let reading = menu
        .run(term, |screen| {
            scenery::list_page(screen, TITLE, art, count + 3)
        })
        .await;
    *last = menu.position();
    reading
}

/// Says whether the caller read on to the end.
pub async fn show_item(
    term: &mut Terminal,
    item: &Item,
    calendar: &Calendar,
) -> Result<bool, Ended> {
    let posted = calendar.at(item.posted).format("%-d %B %Y").to_string();
    let (title, document) = (format!("{TITLE} · {posted}"), &item.document);
    if document.is_drawn() {
        return show(term, &title, document).await;
    }
    notice_board(term, &title, &posted, |width| document.lines(width)).await
}

pub async fn show_daily(term: &mut Terminal, reports: &[Report]) -> Result<(), Ended> {
    let theme = term.theme();
    let lines = |width| chronicle::by_day(reports, theme, width);
    notice_board(term, DAILY_TITLE, DAILY_TITLE, lines)
        .await
        .map(drop)
}

/// Shows lines under a headline, in a frame that has this `label`.
async fn notice_board(
    term: &mut Terminal,
    title: &str,
    label: &str,
    lines: impl Fn(usize) -> Vec<Line>,
) -> Result<bool, Ended> {
    let framed = |screen: &mut Screen, body: Rect| {
        if body.height < FRAMED_ROWS {
            return body;
        }
        let (sky, rest) = body.split_top(art::LOGO_HEIGHT);
        scenery::name(screen, sky, TITLE);
        let wanted = lines(rest.inset(2, 0).width).len();
        // A short text has a blank row above it and below.
        let edge = if wanted + 4 <= rest.height { 2 } else { 1 };
        let (panel, _) = rest.split_top(wanted + 2 * edge);
        art::panel(screen, panel, label);
        panel.inset(2, edge)
    };
    pages_within(term, title, &lines, framed).await
}

/// The same for any document, which may use every column.
pub async fn show(term: &mut Terminal, title: &str, document: &Document) -> Result<bool, Ended> {
    let to_edges =
        |screen: &mut Screen, body: Rect| Rect::new(0, body.y, screen.size().width, body.height);
    pages_within(term, title, |width| document.lines(width), to_edges).await
}
