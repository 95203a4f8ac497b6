//! The marathon and the sprint.

use doorsrv_tt::bot::{ModernBot, modern_figure, modern_piece};
use kit::replay::MOST_BYTES;
use kit::testing::{View, WINDOWS, Watcher};
use kit::{Dice, Launch, Screen, Size, Visibility};

use super::replays::{assert_verifies, call_in};
use super::*;

const LAG: Duration = Duration::from_millis(100);

/// A caller whose first piece has just entered. `mode` is its key on the title page.
async fn in_mode(mode: &str, look: Look) -> (TestCaller, Arc<MemoryHost>) {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let mut caller = call(&host, look);
    caller.send(format!("{mode}\r ")).await;
    caller.wait(ROW).await;
    (caller, host)
}

/// Plays until the game is stored. Each piece's keys are chosen from a screen that is [`LAG`] old
/// when the first of them arrives, and come at a finger's pace.
pub async fn play_over_a_link(caller: &mut TestCaller, host: &MemoryHost) {
    play_until(caller, |_| !host.state().scores.is_empty()).await;
}

async fn play_until(caller: &mut TestCaller, is_done: impl Fn(&TestCaller) -> bool) {
    let (mut bot, began) = (ModernBot::default(), tokio::time::Instant::now());
    while !is_done(caller) {
        assert!(began.elapsed().as_secs() < 600, "{}", caller.text());
        let keys = bot.keys(caller);
        caller.wait(LAG).await;
        for key in keys.bytes() {
            caller.send([key]).await;
            caller.wait(Duration::from_millis(70)).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_marathon_is_finished_at_its_top_speed_over_a_slow_link() {
    let (mut caller, host) = in_mode("m", Look::ANSI).await;
    play_over_a_link(&mut caller, &host).await;
    caller.expect("F I N I S H E D").await;
    caller.expect_page(&["Level 20", "rank 1 this week"]).await;
    let score = host.state().scores[0].clone();
    assert!(score.mode.as_deref() == Some("marathon") && score.details[0] >= 200);
    assert_verifies(&host).await;
    assert!(host.state().recordings[&0].len() < MOST_BYTES / 4);
}

#[tokio::test(start_paused = true)]
async fn a_sprint_ranks_by_its_time_in_every_look() {
    let ascii = Look::new(Display::Color, Charset::Ascii);
    for look in [Look::ANSI, MONO, ascii] {
        let (mut caller, host) = in_mode("r", look).await;
        let began = tokio::time::Instant::now() - ROW;
        play_over_a_link(&mut caller, &host).await;
        let time = host.state().scores[0].points;
        assert!((began.elapsed().as_millis() as i64 / 10 - time).abs() < 30);
        let shown = format!("{}:{:02}.{:02}", time / 6000, time / 100 % 60, time % 100);
        caller.expect_page(&[&shown, "Score saved"]).await;
        assert_verifies(&host).await;
        caller.wait(ROW * 5).await;
        caller.send("m").await;
        caller.expect(&format!("Tester leads: {shown}")).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_sprint_that_was_paused_is_not_ranked_and_says_so() {
    for key in ["p", "\x1a"] {
        let (mut caller, host) = in_mode("r", MONO).await;
        caller.send(key).await;
        caller.expect_page(&["Paused", "Sprint not ranked"]).await;
        caller.send("\r").await;
        play_until(&mut caller, |it| it.text().contains("F I N I S H E D")).await;
        caller.expect("A paused sprint is not ranked").await;
        assert!(host.state().scores.is_empty());
    }
    for window in WINDOWS {
        let mut caller = call_in(&MemoryHost::new(&DOOR, PlayerKind::Caller), MONO, window);
        caller.send("r\r ").await;
        caller.send("p").await;
        caller.expect_page(&["resumes", "ranked"]).await;
    }
}

/// Holds a key down for three seconds, checks the screen after each repeat, and lets go.
async fn hold_down(caller: &mut TestCaller, key: &str, check: impl Fn(&TestCaller) -> bool) {
    for wait in [660].into_iter().chain([40; 60]) {
        caller.send(key).await;
        caller.wait(Duration::from_millis(wait)).await;
        assert!(check(caller), "{key:?}\n{}", caller.text());
    }
    caller.wait(ROW * 2).await;
}

fn is_paused(caller: &TestCaller) -> bool {
    caller.text().contains("Paused")
}

fn holds_a_piece(caller: &TestCaller) -> bool {
    let (x, y) = caller.find("- Hold -").unwrap();
    (x..x + 8).any(|x| (y + 1..y + 3).any(|y| caller.cell(x, y).ch() != ' '))
}

#[tokio::test(start_paused = true)]
async fn a_held_key_pauses_or_resumes_once_and_holds_no_piece() {
    let (mut caller, _) = in_mode("m", MONO).await;
    for (pause, resume) in [("p", "p"), ("\x1a", "c"), ("p", "\r")] {
        hold_down(&mut caller, pause, is_paused).await;
        hold_down(&mut caller, resume, |it| {
            !is_paused(it) && !holds_a_piece(it)
        })
        .await;
    }
    caller.send("\r").await;
    assert!(holds_a_piece(&caller));
}

#[tokio::test(start_paused = true)]
async fn a_key_that_is_held_from_the_menu_on_leaves_the_countdown_and_the_game_alone() {
    for key in ["\r", "p"] {
        let mut caller = call(&MemoryHost::new(&DOOR, PlayerKind::Caller), MONO);
        caller.send("m").await;
        let began = tokio::time::Instant::now();
        hold_down(&mut caller, key, |it| {
            let counts = began.elapsed() > ROW * 8 || it.text().contains("Get ready");
            counts && !is_paused(it) && !holds_a_piece(it)
        })
        .await;
        assert_eq!(modern_piece(&caller).len(), 4);
    }
}

#[tokio::test(start_paused = true)]
async fn a_resumed_game_takes_no_keys_from_before_it_showed_and_no_pause_for_a_second() {
    let (mut caller, _) = in_mode("m", MONO).await;
    let before = modern_piece(&caller);
    caller.send("p").await;
    caller.send("\r,, x ").await;
    assert_eq!(modern_piece(&caller), before);
    caller.wait(ROW * 4).await;
    caller.send("p").await;
    assert!(!is_paused(&caller));
    caller.wait(ROW * 4).await;
    caller.send("p").await;
    assert!(is_paused(&caller));
}

/// The host counts a mode's games for its door's badges if their figures mean the same.
#[test]
fn only_the_daily_challenge_counts_for_the_classics_badges() {
    let meaning = |table: &kit::DoorInfo| (table.scoring.tally, table.scoring.details);
    let counted = (DOOR.modes.iter()).filter(|mode| meaning(mode) == meaning(&DOOR));
    assert_eq!(Vec::from_iter(counted.map(|it| &*it.name)), ["tt/daily"]);
}

#[tokio::test(start_paused = true)]
async fn a_sprint_that_is_not_finished_is_not_ranked() {
    for (keys, shown) in [("q", "Rows 0"), ("", "G A M E  O V E R")] {
        let (mut caller, host) = in_mode("r", MONO).await;
        caller.send(format!(" {keys}")).await;
        caller.expect(shown).await;
        caller.expect("Only a finished sprint is ranked").await;
        assert!(host.state().scores.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn any_keys_at_any_times_and_a_hang_up_store_a_marathon_that_verifies() {
    for seed in 0..12 {
        let ((mut caller, host), mut dice) = (in_mode("m", MONO).await, Dice::new(seed));
        caller.send(".").await;
        for _ in 0..600 / (1 + seed * seed) {
            if host.state().scores.is_empty() {
                let keys = [
                    ",", ",,,,", "/", "////", "x", "z", ".....", "c", " ", "  ", "pp",
                ];
                caller.send(dice.pick(&keys).unwrap()).await;
                caller
                    .wait(Duration::from_millis(dice.below(400) as u64))
                    .await;
            }
        }
        drop(caller);
        tokio::time::sleep(ROW).await;
        assert_verifies(&host).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_drop_key_that_is_held_from_the_countdown_on_drops_nothing() {
    let mut caller = call(&MemoryHost::new(&DOOR, PlayerKind::Caller), MONO);
    caller.send("m\r").await;
    for _ in 0..100 {
        caller.send(" ").await;
        caller.wait(Duration::from_millis(33)).await;
    }
    assert_eq!(modern_figure(&caller, "Pieces"), Some(0));
    assert_eq!(modern_piece(&caller).len(), 4);
}

#[tokio::test(start_paused = true)]
async fn a_sideways_move_with_its_ghost_costs_a_median_of_at_most_60_bytes() {
    let (mut caller, _) = in_mode("r", Look::ANSI).await;
    let (mut bot, mut costs) = (ModernBot::default(), Vec::new());
    for _ in 0..40 {
        for key in [",", "/"] {
            let (before, from) = (caller.received.len(), modern_piece(&caller));
            caller.send(key).await;
            assert_ne!(modern_piece(&caller), from);
            costs.push(caller.received.len() - before);
        }
        let keys = bot.keys(&caller);
        caller.send(keys).await;
        caller.wait(ROW).await;
    }
    costs.sort_unstable();
    let median = costs[costs.len() / 2];
    println!("median bytes for a modern sideways move: {median}");
    assert!(median <= 60, "{costs:?}");
}

#[tokio::test(start_paused = true)]
async fn four_rows_are_called_out_for_a_moment() {
    let (mut caller, _) = in_mode("m", MONO).await;
    let mut bot = ModernBot::aggressive();
    while !caller.text().contains("TETRIS") {
        assert!(modern_figure(&caller, "Rows").unwrap() < 30);
        let keys = bot.keys(&caller);
        caller.send(keys).await;
        caller.wait(LAG).await;
    }
    caller.wait(ROW * 10).await;
    assert!(!caller.text().contains("TETRIS"));
}

#[tokio::test(start_paused = true)]
async fn every_page_is_whole_in_every_window() {
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, MONO)])
    {
        let mut caller = call_in(&MemoryHost::new(&DOOR, PlayerKind::Caller), look, window);
        caller.click("Marathon").await;
        caller.expect_page(&["200 rows", "Options", "Back"]).await;
        caller.send("i").await;
        caller.expect_page(&["The games"]).await;
        caller.send("qo").await;
        caller.expect_page(&["Ghost", "Soft drop"]).await;
        caller.send("\r").await;
        caller.expect_page(&["Get ready"]).await;
        caller.wait(ROW * 10).await;
        caller.send("c ").await;
        caller
            .expect_page(&["Hold", "Next", "Score", "Level"])
            .await;
        caller.send("\x1b").await;
        caller.expect_page(&["Paused", "resumes"]).await;
        caller.send("\r").await;
        caller.send("q").await;
        caller.expect_page(&["Play again", "Score saved."]).await;
        caller.wait(ROW * 5).await;
        caller.send("sw1").await;
        caller.expect_page(&["1x", "scored"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_phones_pad_and_taps_do_what_the_letters_do() {
    let (mut typed, _) = in_mode("m", Look::ANSI).await;
    let (mut padded, _) = in_mode("m", Look::ANSI).await;
    let (mut tapped, _) = in_mode("m", Look::ANSI).await;
    let hold = tapped.find("Hold").unwrap();
    typed.send("cx,,/.zz ").await;
    padded.send("\r\x1b[A\x1b[D\x1b[D\x1b[C\x1b[B\t\t ").await;
    tapped.click_at(hold.0, hold.1).await;
    tapped.click_at(48, 12).await;
    for button in ["Left", "Left", "Right", "Soft", "CCW"] {
        tapped.click(button).await;
    }
    tapped.click_at(31, 12).await;
    tapped.click("Drop").await;
    assert_eq!(modern_figure(&typed, "Pieces"), Some(1));
    assert_eq!([padded.text(), tapped.text()], [typed.text(), typed.text()]);
}

#[tokio::test(start_paused = true)]
async fn options_are_remembered_for_both_modes() {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let mut caller = call(&host, MONO);
    caller
        .send("mo123\x08\x08\x08\x08\x08\x08\x08\x08\x08adwes\r\r")
        .await;
    caller.expect("Get ready").await;
    let mut caller = call(&host, MONO);
    caller.send("r\r ").await;
    assert!(!caller.text().contains("::"));
    caller.send("s").await;
    assert!(modern_piece(&caller).iter().any(|&(_, y)| y == 19));
}

#[tokio::test(start_paused = true)]
async fn a_watcher_gets_the_game_for_their_own_window_and_nothing_in_a_pause() {
    let (mut caller, _) = in_mode("m", Look::ANSI).await;
    let (watcher, views) = Watcher::new(Visibility::Public);
    caller.signal(Signal::Watch(watcher)).await;
    let seen = || {
        let View::Scene(scene) = views.borrow().clone() else {
            panic!("no scene");
        };
        let mut screen = Screen::new(Size::new(40, 25), Look::ANSI);
        scene(&mut screen);
        String::from_iter((0..25).map(|y| screen.row_text(y) + "\n"))
    };
    caller.send("c ").await;
    assert!(seen().contains("Hold") && seen().contains('█'));
    caller.send("p").await;
    assert!(seen().contains("Paused") && !seen().contains('█'));
}

#[tokio::test(start_paused = true)]
async fn flags_lead_to_a_mode_and_to_its_scores() {
    let launch = |args: &[&str]| {
        let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
        door.launch(&Vec::from_iter(args.iter().map(|&it| it.to_owned())), false)
    };
    let Ok(Launch::Scores(query)) = launch(&["--sprint", "-s"]) else {
        panic!("no table");
    };
    assert_eq!(query.mode.as_deref(), Some("sprint"));
    for args in [["--sprint", "--marathon"], ["--marathon", "-l3"]] {
        assert!(launch(&args).err().unwrap().contains("cannot be used with"));
    }
    for (flag, shown) in [
        ("--marathon", "200 rows"),
        ("--sprint", "40 rows"),
        ("--battle", "tt: Battle"),
    ] {
        let Ok(Launch::Play(game)) = launch(&[flag]) else {
            panic!("no game");
        };
        let host = MemoryHost::new(&DOOR, PlayerKind::Local);
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        tokio::spawn(async move { game.play(&mut term, &*host).await });
        caller.expect(shown).await;
    }
}
