//! More cores than the machine has. Each job runs alone and is timed, and its result arrives when it would have.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use crate::{
    Result, Session,
    parallel::{
        Cluster, Workers,
        pool::{Delivery, Job, Pool},
    },
};

struct Simulation(Mutex<Clocks>);

struct Clocks {
    /// The caller's, and the real time up to which that counts its work.
    now: Duration,
    counted: Instant,
    /// When each core has ended its jobs.
    free: Vec<Duration>,
    /// By when they are due, and then by their order.
    deliveries: BTreeMap<(Duration, u64), Delivery>,
    jobs: u64,
}

impl Simulation {
    fn clocks(&self) -> MutexGuard<'_, Clocks> {
        let mut clocks = self.0.lock().expect("jobs contain their panics");
        let earlier = std::mem::replace(&mut clocks.counted, Instant::now());
        clocks.now += earlier.elapsed();
        clocks
    }
}

impl Pool for Simulation {
    fn threads(&self) -> usize {
        self.clocks().free.len()
    }

    fn queue(&self, job: Job) {
        let Clocks { now, counted, free, deliveries, jobs } = &mut *self.clocks();
        let (delivery, core) = (job(), free.iter_mut().min().expect("there is a core"));
        *core = (*core).max(*now) + std::mem::replace(counted, Instant::now()).elapsed();
        deliveries.insert((*core, *jobs), delivery);
        *jobs += 1;
    }

    fn before_waiting(&self, has_result: &dyn Fn() -> bool) {
        let mut clocks = self.clocks();
        while !has_result()
            && let Some(((due, _), delivery)) = clocks.deliveries.pop_first()
        {
            clocks.now = clocks.now.max(due);
            delivery();
        }
    }
}

/// How long the `work` would take on so many `cores`, if they did not slow each other down.
pub fn time_on(cores: usize, work: impl FnOnce(&Session) -> Result<()>) -> Result<Duration> {
    let (now, free) = (Duration::ZERO, vec![Duration::ZERO; cores]);
    let clocks = Clocks { now, counted: Instant::now(), free, deliveries: BTreeMap::new(), jobs: 0 };
    let simulation = Arc::new(Simulation(Mutex::new(clocks)));
    work(&Session::on(Workers(simulation.clone()), Cluster::alone())?)?;
    Ok(simulation.clocks().now)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Samples, Settings};

    #[test]
    fn the_order_in_which_jobs_end_changes_no_result() {
        let samples = Samples::from_files([concat!(env!("CARGO_MANIFEST_DIR"), "/data/penguins.csv")]);
        let flags = [
            ("label", "sex"),
            ("candidates", "30"),
            ("epochs", "27"),
            ("width", "8..16"),
            ("keep", "30"),
            ("learning-rate", "0.003..1e9"),
        ];
        let settings =
            flags.into_iter().try_fold(Settings::default(), |all, (flag, value)| all.set(flag, value)).unwrap();
        let scan = |session: &Session| {
            session.scan(&samples, &settings).map(|it| (format!("{:?}", it.networks), it.model.to_json().unwrap()))
        };
        let expected = scan(&Session::new(Some(1)).unwrap()).unwrap();
        assert!((10..30).contains(&expected.0.matches("seed").count()), "some are to diverge");
        for cores in [3, 16, 200] {
            time_on(cores, |session| scan(session).map(|found| assert!(found == expected, "{cores} cores"))).unwrap();
        }
    }
}
