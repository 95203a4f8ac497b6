//! A story earns the same points at every width, on every terminal.

use kit::{Look, Size};

use crate::support::{Board, EXIT};

/// Draws its status line with `status`, and gives two points for each command. Its score is not
/// where Inform's library has it, and `width` is that of the screen.
fn story(status: &str) -> String {
    format!(
        r#"
.global a
.global b
.global c
.global d
.global points
.global moves
.buffer text 40
.routine main width work
turn:
    split_window 1
    erase_window 1
    set_window 1
    loadb 0 33 -> width
    {status}
drawn:
    set_window 0
    print "^>"
    storeb text 1 0
    aread text 0 -> work
    add points 2 -> points
    inc moves
    jump turn
"#
    )
}

const SHORT: &str = "print_num points\nprint \"/\"\nprint_num moves";
const LONG: &str = "print \"Score: \"\nprint_num points";

/// What three commands earn on each of many terminals, which has to be the same.
async fn earned(source: &str) -> i64 {
    let mut all = Vec::new();
    for look in [Look::PLAIN, Look::ANSI] {
        for width in [32, 40, 60, 70, 80, 132] {
            let board = Board::with_tale(5, source).with_usual_options();
            let mut call = board.call(look, Size::new(width, 24)).await;
            call.keys("2go\rgo\rgo\r").await;
            all.push(board.points().iter().sum::<i64>());
        }
    }
    assert!(all.iter().all(|&points| points == all[0]), "{all:?}");
    all[0]
}

#[tokio::test(start_paused = true)]
async fn a_score_that_is_shortened_and_then_left_out_is_earned() {
    let status =
        format!("jl width 64 ?drawn\njl width 77 ?short\n{LONG}\njump drawn\nshort:\n{SHORT}");
    assert_eq!(earned(&story(&status)).await, 6);
}

#[tokio::test(start_paused = true)]
async fn a_score_that_is_always_short_is_earned() {
    assert_eq!(earned(&story(SHORT)).await, 6);
}

#[tokio::test(start_paused = true)]
async fn a_score_beyond_the_edge_is_earned() {
    assert_eq!(earned(&story(&format!("set_cursor 1 62\n{LONG}"))).await, 6);
}

#[tokio::test(start_paused = true)]
async fn figures_that_only_a_narrow_screen_shows_earn_nothing() {
    assert_eq!(
        earned(&story(&format!("jg width 70 ?drawn\n{SHORT}"))).await,
        0
    );
}

#[tokio::test(start_paused = true)]
async fn a_turn_of_many_slices_is_earned() {
    let work = "store work 0\nbusy:\ninc_chk work 30000 ?~busy\n".to_owned();
    let works = String::from_iter((0..20).map(|n| work.replace("busy", &format!("busy{n}"))));
    let status = format!("{works}jl width 77 ?drawn\n{LONG}");
    assert_eq!(earned(&story(&status)).await, 6);
}

#[tokio::test(start_paused = true)]
async fn a_story_that_never_ends_its_turn_on_a_wide_screen_plays_on_a_narrow_one() {
    let status = format!("stuck:\njg width 70 ?stuck\n{LONG}");
    let board = Board::with_tale(5, &story(&status));
    board.play_sized(40, 24).await.keys("go\rgo\r").await;
    assert_eq!(board.points(), [2, 2]);
}

#[tokio::test(start_paused = true)]
async fn points_are_not_paid_again_at_another_width() {
    let board = Board::with_tale(5, &story(&format!("jl width 77 ?drawn\n{LONG}")));
    for width in [32, 80, 40] {
        let mut call = board.play_sized(width, 24).await;
        call.keys(&format!("go\r{EXIT}q")).await;
    }
    assert_eq!(board.points(), [2, 2, 2]);
}

#[tokio::test(start_paused = true)]
async fn a_short_score_is_earned_from_the_first_turn_of_a_later_call() {
    let board = Board::with_tale(5, &story(SHORT));
    for width in [80, 32, 80] {
        let mut call = board.play_sized(width, 24).await;
        call.keys(&format!("go\r{EXIT}q")).await;
    }
    assert_eq!(board.points(), [2, 2, 2]);
}
