//! ARFF and LIBSVM.

use serde_json::json;

use crate::support::*;

const ARFF: &str = "% it's a remark\n@Relation 'a b'\n\n@attribute size REAL % cm\n\
                    @ATTRIBUTE 'it\\'s' {1, 2,'x, y',None}\n\
                    @attribute class{no,\"oh yes\"}\n@data\n";

/// Each row's size, second cell and class.
fn weka_rows(row: impl Fn(&str, &str, &str) -> String) -> String {
    rows(48, |at| row(["0", "1.5", "?"][at % 3], ["1", "2", "'x, y'", "None"][at / 2 % 4], ["no", "'oh yes'"][at % 2]))
}

/// The value of index 1, 2 and 3 in a row.
fn features(row: usize) -> [usize; 3] {
    [row % 3, row * 7 % 5, usize::from(row > 1_100) * (row % 7)]
}

fn sparse(first_index: usize) -> String {
    rows(1_200, |row| {
        let pairs = features(row).into_iter().zip(first_index..).filter(|&(value, _)| value > 0);
        pairs.fold(["-1", "+1"][row % 2].to_owned(), |line, (value, index)| format!("{line} {index}:{value}"))
    })
}

fn as_csv() -> String {
    rows(1_200, |row| format!("{},{}", features(row).map(|value| value.to_string()).join(","), row % 2))
}

#[test]
fn arff_has_its_declared_names_and_types() {
    let outcome = inspect(ARFF.to_owned() + &weka_rows(|a, b, c| format!("{a}, {b},{c} % it's\n%")), &[]);
    assert_eq!([outcome.each("name"), outcome.each("role")], ["size it's class", "number category label"]);
    assert_eq!((outcome.it("commonest"), outcome.it("missing")), (json!(["1", "2", "x, y", "None"]), json!(0)));
    let csv = "a,b,c\n".to_owned() + &weka_rows(|a, b, c| format!("{a},{b},{c}")).replace('\'', "\"");
    assert_eq!(outcome.fingerprint(), inspect(csv, &["--missing", "?"]).fingerprint());
    assert_eq!(outcome.json()["files"][0]["format"], "arff");
}

#[test]
fn a_sparse_arff_row_leaves_out_zeros_and_first_values() {
    let pairs = |a: &str, b: &str, c: &str| {
        let said = [a, b, c].into_iter().zip(["0", "1", "no"]).enumerate().filter(|(_, (cell, unsaid))| cell != unsaid);
        format!("{{{}}}", said.map(|(index, (cell, _))| format!("{index} {cell}")).collect::<Vec<_>>().join(", "))
    };
    let fingerprint = |body: String| inspect((ARFF.to_owned() + &body).replace('\n', "\r\n"), &[]).fingerprint();
    assert_eq!(fingerprint(weka_rows(pairs)), fingerprint(weka_rows(|a, b, c| format!("{a},{b},{c}"))));
}

#[test]
fn a_bad_arff_line_is_named() {
    for (row, what) in [
        ("x,1,no", "column 1 (size): \"x\" is not a number"),
        ("1,3,no", "\"3\" is not among the declared values"),
        ("1,1", "2 cells, but the file declares 3"),
        ("1,'x,no", "never closed"),
        ("{3 1}", "no index from 0 to 2"),
        ("{0 1", "no index"),
        ("1,1,no,{2}", "weight"),
    ] {
        inspect(format!("{ARFF}{row}\n"), &[]).fails(&["1.csv, line 8", what]);
    }
    inspect(ARFF.replace("REAL", "relational"), &[]).fails(&["line 4", "\"relational\""]);
    inspect(ARFF.replace("@data", ""), &[]).fails(&["no @data"]);
}

#[test]
fn libsvm_holds_the_samples_of_its_dense_table() {
    let expected = inspect(as_csv(), &[]).fingerprint();
    let remarked = "# made up\n".to_owned() + &sparse(1).replace("+1", "+1 qid:4").replace('\n', " # 9:9\n");
    for table in [sparse(1), sparse(0), sparse(1).replace(' ', "\t"), remarked] {
        assert_eq!(inspect(gzip(&table), &[]).fingerprint(), expected);
        assert_eq!(inspect_pipe("-", table).fingerprint(), expected);
    }
    assert_eq!(inspect(sparse(1), &[]).each("name"), "1 2 3 label");
    assert_eq!(inspect_all(&[sparse(1).as_bytes(), b"-1 1:2\n"], &[]).json()["rows"], 1_201);
}

#[test]
fn a_libsvm_file_to_predict_may_have_other_indices_and_no_labels() {
    let model = Trained::on(&sparse(1), &[]);
    let expected = model.scores("2,0,0\n0,0,0\n0,4,0\n");
    assert_eq!(model.scores("1 1:2\n1\n-1 2:4\n"), expected);
    assert_eq!(model.scores("1:2\n1:0\n2:4\n"), expected);
    assert_eq!(model.scores("1\n"), expected[1..2]);
    let wider = model.predict("1 1:2 8:1\n");
    wider.warns(&["line 1", "index 8 is ignored"]);
    assert_eq!(wider.lines()[1], expected[0]);
    let model = Trained::on(&as_csv(), &[]);
    assert_eq!(model.scores("1 1:2\n"), model.scores("2,0,0\n"));
}

#[test]
fn a_bad_libsvm_line_is_named() {
    for (row, what) in [("1 4000000000:1", "99,998, the limit"), ("1 2:x", "\"2:x\" is not"), ("1 2:1 2:3", "twice")] {
        inspect(format!("{}{row}\n", sparse(1)), &[]).fails(&["1.csv, line 1201", what]);
    }
    inspect("1 99999999999999999999999:1\n", &[]).fails(&["line 1", "the limit"]);
}

#[test]
fn a_table_with_ratios_is_not_libsvm() {
    let table = rows(40, |row| format!("{} {}", row % 2, ["1:20", "1:40"][row / 2 % 2]));
    for flags in [["--delimiter", "space"], ["--recipe", "1"]] {
        let outcome = inspect(&table, &[&flags[..], &["--label", "1", "--inputs", "2"]].concat());
        assert_eq!(outcome.each("role"), "label category");
    }
}
