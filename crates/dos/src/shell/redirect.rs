//! Pointing a command's input and output elsewhere, and back again.

use text::cp437;

use super::parse::Redirections;
use crate::files::{Access, Disposition, DosError, Mode, Scratch};
use crate::kernel::{Call, CallError, Kernel, Open};
use crate::pc::Pc;

/// Each standard handle that was replaced, with a spare handle on what it was.
#[derive(Default)]
pub struct Redirected(Vec<(u16, u16)>);

impl Redirected {
    pub fn apply(
        &mut self,
        kernel: &mut Kernel,
        pc: &mut Pc,
        files: &Redirections,
        piped_input: Option<Scratch>,
        piped_output: Option<Scratch>,
    ) -> Result<(), DosError> {
        for (standard, pipe) in [(0, piped_input), (1, piped_output)] {
            if let Some(pipe) = pipe {
                let open = Open::file(Box::new(pipe), None, Mode::shared(Access::BOTH));
                let handle = kernel.adopt(pc, open, true)?;
                self.replace(kernel, pc, standard, handle)?;
            }
        }
        if let Some(name) = &files.input {
            let handle = plain(kernel.open(pc, &cp437::encode(name), 0, Disposition::Existing))?;
            self.replace(kernel, pc, 0, handle)?;
        }
        if let Some(name) = &files.output {
            let how = if files.append {
                Disposition::Either
            } else {
                Disposition::Replace
            };
            let handle = plain(kernel.open(pc, &cp437::encode(name), 2, how))?;
            self.replace(kernel, pc, 1, handle)?;
            if let Open::File(open) = kernel.opened(pc, 1)? {
                // What is added after a closing Ctrl-Z would never be read.
                let (size, mut last) = (open.file.size()?, [0]);
                open.file.read(size.saturating_sub(1), &mut last)?;
                open.position = size.saturating_sub((last == [0x1A]).into());
            }
        }
        Ok(())
    }

    fn replace(
        &mut self,
        kernel: &mut Kernel,
        pc: &mut Pc,
        standard: u16,
        with: u16,
    ) -> Result<(), DosError> {
        let replaced = kernel.duplicate(pc, standard, None).and_then(|spare| {
            self.0.push((standard, spare));
            kernel.duplicate(pc, with, Some(standard))
        });
        replaced.and(kernel.close(pc, with))
    }

    pub fn undo(&mut self, kernel: &mut Kernel, pc: &mut Pc) {
        while let Some((standard, spare)) = self.0.pop() {
            // These fail only if a program has overwritten the shell's table of handles.
            let _ = kernel.duplicate(pc, spare, Some(standard));
            let _ = kernel.close(pc, spare);
        }
    }
}

/// The outcome of a call, for a command that cannot wait and try again.
pub fn plain<T>(call: Call<T>) -> Result<T, DosError> {
    call.map_err(|error| match error {
        CallError::Failed(error) | CallError::Conflict(error) => error,
        CallError::NotReturning(_) => DosError::AccessDenied,
    })
}
