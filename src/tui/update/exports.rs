//! Ordering exports, and saying how they went.

use std::path::Path;
use std::sync::Arc;

use crate::encode::Format;
use crate::tui::app::Notice;
use crate::tui::{App, Effect, ExportOrder, ExportReport};

/// Exports the tunes of the cursor's album that are `wanted(selected, tune)`, by index.
pub fn order(
    app: &mut App,
    format: Option<Format>,
    wanted: impl Fn(usize, usize) -> bool,
) -> Vec<Effect> {
    let Some(selected) = app.list.selected() else {
        return Vec::new();
    };
    let album = Arc::clone(app.library.album(selected));
    let tunes = (album.tunes.iter().enumerate())
        .filter(|&(index, _)| wanted(selected.tune, index))
        .map(|(index, _)| (index, app.preferences.hardware()))
        .collect();
    app.exports.pending += 1;
    app.notice = None;
    vec![Effect::Export(ExportOrder {
        album,
        tunes,
        format,
    })]
}

pub fn finish(app: &mut App, report: ExportReport) {
    app.exports.pending = app.exports.pending.saturating_sub(1);
    app.exports.progress = 0.0;
    let (failures, notes) = (report.errors.len(), report.notes.len());
    for problem in report.errors.into_iter().chain(report.notes).rev() {
        app.report(problem);
    }
    let written = match report.written.as_slice() {
        [] => return,
        [only] => format!("Wrote {}", only.display()),
        [first, ..] => {
            let folder = first.parent().unwrap_or(Path::new("."));
            format!(
                "Wrote {} files in {}",
                report.written.len(),
                folder.display()
            )
        }
    };
    app.notice = Some(match (failures, notes) {
        (0, 0) => Notice::News(written),
        (0, _) => Notice::News(format!("{written} (! shows notes)")),
        _ => Notice::Trouble(format!("{written}; {failures} failed (! shows why)")),
    });
}
