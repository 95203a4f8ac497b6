//! The page after a match.

use tokio::time::Instant;

use super::{Exit, Sitting, Wake, room_view};
use crate::art::{self, Emblem};
use crate::matches::record::WALKOVER;
use crate::matches::{FIRST_RATING, MatchInfo, Order, Phase, Placing, Room, SeatKind, Verdict};
use crate::widgets::{Align, Table, TableCell, banner, hints, title_bar};
use crate::{Color, Ended, Event, Key, Line, Rect, Screen, Terminal, Theme};

const MEDALS: [Color; 3] = [Color::Yellow, Color::White, Color::Brown];

pub(super) async fn show(
    term: &mut Terminal,
    chair: &mut Sitting,
    info: &MatchInfo,
) -> Result<Exit, Ended> {
    let shown_at = Instant::now();
    loop {
        let room = chair.sights.borrow_and_update().room.clone();
        let Some(verdict) = room.verdict.as_ref().filter(|_| room.is_waiting()) else {
            return Ok(Exit::Onward);
        };
        draw(term.new_screen(), info, &room, verdict, chair.number);
        // The result stays to be read even if the table has closed.
        let Wake::Terminal(Event::Key(key)) = chair.wait(term, None).await? else {
            continue;
        };
        match key.upper() {
            Key::Esc | Key::Ctrl('c') => return Ok(Exit::Leave),
            _ if chair.was_typing_before(shown_at) => {}
            Key::Enter => {
                chair.tell(Order::Ready(true)).await;
                return Ok(Exit::Onward);
            }
            Key::Char('Q') => return Ok(Exit::Leave),
            Key::Char('T') => return Ok(Exit::Onward),
            _ => {}
        }
    }
}

fn draw(screen: &mut Screen, info: &MatchInfo, room: &Room, verdict: &Verdict, chair: u32) {
    let (theme, seat) = (screen.theme(), room.seat_of(chair));
    title_bar(screen, &info.table.title);
    let keys = match seat {
        Some(_) => "{Enter} Again   {T} Table   {Q} Leave",
        None => "{T} Table   {Q} Leave",
    };
    let body = hints(screen, keys);
    let own = (verdict.placings.iter()).find(|placing| placing.seat.chair == Some(chair));
    let is_roomy = body.height >= verdict.placings.len() + 9 && body.width >= 40;
    let room_for_table = body.width.saturating_sub(if is_roomy { 6 } else { 0 });
    let mut table = table(verdict, own, theme, room_for_table);
    let mut words = words(verdict, own, theme);
    if matches!(room.phase, Phase::Waiting(Some(_))) {
        words.insert(0, room_view::status(room, seat, screen));
    }
    let words = Vec::from_iter(words.iter().flat_map(|line| line.wrap(body.width)));
    if body.height < table.len() + 2 {
        table.drain(..2);
    }
    let table_rows = table.len() + if is_roomy { 2 } else { 0 };
    let heading_rows = match body.height.saturating_sub(table_rows + words.len()) {
        spare if spare > Emblem::ROWS => Emblem::ROWS,
        _ => 1,
    };
    let gap = usize::from(body.height >= heading_rows + table_rows + words.len() + 2);
    let block = body.middle(
        body.width,
        heading_rows + table_rows + words.len() + 2 * gap,
    );
    let (heading, rest) = block.split_top(heading_rows);
    draw_heading(screen, heading, verdict, own);
    let (mut place, rest) = rest.split_top(gap).1.split_top(table_rows);
    let width = table.iter().map(Line::width).max().unwrap_or(0);
    if is_roomy {
        art::panel(screen, place.middle(width + 4, place.height), "Result");
        place = place.inset(0, 1);
    }
    for (y, line) in (place.y..place.bottom()).zip(&table) {
        screen.line(place.center(width), y, line);
    }
    let rest = rest.split_top(gap).1;
    screen.paragraphs(rest, &words[..rest.height.min(words.len())]);
}

/// The trophy is for a winner, and for a watcher, whose page is about the winner.
fn draw_heading(screen: &mut Screen, area: Rect, verdict: &Verdict, own: Option<&Placing>) {
    let words = headline(verdict, own);
    if own.is_none_or(|own| own.place == 1) {
        return banner(screen, area, words, Emblem::Trophy);
    }
    let letters = area.split_top(area.height / Emblem::ROWS).1;
    art::headline(screen, letters, words, Color::Cyan, screen.theme().base);
    if area.height > 1 {
        art::sparkles(screen, area);
    }
}

fn headline(verdict: &Verdict, own: Option<&Placing>) -> &'static str {
    const PLACES: [&str; 6] = ["YOU WIN", "SECOND", "THIRD", "FOURTH", "FIFTH", "SIXTH"];
    let winners = verdict.placings.iter().filter(|it| it.place == 1).count();
    match own.map(|own| own.place) {
        Some(1) if winners > 1 => "A TIE",
        Some(place) => PLACES.get(place.wrapping_sub(1)).unwrap_or(&"RESULT"),
        None => "RESULT",
    }
}

fn change(placing: &Placing) -> Option<(i64, i64)> {
    let (before, after) = (placing.seat.entrant.rating, placing.rating?);
    Some((after, after - before.unwrap_or(FIRST_RATING)))
}

fn table(verdict: &Verdict, own: Option<&Placing>, theme: Theme, width: usize) -> Vec<Line> {
    let mut table = (Table::default().column("#", Align::Right, 0))
        .column("Player", Align::Left, 16)
        .flexible()
        .column("Game", Align::Left, 0)
        .flexible()
        .column("Points", Align::Right, 0)
        .optional();
    let is_rated = verdict.placings.iter().any(|it| it.rating.is_some());
    if is_rated {
        table = table.column("Rating", Align::Right, 0).optional();
    }
    let mut placings = Vec::from_iter(&verdict.placings);
    placings.sort_by_key(|placing| placing.place);
    for placing in placings {
        let style = |style| {
            if own == Some(placing) {
                theme.bar
            } else {
                style
            }
        };
        let cell = |ink, text: String| TableCell::from((style(ink), text));
        let medal = MEDALS.get(placing.place.wrapping_sub(1));
        let who = &placing.seat.entrant.contestant;
        let points = match who.kind {
            SeatKind::Player => format!("+{}", placing.points),
            _ => String::new(),
        };
        let rating = change(placing).map(|(after, change)| format!("{after} ({change:+})"));
        let mut cells = vec![
            cell(
                medal.map_or(theme.text, |it| it.ink()),
                format!("{}.", placing.place),
            ),
            TableCell::name(style(theme.strong), &who.name, who.tag.as_deref()),
            cell(theme.text, placing.summary.clone()),
            cell(theme.key, points),
        ];
        cells.extend(is_rated.then(|| cell(theme.heading, rating.unwrap_or_default())));
        table.row(cells);
    }
    table.lines(theme, width)
}

/// What the match has done for this caller.
fn words(verdict: &Verdict, own: Option<&Placing>, theme: Theme) -> Vec<Line> {
    let Some(own) = own else {
        return Vec::new();
    };
    if own.seat.kind() == SeatKind::Guest {
        return vec![Line::new(theme.text, "Guests are not ranked.")];
    }
    if let Some(trouble) = &verdict.trouble {
        return vec![
            Line::new(
                theme.error,
                format!("Not saved yet: {}.", text::fit(trouble, 60)),
            ),
            Line::new(theme.text, "The server will keep trying."),
        ];
    }
    let mut words = vec![match own.points {
        0 if verdict.placings.iter().any(|other| other.place > own.place) => {
            format!(
                "No points for beating those who were out within {} s.",
                WALKOVER.as_secs()
            )
        }
        0 => "No points this time.".to_owned(),
        1 => "{1} point for this week's table.".to_owned(),
        points => format!("{{{points}}} points for this week's table."),
    }];
    let rating =
        change(own).map(|(after, change)| format!("Your rating is {{{after}}} ({change:+})."));
    words.extend(rating);
    let marked = |words: &String| Line::marked(words, theme.text, theme.key);
    words.iter().map(marked).collect()
}
