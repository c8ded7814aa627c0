//! Answers to a command line that is wrong.

use std::path::PathBuf;

use clap::Command;
use clap::error::ContextKind;

use super::report::Failure;

/// A command without its hidden options, which completions and suggestions would give away.
pub fn public(command: &Command) -> Command {
    let shown = command
        .get_arguments()
        .filter(|option| !option.is_hide_set());
    let mut public = Command::new(name_of(command))
        .args(shown.cloned())
        .subcommands(command.get_subcommands().map(self::public))
        .args_conflicts_with_subcommands(command.is_args_conflicts_with_subcommands_set())
        .args_override_self(true);
    if let Some(about) = command.get_about() {
        public = public.about(about.clone());
    }
    if let Some(about) = command.get_long_about() {
        public = public.long_about(about.clone());
    }
    match command.get_version() {
        Some(_) => public.version(env!("CARGO_PKG_VERSION")),
        None => public,
    }
}

/// Prints a parsing error, or the help that was asked for, and exits.
pub fn refuse(error: clap::Error, command: &Command) -> ! {
    let suggests = error.get(ContextKind::SuggestedArg).is_some();
    let discreet = suggests.then(|| public(command).try_get_matches().err());
    discreet.flatten().unwrap_or(error).exit()
}

/// Refuses a first input that is no file, but a command that is misspelt or comes too late.
pub fn check_for_command(inputs: &[PathBuf], program: &Command) -> Result<(), Failure> {
    let missing = inputs.first().filter(|path| !path.exists());
    let word = missing.and_then(|path| path.to_str());
    let Some(word) = word.filter(|word| word.chars().all(char::is_alphabetic)) else {
        return Ok(());
    };
    let names = program.get_subcommands().map(Command::get_name);
    match nearest(&word.to_lowercase(), names.chain(["help"])) {
        None => Ok(()),
        Some(name) if name == word => Err(Failure::Usage(format!(
            "the command comes before its options: `sidetrack {name} ...`"
        ))),
        Some(name) => Err(Failure::Usage(format!(
            "{word} is neither a file nor a command; did you mean `sidetrack {name}`?"
        ))),
    }
}

/// The name that a word is a slip for, if it is near one.
pub fn nearest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typos = names.map(|name| (strsim::damerau_levenshtein(word, name), name));
    let near = typos.filter(|&(typos, name)| typos <= name.len().div_ceil(5));
    near.min().map(|(_, name)| name)
}

/// clap keeps only names that last as long as the process.
fn name_of(command: &Command) -> &'static str {
    command.get_name().to_owned().leak()
}
