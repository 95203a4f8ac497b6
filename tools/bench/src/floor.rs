//! The floor: a bare tokio server that does only the reads, timers and writes of a game of tt.
//!
//! Any key starts a game. A square then falls a row every 200 ms and follows the arrow keys. It is
//! drawn where tt draws its pieces, so that the same callers play it and time it in the same way.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::Result;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;

use crate::caller::well::{COLUMNS, LEFT, ROWS, TOP};
use crate::process::Server;

/// The same as tt's at level 0.
pub const FALL: Duration = Duration::from_millis(200);

/// Starts this program again, as the floor.
pub async fn start() -> Result<Server> {
    Server::start(Command::new(std::env::current_exe()?).arg("--floor")).await
}

/// Its runtime is set up as the daemon's is, so that doorsrv gets no credit for that.
pub fn run() -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let given = std::env::var("TOKIO_WORKER_THREADS").ok();
    let given = given.and_then(|text| text.trim().parse().ok());
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(given.unwrap_or(cores - 1).max(1))
        .enable_all()
        .event_interval(256)
        .global_queue_interval(4)
        .build()?;
    runtime.block_on(listen())
}

async fn listen() -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    println!("listening on {}", listener.local_addr()?);
    loop {
        tokio::spawn(play(listener.accept().await?.0));
    }
}

async fn play(mut stream: TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (mut input, mut frame) = ([0; 64], Vec::new());
    if stream.read(&mut input).await? == 0 {
        return Ok(());
    }
    let mut falls = tokio::time::interval(FALL);
    let (mut x, mut y) = (COLUMNS / 2, 0);
    loop {
        frame.clear();
        draw(&mut frame, x, y, "    ")?;
        tokio::select! {
            _ = falls.tick() => y = (y + 1) % (ROWS - 1),
            read = stream.read(&mut input) => match input[..read?].last() {
                Some(b'D') => x = x.saturating_sub(1),
                Some(_) => x = (x + 1).min(COLUMNS - 2),
                None => return Ok(()),
            },
        }
        draw(&mut frame, x, y, "█▓█▓")?;
        stream.write_all(&frame).await?;
    }
}

fn draw(frame: &mut Vec<u8>, x: usize, y: usize, row: &str) -> io::Result<()> {
    let (line, column) = (TOP + y + 1, LEFT + 2 * x + 1);
    write!(frame, "\x1b[{line};{column}H{row}\x1b[B\x1b[4D{row}")
}
