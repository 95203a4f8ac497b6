//! Whole races, from the title page to the stored result.

use doorsrv_letters::bot::{Racer, word_to_race};
use kit::testing::{Club, WINDOWS, enter_with_window};
use kit::{Host, Size, Typing};

use super::*;

const STEP: Duration = Duration::from_millis(50);
const RESULT: &str = "Again";

struct Venue {
    door: Arc<dyn Door>,
    club: Arc<Club>,
}

impl Venue {
    fn new(files: &[(&str, &[u8])]) -> Self {
        let door = door(files);
        let club = Club::new(&DOOR, &*door);
        Self { door, club }
    }

    fn player(&self, name: &str) -> Arc<MemoryHost> {
        self.club.host(name, PlayerKind::Caller)
    }

    fn enter(&self, host: &Arc<MemoryHost>, look: Look, window: Size) -> TestCaller {
        enter_with_window(self.door.clone(), host.clone(), look, window, DOOR.theme).0
    }

    /// A caller at 80x24 who has pressed `keys` from the title page on.
    async fn call(&self, host: &Arc<MemoryHost>, look: Look, keys: &str) -> TestCaller {
        let mut caller = self.enter(host, look, Size::STANDARD);
        press(&mut caller, keys).await;
        caller
    }

    /// Two players whose race has just begun.
    async fn pair(&self) -> ([Arc<MemoryHost>; 2], [TestCaller; 2]) {
        let hosts = ["Heron", "Wren"].map(|name| self.player(name));
        let mut first = self.call(&hosts[0], Look::ANSI, "ro").await;
        let mut second = self.call(&hosts[1], MONO, "r1\r").await;
        first.send("\r").await;
        first.expect("Go!").await;
        second.expect("Go!").await;
        (hosts, [first, second])
    }
}

async fn press(caller: &mut TestCaller, keys: &str) {
    for key in keys.bytes() {
        caller.send([key]).await;
        caller.wait(STEP).await;
    }
}

/// Has each caller type at so many words a minute, until the first sees `text`.
async fn race_until(text: &str, callers: &mut [(&mut TestCaller, u32)]) {
    let mut racers = Vec::from_iter(callers.iter().map(|&(_, wpm)| Racer::new(wpm)));
    for _ in 0..3000 {
        for ((caller, _), racer) in callers.iter_mut().zip(&mut racers) {
            let keys = racer.keys(caller);
            caller.send(keys).await;
            caller.wait(STEP).await;
        }
        if callers[0].0.text().contains(text) {
            return;
        }
    }
    panic!("never saw {text:?} on:\n{}", callers[0].0.text());
}

/// The points and the details of a player's only race, which its replay has to give too.
async fn stored(host: &MemoryHost) -> (i64, Vec<i64>) {
    assert_eq!(host.state().scores.len(), 1);
    assert_eq!(host.state().scores[0].mode.as_deref(), Some("race"));
    let replay = host.replay(0).await.unwrap().unwrap();
    assert_eq!(replay.rescore().as_ref(), Ok(&replay.figures));
    (replay.figures.points, replay.figures.details)
}

#[tokio::test(start_paused = true)]
async fn two_callers_race_on_the_same_words_and_the_faster_wins() {
    let venue = Venue::new(&[]);
    let (hosts, [mut slow, mut fast]) = venue.pair().await;
    assert_eq!(word_to_race(&slow).unwrap(), word_to_race(&fast).unwrap());
    race_until("Finished in", &mut [(&mut fast, 240), (&mut slow, 120)]).await;
    slow.wait(MOMENT).await;
    assert!(slow.text().contains("1st") && word_to_race(&slow).is_some());
    race_until(RESULT, &mut [(&mut slow, 120)]).await;
    slow.assert_page(&["Heron", "Wren", "WPM, 100%"]);
    let (loser, winner) = (stored(&hosts[0]).await, stored(&hosts[1]).await);
    assert_eq!([winner.0, winner.1[0], loser.0, loser.1[0]], [3, 1, 0, 2]);
    assert!(winner.1[1] >= 180 && winner.1[1] == loser.1[1]);
}

#[tokio::test(start_paused = true)]
async fn a_stalled_racer_does_not_make_the_winner_wait_for_a_slow_computer() {
    let venue = Venue::new(&[]);
    let hosts = ["Heron", "Wren"].map(|name| venue.player(name));
    let mut winner = venue.call(&hosts[0], Look::ANSI, "roce").await;
    let mut stalled = venue.call(&hosts[1], MONO, "r1\r").await;
    winner.send("\r").await;
    winner.expect("Go!").await;
    race_until("Finished in", &mut [(&mut winner, 240)]).await;
    stalled.expect("Seconds left").await;
    stalled.expect("Idle at 0%").await;
    stalled.assert_page(&["idle", "Leave"]);
    assert_eq!(word_to_race(&stalled), None);
    winner.wait(Duration::from_secs(20)).await;
    winner.assert_page(&[RESULT, "Abacus", "Idle at 0%"]);
    let (points, details) = stored(&hosts[0]).await;
    assert_eq!((points, details[0]), (4, 1));
    assert_eq!(stored(&hosts[1]).await.1[..2], [3, 0]);
}

#[tokio::test(start_paused = true)]
async fn finishing_within_fifteen_seconds_costs_only_a_still_faster_racer_points() {
    let venue = Venue::new(&[]);
    let hosts = ["Heron", "Wren"].map(|name| venue.player(name));
    let mut first = venue.call(&hosts[0], Look::ANSI, "roce").await;
    let mut second = venue.call(&hosts[1], MONO, "r1\r").await;
    first.send("\r").await;
    first.expect("Go!").await;
    let mut racers = [
        (&mut first, Racer::new(245)),
        (&mut second, Racer::new(215)),
    ];
    for _ in 0..750 {
        for (caller, racer) in &mut racers {
            let keys = racer.keys(caller);
            caller.send(keys).await;
            caller.wait(Duration::from_millis(10)).await;
        }
    }
    first.expect(RESULT).await;
    for (host, place) in hosts.iter().zip(1..) {
        let (points, details) = stored(host).await;
        assert!((1..15_000).contains(&details[4]), "{details:?}");
        // Each has the point for the computer.
        assert_eq!((points, details[0]), (1, place));
    }
}

#[tokio::test(start_paused = true)]
async fn the_door_leaves_the_reminder_of_a_race_to_the_host() {
    let venue = Venue::new(&[]);
    let hosts = ["Heron", "Wren"].map(|name| venue.player(name));
    let _at_a_table = venue.call(&hosts[0], MONO, "ro").await;
    let info = venue.door.matches().unwrap().info();
    let of_race = kit::matches::reminder(info, &*hosts[1]).await;
    assert!(of_race.is_some());
    assert_ne!(venue.door.reminder(&*hosts[1]).await, of_race);
}

#[tokio::test(start_paused = true)]
async fn a_paste_loses_a_rated_race_to_a_racer_who_types_one_word() {
    let venue = Venue::new(&[("words.txt", b"rocket")]);
    let (hosts, [mut paster, mut typist]) = venue.pair().await;
    paster.wait(Duration::from_secs(15)).await;
    paster.send("rocket ".repeat(26)).await;
    paster.expect("Out: ").await;
    press(&mut typist, "rocket ").await;
    typist.wait(Duration::from_secs(60)).await;
    typist.expect("at 3%").await;
    assert_eq!(
        (stored(&hosts[0]).await.0, stored(&hosts[1]).await.0),
        (0, 3)
    );
}

#[tokio::test(start_paused = true)]
async fn a_racer_who_hangs_up_comes_back_to_the_same_letter_and_can_give_up() {
    let venue = Venue::new(&[("words.txt", "quiché".as_bytes())]);
    let (hosts, [mut stayer, mut leaver]) = venue.pair().await;
    press(&mut leaver, "quiche\rqu").await;
    drop(leaver);
    stayer.expect("away").await;
    let mut back = venue.call(&hosts[1], Look::ANSI, "").await;
    back.expect("Word  2").await;
    assert_eq!(word_to_race(&back), Some((2, "iché ".into())));
    back.click("Quit").await;
    back.click("again gives up").await;
    stayer.expect("left").await;
    race_until(RESULT, &mut [(&mut stayer, 240)]).await;
    assert_eq!(stored(&hosts[1]).await.1[..2], [2, 9]);
}

#[tokio::test(start_paused = true)]
async fn a_recorded_racer_types_its_race_again_on_its_words() {
    let venue = Venue::new(&[]);
    let host = venue.player("Heron");
    let mut first = venue.call(&host, MONO, "ro\r").await;
    first.expect("Go!").await;
    let word = word_to_race(&first);
    press(&mut first, "#").await;
    while let Some((_, keys)) = word_to_race(&first) {
        press(&mut first, &keys).await;
    }
    let time = first.row(21).split_whitespace().nth(2).unwrap().to_owned();
    first.expect(RESULT).await;
    press(&mut first, "\x03").await;

    let other = venue.player("Wren");
    let mut second = venue.call(&other, MONO, "ror\r").await;
    second.expect("Go!").await;
    assert_eq!(word_to_race(&second), word);
    second.expect(RESULT).await;
    second.assert_page(&["Heron", &format!("99%, {time} s")]);
}

#[tokio::test(start_paused = true)]
async fn a_race_of_six_fits_every_window_and_keeps_a_phones_keyboard_up() {
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, MONO)])
    {
        let venue = Venue::new(&[("words.txt", b"mammogram")]);
        let host = venue.player("Heron");
        let mut caller = venue.enter(&host, look, window);
        caller.click("Race").await;
        caller.expect("Open").await;
        press(&mut caller, "i").await;
        caller.expect_page(&["same words"]).await;
        press(&mut caller, "qocecfchchch\r").await;
        caller.expect_page(&["Get ready"]).await;
        assert_eq!(caller.text().matches("mammogram").count(), 1);
        let start = ["Go!", "mammogram mammogram", "Heron", "Abacus", "Quit"];
        caller.expect_page(&start).await;
        caller.send("max").await;
        caller.assert_page(&["Next key: m"]);
        assert_eq!(caller.hints().typing, Typing::Text);
        caller.send("mmogram").await;
        for _ in 1..19 {
            caller.wait(2 * MOMENT).await;
            caller.send(" mammogram").await;
        }
        caller.expect_page(&["Finished in", "1st"]).await;
        caller.expect_page(&[RESULT, "Heron"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_in_a_race_costs_a_median_of_at_most_48_bytes() {
    let venue = Venue::new(&[]);
    let host = venue.player("Heron");
    let mut caller = venue.call(&host, Look::ANSI, "rocfcfcfcfcf\r").await;
    caller.expect("Go!").await;
    let (mut costs, at_start) = (Vec::new(), caller.received.len());
    while let Some((_, keys)) = word_to_race(&caller) {
        for key in keys.bytes() {
            let before = caller.received.len();
            caller.send([key]).await;
            costs.push(caller.received.len() - before);
            caller.wait(MOMENT / 2).await;
        }
    }
    costs.sort_unstable();
    let median = costs[costs.len() / 2];
    println!("median bytes for a key: {median}");
    let rate = (caller.received.len() - at_start) * 5 / costs.len();
    println!("bytes a second in all: {rate}");
    assert!(costs[0] > 0 && median <= 48, "{costs:?}");
}
