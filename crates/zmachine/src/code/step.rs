//! The steps that instructions are translated into.
//!
//! Steps work on registers (see [`crate::memory`]), so that they never have to ask what kind
//! an operand is.

use super::decode::MAX_OPERANDS;
use crate::objects::Relative;
use crate::opcode::{Opcode, Spec};
use crate::stack::Link;

/// An operand: a register plus a constant. Register 0 always holds 0.
///
/// It is packed so that every step fits in 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed)]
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

/// The indexes of the steps to go to after a test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arms {
    pub yes: u16,
    pub no: u16,
}

/// Two operands, and where to go after comparing them.
#[derive(Clone, Copy, Debug)]
pub struct Compare {
    pub a: Value,
    pub b: Value,
    pub arms: Arms,
}

/// The values from `first` to `first + more`, which wrap round. Any comparison with a constant
/// asks whether a value is among such.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub first: u16,
    pub more: u16,
}

impl Span {
    const ALL: Self = Self {
        first: 0,
        more: u16::MAX,
    };

    /// The contents of its register for which `value` is from `first` to `last`.
    pub fn of(value: Value, first: u16, last: u16) -> Self {
        Self {
            first: first.wrapping_sub(value.plus),
            more: last.wrapping_sub(first),
        }
    }

    #[inline(always)]
    pub fn contains(self, value: u16) -> bool {
        value.wrapping_sub(self.first) <= self.more
    }

    /// All the other values, if there are any.
    fn complement(self) -> Option<Self> {
        Some(Self {
            first: self.first.wrapping_add(self.more).wrapping_add(1),
            more: (u16::MAX - 1).checked_sub(self.more)?,
        })
    }

    /// The values of both, if no gap parts them.
    pub fn union(self, other: Self) -> Option<Self> {
        let extend = |low: Self, high: Self| {
            let distance = high.first.wrapping_sub(low.first);
            let more = low.more.max(distance.saturating_add(high.more));
            (distance <= low.more.saturating_add(1)).then_some(Self { more, ..low })
        };
        extend(self, other).or_else(|| extend(other, self))
    }
}

/// Where to go, by whether a value is in a span.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub span: Span,
    pub arms: Arms,
}

impl Test {
    /// One that always leads to the step of this index.
    pub fn always(to: u16) -> Self {
        let (span, arms) = (Span::ALL, Arms { yes: to, no: to });
        Self { span, arms }
    }

    /// Where it leads for this value.
    pub fn on(self, value: u16) -> u16 {
        match self.span.contains(value) {
            true => self.arms.yes,
            false => self.arms.no,
        }
    }

    /// This test, and the same put the other way round.
    pub fn forms(self) -> impl Iterator<Item = Self> {
        let Arms { yes, no } = self.arms;
        let arms = Arms { yes: no, no: yes };
        let reversed = self.span.complement().map(|span| Self { span, arms });
        std::iter::once(self).chain(reversed)
    }
}

/// Half of a test, small enough to share a step with a whole one.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
pub struct ShortTest {
    pub register: u8,
    first: u16,
    more: u8,
    /// Where to go if the register's value is in the span.
    pub yes: u16,
}

impl ShortTest {
    /// `None` if the span is too long.
    pub fn new(register: u8, test: Test) -> Option<Self> {
        Some(Self {
            register,
            first: test.span.first,
            more: test.span.more.try_into().ok()?,
            yes: test.arms.yes,
        })
    }

    #[inline(always)]
    pub fn span(self) -> Span {
        let (first, more) = (self.first, self.more.into());
        Span { first, more }
    }
}

/// The operands of an instruction that looks up a property and stores the result in a global.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    /// A register.
    pub object: u8,
    pub number: Value,
    pub variable: u8,
    /// The register that gets a copy of the global.
    pub to: u8,
}

/// Adds to a local, and tests whether it is from `first` to `last`, which wrap round.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    pub counter: u8,
    pub stride: u16,
    pub first: Value,
    pub last: Value,
    pub arms: Arms,
    /// Whether it is the `yes` arm that leads to the loop's test.
    pub repeats_within: bool,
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
    /// Divides by two to the power of `b`.
    Halve(Compute),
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
    /// Tests a register.
    IfWithin(u8, Test),
    /// The same, if it leads to the very next step on a value outside the span.
    JumpIfWithin(u8, Span, u16),
    IfEqual(Compare),
    IfLess(Compare),
    IfBits(Compare),
    IfAttribute(Compare),
    IfInside(Compare),
    IfArgument(Compare),

    /// Tests a register, and another if the first is outside its span.
    TwoTests(ShortTest, u8, Test),
    /// A `Move`, and then an `IfWithin`.
    MoveAndTest(Value, u8, u8, Test),
    /// A `Move`, and then an `IfLess`.
    MoveAndCompare(Value, u8, Value, Value, Arms),
    /// A `SetGlobal`, a copy of the global to the second register, and a test of it.
    SetGlobalAndTest(Value, u8, u8, u16, Test),
    /// A `LoadWord`, and then an `IfEqual` of its result.
    LoadWordAndCompare(Compute, Value, Arms),
    /// This and the next four are a plain step, and then a test of its result.
    LoadWordAndTest(Compute, Test),
    LoadByteAndTest(Compute, Test),
    MaskAndTest(Compute, Test),
    PropertyAddressAndTest(Compute, Test),
    RelativeAndTest(Relative, Value, u8, Test),
    /// These two are a plain step, and then a `SetGlobalAndTest` of its result.
    PropertyToGlobal(Lookup, Test),
    PropertyAddressToGlobal(Lookup, Test),

    /// Each of these is a plain step that also runs the one or two after it, which saves a jump.
    MoveThenMove(Value, u8),
    MoveThenSetGlobal(Value, u8),
    MoveThenCompare(Value, u8),
    SetTwoGlobals(Value, u8, u16),
    SetGlobalThenJump(Value, u8, u16),
    MulThenMove(Compute),
    MulThenCompare(Compute),
    HalveThenMove(Compute),
    HalveThenCompare(Compute),
    LoadByteThenCompare(Compute),
    CopyByte(Compute),
    StoreTwoWords(Value, Value, Value),
    PropertyLengthThenTest(Value, u8),

    /// Does some rounds of the routine's counted loop of this index, and goes to its end.
    Repeat(u16),
    /// Counts for a loop whose test it can make itself.
    Scan(Scan),

    Call(Call),
    /// A call to a constant address, all of whose arguments are in the step.
    PlainCall(Call),
    Return(Value),
    /// Performs the routine's rare instruction of this index.
    Rare(u16),
    /// Reports the rare instruction of this index, which the next step carries out.
    Trace(u16),
    /// Goes on at an address for which the routine has no steps.
    Leave(u32),
}

const _: () = assert!(size_of::<Step>() == 16);

impl Step {
    /// Where it may go, if it ends in a test.
    pub fn arms_mut(&mut self) -> Option<&mut Arms> {
        match self {
            Self::IfEqual(compare)
            | Self::IfLess(compare)
            | Self::IfBits(compare)
            | Self::IfAttribute(compare)
            | Self::IfInside(compare)
            | Self::IfArgument(compare) => Some(&mut compare.arms),
            Self::IfWithin(_, test)
            | Self::MoveAndTest(.., test)
            | Self::SetGlobalAndTest(.., test)
            | Self::LoadWordAndTest(_, test)
            | Self::LoadByteAndTest(_, test)
            | Self::MaskAndTest(_, test)
            | Self::PropertyAddressAndTest(_, test)
            | Self::PropertyToGlobal(_, test)
            | Self::PropertyAddressToGlobal(_, test)
            | Self::RelativeAndTest(.., test) => Some(&mut test.arms),
            Self::MoveAndCompare(.., arms) | Self::LoadWordAndCompare(.., arms) => Some(arms),
            _ => None,
        }
    }
}

/// A step has room for so many arguments.
const FEW_ARGUMENTS: usize = 3;

/// What the quickest kind of call needs.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
pub struct Call {
    /// A packed address.
    pub routine: Value,
    /// The first few. Those that the story left out are 0.
    pub arguments: [Value; FEW_ARGUMENTS],
    pub result_register: u8,
    /// The index of the routine's call site, which has the rest.
    pub site: u16,
}

/// What any call needs beyond its routine.
#[derive(Debug)]
pub struct CallSite {
    /// Those that the story left out are 0.
    pub arguments: [Value; MAX_OPERANDS - 1],
    pub link: Link,
}

impl CallSite {
    /// Whether the step itself holds all the arguments.
    #[inline(always)]
    pub fn is_short(&self) -> bool {
        usize::from(self.link.argument_count) <= FEW_ARGUMENTS
    }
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

impl Rare {
    /// Whether it only prints, and so has no use for the stack's frames.
    #[inline(always)]
    pub fn only_prints(&self) -> bool {
        use Opcode::*;
        matches!(
            self.spec.opcode,
            Print | PrintAddr | PrintPaddr | PrintObj | PrintChar | PrintNum | NewLine
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Numbers near the places where they wrap, so that spans often touch.
    fn near_edges() -> impl Strategy<Value = u16> {
        (0..2u16, -4..4i16).prop_map(|(half, offset)| (half << 15).wrapping_add_signed(offset))
    }

    fn span() -> impl Strategy<Value = Span> {
        (near_edges(), near_edges()).prop_map(|(first, more)| Span { first, more })
    }

    proptest! {
        #[test]
        fn spans_combine_as_sets_do(a in span(), b in span()) {
            let values = (-12..12i16).map(i16::cast_unsigned);
            for value in values.flat_map(|value| [value, value ^ 0x8000]) {
                let is_outside = a.complement().is_some_and(|rest| rest.contains(value));
                prop_assert_eq!(is_outside, !a.contains(value));
                if let Some(both) = a.union(b) {
                    prop_assert_eq!(both.contains(value), a.contains(value) || b.contains(value));
                }
            }
        }
    }
}
