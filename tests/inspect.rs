//! `seedscan inspect` on sample files: its page, and the JSON that scripts rely on.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

const TABLE: &str = "\
Ward report
id;dose;town;sick
a1;0,5;Bern;no
a2;NA;Bern;yes
a3;12;Chur;no
a4;-3,25;;no
";

fn inspect(flags: &[&str]) -> assert_cmd::assert::Assert {
    cargo_bin_cmd!().args(["inspect", "-"]).args(flags).write_stdin(TABLE).assert().success()
}

#[test]
fn the_page_opens_with_the_label_and_lists_every_column() {
    inspect(&[]).stderr("note: left out id (named as an identifier); --inputs overrides this\n").stdout(
        "\
label    sick: positive yes (1 row), negative no (3 rows)
task     binary
samples  4 rows, 2 inputs (1 categorical), 2 missing cells
file     stdin: semicolon-separated, decimal commas, with a header, 1 title line skipped

column  name  role        missing  values
     1  id    ignored           0  named as an identifier
     2  dose  number            1  -3.25 to 12
     3  town  category          1  2 values: Bern, Chur
     4  sick  label             0
",
    );
}

#[test]
fn json_has_the_promised_fields() {
    let profile: Value = serde_json::from_slice(&inspect(&["--json"]).get_output().stdout).unwrap();
    let pick = |from: &Value, fields: &[&str]| fields.iter().map(|&field| from[field].clone()).collect::<Value>();
    assert_eq!(pick(&profile, &["rows", "positives", "label", "positive"]), json!([4, 1, "sick", "yes"]));
    let columns = profile["columns"].as_array().unwrap().iter();
    assert_eq!(
        columns.map(|column| pick(column, &["name", "role", "missing"])).collect::<Value>(),
        json!([["id", "ignored", 0], ["dose", "number", 1], ["town", "category", 1], ["sick", "label", 0]])
    );
}

#[test]
fn the_page_can_go_quietly_to_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.txt");
    inspect(&["-q", "-o", page.to_str().unwrap()]).stdout("").stderr("");
    assert_eq!(std::fs::read(page).unwrap(), inspect(&[]).get_output().stdout);
}
