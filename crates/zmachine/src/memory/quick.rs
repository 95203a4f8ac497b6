//! The usual cases of reading and writing memory, for the inner loop.
//!
//! Each method does what [`Memory`]'s of the same name does, or does nothing and returns `None`.
//! None of them calls anything, so the loop can keep its state in the processor's registers.

use super::{GLOBALS_SIZE, Memory};
use crate::objects::{LARGE_ENTRY, Relative, SMALL_ENTRY};

/// A memory whose globals are [open](Memory::open_globals).
pub struct Quick<'a>(pub &'a mut Memory);

impl Quick<'_> {
    #[inline(always)]
    fn bytes<const N: usize>(&self, address: usize) -> Option<[u8; N]> {
        let Memory { dynamic, story, .. } = &*self.0;
        if let Some(bytes) = dynamic.get(address..address + N) {
            return bytes.try_into().ok();
        }
        std::hint::cold_path();
        let bytes = story.get(address..address + N)?;
        (address >= dynamic.len()).then(|| std::array::from_fn(|index| bytes[index]))
    }

    #[inline(always)]
    pub fn byte(&self, address: usize) -> Option<u8> {
        self.bytes(address).map(u8::from_be_bytes)
    }

    #[inline(always)]
    pub fn word(&self, address: usize) -> Option<u16> {
        self.bytes(address).map(u16::from_be_bytes)
    }

    /// Writes bytes that concern neither the journal, the registers nor the index of properties.
    #[inline(always)]
    fn set_bytes<const N: usize>(&mut self, address: usize, bytes: [u8; N]) -> Option<()> {
        let (memory, end) = (&mut *self.0, address + N);
        if address < memory.guarded_end {
            let is_global = address < memory.globals + GLOBALS_SIZE && end > memory.globals;
            if is_global || (address..end).any(|at| memory.properties.depends_on(at)) {
                return None;
            }
        }
        let place = memory.dynamic.get_mut(address..end)?;
        memory
            .journal
            .is_ready::<N>(address)
            .then(|| place.copy_from_slice(&bytes))
    }

    #[inline(always)]
    pub fn set_byte(&mut self, address: usize, value: u8) -> Option<()> {
        self.set_bytes(address, [value])
    }

    #[inline(always)]
    pub fn set_word(&mut self, address: usize, value: u16) -> Option<()> {
        self.set_bytes(address, value.to_be_bytes())
    }

    #[inline(always)]
    pub fn set_global(&mut self, variable: u8, address: u16, value: u16) -> Option<()> {
        let address = usize::from(address);
        let place = self.0.dynamic.get_mut(address..address + 2)?;
        place.copy_from_slice(&value.to_be_bytes());
        self.0.registers[usize::from(variable)] = value;
        Some(())
    }

    #[inline(always)]
    pub fn set_register(&mut self, register: u8, value: u16) {
        self.0.registers[usize::from(register)] = value;
    }

    #[inline(always)]
    pub fn relative(&self, object: u16, relative: Relative) -> Option<u16> {
        let (layout, dynamic) = (&self.0.objects, &self.0.dynamic);
        let (entry, link) = (layout.entry(object), relative as usize);
        Some(match object {
            0 => 0,
            _ if layout.small => dynamic.get(entry..entry + SMALL_ENTRY)?[4 + link].into(),
            _ => {
                let links = &dynamic.get(entry..entry + LARGE_ENTRY)?[6..];
                u16::from_be_bytes(links.as_chunks().0[link])
            }
        })
    }

    /// The address and the bit of an attribute that exists.
    #[inline(always)]
    fn attribute_place(&self, object: u16, attribute: u16) -> Option<(usize, u8)> {
        let layout = &self.0.objects;
        let exists = attribute < layout.attributes && self.0.has_object(object);
        exists.then(|| layout.attribute_place(object, attribute))
    }

    #[inline(always)]
    pub fn attribute(&self, object: u16, attribute: u16) -> Option<bool> {
        let (address, bit) = self.attribute_place(object, attribute)?;
        Some(self.0.dynamic.get(address)? & bit != 0)
    }

    #[inline(always)]
    pub fn set_attribute(&mut self, object: u16, attribute: u16, on: bool) -> Option<()> {
        let (address, bit) = self.attribute_place(object, attribute)?;
        let byte = self.0.dynamic.get(address)?;
        self.set_byte(address, if on { byte | bit } else { byte & !bit })
    }

    #[inline(always)]
    pub fn property_address(&self, object: u16, number: u16) -> Option<u16> {
        self.0.properties.get(object, number)
    }

    #[inline(always)]
    pub fn property_length(&self, data: u16) -> Option<u16> {
        let Some(before) = data.checked_sub(1) else {
            return Some(0);
        };
        let size = *self.0.dynamic.get(usize::from(before))?;
        Some(self.0.objects.property_length(size).into())
    }

    #[inline(always)]
    pub fn property(&self, object: u16, number: u16) -> Option<u16> {
        match self.property_address(object, number)? {
            0 if object == 0 => Some(0),
            0 => self.word(self.0.objects.default_property(number)?),
            data if self.property_length(data)? == 1 => self.byte(data.into()).map(u16::from),
            data => self.word(data.into()),
        }
    }

    #[inline(always)]
    pub fn put_property(&mut self, object: u16, number: u16, value: u16) -> Option<()> {
        match self.property_address(object, number)? {
            0 => None,
            data if self.property_length(data)? == 1 => self.set_byte(data.into(), value as u8),
            data => self.set_word(data.into(), value),
        }
    }
}
