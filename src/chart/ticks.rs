//! Round values along a numeric axis.

use crate::market::{Extent, format};

/// Maps values to positions; `start` is where the low end lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub values: Extent,
    pub start: f32,
    pub end: f32,
}

impl Axis {
    /// Values far outside are held within reach of an `f32`, which renderers need.
    pub fn at(self, value: f64) -> f32 {
        let share = ((value - self.values.low) / self.values.span()).clamp(-1e3, 1e3);
        self.start + (share * f64::from(self.end - self.start)) as f32
    }

    pub fn value(self, position: f32) -> f64 {
        self.values.low + f64::from((position - self.start) / (self.end - self.start)) * self.values.span()
    }

    /// How many labels fit, `spacing` apart.
    pub fn room(self, spacing: f32) -> f64 {
        f64::from((self.end - self.start).abs() / spacing).max(1.5)
    }
}

/// With room below and above, as shares of its span. An extent with no span is given one.
pub fn padded(extent: Extent, below: f64, above: f64) -> Extent {
    let Extent { low, high } =
        if extent.is_empty() || !extent.span().is_finite() { Extent { low: 0.0, high: 1.0 } } else { extent };
    if high - low <= 1e-11 * high.abs() {
        let reach = if high == 0.0 { 0.01 } else { high.abs() * 0.01 };
        return Extent { low: low - reach, high: high + reach };
    }
    Extent { low: low - (high - low) * below, high: high + (high - low) * above }
}

/// At most about `room` round values, and the decimals that tell them apart.
pub fn linear(extent: Extent, room: f64) -> (Vec<f64>, usize) {
    let least = extent.span() / room;
    let unit = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().map(|step| step * unit).find(|step| *step >= least).unwrap_or(10.0 * unit);
    let first = (extent.low / step).ceil();
    let values = (0..200)
        .map(|count| (first + f64::from(count)) * step + 0.0)
        .take_while(|value| *value <= extent.high + step * 1e-9);
    (values.collect(), format::decimals_for(step * 1.0001, 1))
}

/// Round values for an axis of natural logarithms, as logarithms: evenly spaced values over a short span, else
/// 1, 2 and 5 times the powers of ten, thinned to fit.
pub fn logarithmic(logs: Extent, room: f64) -> Vec<f64> {
    let decades = logs.map(|log| log / std::f64::consts::LN_10);
    if decades.span() < 0.6 && logs.high.abs() < 600.0 {
        return linear(logs.map(f64::exp), room).0.into_iter().map(f64::ln).collect();
    }
    let leads: &[f64] = match room / decades.span() {
        10.0.. => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
        3.0.. => &[1.0, 2.0, 5.0],
        1.9.. => &[1.0, 3.0],
        1.0.. => &[1.0],
        _ => return linear(decades, room).0.into_iter().map(|power| power * std::f64::consts::LN_10).collect(),
    };
    let powers = decades.low.floor() as i32..=decades.high.ceil() as i32;
    let all =
        powers.flat_map(|power| leads.iter().map(move |lead| lead.ln() + f64::from(power) * std::f64::consts::LN_10));
    all.filter(|log| (logs.low..=logs.high).contains(log)).collect()
}

/// A growth factor from its logarithm, which may be far too large for a float.
pub fn growth(log: f64) -> String {
    let decades = log / std::f64::consts::LN_10;
    match decades {
        ..2.0 => format::signed(format::percent(format::rounded(log.exp_m1(), 9))),
        ..4.999 => format!("×{}", format::significant(log.exp(), 3)),
        _ => {
            let power = (decades + 1e-9).floor();
            format!("×{}e{power}", format::significant(10f64.powf(decades - power), 2))
        }
    }
}
