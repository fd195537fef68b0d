//! Joining rankings of the same samples and settings.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use clap::ValueEnum;

use super::{Ranking, ShardMark};
use crate::{
    Error, Result,
    metrics::RankBy,
    notice::Notice,
    scan::{BRACKET, Seeds},
    text::listed,
    train::Row,
};

#[derive(Clone, Copy, Default)]
pub struct Merging {
    /// By default, what the shards kept; other rankings keep every row.
    pub keep: Option<usize>,
    /// Whether shards may be missing.
    pub partial: bool,
}

/// Each ranking comes with the name of its file. There is at least one.
pub fn merge(rankings: Vec<(String, Ranking)>, how: Merging) -> Result<(Ranking, Vec<Notice>)> {
    let (first_name, first) = &rankings[0];
    for (name, ranking) in &rankings {
        for (what, ours, theirs) in
            [("samples", &first.data, &ranking.data), ("settings", &first.settings, &ranking.settings)]
        {
            if ours != theirs {
                return Err(Error::failure(format!(
                    "{first_name} and {name} differ in their {what}: \"{ours}\" against \"{theirs}\""
                ))
                .cure("Their figures cannot be compared; merge only scans of the same samples and settings."));
            }
        }
        if ranking.rows[0].row.test.is_some() != first.rows[0].row.test.is_some() {
            return Err(Error::failure(format!("only one of {first_name} and {name} has the test columns"))
                .cure("Restore them."));
        }
    }
    let by = first.setting("rank-by").and_then(|name| RankBy::from_str(name, true).ok());
    let by = by.ok_or_else(|| Error::failure(format!("the settings in {first_name} have no rank-by")))?;
    let marks: Vec<&ShardMark> = rankings.iter().filter_map(|(_, ranking)| ranking.shard.as_ref()).collect();
    let mut notices = check_parts(&marks, how)?;
    let is_one_scan = marks.len() == rankings.len() && marks.iter().all(|mark| mark.scan == marks[0].scan);
    let shards_kept = marks.iter().map(|mark| mark.keep).min().filter(|_| is_one_scan);
    if let (Some(keep), Some(kept)) = (how.keep, shards_kept)
        && keep > kept
    {
        notices.push(Notice::Warning(format!(
            "the shards kept {kept} rows each, so later rows may not be the scan's; scan with --keep {keep}"
        )));
    }

    let (settings, data) = (first.settings.clone(), first.data.clone());
    let mut rows: Vec<Row> =
        rankings.into_iter().flat_map(|(_, ranking)| ranking.rows).map(|placed| placed.row).collect();
    // One seed names different networks in different spaces.
    let network = |row: &Row| format!("{:?}", row.candidate);
    rows.sort_by(|a, b| a.compare(b, by).then_with(|| network(a).cmp(&network(b))));
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert(network(row)));
    rows.truncate(how.keep.or(shards_kept).unwrap_or(usize::MAX));
    Ok((Ranking::new(rows, settings, data), notices))
}

fn check_parts(marks: &[&ShardMark], how: Merging) -> Result<Vec<Notice>> {
    let mut scans: BTreeMap<(&str, u64), BTreeSet<u64>> = BTreeMap::new();
    for mark in marks {
        scans.entry((&mark.scan, mark.shard.count)).or_default().insert(mark.shard.number);
    }
    let mut notices = Vec::new();
    for (&(scan, count), parts) in scans.iter().filter(|((_, count), parts)| (parts.len() as u64) < *count) {
        let missing = (1..=count.min(Seeds::MOST / BRACKET)).filter(|part| !parts.contains(part));
        let gap = format!("scan {scan} is missing shard {}", listed(missing.map(|part| format!("{part}/{count}"))));
        if !how.partial {
            let strays = if scans.len() > 1 { "The files are parts of different scans. " } else { "" };
            return Err(
                Error::failure(gap).cure(format!("{strays}Give every part, or use --partial to merge what there is."))
            );
        }
        notices.push(Notice::Warning(gap));
    }
    Ok(notices)
}
