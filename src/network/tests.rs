use ndarray::{Array2, Zip};

use super::{reference::Plain, *};
use crate::{
    encode::{Encoder, Encoding, FeatureSpec, Scaling},
    graph::{Element, Graph, interpreter},
    math::random::{Purpose, Stream},
    spec::{Loss, Named, Objective},
    task::{
        Binary, Level, LossRows, Multiclass, Regression, Rules, Task,
        regression::{ERROR_SHARE, LabelScale},
    },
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
    fn new(kind: Kind, dims: &[usize], activations: &[Activation], density: f64, rows: usize) -> Self {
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
                (0..dims[depth] * kind.of_layer(depth - 1, dims.len() - 1).sums_per_unit()).map(unit).collect()
            })
            .collect();
        Self {
            network: Network::from_units(Encoder::raw(dims[0]).features(FeatureSpec::default()), kind, &layers),
            inputs: Array2::from_shape_simple_fn((rows, dims[0]), || draw(1.5, 1.0)),
            targets: Array2::from_shape_simple_fn((rows, dims[dims.len() - 1]), || draw(1.0, 1.0).abs()),
            weights: (0..rows).map(|_| 1.0 + draw(0.5, 1.0)).collect(),
            rows: (0..rows as u32).collect(),
        }
    }

    fn gradient(&self) -> Network {
        self.gradient_for(&Binary::new(self.targets.ncols(), Objective::default()))
    }

    fn gradient_for(&self, task: &dyn Rules) -> Network {
        let Self { network, inputs, targets, weights, rows } = self;
        // Stale contents must not show through.
        let mut gradient = vec![Lanes([9.0; LANES]); network.parameters.len()];
        let mut room = Workspace::new(&network.architecture, inputs.ncols());
        network.view().gradient(
            &mut room,
            task,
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
            let case = Case::new(Kind::PLAIN, &[4, 11, 5, outputs], &activations, density, 9);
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

/// The outputs for each row, by the network's graph in doubles.
fn interpreted(network: &Network, inputs: &Array2<f32>) -> Vec<Vec<f32>> {
    let graph = Graph::default();
    network.graph(graph.input("inputs", Element::F32, inputs.ncols())).output("outputs");
    let mut nodes = graph.finish();
    nodes.iter_mut().for_each(|node| node.element = Element::F64);
    let run = |row: Vec<f64>| interpreter::run(&nodes, &row)[0].1.iter().map(|&output| output as f32).collect();
    inputs.rows().into_iter().map(|row| run(row.mapv(f64::from).to_vec())).collect()
}

fn every_task() -> impl Iterator<Item = Task> {
    let (objective, scale) =
        (Objective::default(), LabelScale { centre: 0.0, unit: 1.0, low: -99.0, high: 99.0, margins: [0.0; 2] });
    let classes = Multiclass { classes: ["a", "b", "c"].map(String::from).into(), objective, least_tail: None };
    let numbers = Loss::ALL.iter().map(move |&(loss, ..)| Regression::new(loss, 0.0, scale));
    [Task::Binary(Binary::new(1, objective)), Task::Multiclass(classes)]
        .into_iter()
        .chain(numbers.map(Task::Regression))
}

/// What training minimises. The error output learns the miss of the `current` outputs, and passes no gradient to them.
fn training_loss(task: &Task, outputs: &[f32], current: &[f32], target: f32) -> f64 {
    let Task::Regression(regression) = task else { return task.loss(outputs, target) };
    let error = regression.error(outputs) - task.miss(current, target) * f64::from(outputs[1]);
    task.loss(outputs, target) / if regression.loss == Loss::Squared { 2.0 } else { 1.0 }
        + f64::from(ERROR_SHARE) * error
}

#[test]
fn every_kind_of_layer_has_the_outputs_and_the_gradient_of_its_graph_with_every_loss() {
    const STEP: f32 = 1.0 / 512.0;
    for (kind, task) in Kind::all().flat_map(|kind| every_task().map(move |task| (kind, task))) {
        // The layers of the kind widen, keep their width, and narrow.
        let mut case =
            Case::new(kind, &[2, 3, 4, 4, 2, task.outputs()], &[Activation::Tanh, Activation::Swish], 1.0, 19);
        let classes = if task.outputs() == 1 { 2 } else { 3 };
        case.targets = Array2::from_shape_fn((19, 1), |(row, _)| (row % classes) as f32);
        let current = interpreted(&case.network, &case.inputs);
        let outputs = case.network.view().outputs(&case.inputs, &case.rows, task.outputs());
        assert!(
            outputs.iter().zip(current.concat()).all(|(found, expected)| (found - expected).abs() < 1e-5),
            "{kind}"
        );

        let mut gradient = case.gradient_for(&*task);
        for layer in &case.network.architecture.layers {
            for (unit, input) in
                (0..layer.size.units).flat_map(|unit| (0..=layer.size.inputs).map(move |it| (unit, it)))
            {
                let nudge = |network: &mut Network, step: f32| {
                    let is_bias = input == layer.size.inputs;
                    let parameter =
                        if is_bias { network.bias_mut(layer, unit) } else { network.weight_mut(layer, unit, input) };
                    *parameter += step;
                    *parameter
                };
                let [above, below] = [STEP, -STEP].map(|step| {
                    let mut network = case.network.clone();
                    nudge(&mut network, step);
                    let loss = |(row, outputs): (usize, &Vec<f32>)| {
                        f64::from(case.weights[row])
                            * training_loss(&task, outputs, &current[row], case.targets[[row, 0]])
                    };
                    interpreted(&network, &case.inputs).iter().enumerate().map(loss).sum::<f64>()
                });
                let (found, expected) = (f64::from(nudge(&mut gradient, 0.0)), (above - below) / f64::from(2.0 * STEP));
                assert!(
                    (found - expected).abs() < 2e-3 * expected.abs().max(1.0),
                    "{found}, not {expected}: {kind}, {task:?}"
                );
            }
        }
    }
}

#[test]
fn a_link_has_the_outputs_of_its_graph_and_the_gradient_of_its_loss() {
    const STEP: f32 = 1.0 / 512.0;
    let scale = LabelScale { centre: 3.0, unit: 1.0, low: 0.0, high: 99.0, margins: [0.0; 2] };
    let task = Task::Regression(Regression::new(Loss::Squared, 0.0, scale));
    let level = |is_factor| Some(Level { column: 1, is_factor });
    for (is_log, level) in [(true, None), (false, level(false)), (false, level(true))] {
        let mut case = Case::new(Kind::PLAIN, &[2, 3, 2], &[Activation::Tanh], 1.0, 19);
        case.network = case.network.with_link(task.link(is_log, level, None));
        case.targets = Array2::from_shape_fn((19, 1), |(row, _)| (1 + row % 5) as f32);
        let (current, outputs) =
            (interpreted(&case.network, &case.inputs), case.network.view().outputs(&case.inputs, &case.rows, 2));
        assert!(outputs.iter().zip(current.concat()).all(|(found, expected)| (found - expected).abs() < 1e-4));

        // A log link minimises Poisson's deviance, times the label's mean.
        let loss = |value: f64, target: f64| {
            if is_log { 3.0 * (value - target * libm::log(value)) } else { (value - target) * (value - target) / 2.0 }
        };
        let layer = case.network.architecture.output_layer().clone();
        let [above, below] = [STEP, -STEP].map(|step| {
            let mut network = case.network.clone();
            *network.weight_mut(&layer, 0, 1) += step;
            let rows = interpreted(&network, &case.inputs).into_iter().zip(&case.targets).zip(&case.weights);
            rows.map(|((it, &target), &weight)| f64::from(weight) * loss(3.0 + f64::from(it[0]), target.into()))
                .sum::<f64>()
        });
        let (found, expected) =
            (f64::from(*case.gradient_for(&*task).weight_mut(&layer, 0, 1)), (above - below) / f64::from(2.0 * STEP));
        assert!((found - expected).abs() < 2e-3 * expected.abs().max(1.0), "{found}, not {expected}: {level:?}");
    }
}

#[test]
fn kernels_match_the_reference_at_every_tile_edge() {
    let widths = (1..=19).chain([31, 32, 33, 47, 48, 49, 65]);
    for (width, rows) in widths.flat_map(|width| [1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129].map(|rows| (width, rows)))
    {
        let case = Case::new(
            Kind::PLAIN,
            &[width, 66 - width, width, 1 + width % 18],
            &[Activation::Tanh, Activation::Swish],
            1.0,
            rows,
        );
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
        let without_padding = gradient.with_features(gradient.architecture.features.clone());
        assert_eq!(gradient, without_padding, "padding gained a gradient: {what}");
    }
}

#[test]
fn a_rows_output_does_not_depend_on_the_rows_around_it() {
    let case = Case::new(Kind::PLAIN, &[7, 40, 9, 1], &Activation::ALL, 1.0, 150);
    let together = case.network.view().outputs(&case.inputs, &case.rows, case.targets.ncols());
    let alone: Vec<f32> = case
        .rows
        .iter()
        .flat_map(|&row| case.network.view().outputs(&case.inputs, &[row], case.targets.ncols()))
        .collect();
    assert_eq!(together, alone);
}

/// Numbers in 12 and in 3 bins, and categories, of which some cells are missing, unknown or far out of range.
fn binned_case(units: usize, rows: usize, is_periodic: bool) -> Case {
    let mut stream = Stream::new(units as u64, Purpose::Weights);
    let number = |values: usize| {
        Encoding::Number(Scaling::fit((0..400).map(|it| (it % values) as f32 * 12.0 / values as f32).collect(), true))
    };
    let category =
        |known: u32| Encoding::Category { codes: (0..known).map(|code| 2 * code).collect(), marks_missing: false };
    let columns = vec![number(200), category(9), number(4), category(1), number(50), category(20)];
    let features =
        Encoder { columns, derived: Vec::new() }.features(FeatureSpec { is_periodic, ..FeatureSpec::of_bins(12) });
    let mut case = Case::new(Kind::PLAIN, &[features.len(), units, 3, 1], &[Activation::Tanh], 1.0, rows);
    case.network = case.network.with_features(features);
    case.inputs =
        Array2::from_shape_fn((rows, 6), |(_, column)| match (stream.below(12), stream.unit() as f32 * 14.0 - 1.0) {
            (0, _) => f32::NAN,
            (1, cell) => cell * 1e6,
            (_, cell) => {
                if column % 2 == 1 {
                    cell.abs().floor()
                } else {
                    cell
                }
            }
        });
    case
}

#[test]
fn lookups_have_the_outputs_and_the_gradient_of_the_dense_product() {
    let numbers = |network: Network| Vec::from_iter(network.parameters.iter().flat_map(|it| it.0).map(f64::from));
    for (units, rows) in
        [8, 16, 17, 40, 64, 80, 100].into_iter().flat_map(|units| [1, 33, 150].map(|rows| (units, rows)))
    {
        for is_periodic in [false, true] {
            let (dense, mut case) = (binned_case(units, rows, is_periodic), binned_case(units, rows, is_periodic));
            case.network = case.network.with_lookups(true);
            assert!(case.network.architecture.cost() < dense.network.architecture.cost());
            let outputs = |it: &Case| {
                Vec::from_iter(it.network.view().outputs(&it.inputs, &it.rows, 1).into_iter().map(f64::from))
            };
            let what = format!("{units} units, {rows} rows");
            assert_close(&outputs(&case), &outputs(&dense), &what);
            assert_close(&numbers(case.gradient()), &numbers(dense.gradient()), &what);
        }
    }
}
