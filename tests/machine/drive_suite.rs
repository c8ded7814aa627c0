//! The self-checking drive tests of VICE's test programs, from its own list.

use std::path::{Path, PathBuf};
use std::{env, fs};

use sidetrack::internals::formats::prg;
use sidetrack::internals::hardware::{SidChip, SidModel};
use sidetrack::internals::machine::Machine;
use sidetrack::internals::recipe::Step;
use sidetrack::internals::time::{Cycle, Standard};

use crate::drive::volume_of;

/// The programs that are known not to pass. docs/internals/drive.md gives the causes.
const KNOWN_FAILURES: &[&str] = &["skew1.prg", "timera.prg"];

/// What the program wrote to `$D7FF`, or why it did not.
fn verdict(program: &Path, disk: Option<PathBuf>, limit: Cycle) -> Result<u8, String> {
    let mut machine =
        Machine::boot(Standard::Pal, &[SidChip::built_in(SidModel::Mos6581)]).unwrap();
    if let Some(disk) = disk {
        machine.insert(&volume_of(&fs::read(disk).unwrap()));
    }
    let program = prg::parse(&fs::read(program).unwrap()).unwrap().unwrap();
    machine.apply(&Step::AwaitVerdict).unwrap();
    machine.start(&program).unwrap();
    while machine.now() < limit {
        let outcome = machine.run(machine.now() + Cycle(100_000), None);
        let written = machine.take_writes().find(|write| write.register == 31);
        if let Some(write) = written.filter(|_| machine.has_verdict()) {
            return Ok(write.value);
        }
        outcome.map_err(|fault| fault.to_string())?;
    }
    Err(format!("no verdict; {:?}", machine.loading_trouble()))
}

#[test]
#[ignore = "needs VICE's test programs in SIDETRACK_TESTPROGS; SIDETRACK_ONLY picks some by name"]
fn the_drive_passes_vices_test_programs() {
    let root = PathBuf::from(env::var("SIDETRACK_TESTPROGS").unwrap()).join("testbench");
    let list = fs::read(root.join("c64-testlist.in")).unwrap();
    let only = env::var("SIDETRACK_ONLY").unwrap_or_default();
    let (mut runs, mut surprises) = (0, Vec::new());
    for line in String::from_utf8_lossy(&list).lines() {
        let fields: Vec<_> = line.split(',').collect();
        let [folder, name, "exitcode", limit, ref options @ ..] = fields[..] else {
            continue;
        };
        let is_chosen = only.split(',').any(|part| line.contains(part));
        if !folder.starts_with("../drive/") || line.contains("mountp64") || !is_chosen {
            continue;
        }
        let image = options
            .iter()
            .find_map(|option| option.strip_prefix("mount")?.get(4..));
        let folder = root.join(folder);
        // VICE's limits are tight, and leave out the start of the machine.
        let limit = Cycle(limit.parse::<u64>().unwrap() * 6 / 5);
        let outcome = verdict(
            &folder.join(name),
            image.map(|image| folder.join(image)),
            limit,
        );
        println!("{name} {}: {outcome:?}", image.unwrap_or_default());
        runs += 1;
        if (outcome == Ok(0)) == KNOWN_FAILURES.contains(&name) {
            surprises.push(name.to_owned());
        }
    }
    assert!(runs > 0 && surprises.is_empty(), "{surprises:?}");
}
