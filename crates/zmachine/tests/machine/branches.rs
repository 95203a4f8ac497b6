//! Chains of tests and jumps, which translation shortens, take the way that they should.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::host::output;

/// One instruction on the variables `a` and `b`. A number of lines to skip may end it.
#[derive(Clone, Copy, Debug)]
enum Line {
    /// An opcode, its operands, and the outcome on which it skips.
    Test(&'static str, [Operand; 2], bool, usize),
    Jump(usize),
    /// To `b`, which then records the way that was taken.
    Add(i16),
    /// Sets `b` to some bits of `a`.
    Mask(i16),
    /// Sets `b` to `a` divided by this, by way of a global.
    Divide(i16),
    /// Sets `b` to one of the [`VALUES`], from a table.
    Load(usize),
}

#[derive(Clone, Copy, Debug)]
enum Operand {
    A,
    B,
    Constant(i16),
}

const VALUES: [i16; 8] = [i16::MIN, i16::MIN + 1, -1, 0, 1, 2, i16::MAX - 1, i16::MAX];

fn line() -> impl Strategy<Value = Line> {
    let value = || proptest::sample::select(&VALUES[..]);
    let operand = || {
        prop_oneof![
            2 => Just(Operand::A),
            1 => Just(Operand::B),
            3 => value().prop_map(Operand::Constant),
        ]
    };
    let opcode = proptest::sample::select(&["je", "jl", "jg"][..]);
    prop_oneof![
        6 => (opcode, [operand(), operand()], any::<bool>(), 0..3usize)
            .prop_map(|(opcode, operands, when, skip)| Line::Test(opcode, operands, when, skip)),
        1 => (0..3usize).prop_map(Line::Jump),
        3 => (1..50i16).prop_map(Line::Add),
        1 => value().prop_map(Line::Mask),
        1 => proptest::sample::select(&[1, 2, 3, 8, 0x4000, i16::MIN][..]).prop_map(Line::Divide),
        1 => (0..VALUES.len()).prop_map(Line::Load),
    ]
}

/// What `b` comes to.
fn expected(lines: &[Line], a: i16) -> i16 {
    let (mut at, mut b) = (0, 0i16);
    while let Some(&line) = lines.get(at) {
        at += 1;
        match line {
            Line::Test(opcode, operands, when, skip) => {
                let [x, y] = operands.map(|operand| match operand {
                    Operand::A => a,
                    Operand::B => b,
                    Operand::Constant(constant) => constant,
                });
                let outcome = match opcode {
                    "je" => x == y,
                    "jl" => x < y,
                    _ => x > y,
                };
                at += if outcome == when { skip } else { 0 };
            }
            Line::Jump(skip) => at += skip,
            Line::Add(amount) => b = b.wrapping_add(amount),
            Line::Mask(bits) => b = a & bits,
            Line::Divide(by) => b = a / by,
            Line::Load(index) => b = VALUES[index],
        }
    }
    b
}

/// A loop that shows what `b` comes to for each of the [`VALUES`].
fn source(lines: &[Line]) -> String {
    let values = VALUES.map(|value| value.to_string()).join(" ");
    let mut source = format!(
        ".global g\n.words values {values}\n.routine main a b n\nagain:\nloadw values n -> a\nstore b 0\n"
    );
    for (at, &line) in lines.iter().enumerate() {
        let label = |skip: usize| format!("at{}", lines.len().min(at + 1 + skip));
        source += &match line {
            Line::Test(opcode, operands, when, skip) => {
                let [x, y] = operands.map(|operand| match operand {
                    Operand::A => "a".to_owned(),
                    Operand::B => "b".to_owned(),
                    Operand::Constant(constant) => constant.to_string(),
                });
                let sign = if when { "" } else { "~" };
                format!("{opcode} {x} {y} ?{sign}{}", label(skip))
            }
            Line::Jump(skip) => format!("jump {}", label(skip)),
            Line::Add(amount) => format!("add b {amount} -> b"),
            Line::Mask(bits) => format!("and a {bits} -> b"),
            Line::Divide(by) => format!("div a {by} -> g\nstore b g"),
            Line::Load(index) => format!("loadw values {index} -> b"),
        };
        source += &format!("\n{}:\n", label(0));
    }
    source + "show b\ninc n\nje n 8 ?rtrue\njump again"
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_chain_of_comparisons_goes_the_way_that_signed_numbers_say(lines in vec(line(), 1..14)) {
        let expected = VALUES.map(|a| expected(&lines, a).to_string()).join(" ");
        prop_assert_eq!(output(5, &source(&lines)), expected);
    }
}
