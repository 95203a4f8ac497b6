//! Performs the instructions that have no steps of their own.

use super::output::announce;
use super::{Machine, Stop, Task};
use crate::code::decode::Target;
use crate::opcode::Opcode;
use crate::zscii::{self, NEWLINE};
use crate::{Cause, Request, Screen, Stream, header};

/// The budget that any of them takes.
pub const COST: usize = 8;

impl Machine {
    /// Performs `task` and prints what it wrote. A task that has to wait is kept.
    pub(super) fn perform(&mut self, mut task: Task, screen: &mut dyn Screen) -> Result<(), Stop> {
        self.spend(COST);
        if let Err(stop) = self.execute(&mut task, screen) {
            self.task = Some(task);
            return Err(stop);
        }
        self.print_pending(screen)
    }

    fn execute(&mut self, task: &mut Task, screen: &mut dyn Screen) -> Result<(), Stop> {
        use Opcode::*;
        let [a, b, c, d, ..] = task.operands;
        match task.spec.opcode {
            Print => self.pc = self.print_string(self.pc as usize)? as u32,
            PrintRet => {
                self.print_string(self.pc as usize)?;
                self.print_zscii(&[NEWLINE])?;
                self.return_value(1)?;
            }
            PrintAddr => _ = self.print_string(a.into())?,
            PrintPaddr => _ = self.print_string(self.memory.string_address(a))?,
            PrintObj => self.print_object(a)?,
            PrintChar => self.print_zscii(&[u8::try_from(a).unwrap_or(b'?')])?,
            PrintNum => self.print_zscii((a as i16).to_string().as_bytes())?,
            PrintUnicode => self.print_unicode(zscii::printable(a))?,
            PrintTable => self.print_table(task)?,
            PrintForm => self.print_form(a)?,
            NewLine => self.print_zscii(&[NEWLINE])?,
            CheckUnicode => self.store(self.unicode_support(a))?,
            OutputStream => self.select_output(task, screen)?,
            InputStream => announce(task, Stream::Playback, a == 1)?,

            Read | ReadChar => self.read(task, screen)?,
            Tokenise => self.tokenise(a, b, c, d != 0)?,
            EncodeText => self.encode_text(a.wrapping_add(c), b, d)?,

            Save | Restore => self.ask_for_file(task, screen)?,
            SaveUndo => self.save_undo()?,
            RestoreUndo => self.restore_undo()?,
            Restart => {
                self.flush(screen)?;
                self.spend(self.memory.dynamic().len());
                self.restart();
                self.restarted = true;
            }
            Quit => self.end = Some(Request::Quit),

            Inc | Dec | IncChk | DecChk | Load | Store | Pull => self.on_variable(task)?,
            Jump => self.go_to(Target::relative(self.pc, a as i16))?,
            Catch => self.store(self.depth())?,
            Throw => self.throw(a, b)?,
            Random => self.draw_random(a as i16)?,
            Verify => self.verify()?,
            Piracy => self.branch(!self.options.pirated)?,

            CopyTable => self.copy_table(a, b, c as i16)?,
            ScanTable => self.scan_table(task)?,
            PushStack => self.push_user_stack(a, b)?,
            PullStack => self.pull_user_stack(task.optional(0))?,
            PopStack => self.drop_from_stack(a, task.optional(1))?,

            Illegal => self.memory.fault(Cause::BadInstruction)?,
            _ => self.use_screen(task, screen)?,
        }
        Ok(())
    }

    /// An opcode that names a variable, where the name is itself computed. The top of the
    /// stack is used in place.
    fn on_variable(&mut self, task: &Task) -> Result<(), Cause> {
        let (opcode, variable) = (task.spec.opcode, task.operands[0] as u8);
        let operand = match opcode {
            Opcode::Pull => self.pop(),
            _ => task.operands[1],
        };
        let old = self.read_variable(variable)?;
        let new = match opcode {
            Opcode::Inc | Opcode::IncChk => old.wrapping_add(1),
            Opcode::Dec | Opcode::DecChk => old.wrapping_sub(1),
            Opcode::Load => old,
            _ => operand,
        };
        self.write_variable(variable, new)?;
        match opcode {
            Opcode::Load => self.store(new),
            Opcode::IncChk => self.branch(new as i16 > operand as i16),
            Opcode::DecChk => self.branch((new as i16) < operand as i16),
            _ => Ok(()),
        }
    }

    fn draw_random(&mut self, range: i16) -> Result<(), Cause> {
        if range > 0 {
            let number = self.random.next(range as u16);
            return self.store(number);
        }
        self.random.seed(range.unsigned_abs());
        self.store(0)
    }

    fn verify(&mut self) -> Result<(), Cause> {
        let length = header::length(&self.story.bytes);
        self.spend(length / 4);
        // A story too early to give its length has no checksum either.
        let checksum = header::checksum(&self.story.bytes[..length]);
        self.branch(length == 0 || checksum == self.story.checksum())
    }

    /// Bit 0 says that a character can be printed, and bit 1 that it can be typed.
    fn unicode_support(&self, code_point: u16) -> u16 {
        let c = zscii::printable(code_point);
        if u32::from(c) != code_point.into() || c > self.options.capabilities.highest_char {
            return 0;
        }
        let can_be_typed = self.story.charset().to_zscii(c).is_some();
        1 | u16::from(can_be_typed) << 1
    }
}
