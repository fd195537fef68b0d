//! `seedscan bbtools`

use std::{fs, io::read_to_string};

use crate::support::{Folder, Ran, SHARED_NETS};

fn translate(words: &str) -> Ran {
    Folder::new().ok(&format!("bbtools {words} --dry-run"))
}

fn folder() -> Folder {
    let folder = Folder::new();
    let row = |row: i32| format!("{}\t{}\t{}\n", row % 41, row % 7, u8::from(row % 41 + row % 7 + row % 5 > 30));
    folder.write("v.tsv", "#dims\t2\t1\n".to_owned() + &(0..600).map(row).collect::<String>());
    folder
}

#[test]
fn one_network_is_trained_and_exported() {
    assert_eq!(
        translate("IN=a.tsv,b.tsv dims=5,24,1 batches=600 tanh=1 sig=0 seed=3 crossover=2 tag_Platform=1 out=n.bbnet")
            .out,
        "seedscan train a.tsv b.tsv --validation-fraction 0.1 --crossover 2 --rates all --dims 5x24x1 \
         --activations tanh --bins 0 --plain --seed 3 --epochs 48 --model n.seedscan.json\n\
         seedscan export n.seedscan.json --output n.bbnet --format bbnet --tag platform=1\n"
    );
}

#[test]
fn several_networks_are_scanned_first() {
    let words = "data=a vin=v mindims=5x4x1 maxdims=5x9x1 scan=1k nets=4 scanepochs=100 scansamples=8k fpe=0.1 \
                 epochs=200k sig=1 tanh=1 fpr=0.001 density=0.5 edges=500 t=4 outb=b.bbnet.gz";
    assert_eq!(
        translate(words).out,
        "seedscan scan a --validation v --fpr 0.001 --rates all --min-dims 5x4x1 --max-dims 5x9x1 --density 0.5 \
         --max-weights 500 --activations mixed --bins 0 --plain --candidates 1000 --epochs 10 --max-samples 8000 \
         --output b.seedscan.csv --threads 4\n\
         seedscan train a --validation v --fpr 0.001 --rates all --from b.seedscan.csv --epochs 20000 --patience 100 \
         --max-samples all --model b.seedscan.json --threads 4\n\
         seedscan export b.seedscan.json --output b.bbnet.gz --format bbnet --threads 4\n"
    );
}

#[test]
fn evaluating_chooses_a_cutoff_only_for_an_operating_point() {
    assert_eq!(translate("in=a net=n evaluate").out, "seedscan evaluate n a --rates all\n");
    assert_eq!(
        translate("in=-a netin=it\\'s evaluate=T cutoffeval=-0.5 fnr=0.1").out,
        "seedscan calibrate \"it's\" ./-a --rates all --cutoff=-0.5 --model /dev/null\n"
            .replace("/dev/null", if cfg!(windows) { "NUL" } else { "/dev/null" })
    );
}

#[test]
fn the_last_operating_point_wins_unless_there_is_a_cutoff() {
    for (words, flag) in [
        ("fpr=0.1 fnr=0.2", " --fnr 0.2"),
        ("fnr=0.2 targetfpr=0.1", " --fpr 0.1"),
        ("fpr=0.1 crossover=2", " --crossover 2"),
        ("fpr=0.1 xvr=2 fpr=0.3", " --fpr 0.3"),
        ("cutoffeval=0.7 fpr=0.1", " --cutoff 0.7"),
        ("crossover", " --crossover 1"),
        ("crossover=3 crossover=t", " --crossover 3"),
        ("crossover=3 fnr=0.2 crossover", " --crossover 1"),
        ("fpr=0.1 crossover=f fnr=-1", " --fpr 0.1"),
        ("fnr=0.2 fpr=0.1 fpr=null", " --fnr 0.2"),
        ("crossover=f", " --cutoff 0.5"),
        ("fpr=-1", ""),
    ] {
        let commands = translate(&format!("in=a {words}")).out;
        assert!(commands.contains(&format!("--validation-fraction 0.1{flag} --rates")), "{words}: {commands}");
    }
    translate("in=a fpr=0.1 fnr=0.2").says("dropped fpr=0.1: another operating point");
}

#[test]
fn a_share_changes_one_activation_and_keeps_the_others() {
    for (words, activations, is_exact) in [
        ("tanh=1", "mixed", false),
        ("swish=0.1", "mixed", false),
        ("bell=0", "mixed", false),
        ("tanh=0", "sigmoid", false),
        ("sig=0 tanh=0 gaussian=1", "bell", false),
        ("sig=0 msig=0 rslog=0", "tanh", true),
        ("sig=0 tanh=0 msig=0 rslog=0", "sigmoid", true),
        ("sig=0 tanh=0 msig=0 rslog=0 swish", "swish", true),
        ("sig=0 tanh=0 msig=0 rslog=0 type=ESIG", "esig", true),
    ] {
        let ran = translate(&format!("in=a out=o {words}"));
        assert!(ran.out.contains(&format!("--activations {activations} ")), "{words}: {}", ran.out);
        assert_eq!(ran.err.is_empty(), is_exact, "{words}: {}", ran.err);
    }
}

#[test]
fn aliases_mean_what_their_keys_do() {
    for (aliases, keys) in [
        ("din=a maxepochs=50 targetfnr=0.1 netseed=4 netout=o", "in=a batches=50 fnr=0.1 seed=4 out=o"),
        ("in=a vset=v dimensions=2,3,1 maxedges=9 maxsamples=7", "in=a validate=v dims=2,3,1 edges=9 lines=7"),
        ("in=a numnets=2 cycles=3 scanmult=2.5 outbest=o.zst", "in=a scan=15 outb=o.zst"),
        ("in=a seedstoscan=4 fractionperbatch=0.5 epochs=8 fpmult=2", "in=a scan=4 fpb=0.5 batches=8 crossover=2"),
        ("in=a network=n train=f thresh=0.3", "in=a net=n evaluate cutoff=0.3"),
        ("in=a networkin=n test training", "in=a net=n"),
    ] {
        assert_eq!(translate(aliases).out, translate(keys).out);
    }
    translate("in=a max=0 annealstrength=0.1 printinterval=5").says("max=0").says("annealstr").says("printinterval");
}

#[test]
fn a_command_line_is_taken_as_a_network_records_it() {
    let expected = translate("in=a dims=2,3,1 out=o").out;
    for words in [
        "'#CL' java -ea -Xmx1g -Dfile.encoding=UTF-8 ml.Trainer in=a dims=2,3,1 out=o",
        "'#CL java -ea -Xmx1g --add-modules=jdk.incubator.vector ml.Trainer in=a dims=2,3,1 out=o'",
        "/opt/bbmap/train.sh in=a dims=2,3,1 out=o",
    ] {
        assert_eq!(translate(words).out, expected);
    }
}

#[test]
fn dropped_settings_are_listed() {
    let dropped = ["-Xmx8g", "-da", "alpha=0.02", "simd", "inclusive", "dims=5,3,1", "scan=9", "crossover=2"];
    let Ran { out: commands, err: warnings, .. } =
        translate(&format!("in=a net=n {} fpr=0.1 out=o", dropped.join(" ")));
    assert!(commands.contains("--init n") && !commands.contains("--dims"), "{commands}");
    assert!(dropped.iter().all(|word| warnings.contains(word)) && !warnings.contains("fpr"), "{warnings}");
}

#[test]
fn mistakes_are_refused_before_any_work() {
    for (words, expected) in [
        ("in=a dimz=5,1", "\"dimz\" is not a known setting"),
        ("dims=5,1", "in=FILE"),
        ("in", "in: it needs a value"),
        ("in=a batches=many", "batches=many: give a whole number"),
        ("in=a ow=perhaps", "give t or f"),
        ("in=a dims=5,wide,1", "--dims"),
        ("in=a mindims=5,1", "both mindims and maxdims"),
        ("in=a evaluate", "net=FILE"),
    ] {
        Folder::new().fails(&format!("bbtools {words}"), 2, expected);
    }
    Folder::new().fails("bbtools in=a out=o tag_errors=1", 1, "cannot hold the tag");
}

#[test]
fn running_gives_what_the_printed_commands_give() {
    let words =
        "bbtools in=v.tsv mindims=2,4,1 maxdims=2,12,1 scan=3 batches=40 t=2 tag_lab=x out=a.bbnet outb=b.bbnet";
    let (direct, by_hand) = (folder(), folder());
    assert!(!direct.ok(words).says("seedscan scan v.tsv").err.contains("\nnext"));
    let files = || fs::read_dir(by_hand.path(".")).unwrap().count();
    let before = files();
    let commands = by_hand.ok(&format!("{words} --dry-run")).out;
    assert_eq!(files(), before);
    commands.lines().for_each(|line| drop(by_hand.ok(line.strip_prefix("seedscan ").unwrap())));
    assert_eq!(direct.read("a.bbnet"), by_hand.read("b.bbnet"));
}

#[test]
fn a_network_can_be_trained_further_and_evaluated() {
    let folder = folder();
    folder.ok("bbtools in=v.tsv dims=2,8,1 batches=40 out=a.bbnet");
    folder.ok("bbtools in=v.tsv net=a.bbnet batches=40 out=b.bbnet");
    for target in ["", " fpr=0.01"] {
        let figures = folder.ok(&format!("bbtools in=v.tsv net=b.bbnet evaluate{target}")).out;
        assert!(figures.starts_with("rows,") && figures.contains("\n600,"), "{figures}");
    }
}

#[test]
fn files_are_overwritten_only_with_ow_and_inputs_never() {
    let folder = folder();
    folder.write("a.bbnet", "old");
    folder.fails("bbtools in=v.tsv batches=1 out=a.bbnet", 1, "Add ow");
    folder.fails("bbtools in=v.tsv batches=1 out=v.tsv ow", 1, "also an input");
    folder.ok("bbtools in=v.tsv batches=1 out=a.bbnet ow");
    assert!(folder.read("a.bbnet").starts_with("##bbnet"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_command_lines_of_the_shared_networks_are_understood() {
    let paths = fs::read_dir(SHARED_NETS).unwrap().map(|entry| entry.unwrap().path());
    let texts: String = paths.map(|path| read_to_string(niffler::from_path(path).unwrap().0).unwrap()).collect();
    let lines: Vec<&str> = texts.lines().filter_map(|line| line.strip_prefix("#CL ")).collect();
    assert!(lines.len() >= 6);
    for words in lines {
        let commands = translate(words).out;
        assert!(commands.contains("seedscan train ") && commands.contains("seedscan export "), "{commands}");
    }
}
