//! The daemon's threads: how many serve its callers, and which give way to them.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Board, Daemon, eventually};

/// The niceness of each thread, by its name.
fn niceness(daemon: &Daemon) -> BTreeMap<String, i32> {
    let threads = fs::read_dir(format!("/proc/{}/task", daemon.pid())).unwrap();
    let read = |thread: fs::DirEntry| {
        let stat = fs::read_to_string(thread.path().join("stat")).ok()?;
        let (name, fields) = stat.split_once('(')?.1.rsplit_once(')')?;
        let niceness = fields.split_whitespace().nth(16)?.parse().ok()?;
        Some((name.to_owned(), niceness))
    };
    threads.flatten().filter_map(read).collect()
}

#[test]
fn only_the_threads_of_slow_work_have_a_lower_priority() {
    let board = Board::new();
    let daemon = board.start();
    let own = niceness(&daemon)["doorsrv"];
    let lower = (own + 10).min(19);
    let slow = ["writer", "ranks", "pages", "passwords"];
    eventually("each slow thread gives way", || {
        let threads = niceness(&daemon);
        slow.iter().all(|&name| threads.get(name) == Some(&lower))
    });
    let mut threads = niceness(&daemon);
    threads.retain(|name, _| !slow.contains(&name.as_str()));
    assert!(threads.values().all(|&other| other == own), "{threads:?}");
}

#[test]
fn a_number_of_threads_that_will_not_do_is_refused_plainly_and_an_empty_one_is_the_default() {
    let mut board = Board::new();
    for wrong in ["two", "0", "-1", "100000"] {
        board.set_env("TOKIO_WORKER_THREADS", wrong);
        let output = board.run(&["serve", "--listen", "127.0.0.1:0"]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{said}");
        let fix = "TOKIO_WORKER_THREADS takes a number from 1 to 256";
        assert!(said.contains(wrong) && said.contains(fix), "{said}");
    }
    for right in ["", " 3 "] {
        board.set_env("TOKIO_WORKER_THREADS", right);
        board.start().call().sign_up(&format!("Owl{}", right.len()));
    }
}
