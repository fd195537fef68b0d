//! Choosing each column's encoding from the training rows. Labels take no part, so folds can share the choice.

use std::{cmp::Reverse, sync::Arc};

use super::{
    Derived, Encoder, Encoding, Means, Rule, Scaling, Statistic, category,
    date::{self, WEEK_DAYS, days},
};
use crate::{
    Result,
    math::Sorting,
    parallel::Machine,
    schema::ColumnKind,
    spec::{Recipe, SplitOrder, TaskKind},
    split::Dataset,
};

/// Of many classes, the commonest have means.
const MOST_CLASSES: usize = 12;
/// Days have means if they have this many rows each, and lie within about a century.
const FEWEST_DAY_ROWS: usize = 3;
const MOST_DAYS: f64 = 40_000.0;

/// An input's own encoding, and the columns that are derived from it.
type Fitted = (Encoding, Vec<(Rule, Encoding)>);

impl Encoder {
    /// Its means are all zero, until it is [`Encoder::taught`]. Columns are divided among threads and ranks.
    pub fn fit(dataset: &Arc<Dataset>, recipe: &'static Recipe, machine: &Machine) -> Result<Self> {
        let (inputs, dataset) = ((0..dataset.schema.inputs.len()).collect(), Arc::clone(dataset));
        let (mut columns, derived): (Vec<_>, Vec<_>) =
            machine.map(inputs, move |input| Ok(fit(&dataset, recipe, input)))?.into_iter().unzip();
        let each = derived.into_iter().enumerate().flat_map(|(input, derived)| {
            derived.into_iter().map(move |(rule, encoding)| (Derived { input, rule }, encoding))
        });
        let (derived, encodings): (_, Vec<_>) = each.unzip();
        columns.extend(encodings);
        Ok(Self { columns, derived })
    }
}

fn fit(dataset: &Dataset, recipe: &Recipe, input: usize) -> Fitted {
    let rows = &dataset.split.training.rows;
    let cells = rows.iter().map(|&row| dataset.samples.inputs[[row as usize, input]]);
    let mut present: Vec<f32> = cells.filter(|value| !value.is_nan()).collect();
    let marks_missing = present.len() < rows.len();
    match &dataset.schema.inputs[input].kind {
        ColumnKind::Number { .. } => (Encoding::Number(Scaling::fit(present, marks_missing)), Vec::new()),
        ColumnKind::Category { values } => {
            let many = recipe.many_categories.filter(|many| values.len() > many.values);
            let fewest = many.map_or(0, |many| ((rows.len() as f64 * many.share) as usize).max(many.rows));
            let mut means = many.map(|_| means(dataset, None, values.len())).unwrap_or_default();
            means.extend(
                many.filter(|_| recipe.pools_rare_values).map(|_| table(None, Statistic::IsKnown, values.len())),
            );
            (Encoding::Category { codes: category::fit(&present, values.len(), fewest), marks_missing }, means)
        }
        ColumnKind::Date { .. } => {
            present.sort_unstable_by(f32::total_cmp);
            let encoded = |cycle: date::Cycle| match cycle.is_whole {
                true => Encoding::Category { codes: (1..WEEK_DAYS as u32).collect(), marks_missing: false },
                false => Encoding::Number(Scaling::fit(present.iter().map(|&cell| cycle.of(cell)).collect(), false)),
            };
            let cycles = date::cycles(&present).into_iter().map(|cycle| (Rule::Cycle(cycle), encoded(cycle)));
            let typical = present.get(present.len() / 2).copied().unwrap_or_default();
            (Encoding::Date { typical, marks_missing }, cycles.chain(day_means(dataset, &present)).collect())
        }
    }
}

/// None where the judged rows come later than the training rows, since they then share no days.
fn day_means(dataset: &Dataset, sorted: &[f32]) -> Vec<(Rule, Encoding)> {
    let days: Vec<f64> =
        sorted.chunk_by(|&a, &b| days(a).floor() == days(b).floor()).map(|day| days(day[0]).floor()).collect();
    let is_random = dataset.split_spec.order == SplitOrder::Stratified;
    match days[..] {
        [first, .., last] if is_random && sorted.len() >= FEWEST_DAY_ROWS * days.len() && last - first < MOST_DAYS => {
            means(dataset, Some(first as i32), (last - first) as usize + 1)
        }
        _ => Vec::new(),
    }
}

fn means(dataset: &Dataset, first_day: Option<i32>, keys: usize) -> Vec<(Rule, Encoding)> {
    let rows = &dataset.split.training.kept;
    let mut classes: Vec<usize> = (0..rows.len()).filter(|&class| rows[class] > 0).collect();
    classes.order_by_key(|&class| Reverse(rows[class]));
    let statistics = match dataset.schema.label.task() {
        TaskKind::Multiclass => classes.into_iter().take(MOST_CLASSES).map(Statistic::Share).collect(),
        _ => vec![Statistic::Mean],
    };
    statistics.into_iter().map(|statistic| table(first_day, statistic, keys)).collect()
}

fn table(first_day: Option<i32>, statistic: Statistic, keys: usize) -> (Rule, Encoding) {
    (Rule::Means(Means { first_day, statistic, table: vec![0.0; keys] }), Encoding::Raw)
}
