//! The VIC-II's registers and their bits, as its data sheet names them. It calls a sprite a MOB.

/// All that the chip decodes, as last written.
pub type RegisterFile = [u8; 0x40];

/// Sprite 0's position. Each further sprite has the next two registers.
pub const M0X: usize = 0x00;
pub const M0Y: usize = 0x01;
/// Bit 8 of each sprite's X.
pub const MX8: usize = 0x10;
pub const CONTROL_1: usize = 0x11;
pub const RASTER: usize = 0x12;
/// The light pen's position.
pub const LPX: usize = 0x13;
pub const LPY: usize = 0x14;
/// Sprites enabled.
pub const ME: usize = 0x15;
pub const CONTROL_2: usize = 0x16;
/// Sprites expanded in Y.
pub const MYE: usize = 0x17;
pub const MEMORY_POINTERS: usize = 0x18;
pub const INTERRUPT: usize = 0x19;
pub const INTERRUPT_ENABLE: usize = 0x1A;
/// Sprites that lie behind the graphics.
pub const MDP: usize = 0x1B;
/// Sprites in multicolour.
pub const MMC: usize = 0x1C;
/// Sprites expanded in X.
pub const MXE: usize = 0x1D;
/// Sprites that have met another sprite.
pub const MM: usize = 0x1E;
/// Sprites that have met the graphics.
pub const MD: usize = 0x1F;
/// The border's colour.
pub const EC: usize = 0x20;
/// The first of four background colours.
pub const B0C: usize = 0x21;
/// The two colours that multicolour sprites share.
pub const MM0: usize = 0x25;
pub const MM1: usize = 0x26;
/// The first and the last sprite's own colour.
pub const M0C: usize = 0x27;
pub const M7C: usize = 0x2E;

// In CONTROL_1.
pub const RST8: u8 = 0x80;
pub const ECM: u8 = 0x40;
pub const BMM: u8 = 0x20;
pub const DEN: u8 = 0x10;
pub const RSEL: u8 = 0x08;
pub const YSCROLL: u8 = 0x07;

// In CONTROL_2.
pub const MCM: u8 = 0x10;
pub const CSEL: u8 = 0x08;
pub const XSCROLL: u8 = 0x07;

// In INTERRUPT and INTERRUPT_ENABLE: the raster, MD, MM and the light pen.
pub const IRST: u8 = 0x01;
pub const IMBC: u8 = 0x02;
pub const IMMC: u8 = 0x04;
pub const ILP: u8 = 0x08;

/// Where the screen's 1000 codes are, in the chip's bank. The sprites' pointers follow them.
pub fn video_matrix(registers: &RegisterFile) -> u16 {
    u16::from(registers[MEMORY_POINTERS] & 0xF0) << 6
}

/// Where a sprite's pointer is, in the chip's bank.
pub fn sprite_pointer(registers: &RegisterFile, sprite: usize) -> u16 {
    video_matrix(registers) | 0x3F8 | sprite as u16
}

/// Where the characters' shapes are, in the chip's bank.
pub fn character_base(registers: &RegisterFile) -> u16 {
    u16::from(registers[MEMORY_POINTERS] & 0x0E) << 10
}
