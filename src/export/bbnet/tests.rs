use ndarray::Array2;
use proptest::prelude::*;

use super::*;
use crate::{
    encode::{Encoder, Encoding, FeatureSpec, Scaling},
    export::{ExportFormat, export},
    math::random::{Purpose, Stream},
    model::Member,
    network::{Kind, Network, Unit},
    schema::{ColumnKind, Schema},
    store::bbnet::parse,
    task::{
        Binary,
        binary::{Cutoff, Scale},
    },
};

const SMALL: &str = "##bbnet\n#layers 3\n#dims 3 2 1\n##ctf 0.25\n##platform 1\n##layer 1\nC4 TANH 0.5 1 0 -2\n\
                     I5 2 0\nW5 SIG 0 1 3\nH6 3\nW6 RSLOG -1 2 2\n";

/// Even, heavy-tailed, far from zero, and in two tight clusters.
const COLUMNS: [fn(f32) -> f32; 4] = [
    |share| share - 0.5,
    |share| 1e-4 / (1.0001 - share) / (1.0001 - share),
    |share| 2000.0 + share,
    |share| share * 1e-2 + if share > 0.3 { 100.0 } else { 0.0 },
];

/// Each member is its bins and its hidden widths. Units take the activations in turn.
fn model(members: &[(usize, &[usize])], outputs: usize) -> Model {
    let scaling = |quantile: fn(f32) -> f32| Scaling {
        median: quantile(0.5),
        scale: 1.0 / (quantile(0.75) - quantile(0.5)),
        mean: 0.1,
        gain: 0.7,
        marks_missing: false,
        range: None,
        knots: (0..=50).map(|knot| quantile(knot as f32 / 50.0)).collect(),
    };
    let encoder =
        Encoder { derived: Vec::new(), columns: COLUMNS.map(|column| Encoding::Number(scaling(column))).to_vec() };
    let mut random = Stream::new(1, Purpose::Weights);
    let mut activations = Activation::ALL.into_iter().cycle();
    let member = |&(bins, hidden): &(usize, &[usize])| {
        let dims = [&[encoder.features(FeatureSpec::of_bins(bins)).len()], hidden, &[outputs]].concat();
        let layer = |(depth, pair): (usize, &[usize])| {
            let mut weight = || (random.unit() as f32 - 0.5) * 3.0 / (pair[0] as f32).sqrt();
            let unit = |_| Unit {
                activation: activations.next().filter(|_| depth < hidden.len()).unwrap_or(Activation::Linear),
                bias: weight(),
                weights: (0..pair[0]).map(|_| weight()).collect(),
            };
            (0..pair[1]).map(unit).collect()
        };
        let layers: Vec<_> = dims.windows(2).enumerate().map(layer).collect();
        Member {
            spec: FeatureSpec::of_bins(bins),
            network: Network::from_units(encoder.features(FeatureSpec::of_bins(bins)), Kind::PLAIN, &layers),
            gain: 1.0,
            origin: None,
        }
    };
    Model {
        trees: None,
        integer: None,
        widening: None,
        schema: Schema::positional(COLUMNS.len(), outputs),
        members: members.iter().map(member).collect(),
        encoder,
        task: task(outputs, Scale::LogOdds, Scale::LogOdds.cutoff_at_score(0.3)),
        ..parse(SMALL).unwrap()
    }
}

fn task(outputs: usize, scale: Scale, cutoff: Cutoff) -> Task {
    Task::Binary(Binary { outputs, scale, objective: None, cutoff: Some(cutoff) })
}

fn binary(model: &Model) -> &Binary {
    let Task::Binary(task) = &model.task else { panic!("it has two classes") };
    task
}

/// One cell in ten lies far outside the knots.
fn samples() -> Array2<f32> {
    let mut random = Stream::new(2, Purpose::Weights);
    Array2::from_shape_fn((500, COLUMNS.len()), |(_, column)| {
        COLUMNS[column](random.unit() as f32) * if random.below(10) == 0 { [-1e6, 1e6][random.below(2)] } else { 1.0 }
    })
}

fn read_back(model: &Model) -> Result<Model> {
    parse(&String::from_utf8(export(model, ExportFormat::Bbnet, &Default::default())?.0).unwrap())
}

fn assert_scores_alike(model: &Model, samples: &Array2<f32>, (copy, raw_samples): (&Model, &Array2<f32>)) {
    let width = model.task.outputs();
    for (output, found) in
        model.outputs(&samples.clone().into(), width).into_iter().zip(copy.outputs(&raw_samples.clone().into(), width))
    {
        let score = binary(model).scale.score(output.into());
        assert!((score - f64::from(found)).abs() <= 1e-5 * score.abs().max(1.0), "{found} for {score}");
    }
}

fn assert_round_trip(model: &Model) {
    let (copy, samples) = (read_back(model).unwrap(), samples());
    assert_scores_alike(model, &samples, (&copy, &samples));
    let as_bbtools_reads_it = net(model, &mut Vec::new()).unwrap().into_model();
    assert_scores_alike(model, &samples, (&as_bbtools_reads_it, &samples));
    assert_eq!((binary(&copy).cutoff.unwrap().score, &copy.tags), (0.3, &model.tags));
}

#[test]
fn single_networks_score_the_same_when_read_back() {
    for member in [(0, &[][..]), (0, &[20]), (7, &[]), (64, &[30, 20, 10])] {
        assert_round_trip(&model(&[member], 1));
    }
}

#[test]
fn members_may_differ_in_depth_and_bins() {
    let members = [(8, &[12][..]), (0, &[]), (64, &[20, 15, 10, 5]), (3, &[7, 9]), (8, &[11])];
    assert_round_trip(&model(&members, 1));
    assert_round_trip(&model(&members.repeat(5), 3));
    assert_round_trip(&Model { task: task(2, Scale::Raw, Scale::Raw.cutoff_at_score(0.3)), ..model(&members, 2) });
}

#[test]
fn relus_are_read_back_as_relus() {
    let model = model(&[(0, &[20, 15, 10])], 1);
    let activations = |model: &Model| -> Vec<_> {
        let layers = model.members[0].network.architecture.layers.iter();
        layers.rev().skip(1).take(3).map(|layer| layer.activations.clone()).collect()
    };
    assert_eq!(activations(&read_back(&model).unwrap()), activations(&model));
}

#[test]
fn an_offset_is_folded_in() {
    let mut model = model(&[(16, &[20])], 1);
    let scaling = Scaling { knots: (0..=50).map(|knot| knot as f32).collect(), ..scaling_of(&mut model).clone() };
    *scaling_of(&mut model) = Scaling { median: 25.0, scale: 0.1, ..scaling };
    model.members[0].network = model.members[0].network.with_features(model.encoder.features(FeatureSpec::of_bins(16)));
    model.schema.inputs[0].kind = ColumnKind::Number { offset: 4e6 };
    let (mut samples, mut raw) = (samples(), samples());
    for row in 0..samples.nrows() {
        (samples[[row, 0]], raw[[row, 0]]) = ((row % 60) as f32, (row % 60) as f32 + 4e6);
    }
    assert_scores_alike(&model, &samples, (&read_back(&model).unwrap(), &raw));

    // Here all the knots round to one or two values.
    model.schema.inputs[0].kind = ColumnKind::Number { offset: 1.7e9 };
    let notices = export(&model, ExportFormat::Bbnet, &Default::default()).unwrap().1;
    assert!(matches!(&notices[..], [Notice::Warning(text)] if text.contains("\"column1\"") && text.contains("128")));
    assert!(read_back(&model).unwrap().outputs(&raw.into(), 1).iter().all(|score| score.is_finite()));
}

fn scaling_of(model: &mut Model) -> &mut Scaling {
    let Encoding::Number(scaling) = &mut model.encoder.columns[0] else { unreachable!() };
    scaling
}

#[test]
fn an_imported_network_comes_back_unchanged() {
    let imported = parse(SMALL).unwrap();
    assert_eq!(imported.members[0].network.units()[0][1].weights, [3.0, 0.0, 1.0]);
    assert_eq!(read_back(&imported).unwrap(), imported);
    assert_eq!(parse(&SMALL.replace('\n', "\r\n")).unwrap(), imported);
}

#[test]
fn cutoffs_that_the_format_cannot_hold_are_refused() {
    for (scale, output, why) in
        [(Scale::LogOdds, 17.0, "rounds to 1"), (Scale::LogOdds, -120.0, "rounds to 0"), (Scale::Raw, -1.0, "none")]
    {
        let model = Model { task: task(1, scale, scale.cutoff_at_output(output)), ..model(&[(0, &[])], 1) };
        assert!(read_back(&model).unwrap_err().to_string().contains(why));
    }
}

#[test]
fn damage_is_reported_with_its_line() {
    for (from, to, expected) in [
        ("#layers 3", "#layers 4", "line 3: #layers says 4"),
        ("#layers 3", "#version 2", "line 2: the file has version \"2\""),
        ("#layers 3", "#colour red", "line 2: \"#colour\" is not a header line"),
        ("#layers 3", "#coding A48", "line 7: C4: \"0.5\" is not a finite number in A48"),
        ("#dims 3 2 1", "#dims 3 0 1", "line 3: #dims needs two or more widths"),
        ("#dims 3 2 1", "#dims 90000 90000 1", "line 3: the network has 8,100,090,000 weights"),
        ("#dims 3 2 1", "#dims 3 18446744073709551615 1", "the limit is 100,000,000"),
        ("#dims 3 2 1", "#dims 50000000 1 1", "inputs and outputs"),
        ("#dims 3 2 1", &format!("#dims{}", " 1".repeat(67)), "65 hidden layers"),
        ("#dims 3 2 1", "", "line 7: the header ends without a #dims line"),
        ("0.25", "NaN", "line 4: ##ctf needs a number"),
        ("TANH", "RELU", "line 7: C4: \"RELU\" is not an activation"),
        ("0 -2", "0", "line 7: C4: it has 3 numbers, and needs a bias and 3 weights"),
        ("0 -2", "0 1e39", "\"1e39\" is not a finite number"),
        ("I5 2 0", "I5 3 0", "line 8: I5 needs distinct places from 0 to 2"),
        ("I5 2 0", "I5 2 2", "line 8: I5 needs distinct places"),
        ("H6 3", "H6 7", "line 10: H6 needs distinct places from 0 to 1"),
        ("W5", "W4", "line 9: \"W4\" stands where cell 5 should"),
        ("2 2\n", "2 2\nC7 SIG 0 1\n", "line 12: \"C7\" follows the last cell"),
        ("W6 RSLOG -1 2 2\n", "", "line 10: the file ends after 2 of 3 cells"),
    ] {
        let message = parse(&SMALL.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(expected) && message.lines().count() == 2, "{message}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    assert!((0..SMALL.len()).all(|length| parse(&SMALL[..length]).is_err()));
}

proptest! {
    #[test]
    fn no_edit_causes_a_panic(start in 0..SMALL.len(), length in 0..8_usize, text in "[0-9CHIWé#e \n-]{0,6}") {
        let mut edited = SMALL.to_owned();
        edited.replace_range(start..SMALL.len().min(start + length), &text);
        if let Ok(model) = parse(&edited) {
            model.outputs(&Array2::zeros((1, model.schema.inputs.len())).into(), 1);
        }
    }
}
