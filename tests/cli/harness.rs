//! Runs the binary in a scratch folder, and reads back what it wrote.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Psid, shared_tune, sid_writes};

pub const BINARY: &str = env!("CARGO_BIN_EXE_sidetrack");
pub const JAM: u8 = 0x02;

/// 440 Hz on a PAL machine.
pub const A4: u16 = 7493;

/// A tone that is released on the 25th call of play, and dies away over 300 ms.
pub fn beep() -> Psid {
    let mut psid = Psid::tone(A4);
    psid.init.extend(sid_writes(&[(6, 0xF8)]));
    psid.play = on_call(25, &sid_writes(&[(4, 0x20)]));
    psid
}

/// A play routine that runs `code` from its `call`-th call on. It counts at $11F0.
pub fn on_call(call: u8, code: &[u8]) -> Vec<u8> {
    let mut play = vec![
        0xAD,
        0xF0,
        0x11, // LDA count
        0xC9,
        call - 1, // CMP #call-1
        0xB0,
        0x04, // BCS code
        0xEE,
        0xF0,
        0x11, // INC count
        0x60, // RTS
    ];
    play.extend(code);
    play.push(0x60);
    play.resize(0xF1, 0);
    play
}

pub fn album(subtunes: u16) -> Psid {
    Psid { subtunes, ..beep() }
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `tune.sid`.
    pub fn with(psid: &Psid) -> Self {
        let scratch = Self::new();
        scratch.add("tune.sid", psid);
        scratch
    }

    /// A folder that holds tunes of the test material, under their own file names.
    pub fn with_shared(tunes: &[&str]) -> Self {
        let scratch = Self::new();
        for tune in tunes.iter().map(|tune| shared_tune(tune)) {
            fs::copy(&tune, scratch.0.path().join(tune.file_name().unwrap())).unwrap();
        }
        scratch
    }

    pub fn add(&self, name: &str, psid: &Psid) {
        psid.save(self.0.path(), name);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The variables that keep the binary out of the real user's folders.
    pub fn user_folders(&self) -> [(&'static str, PathBuf); 3] {
        [
            ("XDG_DATA_HOME", "data"),
            ("XDG_CONFIG_HOME", "config"),
            ("XDG_CACHE_HOME", "cache"),
        ]
        .map(|(name, folder)| (name, self.path(folder)))
    }

    /// The binary, with arguments split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace());
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("HVSC_BASE");
        command.envs(self.user_folders());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Run {
        Run::of(self.command(arguments).output().unwrap(), status)
    }

    #[track_caller]
    pub fn list(&self, arguments: &str) -> Vec<Value> {
        serde_json::from_slice(&self.run(&format!("list --json {arguments}"), 0).stdout).unwrap()
    }

    #[track_caller]
    pub fn wav(&self, arguments: &str) -> Wav {
        Wav::parse(&self.run(&format!("export -o - {arguments}"), 0).stdout)
    }

    /// Rows of tick, cycle, chip, register and value.
    #[track_caller]
    pub fn log(&self, arguments: &str) -> Vec<[u64; 5]> {
        let text = self
            .run(&format!("export -o - --format log {arguments}"), 0)
            .text();
        let mut lines = text.lines();
        assert_eq!(lines.next(), Some("tick\tcycle\tchip\tregister\tvalue"));
        let row = |line: &str| {
            line.split('\t')
                .map(|field| field.parse().unwrap())
                .collect::<Vec<u64>>()
        };
        lines.map(|line| row(line).try_into().unwrap()).collect()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Every file but the tunes, playlists and manifests, hidden ones included, in order.
    pub fn outputs(&self) -> Vec<String> {
        let mut files = Vec::new();
        collect_files(self.0.path(), "", &mut files);
        files.retain(|file| {
            ![".sid", ".m3u8", "/album.json"]
                .iter()
                .any(|end| file.ends_with(end))
        });
        files.retain(|file| !file.starts_with("cache/"));
        files.sort();
        files
    }
}

fn collect_files(folder: &Path, prefix: &str, files: &mut Vec<String>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type().unwrap().is_dir() {
            collect_files(&entry.path(), &format!("{name}/"), files);
        } else {
            files.push(name);
        }
    }
}

pub struct Run {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn of(output: Output, status: i32) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{stderr}");
        Self {
            stdout: output.stdout,
            stderr,
        }
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.stdout.clone()).unwrap()
    }

    #[track_caller]
    pub fn says(&self, pieces: &[&str]) -> &Self {
        for piece in pieces {
            assert!(
                self.stderr.contains(piece),
                "no {piece:?} in {:?}",
                self.stderr
            );
        }
        self
    }

    #[track_caller]
    pub fn in_one_line(&self) {
        assert_eq!(self.stderr.lines().count(), 1, "{}", self.stderr);
    }
}

pub struct Wav {
    pub spec: hound::WavSpec,
    pub samples: Vec<i16>,
}

impl Wav {
    pub fn parse(bytes: &[u8]) -> Self {
        let reader = hound::WavReader::new(bytes).unwrap();
        let spec = reader.spec();
        Self {
            spec,
            samples: reader.into_samples().map(Result::unwrap).collect(),
        }
    }

    fn samples_per_second(&self) -> f64 {
        f64::from(self.spec.sample_rate * u32::from(self.spec.channels))
    }

    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / self.samples_per_second()
    }

    fn between(&self, from: f64, to: f64) -> &[i16] {
        let index = |time: f64| (time * self.samples_per_second()) as usize;
        &self.samples[index(from)..index(to).min(self.samples.len())]
    }

    /// The highest level between two times, in dBFS.
    pub fn peak(&self, from: f64, to: f64) -> f64 {
        let peak = self
            .between(from, to)
            .iter()
            .map(|sample| sample.unsigned_abs())
            .max();
        20.0 * (f64::from(peak.unwrap()) / 32768.0).log10()
    }

    /// The cycles of a plain tone between two times.
    pub fn cycles(&self, from: f64, to: f64) -> usize {
        let samples = self.between(from, to);
        let margin = samples.iter().max().unwrap() / 3;
        let mut sides: Vec<bool> = (samples.iter())
            .filter(|sample| sample.saturating_abs() > margin)
            .map(|sample| sample.is_positive())
            .collect();
        sides.dedup();
        sides.len() / 2
    }
}
