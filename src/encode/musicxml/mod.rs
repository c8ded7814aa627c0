//! MusicXML 4.0: a tune as sheet music.

mod clefs;
mod measures;
mod notes;
mod part;
mod rhythm;
mod spelling;
mod staves;
mod xml;

use std::io::{self, BufWriter, Write};

use super::{EncodeError, EncodeTask, Tags, general_midi, notation};
use crate::analysis::notes::Drum;
use staves::Staff;
use xml::XmlWriter;

const DOCTYPE: &str = r#"score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd""#;
/// The height of a staff, which is 40 tenths, in millimetres.
const STAFF_HEIGHT: f64 = 6.0;

/// Writes the task's tune. A loop is written once, between repeat signs.
pub fn write(task: &mut EncodeTask, out: &mut impl Write) -> Result<(), EncodeError> {
    let mut tune = notation::hear(task, true)?;
    let measures = measures::of(&tune, notation::first_pass(task));
    let repeat = measures.last().filter(|last| last.closes_repeat);
    tune.cut(repeat.map_or(tune.length, |last| tune.score.time_at(last.written.end)));
    let staves = staves::of(&tune);
    let ids = Vec::from_iter((1..=staves.len()).map(|number| format!("P{number}")));
    let mut shown = part::ShownChords::default();
    let mut buffer = BufWriter::new(out);
    XmlWriter::new(&mut buffer, DOCTYPE)?.nest("score-partwise", &[("version", "4.0")], |xml| {
        credits(xml, &task.tags(), notation::caveat(task, &tune))?;
        xml.nest("part-list", &[], |xml| part_list(xml, &staves, &ids))?;
        for (index, (staff, id)) in staves.iter().zip(&ids).enumerate() {
            let part = part::SheetPart {
                id,
                staff,
                score: &tune.score,
                is_top: index == 0,
            };
            xml.nest("part", &[("id", id)], |xml| {
                part.write(xml, &measures, &mut shown)
            })?;
        }
        Ok(())
    })?;
    buffer.write_all(b"\n")?;
    Ok(buffer.flush()?)
}

fn credits(xml: &mut XmlWriter, tags: &Tags, caveat: Option<&str>) -> io::Result<()> {
    let known = |xml: &mut XmlWriter, name, attributes: xml::Attributes, text: &str| match text {
        "" => Ok(()),
        _ => xml.text_with(name, attributes, text),
    };
    xml.nest("work", &[], |xml| xml.text("work-title", &tags.title))?;
    xml.nest("identification", &[], |xml| {
        known(xml, "creator", &[("type", "composer")], &tags.author)?;
        known(xml, "rights", &[], &tags.copyright)?;
        xml.nest("encoding", &[], |xml| xml.text("software", "Sidetrack"))?;
        known(xml, "source", &[], &tags.album)?;
        xml.nest("miscellaneous", &[], |xml| {
            known(
                xml,
                "miscellaneous-field",
                &[("name", "hardware")],
                &tags.comment,
            )?;
            known(
                xml,
                "miscellaneous-field",
                &[("name", "bars")],
                caveat.unwrap_or_default(),
            )
        })
    })?;
    xml.nest("defaults", &[], |xml| {
        xml.nest("scaling", &[], |xml| {
            xml.text("millimeters", STAFF_HEIGHT)?;
            xml.text("tenths", 40)
        })
    })
}

fn part_list(xml: &mut XmlWriter, staves: &[Staff], ids: &[String]) -> io::Result<()> {
    xml.nest("part-group", &[("type", "start"), ("number", "1")], |xml| {
        xml.text("group-symbol", "bracket")?;
        xml.text("group-barline", "yes")
    })?;
    for ((staff, id), channel) in staves
        .iter()
        .zip(ids)
        .zip(general_midi::melodic_channels().cycle())
    {
        xml.nest("score-part", &[("id", id)], |xml| {
            xml.text("part-name", &staff.name)?;
            xml.text("part-abbreviation", &staff.short_name)?;
            let Some(instrument) = staff.instrument else {
                return drum_kit(xml, id);
            };
            let id = [("id", &*format!("{id}-I"))];
            xml.nest("score-instrument", &id, |xml| {
                xml.text("instrument-name", &staff.name)
            })?;
            xml.nest("midi-instrument", &id, |xml| {
                xml.text("midi-channel", channel + 1)?;
                xml.text("midi-program", general_midi::program(instrument) + 1)
            })
        })?;
    }
    xml.empty("part-group", &[("type", "stop"), ("number", "1")])
}

fn drum_kit(xml: &mut XmlWriter, part: &str) -> io::Result<()> {
    for drum in Drum::ALL {
        let id = notes::drum_id(part, drum);
        xml.nest("score-instrument", &[("id", &id)], |xml| {
            xml.text("instrument-name", notes::DrumSign::of(drum).name)
        })?;
    }
    Drum::ALL.into_iter().try_for_each(|drum| {
        xml.nest(
            "midi-instrument",
            &[("id", &notes::drum_id(part, drum))],
            |xml| {
                xml.text("midi-channel", general_midi::DRUM_CHANNEL + 1)?;
                xml.text("midi-unpitched", general_midi::key(drum).0 + 1)
            },
        )
    })
}
