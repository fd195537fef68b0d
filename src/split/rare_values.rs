//! The categories of a many-valued column that so few people share that a model would give them away.

use ndarray::Array2;

use super::Dataset;
use crate::schema::{ColumnKind, FEW_VALUES, FEWEST_SHARERS};

impl Dataset {
    pub fn training_cells(&self, input: usize) -> impl Iterator<Item = f32> + Clone {
        self.split.training.rows.iter().map(move |&row| self.samples.inputs[[row as usize, input]])
    }

    /// The `keys` that enough training rows share, rising. There is one for each of those rows.
    pub fn shared_keys(&self, keys: impl Iterator<Item = Option<i64>>) -> Vec<i64> {
        let person = |row: u32| self.samples.group(row);
        let rows = keys.zip(&self.split.training.rows);
        let mut pairs: Vec<(i64, u64)> = rows.filter_map(|(key, &row)| Some((key?, person(row)))).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() >= FEWEST_SHARERS).map(|it| it[0].0).collect()
    }

    /// The rising codes that a model may hold, if the input is a many-valued category.
    pub fn shared_codes(&self, input: usize) -> Option<Vec<u32>> {
        let ColumnKind::Category { values } = &self.schema.inputs[input].kind else { return None };
        let code = |cell: f32| (cell < values.len() as f32).then_some(cell as i64);
        let shared = || self.shared_keys(self.training_cells(input).map(code)).into_iter().map(|code| code as u32);
        (values.len() > FEW_VALUES).then(|| shared().collect())
    }

    /// Keeps the categories of an input that have these rising codes. The others become one.
    pub fn keep_categories(&mut self, input: usize, codes: &[u32]) {
        let cells: Vec<f32> = self.training_cells(input).collect();
        self.schema.inputs[input].keep_categories(codes, cells.into_iter());
        recode(&mut self.samples.inputs, input, codes);
    }

    pub(super) fn pool_rare_values(&mut self) {
        // A series that starts among the latest rows must have a name by the time that they are learned.
        let whole = self.split_spec.learns_latest.then(|| self.split.learned_part());
        let training = whole.map(|whole| std::mem::replace(&mut self.split.training, whole));
        for input in 0..self.schema.inputs.len() {
            self.shared_codes(input).inspect(|codes| self.keep_categories(input, codes));
        }
        training.into_iter().for_each(|training| self.split.training = training);
    }
}

fn recode(inputs: &mut Array2<f32>, input: usize, kept: &[u32]) {
    for cell in inputs.column_mut(input).iter_mut().filter(|cell| !cell.is_nan()) {
        *cell = kept.binary_search(&(*cell as u32)).unwrap_or(kept.len()) as f32;
    }
}
