//! What one row of the table of settings says.

use super::{Choices, Hashes, Named, Recipe, Spec, table::SETTINGS};

/// A setting: a flag of the command line, a name for `Settings::set`, and a parameter in Python.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Setting {
    /// The flag without its dashes.
    pub name: &'static str,
    /// The heading that it stands under in the help.
    pub section: &'static str,
    /// What it takes.
    pub value: ValueKind,
    /// What it does, in one line.
    pub help: &'static str,
    /// Whether it is one of the few that most users need.
    pub is_common: bool,
    /// The setting that must be given with it, if any.
    pub needs: Option<&'static str>,
    default: Option<fn(&Recipe) -> String>,
    rivals: &'static [&'static str],
    /// The field of [`Choices`] that it fills.
    field: &'static str,
    pub(super) set: Setter,
    /// Its value in the `settings` of a ranking or a model, if that text has it.
    pub(super) stored: Option<fn(&Spec, Hashes<'_>) -> Option<String>>,
}

type Setter = fn(&mut Choices, &str) -> Result<(), String>;
/// Each with a line of help.
type Words = fn() -> Vec<(&'static str, &'static str)>;

/// The type of a setting's value. Text in it is what stands for the value in the help.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ValueKind {
    /// `true` or `false`; on the command line, nothing.
    Switch,
    /// A whole number, such as `500` or `10k`.
    Count(&'static str),
    /// A number, such as `0.01` or `1%`.
    Number(&'static str),
    /// `LOW..HIGH`, or one value.
    Range,
    /// A shape, such as `57x64x1`.
    Dims,
    /// A column, by name or by number from 1.
    Column,
    /// Columns and ranges of them, separated by commas.
    Columns,
    /// Other items, separated by commas.
    List(&'static str),
    /// One of a few words.
    Word(&'static str, Words),
    /// The name of a sample file.
    File,
    /// Any other text.
    Text(&'static str),
}

impl ValueKind {
    pub(super) const fn word<T: Named>(shown: &'static str) -> Self {
        Self::Word(shown, || T::ALL.iter().map(|&(_, word, help)| (word, help)).collect())
    }
}

impl Setting {
    /// Every setting.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        SETTINGS.iter()
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|setting| setting.name == name)
    }

    /// What holds in a new run if it is not given, as a value or in words.
    pub fn default(&self) -> Option<String> {
        self.default.map(|default| default(Recipe::NEWEST))
    }

    /// Whether the two cannot both be given.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.name != other.name
            && (self.field == other.field || self.rivals.contains(&other.name) || other.rivals.contains(&self.name))
    }

    pub(super) const fn new(section: &'static str, name: &'static str, value: ValueKind, help: &'static str) -> Self {
        let (needs, default, stored) = (None, None, None);
        Self {
            name,
            section,
            value,
            help,
            is_common: false,
            needs,
            default,
            rivals: &[],
            field: "",
            set: |_, _| Ok(()),
            stored,
        }
    }

    pub(super) const fn filling(self, field: &'static str, set: Setter) -> Self {
        Self { field, set, ..self }
    }

    pub(super) const fn common(self) -> Self {
        Self { is_common: true, ..self }
    }

    pub(super) const fn needing(self, other: &'static str) -> Self {
        Self { needs: Some(other), ..self }
    }

    pub(super) const fn without(self, rivals: &'static [&'static str]) -> Self {
        Self { rivals, ..self }
    }

    pub(super) const fn or_else(self, default: fn(&Recipe) -> String) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(super) const fn stored(self, stored: fn(&Spec, Hashes<'_>) -> Option<String>) -> Self {
        Self { stored: Some(stored), ..self }
    }
}

impl std::fmt::Debug for Setting {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "--{}", self.name)
    }
}

/// Declares [`Choices`], with an optional field for each entry, and the table, with each row of each entry. A row is a
/// [`Setting`] and the parser of its value. Rows under `input` fill that field of the [`InputSpec`](super::InputSpec).
macro_rules! settings {
    (
        $($field:ident: $type:ty { $($row:expr => $parse:expr;)+ })+
        ; input { $($input:ident { $($input_row:expr => $input_parse:expr;)+ })+ }
    ) => {
        /// What was asked for, before any default or check. Flags, the library and stored `settings` all fill this in.
        #[derive(Clone, Debug, Default)]
        pub struct Choices {
            pub input: InputSpec,
            $(pub $field: Option<$type>,)+
        }

        impl Choices {
            /// With the gaps filled from `other`.
            pub(super) fn or(self, other: Self) -> Self {
                Self { input: self.input, $($field: self.$field.or(other.$field),)+ }
            }
        }

        pub(super) static SETTINGS: &[Setting] = &[
            $($($row.filling(stringify!($field), |choices, text| {
                let parse: fn(&str) -> Result<$type, String> = $parse;
                parse(text).map(|value| choices.$field = Some(value))
            }),)+)+
            $($($input_row.filling(stringify!($input), |choices, text| {
                let parse: fn(&str) -> Result<_, String> = $input_parse;
                parse(text).map(|value| choices.input.$input = value)
            }),)+)+
        ];
    };
}
pub(super) use settings;
