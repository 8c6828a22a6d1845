//! What each pair of stop and target would have added to the trader's result.

use super::inputs::{ExitsChart, Handles};
use crate::{
    chart::{Align, Group, Page, Rect, Scene, Text, wrapping::wrap},
    exits::{Distance, StopTargetMap, Unit},
    market::{Extent, format},
    report::exits::unit_title,
};

pub fn title(chart: &ExitsChart) -> String {
    format!("Gain over your exits in hindsight, by stop and target in {}", unit_title(chart.unit))
}

/// The title names any unit but percent.
fn step_label(step: Option<Distance>) -> String {
    match step {
        None => "none".into(),
        Some(distance) if distance.unit == Unit::Rate => distance.to_string(),
        Some(distance) => format::significant(distance.size, 3),
    }
}

/// Stops run across and targets up, as in the scatter of excursions.
fn cell(map: &StopTargetMap, area: Rect, stop: usize, target: usize) -> Rect {
    let share = |step: usize| step as f32 / map.steps.len() as f32;
    let corner = |stop, target| {
        [(area.left + area.width() * share(stop)).round(), (area.bottom - area.height() * share(target)).round()]
    };
    Rect::spanning(corner(stop, target), corner(stop + 1, target + 1))
}

pub fn draw(chart: &ExitsChart, page: &Page, room: Rect, scene: &mut Scene, handles: &mut Handles) {
    let Some(map) = chart.map else { return };
    let theme = page.theme;
    let legend = [
        ("□ nearest your rule", theme.text),
        ("Bold: the best", theme.text),
        ("Up: target", theme.muted),
        ("Across: stop", theme.muted),
    ];
    // The texts are drawn last, so that the cells stay one batch of rectangles.
    let mut texts = wrap(
        [room.left + 12.0, room.top + 9.0],
        room.right,
        legend.map(|(text, color)| (text.to_string(), color)).to_vec(),
    );
    let top = texts.last().map_or(room.top, |last| last.at[1]) + 14.0;
    let area = Rect::spanning([room.left + 62.0, top], [room.right - 14.0, room.bottom - 26.0]);
    let largest = Extent::of(&map.grid.gains).map(f64::abs).high;
    let best = map.grid.best();
    let mut group = Group::new(room);
    for (stop, step) in map.steps.iter().enumerate() {
        for target in 0..map.steps.len() {
            let cell = cell(map, area, stop, target);
            let place = map.place(stop, target);
            let gain = map.grid.gains[place];
            let depth = if largest > 0.0 { 0.65 * gain.abs() / largest } else { 0.0 };
            let inner = Rect { right: cell.right - 1.0, bottom: cell.bottom - 1.0, ..cell };
            group.rect(inner, theme.panel.mixed(theme.result(gain), depth as f32));
            let figure = format::signed(format::compact(if largest >= 100.0 { gain.round() } else { gain }));
            let size = if cell.width() > 70.0 { 12.0 } else { 10.0 };
            let text = Text::new(inner.centre(), figure, theme.text)
                .aligned(Align::Centre)
                .sized(size)
                .bold(place == best && gain > 0.0);
            if text.width() < cell.width() && cell.height() >= 13.0 {
                texts.push(text);
            }
            handles.cells.push((cell, place));
        }
        let [x, y] = cell(map, area, stop, stop).centre();
        let label = |at| Text::new(at, step_label(*step), theme.muted).sized(11.0);
        let across = label([x, area.bottom + 12.0]).aligned(Align::Centre);
        if across.width() < area.width() / map.steps.len() as f32 || (map.steps.len() - stop) % 2 == 1 {
            texts.push(across);
        }
        texts.push(label([area.left - 8.0, y]).aligned(Align::Right));
    }
    for text in texts {
        group.text(text);
    }
    if let Some((stop, target)) = map.nearest_step(chart.rules.stop).zip(map.nearest_step(chart.rules.target)) {
        group.plate(cell(map, area, stop, target), theme.text.faded(0.0), theme.text);
    }
    scene.groups.push(group);
}
