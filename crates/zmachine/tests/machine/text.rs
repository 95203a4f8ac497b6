//! Packed text, Unicode and the output streams.

use doorsrv_zmachine::{Cause, Op, Request, Stream};

use crate::host::{Game, VERSIONS, prints};

#[test]
fn every_version_prints_all_three_alphabets_and_escapes() {
    let source = r#".routine main
        print_ret "Aa BBB 123 <@> é?^~x~""#;
    prints(VERSIONS, source, "Aa BBB 123 <@> é?\n\"x\"");
}

#[test]
fn the_same_characters_are_shift_locks_only_in_versions_1_and_2() {
    // 4 a b, 5 c 3, 7 5 5.
    let source = ".words text $10c7 $1503 $9ca5\n.routine main\nprint_addr text";
    prints([1], source, "ABc0");
    prints([2], source, "ABc");
    prints([3], &source.replace("$1503 $9ca5", "$9505"), "Ab0");
}

#[test]
fn abbreviations_come_in_one_bank_in_version_2_and_then_three() {
    let table: String = (0..96)
        .map(|n| format!(".abbreviation \"no{n}\"\n"))
        .collect();
    prints(
        [2],
        &format!("{table}.routine main\nprint \"a{{31}}b\""),
        "ano31b",
    );
    prints(
        3..=8,
        &format!("{table}.routine main\nprint \"{{32}} {{95}}\""),
        "no32 no95",
    );
}

#[test]
fn a_story_may_bring_its_own_alphabet() {
    let letters = "zyxwvutsrqponmlkjihgfedcba".repeat(3);
    let source =
        format!(".bytes own \"{letters}\"\n.header $34 own\n.routine main\nprint \"abc^a\"");
    prints([5, 8], &source, "zyx\nz");
}

#[test]
fn a_story_may_bring_its_own_characters_but_no_control_codes() {
    let source = "
        .words extension 3 0 0 own
        .bytes own 2 $04 $16 0 27
        .header $36 extension
        .routine main
            print_char 155
            print_char 156
            print_char 157
            print_char 27
            print_char 0
            print_unicode $20ac
            print_unicode $9b
            check_unicode $416 -> sp
            check_unicode $20ac -> sp
            check_unicode 27 -> sp
            show sp sp sp";
    prints([5], source, "Ж???€?0 1 3");
}

#[test]
fn printing_to_memory_nests_and_silences_the_screen() {
    let source = r#"
        .buffer outer 9
        .buffer inner 9
        .routine main
            output_stream 3 outer
            print "ab"
            output_stream 3 inner
            print "x^y"
            print_unicode $20ac
            output_stream -3
            print_num -5
            output_stream -3
            output_stream -3
            loadw inner 0 -> sp
            loadw outer 0 -> sp
            loadb inner 3 -> sp
            show sp sp sp
            add outer 2 -> sp
            print_table sp 4"#;
    prints(5..=8, source, "13 4 4 ab-5");
}

#[test]
fn printing_to_memory_nests_16_deep_and_no_more() {
    let nest = |depth| {
        format!(
            ".buffer t 9\n.routine main\n{}",
            "output_stream 3 t\n".repeat(depth)
        )
    };
    assert_eq!(Game::new(5, &nest(16)).run(), Request::Quit);
    assert_eq!(Game::new(5, &nest(17)).fault(), Cause::StreamsTooDeep);
}

#[test]
fn version_6_wraps_text_in_memory_to_a_width_or_a_window() {
    for width in ["-10", "0"] {
        let source = format!(
            ".buffer t 20
            .routine main
                output_stream 3 t {width}
                print \"one two three^fourfivesixseven\"
                output_stream -3
                print_form t
                loadw 0 24 -> sp
                show sp"
        );
        prints([6], &source, "one two\nthree\nfourfivesi\nxseven29");
    }
}

#[test]
fn the_transcript_gets_text_and_commands_even_with_the_screen_off() {
    // A story may ask for a transcript just by setting the header's bit.
    for turn_on in ["output_stream 2", "storeb 0 17 1"] {
        let source = format!(
            ".buffer text 20
            .routine main
                print \"a\"
                {turn_on}
                print \"b>\"
                read text 0
                output_stream -1
                print \"c\"
                output_stream 1
                output_stream -2
                print \"d\""
        );
        let mut game = Game::new(3, &source);
        assert_eq!(game.run(), Request::Stream(Stream::Transcript, true));
        game.enter("Look");
        assert_eq!(game.run(), Request::Stream(Stream::Transcript, false));
        assert_eq!(game.finish(), "ab>d");
        assert_eq!(game.screen.transcript, "b>Look\nc");
    }
}

#[test]
fn a_story_sees_that_its_transcript_was_refused() {
    let mut game = Game::new(
        5,
        ".routine main\noutput_stream 2\nloadb 0 17 -> sp\nshow sp",
    );
    assert_eq!(game.run(), Request::Stream(Stream::Transcript, true));
    game.machine.set_transcript(false);
    assert_eq!(game.finish(), "0");
    assert_eq!(game.screen.transcript, "");
}

#[test]
fn recording_and_playback_are_announced_once() {
    let mut game = Game::new(
        5,
        ".routine main\noutput_stream 4\ninput_stream 1\ninput_stream 0",
    );
    assert_eq!(game.run(), Request::Stream(Stream::Record, true));
    assert_eq!(game.run(), Request::Stream(Stream::Playback, true));
    assert_eq!(game.run(), Request::Stream(Stream::Playback, false));
    assert_eq!(game.run(), Request::Quit);
}

#[test]
fn a_rectangle_of_text_is_printed_row_by_row() {
    let mut game = Game::new(5, ".bytes t \"ab-cd\"\n.routine main\nprint_table t 2 2 1");
    assert_eq!(game.finish(), "abcd");
    assert_eq!(game.screen.ops, [Op::TableStart, Op::TableRow]);
}
