//! The small statistics that the checks share.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The count, sum and sum of squares of some values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub count: f64,
    pub sum: f64,
    pub squares: f64,
}

impl Moments {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut moments = Self::default();
        for value in values {
            moments.add(value);
        }
        moments
    }

    #[inline(always)]
    pub fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    pub fn without(self, part: Self) -> Self {
        Self { count: self.count - part.count, sum: self.sum - part.sum, squares: self.squares - part.squares }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    /// Never quite 0, so that rounding among equal values is not taken for a difference.
    pub fn variance(self) -> f64 {
        ((self.squares - self.sum * self.mean()) / (self.count - 1.0)).max(1e-9 * self.squares / self.count)
    }

    /// The mean, in standard errors.
    pub fn t(self) -> f64 {
        ratio_or_zero(self.mean(), (self.variance() / self.count).sqrt())
    }

    /// Welch's t of a part against the rest. Neither counts as steadier than the whole: among skewed results, a few
    /// trades that happen to miss the rare large ones look far steadier than they are.
    pub fn contrast(self, part: Self) -> f64 {
        let rest = self.without(part);
        let squared_error = |side: Self| side.variance().max(self.variance()) / side.count;
        ratio_or_zero(part.mean() - rest.mean(), (squared_error(part) + squared_error(rest)).sqrt())
    }
}

pub fn ratio_or_zero(above: f64, below: f64) -> f64 {
    let ratio = above / below;
    if ratio.is_finite() { ratio } else { 0.0 }
}

/// The t of a mean above 0, lowered where skew flatters it: Hall (1992), `t + a·t² + a²·t³/3 + a/2`, `a = skew / 3√n`.
pub fn skew_corrected_t(values: &[f64]) -> f64 {
    let moments = Moments::of(values.iter().copied());
    let cubes: f64 = values.iter().map(|value| (value - moments.mean()).powi(3)).sum();
    let skew = ratio_or_zero(cubes / moments.count, moments.variance().powf(1.5));
    let a = skew / (3.0 * moments.count.sqrt());
    let t = moments.t();
    t.min(t + a * t * t + a * a * t.powi(3) / 3.0 + a / 2.0)
}

/// How often Student's t on so many values is above `t`.
pub fn upper_tail(t: f64, count: f64) -> f64 {
    StudentsT::new(0.0, 1.0, count - 1.0).map_or(1.0, |student| student.sf(t))
}
