//! Keeping rows that belong together on one side, where only the whole table shows that they do.

use ndarray::Array1;

use super::{
    Partition, copies,
    near_copies::{self, Key},
    reservoir::Reservoir,
    splitter::settle_validation,
    stratifier::Stratifier,
};
use crate::{
    Error,
    math::{ByHash, random::mix},
    schema::{self, Chain, Reading},
    spec::{SplitOrder, SplitSpec, TaskKind},
    text::shortened,
};

/// A placeholder has this many times the rows of the average value, and this share of all.
const PLACEHOLDER_TIMES: f64 = 10.0;
const PLACEHOLDER_SHARE: f64 = 0.1;

/// What the groups of a split are.
#[derive(Clone, Debug, Default)]
pub struct Grouping {
    pub column: Option<String>,
    /// Whether rows with the same inputs are in one.
    pub has_copies: bool,
    /// Whether the rows showed some of this, and no flag said it.
    pub is_automatic: bool,
}

impl Grouping {
    /// As words to follow "the split is".
    pub fn describe(&self) -> Option<String> {
        let column = self.column.as_ref().map(|column| format!("grouped by {}", shortened(column)));
        let parts =
            Vec::from_iter(column.into_iter().chain(self.has_copies.then(|| "with copies together".to_owned())));
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// Adds to a fault of the split that groups which nobody asked for may have caused.
    pub(super) fn blame(&self, error: Error) -> Error {
        match self.describe().filter(|_| self.is_automatic) {
            Some(how) => error
                .at(format!("the split is {how}"))
                .cure("Add samples. If the rows are independent, give --no-auto-group."),
            None => error,
        }
    }
}

/// Of which rows are together, whatever the groups are called.
pub fn fingerprint(groups: &[u64]) -> String {
    let (mut firsts, mut chain) = (ByHash::default(), Chain::default());
    groups.iter().zip(0..).for_each(|(&group, row)| chain.add(*firsts.entry(group).or_insert(row)));
    schema::fingerprint([chain])
}

/// The codes of each of the table's identifiers. The reservoir must not be concluded, since that drops them.
pub fn identities(reservoir: &Reservoir, reading: &Reading) -> Vec<Array1<f32>> {
    // A code below 0 is for a value that found no room.
    let codes = |place| reservoir.column(place).map(|code| if code >= 0.0 { code } else { f32::NAN }).collect();
    reading.identifiers.iter().map(|it| codes(it.place)).collect()
}

/// The group of a row that is in no other.
pub fn own_group(row: u64) -> u64 {
    mix(!row)
}

fn own_where_missing(values: impl Iterator<Item = Option<u64>>) -> Vec<u64> {
    values.zip(0..).map(|(value, row): (_, u64)| value.unwrap_or(own_group(row))).collect()
}

/// Gives the concluded reservoir its groups, and moves rows so that each group is on one side. `spec` is what was
/// `asked`, with its validation rule resolved; that may change.
pub fn regroup(
    reservoir: &mut Reservoir,
    identities: &[Array1<f32>],
    reading: &Reading,
    asked: &SplitSpec,
    spec: &mut SplitSpec,
) -> Grouping {
    let mut grouping = Grouping { column: spec.group.clone(), ..Grouping::default() };
    if spec.group.is_none() {
        let known = std::mem::take(&mut reservoir.groups);
        if spec.looks_for_people()
            && let Some((column, groups)) = people(reservoir, known, identities, reading)
        {
            (grouping.column, grouping.is_automatic, reservoir.groups) =
                (Some(column), true, without_placeholders(groups));
        }
    }
    let inputs = reservoir.inputs();
    let copies = match (spec.groups_copies, spec.groups_automatically) {
        (true, _) => inputs.rows().into_iter().map(|row| Some(copies::hash_inputs(row.iter().copied()))).collect(),
        (_, true) => copies::find(
            copies::without_row_numbers(inputs, &reading.schema).view(),
            &Vec::from_iter(reservoir.tags.iter().map(|tag| tag.stratum())),
        ),
        _ => Vec::new(),
    };
    if !copies.is_empty() {
        grouping.has_copies = true;
        grouping.is_automatic |= !spec.groups_copies;
        let copies = own_where_missing(copies.into_iter());
        reservoir.groups = if reservoir.groups.is_empty() { copies } else { joined(&reservoir.groups, &copies) };
    }
    if grouping.is_automatic || grouping.has_copies {
        // Dealing again keeps the classes in their shares. A thinned table is large enough to keep them by chance.
        let deals_again = grouping.is_automatic && spec.order == SplitOrder::Stratified && !reservoir.is_thinned();
        let (mut dealer, mut sides) = (deals_again.then(|| Stratifier::new(asked)), ByHash::default());
        for row in 0..reservoir.tags.len() {
            let tag = reservoir.tags[row];
            let deal = || dealer.as_mut().map_or(tag.assignment, |dealer| dealer.assign(tag.stratum, None));
            reservoir.reassign(row, *sides.entry(reservoir.groups[row]).or_insert_with(deal));
        }
        if deals_again {
            *spec = settle_validation(reservoir, asked, reading.classes_in_every_fold());
        }
    }
    grouping
}

/// The column that tells people apart, with each row's value. It is a model's, if those are `known`.
fn people(
    reservoir: &Reservoir,
    known: Vec<u64>,
    identities: &[Array1<f32>],
    reading: &Reading,
) -> Option<(String, Vec<u64>)> {
    let schema = &reading.schema;
    if !known.is_empty() {
        return schema.group.clone().map(|column| (column, known));
    }
    let (inputs, identifiers) = (reservoir.inputs(), reading.identifiers.iter().zip(identities));
    let identifiers = identifiers.map(|(it, codes)| Key { name: &it.name, cells: codes.view(), input: None });
    let columns = schema.inputs.iter().zip(inputs.columns()).enumerate();
    let columns = columns.map(|(input, (it, cells))| Key { name: &it.name, cells, input: Some(input) });
    let key = near_copies::likeliest(identifiers.chain(columns), inputs, schema)?;
    Some((key.name.to_owned(), own_where_missing(key.cells.iter().map(|&cell| key.value(cell, schema)))))
}

/// Parts the rows of a value such as `0` or `guest`, which has far more of them than any person would.
fn without_placeholders(groups: Vec<u64>) -> Vec<u64> {
    let sizes = copies::occurrences(&groups);
    let usual = groups.len() as f64 / sizes.iter().map(|&size| 1.0 / size as f64).sum::<f64>();
    let is_person =
        |size: usize| size as f64 <= f64::max(PLACEHOLDER_TIMES * usual, PLACEHOLDER_SHARE * sizes.len() as f64);
    own_where_missing(groups.iter().zip(&sizes).map(|(&group, &size)| is_person(size).then_some(group)))
}

/// Groups in which rows are together if they are so in either of two groupings: a union-find.
fn joined(one: &[u64], other: &[u64]) -> Vec<u64> {
    fn root(parents: &mut [usize], mut row: usize) -> usize {
        while parents[row] != row {
            parents[row] = parents[parents[row]];
            row = parents[row];
        }
        row
    }
    let mut parents = Vec::from_iter(0..one.len());
    for groups in [one, other] {
        let mut firsts = ByHash::default();
        for (row, &group) in groups.iter().enumerate() {
            let [a, b] = [row, *firsts.entry(group).or_insert(row)].map(|row| root(&mut parents, row));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..one.len()).map(|row| mix(root(&mut parents, row) as u64)).collect()
}

/// The places of one row of each group, at random. A guarantee needs independent rows, and those of a group are not.
/// With two classes it is for one of them, so a group gives a row of each.
pub fn one_of_each(rows: impl Iterator<Item = (usize, u64, usize)>, task: TaskKind) -> Vec<usize> {
    let mut chosen = ByHash::<usize>::default();
    for (row, group, class) in rows {
        let key = if task == TaskKind::Binary { group ^ mix(class as u64) } else { group };
        let best = chosen.entry(key).or_insert(row);
        *best = std::cmp::min_by_key(*best, row, |&row| mix(row as u64));
    }
    let mut rows: Vec<usize> = chosen.into_values().collect();
    rows.sort_unstable();
    rows
}

/// Drops all but [`one_of_each`] of the calibration rows. They cannot train, since the model must not know their groups.
pub fn thin_calibration(reservoir: &mut Reservoir, task: TaskKind) {
    let is_calibration = |row: usize| reservoir.tags[row].assignment.partition == Partition::Calibration;
    let rows = (0..reservoir.groups.len()).filter(|&row| is_calibration(row));
    let chosen = one_of_each(rows.map(|row| (row, reservoir.groups[row], reservoir.tags[row].stratum())), task);
    if chosen.is_empty() {
        return;
    }
    let kept =
        Vec::from_iter((0..reservoir.tags.len()).map(|row| !is_calibration(row) || chosen.binary_search(&row).is_ok()));
    for (tag, _) in reservoir.tags.iter().zip(&kept).filter(|&(_, &is_kept)| !is_kept) {
        reservoir.found[tag.stratum()][tag.partition()] -= 1;
    }
    reservoir.keep(&kept);
}
