//! The options that say how files of sound and of notes are written.

use clap::Args;

use super::{MixOptions, Tunes};
use crate::analysis::score::{Given, Meter};
use crate::audio::Output;
use crate::cli::report::Failure;
use crate::cli::values;
use crate::encode::{Bits, EncodeSettings, Lufs, midi};
use crate::files::ProtectedFiles;
use crate::files::export::ExportSettings;
use crate::time::SampleRate;

/// How files are written.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Exports")]
pub struct Writing {
    /// Samples a second
    #[arg(long, value_name = "HZ", value_parser = values::rate, allow_negative_numbers = true)]
    #[arg(default_value = "48000")]
    rate: SampleRate,
    /// The size of a sample
    #[arg(long, default_value = "16")]
    bits: Bits,
    /// Bring each album as a whole to a loudness by EBU R128, as in --normalize=-16 [default: -23]
    #[arg(long, value_name = "LUFS", value_parser = values::loudness)]
    #[arg(num_args = 0..=1, require_equals = true)]
    normalize: Option<Option<Lufs>>,
    /// Replace files that exist. An input is never replaced
    #[arg(long)]
    force: bool,
}

impl Writing {
    /// Settings for the default format and destination.
    pub fn settings(&self, tunes: &Tunes, mix: &MixOptions) -> ExportSettings {
        let output = Output {
            rate: self.rate,
            ..mix.output()
        };
        ExportSettings {
            encoding: EncodeSettings {
                output,
                bits: self.bits,
                span_options: mix.span_options(),
                start: mix.start(),
                ..EncodeSettings::default()
            },
            normalize: self
                .normalize
                .map(|target| target.unwrap_or(Lufs::BROADCAST)),
            force: self.force,
            inputs: ProtectedFiles::new(tunes.files().iter()),
            ..ExportSettings::default()
        }
    }
}

/// How notes are written down.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "MIDI and MusicXML")]
pub struct Midi {
    /// Notes on a grid for reading, or exact times and bends that line up with the sound
    #[arg(
        long,
        value_name = "STYLE",
        default_value = "score",
        ignore_case = true
    )]
    midi_style: midi::MidiStyle,
    /// Beats a minute [default: found]
    #[arg(long, value_name = "N", value_parser = values::bpm, allow_negative_numbers = true)]
    bpm: Option<f64>,
    /// The time signature, as in 3/4 [default: found]
    #[arg(long, alias = "metre", value_name = "N/D", value_parser = values::meter)]
    meter: Option<Meter>,
    /// The beats before the first barline, as in 1 or 0.5 [default: found]
    #[arg(long, value_name = "BEATS", value_parser = values::pickup)]
    #[arg(allow_negative_numbers = true)]
    pickup: Option<f64>,
}

impl Midi {
    pub fn options(&self) -> Result<midi::NotationOptions, Failure> {
        if let (Some(pickup), Some(meter)) = (self.pickup, self.meter)
            && pickup >= f64::from(meter.beats)
        {
            return Err(Failure::Usage(format!(
                "--pickup must be from 0 to less than {}, the beats in a bar of {meter}",
                meter.beats
            )));
        }
        Ok(midi::NotationOptions {
            style: self.midi_style,
            given: Given {
                bpm: self.bpm,
                meter: self.meter,
                pickup: self.pickup,
            },
        })
    }
}
