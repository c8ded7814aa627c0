//! Notices a program for two or three SIDs on a machine with one.
//!
//! A program that merely uses a mirror treats all addresses as one chip. One that expects another
//! chip sets that chip's volume too, and holds different notes on the same voice of both.

use crate::chips::sid::register::{
    CONTROL, GATE, MODE_VOLUME, PER_VOICE, VOICES, VOLUME, WAVEFORM,
};
use crate::hardware::{SidChip, map};
use crate::time::Cycle;

/// Longer than a frame, in which a driver may write each note to one address and then the other.
const SHORTEST_DUET: Cycle = Cycle(40_000);

/// What has been written to one block of 32 addresses.
#[derive(Clone, Copy, Default)]
struct Written([u8; 32]);

impl Written {
    /// The frequency of a voice's note, if it holds one.
    fn note(&self, voice: usize) -> Option<[u8; 2]> {
        let registers = &self.0[voice * usize::from(PER_VOICE)..];
        let (frequency, control) = (
            [registers[0], registers[1]],
            registers[usize::from(CONTROL)],
        );
        (control & GATE != 0 && control & WAVEFORM != 0 && frequency != [0; 2]).then_some(frequency)
    }

    fn has_volume(&self) -> bool {
        self.0[usize::from(MODE_VOLUME)] & VOLUME != 0
    }
}

/// A block of addresses that may be meant for another chip.
#[derive(Clone, Copy)]
struct Candidate {
    address: u16,
    written: Written,
    /// Since when it has been playing what the first chip cannot be.
    apart_since: Option<Cycle>,
    is_proved: bool,
}

impl Candidate {
    /// On the expansion port there is no mirror, so any note will do.
    fn plays_apart_from(&self, first: &Written) -> bool {
        let is_apart = |voice| match (self.written.note(voice), first.note(voice)) {
            (Some(_), _) if self.address >= map::IO_1 => true,
            (Some(own), Some(other)) => own != other && first.has_volume(),
            _ => false,
        };
        self.written.has_volume() && (0..VOICES).any(is_apart)
    }

    fn is_proved_by(&self, now: Cycle) -> bool {
        self.is_proved
            || self
                .apart_since
                .is_some_and(|since| now >= since + SHORTEST_DUET)
    }
}

#[derive(Clone, Default)]
pub struct FurtherSidWatch {
    first: Written,
    candidates: Vec<Candidate>,
}

impl FurtherSidWatch {
    /// Takes a write to the SID's addresses or the expansion port's.
    pub fn note(&mut self, at: Cycle, address: u16, value: u8) {
        let (block, register) = (address & !0x1F, usize::from(address & 0x1F));
        if block == map::SID {
            self.first.0[register] = value;
        } else if let Some(known) = self
            .candidates
            .iter_mut()
            .find(|known| known.address == block)
        {
            known.written.0[register] = value;
        } else if value != 0 {
            let mut written = Written::default();
            written.0[register] = value;
            self.candidates.push(Candidate {
                address: block,
                written,
                apart_since: None,
                is_proved: false,
            });
        }
        for candidate in &mut self.candidates {
            candidate.is_proved = candidate.is_proved_by(at);
            let is_apart = candidate.plays_apart_from(&self.first);
            candidate.apart_since = is_apart.then(|| candidate.apart_since.unwrap_or(at));
        }
    }

    /// The further chips' addresses, in order. More than a machine can have are only stray data.
    pub fn addresses(&self, now: Cycle) -> Vec<u16> {
        let proved = self
            .candidates
            .iter()
            .filter(|candidate| candidate.is_proved_by(now));
        let mut addresses: Vec<_> = proved.map(|candidate| candidate.address).collect();
        addresses.sort_unstable();
        if addresses.len() > SidChip::MOST_FURTHER {
            addresses.clear();
        }
        addresses
    }
}
