//! Running stories through a pipe, and calling a board that has them.

use std::sync::Arc;
use std::time::Duration;

use doorsrv_fiction::{BUILT_IN, DOOR};
use kit::MemoryFolder;
use kit::testing::{MemoryHost, TestCaller};
use kit::{Door, Ended, Launch, Look, PlayerKind, Setup, Size};
use tokio::task::JoinHandle;
use zmachine::assembler::assemble;

pub const PAGE_UP: &str = "\x1b[5~";
pub const PAGE_DOWN: &str = "\x1b[6~";
pub const EXIT: &str = "\x18";
/// Long enough for a lone Esc to be taken as a key.
const MOMENT: Duration = Duration::from_millis(150);

/// A board with one player. Its story `tale` is number 2 on the menu.
pub struct Board {
    pub folder: Arc<MemoryFolder>,
    pub host: Arc<MemoryHost>,
    pub door: Arc<dyn Door>,
}

impl Board {
    pub fn new(files: &[(&str, &[u8])], settings: &[(&'static str, i64)]) -> Self {
        let folder = MemoryFolder::with(files);
        let mut setup = Setup::new(folder.clone());
        setup.values = settings.to_vec();
        let door = (BUILT_IN.load)(&mut setup);
        let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
        let board = Self { folder, host, door };
        board.set_options("{}");
        board
    }

    /// The same with the options of a new player, who has margins.
    pub fn with_usual_options(self) -> Self {
        self.host.state().values.remove("options");
        self
    }

    pub fn with_tale(version: u8, source: &str) -> Self {
        Self::new(&[("tale.dat", &assemble(version, source))], &[])
    }

    /// Stores the player's options, as JSON. Margins are off unless it says otherwise, so that
    /// a column of the story is that column of the terminal.
    pub fn set_options(&self, json: &str) {
        let mut options: serde_json::Value = serde_json::from_str(json).unwrap();
        options["margins"] = (options["margins"] == true).into();
        let json = options.to_string();
        self.host
            .state()
            .values
            .insert("options".into(), json.into());
    }

    pub fn points(&self) -> Vec<i64> {
        self.host
            .state()
            .scores
            .iter()
            .map(|score| score.points)
            .collect()
    }

    pub fn keys(&self, prefix: &str) -> Vec<String> {
        let state = self.host.state();
        state
            .values
            .keys()
            .filter(|key| key.starts_with(prefix))
            .cloned()
            .collect()
    }

    /// A caller at the title page.
    pub async fn call(&self, look: Look, size: Size) -> Call {
        let (caller, mut term) = TestCaller::with_window(look, size);
        let (door, host) = (self.door.clone(), self.host.clone());
        let visit = tokio::spawn(async move { door.play(&mut term, &*host).await });
        let mut call = Call { caller, visit };
        call.keys("").await;
        call
    }

    /// A caller with a colour terminal of this size, in the story `tale`.
    pub async fn play_sized(&self, width: usize, height: usize) -> Call {
        let mut call = self.call(Look::ANSI, Size { width, height }).await;
        call.keys("2").await;
        call
    }

    pub async fn play(&self) -> Call {
        self.play_sized(80, 24).await
    }

    /// What `play fiction` prints with these words and this input.
    pub fn pipe(&self, words: &str, mut input: &[u8]) -> Result<String, String> {
        let words: Vec<String> = words.split_whitespace().map(String::from).collect();
        match self.door.clone().launch(&words, true)? {
            Launch::Filter(filter) => {
                let mut output = Vec::new();
                filter(&mut input, &mut output)?;
                Ok(String::from_utf8(output).unwrap())
            }
            Launch::Print(text) => Ok(text),
            _ => panic!("a pipe needs no terminal"),
        }
    }
}

/// What a story prints between two pipes, with no start-up lines.
pub fn piped(version: u8, source: &str, flags: &str, input: &str) -> String {
    let board = Board::with_tale(version, source);
    board
        .pipe(&format!("-q {flags} tale.dat"), input.as_bytes())
        .unwrap()
}

pub struct Call {
    pub caller: TestCaller,
    visit: JoinHandle<Result<(), Ended>>,
}

impl Call {
    /// Types, and lets the door come to rest.
    pub async fn keys(&mut self, keys: &str) {
        self.caller.send(text::cp437::encode(keys)).await;
        self.caller.wait(MOMENT).await;
    }

    pub async fn resize(&mut self, width: usize, height: usize) {
        self.caller.resize(Size::new(width, height)).await;
        self.caller.wait(MOMENT).await;
    }

    pub async fn tap(&mut self, text: &str) {
        self.caller.click(text).await;
        self.caller.wait(MOMENT).await;
    }

    pub async fn hang_up(self) -> Result<(), Ended> {
        drop(self.caller);
        self.visit.await.unwrap()
    }

    pub fn rows(&self, rows: std::ops::Range<usize>) -> Vec<String> {
        rows.map(|y| self.caller.row(y)).collect()
    }

    pub fn cursor_row(&self) -> String {
        self.caller.row(self.caller.cursor().1)
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        assert_has(&self.caller.text(), text);
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) {
        assert_lacks(&self.caller.text(), text);
    }
}

#[track_caller]
pub fn assert_has(output: &str, text: &str) {
    assert!(output.contains(text), "no {text:?} in:\n{output}");
}

#[track_caller]
pub fn assert_lacks(output: &str, text: &str) {
    assert!(!output.contains(text), "{text:?} in:\n{output}");
}
