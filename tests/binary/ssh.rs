//! Calls over SSH: with russh's client, and with OpenSSH and plink.

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use kit::Look;
use russh::keys::PublicKeyOrCertificate;
use russh::{Channel, ChannelMsg, client};
use tokio::runtime::Runtime;

use crate::support::{Board, Caller, Daemon, PASSWORD};

pub const SSH: &str = "[ssh]\nlisten = '127.0.0.1:0'\n";

struct AnyKey;

impl client::Handler for AnyKey {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

/// One connection by russh.
pub struct Client {
    handle: client::Handle<AnyKey>,
    runtime: Runtime,
}

impl Client {
    fn connect(daemon: &Daemon) -> Self {
        let runtime = Runtime::new().unwrap();
        let connecting = client::connect(Arc::default(), daemon.address("SSH"), AnyKey);
        let handle = runtime.block_on(connecting).unwrap();
        Self { handle, runtime }
    }

    fn admitted(&mut self, user: &str, password: &str) -> bool {
        let outcome = self
            .runtime
            .block_on(self.handle.authenticate_password(user, password));
        outcome.is_ok_and(|outcome| outcome.success())
    }

    fn channel(&self) -> Channel<client::Msg> {
        self.runtime
            .block_on(self.handle.channel_open_session())
            .unwrap()
    }

    /// A BBS terminal on the session. An empty command is the lobby.
    pub fn call(&self, command: &str) -> Caller {
        let channel = self.channel();
        let (near, far) = UnixStream::pair().unwrap();
        far.set_nonblocking(true).unwrap();
        let command = command.to_owned();
        self.runtime.spawn(async move {
            channel
                .request_pty(false, "syncterm", 80, 24, 0, 0, &[])
                .await
                .unwrap();
            channel.exec(false, command).await.unwrap();
            let mut far = tokio::net::UnixStream::from_std(far).unwrap();
            tokio::io::copy_bidirectional(&mut far, &mut channel.into_stream()).await
        });
        Caller::over(near.try_clone().unwrap(), near, Look::ANSI)
    }

    /// The complaint and the exit status of a command that is sent with no terminal.
    fn run(&self, command: &str) -> (String, Option<u32>) {
        let mut channel = self.channel();
        self.runtime.block_on(async {
            channel.exec(false, command).await.unwrap();
            let mut complaint = String::new();
            loop {
                match channel.wait().await {
                    Some(ChannelMsg::ExtendedData { data, .. }) => {
                        complaint += str::from_utf8(&data).unwrap()
                    }
                    Some(ChannelMsg::ExitStatus { exit_status }) => {
                        return (complaint, Some(exit_status));
                    }
                    Some(_) => {}
                    None => return (complaint, None),
                }
            }
        })
    }
}

pub fn newcomer(daemon: &Daemon, user: &str) -> Client {
    let mut client = Client::connect(daemon);
    assert!(client.admitted(user, ""));
    client
}

/// From the sign-up screen, where the user name is already in the first field.
pub fn take_the_suggested_handle(caller: &mut Caller) -> &mut Caller {
    caller
        .expect("Password again")
        .send(format!("\r{PASSWORD}\r{PASSWORD}\r"))
}

fn fingerprints(daemon: &Daemon) -> Vec<String> {
    let words = daemon.banner.split_whitespace();
    words
        .filter(|word| word.starts_with("SHA256:"))
        .map(String::from)
        .collect()
}

#[test]
fn a_newcomer_signs_up_and_comes_back_by_password_straight_to_a_door() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    let first = newcomer(&daemon, "Comet");
    take_the_suggested_handle(&mut first.call(""))
        .expect("Lobby")
        .send("Q")
        .expect_end();

    let mut again = Client::connect(&daemon);
    assert!(!again.admitted("comet", "not the password"));
    assert!(again.admitted("comet", PASSWORD));
    again.call("WHEEL").win_round();
    assert_eq!(board.scores("wheel"), [("Comet".into(), 500)]);
    daemon.expect_log("Comet is on, by ssh from 127.0.0.1");
    assert!(!daemon.log().contains(PASSWORD) && !daemon.log().contains("not the password"));
}

#[test]
fn new_always_signs_up_and_guest_gets_the_welcome_screen() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    daemon.call().sign_up("New");
    newcomer(&daemon, "new").call("").expect("Password again");
    newcomer(&daemon, "guest").call("").as_guest();
}

#[test]
fn a_command_is_a_door_on_a_terminal_or_an_error() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    for (command, advice) in [
        ("ls", "wheel, letters, tt, fiction"),
        ("tt", "ssh -t HOST tt"),
    ] {
        let (complaint, status) = newcomer(&daemon, "new").run(command);
        assert!(complaint.contains(advice), "{complaint}");
        assert_eq!(status, Some(1));
    }
}

#[test]
fn wrong_passwords_ban_the_address_from_every_port() {
    let board = Board::with_puzzle(&format!("{SSH}[limits]\nwrong_passwords = 2\n"));
    let daemon = board.start();
    daemon.call().sign_up("Comet");
    let mut client = Client::connect(&daemon);
    assert!(!client.admitted("Comet", "wrong"));
    assert!(client.admitted("Comet", "wrong again"));
    let (complaint, status) = client.run("");
    assert!(
        complaint.contains("Too many wrong passwords"),
        "{complaint}"
    );
    assert_eq!(status, Some(1));
    daemon.call().expect("banned");
}

#[test]
fn a_database_error_is_told_as_such_and_not_as_a_wrong_password() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    daemon.call().sign_up("Comet");
    let db = rusqlite::Connection::open(board.path("doorsrv.db")).unwrap();
    db.busy_timeout(crate::support::PATIENCE).unwrap();
    db.execute_batch("ALTER TABLE players RENAME TO lost")
        .unwrap();
    let mut client = Client::connect(&daemon);
    assert!(client.admitted("Comet", PASSWORD));
    let mut caller = client.call("");
    caller.expect("That did not work").expect_end();
    assert!(!caller.text().contains("Lobby"));
}

#[test]
fn a_long_paste_reaches_an_echoing_door_whole() {
    let door = "[external.echo]\n\
        command = ['sh', '-c', 'stty raw -echo; echo ready; head -c 100000 | tee typed; echo over; cat']";
    let board = Board::with_puzzle(&format!("{SSH}{door}"));
    let daemon = board.start();
    let client = newcomer(&daemon, "guest");
    let mut caller = client.call("echo");
    caller.expect("New account").send("G").expect("ready");
    let mut keyboard = caller.line().try_clone().unwrap();
    let pasting = std::thread::spawn(move || keyboard.write_all(&[b'x'; 100_000]));
    caller.expect("over");
    pasting.join().unwrap().unwrap();
    assert_eq!(board.read("doors/echo/typed").len(), 100_000);
}

#[test]
fn a_handshake_does_not_hold_up_a_stop_and_the_keys_survive_it() {
    let board = Board::with_puzzle(SSH);
    let mut daemon = board.start();
    let _logging_in = Client::connect(&daemon);
    assert!(daemon.stop().success());
    assert!(!daemon.log().contains("gave up"));
    assert_eq!(fingerprints(&daemon).len(), 3);
    assert_eq!(fingerprints(&board.start()), fingerprints(&daemon));
}

/// OpenSSH on a pty, with none of this machine's settings or keys.
fn openssh(board: &Board, daemon: &Daemon, words: &[&str]) -> Caller {
    let mut ssh = board.program("ssh");
    ssh.args([
        "-F",
        "none",
        "-p",
        &daemon.address("SSH").port().to_string(),
    ]);
    ssh.args([
        "-oPubkeyAuthentication=no",
        "-oStrictHostKeyChecking=accept-new",
    ]);
    ssh.arg(format!(
        "-oUserKnownHostsFile={}",
        board.path("known_hosts").display()
    ));
    ssh.args(words);
    Caller::on_pty(ssh)
}

fn sign_up_win_and_leave(board: &Board, caller: &mut Caller) {
    take_the_suggested_handle(caller)
        .expect("Lobby")
        .send("W")
        .win_round();
    assert_eq!(board.scores("wheel"), [("Comet".into(), 500)]);
    caller
        .send("\r")
        .expect("Top Scores")
        .send("Q")
        .expect("Lobby")
        .send("Q");
    assert!(
        caller
            .expect("Thank you for calling")
            .expect_exit()
            .success()
    );
}

#[test]
#[ignore = "needs openssh-client"]
fn openssh_signs_up_finishes_a_round_and_comes_back_to_tt() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    sign_up_win_and_leave(&board, &mut openssh(&board, &daemon, &["Comet@127.0.0.1"]));

    let mut caller = openssh(&board, &daemon, &["-t", "Comet@127.0.0.1", "tt"]);
    caller
        .expect("assword:")
        .send(format!("{PASSWORD}\r"))
        .expect("T E R M I N A L S");
    assert!(caller.send("Q").expect_exit().success());
}

#[test]
#[ignore = "needs openssh-client"]
fn openssh_gets_in_with_only_the_algorithms_of_syncterms_cryptlib() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    let words = [
        "-oKexAlgorithms=ecdh-sha2-nistp256",
        "-oHostKeyAlgorithms=rsa-sha2-256,ssh-rsa",
        "-oCiphers=aes128-cbc,aes256-cbc,aes128-ctr,aes256-ctr",
        "-oMACs=hmac-sha2-256,hmac-sha1",
        "Comet@127.0.0.1",
    ];
    sign_up_win_and_leave(&board, &mut openssh(&board, &daemon, &words));
}

#[test]
#[ignore = "needs openssh-client"]
fn finite_field_key_exchange_is_always_offered() {
    for exchange in ["group14-sha256", "group-exchange-sha256"] {
        let board = Board::with_puzzle(SSH);
        let daemon = board.start();
        let only = format!("-oKexAlgorithms=diffie-hellman-{exchange}");
        openssh(&board, &daemon, &[&only, "guest@127.0.0.1"]).expect("Play as a guest");
    }
}

#[test]
#[ignore = "needs openssh-client"]
fn old_algorithms_need_their_setting_and_a_refusal_says_what_was_offered() {
    let words = [
        "-oKexAlgorithms=diffie-hellman-group14-sha1,diffie-hellman-group14-sha256",
        "-oHostKeyAlgorithms=ssh-rsa,rsa-sha2-256",
        "-oCiphers=aes128-cbc,3des-cbc",
        "-oMACs=hmac-sha1",
        "guest@127.0.0.1",
    ];
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    assert!(!openssh(&board, &daemon, &words).expect_exit().success());
    daemon.expect_log(
        "no cipher algorithm in common with us; it offered aes128-cbc,3des-cbc; old_algorithms",
    );

    let board = Board::with_puzzle(&format!("{SSH}old_algorithms = true"));
    let daemon = board.start();
    openssh(&board, &daemon, &words).as_guest();
}

#[test]
fn a_public_key_lets_in_a_name_with_no_account_and_no_other() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    daemon.call().sign_up("Comet");
    let key = Arc::new(
        russh::keys::load_secret_key(board.path("ssh/ssh_host_ed25519_key"), None).unwrap(),
    );
    for (name, expected) in [("new", true), ("guest", true), ("Comet", false)] {
        let Client {
            mut handle,
            runtime,
        } = Client::connect(&daemon);
        let key = russh::keys::PrivateKeyWithHashAlg::new(key.clone(), None);
        let outcome = runtime.block_on(handle.authenticate_publickey(name, key));
        assert_eq!(outcome.unwrap().success(), expected, "{name}");
    }
}

#[test]
#[ignore = "needs putty-tools"]
fn plink_checks_the_announced_key_signs_up_and_finishes_a_round() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    let mut plink = board.program("plink");
    plink.env("HOME", board.path(""));
    plink.args([
        "-ssh",
        "-no-antispoof",
        "-P",
        &daemon.address("SSH").port().to_string(),
    ]);
    plink.args(["-hostkey", &fingerprints(&daemon)[0], "Comet@127.0.0.1"]);
    sign_up_win_and_leave(&board, &mut Caller::on_pty(plink));
}

/// Runs Python with `line` as a paramiko connection, and returns what it prints.
fn paramiko(board: &Board, daemon: &Daemon, script: &str) -> String {
    let port = daemon.address("SSH").port();
    let script = format!(
        "import paramiko\nline = paramiko.Transport(('127.0.0.1', {port}))\n\
         line.auth_timeout = 60\nline.start_client()\n{script}"
    );
    // Debian's package is installed for Debian's Python, which may not be the first on PATH.
    let mut python = board.program("/usr/bin/python3");
    let output = python.args(["-c", &script]).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{complaint}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs python3-paramiko"]
fn paramikos_second_try_is_ended_with_a_reason() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    daemon.call().sign_up("Comet");
    for first_try in [
        "auth_password('Comet', 'wrong')",
        "auth_publickey('Comet', paramiko.ECDSAKey.generate())",
    ] {
        let script = format!(
            "import contextlib, logging, sys
logging.basicConfig(stream=sys.stdout, level=logging.INFO)
with contextlib.suppress(paramiko.AuthenticationException): line.{first_try}
with contextlib.suppress(paramiko.AuthenticationException): line.auth_password('Comet', '{PASSWORD}')"
        );
        let log = paramiko(&board, &daemon, &script);
        assert!(log.contains("connect anew for each try"), "{log}");
    }
}

#[test]
#[ignore = "needs python3-paramiko"]
fn packets_that_ask_to_be_ignored_count_as_a_flood() {
    let board = Board::with_puzzle(SSH);
    let daemon = board.start();
    let script = "line.auth_none('guest')
channel = line.open_session()
channel.settimeout(60)
channel.invoke_shell()
channel.recv(1)
for _ in range(300): line.send_ignore(1000)
print(channel.makefile('rb').read())";
    let shown = paramiko(&board, &daemon, script);
    assert!(shown.contains("Too much input"), "{shown}");
}
