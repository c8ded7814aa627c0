//! Whatever is done to an image, its parser answers, and in proportion.

use std::path::Path;
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sidetrack::internals::formats::archive::{Allowance, Archive, gunzip};
use sidetrack::internals::formats::{self, Content};

use super::{CODE, seeded};
use crate::common::images::*;

/// Each with the offset of the fields that steer its parser.
static IMAGES: LazyLock<Vec<(Vec<u8>, usize)>> = LazyLock::new(|| {
    let program = sys_prg(&CODE.repeat(60));
    let files: [(&[u8], &[u8]); 2] = [(b"ONE", &program), (b"TWO", &program)];
    let (disk, rom) = (D64::of(b"DISK", &files), cbm80_rom(CODE));
    vec![
        (disk.bytes.clone(), D64::offset(18, 1)),
        (disk.with_errors(&[]), 0),
        (disk.g64(), 8),
        (t64(b"TAPE", &files), 32),
        (p00(b"ONE", &program), 8),
        (program.clone(), 0),
        (
            crt("", 32, LINES_8K, &[(0, 0x8000, &rom), (1, 0xA000, &rom)]),
            16,
        ),
        (ultimax_rom(CODE), 0x1FC0),
        (Vsf::default().bytes(), 37),
        (
            Vsf {
                cartridge: Some(rom),
                ..Vsf::default()
            }
            .bytes(),
            65_720,
        ),
    ]
});

fn damaged(image: &[u8], fields: usize, pokes: &[(usize, u8)], cut: Option<Index>) -> Vec<u8> {
    let mut bytes = image.to_vec();
    for &(at, value) in pokes {
        bytes[(fields + at) % image.len()] = value;
    }
    bytes.truncate(cut.map_or(image.len(), |cut| cut.index(image.len())));
    bytes
}

fn pokes() -> impl Strategy<Value = Vec<(usize, u8)>> {
    vec(
        (
            0..100_usize,
            prop_oneof![Just(0), Just(0xFF), 0..20_u8, any::<u8>()],
        ),
        0..8,
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_image_gives_sound_data_or_one_line(which: Index, pokes in pokes(), cut: Option<Index>) {
        let (image, fields) = which.get(&IMAGES);
        let bytes = damaged(image, *fields, &pokes, cut);
        match formats::parse(&bytes, Path::new("file.d64")) {
            Ok(Some(Content::Program(program))) => prop_assert!(usize::from(program.address) + program.bytes.len() <= 0x1_0000),
            Ok(Some(Content::Cartridge(cartridge))) => prop_assert!((1..=128).contains(&cartridge.banks.len())),
            Ok(Some(Content::Volume(volume))) => {
                let total: usize = volume.files.iter().flat_map(|file| &file.bytes).map(|bytes| bytes.len()).sum();
                prop_assert!(total <= 4 * bytes.len());
            }
            Ok(_) => {}
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }

    #[test]
    fn a_gzip_file_gives_its_own_bytes_or_none(pokes in pokes(), cut: Option<Index>, most in 0..4000_u64) {
        let program = sys_prg(&CODE.repeat(60));
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        std::io::Write::write_all(&mut encoder, &program).unwrap();
        let packed = encoder.finish().unwrap();
        let fitting = (program.len() as u64 <= most).then_some(&program);
        prop_assert_eq!(gunzip(&packed, most).unwrap(), fitting.cloned());
        if let Ok(Some(bytes)) = gunzip(&damaged(&packed, 0, &pokes, cut), most) {
            prop_assert!(bytes.is_empty() || Some(&bytes) == fitting);
        }
    }

    #[test]
    fn a_damaged_zip_never_gives_other_bytes(fields in 0..200_usize, pokes in pokes(), cut: Option<Index>) {
        let program = sys_prg(CODE);
        let bytes = damaged(&zip(&[("a/game.prg", &program)]), fields, &pokes, cut);
        if let Ok(mut archive) = Archive::open(&bytes, &mut Allowance::default()) {
            for member in archive.members().unwrap_or_default() {
                prop_assert!(member.path.is_relative());
                prop_assert!(archive.expand(&member).map_or(true, |bytes| bytes == program || bytes.is_empty()));
            }
        }
    }
}
