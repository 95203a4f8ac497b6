use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use dos::{Driver, Ending, Status};

use crate::code::{BUFFER, Code, FOR_EVER, WHILE_NOT_ZERO, WHILE_ZERO, code};
use crate::rig::{Door, SECOND, start};

#[test]
fn the_fossil_is_found_by_its_signature_and_by_its_answer() {
    // MOV AX, ES:[BX+6] from the vector, and then a call through it with PUSHF; CALL FAR.
    let program = code()
        .dos(0x3514)
        .raw(&[0x26, 0x8B, 0x47, 0x06])
        .send_word();
    let program = program
        .si(BUFFER)
        .raw(&[0x89, 0x1C, 0x8C, 0x44, 0x02])
        .ax(0x0400);
    let program = program
        .raw(&[0x9C, 0xFF, 0x1C])
        .send_word()
        .raw(&[0x93])
        .send_word();
    assert_eq!(
        Door::new().run(program.exit(0)),
        [0x54, 0x19, 0x54, 0x19, 0x1B, 5]
    );
}

#[test]
fn the_fossil_peeks_and_reads_blocks() {
    let program = code()
        .fossil(0x0C00)
        .send()
        .di(BUFFER)
        .cx(9)
        .fossil(0x1800)
        .send();
    let (_door, mut call) = start(
        program
            .send_memory(BUFFER, 3)
            .fossil(0x0C00)
            .send_word()
            .exit(0),
    );
    call.machine.line().receive(b"abc");
    assert_eq!(
        (call.finish(), &*call.output),
        (Ok(0), &b"a\x03abc\xFF\xFF"[..])
    );
}

#[test]
fn a_full_line_stalls_the_door_and_loses_nothing() {
    let (_door, mut call) = start(
        code()
            .open("com1", 0x3D01)
            .cx(30_000)
            .dx(0)
            .dos(0x4000)
            .exit(0),
    );
    let stalled = (0..9).map(|_| call.machine.run()).last();
    assert!(matches!(stalled, Some(Status::Waiting { .. })));
    assert!(call.machine.line().output().len() < 30_000);
    assert_eq!((call.finish(), call.output.len()), (Ok(0), 30_000));
}

/// Waits until the carrier drops, and then saves.
fn saver(status: fn(Code) -> Code) -> Vec<u8> {
    let program = code().repeat(WHILE_NOT_ZERO, |code| status(code).raw(&[0xA8, 0x80]));
    program.open("save", 0x3C00).write("saved").exit(0)
}

#[test]
fn a_hang_up_drops_the_carrier_of_the_fossil_and_of_the_uart() {
    for program in [
        saver(|code| code.fossil(0x0300)),
        saver(|code| code.input(0x3FE)),
    ] {
        let (door, mut call) = start(program);
        assert_eq!(call.run_for(SECOND), None);
        call.machine.line().hang_up();
        assert_eq!((call.finish(), &*door.read("SAVE")), (Ok(0), "saved"));
    }
}

#[test]
fn a_port_whose_address_was_never_set_shows_no_carrier() {
    assert_eq!(Door::new().run(code().input(6).send().exit(0)), [0]);
}

#[test]
fn a_door_may_poll_the_uart() {
    let program = code().repeat(WHILE_ZERO, |code| code.input(0x3FD).raw(&[0xA8, 0x01]));
    let (_door, mut call) = start(program.input(0x3F8).raw(&[0x40, 0xEE]).exit(0));
    assert_eq!(call.run_for(SECOND), None);
    call.machine.line().receive(b"a");
    assert_eq!((call.finish(), &*call.output), (Ok(0), &b"b"[..]));
}

#[test]
fn the_uart_interrupts_a_sleeping_door_for_each_byte() {
    let echo = code()
        .input(0x3F8)
        .raw(&[0xEE])
        .out(0x20, 0x20)
        .raw(&[0xCF]);
    let program = code()
        .hook(0x0C, echo)
        .out(0x3F9, 1)
        .out(0x3FC, 0x0B)
        .out(0x21, 0xEC);
    let (_door, mut call) = start(program.repeat(FOR_EVER, |code| code).exit(0));
    call.run_for(5 * SECOND);
    assert!(call.machine.instructions() < 2_000_000);
    call.machine.line().receive(b"hello");
    call.run_for(SECOND / 100);
    assert_eq!(call.output, b"hello");
}

#[test]
fn the_uart_delivers_a_paste_at_38400_bits_a_second() {
    let echo = code()
        .input(0x3F8)
        .raw(&[0xEE])
        .out(0x20, 0x20)
        .raw(&[0xCF]);
    let program = code()
        .hook(0x0C, echo)
        .out(0x3F9, 1)
        .out(0x3FC, 0x0B)
        .out(0x21, 0xEC);
    let (_door, mut call) = start(program.repeat(FOR_EVER, |code| code.raw(&[0xF4])).exit(0));
    call.machine.line().receive(&[b'x'; 3000]);
    call.run_for(SECOND / 4);
    assert!(
        (900..1000).contains(&call.output.len()),
        "{}",
        call.output.len()
    );
    call.run_for(SECOND);
    assert_eq!(call.output.len(), 3000);
}

#[test]
fn ctty_gives_the_caller_a_program_s_console() {
    let door = Door::new().with("go.bat", "@ctty com1\n@key");
    let door = door.with(
        "key.com",
        code().on("?$", 0x0900).dos(0x0100).exit_with_al(),
    );
    let mut call = door.call("go");
    call.machine.line().receive(b"y");
    assert_eq!((call.finish(), &*call.output), (Ok(b'y'), &b"?y"[..]));
}

#[test]
fn the_driver_joins_a_socket_to_the_line() {
    let (_door, mut call) = start(code().fossil(0x0200).raw(&[0x40]).send().exit(3));
    let (mut caller, socket) = UnixStream::pair().unwrap();
    caller.write_all(b"a").unwrap();
    let driver = Driver {
        input: socket.as_fd(),
        output: socket.as_fd(),
        grace: SECOND,
    };
    assert_eq!(driver.run(&mut call.machine).unwrap(), Ending::Ended(Ok(3)));
    let mut answer = [0];
    caller.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"b");
}

#[test]
fn the_driver_lets_a_door_save_but_not_stay() {
    let stayer = code().repeat(FOR_EVER, |code| code.fossil(0x0300)).exit(0);
    for (program, grace, ending) in [
        (
            saver(|code| code.fossil(0x0300)),
            SECOND,
            Ending::Ended(Ok(0)),
        ),
        (stayer, Duration::ZERO, Ending::Overstayed),
    ] {
        let (_door, mut call) = start(program);
        let (_, socket) = UnixStream::pair().unwrap();
        let driver = Driver {
            input: socket.as_fd(),
            output: socket.as_fd(),
            grace,
        };
        assert_eq!(driver.run(&mut call.machine).unwrap(), ending);
    }
}
