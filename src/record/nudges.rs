//! The keys that are tried on a program that stays silent.

use crate::hardware::keys::Script;
use crate::machine::Performance;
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
/// A key is scheduled so long before it is due: a few frames.
const NOTICE: Seconds = Seconds(0.1);

/// When all have been tried, and the last has had time to act.
pub fn end() -> Seconds {
    time_of(COUNT + 1)
}

/// The keys that have been pressed on one run.
#[derive(Default)]
pub struct Nudges {
    /// When each goes down, and the script that ends with it.
    pressed: Vec<(Seconds, Script)>,
}

impl Nudges {
    /// Gives a program the next key, if that is nearly due. Loading puts it off.
    pub fn press_due(&mut self, performance: &mut Performance) {
        let count = self.pressed.len();
        let loading = performance.machine().loading_time();
        let due = time_of(count) + performance.clock().seconds(loading);
        if count == COUNT || performance.elapsed() + NOTICE < due {
            return;
        }
        let key = format!("{{{} {}}}", KEYS[count % KEYS.len()], HOLD.0);
        let earlier = self.until(due).unwrap_or_default();
        if let Ok(script) = earlier.then_at(due, &key) {
            performance.replace_keys(&script);
            self.pressed.push((due, script));
        }
    }

    /// The script of those that have gone down by a time, if any has.
    pub fn until(&self, time: Seconds) -> Option<Script> {
        let (_, script) = self.pressed.iter().rfind(|(due, _)| *due <= time)?;
        Some(script.clone())
    }
}

fn time_of(nudge: usize) -> Seconds {
    PATIENCE + Seconds(PERIOD.0 * nudge as f64)
}
