//! Holds the folders of `src/` to the order that `docs/architecture.md` gives.

use std::{
    fs,
    path::{Path, PathBuf},
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// What any folder may use.
const COMMON: [&str; 6] = ["Error", "ErrorKind", "Result", "error", "notice", "text"];

/// The folders in the page's first table, from the top.
fn folders() -> Vec<String> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("/` |"));
    cells.map(|(folder, _)| folder.to_owned()).collect()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The first name of each path from `crate::`, also within braces.
fn used(source: &str) -> Vec<&str> {
    let name = |text: &str| text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len());
    let mut names = Vec::new();
    for path in source.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (place, letter) in path.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(place + 1),
                _ => {}
            }
        }
        names.extend(starts.into_iter().map(|start| path[start..].trim_start()).map(|rest| &rest[..name(rest)]));
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn paths_are_found_inside_braces() {
    assert_eq!(used("use crate::{\n a::{x, y},\n B,\n};\nfn f() { crate::c::g(1, z) }"), ["a", "B", "c"]);
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let folders = folders();
    for entry in fs::read_dir(format!("{ROOT}/src")).unwrap().map(|entry| entry.unwrap().path()) {
        let folder = entry.file_name().unwrap().to_str().unwrap();
        if !entry.is_dir() || folder == "internal" {
            continue;
        }
        let place = folders.iter().position(|it| it == folder).unwrap_or_else(|| panic!("{folder} is not in the page"));
        let is_allowed = |name: &str| match folder {
            // The library's public names, and the plumbing for files, flags and processes.
            "cli" => {
                name.starts_with(char::is_uppercase)
                    || ["api", "cli", "files", "frame", "math", "parallel", "spec"].contains(&name)
            }
            "api" => name.starts_with(char::is_uppercase) || folders[..=place].iter().any(|it| it == name),
            _ => folders[..=place].iter().any(|it| it == name),
        };
        for file in files(&entry)
            .into_iter()
            .filter(|file| !file.strip_prefix(ROOT).unwrap().to_str().unwrap().contains("tests"))
        {
            let source = fs::read_to_string(&file).unwrap();
            let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for name in used(product) {
                assert!(COMMON.contains(&name) || is_allowed(name), "{} uses {name}", file.display());
            }
        }
    }
}
