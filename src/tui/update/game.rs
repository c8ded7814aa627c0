//! Playing a game by hand, and searching the moments that the user comes to.

use std::sync::Arc;

use super::opening;
use crate::control::Control;
use crate::hardware::Roms;
use crate::picture::Picture;
use crate::player::{PlayerCommand, PlayerEvent};
use crate::record;
use crate::time::Seconds;
use crate::tui::game::{Arrows, GameProgram, GameSession, TitlePicture};
use crate::tui::jobs::{FileJob, JobId, RunningJob};
use crate::tui::subject::PlayState;
use crate::tui::{App, UiEffect};

/// The title pictures of more games than this are found again when they are wanted.
const MOST_PICTURES: usize = 32;

/// The program of the cursor's tune.
fn selected_program(app: &App) -> Option<GameProgram> {
    let album = &app.list.selected()?.album;
    Some(GameProgram {
        file: album.files.first()?.clone(),
        launch: album.launch.clone()?,
    })
}

/// Has the cursor's game started, or with no tunes the one that was searched in vain.
pub fn ask_to_start(app: &mut App) {
    let job = match (selected_program(app), &app.last_program) {
        (Some(GameProgram { file, launch }), _) => FileJob::StartGame(file, Some(launch)),
        (None, Some(file)) if app.list.selected().is_none() => {
            FileJob::StartGame(file.clone(), None)
        }
        _ => return app.refuse("There is no game to play: a .sid file holds only its music"),
    };
    app.order_job(job);
}

/// Starts a game on the machine that a search will start it on.
pub fn start(app: &mut App, program: GameProgram, roms: &Roms) {
    let (playback, tune) = (
        app.next_playback(),
        record::running(&program.launch, None, roms),
    );
    let mut request = app.preferences.request(playback, &tune);
    (request.rendition, request.start, request.is_game) =
        (tune.own_rendition(), Seconds(0.0), true);
    app.effects
        .push(UiEffect::Player(PlayerCommand::Play(Box::new(request))));
    app.current
        .iter_mut()
        .for_each(|current| current.state = PlayState::Stopped);
    (app.game, app.notice) = (Some(GameSession::new(program, playback)), None);
}

pub fn leave(app: &mut App) {
    app.game = None;
    app.effects.push(UiEffect::Player(PlayerCommand::Stop));
}

pub fn press(app: &mut App, name: &str) {
    if let Some(pressed) = app.game.as_ref().and_then(|game| game.pressed(name)) {
        app.effects
            .push(UiEffect::Player(PlayerCommand::Press(pressed)));
    }
}

pub fn change_arrows(app: &mut App) {
    if let Some(game) = &mut app.game {
        game.arrows = match game.arrows {
            Arrows::Port2 => Arrows::Port1,
            Arrows::Port1 => Arrows::CursorKeys,
            Arrows::CursorKeys => Arrows::Port2,
        };
    }
}

/// Takes the engine's news if it is of the game, and else gives it back.
pub fn receive(app: &mut App, event: PlayerEvent) -> Option<PlayerEvent> {
    match (event, &mut app.game) {
        (PlayerEvent::Heard(playback, playhead), Some(game)) if playback == game.playback => {
            if game.follow(playhead) {
                ask_to_search(app);
            }
        }
        (PlayerEvent::Failed(playback, fault), Some(game)) if playback == game.playback => {
            game.has_failed = true;
            app.report(format!("The game has stopped: {fault}"));
        }
        (event, _) => return Some(event),
    }
    None
}

/// The search of a later moment passes through the earlier ones, so only the latest need wait.
pub fn ask_to_search(app: &mut App) {
    app.moment_to_search = app
        .game
        .as_ref()
        .map(|game| (game.program.clone(), game.keys()));
}

/// Starts the search that waits, once no other is running.
pub fn search_when_free(app: &mut App) {
    if let Some((program, keys)) = app.moment_to_search.take_if(|_| app.openings.is_empty()) {
        let (file, all) = (program.file.clone(), app.shows_all);
        opening::begin_search(app, file, |control| FileJob::SearchMoment {
            program,
            keys,
            all,
            control,
        });
    }
}

/// Asks for the title picture of the cursor's game, unless it is known.
pub fn find_title_picture(app: &mut App) {
    let album = app
        .list
        .selected()
        .map(|tune| &tune.album)
        .filter(|album| album.launch.is_some());
    let file = album.and_then(|album| album.files.first());
    if file.is_none_or(|file| app.title_pictures.iter().any(|known| known.file == *file)) {
        return;
    }
    let Some(GameProgram { file, launch }) = selected_program(app) else {
        return;
    };
    // The one that was still being looked for is given up.
    if app.picture_job.take().is_some() || app.title_pictures.len() >= MOST_PICTURES {
        app.title_pictures.pop();
    }
    app.title_pictures.push(TitlePicture {
        file,
        picture: None,
    });
    let control = Control::default();
    app.picture_job = Some(RunningJob::new(
        app.order_job(FileJob::TitlePicture(launch, control.clone())),
        control,
    ));
}

pub fn take_title_picture(app: &mut App, id: JobId, picture: Option<Picture>) {
    if app.picture_job.take_if(|job| job.id == id).is_some()
        && let Some(latest) = app.title_pictures.last_mut()
    {
        latest.picture = picture.map(Arc::new);
    }
}
