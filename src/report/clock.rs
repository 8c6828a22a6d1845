//! A chart in UTC beside fills on another clock, as with prices whose times are epochs.

use chrono_tz::Tz;

use crate::{
    market::{Fill, Fix, Notice, Zone},
    review::Review,
};

/// The first that agrees with the fills is offered.
const USUAL_ZONES: [Tz; 7] = [
    Tz::America__New_York,
    Tz::America__Chicago,
    Tz::America__Denver,
    Tz::America__Los_Angeles,
    Tz::Europe__London,
    Tz::Europe__Berlin,
    Tz::Australia__Sydney,
];
/// About this many fills are looked at.
const SAMPLE: usize = 24;

/// The account's hours and habits are on the fills' clock, and would not be found on such a chart.
pub fn clock_notice(review: &Review) -> Option<Notice> {
    let series = &review.study.series;
    let all = &review.study.record.as_ref()?.ledger().fills;
    let fills: Vec<&Fill> = all.iter().step_by(all.len() / SAMPLE + 1).map(|adjusted| &adjusted.fill).collect();
    let agrees = |zone: &Zone| fills.iter().all(|fill| fill.offset == Some(zone.offset_at(fill.instant())));
    let is_in_utc = series.zone().is_marked() && fills.iter().all(|fill| series.zone().offset_at(fill.instant()) == 0);
    if !series.interval().is_intraday() || !is_in_utc || agrees(series.zone()) {
        return None;
    }
    let fixed = Zone::Fixed(fills.first().filter(|fill| fill.has_clock)?.offset?);
    let zone = USUAL_ZONES.map(Zone::Named).into_iter().chain([fixed]).find(agrees)?;
    let notice = Notice::warning("The chart's times are in UTC, and your export's are not.");
    Some(notice.with([Fix::Zones { prices: Some(zone), trades: None }]))
}
