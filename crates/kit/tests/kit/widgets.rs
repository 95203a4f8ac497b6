use std::time::Duration;

use kit::testing::TestCaller;
use kit::widgets::{self, Choice, Entry, Field, Input, Menu};
use kit::{Look, Rect};

fn menu() -> Menu<u8> {
    Menu::new("Menu")
        .item('P', "Play", 1)
        .item('H', "Help", 2)
        .item('Q', "Quit", 3)
}

async fn choose(look: Look, keys: &str) -> u8 {
    let (mut caller, mut term) = TestCaller::connect(look);
    caller.send(keys).await;
    menu()
        .run(&mut term, |_| Rect::new(0, 0, 30, 2))
        .await
        .unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_menu_takes_its_default_a_hot_key_the_arrows_or_escape() {
    for look in [Look::ANSI, Look::PLAIN] {
        assert_eq!(choose(look, "\r").await, 1);
        assert_eq!(choose(look, "xh").await, 2);
        assert_eq!(choose(look, "\x1b").await, 3);
    }
    assert_eq!(choose(Look::ANSI, "\x1b[A\x1b[A\r").await, 2);
}

#[tokio::test(start_paused = true)]
async fn options_take_only_numbers_in_their_range() {
    for look in [Look::ANSI, Look::PLAIN] {
        let (mut caller, mut term) = TestCaller::connect(look);
        let (mut level, mut ghost) = (0, false);
        caller.send("1-6\r199\r2\r\r").await;
        let fields = &mut [
            Field::number("Level", &mut level, -10..=20),
            Field::toggle("Ghost", &mut ghost),
        ];
        let choice = widgets::options(&mut term, "Options", "Play", fields).await;
        assert_eq!((choice, level, ghost), (Ok(Choice::Accept), -6, true));
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_echoed_as_stars_and_can_be_corrected() {
    let (mut caller, mut term) = TestCaller::connect(Look::PLAIN);
    caller.send("abx\x7fcdefg\r").await;
    let mut input = Input::new(Entry::Secret, 4);
    assert_eq!(input.ask(&mut term, "Password: ").await, Ok(true));
    term.close().await;
    caller.expect("Password: ****\n").await;
    assert_eq!(input.text, "abcd");
}

#[tokio::test(start_paused = true)]
async fn on_a_plain_terminal_an_enter_belongs_to_the_menu_key_of_one_who_has_that_habit() {
    let typings: [(&[&str], &[u8]); 4] = [
        (&["h\r\n", "\r\n", "h\r\nq\r\n"], &[2, 1, 2, 3]),
        (&["h", "\r", "h", "\r", "\r", "q"], &[2, 2, 1, 3]),
        (&["h", "h", "\r", "q"], &[2, 2, 1, 3]),
        (&["h", "", "", "", "\r", "q"], &[2, 1, 3]),
    ];
    for (bursts, expected) in typings {
        let (mut caller, mut term) = TestCaller::connect(Look::PLAIN);
        let choosing = tokio::spawn(async move {
            let mut chosen = Vec::new();
            while chosen.last() != Some(&3) {
                chosen.push(menu().run(&mut term, |screen| screen.area()).await.unwrap());
            }
            chosen
        });
        for burst in bursts {
            caller.send(burst).await;
            caller.wait(Duration::from_millis(600)).await;
        }
        assert_eq!(choosing.await.unwrap(), expected);
    }
}

#[test]
fn large_numbers_get_commas() {
    let shown = [0, 999, 1000, -123_456, 1_234_567].map(kit::thousands);
    assert_eq!(shown, ["0", "999", "1,000", "-123,456", "1,234,567"]);
}

#[test]
fn a_tag_shrinks_to_a_star_but_never_vanishes() {
    let shown = [18, 17, 5].map(|width| kit::tagged("Night Owl", Some("direct"), width));
    assert_eq!(shown, ["Night Owl [direct]", "Night Owl*", "Nigh*"]);
}

#[tokio::test(start_paused = true)]
async fn a_window_too_small_for_a_menu_or_a_game_is_not_left_guessing() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    term.set_size(kit::Size {
        width: 30,
        height: 15,
    });
    tokio::spawn(async move {
        let mut menu = Menu::new("Menu").item('P', "Play", ());
        menu.run(&mut term, |screen| screen.area()).await?;
        widgets::with_cursor_addressing(&mut term, "tt").await
    });
    caller.expect("(P) Play").await;
    caller.send("\r").await;
    caller.expect("tt needs 32x12").await;
}
