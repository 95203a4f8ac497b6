//! A host that records what the machine does.

use std::collections::VecDeque;

use doorsrv_zmachine::{
    Cause, Flow, Key, LineRequest, Machine, Op, Options, Printed, Request, Screen, Window,
    assembler,
};

pub const VERSIONS: std::ops::RangeInclusive<u8> = 1..=8;

#[derive(Default)]
pub struct Recorder {
    pub text: String,
    pub transcript: String,
    /// All but `Reset` and `Flush`.
    pub ops: Vec<Op>,
    pub resets: usize,
    /// What to answer after each of the next new lines.
    pub after_lines: VecDeque<Flow>,
    /// What to answer in place of carrying out each of the next recorded operations.
    pub before_ops: VecDeque<Flow>,
}

impl Screen for Recorder {
    fn print(&mut self, text: &str) -> Printed {
        if let Some(end) = text.find('\n')
            && let Some(flow) = self.after_lines.pop_front()
        {
            self.text.push_str(&text[..=end]);
            return Printed::Until(end + 1, flow);
        }
        self.text.push_str(text);
        Printed::All
    }

    fn apply(&mut self, op: &Op) -> Flow {
        match op {
            Op::Reset => self.resets += 1,
            Op::Flush => {}
            _ => match self.before_ops.pop_front() {
                Some(flow) => return flow,
                None => self.ops.push(op.clone()),
            },
        }
        Flow::Continue
    }

    fn cursor(&self) -> (u16, u16) {
        (7, 9)
    }

    /// Every window is 12 wide, with margins of 1 and attributes 5.
    fn window_property(&self, _: Window, property: u16) -> u16 {
        match property {
            3 => 12,
            6 | 7 => 1,
            14 => 5,
            _ => 0,
        }
    }

    fn transcribe(&mut self, text: &str) {
        self.transcript.push_str(text);
    }
}

pub struct Game {
    pub machine: Machine,
    pub screen: Recorder,
}

impl Game {
    pub fn new(version: u8, source: &str) -> Self {
        Self::with(version, source, Options::default())
    }

    pub fn with(version: u8, source: &str, options: Options) -> Self {
        Self::of(Machine::new(
            assembler::story(version, &expand(version, source)),
            options,
        ))
    }

    pub fn of(machine: Machine) -> Self {
        Self {
            machine,
            screen: Recorder::default(),
        }
    }

    /// Runs in slices of `budget` until the machine wants something.
    pub fn run_in(&mut self, budget: u32) -> Request {
        let mut requests = (0..1_000_000).map(|_| self.machine.run(budget, &mut self.screen));
        requests
            .find(|request| *request != Request::SliceUsed)
            .expect("the story never stops")
    }

    pub fn run(&mut self) -> Request {
        self.run_in(10_000)
    }

    /// What has been printed since the last call.
    pub fn printed(&mut self) -> String {
        std::mem::take(&mut self.screen.text).trim_end().to_owned()
    }

    /// Runs to the end, and returns what was printed.
    pub fn finish(&mut self) -> String {
        assert_eq!(self.run(), Request::Quit, "after {:?}", self.screen.text);
        self.printed()
    }

    pub fn prompt(&mut self) -> LineRequest {
        match self.run() {
            Request::Line(request) => request,
            other => panic!("{other:?} is not a prompt"),
        }
    }

    /// Runs to a prompt and answers it.
    pub fn enter(&mut self, line: &str) {
        self.prompt();
        self.machine.enter_line(line, Key::Enter);
    }

    pub fn fault(&mut self) -> Cause {
        match self.run() {
            Request::Fault(fault) => fault.cause,
            other => panic!("{other:?} is not a fault"),
        }
    }
}

/// Adds three instructions to the assembler's: `show` prints numbers, each with a space, `read`
/// is the version's own, and `check` prints `y` or `n` for a branching instruction.
pub fn expand(version: u8, source: &str) -> String {
    let line = |(n, line): (usize, &str)| match line.trim().split_once(' ') {
        Some(("show", values)) => values
            .split(' ')
            .map(|value| format!("print_num {value}\nprint_char 32\n"))
            .collect(),
        Some(("read", operands)) if version <= 4 => format!("sread {operands}\n"),
        Some(("read", operands)) => format!("aread {operands} -> sp\nje sp 0 ?on{n}\non{n}:\n"),
        Some(("check", test)) => {
            format!("{test} ?yes{n}\nprint \"n\"\njump on{n}\nyes{n}:\nprint \"y\"\non{n}:\n")
        }
        _ => format!("{line}\n"),
    };
    source.lines().enumerate().map(line).collect()
}

/// What a story prints. It has to be the same however the story is sliced, and whether its
/// routines are translated whole or, in dynamic memory, an instruction at a time.
pub fn output(version: u8, source: &str) -> String {
    let whole = Game::new(version, source).finish();
    let mut sliced = Game::new(version, source);
    assert_eq!(sliced.run_in(1), Request::Quit);
    assert_eq!(sliced.printed(), whole, "in small slices");
    let dynamic = Game::new(version, &source.replace(".routine", ".dynamic")).finish();
    assert_eq!(dynamic, whole, "in dynamic memory");
    whole
}

/// Checks what a story prints in each of `versions`.
pub fn prints(versions: impl IntoIterator<Item = u8>, source: &str, expected: &str) {
    for version in versions {
        assert_eq!(output(version, source), expected, "in version {version}");
    }
}
