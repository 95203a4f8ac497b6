use dos::{DosError, Failure};
use proptest::prelude::*;

use crate::code::{BUFFER, Code, code};
use crate::rig::{Door, start};

/// An EXE with a header of three paragraphs, whose second byte begins a segment to relocate.
fn exe(image: &[u8], extra: u16) -> Vec<u8> {
    let pages = (image.len() as u16 + 48).div_ceil(512);
    let words = [
        0x5A4D, 0, pages, 1, 3, extra, extra, 0, 0x1000, 0, 0, 0, 28, 0, 1, 0,
    ];
    [&words.map(u16::to_le_bytes).concat(), &[0; 16][..], image].concat()
}

/// Gives up spare memory and starts a program.
fn execute(path: &str, tail: &str) -> Code {
    let tail = [&[tail.len() as u8], tail.as_bytes(), b"\r"].concat();
    // The tail's far pointer goes into a block of zeros at BUFFER.
    let program = code()
        .bx(0x1000)
        .dos(0x4A00)
        .with(Code::ax, tail)
        .bx(BUFFER);
    program
        .raw(&[0x89, 0x47, 0x02, 0x8C, 0x4F, 0x04])
        .on(path, 0x4B00)
}

#[test]
fn an_exe_is_relocated() {
    // MOV AX, seg 5; MOV BX, CS; SUB AX, BX.
    let image = code().ax(5).raw(&[0x8C, 0xCB, 0x29, 0xD8]).exit_with_al();
    assert_eq!(
        Door::new()
            .with("t.exe", exe(&image, 0x100))
            .call("t")
            .finish(),
        Ok(5)
    );
}

#[test]
fn a_program_that_cannot_load_says_why() {
    let whole = exe(&code().exit(0), 0x100);
    let door = Door::new()
        .with("cut.exe", &whole[..99])
        .with("big.exe", exe(&[0; 9], 0xF000));
    for (name, error) in [
        ("CUT", DosError::InvalidFormat),
        ("BIG", DosError::NoMemory),
    ] {
        let program = format!("C:\\{name}.EXE");
        assert_eq!(
            door.call(name).finish(),
            Err(Failure::CannotLoad { program, error })
        );
    }
}

#[test]
fn a_program_finds_its_tail_its_path_and_600_kilobytes() {
    // MOV ES, [2C], and then the environment goes to the line.
    let program = code()
        .send_memory(0x80, 6)
        .raw(&[0x8E, 0x06, 0x2C, 0x00])
        .di(0)
        .cx(60);
    let program = program
        .fossil(0x1900)
        .raw(&[0xA1, 0x02, 0x00, 0x8C, 0xCB, 0x29, 0xD8, 0x88, 0xE0]);
    let door = Door::new().with("sub/t.com", program.exit_with_al());
    let mut call = door.call("sub\\t /Ab");
    assert!(call.finish().unwrap() >= 150);
    let expected = b"\x04 /Ab\rCOMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0\0\x01\0C:\\SUB\\T.COM\0";
    assert_eq!(&call.output[..expected.len()], expected);
}

#[test]
fn a_parent_learns_its_child_s_errorlevel() {
    let door = Door::new().with("child.com", code().send_memory(0x81, 2).exit(7));
    let parent = execute("child.com", "hi").report().dos(0x4D00).send_word();
    assert_eq!(door.run(parent.exit(0)), b"hi\0\x07\0");
}

#[test]
fn a_door_may_shell_out() {
    let door = Door::new()
        .with("job.bat", "@echo %1>done\n@child")
        .with("child.com", code().exit(7));
    let parent = execute("C:\\COMMAND.COM", "/c job well").report();
    assert_eq!(door.run(parent.exit(0)), [0]);
    assert_eq!(door.read("DONE"), "well\r\n");
}

#[test]
fn a_resident_program_serves_later_ones() {
    let resident = code()
        .hook(0x63, code().raw(&[0xB0, 42, 0xCF]))
        .dx(0x100)
        .dos(0x3100);
    let user = code().int(0x63, 0).exit_with_al();
    let door = Door::new()
        .with("tsr.com", resident.exit(0))
        .with("user.com", user);
    assert_eq!(door.with("go.bat", "tsr\nuser").call("go").finish(), Ok(42));
}

#[test]
fn failures_name_the_program() {
    // LMSW with bit 0 set, a division by zero, and a jump to the reset vector.
    let outcome = |bytes: &[u8]| {
        let (_door, mut call) = start(code().ax(1).raw(bytes).exit(0));
        call.finish()
            .unwrap_err()
            .to_string()
            .split(':')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(outcome(&[0x0F, 0x01, 0xF0]), "T.COM needs protected mode");
    assert_eq!(outcome(&[0xF6, 0xF4]), "T.COM crashed");
    assert_eq!(outcome(&[0xEA, 0, 0, 0xFF, 0xFF]), "T.COM restarted the PC");
    assert_eq!(
        outcome(&code().int(0x2F, 0x1687).exit(1)),
        "T.COM needs protected mode"
    );
}

#[test]
fn a_pascal_program_gets_a_larger_overlay_buffer_from_spare_memory() {
    // A far call to code that sets DS and adds the word at 40 to a zero AX, as the runtime does.
    let mut image = b"\x90\x9A\x06\0\0\0\xBA\0\0\x0E\x1F\x03\xC2\xA3\x50\0\xA3\x52\0".to_vec();
    image.extend(b"\x03\x06\x40\0\xB4\x4C\xCD\x21");
    image.resize(0x40, 0);
    image.extend([20, 0]);
    for (wanted, size) in [(0x200, 60), (0x9000, 20)] {
        let mut file = exe(&image, wanted);
        (file[20], file[28]) = (1, 4);
        assert_eq!(Door::new().with("t.exe", file).call("t").finish(), Ok(size));
    }
}

/// Calls that end the program, wait for a key, take over a vector or a PSP, or free its memory.
const DISRUPTIVE: [(u8, &[u8]); 2] = [
    (
        0x21,
        &[0x25, 0x26, 0x31, 0x3F, 0x49, 0x4A, 0x4B, 0x4C, 0x50, 0x55],
    ),
    (0x14, &[0x0E, 0x16, 0x17]),
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 32,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_header_loads_or_is_refused(changes: [(u8, u8); 3]) {
        let mut file = exe(&code().exit(0), 0x100);
        for (at, byte) in changes {
            file[2 + usize::from(at) % 30] = byte;
        }
        let door = Door::new().with("t.exe", file).with("ok.com", code().exit(7));
        let door = door.with("go.bat", "t\nok");
        let mut call = door.call("go");
        let outcome = call.step();
        // A program that loads may do anything, but the host must get control back.
        prop_assert!(call.machine.instructions() < 3_000_000);
        if let Some(failure) = call.machine.missing_program() {
            let is_refusal = matches!(
                failure,
                Failure::CannotLoad { error: DosError::InvalidFormat | DosError::NoMemory, .. }
            );
            prop_assert!(is_refusal, "{failure}");
            prop_assert_eq!(outcome, Some(Ok(7)), "a refusal must leave DOS able to go on");
        }
    }

    #[test]
    fn any_call_with_any_registers_returns(calls: [(u8, [u16; 6]); 24]) {
        let program = calls.iter().fold(code(), |code, &(which, [ax, bx, cx, dx, si, di])| {
            let (vector, functions) = [(0x21, 0x6D00), (0x10, 0x1D00), (0x14, 0x1C00)][usize::from(which % 3)];
            // The first calls of DOS wait for a key, which would end the test early.
            let ax = (ax % functions).max(if vector == 0x21 { 0x0D00 } else { 0x0300 });
            let function = ax.to_be_bytes()[0];
            if DISRUPTIVE.iter().any(|(of, list)| *of == vector && list.contains(&function)) {
                return code;
            }
            // PUSH 5000; POP DS; PUSH DS; POP ES keeps every buffer away from the program.
            let code = code.raw(&[0x68, 0x00, 0x50, 0x1F, 0x1E, 0x07]);
            code.bx(bx).cx(cx).dx(dx).si(si).di(di).int(vector, ax)
        });
        let (_door, mut call) = start(program.exit(42));
        prop_assert_eq!(call.finish(), Ok(42));
    }
}
