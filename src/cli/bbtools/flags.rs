//! Groups of settings as groups of native flags.

use super::{
    activations,
    keys::{HELD_OUT, Key},
    line::Line,
    settings::{Setting, Settings},
};
use crate::{Result, api::check_bbnet_tag, spec::values, text::significant};

const USUAL_VALIDATION_FRACTION: f64 = 0.1;
const USUAL_BATCH_FRACTION: f64 = 0.08;

pub fn validation(settings: &mut Settings, file: Option<&String>) -> Result<Line> {
    if let Some(file) = file {
        return Ok(Line::default().flag("--validation", file));
    }
    let mut share = USUAL_VALIDATION_FRACTION;
    if let Some(setting) = settings.take(Key::ValidationFraction) {
        match setting.parse(values::rate)? {
            0.0 => settings.drop(&setting, HELD_OUT),
            given => share = given,
        }
    }
    Ok(Line::default().flag("--validation-fraction", share))
}

/// The networks to draw from. Without bins they stay as plain as BBTools' own.
pub fn space(settings: &mut Settings) -> Result<Line> {
    let widths = |setting: Setting| setting.text().map(|widths| widths.replace([',', 'X'], "x"));
    let [low, high] = [Key::MinDims, Key::MaxDims].map(|key| settings.take(key));
    let shape = match (low, high) {
        (Some(low), Some(high)) => Line::default().flag("--min-dims", widths(low)?).flag("--max-dims", widths(high)?),
        (Some(one), None) | (None, Some(one)) => return Err(one.refuse("give both mindims and maxdims")),
        (None, None) => Line::default().flags("--dims", settings.take(Key::Dims).map(widths).transpose()?),
    };
    Ok(shape
        .flags("--density", settings.take(Key::Density).map(|density| density.parse(values::rate)).transpose()?)
        .flags("--max-weights", settings.count(Key::Edges)?.filter(|&edges| edges > 0))
        .flags("--activations", activations::choice(settings)?)
        .flag("--bins", 0)
        .switch("--plain"))
}

pub fn seed(settings: &mut Settings) -> Result<Option<u64>> {
    match settings.take(Key::Seed) {
        Some(random) if random.is_negative() => {
            settings.drop(&random, "every run can be repeated, so the seed is 0 unless another is given");
            Ok(None)
        }
        seed => seed.map(|seed| seed.parse(values::count)).transpose(),
    }
}

pub fn threads(settings: &mut Settings) -> Result<Option<u64>> {
    let threads = settings.take_unless_negative(Key::Threads).filter(|threads| threads.value() != Some("auto"));
    threads.map(|threads| threads.parse(values::count)).transpose()
}

/// Each of these counts of batches as epochs. A batch is taken to cover the share `fpb` of the training rows.
pub fn epochs<const N: usize>(settings: &mut Settings, batches: [Option<u64>; N]) -> Result<[Option<u64>; N]> {
    let share = batches.iter().any(Option::is_some).then(|| settings.take(Key::BatchFraction)).flatten();
    let share = share.map_or(Ok(USUAL_BATCH_FRACTION), |share| share.parse(values::rate))?;
    Ok(batches.map(|batches| batches.map(|batches| significant(batches as f64 * share, 12).ceil().max(1.0) as u64)))
}

pub fn tags(settings: &mut Settings) -> Result<Line> {
    settings.take_each(|key| key == Key::Tag).iter().try_fold(Line::default(), |line, tag| {
        let (key, value) = (tag.tag_key(), tag.text()?);
        // Otherwise the export would refuse it only after the training.
        check_bbnet_tag(key, value)?;
        Ok(line.flag("--tag", format!("{key}={value}")))
    })
}
