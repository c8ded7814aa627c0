//! What a range of memory must hold.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::is_default;
/// A range of memory, and what it must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub from: u16,
    /// The last byte.
    pub to: u16,
    /// Bytes that the game changes, which are passed over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub except: Vec<u16>,
    /// With none, it is enough that something was loaded there.
    pub crc32: Option<u32>,
}

impl Check {
    /// The check that a range holds what it does in `ram`.
    pub fn of(range: &RangeInclusive<u16>, ram: &[u8]) -> Self {
        let mut check = Self {
            from: *range.start(),
            to: *range.end(),
            ..Self::default()
        };
        check.crc32 = Some(check.found_in(ram));
        check
    }

    fn bytes(&self, ram: &[u8]) -> impl Iterator<Item = u8> {
        (self.from..=self.to)
            .filter(|address| !self.except.contains(address))
            .filter_map(|address| ram.get(usize::from(address)).copied())
    }

    /// The CRC-32 that this range has in `ram`.
    pub fn found_in(&self, ram: &[u8]) -> u32 {
        crc32fast::hash(&self.bytes(ram).collect::<Vec<_>>())
    }

    pub fn holds(&self, ram: &[u8]) -> bool {
        match self.crc32 {
            Some(crc32) => self.found_in(ram) == crc32,
            None => self.is_filled(ram),
        }
    }

    /// Whether something was loaded there. RAM wakes holding only `$00` and `$FF`.
    pub fn is_filled(&self, ram: &[u8]) -> bool {
        self.bytes(ram).any(|byte| !matches!(byte, 0 | 0xFF))
    }
}

/// Whether the checks could pass for something else than they were written for.
pub fn are_loose(checks: &[Check]) -> bool {
    !checks.is_empty() && checks.iter().all(|check| check.crc32.is_none())
}
