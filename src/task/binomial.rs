//! Binomial tails, and exact intervals for a rate.

/// The chance of at most `events` in `trials`, each of chance `rate`.
pub fn cdf(events: u64, trials: u64, rate: f64) -> f64 {
    if events >= trials || rate <= 0.0 {
        1.0
    } else if rate >= 1.0 {
        0.0
    } else if events as f64 <= trials as f64 * rate {
        tail(events, trials, libm::log(rate), libm::log1p(-rate))
    } else {
        1.0 - tail(trials - events - 1, trials, libm::log1p(-rate), libm::log(rate))
    }
}

/// Adds terms from `events` down. Below the mean they only shrink, so a few times √trials of them are enough.
fn tail(events: u64, trials: u64, log_hit: f64, log_miss: f64) -> f64 {
    let (k, n) = (events as f64, trials as f64);
    let log_ways = libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    let mut term = libm::exp(log_ways + k * log_hit + (n - k) * log_miss);
    let (mut sum, odds) = (term, libm::exp(log_miss - log_hit));
    for k in (1..=events).rev().map(|k| k as f64) {
        term *= k / (n - k + 1.0) * odds;
        sum += term;
        if term <= sum * 1e-17 {
            break;
        }
    }
    sum
}

/// The most events among `trials` that show, with this confidence, that their chance is at most `rate`. If even none
/// would not, the error is the fewest trials that could.
pub fn allowed_events(trials: u64, rate: f64, confidence: f64) -> Result<u64, u64> {
    let holds = |events| cdf(events, trials, rate) <= 1.0 - confidence;
    if !holds(0) {
        return Err((libm::log1p(-confidence) / libm::log1p(-rate)).ceil() as u64);
    }
    let (mut allowed, mut too_many) = (0, trials);
    while too_many - allowed > 1 {
        let middle = allowed.midpoint(too_many);
        *if holds(middle) { &mut allowed } else { &mut too_many } = middle;
    }
    Ok(allowed)
}

/// The exact (Clopper-Pearson) 95% interval.
pub fn interval(events: u64, trials: u64) -> (f64, f64) {
    let low = if events == 0 { 0.0 } else { rate_with_cdf(events - 1, trials, 0.975) };
    let high = if events == trials { 1.0 } else { rate_with_cdf(events, trials, 0.025) };
    (low, high)
}

fn rate_with_cdf(events: u64, trials: u64, wanted: f64) -> f64 {
    let (mut low, mut high) = (0.0f64, 1.0);
    for _ in 0..90 {
        let middle = low.midpoint(high);
        *if cdf(events, trials, middle) > wanted { &mut low } else { &mut high } = middle;
    }
    low.midpoint(high)
}
