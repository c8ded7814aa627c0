//! Ordering exports, and saying how they went.

use std::path::Path;

use crate::encode::Format;
use crate::text::counted;
use crate::tui::dialog::Popup;
use crate::tui::library::TuneRef;
use crate::tui::{App, ExportOrder, ExportSummary, UiEffect};

pub fn export_selected(app: &mut App, format: Format) {
    order(app, Vec::from_iter(app.list.selected().cloned()), format);
}

/// Exports the tunes of the cursor's album that pass the filter.
pub fn export_listed(app: &mut App) {
    let Some(selected) = app.list.selected() else {
        return;
    };
    let tunes = app
        .list
        .tunes()
        .iter()
        .filter(|tune| tune.shares_album(selected) && !tune.hidden);
    order(app, tunes.cloned().collect(), app.exports.format);
}

pub fn offer_formats(app: &mut App) {
    app.popup = Some(Popup::Formats);
    app.popup_line = Format::ALL
        .iter()
        .position(|&format| format == app.exports.format)
        .unwrap_or(0);
}

pub fn choose_format(app: &mut App) {
    app.popup = None;
    app.exports.format = Format::ALL[app.popup_line.min(Format::ALL.len() - 1)];
    export_listed(app);
}

fn order(app: &mut App, tunes: Vec<TuneRef>, format: Format) {
    if tunes.is_empty() {
        return;
    }
    app.exports.pending.push_back(format);
    app.notice = None;
    let hardware = app.preferences.hardware;
    app.effects.push(UiEffect::Export(ExportOrder {
        tunes,
        hardware,
        filter: app.preferences.output.filter,
        format,
    }));
}

pub fn finish(app: &mut App, summary: ExportSummary) {
    app.exports.pending.pop_front();
    app.exports.progress = 0.0;
    let ExportSummary {
        written,
        skipped,
        errors,
        notes,
    } = summary;
    let (failures, has_notes) = (errors.len(), !notes.is_empty());
    app.report_all(errors.into_iter().chain(notes));
    let wrote = match written.as_slice() {
        [] => None,
        [only] => Some(format!("Wrote {}", only.display())),
        [first, ..] => {
            let folder = first.parent().unwrap_or(Path::new("."));
            Some(format!(
                "Wrote {} files in {}",
                written.len(),
                folder.display()
            ))
        }
    };
    let kept =
        (skipped > 0).then(|| format!("{} had been exported already", counted(skipped, "file")));
    match wrote
        .into_iter()
        .chain(kept)
        .reduce(|wrote, kept| format!("{wrote}; {kept}"))
    {
        None => {}
        Some(done) if failures > 0 => {
            app.refuse(format!("{done}; {failures} failed (! shows why)"))
        }
        Some(done) if has_notes => app.announce(format!("{done} (! shows notes)")),
        Some(done) => app.announce(done),
    }
}
