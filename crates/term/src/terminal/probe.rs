//! Finding out what a terminal is, in one round trip.

use std::time::Duration;

use tokio::time::Instant;

use super::pacer::Pacer;
use super::{Ended, Session};
use crate::{Charset, Display, Look, Size};

/// Go to the far corner and report; print one UTF-8 character and report; clean up.
const PROBE: &[u8] = b"\x1b[255B\x1b[255C\x1b[6n\r\xe2\x94\x80\x1b[6n\x1b[2J\x1b[H";
/// How far the probe moves each way.
const FARTHEST: usize = 255;
const PATIENCE: Duration = Duration::from_secs(2);

const BBS_NAMES: [&str; 6] = ["ansi", "pcansi", "pc-ansi", "qansi", "scoansi", "syncterm"];
const UNIX_NAMES: [&str; 7] = [
    "xterm",
    "screen",
    "tmux",
    "linux",
    "rxvt",
    "putty",
    "alacritty",
];

/// What a probe found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// The terminal answered, so it is no port scanner.
    Answered(Look),
    /// It did not answer, but its name is a known one.
    Named(Look),
    Silent,
}

impl Session {
    /// Asks the terminal what it is, and takes its size. Keys typed meanwhile are kept.
    pub async fn probe(&mut self) -> Result<Probe, Ended> {
        self.output.bytes.extend_from_slice(PROBE);
        self.reports = Some(Vec::new());
        let began = Instant::now();
        self.wait_until(began + PATIENCE, |term| {
            let reports = term.reports.as_ref();
            reports.is_some_and(|reports| reports.len() >= 2)
        })
        .await?;
        let reports = self.reports.take().unwrap_or_default();
        self.redraw = false;

        let named = self.name.as_deref().and_then(look_by_name);
        let Some(&(rows, columns)) = reports.first() else {
            return Ok(named.map_or(Probe::Silent, Probe::Named));
        };
        // One that does not stop at its edge, such as VTX, keeps the size that it gave before.
        let stopped = |reported, known| if reported > FARTHEST { known } else { reported };
        let (columns, rows) = (
            stopped(columns, self.size().width),
            stopped(rows, self.size().height),
        );
        // A terminal that ignores the moves reports a corner too near to be its size.
        if let Some(size) = Size::reported(columns, rows).filter(|_| columns >= 20 && rows >= 5) {
            self.set_size(size);
        }
        let charset = match reports.get(1) {
            Some((_, 2)) => Charset::Utf8,
            Some((_, 4)) => Charset::Cp437,
            _ => named.unwrap_or(Look::ANSI).charset,
        };
        if reports.len() >= 2 {
            self.pacer = Some(Pacer::new(began.elapsed(), Instant::now()));
        }
        Ok(Probe::Answered(Look::new(Display::Color, charset)))
    }
}

fn look_by_name(name: &str) -> Option<Look> {
    let among = |names: &[&str]| names.iter().any(|known| name.starts_with(known));
    if among(&BBS_NAMES) {
        Some(Look::ANSI)
    } else if among(&UNIX_NAMES) {
        Some(Look::new(Display::Color, Charset::Utf8))
    } else {
        name.starts_with("vt")
            .then_some(Look::new(Display::Mono, Charset::Ascii))
    }
}
