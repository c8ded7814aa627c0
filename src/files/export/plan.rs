//! What is settled before a tune is written: its folder and its files.

use std::collections::HashMap;
use std::path::PathBuf;
use std::ptr;

use super::folder::{AlbumFolder, Occupant};
use super::manifest::{Checksum, Extent, FileRecord};
use super::naming::{Folders, departures, file_stem, part_stem, stem_path};
use super::provenance::Provenance;
use super::report::{FileReport, FileStatus};
use super::{Destination, ExportError, ExportSettings};
use crate::encode::{EncodeError, Format, Job, Stem, Tags, psid};
use crate::files::{OutputWriter, ProtectedFiles, Target};

/// Refuses settings that cannot suit these jobs, without running any tune.
pub fn check(jobs: &[Job], settings: &ExportSettings) -> Result<(), ExportError> {
    jobs.iter().try_for_each(|job| admit(job, jobs, settings))
}

fn admit(job: &Job, batch: &[Job], settings: &ExportSettings) -> Result<(), ExportError> {
    if let Destination::File(_) | Destination::Stdout = settings.destination {
        if settings.formats == [Format::Sid] {
            psid::check_together(batch).map_err(EncodeError::from)?;
        } else if batch.len() > 1 {
            return Err(ExportError::SeveralTunes(batch.len()));
        }
        if settings.formats.len() > 1 {
            return Err(ExportError::SeveralFormats);
        }
    }
    if settings.stems && settings.has_sound() && settings.destination == Destination::Stdout {
        return Err(ExportError::SeveralStems);
    }
    let encoding = &settings.encoding;
    if let Some(length) = encoding.span_options.length {
        for format in &settings.formats {
            format.check_length(job, encoding, length)?;
        }
    }
    Ok(())
}

/// The jobs of one album, and where they go.
pub struct AlbumPlan {
    /// Indices into the batch.
    pub jobs: Vec<usize>,
    /// `None` where the user named a file or standard output.
    pub folder: Option<Result<AlbumFolder, ExportError>>,
    path: Option<PathBuf>,
}

/// Sorts the jobs by album, and gives each album its folder.
pub fn albums(jobs: &[Job], settings: &ExportSettings, inputs: &ProtectedFiles) -> Vec<AlbumPlan> {
    let (mut folders, mut indices) = (Folders::default(), HashMap::new());
    let mut albums: Vec<AlbumPlan> = Vec::new();
    for (index, Job { album, .. }) in jobs.iter().enumerate() {
        let album_index = *indices.entry(ptr::from_ref(*album)).or_insert(albums.len());
        if album_index == albums.len() {
            let path = match &settings.destination {
                Destination::Folder(root) => Some(folders.by_title(root, album)),
                Destination::Album(folder) => Some(folder.clone()),
                Destination::File(_) | Destination::Stdout => None,
            };
            let open = |path| AlbumFolder::open(path, &album.title, inputs, settings.force);
            albums.push(AlbumPlan {
                jobs: Vec::new(),
                folder: path.clone().map(open),
                path,
            });
        }
        albums[album_index].jobs.push(index);
    }
    albums
}

impl AlbumPlan {
    /// Every file that is asked of the album.
    pub fn planned_files(&self, batch: &[Job], settings: &ExportSettings) -> Vec<PlannedFile<'_>> {
        let mut planned_files = Vec::new();
        for &format in &settings.formats {
            let groups = match (format, &self.path) {
                (Format::Sid, None) => vec![self.jobs.clone()],
                (Format::Sid, Some(_)) => psid::groups(batch, &self.jobs),
                _ => self.jobs.iter().map(|&job| vec![job]).collect(),
            };
            for jobs in groups {
                let mix = self.planned_file(jobs, format, batch, settings);
                match &mix.target {
                    Target::File(path) if settings.stems && format.is_sound() => {
                        let stems = Stem::all_of(
                            batch[mix.jobs[0]].tune,
                            settings.encoding.span_options.length,
                        );
                        planned_files.extend(stems.map(|stem| PlannedFile {
                            stem: Some(stem),
                            target: Target::File(stem_path(path, stem)),
                            ..mix.clone()
                        }));
                    }
                    _ => planned_files.push(mix),
                }
            }
        }
        planned_files
    }

    pub fn planned_file(
        &self,
        jobs: Vec<usize>,
        format: Format,
        batch: &[Job],
        settings: &ExportSettings,
    ) -> PlannedFile<'_> {
        let stem = if jobs.len() == 1 {
            file_stem
        } else {
            part_stem
        };
        let name = format!("{}.{}", stem(&batch[jobs[0]]), format.extension());
        let target = match (&settings.destination, &self.path) {
            (Destination::File(path), _) => Target::File(path.clone()),
            (_, Some(folder)) => Target::File(folder.join(name)),
            (_, None) => Target::Stdout,
        };
        PlannedFile {
            album: self,
            jobs,
            format,
            stem: None,
            target,
        }
    }
}

/// One file that a batch makes.
#[derive(Clone)]
pub struct PlannedFile<'a> {
    pub album: &'a AlbumPlan,
    /// Indices into the batch. Only a `.sid` file has more than one.
    pub jobs: Vec<usize>,
    pub format: Format,
    pub stem: Option<Stem>,
    pub target: Target,
}

impl PlannedFile<'_> {
    pub fn members<'j>(&self, batch: &[Job<'j>]) -> Vec<Job<'j>> {
        self.jobs.iter().map(|&index| batch[index]).collect()
    }

    fn folder(&self) -> Result<Option<&AlbumFolder>, ExportError> {
        let folder = self.album.folder.as_ref().map(Result::as_ref);
        folder.transpose().map_err(Clone::clone)
    }

    /// Refuses a file that cannot be written, without running its tune.
    pub fn check(
        &self,
        batch: &[Job],
        settings: &ExportSettings,
        inputs: &ProtectedFiles,
    ) -> Result<Occupant, ExportError> {
        admit(&batch[self.jobs[0]], batch, settings)?;
        match self.folder()? {
            Some(folder) => folder.check(&self.record(batch, settings), inputs),
            None => Ok(self
                .target
                .check(inputs, settings.force)
                .map(|()| Occupant::Nothing)?),
        }
    }

    /// Gives a written file its name, and its place in the manifest.
    pub fn finish(
        &self,
        sink: OutputWriter,
        extent: Extent,
        batch: &[Job],
        settings: &ExportSettings,
    ) -> Result<FileStatus, ExportError> {
        let record = self.record(batch, settings);
        match self.folder()? {
            Some(folder) => folder.add(FileRecord { extent, ..record }, sink),
            None => Ok(self
                .target
                .finish(sink, settings.force)
                .map(|()| FileStatus::Written)?),
        }
    }

    fn record(&self, batch: &[Job], settings: &ExportSettings) -> FileRecord {
        let jobs = self.members(batch);
        let (tune, tags) = (jobs[0].tune, Tags::of(&jobs[0]));
        let name = self.target.path().and_then(|path| path.file_name());
        FileRecord {
            path: name.unwrap_or_default().display().to_string(),
            number: tags.track,
            name: tags.title,
            author: tags.author,
            part: tune.part.name.clone(),
            kind: tune.kind,
            format: self.format,
            stem: self.stem.map(Stem::name),
            variant: departures(&jobs[0]),
            extent: Extent::default(),
            provenance: Provenance::of(&jobs, self.format, settings),
            checksum: Checksum::default(),
        }
    }

    pub fn report(&self, result: Result<FileStatus, ExportError>) -> FileReport {
        FileReport {
            jobs: self.jobs.clone(),
            format: self.format,
            stem: self.stem,
            path: self.target.path().map(PathBuf::from),
            result,
            notes: Vec::new(),
            warning: None,
        }
    }
}
