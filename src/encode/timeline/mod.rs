//! The columns of a table's timeline, by which one model suits both the days that it has seen and later ones.

mod adjustment;
mod kalman;
mod level;
mod season;
mod selection;
mod special_days;

use adjustment::Adjustment;
pub use kalman::Smoothing;
use ndarray::Array2;
pub use selection::growth;

use super::{
    Derived, Encoder, Encoding, LabelledRows, Later, Rule, Trend,
    columns::date::YEAR_DAYS,
    derived::{
        cycle::{Cycle, days},
        holidays::Holidays,
    },
};
use crate::{
    math::random::{Purpose, Stream},
    schema::ColumnKind,
    spec::SplitOrder,
    task::{Level, Task},
};

/// Within fewer years than this, a season is kept only if the label shows one beside its trend.
const SURE_YEARS: f64 = 2.0;
const ERA_YEARS: f64 = 3.0;
/// Growth by a factor is the riskier to follow, so it must fit this much better.
const FACTOR_DOUBT: f64 = 1.05;
/// The share of the training rows that are shown as later ones, in a random split and in one by time.
const LATER_SHARES: [f64; 2] = [0.2, 0.5];

impl Encoder {
    /// The input that is its timeline, with the times that trained it.
    pub fn timeline(&self) -> Option<(usize, Later)> {
        self.derived
            .iter()
            .find_map(|it| if let Rule::Later(times) = it.rule { Some((it.inputs[0], times)) } else { None })
    }

    /// With its column.
    pub fn trend(&self) -> Option<(usize, &Trend)> {
        (self.inputs()..)
            .zip(&self.derived)
            .find_map(|(column, it)| if let Rule::Trend(trend) = &it.rule { Some((column, trend)) } else { None })
    }

    pub fn level(&self) -> Option<Level> {
        self.trend().map(|(column, trend)| Level { column, is_factor: trend.is_factor })
    }

    /// The column of the timeline's cycle with this period.
    fn cycle(&self, time: usize, period: Option<f64>) -> Option<(usize, Cycle)> {
        let cycle = |it: &Derived| {
            if let Rule::Cycle(cycle) = it.rule {
                (it.inputs == [time] && cycle.period == period).then_some(cycle)
            } else {
                None
            }
        };
        (self.inputs()..).zip(&self.derived).find_map(|(column, it)| Some((column, cycle(it)?)))
    }

    pub fn has_season(&self) -> bool {
        self.timeline().is_some_and(|(time, _)| self.cycle(time, Some(YEAR_DAYS)).is_some())
    }

    /// The years that the timeline spans, if it has a season.
    fn years(&self, time: usize, times: Later) -> Option<f64> {
        self.cycle(time, Some(YEAR_DAYS)).map(|_| (days(times.last) - days(times.first)) / YEAR_DAYS)
    }

    /// Adds the columns of the samples' timeline, if they have one.
    pub fn add_timeline(&mut self, training: LabelledRows<'_>) {
        let Some(time) = training.dataset.timeline else { return };
        let links = match training.task {
            Task::Regression(task) if task.loss.is_logarithmic() => &[true][..],
            Task::Regression(task) if task.suits_logarithms() => &[true, false],
            _ => &[false],
        };
        let fit = |&is_factor: &bool| {
            let rows = Adjustment::new(self, training, time, is_factor)?;
            let years = self.years(time, rows.times);
            Some((level::fit(rows, years, None), years))
        };
        let cost = |it: &level::Fitted| it.error * if it.trend.is_factor { FACTOR_DOUBT } else { 1.0 };
        let Some((fitted, years)) = links.iter().filter_map(fit).min_by(|a, b| cost(&a.0).total_cmp(&cost(&b.0)))
        else {
            return;
        };
        let (times, is_factor) = (fitted.trend.times, fitted.trend.is_factor);
        // A number's trend takes what is no season, but classes would mistake a trend for one.
        let has_no_season = !matches!(training.task, Task::Regression(_))
            && years.is_some_and(|years| years < SURE_YEARS)
            && fitted.trend.harmonics == 0;
        if let Some((column, _)) = self.cycle(time, Some(YEAR_DAYS)).filter(|_| has_no_season) {
            self.derived.remove(column - self.inputs());
            self.columns.remove(column);
        }
        if let ColumnKind::Date { origin, .. } = training.dataset.schema.inputs[time].kind
            && let Some(rows) = Adjustment::new(self, training, time, is_factor)
            && let Some(holidays) = special_days::find(&rows, origin.div_euclid(86_400))
        {
            self.push(Derived::new(vec![time], Rule::Holidays(holidays)), Encoding::Raw);
        }
        // The trend alone sets a number's level on later days, so the networks lose their fine view of time there. Over
        // some years a coarse one stays, since the effects of other columns change too.
        if let (Task::Regression(_), Some((column, cycle))) = (training.task, self.cycle(time, None)) {
            let place = column - self.inputs();
            self.derived[place].rule = Rule::Cycle(Cycle { ends: true, ..cycle });
            if cycle.high >= ERA_YEARS * YEAR_DAYS {
                self.push(Derived::new(vec![time], Rule::Cycle(cycle)), self.columns[column].with_bins(0));
            }
        }
        self.push(Derived::new(vec![time], Rule::Later(times)), Encoding::Raw);
        // Classes hold their level, since the latest labels may not have matured.
        if fitted.is_useful && matches!(training.task, Task::Regression(_)) {
            self.push(Derived::new([vec![time], fitted.series].concat(), Rule::Trend(fitted.trend)), Encoding::Level);
        }
    }

    /// For a small model, whose network learns the history in place of the trend's many levels.
    pub fn keep_only_growth(&mut self) {
        for Derived { inputs, rule, .. } in &mut self.derived {
            if let Rule::Trend(trend) = rule {
                inputs.truncate(1);
                trend.flatten();
            }
        }
    }

    /// Gives a row of columns that is shown as a later one the level of the last day. That is what a small model must
    /// learn for it, since its link adds the growth from there.
    pub fn hold_level(&self, row: &mut [f32]) {
        let Some((column, trend)) = self.trend() else { return };
        let is_later = (self.inputs()..)
            .zip(&self.derived)
            .any(|(column, it)| matches!(it.rule, Rule::Later(_)) && row[column] > 0.0);
        let derived = &self.derived[column - self.inputs()];
        if is_later || row[derived.inputs[0]] > trend.times.last {
            let mut held = row.to_vec();
            held[derived.inputs[0]] = trend.times.last;
            row[column] = derived.of(&held);
        }
    }

    /// With a timeline that goes on to the last of these rows. Its trend goes on as before, and the networks learn what
    /// that misses.
    pub fn reaching(mut self, LabelledRows { dataset, rows, .. }: LabelledRows<'_>) -> Self {
        let Some((time, Later { last, .. })) = self.timeline() else { return self };
        let last = rows.iter().map(|&row| dataset.samples.row(row)[time]).fold(last, f32::max);
        for derived in self.derived.iter_mut().filter(|it| it.inputs == [time]) {
            match &mut derived.rule {
                Rule::Later(times) => times.last = last,
                Rule::Cycle(Cycle { period: None, from, high, .. }) => *high = high.max(days(last) - *from),
                _ => {}
            }
        }
        self
    }

    /// Fits its trend and its holidays again, to these rows alone. The kind of trend stays.
    pub(super) fn refit_timeline(&mut self, training: LabelledRows<'_>) {
        let is_factor = self.level().is_some_and(|level| level.is_factor);
        for place in 0..self.derived.len() {
            let (inputs, rows) = (&self.derived[place].inputs, |time| Adjustment::new(self, training, time, is_factor));
            let rule = match &self.derived[place].rule {
                Rule::Trend(trend) => rows(inputs[0]).map(|rows| {
                    let years = self.years(inputs[0], rows.times).filter(|&years| years > 0.9);
                    Rule::Trend(level::fit(rows, years, Some((trend, &inputs[1..]))).trend)
                }),
                Rule::Holidays(earlier) => {
                    let found = rows(inputs[0]).and_then(|rows| special_days::find(&rows, earlier.origin));
                    Some(Rule::Holidays(
                        found.unwrap_or(Holidays { effects: vec![(earlier.effects[0].0, 0.0)], ..*earlier }),
                    ))
                }
                _ => None,
            };
            rule.into_iter().for_each(|rule| self.derived[place].rule = rule);
        }
    }

    /// Shows some training rows as they would look from an earlier last day: with no mean label for their own, and at
    /// that day's place in the trend. A network then learns what to make of a later row.
    pub fn hide_days(&self, LabelledRows { dataset, rows, .. }: LabelledRows<'_>, columns: &mut Array2<f32>) {
        let Some((time, _)) = self.timeline() else { return };
        let share = LATER_SHARES[usize::from(dataset.split_spec.order == SplitOrder::Ordered)];
        let mut stream = Stream::at(dataset.split_spec.seed, Purpose::LaterRows, [rows[0].into(), rows.len() as u64]);
        for row in rows.iter().map(|&row| row as usize) {
            let (is_hidden, back) = (stream.unit() < share, stream.unit() * Later::HORIZON);
            if !is_hidden || columns[[row, time]].is_nan() {
                continue;
            }
            for (column, derived) in (self.inputs()..).zip(&self.derived).filter(|(_, it)| it.inputs == [time]) {
                let cell = &mut columns[[row, column]];
                match derived.rule {
                    Rule::Later(_) => *cell = 1.0,
                    Rule::TargetEncoding(_) => *cell = 0.0,
                    Rule::Cycle(Cycle { ends: true, .. }) => *cell = f32::NAN,
                    Rule::Cycle(Cycle { period: None, high, .. }) => *cell = (*cell - (back * high) as f32).max(0.0),
                    _ => {}
                }
            }
        }
    }
}
