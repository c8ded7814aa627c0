//! FLAC files (RFC 9639), with Vorbis comments, a seek table and a cover.

use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use flacenc::bitsink::MemSink;
use flacenc::component::{BitRepr, StreamInfo};
use flacenc::config::Encoder;
use flacenc::error::{Verified, Verify};
use flacenc::source::{Fill, FrameBuf};

use super::sound::Mixdown;
use super::{Bits, EncodeError, EncodeTask};
use crate::time::{Frames, SampleRate};

/// The frames of samples in a FLAC frame.
const BLOCK_SIZE: u16 = 4096;
/// The FLAC frames between two seek points: about 10 seconds.
const SEEK_INTERVAL: u64 = 128;
/// Room for a tag editor to work without writing the file again.
const PADDING_BYTES: usize = 4096;

/// The types of metadata block.
const STREAMINFO: u8 = 0;
const PADDING: u8 = 1;
const SEEKTABLE: u8 = 3;
const VORBIS_COMMENT: u8 = 4;
const PICTURE: u8 = 6;
const LAST_BLOCK: u8 = 0x80;

/// The encoder takes no rate above this. For a higher one it is given a rate that a frame's header
/// cannot spell, so that the frames refer to STREAMINFO instead.
const HIGHEST_ENCODER_RATE: u32 = 96_000;
const UNSPELLABLE_RATE: u32 = 65_537;

/// Writes the file, and goes back at the end to put the checksum and the seek table at the start.
pub fn write(task: &mut EncodeTask, out: &mut (impl Write + Seek)) -> Result<(), EncodeError> {
    let mut sound = Mixdown::open(task)?;
    let (rate, bits) = (task.settings.output.rate, task.settings.bits);
    let mut frames = FrameWriter::new(rate, bits, sound.channels(), sound.length())?;
    let mut fixed_blocks = block(VORBIS_COMMENT, &vorbis_comment(&task.comments()));
    if let Some(cover) = task.cover {
        fixed_blocks.extend(block(PICTURE, &cover.picture_block()));
    }
    fixed_blocks.extend(block(PADDING | LAST_BLOCK, &[0; PADDING_BYTES]));

    let start = out.stream_position()?;
    let mut out = BufWriter::with_capacity(1 << 16, out);
    out.write_all(&[frames.head(), fixed_blocks].concat())?;
    let frame_bytes = usize::from(BLOCK_SIZE) * sound.channels() * bits.bytes() as usize;
    let mut pending = Vec::new();
    while let Some(samples) = sound.next_block()? {
        bits.append(samples, &mut pending);
        let whole = pending.len() - pending.len() % frame_bytes;
        for frame in pending[..whole].chunks(frame_bytes) {
            frames.write(frame, &mut out)?;
        }
        pending.drain(..whole);
        task.reach(sound.done())?;
    }
    if !pending.is_empty() {
        frames.write(&pending, &mut out)?;
    }
    sound.close(task);
    let end = out.stream_position()?;
    out.seek(SeekFrom::Start(start))?;
    out.write_all(&frames.head())?;
    out.seek(SeekFrom::Start(end))?;
    Ok(())
}

/// Encodes frames, and keeps what the file's head says of them.
struct FrameWriter {
    config: Verified<Encoder>,
    info: StreamInfo,
    buffer: FrameBuf,
    bytes: MemSink<u64>,
    rate: SampleRate,
    bits: Bits,
    length: Frames,
    md5: md5::Context,
    frames_written: u64,
    bytes_written: u64,
    /// The byte at which each seek point's frame starts, counted from the first frame.
    seek_points: Vec<u64>,
}

fn refusal(cause: impl ToString) -> io::Error {
    io::Error::other(cause.to_string())
}

impl FrameWriter {
    fn new(rate: SampleRate, bits: Bits, channels: usize, length: Frames) -> io::Result<Self> {
        let mut config = Encoder::default();
        // On a chip's sharp edges, fitted prediction takes three times as long to gain nothing.
        config.subframe_coding.use_lpc = false;
        let told_rate = match rate.0 {
            ..=HIGHEST_ENCODER_RATE => rate.0,
            _ => UNSPELLABLE_RATE,
        };
        let points = length.0.div_ceil(SEEK_INTERVAL * u64::from(BLOCK_SIZE));
        Ok(Self {
            config: config
                .into_verified()
                .map_err(|(_, cause)| refusal(cause))?,
            info: StreamInfo::new(told_rate as usize, channels, bits.count().into())
                .map_err(refusal)?,
            buffer: FrameBuf::with_size(channels, BLOCK_SIZE.into()).map_err(refusal)?,
            bytes: MemSink::new(),
            rate,
            bits,
            length,
            md5: md5::Context::new(),
            frames_written: 0,
            bytes_written: 0,
            seek_points: vec![0; points as usize],
        })
    }

    /// Encodes one frame of interleaved samples.
    fn write(&mut self, samples: &[u8], out: &mut impl Write) -> io::Result<()> {
        let number = self.frames_written;
        if number.is_multiple_of(SEEK_INTERVAL) {
            self.seek_points[(number / SEEK_INTERVAL) as usize] = self.bytes_written;
        }
        self.md5.consume(samples);
        self.buffer
            .fill_le_bytes(samples, self.bits.bytes() as usize)
            .map_err(refusal)?;
        let frame = flacenc::encode_fixed_size_frame(
            &self.config,
            &self.buffer,
            number as usize,
            &self.info,
        );
        self.bytes.clear();
        frame
            .map_err(refusal)?
            .write(&mut self.bytes)
            .map_err(refusal)?;
        let mut bytes = vec![0; self.bytes.len() / 8];
        self.bytes.write_to_byte_slice(&mut bytes);
        self.frames_written += 1;
        self.bytes_written += bytes.len() as u64;
        out.write_all(&bytes)
    }

    /// The file's mark, STREAMINFO and seek table. Their size is the same before and after the frames.
    fn head(&self) -> Vec<u8> {
        let format = u64::from(self.rate.0) << 44
            | (self.info.channels() as u64 - 1) << 41
            | u64::from(self.bits.count() - 1) << 36
            | self.length.0;
        let (size, md5) = (BLOCK_SIZE.to_be_bytes(), self.md5.clone().finalize());
        // The zeros leave the smallest and largest frame unknown.
        let info = [&size[..], &size, &[0; 6], &format.to_be_bytes(), &md5.0].concat();
        let mut table = Vec::new();
        for (index, offset) in (0..).zip(&self.seek_points) {
            let first: u64 = index * SEEK_INTERVAL * u64::from(BLOCK_SIZE);
            table.extend([first, *offset].map(u64::to_be_bytes).concat());
            table.extend(((self.length.0 - first).min(BLOCK_SIZE.into()) as u16).to_be_bytes());
        }
        [
            b"fLaC".to_vec(),
            block(STREAMINFO, &info),
            block(SEEKTABLE, &table),
        ]
        .concat()
    }
}

/// A metadata block: its type, a size of three bytes, and its body.
fn block(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind], &(body.len() as u32).to_be_bytes()[1..], body].concat()
}

fn vorbis_comment(comments: &[(String, String)]) -> Vec<u8> {
    let counted = |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let mut body = counted("Sidetrack");
    body.extend((comments.len() as u32).to_le_bytes());
    body.extend(
        comments
            .iter()
            .flat_map(|(name, text)| counted(&format!("{name}={text}"))),
    );
    body
}
