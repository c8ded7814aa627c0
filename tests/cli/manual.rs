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
