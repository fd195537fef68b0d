//! Wide tables that are mostly zeros.

use std::collections::BTreeMap;

use seedscan::{Column, Model, Samples};

use crate::support::{Folder, number, rows, settings, uniform};

const FLAGS: &str = "--candidates 4 --width 8..16 --epochs 9";
const COLUMNS: u32 = 2_000;
type Row = (BTreeMap<u32, f32>, bool);

/// Columns 1 to 20 speak for the positive class and 21 to 40 against it, unless column 50 is negative.
fn table(rows: usize, seed: u64) -> Vec<Row> {
    let mut draw = uniform(seed);
    let row = |_| {
        let mut cells = BTreeMap::from_iter((0..12).map(|_| (100 + (draw() * f64::from(COLUMNS - 101)) as u32, 0.5)));
        let (word, sign) = (1 + (draw() * 39.99) as u32, if draw() < 0.2 { -1.0 } else { 1.0 });
        cells.extend([(word, 2.0), (50, sign)]);
        (cells, word <= 20 && sign > 0.0)
    };
    (0..rows).map(row).collect()
}

fn libsvm(table: &[Row]) -> String {
    let pairs =
        |cells: &BTreeMap<u32, f32>| String::from_iter(cells.iter().map(|(index, value)| format!(" {index}:{value}")));
    table.iter().map(|(cells, label)| format!("{}{}\n", u8::from(*label), pairs(cells))).collect()
}

fn arff(table: &[Row], name: impl Fn(u32) -> String) -> String {
    let attributes = String::from_iter((0..COLUMNS).map(|index| format!("@attribute {} numeric\n", name(index))));
    let line = |(cells, label): &Row| {
        let pairs = String::from_iter(cells.iter().map(|(index, value)| format!("{index} {value}, ")));
        format!("{{{pairs}{COLUMNS} {}}}\n", u8::from(*label))
    };
    format!("@relation r\n{attributes}@attribute label {{0,1}}\n@data\n{}", String::from_iter(table.iter().map(line)))
}

fn trained() -> Folder {
    let folder = Folder::new();
    folder.write("s.svm", libsvm(&table(1_500, 1)));
    folder.write("new.svm", libsvm(&table(500, 2)));
    folder.ok(&format!("scan s.svm {FLAGS} --model m.json -o r.csv")).says("1 input (sparse)");
    folder
}

#[test]
fn a_wide_libsvm_file_is_one_input_that_is_learned_explained_and_shrunk() {
    let folder = trained();
    folder.ok("shrink m.json s.svm --max-weights 150 --model small.json");
    for model in ["m.json", "small.json"] {
        assert!(number(&folder.ok(&format!("evaluate {model} new.svm")).row(), "auc") > 0.98, "{model}");
    }
    folder.ok("explain m.json new.svm --terms t.csv");
    assert!(rows(&folder.read("t.csv"))[..20].iter().all(|row| number(row, "term") <= 50.0));
    folder.write("odd.svm", "0\n0 2000000000:1\n0 7:nan\n");
    let scores = folder.ok("predict m.json odd.svm").rows();
    assert!(scores.len() == 3 && scores.iter().all(|row| *row == scores[0]));
    for (row, why) in
        [("0 7:1 7:2", "index 7 comes twice"), ("0 7:1e39", "is not a sparse row"), ("0 9999999999:1", "the limit")]
    {
        folder.write("bad.svm", format!("0 1:1\n0 2:1\n{row}\n"));
        folder.fails("predict m.json bad.svm", 1, why);
    }
}

#[test]
fn arff_and_memory_give_the_same_model_as_libsvm() {
    let (folder, name) = (trained(), |index| format!("word{index}"));
    let expected = folder.ok("predict m.json new.svm").out;
    folder.write("s.arff", arff(&table(1_500, 1), name));
    folder.write("new.arff", arff(&table(500, 2), name));
    folder.ok(&format!("scan s.arff {FLAGS} --model a.json"));
    assert_eq!(folder.ok("predict a.json new.arff").out, expected);
    folder.ok("explain a.json new.arff --terms t.csv");
    assert!(folder.read("t.csv").contains("features,word50,"));
    folder.write("moved.arff", arff(&table(500, 2), |index| name(COLUMNS - 1 - index)));
    folder.fails("predict a.json moved.arff", 1, "is not in its place");

    // A matrix counts its columns from 0, whatever the file did.
    let samples = |table: Vec<Row>| {
        let labels = Column::numbers(table.iter().map(|row| u8::from(row.1)));
        let cells = table.into_iter().map(|row| row.0.into_iter().map(|(index, value)| (index - 1, value)));
        Samples::from_columns([("features", Column::sparse(cells)), ("label", labels)])
    };
    let scores = Vec::from_iter(rows(&expected).iter().map(|row| number(row, "score")));
    for model in
        [Model::load(folder.path("m.json")).unwrap(), samples(table(1_500, 1)).scan(&settings(FLAGS)).unwrap().model]
    {
        assert_eq!(
            Vec::from_iter(model.predict_samples(&samples(table(500, 2))).unwrap().iter().map(|it| it.score)),
            scores
        );
    }
}

#[test]
fn a_flag_that_names_a_column_gets_that_column() {
    let folder = Folder::new();
    folder.write("s.svm", libsvm(&table(100, 1)));
    folder.write("s.arff", arff(&table(100, 1), |index| format!("word{index}")));
    assert!(folder.ok("inspect s.svm --ignore 50").out.lines().count() > 1_900);
    assert!(folder.ok("inspect s.arff --categorical word50").out.contains("2 inputs (1 categorical, sparse)"));
}
