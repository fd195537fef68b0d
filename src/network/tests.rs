use ndarray::{Array2, Zip};

use super::{reference::Plain, *};
use crate::{
    encode::Encoder,
    math::random::{Purpose, Stream},
    spec::Objective,
    task::{Binary, LossRows},
};

struct Case {
    network: Network,
    inputs: Array2<f32>,
    targets: Array2<f32>,
    weights: Vec<f32>,
    rows: Vec<u32>,
}

impl Case {
    /// Hidden units take `activations` in turn.
    fn new(dims: &[usize], activations: &[Activation], density: f64, rows: usize) -> Self {
        let mut stream = Stream::new(rows as u64, Purpose::Weights);
        let mut draw = |size: f64, density: f64| {
            if stream.unit() < density { ((stream.unit() * 2.0 - 1.0) * size) as f32 } else { 0.0 }
        };
        let layers: Vec<Vec<Unit>> = (1..dims.len())
            .map(|depth| {
                let unit = |index: usize| Unit {
                    activation: if depth + 1 < dims.len() {
                        activations[index % activations.len()]
                    } else {
                        Activation::Linear
                    },
                    bias: draw(0.5, 1.0),
                    weights: (0..dims[depth - 1])
                        .map(|_| draw(2.0 / (dims[depth - 1] as f64).sqrt(), density))
                        .collect(),
                };
                (0..dims[depth]).map(unit).collect()
            })
            .collect();
        Self {
            network: Network::from_units(Encoder::raw(dims[0]).features(0), &layers),
            inputs: Array2::from_shape_simple_fn((rows, dims[0]), || draw(1.5, 1.0)),
            targets: Array2::from_shape_simple_fn((rows, dims[dims.len() - 1]), || draw(1.0, 1.0).abs()),
            weights: (0..rows).map(|_| 1.0 + draw(0.5, 1.0)).collect(),
            rows: (0..rows as u32).collect(),
        }
    }

    fn gradient(&self) -> Network {
        let Self { network, inputs, targets, weights, rows } = self;
        // Stale contents must not show through.
        let mut gradient = vec![Lanes([9.0; LANES]); network.parameters.len()];
        let mut room = Workspace::new(&network.architecture, inputs.ncols());
        let task = Binary::new(targets.ncols(), Objective::default());
        network.view().gradient(
            &mut room,
            &task,
            inputs,
            LossRows { targets, weights, rows, scale: 1.0 },
            &mut gradient,
        );
        Network { parameters: gradient, ..network.clone() }
    }

    fn loss(&self, plain: &Plain<f64>) -> f64 {
        let outputs = plain.outputs(&self.inputs.mapv(f64::from));
        Zip::indexed(&outputs).and(&self.targets).fold(0.0, |sum, (row, _), &output, &target| {
            sum + f64::from(self.weights[row]) * (libm::log1p(libm::exp(output)) - f64::from(target) * output)
        })
    }
}

fn assert_close<'a>(found: impl IntoIterator<Item = &'a f64>, expected: impl IntoIterator<Item = &'a f64>, what: &str) {
    for (found, expected) in found.into_iter().zip(expected) {
        assert!((found - expected).abs() < 1e-4 * expected.abs().max(1.0), "{found} is not {expected}: {what}");
    }
}

#[test]
fn gradients_match_finite_differences() {
    let uniform = Activation::ALL.map(|activation| vec![activation]);
    for activations in uniform.into_iter().chain([Activation::ALL.to_vec()]) {
        for (density, outputs) in [(1.0, 1), (1.0, 3), (0.5, 1), (0.5, 3)] {
            let case = Case::new(&[4, 11, 5, outputs], &activations, density, 9);
            let found = Plain::<f64>::new(&case.gradient());
            let difference = |nudge: &dyn Fn(&mut Plain<f64>, f64)| {
                let [above, below] = [1e-7, -1e-7].map(|step| {
                    let mut plain = Plain::new(&case.network);
                    nudge(&mut plain, step);
                    case.loss(&plain)
                });
                (above - below) / 2e-7
            };
            let what = format!("{activations:?}, density {density}, {outputs} outputs");
            for (depth, layer) in found.layers.iter().enumerate() {
                for (place, found) in layer.weights.indexed_iter() {
                    assert_close(
                        [found],
                        [&difference(&|plain, step| plain.layers[depth].weights[place] += step)],
                        &what,
                    );
                }
                for (unit, found) in layer.biases.indexed_iter() {
                    assert_close(
                        [found],
                        [&difference(&|plain, step| plain.layers[depth].biases[unit] += step)],
                        &what,
                    );
                }
            }
        }
    }
}

#[test]
fn kernels_match_the_reference_at_every_tile_edge() {
    let widths = (1..=19).chain([31, 32, 33, 47, 48, 49, 65]);
    for (width, rows) in widths.flat_map(|width| [1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129].map(|rows| (width, rows)))
    {
        let case =
            Case::new(&[width, 66 - width, width, 1 + width % 18], &[Activation::Tanh, Activation::Swish], 1.0, rows);
        let what = format!("width {width}, {rows} rows");
        let (plain, inputs) = (Plain::<f64>::new(&case.network), case.inputs.mapv(f64::from));
        let outputs: Vec<f64> = case
            .network
            .view()
            .outputs(&case.inputs, &case.rows, case.targets.ncols())
            .into_iter()
            .map(f64::from)
            .collect();
        assert_eq!(outputs.len(), case.targets.len());
        assert_close(&outputs, &plain.outputs(&inputs), &what);

        let weights = Array2::from_shape_fn((rows, 1), |(row, _)| f64::from(case.weights[row]));
        let expected = plain.gradient(&inputs, &case.targets.mapv(f64::from), &weights);
        let gradient = case.gradient();
        for (found, expected) in Plain::<f64>::new(&gradient).layers.iter().zip(&expected) {
            assert_close(&found.weights, &expected.weights, &what);
            assert_close(&found.biases, &expected.biases, &what);
        }
        let without_padding = Network::from_units(gradient.architecture.features.clone(), &gradient.units());
        assert_eq!(gradient, without_padding, "padding gained a gradient: {what}");
    }
}

#[test]
fn a_rows_output_does_not_depend_on_the_rows_around_it() {
    let case = Case::new(&[7, 40, 9, 1], &Activation::ALL, 1.0, 150);
    let together = case.network.view().outputs(&case.inputs, &case.rows, case.targets.ncols());
    let alone: Vec<f32> = case
        .rows
        .iter()
        .flat_map(|&row| case.network.view().outputs(&case.inputs, &[row], case.targets.ncols()))
        .collect();
    assert_eq!(together, alone);
}
