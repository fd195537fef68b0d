//! Derived columns that `--features` turns on, by family. A kind proposes some, and the training rows choose among them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Derived, LabelledRows, Rule, screening::Screen};
use crate::{
    encode::{BagSource, Encoder, Encoding, FeatureSpec, Scaling},
    schema::Schema,
    split::Dataset,
};

const NONE: &str = "none";

/// How the columns of one kind come about.
#[derive(Clone, Copy)]
pub struct Generator {
    /// The word of `--features` that turns them on. Several kinds may share one.
    pub family: &'static str,
    /// All that could be made.
    pub propose: fn(&Sources<'_>) -> Vec<Derived>,
}

/// The inputs that say most about the label of some training rows, the best first.
pub struct Sources<'a> {
    pub numbers: Vec<usize>,
    /// Each with how many codes it has.
    pub categories: Vec<(usize, usize)>,
    pub training: LabelledRows<'a>,
}

/// Some of the families, as a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureSet(u32);

fn families() -> Vec<&'static str> {
    let mut families = Vec::from_iter(Rule::generators().map(|generator| generator.family));
    families.sort_unstable();
    families.dedup();
    families
}

impl FeatureSet {
    pub const NONE: Self = Self(0);

    /// Every family.
    pub fn all() -> Self {
        Self((1 << families().len()) - 1)
    }

    /// The words of `--features`.
    pub fn names() -> Vec<&'static str> {
        [vec![NONE], families()].concat()
    }

    fn of_family(family: &str) -> Option<Self> {
        families().iter().position(|it| it.eq_ignore_ascii_case(family)).map(|place| Self(1 << place))
    }

    /// That of a derived column alone; none if it is not generated.
    fn of(derived: &Derived) -> Self {
        derived.rule.generator().and_then(|generator| Self::of_family(generator.family)).unwrap_or_default()
    }

    fn families(self) -> impl Iterator<Item = &'static str> {
        (0..).zip(families()).filter(move |(place, _)| self.0 >> place & 1 == 1).map(|(_, family)| family)
    }

    fn has(self, derived: &Derived) -> bool {
        Self::of(derived).0 & !self.0 == 0
    }
}

/// Their union.
impl FromIterator<Self> for FeatureSet {
    fn from_iter<Sets: IntoIterator<Item = Self>>(sets: Sets) -> Self {
        Self(sets.into_iter().fold(0, |all, set| all | set.0))
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE {
            out.write_str(NONE)
        } else {
            out.write_str(&Vec::from_iter(self.families()).join("+"))
        }
    }
}

impl FromStr for FeatureSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = |name: &str| if name.eq_ignore_ascii_case(NONE) { Some(Self::NONE) } else { Self::of_family(name) };
        let set: Option<Self> = text.split('+').map(|name| named(name.trim())).collect();
        set.ok_or_else(|| format!("give one of {}", Self::names().join(", ")))
    }
}

impl Encoder {
    /// The best columns of each family for these rows. What one family gets does not depend on the others.
    pub fn choose_generated(&self, set: FeatureSet, training: LabelledRows<'_>) -> Vec<Derived> {
        let Some(screen) = (set != FeatureSet::NONE).then(|| Screen::new(self, training)).flatten() else {
            return Vec::new();
        };
        let sources = screen.sources();
        let of_family = |family| {
            let generators = Rule::generators().filter(|generator| generator.family == family);
            screen.choose(generators.flat_map(|generator| (generator.propose)(&sources)).collect())
        };
        set.families().flat_map(of_family).collect()
    }

    /// Adds the columns that each fold chose. They follow all others.
    pub fn add_generated(&mut self, by_fold: Vec<Vec<Derived>>, dataset: &Dataset) {
        // By family, so that the order within one does not depend on the others.
        let mut chosen =
            Vec::from_iter((0..).zip(by_fold).flat_map(|(fold, all)| all.into_iter().map(move |it| (fold, it))));
        chosen.sort_by_key(|(_, derived)| FeatureSet::of(derived).0);
        for (fold, derived) in chosen {
            if let Some(same) =
                self.derived.iter_mut().find(|it| (&it.inputs, &it.rule) == (&derived.inputs, &derived.rule))
            {
                same.folds.push(fold);
                continue;
            }
            let rows = &dataset.split.training.rows;
            let values =
                rows.iter().map(|&row| derived.of_any(dataset.samples.row(row), &dataset.samples.inputs.ragged));
            let present: Vec<f32> = values.filter(|value| !value.is_nan()).collect();
            let marks_missing = present.len() < rows.len();
            let is_of_text = dataset.schema.inputs[derived.inputs[0]].kind.vocabulary().is_some_and(|it| it.is_text());
            let encoding = if derived.means().is_some() || is_of_text {
                Encoding::Raw
            } else {
                Encoding::Number(Scaling::fit(present, marks_missing))
            };
            self.push(Derived { folds: vec![fold], ..derived }, encoding);
        }
    }

    /// The families that it has columns of.
    pub fn feature_set(&self) -> FeatureSet {
        self.derived.iter().map(FeatureSet::of).collect()
    }

    /// The columns that a network sees.
    pub fn columns_in(&self, spec: FeatureSpec) -> impl Iterator<Item = (usize, &Encoding)> + Clone {
        let is_taken = move |it: &Derived| match it.bag_feature().map(|feature| feature.source) {
            Some(BagSource::Component) => spec.text.has_components(),
            Some(BagSource::Term(_)) if !spec.text.has_terms() => false,
            _ => it.folds.is_empty() || (spec.generated.has(it) && it.folds.contains(&spec.fold)),
        };
        self.columns.iter().enumerate().filter(move |&(column, _)| self.derived_at(column).is_none_or(is_taken))
    }

    /// Drops the generated columns that are not used. Gives the rising places that the others had.
    pub fn retain_generated(&mut self, is_used: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_optional =
            |it: &Derived| !it.folds.is_empty() || it.bag_feature().is_some_and(|it| it.source == BagSource::Component);
        let is_kept = |&column: &usize| self.derived_at(column).is_none_or(|it| !is_optional(it) || is_used(column));
        let kept = Vec::from_iter((0..self.columns.len()).filter(is_kept));
        let derived = kept.iter().filter_map(|&column| self.derived_at(column)).cloned().collect();
        *self = Self { columns: kept.iter().map(|&column| self.columns[column].clone()).collect(), derived };
        kept
    }

    /// Of its generated columns, such as `debt / income`.
    pub fn generated_names(&self, schema: &Schema) -> Vec<String> {
        let name =
            |it: &Derived| it.rule.name(&Vec::from_iter(it.inputs.iter().map(|&input| &schema.inputs[input].name[..])));
        self.derived.iter().filter_map(name).collect()
    }
}
