//! What `--max-samples` keeps.

use super::{splits::four_parts, *};

const ROWS: usize = 30_000;

fn capped(file: &File, rows: u64, split: SplitSpec) -> Dataset {
    file.load(&SplitSpec { max_samples: Some(rows), ..split }).unwrap()
}

#[test]
fn a_rows_side_never_depends_on_the_cap() {
    let file = table("x,family,label", ROWS, |row| format!("{},{},{}", 2 * row, row / 3, u8::from(row % 7 == 0)));
    for (order, group) in [SplitOrder::Stratified, SplitOrder::Ordered]
        .into_iter()
        .flat_map(|order| [(order, None), (order, Some("family"))])
    {
        let split = SplitSpec { group: group.map(String::from), ..four_parts(order) };
        let whole = file.load(&split).unwrap();
        for cap in [50, 3_000] {
            let thinned = capped(&file, cap, split.clone());
            assert_eq!((thinned.split.training.rows.len() as u64, &thinned.fingerprints), (cap, &whole.fingerprints));
            for (side, (part, whole_part)) in parts(&thinned).into_iter().zip(parts(&whole)).enumerate() {
                // Calibration takes one of the rows that are left of each group, so there the group's side is compared.
                let size = if side == 2 && group.is_some() { 3 } else { 1 };
                let units = |dataset, part: &Part| origins(dataset, &part.rows).into_iter().map(|it| (it - 1) / size);
                let all = Vec::from_iter(units(&whole, whole_part));
                assert!(units(&thinned, part).all(|unit| all.binary_search(&unit).is_ok()));
                assert!(size > 1 || part.found == whole_part.found);
            }
        }
    }
}

#[test]
fn kept_rows_keep_their_inputs_and_targets() {
    let samples = capped(&labelled(ROWS, |row| row % 7 == 0), 500, held_out(0.2)).samples;
    for (row, origin) in samples.origins.iter().enumerate() {
        assert_eq!(
            (samples.inputs[[row, 0]], is_positive(&samples, row)),
            (2.0 * (origin - 1) as f32, origin % 7 == 1)
        );
    }
}

#[test]
fn the_common_class_is_thinned_first_down_to_equal_shares() {
    for is_positive in [|row| row < 300, |row| row % 100 == 50, |row| row >= ROWS - 300] {
        let file = labelled(ROWS, is_positive);
        assert_eq!(capped(&file, 1_000, held_out(0.2)).split.training.kept, classes(760, 240));
        assert_eq!(capped(&file, 200, held_out(0.2)).split.training.kept, classes(100, 100));
    }
}

#[test]
fn held_out_rows_keep_enough_for_a_hundred_errors() {
    let file = labelled(ROWS, |row| row % 2 == 0);
    let kept = |target_rate| validation(&capped(&file, 1_000, SplitSpec { target_rate, ..held_out(0.2) })).kept.clone();
    assert_eq!(kept(None), classes(125, 125));
    assert_eq!(kept(Some(0.05)), classes(2_000, 2_000));
    assert_eq!(kept(Some(0.001)), classes(3_000, 3_000));
}

#[test]
fn the_kept_rows_come_from_all_over_the_file() {
    let file = labelled(ROWS, |row| row % 2 == 0);
    let kept = |seed| {
        let dataset = capped(&file, 1_000, SplitSpec { seed, ..held_out(0.2) });
        origins(&dataset, &dataset.split.training.rows)
    };
    let mut by_fifth = [0; 5];
    kept(0).iter().for_each(|origin| by_fifth[(*origin as usize - 1) * 5 / ROWS] += 1);
    assert!(by_fifth.iter().all(|rows| (150..250).contains(rows)), "{by_fifth:?}");
    assert_ne!(kept(0), kept(1));
}
