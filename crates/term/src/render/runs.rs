//! Finding the stretches of a row that have changed.

use std::ops::Range;

/// A row is searched in blocks of this many cells, so that one `u64` has a bit for each.
const BLOCK: usize = u64::BITS as usize;

/// Gives `visit` each run of columns in `span` in which `flips` is not zero, from the left. A long
/// run may come in pieces.
///
/// A bit for each cell is gathered first, since the processor could not predict a test of each.
#[inline]
pub(super) fn for_each_run(flips: &[u16], span: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
    let mut start = span.start;
    for block in flips[span].chunks(BLOCK) {
        let cells = block.iter().rev();
        let mut bits = cells.fold(0u64, |bits, &flip| 2 * bits + u64::from(flip != 0));
        while bits != 0 {
            // The carry runs through the lowest ones, and stops at the bit after them.
            let carried = bits.wrapping_add(bits & bits.wrapping_neg());
            let [first, end] = [bits, carried].map(|bits| start + bits.trailing_zeros() as usize);
            visit(first..end);
            bits &= carried;
        }
        start += BLOCK;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn runs(flips: &[u16], start: usize) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for_each_run(flips, start..flips.len(), |run| runs.push(run));
        runs
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_runs_hold_every_changed_column_once_and_no_other(
            stretches in prop::collection::vec((prop::sample::select(vec![0, 1, 0x8000]), 1..90usize), 0..6),
            start in 0..70usize,
        ) {
            let mut flips = vec![0; start];
            flips.extend(stretches.iter().flat_map(|&(flip, length)| vec![flip; length]));
            let expected = (0..flips.len()).filter(|&x| flips[x] != 0);
            prop_assert_eq!(runs(&flips, start).into_iter().flatten().collect::<Vec<_>>(), Vec::from_iter(expected));
        }
    }

    #[test]
    fn neighbours_make_one_run() {
        let flips = [0, 0, 0, 0, 0, 0, 5, 5, 5, 0, 5];
        assert_eq!(runs(&flips, 6), [6..9, 10..11]);
    }
}
