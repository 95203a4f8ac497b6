//! The door in windows of every shape, by taps, in a sysop's colours and to a watcher.

use kit::testing::{View, WINDOWS, Watcher, enter_with_window};
use kit::{Color, Screen, Size, Style, Theme, Visibility};

use super::*;

fn call_with(look: Look, window: Size, theme: Theme) -> TestCaller {
    let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    enter_with_window(door, host, look, window, theme).0
}

/// The characters between the walls of a well in [`MONO`], from its top row to its floor.
fn well_rows(caller: &TestCaller) -> Vec<String> {
    let rows = (0..caller.size().height).map(|y| caller.row(y));
    let between_walls = |row: String| {
        let mut parts = row.rsplit_once('|')?.0.split('|').skip(1);
        parts
            .find(|part| matches!(part.len(), 10 | 20))
            .map(String::from)
    };
    rows.filter_map(between_walls).collect()
}

#[tokio::test(start_paused = true)]
async fn every_page_is_whole_in_every_window() {
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|size| [(size, Look::ANSI), (size, MONO)])
    {
        let mut caller = call_with(look, window, DOOR.theme);
        caller
            .expect_page(&["Play", "Battle", "This week's scores", "Quit"])
            .await;
        // The menu takes every row of the lowest window.
        assert_eq!(
            caller.text().contains("T E R M I N A L S"),
            window != Size::SMALLEST
        );
        assert!(caller.row(0).contains("Terminals") || !caller.row(0).contains("for"));
        caller.send("i").await;
        caller.expect_page(&["The game", "Steer"]).await;
        caller.send("qo3").await;
        caller.expect_page(&["Next piece", "Anticlockwise"]).await;
        caller.send("\r").await;
        caller.expect_page(&["Get ready"]).await;
        caller.send("\r").await;
        let game = [
            "Level", "Score", "Pieces", "Rows", "Next", "Rotate", "Space", "Quit",
        ];
        caller.expect_page(&game).await;
        caller.send("s").await;
        caller.expect_page(&["Paused", "Any key", "resumes"]).await;
        caller.send("s").await;
        caller.expect_page(&["Game over"]).await;
        caller
            .expect_page(&["Play again", "Score saved.", "Rows 0"])
            .await;
        caller.wait(ROW * 5).await;
        caller.send("s").await;
        caller.expect_page(&["Score"]).await;
        assert!(!caller.text().contains("Play again"));
    }
}

#[tokio::test(start_paused = true)]
async fn the_final_well_stays_in_view_beside_the_result() {
    for window in WINDOWS {
        let mut caller = call_with(MONO, window, DOOR.theme);
        caller.send("\r\r,,,, //// ").await;
        caller.expect("Game over").await;
        // The piece that found no room blinks.
        caller.wait(ROW / 2).await;
        let last = well_rows(&caller);
        caller.expect("Play again").await;
        let shown = well_rows(&caller);
        assert!(matches!(shown.len(), 10 | 20), "{}", caller.text());
        assert_eq!(shown, last, "{window:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn resizes_change_neither_the_game_nor_its_clock_and_keep_a_paused_well_hidden() {
    let mut screens = Vec::new();
    for windows in [WINDOWS, [Size::STANDARD; _]] {
        let (mut caller, _) = playing(MONO).await;
        for window in windows {
            caller.resize(window).await;
            caller.send(",,s").await;
            caller
                .resize(Size::new(window.width + 1, window.height))
                .await;
            let mut rows = well_rows(&caller).concat();
            rows.retain(|ch| ch != ' ');
            assert_eq!(rows, "PausedAnykeyresumes");
            caller.send("s").await;
            caller.wait(ROW * 3).await;
        }
        caller.resize(Size::STANDARD).await;
        assert!(figure(&caller, "Pieces") > Some(0));
        screens.push(caller.text());
    }
    assert_eq!(screens[0], screens[1]);
}

#[tokio::test(start_paused = true)]
async fn a_game_is_played_by_taps_in_every_window() {
    for window in WINDOWS {
        let mut caller = call_with(Look::ANSI, window, DOOR.theme);
        caller.click("Play").await;
        for button in ["Rotate", "Drop"] {
            caller.click(button).await;
        }
        caller.wait(ROW * 3).await;
        caller.click("Pause").await;
        caller.click("resumes").await;
        caller.click("Quit").await;
        caller.expect("Pieces 1").await;
        caller.click("Play again").await;
        caller.expect("Get ready").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_tap_on_a_side_of_the_well_moves_the_piece_that_way() {
    let (mut caller, _) = playing(Look::ANSI).await;
    let (x, y) = corner(&caller);
    caller.click_at(31, 12).await;
    assert_eq!(corner(&caller), (x - 2, y));
    caller.click_at(48, 12).await;
    assert_eq!(corner(&caller), (x, y));
}

#[tokio::test(start_paused = true)]
async fn words_and_frames_take_the_sysops_colours() {
    let theme = Theme {
        text: Color::LightGreen.ink(),
        ..Theme::new(Color::Magenta, Color::LightRed)
    };
    let style = |caller: &TestCaller, text| -> Style {
        let (x, y) = caller.find(text).unwrap();
        caller.cell(x, y).style()
    };
    let mut caller = call_with(Look::ANSI, Size::STANDARD, theme);
    caller.send("\r").await;
    let styles = ["Pieces", "Space", "Tally", "┘", "Get ready"].map(|text| style(&caller, text));
    assert_eq!(
        styles,
        [
            theme.text,
            theme.key,
            theme.heading,
            theme.border,
            theme.bar
        ]
    );
    caller.send("q").await;
    let styles = ["Pieces", "Your game"].map(|text| style(&caller, text));
    assert_eq!(styles, [theme.text, theme.heading]);
}

#[tokio::test(start_paused = true)]
async fn a_watcher_gets_the_game_for_their_own_window_and_no_paused_well() {
    let (mut caller, _) = playing(Look::ANSI).await;
    let (watcher, views) = Watcher::new(Visibility::Public);
    caller.signal(Signal::Watch(watcher)).await;
    let seen = || {
        let View::Scene(scene) = views.borrow().clone() else {
            panic!("no scene");
        };
        let mut screen = Screen::new(Size::SMALLEST, MONO);
        scene(&mut screen);
        String::from_iter((0..12).map(|y| screen.row_text(y) + "\n"))
    };
    let has_squares = |text: &str| text.contains(['"', '8']) || text.contains("oo");
    let first = seen();
    assert!(first.contains("Pieces") && has_squares(&first), "{first}");
    caller.send(" ").await;
    assert_ne!(seen(), first);
    caller.send("s").await;
    assert!(seen().contains("Paused") && !has_squares(&seen()));
}
