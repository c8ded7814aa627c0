//! The player as it was left, which is kept as a playlist with settings.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::App;
use super::library::entries_of;
use crate::files::DEMO_NAME;
use crate::files::m3u::{M3u, M3uEntry};
use crate::player::PlayerVolume;
use crate::time::Seconds;

/// The tune to go on with, and how far into it.
pub struct ResumePoint {
    pub tune: M3uEntry,
    pub time: Seconds,
}

impl App {
    /// What would bring the player back, unless there is nothing that the user would miss.
    pub fn session(&self) -> Option<M3u> {
        let tunes = self.library.tunes();
        let has_files = tunes
            .iter()
            .any(|tune| tune.album.files != [Path::new(DEMO_NAME)]);
        let subject = self
            .subject()
            .filter(|_| has_files || self.current.is_some())?;
        let time = self.playhead().map_or(0.0, |playhead| playhead.time.0);
        let mut settings = vec![
            ("playing", subject.id.clone()),
            ("seconds", format!("{time:.2}")),
            ("volume", self.volume.percent().to_string()),
            ("shuffle", self.order.shuffles.to_string()),
            ("repeat", self.order.repeats.to_string()),
            ("subtunes", self.order.plays_subtunes.to_string()),
            ("queue", self.is_queue.to_string()),
        ];
        let paths = [
            ("playing-file", subject.album.files.first()),
            ("folder", self.browser.folder.as_ref()),
        ];
        settings.extend(
            paths
                .into_iter()
                .filter_map(|(name, path)| Some((name, path?.to_str()?.into()))),
        );
        // Files that are still being searched may have no tunes yet.
        let waiting = self.openings.iter().flat_map(|opening| &opening.waiting);
        let waiting = waiting
            .filter_map(|file| file.canonicalize().ok())
            .map(M3uEntry::of_path);
        Some(M3u {
            entries: entries_of(tunes).into_iter().chain(waiting).collect(),
            settings: settings
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .collect(),
        })
    }

    /// Takes a session's settings, and gives the place to go on from.
    pub(super) fn restore(&mut self, session: &M3u) -> ResumePoint {
        self.volume = setting(session, "volume").map_or(self.volume, PlayerVolume::new);
        self.order.shuffles = setting(session, "shuffle").unwrap_or_default();
        self.order.repeats = setting(session, "repeat").unwrap_or_default();
        self.order.plays_subtunes = setting(session, "subtunes").unwrap_or_default();
        self.is_queue = setting(session, "queue").unwrap_or_default();
        self.browser.home = setting(session, "folder");
        let seconds =
            setting(session, "seconds").filter(|seconds| (0.0..86_400.0).contains(seconds));
        ResumePoint {
            tune: M3uEntry {
                paths: Vec::from_iter(setting::<PathBuf>(session, "playing-file")),
                tune: setting(session, "playing"),
            },
            time: Seconds(seconds.unwrap_or(0.0)),
        }
    }
}

fn setting<T: FromStr>(session: &M3u, name: &str) -> Option<T> {
    session.settings.get(name)?.parse().ok()
}
