//! Fetching a call's memory into the processor's cache all at once.
//!
//! With thousands of callers, a call's state has left the cache by the time that it next wakes.
//! The call then waits for each piece in turn, since one piece holds the address of the next.
//! Asking for them together is several times as quick. So a call notes what it uses as it goes to
//! sleep, and asks for that when it wakes. Only speed depends on this, because nothing is ever read
//! or written through a noted address.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};

/// The bytes that a processor fetches at a time.
const LINE: usize = 64;
/// Further pieces are not noted.
const MOST_PIECES: usize = 6;
/// Of a larger piece only the start is fetched, since the count has to fit in an address's low bits.
const MOST_LINES: usize = LINE - 1;

thread_local! {
    /// What the running task has noted so far.
    static NOTED: RefCell<Footprint> = const { RefCell::new(Footprint::EMPTY) };
}

/// Some pieces of memory. Each is the address of its first line plus its number of lines, which
/// fits in the bits that such an address leaves free.
#[derive(Clone, Copy, Debug)]
struct Footprint([usize; MOST_PIECES]);

impl Footprint {
    const EMPTY: Self = Self([0; _]);

    #[inline]
    fn add(&mut self, address: usize, size: usize) {
        if size > 0
            && let Some(free) = self.0.iter_mut().find(|piece| **piece == 0)
        {
            let offset = address % LINE;
            *free = address - offset + (offset + size).div_ceil(LINE).min(MOST_LINES);
        }
    }

    /// A task notes its innermost piece first, and needs it last.
    #[inline]
    fn pieces(&self) -> impl Iterator<Item = usize> {
        self.0.iter().rev().copied().filter(|&piece| piece != 0)
    }

    /// Gives `visit` the address of every line.
    #[inline]
    fn for_each_line(&self, mut visit: impl FnMut(usize)) {
        for piece in self.pieces() {
            let count = piece % LINE;
            (0..count).for_each(|line| visit(piece - count + line * LINE));
        }
    }
}

/// Notes that the running task is likely to use `value` when it next wakes.
#[inline]
pub fn note_footprint<T: ?Sized>(value: &T) {
    let address = std::ptr::from_ref(value).addr();
    NOTED.with_borrow_mut(|noted| noted.add(address, size_of_val(value)));
}

/// Runs a boxed future, and has its memory fetched whenever its [`Prefetching`] task wakes.
pub fn prefetched<F: Future + ?Sized>(mut future: Pin<Box<F>>) -> impl Future<Output = F::Output> {
    poll_fn(move |cx| {
        let outcome = future.as_mut().poll(cx);
        note_footprint(&*future);
        outcome
    })
}

pin_project_lite::pin_project! {
    /// A task that begins each turn by fetching its own memory, and what it noted in the turn before.
    #[repr(C)]
    pub struct Prefetching<F> {
        // It comes first, next to the runtime's own record of the task, which has just been read.
        footprint: Footprint,
        #[pin]
        task: F,
    }
}

impl<F> Prefetching<F> {
    pub fn new(task: F) -> Self {
        let footprint = Footprint::EMPTY;
        Self { footprint, task }
    }
}

impl<F: Future> Future for Prefetching<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        // A piece's first line takes longest, as its address has to be translated. So those go first.
        this.footprint.pieces().for_each(prefetch);
        load(&*this.task);
        this.footprint.for_each_line(prefetch);
        NOTED.set(Footprint::EMPTY);
        let outcome = this.task.poll(cx);
        *this.footprint = NOTED.with_borrow(|noted| *noted);
        outcome
    }
}

/// Asks for the line at `address`, and does not wait for it.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
pub(crate) fn prefetch(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: Every such processor has the instruction, and it ignores an address that is not valid.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address)) }
}

/// Stable Rust cannot ask this of other processors.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch(_address: usize) {}

/// Reads a byte from each line of `value`, up to [`MOST_LINES`], and does not wait for it. A processor
/// may drop some of a long run of prefetches, but never a read.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
fn load<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let size = size_of::<T>().min(MOST_LINES * LINE);
    // Unless the value begins a line, its last byte may be in one more.
    for line in 0..size.div_ceil(LINE) + usize::from(size > 0) {
        let offset = (line * LINE).min(size - 1);
        // SAFETY: The byte is inside `value`. It is only compared, and the result is not used, so it
        // does not matter if it is padding or if another thread is writing it.
        unsafe {
            std::arch::asm!(
                "cmp byte ptr [{}], 0",
                in(reg) start.add(offset),
                options(nostack, readonly),
            );
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn load<T>(_value: &T) {}

#[cfg(test)]
mod tests {
    use std::task::Waker;

    use super::*;

    /// The number of each line.
    fn lines(footprint: &Footprint) -> Vec<usize> {
        let mut numbers = Vec::new();
        footprint.for_each_line(|address| numbers.push(address / LINE));
        numbers
    }

    #[test]
    fn a_footprint_covers_each_piece_up_to_its_bounds() {
        let mut footprint = Footprint::EMPTY;
        footprint.add(10 * LINE - 1, 2);
        footprint.add(15 * LINE + 1, 0);
        footprint.add(20 * LINE, LINE);
        assert_eq!(lines(&footprint), [20, 9, 10]);

        for piece in 1..100 {
            footprint.add(piece << 20, 1 << 20);
        }
        let most = 3 + (MOST_PIECES - 2) * MOST_LINES;
        assert_eq!(lines(&footprint).len(), most);
    }

    #[test]
    fn a_task_keeps_only_what_it_noted_in_its_last_turn() {
        let line_of = |value: &u8| std::ptr::from_ref(value).addr() / LINE;
        let memory = [0; 3 * LINE];
        let mut turns = [&memory[0], &memory[LINE]].into_iter();
        let mut task = Prefetching::new(poll_fn(|_| {
            turns.next().into_iter().for_each(note_footprint);
            Poll::<()>::Pending
        }));
        for noted in [&memory[0], &memory[LINE]] {
            // Another task's note is not this one's.
            note_footprint(&memory[2 * LINE]);
            let outcome = Pin::new(&mut task).poll(&mut Context::from_waker(Waker::noop()));
            assert!(outcome.is_pending());
            assert_eq!(lines(&task.footprint), [line_of(noted)]);
        }
    }
}
