//! What a file is made from: the input, the tune, and the options that bear on its bytes.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::ExportSettings;
use crate::album::{InputId, Tune};
use crate::analysis::SpanOptions;
use crate::analysis::score::Given;
use crate::audio::{CHANNELS, Output};
use crate::encode::{Format, Job, Preset, Tags, midi};
use crate::recipe::{Registers, Step};

/// What a file is made from. Two files with the same have the same content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub id: String,
    /// The ids of the further tunes of a `.sid` file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_ids: Vec<String>,
    /// How the tunes are started, since an edited profile can give an id to another tune.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub start: Vec<String>,
    pub inputs: Vec<InputId>,
    /// An option at its default is left out, so that a new option outdates no record.
    pub options: Map<String, Value>,
}

impl Provenance {
    /// The provenance of a file that holds one or more jobs.
    pub fn of(jobs: &[Job], format: Format, settings: &ExportSettings) -> Self {
        Self {
            id: jobs[0].tune.id.clone(),
            more_ids: jobs[1..].iter().map(|job| job.tune.id.clone()).collect(),
            start: jobs.iter().flat_map(|job| start(job.tune)).collect(),
            inputs: jobs[0].album.inputs.clone(),
            options: options(&jobs[0], format, settings),
        }
    }

    /// What sets another file apart from this one, in words that follow "was made".
    pub fn difference(&self, other: &Self) -> Option<String> {
        if !are_one_game(&self.inputs, &other.inputs) {
            return Some("from another input".into());
        }
        if self.id != other.id || self.more_ids != other.more_ids || self.start != other.start {
            return Some("from another tune".into());
        }
        let mut names: Vec<_> = self.options.keys().chain(other.options.keys()).collect();
        names.retain(|&name| self.options.get(name) != other.options.get(name));
        names.sort();
        names.dedup();
        let names: Vec<_> = names.into_iter().map(String::as_str).collect();
        (!names.is_empty()).then(|| format!("with other options ({})", names.join(", ")))
    }
}

/// Whether two sets of inputs are the same in content, but for files that one of them adds.
pub fn are_one_game(first: &[InputId], second: &[InputId]) -> bool {
    let covers = |all: &[InputId], some: &[InputId]| {
        some.iter()
            .all(|input| all.iter().any(|other| other.md5 == input.md5))
    };
    covers(first, second) || covers(second, first)
}

fn start(tune: &Tune) -> impl Iterator<Item = String> {
    let recipe = &tune.recipe;
    let keys = recipe.prepare.iter();
    let keys = keys.filter(|step| matches!(step, Step::Keys(_)));
    keys.chain(&recipe.start).filter_map(|step| match step {
        Step::Call { address, registers } => {
            let Registers { a, x, y } = registers;
            Some(format!("call ${address:04X} a={a} x={x} y={y}"))
        }
        Step::Poke { address, value } => Some(format!("poke ${address:04X} {value}")),
        Step::Keys(script) => Some(format!("keys {}", script.text())),
        _ => None,
    })
}

fn options(job: &Job, format: Format, settings: &ExportSettings) -> Map<String, Value> {
    let mut options = Map::new();
    let mut set = |name: &str, value: Value| {
        if ![json!(null), json!(false), json!([])].contains(&value) {
            options.insert(name.into(), value);
        }
    };
    // Every field is named, so that a new one cannot be forgotten here.
    let SpanOptions {
        length,
        loops,
        fade,
    } = settings.encoding.span_options;
    let Output {
        rate,
        mono,
        stereo,
        filter,
        mutes,
        clips: _,
    } = settings.encoding.output;
    let midi::NotationOptions {
        style,
        given: Given { bpm, meter, pickup },
    } = settings.encoding.midi;
    // As text, since not every fraction comes back from JSON unchanged.
    let decimal = |number: Option<f64>| json!(number.map(|number| number.to_string()));

    set("hardware", json!(Tags::of(job).comment));
    let further = job.tune.hardware.sids().iter().skip(1);
    set(
        "sids",
        further.map(|sid| format!("{:04X}", sid.address)).collect(),
    );
    set("roms", json!(job.tune.recipe.roms != Default::default()));
    if format != Format::Sid {
        let preset = settings.encoding.preset;
        let tracks = (preset == Some(Preset::Soundtrack)).then_some(job.album.tunes.len());
        set("preset", json!(preset));
        set("tracks", json!(tracks));
        let listed = job.tune.documented.length.filter(|_| length.is_none());
        set("length", decimal(length.map(|time| time.0)));
        set("listed_length", decimal(listed.map(|time| time.0)));
        let start = Some(settings.encoding.start.0).filter(|&start| start > 0.0);
        set("start", decimal(start));
        set("loops", json!((loops != 1).then_some(loops)));
        set("fade", decimal(fade.map(|time| time.0)));
    }
    if !matches!(format, Format::Sid | Format::Log) {
        let muted = (1..=CHANNELS).filter(|channel| mutes.is_muted(channel - 1));
        set("mute", muted.collect());
    }
    if format.is_sound() {
        set("rate", json!(rate.0));
        set(
            "bits",
            json!((!format.is_lossy()).then_some(settings.encoding.bits.count())),
        );
        set("mono", json!(mono && job.tune.hardware.chip_count() > 1));
        let width = stereo
            .filter(|_| !mono)
            .map(|width| width.get().to_string());
        set("stereo", json!(width));
        let curves = job
            .tune
            .hardware
            .sids()
            .iter()
            .map(|sid| filter.unwrap_or(sid.filter));
        let unusual = curves.filter(|&curve| curve != Default::default());
        set("filter", unusual.map(|curve| curve.to_string()).collect());
        set(
            "normalize",
            decimal(settings.loudness().map(|target| target.0)),
        );
    }
    if matches!(format, Format::Midi | Format::MusicXml) {
        let style = (format == Format::Midi && style == midi::MidiStyle::Performance)
            .then_some("performance");
        let meter = meter.map(|meter| format!("{}/{}", meter.beats, meter.unit));
        set("midi_style", json!(style));
        set("bpm", decimal(bpm));
        set("meter", json!(meter));
        set("pickup", decimal(pickup));
    }
    options
}
