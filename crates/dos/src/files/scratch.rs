//! A file that lives in memory.

use std::cell::RefCell;
use std::rc::Rc;

use chrono::NaiveDateTime;

use super::{DosError, File, FileId};

/// What passes through a pipe. Its clones share its bytes, and no other node can see it.
#[derive(Clone, Default)]
pub struct Scratch(Rc<RefCell<Vec<u8>>>);

impl Scratch {
    pub const LARGEST: usize = 256 * 1024;
}

impl File for Scratch {
    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<usize, DosError> {
        let bytes = self.0.borrow();
        let rest = bytes.get(offset as usize..).unwrap_or_default();
        let count = rest.len().min(buffer.len());
        buffer[..count].copy_from_slice(&rest[..count]);
        Ok(count)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<usize, DosError> {
        let start = (offset as usize).min(Self::LARGEST);
        let end = (start + bytes.len()).min(Self::LARGEST);
        self.resize(self.size()?.max(end as u32))?;
        self.0.borrow_mut()[start..end].copy_from_slice(&bytes[..end - start]);
        Ok(end - start)
    }

    fn size(&self) -> Result<u32, DosError> {
        Ok(self.0.borrow().len() as u32)
    }

    fn resize(&mut self, size: u32) -> Result<(), DosError> {
        self.0
            .borrow_mut()
            .resize((size as usize).min(Self::LARGEST), 0);
        Ok(())
    }

    fn modified(&self) -> Result<NaiveDateTime, DosError> {
        Ok(NaiveDateTime::default())
    }

    fn set_modified(&mut self, _: NaiveDateTime) -> Result<(), DosError> {
        Err(DosError::AccessDenied)
    }

    fn lock(&mut self, _: u32, _: u32) -> Result<(), DosError> {
        Err(DosError::InvalidFunction)
    }

    fn unlock(&mut self, _: u32, _: u32) -> Result<(), DosError> {
        Err(DosError::InvalidFunction)
    }

    fn id(&self) -> Option<FileId> {
        None
    }
}
