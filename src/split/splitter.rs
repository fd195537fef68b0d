//! Takes samples as they are read, assigns them, and keeps those that thinning spares.

use super::{
    PARTITIONS, Partition,
    ordered::Sequence,
    reservoir::{Reservoir, Tag},
    stratifier::Stratifier,
    thinning::{Cap, Thinner},
};
use crate::{
    Error, Result,
    parallel::Stop,
    schema::{Chain, Chunk, fingerprint},
    spec::{AUTOMATIC_FOLDS, AUTOMATIC_FRACTION, SMALL_TABLE_ROWS, SplitOrder, SplitSpec, ValidationRule},
};

/// Rows are numbered with `u32`, and up to three files are joined.
const MAX_KEPT_ROWS: usize = u32::MAX as usize / 3;

pub struct Splitter {
    spec: SplitSpec,
    stop: Stop,
    method: Method,
    thinner: Thinner,
    reservoir: Reservoir,
    rows: u64,
    groups: Chain,
    /// The number of kept rows at which to thin again. Never below a small table, whose partitions may still change.
    thin_at: usize,
}

enum Method {
    Stratified(Stratifier),
    Ordered(Sequence),
    /// The rows are assigned once their times are known.
    Timed,
    /// A file that is all one partition.
    Whole(Partition),
}

impl Splitter {
    /// For the main samples.
    pub fn new(spec: &SplitSpec, stop: &Stop) -> Self {
        match spec.order {
            SplitOrder::Ordered if spec.time_column.is_some() => {
                Self::with(spec, stop, Method::Timed, [Cap::of_whole(spec); PARTITIONS])
            }
            SplitOrder::Stratified => {
                Self::with(spec, stop, Method::Stratified(Stratifier::new(spec)), Cap::of_partitions(spec))
            }
            SplitOrder::Ordered => {
                Self::with(spec, stop, Method::Ordered(Sequence::default()), [Cap::of_whole(spec); PARTITIONS])
            }
        }
    }

    /// For a file of validation or test rows.
    pub fn whole(spec: &SplitSpec, partition: Partition, stop: &Stop) -> Self {
        Self::with(spec, stop, Method::Whole(partition), Cap::of_partitions(spec))
    }

    fn with(spec: &SplitSpec, stop: &Stop, method: Method, caps: [Cap; PARTITIONS]) -> Self {
        let (thinner, (reservoir, groups)) = (Thinner::new(caps, spec.seed), Default::default());
        let (spec, stop) = (spec.clone(), stop.clone());
        Self { spec, stop, method, thinner, reservoir, rows: 0, groups, thin_at: SMALL_TABLE_ROWS as usize }
    }

    pub fn push(&mut self, chunk: &Chunk) -> Result<()> {
        self.stop.check()?;
        chunk.groups.iter().for_each(|&group| self.groups.add(group));
        for (row, &stratum) in chunk.strata.iter().enumerate() {
            // A model's own groups are dealt with afterwards, as when it was trained.
            let group = chunk.groups.get(row).copied().filter(|_| self.spec.group.is_some());
            let assignment = match &mut self.method {
                Method::Stratified(stratifier) => stratifier.assign(stratum, group),
                Method::Whole(partition) => (*partition).into(),
                Method::Timed => Partition::Training.into(),
                Method::Ordered(sequence) => {
                    sequence.push(stratum, group);
                    Partition::Training.into()
                }
            };
            let (tag, reservoir) = (Tag { position: self.rows, assignment, stratum }, &mut self.reservoir);
            self.rows += 1;
            reservoir.count(tag.stratum(), tag.partition());
            if !self.thinner.admits(tag) {
                continue;
            }
            if reservoir.tags.len() == MAX_KEPT_ROWS || reservoir.push(chunk, row, tag).is_err() {
                let cure = "Keep fewer of them with --max-samples.";
                return Err(Error::failure("the samples do not fit in memory").cure(cure));
            }
            if reservoir.tags.len() >= self.thin_at {
                self.thinner.thin(reservoir);
                self.thin_at = self.thin_at.max(reservoir.tags.len() / 4 * 5);
            }
        }
        Ok(())
    }

    /// A hash of the group of every row, if they are grouped.
    pub fn groups(&self) -> Option<String> {
        self.spec.group.is_some().then(|| fingerprint([self.groups]))
    }

    /// The rows, and the spec with its validation rule resolved. Each fold needs as many `strata`, if any are given.
    pub fn finish(mut self, strata: Option<usize>) -> (Reservoir, SplitSpec) {
        self.spec = settle_validation(&mut self.reservoir, &self.spec, strata);
        let Self { spec, mut reservoir, .. } = self;
        if let Method::Ordered(sequence) = &self.method {
            reservoir.found.clear();
            for position in 0..self.rows {
                reservoir.count(sequence.stratum(position), sequence.assign(position, &spec).partition as usize);
            }
            reservoir.tags.iter_mut().for_each(|tag| tag.assignment = sequence.assign(tag.position, &spec));
        }
        let mut thinner = if let Method::Timed = self.method {
            self.thinner
        } else {
            Thinner::new(Cap::of_partitions(&spec), spec.seed)
        };
        thinner.thin(&mut reservoir);
        (reservoir, spec)
    }
}

/// Resolves [`ValidationRule::Automatic`], for rows that were assigned by it.
pub fn settle_validation(reservoir: &mut Reservoir, spec: &SplitSpec, strata: Option<usize>) -> SplitSpec {
    let rows: u64 = reservoir.found.as_flattened().iter().sum();
    let is_small = spec.order == SplitOrder::Stratified && rows < SMALL_TABLE_ROWS;
    let validation = match &spec.validation {
        ValidationRule::Automatic if is_small && fills_every_fold(reservoir, strata) => {
            return_validation_rows(reservoir);
            ValidationRule::Folds(AUTOMATIC_FOLDS)
        }
        ValidationRule::Automatic => ValidationRule::Fraction(AUTOMATIC_FRACTION),
        given => given.clone(),
    };
    SplitSpec { validation, ..spec.clone() }
}

fn fills_every_fold(reservoir: &Reservoir, strata: Option<usize>) -> bool {
    let mut filled = vec![[false; AUTOMATIC_FOLDS]; strata.unwrap_or(1)];
    for tag in &reservoir.tags {
        let is_in_folds = matches!(tag.assignment.partition, Partition::Training | Partition::Validation);
        filled[strata.map_or(0, |_| tag.stratum())][usize::from(tag.assignment.fold)] |= is_in_folds;
    }
    filled.as_flattened().iter().all(|&filled| filled)
}

fn return_validation_rows(reservoir: &mut Reservoir) {
    for tag in reservoir.tags.iter_mut().filter(|tag| tag.assignment.partition == Partition::Validation) {
        tag.assignment.partition = Partition::Training;
    }
    for found in &mut reservoir.found {
        found[Partition::Training as usize] += std::mem::take(&mut found[Partition::Validation as usize]);
    }
}
