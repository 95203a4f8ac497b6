use std::time::Duration;

use term::testing::TestCaller;
use term::{Color, Ended, Probe, Rect, Session, Style};
use tokio::time::Instant;

const FRAME: Duration = Duration::from_millis(50);

/// Shows the frame's number and a bar of 60 new cells, twenty times a second.
async fn animate(mut term: Session) -> Result<(), Ended> {
    assert!(matches!(term.probe().await?, Probe::Answered(_)));
    let began = Instant::now();
    for frame in 0..u32::MAX {
        let style = Color::from_index(1 + (frame % 7) as u8).ink();
        term.screen().text(0, 0, &frame.to_string(), Style::NORMAL);
        term.screen().fill(Rect::new(0, 1, 60, 1), '▒', style);
        term.next(Some(began + FRAME * (frame + 1))).await?;
    }
    Ok(())
}

fn lag(caller: &TestCaller, began: Instant) -> Duration {
    began
        .elapsed()
        .saturating_sub(FRAME * caller.row(0).parse().unwrap())
}

#[tokio::test(start_paused = true)]
async fn a_link_that_slows_to_2400_bps_catches_up_and_stays_current_despite_a_deep_buffer() {
    let (mut caller, term) = TestCaller::connect(term::Look::ANSI);
    let began = Instant::now();
    tokio::spawn(animate(term));
    caller.wait(Duration::from_secs(5)).await;
    assert!(lag(&caller, began) <= FRAME, "a fast link gets every frame");

    caller.wait_slowly(Duration::from_secs(15), 240).await;
    for _ in 0..20 {
        caller.wait_slowly(Duration::from_secs(1), 240).await;
        assert!(
            lag(&caller, began) < Duration::from_millis(1500),
            "{:?}",
            lag(&caller, began)
        );
    }
}
