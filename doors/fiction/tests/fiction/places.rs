//! The automatic save: the next call goes on where the last one ended.

use std::time::Duration;

use kit::testing::Signal;
use kit::{Ended, Look, Size};
use zmachine::assembler::assemble;

use crate::stories::{QUEST, counting};
use crate::support::{Board, EXIT};

#[tokio::test(start_paused = true)]
async fn every_ending_of_a_call_keeps_the_screen_and_the_game() {
    for ended in [
        Ended::HungUp,
        Ended::TimeUp,
        Ended::Idle,
        Ended::Kicked,
        Ended::Shutdown,
    ] {
        let board = Board::with_tale(3, QUEST);
        let mut call = board.play().await;
        call.keys("win\rsing\r").await;
        let screen = call.caller.text();
        call.caller.signal(Signal::End(ended)).await;
        assert_eq!(call.hang_up().await, Err(ended));

        let mut call = board.play().await;
        assert_eq!(call.caller.text(), screen);
        call.keys("win\r").await;
        call.sees("Score: 20       Moves: 3");
    }
}

#[tokio::test(start_paused = true)]
async fn undo_reaches_back_into_the_last_call() {
    let board = Board::with_tale(3, QUEST);
    board.play().await.keys(&format!("win\r{EXIT}q")).await;
    let mut call = board.play().await;
    call.keys("\x1b").await;
    call.keys("u").await;
    call.sees("Score: 0 ");
}

#[tokio::test(start_paused = true)]
async fn the_screen_is_wrapped_again_for_another_terminal() {
    let board = Board::with_tale(3, QUEST);
    board.play().await.hang_up().await.unwrap_err();
    let call = board.play_sized(40, 6).await;
    let expected = [
        " Attic                              0/0",
        "The rafters lean together over a floor",
        "of loose boards, and the dust of a",
        "century lies on all of it.",
        ">",
    ];
    assert_eq!(call.rows(0..5), expected);
    call.hang_up().await.unwrap_err();

    let mut call = board.call(Look::PLAIN, Size::STANDARD).await;
    call.keys("2").await;
    call.sees("floor of loose boards, and the dust of a\ncentury lies on all of it.\n>");
}

#[tokio::test(start_paused = true)]
async fn a_hang_up_at_more_loses_no_text() {
    let board = Board::with_tale(5, &counting(30));
    board.play().await.hang_up().await.unwrap_err();
    let mut call = board.play().await;
    call.sees("line 21\n[MORE]");
    call.keys(" ").await;
    call.sees("line 21\nline 22\n");
}

#[tokio::test(start_paused = true)]
async fn the_place_is_kept_now_and_then_in_case_of_a_crash() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys("sing\r").await;
    assert!(board.keys("place/").is_empty());
    call.caller.wait(Duration::from_secs(30)).await;
    call.keys("sing\r").await;

    let after_crash = Board::with_tale(3, QUEST);
    after_crash.host.state().values = board.host.state().values.clone();
    after_crash.play().await.sees("Moves: 2");
}

#[tokio::test(start_paused = true)]
async fn after_a_crash_the_place_is_no_older_than_a_named_save() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys("sing\rsing\rsave\r\r").await;
    let status = call.rows(0..1);

    let after_crash = Board::with_tale(3, QUEST);
    after_crash.host.state().values = board.host.state().values.clone();
    assert_eq!(after_crash.play().await.rows(0..1), status);
}

/// Version 5: numbers its turns, and never finishes one whose command starts with `l`.
const TRAP: &str = r#"
.buffer text 40
.global turns
.routine main key
again:
    print ">"
    storeb text 1 0
    aread text 0 -> key
    inc turns
    print "Turn "
    print_num turns
    new_line
    loadb text 2 -> key
    je key 108 ?~again
round:
    nop
    jump round
"#;

#[tokio::test(start_paused = true)]
async fn a_turn_without_end_is_taken_back_however_it_is_left() {
    for (way, steps) in [("hang up", 500), ("exit", 500), ("wait", 1)] {
        for look in [Look::ANSI, Look::PLAIN] {
            let story = assemble(5, TRAP);
            let board = Board::new(&[("tale.z5", &story)], &[("million_steps_per_turn", steps)]);
            let mut call = board.call(look, Size::STANDARD).await;
            call.keys("2go\rgo\r").await;
            // A paused clock would stand still for as long as the story works.
            tokio::time::resume();
            call.caller.send("loop\r").await;
            match way {
                "exit" => {
                    call.caller.send(EXIT).await;
                    call.caller.expect("resume").await;
                }
                "wait" => call.caller.expect("endless").await,
                _ => {}
            }
            call.hang_up().await.unwrap_err();
            tokio::time::pause();

            let mut call = board.play().await;
            call.sees("did not finish, so it is undone.]\n>");
            call.keys("go\r").await;
            call.sees(">go\nTurn 3\n>");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn quitting_drops_the_place_only_with_consent() {
    for (answer, score) in [("\r", "Score: 10 "), ("n", "Score: 0 ")] {
        let board = Board::with_tale(3, QUEST);
        let mut call = board.play().await;
        call.keys("win\rquit\r").await;
        call.sees("Keep your place?");
        call.keys(&format!("{answer}2")).await;
        call.sees(score);
    }
}

#[tokio::test(start_paused = true)]
async fn quitting_at_the_last_question_starts_afresh() {
    let board = Board::with_tale(3, &QUEST.replace("Eh?", "RESTART, RESTORE or QUIT?"));
    let mut call = board.play().await;
    call.keys("win\rdie\rquit\r").await;
    call.sees("The end. Press a key.");
    call.sees("tale");
    call.keys("\r2").await;
    call.sees("Score: 0 ");
}

#[tokio::test(start_paused = true)]
async fn a_place_that_cannot_be_read_is_replaced_only_with_consent() {
    let board = Board::with_tale(3, QUEST);
    board.play().await.hang_up().await.unwrap_err();
    let key = board.keys("place/").remove(0);
    for (value, reason) in [
        (&b"\x01{}\n"[..], "damaged"),
        (b"", "damaged"),
        (b"\x02", "newer version"),
    ] {
        board
            .host
            .state()
            .values
            .insert(key.clone(), value.to_vec());
        let mut call = board.play().await;
        call.sees(reason);
        call.keys("\r").await;
        assert_eq!(board.host.state().values[&key], value);
        call.keys("2y").await;
        call.sees("The rafters");
        call.hang_up().await.unwrap_err();
    }
}

/// Places outlive releases, so this screen is written out in the first format and must stay.
#[tokio::test(start_paused = true)]
async fn a_screen_in_the_first_format_is_still_read() {
    let head = r#"{"ranked":true,"screen":{"version":3,"grid":{"width":10,"rows":[[[],"break"],
        [[[{"flags":2,"colours":0},"Long ago"]],"space"],[[[{"flags":0,"colours":0},"here >"]],"break"]]},
        "windows":[{"y":1,"width":10,"height":2,"column":6,"row":1,"font":1,"attributes":15},{},{},{},{},{},{},{}],
        "selected":0,"status":{"location":"Attic","wide":"Score: 0","narrow":"0/0"},"word":[],
        "after_space":false,"table_column":0,"cursor_hidden":false,"interrupt":"none",
        "line_counted":false,"interrupts_late":false,"unread":false}}"#;
    let board = Board::with_tale(3, QUEST);
    board.play().await.hang_up().await.unwrap_err();
    let key = board.keys("place/").remove(0);
    let mut value = board.host.state().values[&key].clone();
    let end = value.iter().position(|&byte| byte == b'\n').unwrap();
    value.splice(1..end, head.replace('\n', "").into_bytes());
    board.host.state().values.insert(key, value);
    assert_eq!(board.play().await.cursor_row(), "Long ago here >");
}

#[tokio::test(start_paused = true)]
async fn a_hang_up_while_naming_a_save_comes_back_to_the_question() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys("win\rsave\rhal").await;
    call.hang_up().await.unwrap_err();
    let mut call = board.play().await;
    call.sees("Name to save as");
    call.keys("\rlose\rrestore\r\r").await;
    call.sees("Score: 10");
}
