//! Joining rankings of the same samples and settings.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::schedule::Schedule;
use crate::{
    Error, Result,
    notice::Notice,
    spec::{BRACKET, Named, RankBy, Seeds},
    text::{counted, listed},
    train::{Ranking, Row, ShardMark},
};

/// Each ranking comes with the name of its file. Without `keep`, shards keep what their scan did, and other rankings
/// every row. With `partial`, shards may be missing.
pub fn merge(rankings: &[(&str, &Ranking)], keep: Option<usize>, partial: bool) -> Result<(Ranking, Vec<Notice>)> {
    let &(first_name, first) = rankings.first().ok_or_else(|| Error::usage("there are no rankings to merge"))?;
    for (name, ranking) in rankings {
        let identity =
            |it: &Ranking| [("samples", it.data.clone()), ("settings", it.settings.of_figures().to_string())];
        for ((what, ours), (_, theirs)) in identity(first).into_iter().zip(identity(ranking)) {
            if ours != theirs {
                return Err(Error::failure(format!(
                    "{first_name} and {name} differ in their {what}: \"{ours}\" against \"{theirs}\""
                ))
                .cure("Their metrics cannot be compared; merge only scans of the same samples and settings."));
            }
        }
        if ranking.best().test.is_some() != first.best().test.is_some() {
            return Err(Error::failure(format!("only one of {first_name} and {name} has the test columns"))
                .cure("Restore them."));
        }
    }
    let by = first.settings.get("rank-by").and_then(|name| RankBy::named(name).ok());
    let by = by.ok_or_else(|| Error::failure(format!("the settings in {first_name} have no rank-by")))?;
    let marks: Vec<&ShardMark> = rankings.iter().filter_map(|(_, ranking)| ranking.shard.as_ref()).collect();
    let mut notices = check_parts(&marks, partial)?;
    notices.extend(warn_of_unequal_training(rankings));
    let is_one_scan = marks.len() == rankings.len() && marks.iter().all(|mark| mark.scan == marks[0].scan);
    let shards_kept = marks.iter().map(|mark| mark.keep).min().filter(|_| is_one_scan);
    if let (Some(keep), Some(kept)) = (keep, shards_kept)
        && keep > kept
    {
        notices.push(Notice::Warning(format!(
            "the shards kept {kept} rows each, so later rows may not be the scan's; scan with --keep {keep}"
        )));
    }

    let mut rows: Vec<Row> = rankings.iter().flat_map(|(_, ranking)| &ranking.rows).map(|it| it.row.clone()).collect();
    // One seed names different networks in different spaces.
    let network = |row: &Row| format!("{:?}", row.candidate);
    rows.sort_by(|a, b| a.compare(b, by).then_with(|| network(a).cmp(&network(b))));
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert(network(row)));
    rows.truncate(keep.or(shards_kept).unwrap_or(usize::MAX));
    Ok((
        Ranking {
            candidates: candidates(rankings),
            trees: rankings.iter().map(|(_, it)| it.trees).min().unwrap_or(0),
            ..first.clone().with_rows(rows)
        },
        notices,
    ))
}

/// Of all the scans together, less those that are known to be in several. Every shard has the count of its whole scan.
fn candidates(rankings: &[(&str, &Ranking)]) -> Option<u64> {
    let scan = |it: &Ranking| {
        it.shard.as_ref().map_or_else(
            || format!("{:?}", Vec::from_iter(it.rows.iter().map(|it| &it.row.candidate))),
            |mark| mark.scan.clone(),
        )
    };
    let scans: BTreeSet<_> = rankings.iter().filter_map(|(_, it)| Some((scan(it), it.candidates?))).collect();
    let entries =
        rankings.iter().flat_map(|(_, it)| it.rows.iter().map(|row| (format!("{:?}", row.row.candidate), scan(it))));
    let entries: BTreeSet<_> = entries.collect();
    let repeats = entries.len() - entries.iter().map(|(network, _)| network).collect::<BTreeSet<_>>().len();
    scans
        .into_iter()
        .map(|(_, candidates)| candidates)
        .reduce(u64::saturating_add)
        .map(|all| all.saturating_sub(repeats as u64))
}

/// Rows are ordered by their epochs first, which is fair only where a scan's rounds made the difference.
fn warn_of_unequal_training(rankings: &[(&str, &Ranking)]) -> Option<Notice> {
    let epochs = |ranking: &Ranking| ranking.rows.iter().map(|it| it.row.epochs).collect::<BTreeSet<_>>();
    let (most, longest) = rankings.iter().filter_map(|(name, it)| Some((epochs(it).pop_last()?, name))).max()?;
    let (fewer, other) = rankings.iter().find_map(|(name, ranking)| {
        let mut falling = epochs(ranking).into_iter().rev().enumerate();
        let is_cut_short =
            |&(place, it): &(usize, u32)| it < most && (place == 0 || !Schedule::could_stop_at(most, it));
        Some((falling.find(is_cut_short)?.1, name))
    })?;
    Some(Notice::Warning(format!(
        "{longest} has a network that trained for {}, and {other} one that stopped at {fewer}; longer training ranks \
         first whatever its metrics, so give each run the same --epochs, and no --patience or --stop-at",
        counted(most, "epoch")
    )))
}

fn check_parts(marks: &[&ShardMark], partial: bool) -> Result<Vec<Notice>> {
    let mut scans: BTreeMap<(&str, u64), BTreeSet<u64>> = BTreeMap::new();
    for mark in marks {
        scans.entry((&mark.scan, mark.shard.count)).or_default().insert(mark.shard.number);
    }
    let mut notices = Vec::new();
    for (&(scan, count), parts) in scans.iter().filter(|((_, count), parts)| (parts.len() as u64) < *count) {
        let missing = (1..=count.min(Seeds::MOST / BRACKET)).filter(|part| !parts.contains(part));
        let gap = format!("scan {scan} is missing shard {}", listed(missing.map(|part| format!("{part}/{count}"))));
        if !partial {
            let strays = if scans.len() > 1 { "The files are parts of different scans. " } else { "" };
            return Err(
                Error::failure(gap).cure(format!("{strays}Give every part, or use --partial to merge what there is."))
            );
        }
        notices.push(Notice::Warning(gap));
    }
    Ok(notices)
}
