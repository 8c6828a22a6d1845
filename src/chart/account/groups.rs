//! The result of each group of round trips, with its count.

use crate::{
    account::{Group as Trades, GroupKey},
    chart::{
        Align, Group, Hit, Page, Rect, Scene, Text,
        page::message,
        scene::text_width,
        ticks::{Axis, padded},
    },
    market::{Currency, Extent, format},
    report::account::{group_name, short_result},
};

const ROW_HEIGHT: f32 = 15.0;

/// Columns where their names fit under them, else rows. Hours and months that are too many for rows are thin columns.
pub fn groups_chart(page: &Page, title: &str, groups: &[Trades], currency: Option<Currency>) -> Scene {
    if groups.is_empty() {
        return message(page, title, "No closed trade can be grouped this way.");
    }
    let (mut scene, room) = page.begin(title);
    let widest_name = groups.iter().map(|trades| small_width(&group_name(&trades.key))).fold(0.0, f32::max);
    let figure = |trades: &Trades| short_result(trades.net_profit, currency);
    let widest = groups.iter().map(|trades| small_width(&figure(trades))).fold(widest_name, f32::max);
    let slot = room.width() / groups.len() as f32;
    let most_rows = ((room.height() / ROW_HEIGHT) as usize).max(2);
    let is_thin = widest + 2.0 > slot;
    let is_sequence = matches!(groups[0].key, GroupKey::Hour(_) | GroupKey::Month(..));
    let is_columns = !is_thin || is_sequence && groups.len() > most_rows;
    let shown = if is_columns { groups.to_vec() } else { within(groups, most_rows) };
    let amounts: Extent = shown.iter().map(|trades| trades.net_profit).collect();
    let values = padded(amounts.with(0.0), 0.0, 0.0);
    let name_stride = if is_thin { ((widest_name + 8.0) / slot).ceil() as usize } else { 1 };
    let mut group = Group::new(room);
    for (place, trades) in shown.iter().enumerate() {
        let marks = Marks { page, room, values, trades, figure: figure(trades) };
        let area = if is_columns {
            let is_extreme = [values.low, values.high].contains(&trades.net_profit);
            let labels = Labels {
                figure: !is_thin || is_extreme,
                name: place % name_stride == name_stride / 2,
                count: !is_thin,
            };
            marks.column(&mut group, place, shown.len(), labels)
        } else {
            marks.row(&mut group, place, shown.len())
        };
        let (name, count) = (group_name(&trades.key), format::counted(trades.count, "round trip"));
        let result = format::signed(format::money_in(trades.net_profit, currency));
        let won = match trades.count {
            0 => String::new(),
            count => format!(", {} won", format::share(trades.wins as f64 / count as f64)),
        };
        scene.hits.push(Hit { area, hint: format!("{name}: {result}\n{count}{won}"), target: None });
    }
    scene.groups.push(group);
    scene
}

/// At the size of this chart's texts.
fn small_width(text: &str) -> f32 {
    text_width(text) * 0.88
}

/// Of too many, the largest gains and losses, and then all the others as one.
fn within(groups: &[Trades], most: usize) -> Vec<Trades> {
    let mut shown = groups.to_vec();
    if groups.len() > most {
        shown.sort_by(|a, b| b.net_profit.abs().total_cmp(&a.net_profit.abs()));
        let others = shown.split_off(most - 1);
        shown.sort_by(|a, b| a.key.cmp(&b.key));
        shown.push(Trades {
            key: GroupKey::Name(format::counted(others.len(), "other")),
            count: others.iter().map(|trades| trades.count).sum(),
            wins: others.iter().map(|trades| trades.wins).sum(),
            net_profit: others.iter().map(|trades| trades.net_profit).sum(),
        });
    }
    shown
}

/// Which of a column's texts have room.
#[derive(Clone, Copy)]
struct Labels {
    figure: bool,
    name: bool,
    count: bool,
}

struct Marks<'a> {
    page: &'a Page,
    room: Rect,
    values: Extent,
    trades: &'a Trades,
    figure: String,
}

impl Marks<'_> {
    /// Both return the area that stands for the group.
    fn column(self, group: &mut Group, place: usize, count: usize, labels: Labels) -> Rect {
        let (theme, room, amount) = (self.page.theme, self.room, self.trades.net_profit);
        let slot = room.width() / count as f32;
        let centre = room.left + slot * (place as f32 + 0.5);
        let names = room.bottom - if labels.count { 21.0 } else { 7.0 };
        let below = if self.values.low < 0.0 { 27.0 } else { 13.0 };
        let y = Axis { values: self.values, start: names - below, end: room.top + 18.0 };
        let reach = (slot * 0.36).min(28.0);
        group.across(Rect { left: centre - slot / 2.0, right: centre + slot / 2.0, ..room }, y.at(0.0), theme.raised);
        group.rect(Rect::spanning([centre - reach, y.at(0.0)], [centre + reach, y.at(amount)]), theme.result(amount));
        let mut write = |y: f32, text: String, color| {
            let half = small_width(&text) / 2.0;
            let x = centre.min(room.right - half).max(room.left + half);
            group.text(Text::new([x, y], text, color).sized(10.5).aligned(Align::Centre));
        };
        if labels.figure {
            write(y.at(amount) + if amount < 0.0 { 9.0 } else { -9.0 }, self.figure, theme.text);
        }
        if labels.name {
            write(names, group_name(&self.trades.key), theme.text);
        }
        if labels.count {
            write(room.bottom - 7.0, self.trades.count.to_string(), theme.muted);
        }
        Rect { left: centre - slot / 2.0, right: centre + slot / 2.0, ..room }
    }

    fn row(self, group: &mut Group, place: usize, count: usize) -> Rect {
        let (theme, room, amount) = (self.page.theme, self.room, self.trades.net_profit);
        let height = (room.height() / (count + 1) as f32).clamp(ROW_HEIGHT, 26.0);
        let middle = room.top + height * (place as f32 + 0.5);
        let x = Axis { values: self.values, start: room.left + 110.0, end: room.right - 66.0 };
        let reach = height * 0.34;
        group.rect(Rect::spanning([x.at(0.0), middle - reach], [x.at(amount), middle + reach]), theme.result(amount));
        group.text(Text::new([room.left, middle], group_name(&self.trades.key), theme.text).sized(10.5).within(70.0));
        for (x, text, color) in
            [(room.left + 102.0, self.trades.count.to_string(), theme.muted), (room.right, self.figure, theme.text)]
        {
            group.text(Text::new([x, middle], text, color).sized(10.5).aligned(Align::Right));
        }
        Rect { top: middle - height / 2.0, bottom: middle + height / 2.0, ..room }
    }
}
