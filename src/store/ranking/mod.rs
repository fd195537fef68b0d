//! The ranking file.

mod read;

use std::{fmt, str::FromStr};

pub use read::read;

use crate::{
    frame::{CellType, Frame},
    spec::Named,
    text::exact,
    train::{RankedRow, Ranking, Row, ShardMark},
};

/// Each column's name, with its cell in this row.
pub fn cells(ranking: &Ranking, RankedRow { rank, row }: &RankedRow) -> Vec<(String, String)> {
    let Row { candidate, figures, test, .. } = row;
    let drawn = [
        ("rank", rank.to_string()),
        ("seed", candidate.seed.to_string()),
        ("dims", candidate.dims.to_string()),
        ("activation", candidate.activation.to_string()),
        ("density", exact(candidate.density)),
        ("learning_rate", exact(candidate.learning_rate)),
        ("weight_decay", exact(candidate.weight_decay)),
        ("bins", candidate.bins.to_string()),
        ("lasso", exact(candidate.lasso)),
        ("architecture", candidate.architecture.to_string()),
        ("features", candidate.features.to_string()),
        ("weights", row.weights.to_string()),
        ("epochs", row.epochs.to_string()),
        ("best_epoch", row.best_epoch.to_string()),
    ];
    let mut cells: Vec<_> = drawn.map(|(name, cell)| (name.to_owned(), cell)).to_vec();
    cells.extend(ranking.columns.judged.iter().map(|&it| (it.name().to_owned(), exact(figures.value(it)))));
    if let Some(test) = test {
        cells.extend(ranking.columns.test.iter().map(|&it| (format!("test_{}", it.name()), exact(test.value(it)))));
    }
    cells.extend([("settings".to_owned(), ranking.settings.to_string()), ("data".to_owned(), ranking.data.clone())]);
    cells.extend(ranking.candidates.map(|count| ("candidates".to_owned(), count.to_string())));
    cells.extend(ranking.shard.iter().map(|mark| ("shard".to_owned(), mark.to_string())));
    cells
}

pub fn frame(ranking: &Ranking) -> Frame {
    let typed = [
        (CellType::Unsigned, &["seed"][..]),
        (CellType::Integer, &["rank", "bins", "weights", "epochs", "best_epoch", "candidates"]),
        (CellType::Text, &["dims", "activation", "architecture", "features", "settings", "data", "shard"]),
    ];
    let is_plain = |it: &RankedRow| (it.row.candidate.architecture, it.row.candidate.features) == Default::default();
    let has_designs =
        ranking.settings.recipe().is_some_and(|it| it.ranks_designs) || !ranking.rows.iter().all(is_plain);
    let is_shown = |(name, _): &(String, String)| has_designs || !["architecture", "features"].contains(&name.as_str());
    let rows = ranking.rows.iter().map(|row| cells(ranking, row).into_iter().filter(is_shown).collect());
    Frame::of_named(&Vec::from_iter(rows), &typed)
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
