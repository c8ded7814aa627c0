//! Small tunes, and ways to hear them.

use std::path::PathBuf;

use sidetrack::internals::album::Tune;
use sidetrack::internals::audio::{Mutes, Output, Stream};
use sidetrack::internals::files::InputOptions;

use crate::common::{Psid, sid_writes};

pub const SECOND: usize = 48_000;

pub fn first_tune(path: PathBuf) -> Tune {
    let options = InputOptions {
        open: sidetrack::internals::open::OpenOptions {
            raw: true,
            ..Default::default()
        },
        ..Default::default()
    };
    sidetrack::internals::files::open(&[path], &options, &Default::default())
        .albums
        .remove(0)
        .tunes
        .remove(0)
}

pub fn tune(psid: &Psid) -> Tune {
    first_tune(psid.save(tempfile::tempdir().unwrap().path(), "test.sid"))
}

/// A sawtooth through a sweeping filter beside noise, with the volume changing each frame.
pub fn busy_tune() -> Tune {
    let voices = [
        (1, 0x11),
        (6, 0xF0),
        (4, 0x21),
        (8, 0x30),
        (13, 0x80),
        (11, 0x81),
        (23, 0xC1),
    ];
    // INC $FB, LDA $FB, STA $D416, AND #3, ORA #$1C, STA $D418
    let play = [
        0xE6, 0xFB, 0xA5, 0xFB, 0x8D, 0x16, 0xD4, 0x29, 3, 0x09, 0x1C, 0x8D, 0x18, 0xD4,
    ];
    tune(&Psid::new(&sid_writes(&voices), &play))
}

pub fn open(tune: &Tune) -> Stream {
    open_muted(tune, &[])
}

pub fn open_muted(tune: &Tune, channels: &[usize]) -> Stream {
    let output = Output {
        mutes: mutes(channels),
        ..Output::default()
    };
    tune.stream(tune.own_rendition(), output).unwrap()
}

pub fn mutes(channels: &[usize]) -> Mutes {
    channels.iter().fold(Mutes::default(), |mutes, &channel| {
        mutes.with(channel, true)
    })
}

pub fn listen(stream: &mut Stream, frames: usize) -> Vec<f32> {
    let mut samples = vec![0.0; frames * stream.channels()];
    stream.read(&mut samples).unwrap();
    samples
}

pub fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    peak(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>())
}
