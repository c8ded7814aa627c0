//! `sidetrack completions` and `sidetrack man`, both made from the options themselves.

use std::io::{self, Write};

use clap::builder::Resettable;
use clap::{Arg, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::report::{self, Failure};
use crate::tui;

const EXIT_STATUSES: [(&str, &str); 4] = [
    (
        "0",
        "Done. A reader that closes the pipe early is no failure.",
    ),
    (
        "1",
        "An input could not be opened, or a tune could not be played or written.",
    ),
    ("2", "Wrong usage. Nothing is written."),
    (
        "129, 130, 131, 143",
        "An export or a search was stopped by SIGHUP, Ctrl-C, SIGQUIT or SIGTERM.",
    ),
];

const FILES: [(&str, &str); 6] = [
    (
        "~/.config/sidetrack/config.toml",
        "Defaults for options, under their long names.",
    ),
    (
        "~/.local/share/sidetrack/favourites.m3u8",
        "The favourites.",
    ),
    (
        "~/.local/share/sidetrack/session.m3u8",
        "The player as it was left, for --resume.",
    ),
    (
        "~/.cache/sidetrack/",
        "The index of HVSC, and what searches of games found. It can be deleted.",
    ),
    (
        "~/.local/share/sidetrack/profiles/",
        "Saved profiles: the names given to tunes, and what searches found.",
    ),
    (
        "exports/",
        "Where exports go, unless --output says otherwise.",
    ),
];

const ENVIRONMENT: [(&str, &str); 3] = [
    (
        "HVSC_BASE",
        "The root of the High Voltage SID Collection, as for --hvsc.",
    ),
    (
        "NO_COLOR",
        "If set and not empty, nothing is shown in colour.",
    ),
    (
        "XDG_CONFIG_HOME, XDG_DATA_HOME, XDG_CACHE_HOME",
        "Take the place of ~/.config, ~/.local/share and ~/.cache.",
    ),
];

pub fn completions(mut command: Command, shell: Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write, which a closed pipe would cause.
    let mut script = Vec::new();
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    report::print(|out| out.write_all(&script))
}

/// One page: a section for each command, and then the options that several share.
pub fn page(program: Command) -> Result<(), Failure> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let commands: Vec<_> = [&program]
        .into_iter()
        .chain(program.get_subcommands())
        .collect();
    let takers = |option: &Arg| -> Vec<&str> {
        let is_same = |other: &Arg| {
            other.get_id() == option.get_id() && other.get_help() == option.get_help()
        };
        let takers = commands
            .iter()
            .filter(|command| command.get_arguments().any(is_same));
        takers.map(|command| command.get_name()).collect()
    };
    let mut shared: Vec<(Vec<&str>, Vec<&Arg>)> = Vec::new();
    let mut sections = Vec::new();
    for command in &commands {
        let mut own = Vec::new();
        for option in command
            .get_arguments()
            .filter(|option| option.get_id() != "help")
        {
            match takers(option) {
                names if names.len() == 1 => own.push(option),
                names if names[0] != command.get_name() => {}
                names => match shared.iter_mut().find(|(known, _)| *known == names) {
                    Some((_, options)) => options.push(option),
                    None => shared.push((names, vec![option])),
                },
            }
        }
        sections.push((*command, own));
    }
    report::print(|out| {
        let man = Man::new(program.clone());
        man.render_title(out)?;
        man.render_name_section(out)?;
        write_synopsis(&commands, out)?;
        for (command, own) in sections {
            let title = match command.get_name() {
                name if name == program.get_name() => "DESCRIPTION".into(),
                name => name.to_uppercase(),
            };
            writeln!(out, ".SH {title}")?;
            write_body(out, |body| {
                Man::new(command.clone()).render_description_section(body)
            })?;
            write_options(&own, out)?;
        }
        writeln!(out, ".SH SHARED OPTIONS")?;
        for (names, options) in shared {
            let names = names.join(", ").replace(program.get_name(), "the player");
            writeln!(out, ".SS For {names}")?;
            write_options(&options, out)?;
        }
        write_list("KEYS", tui::key_help(), out)?;
        write_list("EXIT STATUS", EXIT_STATUSES, out)?;
        write_list("FILES", FILES, out)?;
        write_list("ENVIRONMENT", ENVIRONMENT, out)?;
        writeln!(out, ".SH EXAMPLES\n.nf")?;
        for example in super::EXAMPLES.lines().skip(1) {
            writeln!(out, "{}", example.trim().replace('-', r"\-"))?;
        }
        writeln!(out, ".fi")
    })
}

fn write_synopsis(commands: &[&Command], out: &mut dyn Write) -> io::Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]);
    for &command in commands {
        let usage = command.clone().render_usage().to_string();
        let usage = usage.lines().next().unwrap_or_default();
        roff.text([roman(usage.trim_start_matches("Usage: "))]);
        roff.control("br", []);
    }
    roff.to_writer(out)
}

fn write_options(options: &[&Arg], out: &mut dyn Write) -> io::Result<()> {
    // Apart from their command, options must not refer to one another.
    let alone = |option: &&Arg| {
        let option = Arg::clone(option).help_heading(None);
        option
            .requires(Resettable::Reset)
            .conflicts_with(Resettable::Reset)
    };
    let holder = Command::new("")
        .disable_help_flag(true)
        .version("")
        .disable_version_flag(true);
    let man = Man::new(holder.args(options.iter().map(alone)));
    write_body(out, |body| man.render_options_section(body))
}

/// Writes a section that clap_mangen renders, without its heading.
fn write_body(
    out: &mut dyn Write,
    render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut section = Vec::new();
    render(&mut section)?;
    let section = String::from_utf8_lossy(&section);
    let mut lines = section.lines().filter(|line| !line.starts_with(".SH "));
    lines.try_for_each(|line| writeln!(out, "{line}"))
}

fn write_list<'a>(
    title: &str,
    rows: impl IntoIterator<Item = (&'a str, &'a str)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", [title]);
    for (term, meaning) in rows {
        roff.control("TP", [])
            .text([bold(term)])
            .text([roman(meaning)]);
    }
    roff.to_writer(out)
}
