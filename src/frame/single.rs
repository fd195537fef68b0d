//! An `f32` as the `f64` that its text in a CSV file is read as, so that both give one fingerprint.

/// With 24 bits of an `f32`, each product still fits an `f64` exactly.
const POWERS: [f64; 13] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
/// Adding it and taking it off rounds to the nearest whole number, without an instruction that not every processor has.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// The shortest decimal that rounds to `value`.
#[inline(always)]
pub fn as_written(value: f32) -> f64 {
    let (exact, size) = (f64::from(value), value.abs());
    if !(1e-3..1e5).contains(&size) {
        return if size == 0.0 || !size.is_finite() { exact } else { through_text(value) };
    }
    // Six digits always come back from an `f32`, and nine tell any two apart. Most sizes need no text for that.
    let decades: usize = [1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3, 1e4].into_iter().map(|it| usize::from(size >= it)).sum();
    let (fewest, whole) = (8 - decades, |scaled: f64| scaled + ROUNDER - ROUNDER);
    let half_step = f64::from_bits(((exact.abs().to_bits() >> 52) - 24) << 52);
    let is_short = |&power: &f64| usize::from((whole(exact * power) - exact * power).abs() >= half_step * power);
    // By counting, since a branch for each would be unpredictable.
    let power = POWERS[fewest + POWERS[fewest..fewest + 3].iter().map(is_short).sum::<usize>()];
    whole(exact * power) / power
}

#[cold]
fn through_text(value: f32) -> f64 {
    fast_float2::parse(ryu::Buffer::new().format_finite(value)).unwrap_or(value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_way_agrees_with_the_text() {
        let (low, high) = (5e-4f32.to_bits(), 2e5f32.to_bits());
        let edges = (-12..20).map(|power| libm::ldexpf(1.0, power)).chain([1e-3, 1e-2, 0.1, 10.0, 1e2, 1e3, 1e4, 1e5]);
        let near_edges = edges.flat_map(|edge| edge.to_bits() - 50..edge.to_bits() + 50);
        for value in (low..high).step_by(211).chain(near_edges).map(f32::from_bits) {
            assert_eq!((as_written(value), as_written(-value)), (through_text(value), -through_text(value)), "{value}");
        }
        assert_eq!([0.1, 3e-20, f32::INFINITY].map(as_written), [0.1, 3e-20, f64::INFINITY]);
    }
}
