//! Each task's decision rule as a graph, whose outputs are the columns of `predict`. Where a row has no answer, a
//! number is NaN and a class is -1.

use super::{
    Binary, Multiclass, Regression,
    binary::{Scale, least_f32_from},
};
use crate::{
    graph::{Element, Reduction, Value},
    math::Activation,
};

impl Binary {
    /// `outputs` are the networks' mean outputs, here and below.
    pub fn graph(&self, outputs: Value<'_>) {
        let link = if self.scale == Scale::LogOdds { Activation::Sigmoid } else { Activation::Linear };
        let (scores, first) = (outputs.activate(link).when(outputs.is_finite(), f64::NAN), outputs.gather([0]));
        scores.gather([0]).output("score");
        // Scores saturate, so the decision is made on the output.
        let decision = match self.cutoff {
            Some(cutoff) => first.at_least(f64::from(least_f32_from(cutoff.output))).cast(Element::Integer),
            None => outputs.graph.vector(Element::Integer, [-1]),
        };
        decision.when(first.is_finite(), -1.0).output("predicted");
        (1..self.outputs).for_each(|place| scores.gather([place]).output(&format!("score_{}", place + 1)));
    }
}

impl Multiclass {
    pub fn graph(&self, outputs: Value<'_>) {
        let (is_finite, powers) = (outputs.is_all_finite(), (outputs - outputs.reduce(Reduction::Max)).exp());
        let scores = (powers / powers.reduce(Reduction::Sum)).when(is_finite, f64::NAN);
        outputs.reduce(Reduction::ArgMax).when(is_finite, -1.0).output("predicted");
        scores.output("scores");
        let Some(least_tail) = self.least_tail else { return };
        let order = scores.arg_sort();
        let rising = scores.look_up(order.gather((0..order.width).rev()));
        let size = (rising.cumulative_sum() - rising * 0.5).at_least(least_tail).count().max(1.0);
        // Sorting an order gives each class its rank.
        let ranks = (-order.cast(Element::F32)).arg_sort().cast(Element::F32);
        ranks.less(size).cast(Element::Integer).when(is_finite, 0.0).output("set");
    }
}

/// In doubles, since the label may lie far from zero.
impl Regression {
    /// `error` is what the interval is a multiple of.
    pub fn graph<'g>(&self, outputs: Value<'g>, error: Value<'g>) {
        let (value, is_finite) = (self.value_graph(outputs) + self.offset, outputs.is_all_finite());
        let answer = |value: Value<'g>, name: &str| value.when(is_finite, f64::NAN).output(name);
        answer(value, "predicted");
        let floored = |value: Value<'g>| self.floor().map_or(value, |_| value.max(0.0));
        if let (Some(reach), [below, above]) = (self.reach, self.sides()) {
            answer(floored(value - error * (below * reach)), "low");
            answer(value + error * (above * reach), "high");
        }
        self.quantiles.iter().for_each(|it| answer(floored(value + error * it.errors), &it.name()));
    }

    pub fn value_graph<'g>(&self, outputs: Value<'g>) -> Value<'g> {
        let (scale, output) = (self.scale, outputs.gather([0]).cast(Element::F64));
        let scaled = if self.loss.is_logarithmic() { power(output) } else { output };
        (scaled * scale.unit + scale.centre).clamp(scale.limits()[0], scale.limits()[1])
    }

    pub fn error_graph<'g>(&self, outputs: Value<'g>) -> Value<'g> {
        power(outputs.gather([1]).cast(Element::F64)) * self.scale.unit
    }
}

fn power(output: Value<'_>) -> Value<'_> {
    let largest = f64::from(Regression::LARGEST_LOG);
    output.clamp(-largest, largest).exp()
}
