//! Opening samples for a model, and refusing those that it would only seem to score.

use super::{Model, Summary};
use crate::{
    Result,
    math::{Spread, random::mix},
    ragged::Inputs,
    schema::{Reader, Wanted, mismatch_error},
    source::Source,
    spec::InputSpec,
    text::{count, listed, shortened},
};

/// The rows that are read before any is scored, unless they have more cells than this.
const FIRST_ROWS: usize = 1_000;
const FIRST_CELLS: usize = 4_000_000;
/// Fewer rows than this may all lack a value by chance, or on purpose.
const FEWEST_BLANK_ROWS: usize = 100;
/// The largest share of missing cells in an input that training saw nearly complete.
const FEW_MISSING: f32 = 0.05;
/// Inputs matter if they account for this share of the variance of the model's outputs.
const LEAST_VARIANCE: f64 = 0.02;

impl Model {
    /// A reader whose first rows have been found to suit the model, unless `spec` allows a mismatch.
    pub fn open<'a>(&self, source: &Source<'a>, spec: &InputSpec, wanted: Wanted) -> Result<Reader<'a>> {
        let mut reader = Reader::open(source, &self.schema, spec, wanted)?;
        if let Some(summary) = &self.history.summary {
            reader.look_for_index(summary.columns[0].range());
        }
        if spec.allows_mismatch {
            return Ok(reader);
        }
        let rows = (FIRST_CELLS / self.schema.inputs.len()).clamp(FEWEST_BLANK_ROWS, FIRST_ROWS);
        let first = reader.preview(rows, self.chunk_rows(0))?;
        let blank = self.blank_inputs(&first);
        if blank.is_empty() || self.history.summary.as_ref().is_some_and(|it| !self.depends_on(&blank, &first, it)) {
            return Ok(reader);
        }
        let names = listed(blank.iter().map(|&input| shortened(&self.schema.inputs[input].name)));
        let why =
            format!("the model needs {names}, which is blank or unreadable in the first {} rows", count(first.nrows()));
        Err(mismatch_error(why, "Fill it in, or train with --ignore for it").at(reader.name()))
    }

    /// Those that have no value in any of the `rows`, though nearly all training rows had one.
    fn blank_inputs(&self, rows: &Inputs) -> Vec<usize> {
        let was_complete: Vec<bool> = match &self.history.summary {
            Some(summary) => summary.columns.iter().map(|column| column.missing <= FEW_MISSING).collect(),
            None => self.complete_columns().collect(),
        };
        let is_blank =
            |input: usize| rows.nrows() >= FEWEST_BLANK_ROWS && rows.column(input).iter().all(|it| it.is_nan());
        (0..rows.ncols()).filter(|&input| was_complete[input] && is_blank(input)).collect()
    }

    /// Whether the outputs for `rows` depend on the `inputs`, going by two draws of their training values.
    fn depends_on(&self, inputs: &[usize], rows: &Inputs, summary: &Summary) -> bool {
        // A summary has no texts to draw.
        if inputs.iter().any(|&input| self.schema.inputs[input].kind.vocabulary().is_some()) {
            return true;
        }
        let width = self.task.scored_outputs();
        let [one, other] = [1, 2].map(|draw| {
            let mut rows = rows.clone();
            for &input in inputs {
                let trained = &summary.columns[input];
                let values: Vec<f32> = trained.common.iter().chain(&trained.quantiles).map(|it| it.0).collect();
                for (cell, row) in rows.column_mut(input).iter_mut().zip(0..) {
                    let place = mix(mix(mix(draw) ^ input as u64) ^ row).checked_rem(values.len() as u64);
                    *cell = place.map_or(f32::NAN, |place| values[place as usize]);
                }
            }
            Vec::from_iter(self.outputs(&rows, width).chunks(width).map(|outputs| self.task.explained(outputs)))
        });
        let variance = |value: &dyn Fn(usize, usize) -> f64| -> f64 {
            let values = |output| Vec::from_iter((0..one.len()).map(|row| value(row, output)));
            (0..one[0].len()).map(|output| Spread::of_part(&values(output)).deviation()).map(|it| it * it).sum()
        };
        let theirs = variance(&|row, output| one[row][output] - other[row][output]) / 2.0;
        theirs > LEAST_VARIANCE * variance(&|row, output| one[row][output])
    }
}
