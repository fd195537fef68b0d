//! The table of settings. The flags, their help, the `settings` text and Python's parameters all come from it.
//!
//! The rows that are `stored` stand in the order of that text, which checkpoints compare. So add new ones, and move none.

use std::{fmt::Display, time::Duration};

use super::{
    Bits, Dims, Embedding, HeldOut, InputSpec, LabelTransform, Loss, MaxSamples, Mode, ModeName, Named, Optimizer,
    RankBy, Rates, Recipe, Search, Setting, Shard, Span, Spec, SplitOrder, Target, TaskKind, TestRule, TextEncoding,
    Units, ValidationRule,
    ValueKind::{self, Column, Columns, Count, File, List, Number, Range, Switch, Text},
    knowledge,
    setting::settings,
    values::{
        count, duration, each, items, list, max_samples, names, positive, rate, real, reals, switch, whole, wholes,
        word,
    },
};
use crate::text::{exact, flag_list};

const INPUT: &str = "Input";
const TASK: &str = "Task";
const TARGET: &str = "Target";
const TRAINING: &str = "Training";
const SPLIT: &str = "Split";
const MODES: &str = "Blocks and modes";
const SPACE: &str = "Search space (a RANGE is LOW..HIGH, or one value)";
const SCAN: &str = "Scan";
const SHRINK: &str = "Small model";
const START: &str = "Start";
const OUTPUT: &str = "Output";

const fn row(section: &'static str, name: &'static str, value: ValueKind, help: &'static str) -> Setting {
    Setting::new(section, name, value, help)
}

fn text(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}

fn on(is_on: bool) -> Option<String> {
    is_on.then(String::new)
}

fn unless<T: Named>(usual: T, value: T) -> Option<String> {
    text((value != usual).then(|| value.name()))
}

fn joined(items: &[impl Display]) -> String {
    Vec::from_iter(items.iter().map(ToString::to_string)).join(",")
}

fn words<T: Named>(values: &[T]) -> String {
    joined(&Vec::from_iter(values.iter().map(|value| value.name())))
}

fn columns(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| flag_list(names.iter().map(String::as_str)))
}

/// Only two classes have a target.
fn target(spec: &Spec, name: &str) -> Option<String> {
    let (own, value) = spec.objective.target.spelled();
    (own == name && spec.input.task.is_none_or(|task| task == TaskKind::Binary)).then(|| exact(value))
}

settings! {
    recipe: &'static Recipe {
        row(TASK, "recipe", Count("N"), "Use the defaults of an earlier release, to repeat one of its scans")
            .or_else(|recipe| format!("{}, or that of the ranking or model that the run starts from", recipe.number))
            .stored(|spec, _| text(Some(spec.recipe.number))) => Recipe::numbered;
    }
    task: TaskKind {
        row(TASK, "task", ValueKind::word::<TaskKind>("TASK"), "What the label is").common()
            .or_else(|_| "by its values".into())
            .stored(|spec, _| unless(TaskKind::Binary, spec.input.task?)) => Named::named;
    }
    loss: Loss {
        row(TRAINING, "loss", ValueKind::word::<Loss>("LOSS"), "What a regression minimises")
            .or_else(|_| "squared, or poisson with --exposure".into())
            .stored(|spec, _| unless(Loss::Squared, spec.loss?)) => Named::named;
    }
    tweedie_power: f64 {
        row(TRAINING, "tweedie-power", Number("P"), "The power of --loss tweedie, between 1 and 2")
            .or_else(|_| "each candidate draws one".into())
            .stored(|spec, _| spec.knowledge.tweedie_power.map(exact))
            => knowledge::tweedie_power;
    }
    exposure: String {
        row(TRAINING, "exposure", Column, "The label is an amount over this exposure, to which predictions are proportional")
            .stored(|spec, _| spec.knowledge.exposure.clone())
            => word;
    }
    increasing: Vec<String> {
        row(TRAINING, "increasing", Columns, "The prediction never falls when one of these columns rises")
            .stored(|spec, _| columns(&spec.knowledge.increasing))
            => items;
    }
    decreasing: Vec<String> {
        row(TRAINING, "decreasing", Columns, "The prediction never rises when one of these columns rises")
            .stored(|spec, _| columns(&spec.knowledge.decreasing))
            => items;
    }
    quantiles: Vec<f64> {
        row(TRAINING, "quantiles", List("LIST"), "Also predict these quantiles of a number, such as 0.1,0.5,0.9")
            .stored(|spec, _| Some(joined(&spec.knowledge.quantiles)).filter(|it| !it.is_empty()))
            => knowledge::quantiles;
    }
    target: Target {
        row(TARGET, "crossover", Number("M"), "Minimise the larger of FPR and M × FNR")
            .or_else(|_| "1".into())
            .stored(|spec, _| target(spec, "crossover")) => |it| real(it).map(Target::Crossover);
        row(TARGET, "fpr", Number("RATE"), "Limit the false positive rate, such as 0.01 or 1%").common()
            .stored(|spec, _| target(spec, "fpr")) => |it| rate(it).map(Target::Fpr);
        row(TARGET, "fnr", Number("RATE"), "Limit the false negative rate").common()
            .stored(|spec, _| target(spec, "fnr")) => |it| rate(it).map(Target::Fnr);
        row(TARGET, "cost", Number("R"), "Minimise the cost, where a false negative costs R false positives")
            .stored(|spec, _| target(spec, "cost")) => |it| real(it).map(Target::Cost);
        row(TARGET, "cutoff", Number("SCORE"), "Predict the positive class from this score up")
            .stored(|spec, _| target(spec, "cutoff")) => |it| real(it).map(Target::Cutoff);
    }
    coverage: f64 {
        row(TARGET, "coverage", Number("P"), "Add prediction intervals or sets with this coverage, such as 0.9").common()
            .stored(|spec, _| spec.objective.coverage.map(exact)) => rate;
    }
    rates: Rates {
        row(TARGET, "rates", ValueKind::word::<Rates>("BY"), "What false positives and false negatives are divided by")
            .or_else(|_| "class".into())
            .stored(|spec, _| unless(Rates::Class, spec.objective.rates)) => Named::named;
    }
    confidence: f64 {
        row(TARGET, "confidence", Number("P"), "Guarantee --fpr, --fnr or --coverage with this probability, such as 0.95")
            .stored(|spec, _| spec.objective.confidence.map(exact)) => rate;
    }
    rank_by: RankBy {
        row(TRAINING, "rank-by", ValueKind::word::<RankBy>("COLUMN"), "The metric that ranks networks and picks their best epoch")
            .or_else(|_| "auc at crossover 1, loss for many classes or with --loss, else error".into())
            .stored(|spec, _| text(spec.training.rank_by.map(Named::name))) => Named::named;
    }
    epochs: u32 {
        row(TRAINING, "epochs", Count("N"), "Passes over the training rows")
            .or_else(|recipe| format!("{}, fewer on large tables", recipe.epochs.at(0))) => positive;
    }
    batch: usize {
        row(TRAINING, "batch", Count("N"), "Rows in each step")
            .or_else(|recipe| format!("{} to {}, by the size of the table", recipe.batch.at(0), recipe.batch.at(usize::MAX)))
            .stored(|spec, _| text(spec.training.batch)) => positive;
    }
    balance: bool {
        row(TRAINING, "balance", Switch, "Give every class the same weight in the loss")
            .stored(|spec, _| on(spec.training.balance)) => switch;
        row(TRAINING, "no-balance", Switch, "Switch off an inherited --balance") => |it| switch(it).map(|it| !it);
    }
    early_stopping: bool {
        row(TRAINING, "early-stopping", Switch, "Stop a network early when its validation metrics keep getting worse")
            .or_else(|_| "unless --epochs or --patience is given".into())
            .stored(|spec, _| on(spec.training.early_stopping.when_stalled)) => switch;
    }
    refit: bool {
        row(TRAINING, "refit", Switch, "Train the model's networks again, with the validation rows too")
            .or_else(|_| "with --time-column, and in a scan of a table too large for folds".into())
            .stored(|spec, _| on(spec.refits && spec.recipe.estimates_errors)) => switch;
        row(TRAINING, "no-refit", Switch, "Keep the validation rows out of the model") => |it| switch(it).map(|it| !it);
    }
    focus: f64 {
        row(TRAINING, "focus", Number("SHARE"), "Between full passes, train on this share of the rows, those with the largest errors")
            .or_else(|_| "1".into())
            .stored(|spec, _| spec.training.focus.map(exact)) => rate;
    }
    validation: ValidationRule {
        row(SPLIT, "validation-fraction", Number("SHARE"), "Rank networks on this share of the rows")
            .or_else(|_| "0.2, or 5 folds below 10,000 rows".into())
            .stored(|spec, _| if let ValidationRule::Fraction(it) = spec.split.validation { Some(exact(it)) } else { None })
            => |it| rate(it).map(ValidationRule::Fraction);
        row(SPLIT, "folds", Count("K"), "Rank networks by cross-validation in this many folds")
            .stored(|spec, _| if let ValidationRule::Folds(it) = spec.split.validation { text(Some(it)) } else { None })
            => |it| whole(it).map(ValidationRule::Folds);
        row(SPLIT, "validation", File, "Rank networks on the samples of this file")
            .stored(|_, hashes| text(hashes.validation)) => |it| Ok(ValidationRule::Given(HeldOut::File(it.into())));
    }
    calibration_fraction: f64 {
        row(SPLIT, "calibration-fraction", Number("SHARE"), "Set this share of the rows aside for --confidence or --coverage")
            .or_else(|recipe| exact(recipe.calibration_fraction))
            .stored(|spec, _| spec.split.calibration_fraction.map(exact)) => rate;
    }
    test: TestRule {
        row(SPLIT, "test-fraction", Number("SHARE"), "Set this share of the rows aside as a test set").common()
            .or_else(|_| "0".into())
            .stored(|spec, _| if let TestRule::Fraction(it) = spec.split.test { Some(exact(it)) } else { None })
            => |it| rate(it).map(TestRule::share);
        row(SPLIT, "test", File, "Use the samples of this file as a test set")
            .stored(|_, hashes| text(hashes.test)) => |it| Ok(TestRule::Given(HeldOut::File(it.into())));
    }
    split: SplitOrder {
        row(SPLIT, "split", ValueKind::word::<SplitOrder>("HOW"), "How the rows are split")
            .or_else(|_| "stratified".into())
            .stored(|spec, _| unless(SplitOrder::Stratified, spec.split.order)) => Named::named;
    }
    time_column: String {
        row(SPLIT, "time-column", Column, "Validate on the latest rows by this column of dates or numbers").common()
            .stored(|spec, _| spec.split.time_column.clone()) => word;
    }
    no_timeline: bool {
        row(SPLIT, "no-timeline", Switch, "Take no date for the time of the rows: follow no trend, and run no backtest")
            .stored(|spec, _| on(spec.recipe.follows_time && !spec.split.finds_timeline)) => switch;
    }
    group: String {
        row(SPLIT, "group", Column, "Keep the rows that share a value of this column on one side of the split").common()
            .stored(|spec, _| spec.split.group.clone()) => word;
    }
    group_copies: bool {
        row(SPLIT, "group-copies", Switch, "Keep all rows with the same inputs on one side, even those that repeat by chance")
            .without(&["group"])
            .stored(|spec, _| on(spec.split.groups_copies)) => switch;
    }
    no_auto_group: bool {
        row(SPLIT, "no-auto-group", Switch, "Do not look for copies of rows, or for rows of one person, to keep on one side")
            .stored(|spec, _| on(spec.recipe.groups_automatically && !spec.split.groups_automatically)) => switch;
    }
    split_seed: u64 {
        row(SPLIT, "split-seed", Count("SEED"), "The seed of the split, and of the sample that --max-samples keeps")
            .or_else(|_| "0".into())
            .stored(|spec, _| text(Some(spec.split.seed))) => count;
    }
    max_samples: MaxSamples {
        row(SPLIT, "max-samples", Count("N|all"), "Keep at most this many training rows, subsampling the common class first")
            .or_else(|recipe| format!("{} for scan and shrink, all for train", recipe.scan_rows))
            .stored(|spec, _| text(spec.split.max_samples)) => max_samples;
    }
    block: u32 {
        row(MODES, "block", Count("N"), "Epochs between validations")
            .or_else(|_| "1".into())
            .stored(|spec, _| text((spec.training.block > 1).then_some(spec.training.block))) => positive;
    }
    stop_at: f64 { row(MODES, "stop-at", Number("ERROR"), "Stop when the validation error is this low") => real; }
    patience: u32 { row(MODES, "patience", Count("N"), "Stop after this many blocks without gain") => positive; }
    mode: ModeName {
        row(MODES, "mode", ValueKind::word::<ModeName>("MODE"), "How threads and ranks share the training")
            .or_else(|_| "sync".into())
            .stored(|spec, _| unless(ModeName::Sync, spec.training.mode.name())) => Named::named;
    }
    replicas: usize {
        row(MODES, "replicas", Count("N"), "Copies of each network, with --mode average")
            .or_else(|recipe| recipe.replicas.to_string())
            .stored(|spec, _| if let Mode::Average { replicas, .. } = spec.training.mode { text(Some(replicas)) } else { None })
            => positive;
    }
    sync_every: f64 {
        row(MODES, "sync-every", Number("EPOCHS"), "Epochs between averages, with --mode average")
            .or_else(|recipe| exact(recipe.sync_every))
            .stored(|spec, _| if let Mode::Average { sync_every: it, .. } = spec.training.mode { Some(exact(it)) } else { None })
            => real;
    }
    staleness: u64 {
        row(MODES, "staleness", Count("STEPS"), "Drop a gradient that is more steps old than this, with --mode server")
            .or_else(|_| "twice the threads".into()) => count;
    }

    architectures: Vec<String> {
        row(SPACE, "architectures", List("LIST"), "The kinds of hidden layer; each candidate draws one")
            .or_else(|recipe| joined(recipe.architectures)) => names;
    }
    embeddings: Vec<Embedding> {
        row(SPACE, "embeddings", List("LIST"), "What numeric columns get beside their value: none, bins or periodic")
            .or_else(|recipe| words(recipe.embeddings)) => |it| each(it, Named::named);
    }
    features: Vec<String> {
        row(SPACE, "features", List("LIST"), "The kinds of generated feature; each candidate draws one")
            .or_else(|recipe| joined(recipe.features)) => names;
    }
    optimizers: Vec<Optimizer> {
        row(SPACE, "optimizers", List("LIST"), "Any of adamw and muon; each candidate draws one")
            .or_else(|recipe| words(recipe.optimizers)) => |it| each(it, Named::named);
    }
    label_transforms: Vec<LabelTransform> {
        row(SPACE, "label-transforms", List("LIST"), "Any of none and log, which suits a skewed label; each candidate draws one")
            .or_else(|recipe| words(recipe.label_transforms)) => |it| each(it, Named::named);
    }
    text_encodings: Vec<TextEncoding> {
        row(SPACE, "text-encodings", List("LIST"), "What networks see of text and of sparse columns; each candidate draws one")
            .or_else(|recipe| words(recipe.text_encodings))
            => |it| each(it, Named::named);
    }
    plain: bool { row(SPACE, "plain", Switch, "Draw only networks that a .bbnet can hold")
            .stored(|spec, _| on(spec.input.is_plain))
            => switch; }
    layers: Span<usize> { row(SPACE, "layers", Range, "Hidden layers").or_else(|it| it.layers.to_string()) => wholes; }
    width: Span<usize> { row(SPACE, "width", Range, "Units in a hidden layer").or_else(|it| it.width.to_string()) => wholes; }
    dims: Dims {
        row(SPACE, "dims", ValueKind::Dims, "One shape: input columns, hidden widths and outputs, such as 57x64x32x1")
            .without(&["layers", "width", "min-dims", "max-dims"]) => str::parse;
    }
    min_dims: Dims {
        row(SPACE, "min-dims", ValueKind::Dims, "The smallest shape, layer by layer")
            .needing("max-dims").without(&["layers", "width"]) => str::parse;
    }
    max_dims: Dims {
        row(SPACE, "max-dims", ValueKind::Dims, "The largest shape")
            .needing("min-dims").without(&["layers", "width"]) => str::parse;
    }
    activations: Vec<Units> {
        row(SPACE, "activations", List("LIST"),
            "Any of relu, swish, tanh, sigmoid, rslog, esig, msig, emsig, bell, linear, and mixed, in which each unit draws its own")
            .or_else(|recipe| joined(recipe.activations)) => |it| each(it, str::parse);
    }
    density: Span<f64> {
        row(SPACE, "density", Range, "The share of each hidden unit's connections that exist").or_else(|_| "1".into()) => reals;
    }
    max_weights: u64 { row(SPACE, "max-weights", Count("N"), "The most weights that a network may have") => count; }
    max_bytes: u64 { row(SHRINK, "max-bytes", Count("N"), "The most bytes of constants that the small model's C export may have") => count; }
bits: Bits { row(SHRINK, "bits", ValueKind::word::<Bits>("BITS"), "The size of the small model's weights").or_else(|_| "32".into()) => Named::named; }
bins: Span<usize> {
        row(SPACE, "bins", Range, "Bins or waves in the embedding of each numeric column, up to 64")
            .or_else(|recipe| recipe.bins.to_string()) => wholes;
    }
    learning_rate: Span<f64> {
        row(SPACE, "learning-rate", Range, "The learning rate").or_else(|it| it.learning_rate.to_string()) => reals;
    }
    weight_decay: Span<f64> {
        row(SPACE, "weight-decay", Range, "The weight decay").or_else(|it| it.weight_decay.to_string()) => reals;
    }
    lasso: Span<f64> {
        row(SPACE, "lasso", Range, "The L1 penalty on the first layer's weights, which drives those of useless inputs towards 0")
            .or_else(|recipe| recipe.lasso.to_string()) => reals;
    }

    candidates: u64 {
        row(SCAN, "candidates", Count("N"), "How many networks to try, such as 500 or 10k").common()
            .or_else(|recipe| recipe.candidates.to_string()) => positive;
    }
    seed: u64 {
        row(SCAN, "seed", Count("SEED"), "The first candidate's seed, which decides the others").or_else(|_| "0".into()) => count;
    }
    seeds: Vec<Span<u64>> {
        row(SCAN, "seeds", List("LIST"), "Try exactly these seeds; 1..50 is a range")
            .without(&["seed", "candidates"]) => |it| each(it, wholes);
    }
    rounds: u32 {
        row(SCAN, "rounds", Count("N"), "Rounds of successive halving; 1 trains every candidate fully")
            .or_else(|_| "up to 4, from 3 epochs".into()) => positive;
    }
    keep: usize { row(SCAN, "keep", Count("N"), "Rows in the ranking").or_else(|_| Search::KEEP.to_string()) => positive; }
    ensemble: usize {
        row(SCAN, "ensemble", Count("K"), "The most rows of the ranking that the model averages")
            .or_else(|recipe| format!("{}, or 1 with --max-weights", recipe.scan_ensemble)) => positive;
    }
    trees: u32 {
        row(SCAN, "trees", Count("N"), "The most boosted trees to average with an ensemble, in each fold; 0 for none")
            .or_else(|recipe| format!("{}, or 0 if a flag shapes the networks", recipe.trees)) => whole;
    }
    time: Duration {
        row(SCAN, "time", Number("TIME"), "Start brackets of 100 candidates for this long, such as 90s or 10m, and finish them")
            => duration;
    }
    shard: Shard {
        row(SCAN, "shard", Text("I/N"), "Run part I of N, for a job array; `seedscan merge` joins the parts") => str::parse;
    }
    rank: u64 {
        row(START, "rank", Count("R"), "The first row of the ranking to train").or_else(|_| "1".into()) => positive;
    }

    copy: Vec<String> {
        row(OUTPUT, "copy", Columns, "Put these columns of the samples before the scores; 3..7 is a range") => |it| Ok(list(it));
    }
    raw: bool { row(OUTPUT, "raw", Switch, "Write log-odds, which do not saturate as probabilities do") => switch; }
    reasons: usize {
        row(OUTPUT, "reasons", Count("K"), "Add the K columns that moved each prediction most, with their Shapley values") => positive;
    }
    adverse: bool {
        row(OUTPUT, "adverse", Switch, "Give only reasons that raised the score or the prediction").needing("reasons") => switch;
    }
    by: String {
        row(OUTPUT, "by", Columns, "Print a row for each value of these columns together, or each band of numbers or dates") => word;
    }

    ; input {
        label {
            row(INPUT, "label", Column, "The column to predict, by name or number from 1").common()
                .or_else(|_| "the column named label, class, target, outcome or y, else the last".into())
                => |it| word(it).map(Some);
        }
        positive {
            row(INPUT, "positive", List("VALUES"), "The labels of the positive class").common()
                .or_else(|_| "true or yes, the larger number, else the rarer label".into()) => items;
        }
        inputs { row(INPUT, "inputs", Columns, "Use exactly these columns as inputs; 3..7 is a range") => items; }
        ignore { row(INPUT, "ignore", Columns, "Leave these columns out").common() => items; }
        categorical { row(INPUT, "categorical", Columns, "Read these columns as categories, even if they hold numbers") => items; }
        text {
            row(INPUT, "text", Columns, "Read these columns as text, whose words count, whatever they look like") => items;
        }
        date_format {
            row(INPUT, "date-format", Text("ORDER"), "The order of dates such as 1/3/24: dmy, mdy, ymd, or a pattern such as %d/%m/%y")
                .or_else(|_| "by the other cells".into()) => |it| it.parse().map(Some);
        }
        weight { row(INPUT, "weight", Column, "The column of sample weights, for the loss and the metrics") => |it| word(it).map(Some); }
        missing {
            row(INPUT, "missing", List("VALUES"), "The cells that count as missing, besides empty ones")
                .or_else(|_| "NA, NaN, ?, null, #N/A and the like".into()) => |it| Ok(Some(list(it)));
        }
        allows_mismatch {
            row(INPUT, "allow-mismatch", Switch, "Go on with a changed unit, shifted columns, or a blank input that the model needs")
                => switch;
        }
        delimiter {
            row(INPUT, "delimiter", Text("NAME"), "What separates cells: comma, tab, semicolon, pipe, space or one character")
                .or_else(|_| "detected".into()) => |it| it.parse().map(Some);
        }
        decimal {
            row(INPUT, "decimal", Text("MARK"), "The decimal mark, point or comma; the other may separate thousands")
                .or_else(|_| "detected".into()) => |it| it.parse().map(Some);
        }
        skip_lines {
            row(INPUT, "skip-lines", Text("LIST"), "Skip these lines of each file, counted from 1; 3..7 is a range") => str::parse;
        }
        header {
            row(INPUT, "header", Switch, "The first row names the columns").or_else(|_| "detected".into()) => |it| switch(it).map(Some);
            row(INPUT, "no-header", Switch, "The first row is a sample") => |it| switch(it).map(|it| Some(!it));
        }
        encoding {
            row(INPUT, "encoding", Text("NAME"), "The character set, such as windows-1252")
                .or_else(|_| "UTF-8, or what a byte-order mark says".into()) => |it| it.parse().map(Some);
        }
    }
}
