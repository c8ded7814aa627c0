//! The keys that are tried on a program that stays silent.

use crate::hardware::keys::Script;
use crate::time::Seconds;

/// How long a program is left alone. The slowest that are known take 18 s to unpack.
pub const PATIENCE: Seconds = Seconds(30.0);
/// Tried in turn. Cracked games ask "trainers? (y/n)", or "high scores or trainer?".
const KEYS: [&str; 8] = ["space", "fire2", "fire1", "f1", "n", "h", "return", "y"];
/// Three rounds, since an intro may lead to such a question, and that to a title screen.
const COUNT: usize = 3 * KEYS.len();
const HOLD: Seconds = Seconds(0.25);
/// From one key to the next.
const PERIOD: Seconds = Seconds(3.0);

/// When all have been tried, and the last has had time to act.
pub fn end() -> Seconds {
    time_of(COUNT + 1)
}

/// The script of those that go down by a time, if any does. All are put off by `loading`.
pub fn until(time: Seconds, loading: Seconds) -> Option<Script> {
    let time_of = |nudge| time_of(nudge) + loading;
    let (mut script, mut text) = (None::<Script>, String::new());
    let keys = KEYS.iter().cycle().take(COUNT).enumerate();
    for (nudge, key) in keys.take_while(|&(nudge, _)| time_of(nudge) <= time) {
        let pause = time_of(nudge) - script.as_ref().map_or(Seconds(0.0), Script::length);
        text += &format!("{{wait {:.2}}}{{{key} {}}}", pause.0, HOLD.0);
        script = text.parse().ok();
    }
    script
}

fn time_of(nudge: usize) -> Seconds {
    PATIENCE + Seconds(PERIOD.0 * nudge as f64)
}
