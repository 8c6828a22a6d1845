//! What learners learn from, and what they answer.

use statrs::statistics::Statistics;

/// Columns of one length. NaN is a missing value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    pub columns: Vec<Vec<f64>>,
}

impl Features {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Each row's class, and how many classes there are.
    Classes(Vec<u8>, usize),
    Numbers(Vec<f64>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Examples {
    pub features: Features,
    pub target: Target,
}

/// Of the values that are not missing. Where nothing varies, the deviation is 1, so that it can be divided by.
pub fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let known = || values.iter().filter(|value| !value.is_nan());
    let (mean, deviation) = (known().mean(), known().population_std_dev());
    (if mean.is_nan() { 0.0 } else { mean }, if deviation > 0.0 { deviation } else { 1.0 })
}

/// `width` values for each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    pub width: usize,
    pub values: Vec<f64>,
}

impl Predictions {
    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks(self.width)
    }
}
