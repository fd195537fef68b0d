//! Finding the columns of one table, or of a model, in another table.

use std::collections::HashSet;

use super::{Matching, Schema};
use crate::{
    Error, Result,
    source::{Header, Names},
    spec::values,
    text::{counted, listed, shortened},
};

/// The columns of the original table, and which of them are needed. The numbers are places in `names`.
pub struct Layout {
    pub names: Names,
    pub matching: Matching,
    pub inputs: Vec<usize>,
    pub labels: Vec<usize>,
    /// The values that the label is known to have.
    pub label_values: Vec<String>,
    pub weight: Option<usize>,
    /// Columns whose missing cells are only counted.
    pub ignored: Vec<usize>,
    /// Whether that is worth reading them for.
    pub counts_ignored: bool,
    pub picks: Picks,
    /// Whether flags can still change how a column is read, which they cannot for a model.
    pub is_new: bool,
}

/// The columns to read besides the inputs.
#[derive(Default)]
pub struct Picks {
    pub labels: Vec<Pick>,
    pub weight: Option<Pick>,
    pub group: Option<Pick>,
    /// What was given to `--by`. Those columns are copied too.
    pub segments: Option<String>,
    /// Columns and ranges of them, as the user gave them.
    pub copied: Vec<String>,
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

/// Where the wanted columns stand in one table.
#[derive(Default)]
pub struct Places {
    pub inputs: Vec<usize>,
    pub labels: Vec<usize>,
    pub weight: Option<usize>,
    pub group: Option<usize>,
    /// Whether a row may lack a group, and is then one of its own.
    pub is_group_optional: bool,
    pub copied: Vec<usize>,
    pub ignored: Vec<Option<usize>>,
    /// A wanted column, and another of the same name.
    pub twins: Vec<(usize, usize)>,
    /// Whether names took no part in finding the columns.
    pub is_by_position: bool,
    /// Where the label stands, if it is there and is not wanted.
    pub unread_label: Option<usize>,
}

impl Places {
    /// Those whose cells matter.
    pub fn needed(&self) -> impl Iterator<Item = usize> {
        let twins = self.twins.iter().map(|(_, twin)| twin);
        let others = self.weight.iter().chain(&self.group).chain(&self.copied).chain(twins);
        self.inputs.iter().chain(&self.labels).chain(others).copied()
    }
}

impl Layout {
    pub fn of_schema(schema: &Schema) -> Self {
        let names = Names::new(&schema.columns);
        Self {
            matching: schema.matching,
            inputs: schema.inputs.iter().filter_map(|input| names.find_exactly(&input.name)).collect(),
            labels: schema.label.columns().iter().filter_map(|name| names.find_exactly(name)).collect(),
            weight: schema.weight.as_ref().and_then(|name| names.find_exactly(name)),
            label_values: schema.label.values().into_iter().cloned().collect(),
            ignored: Vec::new(),
            picks: Picks::default(),
            is_new: false,
            counts_ignored: false,
            names,
        }
    }

    pub fn names_of(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.names.all()[column].clone()).collect()
    }

    pub fn places_in(&self, header: &mut Header) -> Result<Places> {
        let (found, is_by_position) = self.find_in(header)?;
        let places_of = |picks: &[Pick]| -> Result<Vec<usize>> {
            picks.iter().filter_map(|pick| self.place_of(pick, &found, header).transpose()).collect()
        };
        let labels = places_of(&self.picks.labels)?;
        let declared_weight = header.weight().filter(|_| !labels.is_empty());
        let mut places = Places {
            inputs: self.inputs.iter().filter_map(|&input| found[input]).collect(),
            weight: places_of(self.picks.weight.as_slice())?.pop().or(declared_weight),
            group: places_of(self.picks.group.as_slice())?.pop(),
            is_group_optional: matches!(self.picks.group, Some(Pick::IfPresent(_))),
            copied: [
                self.listed_places((&self.picks.copied, "--copy"), &found, header)?,
                self.segment_places(&found, header)?,
            ]
            .concat(),
            twins: Vec::new(),
            is_by_position,
            unread_label: self.labels.first().and_then(|&label| found[label]).filter(|_| labels.is_empty()),
            ignored: self.ignored.iter().map(|&column| found[column]).collect(),
            labels,
        };
        if let Some(&place) = places.labels.iter().find(|place| places.inputs.contains(place)) {
            let name = shortened(&header.columns.all()[place]);
            return Err(Error::failure(format!("column {name} would be both an input and the label"))
                .cure("Give --label another column."));
        }
        if !is_by_position {
            places.twins = self.twins(&places, header);
        }
        Ok(places)
    }

    /// One name may have a comma in it.
    fn segment_places(&self, found: &[Option<usize>], header: &Header) -> Result<Vec<usize>> {
        let is_one = |given: &String| header.columns.find(given).is_some();
        let list = self
            .picks
            .segments
            .iter()
            .flat_map(|given| if is_one(given) { vec![given.clone()] } else { values::list(given) });
        self.listed_places((&Vec::from_iter(list), "--by"), found, header)
    }

    fn listed_places(
        &self,
        (list, flag): (&[String], &str),
        found: &[Option<usize>],
        header: &Header,
    ) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for given in list {
            let by_original_name = || found[self.names.find(given)?].map(|place| place..=place);
            places.extend(header.columns.pick_range(given, flag).or_else(|error| by_original_name().ok_or(error))?);
        }
        Ok(places)
    }

    /// Not those whose name came twice in the original table too, where their order told them apart.
    fn twins(&self, places: &Places, header: &Header) -> Vec<(usize, usize)> {
        let wanted: HashSet<&usize> = places.inputs.iter().chain(&places.labels).chain(&places.weight).collect();
        let numbered = self.names.all().iter().filter_map(|name| name.rsplit_once('.'));
        let repeated: HashSet<&str> = numbered.filter(|(_, end)| end.parse::<usize>().is_ok()).map(|it| it.0).collect();
        let is_in_doubt =
            |first: &usize| wanted.contains(first) && !repeated.contains(header.columns.all()[*first].as_str());
        header.columns.repeats().iter().copied().filter(|(first, _)| is_in_doubt(first)).collect()
    }

    fn place_of(&self, pick: &Pick, found: &[Option<usize>], header: &Header) -> Result<Option<usize>> {
        match *pick {
            Pick::Required(column) if found[column].is_none() => {
                let other = if self.labels.contains(&column) { ", or name the label column with --label" } else { "" };
                Err(self.absent(&[column], header).cure(format!("Add it{other}.")))
            }
            Pick::Required(column) | Pick::IfPresent(column) => Ok(found[column]),
            Pick::Given { ref column, flag } => {
                let by_original_name = || found[self.names.find(column)?];
                header.columns.pick(column, flag).or_else(|error| by_original_name().ok_or(error)).map(Some)
            }
        }
    }

    /// The place in the table of each of `names` that is there, and whether by position. Fails unless every input is.
    fn find_in(&self, header: &mut Header) -> Result<(Vec<Option<usize>>, bool)> {
        let by_name = self.by_name(header);
        let absent: Vec<usize> = self.inputs.iter().copied().filter(|&input| by_name[input].is_none()).collect();
        match (self.matching, header.is_named) {
            (Matching::Name | Matching::Position, true) if absent.is_empty() => Ok((by_name, false)),
            (Matching::Name, true) => Err(self.absent(&absent, header).cure(format!(
                "Its columns are {}. Rename them, or give --no-header if the first row is a sample.",
                header.columns.listed()
            ))),
            _ => Ok((self.by_position(header)?, true)),
        }
    }

    fn absent(&self, columns: &[usize], header: &Header) -> Error {
        let names = listed(columns.iter().map(|&column| shortened(&self.names.all()[column])));
        let noun = if columns.len() == 1 { "column" } else { "columns" };
        let hint = if header.is_named { "" } else { ", going by the number of cells" };
        Error::failure(format!("the {} lacks the {noun} {names}{hint}", header.noun()))
    }

    fn by_name(&self, header: &Header) -> Vec<Option<usize>> {
        // A column that has exactly the name of another is not this one in a different letter case.
        let is_free = |&place: &usize| self.names.find_exactly(&header.columns.all()[place]).is_none();
        let find =
            |name: &String| header.columns.find_exactly(name).or_else(|| header.columns.find(name).filter(is_free));
        self.names.all().iter().map(find).collect()
    }

    fn by_position(&self, header: &mut Header) -> Result<Vec<Option<usize>>> {
        let all: Vec<usize> = (0..self.names.all().len()).collect();
        let without = |dropped: &[usize], from: &[usize]| {
            let mut is_dropped = vec![false; all.len()];
            dropped.iter().for_each(|&column| is_dropped[column] = true);
            from.iter().copied().filter(|&column| !is_dropped[column]).collect::<Vec<_>>()
        };
        let unlabelled = without(&self.labels, &all);
        let features = without(self.weight.as_slice(), &unlabelled);
        let mut found = vec![None; all.len()];
        let mut place = |columns: &[usize], places: std::ops::Range<usize>| {
            columns.iter().zip(places).for_each(|(&column, place)| found[column] = Some(place));
        };
        let (first, width) = (usize::from(header.has_index), header.width());
        let noun = header.noun();
        let expected = counted(features.len(), "input column");
        let mismatch = |has: String| Error::failure(format!("the {noun} has {has}, but {expected} are expected"));

        if let Some(vectors) = header.vectors {
            let inputs = [&features, &self.inputs].into_iter().find(|columns| columns.len() == vectors.inputs);
            place(inputs.ok_or_else(|| mismatch(counted(vectors.inputs, "input")))?, 0..vectors.inputs);
            place(self.weight.as_slice(), vectors.inputs..vectors.output_places().start);
            place(&self.labels, vectors.output_places());
        } else if self.matching == Matching::Leading && width >= first + features.len() {
            place(&features, first..width);
            let spare = width - first - features.len();
            place(&self.labels, if spare >= self.labels.len() { width - self.labels.len() } else { width }..width);
        } else {
            let labelled_inputs = [&self.inputs[..], &self.labels].concat();
            let unweighted = without(self.weight.as_slice(), &all);
            let orders = [&all, &unlabelled, &unweighted, &features, &self.inputs, &labelled_inputs];
            // With no header, columns at the end that start out empty were taken for padding.
            let widest = if header.is_named { width } else { header.padded_width.max(width) };
            let Some(order) = orders.into_iter().find(|order| (width..=widest).contains(&(first + order.len()))) else {
                let cure = format!("give all {} of the original table, with or without the label", all.len());
                let hint = if width == all.len() + 1 { " If the first is a row index, leave it out." } else { "" };
                return Err(
                    mismatch(counted(width, "column")).cure(format!("Columns are matched by position: {cure}.{hint}"))
                );
            };
            place(order, first..first + order.len());
            if first + order.len() > width {
                header.widen(order.len());
            }
        }
        Ok(found)
    }
}
