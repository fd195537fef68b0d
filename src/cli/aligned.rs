//! CSV as a table for reading in a terminal.

use unicode_width::UnicodeWidthStr;

use crate::text::readable;

const GAP: usize = 2;
/// These hold users' own text, which is never rounded.
const NAMES: [&str; 7] = ["column", "value", "segment", "class", "label", "change", "dropped"];

fn parse(csv: &str) -> Vec<Vec<String>> {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).into_records().flatten();
    records.map(|record| record.iter().map(|cell| cell.replace(char::is_control, " ")).collect()).collect()
}

fn round(header: &[String], from: usize, rows: &mut [Vec<String>]) {
    for (name, cell) in rows.iter_mut().flat_map(|row| header.iter().zip(row).skip(from)) {
        if !NAMES.contains(&name.as_str()) && !name.starts_with("reason_") {
            *cell = readable(cell).into_owned();
        }
    }
}

/// How wide a column is, and whether it holds numbers, which stand to the right.
#[derive(Clone, Copy)]
struct Layout {
    width: usize,
    is_numbers: bool,
}

impl Layout {
    fn of(header: &[String], rows: &[Vec<String>]) -> Vec<Self> {
        let layout = |(column, name): (usize, &String)| {
            let cells = || rows.iter().filter_map(|row| row.get(column));
            let width = cells().map(|cell| cell.width()).fold(name.width(), usize::max);
            Self { width, is_numbers: cells().all(|cell| cell.is_empty() || cell.parse::<f64>().is_ok()) }
        };
        header.iter().enumerate().map(layout).collect()
    }
}

fn line<'a>(cells: impl Iterator<Item = (&'a String, &'a Layout)>) -> String {
    let padded = cells.map(|(cell, layout)| {
        let padding = " ".repeat(layout.width.saturating_sub(cell.width()));
        if layout.is_numbers { padding + cell } else { format!("{cell}{padding}") }
    });
    padded.collect::<Vec<_>>().join(&" ".repeat(GAP)).trim_end().to_owned() + "\n"
}

/// A lone row is written downwards. Columns that do not fit in `width` go on below, beside the first again.
pub fn table(csv: &str, width: usize) -> String {
    let mut rows = parse(csv);
    let header = if rows.is_empty() { return String::new() } else { rows.remove(0) };
    round(&header, 0, &mut rows);
    let is_aside =
        |&column: &usize| rows.len() == 1 || ["settings", "data", "shard"].contains(&header[column].as_str());
    let (asides, mut columns): (Vec<usize>, Vec<usize>) = (0..header.len()).partition(is_aside);
    let (layouts, mut blocks) = (Layout::of(&header, &rows), Vec::new());
    while let [first, rest @ ..] = &columns[..] {
        let mut used = layouts[*first].width;
        let fitting = rest.iter().take_while(|&&column| {
            used += GAP + layouts[column].width;
            used <= width
        });
        let end = (1 + fitting.count().max(1)).min(columns.len());
        let lines = [&header]
            .into_iter()
            .chain(&rows)
            .map(|row| line(columns[..end].iter().map(|&it| (&row[it], &layouts[it]))));
        blocks.push(lines.collect::<String>());
        columns.drain(usize::from(end < columns.len())..end);
    }
    let names = asides.iter().map(|&column| header[column].width()).max().unwrap_or(0);
    let aside = |&column: &usize| {
        Some(format!("{:<names$}  {}", header[column], rows.first()?[column]).trim_end().to_owned() + "\n")
    };
    blocks.extend(Some(asides.iter().filter_map(aside).collect::<String>()).filter(|text| !text.is_empty()));
    blocks.join("\n")
}

/// For predictions, which come in parts. The first part settles the widths.
#[derive(Default)]
pub struct Stream {
    header: Vec<String>,
    layouts: Vec<Layout>,
}

impl Stream {
    pub fn lines(&mut self, csv: &str) -> String {
        let (mut rows, mut text) = (parse(csv), String::new());
        if self.header.is_empty() && !rows.is_empty() {
            self.header = rows.remove(0);
        }
        // Copied columns come before these.
        let ours = self.header.iter().position(|name| name == "score" || name == "predicted").unwrap_or(0);
        round(&self.header, ours, &mut rows);
        if self.layouts.is_empty() {
            self.layouts = Layout::of(&self.header, &rows);
            text = line(self.header.iter().zip(&self.layouts));
        }
        text.extend(rows.iter().map(|row| line(row.iter().zip(&self.layouts))));
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_table_goes_on_below_and_a_lone_row_goes_down() {
        let csv = "segment,rows,auc,loss,data\n1.23456,10,0.987654,12345.678,d1\n東京,2000,,0.5,d1\n";
        let wide =
            "segment  rows     auc   loss\n1.23456    10  0.9877  12346\n東京     2000            0.5\n\ndata  d1\n";
        assert_eq!(table(csv, 80), wide);
        assert!(table(csv, 21).contains("2000\n\nsegment   loss\n1.23456  12346\n"));
        assert_eq!(table("rows,auc\n5,0.123456\n", 80), "rows  5\nauc   0.1235\n");
    }
}
