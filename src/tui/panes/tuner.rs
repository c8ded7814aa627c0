//! A tuner's needle: where a tune's A lands on PAL and on NTSC, between its neighbouring semitones.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::dots::DotCanvas;
use crate::album::Tune;
use crate::pitch::Note;
use crate::time::{Cents, Standard};
use crate::tui::Theme;

/// The dial's sweep to either side, in radians.
const SWEEP: f64 = 0.95;
const SEMITONE: f64 = 100.0;

/// A tuner that is set for one tune and the standard that it is heard on.
pub struct Tuner<'a> {
    theme: &'a Theme,
    own: Standard,
    /// Whether nothing says that the tune is for that standard.
    is_assumed: bool,
    is_altered: bool,
    /// How far the other standard is from the tune's own.
    other: Cents,
    /// The scale's reach to either side: whole semitones.
    reach: Cents,
}

impl<'a> Tuner<'a> {
    pub fn new(theme: &'a Theme, tune: &Tune, heard: Standard) -> Self {
        let own = tune.standard;
        let other = tune
            .clock(own.other())
            .hertz()
            .cents_above(tune.clock(own).hertz());
        let reach = Cents((other.0.abs() / SEMITONE).ceil().max(1.0) * SEMITONE);
        Self {
            theme,
            own,
            is_assumed: tune.clock_assumed,
            is_altered: heard != own,
            other,
            reach,
        }
    }

    /// The needle's place, from -1 to 1.
    fn needle(&self) -> f64 {
        if self.is_altered {
            self.other.0 / self.reach.0
        } else {
            0.0
        }
    }

    fn style(&self) -> Style {
        if self.is_altered {
            self.theme.altered
        } else {
            self.theme.good.bold()
        }
    }

    /// The note at one end of the scale: -1 or 1.
    fn end_note(&self, end: f64) -> String {
        let note = Note::at(Note::CONCERT_A.height() + Cents(end * self.reach.0));
        note.map(|note| note.to_string()).unwrap_or_default()
    }

    /// `65 cents flat`, or `In tune`, and `with_reason` what that is measured against.
    pub fn verdict(&self, with_reason: bool) -> Line<'static> {
        let side = if self.other.0 < 0.0 { "flat" } else { "sharp" };
        let gap = format!("{:.0} cents {side}", self.other.0.abs());
        let (verdict, reason) = match self.is_altered {
            true if with_reason && self.is_assumed => (gap, format!(" · taken for {}", self.own)),
            true if with_reason => (gap, format!(" · written for {}", self.own)),
            true => (gap, String::new()),
            false => (
                "In tune".into(),
                format!(" · {} is {gap}", self.own.other()),
            ),
        };
        Span::styled(verdict, self.style()) + Span::styled(reason, self.theme.quiet)
    }

    /// The scale in one line.
    pub fn ruler(&self, width: usize) -> Line<'static> {
        let [low, high] = [-1.0, 1.0].map(|end| self.end_note(end));
        let half = width.saturating_sub(low.len() + high.len() + 3) / 2;
        let cell = |place: f64| ((1.0 + place) * half as f64).round() as usize;
        let (needle, other) = (cell(self.needle()), cell(self.other.0 / self.reach.0));
        let mark = |at: usize| match at {
            _ if at == needle => Span::styled("●", self.style()),
            _ if at == half => Span::styled("┼", self.theme.strong),
            _ if at == other => Span::styled("○", self.theme.quiet),
            _ if (needle.min(half)..needle.max(half)).contains(&at) => {
                Span::styled("━", self.style())
            }
            _ if at == 0 => Span::styled("├", self.theme.quiet),
            _ if at == 2 * half => Span::styled("┤", self.theme.quiet),
            _ => Span::styled("─", self.theme.quiet),
        };
        let mut line = Line::from(Span::styled(low + " ", self.theme.quiet));
        line.extend((0..=2 * half).map(mark));
        line + Span::styled(format!(" {high}"), self.theme.quiet)
    }

    /// The scale as an arc, with the standards named above it and the verdict below.
    pub fn draw_dial(&self, frame: &mut Frame, area: Rect) {
        let [_, face, foot] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(area);
        let mut verdict = self.verdict(false);
        if verdict.width() > foot.width.into() {
            verdict.spans.truncate(1);
        }
        frame.render_widget(verdict.centered(), foot);
        let mut dots = DotCanvas::new(frame.buffer_mut(), face);
        let (middle, height) = ((dots.width / 4 * 2) as f64, dots.height as f64);
        let radius = ((middle - 8.0) / SWEEP.sin()).min(height * 1.45);
        let point = |place: f64, distance: f64| {
            let (across, up) = (place * SWEEP).sin_cos();
            (middle + across * distance, radius - up * distance)
        };
        let mut ray = |place: f64, from: f64, style: Style| {
            for step in 0..=((radius - from) * 2.0) as usize {
                let (x, y) = point(place, radius - step as f64 / 2.0);
                dots.stroke(
                    x.round() as usize,
                    y.round() as usize..=y.round() as usize,
                    style,
                );
            }
        };
        let (needle, steps) = (self.needle(), (radius * 2.0) as i32);
        for place in (-steps..=steps).map(|step| f64::from(step) / f64::from(steps.max(1))) {
            match (needle.min(0.0)..needle.max(0.0)).contains(&place) {
                true => ray(place, radius - 2.5, self.style()),
                false => ray(place, radius, self.theme.quiet),
            }
        }
        for place in [-1.0, 0.0, 1.0, self.other.0 / self.reach.0] {
            ray(place, radius - 4.0, self.theme.quiet);
        }
        ray(needle, 0.0, self.style());
        let mut label = |place: f64, text: String, style: Style| {
            let (x, y) = point(place, radius + 3.5);
            let x = (x / 2.0 - text.len() as f64 * (0.5 - 0.4 * place) + 0.5) as u16;
            let at = Rect::new(
                area.x + x,
                area.y + (y / 4.0 + 1.0) as u16,
                text.len() as u16,
                1,
            );
            frame.render_widget(Span::styled(text, style), at.intersection(area));
        };
        let [own, other] = [false, true].map(|side| {
            if side == self.is_altered {
                self.style()
            } else {
                self.theme.quiet
            }
        });
        label(-1.0, self.end_note(-1.0), self.theme.quiet);
        label(1.0, self.end_note(1.0), self.theme.quiet);
        label(0.0, self.own.to_string(), own);
        label(
            self.other.0 / self.reach.0,
            self.own.other().to_string(),
            other,
        );
    }
}
