//! Which rows go to which side.

use super::*;

pub fn four_parts(order: SplitOrder) -> SplitSpec {
    SplitSpec { test: TestRule::Fraction(0.1), calibration_fraction: Some(0.2), order, ..held_out(0.2) }
}

#[test]
fn each_class_is_shared_out_evenly_even_if_the_file_is_sorted() {
    for file in [labelled(1_000, |row| row % 10 == 3), labelled(1_000, |row| row >= 900)] {
        let dataset = file.load(&four_parts(SplitOrder::Stratified)).unwrap();
        for (part, tenths) in parts(&dataset).into_iter().zip([5, 2, 2, 1]) {
            assert!(part.kept[0].abs_diff(90 * tenths) <= 1 && part.kept[1].abs_diff(10 * tenths) <= 1);
            assert_eq!(part.kept, part.found);
        }
        let mut rows: Vec<u32> = parts(&dataset).iter().flat_map(|part| part.rows.clone()).collect();
        rows.sort_unstable();
        assert!(rows.into_iter().eq(0..1_000));
    }
}

#[test]
fn the_seed_decides_the_split_and_the_positive_class_does_not() {
    let rows = |is_positive: fn(usize) -> bool, seed| {
        validation(&labelled(100, is_positive).load(&SplitSpec { seed, ..held_out(0.2) }).unwrap()).rows.clone()
    };
    assert_eq!(rows(|row| row % 4 == 0, 0), rows(|row| row % 4 != 0, 0));
    assert_ne!(rows(|row| row % 4 == 0, 0), rows(|row| row % 4 == 0, 1));
}

#[test]
fn test_rows_do_not_depend_on_the_other_parts() {
    let file = labelled(500, |row| row % 3 == 0);
    let test_rows =
        |split| file.load(&SplitSpec { test: TestRule::Fraction(0.1), ..split }).unwrap().split.test.unwrap().rows;
    assert_eq!(test_rows(four_parts(SplitOrder::Stratified)), test_rows(SplitSpec::default()));
}

#[test]
fn small_tables_get_folds_by_default() {
    let split_of = |rows: u64| labelled(rows as usize, |row| row % 4 == 0).load(&SplitSpec::default()).unwrap();
    let small = split_of(SMALL_TABLE_ROWS - 1);
    let Validation::Folds(folds) = &small.split.validation else { panic!("a small table gets folds") };
    assert_eq!(small.split_spec.validation, ValidationRule::Folds(folds.len()));
    assert_eq!(folds.concat().len() as u64, SMALL_TABLE_ROWS - 1);
    assert!(folds.iter().all(|fold| fold.len().abs_diff(folds[0].len()) <= 2));
    assert_eq!(split_of(SMALL_TABLE_ROWS).split_spec.validation, ValidationRule::Fraction(0.2));
}

#[test]
fn the_resolved_options_give_the_same_split() {
    let file = labelled(100, |row| row % 4 == 0);
    let first = file.load(&SplitSpec::default()).unwrap();
    assert_eq!(format!("{:?}", file.load(&first.split_spec).unwrap().split), format!("{:?}", first.split));
}

#[test]
fn an_ordered_split_follows_the_file() {
    let dataset = labelled(100, |row| row % 2 == 0).load(&four_parts(SplitOrder::Ordered)).unwrap();
    for (part, rows) in parts(&dataset).into_iter().zip([0..50, 50..70, 70..90, 90..100]) {
        assert_eq!(part.rows, Vec::from_iter(rows));
    }
    assert_fails(labelled(100, |row| row < 30).load(&four_parts(SplitOrder::Ordered)), &["30 rows", "--split ordered"]);
}

#[test]
fn a_group_stays_on_one_side_of_every_split() {
    // Groups overlap in the file, and hold both classes.
    let group = |row: usize| row / 12 * 3 + row % 3;
    let file = table("x,family,label", 600, |row| format!("{},f{},{}", 2 * row, group(row), row % 2));
    for order in [SplitOrder::Stratified, SplitOrder::Ordered] {
        for rule in [ValidationRule::Fraction(0.2), ValidationRule::Folds(4)] {
            let options = SplitSpec { group: Some("family".into()), validation: rule, ..four_parts(order) };
            let Dataset { split: Split { training, validation, calibration, test }, samples, .. } =
                file.load(&options).unwrap();
            let group = |row: u32| group(samples.origins[row as usize] as usize - 1);
            let mut sides = match validation {
                Validation::HeldOut(part) => vec![training.rows, part.rows],
                Validation::Folds(folds) => folds,
            };
            sides.extend([calibration.unwrap().rows, test.unwrap().rows]);
            let mut side_of_group = std::collections::HashMap::new();
            for (side, rows) in sides.iter().enumerate() {
                assert!(rows.iter().all(|&row| *side_of_group.entry(group(row)).or_insert(side) == side));
            }
        }
    }
}

#[test]
fn other_groups_change_only_their_own_fingerprint() {
    let fingerprints = |size: usize| {
        let file = table("x,family,label", 200, |row| format!("{},{},{}", 2 * row, row / size, row % 2));
        file.load(&SplitSpec { group: Some("family".into()), ..held_out(0.2) }).unwrap().fingerprints
    };
    assert_eq!(fingerprints(2).main, fingerprints(4).main);
    assert_ne!(fingerprints(2).groups, fingerprints(4).groups);
}

#[test]
fn groups_that_all_start_early_cannot_be_split_in_order() {
    let file = table("x,family,label", 200, |row| format!("{},{},{}", 2 * row, row % 9, row % 2));
    let split = SplitSpec { group: Some("family".into()), order: SplitOrder::Ordered, ..held_out(0.2) };
    assert_fails(file.load(&split), &["sort the file by group"]);
}

#[test]
fn a_class_too_small_to_split_is_refused_with_its_count() {
    assert_fails(labelled(100, |row| row == 7).load(&SplitSpec::default()), &["the positive class has 1 row,"]);
    let folds = SplitSpec { validation: ValidationRule::Folds(5), ..SplitSpec::default() };
    assert_fails(labelled(100, |row| row > 2).load(&folds), &["the negative class has 3 rows", "--folds"]);
    let thinned = SplitSpec { max_samples: Some(4), ..folds };
    assert_fails(labelled(100, |row| row % 2 == 0).load(&thinned), &["--max-samples"]);
}

#[test]
fn shares_must_leave_rows_to_train_on() {
    assert_fails(SplitSpec { test: TestRule::Fraction(0.5), ..held_out(0.5) }.check(), &["no rows to train on"]);
    assert_fails(held_out(f64::NAN).check(), &["--validation-fraction"]);
}
