//! Starting a door for one caller. All of it blocks, so it runs off the runtime's threads.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use dropfile::Handoff;
use term::{Charset, Display, Look, Size};
use tokio::net::TcpListener;

use crate::folder::NodeFolder;
use crate::line::{self, Line};
use crate::machine::{self, Job};
use crate::placeholders::Values;
use crate::process::Process;
use crate::record::Record;
use crate::{Channel, Program, Visit, confine, convert, dosbox};

/// A door that is running. The fields are in the order in which to drop them.
pub(crate) struct Launched {
    pub connection: Connection,
    pub process: Process,
    pub folder: NodeFolder,
}

/// The line to a door, or the place where it will arrive.
pub(crate) enum Connection {
    Open(Line),
    Awaited(TcpListener),
}

impl Connection {
    fn terminal(&self) -> Option<&Path> {
        match self {
            Self::Open(line) => line.terminal.as_deref(),
            Self::Awaited(_) => None,
        }
    }

    pub(crate) async fn line(self) -> io::Result<Line> {
        match self {
            Self::Open(line) => Ok(line),
            Self::Awaited(listener) => Line::over(listener.accept().await?.0),
        }
    }
}

/// Makes the node's folder and the drop file, and starts the door.
pub(crate) fn launch(
    program: &Program,
    call: &Handoff,
    look: Look,
    visit: &Visit,
) -> io::Result<Launched> {
    program.check_for_call()?;
    program.make_folder()?;
    let record = Record::create(program, Some(visit.node))?;
    let folder = NodeFolder::create(&visit.folder)?;
    let drop_name = write_drop_file(program, call, &folder)?;
    let values = Values::new(call, folder.path(), &drop_name);
    let (mut command, connection) = connect(program, &values, call, look, folder.path())?;
    // With a BBS terminal's TERM, curses would otherwise draw lines in a font of its own.
    command
        .env("TERM", terminal_type(look))
        .env("NCURSES_NO_UTF8_ACS", "1");
    for (name, value) in program.process_environment() {
        command.env(name, values.expand(value));
    }
    confine::apply(program, &mut command, folder.path(), connection.terminal())?;
    let (complaints, stderr) = io::pipe()?;
    command.stderr(stderr);
    Ok(Launched {
        connection,
        process: Process::start(program, command, program.channel, complaints, record)?,
        folder,
    })
}

/// Returns the file's name, which is empty if the door takes none.
fn write_drop_file(program: &Program, call: &Handoff, folder: &NodeFolder) -> io::Result<String> {
    let Some(format) = program.drop_file else {
        return Ok(String::new());
    };
    let (name, bytes) = dropfile::write(format, call);
    folder.write(&name, &bytes)?;
    if !program.channel.is_dos() {
        folder.add_spellings(&name)?;
    }
    Ok(name)
}

/// The door's command, set up to use its channel.
fn connect(
    program: &Program,
    values: &Values,
    call: &Handoff,
    look: Look,
    folder: &Path,
) -> io::Result<(Command, Connection)> {
    let words = program.command.iter().map(|word| values.expand(word));
    let words: Vec<String> = words.collect();
    let mut command = program.command_for(&words[0]);
    command.args(&words[1..]);
    let line = match program.channel {
        Channel::Pty => {
            let size = Size {
                width: call.columns.into(),
                height: call.rows.into(),
            };
            let erase = convert::erase_key(look.charset, program.charset);
            Line::pty(&mut command, size, erase)?
        }
        Channel::Pipes => Line::pipes(&mut command)?,
        Channel::Socket => Line::socket(&mut command)?,
        Channel::Dos => {
            let job = Job::for_caller(program, values, call.now);
            command = machine::command(program, &job, folder)?;
            Line::pipes(&mut command)?
        }
        Channel::Dosbox => return connect_dosbox(program, &words, folder),
        Channel::Rlogin | Channel::Telnet => return Err(io::Error::other("it has no host")),
    };
    Ok((command, Connection::Open(line)))
}

fn connect_dosbox(
    program: &Program,
    words: &[String],
    folder: &Path,
) -> io::Result<(Command, Connection)> {
    let listener = line::listen()?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    let mut command = dosbox::command(program, words, folder, Some(port))?;
    command.stdin(Stdio::null()).stdout(Stdio::null());
    Ok((
        command,
        Connection::Awaited(TcpListener::from_std(listener)?),
    ))
}

/// The nearest of the terminal types that every system describes.
pub(crate) fn terminal_type(look: Look) -> &'static str {
    match (look.display, look.charset) {
        (Display::Plain, _) => "dumb",
        (_, Charset::Cp437) => "ansi",
        (Display::Mono, _) => "vt100",
        (Display::Color, _) => "xterm",
    }
}
