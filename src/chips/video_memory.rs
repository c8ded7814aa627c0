//! The memory that the VIC-II reads.

/// A read-only view of the VIC-II's bank of 16 KiB, and of the colour RAM.
#[derive(Clone, Copy)]
pub struct VideoMemory<'a> {
    /// 4 KiB each: RAM, the character ROM, or part of an Ultimax cartridge.
    pub blocks: [&'a [u8]; 4],
    pub colours: &'a [u8; 0x400],
}

impl VideoMemory<'_> {
    /// The byte at a 14-bit address.
    pub fn fetch(&self, address: u16) -> u8 {
        self.blocks[usize::from(address >> 12 & 3)][usize::from(address & 0xFFF)]
    }

    /// The colour of a cell of the screen.
    pub fn colour(&self, cell: u16) -> u8 {
        self.colours[usize::from(cell & 0x3FF)]
    }
}
