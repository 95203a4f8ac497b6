//! Named saves: a caller's slots, their quota, and the sysop's export and import.

use doorsrv_fiction::saves::{self, Error, Quota, SlotError};
use kit::PlayerKind;
use kit::testing::MemoryHost;
use zmachine::assembler::assemble;

use crate::stories::{QUEST, echoing};
use crate::support::{Board, EXIT, assert_has};

const ROOMY: Quota = Quota {
    slots: 10,
    bytes: 1 << 20,
};

#[tokio::test(start_paused = true)]
async fn a_named_save_is_listed_and_restored() {
    let mut call = Board::with_tale(3, QUEST).play().await;
    call.keys("restore\r").await;
    call.sees("You have no saves");
    call.keys("\rwin\rsave\rBy the Door\rwin\rrestore\r").await;
    call.sees("(1 of 10)");
    call.sees("Name to restore [by the door]");
    call.keys("BY THE DOOR\r").await;
    call.sees("Score: 10");
}

#[tokio::test(start_paused = true)]
async fn a_caller_never_names_a_file() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys("save\r../elsewhere\r").await;
    call.sees("Not saved: a name has");
    call.keys("\rscript\r").await;
    call.sees("keeps no transcripts");
    assert!(board.keys("save/").is_empty());
}

#[tokio::test(start_paused = true)]
async fn full_slots_can_be_replaced_but_not_added_to() {
    let board = Board::new(
        &[("tale.z3", &assemble(3, QUEST))],
        &[("saves_per_story", 2)],
    );
    let mut call = board.play().await;
    call.keys("save\ra\rsave\rb\rsave\rc\r").await;
    call.sees("all 2 slots");
    call.keys("\rwin\rsave\ra\rylose\rrestore\ra\r").await;
    call.sees("Score: 10");
    assert_eq!(board.keys("save/").len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_storys_own_data_is_kept_within_the_quota() {
    let opening = "save block 4 0 0 -> a\nprint_num a\nrestore block 9 0 0 -> a\nprint_num a\nsave block 1500 0 0 -> a\nprint_num a";
    let story = echoing(opening) + &format!(".bytes block {}\n", "7 ".repeat(1500));
    let board = Board::new(
        &[("tale.z5", &assemble(5, &story))],
        &[("save_kilobytes", 1)],
    );
    let mut call = board.play().await;
    call.sees("quota of 1 KB");
    call.keys("\r").await;
    call.sees("140>");
}

#[tokio::test(start_paused = true)]
async fn the_saved_games_page_plays_and_deletes() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys(&format!("win\rsave\rearly\rwin\r{EXIT}g")).await;
    call.sees("(your place)");
    call.keys("2py").await;
    call.sees("Score: 10");
    call.keys(&format!("{EXIT}g2dy1dy")).await;
    assert!(board.keys("save/").is_empty() && board.keys("place/").is_empty());
}

async fn exported(board: &Board) -> Vec<u8> {
    board
        .play()
        .await
        .keys(&format!("win\rsave\rMine\r{EXIT}q"))
        .await;
    saves::export(&*board.host, board.folder.clone(), "TALE", "mine")
        .await
        .unwrap()
}

#[tokio::test(start_paused = true)]
async fn an_imported_save_plays_unranked_and_so_do_its_own_saves() {
    let file = exported(&Board::with_tale(3, QUEST)).await;
    assert_eq!(&file[8..12], b"IFZS");
    let board = Board::with_tale(3, QUEST);
    saves::import(
        &*board.host,
        board.folder.clone(),
        ROOMY,
        "tale.dat",
        "gift",
        file,
    )
    .await
    .unwrap();
    let listed = saves::list(&*board.host, board.folder.clone())
        .await
        .unwrap();
    assert_eq!((&*listed[0].story, &*listed[0].slot), ("tale", "gift"));

    let mut call = board.play().await;
    call.keys("restore\rgift\r").await;
    call.sees("unranked");
    call.keys(&format!("win\rsave\rown\r{EXIT}2win\r{EXIT}g3pywin\r"))
        .await;
    call.sees("Score: 30");
    assert!(board.points().is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_import_is_checked_against_the_story_and_the_quota() {
    let board = Board::with_tale(3, QUEST);
    let file = exported(&board).await;
    let import = async |quota, story: &str, file: &[u8]| {
        saves::import(
            &*board.host,
            board.folder.clone(),
            quota,
            story,
            "new",
            file.to_vec(),
        )
        .await
        .unwrap_err()
    };
    assert_has(
        &import(ROOMY, "Postage Due", &file).await.to_string(),
        "another story",
    );
    assert_has(
        &import(ROOMY, "tale", &file[..30]).await.to_string(),
        "saved game",
    );
    assert_has(
        &import(ROOMY, "other", &file).await.to_string(),
        "the stories are: Postage Due, tale",
    );
    assert_eq!(
        import(Quota { slots: 1, ..ROOMY }, "tale", &file).await,
        Error::Slot(SlotError::TooMany(1))
    );
    let small = Quota {
        bytes: file.len() + 10,
        ..ROOMY
    };
    assert_eq!(
        import(small, "tale", &file).await,
        Error::Slot(SlotError::TooLarge(small.bytes))
    );
    assert_eq!(board.keys("save/").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_guest_is_told_that_a_save_will_not_last() {
    let board = Board {
        host: MemoryHost::new(&doorsrv_fiction::DOOR, PlayerKind::Guest),
        ..Board::with_tale(3, QUEST)
    };
    let mut call = board.play().await;
    call.keys("save\r").await;
    call.sees("last until the call ends, unless you");
}
