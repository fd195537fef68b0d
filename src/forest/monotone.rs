//! Keeping a tree's leaves in the order that monotone columns ask for.

const SWEEPS: usize = 8;

/// `signs` has, for each bit of a leaf's number, 1 if a yes must not lower the leaf, -1 if it must not raise it, or else 0.
/// `totals` has each leaf's slope and curvature.
pub fn order(leaves: &mut [f32], totals: &[[f32; 2]], signs: &[f32]) {
    // Each pair has first the leaf that must not be the larger.
    let pairs = (0..signs.len()).filter(|&bit| signs[bit] != 0.0).flat_map(|bit| {
        let noes = (0..totals.len()).filter(move |leaf| leaf >> bit & 1 == 0);
        noes.map(move |no| if signs[bit] > 0.0 { [no, no | 1 << bit] } else { [no | 1 << bit, no] })
    });
    // Pooling comes near the closest such leaves, and raising what it leaves makes the order exact.
    for [low, high] in std::iter::repeat_n(pairs.clone(), SWEEPS).flatten() {
        if leaves[low] > leaves[high] {
            let mean =
                leaves[high] + (leaves[low] - leaves[high]) * totals[low][1] / (totals[low][1] + totals[high][1]);
            (leaves[low], leaves[high]) = (mean, mean);
        }
    }
    pairs.for_each(|[low, high]| leaves[high] = leaves[high].max(leaves[low]));
}
