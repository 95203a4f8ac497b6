//! Earlier text: paging through it, and getting it back when the window grows.

use std::time::Duration;

use kit::Typing;

use crate::stories::{KEYS, counting, echoing, timed};
use crate::support::{Board, Call, EXIT, PAGE_DOWN, PAGE_UP};

/// At the prompt after so many numbered lines.
async fn after_lines(count: u16) -> Call {
    let board = Board::with_tale(5, &counting(count));
    board.set_options(r#"{"more": false}"#);
    board.play().await
}

#[tokio::test(start_paused = true)]
async fn the_page_keys_go_back_and_forth_and_stop_at_both_ends() {
    let mut call = after_lines(60).await;
    let at_prompt = call.caller.text();
    for (key, top) in [
        (PAGE_UP, "line 16"),
        (PAGE_UP, "line 0"),
        (PAGE_UP, "line 0"),
        (PAGE_DOWN, "line 22"),
        (PAGE_DOWN, "line 38"),
        (PAGE_DOWN, "line 38"),
    ] {
        call.keys(key).await;
        assert_eq!(call.caller.row(0), top);
    }
    assert_eq!(call.caller.text(), at_prompt);
}

#[tokio::test(start_paused = true)]
async fn any_other_key_returns_to_the_prompt_and_is_not_lost() {
    let mut call = after_lines(60).await;
    call.keys(&format!("lo{PAGE_UP}")).await;
    call.lacks(">lo");
    call.keys(&format!("ok{PAGE_UP}\r")).await;
    call.sees("Said <look>");
    call.keys(&format!("{PAGE_UP}\x1b")).await;
    assert_eq!(call.cursor_row(), ">");
    call.keys(&format!("{PAGE_UP}{EXIT}")).await;
    call.sees("Saved games");
}

#[tokio::test(start_paused = true)]
async fn a_story_that_reads_single_keys_gets_none_of_the_page_keys() {
    let mut call = Board::with_tale(5, KEYS).play().await;
    call.keys(&format!("a{PAGE_UP}{PAGE_DOWN}b")).await;
    assert_eq!(call.caller.row(0), "97 98");
}

#[tokio::test(start_paused = true)]
async fn the_menu_leads_there_and_then_the_arrows_turn_the_pages() {
    let mut call = after_lines(60).await;
    call.keys("\x1b").await;
    call.keys("b\x1b[A").await;
    assert_eq!(call.caller.row(0), "line 0");
    call.keys("\x1b[Bx").await;
    assert_eq!(call.cursor_row(), ">x");
}

#[tokio::test(start_paused = true)]
async fn it_has_erased_text_and_what_was_typed_but_no_old_status_line() {
    let code = "split_window 1\nset_window 1\nprint \"Cellar\"\nset_window 0\nprint \"Dark.^\"
        call_1n input\nsplit_window 0\ncall_1n input\nerase_window -1";
    let board = Board::with_tale(5, &echoing(code));
    board.set_options(r#"{"more": false}"#);
    let mut call = board.play().await;
    call.keys(&format!("up\rgo\r{PAGE_UP}")).await;
    call.sees("Dark.\n>up\nSaid <up> 13\n>go\nSaid <go> 13\n\n>");
    call.lacks("Cellar");
}

#[tokio::test(start_paused = true)]
async fn a_resize_wraps_it_again_and_keeps_the_readers_place() {
    let code = "more:\nprint_num a\nprint \" is a number that needs two rows of a phone^\"\ninc_chk a 59 ?~more";
    let board = Board::with_tale(5, &echoing(code));
    board.set_options(r#"{"more": false}"#);
    let mut call = board.play().await;
    call.keys(PAGE_UP).await;
    call.resize(32, 12).await;
    assert_eq!(
        call.rows(0..2),
        ["16 is a number that needs two", "rows of a phone"]
    );
}

#[tokio::test(start_paused = true)]
async fn the_oldest_text_is_forgotten() {
    let mut call = after_lines(3000).await;
    call.keys(&PAGE_UP.repeat(70)).await;
    call.sees("The oldest text kept");
    let oldest: u16 = call.caller.row(0)["line ".len()..].parse().unwrap();
    assert!((1700..1900).contains(&oldest), "{oldest}");
}

#[tokio::test(start_paused = true)]
async fn the_storys_clock_stands_still_meanwhile() {
    let mut call = Board::with_tale(5, &timed(0)).play_sized(40, 12).await;
    call.caller.wait(Duration::from_secs(20)).await;
    call.keys(PAGE_UP).await;
    call.caller.wait(Duration::from_secs(60)).await;
    call.keys("x").await;
    call.sees("tick 20\n>x");
}

#[tokio::test(start_paused = true)]
async fn a_swipe_reads_on_at_more_and_answers_no_question() {
    let mut call = Board::with_tale(5, &counting(60)).play().await;
    call.keys(&format!("{PAGE_DOWN}{PAGE_UP}")).await;
    assert_eq!(call.caller.row(0), "line 0");
    call.keys(&format!("{PAGE_DOWN}{PAGE_DOWN}\x1b")).await;
    call.keys(&format!("{PAGE_UP}u{PAGE_DOWN}{PAGE_UP}")).await;
    call.sees("There is nothing to undo.");
}

#[tokio::test(start_paused = true)]
async fn text_comes_back_when_a_phones_keyboard_goes_down() {
    let board = Board::with_tale(5, &counting(30)).with_usual_options();
    let mut call = board.play_sized(48, 38).await;
    call.keys("lo").await;
    call.resize(48, 18).await;
    assert_eq!(call.cursor_row(), " >lo");
    call.lacks("line 0");
    call.keys("ok\r").await;
    call.resize(48, 38).await;
    assert_eq!(call.caller.row(0), " line 0");
    assert_eq!(call.rows(30..33), [" >look", " Said <look> 13", " >"]);
}

#[tokio::test(start_paused = true)]
async fn a_screen_that_the_story_laid_out_comes_back_too() {
    let code = "split_window 20\nset_window 1\nset_cursor 19 60\nprint \"Corner\"\nset_window 0";
    for version in [5, 6] {
        let mut call = Board::with_tale(version, &echoing(code)).play().await;
        let before = call.caller.text();
        call.sees("Corner");
        call.resize(40, 12).await;
        assert!(call.cursor_row().starts_with('>'), "{}", call.caller.text());
        call.resize(80, 24).await;
        assert_eq!(call.caller.text(), before);
    }
}

#[tokio::test(start_paused = true)]
async fn a_resize_at_more_loses_no_word() {
    let words = Vec::from_iter((0..150).map(|number| format!("word{number}")));
    let story = echoing(&format!("print \"{}^\"", words.join(" ")));
    for width in 32..48 {
        let mut call = Board::with_tale(5, &story).play_sized(50, 12).await;
        call.sees("[MORE]");
        assert_eq!(call.caller.hints().typing, Typing::Text);
        call.resize(width, 50).await;
        call.keys(" ").await;
        assert_eq!(
            call.rows(0..49)
                .join(" ")
                .split_whitespace()
                .collect::<Vec<_>>()[..150],
            words
        );
    }
}

#[tokio::test(start_paused = true)]
async fn version_6_may_keep_its_running_text_in_any_window() {
    let code = "move_window 7 2 1\nwindow_size 7 22 80\nwindow_style 7 15\nset_window 7
        more:\nprint \"line \"\nprint_num a\nnew_line\ninc_chk a 59 ?~more";
    let board = Board::with_tale(6, &echoing(code));
    board.set_options(r#"{"more": false}"#);
    let mut call = board.play().await;
    call.resize(40, 12).await;
    assert_eq!(call.rows(9..11), ["line 59", ">"]);
    call.keys("go\r").await;
    call.resize(40, 24).await;
    assert_eq!([call.caller.row(1), call.cursor_row()], ["line 41", ">"]);
    call.keys(PAGE_UP).await;
    assert_eq!(call.caller.row(1), "line 20");
}
