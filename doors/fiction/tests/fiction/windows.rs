//! The screens of versions 1 to 5, 7 and 8, on a terminal that leaves the story 30 by 6.

use crate::stories::QUEST;
use crate::support::Board;

/// The screen after `code`, which has ended the story.
async fn screen(version: u8, code: &str) -> Vec<String> {
    let board = Board::with_tale(
        version,
        &format!(".bytes block \"abcd\"\n.words pair 0 0\n.routine main\n{code}\nrtrue"),
    );
    board.set_options(r#"{"more": false}"#);
    board.play_sized(30, 7).await.rows(0..6)
}

#[tokio::test(start_paused = true)]
async fn text_starts_at_the_bottom_up_to_version_4_and_then_at_the_top() {
    for version in 1..=8 {
        let rows = screen(version, "print \"Hello\"").await;
        assert_eq!(
            rows[if version <= 4 { 5 } else { 0 }],
            "Hello",
            "in version {version}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn early_versions_get_a_status_line_that_fits() {
    for version in 1..=3 {
        let story = QUEST.replace("output_stream 2", "");
        let mut call = Board::with_tale(version, &story).play().await;
        call.keys("win\r").await;
        assert_eq!(text::clean(&call.caller.row(0)), "Attic Score: 10 Moves: 1");
    }
    let long = QUEST.replace("Attic", "The Very Top of the Old House");
    assert_eq!(
        Board::with_tale(3, &long)
            .play_sized(24, 12)
            .await
            .caller
            .row(0),
        " The Very Top of... 0/0"
    );
}

#[tokio::test(start_paused = true)]
async fn a_story_that_keeps_time_shows_a_clock_and_earns_nothing() {
    let mut story = zmachine::assembler::assemble(
        3,
        &QUEST
            .replace("points 0", "points 12")
            .replace("moves 0", "moves 5"),
    );
    story[1] |= 2;
    let board = Board::new(&[("tale.z3", &story)], &[]);
    board.play().await.sees("Time: 12:05 pm");
    assert!(board.points().is_empty());
}

#[tokio::test(start_paused = true)]
async fn in_version_3_the_upper_window_is_below_the_status_line_and_starts_clear() {
    let code = "print \"1^2^3^4^5\"\nsplit_window 2\nset_window 1\nprint \"Sonar\"\nset_window 0\nprint \"^6\"";
    assert_eq!(screen(3, code).await, ["", "Sonar", "", "4", "5", "6"]);
}

#[tokio::test(start_paused = true)]
async fn the_upper_window_stays_while_the_lower_scrolls_and_clips_its_text() {
    let code = "split_window 1\nset_window 1\nset_cursor 1 27\nprint \"Status\"\nset_window 0\nprint \"1^2^3^4^5^6\"";
    for version in [4, 5, 7, 8] {
        assert_eq!(
            screen(version, code).await,
            [&format!("{:>30}", "Stat"), "2", "3", "4", "5", "6"]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_quote_box_outlives_its_window() {
    let code = "print \"^^^^\"\nsplit_window 3\nset_window 1\nset_cursor 3 3\nprint \"Quote\"\nsplit_window 1\nset_window 0\nprint \"Text\"";
    assert_eq!(screen(5, code).await, ["", "", "  Quote", "", "Text", ""]);
}

#[tokio::test(start_paused = true)]
async fn a_cursor_below_the_upper_window_grows_it() {
    let code = "set_window 1\nset_cursor 2 0\nprint \"Kept\"\nset_window 0\nprint \"1^2^3^4^5\"";
    assert_eq!(screen(5, code).await, ["", "Kept", "2", "3", "4", "5"]);
}

#[tokio::test(start_paused = true)]
async fn erasing_takes_a_line_a_window_or_the_screen() {
    let both = "split_window 1\nprint \"Lower\"\nset_window 1\nprint \"Upper\"\n";
    let after = async |code: &str| screen(5, &format!("{both}{code}")).await[..2].join("|");
    assert_eq!(after("set_cursor 1 3\nerase_line 1").await, "Up|Lower");
    assert_eq!(after("erase_window 1").await, "|Lower");
    assert_eq!(after("erase_window 0").await, "Upper|");
    assert_eq!(
        after("erase_window -2\nset_window 0\nprint \"x\"").await,
        "|x"
    );
    assert_eq!(after("erase_window -1\nprint \"x\"").await, "x|");
}

#[tokio::test(start_paused = true)]
async fn a_word_is_wrapped_whole_across_styles_unless_buffering_is_off() {
    let code = "print \"aaaaaaaaaaaaaaaaaaaaaaaaaa bb\"\nset_text_style 2\nprint \"cc\"";
    assert_eq!(screen(5, code).await[1], "bbcc");
    assert_eq!(screen(5, &format!("buffer_mode 0\n{code}")).await[1], "c");
}

#[tokio::test(start_paused = true)]
async fn a_table_keeps_its_column_and_the_cursor_can_be_read() {
    let code =
        "split_window 3\nset_window 1\nset_cursor 1 3\nprint_table block 2 2\nget_cursor pair
        loadw pair 0 -> sp\nprint_num sp\nloadw pair 1 -> sp\nprint_num sp";
    assert_eq!(screen(5, code).await[..2], ["  ab", "  cd25"]);
}
