//! Save and Restore on the Esc menu, which need no help from the story.

use kit::{Look, Size};

use crate::stories::{QUEST, counting};
use crate::support::{Board, Call, EXIT};

/// Counts its prompts in a local, and has no command for saving. Its `read` uses the stack.
const COUNTER: &str = r#"
.buffer text 20
.routine main turns
again:
    inc turns
    print "Turn "
    print_num turns
    print "^>"
    storeb text 1 0
    push 77
    push 0
    push text
    aread sp sp -> sp
    print_num sp
    print " "
    print_num sp
    new_line
    call_1n idle
    jump again
.routine idle a
    inc a
    rtrue
"#;

async fn menu(call: &mut Call, keys: &str) {
    call.keys("\x1b").await;
    call.keys(keys).await;
}

#[tokio::test(start_paused = true)]
async fn a_story_with_no_save_command_is_saved_and_restored() {
    for version in [5, 6, 8] {
        let mut call = Board::with_tale(version, COUNTER).play().await;
        call.keys("\rhalf").await;
        menu(&mut call, "vtwo\r").await;
        call.sees("Turn 2\n[Saved.]\n>half");
        call.keys("\r\r\r").await;
        call.sees("Turn 5");
        menu(&mut call, "l\r\r").await;
        call.sees("[Restored.]\n>\n13 77\nTurn 3");
    }
}

#[tokio::test(start_paused = true)]
async fn saves_from_the_menu_and_from_the_story_are_one_list() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys("win\r").await;
    menu(&mut call, "vten\rwin\rsave\rtwenty\rrestore\rten\r").await;
    call.sees("[Restored.]\n>");
    call.sees("Score: 10");
    menu(&mut call, "ltwenty\r").await;
    call.sees(">\nDone.\n>");
    call.sees("Score: 20");
    assert_eq!(board.points().iter().sum::<i64>(), 20);
}

#[tokio::test(start_paused = true)]
async fn the_saved_games_page_plays_a_save_from_the_menu() {
    let mut call = Board::with_tale(5, COUNTER).play().await;
    call.keys("\r").await;
    menu(&mut call, &format!("v\r\r\r{EXIT}g2py\r")).await;
    assert_eq!(call.rows(0..4), ["[Restored.]", ">", "13 77", "Turn 3"]);
}

#[tokio::test(start_paused = true)]
async fn a_save_at_a_question_comes_back_to_the_question() {
    for (printed, shown) in [
        ("^Are you sure? ", "Are you sure? yes"),
        ("^Which door?^^>", "Which door?\n>yes"),
        ("^Type ON or OFF:^> ", "Type ON or OFF:\n> yes"),
        ("^A hall.^>", ">yes"),
        ("^Why?^Command: ", "Command: yes"),
    ] {
        let mut call = Board::with_tale(5, &COUNTER.replace("^>", printed))
            .play()
            .await;
        menu(&mut call, "vone\r").await;
        menu(&mut call, "vtwo\r\r").await;
        menu(&mut call, "ltwo\r").await;
        // The restored game is saved again, from a screen that the story did not print.
        menu(&mut call, "vthree\r\r").await;
        menu(&mut call, "lthree\ryes").await;
        call.sees(&format!("[Restored.]\n{shown}"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_saved_question_is_wrapped_for_the_next_terminal() {
    let question = "^Would you really like to go through the little green door? ";
    let board = Board::with_tale(5, &COUNTER.replace("^>", question));
    let mut call = board.play_sized(40, 24).await;
    menu(&mut call, "vone\r").await;
    menu(&mut call, &format!("vtwo\r{EXIT}q")).await;
    let mut call = board.call(Look::ANSI, Size::new(32, 24)).await;
    call.keys("g2pyno").await;
    call.sees("[Restored.]\nWould you really like to go\nthrough the little green door?");
}

#[tokio::test(start_paused = true)]
async fn a_save_from_the_menu_is_as_unranked_as_its_game() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    menu(&mut call, "s7\r").await;
    menu(&mut call, "v\r").await;
    menu(&mut call, "ny").await;
    menu(&mut call, "l\rwin\r").await;
    call.sees("Score: 10");
    assert!(board.points().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_quit_that_the_menu_broke_off_does_not_become_the_place() {
    let asks_first = QUEST.replace("'quit' ?rtrue", "'yes' ?rtrue");
    let asks_first = asks_first.replace(".dictionary", ".dictionary yes");
    for (keys, score) in [("l\r", "Score: 20 "), ("ny", "Score: 10 ")] {
        let mut call = Board::with_tale(3, &asks_first).play().await;
        call.keys("win\r").await;
        menu(&mut call, "v\rwin\rwin\rquit\r").await;
        menu(&mut call, keys).await;
        call.keys("win\rquit\ryes\r").await;
        call.sees("Keep your place?");
        call.keys("y2").await;
        call.sees(score);
    }
}

#[tokio::test(start_paused = true)]
async fn they_are_offered_only_while_the_story_waits_for_a_line() {
    let mut call = Board::with_tale(5, &counting(30)).play().await;
    call.keys("\x1b").await;
    call.sees("Undo one turn");
    call.lacks("Restore");
}

#[tokio::test(start_paused = true)]
async fn the_hot_keys_of_plain_play_are_as_they_were() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.call(Look::PLAIN, Size::STANDARD).await;
    call.keys("2\\H\r\\V\r").await;
    call.sees("Unknown escape");
    call.lacks("Restore");
}
