//! The level of a numeric label over time: a smooth curve for the whole table, plus one for each series. Past the last
//! day each goes on at a damped slope.

use serde::{Deserialize, Serialize};

use super::{Cells, Derivation, Later};
use crate::{
    encode::timeline::Smoothing,
    graph::{Element, Value},
    schema::ColumnKind,
    task::Regression,
};

/// Keeps a factor within what an `f32` can hold.
const LARGEST: f64 = 30.0;

/// Its inputs are the time, and then each category that names series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    /// Whether a level is the logarithm of a factor of the label's mean, and not a shift of the scaled label.
    pub is_factor: bool,
    pub times: Later,
    /// The table's own, and then those of each category.
    pub curves: Vec<Curves>,
    /// The harmonics of the year that were taken off the label before the curves were fitted.
    pub harmonics: usize,
    /// The standard error that the level gains by [`Later::HORIZON`].
    pub drift: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    /// (series, knots). The knots are evenly spaced over the training span, and there are at least two.
    pub levels: Vec<f32>,
    /// For each series, by the span.
    pub slopes: Vec<f32>,
    pub smoothing: Smoothing,
}

impl Curves {
    pub fn knots(&self) -> usize {
        self.levels.len() / self.slopes.len()
    }

    /// Makes each series that is not kept like a new one.
    pub fn forget(&mut self, is_kept: &dyn Fn(u32) -> bool) {
        let knots = self.knots();
        for ((levels, slope), _) in
            self.levels.chunks_mut(knots).zip(&mut self.slopes).zip(0..).filter(|it| !is_kept(it.1))
        {
            levels.fill(0.0);
            *slope = 0.0;
        }
    }

    /// 0 for a series that it does not have.
    pub fn at(&self, series: f32, position: f64) -> f64 {
        if !(0.0..self.slopes.len() as f32).contains(&series) {
            return 0.0;
        }
        let (series, last) = (series as usize, (self.knots() - 1) as f64);
        let place = (position * last).clamp(0.0, last);
        let knot = place.floor().min(last - 1.0);
        let [from, to] = [0, 1].map(|step| f64::from(self.levels[series * self.knots() + knot as usize + step]));
        from + (to - from) * (place - knot)
            + f64::from(self.slopes[series]) * self.smoothing.damped((position - 1.0).max(0.0))
    }

    fn graph<'g>(&self, series: Value<'g>, position: Value<'g>) -> Value<'g> {
        let (last, damping) = ((self.knots() - 1) as f64, self.smoothing.damping);
        let place = (position * last).clamp(0.0, last);
        let knot = place.floor().clamp(0.0, last - 1.0);
        let [from, to] =
            [0.0, 1.0].map(|step| (series * (last + 1.0) + knot + step).entries_in(&self.levels).cast(Element::F64));
        let damped = (((position - 1.0).max(0.0) / -damping).exp() - 1.0) * -damping;
        from + (to - from) * (place - knot) + series.entries_in(&self.slopes).cast(Element::F64) * damped
    }
}

impl Trend {
    /// Leaves only the table's own growth after the last day.
    pub fn flatten(&mut self) {
        self.curves.truncate(1);
        self.curves[0].levels = vec![0.0; 2];
    }

    pub fn grows(&self) -> bool {
        self.curves[0].slopes[0] != 0.0
    }

    /// How far below and above the labels so far it could take a prediction.
    pub fn margins(&self, task: &Regression) -> [f64; 2] {
        let most = |values: &[f32], sign: f32| f64::from(values.iter().fold(f32::MIN, |most, it| most.max(sign * it)));
        // The highest level may yet meet the highest season.
        let range = most(&self.curves[0].levels, 1.0) + most(&self.curves[0].levels, -1.0);
        let [down, up] = [-1.0, 1.0].map(|sign| {
            range + self.curves.iter().map(|it| most(&it.slopes, sign).max(0.0) * it.smoothing.damping).sum::<f64>()
        });
        let (low, high) = (task.scale.low + task.offset, task.scale.high + task.offset);
        let [down, up] = match self.is_factor {
            true => [low * -libm::expm1(-down), high * libm::expm1(up.min(20.0))],
            false => [down, up].map(|it| it * task.scale.unit),
        };
        [if low >= 0.0 { down.min(low) } else { down }, up].map(|margin| margin.min(1e37))
    }
}

impl Derivation for Trend {
    /// A row without a time has the level 0, which is the average.
    fn apply(&self, cells: Cells<'_>) -> f32 {
        let position = self.times.position(cells.get(0));
        let level =
            |(place, curves): (usize, &Curves)| curves.at(if place == 0 { 0.0 } else { cells.get(place) }, position);
        if position.is_nan() {
            0.0
        } else {
            self.curves.iter().enumerate().map(level).sum::<f64>().clamp(-LARGEST, LARGEST) as f32
        }
    }

    fn graph<'g>(&self, cells: &[Value<'g>]) -> Value<'g> {
        let position = self.times.position_graph(cells[0]).unless(cells[0].is_nan(), 0.0);
        let own = self.curves[0].graph((position * 0.0).floor(), position);
        let series =
            self.curves.iter().zip(cells).skip(1).map(|(curves, code)| curves.graph(code.cast(Element::F64), position));
        series
            .fold(own, |sum, level| sum + level)
            .clamp(-LARGEST, LARGEST)
            .cast(Element::F32)
            .unless(cells[0].is_nan(), 0.0)
    }

    fn numbers(&self) -> usize {
        2 + self.curves.iter().map(|it| it.levels.len() + it.slopes.len() + 1).sum::<usize>()
    }

    fn tells_apart(&self, place: usize) -> bool {
        self.curves[place].levels.iter().any(|&level| level != 0.0)
    }

    fn forget(&mut self, place: usize, is_kept: &dyn Fn(u32) -> bool) {
        self.curves[place].forget(is_kept);
    }

    fn suits(&self, inputs: &[&ColumnKind]) -> bool {
        let is_sound = |it: &Curves| {
            !it.slopes.is_empty()
                && it.knots() >= 2
                && it.levels.len().is_multiple_of(it.slopes.len())
                && it.levels.iter().chain(&it.slopes).all(|it| it.is_finite())
                && (1e-3..1e3).contains(&it.smoothing.damping)
        };
        self.times.suits(&inputs[..1])
            && inputs.len() == self.curves.len()
            && inputs[1..].iter().all(|kind| matches!(kind, ColumnKind::Category { .. }))
            && self.curves.iter().all(is_sound)
            && self.harmonics <= 6
    }
}
