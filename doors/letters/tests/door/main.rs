//! The door as a caller meets it, and as `doorsrv play letters` starts it.

mod fairness;
mod race;
mod replays;
mod windows;

use std::sync::Arc;
use std::time::Duration;

use doorsrv_letters::bot::{Bot, figure, words};
use doorsrv_letters::{BUILT_IN, DOOR};
use kit::MemoryFolder;
use kit::testing::Signal;
use kit::testing::{MemoryHost, TestCaller, enter};
use kit::{Charset, Color, Display, Door, Ended, Launch, Look, Period, PlayerKind, Setup};

const MOMENT: Duration = Duration::from_millis(400);
const MONO: Look = Look::new(Display::Mono, Charset::Ascii);

fn door(files: &[(&str, &[u8])]) -> Arc<dyn Door> {
    (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(files)))
}

/// A caller who has pressed `keys` on the title page.
async fn call(door: Arc<dyn Door>, look: Look, keys: &str) -> (TestCaller, Arc<MemoryHost>) {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let (mut caller, _) = enter(door, host.clone(), look);
    caller.send(keys).await;
    (caller, host)
}

fn launch(args: &[&str]) -> Result<Launch, String> {
    let args: Vec<String> = args.iter().map(|&arg| arg.into()).collect();
    door(&[]).launch(&args, false)
}

async fn local(args: &[&str]) -> (TestCaller, Arc<MemoryHost>) {
    let Ok(Launch::Play(game)) = launch(args) else {
        panic!("{args:?} gave no game");
    };
    let host = MemoryHost::new(&DOOR, PlayerKind::Local);
    let (mut caller, mut term) = TestCaller::connect(MONO);
    let shared = host.clone();
    tokio::spawn(async move { game.play(&mut term, &*shared).await });
    caller.send("\r").await;
    (caller, host)
}

async fn type_a_word(caller: &mut TestCaller) -> String {
    let word = words(caller).pop().unwrap();
    caller.send(&word).await;
    word
}

#[tokio::test(start_paused = true)]
async fn a_player_gets_through_a_bonus_round_and_scores_by_the_rules() {
    for look in [Look::ANSI, MONO] {
        let (mut caller, host) = call(door(&[]), look, "\r").await;
        let mut bot = Bot::default();
        while figure(&caller, "Words").unwrap() < 61 {
            let keys = bot.keys(&caller);
            caller.send(keys).await;
            caller.wait(2 * MOMENT).await;
        }
        assert_eq!(figure(&caller, "Lives"), Some(3));
        caller.send("\x03y").await;
        caller.expect("You earned rank 1 this week").await;
        assert!(caller.text().contains("100%"));
        let score = host.state().scores[0].clone();
        assert_eq!(score.points as u64, bot.word_points() + 30);
        assert_eq!(score.details[..2], [4, 61]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_typed_letter_costs_a_median_of_at_most_16_bytes() {
    let (mut caller, _) = call(door(&[]), Look::ANSI, "\r").await;
    let (mut costs, at_start) = (Vec::new(), caller.received.len());
    for _ in 0..30 {
        for key in words(&caller).pop().unwrap().bytes() {
            let before = caller.received.len();
            caller.send([key]).await;
            costs.push(caller.received.len() - before);
            caller.wait(MOMENT / 2).await;
        }
    }
    costs.sort_unstable();
    let median = costs[costs.len() / 2];
    println!("median bytes for a typed letter: {median}");
    let rate = (caller.received.len() - at_start) * 5 / costs.len();
    println!("bytes a second in all: {rate}");
    assert!((1..=16).contains(&median), "{costs:?}");
}

#[tokio::test(start_paused = true)]
async fn only_the_typed_part_is_highlighted_and_backspace_repairs_nothing() {
    let (mut caller, _) = call(door(&[("WORDS.TXT", b"rocket")]), MONO, "\rroc").await;
    let (x, y) = caller.find("rocket").unwrap();
    let lit = |caller: &TestCaller| {
        let is_lit = |&x: &usize| caller.cell(x, y).style().background() != Color::Black;
        (0..80).filter(is_lit).collect::<Vec<_>>()
    };
    assert_eq!(lit(&caller), [x, x + 1, x + 2]);
    caller.send("x\x08ket").await;
    assert_eq!((lit(&caller), figure(&caller, "Score")), (vec![], Some(0)));
}

#[tokio::test(start_paused = true)]
async fn the_result_shows_accuracy_and_the_most_missed_keys() {
    let door = door(&[("words.txt", b"rocket")]);
    let (mut caller, host) = call(door, Look::ANSI, "\rroxrocket").await;
    caller.expect("Most missed: c (1)").await;
    assert!(caller.text().contains("88%"));
    assert_eq!(host.state().scores[0].points, 8);
}

#[tokio::test(start_paused = true)]
async fn the_question_and_ctrl_z_stop_the_clock() {
    for (key, answer) in [("\x03", "n"), ("\x1a", "\r")] {
        let (mut caller, _) = call(door(&[]), Look::ANSI, "\r").await;
        let before = caller.text();
        caller.send(key).await;
        caller.wait(Duration::from_secs(60)).await;
        caller.send(answer).await;
        assert_eq!(caller.text(), before);
    }
}

#[tokio::test(start_paused = true)]
async fn the_end_of_the_call_records_the_score_so_far() {
    let (mut caller, host) = call(door(&[]), Look::ANSI, "\r\x0e\x0e").await;
    let word = type_a_word(&mut caller).await;
    caller.signal(Signal::End(Ended::TimeUp)).await;
    assert_eq!(host.state().scores[0].points as usize, word.len() + 2 * 3);
}

#[tokio::test(start_paused = true)]
async fn hanging_up_in_a_pause_records_the_score_so_far() {
    let (mut caller, host) = call(door(&[]), Look::ANSI, "\r").await;
    let word = type_a_word(&mut caller).await;
    caller.send("\x03").await;
    drop(caller);
    tokio::time::sleep(MOMENT).await;
    assert_eq!(host.state().scores[0].points as usize, word.len() + 2);
}

#[tokio::test(start_paused = true)]
async fn ctrl_l_sends_the_screen_again_and_keeps_the_words_progress() {
    let (mut caller, _) = call(door(&[("words.txt", b"rocket")]), MONO, "\rroc").await;
    let before = caller.received.len();
    caller.send("\x0c").await;
    assert!(String::from_utf8_lossy(&caller.received[before..]).contains("Lives"));
    caller.send("ket").await;
    assert_eq!(figure(&caller, "Score"), Some(8));
}

#[tokio::test(start_paused = true)]
async fn a_whole_dictionary_can_be_chosen_and_is_remembered_but_unranked() {
    let dictionary: String = (0..100_000).map(|n| format!("w{n}\n")).collect();
    let door = door(&[("english", dictionary.as_bytes()), ("a.bak", b"old")]);
    let (_, host) = call(door.clone(), MONO, "o3\r").await;
    let (mut caller, _) = enter(door, host.clone(), MONO);
    caller.send("\r").await;
    assert!(type_a_word(&mut caller).await[1..].parse::<u32>().is_ok());
    caller.send("\x03y").await;
    caller.expect("Only the standard word list is ranked").await;
    assert!(host.state().scores.is_empty());
}

#[test]
fn faults_in_the_sysops_files_bring_one_warning_each() {
    let mut setup = Setup::new(MemoryFolder::with(&[
        ("mixed.txt", "ok\n漢\n字".as_bytes()),
        ("words.txt", b"\r\n"),
    ]));
    (BUILT_IN.load)(&mut setup);
    let warnings = setup.warnings.iter();
    let places: Vec<_> = warnings
        .map(|warning| (&*warning.file, warning.line))
        .collect();
    assert_eq!(places, [("mixed.txt", Some(2)), ("words.txt", None)]);
}

#[tokio::test(start_paused = true)]
async fn a_handicap_a_drill_and_another_dictionary_are_unranked() {
    let file = concat!("-d", env!("CARGO_MANIFEST_DIR"), "/content/words.txt");
    for (flag, ranked) in [
        ("-l5", true),
        ("-H2", false),
        ("-sasdf", false),
        (file, false),
    ] {
        let (mut caller, host) = local(&[flag]).await;
        type_a_word(&mut caller).await;
        caller.send("\x03y").await;
        caller.expect("Play again").await;
        assert_eq!(host.state().scores.len(), usize::from(ranked), "{flag}");
    }
}

#[tokio::test(start_paused = true)]
async fn b_beeps_once_for_a_wrong_key_and_twice_for_a_word() {
    for (flag, beeps) in [("-q", 0), ("-b", 3)] {
        let (mut caller, _) = local(&[flag]).await;
        caller.send("?").await;
        type_a_word(&mut caller).await;
        let heard = caller.received.iter().filter(|&&byte| byte == 7);
        assert_eq!(heard.count(), beeps);
    }
}

#[test]
fn a_bad_flag_is_told_what_would_do() {
    for (args, hint) in [
        (&["-l23"][..], "1..=22"),
        (&["-H0"], "1..=1000"),
        (&["-q", "-b"], "cannot be used with"),
        (&["-dfile", "-sasdf"], "cannot be used with"),
        (&["-h", "-l2"], "cannot be used with"),
        (&["-s "], "-sasdf"),
        (&["-dno-such-file"], "no-such-file"),
    ] {
        let error = launch(args).err().unwrap();
        assert!(error.contains(hint), "{args:?}: {error}");
    }
}

#[test]
fn h_is_the_high_scores_and_help_is_spelt_out() {
    assert!(
        matches!(launch(&["-h"]), Ok(Launch::Scores(query)) if query.period == Period::AllTime)
    );
    assert!(matches!(launch(&["--help"]), Ok(Launch::Print(help)) if help.contains("-H")));
}

#[tokio::test(start_paused = true)]
async fn esc_and_ctrl_c_ask_to_quit_during_a_break() {
    let (mut caller, host) = call(door(&[]), Look::ANSI, "\r").await;
    assert!(
        caller
            .row(23)
            .starts_with(" Score 0  Level 1  Words 0  Lives 2  WPM 0")
    );
    let mut bot = Bot::default();
    while !caller.text().contains("An extra life!") {
        let keys = bot.keys(&caller);
        caller.send(keys).await;
        caller.wait(MOMENT).await;
    }
    caller.send("\x1b").await;
    caller.expect("Quit this game?").await;
    caller.send("n").await;
    caller.wait(Duration::from_secs(3)).await;
    assert!(caller.text().contains("An extra life!"));
    caller.send("\x03y").await;
    caller.expect("Play again").await;
    assert_eq!(host.state().scores[0].points as u64, bot.word_points());
}
