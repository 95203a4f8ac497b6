//! The man page and the completions.

use crate::support::Board;

#[test]
fn the_man_page_and_each_shells_completions_reach_the_commands_flags() {
    let board = Board::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(board.ok(&["generate", shell]).contains("rounds-per-day"));
    }
    let page = board.ok(&["generate", "man"]);
    for text in [
        ".TH doorsrv 1",
        r"rounds\-per\-day",
        "doorsrv players merge",
    ] {
        assert!(page.contains(text), "{text}");
    }
    assert_eq!(page.matches(".SH OPTIONS").count(), 1);
}
