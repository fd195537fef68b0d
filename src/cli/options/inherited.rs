//! The `settings` of a ranking or a model, read back as the flags that they are.

use clap::Parser;

use super::training::{PaceArgs, RecipeArgs};
use crate::{
    Error, Result,
    notice::Notice,
    spec::{SplitSpec, ValidationRule},
    split::Fingerprints,
    train::{Pace, RECIPE, Recipe, unescape},
};

#[derive(Default, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Flags {
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    pace: PaceArgs,
}

#[derive(Default)]
pub struct Inherited {
    pub recipe: Recipe,
    pub split: SplitSpec,
    pub pace: Pace,
    /// Whether the networks went on from a model, and so cannot be rebuilt from their seeds.
    pub is_continued: bool,
    recipe_number: Option<String>,
    /// The hashes of the samples in files of their own.
    validation: Option<String>,
    test: Option<String>,
}

impl Inherited {
    pub fn parse(settings: &str) -> Result<Self> {
        let (mut inherited, mut flags) = (Self::default(), Vec::new());
        for word in settings.split_whitespace() {
            match word.split_once('=') {
                Some(("recipe", number)) => inherited.recipe_number = Some(number.to_owned()),
                Some(("validation", hash)) => inherited.validation = Some(hash.to_owned()),
                Some(("test", hash)) => inherited.test = Some(hash.to_owned()),
                Some(("init", _)) => inherited.is_continued = true,
                _ => flags.push(format!("--{}", unescape(word))),
            }
        }
        let unusable = |why: String| {
            let why = why.lines().next().unwrap_or_default().trim_start_matches("error: ");
            Error::failure(format!("its settings cannot be used: {why}")).cure("Restore them, or upgrade seedscan.")
        };
        let flags = Flags::try_parse_from(flags).map_err(|error| unusable(error.to_string()))?;
        let applied = flags.recipe.apply(Recipe::default(), SplitSpec::default());
        (inherited.recipe, inherited.split) = applied.map_err(|error| unusable(error.to_string()))?;
        inherited.pace = flags.pace.apply(Pace::default(), 1).map_err(|error| unusable(error.to_string()))?;
        Ok(inherited)
    }

    /// A file cannot be inherited, and without this one the networks would be others.
    pub fn check_validation(&self, split: &SplitSpec) -> Result<()> {
        match (&self.validation, &split.validation) {
            (Some(_), ValidationRule::Automatic) => {
                Err(Error::usage("its networks were judged on a --validation file")
                    .cure("Give --validation again, or --validation-fraction 0.2 to judge them on other rows."))
            }
            _ => Ok(()),
        }
    }

    /// What keeps this run from repeating the one that `source` came from.
    pub fn differences(&self, source: &str, data: &str, found: &Fingerprints) -> Vec<Notice> {
        let mut warnings = Vec::new();
        if let Some(number) = self.recipe_number.as_ref().filter(|&number| *number != RECIPE.to_string()) {
            warnings.push(format!("{source} was made by recipe {number}, and this seedscan trains by recipe {RECIPE}"));
        }
        if data != found.main {
            warnings.push(format!(
                "the data differ: {source} was made from other samples ({data}, not {}); if the file is the same, give \
                 the same input flags",
                found.main
            ));
        }
        if self.validation.is_some() && self.validation != found.validation_file {
            warnings.push(format!("{source} was judged on other validation samples"));
        }
        let untested = (self.test.is_some() && found.test_file.is_none())
            .then(|| Notice::Note(format!("{source} had a --test file; give it again for test figures")));
        warnings.into_iter().map(Notice::Warning).chain(untested).collect()
    }
}
