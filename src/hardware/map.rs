//! The C64's memory map.

/// The bytes that the processor can address.
pub const MEMORY_SIZE: usize = 0x1_0000;

/// The data register of the 6510's port, which banks the ROMs and the chips in.
pub const PORT: u16 = 0x0001;
/// The vector through which the KERNAL tests the STOP key.
pub const STOP_VECTOR: u16 = 0x0328;
/// The first register of the VIC-II.
pub const VIC: u16 = 0xD000;
/// The VIC-II's register that blanks the screen, and holds bit 8 of the raster line.
pub const VIC_CONTROL_1: u16 = VIC + 0x11;
/// The raster line, and when written the line that interrupts.
pub const VIC_RASTER: u16 = VIC + 0x12;
/// Where the VIC-II finds the screen and the characters.
pub const VIC_MEMORY_POINTERS: u16 = VIC + 0x18;
/// The VIC-II's interrupt flags.
pub const VIC_INTERRUPT: u16 = VIC + 0x19;
/// Which of them interrupt the processor.
pub const VIC_INTERRUPT_ENABLE: u16 = VIC + 0x1A;
/// The first register of the built-in SID.
pub const SID: u16 = 0xD400;
/// The built-in SID's register for the filter's mode and the volume.
pub const SID_VOLUME: u16 = SID + 0x18;
/// The colour of the screen's first character.
pub const COLOUR_RAM: u16 = 0xD800;
/// The first register of the CIA that scans the keyboard and raises IRQ.
pub const CIA_1: u16 = 0xDC00;
/// The low byte of its timer A, which gives the usual interrupt.
pub const CIA_1_TA_LO: u16 = CIA_1 + 0x04;
pub const CIA_1_TA_HI: u16 = CIA_1 + 0x05;
/// Its interrupt control register.
pub const CIA_1_ICR: u16 = CIA_1 + 0x0D;
/// The control register of its timer A.
pub const CIA_1_CRA: u16 = CIA_1 + 0x0E;
/// The first register of the CIA that works the serial bus and raises NMI.
pub const CIA_2: u16 = 0xDD00;
/// The first of the two pages that lead to the expansion port.
pub const IO_1: u16 = 0xDE00;
/// The start of the KERNAL's ROM.
pub const KERNAL: u16 = 0xE000;

/// Whether an address above the system's variables is RAM however memory is banked.
pub fn is_always_ram(address: usize) -> bool {
    matches!(address, 0x0400..0xA000 | 0xC000..0xD000)
}

/// The value of the port at `$01` under which a PSID's routine is called.
pub fn bank_for(address: u16) -> u8 {
    match address {
        ..0xA000 => 0x37,
        0xA000..0xD000 => 0x36,
        0xD000..0xE000 => 0x34,
        0xE000.. => 0x35,
    }
}
