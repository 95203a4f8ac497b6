//! What the screen is told, how it holds the machine up, and what the header says of it.

use doorsrv_zmachine::{
    Capabilities, Colour, Flow, Op, Options, Picture, Pictures, Progress, Request, Scoring, Size,
    Status, Style, Window,
};

use crate::files::pc_pictures;
use crate::host::Game;

fn ops(version: u8, code: &str) -> Vec<Op> {
    let mut game = Game::new(version, &format!(".routine main\n{code}"));
    game.finish();
    game.screen.ops
}

#[test]
fn each_screen_opcode_becomes_its_operation() {
    let window = Window::Current;
    let colours = |foreground, background| Op::SetColour {
        window,
        foreground,
        background,
    };
    let cases = [
        ("split_window 2", Op::Split(2)),
        ("set_window 1", Op::Select(Window::Number(1))),
        ("erase_window 0", Op::EraseWindow(Window::Number(0))),
        ("erase_window -1", Op::EraseScreen { unsplit: true }),
        ("erase_window -2", Op::EraseScreen { unsplit: false }),
        ("erase_line 5\nerase_line 1", Op::EraseLine(None)),
        (
            "set_cursor 2 3",
            Op::SetCursor {
                window,
                row: 2,
                column: 3,
            },
        ),
        ("set_text_style 2", Op::SetStyle(Style::BOLD)),
        ("buffer_mode 0", Op::BufferMode(false)),
        (
            "set_colour 3 1",
            colours(Colour::Standard(3), Colour::Default),
        ),
        (
            "set_true_colour 31 -2",
            colours(Colour::True(31), Colour::Current),
        ),
        ("sound_effect 5 2 8\nsound_effect 1", Op::Bleep),
        ("storeb 0 17 2\nprint \"x\"", Op::FixedPitch(true)),
    ];
    for (code, op) in cases {
        assert_eq!(ops(5, code), [op], "{code}");
    }
}

#[test]
fn version_6_names_its_windows() {
    let window = Window::Number(7);
    let cases = [
        ("set_window -3", Op::Select(Window::Current)),
        (
            "set_cursor 2 3 7",
            Op::SetCursor {
                window,
                row: 2,
                column: 3,
            },
        ),
        ("set_cursor -1", Op::ShowCursor(false)),
        ("erase_line 5", Op::EraseLine(Some(4))),
        (
            "move_window 7 2 3",
            Op::MoveWindow {
                window,
                row: 2,
                column: 3,
            },
        ),
        (
            "window_size 7 2 3",
            Op::ResizeWindow {
                window,
                size: Size {
                    height: 2,
                    width: 3,
                },
            },
        ),
        (
            "set_margins 2 3 7",
            Op::SetMargins {
                window,
                left: 2,
                right: 3,
            },
        ),
        ("scroll_window 7 -2", Op::Scroll { window, rows: -2 }),
        (
            "put_wind_prop 7 15 9",
            Op::SetProperty {
                window,
                property: 15,
                value: 9,
            },
        ),
        (
            "window_style 7 3",
            Op::SetAttributes {
                window,
                attributes: 3,
            },
        ),
        (
            "window_style 7 3 1",
            Op::SetAttributes {
                window,
                attributes: 7,
            },
        ),
        (
            "window_style 7 3 2",
            Op::SetAttributes {
                window,
                attributes: 4,
            },
        ),
        (
            "window_style 7 3 3",
            Op::SetAttributes {
                window,
                attributes: 6,
            },
        ),
    ];
    for (code, op) in cases {
        assert_eq!(ops(6, code), [op], "{code}");
    }
}

#[test]
fn the_screen_answers_the_storys_questions() {
    let source = "
        .words at 0 0
        .routine main
            get_cursor at
            loadw at 1 -> sp
            loadw at 0 -> sp
            get_wind_prop 0 3 -> sp
            set_font 3 -> sp
            show sp sp sp sp
            check make_menu 3 at";
    assert_eq!(Game::new(6, source).finish(), "0 12 7 9 n");
}

#[test]
fn pictures_are_measured_in_cells_and_drawn_at_the_cursor_by_default() {
    let source = "
        .words size 0 0
        .routine main
            call_2n measure 0
            call_2n measure 1
            call_2n measure 2
            call_2n measure 3
            draw_picture 1 0 4
            draw_picture 3
        .routine measure number
            picture_data number size ?~rfalse
            loadw size 1 -> sp
            loadw size 0 -> sp
            show sp sp";
    let pictures = Pictures::parse(&pc_pictures(0x30, &[[1, 160, 100], [2, 40, 0]])).unwrap();
    let mut game = Game::with(
        6,
        source,
        Options {
            pictures: Some(pictures.into()),
            ..Options::default()
        },
    );
    assert_eq!(game.finish(), "2 14 12 40 0 10");
    let size = Size {
        width: 40,
        height: 12,
    };
    assert_eq!(
        game.screen.ops,
        [Op::DrawPicture(Picture {
            number: 1,
            row: 7,
            column: 4,
            size
        })]
    );
}

#[test]
fn a_split_border_of_zork_zero_gets_its_sides() {
    let source = ".header 2 393\n.header $12 $3839\n.header $14 $3037\n.header $16 $3134\n.routine main\ndraw_picture 5 1 1";
    let pictures = Pictures::parse(&pc_pictures(
        0x30,
        &[[5, 320, 25], [497, 20, 175], [498, 20, 175]],
    ))
    .unwrap();
    let mut game = Game::with(
        6,
        source,
        Options {
            pictures: Some(pictures.into()),
            ..Options::default()
        },
    );
    game.finish();
    let side = |number, column| {
        Op::DrawPicture(Picture {
            number,
            row: 4,
            column,
            size: Size {
                width: 5,
                height: 21,
            },
        })
    };
    assert_eq!(game.screen.ops[1..], [side(497, 1), side(498, 76)]);
}

#[test]
fn the_screen_can_pause_in_the_middle_of_a_string_or_before_an_erase() {
    let mut game = Game::new(
        5,
        ".routine main\nprint \"one^two^\"\nerase_window 0\nprint \"three\"",
    );
    game.screen.after_lines.push_back(Flow::Pause);
    game.screen.before_ops.push_back(Flow::Pause);
    assert_eq!(
        (game.run(), game.printed().as_str()),
        (Request::Paused, "one")
    );
    assert_eq!(
        (game.run(), game.printed().as_str()),
        (Request::Paused, "two")
    );
    assert_eq!(game.finish(), "three");
    assert_eq!(game.screen.ops, [Op::EraseWindow(Window::Number(0))]);
}

#[test]
fn a_newline_routine_runs_in_the_middle_of_a_string() {
    let source = r#"
        .global first margin
        .routine main
            push 5
            call_1s speak -> sp
            show sp sp
        .routine speak
            print_ret "one^two"
        .routine margin
            print "[in]""#;
    let mut game = Game::new(6, source);
    game.screen
        .after_lines
        .push_back(Flow::Interrupt(game.machine.global(0)));
    assert_eq!(game.finish(), "one\n[in]two\n1 5");
}

const STATUS: &str = r#"
    .global place room
    .global first -5
    .global second 30
    .object room "Attic"
    .buffer text 9
    .routine main
        read text 0"#;

#[test]
fn early_versions_show_the_score_or_the_time_before_each_line() {
    let status = |progress| {
        [Op::Status(Status {
            location: "Attic".into(),
            progress,
        })]
    };
    for version in 1..=3 {
        let mut game = Game::new(version, STATUS);
        game.prompt();
        assert_eq!(
            game.screen.ops,
            status(Progress::Score {
                points: -5,
                moves: 30
            })
        );
        assert_eq!(game.machine.score(), Some(-5));
    }
    let mut game = Game::new(
        3,
        &format!(".header 0 $0302\n{}", STATUS.replace("-5", "9")),
    );
    game.prompt();
    assert_eq!(
        game.screen.ops,
        status(Progress::Time {
            hours: 9,
            minutes: 30
        })
    );
    assert_eq!(game.machine.score(), None);
}

#[test]
fn a_later_story_has_no_known_place_for_its_score() {
    let later = Game::new(5, STATUS).machine;
    assert_eq!(
        (later.story().scoring(), later.score()),
        (Scoring::Unknown, None)
    );
}

/// Shows some bytes of the header. The story asks for everything in Flags 2.
fn header(version: u8, options: Options, addresses: &[u8]) -> Game {
    let code: String = addresses
        .iter()
        .map(|at| format!("loadb 0 {at} -> sp\nshow sp\n"))
        .collect();
    Game::with(
        version,
        &format!(".header $10 $01f8\n.routine main\n{code}"),
        options,
    )
}

#[test]
fn the_header_tells_what_the_screen_can_do() {
    let plain = Options::default;
    let capabilities = Capabilities {
        colour: true,
        styles: true,
        graphics_font: true,
        ..Capabilities::default()
    };
    let fields = [0x01, 0x10, 0x11, 0x1e, 0x1f, 0x32, 0x33];
    assert_eq!(header(5, plain(), &fields).finish(), "144 0 80 1 70 1 1");
    let rich = Options {
        capabilities,
        interpreter: Some(4),
        undo_slots: 0,
        ..plain()
    };
    assert_eq!(header(5, rich, &fields).finish(), "157 0 72 4 70 1 1");
    assert_eq!(header(6, plain(), &[0x1e]).finish(), "6");
    assert_eq!(header(3, plain(), &[1]).finish(), "32");
    assert_eq!(
        header(
            3,
            Options {
                tandy: true,
                ..plain()
            },
            &[1]
        )
        .finish(),
        "40"
    );
}

#[test]
fn a_huge_screen_is_clamped_and_version_6_is_asked_to_redraw() {
    let mut game = header(6, Options::default(), &[0x20, 0x21, 0x22, 0x23, 0x11]);
    game.machine.set_capabilities(Capabilities {
        columns: 256,
        rows: 50,
        ..Capabilities::default()
    });
    assert_eq!(game.finish(), "50 255 0 255 84");
}

#[test]
fn a_restart_resets_the_screen_and_keeps_only_two_bits() {
    let source = "
        .global g 1
        .routine main
            show g
            loadb 0 17 -> sp
            je sp 2 ?rtrue
            inc g
            storeb 0 17 $42
            restart";
    let mut game = Game::new(5, source);
    assert_eq!(game.finish(), "1 1");
    assert_eq!(game.screen.resets, 2);
}
