//! Writes one staff, measure by measure: its signatures, clefs, directions and barlines.

use std::collections::BTreeMap;
use std::io;

use super::clefs::{Clef, StaffClefs};
use super::measures::Measure;
use super::notes::NoteWriter;
use super::rhythm::{self, Glyph};
use super::spelling::ChordSymbol;
use super::staves::Staff;
use super::xml::XmlWriter;
use crate::analysis::score::{Meter, Position, Score};

/// A tempo is marked again once it differs by this share from the last mark.
const NEW_TEMPO: f64 = 0.04;

/// The chord symbols over the staves so far. A chord that two voices play is named once.
pub type ShownChords = BTreeMap<Position, ChordSymbol>;

pub struct SheetPart<'a> {
    pub id: &'a str,
    pub staff: &'a Staff,
    pub score: &'a Score,
    /// Whether it is the top staff, which has the melody and carries the tempo.
    pub is_top: bool,
}

impl SheetPart<'_> {
    pub fn write(
        &self,
        xml: &mut XmlWriter,
        measures: &[Measure],
        shown: &mut ShownChords,
    ) -> io::Result<()> {
        let glyphs = rhythm::of(&self.staff.chords, measures);
        let clefs = StaffClefs::of(&glyphs, self.is_top);
        let mut notes = NoteWriter::new(self.id, self.staff, self.score.key);
        let (mut marked_bpm, mut written) = (f64::INFINITY, 0);
        for (index, (measure, glyphs)) in measures.iter().zip(&glyphs).enumerate() {
            let number = (index + usize::from(!measures[0].is_upbeat())).to_string();
            let attributes = [("number", &*number), ("implicit", "yes")];
            let attributes = &attributes[..2 - usize::from(measure.is_whole())];
            xml.nest("measure", attributes, |xml| {
                if measure.opens_repeat {
                    barline(xml, "left", Some("forward"))?;
                }
                let meter = Some(measure.meter)
                    .filter(|&meter| index == 0 || measures[index - 1].meter != meter);
                self.attributes(xml, index == 0, meter, clefs.new_clef(written))?;
                let bpm = self.score.bpm_over(measure.written.clone());
                if self.is_top && (marked_bpm / bpm - 1.0).abs() > NEW_TEMPO {
                    marked_bpm = bpm;
                    tempo(xml, bpm, self.score.meter())?;
                }
                notes.start_measure();
                for (nth, glyph) in glyphs.iter().enumerate() {
                    self.attributes(
                        xml,
                        false,
                        None,
                        clefs.new_clef(written).filter(|_| nth > 0),
                    )?;
                    let sign = clefs.sign(written);
                    if sign != 0 && sign != clefs.sign(written.wrapping_sub(1)) {
                        // MusicXML names the way in which the printed notes are moved.
                        octave_sign(xml, sign, if sign > 0 { "down" } else { "up" })?;
                    }
                    self.chord_symbol(xml, glyph, measure, shown)?;
                    notes.write(xml, glyphs, nth, measure)?;
                    written += 1;
                    if sign != 0 && sign != clefs.sign(written) {
                        octave_sign(xml, sign, "stop")?;
                    }
                }
                if index + 1 == measures.len() {
                    barline(xml, "right", measure.closes_repeat.then_some("backward"))?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn attributes(
        &self,
        xml: &mut XmlWriter,
        is_first: bool,
        meter: Option<Meter>,
        clef: Option<Clef>,
    ) -> io::Result<()> {
        if meter.is_none() && clef.is_none() {
            return Ok(());
        }
        let (key, is_pitched) = (self.score.key, self.staff.instrument.is_some());
        xml.nest("attributes", &[], |xml| {
            if is_first {
                xml.text("divisions", Position::QUARTER.0)?;
            }
            if is_first && is_pitched {
                xml.nest("key", &[], |xml| {
                    xml.text("fifths", key.sharps)?;
                    xml.text("mode", if key.is_minor { "minor" } else { "major" })
                })?;
            }
            if let Some(meter) = meter {
                xml.nest("time", &[], |xml| {
                    xml.text("beats", meter.beats)?;
                    xml.text("beat-type", meter.unit)
                })?;
            }
            let Some(clef) = clef else { return Ok(()) };
            xml.nest("clef", &[], |xml| {
                if !is_pitched {
                    return xml.text("sign", "percussion");
                }
                xml.text("sign", if clef.is_bass { "F" } else { "G" })?;
                xml.text("line", if clef.is_bass { 4 } else { 2 })?;
                match clef.octaves {
                    0 => Ok(()),
                    octaves => xml.text("clef-octave-change", octaves),
                }
            })
        })
    }

    /// Names an arpeggio's chord where it changes, and where the repeat begins.
    fn chord_symbol(
        &self,
        xml: &mut XmlWriter,
        glyph: &Glyph,
        measure: &Measure,
        shown: &mut ShownChords,
    ) -> io::Result<()> {
        let struck = glyph.chord.filter(|_| !glyph.is_tied_from_last);
        let Some(symbol) = struck.and_then(|chord| ChordSymbol::of(&chord.notes, self.score.key))
        else {
            return Ok(());
        };
        let since = if measure.opens_repeat {
            measure.written.start
        } else {
            Position(0)
        };
        let last = shown.range(since..=glyph.start).next_back();
        if last.is_some_and(|(&start, &last)| last == symbol || start == glyph.start) {
            return Ok(());
        }
        shown.insert(glyph.start, symbol);
        xml.nest("harmony", &[], |xml| {
            xml.nest("root", &[], |xml| {
                xml.text("root-step", symbol.root.letter())?;
                match symbol.root.alter() {
                    0 => Ok(()),
                    alter => xml.text("root-alter", alter),
                }
            })?;
            xml.text_with("kind", &[("text", symbol.kind.symbol)], symbol.kind.name)
        })
    }
}

fn barline(xml: &mut XmlWriter, location: &str, repeat: Option<&str>) -> io::Result<()> {
    xml.nest("barline", &[("location", location)], |xml| {
        xml.text(
            "bar-style",
            if location == "left" {
                "heavy-light"
            } else {
                "light-heavy"
            },
        )?;
        repeat.map_or(Ok(()), |direction| {
            xml.empty("repeat", &[("direction", direction)])
        })
    })
}

/// Writes a tempo mark. `bpm` is in quarter notes, and the mark is in the metre's beats.
fn tempo(xml: &mut XmlWriter, bpm: f64, meter: Meter) -> io::Result<()> {
    let value = i64::from(meter.unit) / (1 + i64::from(meter.is_compound()));
    xml.nest("direction", &[("placement", "above")], |xml| {
        xml.nest("direction-type", &[], |xml| {
            xml.nest("metronome", &[], |xml| {
                xml.text("beat-unit", super::notes::value_name(value))?;
                if meter.is_compound() {
                    xml.empty("beat-unit-dot", &[])?;
                }
                xml.text("per-minute", (bpm / meter.count().quarters()).round())
            })
        })?;
        xml.empty("sound", &[("tempo", &format!("{bpm:.2}"))])
    })
}

fn octave_sign(xml: &mut XmlWriter, octaves: i32, kind: &str) -> io::Result<()> {
    let size = (7 * octaves.abs() + 1).to_string();
    xml.nest(
        "direction",
        &[("placement", if octaves > 0 { "above" } else { "below" })],
        |xml| {
            xml.nest("direction-type", &[], |xml| {
                xml.empty("octave-shift", &[("type", kind), ("size", &size)])
            })
        },
    )
}
