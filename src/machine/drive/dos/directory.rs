//! File names as a drive matches them, and the directory as a BASIC program.

use crate::media::{FileKind, Name, Volume};

const NAME_LENGTH: usize = 16;
const PADDING: u8 = 0xA0;
const BLOCK: usize = 254;

/// A request without the drive number before it, or the type and mode after.
pub fn pattern(request: &[u8]) -> &[u8] {
    let name = request
        .splitn(2, |&byte| byte == b':')
        .last()
        .unwrap_or(request);
    let mut pieces = name.split(|&byte| matches!(byte, b',' | PADDING));
    let name = pieces.next().unwrap_or(name);
    &name[..name.len().min(NAME_LENGTH)]
}

/// `?` stands for any character, and `*` for all the rest.
pub fn matches(pattern: &[u8], name: &Name) -> bool {
    let mut name = name.0.iter().take_while(|&&byte| byte != PADDING);
    for &wanted in pattern {
        match (wanted, name.next()) {
            (b'*', _) => return true,
            (_, Some(&found)) if wanted == found || wanted == b'?' => {}
            _ => return false,
        }
    }
    name.next().is_none()
}

pub fn listing(volume: &Volume, pattern: &[u8]) -> Vec<u8> {
    let mut program = vec![0x01, 0x04];
    let mut line = |number: usize, pieces: &[&[u8]]| {
        program.extend([1, 1]);
        program.extend((number as u16).to_le_bytes());
        program.extend(pieces.concat());
        program.push(0);
    };
    let spaces = |count: usize| vec![b' '; count];
    let padding = |name: &Name| spaces(NAME_LENGTH.saturating_sub(name.0.len()));
    let id = volume.disk.as_ref().map_or(*b"00", |disk| disk.id);
    line(
        0,
        &[
            b"\x12\"",
            &volume.name.0,
            &padding(&volume.name),
            b"\" ",
            &id,
            b" 2A",
        ],
    );
    for file in volume
        .files
        .iter()
        .filter(|file| matches(pattern, &file.name))
    {
        let blocks = file
            .bytes
            .as_ref()
            .map_or(0, |bytes| bytes.len().div_ceil(BLOCK));
        let digits = blocks.to_string().len().min(3);
        let kind = match file.kind {
            FileKind::Deleted => b" DEL",
            FileKind::Sequential => b" SEQ",
            FileKind::Program => b" PRG",
            FileKind::User => b" USR",
            FileKind::Relative => b" REL",
            FileKind::Other => b" ???",
        };
        // Every entry is 32 bytes long, and programs count on it.
        let (before, after) = (spaces(4 - digits), spaces(digits + 1));
        line(
            blocks,
            &[
                &before,
                b"\"",
                &file.name.0,
                b"\"",
                &padding(&file.name),
                kind,
                &after,
            ],
        );
    }
    line(0, &[b"BLOCKS FREE.", &spaces(13)]);
    program.extend([0, 0]);
    program
}
