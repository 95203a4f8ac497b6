//! Moving the process's heaps onto huge pages.
//!
//! Each frame of a crowd touches a few pages that the processor has forgotten the place of, and looking
//! those up is slow, above all in a virtual machine. One huge page stands for hundreds of them.

use std::fs;
use std::ops::Range;

const SETTING: &str = "/sys/kernel/mm/transparent_hugepage/enabled";
/// Smaller mappings are mostly threads' stacks.
const LEAST_BYTES: usize = 4 << 20;

/// It does nothing if the system has huge pages switched off, or is older than Linux 6.1.
pub(super) fn use_for_heaps() {
    if fs::read_to_string(SETTING).is_ok_and(|setting| !setting.contains("[never]")) {
        let mappings = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
        full_heaps(&mappings).into_iter().for_each(collapse);
    }
}

/// The large mappings in `smaps` that hold only our own data, in at least seven eighths of their pages.
/// A huge page has no gaps, so the others would grow too much.
fn full_heaps(smaps: &str) -> Vec<Range<usize>> {
    let (mut heaps, mut mapping) = (Vec::new(), 0..0);
    for line in smaps.lines() {
        let mut words = line.split_whitespace();
        let name = words.next().unwrap_or_default();
        if let Some(addresses) = addresses(name) {
            mapping = addresses;
        } else if name == "Anonymous:"
            && let Some(Ok(kibibytes)) = words.next().map(str::parse::<usize>)
            && mapping.len() >= LEAST_BYTES
            && kibibytes >= mapping.len() / 1024 / 8 * 7
        {
            heaps.push(mapping.clone());
        }
    }
    heaps
}

fn addresses(text: &str) -> Option<Range<usize>> {
    let (start, end) = text.split_once('-')?;
    let [start, end] = [start, end].map(|digits| usize::from_str_radix(digits, 16).ok());
    Some(start?..end?)
}

/// Pages that are huge already cost nothing more. If the kernel has none to spare, nothing changes.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn collapse(heap: Range<usize>) {
    use nix::libc::{MADV_COLLAPSE, madvise};
    let start = std::ptr::without_provenance_mut(heap.start);
    // SAFETY: This advice changes no byte, whatever is mapped there by now, and fails if nothing is.
    unsafe { madvise(start, heap.len(), MADV_COLLAPSE) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn collapse(_heap: Range<usize>) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_mappings_that_are_nearly_full_of_our_own_data_are_moved() {
        let mapping = |(place, anonymous): (&str, usize)| {
            format!("{place}\nRss:  8192 kB\nAnonymous:  {anonymous} kB\nVmFlags: rd wr mr\n")
        };
        let mappings = [
            ("01000000-01800000 r-xp 00000000 fe:00 12  /usr/bin/a-b", 0),
            ("02000000-02800000 rw-p 00000000 00:00 0  [heap]", 7168),
            ("03000000-03800000 rw-p 00000000 00:00 0", 7164),
            ("04000000-04200000 rw-p 00000000 00:00 0", 2048),
            ("08000000-0c000000 rw-p 00000000 00:00 0", 65536),
        ];
        let heaps = full_heaps(&mappings.map(mapping).concat());
        assert_eq!(heaps, [0x200_0000..0x280_0000, 0x800_0000..0xc00_0000]);
    }
}
