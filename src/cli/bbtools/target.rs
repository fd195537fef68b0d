//! The operating point that a `train.sh` command line ends up with.

use super::{
    keys::Key,
    line::Line,
    settings::{Setting, Settings},
};
use crate::Result;

const OVERRIDDEN: &str = "another operating point overrides it";
/// Where BBTools cuts once every rule is switched off.
const FIXED_CUTOFF: f64 = 0.5;

/// As a flag, if one is given. A cutoff overrides the rest, among which the last one wins.
pub fn flag(settings: &mut Settings) -> Result<Option<Line>> {
    let rules = settings.take_each(|key| matches!(key, Key::Fpr | Key::Fnr | Key::Crossover));
    if let Some(cutoff) = settings.take(Key::Cutoff) {
        rules.iter().for_each(|rule| settings.drop(rule, OVERRIDDEN));
        return Ok(Some(Line::default().flag("--cutoff", cutoff.number()?)));
    }
    // The rule in force, with the setting that gave it.
    let mut chosen: Option<(Key, f64, Option<&Setting>)> = Some((Key::Crossover, 1.0, None));
    for (place, rule) in rules.iter().enumerate() {
        if rules[place..].iter().any(|later| later.key == rule.key && later.is_null()) {
            continue;
        }
        let in_force = chosen.filter(|&(key, ..)| key == rule.key).map(|(_, value, _)| value);
        match value(rule, in_force)? {
            Some(value) => {
                if let Some((_, _, Some(earlier))) = chosen.replace((rule.key, value, Some(rule)))
                    && earlier.key != rule.key
                {
                    settings.drop(earlier, OVERRIDDEN);
                }
            }
            None if in_force.is_some() => chosen = None,
            None => {}
        }
    }
    let (flag, value) = match chosen {
        None => ("--cutoff", FIXED_CUTOFF),
        Some((.., None)) => return Ok(None),
        Some((Key::Fpr, rate, _)) => ("--fpr", rate),
        Some((Key::Fnr, rate, _)) => ("--fnr", rate),
        Some((_, ratio, _)) => ("--crossover", ratio),
    };
    Ok(Some(Line::default().flag(flag, value)))
}

/// `None` switches the rule off. A crossover that is only switched on keeps its ratio.
fn value(rule: &Setting, in_force: Option<f64>) -> Result<Option<f64>> {
    Ok(match rule.key {
        Key::Crossover if rule.value().is_none_or(|value| value.starts_with(char::is_alphabetic)) => {
            rule.is_on()?.then_some(in_force.unwrap_or(1.0))
        }
        Key::Crossover => Some(rule.number()?).filter(|&ratio| ratio > 0.0),
        _ => Some(rule.number()?).filter(|&rate| rate >= 0.0),
    })
}
