//! A table in memory is the same as its file.

use seedscan::{Column, ErrorKind, Samples, Settings};

const ROWS: usize = 1_500;

/// Has what a reader must judge: an identifier, missing cells, an offset, a column that starts late and a counter.
fn table() -> Vec<(&'static str, Vec<String>)> {
    let column = |cell: &dyn Fn(usize) -> String| (0..ROWS).map(cell).collect();
    let unless = |is_missing: bool, value: f64| if is_missing { String::new() } else { value.to_string() };
    vec![
        ("id", column(&|row| format!("p{row}"))),
        ("state", column(&|row| if row * 37 % 101 > 70 { "sick" } else { "well" }.to_owned())),
        ("dose", column(&|row| unless(row % 13 == 0, (row * 37 % 101 + row % 40) as f64 / 8.0))),
        ("town", column(&|row| ["Bern", "", "Chur", "NA", " Bern "][row % 5].to_owned())),
        ("stamp", column(&|row| unless(row < 1_100, 1e9 + (row * 7 % 19) as f64))),
        ("place", column(&|row| row.to_string())),
        ("smokes", column(&|row| (row / 3 % 2).to_string())),
    ]
}

fn in_memory(table: &[(&'static str, Vec<String>)]) -> Samples<'static> {
    Samples::from_columns(table.iter().map(|(name, cells)| match *name {
        "id" | "state" | "town" => (*name, Column::categories(cells)),
        _ => (*name, Column::numbers(cells.iter().map(|cell| cell.parse().unwrap_or(f64::NAN)))),
    }))
}

#[test]
fn columns_give_the_ranking_the_model_and_the_figures_of_their_file() {
    let (folder, mut table) = (tempfile::tempdir().unwrap(), table());
    let line = |row: usize| table.iter().map(|(_, cells)| &*cells[row]).collect::<Vec<_>>().join(",") + "\n";
    let header = table.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(",") + "\n";
    std::fs::write(folder.path().join("s.csv"), header + &(0..ROWS).map(line).collect::<String>()).unwrap();
    let file = Samples::from_files([folder.path().join("s.csv")]);

    // The last column, which is the label unless another is named, holds numbers.
    for settings in [Settings::default().label("state"), Settings::default()] {
        let settings = settings.epochs(2).set("validation-fraction", 0.2).unwrap();
        let [read, given] = [&file, &in_memory(&table)].map(|samples| samples.train(&settings).unwrap());
        let saved = [&read, &given].map(|found| {
            found.model.save(folder.path().join("m.json")).unwrap();
            std::fs::read_to_string(folder.path().join("m.json")).unwrap()
        });
        assert_eq!(
            (read.ranking().frame().to_csv(), &read.warnings),
            (given.ranking().frame().to_csv(), &given.warnings)
        );
        assert!(saved[0] == saved[1] && !given.model.inputs().contains(&"id"));

        table.reverse();
        let [from_file, by_name] = [&file, &in_memory(&table)].map(|samples| {
            seedscan::Session::new(None).unwrap().evaluate(&given.model, samples, &Settings::default()).unwrap().figures
        });
        assert_eq!((from_file.auc, from_file.fpr), (by_name.auc, by_name.fpr));
        table.reverse();
    }
}

#[test]
fn categories_may_look_like_numbers() {
    let codes = Column::categories((0..60).map(|row| ["7", "8", "9"][row % 3]));
    let samples = Samples::from_columns([("ward", codes), ("label", Column::numbers((0..60).map(|row| row % 2)))]);
    let model = samples.train(&Settings::default().epochs(1)).unwrap().model;
    assert_eq!(model.category_code(0, "8"), Some(1.0));
}

#[test]
fn bad_columns_are_refused_by_name() {
    let refusal =
        |columns: Vec<(&str, Column)>| Samples::from_columns(columns).train(&Settings::default()).unwrap_err();
    let with_label = |values: &[f64]| vec![("x", Column::numbers(values.to_vec())), ("y", Column::numbers([0, 1]))];
    assert_eq!(refusal(Vec::new()).kind(), ErrorKind::Usage);
    for (columns, message) in [
        (with_label(&[1.0]), "column \"x\" has 1 row, but column \"y\" has 2 rows"),
        (with_label(&[1.0, 1e39]), "row 2, column 1 (x): \"1e39\" is too large"),
        (with_label(&[1.0, 2.0])[..1].to_vec(), "only one column"),
        (vec![("x", Column::numbers([0; 0])), ("y", Column::numbers([0; 0]))], "no rows"),
    ] {
        let error = refusal(columns).to_string();
        assert!(error.contains(message), "{error}");
    }
}
