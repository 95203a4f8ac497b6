//! Moving the process's heaps onto huge pages, and off them again.
//!
//! The processor remembers where only a few thousand pages are, and a large crowd uses far more. So
//! each frame has to look several up, which is slow, above all in a virtual machine. One huge page
//! takes the place of 512 small ones.

use std::fs;
use std::ops::Range;

use nix::libc::{MADV_COLD, MADV_COLLAPSE, c_int, madvise};

const SETTINGS: &str = "/sys/kernel/mm/transparent_hugepage";
/// Smaller mappings are mostly threads' stacks.
const LEAST_HEAP: usize = 4 << 20;

/// One range of the process's addresses.
#[derive(Debug, Default)]
struct Mapping {
    addresses: Range<usize>,
    /// The bytes in memory that belong to no file.
    own: usize,
    /// Those of them that are on huge pages.
    huge: usize,
}

impl Mapping {
    /// A huge page has no gaps, so a heap that is under seven eighths full would grow too much.
    fn is_full_heap(&self) -> bool {
        let size = self.addresses.len();
        size >= LEAST_HEAP && self.own >= size - size / 8
    }
}

/// Moves the heaps that are nearly full, unless the system has huge pages switched off. The kernel may
/// have to free other memory first. Before Linux 6.1 it refuses, and nothing changes.
pub(super) fn join() {
    if setting("enabled").is_some_and(|choice| !choice.contains("[never]")) {
        for heap in mappings().into_iter().filter(Mapping::is_full_heap) {
            advise(heap.addresses, MADV_COLLAPSE);
        }
    }
}

/// Turns every huge page into small ones. Otherwise the system would not get a page's free parts back
/// until it ran short of memory.
pub(super) fn split() {
    let Some(size @ 1..) = setting("hpage_pmd_size").and_then(|text| text.trim().parse().ok())
    else {
        return;
    };
    for Mapping { addresses, .. } in mappings().into_iter().filter(|it| it.huge > 0) {
        // No advice asks for this outright, but the kernel splits a page of which only a part is cold.
        for page in (addresses.start.next_multiple_of(size)..addresses.end).step_by(size) {
            advise(page..page + 1, MADV_COLD);
        }
    }
}

fn setting(name: &str) -> Option<String> {
    fs::read_to_string(format!("{SETTINGS}/{name}")).ok()
}

fn mappings() -> Vec<Mapping> {
    parse(&fs::read_to_string("/proc/self/smaps").unwrap_or_default())
}

/// Each mapping has a line that begins with its addresses, and then a line for each figure.
fn parse(smaps: &str) -> Vec<Mapping> {
    let mut mappings = Vec::<Mapping>::new();
    for line in smaps.lines() {
        let mut words = line.split_whitespace();
        let name = words.next().unwrap_or_default();
        let kibibytes = words.next().and_then(|word| word.parse::<usize>().ok());
        match (name, kibibytes, mappings.last_mut()) {
            ("Anonymous:", Some(size), Some(last)) => last.own = size * 1024,
            ("AnonHugePages:", Some(size), Some(last)) => last.huge = size * 1024,
            _ => mappings.extend(addresses(name).map(|addresses| Mapping {
                addresses,
                ..Mapping::default()
            })),
        }
    }
    mappings
}

fn addresses(text: &str) -> Option<Range<usize>> {
    let (start, end) = text.split_once('-')?;
    let [start, end] = [start, end].map(|digits| usize::from_str_radix(digits, 16).ok());
    Some(start?..end?)
}

/// Only speed depends on the advice, so a refusal is ignored.
#[allow(unsafe_code)]
fn advise(addresses: Range<usize>, advice: c_int) {
    assert!(matches!(advice, MADV_COLLAPSE | MADV_COLD));
    let start = std::ptr::without_provenance_mut(addresses.start);
    // SAFETY: Neither advice changes a byte, whatever is mapped there by now. Both fail if nothing is.
    unsafe { madvise(start, addresses.len(), advice) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_mappings_that_are_nearly_full_of_our_own_data_count_as_full_heaps() {
        let mapping = |(place, own): (&str, usize)| {
            format!("{place}\nRss:  8192 kB\nAnonymous:  {own} kB\nVmFlags: rd wr mr\n")
        };
        let mappings = [
            ("01000000-01800000 r-xp 00000000 fe:00 12  /usr/bin/a-b", 0),
            ("02000000-02800000 rw-p 00000000 00:00 0  [heap]", 7168),
            ("03000000-03800000 rw-p 00000000 00:00 0", 7164),
            ("04000000-04200000 rw-p 00000000 00:00 0", 2048),
            ("08000000-0c000000 rw-p 00000000 00:00 0", 65536),
        ];
        let mappings = parse(&mappings.map(mapping).concat());
        let heaps = mappings.iter().filter(|it| it.is_full_heap());
        let starts = Vec::from_iter(heaps.map(|heap| heap.addresses.start));
        assert_eq!(starts, [0x200_0000, 0x800_0000]);
    }

    /// A system need not have huge pages to give, so the test does not insist that `join` gets any.
    #[test]
    fn data_survives_both_moves_and_ends_up_on_small_pages() {
        let data = Vec::from_iter(0..10_000_000_u32);
        let holds_data = |it: &Mapping| it.addresses.contains(&data.as_ptr().addr());
        join();
        let joined = mappings().into_iter().find(holds_data).unwrap();
        assert!(joined.own >= size_of_val(&data[..]), "{joined:?}");
        // The kernel leaves a page whole while a child of another test shares it.
        let is_split = (0..100).any(|_| {
            split();
            mappings().into_iter().find(holds_data).unwrap().huge <= joined.huge / 2
        });
        assert!(is_split, "{joined:?}");
        assert!(data.iter().copied().eq(0..10_000_000));
    }
}
