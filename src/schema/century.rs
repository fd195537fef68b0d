//! Which hundred years the two-digit years of a column stand for. Today's date takes no part.

/// The last of them where nothing speaks against it.
pub const USUAL_LAST_YEAR: i16 = 2030;
/// So many years without a date lie between the latest and the earliest.
const CLEAR_GAP: i16 = 10;
/// Years that would centre later than this are taken for those of a century before.
const LATEST_MIDDLE: i16 = 2035;

/// The years of a column's dates.
#[derive(Clone, Copy, Default)]
pub struct Years {
    /// One bit for each year that was written in two digits.
    short: u128,
    /// Of all years but those like 0001 and 9999, which stand for no date.
    range: Option<(i16, i16)>,
    sum: i64,
    count: i64,
}

pub fn is_placeholder(year: i16) -> bool {
    year <= 1 || year >= 2999
}

impl Years {
    pub fn add(&mut self, year: i16, is_short: bool) {
        if !is_placeholder(year) {
            self.short |= u128::from(is_short) << (year % 100);
            self.range = Some(self.range.map_or((year, year), |(first, last)| (first.min(year), last.max(year))));
            (self.sum, self.count) = (self.sum + i64::from(year), self.count + 1);
        }
    }

    /// The two-digit years, in rising order, as they are read up to `last_year`.
    fn short_until(self, last_year: i16) -> Vec<i16> {
        (last_year - 99..=last_year).filter(|year| self.short >> year.rem_euclid(100) & 1 == 1).collect()
    }

    pub fn agree(self, one_last_year: i16, other: i16) -> bool {
        self.short_until(one_last_year) == self.short_until(other)
    }

    /// The last year that keeps a new table's two-digit years together.
    pub fn likeliest_last(self) -> i16 {
        let years = self.short_until(USUAL_LAST_YEAR);
        let (Some(&first), Some(&last)) = (years.first(), years.last()) else { return USUAL_LAST_YEAR };
        let usual_gap = first + 100 - last;
        match years.windows(2).max_by_key(|pair| pair[1] - pair[0]) {
            Some(&[before, after]) if usual_gap < CLEAR_GAP && after - before > usual_gap => {
                if after.midpoint(before + 100) > LATEST_MIDDLE { before } else { before + 100 }
            }
            _ => USUAL_LAST_YEAR,
        }
    }

    /// The last year for a model: round these years, which were read up to `last_year`, and with all of them inside.
    pub fn last_for_model(self, last_year: i16) -> i16 {
        let Some(range) = self.range else { return last_year };
        let (short, centred) = (self.short_until(last_year), (self.sum / self.count) as i16 + 50);
        let ends =
            [Some(range).filter(|(first, last)| last - first < 100), short.first().copied().zip(short.last().copied())];
        ends.into_iter().flatten().fold(centred, |year, (first, last)| year.clamp(last, first + 99))
    }
}
