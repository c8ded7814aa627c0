//! The real engine, with the test in the device's place.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use sidetrack::internals::album::Tune;
use sidetrack::internals::analysis::Span;
use sidetrack::internals::audio::{Mutes, Output};
use sidetrack::internals::hardware::Rendition;
use sidetrack::internals::player::{
    Connection, DeviceError, EngineHandle, PlaybackId, PlayerCommand, PlayerEvent, PlayerVolume,
    Playhead, Preferences, RingReader,
};
use sidetrack::internals::time::{SampleRate, Seconds, Standard};

use crate::common::Psid;
use crate::harness::tune_of;

const RATE: SampleRate = SampleRate(44_100);
const TIMEOUT: Duration = Duration::from_secs(30);

struct Rig {
    player: EngineHandle,
    events: Receiver<PlayerEvent>,
    taps: Receiver<RingReader>,
}

impl Rig {
    fn playing(tune: &Tune, length: f64, has_device: bool) -> Self {
        let (report, events) = mpsc::channel();
        let (plug, taps) = mpsc::channel();
        let connect = move |reader| {
            let connected = has_device && plug.send(reader).is_ok();
            connected
                .then(|| Connection {
                    rate: RATE,
                    handle: Box::new(()),
                })
                .ok_or(DeviceError::Absent)
        };
        let player = EngineHandle::start(connect, move |event| drop(report.send(event))).unwrap();
        let mut request = Preferences::default().request(PlaybackId(0), tune);
        request.span = Some(Span {
            length: Seconds(length),
            fade: Seconds(0.0),
        });
        player.send(PlayerCommand::Play(Box::new(request)));
        Self {
            player,
            events,
            taps,
        }
    }

    fn reader(&self) -> RingReader {
        self.taps.recv_timeout(TIMEOUT).unwrap()
    }

    fn wait_for<T>(&self, wanted: impl Fn(PlayerEvent) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.events.recv_timeout(TIMEOUT).unwrap())
            .find_map(wanted)
            .unwrap()
    }

    fn moments(&self) -> Vec<Playhead> {
        let heard = |event| match event {
            PlayerEvent::Heard(_, playhead) => Some(playhead),
            _ => None,
        };
        self.events.try_iter().filter_map(heard).collect()
    }
}

/// The left channel's next samples, leaving out any time when nothing plays.
fn listen(reader: &mut RingReader, seconds: f64) -> Vec<f32> {
    let mut naps = 0..TIMEOUT.as_millis();
    let next = || loop {
        if let Some([left, _]) = reader.pull() {
            return left;
        }
        naps.next().expect("the sound stopped");
        thread::sleep(Duration::from_millis(1));
    };
    std::iter::repeat_with(next)
        .take(RATE.frames(Seconds(seconds)).0 as usize)
        .collect()
}

/// A sawtooth whose pitch rises every frame.
fn siren() -> Tune {
    // INC $02, LDA $02, STA $D401
    let play = vec![0xE6, 0x02, 0xA5, 0x02, 0x8D, 0x01, 0xD4];
    tune_of(&Psid {
        play,
        ..Psid::tone(0x2000)
    })
}

fn rendered(tune: &Tune, seconds: f64) -> Vec<f32> {
    let output = Output {
        rate: RATE,
        mono: false,
        mutes: Mutes::default(),
        ..Output::default()
    };
    let mut samples = vec![0.0; RATE.frames(Seconds(seconds)).0 as usize];
    tune.stream(tune.own_rendition(), output)
        .unwrap()
        .read(&mut samples)
        .unwrap();
    samples
}

#[test]
fn the_device_gets_the_rendered_samples_and_no_more() {
    let rig = Rig::playing(&siren(), 0.5, true);
    let mut reader = rig.reader();
    assert!(listen(&mut reader, 0.5) == rendered(&siren(), 0.5));
    rig.wait_for(|event| matches!(event, PlayerEvent::Finished(_)).then_some(()));
    assert_eq!(reader.pull(), None);
}

#[test]
fn a_pause_is_heard_within_50_ms_and_ends_on_silence() {
    let rig = Rig::playing(&siren(), 60.0, true);
    let mut reader = rig.reader();
    listen(&mut reader, 0.2);
    rig.player.send(PlayerCommand::Pause(true));
    let rest: Vec<_> = std::iter::from_fn(|| reader.pull()).collect();
    assert!(rest.len() < 2205, "{} frames", rest.len());
    assert!(rest.last().unwrap()[0].abs() < 1e-6);
}

#[test]
fn mute_and_volume_are_complete_within_55_ms() {
    let all = (0..4).fold(Mutes::default(), |mutes, voice| mutes.with(voice, true));
    let off = PlayerVolume::default().changed_by(-100);
    for command in [PlayerCommand::Mute(all), PlayerCommand::Volume(off)] {
        let rig = Rig::playing(&siren(), 60.0, true);
        let mut reader = rig.reader();
        let peak = |samples: Vec<f32>| samples.iter().fold(0.0, |peak, it| it.abs().max(peak));
        let loud = peak(listen(&mut reader, 0.5));
        rig.player.send(command);
        listen(&mut reader, 0.055);
        assert!(peak(listen(&mut reader, 0.05)) < loud / 10.0);
    }
}

#[test]
fn seeking_back_sounds_like_playing_straight_there() {
    let rig = Rig::playing(&siren(), 1.0, true);
    let mut reader = rig.reader();
    listen(&mut reader, 0.5);
    rig.player.send(PlayerCommand::SeekBy(Seconds(-5.0)));
    let mut heard = listen(&mut reader, 1.0);
    heard.extend(std::iter::from_fn(|| reader.pull()).map(|[left, _]| left));
    let straight = rendered(&siren(), 1.0);
    assert!(heard.ends_with(&straight[4410..]));
}

#[test]
fn a_change_of_machine_keeps_the_tick_and_moves_the_time() {
    let rig = Rig::playing(&siren(), 60.0, true);
    let mut reader = rig.reader();
    listen(&mut reader, 3.0);
    let ntsc = Rendition {
        standard: Standard::Ntsc,
        pitch: Standard::Ntsc,
        model: None,
    };
    rig.player.send(PlayerCommand::Render(ntsc));
    listen(&mut reader, 1.0);
    let moments = rig.moments();
    let steps = || moments.iter().zip(&moments[1..]);
    assert!(steps().all(|(before, after)| (1..=3).contains(&(after.tick - before.tick).0)));
    let (before, after) = steps()
        .find(|(_, after)| after.standard == Standard::Ntsc)
        .unwrap();
    let ratio = after.time.0 / before.time.0;
    assert!((ratio - 50.125 / 59.826).abs() < 0.03, "{ratio}");
}

#[test]
fn with_no_device_a_tune_runs_its_course_after_one_notice() {
    let rig = Rig::playing(&siren(), 0.1, false);
    assert!(matches!(
        rig.wait_for(Some),
        PlayerEvent::DeviceLost(DeviceError::Absent)
    ));
    let last = rig.wait_for(|event| (!matches!(event, PlayerEvent::Heard(..))).then_some(event));
    assert!(matches!(last, PlayerEvent::Finished(_)));
}

#[test]
fn a_device_that_stalls_after_an_error_has_failed() {
    let rig = Rig::playing(&siren(), 60.0, true);
    let reader = rig.reader();
    reader.failure_flag().doubt();
    rig.wait_for(|event| {
        matches!(event, PlayerEvent::DeviceLost(DeviceError::Failed)).then_some(())
    });
}

#[test]
fn an_idle_device_is_closed_and_playing_opens_it() {
    struct Handle(mpsc::Sender<&'static str>);
    impl Drop for Handle {
        fn drop(&mut self) {
            self.0.send("closed").ok();
        }
    }
    let (sender, history) = mpsc::channel();
    let connect = move |_| {
        sender.send("opened").ok();
        Ok(Connection {
            rate: RATE,
            handle: Box::new(Handle(sender.clone())),
        })
    };
    let player = EngineHandle::start(connect, drop).unwrap();
    let next = || history.recv_timeout(TIMEOUT).unwrap();
    assert_eq!([next(), next()], ["opened", "closed"]);
    let request = Preferences::default().request(PlaybackId(0), &siren());
    player.send(PlayerCommand::Play(Box::new(request)));
    assert_eq!(next(), "opened");
}

#[test]
fn a_failed_device_is_reported_and_opened_again() {
    let rig = Rig::playing(&siren(), 60.0, true);
    rig.reader().failure_flag().raise();
    rig.wait_for(|event| {
        matches!(event, PlayerEvent::DeviceLost(DeviceError::Failed)).then_some(())
    });
    rig.wait_for(|event| matches!(event, PlayerEvent::DeviceFound).then_some(()));
    assert!(
        listen(&mut rig.reader(), 0.1)
            .iter()
            .any(|sample| sample.abs() > 0.01)
    );
}
