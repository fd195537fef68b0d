//! Sums of entries that each row looks up in tables, and their gradient.
//!
//! All tables are one array, `[entry][panel of 16 units]`. Sums and deltas are `[panel][row]`.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::vector::{Fused, LANES, Lanes, is_wide};

pub const MOST_ROWS: usize = 64;
/// Beyond this many, a float no longer tells entries apart.
pub const MOST_ENTRIES: usize = 1 << 23;

const TOGETHER: usize = 4;

/// Where each row falls in one table.
#[derive(Clone)]
#[repr(align(64))]
pub struct Positions {
    entries: [u32; MOST_ROWS],
    /// How far it is towards the next entry, if the table is interpolated.
    shares: [f32; MOST_ROWS],
}

impl Positions {
    pub const ZERO: Self = Self { entries: [0; _], shares: [0.0; _] };

    /// `entries` are whole numbers.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, group: usize, entries: f32x16<S>, shares: f32x16<S>) {
        let low_bits = (entries + MOST_ENTRIES as f32).bitcast::<u32x16<S>>() & (MOST_ENTRIES as u32 - 1);
        low_bits.store_slice(&mut self.entries[group * LANES..][..LANES]);
        shares.store_slice(&mut self.shares[group * LANES..][..LANES]);
    }
}

/// The positions of some rows in every table.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub interpolated: &'a [Positions],
    pub exact: &'a [Positions],
    pub rows: usize,
    pub panels: usize,
}

/// Calls a method for each strip of panels that fits in the registers. The width of a strip changes no bits.
macro_rules! by_strips {
    ($lookup:ident.$method:ident($simd:ident, $from:ident, $to:ident)) => {{
        let mut first = 0;
        while first < $lookup.panels {
            first += match ($lookup.panels - first, is_wide::<S>()) {
                (1, _) => $lookup.$method::<S, 1>($simd, first, $from, $to),
                (2, _) | (_, false) => $lookup.$method::<S, 2>($simd, first, $from, $to),
                (3 | 5 | 6, _) => $lookup.$method::<S, 3>($simd, first, $from, $to),
                _ => $lookup.$method::<S, 4>($simd, first, $from, $to),
            };
        }
    }};
}

impl Lookup<'_> {
    #[inline(always)]
    pub fn forward<S: Simd>(self, simd: S, tables: &[Lanes], sums: &mut [Lanes]) {
        by_strips!(self.forward_strip(simd, tables, sums));
    }

    /// Adds to the `gradient` of the tables.
    #[inline(always)]
    pub fn gradient<S: Simd>(self, simd: S, deltas: &[Lanes], gradient: &mut [Lanes]) {
        by_strips!(self.gradient_strip(simd, deltas, gradient));
    }

    #[inline(always)]
    fn forward_strip<S: Simd, const P: usize>(
        self,
        simd: S,
        first: usize,
        tables: &[Lanes],
        sums: &mut [Lanes],
    ) -> usize {
        assert!(self.rows <= MOST_ROWS);
        let tables = &tables[first..];
        for row in 0..self.rows {
            // Two sums, so that neither waits for the other.
            let [mut lows, mut highs] = [[f32x16::splat(simd, 0.0); P]; 2];
            for positions in self.interpolated {
                let both = &tables[positions.entries[row] as usize * self.panels..][..self.panels + P];
                let upper = f32x16::splat(simd, positions.shares[row]);
                let lower = f32x16::splat(simd, 1.0) - upper;
                for panel in 0..P {
                    lows[panel] = lower.fma(both[panel].load(simd), lows[panel]);
                    highs[panel] = upper.fma(both[self.panels + panel].load(simd), highs[panel]);
                }
            }
            for positions in self.exact {
                for (sum, entry) in lows.iter_mut().zip(&tables[positions.entries[row] as usize * self.panels..][..P]) {
                    *sum += entry.load(simd);
                }
            }
            for panel in 0..P {
                sums[(first + panel) * self.rows + row].store(lows[panel] + highs[panel]);
            }
        }
        P
    }

    #[inline(always)]
    fn gradient_strip<S: Simd, const P: usize>(
        self,
        simd: S,
        first: usize,
        deltas: &[Lanes],
        gradient: &mut [Lanes],
    ) -> usize {
        assert!(self.rows <= MOST_ROWS);
        let (gradient, mut own) = (&mut gradient[first..], [f32x16::splat(simd, 0.0); P]);
        // A few tables at a time stay in the cache, and one row's additions never wait for each other.
        for tables in self.interpolated.chunks(TOGETHER) {
            for row in 0..self.rows {
                for panel in 0..P {
                    own[panel] = deltas[(first + panel) * self.rows + row].load(simd);
                }
                for positions in tables {
                    let both = &mut gradient[positions.entries[row] as usize * self.panels..][..self.panels + P];
                    let upper = f32x16::splat(simd, positions.shares[row]);
                    for (sums, share) in [(0, f32x16::splat(simd, 1.0) - upper), (self.panels, upper)] {
                        for (sum, delta) in both[sums..][..P].iter_mut().zip(own) {
                            sum.store(share.fma(delta, sum.load(simd)));
                        }
                    }
                }
            }
        }
        for tables in self.exact.chunks(2 * TOGETHER) {
            for row in 0..self.rows {
                for panel in 0..P {
                    own[panel] = deltas[(first + panel) * self.rows + row].load(simd);
                }
                for positions in tables {
                    for (sum, delta) in
                        gradient[positions.entries[row] as usize * self.panels..][..P].iter_mut().zip(own)
                    {
                        sum.store(sum.load(simd) + delta);
                    }
                }
            }
        }
        P
    }
}
