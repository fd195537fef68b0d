//! Reading a ranking, which may have been through a spreadsheet.

use std::{path::Path, str::FromStr};

use crate::{
    Error, Result,
    files::display_name,
    source::{SmallTable, read_small_table},
    spec::{Named, StoredSettings, TaskKind},
    task::{Columns, Figure, Figures, Task},
    text::{exact, quoted},
    train::{Candidate, Design, RankedRow, Ranking, Row},
};

/// One line, whose cells are looked up by the name of their column.
struct Line<'a> {
    file: &'a str,
    table: &'a SmallTable,
    number: u64,
    cells: &'a [String],
}

pub fn read(path: &Path) -> Result<Ranking> {
    let (table, file) = (read_small_table(path)?, display_name(path));
    let lines = table.rows.iter().map(|(number, cells)| Line { file: &file, table: &table, number: *number, cells });
    let mut lines = lines.peekable();
    let first = lines.peek().ok_or_else(|| Error::failure(format!("{file} has no rows")))?;
    let columns = Task::columns_of(first.task()?);
    let mut rows = vec![first.row(columns)?];
    let (settings, data) = (first.words("settings")?, first.words("data")?);
    let shard = first.has("shard").then(|| first.parsed("shard")).transpose()?;
    let candidates = first.has("candidates").then(|| first.whole("candidates")).transpose()?;
    let trees = if first.has("trees") || first.needs_design()? { first.whole("trees")? } else { 0 };
    for line in lines.skip(1) {
        rows.push(line.row(columns)?);
        let its_shard = line.has("shard").then(|| line.parsed("shard")).transpose()?;
        if line.words("settings")? != settings || line.words("data")? != data || its_shard != shard {
            return Err(Error::failure(format!(
                "{file}, line {}: the row is from another scan than the first",
                line.number
            ))
            .cure("Keep each scan's ranking in a file of its own; `seedscan merge` joins them."));
        }
    }
    rows.sort_by_key(|row| row.rank);
    Ok(Ranking { rows, columns, settings: StoredSettings::parse(&settings), data, candidates, trees, shard })
}

impl Line<'_> {
    fn settings(&self) -> Result<StoredSettings> {
        Ok(StoredSettings::parse(
            &self.has("settings").then(|| self.words("settings")).transpose()?.unwrap_or_default(),
        ))
    }

    /// Whether its recipe always writes a design and trees. To assume a missing column would give another model.
    fn needs_design(&self) -> Result<bool> {
        Ok(self.settings()?.recipe().is_some_and(|recipe| recipe.ranks_designs))
    }

    fn task(&self) -> Result<TaskKind> {
        let settings = self.settings()?;
        settings.get("task").map_or(Ok(TaskKind::Binary), |task| self.cell("settings", |_| TaskKind::named(task)))
    }

    fn row(&self, columns: Columns) -> Result<RankedRow> {
        let (seed, bins, mut design) = (self.whole("seed")?, self.whole("bins")?, Design::default());
        let has_design = Design::COLUMNS.iter().any(|column| self.has(column.name)) || self.needs_design()?;
        let settings = self.settings()?;
        for column in Design::COLUMNS.iter().filter(|it| has_design && it.is_for(settings.get("loss"))) {
            self.cell(column.name, |cell| (column.set)(&mut design, cell))?;
        }
        let candidate = Candidate {
            seed,
            dims: self.parsed("dims")?,
            activation: self.parsed("activation")?,
            density: self.real("density")?,
            learning_rate: self.real("learning_rate")?,
            weight_decay: self.real("weight_decay")?,
            bins,
            lasso: self.real("lasso")?,
            design: design.with_bins(bins),
        };
        let has_test = columns.test.iter().any(|figure| self.has(&format!("test_{}", figure.name())));
        let row = Row {
            candidate,
            weights: self.whole("weights")?,
            epochs: self.whole("epochs")?,
            best_epoch: self.whole("best_epoch")?,
            figures: self.figures("", columns.validation)?,
            test: has_test.then(|| self.figures("test_", columns.test)).transpose()?,
        };
        Ok(RankedRow { rank: self.whole("rank")?, row })
    }

    fn figures(&self, prefix: &str, figures: &[Figure]) -> Result<Figures> {
        let value = |figure: Figure| {
            let column = format!("{prefix}{}", figure.name());
            let (value, (low, high)) = (self.real(&column)?, figure.range());
            // Sums of weights can leave a rate a few bits outside.
            let is_possible = (low - 1e-9..=high + 1e-9).contains(&value);
            let why = || match value > high {
                true => format!("it cannot be above {}, so its decimal mark may be lost", exact(high)),
                false => format!("it cannot be below {}", exact(low)),
            };
            self.cell(&column, |_| if is_possible { Ok((figure, value)) } else { Err(why()) })
        };
        figures.iter().copied().map(value).collect()
    }

    fn place(&self, column: &str) -> Option<usize> {
        self.table.header.iter().position(|name| name.eq_ignore_ascii_case(column))
    }

    fn has(&self, column: &str) -> bool {
        self.place(column).is_some()
    }

    fn cell<T>(&self, column: &str, read: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
        let place = self.place(column).ok_or_else(|| {
            Error::failure(format!("{} has no column {column}, so it is not a whole ranking", self.file))
                .cure("Give a ranking that `seedscan scan` wrote, with all its columns.")
        })?;
        let cell = self.cells.get(place).map_or("", |cell| cell.trim());
        read(cell).map_err(|why| {
            Error::failure(format!(
                "{}, line {}, column {} ({column}): cannot use {}: {why}",
                self.file,
                self.number,
                place + 1,
                quoted(cell)
            ))
            .cure("Restore the cell. In a spreadsheet, format the column as text, so that it is saved in full.")
        })
    }

    fn parsed<T: FromStr<Err = String>>(&self, column: &str) -> Result<T> {
        self.cell(column, str::parse)
    }

    /// `1.23457E+09` has lost digits, so only a fraction of zeros is let through.
    fn whole<T: FromStr>(&self, column: &str) -> Result<T> {
        self.cell(column, |cell| {
            let mark = if self.table.decimal_comma { &['.', ','][..] } else { &['.'] };
            let is_nothing = |fraction: &str| matches!(fraction, "0" | "00");
            let digits =
                cell.split_once(mark).filter(|(_, fraction)| is_nothing(fraction)).map_or(cell, |(digits, _)| digits);
            digits.parse().map_err(|_| "it is not a whole number written in full".to_owned())
        })
    }

    fn real(&self, column: &str) -> Result<f64> {
        self.cell(column, |cell| {
            let text = if self.table.decimal_comma { cell.replace(',', ".") } else { cell.to_owned() };
            text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| "it is not a number".to_owned())
        })
    }

    /// Text that is safe to write again, into a CSV or a terminal.
    fn words(&self, column: &str) -> Result<String> {
        self.cell(column, |cell| {
            let is_ours = cell.starts_with(|letter: char| letter.is_ascii_alphabetic())
                && cell.chars().all(|letter| letter.is_ascii_alphanumeric() || " =.-+_%".contains(letter));
            if is_ours {
                Ok(cell.split_whitespace().collect::<Vec<_>>().join(" "))
            } else {
                Err("seedscan does not write this".to_owned())
            }
        })
    }
}
