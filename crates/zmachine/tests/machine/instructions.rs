//! Arithmetic, variables, calls, tables and random numbers.

use doorsrv_zmachine::{Machine, Options, Seed, Story, assembler};

use crate::host::{Game, VERSIONS, expand, prints};

#[test]
fn every_version_calls_routines_and_prints_packed_strings() {
    let source = r#"
        .string greeting "Hello, World: "
        .routine main
            print_paddr greeting
            call_vs factorial 7 -> sp
            show sp
            check verify
        .routine factorial n
            jl n 2 ?rtrue
            sub n 1 -> sp
            call_vs factorial sp -> sp
            mul n sp -> sp
            ret_popped"#;
    prints(VERSIONS, source, "Hello, World: 5040 y");
}

#[test]
fn arithmetic_is_signed_and_division_rounds_toward_zero() {
    let source = "
        .routine main
            div -11 2 -> sp
            mod -13 5 -> sp
            mod 13 -5 -> sp
            div -32768 -1 -> sp
            add 32767 1 -> sp
            mul 300 300 -> sp
            and $ff0 $0ff -> sp
            or 1 6 -> sp
            not 0 -> sp
            show sp sp sp sp sp sp sp sp sp
            check jl -1 1
            check jg -1 1
            check test 7 5
            check test 5 7";
    prints(
        VERSIONS,
        source,
        "-1 7 240 24464 -32768 -32768 3 -3 -5 ynyn",
    );
}

#[test]
fn shifts_go_both_ways_and_only_the_arithmetic_one_keeps_the_sign() {
    let source = "
        .routine main
            log_shift -16 -2 -> sp
            art_shift -16 -2 -> sp
            art_shift 3 4 -> sp
            log_shift 1 -32768 -> sp
            show sp sp sp sp";
    prints(5..=8, source, "0 48 -4 16380");
}

#[test]
fn je_compares_with_up_to_three_values() {
    let source = "
        .routine main
            check je 3 1 2 3
            check je 3 3 2
            check je 3 1 2 4
            check je 3
            je 3 3 4 ?~rtrue
            print_char '.'
            je 3 4 5 ?~rtrue
            print_char '!'";
    prints(VERSIONS, source, "yynn.");
}

#[test]
fn opcodes_that_name_the_stack_use_its_top_in_place() {
    // Local `zero` names the stack too, but only once the story runs.
    for stack in ["sp", "[zero]"] {
        let source = "
            .routine main zero copy
                push 1
                push 10
                inc S
                inc S
                dec S
                load S -> copy
                check inc_chk S 11
                check dec_chk S 11
                show copy sp
                push 2
                store S 5
                push 6
                push 7
                pull S
                show sp sp sp";
        prints([3, 5], &source.replace('S', stack), "yn11 11 7 5 1");
    }
}

#[test]
fn a_pushed_variable_keeps_its_value_when_the_variable_changes() {
    let source = "
        .global g 3
        .routine main a
            store a 1
            push a
            push g
            inc a
            inc g
            show sp sp
            check inc_chk a a
            check dec_chk g g";
    prints(VERSIONS, source, "3 1 yy");
}

#[test]
fn a_loop_that_starts_with_a_push_can_stop_and_go_on() {
    let source = "
        .routine main i sum
        again:
            push i
            add sum sp -> sum
            inc_chk i 99 ?~again
        test:
            je i 3 103 5 ?done
            inc i
            jump test
        done:
            show sum i";
    prints(VERSIONS, source, "4950 103");
}

#[test]
fn all_globals_are_also_words_of_memory() {
    let globals: String = (0..240).map(|n| format!(".global g{n}\n")).collect();
    for n in [0, 207, 208, 223, 224, 239] {
        let code = format!(
            ".routine main table
                loadw 0 6 -> table
                storew table {n} 500
                show g{n}
                storeb table {} 1
                inc g{n}
                check inc_chk g{n} 258
                loadw table {n} -> sp
                show sp",
            2 * n + 1
        );
        prints([3, 8], &(globals.clone() + &code), "500 y259");
    }
}

#[test]
fn locals_start_as_the_routine_says_and_spare_arguments_are_dropped() {
    let source = "
        .routine main
            call_vs two 1 -> sp
            call_vs two 1 2 3 -> sp
        .routine two a=8 b=9
            show a b";
    prints(1..=4, source, "1 9 1 2");
    prints(5..=8, source, "1 0 1 2");
}

#[test]
fn a_routine_takes_seven_arguments_and_can_count_them() {
    let source = "
        .routine main
            call_vn2 seven 1 2 3 4 5 6 7
            call_2n seven 1
        .routine seven a b c d e f g
            check check_arg_count 1
            check check_arg_count 7
            show g";
    prints(5..=8, source, "yy7 yn0");
}

#[test]
fn calling_address_0_returns_false() {
    let source = "
        .global g 5
        .routine main
            call_vs 0 1 -> g
            call_vs 0 -> sp
            show g sp";
    prints(VERSIONS, source, "0 0");
}

#[test]
fn throw_returns_from_the_routine_that_caught() {
    let source = r#"
        .routine main
            push 4
            call_1s catcher -> sp
            show sp sp
        .routine catcher
            push 1
            catch -> sp
            call_2n thrower sp
            print "not reached"
        .routine thrower frame
            throw 42 frame"#;
    prints(5..=8, source, "42 4");
}

#[test]
fn the_stack_holds_far_more_than_1024_words() {
    let source = "
        .routine main i
        again:
            push i
            inc_chk i 20000 ?~again
            show sp";
    assert_eq!(Game::new(5, source).finish(), "20000");
}

#[test]
fn code_in_dynamic_memory_may_change_itself() {
    let source = "
        .routine main
            call_1n patched
            mul patched 4 -> sp
            storeb sp 3 'b'
            call_1n patched
        .dynamic patched
            print_char 'a'";
    assert_eq!(Game::new(5, source).finish(), "ab");
}

#[test]
fn a_routine_too_long_to_translate_whole_still_runs() {
    let source = format!(".routine main n\n{}show n", "inc n\n".repeat(7000));
    assert_eq!(Game::new(5, &source).finish(), "7000");
}

#[test]
fn a_jump_may_be_computed() {
    let source = "
        .routine main
            push 5
            jump sp
            print_char 'a'
            print_char 'b'";
    prints(VERSIONS, source, "b");
}

#[test]
fn addresses_are_unsigned_and_a_negative_index_reaches_back() {
    let filler: String = (0..33)
        .map(|n| format!(".buffer filler{n} 250\n"))
        .collect();
    let code = "
        .words before 77
        .words high 88
        .routine main
            loadw high 0 -> sp
            loadw high -1 -> sp
            show sp sp
            check jl high 0";
    prints([3, 5], &(filler + code), "77 88 y");
}

#[test]
fn copy_table_spares_its_source_unless_the_size_is_negative() {
    let copy = |instruction| {
        format!(".bytes t \"abcdef\"\n.routine main\nadd t 1 -> sp\n{instruction}\nprint_table t 6")
    };
    prints([5], &copy("copy_table t sp 4"), "aabcdf");
    prints([5], &copy("copy_table sp t 4"), "bcdeef");
    prints([5], &copy("copy_table t sp -4"), "aaaaaf");
    prints([5], &copy("copy_table sp 0 4"), "af");
}

#[test]
fn scan_table_finds_words_and_bytes() {
    let source = "
        .words t 1 2 $0300
        .routine main at
            check scan_table 2 t 3 -> at
            sub at t -> sp
            show sp
            check scan_table 3 t 3 2 -> at
            sub at t -> sp
            show sp
            check scan_table 3 t 3 -> at
            show at";
    prints(4..=8, source, "y2 y4 n0");
}

#[test]
fn version_6_has_stacks_in_memory() {
    let source = "
        .words stack 2 0 0
        .routine main
            check push_stack 7 stack
            check push_stack 8 stack
            check push_stack 9 stack
            pop_stack 1 stack
            pull stack -> sp
            push 1
            push 2
            pop_stack 1
            pull -> sp
            show sp sp";
    prints([6], source, "yyn1 7");
}

fn four_numbers(seed: Seed, first: &str) -> Game {
    let source = format!(
        ".routine main\n{first}\n{}",
        "random 1000 -> sp\nshow sp\n".repeat(4)
    );
    Game::with(
        3,
        &source,
        Options {
            seed,
            ..Options::default()
        },
    )
}

#[test]
fn a_fixed_seed_draws_the_numbers_of_frotz_again_after_a_restart() {
    let mut game = four_numbers(Seed::Fixed(12), "");
    assert_eq!(game.finish(), "156 527 50 354");
    game.machine.restart();
    assert_eq!(game.finish(), "156 527 50 354");
    assert!(game.machine.is_seeded());
}

#[test]
fn an_unseeded_game_differs_after_a_restart() {
    let mut game = four_numbers(Seed::Entropy(1), "");
    let first = game.finish();
    game.machine.restart();
    assert_ne!(game.finish(), first);
    assert!(!game.machine.is_seeded());
}

#[test]
fn a_small_seed_counts_round_and_a_large_one_sets_the_state() {
    let mut counting = four_numbers(Seed::Entropy(1), "random -3 -> sp");
    assert_eq!(counting.finish(), "1 2 3 1");
    assert!(counting.machine.is_seeded());
    let mut reseeded = four_numbers(Seed::Entropy(1), "");
    reseeded.machine.reseed(5000);
    assert_eq!(
        reseeded.finish(),
        four_numbers(Seed::Fixed(5000), "").finish()
    );
}

#[test]
fn verify_notices_damage_but_not_padding() {
    let verify = |change: fn(&mut Vec<u8>)| {
        let mut file = assembler::assemble(3, &expand(3, ".routine main\ncheck verify"));
        change(&mut file);
        Game::of(Machine::new(
            Story::parse(file).unwrap().into(),
            Options::default(),
        ))
        .finish()
    };
    assert_eq!(verify(|file| file.extend([0x1a; 99])), "y");
    assert_eq!(verify(|file| file[100] ^= 1), "n");
}

#[test]
fn the_piracy_opcode_believes_the_option() {
    for (pirated, expected) in [(false, "y"), (true, "n")] {
        let options = Options {
            pirated,
            ..Options::default()
        };
        assert_eq!(
            Game::with(5, ".routine main\ncheck piracy", options).finish(),
            expected
        );
    }
}

#[test]
fn unassigned_extended_opcodes_are_skipped() {
    prints(
        [5],
        ".routine main\n.raw 190 200 $7f 1\nprint_char 'k'",
        "k",
    );
}
