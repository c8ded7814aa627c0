//! The player in a real pseudo-terminal, and what it sends to ALSA. No test opens a sound card.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::common::Psid;
use crate::harness::{A4, BINARY, Scratch, beep};

/// Only a test that is failing waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// ALSA reads this file in place of all its own, so an empty one means no device.
fn alsa_config(scratch: &Scratch, text: &str) -> std::path::PathBuf {
    fs::write(scratch.path("alsa.conf"), text).unwrap();
    scratch.path("alsa.conf")
}

/// Keeps a command from the user's folders and sound card.
fn isolate(command: &mut CommandBuilder, scratch: &Scratch) {
    command.cwd(scratch.path(""));
    for name in [
        "HVSC_BASE",
        "TERM_PROGRAM",
        "LC_TERMINAL",
        "KONSOLE_VERSION",
        "WEZTERM_EXECUTABLE",
    ] {
        command.env_remove(name);
    }
    for (name, folder) in scratch.user_folders() {
        command.env(name, folder);
    }
    command.env("TERM", "xterm-256color");
    command.env("ALSA_CONFIG_PATH", alsa_config(scratch, ""));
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
    fn run(command: CommandBuilder, scratch: &Scratch) -> Self {
        Self::of_size(command, scratch, PtySize::default())
    }

    fn of_size(mut command: CommandBuilder, scratch: &Scratch, size: PtySize) -> Self {
        let pair = native_pty_system().openpty(size).unwrap();
        let modes_at_start = format!("{:?}", pair.master.get_termios().unwrap());
        isolate(&mut command, scratch);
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

    /// Waits for an escape code, which is then forgotten with all before it.
    #[cfg(feature = "graphics")]
    #[track_caller]
    fn wait_for_code(&mut self, code: &str) {
        loop {
            if let Some(at) = memchr::memmem::find(&self.everything, code.as_bytes()) {
                return drop(self.everything.drain(..at + code.len()));
            }
            assert!(self.read(), "no {code:?}");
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
fn an_evening_of_searching_queueing_and_shuffling_is_resumed_the_next_day() {
    let scratch = crate::searching::collection();
    let mut terminal = Terminal::player(&scratch, "--hvsc hvsc --length 10:00");
    terminal.press("Shülsbek");
    terminal.wait_for("Giana");
    terminal.press("\x05");
    terminal.wait_for("Added The Great Giana Sisters");
    terminal.press("\x15comando\x05");
    terminal.wait_for("Added Commando");
    terminal.press("\x1b");
    terminal.wait_for("Queue · 3 albums");
    terminal
        .press("zG*--\r\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C\x1b[C");
    terminal.wait_for("▶ 1:0");
    terminal.press("q");
    assert_eq!(terminal.finish(), 0);

    let mut terminal = Terminal::player(&scratch, "--resume --length 10:00");
    for piece in [
        "Queue · 3 albums",
        "★ Commando",
        "▶ 1:",
        "shuffle · Volume 80%",
    ] {
        terminal.wait_for(piece);
    }
    let favourites = scratch.list("data/sidetrack/favourites.m3u8");
    assert!(matches!(&favourites[..], [only] if only["name"] == "Commando"));
}

#[test]
fn the_player_begins_at_the_start_that_is_asked_for() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let mut terminal = Terminal::player(&scratch, "tune.sid -t 1 --start 10:00 --length 5:00");
    terminal.wait_for("▶ 10:");
    terminal.wait_for("15:00.0");
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back() {
    let scratch = Scratch::with(&beep());
    let mut shell = CommandBuilder::new("sh");
    shell.args([
        "-mc",
        r#""$0" tune.sid; echo "the shell has it"; read key; fg"#,
        BINARY,
    ]);
    let mut terminal = Terminal::run(shell, &scratch);
    terminal.wait_for("6581");
    terminal.press("\x1a");
    terminal.wait_for("the shell has it");
    assert!(!terminal.parser.screen().alternate_screen());
    terminal.press("\n");
    terminal.wait_for("6581");
    terminal.press("q");
    assert_eq!(terminal.finish(), 0);
}

#[test]
#[cfg(feature = "playback")]
fn play_pauses_and_skips_at_a_key() {
    let scratch = Scratch::with(&Psid {
        subtunes: 3,
        ..Psid::tone(A4)
    });
    fs::write(scratch.path("null.conf"), "pcm.default { type null }").unwrap();
    let mut command = CommandBuilder::new("env");
    command.args([
        "ALSA_CONFIG_PATH=null.conf",
        BINARY,
        "play",
        "tune.sid",
        "--length",
        "24:00:00",
    ]);
    let mut terminal = Terminal::run(command, &scratch);
    terminal.wait_for("Playing");
    for (keys, piece) in [(" ", "Paused"), (">", "Test #2")] {
        terminal.press(keys);
        terminal.wait_for(piece);
    }
    terminal.wait_for("Playing");
    terminal.press("<q");
    assert_eq!(terminal.finish(), 0);
    assert_eq!(
        terminal
            .parser
            .screen()
            .contents()
            .matches("Test #1")
            .count(),
        2
    );
}

/// The question of where the cursor is.
#[cfg(feature = "graphics")]
const WHERE: &str = "\x1b[6n";

/// The player on a game with a title screen, in a terminal that knows its size in pixels.
#[cfg(feature = "graphics")]
fn player_with_pixels(scratch: &Scratch) -> Terminal {
    let listing = "10 print \"{clr}the quick brown fox jumps\":print \"over the lazy dog\"
        20 poke54296,15:poke54278,240:poke54273,30:poke54276,33\n30 goto 30\n";
    fs::write(scratch.path("game.bas"), listing).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(["game.bas", "--no-search"]);
    let size = PtySize {
        pixel_width: 800,
        pixel_height: 480,
        ..PtySize::default()
    };
    Terminal::of_size(command, scratch, size)
}

#[test]
#[cfg(feature = "graphics")]
fn a_title_screen_is_sent_in_the_protocol_that_the_terminal_says_it_has() {
    // The answers and the starts of a picture, from xterm's and kitty's manuals.
    for (answer, picture) in [
        ("\x1b[?63;4c", "\x1bP"),
        ("\x1b_Gi=31;OK\x1b\\\x1b[?62c", "a=T"),
    ] {
        let scratch = Scratch::new();
        let mut terminal = player_with_pixels(&scratch);
        terminal.wait_for_code(WHERE);
        terminal.press("\x1b[24;80R");
        terminal.wait_for_code("\x1b[5n");
        terminal.press(&format!("{answer}\x1b[6;20;10t\x1b[0n"));
        terminal.wait_for_code(picture);
        terminal.press("q");
        assert_eq!(terminal.finish(), 0);
    }
}

#[test]
#[cfg(feature = "graphics")]
fn a_terminal_that_never_answers_loses_no_key_and_gets_half_blocks() {
    let scratch = Scratch::new();
    let mut terminal = player_with_pixels(&scratch);
    terminal.wait_for_code(WHERE);
    terminal.press("z");
    terminal.wait_for("shuffle ·");
    terminal.wait_for("Title screen");
    assert!(terminal.parser.screen().contents().contains(['▀', '█']));
    terminal.press("q");
    assert_eq!(terminal.finish(), 0);
    assert!(memchr::memmem::find(&terminal.everything, b"\x1b_G").is_none());
}

#[test]
fn sigterm_restores_the_terminal() {
    let scratch = Scratch::with(&beep());
    let mut terminal = Terminal::player(&scratch, "tune.sid");
    let script = format!("kill -TERM {}", terminal.child.process_id().unwrap());
    Command::new("sh").args(["-c", &script]).status().unwrap();
    terminal.finish();
}

#[test]
fn closing_the_terminal_is_an_ordinary_exit_that_leaves_no_partial_file() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(["tune.sid", "--length", "10:00:00"]);
    isolate(&mut command, &scratch);
    let mut child = pair.slave.spawn_command(command).unwrap();
    let mut reader = pair.master.try_clone_reader().unwrap();
    let mut keyboard = pair.master.take_writer().unwrap();
    let is_part = |file: &String| file.ends_with(".part");
    reader.read_exact(&mut [0; 100]).unwrap();
    keyboard.write_all(b"\rw").unwrap();
    while !scratch.outputs().iter().any(is_part) {
        assert!(reader.read(&mut [0; 4096]).unwrap() > 0);
    }
    drop((reader, keyboard, pair));
    assert!(child.wait().unwrap().success());
    assert!(!scratch.outputs().iter().any(is_part));
}

#[test]
fn quitting_during_an_export_asks_first() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let mut terminal = Terminal::player(&scratch, "tune.sid --length 10:00:00");
    terminal.press("wq");
    terminal.wait_for("An export is running");
    terminal.press("n?");
    terminal.wait_for("Keys");
    terminal.press("qy");
    assert_eq!(terminal.finish(), 0);
    assert_eq!(scratch.outputs(), ["alsa.conf"]);
}

#[test]
fn a_long_paste_is_no_commands_and_does_not_hold_up_ctrl_c() {
    let scratch = Scratch::with(&beep());
    let mut terminal = Terminal::player(&scratch, "tune.sid");
    terminal.press(&format!("\x1b[200~{}\x1b[201~", "wq".repeat(10_000)));
    terminal.press("?");
    terminal.wait_for("Keys");
    terminal.press("\x03");
    assert_eq!(terminal.finish(), 0);
    assert_eq!(scratch.outputs(), ["alsa.conf"]);
}

#[test]
fn twenty_thousand_keys_at_once_do_not_hold_up_ctrl_c() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::player(&scratch, "");
    terminal.press(&format!("{}\x03", "j\rkp".repeat(5_000)));
    assert_eq!(terminal.finish(), 0);
}

#[test]
fn switching_back_leaves_later_tunes_their_own_clock_and_chip() {
    let scratch = Scratch::with(&beep());
    let mut bytes = beep().bytes();
    // The flags for NTSC and an 8580.
    bytes[0x77] = 0x28;
    fs::write(scratch.path("other.sid"), bytes).unwrap();
    let mut terminal = Terminal::player(&scratch, "tune.sid other.sid");
    terminal.press("cp");
    terminal.wait_for("overridden");
    terminal.press("cpjw");
    terminal.wait_for("Wrote");
    terminal.press("q");
    assert_eq!(terminal.finish(), 0);
    let file = scratch
        .outputs()
        .into_iter()
        .find(|file| file.ends_with(".wav"));
    assert!(scratch.read(&file.unwrap()) == scratch.run("export other.sid -o -", 0).stdout);
}

#[test]
fn a_dumb_terminal_gets_a_message_and_no_escape_codes() {
    let scratch = Scratch::new();
    let mut command = CommandBuilder::new("env");
    command.args(["TERM=dumb", BINARY]);
    let mut terminal = Terminal::run(command, &scratch);
    assert_eq!(terminal.finish(), 1);
    terminal.wait_for("TERM=dumb");
    assert!(!terminal.everything.contains(&0x1B));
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
        sidetrack::main();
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
