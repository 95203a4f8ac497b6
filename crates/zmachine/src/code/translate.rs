//! The steps for each opcode.

use super::builder::Builder;
use super::decode::{Branch, Instruction, MAX_OPERANDS, Operand, Target};
use super::inline::LONGEST_HOST;
use super::step::{Arms, Call, CallSite, Compare, Compute, Rare, Span, Step, Test, Value};
use crate::memory::has_register;
use crate::objects::Relative;
use crate::opcode::Opcode;
use crate::stack::{Destination, Link};

type Operands = [Value; MAX_OPERANDS];

/// A step that tests, and whether it says yes when the instruction's own test does. Its arms are
/// filled in later.
type Condition = (Step, bool);

fn compare(step: fn(Compare) -> Step, a: Value, b: Value) -> Condition {
    let arms = Arms::default();
    (step(Compare { a, b, arms }), true)
}

fn within(value: Value, first: u16, last: u16) -> Step {
    let (span, arms) = (Span::of(value, first, last), Arms::default());
    Step::IfWithin(value.register, Test { span, arms })
}

pub fn equal(a: Value, b: Value) -> Condition {
    match (a.as_constant(), b.as_constant()) {
        (_, Some(b)) => (within(a, b, b), true),
        (Some(a), _) => (within(b, a, a), true),
        _ => compare(Step::IfEqual, a, b),
    }
}

fn not_zero(value: Value) -> Condition {
    (within(value, 0, 0), false)
}

pub fn less(a: Value, b: Value) -> Condition {
    match (a.as_constant(), b.as_constant()) {
        (_, Some(b)) => (within(a, b, i16::MAX as u16), false),
        (Some(a), _) => (within(b, i16::MIN as u16, a), false),
        _ => compare(Step::IfLess, a, b),
    }
}

impl Builder<'_> {
    pub fn translate(&mut self, instruction: &Instruction) {
        self.start_instruction(instruction.address);
        let mut operands = Operands::default();
        for (value, &operand) in operands.iter_mut().zip(instruction.operands.iter()) {
            *value = self.operand(operand);
        }
        if self.traces.cover(instruction.spec.opcode) {
            let index = self.describe(instruction, operands);
            self.emit(Step::Trace(index));
        }
        if !instruction.spec.names_variable() {
            self.ordinary(instruction, operands);
        } else if let Some(&Operand::Constant(variable)) = instruction.operands.first() {
            self.on_variable(instruction, variable as u8, operands[1]);
        } else {
            self.rare(instruction, operands);
        }
    }

    fn ordinary(&mut self, instruction: &Instruction, operands: Operands) {
        use Opcode::*;
        let [a, b, c, ..] = operands;
        let store = instruction.store.unwrap_or_default();
        match (instruction.spec.opcode, b.as_constant()) {
            (Add, Some(constant)) => self.write(store, a.offset(constant)),
            (Sub, Some(constant)) => self.write(store, a.offset(constant.wrapping_neg())),
            (Add, _) => self.compute(store, a, b, Step::Add),
            (Sub, _) => self.compute(store, a, b, Step::Sub),
            (Mul, _) => self.compute(store, a, b, Step::Mul),
            (Div, Some(by @ ..0x8000)) if by.is_power_of_two() => {
                self.compute(store, a, Value::constant(by.ilog2() as u16), Step::Halve)
            }
            (Div, _) => self.compute(store, a, b, Step::Div),
            (Mod, _) => self.compute(store, a, b, Step::Mod),
            (And, _) => self.compute(store, a, b, Step::And),
            (Or, _) => self.compute(store, a, b, Step::Or),
            (Not, _) => self.compute(store, Value::constant(0xffff), a, Step::Sub),
            (LogShift, _) => self.compute(store, a, b, Step::LogShift),
            (ArtShift, _) => self.compute(store, a, b, Step::ArtShift),

            (Loadw, _) => self.compute(store, a, b, Step::LoadWord),
            (Loadb, _) => self.compute(store, a, b, Step::LoadByte),
            (Storew, _) => self.emit(Step::StoreWord(a, b, c)),
            (Storeb, _) => self.emit(Step::StoreByte(a, b, c)),
            (Push, _) => self.write(0, a),
            (Pop, _) => _ = self.read(0),

            (GetParent, _) => self.relative(instruction, Relative::Parent, a),
            (GetSibling, _) => self.relative(instruction, Relative::Sibling, a),
            (GetChild, _) => self.relative(instruction, Relative::Child, a),
            (SetAttr, _) => self.emit(Step::SetAttribute(true, a, b)),
            (ClearAttr, _) => self.emit(Step::SetAttribute(false, a, b)),
            (InsertObj, _) => self.emit(Step::Insert(a, b)),
            (RemoveObj, _) => self.emit(Step::Remove(a)),
            (GetProp, _) => self.compute(store, a, b, Step::Property),
            (GetPropAddr, _) => self.compute(store, a, b, Step::PropertyAddress),
            (GetNextProp, _) => self.compute(store, a, b, Step::NextProperty),
            (GetPropLen, _) => _ = self.produce(store, |to| Step::PropertyLength(a, to)),
            (PutProp, _) => self.emit(Step::PutProperty(a, b, c)),

            (Je, _) => self.equal_to_any(instruction, &operands[..instruction.operands.len()]),
            (Jz, _) => self.branch(instruction, equal(a, Value::default())),
            (Jl, _) => self.branch(instruction, less(a, b)),
            (Jg, _) => self.branch(instruction, less(b, a)),
            (Test, _) => self.branch(instruction, compare(Step::IfBits, a, b)),
            (TestAttr, _) => self.branch(instruction, compare(Step::IfAttribute, a, b)),
            (Jin, _) => self.branch(instruction, compare(Step::IfInside, a, b)),
            (CheckArgCount, _) => self.branch(instruction, compare(Step::IfArgument, a, b)),
            (Jump, _) if let Some(target) = instruction.target() => {
                self.jump(Step::Jump(0), true, target)
            }

            (Call, _) => self.call(instruction, operands),
            (Ret, _) => self.return_value(a),
            (Rtrue, _) => self.return_value(Value::constant(1)),
            (Rfalse, _) => self.return_value(Value::constant(0)),
            (RetPopped, _) => {
                let value = self.read(0);
                self.return_value(value);
            }
            (Nop, _) => {}
            _ => self.rare(instruction, operands),
        }
    }

    /// The opcodes that name a variable. They use the top of the stack in place, which comes
    /// to the same as a pop and a push.
    fn on_variable(&mut self, instruction: &Instruction, variable: u8, operand: Value) {
        match instruction.spec.opcode {
            Opcode::Load => {
                let value = self.read(variable);
                if variable == 0 {
                    self.write(0, value);
                }
                self.write(instruction.store.unwrap_or_default(), value);
            }
            Opcode::Store | Opcode::Pull => {
                let pulls = instruction.spec.opcode == Opcode::Pull;
                let value = if pulls { self.read(0) } else { operand };
                if variable == 0 {
                    self.read(0);
                }
                self.write(variable, value);
            }
            _ => self.count(instruction, variable, operand),
        }
    }

    /// `inc`, `dec`, `inc_chk` and `dec_chk`.
    fn count(&mut self, instruction: &Instruction, variable: u8, mut limit: Value) {
        let up = matches!(instruction.spec.opcode, Opcode::Inc | Opcode::IncChk);
        let in_register = has_register(variable);
        // The limit is the value from before the count, even if it is the same variable.
        if in_register && limit.register == variable {
            limit = self.copy(limit);
        }
        let mut new = self.read(variable).offset(if up { 1 } else { 0xffff });
        self.write(variable, new);
        if in_register {
            new = Value::register(variable);
        }
        let (a, b) = if up { (limit, new) } else { (new, limit) };
        self.branch(instruction, less(a, b));
    }

    /// Emits a step that leaves its result in a register, and stores that in `variable`.
    fn produce(&mut self, variable: u8, step: impl FnOnce(u8) -> Step) -> Value {
        let to = self.destination(variable);
        self.emit(step(to));
        self.write(variable, Value::register(to));
        Value::register(to)
    }

    fn compute(&mut self, variable: u8, a: Value, b: Value, step: fn(Compute) -> Step) {
        self.produce(variable, |to| step(Compute { a, b, to }));
    }

    fn relative(&mut self, instruction: &Instruction, relative: Relative, object: Value) {
        let store = instruction.store.unwrap_or_default();
        let a = self.produce(store, |to| Step::Relative(relative, object, to));
        self.branch(instruction, not_zero(a));
    }

    /// Takes the instruction's branch, if it has one, on the outcome of a test.
    fn branch(&mut self, instruction: &Instruction, (step, agrees): Condition) {
        if let Some(Branch { when, target }) = instruction.branch {
            self.jump(step, when == agrees, target);
        }
    }

    fn equal_to_any(&mut self, instruction: &Instruction, operands: &[Value]) {
        let (Some(Branch { when, target }), &[a, ref others @ .., last]) =
            (instruction.branch, operands)
        else {
            // With nothing to compare, the test fails.
            return self.branch(instruction, not_zero(Value::default()));
        };
        self.flush();
        let after = self.next_index() + others.len() as u16 + 1;
        for &b in others {
            let (step, agrees) = equal(a, b);
            if when {
                self.jump(step, agrees, target);
            } else {
                // One match settles it, so the remaining tests are skipped.
                self.test(step, agrees, after);
            }
        }
        self.branch(instruction, equal(a, last));
    }

    fn call(&mut self, instruction: &Instruction, operands: Operands) {
        self.flush();
        let result = self.destination(instruction.store.unwrap_or_default());
        let given = operands
            .get(1..instruction.operands.len())
            .unwrap_or_default();
        let callee = (operands[0].as_constant())
            .filter(|_| self.next_index() < LONGEST_HOST)
            .and_then(|packed| self.translation?.inline(packed));
        if !callee.is_some_and(|callee| self.inline(callee, given, result)) {
            self.real_call(instruction, operands, result);
        }
        if let Some(variable) = instruction.store {
            self.write(variable, Value::register(result));
        }
    }

    fn real_call(&mut self, instruction: &Instruction, operands: Operands, result_register: u8) {
        let [routine, arguments @ ..] = operands;
        let store = instruction.store;
        let link = Link {
            return_address: instruction.next,
            destination: store.map_or(Destination::Discard, Destination::Store),
            argument_count: instruction.operands.len().saturating_sub(1) as u8,
            result_register,
            resume: self.translation.map_or(0, |_| self.next_index() + 1),
        };
        let call = Call {
            routine,
            arguments: std::array::from_fn(|index| arguments[index]),
            result_register,
            site: self.routine.calls.len() as u16,
        };
        let site = CallSite { arguments, link };
        self.emit(match site.is_short() && routine.as_constant().is_some() {
            true => Step::PlainCall(call),
            false => Step::Call(call),
        });
        self.routine.calls.push(site);
    }

    fn return_value(&mut self, value: Value) {
        self.forget_stack();
        self.emit(Step::Return(value));
    }

    fn rare(&mut self, instruction: &Instruction, operands: Operands) {
        self.flush();
        let index = self.describe(instruction, operands);
        self.emit(Step::Rare(index));
    }

    fn describe(&mut self, instruction: &Instruction, operands: Operands) -> u16 {
        // These can end at the same address, and yet in another call of the routine.
        let restores = [Opcode::Restore, Opcode::RestoreUndo].contains(&instruction.spec.opcode);
        let changes_frame = restores || matches!(instruction.target(), Some(Target::Return(_)));
        self.routine.rares.push(Rare {
            spec: instruction.spec,
            operands,
            count: instruction.operands.len() as u8,
            trailer: instruction.trailer,
            next: (instruction.falls_through() && !changes_frame).then_some(instruction.next),
        });
        self.routine.rares.len() as u16 - 1
    }
}
