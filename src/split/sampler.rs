//! Takes rows as they are parsed, seats them, and keeps those that thinning spares.

use super::{
    PILES, Pile, Seat, Seated,
    dealer::Dealer,
    store::{Store, Tag},
    thinning::{Cap, Counts, Thinner},
    timeline::Timeline,
};
use crate::{
    Error, Result,
    schema::{
        fingerprint::{Chain, fingerprint},
        parser::Row,
        survey::Sink,
    },
    spec::{AUTOMATIC_FOLDS, AUTOMATIC_FRACTION, SMALL_TABLE_ROWS, SplitOrder, SplitSpec, ValidationRule},
};

/// Rows are numbered with `u32`, and up to three files are joined.
const MAX_KEPT_ROWS: usize = u32::MAX as usize / 3;

pub struct Sampler {
    options: SplitSpec,
    seating: Seating,
    thinner: Thinner,
    store: Store,
    rows: u64,
    found: Counts,
    groups: Chain,
    /// The number of stored rows at which to thin again. Never below a small table, whose seats may still change.
    thin_at: usize,
}

enum Seating {
    Dealt(Box<Dealer>),
    Ordered(Timeline),
    /// A file that is all one part.
    Whole(Pile),
}

impl Sampler {
    /// For the main files.
    pub fn new(options: &SplitSpec) -> Self {
        match options.order {
            SplitOrder::Stratified => {
                Self::with(options, Seating::Dealt(Box::new(Dealer::new(options))), Cap::of_piles(options))
            }
            SplitOrder::Ordered => {
                Self::with(options, Seating::Ordered(Timeline::default()), [Cap::before_seating(options); PILES])
            }
        }
    }

    /// For a file of validation or test rows.
    pub fn whole(options: &SplitSpec, pile: Pile) -> Self {
        Self::with(options, Seating::Whole(pile), Cap::of_piles(options))
    }

    fn with(options: &SplitSpec, seating: Seating, caps: [Cap; PILES]) -> Self {
        Self {
            options: options.clone(),
            seating,
            thinner: Thinner::new(caps, options.seed),
            store: Store::default(),
            rows: 0,
            found: Counts::default(),
            groups: Chain::default(),
            thin_at: SMALL_TABLE_ROWS as usize,
        }
    }

    pub fn finish(mut self) -> Seated {
        if self.options.validation == ValidationRule::Automatic {
            let is_dealt = matches!(self.seating, Seating::Dealt(_));
            self.options.validation = if is_dealt && self.rows < SMALL_TABLE_ROWS && self.fills_every_fold() {
                self.return_validation_rows();
                ValidationRule::Folds(AUTOMATIC_FOLDS)
            } else {
                ValidationRule::Fraction(AUTOMATIC_FRACTION)
            };
        }
        if let Seating::Ordered(timeline) = &self.seating {
            self.found = Counts::default();
            for position in 0..self.rows {
                self.found[timeline.seat(position, &self.options).pile as usize][timeline.side(position) as usize] += 1;
            }
            self.store.tags.iter_mut().for_each(|tag| tag.seat = timeline.seat(tag.position, &self.options));
        }
        Thinner::new(Cap::of_piles(&self.options), self.options.seed).thin(&mut self.store, &self.found);
        let groups = self.options.group.is_some().then(|| fingerprint([self.groups]));
        Seated { groups, options: self.options, store: self.store, found: self.found }
    }

    fn fills_every_fold(&self) -> bool {
        let mut filled = [[false; 2]; AUTOMATIC_FOLDS];
        for tag in self.store.tags.iter().filter(|tag| matches!(tag.seat.pile, Pile::Training | Pile::Validation)) {
            filled[usize::from(tag.seat.fold)][tag.side as usize] = true;
        }
        filled.as_flattened().iter().all(|&filled| filled)
    }

    fn return_validation_rows(&mut self) {
        for tag in self.store.tags.iter_mut().filter(|tag| tag.seat.pile == Pile::Validation) {
            tag.seat.pile = Pile::Training;
            self.found[Pile::Validation as usize][tag.side as usize] -= 1;
            self.found[Pile::Training as usize][tag.side as usize] += 1;
        }
    }
}

impl Sink for Sampler {
    fn push(&mut self, row: &Row<'_>) -> Result<()> {
        let seat = match &mut self.seating {
            Seating::Dealt(dealer) => dealer.seat(row.side, row.group),
            Seating::Whole(pile) => Seat { pile: *pile, fold: 0 },
            Seating::Ordered(timeline) => {
                timeline.push(row.side, row.group);
                Seat { pile: Pile::Training, fold: 0 }
            }
        };
        let tag = Tag { position: self.rows, seat, side: row.side };
        self.rows += 1;
        row.group.into_iter().for_each(|group| self.groups.add(group));
        self.found[seat.pile as usize][row.side as usize] += 1;
        if !self.thinner.admits(tag) {
            return Ok(());
        }
        if self.store.tags.len() == MAX_KEPT_ROWS || self.store.push(row, tag).is_err() {
            return Err(
                Error::failure("the samples do not fit in memory").cure("Keep fewer of them with --max-samples.")
            );
        }
        if self.store.tags.len() >= self.thin_at {
            self.thinner.thin(&mut self.store, &self.found);
            self.thin_at = self.thin_at.max(self.store.tags.len() / 4 * 5);
        }
        Ok(())
    }
}
