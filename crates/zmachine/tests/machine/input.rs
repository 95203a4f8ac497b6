//! Lines, keys, timers and the dictionary.

use doorsrv_zmachine::{Key, KeyRequest, Options, Request};

use crate::host::{Game, VERSIONS, prints};

/// Reads a line, and shows each word's entry (counting from 1), length and position.
const PARSER: &str = "
    .dictionary examine lantern take x-ray 1234 ,,
    .words known 0 'take' 'lantern' 'x-ray' '1234' 'examine'
    .buffer text 40
    .buffer parse 5
    .routine main left at n
        read text parse
        loadb parse 1 -> left
        add parse 2 -> at
    word:
        dec_chk left 0 ?rtrue
        store n -1
    search:
        inc n
        loadw known n -> sp
        loadw at 0 -> sp
        je sp sp ?~search
        loadb at 3 -> sp
        loadb at 2 -> sp
        show n sp sp
        add at 4 -> at
        jump word";

fn parse(version: u8, line: &str, options: Options) -> String {
    let mut game = Game::with(version, PARSER, options);
    game.enter(line);
    game.finish()
}

#[test]
fn a_line_is_lowered_split_and_looked_up_as_far_as_the_table_goes() {
    for version in VERSIONS {
        let expected = match version {
            ..=4 => "1 4 1 2 7 7 0 1 14 3 5 15 4 4 21",
            _ => "1 4 2 2 7 8 0 1 15 3 5 16 4 4 22",
        };
        let line = "TAKE  lantern,x-ray 1234 more";
        assert_eq!(
            parse(version, line, Options::default()),
            expected,
            "{version}"
        );
    }
}

#[test]
fn only_the_first_six_or_nine_characters_count() {
    assert_eq!(parse(3, "lanterns", Options::default()), "2 8 1");
    assert_eq!(parse(4, "lanterns", Options::default()), "0 8 1");
}

#[test]
fn x_is_expanded_on_request_and_only_as_a_verb() {
    let options = Options {
        expand_abbreviations: true,
        ..Options::default()
    };
    assert_eq!(parse(3, "x x.x", options), "5 1 1 0 1 3 0 1 4 5 1 5");
    assert_eq!(parse(3, "x", Options::default()), "0 1 1");
}

#[test]
fn a_long_or_strange_line_stays_inside_its_buffer() {
    let source = "
        .bytes text 4 0 9 9 9 9 9
        .routine main n
            read text 0
        next:
            loadb text n -> sp
            show sp
            inc_chk n 6 ?~next";
    for (version, max_len, expected) in [(4, 3, "4 170 63 32 0 9 9"), (5, 4, "4 4 170 63 32 97 9")]
    {
        let mut game = Game::new(version, source);
        assert_eq!(game.prompt().max_len, max_len);
        game.enter("É☃\0aaaaaaaaaa");
        assert_eq!(game.finish(), expected);
    }
}

#[test]
fn a_story_may_supply_the_start_of_a_line_even_claiming_too_much() {
    for (count, expected) in [(2, "go"), (200, "go n")] {
        let source = format!(".bytes text 4 {count} \"go north\"\n.routine main\nread text 0");
        assert_eq!(Game::new(5, &source).prompt().text, expected);
    }
}

#[test]
fn a_line_may_end_on_the_keys_that_the_story_lists() {
    let source = "
        .bytes keys 129 133 0
        .header $2e keys
        .buffer text 9
        .routine main
            aread text 0 -> sp
            show sp";
    let mut game = Game::new(5, source);
    assert_eq!(game.prompt().terminators, [Key::Up, Key::Function(1)]);
    game.machine.enter_line("", Key::Function(1));
    assert_eq!(game.finish(), "133");
    assert_eq!(
        Game::new(5, &source.replace("129 133", "255"))
            .prompt()
            .terminators
            .len(),
        26
    );
}

#[test]
fn keys_arrive_as_zscii() {
    let keys = [
        (Key::Char('A'), "65"),
        (Key::Char('ä'), "155"),
        (Key::Char('☃'), "63"),
        (Key::Enter, "13"),
        (Key::Backspace, "8"),
        (Key::Escape, "27"),
        (Key::Right, "132"),
        (Key::Function(12), "144"),
        (Key::Keypad(9), "154"),
    ];
    for (key, code) in keys {
        let mut game = Game::new(4, ".routine main\nread_char 1 -> sp\nshow sp");
        assert_eq!(
            game.run(),
            Request::Key(KeyRequest {
                resumed: false,
                timeout: None
            })
        );
        game.machine.press_key(key);
        assert_eq!(game.finish(), code);
    }
}

#[test]
fn an_answer_to_another_question_is_ignored() {
    let mut game = Game::new(5, ".buffer text 9\n.routine main\nread text 0");
    game.machine.enter_line("early", Key::Enter);
    let request = game.prompt();
    game.machine.press_key(Key::Enter);
    game.machine.time_out("x");
    game.machine.saved();
    game.machine.cancel();
    game.machine.restore_data(b"x");
    assert_eq!(game.prompt(), request);
}

#[test]
fn a_timer_routine_may_print_let_the_read_go_on_and_then_end_it() {
    let source = r#"
        .global ticks
        .buffer text 9
        .routine main
            aread text 0 15 tick -> sp
            loadb text 1 -> sp
            show sp sp
        .routine tick
            print "tick "
            inc_chk ticks 1 ?rtrue
            rfalse"#;
    let mut game = Game::new(5, source);
    assert_eq!(game.prompt().timeout, Some(15));
    game.machine.time_out("lo");
    let again = game.prompt();
    assert_eq!((again.resumed, again.text.as_str()), (true, "lo"));
    game.machine.time_out("loo");
    assert_eq!(game.finish(), "tick tick 3 0");
}

pub const READ_IN_TIMER: &str = "
    .buffer text 9
    .routine main
        push 77
        read_char 1 10 tick -> sp
        show sp sp
    .routine tick
        aread text 0 -> sp
        loadb text 2 -> sp
        print_char sp
        rfalse";

#[test]
fn a_timer_routine_may_read_too() {
    let mut game = Game::new(5, READ_IN_TIMER);
    game.run();
    game.machine.time_out("");
    game.enter("q");
    assert_eq!(
        game.run(),
        Request::Key(KeyRequest {
            resumed: true,
            timeout: Some(10)
        })
    );
    game.machine.press_key(Key::Char('0'));
    assert_eq!(game.finish(), "q48 77");
}

#[test]
fn tokenise_takes_an_unsorted_dictionary_with_no_separators() {
    let source = r#"
        .bytes text 20 9 "zed,a a b"
        .bytes own 0 6 $ff $fe
        .words first 0 0 0
        .words second 0 0 0
        .words parse $0400 0 0 0 0 99 0
        .routine main
            encode_text text 5 2 first
            encode_text text 1 8 second
            tokenise text parse own 1
            loadw parse 5 -> sp
            loadw parse 3 -> sp
            sub sp second -> sp
            loadw parse 1 -> sp
            sub sp first -> sp
            loadb parse 1 -> sp
            show sp sp sp sp"#;
    prints(5..=8, source, "3 0 0 99");
}
