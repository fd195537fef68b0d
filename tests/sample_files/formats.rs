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

/// An ARFF file whose second attribute, `it`, has this type, and goes round `cells`.
fn arff_of(kind: &str, cells: &[&str]) -> String {
    let head = format!("@relation r\n@attribute size real\n@attribute it {kind}\n@attribute class {{no,yes}}\n@data\n");
    head + &rows(60, |row| format!("{},{},{}", fraction(row), cells[row / 2 % cells.len()], ["no", "yes"][row % 2]))
}

#[test]
fn arff_dates_are_read_in_their_declared_format() {
    let expected = |cells: &[&str]| inspect(cycling(60, cells), &[]).fingerprint();
    let days = ["2024-11-02", "2024-03-04", "2023-01-12"];
    let times = ["2024-11-02 17:45", "2024-03-04 00:05", "2023-01-12 12:00"];
    for (pattern, cells, same) in [
        ("yyyyMMdd", ["20241102", "20240304", "20230112"], days),
        ("MM.dd.yyyy", ["11.02.2024", "03.04.2024", "1.12.2023"], days),
        ("\"yy/dd/MM\"", ["24/02/11", "24/04/03", "23/12/01"], days),
        ("'dd MMM yyyy h:mm a'", ["'02 Nov 2024 5:45 PM'", "'4 March 2024 12:05 AM'", "'12 Jan 2023 12:00 PM'"], times),
        ("\"yyyy-MM-dd'T'HHmmZ\"", ["2024-11-02T1745+0100", "2024-03-04T0005-0800", "2023-01-12T1200Z"], times),
    ] {
        assert_eq!(
            inspect(arff_of(&format!("date {pattern}"), &cells), &[]).fingerprint(),
            expected(&same),
            "{pattern}"
        );
    }
    inspect(arff_of("date yyyyMMdd", &["20241302"]), &[]).fails(&["line 6", "not a date like \"yyyyMMdd\""]);
    inspect(arff_of("date yyyy-ww", &["2024-09"]), &[]).fails(&["line 3", "\"yyyy-ww\""]);
}

#[test]
fn in_arff_a_quoted_question_mark_is_a_value() {
    for kind in ["{a,'?'}", "string"] {
        let outcome = inspect(arff_of(kind, &["a", "'?'", "?"]), &[]);
        assert_eq!((outcome.it("commonest"), outcome.it("missing")), (json!(["a", "?"]), json!(20)), "{kind}");
    }
    assert_eq!(inspect(arff_of("{a,b}", &["a", "'?'", "b"]), &[]).it("missing"), 20);
}

#[test]
fn arff_values_may_lack_commas_and_a_comment_its_space() {
    let cells = ["u", "'v, x'", "w"];
    let (plain, spaced) = (arff_of("{u,'v, x',w}", &cells), arff_of("{ u 'v, x'\tw }", &cells));
    let (head, body) = spaced.split_once("@data\n").unwrap();
    let without_commas = body.replace(", ", ";").replace(',', " ").replace(';', ", ");
    for body in [body.to_owned(), body.replace('\n', "%one, two\n"), without_commas.replace('\n', " % one, two\n")] {
        assert_eq!(inspect(format!("{head}@data\n{body}"), &[]).fingerprint(), inspect(&plain, &[]).fingerprint());
    }
    assert_eq!(inspect(arff_of("{5%,10%}", &["5%", "10%"]), &[]).it("commonest"), json!(["5%", "10%"]));
}

#[test]
fn a_nominal_label_is_classes_whatever_its_values() {
    let values = Vec::from_iter((0..25).map(|value| value.to_string())).join(",");
    let head = format!("@relation r\n@attribute size real\n@attribute product {{{values}}}\n@data\n");
    let table = head + &rows(200, |row| format!("{},{}", fraction(row), row * 7 % 25));
    assert_eq!(inspect(&table, &[]).json()["task"], "multiclass");
    assert_eq!(inspect(&table, &["--recipe", "2"]).json()["task"], "regression");
}

#[test]
fn a_libsvm_row_with_several_labels_is_refused() {
    inspect(sparse(1) + "0,2 1:1\n", &[]).fails(&["line 1201", "several labels, \"0,2\""]);
    inspect(rows(40, |row| format!("0,{} 1:{row}", row % 3 + 1)), &[]).fails(&["line 1:", "several labels"]);
}

#[test]
fn a_libsvm_label_may_have_a_weight() {
    let dense = |one: &str, other: &str| {
        rows(200, |row| format!("{} 2:{} 3:{}", [one, other][row % 2], fraction(row), row % 7)) + one + " 1:1\n"
    };
    let csv = rows(200, |row| format!("0,{},{},{}", fraction(row), row % 7, ["1,0", "2.5,1"][row % 2])) + "1,0,0,1,0\n";
    let expected = inspect(csv, &["--weight", "4"]).fingerprint();
    for table in [dense("0:1", "1:2.5"), dense("0", "1:2.5"), dense("-1:1", "+1:2.5")] {
        let outcome = inspect(&table, &[]);
        assert_eq!((outcome.each("name"), outcome.fingerprint()), ("1 2 3 weight label".to_owned(), expected.clone()));
    }
    for trained_on in [dense("0:1", "1:2.5"), dense("0", "1")] {
        let model = Trained::on(&trained_on, &[]);
        assert_eq!(model.scores(&dense("0:1", "1:2.5")), model.scores(&dense("0", "1")));
        assert_eq!(model.scores("2:1 3:4\n"), model.scores("0 2:1 3:4\n"));
    }
    Trained::on(&dense("0:1", "1:2.5"), &[])
        .predict("1:2.5 3:4\n")
        .fails(&["a label and its weight, or with a feature"]);
}
