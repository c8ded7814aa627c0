//! Completions and the manual page.

use crate::harness::Scratch;

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Scratch::new()
            .run(&format!("completions {shell}"), 0)
            .text();
        assert!(
            script.contains("compare") && script.contains("every"),
            "{shell}"
        );
    }
    Scratch::new().run("completions dos", 2).says(&["bash"]);
}

#[test]
fn the_manual_page_covers_every_command() {
    let page = Scratch::new().run("man", 0).text();
    for piece in [".TH sidetrack 1", ".SH LIST", ".SH EXPORT", r"\-\-every"] {
        assert!(page.contains(piece), "no {piece}");
    }
}

#[test]
fn the_manual_page_gives_shared_options_once_and_has_the_usual_sections() {
    let page = Scratch::new().run("man", 0).text();
    for option in ["tune", "chip", "loops", "roms"] {
        let entries = page.matches(&format!(r"\fB\-\-{option}\fR")).count();
        assert_eq!(entries, 1, "--{option}");
    }
    for piece in [
        "KEYS",
        "PAL or NTSC",
        "EXIT STATUS",
        "FILES",
        "ENVIRONMENT",
        "HVSC_BASE",
    ] {
        assert!(page.contains(piece), "no {piece}");
    }
}

#[test]
fn the_help_of_export_names_every_format_and_has_examples() {
    let help = Scratch::new().run("export --help", 0).text().to_lowercase();
    let (summary, _) = help.split_once("usage:").unwrap();
    let (_, formats) = help.split_once("--format").unwrap();
    let (_, formats) = formats.split_once("[possible values: ").unwrap();
    for format in formats.split_once(']').unwrap().0.split(',') {
        assert!(summary.contains(format.trim()), "no {format} in {summary}");
    }
    assert!(help.contains("examples:"));
}

#[test]
fn hidden_options_stay_hidden() {
    let scratch = Scratch::new();
    for (arguments, status) in [
        ("export x.sid --mono=1", 2),
        ("list x.sid --finder", 2),
        ("x.sid --finder-onl", 2),
        ("list --help", 0),
        ("completions bash", 0),
        ("completions fish", 0),
        ("man", 0),
    ] {
        let run = scratch.run(arguments, status);
        let said = (run.text() + &run.stderr).replace('\\', "");
        assert!(!said.contains("finder-only"), "{arguments}: {said}");
    }
}

#[test]
fn a_command_that_is_misspelt_or_late_is_pointed_out() {
    let scratch = Scratch::new();
    scratch.run("lst x.sid", 2).says(&["sidetrack list"]);
    scratch.run("Exprot x.sid", 2).says(&["sidetrack export"]);
    scratch
        .run("-t 1 list x.sid", 2)
        .says(&["before its options"]);
    scratch.run("commando", 1).says(&["No such file"]);
}
