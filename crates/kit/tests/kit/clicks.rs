//! A click counts only for the page on which it was made.

use std::time::Duration;

use kit::testing::{Session, TestCaller};
use kit::widgets::{self, Choice, Field, Menu};
use kit::{Ended, Key, Look, Rect};

const SECOND: Duration = Duration::from_secs(1);

async fn choose(term: &mut Session) -> Result<char, Ended> {
    let menu = Menu::new("Lobby").item('G', "Goodbye", 'G');
    let mut menu = menu.item('P', "Play a game, if you would be so kind", 'P');
    menu.run(term, |screen| screen.area()).await
}

#[tokio::test(start_paused = true)]
async fn a_click_that_a_busy_page_never_read_picks_nothing_on_the_next() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    let call = tokio::spawn(async move {
        let field = Rect::new(0, 5, 9, 1);
        term.new_screen().button(field, Key::Click(0));
        term.pause(SECOND).await?;
        choose(&mut term).await
    });
    caller.click_at(0, 5).await;
    caller.expect("Goodbye").await;
    caller.send("P").await;
    assert_eq!(call.await.unwrap(), Ok('P'));
}

#[tokio::test(start_paused = true)]
async fn a_click_that_crosses_a_new_page_on_the_line_is_dropped() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    let call = tokio::spawn(async move {
        term.probe().await?;
        term.pause(SECOND).await?;
        choose(&mut term).await
    });
    caller.wait(SECOND / 2).await;
    // The menu is sent meanwhile, but the terminal has not read it.
    tokio::time::sleep(SECOND).await;
    caller.click_at(0, 0).await;
    caller.click("Play").await;
    assert_eq!(call.await.unwrap(), Ok('P'));
}

#[tokio::test(start_paused = true)]
async fn an_option_that_is_being_typed_takes_only_the_clicks_that_end_it() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    let call = tokio::spawn(async move {
        let mut level = 5;
        let fields = &mut [Field::number("Level", &mut level, 0..=99)];
        let choice = widgets::options(&mut term, "Options", "Play", fields).await;
        (choice, level)
    });
    for (typed, button) in [("42", "Set"), ("77", "Cancel")] {
        caller.send(&format!(" {typed}")).await;
        caller.click(typed).await;
        caller.click(button).await;
    }
    caller.click("Play").await;
    assert_eq!(call.await.unwrap(), (Ok(Choice::Accept), 42));
}
