//! Tables and their pages, with simulated callers.

mod dash;

use std::sync::Arc;
use std::time::Duration;

use kit::matches::{RETURN_TIME, Share};
use kit::testing::{Club, MemoryHost, TestCaller, WINDOWS, enter, enter_with_window};
use kit::{Display, Ended, Host, Look, PlayerKind, Size, Theme};

use dash::{DOOR, DashDoor};

const SECOND: Duration = Duration::from_secs(1);

fn club() -> Arc<Club> {
    Club::new(&DOOR, &DashDoor)
}

fn call_with(host: &Arc<MemoryHost>, look: Look, window: Size) -> TestCaller {
    enter_with_window(Arc::new(DashDoor), host.clone(), look, window, Theme::BOARD).0
}

fn call(host: &Arc<MemoryHost>) -> TestCaller {
    call_with(host, Look::ANSI, Size::STANDARD)
}

/// A new player, who has pressed `key` on the list of tables.
async fn sit(club: &Arc<Club>, name: &str, key: &str) -> (Arc<MemoryHost>, TestCaller) {
    let host = club.host(name, PlayerKind::Caller);
    let mut caller = call(&host);
    caller.expect("Open a table").await;
    caller.send(key).await;
    (host, caller)
}

/// Has all of them get ready, and waits out the countdown.
async fn start(callers: &mut [&mut TestCaller]) {
    for caller in &mut *callers {
        caller.send("\r").await;
    }
    callers[0].expect("Get ready").await;
    callers[0].wait(4 * SECOND).await;
}

/// Each stored share of the only match: its player, points and rated place.
fn stored(club: &Club) -> Vec<(String, i64, Option<usize>)> {
    let [shares] = &club.results()[..] else {
        panic!("{} matches were stored", club.results().len());
    };
    let figures = |it: &Share| {
        (
            it.entrant.contestant.name.clone(),
            it.score.points,
            it.rated_place,
        )
    };
    shares.iter().map(figures).collect()
}

fn share(name: &str, points: i64, place: Option<usize>) -> (String, i64, Option<usize>) {
    (name.to_owned(), points, place)
}

#[tokio::test(start_paused = true)]
async fn two_players_are_stored_together_and_each_replay_gives_its_score() {
    let club = club();
    let (owl, mut first) = sit(&club, "Owl", "o").await;
    let (fox, mut second) = sit(&club, "Fox", "\r").await;
    first.expect("This match will be rated").await;
    start(&mut [&mut first, &mut second]).await;
    second.send("  ").await;
    first.expect("Fox=2").await;
    first.send("     ").await;
    first.expect("3 points for this week's table").await;
    second.expect("No points this time").await;
    assert_eq!(
        stored(&club),
        [share("Owl", 3, Some(1)), share("Fox", 0, Some(2))]
    );
    for (host, details) in [(owl, [1, 5]), (fox, [2, 2])] {
        let replay = host.replay(0).await.unwrap().unwrap();
        assert_eq!(replay.figures.details, details);
        assert_eq!(replay.rescore(), Ok(replay.figures.clone()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_lone_player_gets_a_computer_and_then_their_own_recorded_game_both_unrated() {
    let club = club();
    let (_host, mut owl) = sit(&club, "Owl", "o").await;
    owl.send("r").await;
    owl.expect("No match is recorded yet").await;
    start(&mut [&mut owl]).await;
    owl.expect("Abacus [cpu]=1").await;
    owl.send("     ").await;
    owl.expect("1 point for").await;
    assert_eq!(stored(&club), [share("Owl", 1, None)]);
    owl.wait(SECOND).await;
    owl.send("txr").await;
    owl.expect("replay").await;
    start(&mut [&mut owl]).await;
    owl.wait(25 * SECOND).await;
    assert!(owl.text().contains("Owl [replay]=0"), "{}", owl.text());
    owl.expect("Owl [replay]=5").await;
    owl.expect("No points this time").await;
    assert_eq!(club.results().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_hangs_up_gets_the_seat_back_by_entering_the_door_in_time() {
    let club = club();
    let (_owl, mut first) = sit(&club, "Owl", "o").await;
    let (fox, mut second) = sit(&club, "Fox", "1").await;
    start(&mut [&mut first, &mut second]).await;
    second.send("   ").await;
    drop(second);
    first.expect("Fox=3 away").await;
    first.wait(RETURN_TIME - 2 * SECOND).await;
    let mut second = call(&fox);
    second.expect("Fox=3").await;
    second.wait(10 * SECOND).await;
    second.send("  ").await;
    second.expect("3 points").await;
    assert_eq!(
        stored(&club),
        [share("Owl", 0, Some(2)), share("Fox", 3, Some(1))]
    );
}

#[tokio::test(start_paused = true)]
async fn a_newer_call_takes_the_seat_from_one_whose_line_is_dead() {
    let club = club();
    let owl = club.host("Owl", PlayerKind::Caller);
    let (mut dead, older) = enter(Arc::new(DashDoor), owl.clone(), Look::ANSI);
    dead.send("o").await;
    start(&mut [&mut dead]).await;
    let mut newer = call(&owl);
    newer.expect("Owl=0").await;
    assert_eq!(older.await.unwrap(), Err(Ended::Replaced));
    newer.send(" ").await;
    newer.expect("Owl=1").await;
}

#[tokio::test(start_paused = true)]
async fn a_player_who_stays_away_or_gives_up_loses_and_is_still_rated() {
    let club = club();
    let (_owl, mut first) = sit(&club, "Owl", "o").await;
    let (_fox, mut second) = sit(&club, "Fox", "1").await;
    let (_elk, mut third) = sit(&club, "Elk", "1").await;
    start(&mut [&mut first, &mut second, &mut third]).await;
    second.send("    ").await;
    drop(second);
    third.wait(15 * SECOND).await;
    third.send("q").await;
    third.expect("Q again gives up").await;
    third.send(" q").await;
    first.expect("Elk=1").await;
    third.send("q").await;
    first.expect("Elk=-1").await;
    first.expect("Fox=-1").await;
    first.send("     ").await;
    first.expect("6 points").await;
    let losers = [share("Fox", 0, Some(2)), share("Elk", 0, Some(2))];
    assert_eq!(stored(&club)[1..], losers);
}

#[tokio::test(start_paused = true)]
async fn one_who_is_not_ready_in_time_watches_and_has_a_seat_in_the_next_match() {
    let club = club();
    let (_owl, mut first) = sit(&club, "Owl", "o").await;
    let (_fox, mut second) = sit(&club, "Fox", "1").await;
    first.send("\r").await;
    second.expect("Enter within 20 s to play").await;
    first.expect("Get ready").await;
    first.wait(4 * SECOND).await;
    second.send("     ").await;
    second
        .expect_page(&["Tab Next", "Owl=0", "Abacus [cpu]=0"])
        .await;
    first.send("     ").await;
    second.expect("Enter Again").await;
    assert_eq!(stored(&club), [share("Owl", 1, None)]);
}

#[tokio::test(start_paused = true)]
async fn a_guest_has_no_seat_kept_and_one_who_leaves_at_once_is_worth_nothing() {
    let club = club();
    let (_owl, mut owl) = sit(&club, "Owl", "o").await;
    let host = club.host("Guest", PlayerKind::Guest);
    let mut guest = call(&host);
    guest.send("1\r").await;
    guest.send("tHello\r").await;
    guest.expect("Guests cannot talk here").await;
    start(&mut [&mut owl]).await;
    drop(guest);
    owl.wait(SECOND).await;
    assert!(owl.text().contains("Guest=-1"), "{}", owl.text());
    owl.send("     ").await;
    owl.expect("No points for beating those who were out within 15 s")
        .await;
    assert!(club.results().is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_invited_player_is_offered_the_table_and_takes_a_computers_seat() {
    let club = club();
    let (_owl, mut owl) = sit(&club, "Owl", "o").await;
    let host = club.host("Fox", PlayerKind::Caller);
    owl.send("cecfchchchchi").await;
    owl.expect("Invite a player").await;
    owl.send("1").await;
    owl.expect_page(&["Fox is invited", "Every seat is taken", "Eprom"])
        .await;
    let mut fox = call(&host);
    fox.expect("You are invited to Dash: Race, with Owl").await;
    fox.send("\rtGood {luck}\r").await;
    owl.expect("Fox: Good {luck}").await;
    assert!(!owl.text().contains("Eprom"), "{}", owl.text());
}

#[tokio::test(start_paused = true)]
async fn a_table_goes_with_its_last_caller_and_its_number_is_given_out_again() {
    let club = club();
    let (_owl, mut owl) = sit(&club, "Owl", "o").await;
    let (_fox, mut fox) = sit(&club, "Fox", "").await;
    fox.expect("Join Owl").await;
    owl.send("q").await;
    fox.expect("No table is open").await;
    fox.send("o").await;
    fox.expect("Table 1").await;
}

#[tokio::test(start_paused = true)]
async fn closing_the_hall_stores_a_match_as_it_stands_and_unrated() {
    let club = club();
    let (_owl, mut first) = sit(&club, "Owl", "o").await;
    let (_fox, mut second) = sit(&club, "Fox", "1").await;
    start(&mut [&mut first, &mut second]).await;
    second.send("  ").await;
    let hall = club.hall();
    let player = hall.list("dash", None)[0].seats[0].entrant.player.unwrap();
    assert_eq!(hall.door_with_seat(player), Some("dash"));
    let closing = hall.close();
    assert!(hall.list("dash", None).is_empty() && hall.door_with_seat(player).is_none());
    closing.await;
    assert_eq!(stored(&club), [share("Fox", 3, None)]);
    second.expect("3 points").await;
}

#[tokio::test(start_paused = true)]
async fn a_result_that_cannot_be_stored_says_so() {
    let club = club();
    let (host, mut owl) = sit(&club, "Owl", "o").await;
    host.state().failing = true;
    start(&mut [&mut owl]).await;
    owl.send("     ").await;
    owl.expect_page(&["Not saved yet: the disk is full", "keep trying"])
        .await;
}

#[tokio::test(start_paused = true)]
async fn every_page_of_a_full_table_fits_every_window() {
    let mono = Look::new(Display::Mono, Look::ANSI.charset);
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, mono)])
    {
        let (club, mut others) = (club(), Vec::new());
        for number in 0..5 {
            let key = if number == 0 { "o" } else { "1" };
            others.push(sit(&club, &format!("A Very Long Name Indeed{number}"), key).await);
        }
        let (host, _unseated) = (
            club.host("Owl", PlayerKind::Caller),
            club.host("Fox", PlayerKind::Caller),
        );
        let mut owl = call_with(&host, look, window);
        owl.expect_page(&["Join", "Open", "Ratings", "Back"]).await;
        owl.send("r").await;
        owl.expect_page(&["Player"]).await;
        owl.send("q1").await;
        owl.expect_page(&["Owl", "Ready", "Invite", "Leave"]).await;
        owl.send("i").await;
        owl.expect_page(&["Fox", "Back"]).await;
        owl.send("qtHello all").await;
        owl.expect_page(&["Hello all", "Say it"]).await;
        owl.send("\r").await;
        owl.expect_page(&["Owl: Hello all"]).await;
        let mut callers = vec![&mut owl];
        callers.extend(others.iter_mut().map(|(_, caller)| caller));
        start(&mut callers).await;
        owl.send("     ").await;
        owl.expect_page(&["15 points", "Owl", "Again"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_recorded_player_leaves_when_the_match_would_be_rated() {
    let club = club();
    let (_host, mut owl) = sit(&club, "Owl", "o").await;
    start(&mut [&mut owl]).await;
    owl.send("     ").await;
    owl.expect("1 point").await;
    owl.send("txr").await;
    owl.expect("Owl [replay]").await;
    let _fox = sit(&club, "Fox", "1").await;
    owl.expect_page(&["A rated match has no recorded player"])
        .await;
    assert!(!owl.text().contains("replay"), "{}", owl.text());
}

#[tokio::test(start_paused = true)]
async fn an_invitation_that_is_declined_is_not_made_again() {
    let club = club();
    let (_owl, mut owl) = sit(&club, "Owl", "o").await;
    let host = club.host("Fox", PlayerKind::Caller);
    owl.send("i1").await;
    let mut fox = call(&host);
    fox.expect("You are invited").await;
    fox.send("n").await;
    call(&host).expect("Room for 5 more").await;
}

#[tokio::test(start_paused = true)]
async fn keys_that_run_on_from_the_match_do_not_sweep_its_result_away() {
    let club = club();
    let (_host, mut owl) = sit(&club, "Owl", "o").await;
    start(&mut [&mut owl]).await;
    for _ in 0..20 {
        owl.send(" \r").await;
        owl.wait(SECOND / 4).await;
    }
    assert!(owl.text().contains("1 point"), "{}", owl.text());
    owl.wait(SECOND).await;
    owl.send("\r").await;
    owl.expect("Get ready").await;
}
