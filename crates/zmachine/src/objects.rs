//! The object tree, attributes and properties.
//!
//! Real stories touch object 0, so it has nothing and ignores every change.

use std::ops::Range;

use crate::memory::Memory;
use crate::property_index::{NUMBERS, PropertyIndex, Row};
use crate::{Cause, Story, header};

/// Property numbers have six bits, so no sound list is longer.
const MAX_PROPERTIES: usize = 64;
/// Sherlock sets and clears this attribute, which is one too many.
const STRAY_ATTRIBUTE: u16 = 48;

/// The size of an object's entry, in each kind of [`Layout`].
pub const SMALL_ENTRY: usize = 9;
pub const LARGE_ENTRY: usize = 14;

#[derive(Clone, Copy, Debug)]
pub enum Relative {
    Parent,
    Sibling,
    Child,
}

/// Where the objects are. Versions 1 to 3 have the `small` kind, whose links are bytes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub small: bool,
    defaults: u16,
    /// Where object 0 would be.
    origin: u32,
    entry_size: u32,
    pub attributes: u16,
}

impl Layout {
    pub fn of(story: &Story) -> Self {
        let small = story.version() <= 3;
        let (default_count, entry_size, attributes) = match small {
            true => (31, SMALL_ENTRY as u32, 32),
            false => (63, LARGE_ENTRY as u32, 48),
        };
        let defaults = story.header(header::OBJECTS);
        Self {
            small,
            defaults,
            origin: u32::from(defaults) + 2 * default_count - entry_size,
            entry_size,
            attributes,
        }
    }

    #[inline(always)]
    pub fn entry(&self, object: u16) -> usize {
        (self.origin + u32::from(object) * self.entry_size) as usize
    }

    #[inline(always)]
    fn entry_end(&self, object: u16) -> usize {
        self.entry(object) + self.entry_size as usize
    }

    /// The address and the bit of an attribute.
    #[inline(always)]
    pub fn attribute_place(&self, object: u16, attribute: u16) -> (usize, u8) {
        let address = self.entry(object) + usize::from(attribute / 8);
        (address, 0x80 >> (attribute % 8))
    }

    /// The address of a property's default value, if there can be such a property.
    #[inline(always)]
    pub fn default_property(&self, number: u16) -> Option<usize> {
        let address = || usize::from(self.defaults) + 2 * usize::from(number - 1);
        (1..64).contains(&number).then(address)
    }

    /// The length of a property, from the last byte before its data.
    #[inline(always)]
    pub fn property_length(&self, size: u8) -> u8 {
        match size {
            _ if self.small => (size >> 5) + 1,
            0x80.. => (size.wrapping_sub(1) & 0x3f) + 1,
            _ => (size >> 6) + 1,
        }
    }
}

/// One entry in an object's list of properties. Number 0 ends the list.
#[derive(Clone, Copy, Default)]
struct Property {
    number: u16,
    data: usize,
    length: usize,
}

impl Memory {
    #[inline(always)]
    pub fn has_object(&self, object: u16) -> bool {
        object != 0 && self.objects.entry_end(object) <= self.dynamic().len()
    }

    #[inline]
    fn entry(&self, object: u16) -> Result<Option<usize>, Cause> {
        match object {
            _ if self.has_object(object) => Ok(Some(self.objects.entry(object))),
            0 => Ok(None),
            _ => self.fault(Cause::BadObject),
        }
    }

    #[inline]
    pub fn relative(&self, object: u16, relative: Relative) -> Result<u16, Cause> {
        match self.entry(object)? {
            None => Ok(0),
            Some(entry) if self.objects.small => {
                self.byte(entry + 4 + relative as usize).map(u16::from)
            }
            Some(entry) => self.word(entry + 6 + 2 * relative as usize),
        }
    }

    fn set_relative(&mut self, object: u16, relative: Relative, to: u16) -> Result<(), Cause> {
        match self.entry(object)? {
            None => Ok(()),
            Some(entry) if self.objects.small => {
                self.set_byte(entry + 4 + relative as usize, to as u8)
            }
            Some(entry) => self.set_word(entry + 6 + 2 * relative as usize, to),
        }
    }

    /// Takes an object out of its parent. Returns how many siblings were passed on the way.
    pub fn remove_object(&mut self, object: u16) -> Result<u16, Cause> {
        let next = self.relative(object, Relative::Sibling)?;
        let mut link = (self.relative(object, Relative::Parent)?, Relative::Child);
        if link.0 == 0 {
            return Ok(0);
        }
        self.set_relative(object, Relative::Parent, 0)?;
        self.set_relative(object, Relative::Sibling, 0)?;
        for passed in 0..u16::MAX {
            match self.relative(link.0, link.1)? {
                0 => return Ok(passed),
                found if found == object => {
                    return self.set_relative(link.0, link.1, next).map(|()| passed);
                }
                elder => link = (elder, Relative::Sibling),
            }
        }
        // The siblings form a ring.
        self.fault(Cause::BadObject).map(|()| u16::MAX)
    }

    /// Makes an object the first child of another. Returns as [`Self::remove_object`] does.
    pub fn insert_object(&mut self, object: u16, parent: u16) -> Result<u16, Cause> {
        if object == 0 || parent == 0 {
            return Ok(0);
        }
        let passed = self.remove_object(object)?;
        let sibling = self.relative(parent, Relative::Child)?;
        self.set_relative(object, Relative::Sibling, sibling)?;
        self.set_relative(object, Relative::Parent, parent)?;
        self.set_relative(parent, Relative::Child, object)?;
        Ok(passed)
    }

    /// The address and the bit of an attribute.
    #[inline]
    fn attribute_place(&self, object: u16, attribute: u16) -> Result<Option<(usize, u8)>, Cause> {
        if attribute >= self.objects.attributes {
            return if attribute == STRAY_ATTRIBUTE {
                Ok(None)
            } else {
                self.fault(Cause::BadAttribute)
            };
        }
        let place = self.objects.attribute_place(object, attribute);
        Ok(self.entry(object)?.map(|_| place))
    }

    #[inline]
    pub fn attribute(&self, object: u16, attribute: u16) -> Result<bool, Cause> {
        match self.attribute_place(object, attribute)? {
            Some((address, bit)) => Ok(self.byte(address)? & bit != 0),
            None => Ok(false),
        }
    }

    pub fn set_attribute(&mut self, object: u16, attribute: u16, on: bool) -> Result<(), Cause> {
        let Some((address, bit)) = self.attribute_place(object, attribute)? else {
            return Ok(());
        };
        let byte = self.byte(address)?;
        self.set_byte(address, if on { byte | bit } else { byte & !bit })
    }

    /// The address of the table that holds an object's name and properties.
    #[inline]
    fn property_table(&self, object: u16) -> Result<Option<usize>, Cause> {
        let table = |_| {
            self.word(self.objects.entry_end(object) - 2)
                .map(usize::from)
        };
        self.entry(object)?.map(table).transpose()
    }

    /// The address of an object's name, if it has one.
    pub fn object_name(&self, object: u16) -> Result<Option<usize>, Cause> {
        let Some(table) = self.property_table(object)? else {
            return Ok(None);
        };
        Ok((self.byte(table)? > 0).then_some(table + 1))
    }

    #[inline]
    fn property_at(&self, address: usize) -> Result<Property, Cause> {
        let first = self.byte(address)?;
        let (number, size, data) = match first {
            _ if self.objects.small => (first & 0x1f, first, address + 1),
            0x80.. => (first & 0x3f, self.byte(address + 1)? | 0x80, address + 2),
            _ => (first & 0x3f, first, address + 1),
        };
        Ok(Property {
            number: number.into(),
            data,
            length: self.objects.property_length(size).into(),
        })
    }

    /// An object's first property whose number is no higher than `number`.
    fn property_from(&self, object: u16, number: u16) -> Result<Property, Cause> {
        let Some(table) = self.property_table(object)? else {
            return Ok(Property::default());
        };
        let mut address = table + 1 + 2 * usize::from(self.byte(table)?);
        for _ in 0..MAX_PROPERTIES {
            let property = self.property_at(address)?;
            if property.number <= number {
                return Ok(property);
            }
            address = property.data + property.length;
        }
        Ok(Property::default())
    }

    /// Indexes the objects' properties, up to the first object whose list is not sound or
    /// reaches into `avoided`.
    pub fn index_properties(&self, avoided: &Range<usize>) -> PropertyIndex {
        let (mut rows, mut read) = (vec![[0; NUMBERS]], Vec::new());
        // Nothing says how many objects there are, but their lists follow them.
        let mut first_table = usize::MAX;
        let is_usable = |at: &usize| *at < self.dynamic().len() && !avoided.contains(at);
        for object in 1..u16::MAX {
            let (end, before) = (self.objects.entry(object + 1), read.len());
            read.extend([end - 2, end - 1]);
            if end <= first_table
                && let Ok(Some(table)) = self.property_table(object)
                && let Some(row) = self.index_list(table, &mut read)
                && read[before..].iter().all(is_usable)
            {
                first_table = first_table.min(table);
                rows.push(row);
            } else {
                read.truncate(before);
                break;
            }
        }
        PropertyIndex::new(rows, &read)
    }

    /// One object's row, if its list is sound. Adds the addresses that it depends on to `read`.
    fn index_list(&self, table: usize, read: &mut Vec<usize>) -> Option<Row> {
        let (mut row, mut lowest) = ([0; NUMBERS], u16::MAX);
        let mut address = table + 1 + 2 * usize::from(self.byte(table).ok()?);
        read.push(table);
        for _ in 0..MAX_PROPERTIES {
            let property = self.property_at(address).ok()?;
            read.extend(address..property.data);
            if property.number == 0 {
                return Some(row);
            }
            let data = u16::try_from(property.data).ok()?;
            if self.property_length(data).ok()? != property.length as u16 {
                return None;
            }
            // A search ends at the first number that is no higher, and so hides any out of order.
            if property.number < lowest {
                (lowest, row[usize::from(property.number)]) = (property.number, data);
            }
            address = property.data + property.length;
        }
        None
    }

    fn find_property(&self, object: u16, number: u16) -> Result<Option<Property>, Cause> {
        match self.properties.get(object, number) {
            Some(0) => Ok(None),
            Some(data) => Ok(Some(Property {
                number,
                data: data.into(),
                length: self.property_length(data)?.into(),
            })),
            None => self.search_for_property(object, number),
        }
    }

    #[cold]
    fn search_for_property(&self, object: u16, number: u16) -> Result<Option<Property>, Cause> {
        let property = self.property_from(object, number)?;
        Ok((property.number == number && number != 0).then_some(property))
    }

    pub fn property(&self, object: u16, number: u16) -> Result<u16, Cause> {
        match self.find_property(object, number)? {
            Some(found) if found.length == 1 => self.byte(found.data).map(u16::from),
            Some(found) => self.word(found.data),
            // Stationfall asks for properties that cannot exist.
            None => match self.objects.default_property(number) {
                Some(default) if object != 0 => self.word(default),
                _ => Ok(0),
            },
        }
    }

    pub fn put_property(&mut self, object: u16, number: u16, value: u16) -> Result<(), Cause> {
        match self.find_property(object, number)? {
            Some(found) if found.length == 1 => self.set_byte(found.data, value as u8),
            Some(found) => self.set_word(found.data, value),
            None if object == 0 => Ok(()),
            None => self.fault(Cause::BadProperty),
        }
    }

    pub fn property_address(&self, object: u16, number: u16) -> Result<u16, Cause> {
        if let Some(data) = self.properties.get(object, number) {
            return Ok(data);
        }
        // Beyond Zork passes dictionary words for objects.
        if !self.has_object(object) {
            return Ok(0);
        }
        let property = self.search_for_property(object, number)?;
        Ok(property.map_or(0, |property| property.data as u16))
    }

    pub fn property_length(&self, data: u16) -> Result<u16, Cause> {
        match data {
            0 => Ok(0),
            _ => Ok((self
                .objects
                .property_length(self.byte(usize::from(data) - 1)?))
            .into()),
        }
    }

    pub fn next_property(&self, object: u16, number: u16) -> Result<u16, Cause> {
        if number == 0 || object == 0 {
            return Ok(self.property_from(object, u16::MAX)?.number);
        }
        match self.find_property(object, number)? {
            Some(property) => Ok(self.property_at(property.data + property.length)?.number),
            None => self.fault(Cause::BadProperty),
        }
    }
}
