//! Equity at each close, over a range that no float holds: the optimum's can pass 10^308.

use std::{f64::consts::LN_2, ops::Range};

use crate::market::{Extent, Extents};

/// Equity `m · 2^e`, with `m` from 1 up to 2, is kept as `e + m − 1`. That rises with equity as a logarithm does, but
/// it is read straight from the float's bits, so the true logarithm is taken only of what is shown.
pub fn octaves(equity: f64) -> f64 {
    let above_one = equity.to_bits() as i64 - 1f64.to_bits() as i64;
    if equity > 0.0 { above_one as f64 * f64::EPSILON } else { f64::NEG_INFINITY }
}

pub fn logarithm(octaves: f64) -> f64 {
    match octaves {
        f64::NEG_INFINITY => octaves,
        // Just under 1, the general form would lose digits to cancellation.
        -1.0..0.0 => (octaves / 2.0).ln_1p(),
        _ => octaves.floor() * LN_2 + (octaves - octaves.floor()).ln_1p(),
    }
}

/// Gives the natural logarithm of equity; −∞ once the account is ruined.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    octaves: Vec<f64>,
    extents: Extents,
}

impl Curve {
    pub(super) fn new(octaves: Vec<f64>) -> Self {
        Self { extents: Extents::of(&octaves), octaves }
    }

    pub fn log_at(&self, bar: usize) -> f64 {
        logarithm(self.octaves[bar])
    }

    pub fn extent(&self, bars: Range<usize>) -> Extent {
        self.extents.over(&self.octaves, bars).map(logarithm)
    }
}
