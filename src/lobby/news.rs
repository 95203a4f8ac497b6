//! The sysop's news and the doors' own files: choosing one, and reading it.

use std::sync::Arc;

use kit::widgets::{Menu, pages_within};
use kit::{Ended, Rect, Screen, Terminal, art};

use super::scenery;
use crate::catalog::{Door, Listed};
use crate::clock::Calendar;
use crate::news::{Document, Item};

const TITLE: &str = "News";
const MAX_LABEL: usize = 70;
/// A lower page has no room for a headline and a frame.
const FRAMED_ROWS: usize = 14;

#[derive(Clone, Copy)]
pub enum Reading<'a> {
    Item(&'a Item),
    /// By its place in [`Door::files`].
    File(&'a Arc<Door>, usize),
}

/// `None` if the caller went back. The bar starts at `last`, which is left where it ends.
pub async fn choose<'a>(
    term: &mut Terminal,
    art: Option<&Screen>,
    calendar: &Calendar,
    items: &'a [Item],
    doors: &[&'a Listed],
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
    let files = doors.iter().flat_map(|Listed { door, .. }| {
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
    for (number, (label, shorter, reading)) in (1..).zip(readings) {
        menu = menu.item(
            format!("{number:0digits$}"),
            text::fit(&label, MAX_LABEL),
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
            scenery::list_page(screen, TITLE, art, count + 2)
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
    let notice_board = |screen: &mut Screen, body: Rect| {
        if body.height < FRAMED_ROWS {
            return body;
        }
        let (sky, rest) = body.split_top(art::LOGO_HEIGHT + 1);
        scenery::name(screen, sky, TITLE);
        // Its frame and margins take two rows above the text and two below.
        let (panel, _) = rest.split_top(document.lines(rest.inset(2, 0).width).len() + 4);
        art::panel(screen, panel, &posted);
        panel.inset(2, 2)
    };
    pages_within(term, &title, |width| document.lines(width), notice_board).await
}

/// The same for any document, which may use every column.
pub async fn show(term: &mut Terminal, title: &str, document: &Document) -> Result<bool, Ended> {
    let to_edges =
        |screen: &mut Screen, body: Rect| Rect::new(0, body.y, screen.size().width, body.height);
    pages_within(term, title, |width| document.lines(width), to_edges).await
}
