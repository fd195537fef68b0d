//! The native commands that do what a `train.sh` command line asks.

use std::path::{Path, PathBuf};

use super::{flags, keys::Key, line::Line, settings::Settings, target};
use crate::{
    Error, Result,
    files::{NOWHERE, plain_name},
};

/// BBTools' own 1,024 batches for each scanned seed come to about this.
const LONGEST_USUAL_SCAN: u64 = 81;
/// `train.sh` lines ask for far more epochs than Adam needs, so a run ends once this many bring no gain.
const PATIENCE: u64 = 100;

#[derive(Default)]
pub struct Translation {
    pub lines: Vec<Line>,
    pub reads: Vec<PathBuf>,
    pub writes: Vec<PathBuf>,
    pub overwrites: bool,
    pub warnings: Vec<String>,
}

struct Files {
    samples: Vec<String>,
    validation: Option<String>,
    net: Option<String>,
    exports: Vec<String>,
}

impl Files {
    fn take(settings: &mut Settings, evaluates: bool) -> Result<Self> {
        let mut file = |key| settings.take(key).map(|setting| setting.text().map(str::to_owned)).transpose();
        let mut samples = file(Key::In)?;
        let mut validation = None;
        match (evaluates, &samples) {
            (false, _) => validation = file(Key::Validate)?,
            (true, None) => samples = file(Key::Validate)?,
            (true, Some(_)) => {}
        }
        let samples = samples.ok_or_else(|| Error::usage("there are no samples").cure("Give in=FILE."))?;
        let samples = samples.split(',').filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let mut exports: Vec<String> = [file(Key::Out)?, file(Key::OutBest)?].into_iter().flatten().collect();
        exports.dedup();
        Ok(Self { samples, validation, net: file(Key::Net)?, exports })
    }
}

impl Translation {
    pub fn new(mut settings: Settings) -> Result<Self> {
        let evaluates = evaluates(&mut settings)?;
        let files = Files::take(&mut settings, evaluates)?;
        let mut translation = Self {
            reads: files.samples.iter().chain(&files.validation).chain(&files.net).map(PathBuf::from).collect(),
            writes: files.exports.iter().map(PathBuf::from).collect(),
            overwrites: settings.is_on(Key::Overwrite)?,
            ..Self::default()
        };
        let (model, unused) = match (evaluates, &files.net) {
            (true, None) => return Err(Error::usage("there is no network to evaluate").cure("Give net=FILE.")),
            (true, Some(net)) => (translation.evaluate(&mut settings, &files, net)?, "evaluating has no use for it"),
            (false, _) => (translation.train(&mut settings, &files)?, "the other settings leave no use for it"),
        };
        let tags = if files.exports.is_empty() { Line::default() } else { flags::tags(&mut settings)? };
        let export = |out| Line::new("export", [&model]).flag("--output", out).flag("--format", "bbnet").and(&tags);
        translation.lines.extend(files.exports.iter().map(export));

        let threads = flags::threads(&mut settings)?;
        translation.lines = translation.lines.into_iter().map(|line| line.flags("--threads", threads)).collect();
        translation.warnings.extend(settings.into_dropped(unused));
        Ok(translation)
    }

    /// The name of a file that one command leaves for the next, beside the first export.
    fn keep(&mut self, files: &Files, extension: &str) -> Option<String> {
        let export = plain_name(Path::new(files.exports.first()?));
        let name = format!("{}.seedscan.{extension}", export.to_string_lossy().trim_end_matches(".bbnet"));
        self.writes.push(name.clone().into());
        Some(name)
    }

    /// Gives the name of the model to export.
    fn evaluate(&mut self, settings: &mut Settings, files: &Files, net: &String) -> Result<String> {
        let start = |command| Line::new(command, [net].into_iter().chain(&files.samples)).flag("--rates", "all");
        let Some(target) = target::flag(settings)? else {
            self.lines.push(start("evaluate"));
            return Ok(net.clone());
        };
        let model = self.keep(files, "json").unwrap_or(NOWHERE.to_owned());
        self.lines.push(start("calibrate").and(&target).flag("--model", &model));
        Ok(model)
    }

    /// Gives the name of the model to export.
    fn train(&mut self, settings: &mut Settings, files: &Files) -> Result<String> {
        let validation = flags::validation(settings, files.validation.as_ref())?
            .and(&target::flag(settings)?.unwrap_or_default())
            .flag("--rates", "all");
        let start = |command| Line::new(command, &files.samples).and(&validation);
        let candidates = if files.net.is_some() { 1 } else { candidates(settings)? };
        let scan_batches = if candidates > 1 { settings.count(Key::ScanBatches)? } else { None };
        let batches = settings.count(Key::Batches)?;
        let [scan_epochs, epochs] = flags::epochs(settings, [scan_batches, batches])?;
        let mut rows = settings.count(Key::Lines)?.map(|rows| rows.to_string());
        if files.exports.is_empty() {
            self.warnings.push("no network is saved without out= or outb=".to_owned());
        }

        let source = match &files.net {
            Some(net) => Line::default().flag("--init", net),
            None if candidates == 1 => flags::space(settings)?.flags("--seed", flags::seed(settings)?),
            None => {
                let scan_rows = settings.count(Key::ScanSamples)?.map(|rows| rows.to_string());
                let ranking = self.keep(files, "csv");
                let scan = (start("scan").and(&flags::space(settings)?))
                    .flags("--seed", flags::seed(settings)?)
                    .flag("--candidates", candidates)
                    .flags("--epochs", scan_epochs.or(epochs.filter(|&epochs| epochs < LONGEST_USUAL_SCAN)))
                    .flags("--max-samples", scan_rows.as_ref().or(rows.as_ref()));
                self.lines.push(scan.flags("--output", &ranking));
                let Some(ranking) = ranking else { return Ok(NOWHERE.to_owned()) };
                rows = rows.or(scan_rows.map(|_| "all".to_owned()));
                Line::default().flag("--from", ranking)
            }
        };
        let model = self.keep(files, "json").unwrap_or(NOWHERE.to_owned());
        let train = (start("train").and(&source))
            .flags("--epochs", epochs)
            .flags("--patience", epochs.filter(|&epochs| epochs > PATIENCE).map(|_| PATIENCE))
            .flags("--max-samples", rows);
        self.lines.push(train.flag("--model", &model));
        Ok(model)
    }
}

/// `train=f` is `evaluate`, and the last of the two counts.
fn evaluates(settings: &mut Settings) -> Result<bool> {
    let last = settings.take_each(|key| matches!(key, Key::Evaluate | Key::Train)).pop();
    last.map_or(Ok(false), |setting| Ok(setting.is_on()? == (setting.key == Key::Evaluate)))
}

/// BBTools trains `nets × cycles` networks in full, and a scan's last round does that for its best.
fn candidates(settings: &mut Settings) -> Result<u64> {
    let mut count = |key| settings.count(key).map(|count| count.unwrap_or(1).max(1));
    let trained = count(Key::Nets)?.saturating_mul(count(Key::Cycles)?);
    let scanned = match settings.count(Key::Scan)? {
        Some(seeds) => seeds,
        None => settings.take(Key::ScanMultiple).map_or(Ok(0.0), |it| Ok(it.number()? * trained as f64))? as u64,
    };
    Ok(scanned.max(trained))
}
