//! Ogg Vorbis files, with the same comments as FLAC's.

use std::io::{self, BufWriter, Write};
use std::num::NonZero;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use vorbis_rs::{VorbisBitrateManagementStrategy, VorbisEncoderBuilder, VorbisError};

use super::sound::Mixdown;
use super::{EncodeError, EncodeTask};

/// From -0.1 to 1. This is `oggenc -q 6`, which keeps a pulse wave's edges clean.
const QUALITY: f32 = 0.6;

/// Writes the comments, with any cover among them, and then the sound.
pub fn write(task: &mut EncodeTask, out: &mut impl Write) -> Result<(), EncodeError> {
    let mut sound = Mixdown::open(task)?;
    let mut comments = task.comments();
    if let Some(cover) = task.cover {
        let picture = STANDARD.encode(cover.picture_block());
        comments.push(("METADATA_BLOCK_PICTURE".into(), picture));
    }
    // A stream's number is usually random. This one is the same each time, and still differs
    // between tracks, so that files can be chained.
    let serial = crc32fast::hash(format!("{comments:?}").as_bytes()) as i32;
    let rate = NonZero::new(task.settings.output.rate.0).unwrap_or(NonZero::<u32>::MIN);
    let channels = NonZero::new(sound.channels() as u8).unwrap_or(NonZero::<u8>::MIN);
    let mut encoder =
        VorbisEncoderBuilder::new_with_serial(rate, channels, BufWriter::new(out), serial)
            .bitrate_management_strategy(VorbisBitrateManagementStrategy::QualityVbr {
                target_quality: QUALITY,
            })
            .comment_tags(comments)
            .and_then(VorbisEncoderBuilder::build)
            .map_err(failure)?;
    let mut planes = vec![Vec::<f32>::new(); sound.channels()];
    while let Some(block) = sound.next_block()? {
        for (channel, plane) in planes.iter_mut().enumerate() {
            plane.clear();
            plane.extend(block.iter().skip(channel).step_by(channels.get().into()));
        }
        encoder.encode_audio_block(&planes).map_err(failure)?;
        task.reach(sound.done())?;
    }
    sound.close(task);
    Ok(encoder.finish().map_err(failure)?.flush()?)
}

fn failure(error: VorbisError) -> io::Error {
    match error {
        VorbisError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
