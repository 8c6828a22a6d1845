//! The list of keys, and what the program is.

use eframe::egui::{Grid, Ui};

use super::modal::{buttons, confirm};
use crate::{
    gui::{
        command::{GESTURES, MENUS},
        widgets::controls::heading,
    },
    workspace::Home,
};

pub fn keys(ui: &mut Ui) -> bool {
    let menu = |index: usize| {
        let (title, groups) = MENUS[index];
        let bound = groups.iter().copied().flatten().filter(|entry| !entry.keys.is_empty());
        (title, bound.map(|entry| (entry.key_text(ui.ctx()), entry.title.trim_end_matches('…'))).collect::<Vec<_>>())
    };
    let gestures = ("On the chart", GESTURES.map(|(gesture, effect)| (gesture.to_string(), effect)).into());
    let columns = [vec![menu(0), gestures], vec![menu(2)], vec![menu(1), menu(3)]];
    ui.columns(3, |uis| {
        for (ui, sections) in uis.iter_mut().zip(columns) {
            for (title, entries) in sections {
                heading(ui, title);
                Grid::new(title).num_columns(2).min_row_height(16.0).spacing([12.0, 1.0]).show(ui, |ui| {
                    for (keys, effect) in entries {
                        ui.weak(keys);
                        ui.add(eframe::egui::Label::new(effect).wrap());
                        ui.end_row();
                    }
                });
                ui.add_space(6.0);
            }
        }
    });
    buttons(ui, |ui| confirm(ui, "Close", true))
}

pub fn about(ui: &mut Ui, home: &Home) -> bool {
    ui.label(concat!(
        "Version ",
        env!("CARGO_PKG_VERSION"),
        ". Hindsight shows what was there to be had. It runs on this computer, and sends nothing unless you ask it to download prices."
    ));
    ui.label("The review follows Baía (2015), and the peak and trough indicators Zhang (2016).");
    ui.label("The sample's prices are from the public-domain Quandl WIKI set. Its trades are simulated.");
    ui.weak(format!("Notes, settings and profiles are kept in {}", home.0.display()));
    buttons(ui, |ui| confirm(ui, "Close", true))
}
