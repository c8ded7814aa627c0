//! The tunes that a `.sid` header declares.

use std::path::Path;
use std::sync::Arc;

use crate::album::{Album, Documented, Hardware, Kind, Part, Source, Tune};
use crate::formats::FormatError;
use crate::formats::psid::{self, Flavour, SidFile};
use crate::hardware::map::bank_for;
use crate::media::{Name, Program};
use crate::open::input::{self, Cause, Content, Input};
use crate::recipe::{Playback, Recipe, Registers, SidEnvironment, SidPlayback, Step};

/// Where a BASIC tune finds its subtune, counted from 0: the value of A for the next SYS.
const BASIC_SUBTUNE: u16 = 780;
const VOLUME: u16 = 0xD418;

pub fn album(input: &Input, file: &SidFile) -> Album {
    let path = &input.path;
    let title = match file.title.as_str() {
        "" => path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        title => title.to_owned(),
    };
    let prepare: Arc<[Step]> = Arc::new([load(file)]);
    let tune = |subtune: u8| {
        let number = usize::from(subtune) + 1;
        let mut tune = Tune {
            number,
            id: number.to_string(),
            part: Part::default(),
            name: if file.subtunes == 1 {
                title.clone()
            } else {
                format!("{title} #{number}")
            },
            author: file.author.clone(),
            released: file.released.clone(),
            kind: Kind::Music,
            source: Source::Header,
            standard: file.standard.unwrap_or_default(),
            hardware: Hardware::C64(file.chips.clone()),
            recipe: recipe(file, &prepare, subtune),
            unused: false,
            documented: Documented::default(),
        };
        input.record.describe(&mut tune, file.subtunes);
        tune
    };
    let tunes = (0..=u8::MAX).take(file.subtunes.into()).map(tune).collect();
    Album {
        title,
        files: vec![input.file.clone()],
        inputs: vec![input.id.clone()],
        tunes,
        first: usize::from(file.first_subtune) - 1,
        profile: None,
        key: Some(input.key.clone()),
    }
}

/// The subtune that a `.sid` file starts with, as its header has it.
pub fn default_subtune(path: &Path) -> Result<(Flavour, Tune), Cause> {
    let bytes = input::read_limited(path)?;
    if !psid::is_sid(&bytes) {
        return Err(Cause::NotSid);
    }
    let file = SidFile::parse(&bytes).map_err(FormatError::from)?;
    let input = Input {
        path: path.to_owned(),
        file: path.to_owned(),
        id: crate::album::InputId::of(path, &bytes),
        content: Content::Sid(file.clone()),
        record: Default::default(),
        key: crate::files::saved::key_of(&Content::Sid(file.clone()), &bytes),
    };
    let mut album = album(&input, &file);
    Ok((file.flavour, album.tunes.swap_remove(album.first)))
}

/// The steps that leave memory as a subtune's init does. `subtune` counts from 1.
pub fn init_steps(file: &SidFile, subtune: u16) -> Option<Vec<Step>> {
    let a = u8::try_from(subtune.checked_sub(1)?).ok()?;
    let call = Step::Call {
        address: file.init,
        registers: Registers {
            a,
            ..Registers::default()
        },
    };
    (subtune <= file.subtunes && file.flavour != Flavour::Basic).then(|| {
        vec![
            load(file),
            Step::Poke {
                address: 1,
                value: bank_for(file.init),
            },
            call,
        ]
    })
}

pub fn load(file: &SidFile) -> Step {
    Step::Load {
        address: file.load,
        bytes: file.data.clone(),
    }
}

/// `subtune` counts from 0.
pub fn subtune_recipe(file: &SidFile, subtune: u8) -> Recipe {
    recipe(file, &Arc::from([load(file)]), subtune)
}

fn recipe(file: &SidFile, loading: &Arc<[Step]>, subtune: u8) -> Recipe {
    let driven = |environment| {
        let playback = Playback::Sid(SidPlayback {
            init: file.init,
            subtune,
            environment,
            data: (file.load, file.last_address()),
            free_pages: file.free_pages,
        });
        (loading.clone(), playback)
    };
    let (prepare, playback) = match file.flavour {
        Flavour::Psid { play, speeds } => driven(SidEnvironment::Psid {
            play,
            speed: speeds.of(subtune),
        }),
        Flavour::Rsid => driven(SidEnvironment::Rsid),
        Flavour::Basic => (run_in_basic(file, subtune), Playback::Free),
    };
    Recipe {
        roms: Default::default(),
        prepare,
        start: Vec::new(),
        playback,
    }
}

/// The volume is up, as it is for every other `.sid` file.
fn run_in_basic(file: &SidFile, subtune: u8) -> Arc<[Step]> {
    let poke = |address, value| Step::Poke { address, value };
    let program = Program {
        name: Name::default(),
        address: file.load,
        bytes: file.data.clone(),
    };
    Arc::new([
        Step::Start(program),
        poke(BASIC_SUBTUNE, subtune),
        poke(VOLUME, 0x0F),
    ])
}
