//! The title page, the folder of stories behind it, and stories that misbehave.

use doorsrv_fiction::BUILT_IN;
use kit::MemoryFolder;
use kit::{Look, Setup, Size};
use zmachine::assembler::assemble;

use crate::stories::{QUEST, echoing};
use crate::support::{Board, EXIT, assert_has, assert_lacks};

#[tokio::test(start_paused = true)]
async fn a_story_that_is_dropped_in_shows_with_no_restart() {
    let board = Board::new(&[("readme.txt", b"hello")], &[]);
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.lacks("readme");
    board.folder.write("The_Quest.Z3", &assemble(3, QUEST));
    call.keys("tq").await;
    call.sees("2  The Quest");
    call.keys("2").await;
    call.sees("The rafters");
}

#[tokio::test(start_paused = true)]
async fn enter_alone_resumes_the_story_that_was_played_last() {
    let board = Board::with_tale(3, QUEST);
    board.play().await.keys(&format!("win\r{EXIT}q")).await;
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.sees("resume");
    call.keys("\r").await;
    call.sees("Score: 10");
}

#[tokio::test(start_paused = true)]
async fn a_plain_terminal_reaches_every_story_of_many() {
    let board = Board::new(&[], &[]);
    for number in 10..24 {
        let story = assemble(5, &echoing(&format!("print \"Tale {number}^\"")));
        board.folder.write(&format!("{number}.z5"), &story);
    }
    let mut call = board.call(Look::PLAIN, Size::STANDARD).await;
    call.keys("mm3").await;
    call.sees("Tale 23");
    assert!(!call.caller.received.contains(&0x1b));
}

#[tokio::test(start_paused = true)]
async fn a_story_that_is_added_while_a_caller_turns_the_pages_moves_no_other() {
    let (board, story) = (Board::new(&[], &[]), assemble(3, QUEST));
    for number in 10..24 {
        board.folder.write(&format!("Tale_{number}.z3"), &story);
    }
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    board.folder.write("A_New_One.z3", &story);
    call.keys("mm").await;
    call.sees("3  Tale 23");
    call.keys("tq").await;
    call.sees("4  Tale 23");
}

#[tokio::test(start_paused = true)]
async fn line_by_line_is_an_option_that_is_remembered() {
    let board = Board::with_tale(3, QUEST);
    board
        .call(Look::ANSI, Size::STANDARD)
        .await
        .keys("o1qq")
        .await;
    let mut call = board.play().await;
    call.sees("\\help");
    call.keys("\\X\r").await;
    call.sees("Saved games");
}

#[tokio::test(start_paused = true)]
async fn damaged_files_are_warned_of_and_explained() {
    let story = assemble(3, QUEST);
    let files = [
        ("tale.z3", &story[..100]),
        ("whole.z3", &story),
        ("whole.mg1", b"x"),
    ];
    let mut setup = Setup::new(MemoryFolder::with(&files));
    (BUILT_IN.load)(&mut setup);
    let warned: Vec<&str> = setup
        .warnings
        .iter()
        .map(|warning| &*warning.file)
        .collect();
    assert_eq!(warned, ["tale.z3", "whole.mg1"]);
    assert_has(&setup.warnings[0].message, "cut short");
    Board::new(&files, &[])
        .play()
        .await
        .sees("tale cannot be played: the story is cut short");
}

#[tokio::test(start_paused = true)]
async fn a_story_is_open_on_one_node_at_a_time() {
    let board = Board::with_tale(3, QUEST);
    let first = board.play().await;
    board.play().await.sees("another node");
    first.hang_up().await.unwrap_err();
    board.play().await.sees("The rafters");
}

#[tokio::test(start_paused = true)]
async fn a_story_that_runs_away_is_ended_with_the_reason() {
    let loops = [
        ("nop", "endless"),
        ("call_1n main", "ran out of stack"),
        ("restore text 1 0 0 -> sp\npull a", "using files"),
    ];
    for (code, reason) in loops {
        let story = assemble(
            5,
            &format!(".buffer text 4\n.routine main a\nagain:\n{code}\njump again"),
        );
        let board = Board::new(&[("tale.z5", &story)], &[("million_steps_per_turn", 1)]);
        let mut call = board.play().await;
        call.caller.expect("The game cannot go on").await;
        call.sees(reason);
        call.keys("\r").await;
        assert_lacks(&call.caller.text(), "resume");
    }
}

#[tokio::test(start_paused = true)]
async fn a_story_that_prints_for_ever_is_ended() {
    let story = format!(
        ".routine main\nagain:\nprint \"{}\"\njump again",
        "on ".repeat(100)
    );
    let board = Board::with_tale(5, &story);
    board.set_options(r#"{"more": false}"#);
    board
        .play()
        .await
        .caller
        .expect("seems to be printing")
        .await;
}

#[tokio::test(start_paused = true)]
async fn a_story_that_draws_a_lot_goes_on_with_no_key() {
    let opening = "wipe:\nerase_window 0\ninc_chk a 400 ?~wipe\nprint \"Clean^\"";
    for look in [Look::ANSI, Look::PLAIN] {
        let board = Board::with_tale(5, &echoing(opening));
        let mut call = board.call(look, Size::STANDARD).await;
        call.keys("2").await;
        call.sees("Clean");
    }
}
