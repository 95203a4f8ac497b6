use kit::testing::TestCaller;
use kit::{Cell, Charset, Color, Display, Look, Rect, Size, Style};

use super::shaft::places;
use super::*;
use crate::rules::{Action, Kind, Spin};

const LOOKS: [Look; 4] = [
    Look::ANSI,
    Look::new(Display::Color, Charset::Ascii),
    Look::new(Display::Mono, Charset::Utf8),
    Look::new(Display::Mono, Charset::Ascii),
];

fn options(preview: bool) -> Options {
    Options {
        level: -10,
        preview,
        ghost: true,
        ..Options::default()
    }
}

fn sizes(least: Size) -> impl Iterator<Item = Size> {
    (least.width..=80).flat_map(move |width| (least.height..=30).map(move |h| Size::new(width, h)))
}

/// A game that is over, with figures as long as any game's.
fn long_game() -> Tetris {
    let mut game = Tetris::new(1, Spin::Clockwise);
    while !game.is_over() {
        game.fall();
    }
    (game.score, game.rows, game.counts) = (12_345, 678, [299; _]);
    game
}

fn outcome() -> Outcome {
    let verdict = [
        "Score saved.",
        "Your best this week is 12,346, at rank 100.",
        "Your best of all time is 12,347, at rank 101.",
    ];
    let verdict = verdict.map(|text| Line::new(Style::NORMAL, text));
    Outcome::classic(&long_game(), -10, verdict.into())
}

/// What a title bar and one row of hints leave.
fn body(screen: &Screen) -> Rect {
    screen.area().inset(0, 1)
}

/// Draws a game's first screen.
fn open(view: &mut View, screen: &mut Screen, game: &Tetris, stage: Stage) {
    view.draw_scenery(screen);
    view.begin(screen, game, stage);
}

fn cells(screen: &Screen) -> Vec<Cell> {
    Vec::from_iter((0..screen.size().height).flat_map(|y| screen.row(y).to_vec()))
}

fn assert_words(screen: &Screen, words: &str) {
    let text = Vec::from_iter((0..screen.size().height).map(|y| screen.row_text(y))).join("\n");
    for word in words.split(' ') {
        assert!(text.contains(word), "no {word:?} on:\n{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn every_view_is_drawn_at_every_size_and_is_whole_from_the_smallest() {
    let (game, outcome) = (long_game(), outcome());
    let leader = Leader {
        name: "Heron".into(),
        tag: None,
    };
    let stages = [
        (Stage::Counting(3), "Get ready"),
        (Stage::Waiting, "Press key start"),
        (Stage::Paused, "Paused Any resumes"),
        (Stage::Over, "Game over"),
    ];
    for size in sizes(Size::new(1, 1)) {
        let (_caller, mut term) = TestCaller::with_window(Look::ANSI, size);
        let mut check = async |draw: &mut dyn FnMut(&mut Screen), words: &str| {
            let screen = term.new_screen();
            draw(screen);
            if size.holds(Size::SMALLEST) {
                assert_words(screen, words);
            }
            // Sending a screen panics if any of its text was cut off.
            term.flush().await.unwrap();
        };
        for (index, (stage, words)) in stages.into_iter().enumerate() {
            let mut view = View::new(&game, options(index % 2 == 0));
            let words = format!("{words} Level -10 Score 12345 Pieces 2093 Rows 678 Rotate Quit");
            check(&mut |screen| open(&mut view, screen, &game, stage), &words).await;
        }
        let mut view = View::new(&game, options(true));
        view.set_daily(Some(&leader));
        let mut duel = |screen: &mut Screen| {
            open(&mut view, screen, &game, Stage::Playing);
            view.rival(screen, &game, true, true);
        };
        check(&mut duel, "Heron 12345 Finished Score Pieces 2093 Next").await;
        let mut result = |screen: &mut Screen| outcome.draw(screen, body(screen));
        check(&mut result, "12,345 saved. 12,346, 101.").await;
        let mut title = |screen: &mut Screen| {
            let menu = title::draw(screen, body(screen), 10);
            assert!(!size.holds(Size::SMALLEST) || menu.size().holds(Size::new(22, 6)));
        };
        check(&mut title, "").await;
    }
}

#[test]
fn the_whole_well_shows_at_every_size_and_no_panel_covers_another() {
    let pages = sizes(Size::SMALLEST).flat_map(|size| [(size, false), (size, true)]);
    let ways = [Layout::new, Layout::with_rival];
    for ((size, preview), lay_out) in pages.flat_map(|page| ways.map(|way| (page, way))) {
        let layout = lay_out(size, preview);
        let mut parts = vec![layout.figures];
        for shaft in [layout.shaft].into_iter().chain(layout.rival) {
            assert!(places().all(|(x, y)| shaft.place(x, y).is_some()));
            let well = shaft.inside;
            parts.push(Rect::new(well.x - 1, well.y, well.width + 2, well.height));
        }
        let optional = [
            layout.keys,
            layout.next,
            layout.tally,
            layout.badge,
            layout.logo,
        ];
        parts.extend(optional.into_iter().flatten());
        for (index, a) in parts.iter().enumerate() {
            let on_page = a.y > 0 && a.right() <= size.width && a.bottom() <= size.height;
            let apart = |b: &Rect| {
                a.right() <= b.x || b.right() <= a.x || a.bottom() <= b.y || b.bottom() <= a.y
            };
            assert!(
                on_page && parts[..index].iter().all(apart),
                "{size:?} {layout:?}"
            );
        }
    }
}

#[test]
fn drawing_only_what_moved_gives_the_same_screen_as_drawing_everything() {
    for (look, size) in LOOKS
        .into_iter()
        .flat_map(|look| [(look, Size::SMALLEST), (look, Size::STANDARD)])
    {
        let mut game = Tetris::new(7, Spin::Clockwise);
        let (mut view, mut screen) = (View::new(&game, options(true)), Screen::new(size, look));
        open(&mut view, &mut screen, &game, Stage::Playing);
        let mut actions = [Action::Left, Action::Rotate, Action::Right]
            .into_iter()
            .cycle();
        while !game.is_over() {
            game.press(actions.next().unwrap());
            for step in [Tetris::act, |game: &mut Tetris| Some(game.fall())] {
                let Some(step) = step(&mut game) else {
                    continue;
                };
                view.step(&mut screen, &game, step);
                let mut whole = Screen::new(size, look);
                view.draw(&mut whole);
                assert_eq!(cells(&screen), cells(&whole));
            }
        }
    }
}

#[test]
fn a_stage_leaves_nothing_of_the_one_before() {
    let (mut game, name) = (Tetris::new(7, Spin::Clockwise), "Heron".into());
    (0..70).for_each(|_| _ = game.fall());
    let leader = Leader { name, tag: None };
    let others = [
        Stage::Counting(3),
        Stage::Dealing,
        Stage::Waiting,
        Stage::Paused,
        Stage::Over,
    ];
    for (index, size) in sizes(Size::SMALLEST).enumerate() {
        let look = LOOKS[index / 3 % LOOKS.len()];
        let (mut view, mut screen) = (View::new(&game, options(true)), Screen::new(size, look));
        if index % 3 == 0 {
            view.set_daily(Some(&leader));
        }
        view.draw_scenery(&mut screen);
        for stage in others.into_iter().flat_map(|stage| [Stage::Playing, stage]) {
            view.begin(&mut screen, &game, stage);
            if stage == Stage::Playing {
                view.rival(&mut screen, &game, true, false);
            }
            let mut whole = Screen::new(size, look);
            view.draw(&mut whole);
            assert!(cells(&screen) == cells(&whole), "{stage:?} at {size:?}");
        }
    }
}

#[test]
fn half_squares_can_be_told_apart_in_every_look() {
    for look in LOOKS {
        for tile in [Tile::Falling(Kind::J), Tile::Settled(Kind::J)] {
            let pairs = [(tile, Tile::Empty), (Tile::Empty, tile), (tile, tile)];
            let [upper, lower, both] = pairs.map(|(a, b)| tile::stacked(look, a, b).ch());
            assert!(upper != lower && lower != both && both != upper);
            assert!(look.has_blocks() || [upper, lower, both].iter().all(char::is_ascii));
        }
        let [falling, ghost] = [Tile::Falling(Kind::J), Tile::Ghost];
        let alone = tile::stacked(look, Tile::Empty, falling);
        assert_eq!(tile::stacked(look, ghost, falling), alone);
        assert_ne!(tile::stacked(look, ghost, Tile::Empty), Cell::BLANK);
    }
}

#[test]
fn no_piece_has_the_colour_of_the_walls() {
    let (game, mut screen) = (long_game(), Screen::new(Size::STANDARD, Look::ANSI));
    View::new(&game, options(false)).draw(&mut screen);
    let well = Layout::new(Size::STANDARD, false).shaft.inside;
    for (x, y) in [(well.x - 1, well.bottom() - 1), (well.x, well.bottom())] {
        let stone = screen.get(x, y).style().foreground();
        let differs = |color: Color| color != stone && color.dim() != stone;
        assert!(Kind::ALL.map(tile::color).into_iter().all(differs));
    }
}

#[test]
fn a_replay_lights_the_rows_where_they_were_before_they_vanished() {
    let mut game = Tetris::new(1, Spin::Clockwise);
    for (x, y) in places().filter(|&(x, y)| x != 5 && y >= 16 && (x, y) != (0, 18)) {
        game.well.set(x, y, Kind::O);
    }
    let cleared = game.place(game.well.landing(Piece::new(Kind::I, 0)));
    let mut screen = Screen::new(Size::STANDARD, LOOKS[3]);
    View::recorded(&game, options(false), cleared, None).draw(&mut screen);
    let shaft = Layout::new(Size::STANDARD, false).shaft;
    let column = (15..20).filter_map(|y| shaft.place(1, y));
    let column = String::from_iter(column.map(|(x, y)| screen.get(x, y).ch()));
    assert_eq!(column, " ==[=");
}
