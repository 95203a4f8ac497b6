//! A running daemon.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};

use kit::Look;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Caller, eventually};

/// Killed when dropped, as by `kill -9`.
pub struct Daemon {
    child: Child,
    /// The start-up message.
    pub banner: String,
    log: Arc<Mutex<String>>,
}

impl Daemon {
    /// Returns once the daemon says that it is open.
    pub fn start(mut command: Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let mut daemon = Self {
            child,
            banner: String::new(),
            log: Arc::default(),
        };
        let log = daemon.log.clone();
        let logging = std::thread::spawn(move || {
            for line in BufReader::new(stderr).lines().map_while(Result::ok) {
                log.lock().unwrap().push_str(&(line + "\n"));
            }
        });
        let mut stdout = BufReader::new(stdout);
        while !daemon.banner.contains("Ctrl-C stops") {
            if stdout.read_line(&mut daemon.banner).unwrap() == 0 {
                logging.join().unwrap();
                panic!("the daemon did not start:\n{}", daemon.log());
            }
        }
        daemon
    }

    /// The address of `Telnet`, `Node 2`, `RLogin`, `SSH` or `Web`.
    pub fn address(&self, service: &str) -> SocketAddr {
        let line = self
            .banner
            .lines()
            .find(|line| line.starts_with(&format!("  {service} ")));
        line.unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    }

    pub fn connect(&self, service: &str) -> TcpStream {
        TcpStream::connect(self.address(service)).unwrap()
    }

    /// A BBS terminal on the main port.
    pub fn call(&self) -> Caller {
        Caller::telnet(self.connect("Telnet"), Look::ANSI)
    }

    /// A BBS terminal that has sent these three RLogin fields.
    pub fn rlogin(&self, fields: [&str; 3]) -> Caller {
        let mut stream = self.connect("RLogin");
        write!(stream, "\0{}\0", fields.join("\0")).unwrap();
        Caller::over(stream.try_clone().unwrap(), stream, Look::ANSI)
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    pub fn signal(&self, signal: Signal) {
        kill(self.pid(), signal).unwrap();
    }

    /// Sends SIGTERM and waits for the end.
    pub fn stop(&mut self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.wait()
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually("the daemon exits", || {
            self.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap()
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn expect_log(&self, text: &str) {
        eventually(&format!("the log says {text:?}"), || {
            self.log().contains(text)
        });
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
        if std::thread::panicking() {
            eprintln!("the daemon's log:\n{}", self.log());
        }
    }
}
