//! Calls between translated routines, whose frames are made only when something needs them.

use doorsrv_zmachine::{Cause, Request};

use crate::host::{Game, VERSIONS, prints};
use crate::saves::redial;

/// Runs `call` three times, since the first call of a routine translates it.
fn thrice(call: &str, routines: &str) -> String {
    format!(".global g\n.routine main n\nagain:\n{call}\ninc_chk n 2 ?~again\nrtrue\n{routines}")
}

#[test]
fn locals_and_the_stack_survive_calls_to_any_depth() {
    let sum = "
        .routine sum n below
            jz n ?rfalse
            push n
            sub n 1 -> below
            call_vs sum below -> sp
            add sp sp -> sp
            add sp below -> sp
            ret_popped";
    let source = thrice("call_vs sum 50 -> sp\nshow sp", sum);
    prints(VERSIONS, &source, "2500 2500 2500");
    for budget in [7, 29] {
        let mut game = Game::new(5, &source);
        while game.machine.run(budget, &mut game.screen) == Request::SliceUsed {
            redial(&mut game);
        }
        assert_eq!(game.printed(), Game::new(5, &source).finish());
    }
}

#[test]
fn a_slice_ends_in_a_long_chain_of_returns() {
    let source = "
        .global returns
        .routine main
            call_vs dive 1000 -> sp
            quit
        .routine dive n
            jz n ?rfalse
            dec n
            call_vs dive n -> sp
            inc returns
            ret_popped";
    let (mut game, mut returns) = (Game::new(5, source), 0);
    loop {
        let request = game.machine.run(50, &mut game.screen);
        let before = std::mem::replace(&mut returns, game.machine.global(0));
        assert!(returns - before <= 50, "from {before} to {returns}");
        if request != Request::SliceUsed {
            break;
        }
    }
    assert_eq!(returns, 1000);
}

#[test]
fn a_routine_neither_takes_its_callers_values_nor_leaves_its_own() {
    let untidy = "
        .routine untidy a
            add sp 1 -> a
            push 8
            jz a ?rfalse
            ret a";
    let source = thrice("push 7\ncall_vs untidy -> sp\nshow sp sp", untidy);
    prints(VERSIONS, &source, "1 7 1 7 1 7");
}

#[test]
fn arguments_that_are_left_out_have_their_first_values() {
    let call = "call_vs add 1 -> sp\nstore g add\ncall_vs g 1 2 -> sp\nshow sp sp";
    let add = |locals| format!(".routine add {locals}\nadd a b -> a\nadd a c -> a\nret a");
    let source = thrice(call, &add("a=9 b=20 c=300"));
    prints(1..=4, &source, "303 321 303 321 303 321");
    prints(VERSIONS, &thrice(call, &add("a b c")), "3 1 3 1 3 1");
}

#[test]
fn a_routine_knows_how_many_arguments_it_has() {
    let last = "
        .routine last a b c d e
            check_arg_count 5 ?five
            check_arg_count 2 ?rfalse
            add a e -> sp
            ret_popped
        five:
            ret e";
    let calls = "call_vs2 last 1 2 3 4 5 -> sp\ncall_vs last 6 7 -> sp\ncall_vs last 8 -> sp";
    let source = thrice(&format!("{calls}\nshow sp sp sp"), last);
    prints(5..=8, &source, "8 0 5 8 0 5 8 0 5");
}

#[test]
fn catch_throw_and_undo_see_every_call() {
    let routines = "
        .routine outer a
            catch -> g
            call_vs middle 5 -> a
            ret 99
        .routine middle a
            push 6
            call_vs inner -> sp
            show sp sp a
            throw 4 g
        .routine inner result
            catch -> sp
            sub sp g -> sp
            save_undo -> result
            je result 2 ?back
            restore_undo -> result
        back:
            ret_popped";
    let source = thrice("call_vs outer -> sp\nshow sp", routines);
    prints(5..=8, &source, "2 6 5 4 2 6 5 4 2 6 5 4");
}

#[test]
fn the_stack_overflows_at_the_same_depth_however_the_calls_are_made() {
    let source = ".global depth\n.routine main\ninc depth\ncall_vs main -> sp\nrtrue";
    let depth = |source: &str, budget| {
        let mut game = Game::new(5, source);
        let request = game.run_in(budget);
        assert!(matches!(request, Request::Fault(fault) if fault.cause == Cause::StackOverflow));
        game.machine.global(0)
    };
    let one_at_a_time = depth(&source.replace(".routine", ".dynamic"), 10_000);
    for budget in [1, 29, 1_000_000] {
        assert_eq!(depth(source, budget), one_at_a_time);
    }
}
