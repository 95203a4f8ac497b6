//! The client's side of telnet. It agrees to every option, as a real client does to ours.

const IAC: u8 = 255;
const DO: u8 = 253;
const WILL: u8 = 251;
const BEGIN: u8 = 250;
const END: u8 = 240;
const TERMINAL_TYPE: u8 = 24;
const WINDOW_SIZE: u8 = 31;

#[derive(Default)]
pub struct Telnet {
    /// A command that is not complete yet.
    command: Vec<u8>,
}

impl Telnet {
    /// Answers the commands in `input`, and returns the rest. UTF-8 never holds an `IAC`.
    pub fn take_commands<'a>(&mut self, input: &'a mut [u8], replies: &mut Vec<u8>) -> &'a [u8] {
        if self.command.is_empty() && !input.contains(&IAC) {
            return input;
        }
        let mut kept = 0;
        for at in 0..input.len() {
            if self.command.is_empty() && input[at] != IAC {
                input[kept] = input[at];
                kept += 1;
            } else {
                self.push(input[at], replies);
            }
        }
        &input[..kept]
    }

    fn push(&mut self, byte: u8, replies: &mut Vec<u8>) {
        self.command.push(byte);
        match self.command[1..] {
            [DO, WINDOW_SIZE] => {
                replies.extend([IAC, WILL, WINDOW_SIZE]);
                replies.extend([IAC, BEGIN, WINDOW_SIZE, 0, 80, 0, 24, IAC, END]);
            }
            [DO, option] => replies.extend([IAC, WILL, option]),
            [WILL, option] => replies.extend([IAC, DO, option]),
            [BEGIN, TERMINAL_TYPE, .., IAC, END] => {
                replies.extend([IAC, BEGIN, TERMINAL_TYPE, 0]);
                replies.extend(b"xterm".iter().chain(&[IAC, END]));
            }
            [] | [_] | [BEGIN, ..] => return,
            _ => {}
        }
        self.command.clear();
    }
}
