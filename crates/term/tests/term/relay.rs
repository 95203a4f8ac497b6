use std::time::Duration;

use term::testing::TestCaller;
use term::{Key, Look, Relay, Size};
use tokio::time::sleep;

const PHONE: Size = Size::new(40, 25);

#[tokio::test(start_paused = true)]
async fn a_phone_keeps_its_size_if_a_hosted_door_fails_to_start() {
    let (_caller, mut term) = TestCaller::with_window(Look::ANSI, PHONE);
    term.begin_relay().await.unwrap();
    assert_eq!(term.size(), Size::new(80, 25));
    term.end_relay();
    assert_eq!(term.size(), PHONE);
}

#[tokio::test(start_paused = true)]
async fn a_size_that_is_reported_during_a_relay_outlasts_it() {
    let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, PHONE);
    term.begin_relay().await.unwrap();
    caller.resize(Size::STANDARD).await;
    assert_eq!(term.relay(true, false).await, Ok(Relay::Resize));
    term.end_relay();
    assert_eq!(term.size(), Size::STANDARD);
}

#[tokio::test(start_paused = true)]
async fn a_hosted_door_does_not_get_the_rest_of_a_key_that_began_before_it() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("\x1b").await;
    term.pause(Duration::from_millis(1)).await.unwrap();
    let (began, ()) = tokio::join!(term.begin_relay(), async {
        for part in ["[", "A"] {
            sleep(Duration::from_millis(80)).await;
            caller.send(part).await;
        }
    });
    began.unwrap();
    caller.send("x").await;
    assert_eq!(term.relay(true, false).await, Ok(Relay::Input("x".into())));
}

#[tokio::test(start_paused = true)]
async fn a_key_that_was_never_finished_before_a_relay_swallows_none_after_it() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("\x1b[").await;
    term.pause(Duration::from_millis(1)).await.unwrap();
    term.begin_relay().await.unwrap();
    term.end_relay();
    caller.send("A").await;
    let key = term.key_within(Duration::from_secs(1)).await;
    assert_eq!(key, Ok(Some(Key::Char('A'))));
}

#[tokio::test(start_paused = true)]
async fn a_caller_who_holds_esc_down_still_gets_into_a_hosted_door() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("\x1b").await;
    term.pause(Duration::from_millis(1)).await.unwrap();
    let holding = async {
        for _ in 0..50 {
            sleep(Duration::from_millis(30)).await;
            caller.send("\x1b").await;
        }
    };
    tokio::select! {
        began = term.begin_relay() => began.unwrap(),
        () = holding => panic!("the door never started"),
    }
    term.end_relay();
    caller.send("[").await;
    assert_eq!(term.key().await, Ok(Key::Char('[')));
}
