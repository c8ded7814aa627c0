//! Snapshots go on from where they were stopped.

use std::sync::Arc;

use sidetrack::internals::log::Log;
use sidetrack::internals::media::{CiaState, CpuState, Snapshot, VicState};
use sidetrack::internals::recipe::{Playback, Step};
use sidetrack::internals::time::Standard;

use crate::{gaps, perform, tune, written};

/// Idle at $1000 with no ROM. Each interrupt stores the raster line: IRQ at $D400, NMI at $D401.
fn idle() -> Snapshot {
    let mut ram = [0; 0x1_0000];
    let mut put = |at: usize, bytes: &[u8]| ram[at..at + bytes.len()].copy_from_slice(bytes);
    put(0x1000, &[0x4C, 0x00, 0x10]);
    // LDA $D012, STA $D400, ASL $D019, LDA $DC0D, RTI
    put(
        0x1100,
        &[
            0xAD, 0x12, 0xD0, 0x8D, 0x00, 0xD4, 0x0E, 0x19, 0xD0, 0xAD, 0x0D, 0xDC, 0x40,
        ],
    );
    put(0x1200, &[0xAD, 0x12, 0xD0, 0x8D, 0x01, 0xD4, 0x40]);
    put(0xFFFA, &[0x00, 0x12, 0, 0, 0x00, 0x11]);
    Snapshot {
        cpu: CpuState {
            pc: 0x1000,
            sp: 0xFF,
            ..CpuState::default()
        },
        port_direction: 0x2F,
        port_data: 0x35,
        ram: Arc::new(ram),
        colour_ram: Arc::new([0; 0x400]),
        standard: Standard::Pal,
        rare_vic: None,
        sid_registers: [0; 0x20],
        sid_model: None,
        cias: Default::default(),
        vic: VicState {
            registers: [0; 0x40],
            raster_line: 100,
            raster_cycle: 0,
            raster_compare: 0,
            interrupt_flags: 0,
        },
        cartridge: None,
    }
}

/// The first 0.1 s, less what resuming itself writes.
fn resumed(snapshot: Snapshot) -> Log {
    let mut tune = tune(&[], vec![], Playback::Free);
    tune.recipe.prepare = [Step::Resume(Arc::new(snapshot))].into();
    let mut log = perform(&tune, 0.1).unwrap();
    log.writes.retain(|write| write.tick.0 > 0);
    log
}

fn timer(counter: u16, latch: u16, interrupt_flags: u8) -> CiaState {
    CiaState {
        counters: [counter, 0],
        latches: [latch, 0],
        controls: [1, 0],
        interrupt_mask: 1,
        interrupt_flags,
        ..CiaState::default()
    }
}

#[test]
fn a_timer_runs_out_its_count_and_then_takes_its_latch() {
    let mut snapshot = idle();
    snapshot.cias[0] = timer(10 * 63, 9000, 0);
    let log = resumed(snapshot);
    assert_eq!(written(&log, 0)[0], (1, 110));
    assert!(gaps(&log, 0).iter().all(|gap| gap.abs_diff(9001) < 3));
}

#[test]
fn a_pending_raster_interrupt_is_taken_and_the_next_comes_at_its_line() {
    let mut snapshot = idle();
    snapshot.vic.registers[0x1A] = 1;
    snapshot.vic.raster_compare = 0x105;
    snapshot.vic.interrupt_flags = 1;
    assert_eq!(
        written(&resumed(snapshot), 0)[..3],
        [(1, 100), (1, 5), (2, 5)]
    );
}

#[test]
fn an_nmi_that_was_never_acknowledged_stays_locked_out() {
    for (flags, taken) in [(0, 1), (1, 0)] {
        let mut snapshot = idle();
        snapshot.cias[1] = timer(500, 500, flags);
        assert_eq!(written(&resumed(snapshot), 1).len(), taken);
    }
}
