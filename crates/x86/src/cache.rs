//! The bounded store of decoded code.
//!
//! A trace is a run of instructions that lie one after another in memory. It may go on past
//! conditional jumps, and ends at anything that always leaves it.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::cpu::Model;
use crate::decode::{self, LONGEST_INSTRUCTION, Role};
use crate::memory::linear;
use crate::op::Op;
use crate::ram::{MEGABYTE, Ram};

/// When this many instructions have been decoded, the cache is emptied and starts again.
const MOST_OPS: usize = 24 * 1024;
/// The number of traces has a bound of its own, since each costs more than an instruction does.
const MOST_TRACES: usize = 6 * 1024;
/// This also bounds the depth of the host's stack in a build that makes no tail calls.
const MOST_OPS_IN_TRACE: usize = 32;
/// A trace of this many instructions ends at its next conditional jump. What follows one is often
/// reached by jumping, and would then be decoded and stored a second time.
const LONG_ENOUGH: usize = 8;
/// No instruction of a trace starts this far into it.
const TRACE_REACH: u32 = 96;
const RECENT: usize = 4096;

#[derive(Clone, Copy, Default)]
struct Trace {
    /// CS in the high half and IP in the low.
    start: u32,
    first_op: u16,
    /// Zero marks an empty slot.
    ops: u8,
    bytes: u8,
}

pub struct Cache {
    model: Model,
    ops: Vec<Op>,
    /// Every trace, by its linear address and its CS.
    traces: BTreeMap<(u32, u16), Trace>,
    /// The last trace that was used at each linear address, modulo the length.
    recent: Box<[Trace; RECENT]>,
}

impl Cache {
    pub fn new() -> Self {
        Self {
            model: Model::I386,
            ops: Vec::with_capacity(MOST_OPS),
            traces: BTreeMap::new(),
            recent: Box::new([Trace::default(); RECENT]),
        }
    }

    /// The same bytes mean different things to different models.
    pub fn decode_for(&mut self, model: Model) {
        if model != self.model {
            self.model = model;
            self.clear();
        }
    }

    /// The instructions from `cs:ip` onward. There is at least one.
    #[inline(always)]
    pub fn trace(&mut self, ram: &mut Ram, cs: u16, ip: u16) -> &[Op] {
        let mut trace = self.recent[linear(cs, ip) as usize % RECENT];
        if trace.start != start(cs, ip) || trace.ops == 0 || ram.code_changed() {
            trace = self.find(ram, cs, ip);
        }
        &self.ops[trace.first_op.into()..][..trace.ops.into()]
    }

    #[cold]
    fn find(&mut self, ram: &mut Ram, cs: u16, ip: u16) -> Trace {
        if ram.code_changed() {
            let changed = ram.take_changed();
            if !ram.a20() {
                // The same bytes may have been run from above the megabyte.
                self.forget(changed.start + MEGABYTE..changed.end + MEGABYTE);
            }
            self.forget(changed);
        }
        let address = linear(cs, ip);
        let trace = match self.traces.get(&(address, cs)) {
            Some(&trace) => trace,
            None => self.decode(ram, cs, ip),
        };
        self.recent[address as usize % RECENT] = trace;
        trace
    }

    fn decode(&mut self, ram: &mut Ram, cs: u16, ip: u16) -> Trace {
        if self.ops.len() + MOST_OPS_IN_TRACE > MOST_OPS || self.traces.len() >= MOST_TRACES {
            self.clear();
        }
        let first_op = self.ops.len();
        let mut bytes = 0;
        for index in 0..MOST_OPS_IN_TRACE {
            let Ok(at) = u16::try_from(u32::from(ip) + bytes) else {
                break;
            };
            let (op, role) = decode::instruction(ram, self.model, cs, at);
            if role == Role::Alone && index > 0 {
                break;
            }
            self.ops.push(op);
            bytes += u32::from(op.length);
            let ends = match role {
                Role::Within => false,
                Role::Fork => index + 1 >= LONG_ENOUGH,
                Role::Last | Role::Alone => true,
            };
            if ends || bytes >= TRACE_REACH {
                break;
            }
        }
        let address = linear(cs, ip);
        ram.watch(address..address + bytes);
        let trace = Trace {
            start: start(cs, ip),
            first_op: first_op as u16,
            ops: (self.ops.len() - first_op) as u8,
            bytes: bytes as u8,
        };
        self.traces.insert((address, cs), trace);
        trace
    }

    /// Drops every trace that was decoded from any of these addresses.
    pub fn forget(&mut self, range: Range<u32>) {
        let earliest = range
            .start
            .saturating_sub(TRACE_REACH + u32::from(LONGEST_INSTRUCTION));
        let stale = self
            .traces
            .extract_if((earliest, 0)..(range.end, 0), |&(address, _), trace| {
                address + u32::from(trace.bytes) > range.start
            });
        for ((address, _), _) in stale {
            self.recent[address as usize % RECENT] = Trace::default();
        }
    }

    /// Bytes stay watched, which costs no more than one needless search when they are written.
    fn clear(&mut self) {
        self.ops.clear();
        self.traces.clear();
        self.recent.fill(Trace::default());
    }
}

#[inline(always)]
fn start(cs: u16, ip: u16) -> u32 {
    u32::from(cs) << 16 | u32::from(ip)
}
