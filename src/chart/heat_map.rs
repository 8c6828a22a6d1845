//! A grid of values as colours: green above zero and red below, deepening with size.

use super::{
    Align, Color, Group, Hit, Page, Rect, Scene, Stroke, Target, Text, Theme,
    plot::{as_percent, flow},
    ticks::{self, Axis, padded},
};
use crate::market::{Extent, format};

pub struct HeatMap<'a> {
    pub title: String,
    pub legend: Vec<(String, Color)>,
    /// The labels of the columns, and of the rows from the bottom.
    pub across: Vec<String>,
    pub up: Vec<String>,
    /// Rates, row by row.
    pub values: &'a [Vec<Option<f64>>],
    /// By row and column.
    pub outlined: Option<[usize; 2]>,
    pub starred: Option<[usize; 2]>,
}

fn heat(theme: &Theme, value: f64, reach: Extent) -> Color {
    let sizes = reach.map(f64::abs);
    // Each sign has a scale of its own, or small losses beside large gains would pass for nothing.
    let (floor, ceiling) = match reach.low < 0.0 && reach.high > 0.0 {
        true => (0.0, if value < 0.0 { -reach.low } else { reach.high }),
        false => (sizes.low, sizes.high),
    };
    let share = if ceiling > floor { 0.8 * (value.abs() - floor) / (ceiling - floor) } else { 0.0 };
    theme.raised.mixed(if value < 0.0 { theme.bad } else { theme.good }, share as f32)
}

impl HeatMap<'_> {
    /// `about` names a cell by its row and column, and says what a click on it stands for.
    pub fn lay_out(self, page: &Page, about: impl Fn(usize, usize) -> (String, Option<Target>)) -> Scene {
        let ((mut scene, room), theme) = (page.begin(&self.title), page.theme);
        let mut group = Group::new(room);
        let top = flow(&mut group, [12.0, room.top + 9.0], room.right, self.legend) + 18.0;
        let area = Rect::spanning([64.0, top], [room.right - 104.0, room.bottom - 28.0]);
        let reach: Extent = self.values.iter().flatten().flatten().copied().collect();
        let (columns, rows) = (self.across.len() as f32, self.up.len() as f32);
        let corner = |row: usize, column: usize| {
            [area.left + area.width() * column as f32 / columns, area.bottom - area.height() * row as f32 / rows]
                .map(f32::round)
        };
        let cell = |[row, column]: [usize; 2]| Rect::spanning(corner(row, column), corner(row + 1, column + 1));
        let mut figures = Vec::new();
        for (row, column, value) in self
            .values
            .iter()
            .enumerate()
            .flat_map(|(row, values)| values.iter().enumerate().map(move |(column, value)| (row, column, *value)))
        {
            let ((name, target), area) = (about(row, column), cell([row, column]));
            group.rect(area, value.map_or(theme.background, |value| heat(&theme, value, reach)));
            figures.extend(value.filter(|_| area.width() > 52.0 && area.height() > 17.0).map(|value| {
                Text::new(area.centre(), format::percent(value), theme.text).aligned(Align::Centre).sized(11.0)
            }));
            scene.hits.push(Hit {
                area,
                hint: format!("{name}: {}", value.map_or("no figure".into(), format::percent)),
                target,
            });
        }
        if !reach.is_empty() {
            let scale = Axis { values: padded(reach, 0.0, 0.0), start: area.bottom, end: area.top };
            for y in (area.top as i32..area.bottom as i32).step_by(2).map(|y| y as f32) {
                let value = scale.value(y).clamp(reach.low, reach.high);
                group.rect(
                    Rect::spanning([area.right + 16.0, y], [area.right + 30.0, y + 2.0]),
                    heat(&theme, value, reach),
                );
            }
            let (levels, decimals) = ticks::linear(scale.values, scale.room(44.0));
            figures.extend(levels.into_iter().map(|level| {
                Text::new([area.right + 36.0, scale.at(level)], as_percent(level, decimals), theme.muted)
            }));
        }
        for (column, label) in
            self.across.iter().enumerate().step_by((56.0 * columns / area.width()).ceil().max(1.0) as usize)
        {
            figures.push(
                Text::new([cell([0, column]).centre()[0], area.bottom + 13.0], label, theme.muted)
                    .aligned(Align::Centre),
            );
        }
        for (row, label) in self.up.iter().enumerate().step_by((22.0 * rows / area.height()).ceil().max(1.0) as usize) {
            figures.push(
                Text::new([area.left - 8.0, cell([row, 0]).centre()[1]], label, theme.muted).aligned(Align::Right),
            );
        }
        figures.into_iter().for_each(|text| group.text(text));
        if let Some(Rect { left, top, right, bottom }) = self.outlined.map(cell) {
            group.line(
                [[left, top], [right, top], [right, bottom], [left, bottom], [left, top - 1.0]],
                Stroke::solid(theme.text, 2.0),
            );
        }
        if let Some(best) = self.starred.map(cell) {
            group.diamond(best.centre(), 6.0, theme.text, Stroke::solid(theme.background, 1.0));
        }
        scene.groups.push(group);
        scene
    }
}
