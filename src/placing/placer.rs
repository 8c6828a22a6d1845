//! Finds each fill's bar. Where the fills settle how the prices are to be read, that reading is taken and reported.

use std::sync::Arc;

use super::{
    PlacedLedger, PreparedPrices,
    contracts::Contracts,
    fit, gaps, mismatch, naming,
    reading::{DayRule, Reading},
    zone_search::better_zones,
};
use crate::{
    ledger::{AdjustedFill, Ledger},
    market::{
        Fix, Interval, Notice, Place, Series, SeriesBar,
        calendar::{Market, Stamps},
        format,
    },
};

/// The placed fills, and what there is to say about them. Fails on a mismatch too great for any figure to be right.
///
/// The fills may change the calendar, the stamps and the unit of `prices`. No amount in the ledger changes.
pub fn place(ledger: Arc<Ledger>, prices: &mut PreparedPrices) -> Result<(PlacedLedger, Vec<Notice>), Notice> {
    let fills: Vec<&AdjustedFill> = ledger.fills.iter().collect();
    if let Some(symbol) = &prices.symbol
        && let Some(named) = fills.iter().find(|adjusted| !adjusted.fill.symbol.is_empty())
    {
        naming::check(symbol, &named.fill)?;
    }
    let mut notices = adjustment_remarks(&fills, prices);
    let contracts = Contracts::among(&fills, &prices.finest);
    let reading = choose_reading(&fills, &contracts, prices, &mut notices);
    let series = &*reading.series;

    let mut placed = PlacedLedger {
        ledger: ledger.clone(),
        placements: reading.placements(&fills),
        scales: prices.adjustments.clone(),
        simulated_by: None,
    };
    let mut shifted = placed.placements.clone();
    let offsets = contracts.shift(&fills, &mut shifted, series);
    // Fills on another clock miss their bars too, and a few of them may fit some offset by chance.
    if !offsets.is_empty() && better_zones(&placed, series).is_none() {
        placed.placements = shifted;
        notices.push(offsets_remark(&offsets, series));
    }
    notices.extend(gaps::place_holidays(&mut placed, series));
    notices.extend(gaps::hole_warnings(&placed, series));
    price_at_closes(&mut placed, series);
    take_days_from_bars(&mut placed, series);
    let other_stamps = || (!prices.are_stamps_stated).then(|| stamps_to_offer(&reading, &fills)).flatten();
    notices.extend(mismatch::check(&placed, series, &prices.splits, other_stamps)?);

    prices.set_finest(reading.series.clone())?;
    if !Arc::ptr_eq(&prices.series, &prices.finest) {
        let coarse = |bar: SeriesBar| SeriesBar(prices.series.started_by(series.start(bar)).saturating_sub(1));
        for placement in &mut placed.placements {
            placement.place = match placement.place {
                Place::Bar(bar) => Place::Bar(coarse(bar)),
                Place::Hole(bar) => Place::Hole(coarse(bar)),
                outside => outside,
            };
        }
        if !placed.scales.is_empty() {
            // A longer bar closes with the last of its parts.
            let mut scales = vec![1.0; prices.series.count()];
            for (bar, scale) in placed.scales.iter().enumerate() {
                scales[coarse(SeriesBar(bar)).0] = *scale;
            }
            placed.scales = scales.into();
        }
    }
    Ok((placed, notices))
}

fn adjustment_remarks(fills: &[&AdjustedFill], prices: &PreparedPrices) -> Vec<Notice> {
    let mut notices = Vec::new();
    for split in prices.splits.iter().filter(|split| split.ratio != 1.0) {
        if fills.first().is_some_and(|first| first.fill.time.date() < split.date) {
            let text = format!("Fills before the {} split of {} were adjusted for it.", split.terms(), split.date);
            notices.push(Notice::remark(text));
        }
    }
    if !prices.adjustments.is_empty() {
        notices.push(Notice::remark("The fills were adjusted as the closes are, so their results include dividends."));
    }
    notices
}

fn choose_reading(
    fills: &[&AdjustedFill],
    contracts: &Contracts,
    prices: &PreparedPrices,
    notices: &mut Vec<Notice>,
) -> Reading {
    let mut series = prices.finest.clone();
    let market = fills.first().map_or(Market::Unknown, |first| Market::of_fill(&first.fill));
    if market != Market::Unknown && market != series.market() {
        series = Arc::new(series.read_as(series.stamps(), market));
    }
    let mut written = Reading::as_written(series, prices.adjustments.clone(), fills);
    notices.extend(convert_unit(&mut written, fills));

    let Some(better) = written.better(fills, contracts, prices.are_stamps_stated) else {
        if let Some(source) = prices.end_stamped_by {
            let text = format!(
                "Each bar's time was taken as its end, since the prices are laid out as {source}'s. Is that wrong?"
            );
            notices.push(Notice::remark(text).with([Fix::Stamps(Stamps::Start)]));
        }
        return written;
    };
    let stamps = written.series.stamps();
    notices.push(if better.series.stamps() == stamps {
        Notice::remark(format!("{}, since that puts the fills inside their bars.", day_rule_text(better.day_rule)))
    } else {
        let end = if stamps == Stamps::Start { "end" } else { "start" };
        let text = format!(
            "Each bar's time was taken as its {end}, since that puts the fills inside their bars. Is that wrong?"
        );
        Notice::remark(text).with([Fix::Stamps(stamps)])
    });
    better
}

fn day_rule_text(rule: DayRule) -> &'static str {
    match rule {
        DayRule::OfBars => "The fills were dated by the prices' clock",
        DayRule::NewYork => "The fills were dated by New York's clock",
        DayRule::Of(Market::AmericanFutures | Market::Forex) => {
            "Fills of the evening were counted to the next trading day"
        }
        DayRule::Of(Market::Crypto) => "The fills were dated by UTC",
        DayRule::Of(Market::EuropeanFutures | Market::Unknown) => "The fills were dated by their own clock",
    }
}

/// Puts the prices into the fills' unit, where one is in pence or cents and the other is not.
///
/// A split of 100 would look the same only if it came after every fill, and then it too would change no figure.
fn convert_unit(reading: &mut Reading, fills: &[&AdjustedFill]) -> Option<Notice> {
    let series = &reading.series;
    let priced: Vec<&AdjustedFill> =
        fills.iter().copied().filter(|own| own.fill.price.is_some_and(|price| price > 0.0)).collect();
    let sample: Vec<&AdjustedFill> =
        priced.iter().step_by(priced.len() / 200 + 1).chain(priced.last()).copied().collect();
    let mut on_bars = Vec::new();
    for (fill, placement) in sample.iter().zip(reading.placements(&sample)) {
        if let Some(bar) = placement.place.bar() {
            on_bars.push((bar, placement.on_bars(fill.price)));
        }
    }
    let are_all_near = |factor: f64| {
        !on_bars.is_empty()
            && on_bars.iter().all(|(bar, price)| !fit::is_far(fit::distance(series, *bar, price * factor)))
    };
    let (converted, text) = if are_all_near(100.0) {
        (
            series.repriced(|bars| bars.change_prices(|_, price| price / 100.0)),
            "100 times the fills', as pence are to pounds, and were divided",
        )
    } else if are_all_near(0.01) {
        (
            series.repriced(|bars| bars.change_prices(|_, price| price * 100.0)),
            "a hundredth of the fills', as pounds are to pence, and were multiplied",
        )
    } else {
        return None;
    };
    let notice = Notice::remark(format!("The prices of {} are {text} by 100.", series.name()));
    reading.series = Arc::new(converted);
    Some(notice)
}

/// The other kind of stamp, if it would put every fill inside its bar but the fills are too few to be sure.
fn stamps_to_offer(reading: &Reading, fills: &[&AdjustedFill]) -> Option<Stamps> {
    if !matches!(reading.series.interval(), Interval::Seconds(_)) {
        return None;
    }
    let other = reading.with_other_stamps();
    other.weigh(fills, None).iter().all(|fits| *fits).then(|| other.series.stamps())
}

fn offsets_remark(offsets: &[(Arc<str>, f64)], series: &Series) -> Notice {
    let shifts: Vec<String> =
        offsets.iter().map(|(symbol, offset)| format!("{symbol} by {}", format::significant(*offset, 6))).collect();
    Notice::remark(format!(
        "{} stands at an offset from the fills, as a back-adjusted series does, so they were shifted: {}. No amount of money changes.",
        series.name(),
        shifts.join(", ")
    ))
}

/// A signal has no price of its own, so it fills at its bar's close.
fn price_at_closes(placed: &mut PlacedLedger, series: &Series) {
    for (index, placement) in placed.placements.iter_mut().enumerate() {
        if let Some(bar) = placement.place.bar()
            && placed.ledger.fills[index].price.is_nan()
        {
            Arc::make_mut(&mut placed.ledger).fills[index].price = series.close()[bar.0];
            placement.scale = 1.0;
        }
    }
}

/// Where a symbol does not tell its market, only the bars show that an evening belongs to the next day.
fn take_days_from_bars(placed: &mut PlacedLedger, series: &Series) {
    if !series.interval().is_intraday() {
        return;
    }
    for (index, placement) in placed.placements.iter().enumerate() {
        let day = placement.day.date();
        if placement.place.bar().is_some() && placed.ledger.fills[index].day != day {
            Arc::make_mut(&mut placed.ledger).fills[index].day = day;
        }
    }
}
