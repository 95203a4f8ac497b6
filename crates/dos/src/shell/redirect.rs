//! Pointing a command's input and output elsewhere, and back again.

use text::cp437;

use super::Step;
use super::error::Outcome;
use crate::files::{Access, Disposition, DosError, File, Mode, Scratch};
use crate::kernel::Open;

const END_OF_FILE: u8 = 0x1A;

impl Step<'_> {
    pub(super) fn use_pipe(&mut self, standard: u16, pipe: Scratch) -> Outcome {
        let open = Open::file(Box::new(pipe), None, Mode::shared(Access::BOTH));
        let handle = self.kernel.adopt(self.pc, open, true)?;
        self.replace(standard, handle)
    }

    pub(super) fn redirect_input(&mut self, name: &str) -> Outcome {
        let handle = self
            .kernel
            .open(self.pc, &cp437::encode(name), 0, Disposition::Existing)?;
        self.replace(0, handle)
    }

    pub(super) fn redirect_output(&mut self, name: &str, append: bool) -> Outcome {
        let how = if append {
            Disposition::Either
        } else {
            Disposition::Replace
        };
        let handle = self.kernel.open(self.pc, &cp437::encode(name), 2, how)?;
        if append && let Open::File(open) = self.kernel.opened(self.pc, handle)? {
            open.appends = true;
            if let Err(error) = remove_end_mark(&mut *open.file) {
                self.kernel.close(self.pc, handle)?;
                return Err(error.into());
            }
        }
        self.replace(1, handle)
    }

    fn replace(&mut self, standard: u16, with: u16) -> Outcome {
        let (kernel, pc) = (&mut *self.kernel, &mut *self.pc);
        let replaced = kernel.duplicate(pc, standard, None).and_then(|spare| {
            self.shell.redirected.push((standard, spare));
            kernel.duplicate(pc, with, Some(standard))
        });
        Ok(replaced.and(kernel.close(pc, with))?)
    }

    pub(super) fn undo_redirections(&mut self) {
        while let Some((standard, spare)) = self.shell.redirected.pop() {
            // These fail only if a program has overwritten the shell's table of handles.
            let _ = self.kernel.duplicate(self.pc, spare, Some(standard));
            let _ = self.kernel.close(self.pc, spare);
        }
    }
}

/// Takes off a closing Ctrl-Z, since what is added after one would never be read.
fn remove_end_mark(file: &mut dyn File) -> Result<(), DosError> {
    let Some(last) = file.size()?.checked_sub(1) else {
        return Ok(());
    };
    let is_mark = |file: &mut dyn File| -> Result<bool, DosError> {
        let mut tail = [0; 2];
        Ok(file.read(last, &mut tail)? == 1 && tail[0] == END_OF_FILE)
    };
    if is_mark(file)? {
        // Another node may be doing the same, and its first line must not be cut off.
        file.lock(last, 1)?;
        if is_mark(file)? {
            file.resize(last)?;
        }
        file.unlock(last, 1)?;
    }
    Ok(())
}
