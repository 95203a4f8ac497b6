use dos::{Failure, Setup};

use crate::code::code;
use crate::rig::{Door, SECOND};

fn screen_of(door: Door, batch: &str) -> String {
    let door = door.with("go.bat", format!("@echo off\n{batch}"));
    let mut call = door.call("go one two");
    call.finish().unwrap();
    call.screen()
}

#[test]
fn a_door_loops_through_its_modules_on_an_errorlevel() {
    // The door asks for a module until the module has left its mark.
    let game = code()
        .on("mark", 0x4300)
        .raw(&[0x18, 0xC0, 0x24, 254])
        .exit_with_al();
    let door = Door::new()
        .with("game.com", game)
        .with("do1.bat", "echo module %1\necho x>mark");
    let batch = ":Begin\ngame\nif errorlevel 255 goto done\nif not errorlevel 254 goto DONE\n\
                 call do1 %2\ngoto begin\n:done\necho over";
    assert_eq!(screen_of(door, batch), "module two\nover");
}

#[test]
fn a_batch_file_reads_the_same_however_it_was_saved() {
    let clean = "@ECHO OFF\nGOTO End\necho no\n:end\necho café %1";
    let wide: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        clean.into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{}\r\n\x1aecho no", clean.replace('\n', "\r\n")).into(),
        text::cp437::encode(clean),
        [&[0xFF, 0xFE], &*wide].concat(),
    ] {
        let door = Door::new().with("Go.Bat", bytes);
        let mut call = door.call("GO.BAT 1");
        assert_eq!((call.finish(), &*call.screen()), (Ok(0), "café 1"));
    }
}

#[test]
fn drivers_succeed_whether_or_not_they_are_there() {
    let door = Door::new().with("bnu.com", code().exit(9));
    let batch = "bnu /P1\nlh c:\\fossil\\x00.exe e\nshare\npause\nif not errorlevel 1 echo loaded";
    assert_eq!(screen_of(door, batch), "loaded");
}

#[test]
fn a_batch_file_that_is_not_called_never_returns() {
    let door = Door::new().with("next.bat", "shift\necho %0 %1");
    assert_eq!(screen_of(door, "next %1 %2\necho back"), "one two");
}

#[test]
fn file_commands_copy_join_rename_and_delete() {
    let door = Door::new()
        .with("a.txt", "A\x1a")
        .with("b.txt", "B")
        .with("../node/door.sys", "D");
    let batch = "md sub\ncopy *.txt sub >nul\ncopy a.txt + b.txt ab\ncopy d:\\door.sys\ncd sub\n\
                 ren *.txt *.old\ndel a.*\nfor %%f in (*.* x) do echo %%f\ncd..\ntype ab\n\
                 type door.sys\nif exist sub\\nul echo .\nif exist sub echo no\n\
                 if exist none\\nul echo no>ab\necho !>>ab\ntype ab";
    assert_eq!(screen_of(door, batch), "B.OLD\nx\nABD.\nAB!");
}

#[test]
fn the_programs_that_came_with_dos_are_stood_in_for() {
    let door = Door::new().with("a.log", "A").with("b.log", "B");
    let batch = "move *.log one\nmove *.log d:\\\nattrib +r d:\\a.log\ndel d:\\*.log\ncls\n\
                 choice /c:xyz /t:z,2\nif errorlevel 3 for %%f in (*.log d:*.*) do echo %%f";
    assert_eq!(screen_of(door, batch), "[XYZ]?Z\nd:A.LOG");
}

#[test]
fn variables_and_pipes_reach_programs() {
    let door = Door::new().with("bin/key.com", code().dos(0x0800).exit_with_al());
    let batch = "set where=c:\\bin\npath %WHERE%\necho A|key\nif errorlevel 65 echo %path%";
    assert_eq!(screen_of(door, batch), "c:\\bin");
}

#[test]
fn the_host_s_variables_are_set() {
    let environment = vec![("node".into(), "7".into())];
    let door = Door::new().with("go.bat", "@echo %NODE%");
    let mut call = door.call_with(Setup {
        command: "go".into(),
        environment,
        ..Setup::default()
    });
    assert_eq!((call.finish(), &*call.screen()), (Ok(0), "7"));
}

#[test]
fn a_missing_program_is_a_failure_that_names_it() {
    let door = Door::new().with("go.bat", "cd elsewhere\ngame 1");
    let mut call = door.call("go");
    assert_eq!(call.finish(), Err(Failure::NotFound("GAME".into())));
    assert_eq!(call.machine.notices().len(), 2);
}

#[test]
fn the_host_learns_of_a_missing_program_even_if_others_ran() {
    let missing = Failure::NotFound("EXTERN".into());
    for (batch, expected) in [
        ("ok\nextern\nok", Some(&missing)),
        ("command /c extern\nok", Some(&missing)),
        ("share\nok", None),
    ] {
        let door = Door::new()
            .with("ok.com", code().exit(0))
            .with("go.bat", batch);
        let mut call = door.call("go");
        assert_eq!(call.finish(), Ok(0));
        assert_eq!(call.machine.missing_program(), expected);
    }
}

#[test]
fn endless_batch_files_are_stopped_or_put_to_sleep() {
    let door = Door::new()
        .with("deep.bat", "@call deep")
        .with("wait.bat", ":a\n@goto a");
    let mut call = door.call("deep");
    assert_eq!(call.finish(), Ok(0));
    assert!(call.screen().contains("nested too deeply"));
    let mut call = door.call("wait");
    assert_eq!(call.run_for(SECOND), None);
    assert!(call.sleeps > 10);
}

#[test]
fn only_an_empty_remark_makes_a_file() {
    let batch = "@REM > FLAG\nrem game > log\n:: > log";
    let door = Door::new().with("log", "kept").with("go.bat", batch);
    door.call("go").finish().unwrap();
    assert_eq!((&*door.read("FLAG"), &*door.read("log")), ("", "kept"));
}

#[test]
fn settings_that_the_machine_does_not_have_are_reported() {
    let batch = "attrib +h +r go.bat\nmode co40\nmode co80\nmode com1:38400,n,8,1";
    let door = Door::new().with("go.bat", batch);
    let mut call = door.call("go");
    call.finish().unwrap();
    assert_eq!(
        call.machine.notices(),
        [
            "ATTRIB +H is not implemented",
            "MODE CO40 is not implemented"
        ]
    );
}
