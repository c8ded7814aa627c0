//! The model of SID, as a tune's own code sees it.

use crate::common::{Psid, sid_writes};
use crate::harness::Scratch;

#[test]
fn a_tune_that_tells_the_models_apart_finds_the_chosen_one() {
    // A sawtooth at full speed from zero, which the 8580 shows a cycle late.
    let mut init = sid_writes(&[(18, 0x08), (14, 0xFF), (15, 0xFF), (18, 0x20)]);
    init.extend([0xAD, 0x1B, 0xD4, 0x8D, 0x02, 0xD4]); // LDA OSC3, STA $D402
    let scratch = Scratch::with(&Psid::new(&init, &[]));
    for (model, expected) in [(6581, 3), (8580, 2)] {
        let log = scratch.log(&format!("tune.sid --length 0.1 --chip {model}"));
        let stored = log.iter().rfind(|row| row[3] == 2).unwrap();
        assert_eq!(stored[4], expected, "{model}");
    }
}
