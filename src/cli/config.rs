//! `config.toml`: the user's defaults for options, under their long names.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::report::Failure;
use super::usage;

/// The newest version of the file that this release reads.
const VERSION: u32 = 1;
/// Options whose name means something else to these commands, and so is not taken from the top of the file.
const HOMONYMS: [(&str, &[&str]); 2] = [
    ("output", &["compare", "scan", "picture"]),
    ("length", &["check"]),
];

/// The file's settings, in its order.
#[derive(Default)]
pub struct Config(Vec<Setting>);

/// A default for one option, as the words that would be typed.
struct Setting {
    /// The command whose table it stands in. With none, it is for all that have the option.
    command: Option<String>,
    option: String,
    values: Vec<String>,
}

/// What is wrong, and at which byte of the file.
struct ConfigMistake {
    offset: usize,
    message: String,
}

impl Config {
    /// Reads and checks the whole file, whichever command is run. No file is no settings.
    pub fn read(path: &Path, program: &Command) -> Result<Self, Failure> {
        let bytes = match fs::read(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Self::default());
            }
            read => read.map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))?,
        };
        Self::parse(&bytes, program).map_err(|ConfigMistake { offset, message }| {
            let line = 1 + bytes
                .iter()
                .take(offset)
                .filter(|&&byte| byte == b'\n')
                .count();
            Failure::Usage(format!("{}: line {line}: {message}", path.display()))
        })
    }

    fn parse(bytes: &[u8], program: &Command) -> Result<Self, ConfigMistake> {
        let text = str::from_utf8(bytes).map_err(|error| ConfigMistake {
            offset: error.valid_up_to(),
            message: "the text is not UTF-8".into(),
        })?;
        let table = DeTable::parse(text).map_err(|error| ConfigMistake {
            offset: error.span().map_or(0, |span| span.start),
            message: error.message().into(),
        })?;
        let mut config = Self::default();
        if let Some(version) = table.get_ref().get("version")
            && !words(version.get_ref()).is_some_and(|words| {
                words
                    .concat()
                    .parse()
                    .is_ok_and(|number: u32| number <= VERSION)
            })
        {
            return Err(mistake(
                version,
                format!("this release of Sidetrack reads versions up to {VERSION}"),
            ));
        }
        config.add_table(table.get_ref(), None, program)?;
        // A command's own table overrules the top of the file.
        config.0.sort_by_key(|setting| setting.command.is_some());
        Ok(config)
    }

    fn add_table(
        &mut self,
        table: &DeTable,
        command: Option<&Command>,
        program: &Command,
    ) -> Result<(), ConfigMistake> {
        for (key, value) in table {
            let name = key.get_ref().to_lowercase().replace('_', "-");
            match (value.get_ref(), program.find_subcommand(&name)) {
                _ if name == "version" && command.is_none() => {}
                (DeValue::Table(table), Some(named)) if command.is_none() => {
                    self.add_table(table, Some(named), program)?
                }
                (value, _) => {
                    let setting = Setting::new(name, value, command, program);
                    self.0
                        .push(setting.map_err(|message| mistake(key, message))?);
                }
            }
        }
        Ok(())
    }

    /// Makes the settings the defaults of the command that was given, but for those that its options rule out.
    pub fn apply(&self, program: Command, given: &ArgMatches) -> Command {
        match given.subcommand() {
            Some((name, given)) => {
                program.mut_subcommand(name, |command| self.apply_to(command, given))
            }
            None => self.apply_to(program, given),
        }
    }

    fn apply_to(&self, mut command: Command, given: &ArgMatches) -> Command {
        for setting in &self.0 {
            let Some(option) = setting.option_in(&command) else {
                continue;
            };
            if !is_ruled_out(option, &command, given) {
                let id = option.get_id().clone();
                let values = setting.values.iter().map(|value| &*value.clone().leak());
                command = command.mut_arg(id, |option| option.default_values(values));
            }
        }
        command
    }
}

impl Setting {
    fn new(
        option: String,
        value: &DeValue,
        command: Option<&Command>,
        program: &Command,
    ) -> Result<Self, String> {
        let setting = Self {
            command: command.map(|command| command.get_name().into()),
            values: words(value).unwrap_or_default(),
            option,
        };
        let commands = || [program].into_iter().chain(program.get_subcommands());
        let Some(option) = commands().find_map(|command| setting.option_in(command)) else {
            let names = commands()
                .flat_map(Command::get_arguments)
                .filter_map(Arg::get_long);
            let hint =
                usage::nearest(&setting.option, names).filter(|name| *name != setting.option);
            let hint = hint.map_or_else(String::new, |name| format!("; did you mean `{name}`?"));
            let of = setting
                .command
                .map_or_else(String::new, |name| format!(" of `{name}`"));
            return Err(format!("`{}` is not an option{of}{hint}", setting.option));
        };
        check(option, &setting.values).map_err(|cause| format!("`{}`: {cause}", setting.option))?;
        Ok(setting)
    }

    fn option_in<'a>(&self, command: &'a Command) -> Option<&'a Arg> {
        let name = command.get_name();
        let is_meant = match &self.command {
            Some(own) => own == name,
            None => !HOMONYMS
                .iter()
                .any(|(option, commands)| *option == self.option && commands.contains(&name)),
        };
        let mut options = command
            .get_arguments()
            .filter(|option| is_meant && !option.is_hide_set());
        options.find(|option| option.get_long() == Some(&self.option))
    }
}

/// Tries values on their option's own parser.
fn check(option: &Arg, values: &[String]) -> Result<(), String> {
    if values.is_empty() || values.len() > 1 && !matches!(option.get_action(), ArgAction::Append) {
        return Err("expected one value".into());
    }
    let alone = Arg::new("value")
        .long("value")
        .action(ArgAction::Append)
        .value_parser(option.get_value_parser().clone())
        .value_delimiter(option.get_value_delimiter())
        .ignore_case(option.is_ignore_case_set());
    let arguments = values.iter().map(|value| format!("--value={value}"));
    let parsed = Command::new("")
        .no_binary_name(true)
        .arg(alone)
        .try_get_matches_from(arguments);
    parsed.map(drop).map_err(|error| {
        let allowed = option
            .get_value_parser()
            .possible_values()
            .into_iter()
            .flatten();
        let allowed = Vec::from_iter(allowed.map(|value| value.get_name().to_owned()));
        let cause = std::error::Error::source(&error).map(ToString::to_string);
        cause.unwrap_or_else(|| match allowed.is_empty() {
            true => error.kind().to_string(),
            false => format!("expected one of {}", allowed.join(", ")),
        })
    })
}

/// Whether the command line has an option that cannot go with this one, or gives the format by a preset or a file's name.
fn is_ruled_out(option: &Arg, command: &Command, given: &ArgMatches) -> bool {
    let is_given = |other: &&Arg| {
        given.value_source(other.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let excludes = |one: &Arg, other: &Arg| command.get_arg_conflicts_with(one).contains(&other);
    let names_file = |other: &Arg| {
        let mut values = given.get_raw(other.get_id().as_str()).into_iter().flatten();
        other.get_long() == Some("output")
            && values.any(|path| Path::new(path).extension().is_some() || path == "-")
    };
    command.get_arguments().filter(is_given).any(|other| {
        excludes(option, other)
            || excludes(other, option)
            || option.get_long() == Some("format")
                && (names_file(other) || other.get_long() == Some("preset"))
    })
}

/// A value as it would be typed. A list gives several.
fn words(value: &DeValue) -> Option<Vec<String>> {
    Some(vec![match value {
        DeValue::String(text) => match text.strip_prefix("~/").zip(etcetera::home_dir().ok()) {
            Some((rest, home)) => home.join(rest).display().to_string(),
            None => text.to_string(),
        },
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Array(items) => {
            let items: Option<Vec<_>> = items.iter().map(|item| words(item.get_ref())).collect();
            return Some(items?.concat());
        }
        DeValue::Datetime(_) | DeValue::Table(_) => return None,
    }])
}

fn mistake<T>(place: &Spanned<T>, message: String) -> ConfigMistake {
    ConfigMistake {
        offset: place.span().start,
        message,
    }
}
