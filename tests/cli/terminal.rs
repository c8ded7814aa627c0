//! The player in a real pseudo-terminal, and what it sends to ALSA. No test opens a sound card.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::harness::{BINARY, Scratch, beep};

/// Only a test that is failing waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// ALSA reads this file in place of all its own, so an empty one means no device.
fn alsa_config(scratch: &Scratch, text: &str) -> std::path::PathBuf {
    fs::write(scratch.path("alsa.conf"), text).unwrap();
    scratch.path("alsa.conf")
}

struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    everything: Vec<u8>,
    modes_at_start: String,
}

impl Terminal {
    fn run(mut command: CommandBuilder, scratch: &Scratch) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes_at_start = format!("{:?}", pair.master.get_termios().unwrap());
        command.cwd(scratch.path(""));
        command.env_remove("HVSC_BASE");
        command.env("XDG_DATA_HOME", scratch.path("data"));
        command.env("TERM", "xterm-256color");
        command.env("ALSA_CONFIG_PATH", alsa_config(scratch, ""));
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                sender.send(bytes[..count].to_vec()).ok();
            }
        });
        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            output,
            parser: vt100::Parser::default(),
            everything: Vec::new(),
            modes_at_start,
        }
    }

    fn player(scratch: &Scratch, arguments: &str) -> Self {
        let mut command = CommandBuilder::new(BINARY);
        command.args(arguments.split_whitespace());
        let mut terminal = Self::run(command, scratch);
        terminal.wait_for("6581");
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn read(&mut self) -> bool {
        let Ok(bytes) = self.output.recv_timeout(TIMEOUT) else {
            return false;
        };
        self.parser.process(&bytes);
        self.everything.extend(bytes);
        true
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        let start = std::time::Instant::now();
        while !self.parser.screen().contents().contains(text) {
            let alive = self.read() && start.elapsed() < TIMEOUT;
            assert!(alive, "no {text:?} in\n{}", self.parser.screen().contents());
        }
    }

    /// The exit status, once the terminal is seen to be as it was found.
    #[track_caller]
    fn finish(&mut self) -> u32 {
        while self.read() {}
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        let modes = format!("{:?}", self.master.get_termios().unwrap());
        assert_eq!(modes, self.modes_at_start);
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().ok();
        }
    }
}

#[test]
fn with_no_device_a_listener_can_play_switch_export_and_quit() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::player(&scratch, "--length 20");
    assert!(terminal.parser.screen().alternate_screen());
    terminal.wait_for("sound device");
    terminal.press("\rpw");
    terminal.wait_for(".wav");
    terminal.press("q");
    assert_eq!(terminal.finish(), 0);
    assert!(!String::from_utf8_lossy(&terminal.everything).contains("ALSA"));

    let file = (scratch.outputs().into_iter()).find(|file| file.ends_with(".wav"));
    let exported = scratch.run("export --tune 1 --length 20 --pitch ntsc -o -", 0);
    assert!(scratch.read(&file.unwrap()) == exported.stdout);
}

#[test]
fn a_tune_renamed_in_the_player_has_that_name_in_other_commands() {
    let scratch = Scratch::with(&beep());
    let mut terminal = Terminal::player(&scratch, "tune.sid");
    terminal.press("nDoorbell\rq");
    assert_eq!(terminal.finish(), 0);
    assert!(scratch.path("data/sidetrack/profiles").is_dir());
    assert!(scratch.run("list tune.sid", 0).text().contains("Doorbell"));
}

#[test]
fn sigterm_restores_the_terminal() {
    let scratch = Scratch::with(&beep());
    let mut terminal = Terminal::player(&scratch, "tune.sid");
    let script = format!("kill -TERM {}", terminal.child.process_id().unwrap());
    Command::new("sh").args(["-c", &script]).status().unwrap();
    terminal.finish();
}

/// The test runs itself as the player. The one argument that picks it also names the input.
#[test]
fn a_panic_on_any_thread_restores_the_terminal() {
    const NAME: &str = "a_panic_on_any_thread";
    if env::var_os(NAME).is_some() {
        thread::spawn(|| {
            while !fs::exists("cue").unwrap() {
                thread::sleep(Duration::from_millis(10));
            }
            panic!("on cue");
        });
        sidetrack::cli::main();
        return;
    }
    let scratch = Scratch::new();
    scratch.add(NAME, &beep());
    let mut command = CommandBuilder::new(env::current_exe().unwrap());
    command.arg(NAME);
    command.env(NAME, "1");
    command.env("RUST_TEST_NOCAPTURE", "1");
    command.env("RUST_BACKTRACE", "0");
    let mut terminal = Terminal::run(command, &scratch);
    terminal.wait_for("6581");
    fs::write(scratch.path("cue"), "").unwrap();
    assert_eq!(terminal.finish(), 101);
    terminal.wait_for("on cue");
}

#[test]
#[cfg(feature = "playback")]
fn what_reaches_alsa_equals_the_export() {
    let scratch = Scratch::with(&beep());
    let capture =
        r#"pcm.default { type file; slave.pcm { type null } file "heard.raw"; format "raw" }"#;
    let mut play = scratch.command("play tune.sid");
    play.env("ALSA_CONFIG_PATH", alsa_config(&scratch, capture));
    crate::harness::Run::of(play.output().unwrap(), 0);

    // The plugin takes what it is offered first: stereo floats at 48 kHz.
    let bytes = scratch.read("heard.raw");
    let sample = |bytes: &[u8; 4]| (f32::from_ne_bytes(*bytes) * 32767.0).round() as i16;
    let heard: Vec<_> = bytes.as_chunks().0.iter().map(sample).collect();
    let exported = scratch.wav("tune.sid").samples;
    let expected: Vec<_> = exported.iter().flat_map(|&sample| [sample; 2]).collect();
    let (heard, expected) = (trimmed(&heard), trimmed(&expected));
    assert_eq!(heard.len(), expected.len());
    assert!((heard.iter().zip(expected)).all(|(a, b)| a.abs_diff(*b) <= 1));

    fn trimmed(samples: &[i16]) -> &[i16] {
        let sounds = |sample: &i16| *sample != 0;
        let (first, last) = (
            samples.iter().position(sounds),
            samples.iter().rposition(sounds),
        );
        &samples[first.unwrap()..=last.unwrap()]
    }
}
