use std::process::Stdio;

use crate::support::{Folder, Ran, edited, number, rows, samples};

#[test]
fn a_score_does_not_depend_on_the_rows_around_it_or_the_threads() {
    let folder = Folder::with_model();
    let table = samples(10_000, 7);
    folder.write("long.csv", &table);
    let all = folder.ok("predict m.json long.csv --threads 1").out;
    assert_eq!(folder.ok("predict m.json long.csv --threads 5").out, all);

    let some = |text: &str| {
        let lines: Vec<&str> = text.lines().collect();
        [0, 9000, 17, 4097, 1].map(|line| format!("{}\n", lines[line])).concat()
    };
    folder.write("some.csv", some(&table));
    assert_eq!((all.lines().count(), folder.ok("predict m.json some.csv").out), (10_001, some(&all)));
}

#[test]
fn predictions_are_the_scores_that_the_scan_reported() {
    let folder = Folder::new();
    folder.ok("scan s.csv --candidates 6 --epochs 3 --validation-fraction 0.2 --test-fraction 0.2 --model m.json --scores s.out");
    let (reported, predicted) = (rows(&folder.read("s.out")), folder.ok("predict m.json s.csv").rows());
    assert_eq!(reported.len(), 600);
    assert!(reported.iter().all(|row| row["score"] == predicted[number(row, "row") as usize - 1]["score"]));
    for (raw, row) in folder.ok("predict m.json s.csv --raw").rows().iter().zip(predicted) {
        assert!((1.0 / (1.0 + libm::exp(-number(raw, "score"))) - number(&row, "score")).abs() < 1e-15);
    }
}

#[test]
fn columns_are_found_by_name() {
    let folder = Folder::with_model();
    let expected = folder.ok("predict m.json new.csv").out;
    folder.write(
        "moved.csv",
        edited(&folder.read("new.csv"), |line, cells| {
            cells[4] = if line == 0 { "extra" } else { "x" }.into();
            cells.reverse();
            cells.iter_mut().filter(|_| line == 0).for_each(|name| *name = name.to_uppercase());
        }),
    );
    let piped =
        folder.command("predict m.json -").stdin(std::fs::File::open(folder.path("moved.csv")).unwrap()).output();
    assert_eq!(Ran::from(piped.unwrap()).ends_with(0).out, expected);

    folder.write("short.csv", "a,c,colour\n1,2,red\n");
    folder.fails("predict m.json short.csv", 1, "lacks the column b");
    folder.write("unseen.csv", "a,b,c,colour\n1,2,3,pink\n1,2,3,teal\n");
    let ran = folder.ok("predict m.json unseen.csv");
    assert_eq!(ran.says("colour").rows()[0], ran.rows()[1]);
}

#[test]
fn copied_text_stays_text() {
    let folder = Folder::with_model();
    folder.write("ids.csv", "id,a,b,c,colour\n=1+1,-1,1,1,red\n\"x, \"\"y\"\"\",1,1,,red\n@SUM(A1),1,1,1,red\n");
    let ran = folder.ok("predict m.json ids.csv --copy id,a");
    assert!(ran.out.starts_with("id,a,score,predicted\n"));
    let copied: Vec<_> = ran.rows().iter().map(|row| format!("{}|{}", row["id"], row["a"])).collect();
    assert_eq!(copied, ["'=1+1|-1", "x, \"y\"|1", "'@SUM(A1)|1"]);
}

#[test]
fn a_blank_line_in_a_file_of_one_column_is_a_missing_cell() {
    let folder = Folder::new();
    folder.ok("train s.csv --inputs a --epochs 2 --model m.json");
    folder.write("one.csv", "a\n1\n\nNA\n-1\n");
    let scores = folder.ok("predict m.json one.csv").rows();
    assert!(scores.len() == 4 && scores[1] == scores[2] && scores[0] != scores[1]);
}

#[test]
fn a_closed_pipe_is_no_error_and_a_bad_row_leaves_the_earlier_output() {
    let folder = Folder::with_model();
    folder.write("long.csv", samples(20_000, 7));
    let mut child =
        folder.command("predict m.json long.csv").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).ends_with(0).err, "");

    folder.write("long.csv", samples(20_000, 7) + "oops,1,1,red,no\n");
    folder.write("out.csv", "earlier");
    folder.fails("predict m.json long.csv -o out.csv", 1, "line 20002");
    assert_eq!(folder.read("out.csv"), "earlier");
}
