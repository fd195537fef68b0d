//! Sets and intervals that hold the truth for a share of new rows: split conformal prediction.

use super::binomial;
use crate::{
    Error, Result,
    spec::Objective,
    text::{count, counted},
};

/// Products such as 10 × 0.9 can land a few bits above a whole number.
const ROUNDING: f64 = 1e-9;

/// Which of `rows` calibration scores, from 1 and from the smallest, is the threshold. `None` without a coverage.
pub fn rank(objective: Objective, rows: u64) -> Result<Option<u64>> {
    let Some(coverage) = objective.coverage else { return Ok(None) };
    let rank = match objective.confidence {
        Some(confidence) => binomial::allowed_events(rows, 1.0 - coverage, confidence).map(|misses| rows - misses),
        None => Some((((rows + 1) as f64 * coverage - ROUNDING).ceil() as u64).max(1))
            .filter(|&rank| rank <= rows)
            .ok_or((coverage / (1.0 - coverage) - ROUNDING).ceil() as u64),
    };
    rank.map(Some).map_err(|needed| {
        let needed = counted(needed.max(1), "calibration row");
        Error::failure(format!("{objective} needs at least {needed}, and there are {}", count(rows)))
            .cure("Calibrate on more rows (a larger --calibration-fraction, or a larger file), or ask for less.")
    })
}

/// The largest score that a set or an interval takes in. A row's score is infinite if none could hold its truth, for
/// the reason in `beyond`.
pub fn threshold(objective: Objective, mut scores: Vec<f64>, beyond: &str) -> Result<Option<f64>> {
    let Some(rank) = rank(objective, scores.len() as u64)? else { return Ok(None) };
    let threshold = *scores.select_nth_unstable_by(rank as usize - 1, f64::total_cmp).1;
    if threshold.is_finite() {
        return Ok(Some(threshold));
    }
    let lost = counted(scores.iter().filter(|score| !score.is_finite()).count(), "calibration row");
    Err(Error::failure(format!("{objective} cannot hold, because of {lost} {beyond}"))
        .cure("Train on such rows too, or ask for less."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covering(coverage: f64, confidence: Option<f64>) -> Objective {
        Objective { coverage: Some(coverage), confidence, ..Objective::default() }
    }

    #[test]
    fn the_threshold_is_the_order_statistic() {
        assert_eq!(rank(covering(0.9, None), 9).unwrap(), Some(9));
        assert_eq!(rank(covering(0.9, None), 500).unwrap(), Some(451));
        assert_eq!(rank(covering(0.95, Some(0.95)), 1000).unwrap(), Some(1000 - 38));
        let scores = (1..=19).rev().map(f64::from).collect();
        assert_eq!(threshold(covering(0.8, None), scores, "").unwrap(), Some(16.0));
    }

    #[test]
    fn too_few_rows_are_refused_with_the_number() {
        for (objective, needed) in
            [(covering(0.9, None), 9), (covering(0.99, None), 99), (covering(0.95, Some(0.95)), 59)]
        {
            assert!(rank(objective, needed).is_ok());
            let message = rank(objective, needed - 1).unwrap_err().to_string();
            assert!(message.contains(&format!("at least {needed} calibration rows")), "{message}");
        }
    }
}
