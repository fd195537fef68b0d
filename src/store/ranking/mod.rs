//! The ranking file.

mod read;

use std::{fmt, str::FromStr};

pub use read::read;

use crate::{
    frame::{Cell, CellType, Frame},
    spec::Named,
    train::{Design, RankedRow, Ranking, Row, ShardMark},
};

/// Each column's name, with its cell in this row.
pub fn cells(ranking: &Ranking, RankedRow { rank, row }: &RankedRow) -> Vec<(String, Cell)> {
    let Row { candidate, figures, test, .. } = row;
    let text = |value: &dyn fmt::Display| Cell::Text(value.to_string());
    let drawn = [
        ("rank", text(&rank)),
        ("seed", text(&candidate.seed)),
        ("dims", text(&candidate.dims)),
        ("activation", text(&candidate.activation)),
        ("density", Cell::Number(candidate.density)),
        ("learning_rate", Cell::Number(candidate.learning_rate)),
        ("weight_decay", Cell::Number(candidate.weight_decay)),
        ("bins", text(&candidate.bins)),
        ("lasso", Cell::Number(candidate.lasso)),
    ];
    let design = Design::COLUMNS
        .iter()
        .filter(|it| it.is_for(ranking.settings.get("loss")))
        .map(|column| (column.name, text(&(column.get)(&candidate.design))));
    let trained =
        [("weights", text(&row.weights)), ("epochs", text(&row.epochs)), ("best_epoch", text(&row.best_epoch))];
    let mut cells =
        Vec::from_iter(drawn.into_iter().chain(design).chain(trained).map(|(name, cell)| (name.to_owned(), cell)));
    cells.extend(ranking.columns.validation.iter().map(|&it| (it.name().to_owned(), Cell::Number(figures.value(it)))));
    if let Some(test) = test {
        cells.extend(
            ranking.columns.test.iter().map(|&it| (format!("test_{}", it.name()), Cell::Number(test.value(it)))),
        );
    }
    cells.extend([("settings".to_owned(), text(&ranking.settings)), ("data".to_owned(), text(&ranking.data))]);
    cells.extend(ranking.candidates.map(|count| ("candidates".to_owned(), text(&count))));
    cells.extend(
        (ranking.candidates.is_some() || ranking.trees > 0).then(|| ("trees".to_owned(), text(&ranking.trees))),
    );
    cells.extend(ranking.shard.iter().map(|mark| ("shard".to_owned(), text(&mark))));
    cells
}

pub fn frame(ranking: &Ranking) -> Frame {
    let designs = Vec::from_iter(Design::COLUMNS.iter().map(|column| column.name));
    let typed = [
        (CellType::Unsigned, &["seed"][..]),
        (CellType::Integer, &["rank", "bins", "weights", "epochs", "best_epoch", "candidates", "trees"]),
        (CellType::Text, &["dims", "activation", "settings", "data", "shard"]),
        (CellType::Text, &designs),
    ];
    let has_designs = ranking.settings.recipe().is_some_and(|it| it.ranks_designs)
        || ranking.rows.iter().any(|it| it.row.candidate.design.unusual().next().is_some());
    let is_shown = |(name, _): &(String, Cell)| has_designs || !designs.contains(&name.as_str());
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
