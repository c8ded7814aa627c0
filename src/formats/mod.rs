//! Parsers from bytes to files. They know nothing of the machine.

pub mod archive;
pub mod cartridge;
mod code;
pub mod disk;
mod fields;
pub mod hvsc;
pub mod listing;
pub mod placing;
pub mod prg;
pub mod psid;
pub mod t64;
pub mod tap;
pub mod vsf;

use std::path::Path;

use crate::media::{Cartridge, Program, Snapshot, Volume};
use psid::SidFile;

#[derive(Clone)]
pub enum Content {
    Sid(SidFile),
    Program(Program),
    Volume(Volume),
    Cartridge(Cartridge),
    Snapshot(Box<Snapshot>),
}

/// What is wrong with a file whose type is known.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error(transparent)]
    Sid(#[from] psid::SidError),
    #[error(transparent)]
    Program(#[from] prg::PrgError),
    #[error(transparent)]
    Listing(#[from] listing::ListingError),
    #[error(transparent)]
    Disk(#[from] disk::DiskError),
    #[error(transparent)]
    Tape(#[from] t64::CutTape),
    #[error(transparent)]
    Tap(#[from] tap::TapError),
    #[error(transparent)]
    Cartridge(#[from] cartridge::CartridgeError),
    #[error(transparent)]
    Snapshot(#[from] vsf::SnapshotError),
    #[error("this is {0}, which Sidetrack cannot open")]
    Unsupported(&'static str),
}

/// Tells the type from the bytes, surest signs first. `None` if it is none of ours.
/// `path` only helps to word a refusal.
pub fn parse(bytes: &[u8], path: &Path) -> Result<Option<Content>, FormatError> {
    let is_named = |extension| {
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case(extension))
    };
    Ok(Some(if psid::is_sid(bytes) {
        Content::Sid(SidFile::parse(bytes)?)
    } else if bytes.starts_with(disk::g64::SIGNATURE) {
        Content::Volume(disk::g64::parse(bytes)?)
    } else if bytes.starts_with(vsf::SIGNATURE) {
        Content::Snapshot(Box::new(vsf::parse(bytes)?))
    } else if bytes.starts_with(prg::P00_SIGNATURE) {
        Content::Program(prg::parse_p00(bytes)?)
    } else if bytes.starts_with(tap::SIGNATURE) {
        Content::Volume(tap::parse(bytes)?)
    } else if t64::is_t64(bytes) {
        Content::Volume(t64::parse(bytes)?)
    } else if let Some(cartridge) = cartridge::parse_crt(bytes) {
        Content::Cartridge(cartridge?)
    } else if let Some(format) = unsupported(bytes) {
        return Err(FormatError::Unsupported(format));
    } else if let Some(program) = listing::parse(bytes) {
        Content::Program(program?)
    } else if let Some(volume) = disk::parse(bytes) {
        Content::Volume(volume)
    } else if let Some(error) = disk::wrong_size(bytes).or_else(|| disk::cut_early(bytes, false)) {
        return Err(error.into());
    } else if let Some(cartridge) = cartridge::parse_dump(bytes) {
        Content::Cartridge(cartridge?)
    } else if let Some(program) = prg::parse(bytes) {
        Content::Program(program?)
    } else if let Some(error) = disk::cut_early(bytes, is_named("d64")) {
        return Err(error.into());
    } else if is_named("prg") {
        Content::Program(prg::parse_bare(bytes).ok_or_else(|| prg::refusal(bytes))?)
    } else {
        return Ok(None);
    }))
}

/// Whether a file that cannot be read is a game, to go by its extension.
pub fn is_game_name(path: &Path) -> bool {
    const EXTENSIONS: [&str; 14] = [
        "bas", "bin", "crt", "d64", "d71", "d81", "g64", "p00", "prg", "sid", "t64", "tap", "vsf",
        "zip",
    ];
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn unsupported(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: &[(&[u8], &str)] = &[
        (b"7z\xBC\xAF\x27\x1C", "a .7z archive (unpack it first)"),
        (b"Rar!\x1A\x07", "a .rar archive (unpack it first)"),
        (b"C16-TAPE-RAW", "a TAP recording of a Plus/4's tape"),
        (b"GCR-1571", "a G71 disk image"),
        (b"P64-1541", "a P64 disk image"),
        (b"MNIB-1541-RAW", "a NIB disk image"),
        (b"C\x15\x41\x64", "an X64 disk image"),
    ];
    // An 8050's or 8250's header, on track 39, links to track 38 and names DOS version C.
    let is_pet_disk =
        matches!(bytes.len(), 533_248 | 1_066_496) && bytes[0x4_4E00..].starts_with(b"\x26\0C");
    let signed = SIGNATURES
        .iter()
        .find(|(signature, _)| bytes.starts_with(signature));
    signed
        .map(|(_, format)| *format)
        .or(is_pet_disk.then_some("a PET's D80 or D82 disk image"))
        .or(is_mus(bytes).then_some("a .mus score for Compute!'s Sidplayer"))
}

/// After a load address come the lengths of three voices, each of which ends in a halt command.
fn is_mus(bytes: &[u8]) -> bool {
    const HALT: &[u8] = b"\x01\x4F";
    let mut end = 8;
    [2, 4, 6].into_iter().all(|at| {
        let length = fields::word(bytes, at).map_or(0, usize::from);
        end += length;
        length >= HALT.len() && bytes.get(..end).is_some_and(|voice| voice.ends_with(HALT))
    })
}
