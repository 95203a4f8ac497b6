//! Telling a program that waits from one that works.
//!
//! A door at a prompt asks for input and for the time in an endless loop, and need never say
//! that it is idle. So each fruitless question is charged to an allowance, and when that is
//! spent the machine rests until the next tick. A waiting program thus runs at about the speed
//! of the first PC, which keeps its clocks and animations going, and any sign of progress gives
//! it full speed again.
//!
//! A program that computes may ask too, to see whether the caller is still there. It does far more
//! between two questions, and never comes back to a state that it was in before.

/// What a program may spend after it last made progress, in instructions.
const FIRST_ALLOWANCE: u64 = 256_000;
/// The allowance halves with each rest, down to this.
const LEAST_ALLOWANCE: u64 = 8_000;
/// With the sysop watching, speed matters more than cost: set-up programs look at the keyboard
/// all the while that they work.
const LEAST_WHEN_ATTENDED: u64 = 128_000;
/// A program that runs this long between two questions is computing.
const LONGEST_GAP: u64 = 20_000;
/// A program that runs this long between questions on average may be computing. Real doors at
/// their prompts run up to 300.
const BUSY_GAP: u64 = 500;
/// A program is computing when it has been in this many states with none repeated. A waiting one
/// also has a few, as the clock moves.
const STATES_OF_PROOF: usize = 8;
/// How long it may then go on without input, output or new file access. There must be a limit,
/// since a waiting door that stirs its random numbers never repeats a state either.
const LONGEST_COMPUTATION: u64 = 250_000_000;
/// These are what calls cost the host, as the instructions that it could have run instead.
const POLL: u64 = 60;
const FILE_CALL: u64 = 500;
/// A program that says it is idle is soon believed.
const YIELD: u64 = 3_000;
/// A millisecond of a program's own pause gives back this much of its allowance.
const PAUSE_CREDIT: u64 = 10_000;
/// After this many such milliseconds with no progress, the program is at a prompt.
const CREDITED_PAUSES: u32 = 3_000;
const REMEMBERED: usize = 64;

pub struct Idle {
    least: u64,
    spent: u64,
    rests: u32,
    pauses: u32,
    last_poll: u64,
    exhausted: bool,
    /// The places in files that were last read or written.
    places: Vec<u64>,
    /// The instructions that have gone into the present allowance.
    ran: u64,
    /// The fewest that a program which computes would have run, with as many questions.
    expected: u64,
    /// The states in which the program has spent an allowance since it last rested.
    states: Vec<u64>,
    /// The instructions for which a changing state has been the only sign of progress.
    computed: u64,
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
            pauses: 0,
            last_poll: 0,
            exhausted: false,
            places: Vec::new(),
            ran: 0,
            expected: 0,
            states: Vec::new(),
            computed: 0,
        }
    }

    /// The program asked for input or the time, after running `instructions` in all.
    pub fn poll(&mut self, instructions: u64) {
        let gap = instructions - std::mem::replace(&mut self.last_poll, instructions);
        if gap > LONGEST_GAP {
            return self.progress();
        }
        self.spent += gap + POLL;
        self.ran += gap;
        self.expected += BUSY_GAP;
        self.exhausted = self.spent >= (FIRST_ALLOWANCE >> self.rests).max(self.least);
    }

    /// The program offered its time to other tasks.
    pub fn give_way(&mut self, instructions: u64) {
        self.spent += YIELD;
        self.expected += YIELD;
        self.poll(instructions);
    }

    /// The program paused for a millisecond. It may be counting such pauses to time a short wait,
    /// as LORD does for the terminal's answer, and rests on top would make that wait far longer.
    pub fn pause(&mut self) {
        if self.pauses < CREDITED_PAUSES {
            self.pauses += 1;
            self.spent = self.spent.saturating_sub(PAUSE_CREDIT);
        }
    }

    pub fn progress(&mut self) {
        self.renew_allowance();
        (self.rests, self.pauses, self.computed) = (0, 0, 0);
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

    /// Whether the program has spent its allowance on waiting. Either way it then gets a new one.
    /// `state` sums up its registers and memory, which takes time, so it is seldom asked for.
    pub fn should_rest(&mut self, state: impl FnOnce() -> u64) -> bool {
        if !self.exhausted {
            return false;
        }
        let may_be_computing = self.ran >= self.expected && self.computed < LONGEST_COMPUTATION;
        let new_state = may_be_computing
            .then(state)
            .filter(|state| !self.states.contains(state));
        if let Some(state) = new_state {
            self.computed += self.ran;
            self.states.insert(0, state);
            self.states.truncate(REMEMBERED);
            if self.states.len() >= STATES_OF_PROOF {
                self.rests = 0;
            }
        } else {
            self.states.clear();
            self.rests = (self.rests + 1).min(16);
        }
        self.renew_allowance();
        new_state.is_none()
    }

    fn renew_allowance(&mut self) {
        (self.spent, self.ran, self.expected, self.exhausted) = (0, 0, 0, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changing_state_alone_does_not_keep_a_program_awake_for_ever() {
        let mut idle = Idle::new(false);
        let first_rest = (0..2 * LONGEST_COMPUTATION)
            .step_by(5_000)
            .find(|&instructions| {
                idle.poll(instructions);
                idle.should_rest(|| instructions)
            });
        assert!(first_rest.is_some_and(|instructions| instructions >= LONGEST_COMPUTATION));
    }
}
