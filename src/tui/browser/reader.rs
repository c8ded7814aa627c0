//! The browser's work on the disk. Each task has its own thread, so a slow one delays no other.

use std::path::{Component, Path, PathBuf};
use std::sync::Weak;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use std::{fs, io, mem, thread};

use crate::files::InputOptions;
use crate::open::Found;
use crate::tui::{Event, Quest};

pub const PARENT: &str = "..";
/// The most paths that a folder shows or a search covers: eight times HVSC.
pub const MOST_PATHS: usize = 500_000;
/// How often a walk reports what it has come across.
const BATCH: Duration = Duration::from_millis(40);

/// Ties a report to its task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(pub(super) u64);

pub struct Entry {
    pub path: PathBuf,
    /// The path from the browser's folder.
    pub name: String,
    pub is_folder: bool,
}

pub enum Task {
    List(Ticket, PathBuf),
    /// Walks all below a folder, for as long as the search that asked is alive.
    Index(Ticket, PathBuf, Weak<()>),
    Open(Ticket, Vec<PathBuf>),
}

pub enum Report {
    Listed(Ticket, PathBuf, io::Result<Vec<Entry>>),
    Indexed {
        ticket: Ticket,
        entries: Vec<Entry>,
        complete: bool,
    },
    Opened(Ticket, Found),
    /// The files hold programs, which are opened behind the list.
    Begun(Ticket, Quest),
}

pub struct Reader {
    pub options: InputOptions,
    pub events: Sender<Event>,
}

impl Reader {
    /// The thread writes nothing, so nobody waits for it.
    pub fn order(&self, task: Task) {
        let (options, events) = (self.options.clone(), self.events.clone());
        thread::spawn(move || {
            task.perform(&options, |report| drop(events.send(Event::Browsed(report))));
        });
    }
}

impl Task {
    pub fn perform(self, options: &InputOptions, mut report: impl FnMut(Report)) {
        match self {
            Self::List(ticket, folder) => {
                let folder = climbable(folder);
                let entries = list(&folder);
                report(Report::Listed(ticket, folder, entries));
            }
            Self::Index(ticket, folder, alive) => index(ticket, &folder, &alive, report),
            Self::Open(ticket, files) => {
                if let Some(quest) = Quest::for_inputs(&files, options) {
                    return report(Report::Begun(ticket, quest));
                }
                let mut found = crate::files::open(&files, options, &Default::default());
                if files.len() > 1 && !found.albums.is_empty() {
                    found.errors.retain(|error| !error.cause.is_other_type());
                }
                report(Report::Opened(ticket, found));
            }
        }
    }
}

/// A path whose parent is the folder above. Links stay, so that the way up is the way down.
fn climbable(folder: PathBuf) -> PathBuf {
    if folder.is_absolute() && folder.components().all(|step| step != Component::ParentDir) {
        return folder;
    }
    Path::new(".")
        .join(&folder)
        .canonicalize()
        .unwrap_or(folder)
}

fn is_hidden(path: &Path) -> bool {
    (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Pipes and devices are left out, since reading one may never end.
fn entry(folder: &Path, path: PathBuf, is_folder: bool, is_file: bool) -> Option<Entry> {
    let name = path.strip_prefix(folder).ok()?.display().to_string();
    (!name.is_empty() && (is_folder || is_file)).then_some(Entry {
        path,
        name,
        is_folder,
    })
}

fn list(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries: Vec<_> = (fs::read_dir(folder)?.take(MOST_PATHS).flatten())
        .filter_map(|found| {
            let mut kind = found.file_type().ok()?;
            if kind.is_symlink() {
                kind = fs::metadata(found.path()).ok()?.file_type();
            }
            entry(folder, found.path(), kind.is_dir(), kind.is_file())
        })
        .filter(|entry| !is_hidden(&entry.path))
        .collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    let parent = folder.parent().map(|parent| Entry {
        path: parent.to_owned(),
        name: PARENT.into(),
        is_folder: true,
    });
    Ok(parent.into_iter().chain(entries).collect())
}

fn index(ticket: Ticket, folder: &Path, alive: &Weak<()>, mut report: impl FnMut(Report)) {
    let mut send = |entries, complete| {
        report(Report::Indexed {
            ticket,
            entries,
            complete,
        });
    };
    let (mut entries, mut sent) = (Vec::new(), Instant::now());
    let walk = crate::files::walk(folder, |path| path == folder || !is_hidden(path));
    let walk = walk
        .take(MOST_PATHS)
        .take_while(|_| alive.strong_count() > 0);
    for found in walk.flatten() {
        let kind = found.file_type();
        entries.extend(entry(
            folder,
            found.into_path(),
            kind.is_dir(),
            kind.is_file(),
        ));
        if sent.elapsed() >= BATCH {
            send(mem::take(&mut entries), false);
            sent = Instant::now();
        }
    }
    send(entries, true);
}
