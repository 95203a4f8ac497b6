//! The hall of fame: last week's champions on their pedestals, and then every past winner.

use std::sync::Arc;

use kit::art::{self, Canvas, Emblem};
use kit::widgets::replays::{Watchable, pages_to_watch, print_to_watch};
use kit::widgets::{Align, Listing, ListingPages, Table, TableCell, banner};
use kit::{Color, Crown, DoorInfo, Ended, Line, Rect, Screen, Standing, Terminal, Theme, Week};

use super::scenery;
use crate::catalog::Doors;
use crate::decor::Decor;

pub type PastWinner = (Week, Arc<DoorInfo>, Standing);

const TITLE: &str = "Hall of fame";
const FIRST_WINNERS: &str = "The first winners are crowned on Monday. One could be you.";
const CUP: &str = include_str!("art/cup.txt");
/// The cup for terminals without colour or blocks.
const SKETCH: &str = include_str!("art/cup-sketch.txt");
const CUP_COLUMNS: usize = 15;
const CUP_ROWS: usize = 8;
/// A pedestal's top, three lines, its foot and the door's name.
const PEDESTAL_ROWS: usize = 6;
const PEDESTAL_COLUMNS: usize = 19;
const MOST_PEDESTALS: usize = 4;
const GAME_WIDTH: usize = 22;

/// Who won a door last week, if anyone did.
struct Champion<'a> {
    door: &'a DoorInfo,
    winner: Option<&'a Standing>,
}

/// `winners` are the newest first, and `games` are those of theirs that can be watched.
pub async fn show(
    term: &mut Terminal,
    decor: &Decor,
    doors: &Doors,
    last_week: Week,
    winners: &[PastWinner],
    games: &[Watchable<'_>],
) -> Result<(), Ended> {
    let theme = term.theme();
    let lay_out = |width| vec![listing(last_week, winners, theme, width)];
    if term.needs_lines() {
        return print_to_watch(term, TITLE, lay_out, games).await;
    }
    let mut champions = Vec::from_iter(doors.iter().map(|door| {
        let door = &*door.info;
        let won = |(week, won, _): &&PastWinner| *week == last_week && won.name == door.name;
        let winner = winners.iter().find(won).map(|(.., winner)| winner);
        Champion { door, winner }
    }));
    if champions.len() > MOST_PEDESTALS {
        champions.sort_by_key(|champion| champion.winner.is_none());
        champions.truncate(MOST_PEDESTALS);
    }
    let art = decor.scores.as_ref();
    let mut tables = ListingPages::new(art, lay_out);
    pages_to_watch(term, TITLE, |screen, body, page| {
        if page == 0 {
            stage(screen, body, &champions, art);
        }
        // Beside the stage, the tables are only counted: none has the page that is asked for.
        let table_page = page.checked_sub(1).unwrap_or(usize::MAX);
        let count = match winners {
            [] => 1,
            _ => 1 + tables.draw(screen, body, table_page).0,
        };
        (count, games)
    })
    .await
}

/// A narrow table has no room for a column of weeks, so each week heads its own rows.
fn listing(last_week: Week, winners: &[PastWinner], theme: Theme, width: usize) -> Listing {
    let narrow = width < 60;
    let when = |week: Week| {
        if week == last_week {
            "Last week".to_owned()
        } else {
            week.to_string()
        }
    };
    let mut table = Table::default();
    if !narrow {
        table = table.column("Week of", Align::Left, 10);
    }
    table = (table.column("Game", Align::Left, 16).flexible())
        .column("Winner", Align::Left, 24)
        .flexible()
        .column("Score", Align::Right, 9);
    for (week, door, winner) in winners {
        let game = match (door.scoring.crown, door.mode_name()) {
            _ if narrow => door.name.replace('/', " "),
            (Crown::EachLeaderboard, Some(mode)) => {
                let room = GAME_WIDTH.saturating_sub(mode.len() + 1);
                format!("{} {mode}", text::fit(&winner.leaderboard, room))
            }
            (Crown::EachLeaderboard, None) => winner.leaderboard.clone(),
            (Crown::Overall | Crown::MostDays, _) => door.short_title.to_string(),
        };
        let name = if *week == last_week {
            theme.key
        } else {
            theme.strong
        };
        let score = match narrow {
            true => door.scoring.show(winner.points),
            false => door.scoring.show_result(winner.points, &winner.details),
        };
        let mut cells = vec![
            (theme.text, when(*week)).into(),
            (theme.heading, text::shorten(&game, GAME_WIDTH)).into(),
            TableCell::name(name, &winner.name, winner.tag.as_deref()),
            (theme.key, score).into(),
        ];
        table.row(cells.split_off(usize::from(narrow)));
    }
    let mut rows = table.lines(theme, width).into_iter();
    let mut table = Vec::from_iter(rows.by_ref().take(2));
    for of_one_week in winners.chunk_by(|a, b| a.0 == b.0) {
        if narrow {
            table.push(Line::new(
                theme.bar,
                format!(" {} ", when(of_one_week[0].0)),
            ));
        }
        table.extend(rows.by_ref().take(of_one_week.len()));
    }
    if winners.is_empty() {
        table.extend(Line::new(theme.text, FIRST_WINNERS).wrap(width));
    }
    Listing {
        title: TITLE.to_owned(),
        headline: "WINNERS".to_owned(),
        emblem: Emblem::Crown,
        theme,
        caption: String::new(),
        table,
        foot: Vec::new(),
    }
}

fn stage(screen: &mut Screen, body: Rect, champions: &[Champion], art: Option<&Screen>) {
    let fits_pedestals = body.width >= PEDESTAL_COLUMNS * champions.len()
        && body.height > Emblem::ROWS + CUP_ROWS + PEDESTAL_ROWS;
    // Without pedestals, each champion has up to three rows and a blank one.
    let needed = if fits_pedestals {
        CUP_ROWS + PEDESTAL_ROWS
    } else {
        3 * champions.len()
    };
    let rows = if body.height > needed + Emblem::ROWS {
        Emblem::ROWS
    } else {
        0
    };
    let (top, rest) = body.split_top(rows);
    if !art::backdrop(screen, art) && rows > 0 {
        let fits = art::small_logo_width("CHAMPIONS") + Emblem::COLUMNS < top.width;
        banner(
            screen,
            top,
            if fits { "CHAMPIONS" } else { "CHAMPS" },
            Emblem::Crown,
        );
    }
    let (caption, rest) = rest.split_top(1);
    let words = match champions.iter().any(|champion| champion.winner.is_some()) {
        true => "Last week's champions",
        false => "Winners are crowned on Monday",
    };
    screen.paragraphs(caption, &[Line::new(screen.theme().strong, words)]);
    let count = champions.len().max(1);
    for (index, champion) in champions.iter().enumerate() {
        let color = scenery::paint(index);
        if fits_pedestals {
            let each = rest.width / count;
            let plot = Rect::new(rest.x + index * each, rest.y, each, rest.height);
            pedestal(
                screen,
                plot.middle(PEDESTAL_COLUMNS, plot.height),
                champion,
                color,
            );
        } else {
            let each = (rest.height / count).min(4);
            let plot = Rect::new(rest.x, rest.y + index * each, rest.width, each);
            plaque(screen, plot.middle(44, each), champion, color);
        }
    }
}

/// A cup in a spotlight, on a block that bears the winner's name.
fn pedestal(screen: &mut Screen, plot: Rect, champion: &Champion, color: Color) {
    let (air, block) = plot.split_bottom(PEDESTAL_ROWS);
    let (block, label) = block.split_bottom(1);
    let (theme, face) = (screen.theme(), block.inset(1, 1));
    let (mut name, mut points) = (theme.strong, theme.key);
    if screen.look().has_color_blocks() {
        for row in 0..air.height {
            let beam = air.row(row).middle(5 + 2 * (6 * (row + 1) / air.height), 1);
            screen.fill(beam, '░', color.ink());
        }
        if champion.winner.is_some() {
            let cup = air.split_bottom(CUP_ROWS).1.middle(CUP_COLUMNS, CUP_ROWS);
            Canvas::from_picture(CUP).draw(screen, cup.x, cup.y);
        }
        let block = block.inset(1, 0);
        screen.fill(block.row(0), '▀', Color::White.on(color));
        screen.fill(face, ' ', Color::White.on(color));
        screen.fill(block.split_bottom(1).1, '▀', color.ink());
        (name, points) = (Color::White.on(color), Color::Yellow.on(color));
    } else {
        art::double_frame(screen, block, theme.text);
        let sketch = SKETCH.lines().filter(|_| champion.winner.is_some());
        let lines = Vec::from_iter(sketch.map(|line| Line::new(theme.key, line)));
        screen.paragraphs(air.split_bottom(lines.len()).1, &lines);
    }
    // A long name takes two lines, unless it would need three.
    let whole = Line::new(name, champion.words(2 * face.width).0).wrap(face.width);
    let (who, score) = champion.words(face.width);
    let mut lines = if whole.len() < face.height {
        whole
    } else {
        vec![Line::new(name, who)]
    };
    lines.push(Line::new(points, score));
    screen.paragraphs(face, &lines);
    let door = text::shorten(&champion.door.short_title, label.width);
    screen.paragraphs(label, &[Line::new(color.bright().ink(), door)]);
}

/// A strip in the door's colour, and the winner under it.
fn plaque(screen: &mut Screen, plot: Rect, champion: &Champion, color: Color) {
    if plot.height < 2 {
        return;
    }
    let (theme, plot) = (screen.theme(), plot.split_bottom(plot.height.min(3)).1);
    let (strip, line) = (plot.row(0), plot.row(1).inset(1, 0));
    screen.fill(strip, ' ', Color::White.on(color));
    screen.text(
        line.x,
        strip.y,
        &text::shorten(&champion.door.short_title, line.width),
        Color::White.on(color),
    );
    if screen.look().has_color_blocks() && strip.width > 24 {
        screen.text(strip.right() - 6, strip.y, "▓▓▒▒░░", color.ink());
    }
    let score = champion.words(line.width).1;
    let (name, points) = line.split_right(score.chars().count() + 1);
    screen.text(name.x, name.y, &champion.words(name.width).0, theme.strong);
    screen.text(points.x + 1, points.y, &score, theme.key);
}

impl Champion<'_> {
    /// The name and the score, each in at most `width`.
    fn words(&self, width: usize) -> (String, String) {
        match self.winner {
            Some(winner) => {
                let score = self.door.scoring.show(winner.points);
                (winner.who(width), text::fit(&score, width).to_owned())
            }
            None => (
                text::fit("It could be you", width).to_owned(),
                String::new(),
            ),
        }
    }
}
