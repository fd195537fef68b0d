//! The flags that come from the table of settings.

use std::{marker::PhantomData, path::PathBuf};

use clap::{
    Arg, ArgAction, ArgMatches, Command,
    builder::{PossibleValue, PossibleValuesParser},
    error::ErrorKind,
};

use crate::{Setting, Settings, ValueKind};

/// Which settings a command takes.
pub trait Selection {
    /// Each is the start of a section's heading, or the name of one setting, which `-h` then shows.
    const PARTS: &[&str];
}

/// Those of a command `S`, as they were given.
pub struct Flags<S> {
    pub settings: Settings,
    /// The sample files that they name.
    pub files: Vec<PathBuf>,
    command: PhantomData<S>,
}

fn selected<S: Selection>() -> impl Iterator<Item = &'static Setting> + Clone {
    let of_part =
        |part: &'static &str| Setting::all().filter(move |it| it.name == *part || it.section.starts_with(part));
    S::PARTS.iter().flat_map(of_part)
}

fn flag<S: Selection>(setting: &'static Setting) -> Arg {
    let is_named = S::PARTS.contains(&setting.name);
    let default = setting.default().map(|default| format!(" [default: {default}]")).unwrap_or_default();
    let flag = Arg::new(setting.name)
        .long(setting.name)
        .help(setting.help)
        .long_help(format!("{}{default}", setting.help))
        .help_heading((!is_named).then_some(setting.section))
        .hide_short_help(!setting.is_common && !is_named)
        .conflicts_with_all(selected::<S>().filter(|other| setting.conflicts_with(other)).map(|other| other.name));
    let flag = setting.needs.into_iter().fold(flag, Arg::requires);
    let checked = flag
        .clone()
        .value_parser(|text: &str| Settings::default().try_set(setting.name, text).map(|()| text.to_owned()));
    match setting.value {
        ValueKind::Switch => flag.action(ArgAction::SetTrue),
        ValueKind::Word(shown, words) => {
            let words = words().into_iter().map(|(word, help)| PossibleValue::new(word).help(help));
            flag.value_name(shown).value_parser(PossibleValuesParser::new(words))
        }
        ValueKind::Count(shown) | ValueKind::Text(shown) => checked.value_name(shown),
        ValueKind::Number(shown) => checked.value_name(shown).allow_negative_numbers(true),
        ValueKind::Range => checked.value_name("RANGE"),
        ValueKind::Dims => checked.value_name("DIMS"),
        ValueKind::Column => checked.value_name("COL"),
        ValueKind::File => checked.value_name("FILE"),
        ValueKind::Columns => checked.value_name("COLS").action(ArgAction::Append),
        // A label such as -1 is a value.
        ValueKind::List(shown) => checked.value_name(shown).action(ArgAction::Append).allow_hyphen_values(true),
    }
}

impl<S: Selection> clap::Args for Flags<S> {
    fn augment_args(command: Command) -> Command {
        command.args(selected::<S>().map(flag::<S>))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Selection> clap::FromArgMatches for Flags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self { settings: Settings::default(), files: Vec::new(), command: PhantomData };
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for Setting { name, value, .. } in selected::<S>() {
            let given = match value {
                ValueKind::Switch => matches.get_flag(name).then(String::new),
                _ => matches.get_many::<String>(name).map(|texts| Vec::from_iter(texts.cloned()).join(",")),
            };
            let Some(text) = given else { continue };
            self.settings
                .try_set(name, &text)
                .map_err(|why| clap::Error::raw(ErrorKind::InvalidValue, format!("--{name}: {why}\n")))?;
            self.files.extend(matches!(value, ValueKind::File).then(|| text.into()));
        }
        Ok(())
    }
}

/// For a flag that takes one of the table's settings in a sense of its command's own.
pub fn described(help: &'static str) -> impl FnOnce(Arg) -> Arg {
    move |flag| flag.help(help).long_help(help)
}
