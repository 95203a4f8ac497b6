//! The RLogin stream after its handshake: plain data, with window sizes mixed in.

use std::io;
use std::task::{Context, Poll, ready};

use term::Size;
use term::link::{Incoming, Link};

const MAGIC: &[u8] = b"\xff\xffss";
/// The magic, then rows, columns and two pixel counts.
const MESSAGE: usize = 12;

/// Takes window-size messages out of the input.
pub struct Rlogin<L> {
    inner: L,
    /// What may be the start of a message.
    held: Vec<u8>,
    /// The terminal's name from the handshake, until it has been passed on.
    name: Option<String>,
}

impl<L: Link> Rlogin<L> {
    pub fn new(inner: L, name: Option<String>) -> Self {
        Self {
            inner,
            held: Vec::new(),
            name,
        }
    }

    fn push(&mut self, byte: u8, data: &mut Vec<u8>) -> Option<Size> {
        self.held.push(byte);
        while !self.held.starts_with(MAGIC) && !MAGIC.starts_with(&self.held) {
            data.push(self.held.remove(0));
        }
        let message: [u8; MESSAGE] = self.held[..].try_into().ok()?;
        self.held.clear();
        let word = |at: usize| usize::from(u16::from_be_bytes([message[at], message[at + 1]]));
        Size::reported(word(6), word(4))
    }
}

impl<L: Link> Link for Rlogin<L> {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        if let Some(name) = self.name.take() {
            return Poll::Ready(Incoming::TerminalName(name));
        }
        let before = data.len();
        let mut incoming = ready!(self.inner.poll_receive(cx, data));
        if !self.held.is_empty() || data[before..].contains(&MAGIC[0]) {
            for byte in data.split_off(before) {
                incoming = self.push(byte, data).map_or(incoming, Incoming::Resize);
            }
        }
        Poll::Ready(incoming)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.inner.send(bytes);
    }

    fn backlog(&self) -> usize {
        self.inner.backlog()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner.poll_flush(cx)
    }

    fn poll_flush_soon(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner.poll_flush_soon(cx)
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.inner.poll_close(cx)
    }
}

#[cfg(test)]
mod tests {
    use term::testing::{Script, drain};

    use super::*;

    #[test]
    fn the_link_below_is_told_that_a_frame_may_wait() {
        let mut link = Rlogin::new(Script::new(&[]), None);
        let flushed = link.poll_flush_soon(&mut Context::from_waker(std::task::Waker::noop()));
        assert!(flushed.is_ready() && link.inner.may_wait);
    }

    #[test]
    fn a_window_size_is_taken_out_however_it_is_split_and_other_255s_stay() {
        let stream = b"a\xffb\xff\xff\xffss\x00\x1e\x00\x64\x00\x00\x00\x00c";
        let size = Size {
            width: 100,
            height: 30,
        };
        for packet in 1..=stream.len() {
            let packets: Vec<&[u8]> = stream.chunks(packet).collect();
            let heard = drain(&mut Rlogin::new(Script::new(&packets), None));
            assert_eq!(
                heard,
                (b"a\xffb\xffc".to_vec(), vec![Incoming::Resize(size)])
            );
        }
    }
}
