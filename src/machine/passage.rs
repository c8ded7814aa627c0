//! Runs a stretch of a BASIC program.

use super::{Fault, Machine, Observer, Stop, kernal};
use crate::recipe::{PassageEnd, Place};
use crate::time::Cycle;

impl Machine {
    /// Runs until a statement is next, and gives the address of its first token.
    pub fn next_statement(&mut self, until: Cycle) -> Result<Option<u16>, Fault> {
        self.next_statement_observed(until, &mut ())
    }

    fn next_statement_observed(
        &mut self,
        until: Cycle,
        observer: &mut impl Observer,
    ) -> Result<Option<u16>, Fault> {
        let dispatch = Some(self.entry(kernal::DISPATCH));
        while self.run_observed(until, dispatch, observer)? == Stop::Breakpoint {
            if let Some(Place { address, .. }) = self.next_basic_statement() {
                let is_token = |&at: &u16| self.ram()[usize::from(at)] != b' ';
                return Ok((address..=u16::MAX).find(is_token).or(Some(address)));
            }
        }
        Ok(None)
    }

    /// Says whether the passage has ended. It began inside `depth` subroutines.
    pub(super) fn run_passage(
        &mut self,
        end: PassageEnd,
        depth: usize,
        until: Cycle,
        observer: &mut impl Observer,
    ) -> bool {
        while self.now() < until && !observer.is_done() {
            // READY is looked for at fixed times, so that it does not matter how a run is cut up.
            let look = Cycle((self.now().0 + 1).next_multiple_of(self.clock.frame().0));
            let has_ended = match (self.next_statement_observed(look.min(until), observer), end) {
                (Err(_), _) => true,
                (Ok(address), PassageEnd::Before(last)) => address == Some(last),
                (Ok(Some(address)), PassageEnd::Outside(first, last)) => {
                    !(first..=last).contains(&address) && self.subroutine_depth() <= depth
                }
                (Ok(None), _) => self.now() >= look && self.is_at_prompt(),
            };
            if has_ended {
                return true;
            }
        }
        false
    }
}
