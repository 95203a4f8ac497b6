//! Every page in every window, by taps, and in the sysop's colours.

use kit::testing::{WINDOWS, enter_with_window};
use kit::{Charset, Color, Display, Look, Size, Theme};
use zmachine::assembler::assemble;

use crate::stories::{QUEST, counting};
use crate::support::{Board, Call, EXIT, PAGE_UP};

const MONO: Look = Look::new(Display::Mono, Charset::Ascii);

/// Its story 2 is the quest, and so many more with long names follow.
fn board(more: usize) -> Board {
    let quest = assemble(3, QUEST);
    let board = Board::new(&[("A_Quest.z3", &quest)], &[]).with_usual_options();
    for number in 0..more {
        let name = format!("Tale_{number}_of_the_Wandering_Lamplighter.z5");
        board.folder.write(&name, &assemble(5, &counting(60)));
    }
    board
}

async fn page(call: &mut Call, keys: &str, words: &[&str]) {
    call.keys(keys).await;
    call.caller.expect_page(words).await;
}

#[tokio::test(start_paused = true)]
async fn every_page_fits_every_window() {
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|size| [(size, Look::ANSI), (size, MONO)])
    {
        let call = &mut board(0).call(look, window).await;
        let title = [
            "Postage Due",
            "A Quest",
            "Saved games",
            "This week's scores",
            "Z-machine options",
            "Quit",
        ];
        page(call, "", &title).await;
        page(call, "g", &["Nothing is saved", "Back"]).await;
        page(
            call,
            "qo",
            &["Line by line", "Lamplight", "Commands", "(none)", "Margins"],
        )
        .await;
        page(
            call,
            "qz",
            &["Expand g, x and z", "Interpreter number", "Pirate copy"],
        )
        .await;
        page(call, "qi", &["Playing", "examine"]).await;
        page(call, "qs", &["week"]).await;
        page(call, "q2", &["Attic", "rafters", "Esc Menu", "^X Exit"]).await;
        let menu = [
            "Save",
            "Restore",
            "Earlier text",
            "Undo one turn",
            "Debugging options",
            "Exit the story",
        ];
        page(call, "\x1b", &menu).await;
        page(call, "v", &["Name to save as", "Enter Done"]).await;
        page(call, "in the attic\r\x1b", &menu).await;
        page(call, "l", &["in the attic", "Name to restore"]).await;
        page(call, "\rsave\r\r", &["Replace", "Yes", "No"]).await;
        page(call, "nscript\r", &["transcripts", "Press Enter to go on."]).await;
        page(
            call,
            &format!("\r{}{PAGE_UP}", "x\r".repeat(30)),
            &["PgUp", "PgDn", "Esc Back"],
        )
        .await;
        page(
            call,
            &format!("{EXIT}g"),
            &["A Quest", "(your place)", "in the attic"],
        )
        .await;
        page(call, "2", &["in the attic", "Play from here", "Delete"]).await;
        page(call, "qq2quit\r", &["Keep your place?", "Yes"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn many_stories_with_long_names_fit_and_can_be_reached_by_taps() {
    for window in WINDOWS {
        let call = &mut board(6).call(Look::ANSI, window).await;
        page(
            call,
            "",
            &["Tale 3 of the W", "...", "More stories", "Saved games"],
        )
        .await;
        call.tap("More stories").await;
        call.tap("Tale 5").await;
        call.sees("line 0");
    }
}

/// Text that is cut off panics in a window of 32x12 or more.
#[tokio::test(start_paused = true)]
async fn pages_are_drawn_at_every_size() {
    for (more, keys) in [
        (0, ""),
        (6, ""),
        (0, "2save\rthe longest name of them\r\x18g"),
        (1, "3"),
        (1, "3   \x1b"),
        (1, "3   \x1b[5~"),
        (0, "2save\r"),
    ] {
        let (board, mut sizes) = (board(more), Vec::new());
        let mut call = board.call(Look::ANSI, Size::STANDARD).await;
        call.keys(keys).await;
        let before = call.caller.text();
        // Each width and each height comes up, with a changing few of the other.
        for width in 1..=80 {
            let heights = (1..=30).filter(|height| (width + height) % 7 == 0 || *height == 12);
            sizes.extend(heights.map(|height| Size::new(width, height)));
        }
        // The emulator cannot wrap in a window of one row or column.
        for size in sizes.into_iter().filter(|size| size.holds(Size::new(2, 2))) {
            call.caller.resize(size).await;
        }
        call.resize(80, 24).await;
        assert_eq!(
            call.caller.row(0),
            before.lines().next().unwrap(),
            "after {keys:?}"
        );
        call.hang_up().await.unwrap_err();
    }
}

#[tokio::test(start_paused = true)]
async fn a_story_is_played_by_taps() {
    let mut call = board(1).call(Look::ANSI, Size::new(48, 18)).await;
    call.tap("Tale 0").await;
    call.tap("[MORE]").await;
    call.sees("line 20");
    call.tap("Space More").await;
    call.tap("[MORE]").await;
    call.tap("PgUp Earlier").await;
    call.lacks("line 59");
    call.tap("Esc Back").await;
    call.tap("Esc Menu").await;
    call.tap("Save").await;
    call.tap("Enter Done").await;
    call.sees("[Saved.]");
    call.tap("Esc Menu").await;
    call.tap("New game").await;
    call.tap("No").await;
    call.tap("line 59").await;
    assert_eq!(call.cursor_row(), " >");
    call.tap("^X Exit").await;
    call.sees("Saved games");
}

#[tokio::test(start_paused = true)]
async fn the_scores_key_is_s_and_t_still_works() {
    let mut shown = Vec::new();
    for key in ["s", "t"] {
        let mut call = board(0).call(Look::ANSI, Size::STANDARD).await;
        call.keys(key).await;
        call.lacks("Saved games");
        shown.push(call.caller.text());
    }
    assert_eq!(shown[0], shown[1]);
}

#[tokio::test(start_paused = true)]
async fn the_sysops_theme_colours_the_foot_line_and_the_menu() {
    let Board { door, host, .. } = board(0);
    let theme = Theme {
        faint: Color::Green.ink(),
        ..Theme::new(Color::Magenta, Color::LightRed)
    };
    let (mut caller, _visit) = enter_with_window(door, host, Look::ANSI, Size::STANDARD, theme);
    caller.send("2\x1b").await;
    caller.expect("Restore").await;
    for (text, style) in [
        ("Esc", theme.key),
        ("Back", theme.faint),
        ("Save", theme.bar),
        ("Menu", theme.heading),
    ] {
        let (x, y) = caller.find(text).unwrap();
        assert_eq!(caller.cell(x, y).style(), style, "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn plain_play_wraps_at_the_terminals_width() {
    let mut call = board(1).call(Look::PLAIN, Size::new(32, 24)).await;
    call.keys("2\\help\r\\H\rsave\rx\r\\X\rg").await;
    let text = text::cp437::decode(&call.caller.received);
    for line in text.lines() {
        assert!(line.trim_end().chars().count() < 32, "{line:?}");
    }
    assert!(text.contains("Hot keys:") && text.contains("(your place)"));
}
