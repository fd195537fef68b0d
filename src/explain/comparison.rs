//! Whether one model is really better than another: both are scored on the same rows, drawn again and again.

use std::borrow::Cow;

use crate::{
    Result,
    math::random::{Purpose, Stream},
    parallel::Machine,
    task::{Scored, Task},
};

/// As many draws as this many outputs allow, within these bounds.
const WORK: usize = 20_000_000;
const DRAWS: (usize, usize) = (200, 1_000);
/// These columns of `evaluate` say nothing of which model is better, or repeat a rate.
const COUNTS: [&str; 7] = ["rows", "positives", "cutoff", "tp", "fp", "fn", "tn"];

#[derive(Clone, Debug)]
pub struct Difference {
    pub figure: String,
    /// The model's, and the other's.
    pub values: [f64; 2],
    /// The 95% interval of the first less the second, unless most draws leave the figure undefined.
    pub interval: Option<(f64, f64)>,
}

/// For each figure that both have. The rows must be the same.
pub fn compare(mut models: [(Task, Scored); 2], machine: &Machine) -> Result<Vec<Difference>> {
    let rows = models[0].1.truth.targets.len();
    // Weighted rows have no intervals of their own to work out.
    models.iter_mut().for_each(|(_, scored)| _ = scored.truth.weights.get_or_insert(vec![1.0; rows]));
    let (all, stop) = (figures(&models, &Vec::from_iter(0..rows)), machine.stop.clone());
    let draws = (WORK / models[0].1.outputs.len()).clamp(DRAWS.0, DRAWS.1);
    let draws = machine.workers.map_in_order((0..draws as u64).collect(), move |draw| {
        let mut stream = Stream::at(0, Purpose::Resampling, [draw, 1]);
        stop.check().map(|()| figures(&models, &Vec::from_iter((0..rows).map(|_| stream.below(rows)))))
    })?;
    let difference = |(figure, values): (String, _)| {
        let mut gaps: Vec<f64> = draws
            .iter()
            .flatten()
            .filter(|(name, _)| *name == figure)
            .map(|(_, [ours, theirs])| ours - theirs)
            .collect();
        gaps.sort_unstable_by(f64::total_cmp);
        let tail = gaps.len() / 40;
        Difference {
            figure,
            values,
            interval: (2 * gaps.len() > draws.len()).then(|| (gaps[tail], gaps[gaps.len() - 1 - tail])),
        }
    };
    Ok(all.into_iter().map(difference).collect())
}

fn figures(models: &[(Task, Scored); 2], rows: &[usize]) -> Vec<(String, [f64; 2])> {
    let [ours, theirs] =
        models.each_ref().map(|(task, scored)| task.evaluation_columns(&task.evaluate(&scored.select(rows))));
    let shared = |(name, value): (Cow<'_, str>, Option<f64>)| {
        Some((name.to_string(), [value?, theirs.iter().find(|it| it.0 == name)?.1?]))
    };
    ours.into_iter().filter(|(name, _)| !COUNTS.contains(&&**name)).filter_map(shared).collect()
}
