//! A `.sid` file as recipes.

use std::iter;
use std::sync::Arc;

use super::{Playback, Recipe, Registers, SidEnvironment, SidPlayback, Step};
use crate::formats::psid::{Flavour, SidFile};
use crate::hardware::map::{PORT, SID_VOLUME, bank_for};
use crate::media::{Name, Program};

/// Where a BASIC tune finds its subtune, counted from 0: the value of A for the next SYS.
const BASIC_SUBTUNE: u16 = 780;
/// The KERNAL's READST, which stands in for an init that the file does not hold.
const NO_INIT: u16 = 0xFFB7;

/// The recipe of each subtune, in order.
pub fn recipes(file: &SidFile) -> impl Iterator<Item = Recipe> {
    let loading = Arc::from([load(file)]);
    let subtunes = (0..=u8::MAX).take(file.subtunes.into());
    subtunes.map(move |subtune| recipe(file, &loading, subtune))
}

/// The recipe of one subtune, counted from 0.
pub fn subtune_recipe(file: &SidFile, subtune: u8) -> Recipe {
    recipe(file, &Arc::from([load(file)]), subtune)
}

/// The step that puts the file's data in memory.
pub fn load(file: &SidFile) -> Step {
    Step::Load {
        address: file.load,
        bytes: file.data.clone(),
    }
}

/// The steps that leave memory as a subtune's init does. `subtune` counts from 1.
pub fn init_steps(file: &SidFile, subtune: u16) -> Option<Vec<Step>> {
    let a = u8::try_from(subtune.checked_sub(1)?).ok()?;
    let bank = Step::Poke {
        address: PORT,
        value: bank_for(file.init),
    };
    let call = Step::Call {
        address: file.init,
        registers: Registers { a, x: 0, y: 0 },
    };
    let has_init = subtune <= file.subtunes && file.flavour != Flavour::Basic;
    let init = file.holds(file.init).then_some([bank, call]);
    has_init.then(|| {
        iter::once(load(file))
            .chain(init.into_iter().flatten())
            .collect()
    })
}

fn recipe(file: &SidFile, loading: &Arc<[Step]>, subtune: u8) -> Recipe {
    let environment = match file.flavour {
        Flavour::Psid { play, speeds } => SidEnvironment::Psid {
            play,
            speed: speeds.of(subtune),
        },
        Flavour::Rsid => SidEnvironment::Rsid,
        Flavour::Basic => return Recipe::new(run_in_basic(file, subtune), Playback::Free),
    };
    let playback = Playback::Sid(SidPlayback {
        init: if file.holds(file.init) {
            file.init
        } else {
            NO_INIT
        },
        subtune,
        environment,
        data: (file.load, file.last_address()),
        free_pages: file.free_pages,
        is_for_playsid: matches!(file.flavour, Flavour::Psid { speeds, .. } if speeds.is_for_playsid()),
    });
    Recipe::new(loading.clone(), playback)
}

/// The steps that start a tune in BASIC. The volume is up, as it is for every other `.sid` file.
fn run_in_basic(file: &SidFile, subtune: u8) -> [Step; 3] {
    let poke = |address, value| Step::Poke { address, value };
    let program = Program {
        name: Name::default(),
        address: file.load,
        bytes: file.data.clone(),
    };
    [
        Step::Start(program),
        poke(BASIC_SUBTUNE, subtune),
        poke(SID_VOLUME, 0x0F),
    ]
}
