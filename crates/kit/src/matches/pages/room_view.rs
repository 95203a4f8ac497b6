//! The picture of a table between matches.

use super::figures;
use crate::matches::{Entrant, MatchInfo, Phase, Remark, Room, Seat, SeatKind, Skill};
use crate::widgets::{Input, hints, title_bar};
use crate::{Color, Line, Rect, Screen, Style, art};

/// The figures, the table's top, and a name, a rating and a state under each.
const SCENE_ROWS: usize = figures::ROWS + 4;
const NARROWEST_PLACE: usize = figures::COLUMNS + 1;
const WIDEST_PLACE: usize = 20;
/// The talk keeps so many rows before any go to pictures.
const TALK_ROWS: usize = 5;

/// What the caller is in the middle of.
pub(super) enum Doing {
    Nothing,
    ChoosingSkill,
    Typing(Input),
}

pub(super) struct Page<'a> {
    pub info: &'a MatchInfo,
    pub room: &'a Room,
    /// `None` for a watcher.
    pub seat: Option<usize>,
    pub doing: &'a Doing,
    /// An answer for this caller alone.
    pub note: Option<&'a str>,
    pub hears: &'a (dyn Fn(&Entrant) -> bool + Sync),
}

pub(super) fn draw(screen: &mut Screen, page: &Page) {
    let (theme, room, places) = (screen.theme(), page.room, *page.info.seats.end());
    title_bar(
        screen,
        &format!("{} · Table {}", page.info.table.title, room.table),
    );
    let body = hints(screen, &keys(page, screen.size().height));
    let body = body.inset(usize::from(body.width > 40), 0);
    let status = match page.note {
        Some(note) => Line::new(theme.key, note),
        None => status(room, page.seat, screen),
    };
    let status = status.wrap(body.width);
    let spare = body.height.saturating_sub(status.len());
    let has_scene = screen.look().has_color_blocks()
        && body.width >= places * NARROWEST_PLACE
        && spare >= SCENE_ROWS + TALK_ROWS;
    let listed = places.min(spare.saturating_sub(2).max(room.seats.len()));
    let seat_rows = if has_scene { SCENE_ROWS } else { listed };
    let heading_rows = match spare.saturating_sub(seat_rows + TALK_ROWS) {
        rows if rows > art::LOGO_HEIGHT => art::LOGO_HEIGHT + 1,
        rows @ art::SMALL_LOGO_HEIGHT.. => rows,
        rows => rows.min(1),
    };
    let (heading, rest) = body.split_top(heading_rows);
    // A spare row goes above the letters, where it parts them from the title bar.
    let letters = heading.split_bottom(art::LOGO_HEIGHT).1;
    art::headline(screen, letters, page.info.headline, Color::Red, theme.base);
    if heading.height > 1 {
        art::sparkles(screen, heading);
    }
    let (seats, rest) = rest.split_top(seat_rows);
    match has_scene {
        true => draw_scene(screen, seats, page),
        false => draw_list(screen, seats, page),
    }
    let typing_rows = usize::from(matches!(page.doing, Doing::Typing(_)));
    let (above, talk) = rest.split_top(status.len().min(rest.height.saturating_sub(typing_rows)));
    screen.paragraphs(above, &status[..above.height]);
    draw_talk(screen, talk, page);
}

fn keys(page: &Page, height: usize) -> String {
    let Some(seat) = page.seat.map(|seat| &page.room.seats[seat]) else {
        return match page.doing {
            Doing::Typing(_) => "{Enter} Say it   {Esc} Cancel".into(),
            _ => "{T} Talk   {Q} Leave".into(),
        };
    };
    let ready = match (seat.is_ready, page.room.callers().count()) {
        (true, _) => "Wait",
        (false, 1) => "Start",
        (false, _) => "Ready",
    };
    let has_stand_in = page.room.callers().count() < page.room.seats.len();
    let remove = if has_stand_in { "{X} Remove   " } else { "" };
    let (computer, recorded) = match height {
        ..16 => ("CPU", "Rec."),
        _ => ("Computer", "Recorded"),
    };
    match page.doing {
        Doing::Typing(_) => "{Enter} Say it   {Esc} Cancel".into(),
        Doing::ChoosingSkill => "{E} Easy   {F} Fair   {H} Hard   {Esc} Cancel".into(),
        Doing::Nothing => format!(
            "{{Enter}} {ready}   {{C}} {computer}   {{R}} {recorded}   {remove}\
             {{I}} Invite   {{T}} Talk   {{Q}} Leave"
        ),
    }
}

/// What the table is waiting for.
pub(super) fn status(room: &Room, seat: Option<usize>, screen: &Screen) -> Line {
    let theme = screen.theme();
    let is_ready = seat.map(|seat| room.seats[seat].is_ready);
    let words = match (room.phase, is_ready) {
        (Phase::Waiting(Some(seconds)), Some(false)) => {
            format!("{{Enter}} within {{{seconds}}} s to play!")
        }
        (Phase::Waiting(Some(seconds)), _) => format!("Starting within {{{seconds}}} s."),
        (_, None) => "You are watching.".to_owned(),
        _ if room.callers().count() == 1 => "Wait for company, or start.".to_owned(),
        _ if room.players() > 1 => "This match will be {rated}.".to_owned(),
        _ => "A guest's match is not rated.".to_owned(),
    };
    Line::marked(&words, theme.faint, theme.key)
}

/// What sort of opponent a seat holds.
fn strength(seat: &Seat) -> String {
    match (seat.kind(), seat.entrant.rating) {
        (SeatKind::Player, Some(rating)) => rating.to_string(),
        (SeatKind::Player, None) => "new".to_owned(),
        (SeatKind::Guest, _) => "guest".to_owned(),
        (SeatKind::Recorded, _) => "replay".to_owned(),
        (SeatKind::Computer(Skill::Easy), _) => "easy".to_owned(),
        (SeatKind::Computer(Skill::Fair), _) => "fair".to_owned(),
        (SeatKind::Computer(Skill::Hard), _) => "hard".to_owned(),
    }
}

fn state(seat: &Seat) -> Line {
    match seat.is_ready {
        true => Line::new(Color::Black.on(Color::Green), " READY "),
        false => Line::new(Style::NORMAL, "waiting"),
    }
}

fn name_style(screen: &Screen, page: &Page, at: usize) -> Style {
    match page.seat == Some(at) {
        true => screen.theme().bar,
        false => figures::color(at).ink(),
    }
}

fn draw_scene(screen: &mut Screen, area: Rect, page: &Page) {
    let (theme, places) = (screen.theme(), *page.info.seats.end());
    let width = (area.width / places).min(WIDEST_PLACE);
    let table = area.middle(width * places, area.height);
    let top = table.row(figures::ROWS);
    screen.fill(top, '▄', Color::Brown.on(Color::Green));
    screen.put(top.x, top.y, '▄', Color::Brown.ink());
    screen.put(top.right() - 1, top.y, '▄', Color::Brown.ink());
    for at in 0..places {
        let place = Rect::new(table.x + at * width, table.y, width, table.height);
        let seat = page.room.seats.get(at);
        let left = place.center(figures::COLUMNS);
        figures::draw(screen, left, place.y, at, seat.map(Seat::kind));
        let lines = match seat {
            None => vec![Line::new(theme.faint, "free")],
            Some(seat) => vec![
                Line::new(
                    name_style(screen, page, at),
                    seat.entrant.contestant.who(width - 1),
                ),
                Line::new(theme.text, strength(seat)),
                state(seat),
            ],
        };
        screen.paragraphs(place.split_top(figures::ROWS + 1).1, &lines);
    }
}

fn draw_list(screen: &mut Screen, area: Rect, page: &Page) {
    /// The columns after a name.
    const FIGURES: usize = 15;
    let (theme, area) = (screen.theme(), area.middle(46, area.height));
    let width = area.width.saturating_sub(FIGURES + 3);
    for at in 0..area.height {
        let mut line = Line::new(theme.faint, format!("{} ", at + 1));
        match page.room.seats.get(at) {
            None => line = line.then(theme.faint, "free"),
            Some(seat) => {
                let name = format!("{:width$}", seat.entrant.contestant.who(width));
                line = (line.then(name_style(screen, page, at), name))
                    .then(theme.text, format!(" {:>6} ", strength(seat)));
                line.0.extend(state(seat).0);
            }
        }
        screen.line(area.x, area.y + at, &line);
    }
}

fn draw_talk(screen: &mut Screen, mut area: Rect, page: &Page) {
    let theme = screen.theme();
    if area.height >= TALK_ROWS {
        let title = match page.room.watchers() {
            0 => "Table talk".to_owned(),
            count => format!("Table talk · {count} watching"),
        };
        art::panel(screen, area, &title);
        area = area.inset(2, 1);
    }
    if let Doing::Typing(line) = page.doing
        && area.height > 0
    {
        let field;
        (area, field) = area.split_bottom(1);
        let cursor = line.draw(screen, field, theme.bar);
        screen.set_cursor(Some((cursor, field.y)));
    }
    let heard = |remark: &&Remark| remark.by.as_ref().is_none_or(page.hears);
    let line = |remark: &Remark| match &remark.by {
        None => Line::new(theme.faint, format!("* {}", remark.text)),
        Some(by) => Line::new(theme.heading, format!("{}: ", by.contestant.who(24)))
            .then(theme.strong, &remark.text),
    };
    let talk = page.room.talk.iter().filter(heard);
    let rows = Vec::from_iter(talk.flat_map(|remark| hang(&line(remark), area.width)));
    let shown = &rows[rows.len().saturating_sub(area.height)..];
    for (y, row) in (area.y..).zip(shown) {
        screen.line(area.x, y, row);
    }
}

/// Wraps a remark with its later rows indented, so that none can pass for another's remark.
fn hang(line: &Line, width: usize) -> Vec<Line> {
    let mut rows = line.wrap(width.saturating_sub(2).max(1));
    for row in rows.iter_mut().skip(1) {
        row.0.insert(0, (Style::NORMAL, "  ".to_owned()));
    }
    rows
}
