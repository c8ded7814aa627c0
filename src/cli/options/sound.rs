//! The options that say how tunes sound: the hardware, the length and the mix.

use std::sync::Once;

use clap::Args;

use crate::album::{Album, Tune};
use crate::analysis::SpanOptions;
use crate::audio::{Mutes, Output, StereoWidth};
use crate::cli::report;
use crate::cli::values::{self, ChipChoice, ClockChoice};
use crate::hardware::{FilterCurve, HardwareChoice, Rendition};
use crate::time::{Seconds, Standard};

/// What to play them on.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Hardware")]
pub struct HardwareOptions {
    /// The machine, which sets pitch and tempo; auto is what the tune was written for
    #[arg(long, default_value = "auto", ignore_case = true)]
    clock: ClockChoice,
    /// The sound chip's clock alone: the tempo stays [default: follows --clock]
    #[arg(long, ignore_case = true)]
    pitch: Option<Standard>,
    /// The SID model; auto is the tune's own, or else the 6581
    #[arg(long, default_value = "auto", ignore_case = true)]
    chip: ChipChoice,
}

impl HardwareOptions {
    pub fn choice(&self) -> HardwareChoice {
        HardwareChoice {
            clock: self.clock.forced(),
            pitch: self.pitch,
            model: self.chip.forced(),
        }
    }

    pub fn rendition(&self, tune: &Tune) -> Rendition {
        self.choice().rendition(tune.standard)
    }

    /// Says once if `--chip` means nothing to some of the tunes.
    pub fn note_unused(&self, tunes: &[(&Album, &Tune)]) {
        static SAID: Once = Once::new();
        let reason = tunes
            .iter()
            .find_map(|(_, tune)| tune.hardware.why_no_model());
        if let (Some(_), Some(reason)) = (self.chip.forced(), reason) {
            SAID.call_once(|| report::say(format_args!("note: --chip: {reason}")));
        }
    }
}

/// How long they last, and what is heard of them.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Length and mix")]
pub struct MixOptions {
    /// Exactly this long (30, 1:30, 2.5), unfaded unless --fade is given [default: measured]
    #[arg(long, value_name = "T", value_parser = values::length, allow_negative_numbers = true)]
    length: Option<Seconds>,
    /// Begin so far into each tune. --length counts from there
    #[arg(long, value_name = "T", value_parser = values::fade, allow_negative_numbers = true)]
    start: Option<Seconds>,
    /// The passes of a tune that loops
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = values::loops, allow_negative_numbers = true)]
    loops: u32,
    /// The fade after the last pass [default: 8, or 1 for an effect]
    #[arg(long, value_name = "T", value_parser = values::fade, allow_negative_numbers = true)]
    fade: Option<Seconds>,
    /// Mix two or three SIDs to one channel
    #[arg(long)]
    pub mono: bool,
    /// Spread a chip's voices, or set the width of several chips, from 0 to 1
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "mono",
        allow_negative_numbers = true
    )]
    stereo: Option<StereoWidth>,
    /// The filter's curve, from -1 (dark) to 1 (bright), or median, the middle of real chips [default: 0, or the profile's]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    filter: Option<FilterCurve>,
    /// Silence voices 1, 2 or 3, or 4 for samples or a VIC-20's noise
    #[arg(long, value_name = "1,2,3,4", value_delimiter = ',', value_parser = values::channel)]
    mute: Vec<usize>,
}

impl MixOptions {
    pub fn span_options(&self) -> SpanOptions {
        SpanOptions {
            length: self.length,
            loops: self.loops,
            fade: self.fade,
        }
    }

    pub fn start(&self) -> Seconds {
        self.start.unwrap_or_default()
    }

    /// What is heard, at the default rate.
    pub fn output(&self) -> Output {
        let mute = |mutes: Mutes, &channel| mutes.with(channel, true);
        Output {
            mono: self.mono,
            mutes: self.mute.iter().fold(Mutes::default(), mute),
            stereo: self.stereo,
            filter: self.filter,
            ..Output::default()
        }
    }
}
