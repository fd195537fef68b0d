use std::collections::HashSet;

use crate::support::{Folder, QUICK, Ran, edited, number, rows, samples, uniform};

#[test]
fn a_scan_prints_a_ranking_and_a_summary() {
    let ran = Folder::new().ok("scan s.csv --candidates 12 --width 16 --epochs 27 --test new.csv");
    assert_eq!(
        ran.out.lines().next().unwrap(),
        "rank,seed,dims,activation,density,learning_rate,weight_decay,bins,lasso,architecture,embedding,features,optimizer,label_transform,text_encoding,weights,epochs,best_epoch,\
         cutoff,fpr,fnr,error,auc,loss,test_fpr,test_fnr,test_auc,settings,data,candidates,trees"
    );
    assert_eq!(ran.rows().len(), 10);
    assert!(number(&ran.row(), "test_auc") > 0.93, "{}", ran.out);
    ran.says("positive yes").says("600 rows, 4 inputs").says("600 test").says(&format!("seed {}", ran.row()["seed"]));
    ran.says("seedscan train s.csv --test new.csv --from ranking.csv");
    assert!(!ran.err.contains("optimistic"));
}

#[test]
fn without_test_rows_the_figures_are_called_optimistic_unless_quiet() {
    let folder = Folder::new();
    folder.ok(&format!("scan s.csv {QUICK} --candidates 2")).says("optimistic");
    assert_eq!(folder.ok(&format!("scan s.csv {QUICK} --candidates 2 -q")).err, "");
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let folder = Folder::new();
    let outputs = [1, 2, 3, 7].map(|threads| {
        let flags = "--candidates 230 --keep 300 --model m.json --scores s.out --report r.html";
        let ranking = folder.ok(&format!("scan s.csv {QUICK} {flags} --threads {threads}")).out;
        [ranking, folder.read("m.json"), folder.read("s.out"), folder.read("r.html")]
    });
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn the_bytes_do_not_depend_on_the_vector_instructions() {
    let folder = Folder::new();
    let space = "--width 9..35 --density 0.5..1 --activations relu,swish,tanh,sigmoid,rslog,esig,msig,emsig,bell,mixed";
    let line =
        format!("scan s.csv {space} --candidates 24 --keep 24 --epochs 2 --validation-fraction 0.2 --model m.json");
    let expected = (folder.ok(&line).out, folder.read("m.json"));
    let best = fearless_simd::Level::new();
    for (level, is_present) in [
        ("scalar", true),
        #[cfg(target_arch = "x86_64")]
        ("avx2", best.as_avx2().is_some()),
        #[cfg(target_arch = "x86_64")]
        ("avx512", best.as_avx512().is_some()),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().is_some()),
        ("mmx", false),
    ] {
        let run = |line| Ran::from(folder.command(line).env("SEEDSCAN_SIMD", level).output().unwrap());
        if is_present {
            assert!(run("--version").out.contains(&format!("vector instructions: {level}\n")), "{level}");
            assert!((run(&line).ends_with(0).out, folder.read("m.json")) == expected, "{level}");
        } else {
            run(&line).ends_with(2).says("this processor does not have");
        }
    }
}

#[test]
fn the_heap_gives_what_sorting_every_candidate_would() {
    let folder = Folder::new();
    for (by, sign) in [("error", 1.0), ("auc", -1.0), ("loss", 1.0)] {
        let scan = |keep| folder.ok(&format!("scan s.csv {QUICK} --candidates 130 --rank-by {by} --keep {keep}")).out;
        let all = scan(1000);
        let key = |row: &_| [-number(row, "epochs"), sign * number(row, by), -number(row, "auc"), number(row, "loss")];
        assert!(rows(&all).iter().map(key).is_sorted());
        assert_eq!(rows(&all).iter().map(|row| &row["seed"]).collect::<HashSet<_>>().len(), 130);
        // A third of the first bracket go on, and ten of the second.
        assert_eq!(rows(&all).iter().filter(|row| row["epochs"] == "9").count(), 33 + 10);
        assert!(all.starts_with(&scan(10)) && scan(10).starts_with(&scan(3)));
    }
}

#[test]
fn candidates_that_diverge_are_counted_and_never_ranked() {
    let folder = Folder::new();
    let ran = folder.ok(&format!("scan s.csv {QUICK} --candidates 40 --keep 40 --learning-rate 0.001..1e9"));
    let ranked = ran.rows();
    ran.says(&format!("{} of 40 candidates diverged", 40 - ranked.len()));
    assert!(ranked.iter().all(|row| ["cutoff", "error", "auc", "loss"].iter().all(|it| number(row, it).is_finite())));
    folder.fails(&format!("scan s.csv {QUICK} --candidates 5 --learning-rate 1e12"), 1, "all 5 candidates diverged");
}

#[test]
fn shuffled_labels_cannot_be_learned() {
    let (folder, mut draw) = (Folder::new(), uniform(5));
    folder.write(
        "noise.csv",
        edited(&samples(6000, 3), |line, cells| {
            if line > 0 {
                cells[4] = if draw() < 0.4 { "yes" } else { "no" }.into();
            }
        }),
    );
    for split in ["--validation-fraction 0.05", "--folds 3"] {
        let ran =
            folder.ok(&format!("scan noise.csv {split} --width 32 --epochs 9 --candidates 20 --test-fraction 0.7"));
        assert!(ran.rows().iter().all(|row| (number(row, "test_auc") - 0.5).abs() < 0.035), "{}", ran.out);
    }
}

#[test]
fn test_rows_touch_no_choice() {
    let folder = Folder::new();
    folder.write("other.csv", samples(300, 9).replace("yes", "1").replace("no", "yes").replace(",1\n", ",no\n"));
    let [first, second] = ["new.csv", "other.csv"].map(|test| {
        let mut ranking = folder.ok(&format!("scan s.csv {QUICK} --candidates 20 --test {test} --model m.json")).rows();
        let auc = number(&ranking[0], "test_auc");
        ranking.iter_mut().for_each(|row| row.retain(|name, _| !name.starts_with("test_") && name != "settings"));
        (auc, ranking, ["networks", "cutoff", "encoding"].map(|part| folder.json("m.json")[part].clone()))
    });
    assert!(first.0 > 0.8 && second.0 < 0.2);
    assert!(first.1 == second.1 && first.2 == second.2);
}

#[test]
fn too_few_validation_rows_get_a_warning_with_the_number_needed() {
    let folder = Folder::new();
    let ran = folder.ok(&format!("scan s.csv {QUICK} --candidates 1 --fpr 0.0001 -q"));
    ran.says("needs at least 10,000 negative validation rows").says("--folds");
    folder.ok("scan s.csv --candidates 1 --epochs 1 --validation-fraction 0.05 -q").says("needs 30 of each class");
}

#[test]
fn listed_seeds_race_as_drawn_ones_do() {
    let folder = Folder::new();
    let drawn = folder.ok(&format!("scan s.csv {QUICK} --seed 77 --candidates 6"));
    let seeds: Vec<String> = drawn.rows().iter().map(|row| row["seed"].clone()).collect();
    assert!(seeds.contains(&"77".to_owned()) && seeds.iter().all(|seed| seed.len() <= 10));
    assert_eq!(folder.ok(&format!("scan s.csv {QUICK} --seeds {},77", seeds.join(","))).out, drawn.out);
    assert_eq!(folder.ok(&format!("scan s.csv {QUICK} --seeds 3..5,9")).rows().len(), 4);
}

#[test]
fn a_timed_scan_names_the_candidates_that_repeat_it() {
    let folder = Folder::new();
    let timed = folder.ok(&format!("scan s.csv {QUICK} --time 0.3s"));
    timed.says("depends on this machine's speed");
    let candidates = timed.err.split("; --candidates ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(folder.ok(&format!("scan s.csv {QUICK} --candidates {candidates}")).out, timed.out);
    folder.fails("scan s.csv --time 1s --shard 1/2", 2, "--time cannot be used with shards");
}

#[test]
fn idle_threads_are_told_which_candidates_fill_them() {
    // Of a bracket's 100 candidates, 5 reach the fourth round, and 11 the third.
    let scan = "scan s.csv --validation-fraction 0.2 --width 4 --bins 0 --features none --candidates 2 --threads 32";
    Folder::new().ok(scan).says("--candidates 700 would fill");
    Folder::new().ok(&format!("{scan} --epochs 27")).says("--candidates 300 would fill");
}

#[test]
fn folds_judge_every_row_out_of_fold() {
    let folder = Folder::new();
    let ran = folder
        .ok("scan s.csv --width 8 --epochs 9 --candidates 4 --folds 3 --ensemble 2 --model m.json --scores s.out");
    ran.says("out-of-fold");
    assert!(ran.row()["settings"].contains("folds=3"));
    let (model, scores) = (folder.json("m.json"), rows(&folder.read("s.out")));
    assert_eq!(model["networks"].as_array().unwrap().len(), 6);
    assert!(scores.len() == 600 && scores.iter().all(|row| row["split"] == "out-of-fold"));
    let negatives: Vec<f64> = scores.iter().filter(|row| row["label"] == "0").map(|row| number(row, "score")).collect();
    let wrong = negatives.iter().filter(|&&score| score >= model["cutoff"]["score"].as_f64().unwrap()).count();
    assert_eq!(model["history"]["figures"]["out-of-fold"]["fpr"], wrong as f64 / negatives.len() as f64);
}
