//! WAV files, written from first byte to last so that a pipe gets the same bytes as a file.

use hound::{Sample, SampleFormat, WavSpec};

use super::ExportError;
use super::batch::Task;
use super::sound::Sound;
use super::target::Target;
use crate::time::{Frames, SampleRate, Seconds};

const BITS: u16 = 16;
const BYTES_PER_SAMPLE: u64 = BITS as u64 / 8;

/// A RIFF chunk starts with a four-letter name and a 32-bit size, and the size counts neither.
const CHUNK_HEAD: usize = 8;

/// What the outer chunk's size leaves for samples, with room for the other chunks.
const MOST_SAMPLE_BYTES: u64 = u32::MAX as u64 - 0xFFFF;

/// The whole seconds that fit in one file.
pub fn longest(rate: SampleRate, channels: u64) -> Seconds {
    let frames = Frames(MOST_SAMPLE_BYTES / (BYTES_PER_SAMPLE * channels));
    Seconds(rate.seconds(frames).0.floor())
}

pub fn write(task: &mut Task, target: &Target) -> Result<(), ExportError> {
    let mut sound = Sound::open(task)?;
    let spec = WavSpec {
        channels: sound.channels() as u16,
        sample_rate: task.settings.output.rate.0,
        bits_per_sample: BITS,
        sample_format: SampleFormat::Int,
    };
    let mut sink = target.open()?;
    sink.write(&header(spec, sound.length()))?;

    let mut bytes = Vec::new();
    while let Some(block) = sound.next_block()? {
        bytes.clear();
        for &sample in block {
            // Sixteen bits into memory cannot fail.
            quantise(sample).write(&mut bytes, BITS).ok();
        }
        sink.write(&bytes)?;
        task.reach(sound.done())?;
    }
    sink.finish(task.settings.force)
}

/// hound's own writer seeks back to fill in the two sizes. Here they are known from the start.
fn header(spec: WavSpec, length: Frames) -> Vec<u8> {
    let mut header = spec.into_header_for_infinite_file();
    let samples = length.0 * u64::from(spec.channels) * BYTES_PER_SAMPLE;
    let whole = samples + (header.len() - CHUNK_HEAD) as u64;
    let data_chunk = header.len() - CHUNK_HEAD;
    for (chunk, size) in [(0, whole), (data_chunk, samples)] {
        header[chunk + 4..chunk + CHUNK_HEAD].copy_from_slice(&(size as u32).to_le_bytes());
    }
    header
}

fn quantise(sample: f32) -> i16 {
    // Rounds half away from zero, without the library call that `round` is on plain x86-64.
    (sample * f32::from(i16::MAX) + 0.5f32.copysign(sample)) as i16
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn the_header_is_the_one_that_a_seeking_writer_leaves() {
        let spec = WavSpec {
            channels: 2,
            sample_rate: 44_100,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
        (0..600).for_each(|_| writer.write_sample(0i16).unwrap());
        writer.finalize().unwrap();
        assert_eq!(header(spec, Frames(300)), file.get_ref()[..44]);
    }

    #[test]
    fn samples_round_to_the_nearest_step_and_never_wrap() {
        let samples = [0.0, 0.6 / 32767.0, -0.6 / 32767.0, 1.0, -1.0, 1.5];
        assert_eq!(samples.map(quantise), [0, 1, -1, 32767, -32767, 32767]);
    }
}
