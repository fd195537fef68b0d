//! The rows that one of a candidate's networks trains on and is validated on, and the columns that it sees.

use ndarray::Array2;

use super::Parent;
use crate::{
    Result,
    encode::{Encoder, LabelledRows},
    parallel::times_in_memory,
    split::{Dataset, Part, Validation},
    task::Task,
    text::counted,
};

pub struct Fold {
    pub training: Vec<u32>,
    pub held_out: Vec<u32>,
    /// Every sample's inputs and derived columns, if there are any of those.
    pub(super) columns: Option<Array2<f32>>,
}

impl Fold {
    /// With the part that their held-out rows make up.
    pub(super) fn all(Dataset { split, .. }: &Dataset) -> (Vec<Self>, &Part) {
        let fold = |held_out: &Vec<u32>| Self {
            training: split.training.rows.iter().copied().filter(|row| held_out.binary_search(row).is_err()).collect(),
            held_out: held_out.clone(),
            columns: None,
        };
        match &split.validation {
            Validation::HeldOut(part) => (vec![fold(&part.rows)], part),
            Validation::Folds(folds) => (folds.iter().map(fold).collect(), &split.training),
        }
    }

    /// Gives each fold its columns. Means that were learned from other rows altogether stay as the `parent` has them.
    pub(super) fn derive(
        folds: &mut [Self],
        dataset: &Dataset,
        task: &Task,
        encoder: &Encoder,
        parent: Option<Parent<'_>>,
    ) -> Result<()> {
        if encoder.derived.is_empty() {
            return Ok(());
        }
        let bytes = folds.len() * dataset.samples.inputs.nrows() * encoder.columns.len() * size_of::<f32>();
        times_in_memory(&format!("encoding the samples for {}", counted(folds.len(), "fold")), bytes as u64)
            .map_err(|error| error.cure("Lower --folds or --max-samples."))?;
        for (Self { training, held_out, columns }, fold) in folds.iter_mut().zip(0..) {
            let training = LabelledRows { dataset, task, rows: training };
            let columns = columns.insert(match parent.is_some_and(|it| it.keeps_target_encodings) {
                true => encoder.derive(&dataset.samples.inputs).into_owned(),
                false => encoder.derive_unseen(training, held_out, parent.is_none().then_some(fold)),
            });
            // A student imitates its teacher's scores as they are.
            if parent.is_none_or(|it| it.goes_on && !it.keeps_target_encodings) {
                encoder.score_unseen(training, held_out, columns);
            }
            encoder.hide_days(training, columns);
        }
        Ok(())
    }
}
