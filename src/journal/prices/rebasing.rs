//! Brings two series of one instrument into the same shares or contract, or notices the split that keeps them apart.

use crate::{
    import::splits,
    market::{Bars, DAY, Fix, Notice, Series, SeriesBar, Split, calendar::Market},
};

/// Over a longer gap between two files, a price may well have halved or doubled by itself.
const LONGEST_GAP: i64 = 10 * DAY;

/// The pairs of bars that have one time.
pub(super) fn common_bars(one: &Bars, other: &Bars) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut at = 0;
    for (bar, time) in one.times.iter().enumerate() {
        while other.times.get(at).is_some_and(|own| own < time) {
            at += 1;
        }
        if other.times.get(at) == Some(time) {
            pairs.push((bar, at));
            at += 1;
        }
    }
    pairs
}

/// How the prices of the series that ends first stand to those of the other.
struct Step {
    factor: f64,
    /// It is the same on the bars that both have.
    is_from_overlap: bool,
    /// The two meet, so that the factor is no move of the market over a long time.
    is_close: bool,
}

impl Step {
    fn between(earlier: &Series, later: &Series) -> Self {
        let ratio = |(bar, other): (usize, usize)| earlier.close()[bar] / later.close()[other];
        let mut ratios: Vec<f64> = common_bars(earlier.bars(), later.bars()).into_iter().map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        if let Some(&factor) = ratios.get(ratios.len() / 2) {
            let alike = ratios.iter().filter(|ratio| (*ratio / factor - 1.0).abs() < 0.02).count();
            return Self { factor, is_from_overlap: true, is_close: 2 * alike > ratios.len() };
        }
        let end = earlier.bars().times[earlier.last().0];
        let next = later.bars().times.partition_point(|time| *time < end).min(later.last().0);
        Self {
            factor: earlier.close()[earlier.last().0] / later.open(next).unwrap_or(later.close()[next]),
            is_from_overlap: false,
            is_close: later.bars().times[next].0 - end.0 <= LONGEST_GAP + earlier.interval().longest(),
        }
    }

    /// The ratio of the split that it looks like. Real crashes reach a third, so a small ratio needs an overlap.
    fn as_split(&self) -> Option<f64> {
        let is_small = (0.55..1.8).contains(&self.factor);
        let ratio = splits::simple_ratio(self.factor, if is_small || self.is_from_overlap { 0.015 } else { 0.08 })?;
        (self.is_close && self.factor > 0.0 && (self.is_from_overlap || !(0.7..1.4).contains(&ratio))).then_some(ratio)
    }
}

/// Of the splits after a series' end, the run whose product is nearest to `factor`; none if 1 is nearer.
fn explaining(known: &[Split], series: &Series, factor: f64) -> Vec<Split> {
    let end = series.day(series.last()).date();
    let after: Vec<Split> = known.iter().copied().filter(|split| split.date > end).collect();
    let runs = (1..=after.len()).flat_map(|length| after.windows(length));
    let distance = |run: &[Split]| (factor / product(run)).ln().abs();
    let nearest = runs.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|run| distance(run) < distance(&[])).unwrap_or_default().to_vec()
}

fn product(splits: &[Split]) -> f64 {
    splits.iter().map(|split| split.ratio).product()
}

fn in_new_shares(series: &Series, ratio: f64) -> Series {
    series.repriced(|bars| {
        bars.change_prices(|_, price| price / ratio);
        for volume in bars.volume.iter_mut().chain(&mut bars.flow.long).chain(&mut bars.flow.short) {
            *volume *= ratio;
        }
    })
}

/// Those of the `known` splits that are not among a series' `own`.
pub(super) fn lacking(own: &[Split], known: &[Split]) -> Vec<Split> {
    known.iter().copied().filter(|split| !own.iter().any(|other| splits::are_one(*split, *other))).collect()
}

/// Adjusts a series for each split by which its closes jump, and returns those.
pub(super) fn allow_for(series: &mut Series, known: &[Split]) -> Vec<Split> {
    let mut used = Vec::new();
    for split in known {
        // A broker may book it some days after the prices show it.
        let split = splits::dated_by_prices(series, *split);
        if let Some(adjusted) = splits::applied(series, split) {
            *series = adjusted;
            used.push(split);
        }
    }
    used
}

/// The one that ends first, and then the other.
fn by_end<'a>(one: &'a mut Series, other: &'a mut Series) -> (&'a mut Series, &'a mut Series) {
    if one.bars().times.last() <= other.bars().times.last() { (one, other) } else { (other, one) }
}

/// At each roll, all of a back-adjusted future's past moves by the same points. Where the common bars show that, the
/// series that ends first is moved too, and this returns the points.
pub(super) fn follow_roll(stored: &mut Series, added: &mut Series) -> Option<f64> {
    let is_future = |series: &Series| matches!(series.market(), Market::AmericanFutures | Market::EuropeanFutures);
    if !is_future(stored) && !is_future(added) {
        return None;
    }
    let (earlier, later) = by_end(stored, added);
    let difference = |(bar, other): (usize, usize)| later.close()[other] - earlier.close()[bar];
    let mut differences: Vec<f64> = common_bars(earlier.bars(), later.bars()).into_iter().map(difference).collect();
    differences.sort_by(f64::total_cmp);
    let points = *differences.get(differences.len() / 2)?;
    let noise = 1e-9 * earlier.close()[earlier.last().0].abs();
    let alike = differences.iter().filter(|own| (*own - points).abs() <= noise).count();
    // The last bar of the earlier one may have been unfinished.
    if points.abs() <= noise || alike < 3 || 10 * (alike + 1) < 9 * differences.len() {
        return None;
    }
    *earlier = earlier.repriced(|bars| bars.change_prices(|_, price| price + points));
    Some(points)
}

/// Adjusts either for the `known` splits after its end, which are in order of date, and returns those that it used.
pub(super) fn rebase(
    symbol: &str,
    one: &mut Series,
    other: &mut Series,
    known: &[Split],
) -> Result<Vec<Split>, Notice> {
    let mut used = Vec::new();
    let (earlier, later) = by_end(one, other);
    // The one that ends later may be the one that was saved first, and so lack a split that the other allows for.
    for is_earlier in [true, false] {
        let factor = Step::between(earlier, later).factor;
        let (series, factor) = if is_earlier { (&mut *earlier, factor) } else { (&mut *later, factor.recip()) };
        let missed = explaining(known, series, factor);
        if !missed.is_empty() {
            *series = in_new_shares(series, product(&missed));
            used.extend(missed);
        }
    }

    let step = Step::between(earlier, later);
    let Some(ratio) = step.as_split() else { return Ok(used) };
    let end = earlier.day(earlier.last());
    let next = later.day(SeriesBar(later.first_from_day(end.plus(DAY)).min(later.last().0)));
    let split = Split { date: next.max(end.plus(DAY)).date(), ratio };
    if known.iter().any(|own| own.ratio == 1.0 && splits::are_one(*own, split)) {
        return Ok(used);
    }
    let when =
        if step.is_from_overlap { format!("{} or later (check its date)", split.date) } else { split.date.to_string() };
    let text = format!(
        "The new prices of {symbol} and those in the library differ by the ratio of a {} split on {when}, so they were not joined. State the split, or a ratio of 1 if there was none.",
        split.terms()
    );
    Err(Notice::warning(text).with([Fix::Split(symbol.into(), split)]))
}
