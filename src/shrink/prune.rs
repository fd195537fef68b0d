//! Making a student smaller, always by the cut that costs least for the weights that it saves: a hidden unit, a knot, a
//! category, a table of means, or what is left of a column.

use super::{
    Student, TransferSet,
    surgeon::{Cut, Surgeon},
};
use crate::{
    Result,
    encode::{Encoder, Encoding, Feature},
    math::{random::Stream, vector::Lanes},
    network::{PASS_ROWS, Slopes, Unit, Workspace},
    parallel::Stop,
};

/// The passes from which the curvature is taken.
const PASSES: usize = 32;

struct Pruner<'a> {
    encoder: &'a Encoder,
    encodings: Vec<Option<Encoding>>,
    /// Those that it started with, and the places among them that each column has left.
    features: Vec<Feature>,
    places: Vec<Vec<usize>>,
    /// For each layer.
    surgeons: Vec<Surgeon>,
    outputs: usize,
}

#[derive(Clone, Copy)]
struct Choice {
    layer: usize,
    cut: Cut,
    /// The numbers that go from the encoding.
    numbers: usize,
}

impl Student {
    /// To at most `most` weights, or as near as it can come. Tables of means are held to four fifths of the final `goal`.
    pub fn prune(
        &mut self,
        transfer: &TransferSet,
        [most, goal]: [u64; 2],
        stream: &mut Stream,
        stop: &Stop,
    ) -> Result<()> {
        let (encoder, features) = (&transfer.distillation.encoder, self.network.architecture.features.clone());
        let mut places = vec![Vec::new(); self.encodings.len()];
        features.iter().enumerate().for_each(|(place, feature)| places[feature.column()].push(place));
        let (surgeons, outputs) = (self.surgeons(transfer, stream), transfer.distillation.problem.task.outputs());
        let mut pruner = Pruner { encoder, encodings: self.encodings.clone(), features, places, surgeons, outputs };
        let is_idle =
            if most == goal { self.idle_inputs(transfer, stream, stop)? } else { vec![false; encoder.inputs()] };
        let mut weights = self.weights(encoder);
        loop {
            stop.check()?;
            let is_table = |column: usize| pruner.encodings[column] == Some(Encoding::Raw);
            let tables: usize =
                (0..pruner.encodings.len()).filter(|&it| is_table(it)).map(|it| encoder.derivation(it)).sum();
            let is_crowded = weights > goal && tables as u64 > goal / 5 * 4;
            let mut choices = pruner.choices();
            let column = |choice: &Choice| (choice.layer == 0).then(|| pruner.features[choice.cut.input].column());
            let is_useless = |it: &Choice| {
                column(it).is_some_and(|it| encoder.inputs_of(it).any(|input| is_idle[input]) || pruner.is_constant(it))
            };
            if choices.iter().any(is_useless) {
                choices.retain(is_useless);
            } else if is_crowded {
                choices.retain(|choice| column(choice).is_some_and(is_table));
            } else if weights <= most {
                break;
            }
            let worth = |it: Choice| (pruner.surgeons[it.layer].cost(it.cut) / pruner.saving(it) as f64, it);
            let Some((_, choice)) = choices.into_iter().map(worth).min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            weights -= pruner.saving(choice) as u64;
            pruner.apply(choice);
        }
        let before = transfer.slopes(&self.network.architecture).map(|features| Slopes::of(features, &self.network));
        let kept = Vec::from_iter(pruner.surgeons[1..].iter().map(|surgeon| surgeon.is_kept.clone()));
        *self = pruner.finish(&self.network.units());
        // Least squares knows nothing of the weights' signs.
        if let Some((before, features)) = before.zip(transfer.slopes(&self.network.architecture)) {
            before.pruned(features, &kept).bounds(&self.network.architecture).project(0, &mut self.network.parameters);
        }
        Ok(())
    }

    fn surgeons(&self, transfer: &TransferSet, stream: &mut Stream) -> Vec<Surgeon> {
        let (network, mut rows) = (&self.network, [0; PASS_ROWS]);
        let (layers, task) = (&network.architecture.layers, &*transfer.distillation.problem.task);
        let mut room = Workspace::new(&network.architecture, transfer.columns.ncols());
        let mut gradient = Lanes::zeros(network.parameters.len());
        let mut sums: Vec<_> =
            layers.iter().map(|it| (vec![Vec::new(); it.size.inputs], vec![0.0; it.size.units])).collect();
        for _ in 0..PASSES {
            transfer.draw(stream, &mut rows);
            network.view().gradient(&mut room, task, &transfer.columns, transfer.of(&rows), &mut gradient);
            for (depth, (inputs, curvature)) in sums.iter_mut().enumerate() {
                let ((values, deltas), width, units) = (room.layer(depth), inputs.len(), curvature.len());
                values.iter().enumerate().for_each(|(place, &lanes)| inputs[place % width].push(lanes));
                for (place, lanes) in deltas.iter().enumerate() {
                    curvature[place % units] += lanes.0.iter().map(|&it| f64::from(it) * f64::from(it)).sum::<f64>();
                }
            }
        }
        network
            .units()
            .iter()
            .zip(sums)
            .map(|(units, (inputs, curvature))| Surgeon::new(units, inputs, curvature))
            .collect()
    }
}

impl Pruner<'_> {
    fn units(&self, layer: usize) -> usize {
        self.surgeons.get(layer + 1).map_or(self.outputs, Surgeon::inputs)
    }

    fn saving(&self, Choice { layer, numbers, .. }: Choice) -> usize {
        self.units(layer) + layer.checked_sub(1).map_or(numbers, |below| self.surgeons[below].inputs() + 1)
    }

    /// A column of categories that were never missing says nothing once none has a feature or a mean.
    fn is_constant(&self, column: usize) -> bool {
        let is_complete = matches!(self.encoder.columns[column], Encoding::Category { marks_missing: false, .. });
        is_complete && self.places[column].len() == 1
    }

    fn has_derived(&self, input: usize) -> bool {
        let mut derived = (self.encoder.inputs()..).zip(&self.encoder.derived);
        derived.any(|(column, derived)| derived.inputs.contains(&input) && self.encodings[column].is_some())
    }

    /// Every layer keeps an input.
    fn choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (layer, surgeon) in self.surgeons.iter().enumerate().filter(|(_, surgeon)| surgeon.inputs() > 1) {
            let mut offer = |input, into, numbers| choices.push(Choice { layer, cut: Cut { input, into }, numbers });
            if layer == 0 {
                (0..self.places.len()).for_each(|column| self.offer_features(column, &mut offer));
            } else {
                (0..surgeon.is_kept.len()).filter(|&unit| surgeon.is_kept[unit]).for_each(|unit| offer(unit, None, 0));
            }
        }
        choices
    }

    /// Only what leaves an encoding that a model can hold.
    fn offer_features(&self, column: usize, offer: &mut impl FnMut(usize, Option<(usize, [f64; 2])>, usize)) {
        let (places, Some(encoding)) = (&self.places[column], &self.encodings[column]) else { return };
        let (knots, codes) = match encoding {
            Encoding::Number(scaling) => (&scaling.knots[..], 0),
            Encoding::Category { codes, .. } => (&[][..], codes.len()),
            Encoding::Raw | Encoding::Level | Encoding::Date { .. } | Encoding::Ragged { .. } => (&[][..], 0),
        };
        let first_ramp = places.len() - knots.len().saturating_sub(1);
        for (number, &place) in places.iter().enumerate() {
            match self.features[place] {
                Feature::PiecewiseLinear { .. } => {
                    let ramp = number - first_ramp;
                    if ramp == 0 || number + 1 == places.len() {
                        offer(place, None, if knots.len() == 2 { 2 } else { 1 });
                    }
                    if let [from, middle, to, ..] = knots[ramp..] {
                        let share = (f64::from(middle) - f64::from(from)) / (f64::from(to) - f64::from(from));
                        let share = share.clamp(1e-9, 1.0 - 1e-9);
                        offer(place, Some((places[number + 1], [share, 1.0 - share])), 1);
                    }
                }
                Feature::Category { .. } => offer(place, Some((places[codes], [1.0, 1.0])), 1),
                Feature::Missing { .. } => offer(place, None, 0),
                _ if places.len() == 1 && !self.has_derived(column) => {
                    offer(place, None, encoding.numbers(true) + self.encoder.derivation(column));
                }
                _ => {}
            }
        }
    }

    fn apply(&mut self, Choice { layer, cut, .. }: Choice) {
        self.surgeons[layer].cut(cut);
        if let Some(below) = layer.checked_sub(1) {
            self.surgeons[below].curvature[cut.input] = 0.0;
            return;
        }
        let feature = self.features[cut.input];
        let (places, encoding) = (&mut self.places[feature.column()], &mut self.encodings[feature.column()]);
        let later = places.iter().filter(|&&place| place > cut.input).count();
        places.retain(|&place| place != cut.input);
        match (feature, encoding.as_mut()) {
            (Feature::PiecewiseLinear { .. }, Some(Encoding::Number(scaling))) => {
                let end = scaling.knots.len() - 1 - later;
                scaling.knots.remove(if cut.into.is_none() && later > 0 { end - 1 } else { end });
                scaling.knots.truncate(if scaling.knots.len() > 1 { usize::MAX } else { 0 });
            }
            (Feature::Category { code, .. }, Some(Encoding::Category { codes, .. })) => codes.retain(|&it| it != code),
            (Feature::Missing { .. }, Some(encoding)) => encoding.unmark_missing(),
            _ => *encoding = None,
        }
    }

    fn finish(mut self, layers: &[Vec<Unit>]) -> Student {
        // A date or a text has no features but those of its derived columns.
        for input in 0..self.encoder.inputs() {
            if self.places[input].is_empty() && !self.has_derived(input) {
                self.encodings[input] = None;
            }
        }
        let layer = |(depth, units): (usize, &Vec<Unit>)| {
            let is_kept = |&place: &usize| self.surgeons.get(depth + 1).is_none_or(|above| above.is_kept[place]);
            (0..units.len()).filter(is_kept).map(|place| self.surgeons[depth].unit(place, &units[place])).collect()
        };
        let layers: Vec<Vec<Unit>> = layers.iter().enumerate().map(layer).collect();
        Student::new(self.encodings, &layers).expect("each cut takes a feature or a unit with its weights")
    }
}
