//! The full-screen frontend: editing, timers, MORE, styles and colours.

use std::time::Duration;

use kit::{Charset, Color, Display, Look, Size, Style};

use crate::stories::{KEYS, counting, echoing, supplying, timed};
use crate::support::{Board, EXIT};

const LEFT: &str = "\x1b[D";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";

#[tokio::test(start_paused = true)]
async fn a_line_is_edited_in_place() {
    let mut call = Board::with_tale(5, &echoing("")).play().await;
    call.keys(&format!(
        "junk\x15tke lampx\x08{}a\x05 now\x17café\r",
        LEFT.repeat(7)
    ))
    .await;
    assert_eq!(
        call.rows(0..3),
        [">take lamp café", "Said <take lamp café> 13", ">"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_word_is_rubbed_out_by_a_key_that_browsers_pass_on() {
    let mut call = Board::with_tale(5, &echoing("")).play().await;
    call.keys("take lamp\x12jar").await;
    assert_eq!(call.cursor_row(), ">take jar");
}

#[tokio::test(start_paused = true)]
async fn earlier_lines_come_back_and_give_way_again() {
    let mut call = Board::with_tale(5, &echoing("")).play().await;
    call.keys(&format!("one\rtwo\rthr{UP}{UP}{UP}")).await;
    assert_eq!(call.cursor_row(), ">one");
    call.keys(&format!("{DOWN}{DOWN}")).await;
    assert_eq!(call.cursor_row(), ">thr");
}

#[tokio::test(start_paused = true)]
async fn a_long_line_slides_and_stops_at_the_storys_limit() {
    let mut call = Board::with_tale(5, &echoing("")).play().await;
    call.keys(&format!("{}end!", "x".repeat(117))).await;
    assert!(call.cursor_row().ends_with("xend"));
    call.keys("\r").await;
    call.sees("xend> 13");
}

#[tokio::test(start_paused = true)]
async fn supplied_input_can_be_rubbed_out() {
    let mut call = Board::with_tale(5, &supplying(0)).play().await;
    call.keys("\x08\x08et\r").await;
    assert_eq!(call.rows(0..2), [">get", "Said <get> 13"]);
}

#[tokio::test(start_paused = true)]
async fn single_keys_arrive_at_once() {
    let mut call = Board::with_tale(5, KEYS).play().await;
    call.keys(&format!("a{UP}\x1bOP\r\x1b")).await;
    call.sees("97 129 133 13 27");
}

#[tokio::test(start_paused = true)]
async fn a_timer_runs_while_a_line_is_typed_and_stops_for_a_pause() {
    let mut call = Board::with_tale(5, &timed(0)).play().await;
    call.keys("nor").await;
    call.caller.wait(Duration::from_secs(3)).await;
    call.sees("tick 3\n>nor\n");
    call.keys("\x1a").await;
    call.caller.wait(Duration::from_secs(60)).await;
    call.keys("\rth\r").await;
    call.sees("Said <north> 13");
    call.lacks("tick 4");
}

#[tokio::test(start_paused = true)]
async fn more_holds_each_screenful() {
    let mut call = Board::with_tale(5, &counting(30)).play().await;
    assert_eq!(call.caller.row(0), "line 0");
    assert_eq!(call.rows(21..23), ["line 21", "[MORE]"]);
    call.keys(" ").await;
    assert_eq!(call.rows(21..23), ["line 29", ">"]);
}

#[tokio::test(start_paused = true)]
async fn undo_is_a_way_out_of_text_that_never_ends() {
    let story = echoing("call_1n input\nfor_ever:\nprint \"on^\"\njump for_ever");
    let mut call = Board::with_tale(5, &story).play().await;
    call.keys("go\r\x1b").await;
    call.keys("u").await;
    call.sees("undone");
    call.lacks("[MORE]");
}

#[tokio::test(start_paused = true)]
async fn more_comes_before_unread_text_is_erased() {
    let mut call = Board::with_tale(5, &echoing("print \"Brief.^\"\nerase_window -1"))
        .play()
        .await;
    call.sees("Brief.\n[MORE]");
    call.keys(" ").await;
    call.lacks("Brief.");
}

fn styled() -> Board {
    let styles = ["0", "2", "4", "1"]
        .map(|style| format!("set_text_style {style}\nprint \"x\"\nset_text_style 0\n"));
    let colours = "set_colour 3 8\nprint \"x\"\nset_true_colour $03e0 0\nprint \"x\"";
    Board::with_tale(5, &echoing(&(styles.concat() + colours)))
}

#[tokio::test(start_paused = true)]
async fn styles_and_colours_show_in_colour() {
    let call = styled().play().await;
    let styles: Vec<Style> = (0..6).map(|x| call.caller.cell(x, 0).style()).collect();
    let (reverse, chosen) = (Color::White.on(Color::Blue), Color::Red.on(Color::Cyan));
    assert_eq!(
        styles,
        [
            Style::NORMAL,
            Color::Yellow.ink(),
            Color::LightCyan.ink(),
            reverse,
            chosen,
            Color::Green.ink()
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn a_mono_terminal_shows_styles_and_no_colours() {
    let mut call = styled()
        .call(Look::new(Display::Mono, Charset::Ascii), Size::STANDARD)
        .await;
    call.keys("2").await;
    let styles: Vec<Style> = (0..5).map(|x| call.caller.cell(x, 0).style()).collect();
    assert_eq!(
        styles,
        [
            Style::NORMAL,
            Style::BOLD,
            Style::BOLD,
            Style::REVERSE,
            Style::NORMAL
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn the_graphics_font_draws_lines() {
    let story = echoing("set_font 3 -> a\nprint \"/&0\"\nset_font a -> a\nprint \"/\"");
    Board::with_tale(5, &story).play().await.sees("┌─┐/");
}

#[tokio::test(start_paused = true)]
async fn the_menu_leaves_the_line_as_it_was() {
    let mut call = Board::with_tale(5, &echoing("")).play().await;
    call.keys("half\x1b").await;
    call.sees("Undo one turn");
    call.lacks("Play back");
    call.keys("\x1b").await;
    assert_eq!(call.cursor_row(), ">half");
    call.keys(EXIT).await;
    call.sees("Saved games");
}

#[tokio::test(start_paused = true)]
async fn a_resize_wraps_the_text_again_and_tells_the_story() {
    let opening = "print \"one two three four five six^\"\ncall_1n input\nloadb 0 $21 -> a\nprint_num a\nnew_line";
    let mut call = Board::with_tale(5, &echoing(opening)).play().await;
    call.keys("hal").await;
    call.resize(20, 10).await;
    call.keys("f\r").await;
    let screen = &call.caller;
    let expected = "one two three four\nfive six\n>half\nSaid <half> 13\n20\n>\n";
    assert!(screen.text().starts_with(expected), "{}", screen.text());
}
