//! The piano roll: written notes, scrolling to the left.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

use super::dots::DotCanvas;
use super::voices::ViewContext;
use crate::audio::SAMPLE_CHANNEL;
use crate::pitch::Note;
use crate::tui::chip::VoiceState;

const OCTAVE: usize = 12;
const MIDDLE_C: usize = 60;

pub fn draw(view: &ViewContext, frame: &mut Frame, area: Rect) {
    let [body, legend] = Layout::vertical([Fill(1), Length(1)]).areas(area);
    let [names, roll, heads] = Layout::horizontal([Length(3), Fill(1), Length(1)]).areas(body);
    // The fourth channel has no pitch on either computer.
    let notes = view
        .voices
        .iter()
        .filter(|voice| voice.channel != SAMPLE_CHANNEL);
    let notes = notes.flat_map(|voice| view.note(voice) + Span::raw("  "));
    frame.render_widget(Line::from_iter(notes), legend);
    if roll.is_empty() {
        return;
    }
    let (low, high) = note_range(view);
    let height = usize::from(roll.height) * 4;
    let top = |note: usize| (high - note) * height / (high - low + 1);
    let line = |area: Rect, note| Rect {
        y: area.y + (top(note) / 4) as u16,
        height: 1,
        ..area
    };
    let quiet = view.app.theme.quiet;
    for c in (low.next_multiple_of(OCTAVE)..=high).step_by(OCTAVE) {
        frame.render_widget(
            Span::styled(Note(c as u8).to_string(), quiet),
            line(names, c),
        );
        frame.render_widget(
            Span::styled("┈".repeat(roll.width.into()), quiet),
            line(roll, c),
        );
    }
    let thickness = (height / (high - low + 1)).max(1);
    let is_heard = |(voice, _): &&(VoiceState, Note)| !view.is_muted(voice.channel);
    let mut dots = DotCanvas::new(frame.buffer_mut(), roll);
    for (x, column) in (0..dots.width).rev().zip(view.history.roll.iter().rev()) {
        for &(voice, note) in column.iter().filter(is_heard) {
            let y = top(note.0.into());
            dots.stroke(
                x,
                y..=y + thickness - 1,
                view.style(voice.chip, voice.channel),
            );
        }
    }
    for &(voice, note) in view
        .history
        .roll
        .back()
        .into_iter()
        .flatten()
        .filter(is_heard)
    {
        frame.render_widget(
            view.number(voice.chip, voice.channel),
            line(heads, note.0.into()),
        );
    }
}

/// The lowest and highest note to show. They move by half an octave, so seldom.
fn note_range(view: &ViewContext) -> (usize, usize) {
    const STEP: usize = OCTAVE / 2;
    let notes = view
        .history
        .roll
        .iter()
        .flatten()
        .map(|&(_, note)| usize::from(note.0));
    let least = (MIDDLE_C - OCTAVE, MIDDLE_C + OCTAVE);
    let (low, high) = notes.fold(least, |(low, high), note| (low.min(note), high.max(note)));
    (low / STEP * STEP, high.next_multiple_of(STEP))
}
