//! The shell's file commands, where they could lose data.

use dos::{Key, Setup};

use crate::code::code;
use crate::rig::{Door, SECOND};

#[test]
fn a_command_that_would_lose_data_is_refused_and_logged() {
    for (command, complaint) in [
        ("del data/old.tmp", "Invalid switch /OLD.TMP"),
        ("del data/q", "Nobody is there"),
        ("del data", "Nobody is there"),
        (r"del data\*.*", "Nobody is there"),
        ("del p.dat data", "Too many"),
        ("copy data/old.tmp p.dat", "Invalid switch"),
        ("move p.dat data/new", "Invalid switch"),
        (r"copy p.dat c:\", "File cannot be copied"),
        (r"move p.dat c:\", "File cannot be copied"),
        ("copy p.dat link.dat", "File cannot be copied"),
        (r"copy data\old.tmp+p.dat c:\p.dat", "File cannot be copied"),
        ("move *.dat one.*", "Several files"),
        ("move p.dat nul", "A device"),
        ("copy con p.dat", "A device"),
        ("copy com1: p.dat", "A device"),
        ("copy + p.dat", "Required parameter"),
    ] {
        let door = Door::new().with("p.dat", "P").with("data/old.tmp", "O");
        std::fs::hard_link(door.path("p.dat"), door.path("link.dat")).unwrap();
        let mut call = door.call_from(r"C:\BBS\K", command);
        call.finish().unwrap();
        let notices = call.machine.notices().concat();
        assert!(notices.starts_with(complaint), "{command}: {notices}");
        assert_eq!(
            door.read("p.dat") + &door.read("data/old.tmp"),
            "PO",
            "{command}"
        );
    }
}

#[test]
fn a_file_may_be_added_to_through_an_alias() {
    let door = Door::new().with("p.dat", "P").with("q.dat", "Q");
    door.call_from(r"C:\BBS\K", r"copy p.dat+q.dat c:\p.dat")
        .finish()
        .unwrap();
    assert_eq!(door.read("p.dat"), "PQ");
}

#[test]
fn a_directory_is_emptied_only_when_that_is_confirmed() {
    for (command, typed, kept) in [
        ("del data", "n\r", true),
        ("del data", "y\r", false),
        ("echo n|del data", "", true),
        ("echo Y | del data", "", false),
        ("del /q data", "", false),
    ] {
        let door = Door::new().with("data/f", "");
        let mut call = door.call_with(Setup {
            command: command.into(),
            attended: !typed.is_empty(),
            ..Setup::default()
        });
        assert!(typed.chars().all(|ch| call.machine.press(Key::Char(ch))));
        call.finish().unwrap();
        assert_eq!(door.path("data/f").exists(), kept, "{command} {typed}");
    }
}

#[test]
fn the_shell_waits_for_another_node_and_does_nothing_twice() {
    for (held, command, name, expected) in [
        ("p.dat", "copy p.dat q.dat", "q.dat", Some("P")),
        ("p.dat", "copy q.dat+q.txt+p.dat", "q.dat", Some("QTP")),
        ("q.dat", "move p.dat q.dat", "q.dat", Some("P")),
        ("q.dat", "del ?.dat", "q.dat", None),
        ("q.dat", "ren ?.dat ?.old", "Q.OLD", Some("Q")),
        ("p.dat", "type p.dat>>q.dat", "q.dat", Some("QP")),
        ("q.dat", "echo x>q.dat", "q.dat", Some("x\r\n")),
        ("p.dat", "echo x<p.dat>>q.dat", "q.dat", Some("Qx\r\n")),
        ("say.com", "say>>q.dat", "q.dat", Some("QS")),
        ("go.bat", "go", "q.dat", None),
    ] {
        let door = Door::new()
            .with("p.dat", "P")
            .with("q.dat", "Q")
            .with("q.txt", "T");
        let door = door
            .with("go.bat", "del q.dat")
            .with("say.com", code().on("S$", 0x0900).exit(0));
        let door = door.with("hold.com", code().on(held, 0x3D12).fossil(0x0200).exit(0));
        let (mut holder, mut call) = (door.call("hold"), door.call(command));
        assert_eq!(
            (holder.run_for(SECOND), call.run_for(SECOND)),
            (None, None),
            "{command}"
        );
        drop(holder);
        assert_eq!(call.finish(), Ok(0), "{command}");
        let contents = std::fs::read_to_string(door.path(name)).ok();
        assert_eq!(contents.as_deref(), expected, "{command}");
        assert_eq!(call.machine.notices().concat(), "");
    }
}

#[test]
fn a_source_that_stays_locked_leaves_the_target_whole() {
    let hold = code()
        .open("p.dat", 0x3D42)
        .lock(0x5C00, 0, 1)
        .fossil(0x0200);
    let door = Door::new()
        .with("p.dat", "P")
        .with("q.dat", "Q")
        .with("hold.com", hold.exit(0));
    let (mut holder, mut call) = (door.call("hold"), door.call("copy p.dat q.dat"));
    assert_eq!((holder.run_for(SECOND), call.finish()), (None, Ok(0)));
    assert_eq!(
        call.machine.notices(),
        ["Lock violation - copy p.dat q.dat"]
    );
    assert_eq!(door.read("q.dat"), "Q");
}

#[test]
fn two_nodes_that_append_to_one_file_both_keep_their_lines() {
    let slow = code().fossil(0x0200).bx(1).write("slow").write("");
    let door = Door::new()
        .with("log", "old \x1a")
        .with("slow.com", slow.exit(0));
    let mut call = door.call("slow >> log");
    assert_eq!(call.run_for(SECOND), None);
    door.call("echo quick>> log").finish().unwrap();
    call.machine.line().receive(b" ");
    assert_eq!(
        (call.finish(), &*door.read("log")),
        (Ok(0), "old quick\r\nslow")
    );
}

#[test]
fn all_of_a_long_file_reaches_the_caller_and_so_does_what_follows() {
    let art = "x".repeat(20_000);
    let batch = "@type a.ans>com1\n@copy a.ans com1\n@echo !>com1\n@say";
    let door = Door::new()
        .with("a.ans", &art)
        .with("go.bat", batch)
        .with("say.com", code().bx(3).write("end").exit(0));
    let mut call = door.call("go");
    assert_eq!(call.finish(), Ok(0));
    assert!(call.output == format!("{art}{art}!\r\nend").as_bytes());
}
