//! Where the dumb frontend reads and writes: a caller's terminal, or a pair of streams.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufWriter, Read, Write};

use kit::{Charset, Ended, Key, Line, Size, Style, Terminal};

/// Line numbers and line types take four columns, and the last is left empty so that no
/// terminal wraps by itself.
const GUTTER: usize = 5;
const LONGEST_LINE: usize = 500;
/// The most that is read from a stream in one go.
const LONGEST_CHUNK: u64 = 1 << 20;

/// A stream of lines each way.
pub trait Console {
    /// The size of screen that suits it.
    fn size(&self) -> Size;

    fn charset(&self) -> Charset;

    /// The only control characters in `text` are new lines, backspaces and bells.
    fn write(&mut self, text: &str);

    /// The interpreter's own `text`, in lines that fit. A stream has no edge.
    fn wrapped(&self, text: &str) -> String {
        text.to_owned()
    }

    async fn flush(&mut self) -> Result<(), Ended>;

    async fn read_line(&mut self) -> Result<String, Ended>;

    /// Says whether an exit key has been typed ahead. A stream has no keys.
    fn take_exit_key(&mut self) -> bool {
        false
    }
}

fn is_exit(key: Key) -> bool {
    matches!(key, Key::Ctrl('c' | 'd' | 'x'))
}

impl Console for &mut Terminal {
    fn size(&self) -> Size {
        let size = Terminal::size(self);
        Size::new(size.width.saturating_sub(GUTTER), size.height)
    }

    fn charset(&self) -> Charset {
        self.look().charset
    }

    fn write(&mut self, text: &str) {
        for piece in text.split_inclusive(['\x08', '\x07']) {
            self.print(piece.trim_end_matches(['\x08', '\x07']));
            match piece.chars().last() {
                Some('\x08') => self.backspace(),
                Some('\x07') => self.beep(),
                _ => {}
            }
        }
    }

    fn wrapped(&self, text: &str) -> String {
        let width = Terminal::size(self).width.saturating_sub(1);
        let wrap = |line: &str| Line::new(Style::NORMAL, line).wrap(width);
        let rows = text.split('\n').flat_map(wrap).map(|row| row.text());
        let wrapped = Vec::from_iter(rows).join("\n");
        // A prompt keeps the space after it.
        match text.ends_with(' ') && !wrapped.ends_with(' ') {
            true => wrapped + " ",
            false => wrapped,
        }
    }

    async fn flush(&mut self) -> Result<(), Ended> {
        Terminal::flush(self).await
    }

    fn take_exit_key(&mut self) -> bool {
        self.skip_to_key(is_exit)
    }

    /// Edits as a terminal driver would. Ctrl-C, Ctrl-D and Ctrl-X stand for the exit key.
    async fn read_line(&mut self) -> Result<String, Ended> {
        let mut line = String::new();
        loop {
            let erased = match self.key().await? {
                Key::Enter => break,
                key if is_exit(key) => {
                    "\\X".clone_into(&mut line);
                    break;
                }
                Key::Ctrl('z') => self.suspend().await.map(|()| 0)?,
                Key::Ctrl('u') => line.drain(..).count(),
                Key::Backspace | Key::Delete => line.pop().iter().count(),
                Key::Char(ch) if line.len() < LONGEST_LINE && text::is_narrow(ch) => {
                    line.push(ch);
                    self.print(&ch.to_string());
                    0
                }
                _ => 0,
            };
            self.write(&"\x08 \x08".repeat(erased));
        }
        self.print("\n");
        Ok(line)
    }
}

/// Blocking streams. None of its futures ever waits, and the end of either stream is a hang-up.
pub struct Pipe<'a> {
    input: &'a mut dyn BufRead,
    output: BufWriter<&'a mut dyn Write>,
    lines: VecDeque<String>,
    failure: Option<io::Error>,
}

impl<'a> Pipe<'a> {
    pub fn new(input: &'a mut dyn BufRead, output: &'a mut dyn Write) -> Self {
        Self {
            input,
            output: BufWriter::new(output),
            lines: VecDeque::new(),
            failure: None,
        }
    }

    /// Sends what is left, and reports the first thing that went wrong with either stream.
    pub fn close(mut self) -> io::Result<()> {
        self.failure.map_or_else(|| self.output.flush(), Err)
    }

    /// Reads at least one line. A file of commands may be in any encoding that an editor saves.
    fn read_more(&mut self) -> io::Result<usize> {
        let mut bytes = Vec::new();
        let mut limited = (&mut self.input).take(LONGEST_CHUNK);
        // All the whole lines that have arrived, so that we know when nobody waits for output.
        let arrived = limited.fill_buf()?;
        let whole_lines = arrived.iter().rposition(|&byte| byte == b'\n');
        match whole_lines.map(|last| last as u64 + 1) {
            Some(length) => (&mut limited).take(length).read_to_end(&mut bytes)?,
            None => limited.read_until(b'\n', &mut bytes)?,
        };
        let is_utf16 = matches!(
            bytes[..],
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, ..] | [0, 1..=255, ..]
        );
        if is_utf16 {
            limited.read_to_end(&mut bytes)?;
        }
        let line = |line| text::fit(line, LONGEST_LINE).to_owned();
        self.lines.extend(text::decode(&bytes).lines().map(line));
        Ok(bytes.len())
    }

    fn check<T>(&mut self, outcome: io::Result<T>) -> Result<T, Ended> {
        outcome.map_err(|error| {
            self.failure.get_or_insert(error);
            Ended::HungUp
        })
    }
}

impl Console for &mut Pipe<'_> {
    fn size(&self) -> Size {
        Size::new(Size::STANDARD.width - GUTTER, Size::STANDARD.height)
    }

    fn charset(&self) -> Charset {
        Charset::Utf8
    }

    fn write(&mut self, text: &str) {
        let written = self.output.write_all(text.as_bytes());
        self.check(written).ok();
    }

    async fn flush(&mut self) -> Result<(), Ended> {
        if self.lines.is_empty() {
            let flushed = self.output.flush();
            self.check(flushed)?;
        }
        self.failure.as_ref().map_or(Ok(()), |_| Err(Ended::HungUp))
    }

    async fn read_line(&mut self) -> Result<String, Ended> {
        loop {
            if let Some(line) = self.lines.pop_front() {
                return Ok(line);
            }
            let read = self.read_more();
            if self.check(read)? == 0 {
                return Err(Ended::HungUp);
            }
        }
    }
}
