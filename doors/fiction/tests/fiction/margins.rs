//! Margins for prose, and all that has to keep the whole width.

use crate::stories::echoing;
use crate::support::{Board, Call};

const TELLS_WIDTH: &str = "loadb 0 $21 -> a\nprint_num a\nnew_line\n";

fn board(version: u8, code: &str) -> Board {
    Board::with_tale(version, &echoing(code)).with_usual_options()
}

/// Prints the screen's width, and then words of one letter, which fill any row.
fn prose() -> String {
    format!("{TELLS_WIDTH}print \"{}^\"", "a ".repeat(100))
}

/// The first column of a row that has text, and the one after the last.
fn span(call: &Call, y: usize) -> (usize, usize) {
    let row = call.caller.row(y);
    (row.len() - row.trim_start().len(), row.len())
}

#[tokio::test(start_paused = true)]
async fn prose_has_margins_where_there_is_room_and_a_measure_in_a_wide_window() {
    for (width, told, expected) in [
        (32, "32", (0, 31)),
        (40, "40", (1, 38)),
        (80, "80", (1, 78)),
        (132, "90", (23, 108)),
    ] {
        let mut call = board(5, &prose()).play_sized(width, 24).await;
        assert_eq!(
            (call.caller.row(0).trim(), span(&call, 1)),
            (told, expected)
        );
        call.keys("look").await;
        assert_eq!(call.caller.cursor().0, expected.0 + ">look".len());
    }
}

#[tokio::test(start_paused = true)]
async fn the_upper_window_has_all_80_columns() {
    let code =
        "split_window 1\nset_window 1\nprint \"L\"\nset_cursor 1 80\nprint \"R\"\nset_window 0";
    let call = board(5, code).play().await;
    assert_eq!(call.rows(0..2), [format!("L{:>79}", "R"), " >".into()]);
}

#[tokio::test(start_paused = true)]
async fn text_in_a_fixed_pitch_and_long_rules_have_all_80_columns() {
    let (map, rule) = (format!("{}##", "# ".repeat(39)), "-".repeat(80));
    for (way, row) in [
        ("set_text_style 8", &map),
        ("set_font 4 -> a", &map),
        ("storew 0 8 2", &map),
        ("", &rule),
    ] {
        let code = format!("{way}\nprint \"{row}^\"");
        let mut call = board(5, &code).play().await;
        assert_eq!(call.rows(0..2), [row, ">"], "after {way}");
        call.resize(80, 12).await;
        assert_eq!(call.rows(0..2), [row, ">"], "after {way}");
    }
}

#[tokio::test(start_paused = true)]
async fn version_6_has_the_whole_window() {
    let call = board(6, &prose()).play_sized(132, 24).await;
    assert_eq!((&*call.caller.row(0), span(&call, 1)), ("132", (0, 131)));
}

#[tokio::test(start_paused = true)]
async fn a_chosen_width_is_the_width_of_the_text() {
    let board = board(5, &prose());
    board.set_options(r#"{"width": 101, "margins": true}"#);
    let call = board.play_sized(121, 24).await;
    assert_eq!(span(&call, 1), (10, 111));
}

#[tokio::test(start_paused = true)]
async fn margins_can_be_turned_off() {
    let board = board(5, &prose());
    let mut call = board.call(kit::Look::ANSI, kit::Size::new(132, 24)).await;
    call.keys("o7q2").await;
    assert_eq!(span(&call, 1), (0, 131));
}
