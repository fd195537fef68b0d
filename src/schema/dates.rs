//! An input column of dates and times.

use super::{
    ColumnKind,
    century::{USUAL_LAST_YEAR, Years, is_placeholder},
    fingerprint::Chain,
    odd_cells::OddCells,
};
use crate::{
    Error, Result,
    source::{Cell, DAY_SECONDS, DateStyle, Day, Written, clock_text, day_text},
    spec::{DateOrder, Named, ReadingRules},
    text::{DecimalMark, counted, quoted},
};

const DAY_MINUTES: usize = 1_440;

#[derive(Default)]
pub struct Dates {
    /// A midnight among the first dates, in seconds since 1970.
    origin: Option<i64>,
    /// From a model, until the cells or a flag make it sure.
    style: DateStyle,
    rules: ReadingRules,
    is_new: bool,
    /// Whether the order of cells like `1/3/24` is settled, and that of cells like `1.3.2024`.
    is_sure: bool,
    is_given: bool,
    /// The cells of the second kind that fit only their usual order, and only their other one.
    proofs: [u64; 2],
    /// The first cell of each kind that was read in an order that is not sure, and its place.
    doubted: [Option<(String, String)>; 2],
    /// Which of those turned out to be wrong.
    overturned: Option<usize>,
    /// Whether a spreadsheet's serial number has had a time of day.
    has_timed_serials: bool,
    /// The cells that are no dates.
    pub unread: OddCells,
    pub range: Option<(i64, i64)>,
    years: Years,
    /// The cells at each minute of the day, and those without a time.
    times: Vec<u64>,
    timeless: u64,
}

/// The style that reads the first `cells` of a column best, as far as that is known before their order is.
pub fn first_style(cells: &[Cell<'_>], order: Option<DateOrder>, rules: ReadingRules) -> DateStyle {
    if rules < ReadingRules::V3 {
        return DateStyle { order, ..DateStyle::default() };
    }
    let style = DateStyle { order, is_strict: order.is_some(), last_year: USUAL_LAST_YEAR, ..DateStyle::default() };
    let with_clocks = DateStyle { prefers_clocks: true, ..style };
    let dates = |style| {
        cells.iter().filter(|&&cell| spelled(cell, rules, style).is_some_and(|it| it.day.is_possible())).count()
    };
    if dates(with_clocks) > dates(style) { with_clocks } else { style }
}

/// The date that a cell spells. Programs that take `20240301` for a number may give it a fraction.
pub fn spelled(cell: Cell<'_>, rules: ReadingRules, style: DateStyle) -> Option<Written> {
    let text = cell.seconds().is_none().then(|| cell.category())?;
    let whole = || text.strip_suffix(".0").filter(|_| rules >= ReadingRules::V3);
    Written::parse(&text, rules, style).or_else(|| Written::parse(whole()?, rules, style))
}

impl Dates {
    /// For a new table, whose `order` may be given, and whose first cells are `head`.
    pub fn new(head: &[Cell<'_>], order: Option<DateOrder>, rules: ReadingRules) -> Self {
        let (style, is_given) = (first_style(head, order, rules), order.is_some());
        let mut dates = Self { style, rules, is_new: true, is_sure: is_given, is_given, ..Self::default() };
        if rules < ReadingRules::V3 {
            return dates;
        }
        dates.read(head.iter().copied(), &mut Chain::default());
        dates.style.usual_time = dates.usual_time();
        Self { is_given, ..dates.afresh() }
    }

    pub fn known(origin: i64, style: DateStyle, given: Option<DateOrder>, rules: ReadingRules) -> Self {
        let is_given = given.is_some();
        let style = DateStyle { order: given.or(style.order), is_strict: style.is_strict || is_given, ..style };
        Self { origin: Some(origin), style, rules, is_sure: is_given, is_given, ..Self::default() }
    }

    /// To read a new table again, in the style that its cells have shown.
    pub fn afresh(&self) -> Self {
        let (rules, is_sure, has_timed_serials) = (self.rules, self.is_sure, self.has_timed_serials);
        let style = DateStyle { last_year: self.truer_last_year().unwrap_or(self.style.last_year), ..self.style };
        let origin = self.origin.filter(|_| !self.is_overturned());
        Self { origin, style, rules, is_new: true, is_sure, is_given: true, has_timed_serials, ..Self::default() }
    }

    /// Whether later cells showed that earlier ones were misread.
    pub fn is_overturned(&self) -> bool {
        self.overturned.is_some() || self.truer_last_year().is_some()
    }

    fn truer_last_year(&self) -> Option<i16> {
        let last_year = (self.is_new && self.rules >= ReadingRules::V3).then(|| self.years.likeliest_last());
        last_year.filter(|&year| !self.years.agree(year, self.style.last_year))
    }

    /// The inputs of some cells, with NaN for a missing one.
    pub fn read<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>> + Clone, chain: &mut Chain) -> Vec<f32> {
        let mut written: Vec<_> = cells.clone().map(|cell| spelled(cell, self.rules, self.style)).collect();
        written.iter().flatten().for_each(|it| self.learn_order(it.day));
        let unspelled = cells.clone().zip(&written).filter(|(cell, it)| it.is_none() && cell.seconds().is_none());
        self.has_timed_serials |= unspelled.filter_map(|(cell, _)| serial(cell)).any(|days| days.fract() != 0.0);
        for (cell, written) in cells.clone().zip(&mut written) {
            *written = written.or_else(|| self.of_number(cell)).filter(|_| !cell.is_missing());
        }
        let seconds: Vec<_> = cells.zip(written).map(|(cell, written)| self.add(cell, written)).collect();
        self.origin = self.origin.or_else(|| self.origin_among(&seconds));
        let input = |seconds: Option<i64>| {
            let seconds = seconds.map_or(f64::NAN, |seconds| seconds as f64);
            chain.add_number_or_missing(seconds);
            minutes(seconds, self.origin.unwrap_or(0))
        };
        seconds.into_iter().map(input).collect()
    }

    fn learn_order(&mut self, day: Day) {
        // 24/03/01 proves that the month is not first, but says nothing against a model that has the year first.
        let is_as_known = || {
            self.rules >= ReadingRules::V3
                && self.style.order == Some(DateOrder::Ymd)
                && day.number(self.style).is_some()
        };
        if let Some(order) = day.proved_order().filter(|_| !self.is_sure && !is_as_known()) {
            if self.doubted[0].is_some() && order != self.style.order.unwrap_or(DateOrder::Mdy) {
                self.overturned = Some(0);
            }
            (self.style.order, self.is_sure) = (Some(order), true);
        }
        let (kind, order) = match day.fitting_orders().filter(|_| !self.is_given) {
            Some([Some(order), None]) => (0, order),
            Some([None, Some(order)]) => (1, order),
            _ => return,
        };
        self.proofs[kind] += 1;
        // One cell in an unusual order may be a slip.
        let is_shown = self.proofs[kind] > self.proofs[1 - kind] + kind as u64;
        let was_unusual = self.style.is_strict && self.style.order != Some(DateOrder::Dmy);
        if is_shown && was_unusual != (kind == 1) {
            self.overturned = self.overturned.or(self.doubted[1].as_ref().map(|_| 1));
            (self.style.order, self.style.is_strict) = (Some(order), true);
        }
    }

    /// A declared date, a spreadsheet's serial number, or else seconds since 1970 in a column declared as numbers.
    fn of_number(&self, cell: Cell<'_>) -> Option<Written> {
        let serial =
            cell.seconds().is_none().then(|| serial(cell)).flatten().filter(|_| self.rules >= ReadingRules::V3);
        // A declared column of times alone counts seconds from midnight.
        let serial = serial.filter(|&days| cell.stored().is_none() || self.origin != Some(0) || days < 1.0);
        serial.and_then(|days| Written::of_serial(days, self.has_timed_serials, self.style)).or_else(|| {
            let seconds = cell.stored().or(cell.seconds().map(f64::floor)).filter(|it| it.abs() < 1e12)? as i64;
            Some(Written { day: Day::of(seconds)?, time: (!cell.is_day()).then_some(seconds.rem_euclid(DAY_SECONDS)) })
        })
    }

    /// Counts a cell, and gives its seconds since 1970.
    fn add(&mut self, cell: Cell<'_>, written: Option<Written>) -> Option<i64> {
        if let Some(Written { day, .. }) = written {
            let has_doubts = [!self.is_sure && day.is_ambiguous(), day.fitting_orders().is_some()];
            for (doubted, _) in self.doubted.iter_mut().zip(has_doubts).filter(|(_, has_doubt)| *has_doubt) {
                doubted.get_or_insert_with(|| (quoted(&cell.category()), cell.place()));
            }
        }
        let Some((Written { day, time }, seconds)) = written.and_then(|it| Some((it, it.seconds(self.style)?))) else {
            if !cell.is_missing() {
                self.unread.add(cell);
            }
            return None;
        };
        self.range =
            Some(self.range.map_or((seconds, seconds), |(first, last)| (first.min(seconds), last.max(seconds))));
        self.years.add(day.year(self.style), day.has_short_year());
        match time {
            Some(time) => {
                self.times.resize(DAY_MINUTES, 0);
                self.times[(time.rem_euclid(DAY_SECONDS) / 60) as usize] += 1;
            }
            None => self.timeless += 1,
        }
        Some(seconds)
    }

    /// The midnight of the first, unless that is as far from the median as `9999-12-31` or `1900-01-01` is.
    fn origin_among(&self, seconds: &[Option<i64>]) -> Option<i64> {
        const TEN_YEARS: i64 = 3_652 * DAY_SECONDS;
        const YEAR_2000: i64 = 946_684_800;
        let mut times: Vec<i64> = seconds.iter().flatten().copied().collect();
        let first = *times.first()?;
        times.retain(|&time| Day::of(time).is_some_and(|day| !is_placeholder(day.year(self.style))));
        times.sort_unstable();
        let median = times.get(times.len() / 2).copied().unwrap_or(YEAR_2000);
        let is_far = self.rules >= ReadingRules::V3 && (first - median).abs() > TEN_YEARS;
        Some(if is_far { median } else { first }.div_euclid(DAY_SECONDS) * DAY_SECONDS)
    }

    /// The median time of day, as a missing number gets its median. `None` where a day alone means its midnight.
    fn usual_time(&self) -> Option<i64> {
        let timed: u64 = self.times.iter().sum();
        let minutes = || (0..).zip(&self.times).filter(|&(_, &cells)| cells > 0).map(|(minute, _)| minute);
        // Some programs write no time at midnight, which then is the one step that a regular series lacks.
        let skips_midnight = self.timeless > 0
            && minutes()
                .next()
                .is_some_and(|first: i64| (1..=360).contains(&first) && minutes().all(|it| it % first == 0))
            && minutes().all(|minute| minute % 5 == 0);
        let mut below = 0;
        let median = self.times.iter().position(|cells| {
            below += cells;
            below * 2 > timed
        });
        median.filter(|&minute| minute > 0 && timed > self.timeless && !skips_midnight).map(|minute| 60 * minute as i64)
    }

    /// Refuses dates whose order or century is unknown or was mistaken. A new table may settle them until its `end`.
    pub fn check(&self, is_end: bool) -> Result<()> {
        if self.is_new && !is_end {
            return Ok(());
        }
        let refuse = |(cell, place): &(String, String), why: &str, cure: String| {
            Err(Error::failure(format!("the date {cell} {why}")).at(place).cure(cure))
        };
        match (self.overturned.and_then(|kind| self.doubted[kind].as_ref()), &self.doubted[0], self.style.order) {
            (Some(doubted), _, Some(order)) => refuse(
                doubted,
                "is in another order than it seemed to be",
                format!("Give --date-format {}.", order.name()),
            ),
            (_, Some(doubted), None) => {
                let cure = "Give --date-format dmy or --date-format mdy.".to_owned();
                refuse(doubted, "could have the day or the month first", cure)
            }
            _ if self.truer_last_year().is_some() => {
                Err(Error::failure("the first rows did not show the century of years that have two digits")
                    .cure("A pipe cannot be read twice: give a file, or write the years in full."))
            }
            _ => Ok(()),
        }
    }

    pub fn kind(&self) -> ColumnKind {
        let mut style = DateStyle { is_strict: false, ..self.style };
        if self.rules >= ReadingRules::V3 {
            style.is_strict = self.style.is_strict;
            style.last_year = self.years.last_for_model(style.last_year);
            // The first rows chose it, and it must stay if any cell was filled in with it.
            style.usual_time = if self.timeless == 0 { self.usual_time() } else { style.usual_time };
        }
        ColumnKind::Date { origin: self.origin.unwrap_or(0), style }
    }

    /// The first day and the last.
    pub fn days(&self) -> Option<[String; 2]> {
        self.range.map(|(first, last)| [first, last].map(day_text))
    }

    /// If most cells lack the time of day that a model's had.
    pub fn lost_times(&self, name: &str) -> Option<String> {
        let usual = self.style.usual_time.filter(|_| self.timeless > self.times.iter().sum())?;
        Some(format!("{} of {name} ({})", counted(self.timeless, "cell"), clock_text(usual)))
    }
}

fn serial(cell: Cell<'_>) -> Option<f64> {
    cell.stored().or_else(|| DecimalMark::Either.parse(&cell.category())).filter(|days| (0.0..1e6).contains(days))
}

/// The input for a time. An `f32` holds every minute for 31 years each way, and every midnight for a thousand.
pub fn minutes(seconds: f64, origin: i64) -> f32 {
    ((seconds - origin as f64) / 60.0) as f32
}
