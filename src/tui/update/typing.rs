//! Typing into the filter, a search or a prompt.

use super::{curating, lengths, queue};
use crate::album::AlbumEdit;
use crate::tui::App;
use crate::tui::dialog::{Prompt, Question};
use crate::tui::editor::{LineEditor, TextEdit};
use crate::tui::filter::TuneFilter;
use crate::tui::keys::KeyMode;
use crate::tui::layout::Pane;

pub fn press(app: &mut App, key: TextEdit) {
    if app.mode() == KeyMode::Filter
        && key == TextEdit::Backspace
        && app.filter.editor.text().is_empty()
    {
        app.filter.is_typing = false;
    }
    edit(app, |editor| editor.apply(key));
}

/// Changes the text that is being typed, if any is, and what depends on it.
pub fn edit(app: &mut App, change: impl FnOnce(&mut LineEditor)) {
    match (app.mode(), &mut app.prompt, &mut app.browser.search) {
        (KeyMode::Prompt, Some(prompt), _) => change(&mut prompt.editor),
        (KeyMode::Search, _, Some(search)) => {
            let before = search.editor.text();
            change(&mut search.editor);
            if search.editor.text() != before {
                app.browser.run_search();
            }
        }
        (KeyMode::Filter, ..) => change_filter(app, |filter| change(&mut filter.editor)),
        _ => {}
    }
}

/// The cursor stays with its tune, or else goes to the first.
pub fn change_filter(app: &mut App, change: impl FnOnce(&mut TuneFilter)) {
    change(&mut app.filter);
    app.focus = Pane::List;
    let selected = app.list.selected().map(|tune| tune.key);
    app.relist();
    app.list
        .set_cursor(selected.and_then(|key| app.list.position(key)).unwrap_or(0));
    lengths::measure_in_sight(app);
}

pub fn ask(app: &mut App, question: Question, text: &str) {
    app.focus = Pane::List;
    app.prompt = Some(Prompt {
        question,
        editor: LineEditor::with_selected(text),
    });
}

/// Acts on a prompt's text. An empty one changes nothing.
pub fn answer(app: &mut App) {
    let Some(Prompt { question, editor }) = app.prompt.take() else {
        return;
    };
    let text = editor.text().trim().to_owned();
    match question {
        _ if text.is_empty() => {}
        Question::TuneName(tune) => curating::save(
            app,
            &tune,
            AlbumEdit::Name {
                id: tune.id.clone(),
                name: text,
            },
        ),
        Question::AlbumTitle(tune) => curating::save(app, &tune, AlbumEdit::Title(text)),
        Question::AlbumAuthor(tune) => curating::save(app, &tune, AlbumEdit::Author(text)),
        Question::PlaylistFile(existing) => {
            queue::save(app, &text, existing.as_ref() == Some(&text))
        }
    }
}
