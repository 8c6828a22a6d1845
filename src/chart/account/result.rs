//! The account's result over time, with its drawdown under it.

use chrono::{Datelike, Months, NaiveDate};

use crate::{
    account::Selection,
    chart::{
        Align, Color, Dash, Group, Hit, Page, Point, Rect, Scene, Stroke, Target, Text, Theme,
        page::message,
        scene::text_width,
        ticks::{self, Axis, padded},
    },
    market::{Currency, Extent, Series, WallTime},
    report::account::{short_money, short_result},
};

/// The share of the height that the drawdown takes.
const DRAWDOWN_SHARE: f32 = 0.13;

/// A running sum. A day's bookings are spread evenly over it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    pub name: String,
    /// Days since the common era began, and money.
    points: Vec<[f64; 2]>,
}

impl Curve {
    /// `amounts` are in order of date.
    pub fn new(name: impl Into<String>, amounts: &[(NaiveDate, f64)]) -> Self {
        let mut points = Vec::with_capacity(amounts.len() + 1);
        let mut sum = 0.0;
        for day in amounts.chunk_by(|a, b| a.0 == b.0) {
            let start = f64::from(day[0].0.num_days_from_ce());
            // Nothing was realised since the last one.
            points.push([start, sum]);
            for (count, (_, amount)) in (1..).zip(day) {
                sum += amount;
                points.push([start + f64::from(count) / day.len() as f64, sum]);
            }
        }
        Self { name: name.into(), points }
    }

    pub fn of(name: impl Into<String>, selection: &Selection) -> Self {
        Self::new(name, &selection.steps())
    }

    pub fn last(&self) -> f64 {
        self.at(f64::INFINITY)
    }

    fn at(&self, day: f64) -> f64 {
        self.points[..self.points.partition_point(|point| point[0] <= day)].last().map_or(0.0, |point| point[1])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curves {
    pub currency: Option<Currency>,
    pub own: Curve,
    /// Without the trades of a finding.
    pub without: Option<Curve>,
    pub benchmark: Option<Curve>,
}

impl Curves {
    pub fn set_benchmark(&mut self, index: &Series, profits: &[(NaiveDate, f64)]) {
        self.benchmark = Some(Curve::new(format!("the same money in {}", index.name()), profits));
    }

    /// From back to front.
    fn drawn(&self, theme: Theme) -> Vec<(&Curve, Stroke)> {
        let benchmark =
            self.benchmark.as_ref().map(|curve| (curve, Stroke::solid(theme.muted, 1.0).dashed(Dash::Dashed)));
        let without = self.without.as_ref().map(|curve| (curve, Stroke::solid(theme.teal, 1.4)));
        benchmark.into_iter().chain(without).chain([(&self.own, Stroke::solid(theme.text, 1.8))]).collect()
    }
}

pub fn result_chart(page: &Page, title: &str, curves: &Curves) -> Scene {
    let theme = page.theme;
    if curves.own.points.is_empty() {
        return message(page, title, "Nothing has closed yet.");
    }
    let (mut scene, room) = page.begin(title);
    let drawn = curves.drawn(theme);
    let points = || drawn.iter().flat_map(|(curve, _)| &curve.points);
    let money = padded(points().map(|point| point[1]).collect::<Extent>().with(0.0), 0.05, 0.05);
    let bottom = room.bottom - 22.0;
    let divide = bottom - (bottom - room.top) * DRAWDOWN_SHARE;
    let y = Axis { values: money, start: divide - 6.0, end: room.top + if drawn.len() > 1 { 24.0 } else { 8.0 } };
    let (levels, _) = ticks::linear(money, y.room(20.0));
    let labels: Vec<(f64, String)> =
        levels.into_iter().map(|level| (level, level_label(level, curves.currency))).collect();
    let gutter = labels.iter().map(|(_, label)| text_width(label)).fold(52.0, f32::max) + 12.0;
    let area = Rect { left: room.left + 4.0, right: room.right - gutter, top: y.end, bottom };
    let x = Axis { values: points().map(|point| point[0]).collect(), start: area.left, end: area.right };

    let mut group = Group::new(room);
    for (level, label) in labels {
        group.across(area, y.at(level), if level == 0.0 { theme.muted.faded(0.5) } else { theme.raised.faded(0.7) });
        group.text(Text::new([area.right + 8.0, y.at(level)], label, theme.muted).sized(11.0));
    }
    for (date, label) in date_ticks(x) {
        let at = x.at(f64::from(date.num_days_from_ce())).max(area.left + text_width(&label) / 2.0);
        group.text(Text::new([at, bottom + 12.0], label, theme.muted).sized(11.0).aligned(Align::Centre));
    }
    draw_drawdown(&mut group, &curves.own, x, Rect { top: divide, ..area }, theme.bad.faded(0.4));
    group.text(Text::new([area.right + 8.0, divide.midpoint(bottom)], "below top", theme.muted).sized(11.0));
    let mut legend_end = room.right;
    for (curve, stroke) in &drawn {
        group.line(thinned(curve, x, y), *stroke);
        if drawn.len() > 1 {
            let text = Text::new([legend_end, room.top + 9.0], format!("— {}", curve.name), stroke.color).sized(11.0);
            legend_end -= text.width() + 12.0;
            group.text(text.aligned(Align::Right));
        }
    }
    scene.groups.push(group);
    scene.hits = read_outs(curves, &drawn, x, area);
    scene
}

fn level_label(level: f64, currency: Option<Currency>) -> String {
    short_result(level, currency).trim_end_matches(".00").into()
}

/// The first, lowest, highest and last point of each column of pixels.
fn thinned(curve: &Curve, x: Axis, y: Axis) -> Vec<Point> {
    let mut line: Vec<Point> = Vec::new();
    for column in curve.points.chunk_by(|a, b| x.at(a[0]).floor() == x.at(b[0]).floor()) {
        let by_money = |a: &usize, b: &usize| column[*a][1].total_cmp(&column[*b][1]);
        let places = || 0..column.len();
        let mut kept =
            [0, places().min_by(by_money).unwrap_or(0), places().max_by(by_money).unwrap_or(0), column.len() - 1];
        kept.sort_unstable();
        line.extend(kept.map(|place| [x.at(column[place][0]), y.at(column[place][1])]));
    }
    line.push([x.end, line.last().map_or(0.0, |last| last[1])]);
    line.dedup();
    line
}

fn draw_drawdown(group: &mut Group, curve: &Curve, x: Axis, area: Rect, color: Color) {
    let mut depths = vec![0.0_f64; area.width().max(1.0) as usize + 1];
    let (mut peak, mut depth, mut filled) = (0.0_f64, 0.0, 0);
    for [day, money] in &curve.points {
        let column = ((x.at(*day) - area.left) as usize).min(depths.len() - 1);
        if column > filled {
            depths[filled + 1..=column].fill(depth);
            filled = column;
        }
        peak = peak.max(*money);
        depth = peak - money;
        depths[column] = depths[column].max(depth);
    }
    depths[filled + 1..].fill(depth);
    let deepest = depths.iter().copied().fold(0.0, f64::max);
    let mut left = area.left;
    for run in depths.chunk_by(|a, b| a == b) {
        let right = left + run.len() as f32;
        if run[0] > 0.0 {
            group.rect(
                Rect { left, right, top: area.top, bottom: area.top + (run[0] / deepest) as f32 * area.height() },
                color,
            );
        }
        left = right;
    }
}

fn date_of(day: f64) -> Option<NaiveDate> {
    NaiveDate::from_num_days_from_ce_opt(day as i32)
}

/// Days, months or years, whichever are finest and still have room.
fn date_ticks(x: Axis) -> Vec<(NaiveDate, String)> {
    let Some((first, last)) = date_of(x.values.low).zip(date_of(x.values.high - 1e-6)) else { return Vec::new() };
    let days_apart = x.values.span() / x.room(70.0);
    let labelled = |date: NaiveDate, pattern: &str| (date, WallTime::from_date(date).written(pattern));
    if let Some(step) = [1, 2, 7, 14].into_iter().find(|step| *step as f64 >= days_apart) {
        return first
            .iter_days()
            .step_by(step)
            .take_while(|date| *date <= last)
            .map(|date| labelled(date, "%-d %b"))
            .collect();
    }
    let months =
        [1, 2, 3, 6, 12, 24, 60].into_iter().find(|months| f64::from(*months) * 30.4 >= days_apart).unwrap_or(240);
    let year_start = NaiveDate::from_ymd_opt(first.year(), 1, 1);
    let starts = std::iter::successors(year_start, |start| start.checked_add_months(Months::new(months)));
    let shown = starts.skip_while(|start| *start < first).take_while(|start| *start <= last);
    let pattern = |place: usize, start: NaiveDate| match start.month() {
        1 => "%Y",
        _ if place == 0 => "%b %Y",
        _ => "%b",
    };
    shown.enumerate().map(|(place, start)| labelled(start, pattern(place, start))).collect()
}

/// One for each day with a result, or for each few pixels where days are closer than that.
fn read_outs(curves: &Curves, drawn: &[(&Curve, Stroke)], x: Axis, area: Rect) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    let mut peak = 0.0_f64;
    for day in curves.own.points.chunk_by(|a, b| a[0] == b[0] || a[0].ceil() == b[0].ceil()) {
        let [end, money] = day[day.len() - 1];
        peak = day.iter().map(|point| point[1]).fold(peak, f64::max);
        let left = hits.last().map_or(area.left, |hit| hit.area.right);
        let Some(date) = date_of(end.ceil() - 1.0).filter(|_| x.at(end) - left >= 3.0 && day.len() > 1) else {
            continue;
        };
        let mut hint = WallTime::from_date(date).written("%a %-d %b %Y");
        for (curve, _) in drawn.iter().rev() {
            hint += &format!("\n{}: {}", curve.name, short_result(curve.at(end), curves.currency));
        }
        hint += &format!("\nBelow its top: {}", short_money(peak - money, curves.currency));
        hits.push(Hit { area: Rect { left, right: x.at(end), ..area }, hint, target: Some(Target::Day(date)) });
    }
    hits
}
