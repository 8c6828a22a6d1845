//! How an account's returns are spread: their mean, their deviation and their tail.

use crate::market::{TOLERANCE, total};

/// All that is wanted of so many returns is taken while they are in the processor's nearest cache.
const BLOCK: usize = 512;

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub mean: f64,
    /// The sample standard deviation; `None` of one return.
    pub deviation: Option<f64>,
    /// The root of the mean squared shortfall from the hurdle.
    pub downside: f64,
    /// The 5th, interpolated as in NumPy.
    pub percentile: f64,
    /// Of the returns at or below that.
    pub tail_mean: f64,
}

impl Spread {
    /// There is at least one return.
    pub fn of(returns: &[f64], hurdle: f64) -> Self {
        let count = returns.len() as f64;
        let rank = 0.05 * (count - 1.0);
        let mut lowest = Lowest::new(returns, rank as usize + 2);
        let mut seen = 0.0;
        let mut mean = 0.0;
        let mut squares = 0.0;
        let mut shortfalls = 0.0;
        for block in returns.chunks(BLOCK) {
            // A block's own mean and squares join those so far by the rule of Chan, Golub and LeVeque (1979).
            let size = block.len() as f64;
            let own_mean = sum_of(block, |value| value) / size;
            let step = own_mean - mean;
            squares += sum_of(block, |value| (value - own_mean).powi(2)) + step * step * seen * size / (seen + size);
            seen += size;
            mean += step * (size / seen);
            shortfalls += sum_of(block, |value| if value < hurdle { (value - hurdle).powi(2) } else { 0.0 });
            lowest.pick_from(block);
        }
        let (percentile, tail_mean) = tail_of(&mut lowest.or_all(returns), rank);
        Self {
            mean,
            deviation: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()),
            downside: (shortfalls / count).sqrt(),
            percentile,
            tail_mean,
        }
    }
}

/// Eight running sums let the additions overlap.
pub fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (groups, rest) = values.as_chunks::<8>();
    let sums = groups.iter().fold([0.0; 8], |sums, group| std::array::from_fn(|lane| sums[lane] + term(group[lane])));
    total(sums) + total(rest.iter().map(|value| term(*value)))
}

/// The value at a rank, and the mean of those at or below it.
fn tail_of(lowest: &mut [f64], rank: f64) -> (f64, f64) {
    let (_, &mut below, above) = lowest.select_nth_unstable_by(rank as usize, f64::total_cmp);
    let next = above.iter().copied().reduce(f64::min).unwrap_or(below);
    let percentile = below + rank.fract() * (next - below);
    let in_tail = |value: f64| f64::from(value <= percentile + TOLERANCE);
    (percentile, sum_of(lowest, |value| value * in_tail(value)) / sum_of(lowest, in_tail))
}

/// Gathers some values' `count` lowest, and all within the tolerance of those, under a ceiling that a sample suggests.
struct Lowest {
    count: usize,
    ceiling: f64,
    picked: Vec<f64>,
}

impl Lowest {
    fn new(values: &[f64], count: usize) -> Self {
        const SAMPLE: usize = 4_000;
        let mut ceiling = f64::INFINITY;
        if values.len() >= 10 * SAMPLE {
            let stride = (values.len() / SAMPLE) | 1;
            let mut sample: Vec<f64> = values.iter().copied().step_by(stride).collect();
            ceiling = *sample.select_nth_unstable_by(count / stride * 13 / 10, f64::total_cmp).1;
        }
        Self { count, ceiling, picked: Vec::with_capacity(2 * count + BLOCK) }
    }

    fn pick_from(&mut self, block: &[f64]) {
        // Each value is written, and then kept or written over, which needs no branch.
        let mut written = [0.0; BLOCK];
        let mut kept = 0;
        for value in block {
            written[kept % BLOCK] = *value;
            kept += usize::from(*value <= self.ceiling + TOLERANCE);
        }
        self.picked.extend(&written[..kept]);
    }

    /// All the values, if the sample misled.
    fn or_all(self, values: &[f64]) -> Vec<f64> {
        let is_enough = self.picked.iter().filter(|value| **value <= self.ceiling).count() >= self.count;
        if is_enough { self.picked } else { values.to_vec() }
    }
}

#[cfg(test)]
mod tests {
    use statrs::statistics::Statistics;

    use super::*;

    #[test]
    fn the_spread_of_a_long_list_is_that_of_sorting_it() {
        let mut random = fastrand::Rng::with_seed(1);
        // Scattered; mostly flat; and low only where the sample looks.
        let shapes: [fn(usize, f64) -> f64; 3] =
            [|_, x| x - 0.5, |_, x| (x - 0.02).min(0.0), |at, x| if at % 25 == 0 { -x } else { x }];
        for shape in shapes {
            let mut returns: Vec<f64> = (0..100_001).map(|at| shape(at, random.f64())).collect();
            let spread = Spread::of(&returns, 0.0);
            returns.sort_by(f64::total_cmp);
            assert_eq!(spread.percentile, returns[5_000]);
            let tail = returns.iter().filter(|value| **value <= spread.percentile + TOLERANCE);
            let pairs = [
                (spread.mean, returns.iter().mean()),
                (spread.deviation.unwrap(), returns.iter().std_dev()),
                (spread.downside, returns.iter().map(|value| value.min(0.0)).quadratic_mean()),
                (spread.tail_mean, tail.mean()),
            ];
            for (got, wanted) in pairs {
                assert!((got - wanted).abs() < 1e-12, "{got} {wanted}");
            }
        }
    }
}
