//! The KERNAL's encoding on tape.
//!
//! After a leader of short pulses, a byte is a long and a medium pulse, then eight bits and a
//! parity bit. A bit is a short and a medium pulse, and it is 1 if the medium one comes first.
//! Pulses are measured against the leader's, so the tape's speed does not matter.

use std::ops::RangeInclusive;

use crate::media::{FileFault, TapeBlock};

/// In cycles. The KERNAL writes about 370.
const SHORT: RangeInclusive<f32> = 270.0..=500.0;
/// In short pulses: where medium and long pulses begin, and what a bit and a byte take.
const MEDIUM: f32 = 1.17;
const LONG: f32 = 1.57;
const BIT: RangeInclusive<f32> = 1.9..=2.9;
const BYTE: f32 = 24.5;
const BYTE_PULSES: usize = 20;

/// So many like pulses make a leader. That between the two copies has 79.
const LEADER: usize = 24;
/// Each copy begins with a countdown from this, with bit 7 set in the first copy.
const COUNTDOWN: usize = 9;
/// A copy is given up after a dropout of so many bytes.
const LONGEST_DROPOUT: usize = 256;
/// In pulses: the second copy follows the first within so many.
const LONGEST_GAP: usize = 2000;

/// One of the two recordings of a block.
struct Recording {
    is_repeat: bool,
    /// After the countdown, with nothing for a byte that cannot be read.
    bytes: Vec<Option<u8>>,
    start: usize,
    end: usize,
}

pub(super) fn blocks(pulses: &[u32]) -> Vec<TapeBlock> {
    let mut recordings = recordings(pulses).into_iter().peekable();
    let mut blocks = Vec::new();
    while let Some(first) = recordings.next() {
        let repeat = recordings.next_if(|next| {
            // What is missing from a first copy that broke off lies between the two.
            let missing = next.bytes.len().saturating_sub(first.bytes.len());
            let gap = LONGEST_GAP + missing * BYTE_PULSES;
            next.is_repeat && !first.is_repeat && next.start <= first.end + gap
        });
        blocks.push(merged(&first, repeat.as_ref().unwrap_or(&first)));
    }
    blocks
}

/// Each byte is taken from the first copy, unless only the second gives the right checksum.
fn merged(first: &Recording, repeat: &Recording) -> TapeBlock {
    let length = first.bytes.len().max(repeat.bytes.len());
    let preferring = |best: &Recording, other: &Recording| {
        let byte = |at| {
            [best, other]
                .into_iter()
                .find_map(|copy| *copy.bytes.get(at)?)
        };
        let bytes: Vec<u8> = (0..length).map_while(byte).collect();
        TapeBlock {
            fault: if bytes.len() < length {
                FileFault::Dropout
            } else {
                FileFault::BreaksOff
            },
            bytes,
            start: first.start,
            middle: first.end,
            end: repeat.end,
        }
    };
    let is_right = |block: &TapeBlock| block.checks(length.saturating_sub(1));
    let (block, other) = (preferring(first, repeat), preferring(repeat, first));
    if !is_right(&block) && is_right(&other) {
        other
    } else {
        block
    }
}

fn recordings(pulses: &[u32]) -> Vec<Recording> {
    let mut found = Vec::new();
    // The mean of the latest run of like pulses, and that of the latest leader.
    let (mut mean, mut run, mut short) = (0.0_f32, 0, None);
    let mut at = 0;
    while let Some(&pulse) = pulses.get(at) {
        let pulse = pulse as f32;
        if (pulse - mean).abs() < mean * (MEDIUM - 1.0) {
            (mean, run) = (mean + (pulse - mean) / 8.0, run + 1);
            if run >= LEADER && SHORT.contains(&mean) {
                short = Some(mean);
            }
        } else {
            (mean, run) = (pulse, 0);
            let mut reader = short.map(|short| PulseReader { pulses, at, short });
            if let Some(recording) = reader.as_mut().and_then(PulseReader::recording) {
                at = recording.end;
                // One that breaks off within its countdown is taken up again after the dropout.
                found.extend((!recording.bytes.is_empty()).then_some(recording));
                continue;
            }
        }
        at += 1;
    }
    found
}

struct PulseReader<'a> {
    pulses: &'a [u32],
    at: usize,
    /// In cycles. It follows the tape's speed.
    short: f32,
}

impl PulseReader<'_> {
    /// The copy whose countdown begins or goes on here.
    fn recording(&mut self) -> Option<Recording> {
        let start = self.at;
        let count = self.byte()?;
        let left = usize::from(count & 0x7F);
        if !(3..=COUNTDOWN).contains(&left)
            || self.byte()? != count - 1
            || self.byte()? != count - 2
        {
            return None;
        }
        let mut bytes = Vec::new();
        loop {
            if let Some(byte) = self.byte() {
                bytes.push(Some(byte));
            } else if let Some(lost) = self.pass_dropout() {
                bytes.resize(bytes.len() + lost, None);
            } else {
                break;
            }
        }
        Some(Recording {
            is_repeat: count & 0x80 == 0,
            bytes: bytes.split_off((left - 3).min(bytes.len())),
            start,
            end: self.at,
        })
    }

    fn byte(&mut self) -> Option<u8> {
        let pulses = self.pulses.get(self.at..self.at + BYTE_PULSES)?;
        let length = |at: usize| pulses[at] as f32 / self.short;
        if length(0) < LONG || length(1) < MEDIUM || length(0) + length(1) > 2.0 * BIT.start() {
            return None;
        }
        let mut bits = 0_u16;
        for at in (2..BYTE_PULSES).step_by(2).rev() {
            if !BIT.contains(&(length(at) + length(at + 1))) {
                return None;
            }
            bits = bits << 1 | u16::from(pulses[at] > pulses[at + 1]);
        }
        if bits.count_ones().is_multiple_of(2) {
            return None;
        }
        let shorts = pulses[2..].chunks(2).map(|pair| pair[0].min(pair[1]));
        self.short += (shorts.sum::<u32>() as f32 / 9.0 - self.short) / 8.0;
        self.at += BYTE_PULSES;
        Some(bits as u8)
    }

    /// Goes on to the next byte that can be read, and says by the time how many were lost.
    /// `None` if a leader comes first, or none comes.
    fn pass_dropout(&mut self) -> Option<usize> {
        let (mut shorts, mut time) = (0, 0.0);
        for at in self.at..self.pulses.len() {
            let mut ahead = Self { at, ..*self };
            let lost = (time / BYTE + 0.5) as usize;
            if at > self.at && ahead.byte().is_some() {
                self.at = at;
                return Some(lost);
            }
            let length = self.pulses[at] as f32 / self.short;
            shorts = if (2.0 - MEDIUM..MEDIUM).contains(&length) {
                shorts + 1
            } else {
                0
            };
            time += length;
            if shorts >= LEADER
                || lost > LONGEST_DROPOUT
                || at - self.at > LONGEST_DROPOUT * BYTE_PULSES
            {
                break;
            }
        }
        None
    }
}
