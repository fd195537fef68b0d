//! The page of `scan --report`.

use crate::support::{Folder, QUICK};

#[test]
fn the_page_is_offline_and_its_command_repeats_the_scan() {
    let folder = Folder::new();
    let ran = folder
        .ok(&format!("scan s.csv {QUICK} --time 0s --fpr 0.001 --balance --ignore c --test new.csv --report r.html"));
    let page = folder.read("r.html");
    for part in [
        "ROC curve",
        "DET curve",
        "600 test rows",
        "Scores by class",
        "100 to epoch 3",
        "within one standard error",
        "needs at least 1,000",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(["http", "<script", "src=", "NaN"].iter().all(|part| !page.contains(part)));
    let text = page.replace("<span>", "").replace("</span>", "");
    let command = text.split("<pre><code>seedscan ").nth(1).unwrap().split("</code>").next().unwrap();
    assert_eq!(folder.ok(command).out, ran.out);
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::new();
    folder.write(
        "<i>.csv",
        folder.read("s.csv").replace("colour", "<script>x").replace("red", "<b>&").replace("yes", "</title>"),
    );
    folder.ok(&format!("scan '<i>.csv' {QUICK} --candidates 1 --categorical '<script>x' --report r.html"));
    let page = folder.read("r.html");
    assert!(page.contains("&lt;script&gt;x") && page.contains("&lt;b&gt;&amp;") && page.contains("&lt;i&gt;.csv"));
    assert!(!page.contains("<script") && !page.contains("<i>") && page.matches("</title></head>").count() <= 1);
}

#[test]
fn the_page_does_not_grow_with_the_field() {
    let folder = Folder::new();
    let [small, large] = [500, 5000].map(|candidates| {
        folder.ok(&format!("scan s.csv --width 2..6 --epochs 1 --validation-fraction 0.5 --candidates {candidates} --keep {candidates} --report r.html"));
        folder.read("r.html").len()
    });
    assert!(large < small * 11 / 10 && large < 200_000, "{small} {large}");
}
