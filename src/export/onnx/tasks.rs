//! From the networks' mean outputs to the outputs of the graph, for each task.

use super::{
    graph::{Graph, Value},
    proto::Element,
};
use crate::{
    math::Activation,
    spec::Loss,
    task::{
        Binary, Multiclass, Regression, Task,
        binary::{Scale, least_f32_from},
    },
};

impl Graph {
    /// `outputs` are (rows, outputs).
    pub fn answers(&self, task: &Task, outputs: Value) {
        match task {
            Task::Binary(task) => self.binary(task, outputs),
            Task::Multiclass(task) => self.multiclass(task, outputs),
            Task::Regression(task) => self.regression(task, outputs),
        }
    }

    fn column(&self, matrix: Value, place: usize) -> Value {
        self.op_with("Gather", &[matrix, self.integers(&[], [place as i64])], "axis", 1)
    }

    fn is_finite(&self, value: Value) -> Value {
        self.op("Less", &[self.op("Abs", &[value]), self.scalar(f32::INFINITY)])
    }

    fn binary(&self, task: &Binary, outputs: Value) {
        for place in 0..task.outputs {
            let output = self.column(outputs, place);
            let is_finite = self.is_finite(output);
            let score = if task.scale == Scale::LogOdds { self.activate(Activation::Sigmoid, output) } else { output };
            let score = self.op("Where", &[is_finite, score, self.scalar(f32::NAN)]);
            if place == 0 {
                self.output("score", Element::Float, score, None);
                self.output("predicted", Element::Int64, self.decision(task, output, is_finite), None);
            } else {
                self.output(&format!("score_{}", place + 1), Element::Float, score, None);
            }
        }
    }

    /// 1 or 0, or -1 where `predict` leaves the cell empty.
    fn decision(&self, task: &Binary, output: Value, is_finite: Value) -> Value {
        let undecided = self.integers(&[], [-1]);
        let decision = task.cutoff.map_or(undecided, |cutoff| {
            self.cast(self.op("GreaterOrEqual", &[output, self.scalar(least_f32_from(cutoff.output))]), Element::Int64)
        });
        self.op("Where", &[is_finite, decision, undecided])
    }

    fn multiclass(&self, task: &Multiclass, outputs: Value) {
        let (scores, classes) = (self.op_with("Softmax", &[outputs], "axis", 1), task.classes.len());
        let best = self.column(self.op_with("ArgMax", &[outputs], "axis", 1), 0);
        let predicted = self.op("Where", &[self.is_finite(self.column(scores, 0)), best, self.integers(&[], [-1])]);
        self.output("predicted", Element::Int64, predicted, None);
        self.output("scores", Element::Float, scores, Some(classes));
        let Some(least_tail) = task.least_tail else { return };
        let sorted = self.sorted(scores, classes);
        let sums = self.op_with("CumSum", &[sorted, self.integers(&[], [1])], "reverse", 1);
        let tails = self.op("Sub", &[sums, self.op("Mul", &[sorted, self.scalar(0.5)])]);
        let is_in = self.cast(self.op("GreaterOrEqual", &[tails, self.scalar(least_tail as f32)]), Element::Float);
        let size = self.op("ReduceSum", &[is_in, self.integers(&[1], [1])]);
        let last = self.cast(self.op("Relu", &[self.op("Sub", &[size, self.scalar(1.0)])]), Element::Int64);
        let least_score = self.op_with("GatherElements", &[sorted, last], "axis", 1);
        let set = self.cast(self.op("GreaterOrEqual", &[scores, least_score]), Element::Int64);
        self.output("set", Element::Int64, set, Some(classes));
    }

    /// The label's units come last, in doubles, since it may lie far from zero.
    fn regression(&self, task: &Regression, outputs: Value) {
        let within = |value, low: f32, high: f32| self.op("Clip", &[value, self.scalar(low), self.scalar(high)]);
        let power = |output| self.op("Exp", &[within(output, -Regression::LARGEST_LOG, Regression::LARGEST_LOG)]);
        let times = |value, factor| self.op("Mul", &[self.cast(value, Element::Double), self.double(factor)]);
        let (scale, output) = (task.scale, self.column(outputs, 0));
        let scaled = if task.loss == Loss::Poisson { power(output) } else { output };
        let scaled = within(scaled, scale.scaled(scale.low) as f32, scale.scaled(scale.high) as f32);
        let value = self.op("Add", &[times(scaled, scale.unit), self.double(scale.centre + task.offset)]);
        self.output("predicted", Element::Double, value, None);
        let Some(reach) = task.reach else { return };
        let reach = times(power(self.column(outputs, 1)), reach * scale.unit);
        let low = self.op("Sub", &[value, reach]);
        self.output(
            "low",
            Element::Double,
            task.floor().map_or(low, |_| self.op("Max", &[low, self.double(0.0)])),
            None,
        );
        self.output("high", Element::Double, self.op("Add", &[value, reach]), None);
    }
}
