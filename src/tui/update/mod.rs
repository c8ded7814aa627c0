//! How each event changes the screen.

mod browsing;
mod curating;
mod exports;
mod game;
mod hardware;
mod lengths;
mod mouse;
mod opening;
mod playback;
mod queue;
mod typing;

use std::path::PathBuf;

use super::dialog::{Popup, Question};
use super::filter::TuneFilter;
use super::jobs::{FileJob, JobId, JobReport, OpenSource};
use super::keys::{self, KeyAction, KeyMode};
use super::layout::{Areas, Pane, View};
use super::opening::{Arrival, ListChange};
use super::{App, UiEffect, UiEvent, panes};
use crate::audio::Mutes;
use crate::encode::Format;
use crate::files::m3u::M3u;
use crate::files::queue::OpenQueue;
use crate::player::PlayerCommand;

/// What a new player shows.
pub enum Startup {
    /// Albums that are open, and the index among all their tunes of one to play at once.
    Albums(OpenQueue, Option<usize>),
    /// Inputs to open behind the screen.
    Inputs(Vec<PathBuf>),
    Folder(PathBuf),
    Session(M3u),
}

/// Sets a new player going, and gives the work that it needs.
pub fn start(app: &mut App, startup: Startup) -> Vec<UiEffect> {
    app.effects
        .push(UiEffect::Player(PlayerCommand::Monitor(true)));
    app.order_job(FileJob::ReadFavourites);
    match startup {
        Startup::Albums(queue, first) => {
            app.report_opening(&queue.found);
            let offered = app.library.replace(queue);
            app.relist();
            offered.inspect(|tune| app.list.select(tune.key));
            if let Some(index) = first {
                app.list.set_cursor(index);
                playback::play_selected(app);
            }
            lengths::measure_list(app);
        }
        Startup::Inputs(paths) => opening::begin(
            app,
            OpenSource::Paths(paths),
            ListChange::Replace,
            Some(Arrival::Select),
        ),
        Startup::Folder(folder) => {
            app.browser.home = Some(folder);
            browsing::show(app);
        }
        Startup::Session(session) => {
            let arrival = Arrival::Resume(app.restore(&session));
            app.effects
                .push(UiEffect::Player(PlayerCommand::Volume(app.volume)));
            opening::begin(
                app,
                OpenSource::Entries(session.entries),
                ListChange::Replace,
                Some(arrival),
            );
        }
    }
    lengths::measure_subject(app);
    follow_cursors(app);
    std::mem::take(&mut app.effects)
}

/// Applies an event, and gives the work that it calls for.
pub fn update(app: &mut App, event: UiEvent) -> Vec<UiEffect> {
    let keys =
        |app: &App| [app.subject(), app.list.selected()].map(|tune| tune.map(|tune| tune.key));
    let ([subject, selected], first_in_sight) = (keys(app), app.list.first_in_sight());
    handle(app, event);
    follow_cursors(app);
    if app.list.first_in_sight() != first_in_sight {
        lengths::measure_in_sight(app);
    }
    if keys(app)[0] != subject {
        lengths::measure_subject(app);
    }
    if keys(app)[1] != selected {
        app.notes_line = 0;
    }
    lengths::find_beat(app);
    game::search_when_free(app);
    game::find_title_picture(app);
    std::mem::take(&mut app.effects)
}

fn handle(app: &mut App, event: UiEvent) {
    match event {
        UiEvent::Key(key) => {
            if let Some(action) = keys::action(app.mode(), key) {
                act(app, action);
            }
        }
        UiEvent::Pasted(text) if app.mode() == KeyMode::Game => {
            text.chars()
                .take(256)
                .for_each(|letter| game::press(app, &letter.to_string()));
        }
        UiEvent::Pasted(text) => typing::edit(app, |editor| editor.paste(&text)),
        UiEvent::Mouse(event) => mouse::handle(app, event),
        UiEvent::Resized(size) => {
            app.size = size;
            app.relist();
        }
        UiEvent::Graphics(graphics) => app.graphics = graphics,
        UiEvent::Player(event) => {
            if let Some(event) = game::receive(app, event) {
                playback::receive(app, event);
            }
        }
        UiEvent::Measured(key, standard, ending) => {
            app.library.record_ending(key, standard, ending);
            playback::apply_length(app, key, standard);
        }
        UiEvent::BeatFound(key, standard, beat) => app.library.record_beat(key, standard, beat),
        UiEvent::ExportProgress(progress) => app.exports.progress = progress.share(),
        UiEvent::Exported(summary) => exports::finish(app, summary),
        UiEvent::Job(id, report) => receive(app, id, report),
        UiEvent::Terminated => app.effects.push(UiEffect::Quit),
    }
}

fn receive(app: &mut App, id: JobId, report: JobReport) {
    match report {
        JobReport::Edited(album, edit, saved) => curating::finish(app, &album, edit, saved),
        JobReport::GameReady(Ok((program, roms))) => game::start(app, program, &roms),
        JobReport::GameReady(Err(problem)) => app.report(problem.to_string()),
        JobReport::TitlePicture(picture) => game::take_title_picture(app, id, picture),
        JobReport::Favourites(Ok(favourites)) => app.favourites = favourites,
        JobReport::Favourites(Err(error)) => app.report(error.to_string()),
        JobReport::PlaylistSaved(path, saved) => queue::finish_saving(app, &path, saved),
        report if app.openings.iter().any(|opening| opening.job.id == id) => {
            opening::receive(app, id, report)
        }
        report => browsing::receive(app, id, report),
    }
}

fn act(app: &mut App, action: KeyAction) {
    use KeyAction::*;
    match action {
        Move(rows) => move_by(app, rows),
        Page(pages) => move_by(app, pages * page_height(app)),
        Accept => accept(app),
        Close => close(app),
        Edit(edit) => typing::press(app, edit),
        PlayGame => game::ask_to_start(app),
        GameKey(name) => game::press(app, name),
        GameLetter(letter) => game::press(app, &letter.to_string()),
        ChangeArrows => game::change_arrows(app),
        SwapGameView => app
            .game
            .iter_mut()
            .for_each(|game| game.is_view_swapped ^= true),
        SearchMoment => game::ask_to_search(app),
        Pause => playback::toggle_pause(app),
        Previous => playback::previous(app),
        Next => playback::next(app),
        Part { is_later } => playback::go_to_part(app, is_later),
        ShowPlaying => playback::show_playing(app),
        Layer => playback::layer(app),
        Seek(offset) => app
            .effects
            .push(UiEffect::Player(PlayerCommand::SeekBy(offset))),
        Volume(percent) => {
            app.volume = app.volume.changed_by(percent);
            app.effects
                .push(UiEffect::Player(PlayerCommand::Volume(app.volume)));
        }
        Repeat => app.order.repeats ^= true,
        Shuffle => app.order.toggle_shuffle(),
        FollowCursor => app.order.follows_cursor ^= true,
        PlaySubtunes => app.order.plays_subtunes ^= true,
        SwitchStandard => hardware::switch_standard(app),
        SwitchTempo => app.switches_tempo ^= true,
        StepFilter(tenths) => hardware::step_filter(app, tenths),
        SwitchChip => hardware::switch_chip(app),
        Mute(channel) => {
            let mutes = app.preferences.output.mutes;
            hardware::mute(app, mutes.with(channel, !mutes.is_muted(channel)));
        }
        UnmuteAll => hardware::mute(app, Mutes::default()),
        Filter => typing::change_filter(app, |filter| {
            (filter.editor, filter.is_typing) = (Default::default(), true)
        }),
        KeepFilter => app.filter.is_typing = false,
        NextKind => typing::change_filter(app, TuneFilter::next_kind),
        NextPane => {
            app.focus = match app.focus {
                Pane::List => Pane::View,
                Pane::View if app.library.has_notes() => Pane::Notes,
                Pane::View | Pane::Notes => Pane::List,
            }
        }
        NextView => {
            app.view = match app.view {
                View::Scopes => View::Roll,
                View::Roll => View::Registers,
                View::Registers => View::Spectrum,
                View::Spectrum if app.title_picture().is_some() => View::Picture,
                View::Spectrum | View::Picture => View::Scopes,
            }
        }
        NextTheme => app.theme = app.theme.next(),
        Browse => browsing::show(app),
        SearchCollection => browsing::search(app),
        Descend => browsing::descend(app),
        Climb => browsing::climb(app),
        Mark => app.browser.toggle_mark(),
        OpenAll => browsing::open(app, app.browser.files()),
        Enqueue => browsing::enqueue_choice(app),
        EnqueueAll => browsing::enqueue(app, app.browser.files()),
        RemoveAlbum => queue::remove_album(app),
        ClearQueue => queue::clear(app),
        SavePlaylist => queue::ask_file_name(app),
        Favourite => queue::toggle_favourite(app),
        OpenFavourites => queue::open_favourites(app),
        SearchFile => opening::search_file(app),
        Rename => curating::ask(app, Question::TuneName, |tune| &tune.name),
        Retitle => curating::ask(app, Question::AlbumTitle, |tune| &tune.album.title),
        Credit => curating::ask(app, Question::AlbumAuthor, |tune| &tune.author),
        Hide => curating::toggle_hidden(app),
        ShowAll => curating::toggle_all(app),
        MoveTune(rows) => curating::move_tune(app, rows),
        ChangeKind => curating::change_kind(app),
        ChangeClock => curating::change_clock(app),
        ExportWav => exports::export_selected(app, Format::Wav),
        ExportMidi => exports::export_selected(app, Format::Midi),
        ExportListed => exports::export_listed(app),
        ChooseFormat => exports::offer_formats(app),
        Problems => toggle_popup(app, Popup::Problems),
        Help => toggle_popup(app, Popup::Help),
        Suspend => app.effects.push(UiEffect::Suspend),
        Quit if app.unfinished_work().is_some() => app.popup = Some(Popup::Quit),
        Quit | Interrupt => app.effects.push(UiEffect::Quit),
    }
}

/// Moves the cursor of whatever is in front, or scrolls its text.
fn move_by(app: &mut App, rows: isize) {
    match app.mode() {
        KeyMode::Reader | KeyMode::Menu => {
            app.popup_line = app
                .popup_line
                .saturating_add_signed(rows)
                .min(panes::popups::last_line(app));
        }
        KeyMode::Browser | KeyMode::Search => app.browser.move_by(rows),
        KeyMode::Notes => scroll_notes(app, rows),
        KeyMode::List | KeyMode::Filter => {
            let before = app.list.cursor();
            app.focus = Pane::List;
            app.list.set_cursor(before.saturating_add_signed(rows));
            if app.order.follows_cursor && app.list.cursor() != before {
                playback::play_selected(app);
            }
        }
        KeyMode::Prompt | KeyMode::Confirm | KeyMode::Game => {}
    }
}

fn scroll_notes(app: &mut App, lines: isize) {
    app.notes_line = app
        .notes_line
        .saturating_add_signed(lines)
        .min(panes::notes::last_line(app));
}

fn accept(app: &mut App) {
    match app.mode() {
        KeyMode::Menu => exports::choose_format(app),
        KeyMode::Prompt => typing::answer(app),
        KeyMode::Browser | KeyMode::Search => browsing::choose(app),
        _ => {
            app.filter.is_typing = false;
            playback::play_selected(app);
        }
    }
}

/// Undoes one thing, starting with what is in front.
fn close(app: &mut App) {
    match app.mode() {
        KeyMode::Reader | KeyMode::Menu | KeyMode::Confirm => app.popup = None,
        KeyMode::Prompt => app.prompt = None,
        KeyMode::Game => game::leave(app),
        KeyMode::Browser | KeyMode::Search => browsing::close(app),
        KeyMode::Filter => typing::change_filter(app, |filter| {
            (filter.editor, filter.is_typing) = Default::default()
        }),
        _ if app.focus != Pane::List => app.focus = Pane::List,
        _ if app.filter.label().is_some() => {
            typing::change_filter(app, |filter| *filter = TuneFilter::default())
        }
        _ if !app.openings.is_empty() => opening::cancel(app),
        _ => app.notice = None,
    }
}

fn toggle_popup(app: &mut App, popup: Popup) {
    app.popup = (app.popup != Some(popup)).then_some(popup);
    app.popup_line = 0;
}

fn follow_cursors(app: &mut App) {
    if app.focus == Pane::Notes && !app.library.has_notes() {
        app.focus = Pane::List;
    }
    let areas = Areas::of(app, app.size);
    if app.focus == Pane::List {
        app.list.follow_cursor(areas.list_rows());
    }
    app.browser
        .follow_cursor(areas.browser_rows().height.into());
}

/// A little under a screenful, since headings take rows too.
fn page_height(app: &App) -> isize {
    let areas = Areas::of(app, app.size);
    let rows = match app.mode() {
        KeyMode::List | KeyMode::Filter => areas.list_rows(),
        _ => areas.browser_rows().height.into(),
    };
    (rows * 3 / 4).max(1).cast_signed()
}
