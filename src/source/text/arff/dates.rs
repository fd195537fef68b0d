//! The format that an ARFF file declares for its dates: a pattern of Java's, such as `dd.MM.yyyy HH:mm`.

use chrono::{
    NaiveDate, NaiveTime,
    format::{Item, Parsed, StrftimeItems, parse_and_remainder},
};

#[derive(Clone)]
pub struct DatePattern {
    pub declared: String,
    items: Vec<Item<'static>>,
    /// How a cell is written for the reader of dates.
    spelling: &'static str,
}

impl DatePattern {
    /// `None` if it has a letter that cannot be read.
    pub fn new(declared: &str) -> Option<Self> {
        let mut format = String::new();
        for (place, piece) in declared.split('\'').enumerate() {
            let (is_quoted, letters) = (place % 2 == 1, Vec::from_iter(piece.chars()));
            // Two quotes stand for one.
            format.extend((is_quoted && piece.is_empty()).then_some('\''));
            for run in letters.chunk_by(PartialEq::eq) {
                match run[0] {
                    letter if letter.is_ascii_alphabetic() && !is_quoted => format += specifier(letter, run.len())?,
                    _ => format += &String::from_iter(run).replace('%', "%%"),
                }
            }
        }
        let has = |letters: &[&str]| letters.iter().any(|letter| format.contains(letter));
        // A year of two digits stays so, for the column to settle its century.
        let spelling = match (has(&["%y"]), has(&["%Y", "%m", "%B", "%d", "%j"]), has(&["%H", "%I", "%M"])) {
            (true, _, true) => "%d-%b-%y %T",
            (true, _, false) => "%d-%b-%y",
            (false, true, true) => "%F %T",
            (false, true, false) => "%F",
            (false, false, _) => "%T",
        };
        Some(Self {
            declared: declared.to_owned(),
            items: StrftimeItems::new(&format).parse_to_owned().ok()?,
            spelling,
        })
    }

    /// The cell's clock in a spelling that leaves no doubt. As in Java, what the pattern lacks is that of 1970's first
    /// instant, and what follows it is passed over.
    pub fn respell(&self, cell: &str) -> Option<String> {
        let mut parsed = Parsed::new();
        parse_and_remainder(&mut parsed, cell, self.items.iter()).ok()?;
        let year = parsed.year().or(parsed.year_mod_100().map(|year| 2000 + year)).unwrap_or(1970);
        let day = match parsed.ordinal() {
            Some(ordinal) => NaiveDate::from_yo_opt(year, ordinal),
            None => NaiveDate::from_ymd_opt(year, parsed.month().unwrap_or(1), parsed.day().unwrap_or(1)),
        };
        let [half, hour, minute, second] =
            [parsed.hour_div_12(), parsed.hour_mod_12(), parsed.minute(), parsed.second()]
                .map(Option::unwrap_or_default);
        let time = NaiveTime::from_hms_opt(half * 12 + hour, minute, second.min(59))?;
        Some(day?.and_time(time).format(self.spelling).to_string())
    }
}

/// chrono's form of a letter that comes so many `times`.
fn specifier(letter: char, times: usize) -> Option<&'static str> {
    Some(match (letter, times) {
        ('y' | 'Y', 2) => "%y",
        ('y' | 'Y', _) => "%Y",
        ('M' | 'L', 1..=2) => "%m",
        ('M' | 'L', _) => "%B",
        ('d', _) => "%d",
        ('D', _) => "%j",
        ('E', _) => "%A",
        ('H', _) => "%H",
        ('h', _) => "%I",
        ('a', _) => "%p",
        ('m', _) => "%M",
        ('s', _) => "%S",
        ('S', _) => "%f",
        ('z' | 'Z' | 'X', _) => "%Z",
        _ => return None,
    })
}
