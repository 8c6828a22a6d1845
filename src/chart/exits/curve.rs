//! The running result by round trip: the trader's, the rule's, and the walk forward's.

use super::inputs::{ExitsChart, Handles};
use crate::{
    chart::{
        Dash, Page, Rect, Scene, Stroke,
        plot::{Plot, swatch},
        thinning::{Columns, trace},
        ticks::{Axis, padded},
    },
    market::{Extent, format},
    report::exits::{result_text, rules_text},
};

pub fn title(chart: &ExitsChart) -> String {
    match (chart.outcome.rules.is_empty(), chart.entries.replaces_exits) {
        (true, false) => "Running result".into(),
        (true, true) => "Running result, holding until the next round trip".into(),
        (false, _) => format!("Running result with {}", rules_text(&chart.outcome.rules)),
    }
}

/// From zero, before the first round trip.
fn running(chart: &ExitsChart, gain: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0];
    for (place, trip) in chart.entries.trips.iter().enumerate() {
        sums.push(sums[place] + trip.real_net_profit() + gain(place));
    }
    sums
}

pub fn draw(chart: &ExitsChart, page: &Page, room: Rect, scene: &mut Scene, _: &mut Handles) {
    let theme = page.theme;
    // From front to back.
    let mut curves = vec![("You", running(chart, |_| 0.0), theme.text)];
    if !chart.outcome.rules.is_empty() || chart.entries.replaces_exits {
        curves.insert(0, ("Rule", running(chart, |trip| chart.outcome.trips[trip].gain), theme.gold));
    }
    if let Some(walk) = chart.walk_forward.filter(|walk| walk.p_value.is_some()) {
        curves.push(("Walk forward", running(chart, |trip| walk.gains[trip]), theme.teal));
    }
    let count = chart.entries.trips.len();
    let mut legend = Vec::new();
    let mut all = Extent::EMPTY;
    for (name, sums, color) in &curves {
        legend.push(swatch(format!("{name} {}", result_text(chart.entries, sums[count])), *color));
        all = all.union(Extent::of(sums));
    }
    // There is no title under the dates.
    let room = Rect { bottom: room.bottom + 16.0, ..room };
    let mut plot = Plot::new(room, theme, legend, padded(all, 0.05, 0.05), format::grouped);
    let x = Axis { values: Extent { low: 0.0, high: count as f64 }, start: plot.area.left, end: plot.area.right };
    label_dates(chart, &mut plot, x);
    plot.vertical_line(x.at((chart.trip + 1) as f64), Stroke::solid(theme.muted, 1.0).dashed(Dash::Dotted));
    let columns = Columns::new(x, 0..count + 1, 1.0);
    for (_, sums, color) in curves.iter().rev() {
        let points = trace(&columns, |trips| Extent::of(&sums[trips]), |sum| plot.y.at(sum));
        plot.marks.line(points, Stroke::solid(*color, 1.6));
    }
    plot.finish(scene);
}

/// The opening days of evenly spaced round trips.
fn label_dates(chart: &ExitsChart, plot: &mut Plot, x: Axis) {
    let trips = &chart.entries.trips;
    let stride = (trips.len() as f64 / x.room(110.0)).ceil() as usize;
    let mut last_day = None;
    for (place, trip) in trips.iter().enumerate().skip(stride / 2).step_by(stride) {
        let at = x.at((place + 1) as f64);
        let is_another_day = last_day.replace(trip.trade.opening_day) != Some(trip.trade.opening_day);
        if is_another_day && at < plot.area.right - 20.0 {
            plot.frame.down(plot.area, at, plot.theme.grid);
            plot.under(at, trip.trade.opening_day.to_string(), 100.0);
        }
    }
}
