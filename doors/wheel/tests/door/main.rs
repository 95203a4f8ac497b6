//! The door as a caller meets it, through a terminal emulator.

mod bonus;
mod keys;
mod looks;
mod practice;
mod ranked;
mod solving;
mod three;
mod windows;

use std::sync::Arc;
use std::time::Duration;

use doorsrv_wheel::{BUILT_IN, DOOR};
use kit::MemoryFolder;
use kit::testing::{MemoryHost, TestCaller, enter_with_window};
use kit::{Door, Look, PlayerKind, Setup, Size};

/// Seeds whose first spin stops on these wedges.
const CASH_700: u64 = 1;
const BANKRUPT: u64 = 2;
const TIME: u64 = 16;

/// The door with one player's host.
struct Bbs {
    door: Arc<dyn Door>,
    host: Arc<MemoryHost>,
}

impl Bbs {
    fn new(kind: PlayerKind, list: &str, settings: &[(&'static str, i64)]) -> Self {
        let mut setup = Setup::new(MemoryFolder::with(&[("puzzles.txt", list.as_bytes())]));
        setup.values = settings.to_vec();
        let door = (BUILT_IN.load)(&mut setup);
        let host = MemoryHost::new(&DOOR, kind);
        host.state().deck = door.deck();
        Self { door, host }
    }

    /// A ranked player, to whom every round deals `phrase`.
    fn dealing(phrase: &str) -> Self {
        Self::new(PlayerKind::Caller, &format!("{phrase};Saying"), &[])
    }

    async fn call(&self, look: Look) -> TestCaller {
        self.call_in(look, Size::STANDARD).await
    }

    async fn call_in(&self, look: Look, window: Size) -> TestCaller {
        let (door, host) = (self.door.clone(), self.host.clone());
        let (mut caller, _) = enter_with_window(door, host, look, window, DOOR.theme);
        caller.expect("Top Scores").await;
        caller
    }

    /// A colour caller who has pressed Enter on the title page.
    async fn start(&self, seed: u64) -> TestCaller {
        self.host.state().seed = seed;
        let mut caller = self.call(Look::ANSI).await;
        caller.send("\r").await;
        caller
    }

    fn points(&self) -> Vec<i64> {
        let state = self.host.state();
        state.scores.iter().map(|score| score.points).collect()
    }

    async fn reminder(&self) -> Option<String> {
        self.door.reminder(&*self.host).await
    }

    fn set_clock(&self, moment: &str) {
        self.host.state().now = moment.parse().unwrap();
    }
}

async fn hang_up(caller: TestCaller) {
    drop(caller);
    tokio::time::sleep(Duration::from_secs(5)).await;
}

/// The puzzle's tiles, with a space between words and between rows.
fn tiles(caller: &TestCaller) -> String {
    let row = |y| {
        (0..18)
            .map(move |tile| caller.cell(6 + 4 * tile, y).ch())
            .chain([' '])
    };
    let tiles: String = [2, 5, 8].into_iter().flat_map(row).collect();
    tiles.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Fourteen puzzles in the categories `Slot 0` to `Slot 13`, and then `more`.
fn week_of_puzzles(more: &str) -> String {
    let week: String = (0..14)
        .map(|slot| format!("CARD {slot};Slot {slot}\n"))
        .collect();
    week + more
}
