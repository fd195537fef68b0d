//! Runs the examples in the README and `docs/`.
//!
//! A `sh` block must succeed. In a `console` block, each line after a `$` command must be a line of its output, with
//! `...` standing for any text. `bash` blocks need a cluster or a network, and are not run.

#![cfg(unix)]

#[allow(dead_code)]
#[path = "commands/support.rs"]
mod support;

use std::{env, fs, path::Path};

use support::{Folder, PROGRAM, Ran, edited, samples};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Holds the files that examples take for granted.
fn folder() -> Folder {
    let folder = Folder::with_model();
    std::os::unix::fs::symlink(Path::new(ROOT).join("data"), folder.path("data")).unwrap();
    folder.write("samples.csv", samples(200, 3));
    folder.write("fresh.csv", samples(1000, 4));
    let review = |line: usize, cells: &mut Vec<String>| {
        let (verdict, thing) =
            (if cells[4] == "yes" { "a superb" } else { "an awful" }, ["kettle", "lid", "lamp"][line % 3]);
        let text = if line == 0 {
            "review".to_owned()
        } else {
            format!("{verdict} {} {thing} of size {}", cells[3], line % 7)
        };
        *cells = vec![text, cells[4].clone()];
    };
    folder.write("reviews.csv", edited(&samples(300, 6), review));
    for (name, seed) in [("loans.csv", 7), ("applicants.csv", 8)] {
        let loan = |line: usize, cells: &mut Vec<String>| match line {
            0 => *cells = ["expenses", "income", "years_employed", "region", "defaulted"].map(String::from).to_vec(),
            _ => cells[3] = cells[3].replace("red", "north").replace("green", "east").replace("blue", "south"),
        };
        folder.write(name, edited(&samples(600, seed), loan));
    }
    for (name, seed) in [("policies.csv", 9), ("renewals.csv", 10)] {
        let policy = |line: usize, cells: &mut Vec<String>| match line {
            0 => *cells = ["past_claims", "age", "years", "region", "cost"].map(String::from).to_vec(),
            _ => {
                (cells[2], cells[4]) =
                    (format!("0.{}", 1 + line % 9), (usize::from(cells[4] == "yes") * (100 + line)).to_string())
            }
        };
        folder.write(name, edited(&samples(600, seed), policy));
    }
    let vectors = edited(&samples(200, 5), |_, cells| {
        let label = u8::from(cells[4] == "yes");
        *cells = vec![format!("{0}\t{1}\t{1}\t{0}\t{2}\t{label}", cells[0], cells[1], cells[3].len())];
    });
    folder.write("vectors.tsv", format!("#dims\t5\t1\n{}", vectors.split_once('\n').unwrap().1));
    folder.ok("train vectors.tsv --width 8 --epochs 2 --model model.json");
    folder
}

fn shell(folder: &Folder, script: &str) -> String {
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), env::var("PATH").unwrap());
    let ran = Ran::from(folder.program("sh", "-ec").arg(script).env("PATH", path).output().unwrap());
    assert_eq!(ran.status, Some(0), "{script}\n{}", ran.err);
    ran.err + &ran.out
}

fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == line,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).filter_map(|skipped| line.get(skipped..)).any(|end| matches(rest, end))
        }),
    }
}

/// Returns how many examples the page has.
fn run_examples(page: &Path) -> usize {
    let (text, folder) = (fs::read_to_string(page).unwrap(), folder());
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let runnable = blocks.filter(|(language, _)| ["sh", "console"].contains(language));
    let run = |(language, block): (&str, &str)| {
        let mut output = if language == "sh" { shell(&folder, block) } else { String::new() };
        for line in block.lines().filter(|line| language == "console" && !line.is_empty()) {
            match line.strip_prefix("$ ") {
                Some(command) => output = shell(&folder, command),
                None => assert!(output.lines().any(|it| matches(line, it)), "{page:?} shows\n{line}\nfor\n{output}"),
            }
        }
    };
    runnable.map(run).count()
}

fn pages() -> Vec<std::path::PathBuf> {
    let files = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

#[test]
fn the_examples_in_the_readme_run() {
    assert!(run_examples(&Path::new(ROOT).join("README.md")) > 0);
}

#[test]
fn the_examples_in_the_manual_run() {
    assert!(pages().iter().map(|page| run_examples(page)).sum::<usize>() > 10);
}

#[test]
fn the_manual_names_every_flag() {
    let (folder, manual) =
        (Folder::new(), pages().iter().map(|page| fs::read_to_string(page).unwrap()).collect::<String>());
    let flags = |text: &str| -> Vec<String> {
        let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
        words.filter(|word| word.starts_with("--")).map(String::from).collect()
    };
    let documented = flags(&manual);
    for command in [
        "scan",
        "train",
        "predict",
        "evaluate",
        "explain",
        "drift",
        "calibrate",
        "shrink",
        "inspect",
        "merge",
        "export",
        "bbtools",
    ] {
        for flag in flags(&folder.ok(&format!("{command} --help")).out) {
            assert!(documented.contains(&flag), "{command} {flag}");
        }
    }
}
