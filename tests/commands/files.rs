//! Compression, links, descriptors and leftovers.

use std::{fs, io::Write};

use crate::support::{Folder, QUICK};

fn gunzip(bytes: &[u8]) -> String {
    std::io::read_to_string(flate2::read::GzDecoder::new(bytes)).unwrap()
}

fn unzstd(bytes: &[u8]) -> String {
    String::from_utf8(zstd::decode_all(bytes).unwrap()).unwrap()
}

#[test]
fn every_output_is_compressed_by_its_extension_and_read_back() {
    let folder = Folder::new();
    let run = |end: &str| {
        let outputs = format!("-o r.csv{end} --model m.json{end} --scores s.out{end} --report r.html{end}");
        folder.ok(&format!("scan s.csv {QUICK} --candidates 3 {outputs}"));
        folder.ok(&format!("predict m.json{end} new.csv -o p.csv{end}"));
        folder.ok(&format!("evaluate m.json{end} new.csv -o e.csv{end} --curve c.csv{end}"));
        folder.ok(&format!("merge r.csv{end} -o merged.csv{end}"));
        folder.ok(&format!("export m.json{end} -o m.c{end}"));
    };
    run("");
    for (end, decompress) in [(".gz", gunzip as fn(&[u8]) -> String), (".GZ", gunzip), (".zst", unzstd)] {
        run(end);
        for name in ["r.csv", "m.json", "s.out", "p.csv", "e.csv", "c.csv", "merged.csv", "m.c"] {
            assert!(
                decompress(&fs::read(folder.path(&format!("{name}{end}"))).unwrap()) == folder.read(name),
                "{name}"
            );
        }
        assert!(decompress(&fs::read(folder.path(&format!("r.html{end}"))).unwrap()).ends_with("</html>\n"));
    }
    folder.fails("scan s.csv --model m.bbnet.zst", 2, "seedscan export");
}

#[test]
fn zstd_is_read_with_skippable_frames_and_long_windows() {
    let folder = Folder::with_model();
    let (text, expected) = (folder.read("new.csv"), folder.ok("predict m.json new.csv").out);
    // As `pzstd` writes: each frame follows one that holds its length.
    let part = |text: &[u8]| {
        let frame = zstd::encode_all(text, 1).unwrap();
        [&b"\x50\x2a\x4d\x18\x04\0\0\0"[..], &(frame.len() as u32).to_le_bytes(), &frame].concat()
    };
    let parallel: Vec<u8> = text.as_bytes().chunks(5000).flat_map(part).collect();
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(31).and_then(|()| long.write_all(text.as_bytes())).unwrap();
    let long = long.finish().unwrap();
    assert!(zstd::decode_all(&long[..]).is_err());
    for bytes in [parallel, long] {
        folder.write("new.zst", &bytes);
        assert_eq!(folder.ok("predict m.json new.zst").out, expected);
        folder.write("new.zst", &bytes[..bytes.len() - 9]);
        folder.fails("inspect new.zst", 1, "truncated");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::support::{PROGRAM, Ran};

    fn shell(folder: &Folder, script: &str) -> Ran {
        folder.program("sh", "-ec").args([script, PROGRAM]).output().unwrap().into()
    }

    fn mode(folder: &Folder, name: &str) -> u32 {
        fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_file_in_shared_memory_is_no_pipe() {
        let (folder, shared) = (Folder::with_model(), tempfile::tempdir_in("/dev/shm").unwrap());
        let model = shared.path().join("m.json");
        fs::copy(folder.path("m.json"), &model).unwrap();
        // Telling a model from samples takes a first look, which a pipe does not allow.
        let outline = folder.ok(&format!("inspect {} --json", model.display())).out;
        assert_eq!(outline, folder.ok("inspect m.json --json").out);
    }

    #[test]
    fn a_descriptor_is_appended_to_by_any_of_its_names() {
        let folder = Folder::with_model();
        symlink("/proc/self/fd/3", folder.path("link")).unwrap();
        for name in ["/proc/self/fd/1", "/proc/thread-self/fd/1", "/proc/$$/fd/1", "/dev/stdout", "/dev/fd/3", "link"] {
            folder.write("log", "before\n");
            shell(&folder, &format!("exec >> log 3>&1; \"$0\" merge r.csv -o {name}; echo after")).ends_with(0);
            assert_eq!(folder.read("log"), format!("before\n{}after\n", folder.read("r.csv")), "{name}");
        }
        shell(&folder, "\"$0\" merge r.csv -o /proc/self/fd/1 >> r.csv").ends_with(1).says("also an input");
    }

    #[test]
    fn a_link_stays_and_its_file_gets_the_usual_mode_or_keeps_its_own() {
        let folder = Folder::with_model();
        fs::create_dir(folder.path("store")).unwrap();
        symlink("store/link", folder.path("out")).unwrap();
        symlink("real.csv", folder.path("store/link")).unwrap();
        for umask in ["027", "000"] {
            shell(&folder, &format!("umask {umask}; \"$0\" merge r.csv -o out")).ends_with(0);
            assert!(folder.path("out").is_symlink() && folder.path("store/link").is_symlink());
            assert_eq!((folder.read("store/real.csv"), mode(&folder, "store/real.csv")), (folder.read("r.csv"), 0o640));
        }
        symlink("loop", folder.path("loop")).unwrap();
        folder.fails("merge r.csv -o loop", 1, "form a loop");
        symlink("absent/real.csv", folder.path("astray")).unwrap();
        folder.fails("merge r.csv -o astray", 1, "cannot create astray");
        symlink("new.out", folder.path("twin")).unwrap();
        folder.fails("scan s.csv -o twin --scores new.out", 2, "two outputs");
    }

    #[test]
    fn a_name_that_is_too_long_is_refused_before_the_work() {
        let (folder, name) = (Folder::with_model(), "n".repeat(247));
        folder.ok(&format!("merge r.csv -o {name}"));
        assert_eq!(folder.read(&name), folder.read("r.csv"));
        folder.fails(&format!("scan absent.csv -o {name}n"), 1, "cannot create");
    }
}
