//! Running a DOS command under a DOSBox that has no window and no sound.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;

use nix::libc;
use tokio::task::spawn_blocking;

use crate::failure::about;
use crate::{Program, dos_screen};

/// The programs that will do, in order of choice, and the flags that keep each quiet and quick.
const EMULATORS: [(&str, &[&str]); 2] = [("dosbox", &[]), ("dosbox-x", &["-nolog", "-fastlaunch"])];
/// The variable in a door's `environment` that sets the processor's speed.
const CYCLES_VARIABLE: &str = "DOSBOX_CYCLES";
/// DOSBox's own choice: 3000 in real mode, and all that it can get in protected mode. Doors poll,
/// so whatever they are given they also spend at a prompt.
const USUAL_CYCLES: &str = "auto";
/// A door with a larger overlay file than this reloads it so often that it never starts at the
/// usual speed. Usurper's has 2 MB.
const LARGE_OVERLAY: u64 = 1024 * 1024;
/// The speed for such a door. With `max`, it would fall whenever the host is busy.
const HIGH_CYCLES: &str = "fixed 100000";
/// The node's folder, as DOS sees it.
pub(crate) const NODE_DRIVE: &str = "D:\\";

const SETTINGS: &str = "\
[sdl]
output=surface
[render]
frameskip=10
[mixer]
nosound=true
[midi]
mpu401=none
mididevice=none
[sblaster]
sbtype=none
[speaker]
pcspeaker=false
";

/// A DOS program that leaves COM1 as a BBS would. DOSBox 0.74 shows a carrier only with
/// `usedtr`, and then connects only once DTR is raised. Without a carrier, doors exit at once.
#[rustfmt::skip]
const ANSWER_COM: &[u8] = &[
    0xba, 0xfb, 0x03, 0xb0, 0x80, 0xee, // line control: select the divisor
    0xb2, 0xf8, 0xb0, 0x03, 0xee,       // divisor, low byte: 38400 bps
    0x42, 0xb0, 0x00, 0xee,             // divisor, high byte
    0xb2, 0xfb, 0xb0, 0x03, 0xee,       // line control: 8N1
    0x42, 0xee,                         // modem control: DTR and RTS
    0xb4, 0x86, 0xb9, 0x02, 0x00,       // have the BIOS wait 130 ms, since
    0xcd, 0x15,                         // DOSBox looks at DTR every 50 ms
    0xc3,                               // exit
];

/// A DOS program that copies the text screen to the file whose name is put after it.
#[rustfmt::skip]
const SCREEN_COM: &[u8] = &[
    0xba, 0x19, 0x01,             // the name's address
    0xb4, 0x3c, 0x31, 0xc9,       // create the file
    0xcd, 0x21, 0x93,             // and keep its handle
    0xb8, 0x00, 0xb8, 0x8e, 0xd8, // from the screen's segment,
    0x31, 0xd2, 0xb9, 0xa0, 0x0f, // at its start, 4000 bytes
    0xb4, 0x40, 0xcd, 0x21,       // are written
    0xc3,                         // exit
];
const SCREEN_FILE: &str = "SCREEN.BIN";
/// A row is 80 cells, each a character and its colours.
const ROW_BYTES: usize = 160;
const SCREEN_BYTES: u64 = 4000;

/// The DOSBox that is installed, and its flags.
pub(crate) fn emulator(program: &Program) -> Option<(&'static str, &'static [&'static str])> {
    (EMULATORS.into_iter()).find(|(name, _)| program.locate(name).is_some())
}

/// Writes what DOSBox needs into `scratch`, and gives the command that runs `words` on
/// drive C and exits. COM1 connects to `port` on this machine.
pub(crate) fn command(
    program: &Program,
    words: &[String],
    scratch: &Path,
    port: Option<u16>,
) -> io::Result<Command> {
    let path = scratch.join("dosbox.conf");
    let write_files = || {
        // DOSBox's own commands have no way to quote every path, so drive C is a link.
        std::os::unix::fs::symlink(&program.folder, scratch.join("drive-c"))?;
        std::fs::write(scratch.join("ANSWER.COM"), ANSWER_COM)?;
        let name = format!("{NODE_DRIVE}{SCREEN_FILE}\0");
        std::fs::write(
            scratch.join("SCREEN.COM"),
            [SCREEN_COM, name.as_bytes()].concat(),
        )?;
        std::fs::write(&path, settings(program, words, port))
    };
    write_files().map_err(about(scratch.display()))?;

    let (emulator, flags) = emulator(program).unwrap_or(EMULATORS[0]);
    let mut command = program.command_for(emulator);
    command
        .args(flags)
        .arg("-conf")
        .arg(path)
        .current_dir(scratch)
        .env("HOME", scratch)
        .env("SDL_VIDEODRIVER", "dummy")
        .env("SDL_AUDIODRIVER", "dummy");
    Ok(command)
}

fn cycles(program: &Program) -> &str {
    match program.environment.get(CYCLES_VARIABLE) {
        Some(cycles) => cycles,
        None if has_large_overlay(&program.folder) => HIGH_CYCLES,
        None => USUAL_CYCLES,
    }
}

fn has_large_overlay(folder: &Path) -> bool {
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| {
        let path = entry.path();
        (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("ovr"))
            && path.metadata().is_ok_and(|file| file.len() > LARGE_OVERLAY)
    })
}

fn settings(program: &Program, words: &[String], port: Option<u16>) -> String {
    let cycles = cycles(program);
    let serial = port.map_or("dummy".to_owned(), |port| {
        format!("nullmodem server:127.0.0.1 port:{port} transparent:1 txdelay:1 usedtr:1")
    });
    let autoexec = [
        "mount c drive-c",
        "mount d .",
        // DOSBox-X refuses a change of drive once it is in secure mode.
        "c:",
        // Keeps a caller who reaches the DOS prompt from mounting anything more. The path is in full,
        // since doors have a CONFIG of their own. The second is DOSBox-X's.
        r"if exist z:\config.com z:\config.com -securemode",
        r"if not exist z:\config.com z:\system\config.com -securemode",
        "d:\\answer.com",
        "cls",
        &format!("call {}", words.join(" ")),
        "@d:\\screen.com",
        // Its wait also lets the door's last bytes out.
        "d:\\answer.com",
        "exit",
    ]
    .join("\n");
    format!(
        "{SETTINGS}[cpu]\ncycles={cycles}\n[serial]\nserial1={serial}\n[autoexec]\n{autoexec}\n"
    )
}

/// Whether the command that ran with this `scratch` failed, which DOSBox's exit code never says.
/// If so, its screen goes to the log. It was `silent` if it had a caller and showed them nothing.
pub(crate) async fn has_failed(door: &str, scratch: &Path, silent: bool) -> bool {
    let path = scratch.join(SCREEN_FILE);
    let screen = spawn_blocking(move || read_screen(&path)).await;
    let screen = screen.ok().and_then(Result::ok);
    let fault = screen.as_deref().and_then(dos_screen::fault);
    let Some(why) = fault.or(silent.then_some(dos_screen::SHOWED_NOTHING)) else {
        return false;
    };
    match screen {
        Some(screen) => {
            for line in dos_screen::report(why, &screen) {
                tracing::warn!(door, "{line}");
            }
        }
        None => tracing::warn!(door, "{why}; EXIT or a fault in DOSBox lost its DOS screen"),
    }
    true
}

fn read_screen(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    // The door must not have us read another's file for it, or wait on a pipe.
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let file = File::options().read(true).custom_flags(flags).open(path)?;
    file.take(SCREEN_BYTES).read_to_end(&mut bytes)?;
    let rows = bytes.chunks(ROW_BYTES).map(|row| {
        let cells = row.as_chunks().0.iter();
        let row: String = cells
            .map(|&[byte, attribute]| dos::Cell { byte, attribute }.to_char())
            .collect();
        format!("{}\n", row.trim_end())
    });
    Ok(rows.collect())
}
