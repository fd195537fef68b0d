//! Fitting a [`Trend`]: the table's own curve, and then those of the categories whose values drift apart.

use super::{
    adjustment::Adjustment,
    kalman::{Observation, Smoothing},
    season::Season,
    selection::{self, Choice},
};
use crate::{
    encode::{Trend, derived::trend::Curves},
    schema::FEWEST_SHARERS,
};

const MOST_SERIES_COLUMNS: usize = 2;
const MOST_SERIES_KNOTS: usize = 48;
const MOST_LEVELS: usize = 40_000;
const ROWS_PER_KNOT: usize = 2;
const FEWEST_KNOTS: usize = 6;
/// The series that choose a smoothing for all.
const MOST_TRIED_SERIES: usize = 60;
/// A curve must take this share off the error of a constant level, and this share off that of a whole prediction.
const LEAST_GAIN: [f64; 2] = [0.1, 0.005];

pub struct Fitted {
    pub trend: Trend,
    /// The categories that name its series.
    pub series: Vec<usize>,
    /// Whether it forecasts better than a constant level does.
    pub is_useful: bool,
    /// Of a forecast of one row, as a share of the label's variance.
    pub error: f64,
}

/// Everything is chosen afresh, unless it is as in an `earlier` trend with its series. Dates span so many `years`, if
/// they can show a season.
pub fn fit(mut rows: Adjustment, years: Option<f64>, earlier: Option<(&Trend, &[usize])>) -> Fitted {
    let (periods, is_factor) = (rows.periods(), rows.is_factor);
    let observed = rows.observations(rows.period_of_rows(periods), periods);
    let season = |years: f64| {
        let count = periods.min((years * Season::PERIODS_A_YEAR) as usize + 2);
        Season::fit(&rows.observations(rows.period_of_rows(count), count), years, earlier.map(|(it, _)| it.harmonics))
    };
    let (season, period_years) = (years.map(season).unwrap_or_default(), years.unwrap_or(0.0) / (periods - 1) as f64);
    let mut adjusted = observed.clone();
    adjusted.iter_mut().enumerate().for_each(|(period, it)| it.value -= season.at(period as f64 * period_years));

    // A factor's errors count in the label's units, as they will in its RMSE.
    let size = move |level: f64| if is_factor { libm::exp(2.0 * level) } else { 1.0 };
    let scale = rows.scale;
    let pays = |it: &Choice, error: f64| {
        let gain = it.constant_error - it.error;
        gain > LEAST_GAIN[0] * it.constant_error && gain * it.size * scale > LEAST_GAIN[1] * error
    };
    let choice = if earlier.is_none() { selection::choose(&[&adjusted], size) } else { None };
    let useful = choice.filter(|it| pays(it, rows.error));
    let smoothing =
        earlier.map(|(it, _)| it.curves[0].smoothing).or(useful.map(|it| it.smoothing)).unwrap_or(Smoothing::CONSTANT);
    let mut forecast_error = choice.map_or(0.0, |it| it.error * it.size * scale);
    let mut fitted = Fitted {
        trend: Trend {
            is_factor,
            times: rows.times,
            curves: vec![curves(smoothing, &adjusted, periods)],
            harmonics: season.harmonics(),
            drift: earlier.map(|(it, _)| it.drift).or(useful.map(|it| it.drift)).unwrap_or(0.0),
        },
        series: Vec::new(),
        is_useful: useful.is_some(),
        error: rows.error + forecast_error,
    };

    rows.absorb(Vec::from_iter(rows.period_of_rows(periods).map(|period| observed[period].value)).into_iter());
    for place in 0..earlier.map_or(MOST_SERIES_COLUMNS, |(_, series)| series.len()) {
        let panels = rows
            .categories()
            .filter(|(input, ..)| !fitted.series.contains(input))
            .filter(|(input, ..)| earlier.is_none_or(|(_, series)| series[place] == *input))
            .map(|it| Panel::of(&rows, periods, it));
        let chosen = match earlier {
            Some((trend, _)) => { panels }.next().map(|it| (it, trend.curves[place + 1].smoothing)),
            None => {
                let tried = panels.filter_map(|panel| Some((panel.choice().filter(|it| pays(it, rows.error))?, panel)));
                tried
                    .max_by(|(a, _), (b, _)| (a.constant_error - a.error).total_cmp(&(b.constant_error - b.error)))
                    .map(|(choice, panel)| {
                        fitted.trend.drift = libm::hypot(fitted.trend.drift, choice.drift);
                        forecast_error += choice.error * scale;
                        (panel, choice.smoothing)
                    })
            }
        };
        let Some((panel, smoothing)) = chosen else { break };
        let mut curves = curves(smoothing, &panel.observed, panel.knots);
        let levels =
            panel.codes.iter().zip(&rows.cells).map(|(&code, &cell)| curves.at(code as f32, rows.times.position(cell)));
        rows.absorb(Vec::from_iter(levels).into_iter());
        fitted.error = rows.unfitted() + forecast_error;
        // A network then need not learn each series' usual level.
        curves
            .levels
            .iter_mut()
            .enumerate()
            .for_each(|(place, level)| *level += panel.usual[place / panel.knots] as f32);
        // The curve of a series of a few rows would give their labels away.
        let mut sizes = vec![0; panel.usual.len()];
        panel.codes.iter().for_each(|&code| sizes[code] += 1);
        curves.forget(&|code| sizes[code as usize] >= FEWEST_SHARERS);
        fitted.trend.curves.push(curves);
        fitted.series.push(panel.input);
        fitted.is_useful = true;
    }
    fitted
}

/// `observed` is (series, knots).
fn curves(smoothing: Smoothing, observed: &[Observation], knots: usize) -> Curves {
    let (levels, slopes): (Vec<Vec<f64>>, Vec<f64>) =
        observed.chunks(knots).map(|series| smoothing.smooth(series)).unzip();
    let narrowed = |values: Vec<f64>| values.into_iter().map(|it| it as f32).collect();
    Curves { levels: narrowed(levels.concat()), slopes: narrowed(slopes), smoothing }
}

/// What is left of the label for each value of one category, in each period.
struct Panel {
    input: usize,
    knots: usize,
    codes: Vec<usize>,
    usual: Vec<f64>,
    /// (series, knots), with at least one series.
    observed: Vec<Observation>,
}

impl Panel {
    fn of(rows: &Adjustment, periods: usize, (input, codes, usual): (usize, &[usize], Vec<f64>)) -> Self {
        // The last two bins are for rare values and missing ones, which are no series.
        let series = (usual.len() - 2).max(1);
        let knots = periods.min(MOST_SERIES_KNOTS).min(MOST_LEVELS.min(codes.len() / ROWS_PER_KNOT) / series).max(2);
        let bins = codes.iter().zip(rows.period_of_rows(knots)).map(|(code, period)| code * knots + period);
        let mut observed = rows.observations(bins, usual.len() * knots);
        observed.truncate(series * knots);
        Self { input, knots, codes: codes.to_vec(), usual, observed }
    }

    fn choice(&self) -> Option<Choice> {
        let all = self.observed.chunks(self.knots);
        let tried = Vec::from_iter(all.clone().step_by(all.len().div_ceil(MOST_TRIED_SERIES)));
        (self.knots >= FEWEST_KNOTS && all.len() > 1).then(|| selection::choose(&tried, |_| 1.0))?
    }
}
