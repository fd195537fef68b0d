//! One bracket: everyone trains briefly, and the best third train three times as long.
//!
//! A candidate goes on, or leaves, as soon as no result that is still to come could change that.

use super::{Census, Scan, schedule::Round, top::TopRows};
use crate::{
    math::vector::Lanes,
    spec::RankBy,
    task::Figures,
    train::{Candidate, Row, Trial},
};

/// What a rank keeps of the candidates that have left their brackets.
pub struct Standings {
    pub rows: TopRows<()>,
    /// Each fold's parameters, for those of the best candidates whose networks were at hand.
    pub networks: TopRows<Vec<Vec<Lanes>>>,
    pub census: Census,
}

pub struct Entrant {
    pub candidate: Candidate,
    pub bracket: u64,
    /// The one that it is in.
    pub round: Round,
    /// How long an epoch takes, beside those of the others.
    pub cost: u64,
    /// `None` until it has to train here. It lags behind `row` while results are recalled.
    pub trial: Option<Trial>,
    /// Its result in that round. `None` until then, or if it diverged.
    pub row: Option<Row>,
    pub curve: Vec<Figures>,
}

pub struct Bracket {
    candidates: usize,
    fields: Vec<Field>,
    by: RankBy,
}

/// Those who have ended one round.
struct Field {
    round: Round,
    diverged: usize,
    /// The best first, each with its entrant until its fate is known.
    ranked: Vec<(Row, Option<Box<Entrant>>)>,
}

impl Bracket {
    /// With those who are to train first.
    pub fn new(scan: &Scan, bracket: u64) -> (Self, Vec<Entrant>) {
        let rounds = scan.schedule.rounds();
        let entrant = |candidate: Candidate| {
            let cost = candidate.architecture(&scan.problem, 0).cost();
            Entrant { candidate, bracket, round: rounds[0], cost, trial: None, row: None, curve: Vec::new() }
        };
        let entrants = Vec::from_iter(scan.candidates(bracket).into_iter().map(entrant));
        let fields = rounds.iter().map(|&round| Field { round, diverged: 0, ranked: Vec::new() }).collect();
        (Self { candidates: entrants.len(), fields, by: scan.problem.rank_by }, entrants)
    }

    /// Takes an entrant that has ended its round, and gives those who are now sure of their next.
    pub fn report(&mut self, mut entrant: Entrant, standings: &mut Standings) -> Vec<Entrant> {
        let (field, count) =
            (&mut self.fields[entrant.round.number], &mut standings.census.rounds[entrant.round.number]);
        count.entered += 1;
        if let Some(row) = entrant.row.take() {
            entrant.curve.push(row.figures);
            let place = field.ranked.partition_point(|(other, _)| other.compare(&row, self.by).is_lt());
            field.ranked.insert(place, (row, Some(Box::new(entrant))));
        } else {
            (field.diverged, count.diverged) = (field.diverged + 1, count.diverged + 1);
        }
        let mut promoted = Vec::new();
        for (number, [survivors, unfinished]) in self.prospects().into_iter().enumerate() {
            let next = self.fields.get(number + 1).map(|field| field.round);
            for (place, (row, waiting)) in self.fields[number].ranked.iter_mut().enumerate() {
                let Some(entrant) = waiting.take_if(|_| place >= survivors || place + unfinished < survivors) else {
                    continue;
                };
                match next.filter(|_| place < survivors) {
                    Some(round) => promoted.push(Entrant { round, ..*entrant }),
                    None => standings.add(row, *entrant),
                }
            }
        }
        promoted
    }

    pub fn has_ended(&self) -> bool {
        self.prospects().iter().all(|&[_, unfinished]| unfinished == 0)
    }

    /// For each round, the most who may survive it and who may still end it. If one fewer enters a round, because
    /// others diverged, at most one fewer survives it; so whoever is sure by these numbers stays so.
    fn prospects(&self) -> Vec<[usize; 2]> {
        let mut entering = self.candidates;
        let of_field = |Field { round, diverged, ranked }: &Field| {
            let (survivors, ranking) = (round.survivors(entering), entering - diverged);
            entering = survivors.min(ranking);
            [survivors, ranking - ranked.len()]
        };
        self.fields.iter().map(of_field).collect()
    }
}

impl Standings {
    pub fn new(scan: &Scan) -> Self {
        let (search, by) = (scan.search(), scan.problem.rank_by);
        Self {
            rows: TopRows::new(search.keep.max(search.ensemble), by),
            networks: TopRows::new(search.ensemble, by),
            census: Census::new(&scan.schedule, by),
        }
    }

    fn add(&mut self, row: &Row, Entrant { trial, curve, .. }: Entrant) {
        self.census.add(row, curve);
        if let Some(best) = trial.and_then(|it| it.state.best).filter(|best| best.epoch == row.best_epoch) {
            self.networks.offer(row.clone(), best.parameters);
        }
        self.rows.offer(row.clone(), ());
    }
}
