//! What the client has sent and the link has not yet taken.
//!
//! russh does one thing at a time, so a handler that waited for room here would stop the output
//! too. The handler therefore never waits. Instead, the connection is not read while this is full.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use term::link::Incoming;

/// The connection ends beyond this size. Only a client that types before it has asked for its
/// session can get here, since nothing else would make room for the request.
const MAX_SIZE: usize = 1024 * 1024;
/// About what an entry takes, besides its bytes.
const ENTRY_SIZE: usize = 64;

/// What the handler passes to the link, in the order in which it came.
pub(crate) enum Input {
    Bytes(Vec<u8>),
    News(Incoming),
}

impl Input {
    fn size(&self) -> usize {
        match self {
            Self::Bytes(bytes) => ENTRY_SIZE + bytes.len(),
            Self::News(_) => ENTRY_SIZE,
        }
    }
}

/// Its clones are one queue. All who use it are polled by the link's task, so it wakes nobody.
#[derive(Clone, Default)]
pub(crate) struct Inbox(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    entries: VecDeque<Input>,
    size: usize,
    /// The size above which the connection is not read. There is none before the call.
    limit: Option<usize>,
}

impl Inbox {
    pub fn push(&self, input: Input) -> Result<(), russh::Error> {
        let mut queue = self.queue();
        if queue.size + input.size() > MAX_SIZE {
            return Err(russh::Error::Disconnect);
        }
        queue.size += input.size();
        queue.entries.push_back(input);
        Ok(())
    }

    pub fn pop(&self) -> Option<Input> {
        let mut queue = self.queue();
        let input = queue.entries.pop_front()?;
        queue.size -= input.size();
        if queue.entries.is_empty() {
            queue.entries.shrink_to(4);
        }
        Some(input)
    }

    pub fn size(&self) -> usize {
        self.queue().size
    }

    pub fn set_limit(&self, size: usize) {
        self.queue().limit = Some(size);
    }

    pub fn is_full(&self) -> bool {
        let queue = self.queue();
        queue.limit.is_some_and(|limit| queue.size > limit)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
