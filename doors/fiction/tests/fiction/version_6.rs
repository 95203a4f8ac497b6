//! The windows, margins and pictures of version 6.

use zmachine::assembler::assemble;

use crate::stories::picture_file;
use crate::support::{Board, assert_has, assert_lacks};

/// On a screen of 32 by 10, a cell is 10 by 20 of these pixels.
const PICTURES: [[u16; 3]; 4] = [[37, 60, 80], [216, 40, 60], [5, 50, 40], [9, 0, 40]];

fn board(code: &str) -> Board {
    let routines = ".words size 0 0\n.routine narrow\nset_margins 0 0\nrtrue\n";
    let story = assemble(
        6,
        &format!("{routines}.routine main a\n{code}\nread_char 1 -> sp\nrtrue"),
    );
    Board::new(
        &[("tale.z6", &story), ("TALE.MG1", &picture_file(&PICTURES))],
        &[],
    )
}

fn dumb(code: &str, flags: &str) -> String {
    board(code)
        .pipe(&format!("-q -w 32 -h 10 -R lt0 -R cm {flags} tale"), b"")
        .unwrap()
}

#[test]
fn a_picture_is_an_outline_with_as_much_of_its_number_as_fits() {
    let output = dumb(
        "draw_picture 37 1 1\ndraw_picture 216 1 8\ndraw_picture 5 1 13\ndraw_picture 9 1 20\nset_cursor 5 1",
        "",
    );
    assert_eq!(
        output,
        "+----+ +--+ +---+\n|::::| |16| +---+\n|::37| +--+\n+----+\n\n"
    );
}

#[test]
fn picture_boxes_can_be_turned_off() {
    let output = dumb(
        "draw_picture 37 1 1\nset_cursor 2 9\nprint \"Text^\"",
        "-R pb0",
    );
    assert_eq!(output, "        Text\n\n");
}

#[test]
fn pictures_scale_with_the_screen() {
    let code = "picture_data 37 size ?~rtrue\nloadw size 0 -> sp\nprint_num sp\nprint \"x\"\nloadw size 1 -> sp\nprint_num sp";
    assert_has(&dumb(code, ""), "4x6");
    assert_has(&dumb(code, "-w 64 -h 25"), "10x12");
}

#[test]
fn a_picture_can_be_erased() {
    assert_lacks(&dumb("draw_picture 37 1 1\nerase_picture 37 1 1", ""), "+");
}

const FLOWING: &str =
    "draw_picture 216 1 1\nset_margins 5 15\nput_wind_prop 0 8 narrow\nput_wind_prop 0 9 3
    print \"aaa bbb ccc ddd eee fff ggg hhh iii jjj kkk lll mmm^\"";

#[test]
fn text_flows_round_a_picture_until_the_newline_routine_moves_the_margins() {
    assert_eq!(
        dumb(FLOWING, ""),
        "+--+ aaa bbb ccc\n|16| ddd eee fff\n+--+ ggg hhh iii\njjj kkk lll mmm\n\n"
    );
}

#[tokio::test(start_paused = true)]
async fn a_caller_sees_pictures_in_line_drawing_even_after_a_call_at_another_size() {
    let board = board(FLOWING);
    let expected = ["┌──┐ aaa bbb ccc", "│16│ ddd eee fff", "└──┘ ggg hhh iii"];
    let call = board.play_sized(32, 11).await;
    assert_eq!(call.rows(0..3), expected);
    call.hang_up().await.unwrap_err();
    assert_eq!(board.play().await.rows(0..3), expected);
}

#[tokio::test(start_paused = true)]
async fn a_window_has_its_own_place_attributes_and_scrolling() {
    let code = "print \"................^................\"
        move_window 2 1 3\nwindow_size 2 2 4\nset_window 2\nerase_window 2\nprint \"clipped\"
        move_window 3 1 9\nwindow_size 3 2 3\nwindow_style 3 3 0\nput_wind_prop 3 15 -999\nset_window 3\nprint \"abcdefgh\"
        scroll_window 2 -1";
    assert_eq!(
        board(code).play().await.rows(0..2),
        ["..    ..def.....", "..clip..gh ....."]
    );
}

#[tokio::test(start_paused = true)]
async fn a_story_that_counts_in_pixels_keeps_its_text_on_the_screen() {
    let code =
        "split_window 185\nset_window 1\ndraw_picture 5 1 1\nset_cursor 184 1\nprint \"Forest\"
        set_window 0\nprint \"Well?\"\nset_cursor 385 1\nprint \"Last\"";
    let rows = board(code).play_sized(32, 11).await.rows(0..10);
    assert_eq!(
        rows,
        [
            "┌───┐",
            "└───┘",
            "",
            "",
            "",
            "Forest",
            "",
            "Well?",
            "",
            "Last"
        ]
    );
}

#[test]
fn window_properties_report_what_was_set() {
    let properties = [0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 13, 14]
        .map(|n| format!("get_wind_prop 4 {n} -> sp\nprint_num sp\nprint \" \"\n"));
    let code = "move_window 4 2 3\nwindow_size 4 5 20\nset_margins 1 2 4\nset_cursor 3 4 4\nset_colour 3 4 4\n";
    assert_has(
        &dumb(&(code.to_owned() + &properties.concat()), "-w 60"),
        "2 3 5 20 3 4 1 2 0 1027 257 8",
    );
}

#[test]
fn a_line_count_of_minus_999_suppresses_more() {
    let lines = "again:\nprint \"line^\"\ninc_chk a 29 ?~again";
    assert_has(&dumb(lines, ""), "***MORE***");
    assert_eq!(
        dumb(&format!("put_wind_prop 0 15 -999\n{lines}"), ""),
        "line\n".repeat(30) + "\n"
    );
}
