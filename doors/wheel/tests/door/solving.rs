//! Typing a solution into the tiles.

use crate::{Bbs, CASH_700, tiles};

#[tokio::test(start_paused = true)]
async fn the_cursor_passes_over_the_letters_that_are_known() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(CASH_700).await;
    caller.send("sgp").await;
    for (keys, shown, column) in [
        ("b", "B_G ___", 30),
        ("i", "BIG ___", 42),
        ("x", "BIG X__", 46),
        ("\x7fg t", "BIG T__", 46),
        ("\x15", "__G ___", 26),
    ] {
        caller.send(keys).await;
        assert_eq!(
            (tiles(&caller).as_str(), caller.cursor()),
            (shown, (column, 5))
        );
    }
    caller.send("bitop\r").await;
    assert_eq!(bbs.points(), [700]);
}

#[tokio::test(start_paused = true)]
async fn the_whole_phrase_wins_however_it_is_spelled() {
    for answer in [
        "Æsop & the tortoise",
        "aesop and the tortoise",
        "aesopandthetortoise",
        "  asop,  he oroise!",
    ] {
        let bbs = Bbs::dealing("ÆSOP & THE TORTOISE");
        let mut caller = bbs.start(CASH_700).await;
        let keys = format!("stp{answer}\r");
        let cp437 = keys
            .chars()
            .map(|ch| text::cp437::from_char(ch).unwrap_or(ch as u8));
        caller.send(Vec::from_iter(cp437)).await;
        assert_eq!(bbs.points(), [2100], "{answer}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_wrong_answer_costs_a_chance_and_leaves_the_tiles_as_they_were() {
    let mut caller = Bbs::dealing("BIG TOP").start(CASH_700).await;
    caller.send("sgpbitip\r").await;
    caller.expect("CHANCES: 5").await;
    assert_eq!(tiles(&caller), "__G ___");
}

#[tokio::test(start_paused = true)]
async fn a_letter_too_many_is_pointed_out_and_makes_the_answer_wrong() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(CASH_700).await;
    caller.send("sgpbig tops").await;
    caller.expect("That does not fit the tiles.").await;
    caller.send("\r").await;
    caller.expect("CHANCES: 5").await;
    caller.send("pbig tops\x7f").await;
    caller.expect("Type the missing letters").await;
    caller.send("\r").await;
    assert_eq!(bbs.points(), [700]);
}
