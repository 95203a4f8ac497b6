//! What a translation makes, and how much work it takes.

use super::Cache;
use super::cache::Work;
use super::step::Step;
use crate::assembler;
use crate::memory::Memory;

/// A story whose first global holds the packed address of `main`, which is translated.
struct Translated {
    cache: Cache,
    memory: Memory,
    work: Work,
}

impl Translated {
    fn new(source: &str) -> Self {
        let story = assembler::story(5, &format!(".global first main\n{source}"));
        let (cache, memory) = (Cache::default(), Memory::new(&story, false));
        let work = cache.add(&memory, memory.global(16).unwrap());
        Self {
            cache,
            memory,
            work,
        }
    }

    fn main(&self) -> &super::Routine {
        let packed = self.memory.global(16).unwrap();
        self.cache.routines().get(packed).unwrap()
    }

    /// How many of the steps of `main` are of a kind.
    fn count(&self, is_of_kind: fn(&Step) -> bool) -> usize {
        self.main().steps.iter().filter(|it| is_of_kind(it)).count()
    }
}

/// A `main` that calls 48 routines, each with this body. `NEXT` stands for the routine after it.
fn calling_many(body: &str) -> String {
    let calls = (0..48).map(|n| format!("call_vn r{n}\n"));
    let routines = (0..48).map(|n| {
        let body = body.replace("NEXT", &format!("r{}", n + 1));
        format!(".routine r{n} x\n{body}\n")
    });
    let rest = String::from_iter(calls.chain(routines));
    format!(".routine main\n{rest}.routine r48\n")
}

/// A `print` of so many words.
fn long_print(words: usize) -> String {
    format!(".raw $b2 {}$80 0", "0 0 ".repeat(words - 1))
}

#[test]
fn a_look_at_a_callee_is_counted_and_reads_no_string() {
    let bytes = |body: &str| Translated::new(&calling_many(body)).work.bytes;
    let short = bytes(&long_print(1));
    assert_eq!(bytes(&long_print(200)), short);
    assert_eq!(bytes(&format!("inc x\n{}", long_print(1))), short + 48 * 2);
}

#[test]
fn a_routines_own_strings_are_counted_even_if_they_never_end() {
    let work = |body: &str| Translated::new(&format!(".routine main\n{body}")).work;
    assert_eq!(work(&long_print(1000)).bytes, 1 + 2000 + 1);
    let endless = work(&format!(".raw $b2 {}", "0 0 ".repeat(1 << 15)));
    assert_eq!((endless.bytes, endless.steps), (1 + (1 << 16), 0));
}

#[test]
fn a_callee_that_branches_into_an_operand_is_not_translated() {
    // `jz x` leads to the operands of a `storew`, where `8c 00 05` jumps past the `rtrue`.
    let hidden = "inc x\n".repeat(100);
    let body = format!(".raw $a0 1 $c4 $e1 $13 $8c 0 5 0 0\nrtrue\n{hidden}");
    let story = Translated::new(&calling_many(&body));
    assert_eq!(story.work.steps, story.main().steps.len());
}

#[test]
fn only_so_many_steps_are_made_for_the_sake_of_copies() {
    let leaf = format!(".routine leaf x\n{}", "mul x x -> x\n".repeat(23));
    let calls = "call_vn leaf x\n".repeat(22);
    for body in [calls.clone(), format!("call_vn NEXT\n{calls}")] {
        let story = Translated::new(&(calling_many(&body) + &leaf));
        assert!(story.work.steps < 5000, "{:?}", story.work);
    }
}

/// A `main` that has one loop with this body.
fn counting(body: &str) -> Translated {
    Translated::new(&format!(
        ".routine main t u i\ntop:\n{body}\nnext:\ninc i\njl i 20 ?top"
    ))
}

#[test]
fn a_loop_that_fills_copies_or_prints_is_repeated() {
    for (body, repeats) in [
        ("storeb t i 0", 1),
        ("loadw t i -> sp\nstorew u i sp", 1),
        ("print_char 32", 1),
        ("storeb t i i", 0),
    ] {
        let found = counting(body).count(|step| matches!(step, Step::Repeat(_)));
        assert_eq!(found, repeats, "{body}");
    }
}

#[test]
fn a_loop_that_searches_is_a_scan() {
    for (body, scans) in [
        ("loadw t i -> sp\nje sp u ?rtrue", 1),
        ("loadw t i -> sp\njz sp ?rtrue", 1),
        ("jin i u ?rtrue", 1),
        ("test_attr i 3 ?rtrue", 1),
        ("get_prop_addr i 5 -> u\njz u ?~rtrue", 1),
        ("get_prop_addr i 5 -> first\njz first ?~rtrue", 1),
        ("loadw t i -> t\njz t ?rtrue", 0),
    ] {
        let found = counting(body).count(|step| matches!(step, Step::Scan(_)));
        assert_eq!(found, scans, "{body}");
    }
}

#[test]
fn a_value_that_is_only_handed_on_takes_no_step() {
    let checked =
        "jl i 9 ?within\npush 0\njump join\nwithin:\nloadw t i -> sp\njoin:\nje sp u ?rtrue";
    let story = counting(checked);
    assert_eq!(story.count(|step| matches!(step, Step::Push(_))), 0);
    assert_eq!(
        story.count(|step| matches!(step, Step::LoadWordAndCompare(..))),
        1
    );

    let main = ".routine main a\ncall_vs is_small a -> sp\njz sp ?big\nret a\nbig:\nret 9";
    let story = Translated::new(&format!(
        "{main}\n.routine is_small x\njl x 4 ?rtrue\nrfalse"
    ));
    assert_eq!(story.count(|step| matches!(step, Step::MoveAndTest(..))), 0);
}

/// A `main` that only calls a routine with this body.
fn calling(body: &str) -> Translated {
    let main = ".routine main a b\ncall_vs callee a b -> a\nret a";
    let inner = ".routine inner x\ninc x\nret x";
    Translated::new(&format!("{main}\n.routine callee x y\n{body}\n{inner}"))
}

#[test]
fn a_small_routine_is_copied_in_place_of_its_call() {
    for (body, calls) in [
        ("jl x y ?less\nret y\nless:\nret x", 0),
        ("call_vs inner x -> x\nret x", 0),
        ("top:\ninc_chk x 9 ?~top", 1),
        ("print_num x", 1),
    ] {
        assert_eq!(calling(body).main().calls.len(), calls, "{body}");
    }
}

#[test]
fn a_copy_of_an_unsigned_comparison_needs_no_masks() {
    let body = "jl x 0 ?high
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
            rtrue
        below:
            ret -1";
    for (body, masks) in [(body, 0), (&body.replace("?~above", "?~below"), 2)] {
        let story = calling(body);
        assert!(story.main().calls.is_empty());
        assert_eq!(story.count(|step| matches!(step, Step::And(_))), masks);
    }
}
