//! A story that goes wrong ends with a clear message, and takes no more than its share.

use doorsrv_zmachine::{Cause, Flow, Machine, Options, Request};

use crate::host::Game;

/// Each can be ignored.
const SLIPS: [(&str, Cause); 9] = [
    ("div 1 0 -> sp", Cause::DivisionByZero),
    ("loadw $fff0 0 -> sp", Cause::BadRead),
    ("storeb 'word' 0 1", Cause::BadWrite),
    (".raw 0 0 0", Cause::BadInstruction),
    ("call_1n $ffff", Cause::BadCall),
    ("get_parent 5000 -> sp", Cause::BadObject),
    ("set_attr thing 99", Cause::BadAttribute),
    ("put_prop thing 5 1", Cause::BadProperty),
    ("set_window 9", Cause::BadWindow),
];

fn story(code: &str) -> String {
    format!(
        ".dictionary word\n.object thing \"\"\n.routine main\nprint \"before \"\n{code}\nprint \"after\""
    )
}

#[test]
fn each_slip_ends_the_game_with_its_cause() {
    for (code, cause) in SLIPS {
        let mut game = Game::new(5, &story(code));
        assert_eq!((game.fault(), game.fault()), (cause, cause));
        assert_eq!(game.printed(), "before");
    }
}

#[test]
fn slips_can_be_ignored() {
    for (code, _) in SLIPS {
        let options = Options {
            ignore_errors: true,
            ..Options::default()
        };
        assert_eq!(
            Game::with(5, &story(code), options).finish(),
            "before after",
            "{code}"
        );
    }
}

#[test]
fn an_empty_stack_gives_0_and_spares_the_callers_values() {
    for (version, code, result) in [
        (5, "add sp 1 -> n", 1),
        (5, "store n 9\npull n", 0),
        (5, "load 0 -> n", 0),
        (5, "inc 0\npull n", 1),
        (5, "ret_popped", 0),
        (3, "pop", 0),
        (6, "pull -> n", 0),
        (6, "pop_stack 3", 0),
    ] {
        let source = format!(
            ".routine slip n\n{code}\nret n
            .routine main\npush 7\ncall_vs slip -> sp\nprint_num sp\nprint_num sp"
        );
        let printed = Game::new(version, &source).finish();
        assert_eq!(printed, format!("{result}7"), "{code}");
    }
}

#[test]
fn a_fault_says_what_happened_and_where() {
    let mut game = Game::new(5, ".global start main\n.routine main\nnop\ndiv 1 0 -> sp");
    let Request::Fault(fault) = game.run() else {
        panic!("no fault")
    };
    let address = 4 * game.machine.global(0) + 2;
    assert_eq!(
        fault.to_string(),
        format!("the story divided by zero (near address {address:#x})")
    );
}

#[test]
fn runaways_are_stopped_even_when_errors_are_ignored() {
    let cases = [
        ("call_1n main", Cause::StackOverflow),
        ("again:\npush 1\njump again", Cause::StackOverflow),
        ("jump -30000", Cause::BadJump),
        ("throw 1 500", Cause::BadThrow),
        ("print_addr $fff0", Cause::EndlessText),
        ("print_table 0 $ffff $ffff", Cause::EndlessText),
    ];
    for (code, cause) in cases {
        let options = Options {
            ignore_errors: true,
            ..Options::default()
        };
        assert_eq!(
            Game::with(5, &story(code), options).fault(),
            cause,
            "{code}"
        );
    }
}

#[test]
fn an_endless_loop_gives_up_each_slice_and_is_ended_at_last() {
    for code in ["again:\njump again", "again:\njz 0 ?again", "restart"] {
        let options = Options {
            patience: Some(100_000),
            ..Options::default()
        };
        let mut game = Game::with(5, &format!(".routine main\n{code}"), options);
        for _ in 0..10 {
            assert_eq!(game.machine.run(1000, &mut game.screen), Request::SliceUsed);
        }
        assert_eq!(game.fault(), Cause::EndlessLoop, "{code}");
    }
}

#[test]
fn an_endless_loop_of_requests_is_ended_too() {
    let options = Options {
        patience: Some(100_000),
        ..Options::default()
    };
    let mut game = Game::with(
        5,
        ".routine main\nagain:\ninput_stream 0\njump again",
        options,
    );
    assert!((0..200).any(|_| matches!(game.run(), Request::Fault(_))));
}

#[test]
fn input_renews_the_machines_patience() {
    let source = "
        .buffer text 9
        .routine main n
        turn:
            store n 0
        work:
            inc_chk n 20000 ?~work
            read text 0
            jump turn";
    let mut game = Game::with(
        5,
        source,
        Options {
            patience: Some(60_000),
            ..Options::default()
        },
    );
    for _ in 0..5 {
        game.enter("go");
    }
}

#[test]
fn big_operations_are_paid_for_out_of_the_budget() {
    let long_text = format!("print \"{}\"", "a".repeat(1000));
    for code in [
        "copy_table t 0 1000",
        "copy_table t t -1000",
        "scan_table 7 t 1000 1 -> n ?again",
        &long_text,
    ] {
        let source = format!(
            ".global rounds\n.buffer t 250\n.routine main n\nagain:\n{code}\ninc rounds\njump again"
        );
        let mut game = Game::new(5, &source);
        assert_eq!(
            game.machine.run(20_000, &mut game.screen),
            Request::SliceUsed
        );
        assert!((10..=20).contains(&game.machine.global(0)), "{code}");
    }
}

#[test]
fn a_ring_of_siblings_is_a_fault_and_not_a_hang() {
    // Makes `a` its own sibling, with `b` still claiming the same parent.
    let source = r#"
        .object room ""
        .object a "" in room
        .object b "" in room
        .routine main
            loadw 0 5 -> sp
            storeb sp 76 a
            remove_obj b"#;
    assert_eq!(Game::new(3, source).fault(), Cause::BadObject);
}

#[test]
fn newline_routines_that_set_each_other_off_are_stopped() {
    let mut game = Game::new(6, ".global first main\n.routine main\nnew_line");
    game.screen.after_lines = [Flow::Interrupt(game.machine.global(0)); 100].into();
    assert_eq!(game.fault(), Cause::StackOverflow);
}

#[test]
fn machines_on_several_threads_share_a_story_but_not_its_state() {
    let source = ".global g\n.routine main\ninc g\nshow g";
    let story = Game::new(5, source).machine.story().clone();
    let play = |_| {
        let machine = Machine::new(story.clone(), Options::default());
        std::thread::spawn(|| Game::of(machine).finish())
    };
    for player in [(); 3].map(play) {
        assert_eq!(player.join().unwrap(), "1");
    }
}
