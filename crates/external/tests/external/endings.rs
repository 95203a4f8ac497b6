//! Each way in which a visit ends, and that nothing is left behind.

use doorsrv_external::{Channel, Failure};
use term::{Charset, Display, Ended, Look, Signal};

use crate::support::{FAMILY, NATIVE_CHANNELS, Setup, outcome};

const ESCAPE: &str = "\x18\x18\x18";

#[tokio::test]
async fn a_hang_up_ends_the_whole_group() {
    for channel in NATIVE_CHANNELS {
        let door = Setup::script(channel, &format!("{FAMILY} echo ready; cat"));
        let (mut caller, visit) = door.call(Look::ANSI);
        caller.expect("ready").await;
        drop(caller);
        assert_eq!(outcome(visit).await, Err(Ended::HungUp));
        door.expect_no_survivor().await;
        assert!(!door.visit.folder.exists());
    }
}

#[tokio::test]
async fn a_door_has_time_to_save_after_a_hang_up() {
    for (channel, script) in [
        (
            Channel::Pty,
            "trap '' HUP; echo ready; cat; sleep 0.1; touch saved",
        ),
        (Channel::Pipes, "echo ready; cat; sleep 0.1; touch saved"),
        (Channel::Socket, "echo ready; cat; sleep 0.1; touch saved"),
    ] {
        let door = Setup::script(channel, script);
        let (mut caller, visit) = door.call(Look::ANSI);
        caller.expect("ready").await;
        drop(caller);
        assert_eq!(outcome(visit).await, Err(Ended::HungUp));
        assert!(door.file("saved").exists(), "{channel:?}");
    }
}

#[tokio::test]
async fn time_running_out_ends_a_door_that_ignores_signals() {
    let script = format!("trap '' HUP TERM; {FAMILY} echo ready; wait");
    let door = Setup::script(Channel::Pty, &script);
    let (mut caller, visit) = door.call(Look::ANSI);
    caller.expect("ready").await;
    caller.signal(Signal::End(Ended::TimeUp)).await;
    assert_eq!(outcome(visit).await, Err(Ended::TimeUp));
    door.expect_no_survivor().await;
}

#[tokio::test]
async fn a_normal_exit_ends_what_the_door_left_running() {
    for channel in NATIVE_CHANNELS {
        let door = Setup::script(channel, &format!("{FAMILY} echo Goodbye"));
        let (caller, outcome) = door.watch().await;
        assert_eq!(outcome, Ok(Ok(())));
        assert!(caller.text().contains("Goodbye"));
        door.expect_no_survivor().await;
    }
}

#[tokio::test]
async fn dropping_the_visit_ends_the_whole_group() {
    let door = Setup::script(Channel::Pipes, &format!("{FAMILY} echo ready; wait"));
    let (mut caller, visit) = door.call(Look::ANSI);
    caller.expect("ready").await;
    visit.abort();
    assert!(visit.await.is_err());
    door.expect_no_survivor().await;
    assert!(!door.visit.folder.exists());
}

#[tokio::test]
async fn the_escape_keys_leave_a_hung_door_however_much_was_typed() {
    let script = format!("stty raw -echo; {FAMILY} echo ready; wait");
    let door = Setup::script(Channel::Pty, &script);
    let (mut caller, visit) = door.call(Look::ANSI);
    caller.expect("ready").await;
    assert!(caller.text().contains("Ctrl-X three times"));
    caller.send(vec![b'x'; 300_000]).await;
    caller.send(ESCAPE).await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
    door.expect_no_survivor().await;
}

#[tokio::test]
async fn a_door_that_is_cut_short_leaves_the_usual_screen_and_keypad() {
    let door = Setup::script(Channel::Pty, r"printf '\033[?1049h\033=ready'; cat");
    let (mut caller, visit) = door.call(Look::new(Display::Color, Charset::Utf8));
    caller.expect("ready").await;
    assert!(!caller.text().contains("Opening"));
    caller.send(ESCAPE).await;
    caller.expect("Opening").await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
    assert!(caller.received.windows(2).any(|bytes| bytes == b"\x1b>"));
}

#[tokio::test]
async fn escape_keys_that_are_not_in_a_row_reach_the_door() {
    let door = Setup::script(Channel::Pipes, "echo ready; head -c 5 > typed");
    let (mut caller, visit) = door.call(Look::ANSI);
    caller.expect("ready").await;
    caller.send("\x18\x18a\x18\x18").await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
    assert_eq!(
        std::fs::read(door.file("typed")).unwrap(),
        b"\x18\x18a\x18\x18"
    );
}

#[tokio::test]
async fn the_escape_keys_leave_a_flooding_door() {
    let door = Setup::script(Channel::Pipes, "yes complaint >&2 & yes flood");
    let (mut caller, visit) = door.call(Look::ANSI);
    caller.expect("flood").await;
    caller.send(ESCAPE).await;
    caller.wait(std::time::Duration::from_secs(60)).await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
    assert!(!caller.text().contains("complaint"));
}

#[tokio::test]
async fn a_crash_is_a_failure_but_an_errorlevel_is_not() {
    for (script, expected) in [
        ("echo hello; kill -KILL $$", Err(Failure::Crashed)),
        ("echo hello; exit 139", Err(Failure::Crashed)),
        ("echo no licence >&2; exit 1", Err(Failure::Crashed)),
        ("echo hello; exit 10", Ok(())),
        ("true", Ok(())),
    ] {
        let (_, outcome) = Setup::script(Channel::Pty, script).watch().await;
        assert_eq!(outcome, Ok(expected), "{script}");
    }
}

#[tokio::test]
async fn a_missing_program_costs_only_the_visit() {
    let door = Setup::new(Channel::Pty, &["./missing"]);
    assert_eq!(door.watch().await.1, Ok(Err(Failure::NotStarted)));
}

#[tokio::test]
async fn a_pause_keeps_the_last_screen_until_a_key() {
    let mut door = Setup::script(Channel::Pty, "echo Final score");
    door.program.pause = true;
    let (mut caller, visit) = door.call(Look::PLAIN);
    caller.expect("Final score\n\nPress a key").await;
    assert!(!visit.is_finished());
    caller.send(" ").await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
}
