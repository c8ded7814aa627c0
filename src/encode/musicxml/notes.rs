//! Writes a staff's notes and rests, with their accidentals, beams, ties and triplets.

use std::collections::HashMap;
use std::io;

use super::measures::Measure;
use super::rhythm::{self, Glyph};
use super::spelling::{ChordSymbol, NoteName};
use super::staves::{Staff, StaffChord};
use super::xml::XmlWriter;
use crate::analysis::notes::Drum;
use crate::analysis::score::KeySignature;
use crate::pitch::Note;

/// From a double flat to a double sharp.
const ACCIDENTALS: [&str; 5] = ["flat-flat", "flat", "natural", "sharp", "double-sharp"];

/// How a drum is named, and where and how it is drawn on the percussion staff.
pub struct DrumSign {
    pub name: &'static str,
    letter: &'static str,
    octave: u8,
    head: Option<&'static str>,
}

impl DrumSign {
    pub fn of(drum: Drum) -> Self {
        let sign = |name, letter, octave, head| Self {
            name,
            letter,
            octave,
            head,
        };
        match drum {
            Drum::Kick => sign("Bass drum", "F", 4, None),
            Drum::Snare => sign("Snare drum", "C", 5, None),
            Drum::LowTom => sign("Low tom", "A", 4, None),
            Drum::HighTom => sign("High tom", "E", 5, None),
            Drum::ClosedHat => sign("Closed hi-hat", "G", 5, Some("x")),
            Drum::OpenHat => sign("Open hi-hat", "G", 5, Some("circle-x")),
            Drum::Crash => sign("Crash cymbal", "A", 5, Some("x")),
        }
    }
}

pub fn drum_id(part: &str, drum: Drum) -> String {
    format!("{part}-{drum:?}")
}

/// MusicXML's name for a note value: 1 for a whole note, 2 for a half, and so on.
pub fn value_name(value: i64) -> &'static str {
    ["whole", "half", "quarter", "eighth", "16th", "32nd"][value.ilog2().min(5) as usize]
}

/// One head of a glyph.
#[derive(Clone, Copy)]
enum NoteHead {
    Rest,
    Pitched(Note, NoteName),
    Drum(Drum),
}

pub struct NoteWriter<'a> {
    part: &'a str,
    staff: &'a Staff,
    key: KeySignature,
    /// The accidentals that hold in this measure, by letter and octave.
    alters: HashMap<(&'static str, i16), i8>,
}

impl<'a> NoteWriter<'a> {
    pub fn new(part: &'a str, staff: &'a Staff, key: KeySignature) -> Self {
        Self {
            part,
            staff,
            key,
            alters: HashMap::new(),
        }
    }

    pub fn start_measure(&mut self) {
        self.alters.clear();
    }

    /// Writes one of a measure's glyphs.
    pub fn write(
        &mut self,
        xml: &mut XmlWriter,
        glyphs: &[Glyph],
        nth: usize,
        measure: &Measure,
    ) -> io::Result<()> {
        let glyph = &glyphs[nth];
        for &grace in &glyph.graces {
            let small = Glyph {
                value: Some(16),
                ..Glyph::default()
            };
            for (index, head) in self.heads(grace).into_iter().enumerate() {
                xml.nest("note", &[], |xml| {
                    xml.empty("grace", &[("slash", "yes")])?;
                    self.head(xml, head, index > 0, &small)
                })?;
            }
        }
        let heads = glyph
            .chord
            .map_or(vec![NoteHead::Rest], |chord| self.heads(chord));
        for (index, head) in heads.into_iter().enumerate() {
            xml.nest("note", &[], |xml| {
                self.head(xml, head, index > 0, glyph)?;
                if index == 0 {
                    beams(xml, glyphs, nth, measure)?;
                }
                notations(xml, glyph, index == 0)
            })?;
        }
        Ok(())
    }

    fn heads(&self, chord: &StaffChord) -> Vec<NoteHead> {
        let chords = &self.staff.chords;
        let later =
            &chords[chords.partition_point(|other| other.place.start <= chord.place.start)..];
        // A repeated note is named for where the last of them leads.
        let next = later
            .iter()
            .take(8)
            .find(|other| other.notes != chord.notes);
        let next = next
            .filter(|_| chord.notes.len() == 1)
            .and_then(|next| next.notes.first().copied());
        let symbol = ChordSymbol::of(&chord.notes, self.key);
        let pitched = chord.notes.iter().map(|&note| {
            let name = symbol
                .and_then(|symbol| symbol.name(note))
                .filter(|name| name.alter().abs() < 2);
            NoteHead::Pitched(
                note,
                name.unwrap_or_else(|| NoteName::of(note, next, self.key)),
            )
        });
        pitched
            .chain(chord.drums.iter().copied().map(NoteHead::Drum))
            .collect()
    }

    /// All of a note that comes before its beams.
    fn head(
        &mut self,
        xml: &mut XmlWriter,
        head: NoteHead,
        joins_chord: bool,
        glyph: &Glyph,
    ) -> io::Result<()> {
        if joins_chord {
            xml.empty("chord", &[])?;
        }
        match head {
            NoteHead::Rest if glyph.value.is_none() => xml.empty("rest", &[("measure", "yes")])?,
            NoteHead::Rest => xml.empty("rest", &[])?,
            NoteHead::Pitched(note, name) => xml.nest("pitch", &[], |xml| {
                xml.text("step", name.letter())?;
                if name.alter() != 0 {
                    xml.text("alter", name.alter())?;
                }
                xml.text("octave", name.octave(note))
            })?,
            NoteHead::Drum(drum) => xml.nest("unpitched", &[], |xml| {
                xml.text("display-step", DrumSign::of(drum).letter)?;
                xml.text("display-octave", DrumSign::of(drum).octave)
            })?,
        }
        if glyph.length.0 > 0 {
            xml.text("duration", glyph.length.0)?;
        }
        ties(xml, "tie", glyph)?;
        if let NoteHead::Drum(drum) = head {
            xml.empty("instrument", &[("id", &drum_id(self.part, drum))])?;
        }
        xml.text("voice", 1)?;
        if let Some(value) = glyph.value {
            xml.text("type", value_name(value))?;
        }
        if glyph.is_dotted {
            xml.empty("dot", &[])?;
        }
        if let NoteHead::Pitched(note, name) = head
            && !glyph.is_tied_from_last
        {
            let before = self
                .alters
                .insert((name.letter(), name.octave(note)), name.alter());
            if before.unwrap_or(name.alter_in(self.key)) != name.alter() {
                xml.text(
                    "accidental",
                    ACCIDENTALS[(name.alter().clamp(-2, 2) + 2) as usize],
                )?;
            }
        }
        if let Some(triplet) = &glyph.triplet {
            xml.nest("time-modification", &[], |xml| {
                xml.text("actual-notes", 3)?;
                xml.text("normal-notes", 2)?;
                xml.text(
                    "normal-type",
                    value_name((8.0 / (triplet.end - triplet.start).quarters()) as i64),
                )
            })?;
        }
        if let NoteHead::Drum(drum) = head {
            xml.text("stem", "up")?;
            DrumSign::of(drum)
                .head
                .map_or(Ok(()), |head| xml.text("notehead", head))?;
        }
        Ok(())
    }
}

fn ties(xml: &mut XmlWriter, name: &str, glyph: &Glyph) -> io::Result<()> {
    let ends = [
        ("stop", glyph.is_tied_from_last),
        ("start", glyph.is_tied_to_next),
    ];
    ends.into_iter()
        .filter(|(_, has)| *has)
        .try_for_each(|(end, _)| xml.empty(name, &[("type", end)]))
}

/// Writes a glyph's beams. Notes with flags are beamed together within a beat.
fn beams(xml: &mut XmlWriter, glyphs: &[Glyph], nth: usize, measure: &Measure) -> io::Result<()> {
    let beat_of = |glyph: &Glyph| (glyph.start - measure.barline).0 / rhythm::beat(measure.meter);
    let flags = |index: usize| {
        glyphs
            .get(index)
            .filter(|other| beat_of(other) == beat_of(&glyphs[nth]))
            .map_or(0, Glyph::flags)
    };
    let (before, after) = (flags(nth.wrapping_sub(1)), flags(nth + 1));
    if before + after == 0 {
        return Ok(());
    }
    (1..=flags(nth)).try_for_each(|level| {
        let kind = match (before >= level, after >= level) {
            (true, true) => "continue",
            (true, false) => "end",
            (false, true) => "begin",
            _ if before > 0 => "backward hook",
            _ => "forward hook",
        };
        xml.text_with("beam", &[("number", &level.to_string())], kind)
    })
}

/// Writes ties and marks. A chord's triplet bracket and staccato are written with its first note.
fn notations(xml: &mut XmlWriter, glyph: &Glyph, is_first: bool) -> io::Result<()> {
    let bracket = glyph
        .triplet
        .as_ref()
        .filter(|_| is_first)
        .and_then(|triplet| {
            let opens = (triplet.start == glyph.start).then_some("start");
            opens.or((triplet.end == glyph.start + glyph.length).then_some("stop"))
        });
    let is_staccato = glyph.is_staccato && is_first;
    if !(glyph.is_tied_from_last || glyph.is_tied_to_next || is_staccato || bracket.is_some()) {
        return Ok(());
    }
    xml.nest("notations", &[], |xml| {
        ties(xml, "tied", glyph)?;
        bracket.map_or(Ok(()), |end| xml.empty("tuplet", &[("type", end)]))?;
        if is_staccato {
            xml.nest("articulations", &[], |xml| xml.empty("staccato", &[]))?;
        }
        Ok(())
    })
}
