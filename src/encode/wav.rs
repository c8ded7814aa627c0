//! WAV files, written from first byte to last so that a pipe gets the same bytes as a file.

use std::io;

use hound::{SampleFormat, WavSpec};

use super::LoopPoints;
use super::sound::Mixdown;
use super::task::EncodeTask;
use super::{Bits, EncodeError, Format, Preset, Tags, id3};
use crate::time::{Frames, SampleRate, Seconds};

/// A RIFF chunk starts with a four-letter name and a 32-bit size, and the size counts neither.
const CHUNK_HEAD: usize = 8;

/// What the outer chunk's size leaves for samples, with room for the other chunks.
const MOST_SAMPLE_BYTES: u64 = u32::MAX as u64 - 0xFFFF;

/// Where the header for more than 16 bits names its speakers, and the bit for the centre one.
const SPEAKERS: usize = 40;
const FRONT_CENTRE: u8 = 4;

/// The key at which a sampler plays the file unchanged.
const MIDDLE_C: u32 = 60;

/// The whole seconds that fit in one file.
pub fn longest(rate: SampleRate, bits: Bits, channels: u64) -> Seconds {
    let frames = Frames(MOST_SAMPLE_BYTES / (bits.bytes() * channels));
    Seconds(rate.seconds(frames).0.floor())
}

/// Writes the tags, any loop, and then the samples.
pub fn write(task: &mut EncodeTask, out: &mut impl io::Write) -> Result<(), EncodeError> {
    let mut sound = Mixdown::open(task)?;
    let (rate, bits) = (task.settings.output.rate, task.settings.bits);
    let spec = WavSpec {
        channels: sound.channels() as u16,
        sample_rate: rate.0,
        bits_per_sample: bits.count(),
        sample_format: SampleFormat::Int,
    };
    let mut chunks = match task.settings.preset {
        // FFmpeg, and so mpv, would read none of the ID3 tag beside RIFF's own.
        Some(Preset::Soundtrack) => chunk(b"id3 ", &id3::tag(&task.comments(), task.cover)),
        _ => info(&task.tags()),
    };
    chunks.extend(
        task.loop_points()
            .iter()
            .flat_map(|&points| sampler(rate, points)),
    );
    // A seam or a pause has added to the length that was checked.
    Format::Wav.check_length(task.job, task.settings, task.length())?;
    let size = sound.length().0 * u64::from(spec.channels) * bits.bytes();
    out.write_all(&header(spec, &chunks, size as u32))?;

    let mut bytes = Vec::new();
    while let Some(block) = sound.next_block()? {
        bytes.clear();
        bits.append(block, &mut bytes);
        out.write_all(&bytes)?;
        task.reach(sound.done())?;
    }
    if size % 2 == 1 {
        out.write_all(&[0])?;
    }
    sound.close(task);
    Ok(())
}

/// All that comes before the samples.
///
/// hound's own writer seeks back to fill in the two sizes. Here they are known from the start.
/// The other chunks go before the samples, where a reader of a pipe sees them.
fn header(spec: WavSpec, chunks: &[u8], samples: u32) -> Vec<u8> {
    let mut header = spec.into_header_for_infinite_file();
    // hound would send a single channel to the left speaker.
    if spec.channels == 1 && spec.bits_per_sample > 16 {
        header[SPEAKERS] = FRONT_CENTRE;
    }
    header.truncate(header.len() - CHUNK_HEAD);
    header.extend([chunks, b"data", &samples.to_le_bytes()].concat());
    let whole = (header.len() - CHUNK_HEAD) as u32 + samples.next_multiple_of(2);
    header[4..CHUNK_HEAD].copy_from_slice(&whole.to_le_bytes());
    header
}

/// A RIFF chunk. It is padded to an even length, and its size leaves the padding out.
fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let mut chunk = [name, &(body.len() as u32).to_le_bytes(), body].concat();
    chunk.resize(chunk.len().next_multiple_of(2), 0);
    chunk
}

fn info(tags: &Tags) -> Vec<u8> {
    let fields = [
        (b"INAM", &tags.title),
        (b"IPRD", &tags.album),
        (b"ITRK", &tags.track.to_string()),
        (b"IART", &tags.author),
        (b"ICRD", &tags.year),
        (b"ICOP", &tags.copyright),
        (b"ICMT", &tags.full_comment()),
    ];
    let mut list = b"INFO".to_vec();
    for (name, text) in fields.into_iter().filter(|(_, text)| !text.is_empty()) {
        list.extend(chunk(name, format!("{text}\0").as_bytes()));
    }
    chunk(b"LIST", &list)
}

/// The `smpl` chunk: one forward loop that plays for ever.
fn sampler(rate: SampleRate, LoopPoints { start, length }: LoopPoints) -> Vec<u8> {
    let nanoseconds = 1_000_000_000 / rate.0;
    // Maker, product, a frame's time, key, fine tuning, two of time code, loops, private bytes.
    let head = [0, 0, nanoseconds, MIDDLE_C, 0, 0, 0, 1, 0];
    // Name, direction, first frame, last frame, fraction, passes.
    let only_loop = [
        0,
        0,
        start as u32,
        (start + length).saturating_sub(1) as u32,
        0,
        0,
    ];
    let words = head.into_iter().chain(only_loop);
    chunk(
        b"smpl",
        &words.flat_map(u32::to_le_bytes).collect::<Vec<_>>(),
    )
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
        assert_eq!(header(spec, &[], 1200), file.get_ref()[..44]);
    }
}
