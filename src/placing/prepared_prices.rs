//! A file's prices, made ready for a review: adjusted for stated splits, and at the wanted interval.

use std::sync::Arc;

use crate::{
    import::{PriceFile, splits},
    ledger::AdjustedFill,
    market::{Fix, Interval, Notice, Series, Split, WallTime, upper_median},
};

#[derive(Debug)]
pub struct PreparedPrices {
    /// At the file's own interval. Fills are placed and checked on these.
    pub finest: Arc<Series>,
    /// At the wanted interval.
    pub series: Arc<Series>,
    /// Those that the file shows and those that were stated. The prices allow for all of them.
    pub splits: Vec<Split>,
    pub notices: Vec<Notice>,
    // These four are the price file's.
    pub(super) symbol: Option<String>,
    pub(super) are_stamps_stated: bool,
    pub(super) end_stamped_by: Option<&'static str>,
    pub(super) adjustments: Arc<[f64]>,
}

impl PreparedPrices {
    /// `symbol` is the instrument that a proposed split would be for. Fails if the interval cannot be had.
    pub fn new(file: &PriceFile, symbol: &str, stated: &[Split], interval: Option<Interval>) -> Result<Self, Notice> {
        let mut finest = file.series.clone();
        let mut known = file.splits.clone();
        let mut notices = Vec::new();
        for split in stated {
            if known.iter().any(|other| splits::are_one(*split, *other)) {
                continue;
            }
            let split = splits::dated_by_prices(&finest, *split);
            known.push(split);
            if let Some(adjusted) = splits::applied(&finest, split) {
                finest = Arc::new(adjusted);
                notices.push(adjusted_remark(split));
            }
        }
        // A split of 1 says that the jump on its date was something else, such as a large dividend.
        let is_ruled_out =
            |fix: &Fix| matches!(fix, Fix::Split(_, proposed) if known.contains(&Split { ratio: 1.0, ..*proposed }));
        notices
            .extend(splits::unexplained(&finest, symbol).into_iter().filter(|own| !own.fixes.iter().any(is_ruled_out)));
        Ok(Self {
            series: at_interval(&finest, interval.unwrap_or(finest.interval()))?,
            finest,
            splits: known,
            notices,
            symbol: file.symbol.clone(),
            are_stamps_stated: file.are_stamps_stated,
            end_stamped_by: file.end_stamped_by,
            adjustments: file.adjustments.clone(),
        })
    }

    /// Bars that end before a split show no jump, and may have been saved before it or after. The fills tell which.
    pub fn follow_later_splits(&mut self, fills: &[AdjustedFill]) -> Result<(), Notice> {
        let series = self.finest.clone();
        let days = series.day(series.first()).date()..=series.day(series.last()).date();
        let mut later: Vec<Split> = self.splits.iter().copied().filter(|split| split.date > *days.end()).collect();
        if later.is_empty() {
            return Ok(());
        }
        let over_fill = |fill: &AdjustedFill| {
            let close = series.close().get(series.first_from_day(WallTime::from_date(fill.day)))?;
            Some((close / fill.price).ln()).filter(|ratio| ratio.is_finite())
        };
        let Some(seen) = upper_median(fills.iter().filter(|fill| days.contains(&fill.day)).filter_map(over_fill))
        else {
            return Ok(());
        };
        // What the bars lack is the last few splits, or none.
        later.sort_by_key(|split| split.date);
        let ratio_of = |splits: &[Split]| splits.iter().map(|split| split.ratio).product::<f64>();
        let misfit = |splits: &[Split]| (seen - ratio_of(splits).ln()).abs();
        let lacking = (0..=later.len()).map(|known| &later[known..]).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        let Some(lacking) = lacking.filter(|lacking| !lacking.is_empty()) else { return Ok(()) };
        self.notices.extend(lacking.iter().map(|split| adjusted_remark(*split)));
        self.set_finest(Arc::new(splits::in_new_shares(&series, series.count(), ratio_of(lacking))))
    }

    /// Takes another reading of the same bars.
    pub(super) fn set_finest(&mut self, finest: Arc<Series>) -> Result<(), Notice> {
        if !Arc::ptr_eq(&self.finest, &finest) {
            self.series = at_interval(&finest, self.series.interval())?;
            self.finest = finest;
        }
        Ok(())
    }
}

fn adjusted_remark(split: Split) -> Notice {
    Notice::remark(format!("Prices before the {} split of {} were adjusted for it.", split.terms(), split.date))
}

fn at_interval(series: &Arc<Series>, interval: Interval) -> Result<Arc<Series>, Notice> {
    let own = series.interval();
    if interval == own {
        return Ok(series.clone());
    }
    series.resampled(interval).map(Arc::new).ok_or_else(|| {
        Notice::warning(format!("{} has {own} bars, which cannot be made into finer {interval} ones.", series.name()))
    })
}
