//! The game on each kind of terminal.

use std::time::Duration;

use kit::testing::enter_with_window;
use kit::{Cell, Charset, Color, Display, Look, Size, Theme};

use crate::{Bbs, CASH_700, tiles};

#[tokio::test(start_paused = true)]
async fn a_round_can_be_read_and_won_on_every_full_screen() {
    for display in [Display::Color, Display::Mono] {
        for charset in [Charset::Cp437, Charset::Utf8, Charset::Ascii] {
            let bbs = Bbs::dealing("IT'S A STITCH IN TIME");
            bbs.host.state().seed = CASH_700;
            let mut caller = bbs.call(Look::new(display, charset)).await;
            caller.expect("The Attic - Sysop: Sysop").await;
            caller.send("\r").await;
            caller.expect("Category: Saying").await;
            assert_eq!(tiles(&caller), "__'_ _ ______ __ ____");
            for (key, next) in [
                ("s", "consonant"),
                ("t", "Your move"),
                ("b", "Which vowel"),
                ("i", "Your move"),
            ] {
                caller.send(key).await;
                caller.expect(next).await;
            }
            assert_eq!(tiles(&caller), "IT'_ _ _TIT__ I_ TI__");
            caller.send("pits a stitch in time\r").await;
            caller.expect("You win $2,550").await;
            assert_eq!(tiles(&caller), "IT'S A STITCH IN TIME");
            assert!(charset != Charset::Ascii || caller.received.is_ascii());
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_plain_terminal_plays_line_by_line_with_no_escape_byte() {
    let bbs = Bbs::dealing("BIG TOP");
    bbs.host.state().seed = CASH_700;
    let mut caller = bbs.call(Look::PLAIN).await;
    for (keys, answer) in [
        ("i", "You start with 6"),
        ("\r\r\r", "_ _ _   _ _ _"),
        ("s", "Call a consonant:"),
        ("g", "_ _ G   _ _ _"),
        ("bu", "Money: $450   CHANCES: 5"),
        ("pbig top\r", "You win $500"),
        ("\r", "1 round left today. This week: $500 (#1)"),
    ] {
        caller.send(keys).await;
        caller.expect(answer).await;
    }
    let transcript = String::from_utf8(caller.received.clone()).unwrap();
    assert!(!transcript.contains('\x1b'));
    assert!(transcript.lines().all(|line| line.len() < 80));
}

#[tokio::test(start_paused = true)]
async fn awkward_phrases_show_whole_and_can_be_solved() {
    for (phrase, answer) in [
        (
            "ABCDEFGHIJKLMNOPQRSTUVWXYZABCDE",
            "abcdefghijklmnopqrstuvwxyzabcde",
        ),
        ("A B C D E F G H I J K L M N O P", "abcdefghijklmnop"),
        (
            "{CAFÉ} NO. 9, SEÑOR & \"ÜBER\"?!",
            "cafe no 9 senor and uber",
        ),
    ] {
        let mut caller = Bbs::dealing(phrase).start(CASH_700).await;
        caller.send(format!("p{answer}\r")).await;
        caller.expect(&format!("You solved it! {phrase}")).await;
        // A long word has smaller tiles, so read all that is not part of the scenery.
        let mut shown = String::from_iter((1..10).map(|y| caller.row(y)));
        shown.retain(|ch| !" ■▄▀▐▌░┌─┐└┘".contains(ch));
        assert_eq!(shown, phrase.replace(' ', ""));
    }
}

#[tokio::test(start_paused = true)]
async fn a_spin_stays_within_its_share_of_bytes() {
    let mut caller = Bbs::dealing("BIG TOP").start(CASH_700).await;
    let before = caller.received.len();
    caller.send("s").await;
    caller.wait(Duration::from_secs(5)).await;
    let bytes = caller.received.len() - before;
    assert!(bytes < 16_000, "{bytes}");
}

#[tokio::test(start_paused = true)]
async fn the_bankrupt_wedge_has_its_whole_name_or_none() {
    for window in [Size::SMALLEST, Size::new(40, 25), Size::STANDARD] {
        let bbs = Bbs::dealing("BIG TOP");
        let mut caller = bbs.call_in(Look::ANSI, window).await;
        caller.expect("BANKRUPT").await;
        caller.send("\rs").await;
        for _ in 0..25 {
            caller.wait(Duration::from_millis(100)).await;
            let text = caller.text().replace("BANKRUPT", "");
            assert!(!text.contains("BAN") && !text.contains("UPT"), "{text}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_round_puts_the_wheel_away_and_marks_the_missed_letters() {
    let mut caller = Bbs::dealing("BIG TOP").start(CASH_700).await;
    caller.send(format!("sg{}no\r", "pno\r".repeat(6))).await;
    caller
        .expect_page(&["The answer was BIG TOP", "pays nothing"])
        .await;
    assert!(!caller.text().contains('$'));
    let paper = |x| caller.cell(x, 5).style().background();
    assert_eq!([paper(30), paper(34)], [Color::Red, Color::Blue]);
}

#[tokio::test(start_paused = true)]
async fn the_words_and_bars_take_the_sysops_theme() {
    let theme = Theme {
        strong: Color::LightMagenta.ink(),
        ..Theme::new(Color::Green, Color::LightRed)
    };
    for window in [Size::SMALLEST, Size::STANDARD] {
        let Bbs { door, host } = Bbs::dealing("BIG TOP");
        let (mut caller, _) = enter_with_window(door, host, Look::ANSI, window, theme);
        caller.send("\r").await;
        for (text, style) in [
            ("Category", theme.bar),
            ("CHANCES", theme.heading),
            ("$0", theme.key),
            ("Here is", theme.strong),
            ("S Spin", theme.bar_key()),
        ] {
            let (x, y) = caller.find(text).unwrap();
            assert_eq!(caller.cell(x, y).style(), style, "{text}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_hub_is_blank_until_the_first_spin() {
    let bbs = Bbs::dealing("BIG TOP");
    let title = bbs.call(Look::ANSI).await;
    assert!(!title.row(21).contains('$'));
    assert!(title.row(20).contains("2 rounds left today."));
    let mut caller = bbs.start(CASH_700).await;
    assert!(!caller.row(21).contains('$'));
    caller.send("s ").await;
    assert!(caller.row(21).contains("$700"));
}

#[tokio::test(start_paused = true)]
async fn found_letters_are_bright_and_the_prize_is_one_solid_colour() {
    let mut caller = Bbs::dealing("BIG TOP").start(CASH_700).await;
    caller.send("sg").await;
    caller.expect("Your move").await;
    assert_eq!(
        caller.cell(34, 5),
        Cell::new('G', Color::White.on(Color::Blue))
    );
    assert_eq!(caller.cell(6, 5).style().background(), Color::Black);
    caller.send("pbig top\r").await;
    caller.expect("You win $700").await;
    let prize = (17..21).flat_map(|y| (26..54).map(move |x| (x, y)));
    let mut inked = prize
        .map(|(x, y)| caller.cell(x, y))
        .filter(|cell| cell.ch() != ' ')
        .peekable();
    assert!(inked.peek().is_some());
    assert!(inked.all(|cell| cell.style() == Color::Yellow.ink()));
}
