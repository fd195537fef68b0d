//! From a matrix in memory to a dataset.

use ndarray::ArrayView2;

use super::{Dataset, Sampler, load::Loaded};
use crate::{
    Error, Result,
    schema::{
        InputColumn, Matching, Schema,
        column::{BadCell, Column, Numbers, Values},
        fingerprint::Chain,
        label::Side,
        parser::{Row, Tally, samples_fingerprint},
        profile::{ColumnProfile, Profile},
        survey::Sink,
        verdict::Kept,
    },
    source::{MAX_COLUMNS, head_rows, too_many_columns},
    spec::{InputSpec, SplitSpec},
    text::counted,
};

/// Every column of `inputs` is a number, and NaN is a missing one.
pub fn from_arrays(inputs: ArrayView2<'_, f64>, labels: &[bool], split: &SplitSpec) -> Result<Dataset> {
    check(inputs, labels, split)?;
    let mut schema = Schema { matching: Matching::Position, ..Schema::positional(inputs.ncols(), 1) };
    let mut columns: Vec<Column> = (schema.inputs.iter().zip(inputs.columns()))
        .map(|(input, values)| {
            let head = values.iter().copied().take(head_rows(inputs.ncols() + 1)).filter(|value| value.is_finite());
            Column::new(&input.name, Values::Numbers(Numbers::suited_to(head.collect())))
        })
        .collect();

    let (mut sampler, mut tally, mut sides) = (Sampler::new(split), Tally::default(), Chain::default());
    let mut parsed = vec![0.0; columns.len()];
    for (row, (values, &label)) in inputs.rows().into_iter().zip(labels).enumerate() {
        let side = Side::of(label, labels[0]);
        for (place, &value) in values.iter().enumerate() {
            parsed[place] = add(&mut columns[place], value, side).map_err(|BadCell| {
                Error::failure(format!("the input at [{row}, {place}] is {value:e}, beyond the limit of 3.4e38"))
                    .cure("Use NaN for a missing value.")
            })?;
        }
        tally.seen += 1;
        tally.by_side[side as usize] += 1;
        sides.add(side as u64);
        sampler.push(&Row {
            inputs: &parsed,
            targets: &[f32::from(label)],
            weight: None,
            side,
            group: None,
            origin: tally.seen,
        })?;
    }

    let positive = Side::of(true, labels[0]);
    schema.inputs =
        columns.iter().map(|column| InputColumn { name: column.name.clone(), kind: Kept::of(column).kind }).collect();
    let chains = [sides, Chain::default(), Chain::default()];
    let fingerprint = samples_fingerprint(columns.iter().map(|column| column.chain), chains, positive);
    let profiles = columns.iter().map(ColumnProfile::of_input).collect();
    let profile = Profile::of_targets(schema.label.columns(), &tally, positive, profiles, fingerprint);
    Loaded { schema, profile, rows: sampler.finish(), positive }.complete(&InputSpec::default())
}

fn check(inputs: ArrayView2<'_, f64>, labels: &[bool], split: &SplitSpec) -> Result<()> {
    split.check()?;
    if inputs.nrows() != labels.len() {
        Err(Error::usage(format!(
            "there are {} of inputs, but {}",
            counted(inputs.nrows(), "row"),
            counted(labels.len(), "label")
        )))
    } else if inputs.is_empty() {
        Err(Error::usage("the matrix of inputs is empty"))
    } else if inputs.ncols() > MAX_COLUMNS {
        Err(too_many_columns())
    } else if split.group.is_some() {
        Err(Error::usage("a matrix has no named column to group by"))
    } else {
        Ok(())
    }
}

fn add(column: &mut Column, value: f64, side: Side) -> Result<f32, BadCell> {
    match &mut column.values {
        Values::Numbers(numbers) if !value.is_nan() => {
            column.chain.add_number(value);
            numbers.add(value, side)
        }
        _ => Ok(column.add_missing(side)),
    }
}
