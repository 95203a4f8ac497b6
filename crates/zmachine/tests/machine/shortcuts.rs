//! Loops that run in one go, and calls that are copied into their callers, do what their
//! instructions do one at a time.

use doorsrv_zmachine::{Flow, Op, Options, Printed, Request, Screen};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::host::Game;

const DATA: &str = r#"
    .global g
    .global h
    .words t 3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3 2 3 8 4
    .words u 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    .object room "" with 5 7
    .object lamp "" in room has 3 with 5 1 2 with 2 1
    .object rug ""
    .object key "" in room
    .object box "" has 3 with 2 9 9
    .object coin "" in box
"#;

/// Prints all that the lines of a case may have changed.
const REPORT: &str = "
    show a b i g h
    store i 0
    report:
    loadw t i -> sp
    loadw u i -> sp
    show sp sp
    inc_chk i 19 ?~report
    rtrue
";

/// Compares a story's output and its end, with the address of any fault, to those of a traced run.
/// That translates an instruction at a time, and so has no shortcuts.
fn check(version: u8, source: &str, lenient: bool) {
    let outcome = |is_traced, budget| {
        let mut options = Options::default();
        (options.ignore_errors, options.traces.object_moves) = (lenient, is_traced);
        let mut game = Game::with(version, source, options);
        (game.run_in(budget), game.printed())
    };
    let plain = outcome(true, 1);
    for budget in [1, 70, 100_000] {
        assert_eq!(outcome(false, budget), plain, "{source}");
    }
}

/// `NEXT` and `DONE` stand for the loop's end, and for what follows it. `OWN` begins a label of the
/// body's own.
const BODIES: &[&str] = &[
    "storeb u i b",
    "storew t i 7",
    "storew a i g",
    "loadb t i -> sp\nstoreb u i sp",
    "loadb t i -> sp\nstoreb a i sp",
    "loadw a i -> sp\nstorew t i sp",
    "loadw t i -> b\nstorew u i b",
    "loadb t i -> sp\nadd i 1 -> sp\nstoreb t 1 sp\npull b",
    "print_char 42",
    "loadw t i -> sp\nje sp b ?DONE",
    "loadw a i -> h\nje h 9 ?DONE",
    "loadw t i -> b\nje b g ?~NEXT\ninc h",
    "loadw t i -> b\njl b 8 ?NEXT\ninc h",
    "loadw t i -> a\nje a i ?DONE",
    "jin i room ?~NEXT\ninc h",
    "test_attr i 3 ?~NEXT\ninc h",
    "get_prop_addr i 2 -> b\njz b ?NEXT\ninc h",
    "get_prop_addr i 5 -> g\njz g ?NEXT\ninc h",
    "get_prop i 5 -> g\nstore b g\njz b ?DONE",
    "jl i 4 ?OWN1\npush i\njump OWN2\nOWN1:\nloadw t i -> sp\nOWN2:\nje sp b ?DONE",
    "jl i 3 ?OWN1\npush 7\njump OWN2\nOWN1:\npush g\nOWN2:\npull h",
    "call_vs is_small i -> sp\njz sp ?NEXT\ninc h",
    "call_vs is_small i -> sp\nje sp 5 0 ?NEXT\ninc h",
    "call_vs is_small i -> sp\npush 1\nje sp sp ?DONE",
    "call_vs is_small i -> b\njz b ?NEXT\ninc h",
];

/// How a loop's counter starts, and how the loop counts and goes back to `TOP`.
const COUNTS: &[(&str, &str)] = &[
    ("store i 0", "inc_chk i 6 ?~TOP"),
    ("store i 1", "inc i\njl i 20 ?TOP"),
    ("store i 1\nstore b 5", "inc i\njg i 9 ?DONE\njl i b ?TOP"),
    ("store i -2\nstore n 6", "inc i\njl i n ?TOP"),
    ("store i 1\nstore n 12", "add i 3 -> i\njg i n ?~TOP"),
    ("store i 6", "dec i\njz i ?~TOP"),
    ("store i 32765", "inc i\njl i 0 ?~TOP"),
    ("store i 2\nstore n 2", "inc_chk i n ?~TOP"),
];

/// What the local `a` may hold: arrays that overlap, or are out of bounds.
const ARRAYS: &[&str] = &["store a u", "add t 2 -> a", "sub t 3 -> a", "store a $fff8"];

/// The lines of small routines. `SKIP` stands for a later line, and `INNER` for a later routine.
const SMALL: &[&str] = &[
    "store x y",
    "add z 3 -> y",
    "sub x y -> sp\nmul sp z -> z",
    "div 100 x -> w",
    "and x 15 -> sp\nloadw t sp -> z",
    "store g y",
    "inc h",
    "add g x -> g",
    "storew u 1 x",
    "get_prop_addr x 5 -> g\njz g ?SKIP",
    "get_parent x -> y",
    "test_attr y 3 ?SKIP",
    "je x y 2 ?SKIP",
    "jl x y ?SKIP",
    "jg x w ?rfalse",
    "jl 1 y ?~rtrue",
    "jz z ?SKIP",
    "call_vs INNER x 2 -> y",
    "call_vs INNER g -> sp\njl sp 1 ?SKIP",
    "push y\njz x ?SKIP",
];

const CALLS: &[&str] = &[
    "call_vs small0 a b -> a",
    "call_vs small0 g h 2 -> g",
    "call_vs small1 -> b",
    "push b\npush 5\ncall_vs small1 sp 1 -> sp\nadd sp sp -> b",
    "add i 1 -> sp\ncall_vs small2 sp -1 a -> sp\ncheck jz sp",
    "call_vs small2 4 g -> h",
];

fn small_routine(number: usize, lines: &[(&str, usize)], result: &str, version: u8) -> String {
    let locals = if version < 5 {
        "x y=2 z w=7"
    } else {
        "x y z w"
    };
    let mut source = format!(".routine small{number} {locals}\n");
    for (at, (line, skip)) in lines.iter().enumerate() {
        let later = format!("at{number}_{}", lines.len().min(at + 1 + skip));
        let line = line.replace("INNER", &format!("small{}", number + 1));
        source += &format!("{}\nat{number}_{}:\n", line.replace("SKIP", &later), at + 1);
    }
    source + &format!("ret {result}\n")
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_loop_does_the_same_in_one_go(
        loops in vec((select(ARRAYS), select(COUNTS), vec(select(BODIES), 1..3)), 1..5),
        version in select(&[3, 5][..]),
        lenient in prop::bool::weighted(0.7),
    ) {
        let mut source = format!("{DATA}.routine main a b i n\nstore b 5\nstore g 9\n");
        for (number, (array, (start, count), body)) in loops.iter().enumerate() {
            let own = |(at, part): (usize, &&str)| part.replace("OWN", &format!("own{number}_{at}_"));
            let body = Vec::from_iter(body.iter().enumerate().map(own)).join("\n");
            let mut lines = format!("{array}\n{start}\nTOP:\n{body}\nNEXT:\n{count}\nDONE:\n");
            for label in ["TOP", "NEXT", "DONE"] {
                lines = lines.replace(label, &format!("{}{number}", label.to_lowercase()));
            }
            source += &(lines + "show i b g\n");
        }
        let is_small = ".routine is_small x\njl x 4 ?rtrue\nrfalse";
        check(version, &(source + REPORT + is_small), lenient);
    }

    #[test]
    fn a_copy_of_a_routine_does_the_same_as_a_call(
        routines in vec((vec((select(SMALL), 0..3usize), 0..6), select(&["x", "z", "g"][..])), 4),
        calls in vec(select(CALLS), 1..6),
        version in select(&[4, 5][..]),
        lenient in prop::bool::weighted(0.7),
    ) {
        let calls = calls.join("\n");
        let mut source = format!(
            "{DATA}.routine main a b i\nagain:\n{calls}\nshow a b g h\ninc_chk i 3 ?~again\n{REPORT}"
        );
        for (number, (lines, result)) in routines.iter().enumerate() {
            source += &small_routine(number, lines, result, version);
        }
        check(version, &(source + ".routine small4 x y\nsub x y -> sp\nret_popped"), lenient);
    }
}

#[test]
fn a_routine_that_nearly_compares_unsigned_numbers_is_not_taken_for_one() {
    let right = "jl x 0 ?high
            jl y 0 ?below
            jump same
        high:
            jl y 0 ?~above
        same:
            and x $7fff -> x
            and y $7fff -> y
            je x y ?rfalse
            jl x y ?below
        above:
            ret 7
        below:
            ret -3";
    let changes = [
        ("", ""),
        ("?~above", "?~below"),
        ("jl x 0", "jl x 1"),
        ("y $7fff", "y $3fff"),
        ("je x y", "je x z"),
        ("je x y", "je x g"),
        ("ret 7", "ret x"),
    ];
    let numbers = ["0", "1", "9", "$4000", "$7fff", "$8000", "$8009", "$ffff"];
    let calls = numbers.map(|x| {
        let call = |y| format!("store a {x}\ncall_vs order a {y} -> sp\nshow sp\n");
        numbers.map(call).concat()
    });
    for (from, to) in changes {
        let (calls, body) = (calls.concat(), right.replacen(from, to, 1));
        let source = format!("{DATA}.routine main a\n{calls}rtrue\n.routine order x y z\n{body}");
        check(5, &source, false);
    }
}

#[test]
fn a_long_loop_may_write_over_the_globals_and_off_the_end_of_memory() {
    let source = format!(
        "{DATA}.routine main a b i
            loadw 0 6 -> a
        again:
            storeb a i 1
            inc_chk i 700 ?~again
            {REPORT}"
    );
    check(5, &source, true);
    check(5, &source, false);
}

#[test]
fn a_copied_call_overflows_the_stack_where_a_real_one_does() {
    let source = ".global depth
        .routine main
            call_vn outer
            call_vn main
        .routine outer
            inc depth
            call_vn inner
            rtrue
        .routine inner
            inc depth
            rtrue";
    let depth = |source: &str| {
        let mut game = Game::new(5, source);
        (game.fault(), game.machine.global(0))
    };
    assert_eq!(
        depth(source),
        depth(&source.replace(".routine", ".dynamic"))
    );
}

/// Takes so many characters, and then pauses.
struct Narrow(usize);

impl Screen for Narrow {
    fn print(&mut self, text: &str) -> Printed {
        let room = self.0;
        self.0 = room.saturating_sub(text.len());
        match text.len() <= room {
            true => Printed::All,
            false => Printed::Until(room, Flow::Pause),
        }
    }

    fn apply(&mut self, _: &Op) -> Flow {
        Flow::Continue
    }
}

#[test]
fn a_pause_in_a_loop_that_prints_leaves_the_count_at_the_character_that_waits() {
    let source = ".global left
        .routine main
            store left 300
        again:
            print_char 42
            dec left
            jz left ?~again
            rtrue";
    for room in [0, 1, 2, 128, 129, 130, 299] {
        let mut game = Game::new(5, source);
        assert_eq!(
            game.machine.run(100_000, &mut Narrow(room)),
            Request::Paused
        );
        assert_eq!(usize::from(game.machine.global(0)), 300 - room);
        assert_eq!(game.finish(), "*".repeat(300 - room));
    }
}

#[test]
fn a_loop_that_ends_inside_an_instruction_leaves_it_the_last_element_copied() {
    for (load, store) in [("loadb", "storeb"), ("loadw", "storew")] {
        let array = if load == "loadb" { ".bytes" } else { ".words" };
        let source = format!(
            "{array} t 9 9 9 9 9 6 9 9 9
            {array} u 0 0 0 0 0 0 0 0 0
            .routine main i
                store i 4
            top:
                {load} t i -> sp
                load sp -> sp
                {store} u i sp
                inc i
                je i 5 sp ?top
                show i"
        );
        check(5, &source, false);
        assert_eq!(Game::new(5, &source).finish(), "7");
    }
}

#[test]
fn a_copy_between_arrays_that_overlap_does_the_same_at_any_distance() {
    for body in [
        "loadb t i -> sp\nstoreb a i sp",
        "loadw a i -> sp\nstorew t i sp",
        "storeb t i 1\nstorew a i 515",
        "storew t i 515\nstoreb a i 1",
    ] {
        for distance in -9..=9 {
            let start = format!("{DATA}.routine main a b i\nadd t {distance} -> a");
            let source = format!("{start}\ntop:\n{body}\ninc_chk i 15 ?~top\n{REPORT}");
            check(5, &source, false);
        }
    }
}

#[test]
fn a_copy_between_arrays_that_overlap_does_as_many_rounds_at_once_as_keep_them_apart() {
    let slices = |distance: usize| {
        let source = format!(
            ".buffer t 250
            .routine main a i
                add t {distance} -> a
            top:
                loadb t i -> sp
                storeb a i sp
                inc_chk i 399 ?~top"
        );
        let mut game = Game::new(5, &source);
        let is_used = |_: &usize| game.machine.run(1, &mut game.screen) == Request::SliceUsed;
        (0..1000).take_while(is_used).count()
    };
    // A slice this small ends at the first instruction that it can. So one does an ordinary round,
    // and the next does those that follow it in one go.
    for distance in [0, 9, 39, 99] {
        let (slices, least) = (slices(distance), 2 * 400 / (distance + 1));
        assert!((least..least + 8).contains(&slices), "{distance}: {slices}");
    }
}
