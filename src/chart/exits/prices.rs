//! One symbol's prices, with the trader's exits and the rule's.

use std::{collections::HashSet, ops::Range};

use super::inputs::{ExitsChart, Handles};
use crate::{
    chart::{
        Dash, Page, Rect, Scene, Stroke, Viewport,
        plot::Plot,
        thinning::{Columns, trace},
        ticks::{Axis, padded},
        time_axis::time_ticks,
    },
    exits::{EntryLot, EntryTrip, Exit},
    market::{Extent, Series, format},
    report::exits::{opening_time, reason_phrase, symbol_of},
};

const NARROWEST_CANDLE: f32 = 3.0;

/// A round trip, with room for a rule to hold it longer.
pub fn viewport_around(trip: &EntryTrip) -> Viewport {
    let held = trip.bars_held();
    let margin = held.len().max(24);
    Viewport::around(held.start.saturating_sub(margin)..(held.end + margin + 1).min(trip.series.count()), 0.0)
}

pub fn title(chart: &ExitsChart) -> String {
    let trip = &chart.entries.trips[chart.trip];
    let opened = opening_time(chart.entries, trip);
    let reason = reason_phrase(chart.outcome.trips[chart.trip].reason());
    format!("{}, {} from {opened}: {reason}", symbol_of(chart.entries, trip), trip.trade.side.key())
}

pub fn draw(chart: &ExitsChart, page: &Page, room: Rect, scene: &mut Scene, handles: &mut Handles) {
    let theme = page.theme;
    let chosen = &chart.entries.trips[chart.trip];
    let series = &*chosen.series;
    let bars = chart.viewport.bars(series.count());
    let legend =
        [("▲ long", theme.long), ("▼ short", theme.short), ("■ your exit", theme.text), ("◆ the rule's", theme.gold)];
    let legend = legend.map(|(text, color)| (text.into(), color)).into();
    // There is no title under the dates.
    let room = Rect { bottom: room.bottom + 16.0, ..room };
    let mut plot =
        Plot::new(room, theme, legend, padded(series.price_extent(bars.clone()), 0.08, 0.08), format::grouped);
    let values = Extent { low: chart.viewport.left, high: chart.viewport.right };
    let x = Axis { values, start: plot.area.left, end: plot.area.right };
    let bar_width = plot.area.width() / values.span() as f32;
    for tick in time_ticks(series, bars.clone(), bar_width) {
        plot.frame.down(plot.area, x.at(tick.bar as f64), theme.grid);
        plot.under(x.at(tick.bar as f64), tick.label, 100.0);
    }
    if series.has_ranges() && bar_width >= NARROWEST_CANDLE {
        draw_candles(&mut plot, x, series, bars.clone(), bar_width);
    } else {
        let columns = Columns::new(x, bars.clone(), 1.0);
        let points = trace(&columns, |bars| series.close_extent(bars), |price| plot.y.at(price));
        plot.marks.line(points, Stroke::solid(theme.bar, 1.2));
    }

    draw_levels(chart, &mut plot, x);
    let mut taken = HashSet::new();
    for (place, (trip, outcome)) in chart.entries.trips.iter().zip(&chart.outcome.trips).enumerate() {
        if trip.trade.id.book != chosen.trade.id.book {
            continue;
        }
        for (lot, exit) in trip.lots.iter().zip(&outcome.exits) {
            let is_in_view = lot.entry.fill.bar < bars.end && exit.bar.max(lot.real_exit.bar) >= bars.start;
            // Far out, one lot for every few points is all that can be told apart.
            let mut has_room =
                || taken.insert((x.at(lot.entry.fill.bar as f64) / 5.0) as i32) || bar_width >= NARROWEST_CANDLE;
            if is_in_view && (place == chart.trip || has_room()) {
                let ends = draw_lot(&mut plot, x, lot, exit, place == chart.trip);
                handles.markers.extend(ends.into_iter().filter(|at| plot.area.contains(*at)).map(|at| (at, place)));
            }
        }
    }
    handles.prices = Some(plot.area);
    plot.finish(scene);
}

/// Rising candles are hollow, as on the price chart.
fn draw_candles(plot: &mut Plot, x: Axis, series: &Series, bars: Range<usize>, bar_width: f32) {
    let half_width = (bar_width * 0.36 - 0.4).floor().min(14.0);
    for bar in bars {
        let centre = x.at(bar as f64).floor();
        let close = series.close()[bar];
        let open = series.open(bar).unwrap_or(close);
        let y = plot.y;
        let span = |low: f64, high: f64, reach: f32| {
            Rect::spanning([centre - reach, y.at(high).floor()], [centre + reach + 1.0, y.at(low).floor() + 1.0])
        };
        let body = span(open.min(close), open.max(close), half_width);
        plot.marks.rect(span(series.low()[bar], series.high()[bar], 0.0), plot.theme.bar);
        plot.marks.rect(body, plot.theme.bar);
        if close > open && half_width >= 1.0 && body.height() > 2.0 {
            let inside = Rect::spanning([body.left + 1.0, body.top + 1.0], [body.right - 1.0, body.bottom - 1.0]);
            plot.marks.rect(inside, plot.theme.background);
        }
    }
}

/// The chosen round trip's stop and target, as the zones that a trader would draw.
fn draw_levels(chart: &ExitsChart, plot: &mut Plot, x: Axis) {
    let lot = &chart.entries.trips[chart.trip].lots[0];
    let last_bar = chart.outcome.trips[chart.trip].exits[0].bar.max(lot.real_exit.bar);
    let entry = lot.entry;
    let rules = chart.outcome.rules;
    for (distance, sign, color) in [(rules.stop, -1.0, plot.theme.bad), (rules.target, 1.0, plot.theme.good)] {
        if let Some(size) = distance.and_then(|distance| entry.in_price(distance)) {
            let from = [x.at(entry.fill.bar as f64), plot.y.at(entry.fill.price)];
            let to = [x.at(last_bar as f64 + 0.5), plot.y.at(entry.price_at(sign * size))];
            plot.marks.rect(Rect::spanning(from, to), color.faded(0.14));
            plot.marks.segment([[from[0], to[1]], to], Stroke::solid(color, 1.0));
        }
    }
}

/// Returns where its entry and its two exits lie.
fn draw_lot(plot: &mut Plot, x: Axis, lot: &EntryLot, exit: &Exit, is_chosen: bool) -> [[f32; 2]; 3] {
    let theme = plot.theme;
    let at = |bar: usize, price: f64| [x.at(bar as f64), plot.y.at(price)];
    let entry = at(lot.entry.fill.bar, lot.entry.fill.price);
    let real = at(lot.real_exit.bar, lot.real_exit.price);
    let by_rule = at(exit.bar, exit.price);
    let size = if is_chosen { 6.5 } else { 4.5 };
    let outline = Stroke::solid(theme.background, 1.0);
    plot.marks.segment([entry, real], Stroke::solid(theme.text.faded(0.7), 1.0).dashed(Dash::Dashed));
    plot.marks.square(real, size * 0.65, theme.text, outline);
    if by_rule != real {
        plot.marks.segment([entry, by_rule], Stroke::solid(theme.gold, if is_chosen { 2.0 } else { 1.2 }));
        plot.marks.diamond(by_rule, size, theme.gold, outline);
    }
    plot.marks.triangle(entry, size, lot.entry.side, theme.side(lot.entry.side), outline);
    [entry, real, by_rule]
}
