//! Work on each of many trades, whose bars lie scattered over long columns.
//!
//! Such work waits on memory at every trade. A tight loop that first reads the bars of the next few dozen lets the
//! processor fetch them all at once, and about halves the time.

use rayon::prelude::*;

const BATCH: usize = 64;

/// `work` for each index up to `count`, on all threads. `first_read` reads what that index's work will begin with.
pub fn map_reading_ahead<T: Send>(
    count: usize,
    first_read: impl Fn(usize) -> f64 + Sync,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let each = |index: usize| {
        if index.is_multiple_of(BATCH) {
            std::hint::black_box((index..count.min(index + BATCH)).map(&first_read).sum::<f64>());
        }
        work(index)
    };
    (0..count).into_par_iter().with_min_len(8 * BATCH).map(each).collect()
}

/// Reads some columns at a bar, and a few bars on. A column may be empty.
pub fn read_at<const N: usize>(columns: [&[f64]; N], bar: usize) -> f64 {
    columns.iter().map(|column| column.get(bar).unwrap_or(&0.0) + column.get(bar + 7).unwrap_or(&0.0)).sum()
}
