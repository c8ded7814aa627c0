use proptest::collection::vec;
use proptest::prelude::*;
use sidetrack::internals::media::{Name, Program};

use super::{CODE, is_other_type, program, refusal, seeded};
use crate::common::images::{p00, prg, sys_prg};

/// `10 PRINT`
fn basic(start: u16) -> Vec<u8> {
    prg(
        start,
        &[&(start + 6).to_le_bytes()[..], b"\x0A\0\x99\0\0\0"].concat(),
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_program_comes_back_from_a_prg_and_a_p00(code in vec(any::<u8>(), 0..500), name in "[A-Z]{1,16}") {
        let file = sys_prg(&code);
        let (bare, wrapped) = (program(&file), program(&p00(name.as_bytes(), &file)));
        prop_assert_eq!((bare.address, &bare.bytes[..]), (0x0801, &file[2..]));
        prop_assert_eq!(wrapped, Program { name: Name(name.into_bytes()), ..bare });
    }

    #[test]
    fn random_bytes_are_another_type(bytes in vec(any::<u8>(), 8192), length in prop_oneof![Just(8192), 9..8192_usize]) {
        prop_assert!(is_other_type(&bytes[..length]));
    }

    #[test]
    fn text_is_another_type(text in "\\PC{1,300}") {
        prop_assert!(is_other_type(text.as_bytes()));
        prop_assert!(is_other_type(&encoding_rs::WINDOWS_1252.encode(&text).0));
    }
}

#[test]
fn programs_open_with_no_sys_line_and_at_any_address() {
    for address in [0x02A7, 0x0801, 0x1000, 0x4321, 0xC000] {
        assert_eq!(program(&prg(address, CODE)).address, address);
    }
    assert_eq!(program(&basic(0x0801)).address, 0x0801);
    let early = [&[0; 0x41], &sys_prg(&[])[2..]].concat();
    assert_eq!(program(&prg(0x07C0, &early)).address, 0x07C0);
}

#[test]
fn a_picture_is_another_type_whatever_its_pixels() {
    assert!(is_other_type(&[b"BM", CODE].concat()));
}

#[test]
fn a_program_too_short_or_too_long_says_so() {
    for length in 2..11 {
        assert!(
            refusal(&sys_prg(CODE)[..length]).contains("cut short"),
            "{length}"
        );
    }
    assert!(refusal(&sys_prg(&[0; 0x1_0000])).contains("too long"));
}

#[test]
fn petscii_names_read_as_in_a_directory_and_stay_text() {
    for (petscii, text) in [
        (&b"SKATE OR DIE!"[..], "SKATE OR DIE!"),
        (b"\xD7ORLD \xC7AMES", "World Games"),
        (b"From a PC", "From a PC"),
        (b"\x5C5 \x5E\x5F\xFF", "£5 ↑←π"),
        (b"\x93\x1B[2J\x0D\x9BA\x7F", "[2JA▒"),
    ] {
        assert_eq!(Name(petscii.to_vec()).to_string(), text);
    }
}
