//! Two machines in one process share nothing but the host's locks, just as two processes do.

use std::sync::Barrier;
use std::time::SystemTime;
use std::{fs, thread};

use dos::{Clock, Files, Path};

use crate::code::{BUFFER, Code, code};
use crate::rig::{Call, Door, SECOND};

/// A first node that does something to PLAYER.DAT and then waits, and a second that is to start.
fn two_nodes(first: Code, second: Code) -> (Door, Call, Call) {
    let door = Door::new().with("player.dat", "0123456789");
    let door = door
        .with("a.com", first.fossil(0x0200).exit(0))
        .with("b.com", second.exit(0));
    let (mut a, b) = (door.call("a"), door.call("b"));
    assert_eq!(a.run_for(SECOND), None);
    (door, a, b)
}

#[test]
fn deny_modes_hold_between_nodes() {
    for (held, wanted, error) in [
        (0x42, 0x42, 0),
        (0x02, 0x02, 0),
        (0x20, 0x20, 0),
        (0x20, 0x41, 5),
        (0x42, 0x20, 5),
        (0x31, 0x40, 5),
        (0x12, 0x00, 5),
    ] {
        let open = |mode: u16| code().on("player.dat", 0x3D00 | mode);
        let (_door, _a, mut b) = two_nodes(open(held), open(wanted).report());
        assert_eq!(
            (b.finish(), &*b.output),
            (Ok(0), &[error][..]),
            "{held:X} {wanted:X}"
        );
    }
}

#[test]
fn a_denied_file_stays_in_sight_and_stays_whole() {
    let second = code()
        .on("player.dat", 0x4300)
        .report()
        .cx(0)
        .on("player.dat", 0x4E00)
        .report();
    let second = second.on("player.dat", 0x3C00).report().dos(0x5900).send();
    let second = second.on("player.dat", 0x4100).report();
    let (door, _a, mut b) = two_nodes(code().open("player.dat", 0x3D12), second);
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[0, 0, 5, 32, 5][..]));
    assert_eq!(door.read("player.dat"), "0123456789");
}

#[test]
fn an_open_waits_for_a_node_that_then_dies() {
    let open = || code().on("player.dat", 0x3D12);
    let (_door, a, mut b) = two_nodes(open(), open().report());
    assert_eq!(b.run_for(SECOND), None);
    drop(a);
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[0][..]));
}

#[test]
fn a_program_s_own_handle_refuses_it_at_once() {
    let program = code()
        .on("player.dat", 0x3D12)
        .on("player.dat", 0x3D12)
        .report();
    let (_door, _a, mut b) = two_nodes(code(), program);
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[5][..]));
    assert!(b.clock.elapsed() < SECOND / 10);
}

#[test]
fn a_record_lock_keeps_others_from_its_bytes_alone() {
    let open = || code().open("player.dat", 0x3D42);
    let second = open()
        .lock(0x5C00, 5, 2)
        .report()
        .lock(0x5C00, 6, 2)
        .report();
    let second = second
        .lock(0x5C01, 6, 1)
        .report()
        .write("abcd")
        .report()
        .write("e")
        .report();
    let second = second.cx(1).dx(BUFFER).dos(0x3F00).report();
    let (door, _a, mut b) = two_nodes(open().lock(0x5C00, 4, 2), second);
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[33, 0, 33, 0, 5, 5][..]));
    assert_eq!(door.read("player.dat"), "abcd456789");
}

#[test]
fn a_lock_ends_with_its_program() {
    let lock = || code().open("player.dat", 0x3D40).lock(0x5C00, 0, 0xFFFF);
    let (_door, mut a, mut b) = two_nodes(lock(), lock().report());
    a.machine.line().receive(b" ");
    assert_eq!(a.finish(), Ok(0));
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[0][..]));
}

fn rename(code: Code, from: &str, to: &str) -> Code {
    code.with(Code::di, to).on(from, 0x5600)
}

#[test]
fn a_deny_mode_outlasts_a_rename_or_a_failed_deletion() {
    let hold = || code().open("player.dat", 0x3D20);
    for (first, name) in [
        (rename(hold(), "player.dat", "a.com"), "player.dat"),
        (rename(hold(), "player.dat", "new.dat"), "new.dat"),
        (
            hold()
                .cx(1)
                .on("player.dat", 0x4301)
                .on("player.dat", 0x4100)
                .cx(0)
                .on("player.dat", 0x4301),
            "player.dat",
        ),
    ] {
        let second = code()
            .on(name, 0x3D41)
            .report()
            .on(name, 0x3D10)
            .report()
            .on(name, 0x3D40)
            .report();
        let (_door, _a, mut b) = two_nodes(first, second);
        assert_eq!((b.finish(), &*b.output), (Ok(0), &[5, 5, 0][..]), "{name}");
    }
}

#[test]
fn a_program_s_handle_follows_its_file_to_a_new_name() {
    let program = rename(code().open("player.dat", 0x3D12), "player.dat", "new.dat");
    let (_door, _a, mut b) = two_nodes(code(), program.on("new.dat", 0x4100).report());
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[0][..]));
}

#[test]
fn a_file_is_not_cut_short_across_another_node_s_lock() {
    let open = || code().open("player.dat", 0x3D42);
    let second = code()
        .cx(0)
        .on("player.dat", 0x3C00)
        .report()
        .open("player.dat", 0x3D42)
        .write("")
        .report();
    let second = second.cx(0).dx(6).dos(0x4200).write("").report();
    let (door, _a, mut b) = two_nodes(open().lock(0x5C00, 4, 2), second);
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[5, 5, 0][..]));
    door.call("copy a.com player.dat").finish().unwrap();
    assert_eq!(door.read("player.dat"), "012345");
}

#[test]
fn of_two_nodes_that_rename_onto_one_name_only_one_succeeds() {
    const ROUNDS: usize = 300;
    let (door, together) = (Door::new(), Barrier::new(2));
    let node = |own: &str| {
        let (folders, from) = (door.folders(), Path::parse(own).unwrap());
        let wins = (0..ROUNDS).filter(|round| {
            fs::write(door.path(own), own).unwrap();
            let to = Path::parse(&round.to_string()).unwrap();
            together.wait();
            folders.rename(&from, &to).is_ok()
        });
        wins.count()
    };
    let wins = thread::scope(|scope| {
        let other = scope.spawn(|| node("A"));
        node("B") + other.join().unwrap()
    });
    assert_eq!(wins, ROUNDS);
}

#[test]
fn a_read_waits_for_a_node_that_is_writing_the_file_afresh() {
    for name in ["player.dat", "NEW.DAT"] {
        let first = code().open(name, 0x3C00).fossil(0x0200).write("new");
        let second = code()
            .open(name, 0x3D40)
            .cx(3)
            .dx(BUFFER)
            .dos(0x3F00)
            .send_memory(BUFFER, 3);
        let (door, mut a, mut b) = two_nodes(first, second);
        // The wait is bounded by the file's age, which is in real time.
        let file = fs::File::open(door.path(name)).unwrap();
        file.set_modified(SystemTime::now()).unwrap();
        assert_eq!(b.step(), None);
        a.machine.line().receive(b" ");
        a.run_for(SECOND);
        assert_eq!((b.finish(), &*b.output), (Ok(0), &b"new"[..]));
    }
}

#[test]
fn a_file_that_another_node_leaves_empty_reads_as_empty() {
    let second = code()
        .open("player.dat", 0x3D40)
        .cx(3)
        .dx(BUFFER)
        .dos(0x3F00)
        .send();
    let (door, _a, mut b) = two_nodes(code().open("player.dat", 0x3C00), second);
    let file = fs::File::open(door.path("player.dat")).unwrap();
    file.set_modified(SystemTime::now() - 2 * SECOND).unwrap();
    assert_eq!((b.finish(), &*b.output), (Ok(0), &[0][..]));
}
