//! Splitting and thinning with any number of strata.

use ndarray::Array2;

use super::{splits::four_parts, *};
use crate::split::{reservoir::Reservoir, splitter::Splitter, thinning::Cap};

const TRAINING: usize = Partition::Training as usize;

fn split(strata: &[Stratum], count: usize, spec: &SplitSpec) -> Reservoir {
    let stop = Stop::default();
    let mut splitter = Splitter::new(spec, &stop);
    for strata in strata.chunks(700) {
        let (cells, origins) = (Array2::zeros((strata.len(), 1)), vec![0; strata.len()]);
        let chunk = Chunk {
            inputs: cells.clone().into(),
            targets: cells,
            strata: strata.to_vec(),
            origins,
            ..Chunk::default()
        };
        splitter.push(&chunk).unwrap();
    }
    splitter.finish(Some(count)).0
}

fn in_turn(count: usize, rows: usize) -> Vec<Stratum> {
    (0..rows).map(|row| (row % count) as Stratum).collect()
}

#[test]
fn every_stratum_is_shared_out_evenly() {
    for order in [SplitOrder::Stratified, SplitOrder::Ordered] {
        for count in [1, 3, 1_000] {
            let found = split(&in_turn(count, 100 * count), count, &four_parts(order)).found;
            assert_eq!(found.len(), count);
            for found in found {
                assert!(found.iter().zip([50, 20, 20, 10]).all(|(rows, share)| rows.abs_diff(share) <= 1), "{found:?}");
            }
        }
    }
}

#[test]
fn an_ordered_split_counts_strata_that_come_late() {
    let sorted: Vec<Stratum> = (0..1_000).map(|row| row / 200).collect();
    let found = split(&sorted, 5, &four_parts(SplitOrder::Ordered)).found;
    assert_eq!(found, [[200, 0, 0, 0], [200, 0, 0, 0], [100, 100, 0, 0], [0, 100, 100, 0], [0, 0, 100, 100]]);
}

#[test]
fn every_fold_gets_its_share_of_every_stratum() {
    let mut rows = [[0; AUTOMATIC_FOLDS]; 7];
    for tag in split(&in_turn(7, 350), 7, &SplitSpec::default()).tags {
        assert_eq!(tag.partition(), TRAINING);
        rows[tag.stratum()][usize::from(tag.assignment.fold)] += 1;
    }
    assert_eq!(rows, [[10; AUTOMATIC_FOLDS]; 7]);
}

#[test]
fn the_commonest_strata_give_way_first() {
    let quotas = |total, found: &[u64]| Cap { total, floor: 0, is_uniform: false }.quotas(found);
    assert_eq!(quotas(100, &[500, 10, 60, 20]), [35, 10, 35, 20]);
    assert_eq!(quotas(11, &[1, 9, 9, 9]), [1, 4, 3, 3]);
    assert_eq!(quotas(100, &[30, 0, 70]), [30, 0, 70]);
    assert_eq!(quotas(7, &[50]), [7]);
    assert_eq!(quotas(7, &[50, 50]), [4, 3]);
}

#[test]
fn a_long_stream_is_thinned_to_its_final_quotas() {
    let strata: Vec<Stratum> = (0..60_000).map(|row| if row < 59_900 { [0, 1, 0, 2][row % 4] } else { 3 }).collect();
    let mut kept = [0; 4];
    let reservoir = split(&strata, 4, &SplitSpec { max_samples: Some(1_000), ..held_out(0.2) });
    reservoir.tags.iter().filter(|tag| tag.partition() == TRAINING).for_each(|tag| kept[tag.stratum()] += 1);
    assert_eq!(kept, [307, 307, 306, 80]);
}
