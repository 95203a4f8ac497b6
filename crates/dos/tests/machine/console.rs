use dos::{Cell, Key, Position, Setup};

use crate::code::{FOR_EVER, code};
use crate::rig::{Door, SECOND, start};

#[test]
fn what_a_program_puts_in_video_memory_is_shown_and_never_sent() {
    // PUSH B800; POP ES; STOSW.
    let program = code()
        .raw(&[0x68, 0x00, 0xB8, 0x07])
        .di(162)
        .ax(0x1EC9)
        .raw(&[0xAB]);
    let (_door, mut call) = start(program.dx(0x0305).int(0x10, 0x0200).exit(0));
    call.finish().unwrap();
    let screen = call.machine.screen();
    assert_eq!(
        screen.rows[1][1],
        Cell {
            byte: 0xC9,
            attribute: 0x1E
        }
    );
    assert_eq!(screen.cursor, Some(Position { column: 5, row: 3 }));
    assert_eq!((&*screen.text(), call.output.len()), ("\n ╔", 0));
}

#[test]
fn dos_obeys_ansi_and_scrolls() {
    let (_door, mut call) = start(code().on("gone\x1b[25;3H\x1b[1;31mA\r\nB$", 0x0900).exit(0));
    call.finish().unwrap();
    assert_eq!(call.screen().trim_start_matches('\n'), "  A\nB");
    assert_eq!(call.machine.screen().rows[23][2].attribute, 0x0C);
}

#[test]
fn keys_arrive_with_their_scan_codes_and_none_is_lost() {
    let (_door, mut call) = start(
        code()
            .repeat(FOR_EVER, |c| c.int(0x16, 0).send_word())
            .exit(0),
    );
    let keys = [
        Key::Char('A'),
        Key::Char('\r'),
        Key::Up,
        Key::Alt('x'),
        Key::Function(10),
    ];
    assert!(
        keys.repeat(9)
            .into_iter()
            .all(|key| call.machine.press(key))
    );
    call.run_for(SECOND);
    assert_eq!(call.output, b"A\x1E\r\x1C\0\x48\0\x2D\0\x44".repeat(9));
}

#[test]
fn the_sysop_gets_a_prompt_and_a_caller_does_not() {
    let door = Door::new();
    assert_eq!(door.call("").finish(), Ok(0));
    let mut call = door.call_with(Setup {
        attended: true,
        ..Setup::default()
    });
    assert!(
        "d:\recho hx\x08i\rexit\r"
            .chars()
            .all(|ch| call.machine.press(Key::Char(ch)))
    );
    assert_eq!(call.finish(), Ok(0));
    assert_eq!(call.screen(), "\nC:\\>d:\n\nD:\\>echo hi\nhi\n\nD:\\>exit");
}
