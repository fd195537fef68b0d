//! Several files as one stream of parsed rows.

use std::{collections::VecDeque, path::PathBuf};

use super::{
    locate::{Found, Layout},
    parser::{Parser, Places, Row},
    profile::FileProfile,
};
use crate::{
    Error, Result,
    notice::Notice,
    source::{EmptyRows, Expected, Table},
    spec::InputSpec,
    text::{listed, shortened},
};

/// The columns to read besides the inputs.
#[derive(Default)]
pub struct Extras {
    pub labels: Vec<Pick>,
    pub weight: Option<Pick>,
    pub group: Option<Pick>,
    pub copied: Vec<Pick>,
    /// Columns of the layout whose missing cells are only counted.
    pub ignored: Vec<usize>,
}

pub enum Pick {
    /// A column of the layout.
    Required(usize),
    IfPresent(usize),
    /// What the user gave to a flag.
    Given {
        column: String,
        flag: &'static str,
    },
}

pub struct Feed {
    pub parser: Parser,
    pub table: Table,
    pub places: Places,
    pub layout: Layout,
    pub files: Vec<FileProfile>,
    pub notices: Vec<Notice>,
    extras: Extras,
    opener: Opener,
}

/// Opens files in turn.
pub struct Opener {
    pending: VecDeque<PathBuf>,
    options: InputSpec,
    expected: Expected,
    empty_rows: EmptyRows,
}

impl Opener {
    /// Also opens the first file.
    pub fn start(
        files: &[PathBuf],
        options: &InputSpec,
        expected: Expected,
        empty_rows: EmptyRows,
    ) -> Result<(Self, Table)> {
        if files.iter().filter(|file| file.as_os_str() == "-").count() > 1 {
            return Err(Error::usage("stdin is given twice").cure("Give - only once."));
        }
        // A wrong name at the end of the list should not cost the reading of the files before it.
        for file in files.iter().filter(|file| file.as_os_str() != "-") {
            file.metadata().map_err(|cause| Error::io("read", file, &cause))?;
        }
        let mut opener =
            Self { pending: files.iter().cloned().collect(), options: options.clone(), expected, empty_rows };
        let first = opener.next()?.ok_or_else(|| Error::usage("no sample file is given"))?;
        Ok((opener, first))
    }

    fn next(&mut self) -> Result<Option<Table>> {
        self.pending
            .pop_front()
            .map(|path| Table::open(&path, &self.options, &self.expected, self.empty_rows))
            .transpose()
    }
}

impl Feed {
    pub fn new(opener: Opener, table: Table, layout: Layout, extras: Extras, parser: Parser) -> Result<Self> {
        let mut feed = Self {
            parser,
            table,
            places: Places::default(),
            layout,
            files: Vec::new(),
            notices: Vec::new(),
            extras,
            opener,
        };
        feed.enter_table()?;
        Ok(feed)
    }

    /// The next row that has a label and a weight, where those are wanted.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Row<'_>>> {
        while self.advance()? {
            if self.parser.read(&self.table, &self.places)? {
                return Ok(Some(self.parser.row()));
            }
        }
        Ok(None)
    }

    fn advance(&mut self) -> Result<bool> {
        while !self.table.advance()? {
            let Some(table) = self.opener.next()? else { return Ok(false) };
            self.table = table;
            self.enter_table()?;
        }
        Ok(true)
    }

    fn enter_table(&mut self) -> Result<()> {
        self.places = self.locate().map_err(|error| error.at(self.table.file()))?;
        let is_weighted = self.places.weight.is_some();
        if !self.files.is_empty() && is_weighted != self.parser.is_weighted {
            return Err(Error::failure("only some of the files have weights")
                .at(self.table.file())
                .cure("Give them all a weight column, or none."));
        }
        self.parser.is_weighted = is_weighted;
        self.notices.extend(self.table.doubt.take().map(Notice::Warning));
        self.files.push(FileProfile::of(&self.table));
        Ok(())
    }

    fn locate(&mut self) -> Result<Places> {
        let found = self.layout.find_in(&mut self.table.shape)?;
        let place = |pick: &Pick| self.place_of(pick, &found);
        let places_of =
            |picks: &[Pick]| picks.iter().filter_map(|pick| place(pick).transpose()).collect::<Result<Vec<_>>>();
        let place_of = |pick: &Option<Pick>| pick.as_ref().map_or(Ok(None), place);
        let labels = places_of(&self.extras.labels)?;
        let vector_weight = self.table.shape.dims.and_then(|dims| dims.weight).filter(|_| !labels.is_empty());
        let places = Places {
            inputs: self.layout.inputs.iter().filter_map(|&input| found[input]).collect(),
            weight: place_of(&self.extras.weight)?.or(vector_weight),
            group: place_of(&self.extras.group)?,
            copied: places_of(&self.extras.copied)?,
            ignored: self.extras.ignored.iter().map(|&column| found[column]).collect(),
            labels,
        };
        if let Some(&place) = places.labels.iter().find(|place| places.inputs.contains(place)) {
            let name = shortened(&self.table.shape.names.all()[place]);
            return Err(Error::failure(format!("column {name} would be both an input and the label"))
                .cure("Give --label another column."));
        }
        Ok(places)
    }

    fn place_of(&self, pick: &Pick, found: &Found) -> Result<Option<usize>> {
        let shape = &self.table.shape;
        match pick {
            Pick::IfPresent(column) => Ok(found[*column]),
            Pick::Required(column) if found[*column].is_some() => Ok(found[*column]),
            Pick::Required(column) => {
                let cure = if self.layout.labels.contains(column) {
                    "Add it, or name the label column with --label."
                } else {
                    "Add it."
                };
                Err(self.layout.absent(&[*column], shape).cure(cure))
            }
            Pick::Given { column, flag } => {
                let by_original_name = || found[self.layout.names.find(column)?];
                shape.names.pick(column, flag).or_else(|error| by_original_name().ok_or(error)).map(Some)
            }
        }
    }

    /// The files so far, for messages about them all.
    pub fn name(&self) -> String {
        listed(self.files.iter().map(|file| file.name.clone()))
    }
}
