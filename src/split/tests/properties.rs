//! Seeded random tables and random bytes.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::*;

const WORDS: [&str; 8] = ["red", "Red", "dark red", "a,b", "c;d|e", "say \"hi\"", "two\nlines", "grün"];
/// Plain text, gzip, zstd and UTF-16.
const STARTS: [&[u8]; 4] = [b"", b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\xff\xfe"];
/// Bits of tables, which reach further into the reader than bytes alone.
#[rustfmt::skip]
const SCRAPS: [&str; 40] = [
    ",", ",", ",", "\n", "\n", "\n", "0", "1", "1", "2.5", "-", "\r", "\t", ";", " ", "\"", "#", "# ", "#dims\t", "##",
    "label", "id", "x", "NA", "e99", "é", "\u{feff}", "2024-01-01",
    "$", "%", "(", "3+", "1:", "None", "@relation r\n@attribute a real\n@attribute ", "\n@data\n",
    "{", "}", "'", "1 1:1 ",
];

#[derive(Clone, Copy, Debug)]
enum Cell {
    Number(f64),
    Word(&'static str),
    Missing,
}

#[derive(Clone, Debug)]
struct Dialect {
    delimiter: &'static str,
    line_end: &'static str,
    missing: &'static str,
    /// Anything above the table.
    top: &'static str,
    has_header: bool,
    has_decimal_commas: bool,
    quotes_all: bool,
    has_blank_lines: bool,
    has_empty_column: bool,
    ends_last_line: bool,
    is_compressed: bool,
}

prop_compose! {
    fn dialects()(
        delimiter in select(&[",", ", ", "\t", ";", "|", " ", "   "][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        missing in select(&["", "NA", "?", "#N/A"][..]),
        top in select(&["", "", "\u{feff}", "Results\n", "\n\n"][..]),
        [has_header, commas, quotes_all, has_blank_lines, has_empty_column, ends_last_line, is_compressed] in any::<[bool; 7]>(),
    ) -> Dialect {
        let has_decimal_commas = commas && delimiter == ";";
        Dialect {
            delimiter, line_end, missing, top, has_header, has_decimal_commas, quotes_all, has_blank_lines,
            has_empty_column, ends_last_line, is_compressed,
        }
    }
}

/// The first column is always there and a number, so that a header can be told from a row.
fn tables() -> impl Strategy<Value = Vec<Vec<Cell>>> {
    let number = || {
        let sizes = prop_oneof![4 => (-99_999..99_999).prop_map(|cents| f64::from(cents) / 100.0), 1 => -1e6..1e6];
        sizes.prop_map(Cell::Number).boxed()
    };
    let column = move |is_text| {
        let present = if is_text { select(&WORDS[..]).prop_map(Cell::Word).boxed() } else { number() };
        prop_oneof![9 => present, 1 => Just(Cell::Missing)].boxed()
    };
    vec(any::<bool>(), 0..5).prop_flat_map(move |kinds| {
        vec([number()].into_iter().chain(kinds.into_iter().map(column)).collect::<Vec<_>>(), 40..70)
    })
}

impl Dialect {
    fn write(&self, rows: &[Vec<Cell>]) -> Vec<u8> {
        let names = (0..rows[0].len()).map(|column| format!("input {column}")).chain(["sick".to_owned()]);
        let cells_of = |(row, cells): (usize, &Vec<Cell>)| {
            self.line(cells.iter().map(|&cell| self.spell(cell)).chain([(row % 2).to_string()]))
        };
        let header = self.has_header.then(|| self.line(names));
        let lines: Vec<String> = header.into_iter().chain(rows.iter().enumerate().map(cells_of)).collect();
        let text = self.top.replace('\n', self.line_end)
            + &lines.join(&self.line_end.repeat(1 + usize::from(self.has_blank_lines)))
            + if self.ends_last_line { self.line_end } else { "" };
        if self.is_compressed { zstd::encode_all(text.as_bytes(), 1).unwrap() } else { text.into_bytes() }
    }

    fn spell(&self, cell: Cell) -> String {
        match cell {
            Cell::Number(number) if self.has_decimal_commas => number.to_string().replace('.', ","),
            Cell::Number(number) => number.to_string(),
            Cell::Word(word) => word.to_owned(),
            Cell::Missing => self.missing.to_owned(),
        }
    }

    fn line(&self, cells: impl Iterator<Item = String>) -> String {
        let delimiter = &self.delimiter[..1];
        let field = |cell: String| {
            let needs_quotes =
                cell.contains(['"', '\n']) || cell.contains(delimiter) || (cell.is_empty() && delimiter == " ");
            if self.quotes_all || needs_quotes { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
        };
        cells.map(field).chain(self.has_empty_column.then(String::new)).collect::<Vec<_>>().join(self.delimiter)
    }
}

fn expected_input(cell: Cell, kind: &ColumnKind) -> Option<f32> {
    match (cell, kind) {
        (Cell::Missing, _) => None,
        (Cell::Number(number), ColumnKind::Number { offset }) => Some((number - offset) as f32),
        (Cell::Word(word), ColumnKind::Category { values }) => {
            values.iter().position(|value| value == word).map(|code| code as f32)
        }
        _ => panic!("{cell:?} was read as {kind:?}"),
    }
}

/// Any outcome will do but a panic.
fn read_every_way(bytes: &[u8]) {
    let file = File::of(bytes);
    let _ = read_small_table(&file.path());
    let mut schemas = vec![Schema::positional(1, 1), Schema { matching: Matching::Name, ..Schema::positional(2, 1) }];
    for header in [None, Some(true), Some(false)] {
        let options = InputSpec { header, rules: crate::spec::Recipe::NEWEST.reading, ..InputSpec::default() };
        schemas.extend(
            load(&Source::files([file.path(), file.path()]), &options, &held_out(0.5)).map(|dataset| dataset.schema),
        );
    }
    for schema in &schemas {
        schema.check().unwrap();
        let _ = load_as(&Source::files([file.path()]), schema, &InputSpec::default(), &held_out(0.5));
        let copying = Wanted::Inputs { copy: vec!["1".into()] };
        let _ = Reader::open(&Source::files([file.path()]), schema, &InputSpec::default(), copying)
            .and_then(|mut reader| reader.next_chunk(99));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_random_table_in_a_random_dialect_reads_back_the_same(rows in tables(), dialect in dialects()) {
        let Dataset { schema, samples, .. } = File::of(dialect.write(&rows)).dataset();
        prop_assert_eq!(samples.inputs.dim(), (rows.len(), rows[0].len()));
        for (place, row) in rows.iter().enumerate() {
            let expected = row.iter().zip(&schema.inputs).map(|(&cell, input)| expected_input(cell, &input.kind));
            prop_assert_eq!(cells(samples.inputs.row(place)), expected.collect::<Vec<_>>());
            prop_assert_eq!(is_positive(&samples, place), place % 2 == 1);
        }
    }

    #[test]
    fn random_bytes_never_panic(start in select(&STARTS[..]), bytes in vec(any::<u8>(), 0..200)) {
        read_every_way(&[start, &bytes].concat());
    }

    #[test]
    fn scraps_of_tables_never_panic(scraps in vec(select(&SCRAPS[..]), 0..60)) {
        read_every_way(scraps.concat().as_bytes());
    }

    #[test]
    fn a_damaged_table_never_panics(
        rows in tables(),
        dialect in dialects(),
        edits in vec((0..200usize, 0..8usize, select(&SCRAPS[..])), 1..4),
    ) {
        let mut bytes = dialect.write(&rows);
        for (place, length, scrap) in edits {
            bytes.splice(place.min(bytes.len())..(place + length).min(bytes.len()), scrap.bytes());
        }
        read_every_way(&bytes);
    }
}
