//! The ranking file. `docs/file-formats.md` describes it; every ranking that a release wrote must keep opening.

mod merge;
mod read;

use std::{fmt, str::FromStr};

pub use merge::{Merging, merge};

use super::Shard;
use crate::{
    text::exact,
    train::{Row, TestFigures},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// By rank. There is at least one.
    pub rows: Vec<Placed>,
    pub settings: String,
    pub data: String,
    pub shard: Option<ShardMark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub rank: u64,
    pub row: Row,
}

/// Says which part of which scan a ranking is.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardMark {
    pub shard: Shard,
    pub keep: usize,
    pub scan: String,
}

impl Ranking {
    /// The rows are in order, the best first.
    pub fn new(rows: Vec<Row>, settings: String, data: String) -> Self {
        Self { rows: (1..).zip(rows).map(|(rank, row)| Placed { rank, row }).collect(), settings, data, shard: None }
    }

    /// The value of one word of `settings`.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    /// Each column's name, with its cell in this row.
    pub fn cells(&self, Placed { rank, row }: &Placed) -> Vec<(&'static str, String)> {
        let Row { candidate, figures, .. } = row;
        let mut cells = vec![
            ("rank", rank.to_string()),
            ("seed", candidate.seed.to_string()),
            ("dims", candidate.dims.to_string()),
            ("activation", candidate.activation.to_string()),
            ("density", exact(candidate.density)),
            ("learning_rate", exact(candidate.learning_rate)),
            ("weight_decay", exact(candidate.weight_decay)),
            ("bins", candidate.bins.to_string()),
            ("lasso", exact(candidate.lasso)),
            ("weights", row.weights.to_string()),
            ("epochs", row.epochs.to_string()),
            ("best_epoch", row.best_epoch.to_string()),
            ("cutoff", exact(figures.cutoff.score)),
            ("fpr", exact(figures.fpr)),
            ("fnr", exact(figures.fnr)),
            ("error", exact(figures.error)),
            ("auc", exact(figures.auc)),
            ("loss", exact(figures.loss)),
        ];
        if let Some(TestFigures { fpr, fnr, auc }) = row.test {
            cells.extend([("test_fpr", exact(fpr)), ("test_fnr", exact(fnr)), ("test_auc", exact(auc))]);
        }
        cells.extend([("settings", self.settings.clone()), ("data", self.data.clone())]);
        cells.extend(self.shard.iter().map(|mark| ("shard", mark.to_string())));
        cells
    }
}

/// As CSV. No cell needs quotes: reading refuses any that would.
impl fmt::Display for Ranking {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, row) in self.rows.iter().enumerate() {
            let (names, cells): (Vec<_>, Vec<_>) = self.cells(row).into_iter().unzip();
            if place == 0 {
                writeln!(out, "{}", names.join(","))?;
            }
            writeln!(out, "{}", cells.join(","))?;
        }
        Ok(())
    }
}

/// In words, because a spreadsheet would take `2/8` for a date.
impl fmt::Display for ShardMark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "part {} of {} keep {} scan {}", self.shard.number, self.shard.count, self.keep, self.scan)
    }
}

impl FromStr for ShardMark {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["part", number, "of", count, "keep", keep, "scan", scan] => Ok(Self {
                shard: format!("{number}/{count}").parse()?,
                keep: keep.parse().ok().filter(|&keep| keep > 0).ok_or("keep is not a count")?,
                scan: scan.to_owned(),
            }),
            _ => Err("it does not name a part of a scan".to_owned()),
        }
    }
}
