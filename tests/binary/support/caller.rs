//! A caller with an emulated terminal, on a socket, pipes or a pty.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::ops::Deref;
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use kit::testing::Emulator;
use kit::{Charset, Display, Look, Size};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::{PATIENCE, PUZZLE};

/// The password of every account that [`Caller::sign_up`] makes.
pub const PASSWORD: &str = "open sesame";

/// Dropping it hangs up, and kills the program if it started one.
pub struct Caller {
    from: File,
    to: File,
    emulator: Emulator,
    /// A plain terminal answers no request.
    answers: bool,
    /// Present on a telnet line: the command that is being skipped.
    telnet: Option<Vec<u8>>,
    child: Option<Child>,
    closed: bool,
}

impl Caller {
    /// On any two descriptors, with no telnet.
    pub fn over(from: impl Into<OwnedFd>, to: impl Into<OwnedFd>, look: Look) -> Self {
        Self {
            from: from.into().into(),
            to: to.into().into(),
            emulator: Emulator::new(look.charset, Size::STANDARD),
            answers: !look.is_plain(),
            telnet: None,
            child: None,
            closed: false,
        }
    }

    /// It ignores the negotiation, as the simplest clients do.
    pub fn telnet(stream: TcpStream, look: Look) -> Self {
        stream.set_nodelay(true).unwrap();
        let mut caller = Self::over(stream.try_clone().unwrap(), stream, look);
        caller.telnet = Some(Vec::new());
        caller
    }

    /// Starts a program on pipes.
    pub fn on_pipes(mut command: Command, look: Look) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut caller = Self::over(
            child.stdout.take().unwrap(),
            child.stdin.take().unwrap(),
            look,
        );
        caller.child = Some(child);
        caller
    }

    /// Starts a program in a session of its own on an 80x24 UTF-8 pty.
    pub fn on_pty(command: Command) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        let variables = command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?)));
        let child = pty_process::blocking::Command::new(command.get_program())
            .args(command.get_args())
            .env_clear()
            .envs(variables)
            .current_dir(command.get_current_dir().unwrap_or("/".as_ref()))
            .spawn(pts);
        let end = || pty.as_fd().try_clone_to_owned().unwrap();
        let mut caller = Self::over(end(), end(), Look::new(Display::Color, Charset::Utf8));
        caller.child = Some(child.unwrap());
        caller
    }

    /// Changes the window, and says so as a telnet client does.
    pub fn resize(&mut self, window: Size) -> &mut Self {
        self.emulator.resize(window);
        let [width, height] = [window.width, window.height].map(|size| size as u8);
        self.send([255, 251, 31, 255, 250, 31, 0, width, 0, height, 255, 240])
    }

    /// Waits for a page, and checks that it shows all of `words` and can be read.
    pub fn expect_page(&mut self, words: &[&str]) -> &mut Self {
        let shows_all = |screen: &Emulator| words.iter().all(|word| screen.text().contains(word));
        self.until(&format!("{words:?}"), shows_all)
            .assert_page(words);
        self
    }

    /// Our end of the line.
    pub fn line(&self) -> &File {
        &self.to
    }

    pub fn child(&mut self) -> &mut Child {
        self.child.as_mut().unwrap()
    }

    pub fn send(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        // A line that has closed shows in what is expected next.
        self.to.write_all(keys.as_ref()).ok();
        self
    }

    /// Reads what arrives within `time`, once. Says whether the line is still open.
    pub fn read(&mut self, time: Duration) -> bool {
        let waiting = &mut [PollFd::new(self.from.as_fd(), PollFlags::POLLIN)];
        if self.closed || poll(waiting, PollTimeout::try_from(time).unwrap()) != Ok(1) {
            return !self.closed;
        }
        let mut bytes = vec![0; 1 << 14];
        match self.from.read(&mut bytes) {
            Ok(count @ 1..) => bytes.truncate(count),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return true,
            _ => {
                self.closed = true;
                return false;
            }
        }
        if let Some(command) = &mut self.telnet {
            bytes.retain(|&byte| is_data(command, byte));
        }
        let answers = self.emulator.feed(&bytes);
        if self.answers {
            self.send(answers);
        }
        true
    }

    /// Watches until `seen` is true of the screen. Panics, with the screen, if it never is.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut seen: impl FnMut(&Emulator) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !seen(&self.emulator) {
            let open = self.read(Duration::from_millis(100));
            assert!(
                open && Instant::now() < deadline,
                "never saw {what:?} on:\n{}",
                self.text()
            );
        }
        self
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        self.until(text, |screen| screen.text().contains(text))
    }

    /// Reads until the other end closes the line.
    #[track_caller]
    pub fn expect_end(&mut self) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while self.read(Duration::from_millis(100)) {
            assert!(
                Instant::now() < deadline,
                "the call never ended:\n{}",
                self.text()
            );
        }
        self
    }

    /// Waits for the program to end.
    #[track_caller]
    pub fn expect_exit(&mut self) -> ExitStatus {
        self.expect_end().child().wait().unwrap()
    }

    /// From the welcome screen to the lobby, as a new account.
    #[track_caller]
    pub fn sign_up(&mut self, handle: &str) -> &mut Self {
        self.expect("New account").send("N").expect("Handle:");
        self.send(format!("{handle}\r{PASSWORD}\r{PASSWORD}\r"))
            .expect("Lobby")
    }

    /// From the welcome screen to the lobby.
    #[track_caller]
    pub fn log_in(&mut self, handle: &str, password: &str) -> &mut Self {
        self.expect("New account").send("L").expect("Handle:");
        self.send(format!("{handle}\r{password}\r"))
            .past_greeting("Lobby")
    }

    /// Waits for `text`, skipping the greeting if there is one.
    #[track_caller]
    pub fn past_greeting(&mut self, text: &str) -> &mut Self {
        let mut skipped = false;
        while !self.text().contains(text) {
            let is_greeted = |screen: &Emulator| !skipped && screen.text().contains("Welcome back");
            self.until(text, |screen| {
                screen.text().contains(text) || is_greeted(screen)
            });
            if !self.text().contains(text) {
                skipped = true;
                self.send("\r");
            }
        }
        self
    }

    /// From the welcome screen to the lobby.
    #[track_caller]
    pub fn as_guest(&mut self) -> &mut Self {
        self.expect("New account").send("G").expect("Lobby")
    }

    /// From Wheel's title page, solves [`PUZZLE`] at once, which pays $500.
    #[track_caller]
    pub fn win_round(&mut self) -> &mut Self {
        self.past_greeting("Top Scores")
            .send("\r")
            .expect("Your move:");
        self.send(format!("P{PUZZLE}\r")).expect("You win $500")
    }
}

/// Skips option commands and subnegotiations.
fn is_data(command: &mut Vec<u8>, byte: u8) -> bool {
    command.push(byte);
    let data = match command[..] {
        [0..=254] | [255, 255] => true,
        [255, 251..=254, _] | [255, 250, .., 255, 240] => false,
        _ => return false,
    };
    command.clear();
    data
}

impl Deref for Caller {
    type Target = Emulator;

    fn deref(&self) -> &Emulator {
        &self.emulator
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            child.kill().ok();
            child.wait().ok();
        }
    }
}
