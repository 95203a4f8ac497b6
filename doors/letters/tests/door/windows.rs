//! The door in windows of every size, by taps, in a sysop's colours and for watchers.

use kit::testing::{View, WINDOWS, Watcher, enter_with_window};
use kit::{Screen, Size, Theme, Typing, Visibility};

use super::*;

const PHONE: Size = Size::new(40, 25);
const PAGE_DOWN: &str = "\x1b[6~";

fn call_in(door: Arc<dyn Door>, look: Look, window: Size) -> (TestCaller, Arc<MemoryHost>) {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let (caller, _) = enter_with_window(door, host.clone(), look, window, DOOR.theme);
    (caller, host)
}

fn rockets() -> Arc<dyn Door> {
    door(&[("words.txt", b"rocket")])
}

#[tokio::test(start_paused = true)]
async fn every_page_fits_every_window() {
    const TITLE: [&str; 4] = ["Play", "Instructions", "This week's scores", "Quit"];
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, MONO)])
    {
        let (mut caller, _) = call_in(rockets(), look, window);
        caller.expect_page(&TITLE).await;
        caller.send("i").await;
        let mut read = String::new();
        while !caller.text().contains("All-time") {
            caller.assert_page(&[]);
            read += &caller.text();
            caller.send("\r").await;
        }
        assert!(read.contains("Ctrl-F") && read.contains("ranked.") && !read.contains("Ctrl-N"));
        for (keys, page) in [
            (
                "o",
                &["Starting level", "Word list", "Standard", "Beeps"][..],
            ),
            (
                "\r",
                &["rocket", "Pause", "Quit", "Score 0", "Level 1", "Lives 2"],
            ),
            ("roxrocket\x1a", &["Paused.", "Go on", "Faster"]),
            ("\x03", &["Quit this game?", "Yes", "No"]),
            ("n", &["The words have landed."]),
            (
                "",
                &[
                    "Accuracy",
                    "88%",
                    "Most missed: c (1)",
                    "rank 1 this week",
                    "1. ",
                ],
            ),
        ] {
            caller.send(keys).await;
            caller.expect_page(page).await;
        }
        caller.wait(2 * MOMENT).await;
        caller.send("s").await;
        caller.expect_page(&["Tester", "top scorer"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_is_the_same_in_every_window_and_through_resizes() {
    let mut games = Vec::new();
    for (window, resizes) in WINDOWS
        .map(|it| (it, false))
        .into_iter()
        .chain([(PHONE, true)])
    {
        let (mut caller, host) = call_in(door(&[]), Look::ANSI, window);
        caller.send("\r").await;
        let mut skies = Vec::new();
        for step in 0..80 {
            // A resize takes as long as this key, which does nothing.
            match resizes {
                true => caller.resize(WINDOWS[step % WINDOWS.len()]).await,
                false => caller.send(PAGE_DOWN).await,
            }
            let mut sky = words(&caller);
            sky.sort();
            if step < 30 && step % 6 == 5 {
                caller.send(&sky[0]).await;
            }
            skies.push((sky, figure(&caller, "Lives")));
            if figure(&caller, "Lives") == Some(0) {
                break;
            }
            caller.wait(MOMENT).await;
        }
        caller.expect("Play again").await;
        games.push((skies, host.state().scores[0].points));
    }
    assert!(games[0].0.iter().any(|(sky, _)| sky.len() > 1));
    assert!(games.iter().all(|game| *game == games[0]), "{games:?}");
}

#[tokio::test(start_paused = true)]
async fn a_resize_keeps_a_pause_and_the_words_progress() {
    let (mut caller, _) = call_in(rockets(), Look::ANSI, Size::SMALLEST);
    caller.send("\rroc\x1a").await;
    caller.resize(PHONE).await;
    caller.send(PAGE_DOWN).await;
    caller.wait(Duration::from_secs(60)).await;
    caller.assert_page(&["Paused.", "Lives 2"]);
    caller.send("\rket").await;
    assert_eq!(figure(&caller, "Score"), Some(8));
}

#[tokio::test(start_paused = true)]
async fn the_breaks_follow_a_resize() {
    let (mut caller, _) = call_in(rockets(), Look::ANSI, Size::STANDARD);
    caller.send(format!("\r{}", "rocket".repeat(45))).await;
    caller.expect("An extra life!").await;
    for window in WINDOWS {
        caller.resize(window).await;
        caller.assert_page(&["An extra life!", "cannot", "one.", "Lives 3"]);
        caller.wait(MOMENT + MOMENT / 2).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_phone_keeps_its_keyboard_and_taps_the_other_keys() {
    for window in WINDOWS {
        let (mut caller, _) = call_in(rockets(), Look::ANSI, window);
        caller.click("Play").await;
        for tap in ["Pause", "Faster", "Go on", "Quit", "No", "Quit"] {
            caller.click(tap).await;
            assert_eq!(caller.hints().typing, Typing::Text, "after {tap}");
        }
        assert_eq!(figure(&caller, "Level"), Some(2));
        caller.click("Yes").await;
        caller.expect("Play again").await;
        assert_eq!(caller.hints().typing, Typing::Keys);
    }
}

#[tokio::test(start_paused = true)]
async fn a_finished_word_is_shot_and_its_explosion_clears() {
    let (mut caller, _) = call_in(rockets(), MONO, Size::STANDARD);
    caller.send("\r").await;
    assert!(caller.text().contains("(\")"), "{}", caller.text());
    caller.send("rocket").await;
    assert!(caller.text().contains('*') && caller.text().matches('|').count() > 5);
    caller.wait(MOMENT).await;
    assert!(!caller.text().contains('*') && caller.text().matches('|').count() < 5);
}

#[tokio::test(start_paused = true)]
async fn the_bars_and_the_result_take_the_sysops_colours() {
    let theme = Theme::new(Color::Green, Color::LightCyan);
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let (mut caller, _) = enter_with_window(rockets(), host, Look::ANSI, PHONE, theme);
    for (keys, text, style) in [
        ("\r", "Lives", theme.bar),
        ("", "Esc", theme.bar_key()),
        ("rocket\x03", "Y Yes", theme.key),
        ("y", "100%", theme.key),
        ("", "Your game", theme.heading),
    ] {
        caller.send(keys).await;
        caller.expect(text).await;
        let (x, y) = caller.find(text).unwrap();
        assert_eq!(caller.cell(x, y).style(), style, "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_watcher_gets_the_game_for_their_own_window_even_in_a_pause() {
    let (mut caller, _) = call_in(rockets(), Look::ANSI, Size::STANDARD);
    caller.send("\r\x03").await;
    let (watcher, views) = Watcher::new(Visibility::Public);
    caller.signal(Signal::Watch(watcher)).await;
    let seen = |size: Size| {
        let View::Scene(scene) = views.borrow().clone() else {
            panic!("no scene");
        };
        let mut screen = Screen::new(size, MONO);
        scene(&mut screen);
        // The watcher's page takes row 0.
        String::from_iter((1..size.height).map(|y| screen.row_text(y)))
    };
    assert!(seen(PHONE).contains("Paused.") && !seen(PHONE).contains("Yes"));
    caller.send("nrocket").await;
    for size in WINDOWS.map(kit::Layout::page) {
        assert!(seen(size).contains("rocket") && seen(size).contains("Score 8"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_line_gets_the_words_without_moving_pictures() {
    for (bytes_per_second, seconds, pictures) in [(240, 8, false), (11_520, 3, true)] {
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
        tokio::spawn(async move {
            term.probe().await.unwrap();
            term.set_look(Look::ANSI);
            term.pause(2 * MOMENT).await.unwrap();
            rockets().play(&mut term, &*host).await
        });
        // The line slows down after the probe, with Enter typed ahead.
        caller.wait(MOMENT).await;
        caller.send("\r").await;
        caller
            .wait_slowly(Duration::from_secs(seconds), bytes_per_second)
            .await;
        caller.wait(MOMENT).await;
        let (x, y) = caller.find("rocket").unwrap();
        assert_eq!(
            caller.cell(x + 3, y - 1).style() == Color::Green.ink(),
            pictures
        );
    }
}
