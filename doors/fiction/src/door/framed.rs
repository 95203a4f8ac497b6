//! A page with a picture, and under it a frame that holds some notes and a menu.

use kit::{Line, Rect, Screen, art, widgets};

use crate::DOOR;

const PANEL_WIDTH: usize = 76;
const KEYS: &str = "{Arrows} Choose   {Enter} Open   {Q} Back";

/// What is drawn over the frame, if there is room for it.
#[derive(Clone, Copy)]
pub struct Picture {
    pub rows: usize,
    pub draw: fn(&mut Screen, Rect),
}

/// Returns the place under the notes for a menu of `rows`.
pub fn page(
    screen: &mut Screen,
    title: &str,
    picture: Picture,
    notes: &[Line],
    rows: usize,
) -> Rect {
    let body = widgets::chrome(screen, &DOOR.title, KEYS);
    let side = if body.width < PANEL_WIDTH { 1 } else { 2 };
    let width = body.width.min(PANEL_WIDTH).saturating_sub(2 * side + 2);
    let mut notes = Vec::from_iter(notes.iter().map(|note| note.wrap(width)));
    // As room runs short the blank row goes first, then the last notes, and then the list scrolls.
    let spare = body.height.saturating_sub(rows + 2);
    notes.push(vec![Line::default()]);
    while notes.iter().map(Vec::len).sum::<usize>() > spare {
        notes.pop();
    }
    let notes = notes.concat();
    let height = notes.len() + rows + 2;
    let picture_rows = Some(picture.rows + 1).filter(|rows| height + rows <= body.height);
    let picture_rows = picture_rows.unwrap_or(0);
    let both = body.middle(PANEL_WIDTH, picture_rows + height);
    let (top, frame) = both.split_top(picture_rows);
    if picture_rows > 0 {
        (picture.draw)(screen, top);
    }
    art::panel(screen, frame, title);
    let (above, list) = frame.inset(side, 1).split_top(notes.len());
    for (y, note) in (above.y..).zip(&notes) {
        screen.line(above.x + 1, y, note);
    }
    list
}
