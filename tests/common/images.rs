//! Builds disks, tapes, cartridges, snapshots and archives from the formats' descriptions.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

pub fn prg(address: u16, bytes: &[u8]) -> Vec<u8> {
    [&address.to_le_bytes(), bytes].concat()
}

/// `10 SYS2061`, and then the code, at `$080D`.
pub fn sys_prg(code: &[u8]) -> Vec<u8> {
    prg(0x0801, &[b"\x0B\x08\x0A\x00\x9E2061\0\0\0", code].concat())
}

fn padded(bytes: &[u8], length: usize, padding: u8) -> Vec<u8> {
    let mut field = bytes.to_vec();
    field.resize(length, padding);
    field
}

fn put(image: &mut [u8], at: usize, bytes: &[u8]) {
    image[at..at + bytes.len()].copy_from_slice(bytes);
}

pub fn p00(name: &[u8], program: &[u8]) -> Vec<u8> {
    [b"C64File\0", &padded(name, 18, 0)[..], program].concat()
}

/// A 1541's disk. Files fill it from track 1, sector 0.
#[derive(Clone)]
pub struct D64 {
    pub bytes: Vec<u8>,
    tracks: u8,
    used: usize,
    entries: usize,
}

impl D64 {
    pub fn new(name: &[u8]) -> Self {
        Self::with_tracks(name, 35)
    }

    pub fn with_tracks(name: &[u8], tracks: u8) -> Self {
        let bytes = vec![0; Self::offset(tracks + 1, 0)];
        let mut disk = Self {
            bytes,
            tracks,
            used: 0,
            entries: 0,
        };
        let header = disk.sector(18, 0);
        put(header, 0, &[18, 1, b'A']);
        put(header, 0x90, &padded(name, 18, 0xA0));
        put(header, 0xA2, b"ID\xA02A\xA0\xA0\xA0\xA0");
        disk.sector(18, 1)[1] = 0xFF;
        disk
    }

    /// A disk of programs, each with its load address.
    pub fn of(name: &[u8], files: &[(&[u8], &[u8])]) -> Self {
        let mut disk = Self::new(name);
        for (name, bytes) in files {
            disk.add(name, bytes);
        }
        disk
    }

    pub fn sectors_on(track: u8) -> u8 {
        match track {
            ..=17 => 21,
            18..=24 => 19,
            25..=30 => 18,
            _ => 17,
        }
    }

    pub fn offset(track: u8, sector: u8) -> usize {
        let before: usize = (1..track)
            .map(|track| usize::from(Self::sectors_on(track)))
            .sum();
        256 * (before + usize::from(sector))
    }

    pub fn sector(&mut self, track: u8, sector: u8) -> &mut [u8] {
        &mut self.bytes[Self::offset(track, sector)..][..256]
    }

    /// Adds a program, and returns its first track and sector.
    pub fn add(&mut self, name: &[u8], bytes: &[u8]) -> (u8, u8) {
        self.add_typed(0x82, name, bytes)
    }

    pub fn add_typed(&mut self, kind: u8, name: &[u8], bytes: &[u8]) -> (u8, u8) {
        let free: Vec<_> = (1..=self.tracks)
            .filter(|&track| track != 18)
            .flat_map(|track| (0..Self::sectors_on(track)).map(move |sector| (track, sector)))
            .skip(self.used)
            .collect();
        let blocks = bytes.len().div_ceil(254);
        for (index, block) in bytes.chunks(254).enumerate() {
            let is_last = index + 1 == blocks;
            let link = if is_last {
                (0, block.len() as u8 + 1)
            } else {
                free[index + 1]
            };
            let sector = self.sector(free[index].0, free[index].1);
            put(sector, 0, &[link.0, link.1]);
            put(sector, 2, block);
        }
        self.used += blocks;
        self.add_entry(kind, name, free[0], blocks as u16);
        free[0]
    }

    /// Adds a line to the directory and nothing else.
    pub fn add_entry(&mut self, kind: u8, name: &[u8], start: (u8, u8), blocks: u16) {
        let (sector, at) = (1 + (self.entries / 8) as u8, self.entries % 8 * 32);
        if at == 0 && sector > 1 {
            put(self.sector(18, sector - 1), 0, &[18, sector]);
            self.sector(18, sector)[1] = 0xFF;
        }
        let sector = self.sector(18, sector);
        put(sector, at + 2, &[kind, start.0, start.1]);
        put(sector, at + 5, &padded(name, 16, 0xA0));
        put(sector, at + 30, &blocks.to_le_bytes());
        self.entries += 1;
    }

    /// The image with error bytes, given as track, sector and code. Code 5 is error 23.
    pub fn with_errors(&self, errors: &[(u8, u8, u8)]) -> Vec<u8> {
        let mut codes = vec![1; self.bytes.len() / 256];
        for &(track, sector, code) in errors {
            codes[Self::offset(track, sector) / 256] = code;
        }
        [&self.bytes[..], &codes].concat()
    }

    pub fn g64(&self) -> Vec<u8> {
        self.g64_turned(0)
    }

    /// Each track starts this many bits after its first sync does.
    pub fn g64_turned(&self, turn: usize) -> Vec<u8> {
        const LONGEST: u16 = 7928;
        let mut image = [&b"GCR-1541\0\x54"[..], &LONGEST.to_le_bytes(), &[0; 84 * 8]].concat();
        for track in 1..=self.tracks {
            let mut bits = self.track_bits(track);
            let turn = turn % bits.len();
            bits.rotate_left(turn);
            let pack = |bits: &[bool]| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
            let bytes: Vec<u8> = bits.chunks(8).map(pack).collect();
            let (slot, offset) = (12 + 8 * usize::from(track - 1), image.len() as u32);
            put(&mut image, slot, &offset.to_le_bytes());
            image[slot + 84 * 4] = (Self::sectors_on(track) - 17).min(3);
            image.extend((bytes.len() as u16).to_le_bytes());
            image.extend(padded(&bytes, LONGEST.into(), 0x55));
        }
        image
    }

    fn track_bits(&self, track: u8) -> Vec<bool> {
        const GCR: [u8; 16] = [
            10, 11, 18, 19, 14, 15, 22, 23, 9, 25, 26, 27, 13, 29, 30, 21,
        ];
        let sum = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| sum ^ byte);
        let id = &self.bytes[Self::offset(18, 0) + 0xA2..];
        let mut bits = Vec::new();
        for sector in 0..Self::sectors_on(track) {
            let place = [sector, track, id[1], id[0]];
            let data = &self.bytes[Self::offset(track, sector)..][..256];
            let header = [&[8, sum(&place)], &place[..], &[15, 15]].concat();
            for block in [header, [&[7], data, &[sum(data), 0, 0]].concat()] {
                bits.extend([true; 40]);
                for nibble in block.iter().flat_map(|byte| [byte >> 4, byte & 15]) {
                    bits.extend(
                        (0..5)
                            .rev()
                            .map(|bit| GCR[usize::from(nibble)] >> bit & 1 == 1),
                    );
                }
                bits.extend([false, true].repeat(36));
            }
        }
        bits
    }
}

/// A tape of programs, each with its load address. Entries are 32 bytes, from offset 64.
pub fn t64(name: &[u8], files: &[(&[u8], &[u8])]) -> Vec<u8> {
    let count = (files.len() as u16).to_le_bytes();
    let mut image = padded(b"C64S tape image file", 32, 0);
    image.extend([[1, 1], count, count, [0, 0]].concat());
    image.extend(padded(name, 24, b' '));
    let mut offset = 64 + 32 * files.len() as u32;
    for (name, program) in files {
        let length = program.len() as u16 - 2;
        let end = u16::from_le_bytes([program[0], program[1]]).wrapping_add(length);
        image.extend(
            [
                [1, 0x82],
                [program[0], program[1]],
                end.to_le_bytes(),
                [0, 0],
            ]
            .concat(),
        );
        image.extend(padded(&offset.to_le_bytes(), 8, 0));
        image.extend(padded(name, 16, b' '));
        offset += u32::from(length);
    }
    image.extend(files.iter().flat_map(|(_, program)| &program[2..]));
    image
}

/// The header's EXROM and GAME bytes, where 0 is asserted.
pub const LINES_8K: [u8; 2] = [0, 1];
pub const LINES_16K: [u8; 2] = [0, 0];
pub const LINES_ULTIMAX: [u8; 2] = [1, 0];

/// Type 0 is plain, 5 Ocean, 19 Magic Desk and 32 EasyFlash. A chip is a bank, an address and bytes.
pub fn crt(name: &str, kind: u16, lines: [u8; 2], chips: &[(u16, u16, &[u8])]) -> Vec<u8> {
    let mut image = b"C64 CARTRIDGE   \0\0\0\x40\x01\0".to_vec();
    image.extend(kind.to_be_bytes());
    image.extend(padded(&lines, 8, 0));
    image.extend(padded(name.as_bytes(), 32, 0));
    for &(bank, address, bytes) in chips {
        image.extend(b"CHIP");
        image.extend((16 + bytes.len() as u32).to_be_bytes());
        image.extend(
            [0, bank, address, bytes.len() as u16]
                .map(u16::to_be_bytes)
                .concat(),
        );
        image.extend(bytes);
    }
    image
}

/// 8K for `$8000`, with the code at `$8009`.
pub fn cbm80_rom(code: &[u8]) -> Vec<u8> {
    padded(
        &[b"\x09\x80\x09\x80\xC3\xC2\xCD80", code].concat(),
        0x2000,
        0xFF,
    )
}

/// 8K for `$E000`, where the code is and every vector points.
pub fn ultimax_rom(code: &[u8]) -> Vec<u8> {
    [padded(code, 0x1FFA, 0xFF), [0x00, 0xE0].repeat(3)].concat()
}

/// A VICE snapshot. The default is a PAL machine from x64sc 3.10 with no interrupt enabled.
#[derive(Clone)]
pub struct Vsf {
    /// `C64SC` is x64sc and `C64` is x64.
    pub machine: &'static str,
    /// As VICE 2 wrote it, with no version block, a short clock and no SID model.
    pub old: bool,
    pub ntsc: bool,
    pub pc: u16,
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub sp: u8,
    pub status: u8,
    /// What was written to `$01`.
    pub port: u8,
    pub ram: Vec<u8>,
    pub colour_ram: Vec<u8>,
    pub sid: [u8; 32],
    pub sid_8580: bool,
    /// The 16 registers, with the mask in 13, and then the two latches and the interrupt flags.
    pub cias: [[u8; 21]; 2],
    pub vic: [u8; 64],
    pub raster_line: u16,
    /// A plain cartridge's 8K or 16K.
    pub cartridge: Option<Vec<u8>>,
}

impl Default for Vsf {
    fn default() -> Self {
        let (mut vic, mut cias) = ([0; 64], [[0; 21]; 2]);
        vic[0x11] = 0x1B;
        put(&mut cias[0], 0, &[0x7F, 0, 0xFF]);
        put(&mut cias[1], 0, &[0x97, 0, 0x3F]);
        Self {
            machine: "C64SC",
            old: false,
            ntsc: false,
            pc: 0,
            a: 0,
            x: 0,
            y: 0,
            sp: 0xF0,
            status: 0x24,
            port: 0x37,
            ram: vec![0; 0x1_0000],
            colour_ram: vec![0; 0x400],
            sid: [0; 32],
            sid_8580: false,
            cias,
            vic,
            raster_line: 0,
            cartridge: None,
        }
    }
}

impl Vsf {
    /// Stopped at the start of this code.
    pub fn running(address: u16, code: &[u8]) -> Self {
        let mut snapshot = Self {
            pc: address,
            ..Self::default()
        };
        put(&mut snapshot.ram, address.into(), code);
        snapshot
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut image = b"VICE Snapshot File\x1A".to_vec();
        image.extend(if self.old { [1, 1] } else { [2, 0] });
        image.extend(padded(self.machine.as_bytes(), 16, 0));
        if !self.old {
            image.extend(b"VICE Version\x1A\x03\x0A\0\0\0\0\0\0");
        }
        let mut module = |name: &str, version: [u8; 2], parts: &[&[u8]]| {
            let body = parts.concat();
            image.extend(padded(name.as_bytes(), 16, 0));
            image.extend(version);
            image.extend((22 + body.len() as u32).to_le_bytes());
            image.extend(body);
        };
        let (cycles, lines) = if self.ntsc { (65, 263) } else { (63, 312) };
        let clock = (cycles * (100 * lines + u64::from(self.raster_line))).to_le_bytes();
        let (minor, clock) = if self.old {
            (1, &clock[..4])
        } else {
            (4, &clock[..])
        };
        let registers = [self.a, self.x, self.y, self.sp];
        module(
            "MAINCPU",
            [1, minor],
            &[
                clock,
                &registers,
                &self.pc.to_le_bytes(),
                &[self.status],
                &[0; 36],
            ],
        );
        module(
            "C64MEM",
            [0, 1],
            &[&[self.port, 0x2F, 0, 0], &self.ram, &[0; 15]],
        );
        if let Some(rom) = &self.cartridge {
            let is_16k = rom.len() > 0x2000;
            let kind = if is_16k { -2_i32 } else { -3 }.to_le_bytes();
            module(
                "C64CART",
                [0, 1],
                &[&[1], &kind, &[is_16k.into(), 1], &[0; 55], &kind],
            );
            module("CARTGENERIC", [0, 0], &[rom]);
        } else {
            module("C64CART", [0, 1], &[&[0]]);
        }
        module("CIA1", [2, 2], &[&self.cias[0], &[0; 24]]);
        module("CIA2", [2, 2], &[&self.cias[1], &[0; 24]]);
        if self.old {
            module("SID", [1, 1], &[&[1, 1], &self.sid]);
        } else {
            module(
                "SID",
                [1, 5],
                &[&[0, 1, 1, self.sid_8580.into()], &self.sid],
            );
        }
        module(
            "VIC-II",
            [1, if self.old { 1 } else { 3 }],
            &[&self.vic_module()],
        );
        image
    }

    fn vic_module(&self) -> Vec<u8> {
        let mut body = vec![0; 2000];
        let line = self.raster_line.to_le_bytes();
        if self.machine == "C64SC" {
            body[0] = if self.ntsc { 3 } else { 0 };
            put(&mut body, 1, &self.vic);
            put(&mut body, 73, &line);
            put(&mut body, 79, &[self.vic[0x12], self.vic[0x11] >> 7]);
            put(
                &mut body,
                if self.old { 757 } else { 761 },
                &self.colour_ram,
            );
        } else {
            put(&mut body, 43, &self.colour_ram);
            put(&mut body, 1117, &line);
            put(&mut body, 1119, &self.vic);
        }
        body
    }
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
