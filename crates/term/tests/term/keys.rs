use proptest::prelude::*;
use term::{Charset, Key, KeyDecoder, Look, Token};

/// Decodes bursts of bytes with a long silence after each.
fn tokens(charset: Charset, bursts: &[&[u8]]) -> Vec<Token> {
    let mut decoder = KeyDecoder::default();
    let mut tokens = Vec::new();
    let mut emit = |token| tokens.push(token);
    for burst in bursts {
        burst
            .iter()
            .for_each(|&byte| decoder.push(byte, charset, &mut emit));
        decoder.expire(&mut emit);
    }
    tokens
}

#[track_caller]
fn assert_keys(bursts: &[&[u8]], keys: &[Key]) {
    let expected: Vec<Token> = keys.iter().copied().map(Token::Key).collect();
    assert_eq!(tokens(Charset::Utf8, bursts), expected, "{bursts:x?}");
}

#[test]
fn every_form_of_enter_counts_once_even_when_its_halves_are_apart() {
    for form in [
        &[&b"\r"[..]][..],
        &[b"\n"],
        &[b"\r\n"],
        &[b"\r\0"],
        &[b"\r", b"\n"],
        &[b"\r", b"\0"],
    ] {
        assert_keys(form, &[Key::Enter]);
    }
    assert_keys(&[b"\r\n\r\0\r\r\n\n"], &[Key::Enter; 5]);
}

#[test]
fn each_terminals_spelling_of_a_key_is_understood() {
    let spellings: [(Key, &[&[u8]]); 10] = [
        (Key::Backspace, &[b"\x08", b"\x7f"]),
        (Key::Up, &[b"\x1b[A", b"\x1bOA"]),
        (Key::Left, &[b"\x1b[D", b"\x1bOD", b"\x1b[1;5D"]),
        (Key::Home, &[b"\x1b[H", b"\x1b[1~"]),
        (Key::End, &[b"\x1b[K", b"\x1b[F", b"\x1b[4~"]),
        (Key::PageDown, &[b"\x1b[U", b"\x1b[6~"]),
        (Key::Insert, &[b"\x1b[@", b"\x1b@", b"\x1b[2~"]),
        (Key::F(1), &[b"\x1b[11~", b"\x1bOP", b"\x1b[OP", b"\x1b[[A"]),
        (Key::F(5), &[b"\x1b[15~", b"\x1bOt", b"\x1b[OT"]),
        (Key::F(12), &[b"\x1b[24~"]),
    ];
    for (key, forms) in spellings {
        forms.iter().for_each(|form| assert_keys(&[form], &[key]));
    }
}

fn typed(look: Look, bursts: &[&[u8]]) -> String {
    let (mut decoder, mut text) = (KeyDecoder::default(), String::new());
    decoder.set_look(look);
    let mut emit = |token| match token {
        Token::Key(Key::Char(ch)) => text.push(ch),
        Token::Key(Key::Enter) => text.push('\n'),
        Token::Key(Key::Backspace) => drop(text.pop()),
        _ => text.push('?'),
    };
    for burst in bursts {
        burst
            .iter()
            .for_each(|&byte| decoder.push(byte, look.charset, &mut emit));
        decoder.expire(&mut emit);
    }
    text
}

#[test]
fn home_computers_type_on_a_plain_call() {
    let commodore: &[&[u8]] = &[b"\xcf", b"\xd7\xc1\x14\xcc 1\r"];
    let atari: &[&[u8]] = &[b"\x9bOWA\x7eL 1\x9b"];
    let apple: &[&[u8]] = &[b"\xcf\xd7\xc1\x88\xcc\xa0\xb1\x8d\x8a"];
    for machine in [commodore, atari, apple] {
        assert_eq!(typed(Look::PLAIN, machine).trim_start(), "OWL 1\n");
    }
    assert_eq!(typed(Look::PLAIN, &["é~Û\r".as_bytes()]), "é~Û\n");
    assert_eq!(typed(Look::ANSI, &[b"a\x14"]), "a?");
}

#[test]
fn a_cp437_terminal_may_type_in_utf_8_too() {
    assert_eq!(typed(Look::ANSI, &["café’".as_bytes()]), "café’");
    assert_eq!(
        typed(Look::ANSI, &[b"caf\x82 Stra\xe1e \xe1\x84", b"\xe6"]),
        "café Straße ßäµ"
    );
}

#[test]
fn a_lone_escape_swallows_no_key() {
    assert_keys(&[b"\x1b"], &[Key::Esc]);
    assert_keys(&[b"\x1bq"], &[Key::Esc, Key::Char('q')]);
    assert_keys(&[b"\x1b\x1b[A"], &[Key::Esc, Key::Up]);
    assert_keys(
        &[b"\x1b", b"[A"],
        &[Key::Esc, Key::Char('['), Key::Char('A')],
    );
}

#[test]
fn an_unfinished_sequence_swallows_no_key() {
    assert_keys(&[b"\x1b[1", b"s"], &[Key::Char('s')]);
    assert_keys(&[b"\x1b[1s"], &[Key::Char('s')]);
    assert_keys(&[b"\x1b[1\r"], &[Key::Enter]);
    assert_keys(&[b"\x1b[1 "], &[Key::Char(' ')]);
    assert_keys(&[b"\x1b[12"], &[Key::Char('2')]);
    assert_keys(&[b"\x1b[1\x1b[B"], &[Key::Down]);
    assert_keys(&[b"\xc3a"], &[Key::Char('a')]);
}

#[test]
fn reports_are_not_keys() {
    let answers = b"\x1b[=67;84;101;114;109;1;326c\x1b[?6c\x1b[24;80R";
    let cursor = Token::Cursor {
        row: 24,
        column: 80,
    };
    assert_eq!(tokens(Charset::Cp437, &[answers]), [cursor]);
}

#[test]
fn accented_letters_follow_the_character_set() {
    let expected = [Token::Key(Key::Char('é'))];
    assert_eq!(tokens(Charset::Cp437, &[b"\x82"]), expected);
    assert_eq!(tokens(Charset::Utf8, &["é".as_bytes()]), expected);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn after_any_noise_enter_still_arrives_and_no_control_is_a_character(
        noise in prop::collection::vec(prop_oneof![any::<u8>(), Just(0x1b), Just(b'[')], 0..200),
    ) {
        let tokens = tokens(Charset::Utf8, &[&[&noise[..], b"\r"].concat()]);
        prop_assert_eq!(tokens.last(), Some(&Token::Key(Key::Enter)));
        let control = |token: &Token| matches!(token, Token::Key(Key::Char(ch)) if ch.is_control());
        prop_assert!(!tokens.iter().any(control));
    }
}
