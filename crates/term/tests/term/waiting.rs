use std::time::Duration;

use term::testing::TestCaller;
use term::{Key, Look};
use tokio::time::{Instant, sleep};

#[tokio::test(start_paused = true)]
async fn keys_are_forgotten_only_after_a_wait_that_a_person_would_notice() {
    for (millis, is_script, is_kept) in [(240, false, true), (260, false, false), (900, true, true)]
    {
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        if is_script {
            term.take_scripts();
        }
        let began = Instant::now();
        // The terminal is not awaited meanwhile, so the key is still unread.
        caller.send("q").await;
        sleep(Duration::from_millis(millis)).await;
        term.discard_keys_if_kept_waiting(began).await;
        let key = term.key_within(Duration::from_secs(1)).await.unwrap();
        assert_eq!(key, is_kept.then_some(Key::Char('q')), "{millis} ms");
    }
}

#[tokio::test(start_paused = true)]
async fn the_notice_of_a_wait_goes_when_the_wait_is_over() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    tokio::spawn(async move {
        term.new_screen();
        (term.wait_for("Saving...", sleep(Duration::from_millis(1500)))).await;
        term.key().await
    });
    caller.expect("Saving...").await;
    caller.wait(Duration::from_millis(510)).await;
    assert!(!caller.text().contains("Saving"), "{}", caller.text());
}
