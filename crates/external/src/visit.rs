//! One caller's visit to an external door, from the drop file to the cleaning up.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use chrono::NaiveDateTime;
use dropfile::Handoff;
use nix::libc::SIGINT;
use term::{Charset, Ended, Session, Style};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::launch::{Connection, Launched, launch};
use crate::line::Line;
use crate::process::Process;
use crate::relay::{Bridge, ESCAPE_HINT, Exit};
use crate::{Channel, Failure, Program, dosbox, placeholders, remote};

/// What a door is told if the call has no limit: the most that fits 16 bits as seconds.
const UNLIMITED_MINUTES: u32 = 546;
/// How long an emulator may take to connect its COM port.
const CONNECT_TIME: Duration = Duration::from_secs(30);

/// Who is calling, and where.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The caller's node.
    pub node: u32,
    /// The node that the door is told of, which a DOS door needs to be a low one.
    pub door_node: u32,
    /// The node's own folder. It is emptied before the door runs and removed afterwards.
    pub folder: PathBuf,
    /// The caller's name.
    pub name: String,
    /// The number under which the door may keep this caller's record.
    pub user_number: u32,
    /// The caller's security level.
    pub level: u16,
    /// The board's name.
    pub bbs: String,
    /// The sysop's name.
    pub sysop: String,
    /// The board's local time.
    pub now: NaiveDateTime,
}

/// Runs a door for the caller on `term`. The outer error ends the call; after the inner
/// one the caller can go on. None of the door's process group outlives this future.
///
/// When `closing` comes the door loses its line, as if the caller had left it. A score that the
/// door leaves goes to `keep_score` as soon as the door has ended, however it did.
pub async fn run<F: Future<Output = ()>>(
    program: &Program,
    visit: &Visit,
    term: &mut Session,
    closing: impl Future<Output = ()>,
    keep_score: impl FnOnce(i64) -> F,
) -> Result<Result<(), Failure>, Ended> {
    let mut closing = std::pin::pin!(closing);
    announce(program, term);
    term.begin_relay().await?;
    let outcome = match &program.remote {
        Some(remote) => tokio::select! {
            outcome = remote::attend(program, remote, &visit.name, term) => outcome,
            () = &mut closing => Ok(Exit::Abandoned { silent: false }),
        },
        None => match start(program, visit, term).await {
            Ok(launched) => attend(program, launched, term, &mut closing, keep_score).await,
            Err(error) => Ok(Exit::Lost(error)),
        },
    };
    restore(term);
    let outcome = outcome?;
    if program.pause && outcome.left_a_screen() {
        term.print("\nPress a key to go on.");
        tokio::select! {
            key = term.key() => term.answered(key?),
            () = closing => {}
        }
        term.println("");
    }
    Ok(judge(program, outcome))
}

fn announce(program: &Program, term: &mut Session) {
    term.println("");
    if !term.look().is_plain() {
        term.send_raw(b"\x1b[2J\x1b[H");
    }
    let words = format!(
        "Opening {}. If it hangs, press {ESCAPE_HINT}.",
        program.title
    );
    for line in term::Line::new(Style::NORMAL, words).wrap(term.size().width) {
        term.println(&line.text());
    }
}

async fn start(program: &Program, visit: &Visit, term: &mut Session) -> io::Result<Launched> {
    let call = handoff(program, visit, term);
    let (program, visit, look) = (program.clone(), visit.clone(), term.look());
    let span = tracing::Span::current();
    let launching = spawn_blocking(move || span.in_scope(|| launch(&program, &call, look, &visit)));
    term.tend_line(launching).await?
}

fn handoff(program: &Program, visit: &Visit, term: &Session) -> Handoff {
    // Rounded down, so that the door says goodbye before the call is cut.
    let minutes = |left: Duration| {
        u32::try_from(left.as_secs() / 60)
            .unwrap_or(u32::MAX)
            .max(1)
    };
    Handoff {
        name: visit.name.clone(),
        node: visit.door_node,
        user_number: visit.user_number,
        level: visit.level,
        minutes_left: term.time_left().map_or(UNLIMITED_MINUTES, minutes),
        ansi: !term.look().is_plain(),
        rows: term.size().height as u16,
        columns: term.size().width as u16,
        bbs: visit.bbs.clone(),
        sysop: visit.sysop.clone(),
        channel: match program.channel {
            Channel::Socket => dropfile::Channel::Socket(placeholders::SOCKET),
            Channel::Dos | Channel::Dosbox => dropfile::Channel::Com(1),
            _ => dropfile::Channel::Stdio,
        },
        now: visit.now,
    }
}

/// Sees a started door through to the end, and leaves nothing of it behind.
async fn attend<F: Future<Output = ()>>(
    program: &Program,
    door: Launched,
    term: &mut Session,
    closing: impl Future<Output = ()>,
    keep_score: impl FnOnce(i64) -> F,
) -> Result<Exit, Ended> {
    // Bound in this order so that, if we are dropped, the door dies before its folder goes.
    let folder = door.folder;
    let mut process = door.process;
    let mut outcome = match wait_for_line(door.connection, &mut process, term).await {
        Ok(Ok(line)) => tokio::select! {
            exit = Bridge::new(program, term, line).run(&mut process) => exit,
            () = closing => Ok(Exit::Abandoned { silent: false }),
        },
        Ok(Err(error)) => Ok(Exit::Lost(error)),
        Err(ended) => Err(ended),
    };
    if program.channel == Channel::Dos && matches!(outcome, Ok(Exit::Abandoned { .. })) {
        term.send_raw(b"\r\nGiving the door time to save...\r\n");
    }
    let call = term.signals();
    let closing = async {
        process.await_carrier_loss(&call).await;
        process.end().await;
    };
    term.tend_line(closing).await;
    process.finish().await;
    if program.is_scored {
        let (program, path) = (program.clone(), folder.path().to_owned());
        let span = tracing::Span::current();
        let reading = spawn_blocking(move || span.in_scope(|| program.read_score(&path)));
        if let Ok(Some(points)) = reading.await {
            term.tend_line(keep_score(points)).await;
        }
    }
    if let Ok(Exit::Process { silent, .. }) = outcome
        && program.channel == Channel::Dosbox
        && dosbox::has_failed(&program.name, folder.path(), silent).await
    {
        outcome = Ok(Exit::Failed);
    }
    spawn_blocking(move || drop(folder)).await.ok();
    outcome
}

async fn wait_for_line(
    connection: Connection,
    process: &mut Process,
    term: &mut Session,
) -> Result<io::Result<Line>, Ended> {
    let mut line = std::pin::pin!(timeout(CONNECT_TIME, connection.line()));
    loop {
        tokio::select! {
            biased;
            line = &mut line => {
                return Ok(line.unwrap_or_else(|_| Err(io::Error::other("it never connected"))));
            }
            _ = process.exited() => return Ok(Err(io::Error::other("it exited before connecting"))),
            event = term.relay(false, false) => drop(event?),
        }
    }
}

/// Undoes what a full-screen program sets and, when it is cut short, never resets.
fn restore(term: &mut Session) {
    match term.look() {
        look if look.is_plain() => {}
        // The scrolling region and wrapping, without moving the cursor.
        look if look.charset == Charset::Cp437 => term.send_raw(b"\x1b[s\x1b[r\x1b[?7h\x1b[u"),
        // The second screen; the same; cursor keys, keypad, mouse and the line-drawing font.
        _ => term.send_raw(b"\x1b[?47l\x1b7\x1b[r\x1b8\x1b[?7h\x1b[?1l\x1b>\x1b[?1000l\x1b(B"),
    }
    term.end_relay();
}

fn judge(program: &Program, outcome: Exit) -> Result<(), Failure> {
    // The DOS machine does its own judging, and reports it with its exit code.
    let (door, is_machine) = (&program.name, program.channel == Channel::Dos);
    match outcome {
        Exit::Lost(error) => Err(Failure::not_started(door, &error)),
        Exit::Process { status, silent } if is_crash(status, silent || is_machine) => {
            tracing::warn!(
                door,
                "failed with {status}; what it said is logged at the info level"
            );
            Err(Failure::Crashed)
        }
        Exit::Process { status, .. } => {
            tracing::debug!(door, "ended with {status}");
            Ok(())
        }
        Exit::Closed { .. } => Ok(()),
        Exit::NotAnswered(failure) => Err(failure),
        Exit::Failed => Err(Failure::Crashed),
        Exit::Abandoned { silent: true } => {
            tracing::info!(door, "was left while still running, and had shown nothing");
            Ok(())
        }
        Exit::Abandoned { .. } => {
            tracing::info!(door, "was left while still running");
            Ok(())
        }
    }
}

/// Doors report ordinary endings with exit codes, so a code alone proves nothing.
fn is_crash(status: ExitStatus, code_counts: bool) -> bool {
    // A start-up script passes on its door's signal as 128 more than the number.
    let signal = status.signal().or(match status.code() {
        Some(code @ 129..160) => Some(code - 128),
        _ => None,
    });
    match signal {
        // Ctrl-C is a way to leave a terminal game.
        Some(signal) => signal != SIGINT,
        None => code_counts && !status.success(),
    }
}
