//! Builds TAP files, in the KERNAL's encoding and in that of a small turbo loader.

/// In units of 8 cycles.
const SHORT: u8 = 0x30;
const MEDIUM: u8 = 0x42;
const LONG: u8 = 0x56;
const TURBO: [u8; 2] = [0x1E, 0x48];

/// Where the loader lies in its header, and where it puts each page. It runs the last one.
const LOADER: u16 = 0x0351;
pub const TURBO_PAGE: u16 = 0xC000;

#[derive(Clone, Default)]
pub struct Tap {
    pub pulses: Vec<u8>,
}

impl Tap {
    pub fn bytes(&self) -> Vec<u8> {
        let length = (self.pulses.len() as u32).to_le_bytes();
        [b"C64-TAPE-RAW\x01\0\0\0", &length[..], &self.pulses].concat()
    }

    /// `kind` is 1 for a relocatable program and 3 for an absolute one. `name` may run on into code.
    pub fn program(self, kind: u8, name: &[u8], address: u16, bytes: &[u8]) -> Self {
        let [start, end] = [address, address + bytes.len() as u16].map(u16::to_le_bytes);
        self.buffer(&[&[kind][..], &start, &end, name].concat())
            .block(bytes)
    }

    /// A block that fills the tape buffer.
    pub fn buffer(self, bytes: &[u8]) -> Self {
        let mut bytes = bytes.to_vec();
        bytes.resize(192, b' ');
        self.block(&bytes)
    }

    pub fn block(mut self, bytes: &[u8]) -> Self {
        let checksum = bytes.iter().fold(0, |sum, byte| sum ^ byte);
        for (leader, first) in [(1500, 0x80), (79, 0)] {
            self.pulses.extend(vec![SHORT; leader]);
            let countdown = (1..=9).rev().map(|count| count | first);
            for byte in countdown.chain(bytes.iter().copied()).chain([checksum]) {
                self.pulses.extend([LONG, MEDIUM]);
                let bits = (0..8).map(|bit| byte >> bit & 1 != 0);
                for is_set in bits.chain([byte.count_ones() % 2 == 0]) {
                    self.pulses.extend(if is_set {
                        [MEDIUM, SHORT]
                    } else {
                        [SHORT, MEDIUM]
                    });
                }
            }
            self.pulses.extend([LONG, SHORT]);
        }
        self.pulses.extend([SHORT; 78]);
        self
    }

    /// A loader that starts itself through a vector, and then a number of pages that end with `code`.
    /// Each page takes 0.85 s.
    pub fn turbo(vector: u16, pages: u16, code: &[u8]) -> Self {
        let [low, high] = (pages + 0xFF).to_le_bytes();
        #[rustfmt::skip]
        let loader = [
            0x78, 0xA9, 0x0B, 0x8D, 0x11, 0xD0,       // no interrupts, and the screen off
            0xA9, 0x07, 0x85, 0x01,                   // the motor on
            0xA9, 0x2C, 0x8D, 0x06, 0xDD, 0xA9, 0x01, 0x8D, 0x07, 0xDD, // 300 cycles part 0 from 1
            0xA9, low.wrapping_add(1), 0x85, 0xFB, 0xA9, high, 0x85, 0xFC,
            0x20, 0x9F, 0x03, 0x26, 0x02, 0xA5, 0x02, 0xC9, 0x5A, 0xD0, 0xF5, // wait for $5A
            0xA0, 0x00,
            0xA9, 0x01, 0x85, 0x02,                   // $037A: a byte
            0x20, 0x9F, 0x03, 0x26, 0x02, 0x90, 0xF9,
            0xA5, 0x02, 0x99, 0x00, 0xC0, 0xC8, 0xD0, 0xED,
            0xC6, 0xFB, 0xD0, 0xE9, 0xC6, 0xFC, 0xD0, 0xE5,
            0xA9, 0x37, 0x85, 0x01, 0xEA, 0xEA, 0xEA, 0x4C, 0x00, 0xC0,
            0xA9, 0x10, 0x2C, 0x0D, 0xDC, 0xF0, 0xFB, // $039F: a bit, into the carry
            0xAD, 0x0D, 0xDD, 0xA2, 0x19, 0x8E, 0x0F, 0xDD, 0x4A, 0x4A, 0x60,
        ];
        let header = [b"TURBO           ", &loader[..]].concat();
        let mut tap = Self::default().program(3, &header, vector, &LOADER.to_le_bytes());
        let mut bytes = [
            vec![0; 1000],
            vec![0x5A],
            vec![0x55; 256 * (usize::from(pages) - 1)],
        ]
        .concat();
        bytes.extend(code.iter().chain(&[0x55; 256]).take(256));
        let bits = bytes
            .iter()
            .flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
        tap.pulses.extend(bits.map(|bit| TURBO[usize::from(bit)]));
        tap.pulses.extend([SHORT; 200]);
        tap
    }
}
