//! Writes what a search has found as a profile.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::Haul;
use super::rip::{Entry, Rip};
use super::sites::Site;
use crate::album::Kind;
use crate::profile::{Check, FORMAT, Way};
use crate::recipe::{Rate, Registers, Step};
use crate::text::printable;

/// The first input gives the title and the rest of the heading.
pub(super) fn profile(hauls: &[&Haul]) -> String {
    let mut lines = vec![
        "# Written by `sidetrack scan`. Change the names as you like, and use it with --profile."
            .into(),
        format!("format = {FORMAT}"),
    ];
    if let Some(Haul { title, model, .. }) = hauls.first() {
        lines.push(format!("title = {}", quoted(title)));
        for (key, text) in [("author", &model.author), ("released", &model.released)] {
            lines.extend((!text.is_empty()).then(|| format!("{key} = {}", quoted(text))));
        }
        let chip = model.hardware.sids().first().map(|sid| sid.model);
        lines.push(format!("chip = \"{}\"", chip.unwrap_or_default()));
    }
    let mut drivers = 0;
    for (place, haul) in (1..).zip(hauls) {
        let kept = list(haul.kept.iter().map(|id| quoted(id)));
        let mut keep = Some(format!("keep = {kept}"));
        for rip in &haul.rips {
            drivers += 1;
            lines.extend(part(&format!("driver{drivers}"), rip, keep.take()));
        }
        if let (Some(keep), Some(site)) = (keep, &haul.identity) {
            lines.push(format!("\n[[part]]\nid = \"input{place}\""));
            lines.push(format!("name = {}", quoted(&haul.title)));
            lines.push(format!(
                "code = {}",
                list(site.extent.iter().map(|it| check(site, it)))
            ));
            lines.extend([
                format!("from = [{}]", origin(&site.way)),
                keep,
                "tunes = []".into(),
            ]);
        }
    }
    lines.join("\n") + "\n"
}

fn part(id: &str, rip: &Rip, keep: Option<String>) -> Vec<String> {
    let site = &rip.site;
    let name = match &site.name {
        Some(file) => format!("{}: driver at ${:04X}", file.trim(), rip.play),
        None => format!("Driver at ${:04X}", rip.play),
    };
    let checks = [&rip.code].into_iter().chain(&site.extent);
    let mut lines = vec![
        format!("\n[[part]]\nid = \"{id}\""),
        format!("name = {}", quoted(&name)),
        format!("note = {}", quoted(&format!("{}: {}", site.how, rip.how))),
        format!("clock = \"{}\"", site.standard.to_string().to_lowercase()),
        format!("code = {}", list(checks.map(|range| check(site, range)))),
        format!("from = [{}]", origin(&site.way)),
    ];
    lines.extend(keep);
    lines.push(format!("prepare = {}", steps(&rip.prepare)));
    lines.push(format!("play = 0x{:04X}", rip.play));
    lines.push("tunes = [".into());
    lines.extend(
        rip.entries
            .iter()
            .map(|entry| format!("    {},", tune(entry))),
    );
    lines.push("]".into());
    lines
}

fn tune(entry: &Entry) -> String {
    let Entry { number, kind, .. } = entry;
    let noun = if *kind == Kind::Effect {
        "Effect"
    } else {
        "Tune"
    };
    let rate = match entry.rate {
        Rate::PerFrame(1) => String::new(),
        Rate::PerFrame(calls) => format!(", calls_per_frame = {calls}"),
        Rate::Every(period) => format!(", cycles_per_call = {}", period.0),
    };
    let silent = if entry.is_silent {
        ", silent = true"
    } else {
        ""
    };
    let start = steps(&entry.start);
    format!(
        "{{ number = {number}, name = \"{noun} {number}\", kind = \"{kind}\", start = {start}{rate}{silent} }}"
    )
}

fn steps(steps: &[Step]) -> String {
    let with = |Registers { a, x, y }| {
        let set = [('a', a), ('x', x), ('y', y)]
            .into_iter()
            .filter(|it| it.1 != 0);
        set.fold(String::new(), |mut text, (name, value)| {
            write!(text, ", {name} = {value}").ok();
            text
        })
    };
    list(steps.iter().filter_map(|step| {
        Some(match *step {
            Step::Poke { address, value } => {
                format!("{{ poke = 0x{address:04X}, value = 0x{value:02X} }}")
            }
            Step::Call { address, registers } => {
                format!("{{ call = 0x{address:04X}{} }}", with(registers))
            }
            Step::RunTo {
                address,
                registers,
                until,
            } => {
                format!(
                    "{{ run = 0x{address:04X}, until = 0x{until:04X}{} }}",
                    with(registers)
                )
            }
            Step::Copy { from, to, length } => {
                format!("{{ copy = 0x{from:04X}, to = 0x{to:04X}, length = {length} }}")
            }
            // The finder makes no other step.
            _ => return None,
        })
    }))
}

fn check(site: &Site, range: &RangeInclusive<u16>) -> String {
    let (from, to) = (*range.start(), *range.end());
    let check = Check {
        from,
        to,
        except: Vec::new(),
        crc32: None,
    };
    let crc32 = check.found_in(&site.image.ram);
    format!("{{ from = 0x{from:04X}, to = 0x{to:04X}, crc32 = 0x{crc32:08X} }}")
}

fn origin(way: &Way) -> String {
    match way {
        Way::Sid { subtune, .. } => format!("{{ sid = {subtune} }}"),
        Way::Run {
            program,
            keys,
            cycles,
        } => {
            let program = program.map(|crc32| format!(", program = 0x{crc32:08X}"));
            let keys =
                (keys.as_ref()).map(|keys| format!(", keys = {}", toml::Value::from(keys.text())));
            format!(
                "{{ run = {}{}{} }}",
                cycles.0,
                program.unwrap_or_default(),
                keys.unwrap_or_default()
            )
        }
        Way::Memory | Way::Load { .. } => "{ memory = true }".into(),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn quoted(text: &str) -> String {
    toml::Value::from(printable(text)).to_string()
}
