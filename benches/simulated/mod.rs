//! Simulated markets and traders for the benchmarks.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use hindsight::market::{MINUTE, WallTime};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A random walk, to the cent, whose steps have the standard deviation `step`.
pub fn closes(bars: usize, step: f64) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(1);
    let walk = std::iter::successors(Some(1000.0f64), |price| {
        Some(price * ((random.f64() - 0.5) * step * 12f64.sqrt()).exp())
    });
    walk.take(bars).map(|price| ((price * 100.0).round() / 100.0).max(0.01)).collect()
}

/// So many minutes after the start of 2000, in ISO form.
pub fn time(minutes: i64) -> String {
    WallTime(1_000_000_000 * 946_684_800 + minutes * MINUTE).iso(true)
}

/// Writes the closes as bars `minutes` apart, and so many round trips on them at random times.
pub fn write_files(folder: &Path, close: &[f64], minutes: i64, round_trips: usize) -> std::io::Result<[PathBuf; 2]> {
    let paths = ["prices", "trades"].map(|name| folder.join(format!("{name}-{}.csv", close.len())));
    let time = |bar: usize| time(bar as i64 * minutes);
    let mut out = BufWriter::new(File::create(&paths[0])?);
    writeln!(out, "time,open,high,low,close,volume")?;
    for (bar, price) in close.iter().enumerate() {
        let open = close[bar.saturating_sub(1)];
        writeln!(
            out,
            "{},{open},{},{},{price},{}",
            time(bar),
            open.max(*price),
            open.min(*price),
            1 + bar * 7919 % 9973
        )?;
    }
    out.flush()?;
    let mut random = fastrand::Rng::with_seed(2);
    let mut bars: Vec<usize> = (0..2 * round_trips).map(|_| random.usize(..close.len())).collect();
    bars.sort_unstable();
    let mut out = BufWriter::new(File::create(&paths[1])?);
    writeln!(out, "time,quantity,price,fee")?;
    for ends in bars.chunks(2) {
        let quantity = random.i32(1..9) * if random.bool() { 1 } else { -1 };
        writeln!(
            out,
            "{},{quantity},{},0.1\n{},{},{},0.1",
            time(ends[0]),
            close[ends[0]],
            time(ends[1]),
            -quantity,
            close[ends[1]]
        )?;
    }
    out.flush().map(|()| paths)
}
