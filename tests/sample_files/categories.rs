//! Which text is a category, and which spellings are the same one.

use serde_json::json;

use crate::support::*;

const RECIPE_1: &[&str] = &["--recipe", "1"];

#[test]
fn spellings_that_cannot_differ_are_one_category() {
    for cells in
        [["True", "false", "TRUE", "False"], ["3", "x", "3.0", "x"], ["caf\u{e9}", "bar", "cafe\u{301}", "bar"]]
    {
        let flags = ["--categorical", "it"];
        let (joined, plain) = (inspect(cycling(80, &cells), &flags), inspect(cycling(80, &cells[..2]), &flags));
        assert_eq!((joined.it("commonest"), joined.fingerprint()), (json!(cells[..2]), plain.fingerprint()));
        assert_ne!(inspect(cycling(80, &cells), &[&flags, RECIPE_1].concat()).it("distinct"), 2);
    }
    assert_eq!(inspect(cycling(80, &["1.1", "1.10", "07", "7"]), &["--categorical", "it"]).it("distinct"), 4);
}

#[test]
fn spellings_that_look_alike_are_named() {
    for other in ["lease", "Lease.", "Ｌｅａｓｅ"] {
        let outcome = inspect(cycling(60, &["Lease", "own", other]), &[]);
        outcome.warns(&[&format!("\"Lease\" and \"{other}\" in it")]);
        assert_eq!(outcome.it("distinct"), 3);
    }
}

#[test]
fn a_model_takes_a_new_spelling_for_the_one_category_that_fits() {
    let table = cycling(160, &["True", "False", "00512", "Lease", "caf\u{e9}", "Bb", "BB", "x"]);
    let file = |cells: &[&str]| "size,it\n".to_owned() + &rows(cells.len(), |row| format!("1,{}", cells[row]));
    let (known, new) =
        (file(&["True", "False", "00512", "Lease", "caf\u{e9}"]), file(&["1", "0", "512", "LEASE", "cafe\u{301}"]));
    let model = Trained::on(&table, &[]);
    assert_eq!(model.scores(&new), model.scores(&known));
    model.predict(&new).warns(&["\"1\" to \"True\" in it"]);
    model.predict(&file(&["bb"])).warns(&["unseen categories", "\"bb\""]);
    Trained::on(&table, RECIPE_1).predict(&new).warns(&["unseen categories", "5 cells"]);
}

#[test]
fn none_beside_other_missing_cells_is_a_category() {
    for (cells, distinct, missing) in [
        (["None", "", "Shed", "Barn"], 3, 20),
        (["None", "NA", "Shed", "Barn"], 3, 20),
        (["NA", "", "EU", "AS"], 3, 20),
        (["NA", "", "Shed", "Barn"], 2, 40),
        (["None", "None", "Shed", "Barn"], 2, 40),
    ] {
        let outcome = inspect(cycling(80, &cells), &[]);
        assert_eq!([outcome.it("distinct"), outcome.it("missing")], [distinct, missing], "{cells:?}");
    }
    let fingerprint = |cells: [&str; 3], flags: &[&str]| inspect(cycling(60, &cells), flags).fingerprint();
    let all_missing = fingerprint(["", "", "Shed"], &[]);
    assert_ne!(fingerprint(["None", "", "Shed"], &[]), all_missing);
    assert_eq!(fingerprint(["None", "None", "Shed"], &[]), all_missing);
    assert_eq!(fingerprint(["None", "", "Shed"], RECIPE_1), all_missing);
    assert_eq!(fingerprint(["None", "", "Shed"], &["--missing", "None"]), all_missing);
    assert_eq!(inspect(cycling(80, &["None", "", "1.5", "2"]), &[]).it("missing"), 40);
}

#[test]
fn a_model_tells_none_from_an_empty_cell_and_knows_its_own_samples() {
    let table = cycling(100, &["None", "", "True", "TRUE", "Shed"]);
    let model = Trained::on(&table, &[]);
    let scores = model.scores("size,it\n1,None\n1,\n1,NA\n");
    assert!(scores[0] != scores[1] && scores[1] == scores[2]);
    let flags = ["train", "1.csv", "--test", "1.csv", "--epochs", "1", "--model", "n.json"];
    model.run(&flags, &table).warns(&["--test holds the training samples"]);
}

#[test]
fn a_few_numbers_beside_bands_are_categories() {
    for cells in
        [["0", "1", "2", "3+"], ["0", "1 - 10%", "100", "50"], ["<1", "1", "2", "3"], ["1", "2", "3", "4 or more"]]
    {
        let outcome = inspect(cycling(80, &cells), &[]);
        outcome.warns(&["bands", " it "]);
        assert_eq!(outcome.it("commonest"), json!(cells));
    }
    let late = with_column(1_500, |row| if row < 1_400 { ["0", "1", "2"][row % 3] } else { "3+" });
    assert_eq!(inspect(&late, &[]).it("distinct"), 4);
    inspect_pipe("-", late).fails(&["line 1402", "--categorical it"]);
}

#[test]
fn a_lone_band_is_an_error() {
    for line in [10, 1_400] {
        let lone = with_column(1_500, |row| if row + 2 == line { "1-2" } else { ["0", "1", "2"][row % 3] });
        let among_many =
            with_column(1_500, |row| if row + 2 == line { "90+".to_owned() } else { (row % 70).to_string() });
        for table in [lone, among_many] {
            inspect(table, &[]).fails(&[&format!("line {line},"), "--categorical it"]);
        }
    }
}

#[test]
fn ratios_and_grades_are_no_dates() {
    for cells in [["5-10-10", "20-20-20", "12-12-17"], ["1:16", "1:32", "1:8"]] {
        let table = cycling(60, &[cells[0], cells[1]]);
        assert_eq!(inspect(cycling(60, &cells), &[]).it("role"), "category");
        assert_eq!(
            (inspect(&table, &[]).it("role"), inspect(&table, RECIPE_1).it("reason")),
            (json!("category"), json!("date"))
        );
    }
    assert_eq!(inspect(with_column(200, |row| format!("1:{}", 40 + row % 51)), &[]).it("role"), "category");
    for table in [with_column(200, |row| format!("9:{}", 10 + row % 47)), cycling(60, &["01-03-24", "22-03-24"])] {
        assert_eq!(inspect(table, &[]).it("role"), "date");
    }
}

#[test]
fn two_values_are_no_identifier() {
    for cells in [["yes", "no"], ["0", "1"]] {
        let table = cycling(60, &cells).replacen("it", "shows_id", 1);
        let outcome = inspect(&table, &[]);
        assert_eq!((outcome.it("role"), outcome.stderr.as_str()), (json!("category"), ""));
        assert_eq!(inspect(&table, RECIPE_1).it("reason"), "identifier");
    }
}

#[test]
fn rare_or_new_categories_get_a_warning_only_beyond_their_usual_share() {
    let table =
        |prefix: &str| with_column(4_000, |row| format!("{prefix}{}", if row % 4 == 0 { row } else { row % 40 }));
    let (model, new, table) = (Trained::on(&table("k"), &[]), table("fresh"), table("k"));
    assert_eq!(model.scores(&table).len(), 4_000);
    model.predict(&new).warns(&["4,000 cells in it (such as \"fresh0\")"]);
    assert_eq!(Trained::on(&table, RECIPE_1).scores(&table).len(), 4_000);
}
