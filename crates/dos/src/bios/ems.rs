//! INT 67: expanded memory, to version 3.2 of the standard.
//!
//! Mapping copies a page into the frame, and back when another takes its place. A page costs
//! the host nothing until it has been used.

use std::collections::BTreeMap;

use x86::linear;

use crate::pc::Pc;

const FRAME: u16 = 0xE000;
const PAGE: usize = 16 * 1024;
const MOST_HANDLES: u16 = 64;
const BAD_HANDLE: u8 = 0x83;

/// For each quarter of the frame, the handle and the page that it shows.
type Map = [Option<(u16, u16)>; 4];

struct Block {
    pages: Vec<Vec<u8>>,
    saved: Option<Map>,
}

pub struct Ems {
    total: u16,
    blocks: BTreeMap<u16, Block>,
    map: Map,
}

impl Ems {
    pub fn new(total: u16) -> Self {
        Self {
            total,
            blocks: BTreeMap::new(),
            map: [None; 4],
        }
    }

    pub fn serve(&mut self, pc: &mut Pc) {
        let status = self.call(pc).err().unwrap_or(0);
        pc.cpu.set_ah(status);
    }

    fn call(&mut self, pc: &mut Pc) -> Result<(), u8> {
        let handle = pc.cpu.dx();
        match pc.cpu.ah() {
            0x40 => {}
            0x41 => pc.cpu.set_bx(FRAME),
            0x42 => {
                pc.cpu.set_bx(self.free());
                pc.cpu.set_dx(self.total);
            }
            0x43 => pc.cpu.set_dx(self.allocate(pc.cpu.bx())?),
            0x44 => {
                let (slot, page) = (usize::from(pc.cpu.al()), pc.cpu.bx());
                let pages = self.block(handle)?.pages.len();
                match page {
                    _ if slot >= 4 => return Err(0x8B),
                    0xFFFF => self.show(pc, slot, None),
                    _ if usize::from(page) >= pages => return Err(0x8A),
                    _ => self.show(pc, slot, Some((handle, page))),
                }
            }
            0x45 => {
                self.blocks.remove(&handle).ok_or(BAD_HANDLE)?;
                self.map = self.map.map(|shown| shown.filter(|page| page.0 != handle));
            }
            0x46 => pc.cpu.set_al(0x32),
            0x47 => {
                let map = self.map;
                match &mut self.block(handle)?.saved {
                    Some(_) => return Err(0x8D),
                    saved => *saved = Some(map),
                }
            }
            0x48 => {
                let map = self.block(handle)?.saved.take().ok_or(0x8E)?;
                self.restore(pc, map);
            }
            0x4B => pc.cpu.set_bx(self.blocks.len() as u16),
            0x4C => pc.cpu.set_bx(self.block(handle)?.pages.len() as u16),
            0x4D => {
                let pairs = (self.blocks.iter()).flat_map(|(&id, b)| [id, b.pages.len() as u16]);
                let bytes: Vec<u8> = pairs.flat_map(u16::to_le_bytes).collect();
                pc.memory.write(pc.es_di(), &bytes);
                pc.cpu.set_bx(self.blocks.len() as u16);
            }
            0x4E => self.exchange_map(pc)?,
            _ => {
                pc.lacks(0x67);
                return Err(0x84);
            }
        }
        Ok(())
    }

    fn block(&mut self, handle: u16) -> Result<&mut Block, u8> {
        self.blocks.get_mut(&handle).ok_or(BAD_HANDLE)
    }

    fn free(&self) -> u16 {
        let used: usize = self.blocks.values().map(|block| block.pages.len()).sum();
        self.total - used as u16
    }

    fn allocate(&mut self, count: u16) -> Result<u16, u8> {
        match count {
            0 => return Err(0x89),
            _ if count > self.total => return Err(0x87),
            _ if count > self.free() => return Err(0x88),
            _ => {}
        }
        let handle = (1..MOST_HANDLES).find(|handle| !self.blocks.contains_key(handle));
        let handle = handle.ok_or(0x85)?;
        let pages = vec![Vec::new(); count.into()];
        self.blocks.insert(handle, Block { pages, saved: None });
        Ok(handle)
    }

    fn page(&mut self, page: Option<(u16, u16)>) -> Option<&mut Vec<u8>> {
        let (handle, number) = page?;
        self.block(handle).ok()?.pages.get_mut(usize::from(number))
    }

    fn show(&mut self, pc: &mut Pc, slot: usize, wanted: Option<(u16, u16)>) {
        let address = |slot: usize| linear(FRAME, (slot * PAGE) as u16);
        // A page that moves to another quarter is saved first, and only its new copy counts.
        for other in 0..4 {
            if (other == slot || self.map[other] == wanted)
                && let shown = self.map[other].take()
                && let Some(page) = self.page(shown)
            {
                page.resize(PAGE, 0);
                pc.memory.read(address(other), page);
            }
        }
        if let Some(page) = self.page(wanted) {
            pc.memory.write(address(slot), page);
            self.map[slot] = wanted;
        }
    }

    fn restore(&mut self, pc: &mut Pc, map: Map) {
        for (slot, page) in map.into_iter().enumerate() {
            self.show(pc, slot, page);
        }
    }

    /// Gives the map to the program or takes one from it, as four pairs of handle and page.
    fn exchange_map(&mut self, pc: &mut Pc) -> Result<(), u8> {
        let action = pc.cpu.al();
        if action > 3 {
            return Err(0x8F);
        }
        if action == 0 || action == 2 {
            let words = self
                .map
                .map(|page| <[u16; 2]>::from(page.unwrap_or_default()));
            let bytes: Vec<u8> = words
                .concat()
                .into_iter()
                .flat_map(u16::to_le_bytes)
                .collect();
            pc.memory.write(pc.es_di(), &bytes);
        }
        if action == 1 || action == 2 {
            let word = |index: usize| pc.memory.read_u16(pc.ds_si() + 2 * index as u32);
            let map = std::array::from_fn(|slot| Some((word(slot * 2), word(slot * 2 + 1))));
            self.restore(pc, map);
        }
        pc.cpu.set_al(16);
        Ok(())
    }
}
