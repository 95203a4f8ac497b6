//! Running a DOS command under a DOSBox that has no window and no sound.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::Program;
use crate::failure::about;

pub(crate) const EMULATOR: &str = "dosbox";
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
        std::fs::write(&path, settings(words, port))
    };
    write_files().map_err(about(scratch.display()))?;

    let mut command = program.command_for(EMULATOR);
    command
        .arg("-conf")
        .arg(path)
        .current_dir(scratch)
        .env("HOME", scratch)
        .env("SDL_VIDEODRIVER", "dummy")
        .env("SDL_AUDIODRIVER", "dummy");
    Ok(command)
}

fn settings(words: &[String], port: Option<u16>) -> String {
    let serial = port.map_or("dummy".to_owned(), |port| {
        format!("nullmodem server:127.0.0.1 port:{port} transparent:1 txdelay:1 usedtr:1")
    });
    let autoexec = [
        "mount c drive-c",
        "mount d .",
        // Keeps a caller who reaches the DOS prompt from mounting anything more.
        "config -securemode",
        "d:\\answer.com",
        "c:",
        &format!("call {}", words.join(" ")),
        // Its wait also lets the door's last bytes out.
        "d:\\answer.com",
        "exit",
    ]
    .join("\n");
    format!("{SETTINGS}[serial]\nserial1={serial}\n[autoexec]\n{autoexec}\n")
}

/// Why DOS could not run `words` in `folder`. DOSBox itself would exit without a word.
pub(crate) fn command_fault(words: &[String], folder: &Path) -> Option<String> {
    if let Some(word) = words.iter().find(|word| word.contains(char::is_control)) {
        return Some(format!(
            "{word:?} is not one line; put several commands in a .BAT file"
        ));
    }
    let program = words.first()?;
    let (stem, extension) = program.split_once('.').unwrap_or((program, ""));
    if stem.len() > 8 || extension.len() > 3 || program.contains(' ') {
        return Some(format!(
            "{program:?} is not a DOS name of up to 8 letters, a dot and 3 more; \
             rename the file, and give each argument as a string of its own"
        ));
    }
    let spellings = ["", ".com", ".exe", ".bat"].map(|extension| format!("{program}{extension}"));
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_there = entries.any(|entry| {
        let name = entry.file_name();
        spellings
            .iter()
            .any(|spelling| name.eq_ignore_ascii_case(spelling))
    });
    (!is_there).then(|| {
        format!(
            "{program:?} is not in {}; name a .BAT, .COM or .EXE file there",
            folder.display()
        )
    })
}
