//! The simple mean of the last `n` closes.

use rayon::prelude::*;

pub fn moving_average(close: &[f64], period: usize) -> Vec<f64> {
    let mut means = vec![f64::NAN; close.len()];
    if period == 0 || close.len() < period {
        return means;
    }
    // Each block sums afresh, so rounding cannot drift along the series.
    let block = period.max(256);
    means[period - 1..].par_chunks_mut(block).enumerate().with_min_len(64).for_each(|(index, means)| {
        let close = &close[index * block..];
        // Sums of differences from a nearby price stay exact on a flat stretch.
        let base = close[period - 1];
        let mut sum: f64 = close[..period - 1].iter().map(|price| price - base).sum();
        for (mean, window) in means.iter_mut().zip(close.windows(period)) {
            sum += window[period - 1] - base;
            *mean = base + sum / period as f64;
            sum -= window[0] - base;
        }
    });
    means
}
