//! A first layer that looks its bins and categories up in tables, in place of multiplying by mostly constant features.
//!
//! Of a column's ramps, all but one are at an end. So their weighted sum is a point between two running sums of their
//! weights, and costs the same however many bins there are. Only rounding tells the result from the dense product.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use super::{
    Architecture,
    layers::{Gradient, Pass},
};
use crate::{
    encode::Feature,
    math::{
        products::{self, LayerSize, Sums},
        tables::{Lookup, MOST_ENTRIES, Positions},
        transpose,
        vector::{Fused, LANES, Lanes, clamp, vectorised},
    },
};

/// What an interpolated table costs, an exact one, and having any, in dense features. They decide bits.
const COSTS: [usize; 3] = [6, 4, 16];
const FEWEST_UNITS: usize = 8;

/// The features of one column.
struct Table {
    column: usize,
    places: Range<usize>,
    /// Its first entry. It has one more than its features: the sum of no ramps, or zero for a missing category.
    first: usize,
    /// The position of a missing number.
    median: f32,
}

pub struct Lookups {
    /// The features that stay dense, and their places among all.
    pub dense: Vec<Feature>,
    places: Vec<usize>,
    /// What it saves, in dense features.
    pub saved: usize,
    /// Those of ramps, then those of categories.
    tables: Vec<Table>,
    interpolated: usize,
    entries: usize,
    /// For each feature: a ramp's start, slope and value at the median, or a category's code.
    constants: Vec<[f32; 3]>,
    /// Of the layer, and of its dense part.
    size: LayerSize,
    dense_size: LayerSize,
    parameters: Parts,
    gradient: Parts,
    positions: Vec<Positions>,
}

/// The layer's parameters, or their gradient, as the kernels take them.
#[derive(Default)]
struct Parts {
    dense: Vec<Lanes>,
    tables: Vec<Lanes>,
}

impl Lookups {
    /// `None` if the dense product is as quick.
    pub fn of(Architecture { features, layers, has_lookups, .. }: &Architecture) -> Option<Self> {
        let size = layers[0].size;
        if !has_lookups || size.units < FEWEST_UNITS || 2 * features.len() >= MOST_ENTRIES {
            return None;
        }
        let cost = |feature: &Feature| match feature {
            Feature::PiecewiseLinear { .. } => Some(COSTS[0]),
            Feature::Category { .. } | Feature::OtherCategory { .. } => Some(COSTS[1]),
            _ => None,
        };
        let constants = |feature: &Feature| match *feature {
            Feature::PiecewiseLinear { from, slope, at_median, .. } => [from, slope, at_median],
            Feature::Category { code, .. } => [code as f32, 0.0, 0.0],
            _ => [0.0; 3],
        };
        let (mut tables, mut places, mut next, mut saved) = (Vec::new(), Vec::new(), 0, 0);
        for run in features.chunk_by(|a, b| a.column() == b.column() && cost(a) == cost(b)) {
            let own = next..next + run.len();
            next = own.end;
            // The dense product needs an input.
            match cost(&run[0]).filter(|&cost| run.len() > cost && (next < features.len() || !places.is_empty())) {
                Some(cost) => {
                    saved += run.len() - cost;
                    let median = run.iter().map(|it| constants(it)[2]).sum();
                    tables.push(Table { column: run[0].column(), places: own, first: 0, median });
                }
                None => places.extend(own),
            }
        }
        let is_exact = |table: &Table| !features[table.places.start].is_embedding();
        tables.sort_by_key(is_exact);
        let mut entries = 0;
        for table in &mut tables {
            (table.first, entries) = (entries, entries + table.places.len() + 1);
        }
        let dense = |&place: &usize| {
            let mut feature = features[place];
            if let Feature::Periodic { scaled, .. } = &mut feature {
                *scaled = places.partition_point(|place| place < scaled);
            }
            feature
        };
        (saved > COSTS[2]).then(|| Self {
            dense: places.iter().map(dense).collect(),
            interpolated: tables.partition_point(|table| !is_exact(table)),
            constants: features.iter().map(constants).collect(),
            dense_size: LayerSize { inputs: places.len(), ..size },
            positions: vec![Positions::ZERO; tables.len()],
            parameters: Parts::default(),
            gradient: Parts::default(),
            places: places.clone(),
            saved,
            tables,
            entries,
            size,
        })
    }

    fn resize(&self, parts: &mut Parts) {
        parts.dense.resize(self.dense_size.weight_lanes() + self.size.panels(), Lanes::default());
        parts.tables.resize(self.size.panels() * self.entries, Lanes::default());
    }

    /// Makes the tables of the layer's `parameters`, which the following passes use.
    pub fn load(&mut self, parameters: &[Lanes]) {
        let mut parts = std::mem::take(&mut self.parameters);
        self.resize(&mut parts);
        vectorised!(simd => self.fill(simd, parameters, &mut parts));
        self.parameters = parts;
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, parameters: &[Lanes], Parts { dense, tables }: &mut Parts) {
        let (weights, biases) = parameters.split_at(self.size.weight_lanes());
        let (dense, dense_biases) = dense.split_at_mut(self.dense_size.weight_lanes());
        let (ramps, categories) = self.tables.split_at(self.interpolated);
        for (panel, weights) in weights.chunks_exact(self.size.inputs).enumerate() {
            for (to, &place) in dense[panel * self.places.len()..].iter_mut().zip(&self.places) {
                *to = weights[place];
            }
            let (panels, mut bias) = (self.size.panels(), biases[panel].load(simd));
            for Table { places, first, .. } in ramps {
                let [mut sum, mut typical] = [f32x16::splat(simd, 0.0); 2];
                let own = weights[places.clone()].iter().zip(&self.constants[places.clone()]);
                for (entry, (weight, &[_, _, at_median])) in
                    tables[(first + 1) * panels + panel..].iter_mut().step_by(panels).zip(own)
                {
                    (sum, typical) = (sum + weight.load(simd), weight.load(simd).fma(at_median, typical));
                    entry.store(sum);
                }
                bias -= typical;
            }
            for Table { places, first, .. } in categories {
                for (entry, weight) in
                    tables[(first + 1) * panels + panel..].iter_mut().step_by(panels).zip(&weights[places.clone()])
                {
                    entry.store(weight.load(simd));
                }
            }
            dense_biases[panel].store(bias);
        }
    }

    /// Finds one group of rows in each table, from their `columns`.
    #[inline(always)]
    pub fn locate<S: Simd>(&mut self, simd: S, group: usize, columns: &[Lanes]) {
        let zero = f32x16::splat(simd, 0.0);
        for (number, (Table { column, places, first, median }, positions)) in
            self.tables.iter().zip(&mut self.positions).enumerate()
        {
            let (x, constants) = (columns[*column].load(simd), &self.constants[places.clone()]);
            if number < self.interpolated {
                let mut position = zero;
                for &[from, slope, _] in constants {
                    position += clamp((x - from) * slope, 0.0, 1.0);
                }
                let position = position.simd_eq(position).select(position, f32x16::splat(simd, *median));
                let bin = clamp(position.floor(), 0.0, (constants.len() - 1) as f32);
                positions.set(group, bin + *first as f32, position - bin);
            } else {
                // The last feature is that of all other categories.
                let mut entry = x.simd_eq(x).select(f32x16::splat(simd, constants.len() as f32), zero);
                for (place, &[code, ..]) in (1..constants.len()).zip(constants) {
                    entry = x.simd_eq(code).select(f32x16::splat(simd, place as f32), entry);
                }
                positions.set(group, entry + *first as f32, zero);
            }
        }
    }

    fn lookup(&self, groups: usize) -> Lookup<'_> {
        let (interpolated, exact) = self.positions.split_at(self.interpolated);
        Lookup { interpolated, exact, rows: groups * LANES, panels: self.size.panels() }
    }

    /// The layer's sums. The `pass` has the dense features as its inputs, and `by_row` is room.
    pub fn forward(&self, pass: Pass<'_>, sums: &mut [Lanes], by_row: &mut [Lanes]) {
        let (lookup, units) = (self.lookup(pass.groups), self.size.units);
        products::forward(self.dense_size, &self.parameters.dense, pass.inputs, sums);
        vectorised!(simd => {
            lookup.forward(simd, &self.parameters.tables, by_row);
            let mut by_unit = [Lanes::default(); LANES];
            for (panel, by_row) in by_row.chunks_exact(lookup.rows).take(self.size.panels()).enumerate() {
                for (sums, rows) in sums.chunks_exact_mut(units).zip(by_row.as_chunks::<LANES>().0) {
                    transpose::square(simd, rows, &mut by_unit);
                    for (sum, part) in sums[panel * LANES..].iter_mut().zip(&by_unit) {
                        sum.store(sum.load(simd) + part.load(simd));
                    }
                }
            }
        });
    }

    /// Adds up a pass's gradient, which [`Lookups::store`] hands over.
    pub fn backward(&mut self, pass: Pass<'_>, deltas: &[Lanes], Gradient { sums, by_row, .. }: Gradient<'_>) {
        let mut parts = std::mem::take(&mut self.gradient);
        if sums == Sums::Start {
            parts.tables.clear();
            self.resize(&mut parts);
        }
        let deltas = &deltas[..pass.groups * self.size.units];
        products::gradient(self.dense_size, (pass.inputs, deltas), by_row, &mut parts.dense, sums);
        vectorised!(simd => self.lookup(pass.groups).gradient(simd, by_row, &mut parts.tables));
        self.gradient = parts;
    }

    /// Writes the `gradient` of the layer's own parameters.
    pub fn store(&self, gradient: &mut [Lanes]) {
        vectorised!(simd => self.spread(simd, gradient));
    }

    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, gradient: &mut [Lanes]) {
        let (weights, biases) = gradient.split_at_mut(self.size.weight_lanes());
        let (dense, dense_biases) = self.gradient.dense.split_at(self.dense_size.weight_lanes());
        let (ramps, categories) = self.tables.split_at(self.interpolated);
        biases.copy_from_slice(dense_biases);
        for (panel, weights) in weights.chunks_exact_mut(self.size.inputs).enumerate() {
            for (from, &place) in dense[panel * self.places.len()..].iter().zip(&self.places) {
                weights[place] = *from;
            }
            let (tables, panels, bias) = (&self.gradient.tables, self.size.panels(), biases[panel].load(simd));
            for Table { places, first, .. } in ramps {
                let mut above = f32x16::splat(simd, 0.0);
                for place in places.clone().rev() {
                    above += tables[(first + 1 + place - places.start) * panels + panel].load(simd);
                    weights[place].store(bias.fma(-self.constants[place][2], above));
                }
            }
            for Table { places, first, .. } in categories {
                for (weight, entry) in weights[places.clone()]
                    .iter_mut()
                    .zip(tables[(first + 1) * panels + panel..].iter().step_by(panels))
                {
                    weight.store(entry.load(simd));
                }
            }
        }
    }
}
