//! Starting a story or a saved state, and what the interpreter writes in the header.

use std::sync::Arc;

use super::Machine;
use super::output::{FIXED_PITCH_BIT, TRANSCRIPT_BIT};
use crate::stack::{Destination, Locals, Stack, Thread};
use crate::{Capabilities, Op, Pictures, Size, header, true_colour};

/// Bits of Flags 2, by which a story asks for things.
const REDRAW: u16 = 0x0004;
const WANTS_GRAPHICS: u16 = 0x0008;
const WANTS_UNDO: u16 = 0x0010;
const WANTS_MOUSE_SOUND_OR_MENUS: u16 = 0x01a0;

impl Machine {
    /// Starts the story again.
    pub fn restart(&mut self) {
        let kept = TRANSCRIPT_BIT | FIXED_PITCH_BIT;
        let flags =
            self.memory.header(header::FLAGS_2) & kept | self.story.header(header::FLAGS_2) & !kept;
        self.memory.overwrite_word(header::FLAGS_2, flags);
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

    /// Whether the story has restarted itself since this was last asked.
    pub fn take_restart(&mut self) -> bool {
        std::mem::take(&mut self.restarted)
    }

    /// A version 6 story starts in a real routine.
    fn enter_main(&mut self, packed: u16) {
        let mut cursor = self.memory.cursor(self.memory.routine_address(packed));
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
        self.memory.overwrite_word(header::FLAGS_2, flags);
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
            self.memory.overwrite_word(header::FLAGS_2, flags);
        }
    }

    /// The size that the story is told, which has to fit in bytes.
    pub(super) fn screen_size(&self) -> Size {
        let Capabilities { columns, rows, .. } = self.options.capabilities;
        Size::new(columns.clamp(1, 255), rows.clamp(1, 255))
    }

    pub(super) fn pictures(&self) -> Option<&Pictures> {
        let own = self.story.pictures().map(Arc::as_ref);
        self.options.pictures.as_deref().or(own)
    }

    fn write_header(&mut self) {
        let (version, size) = (self.version(), self.screen_size());
        let (flags_1, flags_2) = (self.flags_1(), self.flags_2());
        let (memory, screen) = (&mut self.memory, self.options.capabilities);
        memory.overwrite(header::FLAGS_1, &[flags_1]);
        memory.overwrite(header::STANDARD, &[1, 1]);
        if version >= 4 {
            let usual = if version == 6 { 6 } else { 1 };
            let interpreter = self.options.interpreter.unwrap_or(usual);
            memory.overwrite(header::INTERPRETER, &[interpreter, b'F']);
            memory.overwrite(header::ROWS, &[size.height as u8, size.width as u8]);
        }
        if version >= 5 {
            memory.overwrite_word(header::FLAGS_2, flags_2);
            memory.overwrite_word(header::WIDTH, size.width);
            memory.overwrite_word(header::HEIGHT, size.height);
            memory.overwrite(header::FONT_SIZE, &[1, 1]);
            memory.overwrite(header::COLOURS, &[screen.background, screen.foreground]);
            self.write_extension(screen.foreground, screen.background);
        }
    }

    fn flags_1(&self) -> u8 {
        let bit = |number: u8, on: bool| u8::from(on) << number;
        let screen = self.options.capabilities;
        let (version, own) = (self.version(), self.story.bytes[header::FLAGS_1]);
        if version <= 3 {
            // There is a status line, the screen can be split, and the pitch is fixed.
            return own & 0x8f | bit(3, version == 3 && self.options.tandy) | bit(5, version == 3);
        }
        bit(0, version >= 5 && screen.colour)
            | bit(1, version == 6 && self.pictures().is_some())
            | bit(2, screen.styles)
            | bit(3, screen.styles)
            | bit(4, true)
            | bit(7, screen.timed_input)
    }

    /// Flags 2, without the story's requests for things that are not available.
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
        if table == 0 {
            return;
        }
        let words = [0, true_colour(foreground), true_colour(background)];
        for (index, value) in (4..=header::word(self.story.dynamic(), table)).zip(words) {
            let address = table + 2 * usize::from(index);
            if address + 2 <= self.memory.dynamic().len() {
                self.memory.overwrite_word(address, value);
            }
        }
    }
}
