//! `sidetrack list`.

mod json;
mod measured;
mod text;

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::{mem, ptr};

use clap::Args;
use rayon::prelude::*;

use super::json_array::JsonArray;
use super::options::{HardwareOptions, JsonOption, Tunes, Workers};
use super::report::{self, Failure, subject};
use crate::album::{Album, Tune};
use crate::control::Control;
use json::TuneJson;
use measured::MeasuredTune;

#[derive(Args)]
pub struct ListArguments {
    #[command(flatten)]
    tunes: Tunes,
    #[command(flatten)]
    json: JsonOption,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    hardware: HardwareOptions,
}

pub fn run(arguments: &ListArguments) -> Result<(), Failure> {
    let mut printer = AlbumPrinter::new(
        arguments.json.is_wanted,
        &arguments.workers,
        &arguments.hardware,
    );
    let result = arguments
        .tunes
        .with_selected_in_turn(|tunes| printer.print(tunes));
    printer.close().and(result)
}

/// Lists tunes that are all at hand.
pub fn show(
    tunes: &[(&Album, &Tune)],
    as_json: bool,
    workers: &Workers,
    hardware: &HardwareOptions,
) -> Result<(), Failure> {
    let mut printer = AlbumPrinter::new(as_json, workers, hardware);
    printer.print(tunes).and_then(|_| printer.close())
}

/// A list under way.
struct AlbumPrinter<'a> {
    workers: &'a Workers,
    hardware: &'a HardwareOptions,
    json: Option<JsonArray>,
    has_begun: bool,
}

impl<'a> AlbumPrinter<'a> {
    fn new(as_json: bool, workers: &'a Workers, hardware: &'a HardwareOptions) -> Self {
        Self {
            workers,
            hardware,
            json: as_json.then(JsonArray::default),
            has_begun: false,
        }
    }

    /// Measures the tunes, and prints each album as soon as it and those before it are done. Breaks off once nobody is reading.
    fn print(&mut self, tunes: &[(&Album, &Tune)]) -> Result<ControlFlow<()>, Failure> {
        let hardware = self.hardware;
        hardware.note_unused(tunes);
        let pool = self.workers.pool(tunes.len())?;
        let bar = report::progress_bar("Measuring", tunes.len() as u64);
        let (sender, measured) = mpsc::channel();
        let (control, mut flow) = (Control::default(), ControlFlow::Break(()));
        pool.in_place_scope(|scope| {
            // A bridge hands the tunes out in order.
            scope.spawn(|_| {
                let each = tunes.iter().enumerate().par_bridge();
                each.try_for_each_with(sender, |sender, (index, &(album, tune))| {
                    let entry = MeasuredTune::measure(album, tune, hardware, &control).ok()?;
                    bar.inc(1);
                    sender.send((index, entry)).ok()
                });
            });
            let mut entries = in_order(measured);
            let printed = report::print(|out| {
                for album in tunes.chunk_by(|a, b| ptr::eq(a.0, b.0)) {
                    let entries: Vec<_> = entries.by_ref().take(album.len()).collect();
                    let is_first = !mem::replace(&mut self.has_begun, true);
                    bar.suspend(|| write_album(out, &entries, self.json.as_mut(), is_first))?;
                }
                flow = ControlFlow::Continue(());
                Ok(())
            });
            // The reader may have gone, as `head` does.
            control.cancel();
            printed
        })?;
        Ok(flow)
    }

    fn close(self) -> Result<(), Failure> {
        match self.json.filter(|_| self.has_begun) {
            Some(array) => report::print(|out| array.close(out)),
            None => Ok(()),
        }
    }
}

/// Puts numbered items back in their order.
fn in_order<T>(items: mpsc::Receiver<(usize, T)>) -> impl Iterator<Item = T> {
    let mut early = HashMap::new();
    (0..).map_while(move |next| {
        while !early.contains_key(&next) {
            early.extend([items.recv().ok()?]);
        }
        early.remove(&next)
    })
}

fn write_album(
    out: &mut dyn Write,
    entries: &[MeasuredTune],
    json: Option<&mut JsonArray>,
    is_first: bool,
) -> io::Result<()> {
    if let Some(array) = json {
        entries
            .iter()
            .try_for_each(|entry| array.push(out, &TuneJson::of(entry)))?;
    } else {
        if !is_first {
            writeln!(out)?;
        }
        text::write(out, entries)?;
    }
    out.flush()?;
    for entry in entries {
        if let Some(fault) = entry.fault() {
            report::warning(format_args!(
                "{}: {fault}",
                subject(entry.album, entry.tune)
            ));
        }
    }
    Ok(())
}
