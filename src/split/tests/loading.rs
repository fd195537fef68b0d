//! What `load`, `load_as`, `from_arrays` and `read_small_table` put in memory.

use ndarray::Array2;

use super::*;

fn patients() -> File {
    table("id,dose,town,state", 60, |row| {
        let dose = if row == 1 { "NA".to_owned() } else { format!("{}.5", row % 7) };
        format!("p{row},{dose},{},{}", ["Chur", "Bern", "", "Bern"][row % 4], ["well", "well", "sick"][row % 3])
    })
}

#[test]
fn cells_become_numbers_and_codes_in_order_of_appearance() {
    let Dataset { schema, samples, .. } = patients().dataset();
    let towns = ColumnKind::Category { values: vec!["Chur".into(), "Bern".into()] };
    assert_eq!((&*schema.inputs[1].name, &schema.inputs[1].kind), ("town", &towns));
    assert_eq!(cells(samples.inputs.iter().take(6)), [Some(0.5), Some(0.0), None, Some(1.0), Some(2.5), None]);
    assert_eq!(samples.targets.as_slice().unwrap()[..4], [0.0, 0.0, 1.0, 0.0]);
    schema.check().unwrap();
}

#[test]
fn only_the_commonest_categories_are_remembered() {
    let words =
        table("word,label", 4_000, |row| format!("w{},{}", if row < 1_000 { row } else { 1_000 + row / 3 }, row % 2));
    let Dataset { schema, samples, .. } = words.dataset();
    let ColumnKind::Category { values } = &schema.inputs[0].kind else { panic!("words are categories") };
    assert_eq!((values.len(), samples.inputs[[0, 0]]), (1_000, 1_000.0));
    assert_eq!(values[samples.inputs[[3_000, 0]] as usize], "w2000");
}

#[test]
fn a_column_keeps_its_detail_at_any_scale_or_offset() {
    let value = |row: usize| (row * 37 % 101) as f64 / 100.0;
    for (scale, shift) in [(1e-12, 0.0), (1e12, 0.0), (1.0, 1e9), (1.0, -1e9)] {
        for first_row in [0, 1_200] {
            let cell = |row| if row < first_row { String::new() } else { (value(row) * scale + shift).to_string() };
            let Dataset { schema, samples, .. } =
                table("x,label", 1_500, |row| format!("{},{}", cell(row), row % 2)).dataset();
            let ColumnKind::Number { offset } = schema.inputs[0].kind else { panic!("x is a number") };
            for row in first_row..1_500 {
                let read = (f64::from(samples.inputs[[row, 0]]) + offset - shift) / scale;
                assert!((read - value(row)).abs() < 1e-6, "{read} at scale {scale} and shift {shift}");
            }
        }
    }
}

#[test]
fn skipped_rows_keep_their_place_in_the_origins() {
    let file = table("x,w,label", 60, |row| {
        format!("{},{},{}", row % 7, row % 3, if row == 1 { "" } else { ["0", "1"][row % 2] })
    });
    let options = InputSpec { weight: Some("w".into()), ..InputSpec::default() };
    let samples = load(&Source::files([file.path()]), &options, &held_out(0.2)).unwrap().samples;
    assert_eq!(samples.origins[..3], [3, 5, 6]);
    assert_eq!(samples.weights.unwrap()[..3], [2.0, 1.0, 2.0]);
}

#[test]
fn every_output_of_a_vector_file_is_kept() {
    let samples = table("#dims\t1\t2", 40, |row| format!("{row}\t{}\t0.25", [0.125, 0.75][row % 2])).dataset().samples;
    assert_eq!(samples.targets.as_slice().unwrap()[..4], [0.125, 0.25, 0.75, 0.25]);
}

#[test]
fn loading_by_a_schema_repeats_the_first_load() {
    let (file, first) = (patients(), patients().dataset());
    let again = load_as(&Source::files([file.path()]), &first.schema, &InputSpec::default(), &held_out(0.2)).unwrap();
    assert_eq!((&again.schema, &again.fingerprints), (&first.schema, &first.fingerprints));
    assert_eq!(cells(&again.samples.inputs.cells), cells(&first.samples.inputs.cells));
    assert_eq!(again.samples.targets, first.samples.targets);
    assert_eq!(validation(&again).rows, validation(&first).rows);
}

#[test]
fn a_schema_keeps_its_positive_class_where_that_is_the_commoner() {
    let ward = table("state,town,dose", 30, |row| format!("{},Bern,1", ["sick", "sick", "well"][row % 3]));
    let dataset =
        load_as(&Source::files([ward.path()]), &patients().dataset().schema, &InputSpec::default(), &held_out(0.2));
    assert_eq!(dataset.unwrap().split.training.found, classes(8, 16));
}

#[test]
fn validation_and_test_files_join_the_samples() {
    let sick_first = table("state,town,dose", 5, |row| format!("{},Thun,{row}", ["sick", "well"][row % 2]));
    let (main, validation_rule) = (patients(), ValidationRule::Given(crate::spec::HeldOut::File(sick_first.path())));
    let split = SplitSpec {
        validation: validation_rule,
        test: TestRule::Given(crate::spec::HeldOut::File(main.path())),
        ..SplitSpec::default()
    };
    let dataset = main.load(&split).unwrap();
    let found: Vec<_> = parts(&dataset).iter().map(|part| part.found.clone()).collect();
    assert_eq!(found, [classes(40, 20), classes(2, 3), classes(40, 20)]);
    assert_eq!(cells(dataset.samples.inputs.row(60)), [Some(0.0), Some(2.0)]);
    assert!(is_positive(&dataset.samples, 60));
    assert!(warns(&dataset.notices, "\"Thun\"") && warns(&dataset.notices, "--test holds the training samples"));
}

#[test]
fn unknown_labels_in_a_test_file_get_a_flag_that_suits_both_files() {
    let dotted = File::of("dose,town,state\n1,Bern,well.\n2,Bern,sick.\n");
    let split = SplitSpec { test: TestRule::Given(crate::spec::HeldOut::File(dotted.path())), ..held_out(0.2) };
    assert_fails(patients().load(&split), &["\"well.\", \"sick.\"", "--positive sick,sick."]);
    let options = InputSpec { positive: vec!["sick".into(), "sick.".into()], ..InputSpec::default() };
    assert_eq!(
        load(&Source::files([patients().path()]), &options, &split).unwrap().split.test.unwrap().found,
        classes(1, 1)
    );
}

#[test]
fn a_delimiter_that_could_split_a_character_is_refused() {
    let options = InputSpec { delimiter: Some(Delimiter::Byte(0xa9)), ..InputSpec::default() };
    assert_fails(load(&Source::files([File::of("é,b\n").path()]), &options, &held_out(0.2)), &["ASCII"]);
}

#[test]
fn a_matrix_is_the_same_as_its_file() {
    let value =
        |(row, column): (usize, usize)| if row == 3 { f64::NAN } else { (row * 37 % 11) as f64 + [0.5, 1e9][column] };
    let labels: Vec<bool> = (0..60).map(|row| row % 3 == 1).collect();
    let given = load(
        &Source::arrays(Array2::from_shape_fn((60, 2), value).view(), &labels),
        &InputSpec::default(),
        &held_out(0.2),
    )
    .unwrap();
    let read =
        table("a,b,label", 60, |row| format!("{},{},{}", value((row, 0)), value((row, 1)), labels[row])).dataset();
    assert_eq!(given.fingerprints, read.fingerprints);
    assert_eq!(cells(&given.samples.inputs.cells), cells(&read.samples.inputs.cells));
    assert_eq!((&given.samples.targets, &validation(&given).rows), (&read.samples.targets, &validation(&read).rows));
}

#[test]
fn a_bad_matrix_is_refused() {
    let from = |inputs: Array2<f64>, labels: &[bool]| {
        load(&Source::arrays(inputs.view(), labels), &InputSpec::default(), &held_out(0.2))
    };
    assert_fails(from(Array2::zeros((3, 1)), &[true, false]), &["3 rows", "2 labels"]);
    assert_fails(from(Array2::zeros((0, 1)), &[]), &["empty"]);
    assert_fails(from(ndarray::array![[1.0], [f64::INFINITY]], &[true, false]), &["[1, 0]", "inf"]);
    assert_fails(from(Array2::zeros((20, 1)), &[true; 20]), &["negative class has 0 rows"]);
}

#[test]
fn a_small_table_may_have_been_through_a_spreadsheet() {
    let saved =
        File::of("\u{feff}rank;seed;auc;settings;;\r\n1;7;0,98;\"a=1 b=2 c=3 d=4\";;\r\n;;;;;\r\n2;9;0,5;;;\r\n");
    let table = read_small_table(&saved.path()).unwrap();
    assert_eq!(table.header, ["rank", "seed", "auc", "settings"]);
    assert_eq!(table.rows[0], (2, ["1", "7", "0,98", "a=1 b=2 c=3 d=4"].map(String::from).to_vec()));
    assert_eq!((table.rows[1].0, table.rows[1].1.len(), table.decimal_comma), (4, 4, true));
    assert_fails(read_small_table(&File::of("rank,seed,auc\n1,7,0.9\n2,8,0.8\n3,9\n").path()), &["line 4"]);
}
