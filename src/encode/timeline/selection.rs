//! Choosing how to smooth and continue some series, by forecasts from many origins inside them.

use super::kalman::{DIFFUSE, Observation, Smoothing};
use crate::encode::Later;

pub const LEVEL_VARIANCES: [f64; 7] = [0.0, 1e-3, 1e-2, 0.1, 0.5, 3.0, 30.0];
/// The variances of the first slope and of its change. Each must beat those before it by its margin.
const SLOPES: [([f64; 2], f64); 7] = [
    ([0.0, 0.0], 1.0),
    ([3.0, 0.0], 0.97),
    ([100.0, 0.0], 0.97),
    ([DIFFUSE, 0.0], 0.97),
    ([DIFFUSE, 1e2], 0.8),
    ([DIFFUSE, 1e4], 0.8),
    ([DIFFUSE, 1e6], 0.8),
];
const DAMPINGS: [f64; 2] = [1.0, 8.0];
/// The first origin, as a share of the span.
const FIRST_ORIGIN: f64 = 0.35;
const MOST_ORIGINS: usize = 32;
const MOST_HORIZONS: usize = 12;
/// A forecast weighs less beyond this share of the horizon, since far ones overlap and a few events decide them all.
const NEAR: f64 = 0.15;
const FEWEST_FORECASTS: usize = 6;

/// Errors are mean squares.
#[derive(Clone, Copy)]
pub struct Choice {
    pub smoothing: Smoothing,
    pub error: f64,
    /// That of a level which never changes.
    pub constant_error: f64,
    /// The mean size of the observations that were forecast.
    pub size: f64,
    /// The part of the error that comes with the horizon, at [`Later::HORIZON`].
    pub drift: f64,
}

/// A forecast of one period from an earlier one.
struct Forecast {
    horizon: f64,
    /// The observation less the level at the origin.
    change: f64,
    slope: f64,
    /// How much of the slope is left to add by then.
    reach: f64,
    weight: f64,
}

/// How the variance of a forecast grows with a `horizon` in spans: half as a random walk's, and half as a wrong slope's.
pub fn growth(horizon: f64) -> f64 {
    let share = horizon / Later::HORIZON;
    (share + share * share) / 2.0
}

fn forecasts(smoothing: Smoothing, all: &[&[Observation]], size: impl Fn(f64) -> f64) -> Vec<Forecast> {
    let mut forecasts = Vec::new();
    for series in all {
        let (steps, last) = (smoothing.filter(series), series.len() - 1);
        let (first, furthest) = ((FIRST_ORIGIN * last as f64) as usize, (Later::HORIZON * last as f64).ceil() as usize);
        // A series that starts late needs some history of its own.
        let start = series.iter().position(|it| it.weight > 0.0).map_or(last, |start| first.max(start + 2));
        for origin in (start..last).rev().step_by((last - first).div_ceil(MOST_ORIGINS)) {
            let ([level, slope], later) = (steps[origin].filtered, (1..=furthest.min(last - origin)));
            forecasts.extend(
                later
                    .step_by(furthest.div_ceil(MOST_HORIZONS))
                    .filter(|ahead| series[origin + ahead].weight > 0.0)
                    .map(|ahead| {
                        let Observation { value, weight } = series[origin + ahead];
                        Forecast {
                            horizon: ahead as f64 / last as f64,
                            change: value - level,
                            slope,
                            reach: 0.0,
                            weight: weight * size(value) / (ahead as f64 + NEAR * furthest as f64),
                        }
                    }),
            );
        }
    }
    forecasts
}

fn with_reaches(smoothing: Smoothing, forecasts: &mut [Forecast]) -> &[Forecast] {
    forecasts.iter_mut().for_each(|it| it.reach = smoothing.damped(it.horizon));
    forecasts
}

fn mean(forecasts: &[Forecast], term: impl Fn(&Forecast) -> f64) -> f64 {
    forecasts.iter().map(|it| it.weight * term(it)).sum::<f64>() / forecasts.iter().map(|it| it.weight).sum::<f64>()
}

fn squared_error(smoothing: Smoothing, it: &Forecast) -> f64 {
    let miss = it.change - smoothing.share * it.slope * it.reach;
    miss * miss
}

/// `size` weighs an error by its observation. `None` if the series are too short.
pub fn choose(all: &[&[Observation]], size: impl Fn(f64) -> f64 + Copy) -> Option<Choice> {
    let constant = Some(forecasts(Smoothing::CONSTANT, all, size)).filter(|it| it.len() >= FEWEST_FORECASTS)?;
    let constant_error = mean(&constant, |it| it.change * it.change);
    let (mut smoothing, mut error, mut least) = (Smoothing::CONSTANT, constant_error, constant_error);
    for (([first_slope, slope], margin), level) in
        SLOPES.into_iter().flat_map(|it| LEVEL_VARIANCES.map(|level| (it, level)))
    {
        let held = Smoothing { level, slope, first_slope, ..Smoothing::CONSTANT };
        let mut forecasts = forecasts(held, all, size);
        for damped in DAMPINGS.map(|damping| Smoothing { damping, ..held }) {
            let forecasts = with_reaches(damped, &mut forecasts);
            let lead = |it: &Forecast| it.slope * it.reach;
            let share = mean(forecasts, |it| lead(it) * it.change) / mean(forecasts, |it| lead(it) * lead(it));
            let tried = Smoothing { share: if share > 0.0 { share.min(1.0) } else { 0.0 }, ..damped };
            let own = mean(forecasts, |it| squared_error(tried, it));
            if own / margin < least && (tried.share > 0.0 || first_slope == 0.0) {
                (smoothing, error, least) = (tried, own, own / margin);
            }
        }
    }
    let total = |forecasts: &[Forecast]| forecasts.iter().map(|it| it.weight).sum::<f64>();
    let size = total(&constant) / total(&forecasts(Smoothing::CONSTANT, all, |_| 1.0));
    Some(Choice { smoothing, error, constant_error, size, drift: drift(smoothing, all) })
}

/// A few long horizons say little, so it is no less than what the level's own steps add up to.
fn drift(smoothing: Smoothing, all: &[&[Observation]]) -> f64 {
    let mut forecasts = forecasts(smoothing, all, |_| 1.0);
    let forecasts = with_reaches(smoothing, &mut forecasts);
    let (error, usual) = (|it: &Forecast| squared_error(smoothing, it), mean(forecasts, |it| growth(it.horizon)));
    let apart = |it: &Forecast| growth(it.horizon) - usual;
    let seen = mean(forecasts, |it| apart(it) * error(it)) / mean(forecasts, |it| apart(it) * apart(it));
    let steps = all.iter().flat_map(|series| smoothing.filter(series)).filter(|it| it.variance.is_finite());
    let (count, sum) =
        steps.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it.innovation * it.innovation / it.variance));
    let implied = sum / count * smoothing.level * Later::HORIZON * (all[0].len() - 1) as f64;
    implied.max(implied.midpoint(seen)).sqrt()
}
