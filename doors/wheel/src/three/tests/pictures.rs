use kit::testing::{TestCaller, WINDOWS};
use kit::{Charset, Display, Key, Layout, Look, Size};

use super::*;
use crate::wedge::Wedge::{Bankrupt, Cash, FreeSpin, LoseATurn, Time};
use crate::{bot, list};

const LOOKS: [Look; 3] = [
    Look::ANSI,
    Look::new(Display::Mono, Charset::Utf8),
    Look::new(Display::Mono, Charset::Ascii),
];

/// The match after each kind of event, with large sums and both tokens.
fn scenes(phrase: &str) -> Vec<Show> {
    let mut show = show_of(phrase);
    let steps: [Change; 17] = [
        |_| {},
        |show| call(show, Cash(5000), 'T'),
        |show| call(show, FreeSpin, 'R'),
        |show| call(show, Time, 'C'),
        |show| call(show, Cash(300), 'Z'),
        |show| spin(show, FreeSpin),
        |show| assert!(play(show, Act::Letter('X'))),
        |show| assert!(play(show, Act::Spin)),
        |show| show.retire(show.since, 1),
        |show| spin(show, LoseATurn),
        |show| assert!(play(show, Act::Solve)),
        |show| assert!(play(show, Act::Answer { is_right: true })),
        Show::tick,
        |show| spin(show, Bankrupt),
        Show::tick,
        |show| (0..3).for_each(|_| show.tick()),
        |show| show.retire(show.since, 2),
    ];
    let scene = |step: Change| {
        step(&mut show);
        show.clone()
    };
    steps.map(scene).into()
}

/// Draws each scene for a watcher, for a player who waits and for each question.
async fn show_every_scene(window: Size, look: Look, scenes: &[Show]) {
    let lineup = lineup(["A contestant with a very long name"; SEATS]);
    let (_caller, mut term) = TestCaller::with_window(look, window);
    for show in scenes {
        let view = |seat| view_of(&lineup, seat, show.since + SECOND / 2);
        let watcher = Viewpoint {
            is_player: false,
            away: &[false, false, true],
            ..view(0)
        };
        for view in [watcher, view((show.turn + 1) % SEATS)] {
            show.draw(term.new_screen(), &view);
            term.pause(Duration::from_millis(1)).await.unwrap();
        }
        for keys in ["", "a", "bx", "ptoolongforanyofthetilesthatarehidden"] {
            let (mut buttons, view) = (Buttons::default(), view(show.turn));
            for key in keys.chars().map(Key::Char) {
                buttons.key(key, show, &view, &mut Vec::new());
            }
            buttons.draw(term.new_screen(), show, &view);
            term.pause(Duration::from_millis(1)).await.unwrap();
        }
    }
}

/// Sending a screen panics if it is 32x12 or more and has text that is cut off.
#[tokio::test(start_paused = true)]
async fn no_picture_panics_at_any_size_or_is_cut_off_from_the_smallest_up() {
    let scenes = scenes("TARGET PRACTICE WHAT YOU PREACH");
    let widths = [1, 20, 32, 48, 69, 70, 80];
    let sizes = widths.map(|width| [1, 8, 12, 13, 19].map(|it| Size::new(width, it)));
    for (nth, &window) in sizes.as_flattened().iter().chain(&WINDOWS).enumerate() {
        show_every_scene(window, LOOKS[nth % 3], &scenes).await;
    }
}

#[test]
fn nobody_sees_a_hidden_letter_before_the_round_is_over() {
    let lineup = lineup(["Ann", "Bob", "Cy"]);
    let picture = |show: &Show, seat| {
        let mut screen = Screen::new(Size::STANDARD, Look::ANSI);
        show.draw(
            &mut screen,
            &view_of(&lineup, seat, show.since + SECOND / 2),
        );
        Vec::from_iter((0..24).flat_map(|y| screen.row(y).to_vec()))
    };
    let scenes = std::iter::zip(scenes("TRACK MEET"), scenes("TRICH BOUT"));
    for (one, other) in scenes.filter(|(show, _)| show.step != Step::Applause) {
        assert!((0..SEATS).all(|seat| picture(&one, seat) == picture(&other, seat)));
    }
}

#[test]
fn every_practice_puzzle_shows_whole_in_every_window() {
    let lineup = lineup(["Ann", "Bob", "Cy"]);
    for puzzle in list::practice(&[]).into_iter().chain(spares()) {
        let puzzles = vec![puzzle.clone()];
        let mut show = Show::new(1, SEATS, &Options { puzzles });
        answer(&mut show, true);
        for window in WINDOWS {
            let mut screen = Screen::new(Layout::page(window), LOOKS[2]);
            show.draw(&mut screen, &view_of(&lineup, 0, show.since));
            let text = text_of(&screen);
            let (tiles, _) = text.split_once(&puzzle.category).unwrap();
            let letters = |text: &str| text.replace(|ch: char| !ch.is_ascii_uppercase(), "");
            assert!(letters(tiles).contains(&letters(&puzzle.phrase)), "{text}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_bot_reads_every_practice_puzzle_in_every_look() {
    let lineup = lineup(["Ann", "Bob", "Cy"]);
    for (nth, puzzle) in list::practice(&[]).into_iter().chain(spares()).enumerate() {
        let mut show = show_of(&puzzle.phrase);
        answer(&mut show, true);
        let (mut caller, mut term) = TestCaller::connect(LOOKS[nth % 3]);
        show.draw(term.new_screen(), &view_of(&lineup, 0, show.since));
        let moment = Duration::from_millis(1);
        tokio::join!(term.pause(moment), caller.wait(moment))
            .0
            .unwrap();
        assert_eq!(bot::tiles(&caller), puzzle.phrase);
    }
}
