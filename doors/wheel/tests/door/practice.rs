//! Practice rounds, for guests and for `doorsrv play`.

use std::collections::HashSet;

use kit::{Deck, Launch, PlayerKind};

use crate::{Bbs, CASH_700, week_of_puzzles};

const PRACTICE: &str = include_str!("../../content/practice.txt");

/// Solves six rounds, each of which must be the first practice puzzle.
async fn solve_the_first_practice_puzzle_often(bbs: &Bbs) {
    let (phrase, _) = PRACTICE.split_once(';').unwrap();
    let mut caller = bbs.start(CASH_700).await;
    for _ in 0..6 {
        caller.send(format!("p{phrase}\r")).await;
        caller.expect("in practice money").await;
        caller.send("\r\r").await;
    }
}

#[tokio::test(start_paused = true)]
async fn practice_is_unlimited_unranked_and_never_a_puzzle_of_any_week() {
    let (_, all_but_the_first) = PRACTICE.split_once('\n').unwrap();
    for kind in [PlayerKind::Guest, PlayerKind::Local] {
        let bbs = Bbs::new(kind, &week_of_puzzles(all_but_the_first), &[]);
        solve_the_first_practice_puzzle_often(&bbs).await;
        assert!(bbs.points().is_empty() && bbs.host.state().values.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn practice_avoids_what_an_earlier_list_put_in_this_week() {
    let bbs = Bbs::new(PlayerKind::Guest, "BIG TOP;Place", &[]);
    bbs.host.state().deck = Some(Deck {
        cards: PRACTICE.lines().skip(1).map(String::from).collect(),
        per_week: usize::MAX,
        identity: str::to_owned,
    });
    solve_the_first_practice_puzzle_often(&bbs).await;
}

#[tokio::test(start_paused = true)]
async fn practice_draws_on_its_own_list_without_repeats() {
    let bbs = Bbs::new(PlayerKind::Guest, &week_of_puzzles(""), &[("chances", 1)]);
    let mut caller = bbs.start(CASH_700).await;
    let mut answers = HashSet::new();
    for _ in 0..25 {
        caller.send("pno\rno\r ").await;
        caller.expect("The answer was").await;
        let answer = caller.row(22).split_once("was ").unwrap().1.to_owned();
        assert!(PRACTICE.contains(&answer));
        assert!(answers.insert(answer));
        caller.send("\r\r").await;
    }
}

#[test]
fn the_command_line_takes_only_help() {
    let launch = |args: &[String]| Bbs::dealing("BIG TOP").door.launch(args, false);
    assert!(matches!(launch(&[]), Ok(Launch::Play(_))));
    assert!(matches!(launch(&["--help".into()]), Ok(Launch::Print(_))));
    assert!(matches!(launch(&["-x".into()]), Err(error) if error.contains("-x")));
}

#[tokio::test(start_paused = true)]
async fn a_member_practises_unranked_and_never_meets_a_puzzle_drawn_for_them() {
    let bbs = Bbs::dealing("BIG TOP");
    bbs.host.state().own_cards = PRACTICE.lines().skip(1).map(String::from).collect();
    let (phrase, _) = PRACTICE.split_once(';').unwrap();
    let mut caller = bbs.call(kit::Look::ANSI).await;
    for _ in 0..3 {
        caller.send(format!("rp{phrase}\r")).await;
        caller.expect("in practice money").await;
        caller.send("\r").await;
        caller.expect("2 rounds left today").await;
    }
    assert!(bbs.points().is_empty() && bbs.host.state().values.is_empty());
}
