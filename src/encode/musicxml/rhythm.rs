//! Cuts a staff's chords into the notes, rests, ties, triplets and beams of each measure.

use std::collections::BTreeMap;
use std::ops::Range;

use super::measures::Measure;
use super::staves::StaffChord;
use crate::analysis::score::{Meter, Position};

const QUARTER: i64 = Position::QUARTER.0;
const SIXTEENTH: i64 = Position::SIXTEENTH.0;
/// The shortest note that is written.
const FINEST: i64 = QUARTER / 8;
const WHOLE: i64 = 4 * QUARTER;
/// Notes too quick to be written are grace notes, of which a note gets this many at most.
const MOST_GRACES: usize = 3;

/// A note, a chord or a rest as it is printed.
#[derive(Clone, Debug, Default)]
pub struct Glyph<'a> {
    pub start: Position,
    pub length: Position,
    /// `None` for a rest.
    pub chord: Option<&'a StaffChord>,
    pub graces: Vec<&'a StaffChord>,
    /// The printed value without its dot: 1 is a whole note, and 4 a quarter. A whole measure's rest has none.
    pub value: Option<i64>,
    pub is_dotted: bool,
    /// The stretch of the triplet that it is in.
    pub triplet: Option<Range<Position>>,
    pub is_tied_from_last: bool,
    pub is_tied_to_next: bool,
    pub is_staccato: bool,
}

impl Glyph<'_> {
    /// Its flags or beams.
    pub fn flags(&self) -> u32 {
        self.value
            .filter(|_| self.chord.is_some())
            .map_or(0, |value| value.ilog2().saturating_sub(2))
    }
}

/// A stretch that is divided either evenly or into triplets: a quarter note, or an eighth in 6/8.
#[derive(Clone, Copy)]
struct Cell {
    start: i64,
    end: i64,
    is_triplet: bool,
    /// The end of the beat that it is in.
    beat_end: i64,
}

impl Cell {
    fn snap(self, place: i64, even: i64) -> i64 {
        let grid = if self.is_triplet { QUARTER / 6 } else { even };
        (self.start + (place - self.start + grid / 2) / grid * grid).min(self.end)
    }
}

/// A chord on the grid of its cell.
#[derive(Clone)]
struct Held<'a> {
    end: i64,
    chord: &'a StaffChord,
    graces: Vec<&'a StaffChord>,
    is_staccato: bool,
}

/// The glyphs of each measure, which fill it exactly.
pub fn of<'a>(chords: &'a [StaffChord], measures: &[Measure]) -> Vec<Vec<Glyph<'a>>> {
    let cells = Vec::from_iter(measures.iter().flat_map(|measure| cells(measure, chords)));
    let held = on_grid(chords, &cells);
    let end = cells.last().map_or(0, |cell| cell.end);
    let glyphs = |measure: &Measure| {
        let (mut glyphs, mut now) = (Vec::new(), measure.written.start.0);
        while now < measure.written.end.0 {
            let sounding = held
                .range(..=now)
                .next_back()
                .filter(|(_, held)| held.end > now);
            let next = || held.range(now..).next().map_or(end, |(&start, _)| start);
            let until = sounding
                .map_or_else(next, |(_, held)| held.end)
                .min(measure.written.end.0);
            let mut glyph = longest(now..until, measure, &cells, sounding.is_none());
            if let Some((&start, held)) = sounding {
                glyph.chord = Some(held.chord);
                glyph.is_tied_from_last = start < now;
                glyph.is_tied_to_next = now + glyph.length.0 < held.end;
                glyph.is_staccato = held.is_staccato && start == now && !glyph.is_tied_to_next;
                glyph
                    .graces
                    .extend(held.graces.iter().filter(|_| start == now));
            }
            now += glyph.length.0;
            glyphs.push(glyph);
        }
        glyphs
    };
    measures.iter().map(glyphs).collect()
}

fn cells(measure: &Measure, chords: &[StaffChord]) -> impl Iterator<Item = Cell> {
    let (barline, beat) = (measure.barline.0, beat(measure.meter));
    let Range {
        start: from,
        end: to,
    } = measure.written;
    let size = measure.meter.division().0;
    let cell = move |nominal: i64| {
        let (start, end) = (nominal.max(from.0), (nominal + size).min(to.0));
        let index = |place| chords.partition_point(|chord| chord.place.start.0 < place);
        let error = |is_triplet| -> i64 {
            let cell = Cell {
                start,
                end,
                is_triplet,
                beat_end: end,
            };
            let starts = chords[index(start)..index(end)]
                .iter()
                .map(|chord| chord.place.start.0);
            starts
                .map(|place| (cell.snap(place, FINEST) - place).abs())
                .sum()
        };
        let beat_end = (nominal + beat - (nominal - barline) % beat).min(to.0);
        let is_triplet = end - start == size && size >= QUARTER / 2 && error(true) < error(false);
        (start < end).then_some(Cell {
            start,
            end,
            is_triplet,
            beat_end,
        })
    };
    (barline..to.0).step_by(size as usize).filter_map(cell)
}

/// What is beamed together: a beat, or the whole of a bar such as 3/8.
pub fn beat(meter: Meter) -> i64 {
    match meter.unit {
        8.. if meter.beats == 3 => meter.bar().0,
        8.. if !meter.is_compound() => QUARTER,
        _ => meter.count().0,
    }
}

fn cell_at(cells: &[Cell], place: i64) -> Cell {
    cells[cells
        .partition_point(|cell| cell.start <= place)
        .saturating_sub(1)]
}

/// The chords by their starts. A short one lasts until the next or the end of its beat, and is marked staccato.
fn on_grid<'a>(chords: &'a [StaffChord], cells: &[Cell]) -> BTreeMap<i64, Held<'a>> {
    let (first, last) = (cells[0].start, cells[cells.len() - 1].end);
    let mut all = BTreeMap::<i64, Held>::new();
    for chord in chords {
        let place = chord.place.start.0.clamp(first, last);
        let start = cell_at(cells, place).snap(place, FINEST);
        let mut graces = all
            .remove(&start)
            .map_or_else(Vec::new, |quick| [quick.graces, vec![quick.chord]].concat());
        graces.drain(..graces.len().saturating_sub(MOST_GRACES));
        all.insert(
            start,
            Held {
                end: chord.place.end.0.min(last),
                chord,
                graces,
                is_staccato: false,
            },
        );
    }
    all.remove(&last);
    let mut next = last;
    for (&start, held) in all.iter_mut().rev() {
        let (length, beat_end) = (held.end - start, cell_at(cells, start).beat_end);
        let snapped = cell_at(cells, held.end).snap(held.end, SIXTEENTH);
        held.end = if next - held.end < SIXTEENTH {
            next
        } else {
            snapped.max(beat_end).min(next)
        };
        held.is_staccato =
            held.chord.drums.is_empty() && 2 * length <= held.end - start && length > 0;
        next = start;
    }
    all
}

/// The longest glyph that may open a stretch of sound or silence.
fn longest<'a>(stretch: Range<i64>, measure: &Measure, cells: &[Cell], is_rest: bool) -> Glyph<'a> {
    let Range { start, end } = stretch;
    let glyph = Glyph {
        start: Position(start),
        length: Position(end - start),
        ..Glyph::default()
    };
    if is_rest && glyph.length == measure.meter.bar() {
        return glyph;
    }
    let cell = cell_at(cells, start);
    let later = &cells[cells.partition_point(|cell| cell.start <= start)..];
    let next_triplet = later
        .iter()
        .take_while(|cell| cell.start < end)
        .find(|cell| cell.is_triplet);
    let room = match next_triplet {
        _ if cell.is_triplet => (end.min(cell.end) - start) * 3 / 2,
        Some(triplet) => triplet.start - start,
        None => end - start,
    };
    let values =
        (0..=(WHOLE / FINEST).ilog2()).flat_map(|power| [(1 << power, true), (1 << power, false)]);
    let printed =
        |(value, is_dotted): (i64, bool)| WHOLE / value * if is_dotted { 3 } else { 2 } / 2;
    let fits = |&value: &(i64, bool)| {
        let length = printed(value);
        length <= room
            && length % FINEST == 0
            && (cell.is_triplet
                || reads_well(start - measure.barline.0, length, measure.meter, is_rest))
    };
    let chosen = values
        .into_iter()
        .find(fits)
        .unwrap_or((WHOLE / FINEST, false));
    Glyph {
        length: Position(if cell.is_triplet {
            printed(chosen) * 2 / 3
        } else {
            printed(chosen)
        }),
        value: Some(chosen.0),
        is_dotted: chosen.1,
        triplet: cell
            .is_triplet
            .then_some(Position(cell.start)..Position(cell.end)),
        ..glyph
    }
}

/// Whether one glyph of this length, this far into a bar, leaves the beats plain to see.
fn reads_well(offset: i64, length: i64, meter: Meter, is_rest: bool) -> bool {
    let (beat, end) = (beat(meter), offset + length);
    let is_in_one = |span: i64| offset / span == (end - 1) / span;
    let is_dotted = (length / FINEST) % 3 == 0;
    if beat % (3 * SIXTEENTH) == 0 && !is_in_one(beat) {
        return offset % beat == 0 && length % beat == 0 && (!is_rest || offset % length == 0);
    }
    if is_rest {
        return length == beat && offset % beat == 0
            || !is_dotted
                && offset % beat % length == 0
                && (is_in_one(beat) || offset % length == 0);
    }
    let shows_middle = meter.counts() != 4
        || is_in_one(2 * beat)
        || offset % beat == 0 && end % beat == 0
        || offset == 0;
    is_in_one(beat) && (offset % SIXTEENTH == 0 || length <= SIXTEENTH)
        || offset % (beat / 2) == 0
            && end % (beat / 2) == 0
            && (offset % beat == 0 || length < 2 * beat)
            && shows_middle
}
