//! The object tree, attributes, properties and their traces.

use doorsrv_zmachine::{Machine, Op, Options, Story, Traces, assembler};

use crate::host::{Game, VERSIONS, expand, prints};

fn world(code: &str) -> String {
    format!(
        r#".object room "Attic"
        .object lamp "lamp" in room has 3 with 9 1 2 with 5 7 with 2 1 2 3 4 5 6 7 8
        .object rope "rope" in room
        .object sack "sack" in room
        .routine main at
        {code}"#
    )
}

#[test]
fn objects_move_about_the_tree() {
    let code = "
        insert_obj rope sack
        check get_sibling lamp -> sp
        print_obj sp
        check get_child sack -> sp
        print_obj sp
        remove_obj lamp
        check get_child room -> sp
        print_obj sp
        check get_sibling lamp -> sp
        check jin rope sack
        get_parent lamp -> sp
        show sp";
    prints(VERSIONS, &world(code), "ysackyropeysackny0");
}

#[test]
fn attributes_are_set_and_cleared_one_by_one() {
    let code = "
        set_attr lamp 31
        clear_attr lamp 3
        check test_attr lamp 31
        check test_attr lamp 30
        check test_attr lamp 3";
    prints(VERSIONS, &world(code), "ynn");
}

#[test]
fn properties_have_lengths_an_order_and_defaults() {
    let code = "
        put_prop lamp 5 -1
        get_prop lamp 5 -> sp
        get_prop lamp 9 -> sp
        get_prop lamp 6 -> sp
        get_prop_addr lamp 6 -> sp
        get_prop_addr lamp 2 -> sp
        get_prop_len sp -> sp
        get_prop_len 0 -> sp
        show sp sp sp sp sp sp
    next:
        get_next_prop lamp at -> at
        show at
        jz at ?~next";
    prints(VERSIONS, &world(code), "0 8 0 6 258 255 9 5 2 0");
}

#[test]
fn a_long_property_of_length_0_has_64_bytes() {
    let source = format!(
        ".object big \"\" with 40 {} with 3 9
        .routine main
            get_prop_addr big 40 -> sp
            get_prop_len sp -> sp
            get_prop big 3 -> sp
            show sp sp",
        "1 ".repeat(64)
    );
    prints(4..=8, &source, "9 64");
}

#[test]
fn object_0_has_nothing_and_ignores_changes() {
    let code = "
        set_attr 0 1
        insert_obj 0 room
        insert_obj lamp 0
        remove_obj 0
        put_prop 0 5 1
        print_obj 0
        check test_attr 0 1
        check get_child 0 -> sp
        check jin lamp room
        get_prop 0 5 -> sp
        get_prop_addr 0 5 -> sp
        get_next_prop 0 0 -> sp
        show sp sp sp sp";
    prints(VERSIONS, &world(code), "nny0 0 0 0");
}

#[test]
fn the_slips_of_real_stories_are_forgiven() {
    let code = "
        set_attr lamp 48
        clear_attr lamp 48
        show_status
        get_prop_addr 40000 5 -> sp
        get_prop lamp 300 -> sp
        show sp sp";
    prints([5], &world(code), "0 0");
}

#[test]
fn each_trace_reports_its_own_opcodes() {
    let code =
        world("set_attr lamp 4\ncheck test_attr lamp 4\ninsert_obj lamp sack\ncheck jin lamp sack");
    let none = Traces::default();
    let cases = [
        (
            Traces {
                attribute_writes: true,
                ..none
            },
            "@set_attr lamp 4",
        ),
        (
            Traces {
                attribute_tests: true,
                ..none
            },
            "@test_attr lamp 4",
        ),
        (
            Traces {
                object_moves: true,
                ..none
            },
            "@insert_obj lamp sack",
        ),
        (
            Traces {
                object_lookups: true,
                ..none
            },
            "@jin lamp sack",
        ),
    ];
    for (traces, line) in cases {
        let mut game = Game::with(
            3,
            &code,
            Options {
                traces,
                ..Options::default()
            },
        );
        assert_eq!(game.finish(), "yy");
        assert_eq!(game.screen.ops, [Op::Trace(line.into())]);
    }
}

#[test]
fn a_story_may_renumber_a_property() {
    let code = "
        get_prop_addr lamp 5 -> at
        storeb at 0 8
        get_prop lamp 5 -> sp
        loadb at -1 -> sp
        sub sp 1 -> sp
        storeb at -1 sp
        get_prop lamp 4 -> sp
        get_prop_addr lamp 5 -> sp
        show sp sp sp";
    prints(VERSIONS, &world(code), "0 8 8");
}

#[test]
fn a_story_may_give_an_object_the_properties_of_another() {
    // The second and third objects' addresses of their lists follow 63 defaults.
    let code = "
        loadw 0 5 -> at
        add at 152 -> sp
        add at 166 -> at
        copy_table sp at 2
        get_prop rope 5 -> sp
        show sp";
    prints(5..=8, &world(code), "7");
}

#[test]
fn one_players_change_to_a_list_of_properties_is_not_anothers() {
    let code = "
        get_prop lamp 5 -> sp
        show sp
        get_prop_addr lamp 5 -> at
        storeb at -1 4
        get_prop_addr lamp 5 -> sp
        show sp";
    let mut first = Game::new(5, &world(code));
    assert_eq!(first.finish(), "7 0");
    let story = first.machine.story().clone();
    let mut second = Game::of(Machine::new(story, Options::default()));
    assert_eq!(second.finish(), "7 0");
}

#[test]
fn a_property_that_is_out_of_order_is_not_found() {
    let source = r#"
        .object lamp "" with 9 $aa with 5 $bb with 2 $cc
        .routine main
        get_prop_addr lamp 9 -> sp
        get_prop lamp 5 -> sp
        get_prop lamp 2 -> sp
        show sp sp sp"#;
    let mut file = assembler::assemble(5, &expand(5, source));
    let is_list = |bytes: &[u8]| bytes == [9, 0xaa, 5, 0xbb];
    let list = file.windows(4).position(is_list).unwrap();
    file.swap(list, list + 2);
    let story = Story::parse(file).unwrap();
    let mut game = Game::of(Machine::new(story.into(), Options::default()));
    assert_eq!(game.finish(), "204 170 0");
}
