//! FLAC files, with Vorbis comments.

use std::io::{self, BufWriter, Write};

use flac_codec::encode::{FlacSampleWriter, Options};

use super::sound::Mixdown;
use super::task::EncodeTask;
use super::{EncodeError, Tags};

pub fn write(
    task: &mut EncodeTask,
    out: &mut (impl io::Write + io::Seek),
) -> Result<(), EncodeError> {
    let mut sound = Mixdown::open(task)?;
    let (bits, channels) = (task.settings.bits, sound.channels());
    let failure = |cause: flac_codec::Error| io::Error::from(cause);
    // The encoder goes back to put the checksum and the seek table at the start.
    let mut file = BufWriter::new(out);
    let mut encoder = FlacSampleWriter::new(
        &mut file,
        options(&task.tags()),
        task.settings.output.rate.0,
        bits.count().into(),
        channels as u8,
        Some(sound.length().0 * channels as u64),
    )
    .map_err(failure)?;
    let mut samples = Vec::new();
    while let Some(block) = sound.next_block()? {
        samples.clear();
        samples.extend(block.iter().map(|&sample| bits.quantise(sample)));
        encoder.write(&samples).map_err(failure)?;
        task.reach(sound.done())?;
    }
    encoder.finalize().map_err(failure)?;
    file.flush()?;
    sound.close(task);
    Ok(())
}

fn options(tags: &Tags) -> Options {
    let comments = [
        ("TITLE", &tags.title),
        ("ALBUM", &tags.album),
        ("TRACKNUMBER", &tags.track.to_string()),
        ("ARTIST", &tags.author),
        ("DATE", &tags.year),
        ("COPYRIGHT", &tags.copyright),
        ("COMMENT", &tags.comment),
    ];
    (comments.into_iter().filter(|(_, text)| !text.is_empty()))
        .fold(Options::default(), |options, (field, text)| {
            options.tag(field, text)
        })
}
