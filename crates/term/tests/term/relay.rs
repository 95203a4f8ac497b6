use term::testing::TestCaller;
use term::{Look, Relay, Size};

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
