//! Bytes to characters, wherever the reads happen to split them.

use term::Charset;
use text::cp437;

pub(super) struct Decoder {
    charset: Charset,
    /// The start of a UTF-8 character whose end has not come yet.
    held: Vec<u8>,
}

impl Decoder {
    pub(super) fn new(charset: Charset) -> Self {
        Self {
            charset,
            held: Vec::new(),
        }
    }

    /// Bytes that are not valid in the character set are read as CP437, the likeliest truth.
    pub(super) fn decode(&mut self, bytes: &[u8]) -> String {
        if self.charset == Charset::Cp437 {
            return cp437::decode(bytes);
        }
        let bytes = [&std::mem::take(&mut self.held), bytes].concat();
        let mut text = String::with_capacity(bytes.len());
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            text += chunk.valid();
            if chunks.peek().is_none() && is_unfinished(chunk.invalid()) {
                self.held = chunk.invalid().to_vec();
            } else {
                text += &cp437::decode(chunk.invalid());
            }
        }
        text
    }
}

fn is_unfinished(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none())
}
