use kit::testing::{TestCaller, WINDOWS};
use kit::{Look, Moment, Size};
use tokio::sync::mpsc;

use super::*;
use crate::talk::MAX_LINE;

fn noon() -> Moment {
    "2027-01-06T12:00:00+00:00".parse().unwrap()
}

fn owl() -> Voice {
    Voice::Caller("Owl [MOON]".into(), 1)
}

/// Shows `page`, and adds to it what the caller says and what is sent to the channel.
fn open(
    mut page: Conversation,
    look: Look,
    window: Size,
) -> (TestCaller, mpsc::UnboundedSender<&'static str>) {
    let (caller, mut term) = TestCaller::with_window(look, window);
    let (sender, mut lines) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                Some(line) = lines.recv() => page.add(owl(), noon(), noon(), line),
                action = page.next(&mut term) => match action {
                    Ok(Action::Say(line)) => page.add(Voice::Own("Me".into()), noon(), noon(), &line),
                    Ok(other) => page.note(format!("Did {other:?}")),
                    Err(_) => return,
                },
            }
        }
    });
    (caller, sender)
}

#[tokio::test(start_paused = true)]
async fn a_crowded_conversation_fits_every_window_and_can_be_left_by_a_tap() {
    for (window, kind) in WINDOWS
        .into_iter()
        .flat_map(|window| [Kind::Room, Kind::Private, Kind::Sysop].map(|kind| (window, kind)))
    {
        let mut page = Conversation::new(kind, "T".repeat(60));
        page.people = Vec::from_iter(
            (0..99).map(|number| Voice::Caller("n".repeat(1 + number % 40), number)),
        );
        page.add(
            Voice::Caller("N".repeat(40), 0),
            noon(),
            noon(),
            &"w".repeat(MAX_LINE),
        );
        page.add(Voice::Sysop, noon(), noon(), "Hello");
        let (mut caller, _lines) = open(page, Look::ANSI, window);
        caller.send("hi there\r/w\x15").await;
        caller
            .expect_page(&["[Sysop] Hello", "<Me> hi there"])
            .await;
        caller.click("Leave").await;
        caller.expect("Did Leave").await;
    }
}

#[tokio::test(start_paused = true)]
async fn earlier_lines_stay_in_place_while_new_ones_come() {
    let mut page = Conversation::new(Kind::Room, "Room");
    for number in 0..40 {
        page.add(owl(), noon(), noon(), &format!("line {number}."));
    }
    let (mut caller, lines) = open(page, Look::ANSI, Size::SMALLEST);
    caller.send("\x1b[5~".repeat(9)).await;
    caller.expect("line 0.").await;
    let before = caller.text();
    lines.send("fresh").unwrap();
    caller.wait(std::time::Duration::from_secs(1)).await;
    assert_eq!(caller.text(), before);
    caller.send("\r").await;
    caller.expect("fresh").await;
}

#[tokio::test(start_paused = true)]
async fn on_a_plain_terminal_a_line_that_comes_goes_above_the_typing() {
    let mut page = Conversation::new(Kind::Private, "Owl");
    page.add(owl(), noon() - chrono::Days::new(2), noon(), "old");
    let (mut caller, lines) = open(page, Look::PLAIN, Size::STANDARD);
    caller.send("half a").await;
    lines.send("new").unwrap();
    caller.expect("new").await;
    caller.send(" line\r").await;
    let wanted = "* Monday, 4 January\n<Owl [MOON]> old\n* Wednesday, 6 January\n\
                  <Owl [MOON]> new\n<Me> half a line\n>";
    caller.expect(wanted).await;
    assert!(!caller.received.contains(&0x1b));
}

#[tokio::test(start_paused = true)]
async fn the_menu_fits_every_window() {
    for window in WINDOWS {
        let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, window);
        let offer = Offer {
            reply: Some(("Owl [MOON]".into(), 2)),
            in_room: Some(3),
            can_page: true,
            refuses: false,
        };
        let choosing = tokio::spawn(async move { choose(&mut term, None, &offer, None).await });
        caller
            .expect_page(&["Reply: Owl [MOON]", "Page the sysop", "Back"])
            .await;
        caller.click("Chat room").await;
        assert_eq!(choosing.await.unwrap(), Ok(Choice::Room));
    }
}
