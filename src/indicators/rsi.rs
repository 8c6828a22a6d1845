//! Wilder's RSI: `100 · gain / (gain + loss)`, where each is smoothed by `avg = ((n − 1)·avg + change) / n`.

use rayon::prelude::*;

pub fn rsi(close: &[f64], period: usize) -> Vec<f64> {
    if period == 0 || close.len() <= period {
        return vec![f64::NAN; close.len()];
    }
    let keep = 1.0 - 1.0 / period as f64;
    // After this many bars an earlier change weighs less than the smallest float, so blocks can run apart.
    let memory = (-745.0 / keep.ln()) as usize + 1;
    let block = 16 * memory.max(4096);
    let mut values = vec![0.0; close.len()];
    values[..period].fill(f64::NAN);
    values[period..].par_chunks_mut(block).enumerate().for_each(|(index, values)| {
        let first = period + index * block;
        // Sums stand in for the averages: the ratio is the same, and a step is one multiplication shorter.
        let (start, keep_first) = if index == 0 { (0, 1.0) } else { (first - memory, keep) };
        let mut sums = close[start..=first].windows(2).fold([0.0; 2], |sums, pair| smoothed(sums, pair, keep_first));
        values[0] = strength(sums);
        for (value, pair) in values[1..].iter_mut().zip(close[first..].windows(2)) {
            sums = smoothed(sums, pair, keep);
            *value = strength(sums);
        }
    });
    values
}

#[inline(always)]
fn smoothed([gain, movement]: [f64; 2], pair: &[f64], keep: f64) -> [f64; 2] {
    let change = pair[1] - pair[0];
    [gain * keep + 0.5 * (change + change.abs()), movement * keep + change.abs()]
}

#[inline(always)]
fn strength([gain, movement]: [f64; 2]) -> f64 {
    if movement > 0.0 { 100.0 * (gain / movement) } else { 50.0 }
}
