//! A whole model as a graph.

use super::Model;
use crate::{graph::Value, task::Task};

impl Model {
    /// Adds the outputs for `inputs`, which are a row as a reader of samples gives it.
    pub fn graph(&self, inputs: Value<'_>) {
        let outputs = self.outputs_graph(inputs);
        match &self.task {
            Task::Binary(task) => task.graph(outputs),
            Task::Multiclass(task) => task.graph(outputs),
            Task::Regression(task) => {
                let error = self.error_graph(task, inputs, outputs);
                task.graph(outputs, self.widening.map_or(error, |it| it.graph(task, inputs, outputs, error)));
            }
        }
    }

    /// The mean of the networks' outputs, and of any trees'.
    pub(super) fn outputs_graph<'g>(&self, inputs: Value<'g>) -> Value<'g> {
        let columns = self.encoder.graph(inputs);
        if let Some(integer) = &self.integer {
            return integer.graph(columns);
        }
        let outputs = Value::mean(&Vec::from_iter(self.members.iter().map(|member| member.network.graph(columns))));
        self.trees.as_ref().map_or(outputs, |trees| trees.graph(outputs, columns))
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::{
        Column, Samples, Settings,
        encode::{Feature, FeatureSet, Rule},
        graph::{Element, Graph, interpreter},
        math::random::{Purpose, Stream},
        network::Kind,
        schema::{Reader, Wanted},
        spec::InputSpec,
        store,
        task::multiclass,
    };

    /// Numbers, few and many categories, and dates, all with missing cells. A `reach` above 1 goes beyond what 1 gives.
    fn table(rows: usize, reach: f64, label: fn(Vec<f64>) -> Column) -> Samples<'static> {
        let mut stream = Stream::new(rows as u64, Purpose::Resampling);
        let [a, b, colour, shop, day] = [(); 5].map(|()| Vec::from_iter((0..rows).map(|_| reach * stream.unit())));
        let amounts = (0..rows).map(|row| a[row] / (b[row] + 0.1) + colour[row] + shop[row] + day[row]).collect();
        let gaps = |cells: Vec<f64>, every: usize| {
            (1..).zip(cells).map(move |(row, cell)| if row % every == 0 { f64::NAN } else { cell })
        };
        let name =
            |count: f64| move |x: f64| if x.is_nan() { String::new() } else { format!("v{}", (x * count) as u32) };
        Samples::from_columns([
            ("a", Column::numbers(a)),
            ("b", Column::numbers(gaps(b, 11).map(|cell| cell + 0.1))),
            ("colour", Column::categories(gaps(colour, 13).map(name(4.0)))),
            ("shop", Column::categories(gaps(shop, 17).map(name(70.0)))),
            ("day", Column::dates(gaps(day, 19).map(|cell| 1.7e9 + (cell * 500.0).floor() * 3_600.0))),
            ("label", label(amounts)),
        ])
    }

    /// The model of a small scan with these flags, and new rows for it.
    fn scanned(flags: &[(&str, &str)], label: fn(Vec<f64>) -> Column) -> (Model, crate::ragged::Inputs) {
        let small = [("candidates", "2"), ("ensemble", "2"), ("epochs", "3"), ("width", "8"), ("bins", "2..6")];
        let settings = small.iter().chain(flags).try_fold(Settings::default(), |it, (flag, value)| it.set(flag, value));
        let found = table(1_000, 1.0, label).scan(&settings.unwrap()).unwrap();
        let (model, new) = (store::model::parse(&found.model.to_json().unwrap()).unwrap(), table(150, 1.3, label));
        let wanted = Wanted::Inputs { copy: Vec::new() };
        let mut reader = Reader::open(&new.0, &model.schema, &InputSpec::default(), wanted).unwrap();
        let inputs = reader.next_chunk(150).unwrap().unwrap().inputs;
        drop(reader);
        (model, inputs)
    }

    /// What `predict` gives, under the names of the graph's outputs.
    fn expected(task: &Task, outputs: &[f32]) -> Vec<(&'static str, Vec<f64>)> {
        let prediction = task.prediction(outputs);
        match task {
            Task::Binary(_) => {
                vec![("score", vec![prediction.score]), ("predicted", vec![prediction.positive.unwrap().into()])]
            }
            Task::Multiclass(task) => {
                let scores = multiclass::scores(outputs);
                let set = task.set(&scores).unwrap();
                let set = (0..scores.len()).map(|class| set.contains(&class).into()).collect();
                vec![("predicted", vec![prediction.class.unwrap() as f64]), ("scores", scores), ("set", set)]
            }
            Task::Regression(_) => {
                let ends = prediction.interval.into_iter().flat_map(|(low, high)| [("low", low), ("high", high)]);
                let all = [("predicted", prediction.value.unwrap())].into_iter().chain(ends);
                all.map(|(name, value)| (name, vec![value])).collect()
            }
        }
    }

    fn assert_agrees(flags: &[(&str, &str)], label: fn(Vec<f64>) -> Column) -> Model {
        let ((model, inputs), graph) = (scanned(flags, label), Graph::default());
        model.graph(graph.input("inputs", Element::F32, inputs.ncols()));
        let (nodes, width) = (graph.finish(), model.task.scored_outputs());
        for (row, outputs) in inputs.rows().into_iter().zip(model.outputs(&inputs, width).chunks(width)) {
            let found = interpreter::run(&nodes, &row.mapv(f64::from).to_vec());
            let expected = expected(&model.task, outputs);
            let mut pairs = found.iter().zip(&expected);
            let agree = pairs.all(|((name, found), (wanted, expected))| {
                name == wanted && found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-4)
            });
            assert!(found.len() == expected.len() && agree, "{found:?} {expected:?}");
        }
        model
    }

    fn two_classes(amounts: Vec<f64>) -> Column {
        Column::numbers(amounts.into_iter().map(|amount| u8::from(amount > 2.0)))
    }

    #[test]
    fn every_kind_of_feature_gives_the_scores_of_predict() {
        let model = assert_agrees(&[("activations", "mixed")], two_classes);
        let has = |kind: fn(&Feature) -> bool| model.members[0].network.architecture.features.iter().any(kind);
        assert!(
            has(|it| matches!(it, Feature::PiecewiseLinear { .. })) && has(|it| matches!(it, Feature::Missing { .. }))
        );
        assert!(has(|it| matches!(it, Feature::OtherCategory { named: 4, .. })));
        assert!(model.encoder.derived.iter().any(|it| matches!(it.rule, Rule::Cycle(_))));
        let tables = model.encoder.target_encodings().filter(|(.., means)| means.table.iter().any(|&mean| mean != 0.0));
        assert_eq!(tables.map(|(.., means)| means.first_day.is_some()).collect::<Vec<_>>(), [false, false, true]);
    }

    #[test]
    fn so_does_every_architecture_and_every_family_of_generated_features() {
        for kind in Kind::all() {
            let model = assert_agrees(&[("architectures", kind.name()), ("layers", "3")], two_classes);
            assert!(model.members.iter().all(|member| member.network.architecture.layers[1].kind == kind));
        }
        for family in FeatureSet::names() {
            let model = assert_agrees(&[("features", family), ("coverage", "0.9")], Column::numbers);
            assert_eq!(model.encoder.feature_set().to_string(), family);
        }
    }

    #[test]
    fn classes_and_their_sets_are_those_of_predict() {
        let classes =
            |amounts: Vec<f64>| Column::classes(amounts.iter().map(|it| it.clamp(1.0, 3.0).round().to_string()));
        assert_agrees(&[("coverage", "0.8")], classes);
    }

    #[test]
    fn values_and_their_intervals_are_those_of_predict() {
        assert_agrees(&[], |amounts| Column::numbers(amounts.into_iter().map(|amount| amount - 1e9)));
        assert_agrees(&[("coverage", "0.9")], Column::numbers);
        assert_agrees(&[("coverage", "0.9"), ("loss", "poisson")], Column::numbers);
    }
}
