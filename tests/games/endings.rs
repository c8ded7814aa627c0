use sidetrack::internals::analysis::{Ending, measure, measure_both, soundcheck};
use sidetrack::internals::listen::Silence;
use sidetrack::internals::time::Standard;
use sidetrack::{Cancelled, Control, Endings, PlayError};

use crate::album_of;
use crate::common::{Psid, RTS, shared_tune, sid_writes};

const PAL_FRAME: f64 = 1.0 / 50.124_54;

fn ending(psid: &Psid) -> Ending {
    let folder = tempfile::tempdir().unwrap();
    measure(
        &album_of(&[psid.save(folder.path(), "tune.sid")]).tunes[0],
        Standard::Pal,
        &Control::default(),
    )
    .unwrap()
}

/// Counts calls in $FB, modulo 256, and runs `code` on call number `call`.
fn on_call(call: u8, code: &[u8]) -> Vec<u8> {
    [&[0xA5, 0xFB, 0xC9, call, 0xD0, code.len() as u8], code].concat()
}

fn tone_with(release: u8, play: &[Vec<u8>]) -> Psid {
    let init = [
        sid_writes(&[(24, 15), (1, 0x20), (6, 0xF0 | release), (4, 0x21)]),
        vec![0xA9, 0, 0x85, 0xFB],
    ]
    .concat();
    Psid::new(
        &init,
        &[vec![0xE6, 0xFB], play.concat(), vec![RTS]].concat(),
    )
}

#[test]
fn a_tune_that_ends_keeps_its_whole_release() {
    // The data sheet gives release 9 as 750 ms.
    let Ending::Ends { length } = ending(&tone_with(9, &[on_call(51, &sid_writes(&[(4, 0x20)]))]))
    else {
        panic!()
    };
    assert!(
        (length.0 - 50.0 * PAL_FRAME - 0.75).abs() < 0.06,
        "{length:?}"
    );
}

#[test]
fn a_free_running_pulse_sweep_does_not_hide_the_loop() {
    // Counts 255 calls, against the melody's 256.
    let sweep = vec![
        0xE6, 0xFC, 0xD0, 0x02, 0xE6, 0xFC, 0xA5, 0xFC, 0x8D, 0x02, 0xD4,
    ];
    let melody = [
        sweep,
        on_call(10, &sid_writes(&[(1, 0x30)])),
        on_call(200, &sid_writes(&[(1, 0x20)])),
    ];
    let Ending::Loops { intro, period } = ending(&tone_with(0, &melody)) else {
        panic!()
    };
    assert!(
        intro.0 < 0.1 && (period.0 - 256.0 * PAL_FRAME).abs() < 0.001,
        "{intro:?} {period:?}"
    );
}

/// Counts rounds of 256 calls in $FC, and runs `code` on each call of round number `round`.
fn in_round(round: u8, code: &[u8]) -> Vec<u8> {
    [&[0xA5, 0xFC, 0xC9, round, 0xD0, code.len() as u8], code].concat()
}

fn two_notes_and(more: &[Vec<u8>]) -> Psid {
    let melody = [
        on_call(0, &[0xE6, 0xFC]),
        on_call(10, &sid_writes(&[(1, 0x30)])),
        on_call(200, &sid_writes(&[(1, 0x20)])),
    ];
    let mut psid = tone_with(0, &[&melody, more].concat());
    psid.init = [vec![0xA9, 0, 0x85, 0xFC], psid.init].concat();
    psid
}

fn second_voice(call: u8) -> Vec<u8> {
    [
        on_call(call, &sid_writes(&[(13, 0xF0), (11, 0x21)])),
        on_call(call + 5, &sid_writes(&[(11, 0x20), (8, 0x40)])),
    ]
    .concat()
}

#[test]
fn a_late_first_note_that_finds_another_pitch_is_no_intro() {
    let Ending::Loops { intro, period } = ending(&two_notes_and(&[second_voice(180)])) else {
        panic!()
    };
    assert!(
        intro.0 < 0.1 && (period.0 - 256.0 * PAL_FRAME).abs() < 0.001,
        "{intro:?} {period:?}"
    );
}

#[test]
fn notes_of_the_first_pass_alone_are_an_intro() {
    let flourish = [(120, 0x50), (150, 0x60), (180, 0x70)]
        .map(|(call, pitch)| on_call(call, &sid_writes(&[(1, pitch)])));
    let Ending::Loops { intro, .. } = ending(&two_notes_and(&[in_round(0, &flourish.concat())]))
    else {
        panic!()
    };
    assert!((intro.0 - 180.0 * PAL_FRAME).abs() < 0.1, "{intro:?}");
}

#[test]
fn a_loop_that_fades_out_by_volume_ends() {
    let steps = [(28, 12), (30, 8), (32, 4), (34, 0)]
        .map(|(round, volume)| in_round(round, &sid_writes(&[(24, volume)])));
    let found = ending(&two_notes_and(&steps));
    assert!(
        matches!(found, Ending::Ends { length } if (length.0 - 34.0 * 256.0 * PAL_FRAME).abs() < 0.1),
        "{found:?}"
    );
}

/// Sets the pitch from a table, once in 64 calls: `passes` times the same 24 notes, and then round again.
fn song(passes: u8, more: &[u8]) -> Psid {
    let [low, high] = 0x1160u16.to_le_bytes();
    #[rustfmt::skip]
    let next_note = [
        0xA5, 0xFB, 0x29, 63, 0xD0, 17,  // LDA $FB, AND #63, BNE past
        0xA6, 0xFD, 0xBD, low, high, 0x8D, 0x01, 0xD4,  // LDX $FD, LDA table,X, STA $D401
        0xE8, 0xE0, 24 * passes, 0xD0, 2, 0xA2, 0, 0x86, 0xFD,  // INX, CPX #, BNE, LDX #0, STX $FD
    ];
    let mut psid = tone_with(0, &[next_note.to_vec(), more.to_vec()]);
    psid.init = [vec![0xA9, 0, 0x85, 0xFD], psid.init].concat();
    psid.play.resize(0x60, RTS);
    let notes = (0..24).map(|note| 0x10 + note * 7 % 24 * 8);
    psid.play
        .extend(notes.cycle().take(24 * usize::from(passes)));
    psid
}

#[test]
fn a_song_whose_data_has_the_music_twice_lasts_for_both() {
    for passes in [1, 2] {
        let expected = f64::from(passes) * 24.0 * 64.0 * PAL_FRAME;
        let found = ending(&song(passes, &[]));
        assert!(
            matches!(found, Ending::Loops { period, .. } if (period.0 - expected).abs() < 0.001),
            "{found:?}"
        );
    }
}

#[test]
fn a_voice_that_plays_samples_does_not_hide_the_loop() {
    // LDX #100, then for each: LDA $FE, EOR #8, STA $FE, STA $D412, DEX, BNE
    let sample = [
        0xA2, 100, 0xA5, 0xFE, 0x49, 8, 0x85, 0xFE, 0x8D, 0x12, 0xD4, 0xCA, 0xD0, 0xF4,
    ];
    let found = ending(&song(4, &sample));
    let expected = 4.0 * 24.0 * 64.0 * PAL_FRAME;
    assert!(
        matches!(found, Ending::Loops { period, .. } if (period.0 - expected).abs() < 0.001),
        "{found:?}"
    );
}

#[test]
fn a_tune_that_starts_again_after_a_silence_ends() {
    let play = [
        on_call(1, &sid_writes(&[(4, 0x21)])),
        on_call(101, &sid_writes(&[(4, 0x20)])),
    ];
    let Ending::Ends { length } = ending(&tone_with(0, &play)) else {
        panic!()
    };
    assert!((length.0 - 100.0 * PAL_FRAME).abs() < 0.08, "{length:?}");
}

#[test]
fn a_songs_closing_rest_counts_in_its_length_but_is_not_written() {
    for (rounds_of_rest, is_counted) in [(1, true), (3, false)] {
        let (rest, again) = (sid_writes(&[(4, 0x20)]), sid_writes(&[(4, 0x21)]));
        let from_the_top = [again, vec![0xA9, 0, 0x85, 0xFC]].concat();
        let turns = [
            in_round(6, &rest),
            in_round(6 + rounds_of_rest, &from_the_top),
        ];
        let folder = tempfile::tempdir().unwrap();
        let album = album_of(&[two_notes_and(&turns).save(folder.path(), "tune.sid")]);
        let found = Endings::measure(&album.tunes[0], Standard::Pal, &Control::default()).unwrap();
        let rounds = |ending: Ending| ending.seconds().unwrap().0 / (256.0 * PAL_FRAME);
        let played = 6 + u8::from(is_counted) * rounds_of_rest;
        assert!(
            (rounds(found.played) - f64::from(played)).abs() < 0.04,
            "{found:?}"
        );
        assert!((rounds(found.written) - 6.0).abs() < 0.04, "{found:?}");
    }
}

#[test]
fn a_playsid_sample_is_refused_but_only_in_a_file_for_playsid() {
    const FOR_PLAYSID: u16 = 2;
    let measured = |flags, value| {
        let mut psid = tone_with(0, &[on_call(51, &sid_writes(&[(0x1D, value)]))]);
        psid.flags = flags;
        let folder = tempfile::tempdir().unwrap();
        let album = album_of(&[psid.save(folder.path(), "tune.sid")]);
        measure(&album.tunes[0], Standard::Pal, &Control::default())
            .map_err(|fault| fault.to_string())
    };
    let refusal = measured(FOR_PLAYSID, 0xFF).unwrap_err();
    assert!(refusal.contains("$D41D after 0:01.0"), "{refusal}");
    assert!(measured(FOR_PLAYSID, 0xFD).is_ok() && measured(0, 0xFF).is_ok());
}

#[test]
fn measuring_and_checking_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let album = album_of(&[two_notes_and(&[]).save(folder.path(), "tune.sid")]);
    let (tune, control) = (&album.tunes[0], Control::default());
    control.cancel();
    let cancelled = Err(PlayError::Cancelled(Cancelled));
    assert_eq!(measure(tune, Standard::Pal, &control), cancelled);
    assert_eq!(measure_both(tune, &control), [cancelled.clone(), cancelled]);
    assert_eq!(soundcheck(tune, None, &control), Err(Cancelled));
}

#[test]
fn silence_has_a_cause() {
    let silence = |writes: &[(u8, u8)]| ending(&Psid::new(&sid_writes(writes), &[]));
    assert_eq!(silence(&[]), Ending::Silent(Silence::NoWrites));
    assert_eq!(
        silence(&[(1, 0x20), (4, 0x20)]),
        Ending::Silent(Silence::NoNote)
    );
    assert_eq!(
        silence(&[(24, 0), (1, 0x20), (6, 0xF0), (4, 0x21)]),
        Ending::Silent(Silence::NoVolume)
    );
    assert_eq!(
        silence(&[(24, 15), (6, 0xF0), (4, 0x21)]),
        Ending::Silent(Silence::NoTone)
    );
}

#[test]
#[ignore = "needs HVSC's Myth.sid"]
fn shared_myth_dies_away_and_so_is_not_faded() {
    let album = album_of(&[shared_tune("MUSICIANS/T/Tel_Jeroen/Myth.sid")]);
    let ending = measure(&album.tunes[0], Standard::Pal, &Control::default()).unwrap();
    assert!(
        matches!(ending, Ending::Ends { length } if (260.0..272.0).contains(&length.0)),
        "{ending:?}"
    );
}
