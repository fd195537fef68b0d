//! What a prediction must do as one input rises.

use serde::{Deserialize, Serialize};

use super::{ColumnKind, Schema};
use crate::{
    Error, Result,
    source::{Cell, Names},
    spec::Knowledge,
    text::quoted,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Constraint {
    #[default]
    None,
    Increasing,
    Decreasing,
    /// That of an exposure.
    Proportional,
}

impl Schema {
    pub fn exposure(&self) -> Option<usize> {
        self.inputs.iter().position(|input| input.constraint == Constraint::Proportional)
    }

    pub fn is_monotone(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input.constraint, Constraint::Increasing | Constraint::Decreasing))
    }

    /// Marks the monotone inputs. The `timeline` has a trend of its own.
    pub fn constrain(&mut self, knowledge: &Knowledge, timeline: Option<usize>) -> Result<()> {
        let names = Names::new(&self.columns);
        for (flag, given, constraint) in [
            ("--increasing", &knowledge.increasing, Constraint::Increasing),
            ("--decreasing", &knowledge.decreasing, Constraint::Decreasing),
        ] {
            let picked = names.pick_all(given, flag).map_err(Error::into_usage)?;
            for name in self.columns.iter().zip(picked).filter_map(|(name, is_picked)| is_picked.then_some(name)) {
                let refuse = |why: &str, cure| {
                    Err(Error::usage(format!("{flag} cannot hold for {}: {why}", quoted(name))).cure(cure))
                };
                let Some((place, input)) = self.inputs.iter_mut().enumerate().find(|(_, it)| it.name == *name) else {
                    return refuse(
                        "it is not an input",
                        "Leave it out of the list; `seedscan inspect` shows each column's role.",
                    );
                };
                match (&input.kind, input.constraint) {
                    (ColumnKind::Category { .. } | ColumnKind::Ragged(_), _) => {
                        return refuse(
                            "its values are categories or text, which have no order",
                            "Recode them as numbers, in their order.",
                        );
                    }
                    (ColumnKind::Date { .. }, _) => {
                        return refuse(
                            "a date has seasons and weekdays",
                            "Give it as a number, such as an age in days.",
                        );
                    }
                    _ if timeline == Some(place) => {
                        return refuse("it is the timeline, which has a trend", "Add --no-timeline.");
                    }
                    (_, Constraint::None) => input.constraint = constraint,
                    _ => {
                        return refuse(
                            "another flag constrains it",
                            "Give it to only one of --increasing, --decreasing and --exposure.",
                        );
                    }
                }
            }
        }
        Ok(())
    }
}

pub(super) fn not_an_exposure(cell: Cell<'_>) -> Error {
    let what = if cell.is_missing() {
        "is missing".to_owned()
    } else {
        format!("{} is not a number above 0", quoted(&cell.category()))
    };
    Error::failure(format!("the exposure {what}"))
        .at(cell.place())
        .cure("Give the row a positive exposure, or remove it.")
}
