//! Fixtures that the test programs share.
#![allow(dead_code, reason = "each test program uses its own part")]

pub mod fast_loader;
pub mod images;
pub mod tape;
pub mod vic20;

use std::path::{Path, PathBuf};

/// A file of the test material beside the checkout.
pub fn shared(relative: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(relative);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A tune of the test material, by its path in HVSC.
pub fn shared_tune(relative: &str) -> PathBuf {
    shared(&format!("data/C64Music/{relative}"))
}

/// A small PSID file, with init at $1000 and play at $1100.
#[derive(Clone)]
pub struct Psid {
    pub title: Vec<u8>,
    pub init: Vec<u8>,
    pub play: Vec<u8>,
    pub subtunes: u16,
    pub flags: u16,
}

pub const RTS: u8 = 0x60;

/// Code that stores each value in its SID register.
pub fn sid_writes(writes: &[(u8, u8)]) -> Vec<u8> {
    writes
        .iter()
        .flat_map(|&(register, value)| [0xA9, value, 0x8D, register, 0xD4])
        .collect()
}

impl Psid {
    /// Both routines get a closing `RTS`.
    pub fn new(init: &[u8], play: &[u8]) -> Self {
        Self {
            title: b"Test".to_vec(),
            init: init.to_vec(),
            play: play.to_vec(),
            subtunes: 1,
            flags: 0,
        }
    }

    /// A sawtooth on voice 1 that is held for ever.
    pub fn tone(frequency: u16) -> Self {
        let [low, high] = frequency.to_le_bytes();
        Self::new(
            &sid_writes(&[(24, 15), (0, low), (1, high), (6, 0xF0), (4, 0x21)]),
            &[],
        )
    }

    pub fn titled(self, title: &[u8]) -> Self {
        Self {
            title: title.to_vec(),
            ..self
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = b"PSID".to_vec();
        bytes.extend(
            [2, 0x7C, 0, 0x1000, 0x1100, self.subtunes, 1, 0, 0]
                .into_iter()
                .flat_map(u16::to_be_bytes),
        );
        for text in [&self.title[..], b"Sidetrack", b"2026 Sidetrack"] {
            bytes.extend(text.iter().chain(&[0; 32]).take(32));
        }
        bytes.extend(self.flags.to_be_bytes());
        bytes.extend([0, 0, 0, 0, 0x00, 0x10]);
        bytes.extend(self.init.iter().chain(&[RTS; 256]).take(256));
        bytes.extend(self.play.iter().chain(&[RTS]));
        bytes
    }

    pub fn save(&self, folder: &Path, name: &str) -> PathBuf {
        let path = folder.join(name);
        std::fs::write(&path, self.bytes()).unwrap();
        path
    }
}
