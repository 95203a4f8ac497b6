//! What the dumb frontend makes of typed lines: escapes, single keys, the clock and the hot keys.

use std::time::Duration;

use kit::{Look, Size};

use crate::stories::{KEYS, QUEST, echoing, supplying, timed};
use crate::support::{Board, Call, assert_has, assert_lacks, piped};

#[test]
fn escapes_stand_for_keys() {
    let output = piped(5, KEYS, "", "\\\\\\#\\?\\[\\_\\^\\.\\<\\>\\1\\9\\0\n");
    assert_has(&output, "92 8 8 27 13 129 130 131 132 133 141 142");
}

#[test]
fn a_line_feeds_single_keys_with_no_update_between_and_an_empty_one_is_return() {
    assert_eq!(piped(5, KEYS, "", "ab\n\n"), ") ) 97 98 ) 97 98 13 \n");
}

#[test]
fn keys_that_are_left_over_do_not_become_a_command() {
    let output = piped(5, &echoing("read_char 1 -> a"), "", "yes\nlook\n");
    assert_eq!(output.matches("Said").count(), 1);
    assert_has(&output, "Said <look>");
}

#[test]
fn escapes_edit_and_end_a_line() {
    let output = piped(5, &echoing(""), "", "ax\\#b\\\\\\_two\n");
    assert_has(&output, "Said <ab\\> 13\n");
    assert_has(&output, "Said <two> 13\n");
}

#[test]
fn a_terminator_of_the_storys_ends_a_line() {
    let story = echoing("") + ".bytes ends 133 0\n.header $2e ends\n";
    let output = piped(5, &story, "", "go\\2\\1\n");
    assert_has(&output, "Said <go> 133");
    assert_eq!(output.matches("Said").count(), 1);
}

#[test]
fn each_kind_of_input_has_its_line_type() {
    let timed_key = ".routine idle\nrfalse\n.routine main\nread_char 1 10 idle -> sp\nrtrue";
    let kinds = [
        (echoing(""), "> >"),
        (timed(0), "T >"),
        (KEYS.to_owned(), ") "),
        (timed_key.to_owned(), "t "),
        (supplying(0), "} >go "),
        (supplying(10), "D >go "),
    ];
    for (story, prompt) in kinds {
        assert_eq!(piped(5, &story, "", ""), format!("{prompt}\n"));
    }
}

#[test]
fn supplied_input_is_added_to_or_discarded() {
    assert_has(&piped(5, &supplying(0), "", "north\n"), "Said <go north>");
    assert_has(
        &piped(5, &supplying(0), "", "\\d\nwait\n"),
        "} >go > >  Said <wait>",
    );
}

#[test]
fn the_clock_moves_on_by_tenths_or_to_the_next_time_out() {
    let ticks = |input| piped(5, &timed(0), "-R sf0", input).matches("tick").count();
    assert_eq!(ticks("\\w35\n"), 3);
    assert_eq!(ticks("\\w5\n"), 0);
    assert_eq!(ticks("\\w5\n\\w5\n"), 1);
    assert_eq!(ticks("\\t\n\\t\n"), 2);
}

#[test]
fn time_that_is_left_over_times_out_later_inputs() {
    let output = piped(5, &timed(1), "-R sf0", "\\w20\n");
    assert_has(&output, "Said <> 0");
    assert_has(&output, "tick 2");
}

/// A plain caller who has thought for five seconds.
async fn thinking(fatal: u16, commands: &str) -> Call {
    let board = Board::with_tale(5, &timed(fatal));
    board.set_options(&format!(r#"{{"commands": "{commands}"}}"#));
    let mut call = board.call(Look::PLAIN, Size::STANDARD).await;
    call.keys("2").await;
    call.caller.wait(Duration::from_secs(5)).await;
    call.lacks("tick");
    call
}

#[tokio::test(start_paused = true)]
async fn the_clock_catches_up_before_a_line_is_delivered() {
    let mut call = thinking(0, "").await;
    call.keys("north\r").await;
    call.sees("tick 5\n  Said <north>");
    call.lacks("tick 6");
}

#[tokio::test(start_paused = true)]
async fn a_timer_that_aborts_the_read_throws_the_line_away() {
    let mut call = thinking(3, "").await;
    call.keys("north\r").await;
    call.sees("Said <> 0");
    call.lacks("Said <north>");
}

#[tokio::test(start_paused = true)]
async fn real_time_counts_by_the_speed_factor() {
    let mut call = thinking(0, "sf2").await;
    call.keys("\\w\r").await;
    call.sees("tick 10");
    call.lacks("tick 11");

    let mut call = thinking(0, "sf0").await;
    call.keys("\\w\rnorth\r").await;
    call.sees("Said <north>");
    call.lacks("tick");
}

#[tokio::test(start_paused = true)]
async fn a_plain_caller_can_rub_out_and_leave() {
    let mut call = Board::with_tale(5, &echoing(""))
        .call(Look::PLAIN, Size::STANDARD)
        .await;
    call.keys("2a long mistake\x15lookx\x08\r").await;
    call.sees("> >look\n  Said <look>");
    call.keys("\x03").await;
    call.sees("resume");
}

#[test]
fn the_help_key_lists_the_hot_keys() {
    let output = piped(3, QUEST, "", "\\H\n");
    for letter in "DHNPRSUX".chars() {
        assert_has(&output, &format!("  \\{letter}  "));
    }
}

#[test]
fn the_undo_key_takes_back_a_turn() {
    let output = piped(3, QUEST, "", "\\U\nwin\nwin\n\\U\nwin\n");
    assert_has(&output, "There is nothing to undo.");
    assert_has(&output, "[The last turn is undone.]\n>");
    assert_lacks(&output, "Score: 30");
}

#[test]
fn the_new_game_and_exit_keys_ask_first() {
    let openings = |input| piped(3, QUEST, "", input).matches("The rafters").count();
    assert_eq!(openings("\\N\nn\n"), 1);
    assert_eq!(openings("\\N\ny\n"), 2);
    assert_has(&piped(3, QUEST, "", "\\X\nn\nwin\n"), "Done.");
    assert_lacks(&piped(3, QUEST, "", "\\X\ny\nwin\n"), "Done.");
}

#[test]
fn the_seed_key_makes_the_numbers_predictable() {
    let output = piped(3, QUEST, "-R ch1", "\\S\n2\nroll\nroll\nroll\n\\S\nmany\n");
    assert_has(&output, ">1\n>2\n>1\n>");
    assert_has(&output, "A seed is a number");
}

#[test]
fn the_debugging_key_turns_traces_on() {
    let story = ".object lamp \"lamp\"\n.routine main\nread_char 1 -> sp\nset_attr lamp 3\nrtrue";
    assert_lacks(&piped(5, story, "", "\n"), "lamp");
    assert_has(&piped(5, story, "", "\\D\ny\nn\nn\nn\n\n"), "lamp");
    assert_has(&piped(5, story, "-a", "\n"), "lamp");
}
