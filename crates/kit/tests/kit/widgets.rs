use kit::testing::TestCaller;
use kit::widgets::{self, Choice, Entry, Field, Input, Menu};
use kit::{Look, Rect};

async fn choose(look: Look, keys: &str) -> u8 {
    let (mut caller, mut term) = TestCaller::connect(look);
    caller.send(keys).await;
    let mut menu = Menu::new("Menu")
        .item('P', "Play", 1)
        .item('H', "Help", 2)
        .item('Q', "Quit", 3);
    menu.run(&mut term, |_| Rect::new(0, 0, 30, 2))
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
        caller.send("1-6\r199\r2\r").await;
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
