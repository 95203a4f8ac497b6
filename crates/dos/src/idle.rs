//! Telling a program that waits from one that works.
//!
//! A door at a prompt asks for input and for the time in an endless loop, and need never say
//! that it is idle. So each fruitless question is charged to an allowance, and when that is
//! spent the machine rests until the next tick. A waiting program thus runs at about the speed
//! of the first PC, which keeps its clocks and animations going, and any sign of progress gives
//! it full speed again.

/// What a program may spend after it last made progress, in instructions.
const FIRST_ALLOWANCE: u64 = 256_000;
/// The allowance halves with each rest, down to this.
const LEAST_ALLOWANCE: u64 = 8_000;
/// With the sysop watching, speed matters more than cost: set-up programs look at the keyboard
/// all the while that they work.
const LEAST_WHEN_ATTENDED: u64 = 128_000;
/// A program that runs this long between two questions is computing.
const LONGEST_GAP: u64 = 20_000;
/// These are what calls cost the host, as the instructions that it could have run instead.
const POLL: u64 = 60;
const FILE_CALL: u64 = 500;
/// A program that says it is idle is soon believed.
const YIELD: u64 = 3_000;
const REMEMBERED: usize = 64;

pub struct Idle {
    least: u64,
    spent: u64,
    rests: u32,
    last_poll: u64,
    exhausted: bool,
    /// The places in files that were last read or written.
    places: Vec<u64>,
}

impl Idle {
    pub fn new(attended: bool) -> Self {
        Self {
            least: if attended {
                LEAST_WHEN_ATTENDED
            } else {
                LEAST_ALLOWANCE
            },
            spent: 0,
            rests: 0,
            last_poll: 0,
            exhausted: false,
            places: Vec::new(),
        }
    }

    /// The program asked for input or the time, after running `instructions` in all.
    pub fn poll(&mut self, instructions: u64) {
        let gap = instructions - std::mem::replace(&mut self.last_poll, instructions);
        if gap > LONGEST_GAP {
            return self.progress();
        }
        self.spent += gap + POLL;
        self.exhausted = self.spent >= (FIRST_ALLOWANCE >> self.rests).max(self.least);
    }

    /// The program offered its time to other tasks.
    pub fn give_way(&mut self, instructions: u64) {
        self.spent += YIELD;
        self.poll(instructions);
    }

    pub fn progress(&mut self) {
        (self.spent, self.rests, self.exhausted) = (0, 0, false);
    }

    pub fn file_call(&mut self) {
        self.spent += FILE_CALL;
    }

    /// The program read or wrote a place in a file. That is progress only if the place is new,
    /// since a waiting door often watches a file for word from other nodes.
    pub fn transfer(&mut self, place: u64) {
        if !self.places.contains(&place) {
            if self.places.len() == REMEMBERED {
                self.places.remove(0);
            }
            self.places.push(place);
            self.progress();
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    pub fn rest(&mut self) {
        (self.spent, self.exhausted) = (0, false);
        self.rests = (self.rests + 1).min(16);
    }
}
