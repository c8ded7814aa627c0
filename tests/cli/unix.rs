//! Signals, permissions and full disks.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use crate::common::Psid;
use crate::harness::{A4, BINARY, Run, Scratch, beep};

fn signal(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &script])
            .status()
            .unwrap()
            .success()
    );
}

/// An export that has begun to write, and would go on for minutes.
fn long_export(scratch: &Scratch, extension: &str) -> Child {
    let mut child = scratch
        .command(&format!(
            "export tune.sid --length 10:00:00 -o long.{extension}"
        ))
        .spawn()
        .unwrap();
    while scratch.outputs().is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(5));
    }
    child
}

/// Runs the binary under a shell setting, such as a limit.
fn run_under(setting: &str, scratch: &Scratch, arguments: &str, status: i32) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setting}; exec \"$0\" {arguments}"), BINARY]);
    shell.envs(scratch.user_folders());
    Run::of(
        shell.current_dir(scratch.path("")).output().unwrap(),
        status,
    )
}

#[test]
#[cfg(target_os = "linux")]
fn files_past_a_limit_are_refused_under_a_memory_cap() {
    use crate::containers::{zip_claiming, zip_of_many};
    let scratch = Scratch::new();
    fs::File::create(scratch.path("huge.d64"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    fs::write(scratch.path("member.zip"), zip_claiming(1, 0xF000_0000)).unwrap();
    fs::write(scratch.path("total.zip"), zip_claiming(9, 60 << 20)).unwrap();
    fs::write(scratch.path("many.zip"), zip_of_many(100_001)).unwrap();
    for (name, limit) in [
        ("huge.d64", "64 MiB"),
        ("member.zip", "64 MiB"),
        ("total.zip", "512 MiB"),
        ("many.zip", "100000"),
    ] {
        run_under(
            "ulimit -v 100000; export RAYON_NUM_THREADS=1",
            &scratch,
            &format!("list {name}"),
            1,
        )
        .says(&[name, limit])
        .in_one_line();
    }
}

#[test]
fn a_folder_link_that_loops_is_walked_once() {
    let scratch = Scratch::with(&beep());
    symlink(".", scratch.path("again")).unwrap();
    assert_eq!(scratch.list(".").len(), 1);
}

#[test]
fn ctrl_c_and_sigterm_leave_no_file() {
    for (name, status, extension) in [
        ("INT", 130, "wav"),
        ("INT", 130, "flac"),
        ("TERM", 143, "wav"),
        ("QUIT", 131, "wav"),
    ] {
        let scratch = Scratch::with(&Psid::tone(A4));
        let child = long_export(&scratch, extension);
        signal(&child, name);
        Run::of(child.wait_with_output().unwrap(), status).says(&["interrupted"]);
        assert!(scratch.outputs().is_empty());
    }
}

/// Hangs up on an export that `env` has started with SIGHUP treated so.
#[cfg(target_os = "linux")]
fn hang_up(treatment: &str, scratch: &Scratch) -> Child {
    let mut command = Command::new("env");
    command.args([&format!("--{treatment}-signal=HUP"), BINARY]);
    command.args("export tune.sid --length 10:00:00 -o long.wav".split(' '));
    command.envs(scratch.user_folders());
    let command = command.current_dir(scratch.path(""));
    let mut child = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    while scratch.outputs().is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(5));
    }
    signal(&child, "HUP");
    child
}

#[test]
#[cfg(target_os = "linux")]
fn a_hangup_leaves_no_file_and_passes_nohup_by() {
    let scratch = Scratch::with(&Psid::tone(A4));
    assert_eq!(
        hang_up("default", &scratch).wait().unwrap().code(),
        Some(129)
    );
    assert!(scratch.outputs().is_empty());

    let mut child = hang_up("ignore", &scratch);
    let size = || {
        fs::metadata(scratch.path(&scratch.outputs()[0]))
            .unwrap()
            .len()
    };
    let goal = size() + (2 << 20);
    while size() < goal {
        sleep(Duration::from_millis(5));
    }
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn ctrl_c_ends_an_export_that_waits_on_a_full_pipe() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let mut child = scratch
        .command("export tune.sid --length 10:00:00 -o -")
        .spawn()
        .unwrap();
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 4])
        .unwrap();
    sleep(Duration::from_millis(100));
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_kill_leaves_nothing_under_the_final_name() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let mut child = long_export(&scratch, "wav");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(scratch.outputs().iter().all(|file| file.ends_with(".part")));
}

#[test]
fn running_out_of_room_names_the_file_and_removes_it() {
    let scratch = Scratch::with(&Psid::tone(A4));
    for (name, blocks) in [
        ("big.wav", 20),
        ("big.flac", 20),
        ("big.mid", 0),
        ("big.tsv", 0),
    ] {
        let export = format!("export tune.sid --length 5 -o {name}");
        let run = run_under(&format!("ulimit -f {blocks}"), &scratch, &export, 1);
        run.says(&[name, "too large"]).in_one_line();
        assert!(scratch.outputs().is_empty());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_behind_standard_output_is_an_error() {
    let scratch = Scratch::with(&beep());
    for command in [
        "export tune.sid -o -",
        "export tune.sid -f flac -o -",
        "list tune.sid",
    ] {
        run_under("exec >/dev/full", &scratch, command, 1)
            .says(&["No space left"])
            .in_one_line();
    }
}

#[test]
fn a_read_only_folder_is_named_with_the_cause() {
    let scratch = Scratch::with(&beep());
    fs::create_dir(scratch.path("locked")).unwrap();
    for (name, mode) in [("locked", 0o555), ("", 0o755), ("tune.sid", 0o644)] {
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    }
    let arguments = "export tune.sid -o locked";
    let mut command = scratch.command(arguments);
    // Root may write anywhere, so it runs a copy of the program as `nobody`.
    if fs::metadata(scratch.path("locked")).unwrap().uid() == 0 {
        let copy = scratch.path("sidetrack");
        let mut install = Command::new("install");
        assert!(install.arg(BINARY).arg(&copy).status().unwrap().success());
        command = Command::new(copy);
        command
            .args(arguments.split(' '))
            .current_dir(scratch.path(""))
            .envs(scratch.user_folders())
            .uid(65534);
    }
    Run::of(command.output().unwrap(), 1)
        .says(&["locked/Test", "Permission denied"])
        .in_one_line();
}

#[test]
fn files_get_the_permissions_that_the_umask_allows() {
    let scratch = Scratch::with(&beep());
    run_under("umask 027", &scratch, "export tune.sid -o tune.wav", 0);
    assert_eq!(
        fs::metadata(scratch.path("tune.wav")).unwrap().mode() & 0o777,
        0o640
    );
}

#[test]
fn a_link_to_an_input_is_an_input() {
    let scratch = Scratch::with(&beep());
    symlink("tune.sid", scratch.path("link.wav")).unwrap();
    scratch
        .run("export tune.sid -o link.wav --force", 1)
        .says(&["is an input"]);
    assert_eq!(scratch.read("link.wav"), beep().bytes());
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let scratch = Scratch::with(&beep());
    let path = scratch.path("tune.wav");
    fs::write(&path, "mine").unwrap();
    fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
    scratch.run("export tune.sid -o tune.wav --force", 0);
    assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn a_draft_is_removed_by_the_next_export_only_once_its_writer_is_dead() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let mut child = long_export(&scratch, "flac");
    let drafts = || scratch.outputs().concat().matches(".part").count();
    scratch.run("export tune.sid --length 0.1 -o a.wav", 0);
    let while_alive = drafts();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(while_alive, 1);
    scratch.run("export tune.sid --length 0.1 -o b.wav", 0);
    assert_eq!(drafts(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_is_not_utf_8_is_printed_as_it_is() {
    use std::os::unix::ffi::OsStrExt;
    let scratch = Scratch::with(&beep());
    let mut command = scratch.command("export tune.sid -o");
    command.arg(std::ffi::OsStr::from_bytes(b"caf\xE9.wav"));
    assert_eq!(
        Run::of(command.output().unwrap(), 0).stdout,
        b"caf\xE9.wav\n"
    );
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_needs_neither_an_exclusive_rename_nor_hard_links() {
    for faults in [
        "-e inject=renameat2:error=EOPNOTSUPP",
        "-e inject=renameat2:error=EINVAL -e inject=linkat,link:error=EPERM",
    ] {
        let scratch = Scratch::with(&beep());
        let script = format!("exec strace -f -o /dev/null {faults} \"$0\" export tune.sid");
        run_under(&script, &scratch, "", 0);
        assert_eq!(scratch.outputs(), ["exports/Test/01 Test.wav"]);
    }
}
