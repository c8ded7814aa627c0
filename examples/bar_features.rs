//! Gives `benches/bars/fit.py` the features of every count of each passage, exactly as the product computes them.
//!
//! Each line of the input is a passage: the seconds in a step, the true metre's two numbers, the steps in its
//! beat, and then for each note its voice, step, length and keys, the keys joined by `+`. Keys 0, 1 and 2 are the
//! kick, the snare and the hi-hat. Step 0 is a barline.
//!
//! The output is a line of the features' names, and then for each passage little-endian 32-bit floats: the number
//! of counts, and for each count 2 if it is the true one, 1 if it agrees with that, or else 0, and its features.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use sidetrack::internals::analysis::notes::{Drum, NoteSound};
use sidetrack::internals::analysis::score::bars::{
    Count, EVIDENCE, GridNote, GridPassage, LONGEST_NOTE,
};
use sidetrack::internals::analysis::score::{Given, Meter};
use sidetrack::internals::pitch::Note;
use sidetrack::internals::time::Seconds;

fn main() -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    let mut has_names = false;
    for line in io::stdin().lines() {
        let line = line?;
        let words = Vec::from_iter(line.split(' '));
        let ([step, beats, unit, beat], notes) =
            words.split_first_chunk().context("a line is too short")?;
        let step = Seconds(step.parse()?);
        let meter = Meter::new(beats.parse()?, unit.parse()?);
        let truth = Count {
            meter,
            beat: beat.parse()?,
            start: 0,
        };
        let (notes, _) = notes.as_chunks::<4>();
        let sounds: Vec<_> = notes
            .iter()
            .map(|[.., keys]| sound(keys))
            .collect::<Result<_>>()?;
        let mut grid: Vec<GridNote> = Vec::new();
        for ([voice, start, length, _], sound) in notes.iter().zip(&sounds) {
            let length = length
                .parse::<i64>()?
                .clamp(1, (LONGEST_NOTE.0 / step.0) as i64);
            grid.push(GridNote {
                voice: voice.parse()?,
                step: start.parse()?,
                length,
                sound,
            });
        }
        let end =
            grid.first().context("a passage has no notes")?.step + (EVIDENCE.0 / step.0) as i64;
        grid.retain(|note| note.step < end);

        let (mut counts, mut numbers, mut names) = (0.0, Vec::new(), Vec::new());
        GridPassage::new(&grid, step)
            .context("a passage has no notes")?
            .counts(Given::default(), |count, features| {
                let is_true = Count {
                    start: count.start.rem_euclid(truth.bar()),
                    ..count
                } == truth;
                numbers.push(f32::from(
                    u8::from(is_true) + u8::from(count.agrees_with(truth)),
                ));
                numbers.extend(features.iter().map(|feature| feature.value));
                counts += 1.0;
                if !std::mem::replace(&mut has_names, true) {
                    names.extend(
                        features
                            .iter()
                            .map(|feature| format!("{}: {}", feature.group, feature.name)),
                    );
                }
            });
        if !names.is_empty() {
            writeln!(output, "{}", names.join("\t"))?;
        }
        for number in [counts].into_iter().chain(numbers) {
            output.write_all(&number.to_le_bytes())?;
        }
    }
    Ok(output.flush()?)
}

fn sound(keys: &str) -> Result<NoteSound> {
    Ok(match keys {
        "0" => NoteSound::Drum(Drum::Kick),
        "1" => NoteSound::Drum(Drum::Snare),
        "2" => NoteSound::Drum(Drum::ClosedHat),
        _ => NoteSound::Notes(
            keys.split('+')
                .map(|key| key.parse().map(Note))
                .collect::<Result<_, _>>()?,
        ),
    })
}
