//! Each day's result, on a calendar of a month or of a year.

use chrono::{Datelike, Days, NaiveDate};

use crate::{
    account::Day,
    chart::{Align, Color, Group, Hit, Page, Rect, Scene, Target, Text, Theme},
    market::{Currency, WallTime, format},
    report::account::{short_result, whole_units},
};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

pub struct Calendar<'a> {
    /// In order.
    pub days: &'a [Day],
    pub currency: Option<Currency>,
    /// The days that have a note.
    pub noted: &'a [NaiveDate],
}

impl Calendar<'_> {
    fn between(&self, first: NaiveDate, last: NaiveDate) -> &[Day] {
        let start = self.days.partition_point(|day| day.date < first);
        &self.days[start..self.days.partition_point(|day| day.date <= last).max(start)]
    }

    fn on(&self, date: NaiveDate) -> Option<&Day> {
        self.between(date, date).first()
    }

    fn hit(&self, area: Rect, date: NaiveDate) -> Hit {
        let mut hint = written(date, "%a %-d %b %Y");
        if let Some(day) = self.on(date) {
            let result = format::signed(format::money_in(day.net_profit, self.currency));
            hint += &format!("\n{result}, {}", format::counted(day.round_trips, "round trip"));
        }
        Hit { area, hint, target: Some(Target::Day(date)) }
    }

    /// In the widest form that fits.
    fn result_text(&self, at: [f32; 2], amount: f64, color: Color, width: f32) -> Text {
        let text = |text: String| Text::new(at, text, color).sized(11.5).aligned(Align::Right).bold(true);
        let rounded = if self.currency.is_some_and(|currency| !currency.is_national()) || amount.abs() < 10.0 {
            amount
        } else {
            whole_units(amount)
        };
        let full = text(short_result(rounded, self.currency).trim_end_matches(".00").into());
        if full.width() <= width {
            full
        } else {
            text(format::signed(format::compact(amount))).sized(10.5).within(width)
        }
    }
}

fn written(date: NaiveDate, pattern: &str) -> String {
    WallTime::from_date(date).written(pattern)
}

fn last_of_month(first: NaiveDate) -> NaiveDate {
    first + Days::new(u64::from(first.num_days_in_month()) - 1)
}

/// Stronger for a larger result, among some days.
fn shade(theme: Theme, day: Option<&Day>, among: &[Day]) -> Color {
    let Some(day) = day else { return theme.background.mixed(theme.raised, 0.3) };
    let largest = among.iter().map(|day| day.net_profit.abs()).fold(f64::MIN_POSITIVE, f64::max);
    theme.background.mixed(theme.result(day.net_profit), 0.12 + 0.36 * (day.net_profit.abs() / largest).sqrt() as f32)
}

/// `first` is the month's first day. Weekends are shown only if one has a result.
pub fn month_chart(page: &Page, title: &str, calendar: &Calendar, first: NaiveDate) -> Scene {
    let theme = page.theme;
    let (mut scene, room) = page.begin(title);
    let last = last_of_month(first);
    let days = calendar.between(first, last);
    let column_of = |date: NaiveDate| date.weekday().num_days_from_monday() as usize;
    let columns = if days.iter().any(|day| column_of(day.date) >= 5) { 7 } else { 5 };
    let dates: Vec<NaiveDate> =
        first.iter_days().take_while(|date| *date <= last).filter(|date| column_of(*date) < columns).collect();
    let weeks: Vec<&[NaiveDate]> = dates.chunk_by(|a, b| a.iso_week() == b.iso_week()).collect();
    let width = room.width() / (columns + 1) as f32;
    let top = room.top + 18.0;
    let height = (room.bottom - top) / weeks.len() as f32;

    let mut group = Group::new(room);
    for (column, name) in WEEKDAYS[..columns].iter().chain(&["Week"]).enumerate() {
        let at = [room.left + width * (column + 1) as f32 - 7.0, room.top + 8.0];
        group.text(Text::new(at, *name, theme.muted).sized(11.0).aligned(Align::Right));
    }
    for (row, week) in weeks.into_iter().enumerate() {
        let top = top + height * row as f32;
        for date in week {
            let left = room.left + width * column_of(*date) as f32;
            let cell = Rect { left, top, right: left + width - 3.0, bottom: top + height - 3.0 };
            let fill = shade(theme, calendar.on(*date), days);
            group.plate(cell, fill, fill);
            draw_day(&mut group, theme, calendar, cell, *date);
            scene.hits.push(calendar.hit(cell, *date));
        }
        let own = calendar.between(week[0], week[week.len() - 1]);
        if !own.is_empty() {
            let sum: f64 = own.iter().map(|day| day.net_profit).sum();
            let at = [room.right - 7.0, top + height / 2.0];
            group.text(calendar.result_text(at, sum, theme.result(sum), width - 8.0).bold(false));
        }
    }
    scene.groups.push(group);
    scene
}

fn draw_day(group: &mut Group, theme: Theme, calendar: &Calendar, cell: Rect, date: NaiveDate) {
    let mark = if calendar.noted.contains(&date) { " •" } else { "" };
    group.text(Text::new([cell.left + 4.0, cell.top + 8.0], format!("{}{mark}", date.day()), theme.muted).sized(9.5));
    let Some(day) = calendar.on(date) else { return };
    let right = cell.right - 4.0;
    let has_count = cell.height() >= 42.0;
    let y = if has_count { cell.centre()[1] } else { cell.bottom - 9.0 };
    group.text(calendar.result_text([right, y], day.net_profit, theme.text, cell.width() - 6.0));
    if has_count && day.round_trips > 0 {
        let count = Text::new([right, y + 13.5], format::counted(day.round_trips, "trade"), theme.text.faded(0.65));
        group.text(count.sized(10.0).aligned(Align::Right).within(cell.width() - 4.0));
    }
}

/// A row for each month, and a column for each of its days.
pub fn year_chart(page: &Page, title: &str, calendar: &Calendar, year: i32) -> Scene {
    let theme = page.theme;
    let (mut scene, room) = page.begin(title);
    let months: Vec<NaiveDate> = (1..=12).filter_map(|month| NaiveDate::from_ymd_opt(year, month, 1)).collect();
    let Some((first, last)) = months.first().zip(months.last()) else { return scene };
    let days = calendar.between(*first, last_of_month(*last));
    let left = room.left + 30.0;
    let width = (room.right - 66.0 - left) / 31.0;
    let height = room.height() / 12.0;
    let mut group = Group::new(room);
    for (row, first) in months.iter().enumerate() {
        let top = room.top + height * row as f32;
        let middle = top + height / 2.0 - 1.0;
        group.text(Text::new([room.left, middle], written(*first, "%b"), theme.muted).sized(11.0));
        for date in first.iter_days().take(first.num_days_in_month().into()) {
            let left = left + width * date.day0() as f32;
            let cell = Rect { left, top, right: left + width - 1.5, bottom: top + height - 2.0 };
            let day = calendar.on(date);
            let fill = shade(theme, day, days);
            group.rect(cell, day.map_or(fill, |day| fill.mixed(theme.result(day.net_profit), 0.3)));
            scene.hits.push(calendar.hit(cell, date));
        }
        let own = calendar.between(*first, last_of_month(*first));
        if !own.is_empty() {
            let sum: f64 = own.iter().map(|day| day.net_profit).sum();
            group.text(calendar.result_text([room.right - 2.0, middle], sum, theme.result(sum), 62.0).bold(false));
        }
    }
    scene.groups.push(group);
    scene
}
