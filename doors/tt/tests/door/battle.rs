//! Battles, at the kit's real tables.

use doorsrv_tt::bot::{ModernBot, modern_figure, modern_piece};
use kit::testing::{Club, WINDOWS};
use kit::{Color, Size};
use tokio::time::Instant;

use super::modern::play_over_a_link;
use super::replays::{assert_verifies, call_in};
use super::*;

fn club() -> Arc<Club> {
    let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
    Club::new(&DOOR, &*door)
}

/// A caller who has opened a table, and has pressed `keys` at it.
async fn opening(host: &Arc<MemoryHost>, look: Look, window: Size, keys: &str) -> TestCaller {
    let mut caller = call_in(host, look, window);
    caller.send("bo").await;
    caller.expect("Talk").await;
    for key in keys.bytes() {
        caller.send([key]).await;
        caller.wait(ROW).await;
    }
    caller
}

async fn after_the_count(caller: &mut TestCaller) {
    caller.expect("Get ready").await;
    while caller.text().contains("Get ready") {
        caller.wait(ROW).await;
    }
}

/// Has each caller steer a piece, with so many milliseconds before it, until `host` has a score.
async fn fight(host: &MemoryHost, seats: &mut [(&mut TestCaller, ModernBot, u64)]) {
    let began = Instant::now();
    let mut next = vec![0; seats.len()];
    while host.state().scores.is_empty() {
        assert!(began.elapsed().as_secs() < 400, "no score was stored");
        let (at, (caller, bot, pace)) = next
            .iter_mut()
            .zip(&mut *seats)
            .min_by_key(|it| *it.0)
            .unwrap();
        *at += *pace;
        let wait = Duration::from_millis(*at).saturating_sub(began.elapsed());
        caller.wait(wait.max(Duration::from_millis(1))).await;
        let keys = bot.keys(caller);
        caller.send(keys).await;
    }
    tokio::time::sleep(ROW).await;
}

#[tokio::test(start_paused = true)]
async fn two_callers_fight_from_their_screens_and_both_results_verify() {
    let club = club();
    let hosts = ["Ann", "Bob"].map(|name| club.host(name, PlayerKind::Caller));
    let mut ann = opening(&hosts[0], Look::ANSI, Size::STANDARD, "").await;
    let mut bob = call(&hosts[1], MONO);
    bob.send("b\r").await;
    bob.expect("Talk").await;
    for caller in [&mut ann, &mut bob] {
        caller.send("\r").await;
    }
    let seats = &mut [
        (&mut ann, ModernBot::aggressive(), 400),
        (&mut bob, ModernBot::aggressive(), 700),
    ];
    fight(&hosts[0], seats).await;
    let scores = hosts.each_ref().map(|host| host.state().scores[0].clone());
    assert_eq!(scores[0].details[0] + scores[1].details[0], 3);
    assert!(scores.iter().all(|it| it.details[1] >= 4), "{scores:?}");
    assert!(scores[0].details[2] >= 10, "{scores:?}");
    ann.expect(&format!("{} sent", scores[0].details[2])).await;
    for host in &hosts {
        assert_verifies(host).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_lone_caller_meets_computers_and_the_next_one_meets_that_caller() {
    let club = club();
    let hosts = ["Ann", "Bob"].map(|name| club.host(name, PlayerKind::Caller));
    let mut ann = opening(&hosts[0], Look::ANSI, Size::STANDARD, "cecece\r").await;
    fight(&hosts[0], &mut [(&mut ann, ModernBot::aggressive(), 200)]).await;
    assert_eq!(hosts[0].state().scores[0].points, 3);
    assert_verifies(&hosts[0]).await;
    drop(ann);

    // Ann's recording attacks as she did, and Bob does nothing.
    let mut bob = opening(&hosts[1], MONO, Size::STANDARD, "r\r").await;
    after_the_count(&mut bob).await;
    assert!(bob.row(23).contains("Ann"), "{}", bob.text());
    bob.expect("XXXXXX").await;
    bob.expect("KNOCKED OUT").await;
    bob.expect("No points this time").await;
    drop(bob);

    let mut bob = opening(&hosts[1], MONO, Size::STANDARD, "r\r").await;
    fight(&hosts[1], &mut [(&mut bob, ModernBot::aggressive(), 150)]).await;
    assert_eq!(hosts[1].state().scores[0].details[0], 1);
    assert_verifies(&hosts[1]).await;
}

#[tokio::test(start_paused = true)]
async fn a_held_drop_drops_one_piece_and_a_caller_who_hangs_up_gets_the_seat_back() {
    let host = club().host("Ann", PlayerKind::Caller);
    let mut ann = opening(&host, Look::ANSI, Size::STANDARD, "ce\r").await;
    after_the_count(&mut ann).await;
    ann.wait(ROW).await;
    for wait in [500].into_iter().chain([33; 60]) {
        ann.send(" ").await;
        ann.wait(Duration::from_millis(wait)).await;
    }
    assert_eq!(modern_figure(&ann, "Pieces"), Some(1));
    drop(ann);
    tokio::time::sleep(ROW * 10).await;
    let mut ann = call(&host, Look::ANSI);
    ann.expect("Next").await;
    let before = modern_piece(&ann);
    ann.send(",").await;
    assert_eq!(modern_piece(&ann)[0], (before[0].0 - 1, before[0].1));
}

#[tokio::test(start_paused = true)]
async fn a_battle_of_two_or_four_is_whole_in_every_window() {
    for (window, (look, keys)) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, (Look::ANSI, "ch\r")), (it, (MONO, "cecece\r"))])
    {
        let host = club().host("Ann", PlayerKind::Caller);
        let mut ann = opening(&host, look, window, keys).await;
        after_the_count(&mut ann).await;
        ann.click("Hold").await;
        ann.expect_page(&["Hold", "Next", "Time", "Sent"]).await;
        ann.send("qq").await;
        ann.expect_page(&["Again"]).await;
    }
}

/// Whether there is gold in the heading of a result, as there is in a trophy.
fn shows_gold(caller: &TestCaller) -> bool {
    let rows = 1..caller.find("Result").unwrap().1;
    let mut cells = rows.flat_map(|y| (0..80).map(move |x| caller.cell(x, y)));
    cells.any(|cell| cell.style().foreground() == Color::Yellow)
}

#[tokio::test(start_paused = true)]
async fn a_battle_is_won_over_a_slow_link_and_earns_a_trophy() {
    let host = club().host("Ann", PlayerKind::Caller);
    let mut ann = opening(&host, Look::ANSI, Size::STANDARD, "ce\r").await;
    play_over_a_link(&mut ann, &host).await;
    let score = host.state().scores[0].clone();
    assert!(score.points == 1 && score.details[1] >= 20, "{score:?}");
    assert_verifies(&host).await;
    ann.expect_page(&["Again"]).await;
    assert!(shows_gold(&ann));
}

#[tokio::test(start_paused = true)]
async fn a_loser_is_shown_no_trophy() {
    let host = club().host("Ann", PlayerKind::Caller);
    let mut ann = opening(&host, Look::ANSI, Size::STANDARD, "cecece\r").await;
    after_the_count(&mut ann).await;
    ann.send("qq").await;
    ann.expect_page(&["Again"]).await;
    assert!(!shows_gold(&ann));
}

#[tokio::test(start_paused = true)]
async fn a_tables_headline_stands_clear_of_the_title_bar() {
    let host = club().host("Ann", PlayerKind::Caller);
    let look = Look::new(Display::Mono, Charset::Utf8);
    let ann = opening(&host, look, Size::STANDARD, "").await;
    let has_letters = |y| ann.row(y).contains(['█', '▀', '▄']);
    assert!(!has_letters(1) && has_letters(2), "{}", ann.text());
}

#[tokio::test(start_paused = true)]
async fn the_countdown_is_whole_and_covers_only_the_players_own_well() {
    let look = Look::new(Display::Color, Charset::Utf8);
    for (window, keys) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, "ce\r"), (it, "cecece\r")])
    {
        let host = club().host("Ann", PlayerKind::Caller);
        let mut ann = opening(&host, look, window, keys).await;
        ann.expect_page(&["Get ready", "Next", "╔", "╝"]).await;
        let (left, right) = (ann.find("╔").unwrap().0, ann.find("╝").unwrap().0);
        let next = ann.find("Next").unwrap().0;
        assert!(right < next && next - left < 25, "{}", ann.text());
        for tiny in [Size::new(14, 6), Size::new(3, 2), Size::new(1, 1), window] {
            ann.resize(tiny).await;
        }
        ann.expect_page(&["Get ready"]).await;
    }
}
