//! The sysop's commands, and the sysop's own art.

mod art;
mod backup;
mod nodes;
mod players;

use serde_json::{Value, json};

use crate::support::Board;

/// One field of each row of a list.
#[track_caller]
fn column(board: &Board, list: &[&str], field: &str) -> Value {
    let rows = board.json(list);
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].clone())
        .collect()
}

#[test]
fn every_list_takes_json_and_none_makes_a_database_in_the_wrong_place() {
    let lists: [&[&str]; 7] = [
        &["who"],
        &["bans"],
        &["players"],
        &["players", "list"],
        &["games"],
        &["calls"],
        &["scores", "tt"],
    ];
    let board = Board::new();
    for list in lists {
        assert!(board.fails(list).contains("there is no database"));
    }
    assert!(!board.path("").exists());
    let _daemon = board.start();
    for list in lists {
        assert_eq!(board.json(list), json!([]), "{list:?}");
        let text = board.ok(list);
        assert!(!text.trim().is_empty() && !text.contains('\x1b'), "{text}");
    }
}
