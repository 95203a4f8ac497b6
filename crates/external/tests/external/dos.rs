//! A DOS program under a real DOSBox.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use doorsrv_external::{Channel, Failure, maintain};
use dropfile::Format;
use term::{Charset, Display, Ended, Look};

use crate::support::{Setup, outcome, words};

/// Sends `░` to COM1, then echoes each byte as the next one, until `q` or the line drops.
#[rustfmt::skip]
const BOUNCE_COM: &[u8] = &[
    0xb0, 0xaf,             //       mov al, '░' - 1
    0xfe, 0xc0,             // send: inc al
    0xba, 0xf8, 0x03,       //       mov dx, data port
    0xee,                   //       out dx, al
    0xba, 0xfe, 0x03,       // wait: mov dx, modem status
    0xec,                   //       in al, dx
    0xf6, 0xd0,             //       not al
    0xa8, 0xa0,             //       test al, carrier or DSR
    0x75, 0x0d,             //       jnz done
    0x4a,                   //       dec dx (line status)
    0xec,                   //       in al, dx
    0xa8, 0x01,             //       test al, data ready
    0x74, 0xf0,             //       jz wait
    0xb2, 0xf8,             //       mov dl, data port
    0xec,                   //       in al, dx
    0x3c, b'q',             //       cmp al, 'q'
    0x75, 0xe3,             //       jne send
    0xc3,                   // done: ret
];

/// Runs the program, then keeps the drop file, as a door saves its game.
fn door() -> Setup {
    let mut door = Setup::new(Channel::Dosbox, &["START.BAT", "{drop}"]);
    door.program.drop_file = Some(Format::DoorSys);
    std::fs::write(door.file("BOUNCE.COM"), BOUNCE_COM).unwrap();
    std::fs::write(door.file("START.BAT"), "BOUNCE\r\nCOPY %1 C:\\DOOR.SYS\r\n").unwrap();
    door
}

#[tokio::test]
#[ignore = "needs dosbox"]
async fn a_dos_door_talks_on_com1_and_finds_its_drop_file() {
    let door = door();
    let (mut caller, visit) = door.call(Look::new(Display::Color, Charset::Utf8));
    caller.expect("░").await;
    caller.send("HAL").await;
    caller.expect("░IBM").await;
    caller.send("q").await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
    let saved = std::fs::read_to_string(door.file("DOOR.SYS")).unwrap();
    assert!(saved.starts_with("COM1:\r\n") && saved.contains("Ann Lee"));
    assert!(!door.visit.folder.exists());
}

#[tokio::test]
#[ignore = "needs dosbox"]
async fn a_dos_door_that_watches_the_line_saves_on_a_hang_up() {
    let door = door();
    let (mut caller, visit) = door.call(Look::ANSI);
    caller.expect("░").await;
    drop(caller);
    assert_eq!(outcome(visit).await, Err(Ended::HungUp));
    assert!(door.file("DOOR.SYS").exists());
}

#[tokio::test]
#[ignore = "needs dosbox"]
async fn a_dos_doors_maintenance_runs_under_dos() {
    let mut door = door();
    std::fs::write(door.file("WEEKLY.BAT"), "ECHO %1> DONE.TXT\r\n").unwrap();
    door.program.maintenance = words(&["weekly", "/reset"]);
    assert_eq!(maintain(&door.program, door.visit.now).await, Ok(()));
    assert!(
        std::fs::read_to_string(door.file("DONE.TXT"))
            .unwrap()
            .contains("/reset")
    );
}

#[tokio::test]
#[ignore = "needs dosbox"]
async fn a_run_time_error_on_the_dos_screen_is_a_failure() {
    let mut door = door();
    let batch = "ECHO hello> COM1\r\nECHO Runtime error 002 at 0000:0001.\r\n";
    std::fs::write(door.file("START.BAT"), batch).unwrap();
    assert_eq!(door.watch().await.1, Ok(Err(Failure::Crashed)));
    door.program.maintenance = words(&["start"]);
    let maintained = maintain(&door.program, door.visit.now).await;
    assert_eq!(maintained, Err(Failure::Crashed));
}

/// Plays the door, and gives the settings that it ran with. A stand-in under DOSBox-X's name keeps
/// them, and drops the flags that only DOSBox-X has.
async fn settings_for(door: &mut Setup) -> String {
    let (stand_in, path) = (door.file("dosbox-x"), std::env::var("PATH").unwrap());
    let script =
        format!("#!/bin/sh\nPATH='{path}'\ncp \"$4\" drive-c\nexec dosbox \"$3\" \"$4\"\n");
    std::fs::write(&stand_in, script).unwrap();
    std::fs::set_permissions(stand_in, Permissions::from_mode(0o755)).unwrap();
    let folder = door.file("").display().to_string();
    door.program.environment.insert("PATH".into(), folder);
    let (mut caller, visit) = door.call(Look::ANSI);
    caller.expect("░").await;
    caller.send("q").await;
    assert_eq!(outcome(visit).await, Ok(Ok(())));
    std::fs::read_to_string(door.file("dosbox.conf")).unwrap()
}

#[tokio::test]
#[ignore = "needs dosbox"]
async fn dosbox_x_will_do() {
    let settings = settings_for(&mut door()).await;
    let (before, _) = settings.split_once("-securemode").unwrap();
    assert!(before.contains("\nc:\n"));
}

#[tokio::test]
#[ignore = "needs dosbox"]
async fn a_door_cannot_mount_more_even_if_it_has_a_config_program() {
    let mut door = door();
    std::fs::write(door.file("CONFIG.BAT"), "ECHO ran> RAN.TXT\r\nEXIT\r\n").unwrap();
    std::fs::write(door.file("WEEKLY.BAT"), "MOUNT E . > SAID.TXT\r\n").unwrap();
    door.program.maintenance = words(&["weekly"]);
    assert_eq!(maintain(&door.program, door.visit.now).await, Ok(()));
    assert!(!door.file("RAN.TXT").exists());
    let said = std::fs::read_to_string(door.file("SAID.TXT")).unwrap();
    assert!(said.contains("not permitted in secure mode"), "{said}");
}

#[tokio::test]
#[ignore = "needs dosbox"]
async fn the_speed_is_dosboxs_own_unless_the_door_has_a_large_overlay_or_sets_one() {
    let mut door = door();
    std::fs::write(door.file("SMALL.OVR"), vec![0; 750_000]).unwrap();
    std::fs::write(door.file("LARGE.DAT"), vec![0; 2_000_000]).unwrap();
    assert!(settings_for(&mut door).await.contains("cycles=auto\n"));

    std::fs::rename(door.file("LARGE.DAT"), door.file("large.ovr")).unwrap();
    let settings = settings_for(&mut door).await;
    assert!(settings.contains("cycles=fixed 100000\n"));

    let variables = &mut door.program.environment;
    variables.insert("DOSBOX_CYCLES".into(), "fixed 9000".into());
    let settings = settings_for(&mut door).await;
    assert!(settings.contains("cycles=fixed 9000\n"));
}
