//! Derived columns that `--features` turns on, by family. A kind proposes some, and the training rows choose among them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Derived, LabelledRows, Rule, screening::Screen};
use crate::{
    encode::{Encoder, Encoding, Scaling},
    schema::{ColumnKind, Schema},
};

const NONE: &str = "none";

/// How the columns of one kind come about.
#[derive(Clone, Copy)]
pub struct Generator {
    /// The word of `--features` that turns them on. Several kinds may share one.
    pub family: &'static str,
    /// All that could be made from these numeric inputs.
    pub propose: fn(&[usize]) -> Vec<Derived>,
    /// From the names of its inputs.
    pub name: fn(&[&str]) -> String,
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
    /// Adds the best columns of each family. What one family gets does not depend on the others.
    pub fn generate(&mut self, set: FeatureSet, training: LabelledRows<'_>) {
        let (inputs, samples) = (&training.dataset.schema.inputs, &training.dataset.samples.inputs);
        // A column with an offset hardly varies for its size, and its cells are not its values.
        let is_plain = |&input: &usize| inputs[input].kind == ColumnKind::Number { offset: 0.0 };
        for family in set.families() {
            let screen = Screen::new(training, (0..inputs.len()).filter(is_plain).collect());
            let generators = Rule::generators().filter(|generator| generator.family == family);
            let proposals = generators.flat_map(|generator| (generator.propose)(&screen.inputs)).collect();
            for derived in screen.choose(proposals) {
                let values = training.rows.iter().map(|&row| derived.of(&samples.row(row as usize).to_vec()));
                let present: Vec<f32> = values.filter(|value| !value.is_nan()).collect();
                let marks_missing = present.len() < training.rows.len();
                self.push(derived, Encoding::Number(Scaling::fit(present, marks_missing)));
            }
        }
    }

    /// The families that it has columns of.
    pub fn feature_set(&self) -> FeatureSet {
        self.derived.iter().map(FeatureSet::of).collect()
    }

    /// The columns that a network with this `set` sees.
    pub fn columns_in(&self, set: FeatureSet) -> impl Iterator<Item = (usize, &Encoding)> + Clone {
        self.columns.iter().enumerate().filter(move |&(column, _)| self.derived_at(column).is_none_or(|it| set.has(it)))
    }

    /// With only those columns.
    pub fn within(&self, set: FeatureSet) -> Self {
        let derived = self.derived.iter().filter(|derived| set.has(derived)).cloned().collect();
        Self { columns: self.columns_in(set).map(|(_, encoding)| encoding.clone()).collect(), derived }
    }

    /// Of its generated columns, such as `debt / income`.
    pub fn generated_names(&self, schema: &Schema) -> Vec<String> {
        let name = |Derived { inputs, rule }: &Derived| {
            Some((rule.generator()?.name)(&Vec::from_iter(inputs.iter().map(|&input| &schema.inputs[input].name[..]))))
        };
        self.derived.iter().filter_map(name).collect()
    }
}
