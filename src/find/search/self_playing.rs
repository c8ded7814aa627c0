//! Finds the routines that make a whole sound before they return, and so need no play code.

use std::collections::HashSet;

use super::call_sites::CallSites;
use super::disassembly::Disassembly;
use super::sandbox::Sandbox;
use super::tune_table::{TableEntry, Trust, TuneTable};
use super::weights::{MOST_SOUNDS, SELF_PLAYING_BUDGET};
use super::{Snippet, Start};

/// Tries the routines that a game calls, and whose stores to the SID are not `claimed`.
pub fn find(
    sandbox: &mut Sandbox,
    disassembly: &Disassembly,
    sites: &CallSites,
    claimed: &[u16],
) -> TuneTable {
    let deadline = sandbox.spent() + SELF_PLAYING_BUDGET;
    let mut routines = disassembly.small_sounding_routines(claimed);
    routines.retain(|&address| {
        !sites
            .users(Start::plain(Snippet::routine(address)).method)
            .is_empty()
    });
    let mut table = TuneTable::default();
    for address in routines {
        // The game's own calls give the arguments, if it takes any.
        let mut snippets = sites.snippets(|entry| entry == address, |_| false);
        snippets.push(Snippet::routine(address));
        let mut tried = HashSet::new();
        for start in snippets.into_iter().map(Start::plain) {
            if sandbox.spent() > deadline || sandbox.is_over() || table.entries.len() == MOST_SOUNDS
            {
                return table;
            }
            let is_new =
                tried.insert(start) && (start.method.address() != address || tried.len() == 1);
            let Some(trial) = is_new.then(|| sandbox.trial_alone(start)).flatten() else {
                continue;
            };
            if !trial.is_suspect() {
                table
                    .offer(TableEntry {
                        start,
                        trial: trial.into(),
                        trust: Trust::Game,
                    })
                    .ok();
            }
        }
    }
    table
}
