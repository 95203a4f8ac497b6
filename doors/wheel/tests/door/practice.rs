//! Practice rounds, for guests and for `doorsrv play`.

use std::collections::HashSet;

use kit::{Launch, PlayerKind};

use crate::{Bbs, CASH_700, week_of_puzzles};

#[tokio::test(start_paused = true)]
async fn practice_is_unlimited_unranked_and_never_this_weeks_puzzle() {
    for kind in [PlayerKind::Guest, PlayerKind::Local] {
        let bbs = Bbs::new(kind, &week_of_puzzles("BIG TOP;Spare"), &[]);
        let mut caller = bbs.start(CASH_700).await;
        for _ in 0..6 {
            caller.expect("Category: Spare").await;
            caller.send("pbig top\r").await;
            caller.expect("in practice money").await;
            caller.send("\r\r").await;
        }
        assert!(bbs.points().is_empty() && bbs.host.state().values.is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn with_no_spare_puzzle_practice_draws_on_the_built_in_list_without_repeats() {
    let bbs = Bbs::new(PlayerKind::Guest, &week_of_puzzles(""), &[("chances", 1)]);
    let mut caller = bbs.start(CASH_700).await;
    let mut answers = HashSet::new();
    for _ in 0..25 {
        caller.send("pno\rno\r ").await;
        caller.expect("The answer was").await;
        let answer = caller.row(22).split_once("was ").unwrap().1.to_owned();
        assert!(include_str!("../../content/practice.txt").contains(&answer));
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
