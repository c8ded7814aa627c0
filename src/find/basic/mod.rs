//! Finds a BASIC program's sounds one by one. `docs/reference/basic-sounds.md` is the manual.

mod mistakes;
mod named;
mod outline;
mod playthrough;
mod pokes;
mod registers;
mod routines;
mod set_up;
mod sound;

use std::collections::HashMap;

use crate::album::{Documented, Part, Source, Tune};
use crate::basic::token;
use crate::hardware::Hardware;
use crate::hardware::keys::Script;
use crate::machine::BasicError;
use crate::profile::Profile;
use crate::recipe::{Playback, Recipe, Step};
use outline::{Outline, StatementRange};
use playthrough::ProgramState;
use pokes::Pokes;
pub use set_up::MOST_ROUTINES;
use set_up::SetUpProgram;
use sound::{BasicSound, HOLD};

/// Where BASIC keeps the address of its program.
const PROGRAM_START: usize = 0x2B;

#[derive(Default)]
pub struct Sounds<'a> {
    /// The profile that named some of them.
    pub profile: Option<&'a Profile>,
    /// With no part yet, and an id that is only a line number.
    pub tunes: Vec<Tune>,
    /// How many routines lie past [`MOST_ROUTINES`].
    pub untried: usize,
    /// The errors that its lines give, in order of line.
    pub mistakes: Vec<BasicError>,
}

/// A program in a machine, about to be run.
struct Loaded {
    state: ProgramState,
    outline: Outline,
    pokes: Pokes,
}

impl Loaded {
    /// Reads a program's lines, if it is BASIC that has a POKE.
    fn of(program: &Tune) -> Option<Self> {
        matches!(program.recipe.prepare.last()?, Step::Start(_)).then_some(())?;
        let state = ProgramState::of(program)?;
        let ram = state.machine.ram();
        let start = u16::from_le_bytes([ram[PROGRAM_START], ram[PROGRAM_START + 1]]);
        let text = |line: token::Line| start.wrapping_add(line.offset as u16).wrapping_add(4);
        let lines = token::lines(&ram[usize::from(start)..]);
        let outline = Outline::new(lines.map(|line| (line.number, text(line), line.text)));
        outline
            .statements
            .iter()
            .any(|statement| statement.is(token::POKE))
            .then(|| Self {
                pokes: Pokes::of(&outline, program.hardware.computer()),
                state,
                outline,
            })
    }
}

/// The sounds of a BASIC program, which runs from its start with no keys. Those of the user take the place of our answers.
pub fn find<'a>(program: &Tune, profiles: &'a [Profile], keys: Option<&Script>) -> Sounds<'a> {
    let Some(loaded) = Loaded::of(program) else {
        return Sounds::default();
    };
    let knows = |profile: &&Profile| {
        profile
            .listing
            .as_ref()
            .is_some_and(|listing| named::is_listing(listing, &loaded.outline, &loaded.pokes))
    };
    let profile = profiles.iter().find(knows);
    let mut model = program.clone();
    if let Some(profile) = profile {
        (model.author, model.released) = (profile.author.clone(), profile.released.clone());
        model.standard = profile.clock;
        model.hardware = Hardware::stock(program.hardware.computer(), profile.chip);
    }
    let keys = keys.cloned().unwrap_or_else(playthrough::answers);
    let sounds = search(&loaded, &model, profile, keys).unwrap_or_default();
    let is_named = sounds
        .tunes
        .iter()
        .any(|tune| tune.source == Source::Profile);
    Sounds {
        profile: profile.filter(|_| is_named),
        ..sounds
    }
}

/// Tells the writer of a profile what its first checksum really is.
pub fn mismatch(program: &Tune, profile: &Profile) -> Option<String> {
    let Loaded { outline, pokes, .. } = Loaded::of(program)?;
    profile.listing.as_ref()?.checks.iter().find_map(|check| {
        let lines = check.lines.range();
        let found = named::checksum(outline.lines(lines.clone())?, &outline, &pokes);
        (found != check.crc32?).then(|| {
            format!(
                "lines {}-{} have crc32 0x{found:08X}",
                lines.start(),
                lines.end()
            )
        })
    })
}

fn search(
    loaded: &Loaded,
    model: &Tune,
    profile: Option<&Profile>,
    keys: Script,
) -> Option<Sounds<'static>> {
    let outline = &loaded.outline;
    let state = match profile {
        Some(_) => ProgramState::of(model)?,
        None => loaded.state.clone(),
    };
    let opening = state.clone().after([Step::Keys(keys)])?;
    let set_up = SetUpProgram::new(opening, outline, &loaded.pokes, model);
    let (mut tunes, mut named_lines) = (Vec::new(), Vec::new());
    let listing = profile.and_then(|profile| profile.listing.as_ref());
    for sound in listing.iter().flat_map(|listing| &listing.sounds) {
        if let Some(heard) = named::sound(sound, outline, &state, &set_up, model) {
            let lines = sound.lines.range();
            let mut tune = tune(model, &heard, *lines.start(), sound.name.clone());
            (tune.kind, tune.source) = (sound.kind, Source::Profile);
            tune.unused = sound.unused;
            tune.documented
                .comments
                .extend(sound.note.as_deref().map(Into::into));
            tunes.push(tune);
            named_lines.extend(outline.lines(lines));
        }
    }
    let is_named = |span: &StatementRange| {
        let calls = span
            .clone()
            .filter(|&at| outline.statements[at].is(token::GOSUB));
        set_up
            .pokes
            .range(span.clone())
            .copied()
            .chain(calls.flat_map(|at| outline.targets(at)))
            .any(|at| named_lines.iter().any(|lines| lines.contains(&at)))
    };
    let mut heard_before: Vec<BasicSound> = Vec::new();
    for span in set_up.routines.iter().filter(|span| !is_named(span)) {
        if let Some(heard) = set_up.enter(span, HOLD)
            && !heard_before.iter().any(|earlier| earlier.is_like(&heard))
        {
            let line = outline.statements[*span.start()].place.line;
            tunes.push(tune(model, &heard, line, name(outline, span)));
            heard_before.push(heard);
        }
    }
    let mut counts: HashMap<String, usize> = HashMap::new();
    for tune in &mut tunes {
        let count = counts.entry(tune.id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            tune.id += &format!(".{count}");
        }
    }
    Some(Sounds {
        profile: None,
        tunes,
        untried: set_up.untried,
        mistakes: set_up.mistakes,
    })
}

fn name(outline: &Outline, span: &StatementRange) -> String {
    let lines = match [span.start(), span.end()].map(|&at| outline.statements[at].place.line) {
        [first, last] if first == last => format!("Line {first}"),
        [first, last] => format!("Lines {first}-{last}"),
    };
    match outline.remark(span) {
        Some(remark) => format!("{lines}: {remark}"),
        None => lines,
    }
}

fn tune(model: &Tune, heard: &BasicSound, line: u16, name: String) -> Tune {
    Tune {
        id: line.to_string(),
        part: Part::default(),
        name,
        kind: heard.kind,
        source: Source::Finder,
        recipe: Recipe {
            prepare: heard.prepare.as_slice().into(),
            start: heard.start.clone(),
            playback: Playback::Halt,
            roms: Default::default(),
        },
        documented: Documented::default(),
        ..model.clone()
    }
}
