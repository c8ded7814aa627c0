//! The title of the sounding tune in large letters, over its credits.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::text::{Line, Span};

use super::{clip, lettering};
use crate::album::Source;
use crate::player::credits;
use crate::tui::App;
use crate::tui::library::TuneRef;
use crate::tui::list::listed_name;

/// From this height, the letters are twice the size.
const TALL: u16 = 8;
/// Of the stripes, in pixels.
const STRIPE_LENGTH: usize = 9;

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    if area.is_empty() {
        return;
    }
    let area = area.inner(Margin::new(2, 0));
    let [letters, words, _] = Layout::vertical([Fill(1), Length(1), Length(1)]).areas(area);
    let title = app.subject().map_or("Sidetrack", |tune| &tune.name);
    let room = usize::from(letters.width);
    let scale = if area.height >= TALL && lettering::columns(title).len() * 2 <= room {
        2
    } else {
        1
    };
    let columns = fitted(title, room / scale);
    let top = usize::from(letters.height) * 2 - lettering::HEIGHT * scale - (scale - 1);
    let stripes = STRIPE_LENGTH + lettering::HEIGHT;
    let has_stripes = (columns.len() + stripes + 2) * scale <= room;
    lettering::paint(frame.buffer_mut(), letters, |x, y| {
        let row = Some(y.checked_sub(top)? / scale).filter(|&row| row < lettering::HEIGHT)?;
        match columns.get(x / scale) {
            Some(column) => (column >> row & 1 == 1).then(|| app.theme.lettering[row]),
            None => {
                let from_right = (room - 1 - x).checked_sub(y - top)?;
                (has_stripes && from_right < STRIPE_LENGTH * scale).then(|| app.theme.rainbow[row])
            }
        }
    });
    if let Some(tune) = app.subject() {
        let source = Line::from(Span::styled(source(tune), app.theme.quiet)).right_aligned();
        let mut credits = name(app, tune, room) + Span::raw("   ");
        credits.push_span(clip(
            &whereabouts(tune),
            room.saturating_sub(credits.width()),
        ));
        if credits.width() + source.width() + 2 <= room {
            frame.render_widget(source, words);
        }
        frame.render_widget(credits, words);
    }
}

/// The columns of as many of a title's words as fit.
fn fitted(title: &str, width: usize) -> Vec<u8> {
    let shortened = title
        .rmatch_indices(' ')
        .map(|(at, _)| format!("{}...", title[..at].trim_end_matches([',', ':'])));
    let mut tries = [title.to_owned()]
        .into_iter()
        .chain(shortened)
        .map(|text| lettering::columns(&text));
    tries
        .find(|columns| columns.len() <= width)
        .unwrap_or_else(|| lettering::columns(title))
}

/// The tune's name, with a star if it is a favourite.
pub fn name(app: &App, tune: &TuneRef, width: usize) -> Line<'static> {
    let star = if app.is_favourite(tune) { "★ " } else { "" };
    Span::styled(star, app.theme.altered)
        + Span::styled(clip(&listed_name(tune), width), app.theme.accent.bold())
}

/// `Slalom · World Games · Steve Mage · 1986 Epyx`, without what the name says already.
fn whereabouts(tune: &TuneRef) -> String {
    let mut facts = vec![tune.part.name.clone(), tune.album.title.clone()];
    facts.retain(|fact| !tune.name.starts_with(fact));
    facts.extend(Some(credits::byline(tune)).filter(|byline| !byline.is_empty()));
    facts.dedup();
    facts.join(" · ")
}

/// How a tune came to be listed.
pub fn source(tune: &TuneRef) -> &'static str {
    match tune.source {
        Source::Header => "listed in the file",
        Source::Profile => "known from a profile",
        Source::Finder => "found by a search",
        Source::Played => "as the program plays it",
    }
}
