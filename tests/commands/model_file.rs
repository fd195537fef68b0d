use serde_json::json;

use crate::support::Folder;

#[test]
fn inspect_explains_a_model() {
    let page = Folder::with_model().ok("inspect m.json").out;
    for fact in ["3 networks", "positive yes, negative no", "for --crossover 1", "validation  FPR", "colour: category"]
    {
        assert!(page.contains(fact), "{fact}: {page}");
    }
}

#[test]
fn the_folds_of_a_candidate_are_shown_on_one_line() {
    let folder = Folder::new();
    folder.ok("scan s.csv --dims 4x3x1 --candidates 1 --epochs 1 --folds 3 --model m.json").says("for 1 epoch\n");
    let page = folder.ok("inspect m.json").out;
    assert!(page.contains("3 of 4x3x1") && page.matches("4x3x1").count() == 1, "{page}");
}

#[test]
fn a_damaged_inconsistent_or_newer_model_gets_a_clear_error() {
    let folder = Folder::with_model();
    for (place, value, reason) in [
        ("/format", json!(4), "newer than this seedscan's"),
        ("/networks", json!([]), "it has no networks"),
        ("/networks/1/layers/0/weights/0", json!([1.0]), "network 2: layer 1: a unit has 1 weights"),
        ("/networks/0/layers/0/biases/0", json!(1e300), "model is"),
        ("/networks/0/layers/0/activations/0", json!("gelu"), "damaged"),
        ("/cutoff/score", json!(0.999), "output and score disagree"),
        ("/encoding", json!([]), "does not fit its input columns"),
    ] {
        let mut model = folder.json("m.json");
        *model.pointer_mut(place).unwrap() = value;
        folder.write("bad.json", model.to_string());
        folder.fails("predict bad.json new.csv", 1, reason);
    }
    let text = folder.read("m.json");
    folder.write("bad.json", &text[..text.len() / 2]);
    folder.fails("predict bad.json new.csv", 1, "bad.json: the model is damaged");
    folder.fails("predict new.csv m.json", 1, "not a model");
}

#[test]
fn a_large_ensemble_is_stored_in_a_byte_for_each_weight() {
    let folder = Folder::new();
    folder.ok("scan s.csv --candidates 3 --epochs 5 --dims 4x96x96x1 --test new.csv --model m.json");
    let outline: serde_json::Value = serde_json::from_str(&folder.ok("inspect m.json --json").out).unwrap();
    assert!((folder.read("m.json").len() as u64) < 2 * outline["model_weights"].as_u64().unwrap());
    let loss = crate::support::number(&folder.ok("evaluate m.json new.csv").row(), "loss");
    assert_eq!(outline["figures"]["test"]["loss"], loss);
    for (value, reason) in [("!", "its weights are damaged"), ("AAAA", "rows of weights")] {
        let mut model = folder.json("m.json");
        model["networks"][0]["layers"][1]["weights"]["integers"] = value.into();
        folder.write("bad.json", model.to_string());
        folder.fails("predict bad.json new.csv", 1, reason);
    }
}

#[test]
fn an_inconsistent_model_of_another_task_gets_a_clear_error() {
    let [(_, many), (_, number)] = crate::tasks::folders();
    [&many, &number]
        .into_iter()
        .for_each(|it| drop(it.ok("train s.csv --width 4 --epochs 1 --coverage 0.9 --model m.json")));
    for (folder, place, value, reason) in [
        (&many, "/schema/label/classes", json!(["ant", "bee"]), "4 outputs, and the label has 2"),
        (&many, "/schema/label/classes", json!(["ant", "ant", "cat", "dog"]), "repeats a class"),
        (&many, "/task/sets/threshold", json!(7), "coverage is out of range"),
        (&many, "/history/sketches/0/bits", json!(""), "rows that it has seen"),
        (&number, "/task/scale/low", json!(1e9), "scale of its label"),
        (&number, "/task", json!({"kind": "multiclass"}), "not of its task"),
    ] {
        let mut model = folder.json("m.json");
        *model.pointer_mut(place).unwrap() = value;
        folder.write("bad.json", model.to_string());
        folder.fails("predict bad.json new.csv", 1, reason);
    }
}
