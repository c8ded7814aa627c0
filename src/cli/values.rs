//! Reads the values of options. Each refusal gives the valid range.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::analysis::score::Meter;
use crate::audio::RATES;
use crate::encode::midi::{self, MidiStyle};
use crate::encode::{Bits, Format, LONGEST, Lufs, Preset};
use crate::formats::placing::ComputerKind;
use crate::hardware::{SidChip, SidModel, map};
use crate::time::{SampleRate, Seconds, Standard};

#[derive(Clone, Copy, ValueEnum)]
pub enum ClockChoice {
    Auto,
    Pal,
    Ntsc,
}

impl ClockChoice {
    pub fn forced(self) -> Option<Standard> {
        match self {
            Self::Auto => None,
            Self::Pal => Some(Standard::Pal),
            Self::Ntsc => Some(Standard::Ntsc),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ChipChoice {
    Auto,
    #[value(name = "6581")]
    Mos6581,
    #[value(name = "8580")]
    Mos8580,
}

impl ChipChoice {
    pub fn forced(self) -> Option<SidModel> {
        match self {
            Self::Auto => None,
            Self::Mos6581 => Some(SidModel::Mos6581),
            Self::Mos8580 => Some(SidModel::Mos8580),
        }
    }
}

impl ValueEnum for ComputerKind {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::C64, Self::Vic20]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::C64 => "c64",
            Self::Vic20 => "vic20",
        }))
    }
}

impl ValueEnum for Standard {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Pal, Self::Ntsc]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Pal => "pal",
            Self::Ntsc => "ntsc",
        }))
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Preset {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Soundtrack, Self::Pack]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Soundtrack => PossibleValue::new("soundtrack")
                .help("An album: the music as FLAC, numbered from 1, at -16 LUFS, with a cover"),
            Self::Pack => PossibleValue::new("pack")
                .help("For a game engine: effects trimmed and levelled, music as seamless loops"),
        })
    }
}

impl ValueEnum for Bits {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Sixteen, Self::TwentyFour]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Sixteen => "16",
            Self::TwentyFour => "24",
        }))
    }
}

impl ValueEnum for MidiStyle {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Score, Self::Performance]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Score => "score",
            Self::Performance => "performance",
        }))
    }
}

pub fn length(text: &str) -> Result<Seconds, String> {
    time_from(Seconds(0.001), text)
}

pub fn fade(text: &str) -> Result<Seconds, String> {
    time_from(Seconds(0.0), text)
}

pub fn rate(text: &str) -> Result<SampleRate, String> {
    number_in(RATES, "a rate in Hz", text).map(SampleRate)
}

pub fn loudness(text: &str) -> Result<Lufs, String> {
    number_in(Lufs::RANGE, "a loudness in LUFS", text).map(Lufs)
}

pub fn loops(text: &str) -> Result<u32, String> {
    number_in(1..=1000, "a number of passes", text)
}

pub fn jobs(text: &str) -> Result<usize, String> {
    number_in(1..=1024, "a number of jobs", text)
}

/// Users count channels from 1, and the mixer from 0.
pub fn channel(text: &str) -> Result<usize, String> {
    number_in(1..=4, "a channel", text).map(|channel: usize| channel - 1)
}

pub fn bpm(text: &str) -> Result<f64, String> {
    number_in(midi::NotationOptions::BPMS, "beats a minute", text)
}

pub fn pickup(text: &str) -> Result<f64, String> {
    number_in(midi::NotationOptions::PICKUPS, "a number of beats", text)
}

pub fn meter(text: &str) -> Result<Meter, String> {
    let read = |(beats, unit): (&str, &str)| {
        let (beats, unit) = (beats.trim().parse().ok()?, unit.trim().parse().ok()?);
        (Meter::BEATS.contains(&beats) && Meter::UNITS.contains(&unit))
            .then_some(Meter { beats, unit })
    };
    text.split_once('/').and_then(read).ok_or_else(|| {
        let (fewest, most) = Meter::BEATS.into_inner();
        let units = Meter::UNITS.map(|unit| unit.to_string()).join(", ");
        format!(
            "expected a time signature such as 3/4: from {fewest} to {most}, over one of {units}"
        )
    })
}

fn number_in<T: FromStr + PartialOrd + Display>(
    range: RangeInclusive<T>,
    what: &str,
    text: &str,
) -> Result<T, String> {
    let number = text.trim().parse().ok();
    number
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("expected {what} from {} to {}", range.start(), range.end()))
}

fn time_from(shortest: Seconds, text: &str) -> Result<Seconds, String> {
    time(text)
        .filter(|time| (shortest..=LONGEST).contains(time))
        .ok_or_else(|| {
            format!(
                "expected a time from {} seconds to {} hours, such as 30, 2.5, 1:30 or 1:00:00",
                shortest.0,
                LONGEST.0 / 3600.0
            )
        })
}

/// Seconds, `minutes:seconds` or `hours:minutes:seconds`.
fn time(text: &str) -> Option<Seconds> {
    let fields: Vec<&str> = text.trim().split(':').collect();
    let mut total = 0.0;
    for (index, field) in fields.iter().enumerate() {
        let is_last = index + 1 == fields.len();
        let is_plain = |byte: u8| byte.is_ascii_digit() || (is_last && byte == b'.');
        let value: f64 = field.parse().ok()?;
        if index > 2 || !field.bytes().all(is_plain) || (index > 0 && value >= 60.0) {
            return None;
        }
        total = total * 60.0 + value;
    }
    Some(Seconds(total))
}

/// The addresses of the SIDs beside the first.
#[derive(Clone)]
pub struct SidAddresses(pub Vec<u16>);

/// Reads such as `D420,$de00`. The first chip's own address may be among them.
pub fn sids(text: &str) -> Result<SidAddresses, String> {
    let (text, mut addresses) = (text.to_ascii_lowercase(), Vec::new());
    for word in text
        .split(',')
        .map(str::trim)
        .filter(|&word| word != "none")
    {
        let digits = word.trim_start_matches('$').trim_start_matches("0x");
        match u16::from_str_radix(digits, 16) {
            Ok(address) if address == map::SID || addresses.contains(&address) => {}
            Ok(address) if SidChip::fits_at(address) => addresses.push(address),
            _ => return Err("a SID can be at D420 to D7E0 or DE00 to DFE0, in steps of 20".into()),
        }
    }
    if addresses.len() > SidChip::MOST_FURTHER {
        return Err("there can be at most two SIDs beside the one at D400".into());
    }
    Ok(SidAddresses(addresses))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_clocks_show_them() {
        for (text, seconds) in [
            ("30", 30.0),
            ("2.5", 2.5),
            ("90", 90.0),
            ("1:30", 90.0),
            ("0:02.25", 2.25),
            ("100:00", 6000.0),
            (" 1:01:01 ", 3661.0),
        ] {
            assert_eq!(length(text), Ok(Seconds(seconds)), "{text}");
        }
    }

    #[test]
    fn what_is_no_length_is_refused() {
        let wrong = "|abc|0|-1|1:60|1:|:30|1.5:00|1:0:0:0|NaN|inf|1e3|2,5|24:00:01";
        for text in wrong.split('|') {
            assert!(length(text).is_err(), "{text}");
        }
        assert_eq!(fade("0"), Ok(Seconds(0.0)));
    }
}
