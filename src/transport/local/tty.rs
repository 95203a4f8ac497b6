//! A terminal device in raw mode.

use std::fs::File;
use std::io::{self, IsTerminal};

use kit::{Charset, Display, Look, Size};
use nix::sys::signal::Signal;
use nix::sys::termios::{self, BaudRate, SetArg, Termios};

const SPEEDS: [(u32, BaudRate); 11] = [
    (300, BaudRate::B300),
    (600, BaudRate::B600),
    (1200, BaudRate::B1200),
    (2400, BaudRate::B2400),
    (4800, BaudRate::B4800),
    (9600, BaudRate::B9600),
    (19_200, BaudRate::B19200),
    (38_400, BaudRate::B38400),
    (57_600, BaudRate::B57600),
    (115_200, BaudRate::B115200),
    (230_400, BaudRate::B230400),
];

/// Dropping it puts every setting back, also during a panic.
#[derive(Debug)]
pub struct Tty {
    file: File,
    before: Termios,
    raw: Termios,
}

impl Tty {
    /// `None` if `file` is no terminal. A `speed` that ports do not have, such as a modem's
    /// 14400, means that the port is locked at another, which is then left alone.
    pub fn raw(file: &File, speed: Option<u32>) -> io::Result<Option<Self>> {
        if !file.is_terminal() {
            return Ok(None);
        }
        let before = termios::tcgetattr(file)?;
        let mut raw = before.clone();
        termios::cfmakeraw(&mut raw);
        if let Some(&(_, rate)) = SPEEDS.iter().find(|(known, _)| Some(*known) == speed) {
            termios::cfsetspeed(&mut raw, rate)?;
        }
        let file = file.try_clone()?;
        termios::tcsetattr(&file, SetArg::TCSANOW, &raw)?;
        Ok(Some(Self { file, before, raw }))
    }

    pub fn size(&self) -> Option<Size> {
        let (width, height) = terminal_size::terminal_size_of(&self.file)?;
        Size::reported(width.0.into(), height.0.into())
    }

    /// Stops the job as Ctrl-Z would, and returns when it is continued.
    pub(super) fn suspend(&self) {
        self.set(&self.before);
        // Sent to this thread, the stop takes hold before the call returns.
        nix::sys::signal::raise(Signal::SIGTSTP).ok();
        self.set(&self.raw);
    }

    fn set(&self, settings: &Termios) {
        termios::tcsetattr(&self.file, SetArg::TCSANOW, settings).ok();
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        self.set(&self.before);
    }
}

/// What the user's own terminal is, by `TERM`, `NO_COLOR` and the locale.
pub fn look_from_environment() -> Look {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let display = match variable("TERM") {
        _ if !io::stdout().is_terminal() => Display::Plain,
        Some(name) if name == "dumb" => Display::Plain,
        Some(name) if name.starts_with("vt") => Display::Mono,
        _ if variable("NO_COLOR").is_some() => Display::Mono,
        _ => Display::Color,
    };
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(variable)
        .unwrap_or_default();
    let utf8 = locale
        .to_ascii_lowercase()
        .replace('-', "")
        .contains("utf8");
    Look::new(display, if utf8 { Charset::Utf8 } else { Charset::Ascii })
}
