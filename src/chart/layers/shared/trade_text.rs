//! What the chart says of a position or a round trip, and the swing that a trip is scored against.

use super::Labels;
use crate::{
    chart::{Group, Stroke, price::Frame},
    market::{RangeBar, format},
    report::{Standing, Titled, r_multiple, short_money, written_r},
    review::{Position, Scores},
};

pub fn signed_percent(rate: f64) -> String {
    format::signed(format::percent(rate))
}

pub fn scores_text(scores: Scores) -> String {
    let [timing, capture, reward] =
        [scores.timing, scores.capture, scores.reward].map(|score| format::grouped(score, 2));
    format!("timing {timing}, entry quality {capture}, reward {reward}")
}

pub fn dates_and_return(frame: &Frame, position: &Position) -> String {
    let opened = frame.review.study.label(RangeBar(position.open_bar));
    let closed = frame.review.study.label(RangeBar(position.close_bar));
    format!("{opened} → {closed}, {} net", signed_percent(position.net_return()))
}

pub fn prices_text(frame: &Frame, open: f64, close: f64, bars: usize) -> String {
    let [open, close] = [open, close].map(|price| format::grouped(price, frame.decimals));
    format!("{open} → {close} in {}", format::counted(bars, "bar"))
}

/// A round trip's result, prices and excursions; `None` if there is no such trip.
pub fn trip_summary(frame: &Frame, index: usize) -> Option<Labels> {
    let theme = frame.theme;
    let record = frame.review.study.record.as_ref()?;
    let trip = record.trips.get(index)?;
    let outcome = frame.review.outcome(index);
    let size_and_money = if frame.chart.look.hides_money {
        String::new()
    } else {
        format!(" {}: {}", format::quantity(trip.largest), format::signed(format::money(outcome.net_profit)))
    };
    let still_open = if trip.is_open() { ", still open" } else { "" };
    let result = format!("{}{size_and_money} ({}){still_open}", trip.side.title(), signed_percent(outcome.net_return));
    Some(vec![
        (result, theme.result(outcome.net_profit)),
        (prices_text(frame, trip.open_price, trip.close_price, trip.bars_held()), theme.text),
        (format!("Worst {}, best {}", signed_percent(outcome.worst), signed_percent(outcome.best)), theme.text),
    ])
}

pub struct TripLabel {
    /// Empty while money is hidden.
    pub size: String,
    pub result: String,
    pub profit: f64,
}

/// As they stand at the frame's `now`.
pub fn size_and_result(frame: &Frame, index: usize) -> Option<TripLabel> {
    let (record, real) = frame.review.traded()?;
    let trip = &record.trips[index];
    let outcome = frame.review.outcome(index);
    let hides_money = frame.chart.look.hides_money;
    let money = |profit: f64| short_money(profit, frame.chart.subject.currency());
    let is_over = frame.now.is_none() || frame.has_happened(trip.close_bar.0);
    let (quantity, profit, result) = if is_over {
        let r_multiple = r_multiple(record, trip, frame.plan(index), outcome.net_profit);
        let share = r_multiple.map_or_else(|| signed_percent(outcome.net_return), written_r);
        (trip.largest, outcome.net_profit, if hides_money { share } else { money(outcome.net_profit) })
    } else {
        let known = trip.positions.iter().filter_map(|index| frame.as_known(&real.performance.positions[*index]));
        let standing = Standing::of(known);
        let profit = standing.closed + standing.open;
        let result = if hides_money { signed_percent(profit / standing.paid) } else { money(profit) };
        (standing.held.abs(), profit, format!("{result} so far"))
    };
    let size = if hides_money { String::new() } else { format!("{} ×", format::significant(quantity, 4)) };
    Some(TripLabel { size, result, profit })
}

/// What a replay may say of a round trip.
pub fn trip_so_far(frame: &Frame, index: usize) -> Labels {
    let line = |label: TripLabel| (format!("{} {}", label.size, label.result), frame.theme.result(label.profit));
    size_and_result(frame, index).map(line).into_iter().collect()
}

/// Draws the swing that a round trip's entry is scored against, and returns it.
pub fn draw_reference(frame: &Frame, marks: &mut Group, index: usize) -> Option<Position> {
    let review = frame.review;
    let trip = review.study.record.as_ref()?.trips.get(index)?;
    let bars = review.opportunity.reference(trip.side, trip.open_bar.0)?;
    let reference = Position::between(review.study.close(), trip.side, bars, review.policy());
    marks.segment(frame.ends_of(&reference), Stroke::solid(frame.theme.side(trip.side), 3.0));
    Some(reference)
}
