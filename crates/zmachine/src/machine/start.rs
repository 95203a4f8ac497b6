//! Starting a story or a saved state, and what the interpreter writes in the header.

use std::sync::Arc;

use super::Machine;
use super::output::{FIXED_PITCH_BIT, TRANSCRIPT_BIT};
use crate::code::decode::Cursor;
use crate::stack::{Destination, Locals, Stack, Thread};
use crate::{Capabilities, Op, Pictures, Size, header};

/// Bits of Flags 2, by which a story asks for things.
const REDRAW: u16 = 0x0004;
const WANTS_GRAPHICS: u16 = 0x0008;
const WANTS_UNDO: u16 = 0x0010;
const WANTS_MOUSE_SOUND_OR_MENUS: u16 = 0x01a0;

/// The Standard's true colours for colours 2 to 12.
const TRUE_COLOURS: [u16; 11] = [
    0x0000, 0x001d, 0x0340, 0x03bd, 0x59a0, 0x7c1f, 0x77a0, 0x7fff, 0x5ad6, 0x4631, 0x2d6b,
];

impl Machine {
    /// Starts the story again.
    pub fn restart(&mut self) {
        let kept = TRANSCRIPT_BIT | FIXED_PITCH_BIT;
        let flags =
            self.memory.header(header::FLAGS_2) & kept | self.story.header(header::FLAGS_2) & !kept;
        self.memory.overwrite(header::FLAGS_2, &flags.to_be_bytes());
        let start = self.story.header(header::START);
        let thread = Thread {
            pc: start.into(),
            stack: Stack::new(),
            locals: Locals::default(),
        };
        let story = Arc::clone(&self.story);
        self.load(story.dynamic(), thread);
        self.random.seed(0);
        self.output.opening = Some(Op::Reset);
        self.output.muted = false;
        self.output.flags &= !FIXED_PITCH_BIT;
        if self.version() == 6 {
            self.enter_main(start);
        } else {
            // Quetzal wants the frame that stands for no routine to be all zeros.
            self.stack.frames[0].link.destination = Destination::Store(0);
        }
    }

    /// A version 6 story starts in a real routine.
    fn enter_main(&mut self, packed: u16) {
        let mut cursor = Cursor {
            memory: &self.memory,
            address: self.memory.routine_address(packed),
        };
        let header = cursor.routine_header();
        self.pc = cursor.address;
        self.stack.routine = packed;
        let entered = header.map(|(count, _)| self.stack.frames[0].local_count = count);
        self.check(entered);
    }

    /// Drops what the story was doing and takes up another state. Flags 2 stays as it is.
    pub(super) fn load(&mut self, memory: &[u8], thread: Thread) {
        let flags = self.memory.header(header::FLAGS_2);
        self.memory.overwrite(0, memory);
        self.memory.overwrite(header::FLAGS_2, &flags.to_be_bytes());
        self.memory.set_locals(&thread.locals);
        (self.pc, self.stack) = (thread.pc, thread.stack);
        (self.task, self.end) = (None, None);
        self.interrupted.clear();
        self.output.text.clear();
        self.output.tables.clear();
        self.write_header();
    }

    /// Tells the story of a changed screen, such as a new size.
    pub fn set_capabilities(&mut self, capabilities: Capabilities) {
        let before = self.screen_size();
        self.options.capabilities = capabilities;
        self.write_header();
        if self.version() == 6 && self.screen_size() != before {
            let flags = self.memory.header(header::FLAGS_2) | REDRAW;
            self.memory.overwrite(header::FLAGS_2, &flags.to_be_bytes());
        }
    }

    /// The size that the story is told, which has to fit in bytes.
    pub(super) fn screen_size(&self) -> Size {
        let Capabilities { columns, rows, .. } = self.options.capabilities;
        Size {
            width: columns.clamp(1, 255),
            height: rows.clamp(1, 255),
        }
    }

    pub(super) fn pictures(&self) -> Option<&Pictures> {
        self.options
            .pictures
            .as_ref()
            .or(self.story.pictures())
            .map(AsRef::as_ref)
    }

    fn write_header(&mut self) {
        let (version, size) = (self.version(), self.screen_size());
        self.memory.overwrite(header::FLAGS_1, &[self.flags_1()]);
        self.memory.overwrite(header::STANDARD, &[1, 1]);
        if version >= 4 {
            let interpreter = self
                .options
                .interpreter
                .unwrap_or(if version == 6 { 6 } else { 1 });
            self.memory
                .overwrite(header::INTERPRETER, &[interpreter, b'F']);
            self.memory
                .overwrite(header::ROWS, &[size.height as u8, size.width as u8]);
        }
        if version >= 5 {
            let Capabilities {
                foreground,
                background,
                ..
            } = self.options.capabilities;
            self.memory
                .overwrite(header::FLAGS_2, &self.flags_2().to_be_bytes());
            self.memory
                .overwrite(header::WIDTH, &size.width.to_be_bytes());
            self.memory
                .overwrite(header::HEIGHT, &size.height.to_be_bytes());
            self.memory.overwrite(header::FONT_SIZE, &[1, 1]);
            self.memory
                .overwrite(header::COLOURS, &[background, foreground]);
            self.write_extension(foreground, background);
        }
    }

    fn flags_1(&self) -> u8 {
        let bit = |number: u8, on: bool| u8::from(on) << number;
        let Capabilities {
            colour,
            styles,
            timed_input,
            ..
        } = self.options.capabilities;
        let (version, own) = (self.version(), self.story.bytes[header::FLAGS_1]);
        if version <= 3 {
            // There is a status line, the screen can be split, and the pitch is fixed.
            return own & 0x8f | bit(3, version == 3 && self.options.tandy) | bit(5, version == 3);
        }
        bit(0, version >= 5 && colour)
            | bit(1, version == 6 && self.pictures().is_some())
            | bit(2, styles)
            | bit(3, styles)
            | bit(4, true)
            | bit(7, timed_input)
    }

    /// Flags 2, less the wishes that cannot be met.
    fn flags_2(&self) -> u16 {
        let graphics = if self.version() == 6 {
            self.pictures().is_some()
        } else {
            self.options.capabilities.graphics_font
        };
        let unless = |met: bool, wish: u16| if met { 0 } else { wish };
        let refused = WANTS_MOUSE_SOUND_OR_MENUS
            | unless(graphics, WANTS_GRAPHICS)
            | unless(self.options.undo_slots > 0, WANTS_UNDO);
        self.memory.header(header::FLAGS_2) & !refused
    }

    /// Words 4 to 6 of the header's extension: Flags 3 and the true default colours.
    fn write_extension(&mut self, foreground: u8, background: u8) {
        let table = usize::from(self.story.header(header::EXTENSION));
        let count = if table == 0 {
            0
        } else {
            header::word(self.story.dynamic(), table)
        };
        let true_colour = |number: u8| {
            *TRUE_COLOURS
                .get(usize::from(number.wrapping_sub(2)))
                .unwrap_or(&0)
        };
        for (index, value) in (4..=count).zip([0, true_colour(foreground), true_colour(background)])
        {
            let address = table + 2 * usize::from(index);
            if address + 2 <= self.memory.dynamic().len() {
                self.memory.overwrite(address, &value.to_be_bytes());
            }
        }
    }
}
