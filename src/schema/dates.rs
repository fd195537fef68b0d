//! An input column of dates and times.

use super::{ColumnKind, fingerprint::Chain};
use crate::{
    Error, Result,
    source::{Cell, DAY_SECONDS, Written, day_text},
    spec::{DateOrder, Named},
    text::{counted, quoted, shortened},
};

pub struct Dates {
    /// A midnight, in seconds since 1970: that of the first date.
    origin: Option<i64>,
    /// From a model, until the cells or a flag make it sure.
    pub order: Option<DateOrder>,
    is_sure: bool,
    is_new: bool,
    /// The first cell that was read in an order that is not sure, and its place.
    doubted: Option<(String, String)>,
    /// Whether that order turned out to be wrong.
    pub is_overturned: bool,
    /// The cells that are no dates, and the first of them.
    unread: Option<(u64, String)>,
    pub range: Option<(i64, i64)>,
}

impl Dates {
    /// For a new table, whose `order` may be given.
    pub fn new(order: Option<DateOrder>) -> Self {
        let (origin, doubted, unread, range) = Default::default();
        Self { origin, order, is_sure: order.is_some(), is_new: true, doubted, is_overturned: false, unread, range }
    }

    pub fn known(origin: i64, order: Option<DateOrder>, given: Option<DateOrder>) -> Self {
        Self { origin: Some(origin), order: given.or(order), is_new: false, ..Self::new(given) }
    }

    /// Whether nine in ten of a column's first `cells` are dates.
    pub fn suit<'a>(cells: impl Iterator<Item = Cell<'a>>) -> bool {
        let is_date = |it: Written| DateOrder::ALL.iter().any(|&(order, ..)| it.seconds(order).is_some());
        let (all, dates) = cells.fold((0, 0), |(all, dates), cell| {
            (all + 1, dates + usize::from(Written::parse(&cell.category()).is_some_and(is_date)))
        });
        dates * 10 > all * 9
    }

    /// The inputs of some cells, with NaN for a missing one. A column that is declared as numbers holds seconds since 1970.
    pub fn read<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>> + Clone, chain: &mut Chain) -> Vec<f32> {
        let parse = |cell: Cell<'_>| cell.seconds().map_or_else(|| Written::parse(&cell.category()), |_| None);
        let written: Vec<Option<Written>> = cells.clone().map(parse).collect();
        if let Some(order) = written.iter().flatten().take_while(|_| !self.is_sure).find_map(|it| it.order()) {
            self.is_overturned = self.doubted.is_some() && order != self.reading_order();
            (self.order, self.is_sure) = (Some(order), true);
        }
        let input = |(cell, written): (Cell<'_>, Option<Written>)| {
            if !self.is_sure && written.is_some_and(Written::is_ambiguous) {
                self.doubted.get_or_insert_with(|| (quoted(&cell.category()), cell.place()));
            }
            let given = cell.stored().or(cell.seconds().map(f64::floor));
            let given = given.filter(|seconds| seconds.abs() < 1e12).map(|seconds| seconds as i64);
            let seconds = given.or_else(|| written?.seconds(self.reading_order())).filter(|_| !cell.is_missing());
            let Some(seconds) = seconds else {
                if !cell.is_missing() {
                    self.unread
                        .get_or_insert_with(|| (0, format!("{} at {}", quoted(&cell.category()), cell.place())))
                        .0 += 1;
                }
                chain.add_missing();
                return f32::NAN;
            };
            chain.add_number(seconds as f64);
            self.range =
                Some(self.range.map_or((seconds, seconds), |(first, last)| (first.min(seconds), last.max(seconds))));
            minutes(seconds as f64, *self.origin.get_or_insert(seconds.div_euclid(DAY_SECONDS) * DAY_SECONDS))
        };
        cells.zip(written).map(input).collect()
    }

    fn reading_order(&self) -> DateOrder {
        self.order.unwrap_or(DateOrder::Mdy)
    }

    /// Refuses dates whose order is unknown or was mistaken. A new table may settle it until its `end`.
    pub fn check(&self, is_end: bool) -> Result<()> {
        let Some((cell, place)) = self.doubted.as_ref().filter(|_| is_end || !self.is_new) else { return Ok(()) };
        let (why, cure) = match self.order {
            None => {
                ("could have the day or the month first", "Give --date-format dmy or --date-format mdy.".to_owned())
            }
            Some(order) if self.is_overturned => {
                ("is in another order than it seemed to be", format!("Give --date-format {}.", order.name()))
            }
            Some(_) => return Ok(()),
        };
        Err(Error::failure(format!("the date {cell} {why}")).at(place).cure(cure))
    }

    pub fn kind(&self) -> ColumnKind {
        ColumnKind::Date { origin: self.origin.unwrap_or(0), order: self.order }
    }

    /// The first day and the last.
    pub fn days(&self) -> Option<[String; 2]> {
        self.range.map(|(first, last)| [first, last].map(day_text))
    }

    pub fn unread(&self, name: &str) -> Option<String> {
        self.unread
            .as_ref()
            .map(|(cells, first)| format!("{} of {} (such as {first})", counted(*cells, "cell"), shortened(name)))
    }
}

/// The input for a time. An `f32` holds every minute for 31 years each way, and every midnight for a thousand.
pub fn minutes(seconds: f64, origin: i64) -> f32 {
    ((seconds - origin as f64) / 60.0) as f32
}
