//! The instructions that work on the register stack alone.

use super::Fpu;
use super::constants::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};
use super::context::{C0, C1, C2, C3, Context, EXCEPTIONS, Format, STACK_FAULT};
use super::real::{Class, Real};
use super::transcendental::{Circular, beyond_reach};
use crate::cpu::Cpu;
use crate::op::{Break, Flow, Op};
use crate::ram::Ram;

/// `ESCAPE` is the low three bits of the opcode. The encodings that Intel never listed but that
/// repeat listed ones are here too, and those that came after the 387 are invalid.
pub fn register_form<const ESCAPE: u8>(cpu: &mut Cpu, _: &mut Ram, op: &Op) -> Flow {
    cpu.system.allow_coprocessor()?;
    let cs = cpu.cs();
    let Some(fpu) = &mut cpu.fpu else {
        return Ok(());
    };
    let place = op.base;
    match (ESCAPE, op.register, place) {
        // FENI, FDISI and FSETPM meant something only to earlier coprocessors.
        (3, 4, 0 | 1 | 4) => {}
        (3, 4, 2) => fpu.status &= !(EXCEPTIONS | STACK_FAULT),
        (3, 4, 3) => fpu.initialise(),
        (7, 4, 0) => {
            let word = fpu.status_word();
            cpu.set_ax(word as u16);
        }
        _ => {
            let was_in_error = fpu.in_error();
            let mut context = fpu.begin(cs, op);
            fpu.compute::<ESCAPE>(&mut context, op.register, place)?;
            return fpu.report(was_in_error);
        }
    }
    Ok(())
}

impl Fpu {
    #[inline(always)]
    fn compute<const ESCAPE: u8>(&mut self, context: &mut Context, kind: u8, place: u8) -> Flow {
        match (ESCAPE, kind) {
            (6, 3) if place != 1 => return Err(Break::InvalidOpcode),
            (0 | 4 | 6, _) => {
                let other = self.operand(context, place);
                self.operate(
                    context,
                    kind,
                    other,
                    if ESCAPE == 0 { 0 } else { place },
                    (ESCAPE == 6).into(),
                );
            }
            (1, 0) => {
                let value = self.contents(context, place);
                self.load(context, value);
            }
            (1 | 5 | 7, 1) => {
                let (top, other) = (self.contents(context, 0), self.contents(context, place));
                self.store(context, 0, other, 0);
                self.store(context, place, top, 0);
            }
            (1, 2) if place == 0 => {}
            // This unlisted FSTP alone does not mind an empty stack.
            (1, 3) if self.peek(0).is_none() => {
                self.commit(context);
                self.pop(1);
            }
            (1, 3) | (5 | 7, 2 | 3) => {
                let value = self.contents(context, 0);
                self.store(context, place, value, (ESCAPE == 7 || kind == 3).into());
            }
            (1, 4..) => self.function(context, 0xC0 | kind << 3 | place)?,
            (2, 5) if place == 1 => {
                let other = self.operand(context, 1);
                self.compare(context, other, true, 2);
            }
            (5 | 7, 0) => {
                self.commit(context);
                self.free(place);
                self.pop((ESCAPE == 7).into());
            }
            (5, 4 | 5) => {
                let other = self.operand(context, place);
                self.compare(context, other, true, kind - 4);
            }
            _ => return Err(Break::InvalidOpcode),
        }
        Ok(())
    }

    /// The instructions from D9 E0 to D9 FF, by their second byte.
    fn function(&mut self, context: &mut Context, code: u8) -> Flow {
        match code {
            0xE0 | 0xE1 => {
                let signed = |value: Real| value.with_sign(code == 0xE0 && !value.negative());
                let value = self.fetch(context, 0).map_or(Real::INDEFINITE, signed);
                self.store(context, 0, value, 0);
            }
            0xE4 => self.compare(context, Real::zero(false), false, 0),
            0xE5 => self.examine(),
            0xE8 => self.load(context, Real::ONE),
            0xE9..=0xED => {
                // A constant obeys the rounding control, but does not count as inexact.
                let constant = [LOG2_10, LOG2_E, PI, LOG10_2, LN_2][usize::from(code - 0xE9)];
                self.load(
                    context,
                    Context::new(self.control).round(constant, Format::EXTENDED),
                );
            }
            0xEE => self.load(context, Real::zero(false)),
            0xF0 => self.unary(context, Context::power_of_two_less_one),
            0xF1 => self.binary(context, 1, Context::logarithm),
            0xF2 | 0xFB | 0xFE | 0xFF => self.trigonometry(context, code),
            0xF3 => self.binary(context, 1, Context::arctangent),
            0xF4 => self.two_results(context, Context::extract),
            0xF5 | 0xF8 => self.remainder(context, code == 0xF5),
            0xF6 | 0xF7 => {
                self.commit(context);
                self.top = self.physical(if code == 0xF6 { 7 } else { 1 }) as u32;
            }
            0xF9 => self.binary(context, 1, Context::logarithm_near_one),
            0xFA => self.unary(context, Context::square_root),
            0xFC => self.unary(context, Context::round_to_integer),
            0xFD => self.binary(context, 0, Context::scale),
            _ => return Err(Break::InvalidOpcode),
        }
        Ok(())
    }

    fn unary(&mut self, context: &mut Context, function: impl FnOnce(&mut Context, Real) -> Real) {
        let operand = self.operand(context, 0);
        let result = function(context, operand);
        self.store(context, 0, result, 0);
    }

    /// A function of the top two registers, whose result ends up on top after so many pops.
    fn binary(
        &mut self,
        context: &mut Context,
        pops: u8,
        function: fn(&mut Context, Real, Real) -> Real,
    ) {
        let (top, next) = (self.operand(context, 0), self.operand(context, 1));
        let result = function(context, top, next);
        self.store(context, pops, result, pops);
    }

    /// A function whose first result replaces its operand, and whose second is pushed.
    fn two_results(
        &mut self,
        context: &mut Context,
        function: fn(&mut Context, Real) -> (Real, Real),
    ) {
        let operand = self.operand(context, 0);
        let (first, second) = if self.overflows(context) {
            (Real::INDEFINITE, Real::INDEFINITE)
        } else {
            function(context, operand)
        };
        if self.commit(context) {
            self.set(0, first);
            self.push(second);
        }
    }

    fn trigonometry(&mut self, context: &mut Context, code: u8) {
        self.status &= !C2;
        let stack_overflows = matches!(code, 0xF2 | 0xFB) && self.peek(7).is_some();
        if self.peek(0).is_some_and(beyond_reach) && !stack_overflows {
            self.status = self.status & !C1 | C2;
            return;
        }
        match code {
            0xF2 => self.two_results(context, |context, angle| {
                let tangent = context.circular(Circular::Tangent, angle);
                (
                    tangent,
                    if tangent.class() == Class::Nan {
                        tangent
                    } else {
                        Real::ONE
                    },
                )
            }),
            0xFB => self.two_results(context, |context, angle| {
                (
                    context.circular(Circular::Sine, angle),
                    context.circular(Circular::Cosine, angle),
                )
            }),
            0xFE => self.unary(context, |context, angle| {
                context.circular(Circular::Sine, angle)
            }),
            _ => self.unary(context, |context, angle| {
                context.circular(Circular::Cosine, angle)
            }),
        }
    }

    fn remainder(&mut self, context: &mut Context, nearest: bool) {
        let (dividend, divisor) = (self.operand(context, 0), self.operand(context, 1));
        let (remainder, codes) = context.remainder(dividend, divisor, nearest);
        self.store(context, 0, remainder, 0);
        match codes {
            Some(codes) if !context.abandoned() => self.set_codes(codes),
            _ => self.status &= !C2,
        }
    }

    fn examine(&mut self) {
        let class = match self.peek(0).map(Real::class) {
            Some(Class::Unsupported) => 0,
            Some(Class::Nan) => C0,
            Some(Class::Normal) => C2,
            Some(Class::Infinite) => C2 | C0,
            Some(Class::Zero) => C3,
            None => C3 | C0,
            Some(Class::Denormal) => C3 | C2,
        };
        self.set_codes(
            class
                | if self.registers[self.physical(0)].negative() {
                    C1
                } else {
                    0
                },
        );
    }
}
