//! Wheel for three, played through the door at real tables.

use std::sync::Arc;
use std::time::Duration;

use doorsrv_wheel::bot::{self, Bot};
use doorsrv_wheel::{BUILT_IN, DOOR};
use kit::replay::Recording;
use kit::testing::{Club, MemoryHost, TestCaller, WINDOWS, enter_with_window};
use kit::{Charset, Display, Door, Host, Look, MemoryFolder, PlayerKind, Screen, Setup, Size};
use tokio::time::Instant;

use crate::windows::tap_letter;

const PRACTICE: &str = include_str!("../../content/practice.txt");
const MONO: Look = Look::new(Display::Mono, Charset::Ascii);
const GLANCE: Duration = Duration::from_millis(100);
/// What the page after a match offers a player.
const RESULT: &str = "Enter Again";

struct Studio {
    door: Arc<dyn Door>,
    club: Arc<Club>,
}

impl Studio {
    fn new() -> Self {
        Self::with_ranked_list("A RANKED PUZZLE;Thing")
    }

    fn with_ranked_list(list: &str) -> Self {
        let folder = MemoryFolder::with(&[("puzzles.txt", list.as_bytes())]);
        let door = (BUILT_IN.load)(&mut Setup::new(folder));
        let club = Club::new(&DOOR, &*door);
        Self { door, club }
    }

    fn player(&self, name: &str) -> Arc<MemoryHost> {
        self.club.host(name, PlayerKind::Caller)
    }

    fn call(&self, host: &Arc<MemoryHost>, look: Look, window: Size) -> TestCaller {
        enter_with_window(self.door.clone(), host.clone(), look, window, DOOR.theme).0
    }

    /// Joins the open table, or opens one.
    async fn sit(&self, host: &Arc<MemoryHost>, look: Look, window: Size) -> TestCaller {
        let mut caller = self.call(host, look, window);
        caller.click("Wheel for three").await;
        caller.expect("Back").await;
        caller.send("\r").await;
        caller.expect("Invite").await;
        caller
    }

    /// Three players whose match has begun.
    async fn start(&self, window: Size) -> ([Arc<MemoryHost>; 3], Vec<TestCaller>) {
        let (hosts, mut callers) = (["Ann", "Bob", "Cy"].map(|it| self.player(it)), Vec::new());
        for (host, look) in hosts.iter().zip([Look::ANSI, MONO, Look::ANSI]) {
            callers.push(self.sit(host, look, window).await);
        }
        for caller in &mut callers {
            caller.send("\r").await;
        }
        past_countdown(&mut callers[0]).await;
        (hosts, callers)
    }

    /// Each seat's place, money and rounds solved in the latest match.
    fn figures(&self) -> Vec<Vec<i64>> {
        let shares = self.club.results().pop().unwrap();
        shares.into_iter().map(|it| it.score.details).collect()
    }
}

async fn past_countdown(caller: &mut TestCaller) {
    caller.expect("Get ready").await;
    if caller.size() == Size::STANDARD {
        assert_eq!(Bot::default().keys(caller), "");
    }
    while caller.text().contains("Get ready") {
        caller.wait(GLANCE).await;
    }
}

/// Has a bot play for each caller until `sign` is on the first one's screen.
async fn play_until(callers: &mut [TestCaller], patience: usize, sign: &str) {
    let mut bots = Vec::from_iter(callers.iter().map(|_| Bot::waiting_for(patience)));
    let glance = 3 * GLANCE / callers.len() as u32;
    let limit = Instant::now() + kit::matches::LONGEST;
    while !callers[0].text().contains(sign) {
        assert!(Instant::now() < limit, "{}", callers[0].text());
        for (caller, bot) in callers.iter_mut().zip(&mut bots) {
            caller.wait(glance).await;
            caller.send(bot.keys(caller)).await;
        }
    }
}

/// The player's latest match, which must play again to its score.
async fn verified(host: &MemoryHost) -> Vec<u8> {
    let game = host.state().scores.len() as i64 - 1;
    let replay = host.replay(game).await.unwrap().unwrap();
    assert_eq!(replay.table.name, "wheel/three");
    assert_eq!(replay.rescore(), Ok(replay.figures));
    replay.recording
}

fn phrases(recording: &[u8]) -> Vec<String> {
    let header: serde_json::Value = Recording::from_bytes(recording)
        .unwrap()
        .options(1)
        .unwrap();
    let puzzles = header["game"]["puzzles"].as_array().unwrap().iter();
    puzzles
        .map(|it| it["phrase"].as_str().unwrap().into())
        .collect()
}

/// The practice list with all but `kept` of its puzzles made ranked ones.
fn all_but(kept: &[&str]) -> String {
    let others = PRACTICE
        .lines()
        .filter(|card| !kept.iter().any(|it| card.starts_with(it)));
    Vec::from_iter(others).join("\n")
}

#[tokio::test(start_paused = true)]
async fn three_prompt_callers_finish_within_half_a_minute_and_their_replays_verify() {
    let studio = Studio::new();
    let (hosts, mut callers) = studio.start(Size::STANDARD).await;
    let began = Instant::now();
    play_until(&mut callers, 1, RESULT).await;
    assert!(began.elapsed() < Duration::from_secs(30));
    assert_eq!(studio.figures().iter().map(|it| it[2]).sum::<i64>(), 3);
    for host in hosts {
        verified(&host).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_match_goes_on_round_a_stalled_seat_and_one_that_hangs_up_and_returns() {
    let studio = Studio::new();
    let (hosts, mut callers) = studio.start(Size::STANDARD).await;
    let _stalled = callers.remove(1);
    drop(callers.pop());
    callers[0].expect("off line").await;
    play_until(&mut callers, 1, "Bob runs out of time").await;
    callers.push(studio.call(&hosts[2], Look::ANSI, Size::STANDARD));
    play_until(&mut callers, 1, RESULT).await;
    let figures = studio.figures();
    assert_eq!(figures[1][1..], [0, 0]);
    assert!(figures[2][2] > 0 && figures[0][2] + figures[2][2] == 3);
    verified(&hosts[2]).await;
}

#[tokio::test(start_paused = true)]
async fn the_last_one_at_a_podium_wins() {
    let studio = Studio::new();
    let (_hosts, mut callers) = studio.start(Size::STANDARD).await;
    callers[0].send("qq").await;
    callers[1]
        .expect_page(&["Ann has left", "Your move:"])
        .await;
    callers[2].send("qq").await;
    callers[1].expect("Bob is the last one here").await;
    callers[1].send("q").await;
    callers[1].wait(GLANCE).await;
    let applause = callers[1].text();
    assert!(applause.contains("YOU"), "{applause}");
    assert!(!applause.contains("Tab Next") && !applause.contains("gives up"));
    callers[1].send("q").await;
    callers[1].expect(RESULT).await;
    assert_eq!(studio.figures(), [[3, 0, 0], [1, 0, 0], [2, 0, 0]]);
}

#[tokio::test(start_paused = true)]
async fn the_doors_reminder_leaves_open_tables_to_the_host() {
    let studio = Studio::new();
    let _ann = (studio.sit(&studio.player("Ann"), Look::ANSI, Size::STANDARD)).await;
    let reminder = studio.door.reminder(&*studio.player("Bob")).await.unwrap();
    assert!(
        reminder.ends_with("waiting in Wheel of Fortune."),
        "{reminder}"
    );
}

#[tokio::test(start_paused = true)]
async fn an_answer_being_typed_shows_to_nobody_else() {
    let studio = Studio::new();
    let (_hosts, mut callers) = studio.start(Size::STANDARD).await;
    let mut watcher = studio.call(&studio.player("Di"), Look::ANSI, Size::STANDARD);
    watcher.send("w").await;
    watcher.click("Watch").await;
    callers[0].send("pxyz").await;
    callers[0].wait(GLANCE).await;
    assert!(bot::tiles(&callers[0]).replace(' ', "").starts_with("XYZ"));
    for other in [&mut callers[1], &mut watcher] {
        other
            .expect_page(&["Ann would like to solve", "Bob", "Cy"])
            .await;
        assert!(bot::tiles(other).starts_with('_') && !other.text().contains("XYZ"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_round_is_won_by_taps_in_every_window_with_no_ranked_puzzle_dealt() {
    for window in WINDOWS {
        let studio = Studio::with_ranked_list(&all_but(&["GAME OVER"]));
        let (_hosts, mut callers) = studio.start(window).await;
        let ann = &mut callers[0];
        let opening = [
            "Round 1 of 3",
            "Video Games",
            "Ann",
            "Bob",
            "Cy",
            "$0",
            "Spin",
        ];
        ann.expect_page(&opening).await;
        ann.click("Spin").await;
        // The first spin of a club's first match is a bad one.
        ann.expect_page(&["Ann hits"]).await;
        let bob = &mut callers[1];
        bob.click("Spin").await;
        bob.expect_page(&["Bob lands on", "Call a consonant:"])
            .await;
        tap_letter(bob, 'G').await;
        bob.expect_page(&["Bob finds one G"]).await;
        bob.click("owel").await;
        bob.expect_page(&["Which vowel"]).await;
        tap_letter(bob, 'E').await;
        bob.expect_page(&["Bob buys 2 E's"]).await;
        bob.click("P Solve").await;
        bob.expect_page(&["Your answer:"]).await;
        for letter in "AMOVR".chars() {
            tap_letter(bob, letter).await;
        }
        bob.click("Enter").await;
        for caller in &mut callers {
            caller.expect_page(&["Bob solves it", "$1,000"]).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_lone_caller_meets_computers_and_then_a_recording_with_fresh_puzzles() {
    let kept = [
        "GAME OVER",
        "HIGH NOON",
        "DUNE BUGGY",
        "JUNK DRAWER",
        "CHALK TALK",
        "BETA TESTER",
    ];
    let studio = Studio::with_ranked_list(&all_but(&kept));
    let (mut dealt, hosts) = (Vec::new(), ["Ann", "Bob"].map(|it| studio.player(it)));
    for (host, keys, opponent) in [(&hosts[0], "\r", "[cpu]"), (&hosts[1], "r\r", "Ann")] {
        let mut callers = [studio.sit(host, Look::ANSI, Size::STANDARD).await];
        callers[0].send(keys).await;
        past_countdown(&mut callers[0]).await;
        assert!(
            callers[0].row(19).contains(opponent),
            "{}",
            callers[0].text()
        );
        play_until(&mut callers, 6, " finds ").await;
        play_until(&mut callers, 6, RESULT).await;
        callers[0].send("\x1b").await;
        callers[0].expect("Open a table").await;
        dealt.extend(phrases(&verified(host).await));
    }
    assert!(
        dealt.len() == 6 && kept.iter().all(|&it| dealt.contains(&it.into())),
        "{dealt:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn the_instructions_can_be_read_in_every_window() {
    let studio = Studio::new();
    for window in WINDOWS {
        let mut caller = studio.call(&studio.player("Ann"), Look::ANSI, window);
        caller.send("wi").await;
        caller
            .expect_page(&["Three podiums, three puzzles", "spins"])
            .await;
    }
}

/// It has a computer and two callers who stall. One comes back, and the other gives up.
#[test]
fn a_match_recorded_by_the_first_rules_always_gives_its_scores() {
    let recording = Recording::from_bytes(include_bytes!("three-1.replay")).unwrap();
    let mut playback = DOOR.opener(Some("three")).unwrap()(&recording).unwrap();
    playback.advance(recording.length());
    let mut screen = Screen::new(Size::STANDARD, MONO);
    playback.draw(&mut screen);
    let figures = playback.figures();
    assert_eq!((figures.points, figures.details), (3, vec![2, 1750, 1]));
    let totals = screen.row_text(21);
    let totals = totals.split_whitespace().filter(|it| it.starts_with('$'));
    assert_eq!(Vec::from_iter(totals), ["$1,750", "$0", "$6,850"]);
}
