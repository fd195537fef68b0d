//! A split by the values of a column, so that the held-out rows are the latest.

use super::{
    Assignment, PARTITIONS, Partition,
    reservoir::Reservoir,
    thinning::{Cap, Thinner},
};
use crate::{
    Error, Result,
    math::ByHash,
    schema::{ColumnKind, Schema},
    source::Names,
    spec::SplitSpec,
    text::shortened,
};

const DAY_MINUTES: f32 = 1_440.0;

/// The place of the time column among the inputs.
pub fn input(schema: &Schema, column: &str) -> Result<usize> {
    let name = &schema.columns[Names::new(&schema.columns).pick(column, "--time-column")?];
    let place = schema
        .inputs
        .iter()
        .position(|input| input.name == *name && !matches!(input.kind, ColumnKind::Category { .. }));
    place.ok_or_else(|| {
        Error::failure(format!("the --time-column {} is not an input of dates or numbers", shortened(name)))
            .cure("`seedscan inspect` shows how it is read.")
    })
}

/// A day, or a number, goes whole to the side that its middle row falls on, and a group where its earliest row does. A
/// row with no time trains. The rows must be concluded, and all still counted as training rows.
pub fn assign(reservoir: &mut Reservoir, input: usize, is_date: bool, spec: &SplitSpec) {
    let time = |cell: f32| {
        if cell.is_nan() {
            f32::MIN
        } else if is_date {
            (cell / DAY_MINUTES).floor()
        } else {
            cell
        }
    };
    let mut rows: Vec<(f32, usize)> = reservoir.column(input).map(time).zip(0..).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (found, mut kept) = (reservoir.found_in(Partition::Training as usize), vec![0.0; reservoir.found.len()]);
    reservoir.tags.iter().for_each(|tag| kept[tag.stratum()] += 1.0);
    let stands_for: Vec<f64> =
        reservoir.tags.iter().map(|tag| found[tag.stratum()] as f64 / kept[tag.stratum()]).collect();

    let (all, mut before, mut groups) = (found.iter().sum::<u64>() as f64, 0.0, ByHash::default());
    let mut counts = vec![[0.0; PARTITIONS]; found.len()];
    for moment in rows.chunk_by(|a, b| a.0 == b.0) {
        let size: f64 = moment.iter().map(|&(_, row)| stands_for[row]).sum();
        let assignment = Assignment::at(if before == 0.0 { 0.0 } else { (before + size / 2.0) / all }, spec);
        before += size;
        for &(_, row) in moment {
            let assignment =
                reservoir.groups.get(row).map_or(assignment, |&group| *groups.entry(group).or_insert(assignment));
            reservoir.tags[row].assignment = assignment;
            counts[reservoir.tags[row].stratum()][assignment.partition as usize] += stands_for[row];
        }
    }
    reservoir.found = counts.into_iter().map(|counts| counts.map(|rows: f64| rows.round() as u64)).collect();
    Thinner::new(Cap::of_partitions(spec), spec.seed).thin(reservoir);
}
