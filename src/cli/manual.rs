//! `sidetrack completions` and `sidetrack man`, both made from the options themselves.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::report::{self, Failure};

pub fn completions(mut command: Command, shell: Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write, which a closed pipe would cause.
    let mut script = Vec::new();
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    report::print(|out| out.write_all(&script))
}

/// One page, with a section for each command.
pub fn page(command: Command) -> Result<(), Failure> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let man = Man::new(command.clone());
    report::print(|out| {
        man.render_title(out)?;
        man.render_name_section(out)?;
        write_usage(&man, out)?;
        for subcommand in command.get_subcommands() {
            writeln!(out, ".SH {}", subcommand.get_name().to_uppercase())?;
            let mut section = Vec::new();
            write_usage(&Man::new(subcommand.clone()), &mut section)?;
            let section = String::from_utf8_lossy(&section);
            out.write_all(section.replace("\n.SH ", "\n.SS ").as_bytes())?;
        }
        writeln!(out, ".SH EXAMPLES\n.nf")?;
        for example in super::EXAMPLES.lines().skip(1) {
            writeln!(out, "{}", example.trim().replace('-', r"\-"))?;
        }
        writeln!(out, ".fi")
    })
}

fn write_usage(man: &Man, out: &mut dyn Write) -> io::Result<()> {
    man.render_synopsis_section(out)?;
    man.render_description_section(out)?;
    man.render_options_section(out)
}
