//! Choices among a few words.

/// A value that is one of a few words, in flags and in files.
pub trait Named: Copy + PartialEq + 'static {
    /// Each value, with its word and a line of help.
    const ALL: &[(Self, &str, &str)];

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|(value, ..)| *value == self).map_or("", |(_, name, _)| name)
    }

    fn named(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(text.trim()));
        let names = || Self::ALL.iter().map(|(_, name, _)| *name).collect::<Vec<_>>().join(", ");
        found.map(|(value, ..)| *value).ok_or_else(|| format!("give one of {}", names()))
    }
}

/// Declares an enum that is [`Named`]. Each variant's one line of documentation is its help.
macro_rules! named {
    ($(#[$meta:meta])* pub enum $name:ident { $(#[doc = $help:literal] $(#[$mark:meta])? $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $(#[doc = $help] $(#[$mark])? $variant,)+ }

        impl $crate::spec::Named for $name {
            const ALL: &[(Self, &str, &str)] = &[$((Self::$variant, $word, $help.trim_ascii()),)+];
        }
    };
}
pub(crate) use named;
