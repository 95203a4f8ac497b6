//! Each method of [`Quick`] does what [`Memory`]'s does, or does nothing.

use std::collections::BTreeSet;

use super::{FIRST_GLOBAL, Memory, Quick, has_register};
use crate::assembler;
use crate::objects::Relative;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const SOURCE: &str = r#"
    .buffer t 40
    .object room "" with 5 7
    .object lamp "" in room has 3 with 5 1 2 with 2 1
    .object box "" in room has 9 with 4 1 2 3 4 with 2 9 9
    .object coin "" in box
    .routine main
"#;

/// All that a write may change: memory, the registers, what undo leads back to, and where the
/// properties are found.
fn state(memory: &Memory) -> impl PartialEq + use<> {
    let address = |at: u16| memory.property_address(at / 6, at % 6);
    (
        memory.dynamic().to_vec(),
        memory.registers,
        memory.journal().earlier(memory.dynamic()),
        Vec::from_iter((0..30).map(address)),
    )
}

#[test]
fn a_quick_method_gives_up_or_agrees_with_the_careful_one() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mut below = |end: usize| (random.next_u32() as usize % end) as u16;
    let mut answered = BTreeSet::new();
    for round in 0..40 {
        let story = assembler::story([3, 5][round % 2], SOURCE);
        let mut quick = Memory::new(&story, round % 4 < 2);
        quick.journal.start();
        assert!(quick.open_globals());
        let mut careful = quick.clone();
        for _ in 0..20 {
            let address = below(quick.story().len() + 4);
            let (at, value) = (usize::from(address), below(1 << 16));
            let objects = [6, 6, 6, 300][usize::from(below(4))];
            let (object, number, attribute) = (below(objects), below(7), below(50));
            let link = [Relative::Parent, Relative::Sibling, Relative::Child][at % 3];
            let variable = FIRST_GLOBAL + below(240) as u8;

            macro_rules! compare {
                ($method:ident($($argument:expr),*)) => {
                    let name = stringify!($method);
                    let result = Quick(&mut quick).$method($($argument),*);
                    if let Some(result) = result {
                        assert_eq!(Ok(result), careful.$method($($argument),*), "{name}");
                        answered.insert(name);
                    }
                    assert!(state(&quick) == state(&careful), "{name} in round {round}");
                    // As in the inner loop, the careful form takes over.
                    if result.is_none() {
                        assert_eq!(quick.$method($($argument),*), careful.$method($($argument),*));
                    }
                };
            }
            compare!(byte(at));
            compare!(word(at));
            compare!(relative(object, link));
            compare!(attribute(object, attribute));
            compare!(property_address(object, number));
            compare!(property_length(address));
            compare!(property(object, number));
            compare!(put_property(object, number, value));
            compare!(set_attribute(object, attribute, value % 2 == 0));
            compare!(set_byte(at, value as u8));
            compare!(set_word(at, !value));
            if has_register(variable) {
                let address = careful.global_address(variable);
                compare!(set_global(variable, address, value));
            }
        }
    }
    assert_eq!(answered.len(), 12, "only {answered:?} ever answered");
}
