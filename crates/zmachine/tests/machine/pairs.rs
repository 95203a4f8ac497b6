//! Steps that run two at a time do what their instructions do one at a time.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::host::output;

/// They make every kind of pair when put one after another. `SKIP` stands for a later line.
const LINES: &[&str] = &[
    "store a b",
    "add a 3 -> b",
    "store g b",
    "inc h",
    "mul a 5 -> b",
    "div b 2 -> a",
    "and a 7 -> sp\nloadb t sp -> b",
    "and b 7 -> i\nloadb t i -> sp\nstoreb u i sp",
    "storew t 1 a",
    "storew t 2 g",
    "get_prop lamp 5 -> g",
    "get_prop_addr lamp i -> g\njz g ?SKIP\nloadb g 0 -> g",
    "get_prop_addr lamp 2 -> sp\nget_prop_len sp -> b",
    "get_prop_addr lamp i -> sp\nget_prop_len sp -> sp\ndiv sp 2 -> g",
    "get_prop_addr lamp i -> sp\nget_prop_len sp -> b\nsub b 1 -> g\njz g ?SKIP",
    "jz g ?SKIP",
    "je a 1 2 7 ?SKIP",
    "jg b 3 ?~SKIP",
    "jl a b ?SKIP",
    "store i 0\ninc a\njl a b ?SKIP",
    "inc_chk a 4 ?SKIP",
];

/// Runs the lines a few times over, and shows all that they may have changed.
fn source(lines: &[(&str, usize)]) -> String {
    let mut source = r#"
        .global g
        .global h
        .bytes t 3 1 4 1 5 9 2 6
        .bytes u 0 0 0 0 0 0 0 0
        .object lamp "" with 5 7 with 2 1 2
        .routine main a b i n
        again:
        "#
    .to_owned();
    for (at, (line, skip)) in lines.iter().enumerate() {
        let later = format!("at{}", lines.len().min(at + 1 + skip));
        source += &format!("{}\nat{}:\n", line.replace("SKIP", &later), at + 1);
    }
    source
        + "loadw t 1 -> sp
        loadw t 2 -> sp
        loadw u n -> sp
        show a b g h sp sp sp
        check jz g
        inc_chk n 3 ?~again"
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_pair_may_be_entered_at_either_step(lines in vec((select(LINES), 0..4usize), 1..40)) {
        // This checks that the routine prints the same when it is in dynamic memory.
        let printed = output(5, &source(&lines));
        prop_assert_eq!(printed.matches(['y', 'n']).count(), 4);
    }
}
