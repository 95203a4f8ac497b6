//! The steps that instructions are translated into.
//!
//! Steps work on registers (see [`crate::memory`]), so that they never have to ask what kind
//! an operand is.

use super::decode::MAX_OPERANDS;
use crate::objects::Relative;
use crate::opcode::Spec;
use crate::stack::Link;

/// An operand: a register plus a constant. Register 0 always holds 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub register: u8,
    pub plus: u16,
}

impl Value {
    pub fn constant(plus: u16) -> Self {
        Self { register: 0, plus }
    }

    pub fn register(register: u8) -> Self {
        Self { register, plus: 0 }
    }

    pub fn as_constant(self) -> Option<u16> {
        (self.register == 0).then_some(self.plus)
    }

    pub fn offset(self, by: u16) -> Self {
        let plus = self.plus.wrapping_add(by);
        Self { plus, ..self }
    }
}

/// Two operands, and the register for the result.
#[derive(Clone, Copy, Debug)]
pub struct Compute {
    pub a: Value,
    pub b: Value,
    pub to: u8,
}

/// Two operands, and the index of the step to go to.
#[derive(Clone, Copy, Debug)]
pub struct Compare {
    pub a: Value,
    pub b: Value,
    pub target: u16,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8, align(16))]
pub enum Step {
    Move(Value, u8),
    /// Writes a global's register, and the word of memory at this address that it mirrors.
    SetGlobal(Value, u8, u16),
    Push(Value),
    Pop(u8),

    Add(Compute),
    Sub(Compute),
    Mul(Compute),
    Div(Compute),
    Mod(Compute),
    And(Compute),
    Or(Compute),
    LogShift(Compute),
    ArtShift(Compute),

    LoadWord(Compute),
    LoadByte(Compute),
    StoreWord(Value, Value, Value),
    StoreByte(Value, Value, Value),

    Relative(Relative, Value, u8),
    SetAttribute(bool, Value, Value),
    Insert(Value, Value),
    Remove(Value),
    Property(Compute),
    PropertyAddress(Compute),
    PropertyLength(Value, u8),
    NextProperty(Compute),
    PutProperty(Value, Value, Value),

    Jump(u16),
    IfEqual(Compare),
    IfUnequal(Compare),
    IfLess(Compare),
    IfNotLess(Compare),
    /// This and the next three jump when their test comes out as the flag says.
    IfBits(bool, Compare),
    IfAttribute(bool, Compare),
    IfInside(bool, Compare),
    IfArgument(bool, Compare),

    /// Calls a packed address, as the routine's call site of this index says.
    Call(Value, u16),
    Return(Value),
    /// Performs the routine's rare instruction of this index.
    Rare(u16),
    /// Reports the rare instruction of this index, which the next step carries out.
    Trace(u16),
    /// Goes on at an address for which the routine has no steps.
    Leave(u32),
}

impl Step {
    /// The index that this step may jump to.
    pub fn target_mut(&mut self) -> Option<&mut u16> {
        match self {
            Self::Jump(target) => Some(target),
            Self::IfEqual(compare)
            | Self::IfUnequal(compare)
            | Self::IfLess(compare)
            | Self::IfNotLess(compare)
            | Self::IfBits(_, compare)
            | Self::IfAttribute(_, compare)
            | Self::IfInside(_, compare)
            | Self::IfArgument(_, compare) => Some(&mut compare.target),
            _ => None,
        }
    }

    /// The step that jumps just when this one does not.
    pub fn inverted(self) -> Option<Self> {
        Some(match self {
            Self::IfEqual(compare) => Self::IfUnequal(compare),
            Self::IfUnequal(compare) => Self::IfEqual(compare),
            Self::IfLess(compare) => Self::IfNotLess(compare),
            Self::IfNotLess(compare) => Self::IfLess(compare),
            Self::IfBits(when, compare) => Self::IfBits(!when, compare),
            Self::IfAttribute(when, compare) => Self::IfAttribute(!when, compare),
            Self::IfInside(when, compare) => Self::IfInside(!when, compare),
            Self::IfArgument(when, compare) => Self::IfArgument(!when, compare),
            _ => return None,
        })
    }
}

/// What a call needs beyond its routine.
#[derive(Debug)]
pub struct CallSite {
    pub arguments: [Value; MAX_OPERANDS - 1],
    /// Where each goes: to a local, or to a temporary if the story gave no such argument.
    pub registers: [u8; MAX_OPERANDS - 1],
    pub link: Link,
}

/// An instruction that has no steps of its own.
#[derive(Debug)]
pub struct Rare {
    pub spec: &'static Spec,
    pub operands: [Value; MAX_OPERANDS],
    pub count: u8,
    /// The address just after the operands.
    pub trailer: u32,
    /// If the instruction ends at this address, the next step follows on.
    pub next: Option<u32>,
}
