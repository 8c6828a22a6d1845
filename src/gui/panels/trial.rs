//! The choice of a strategy, and its settings.

use eframe::egui::{Button, RichText, Ui};

use crate::{
    gui::{
        Action, App,
        widgets::{drop_down, heading, number, segmented},
    },
    strategies::{Costs, Models, Strategy, Symbols, TreeInputs, Trial},
};

pub fn show(app: &App, ui: &mut Ui, actions: &mut Vec<Action>) {
    let mut trial = app.document.trial;
    heading(ui, "Strategy");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for strategy in Strategy::all() {
            let is_chosen = strategy == trial.strategy;
            let button =
                Button::new(strategy.title()).right_text("").selected(is_chosen).frame_when_inactive(is_chosen);
            if ui.add_sized([ui.available_width(), 22.0], button).accessible_name(strategy.title()).clicked() {
                trial.strategy = strategy;
            }
        }
    });
    ui.label(RichText::new(trial.strategy.rule()).size(12.0).weak());
    ui.add_space(4.0);
    settings(ui, &mut trial);
    if trial.strategy.is_random() {
        number(ui, "Seeds", &mut trial.runs, Trial::RUNS);
        number(ui, "First seed", &mut trial.seed, 0..=u64::from(u32::MAX));
    }
    ui.add_space(8.0);
    heading(ui, "Costs");
    let costs = [
        (Costs::Policy, "Policy", "The policy's cost, as in a review"),
        (Costs::Broker, "Broker", "A commission, slippage, and at most 2.5% of a bar's volume"),
    ];
    trial.costs = segmented(ui, Some(trial.costs), &costs).unwrap_or(trial.costs);
    if trial.costs == Costs::Broker {
        number(ui, "For each share", &mut trial.commission, 0.0..=1e3);
        number(ui, "Least for an order", &mut trial.least_commission, 0.0..=1e6);
    } else {
        super::policy::cost(app, ui, actions);
    }
    if trial != app.document.trial {
        actions.push(Action::edit(move |document| document.trial = trial));
    }
}

fn settings(ui: &mut Ui, trial: &mut Trial) {
    match trial.strategy {
        Strategy::MovingAverage => {
            let presets = [((5, 10), "5/10"), ((5, 20), "5/20"), ((10, 20), "10/20")]
                .map(|(pair, title)| (pair, title, "The fast and the slow average, in bars"));
            let pair = (trial.fast, trial.slow);
            (trial.fast, trial.slow) = segmented(ui, Some(pair), &presets).unwrap_or(pair);
            number(ui, "Fast average", &mut trial.fast, 1..=*Trial::WINDOWS.end());
            number(ui, "Slow average", &mut trial.slow, Trial::WINDOWS);
        }
        Strategy::PeakTrees => {
            let inputs = [
                (TreeInputs::Peak, "Peak", "Learn from the peak indicator, PI"),
                (TreeInputs::Trough, "Trough", "Learn from the trough indicator, TI"),
                (TreeInputs::Both, "Both", "Learn from both indicators"),
            ];
            trial.inputs = segmented(ui, Some(trial.inputs), &inputs).unwrap_or(trial.inputs);
        }
        Strategy::Hmm => {
            let models = [
                (Models::Both, "By RSI", "Daily models after RSI is above 70, the weekly one after it is below 30"),
                (Models::Daily, "Daily", "The two daily models alone"),
                (Models::Weekly, "Weekly", "The weekly model alone"),
            ];
            trial.models = segmented(ui, Some(trial.models), &models).unwrap_or(trial.models);
            let symbols = Symbols::ALL.map(|symbols| (symbols, symbols.title().to_string()));
            trial.symbols =
                drop_down(ui, "Symbols", ui.available_width(), &trial.symbols, symbols).unwrap_or(trial.symbols);
            if trial.models != Models::Weekly {
                number(ui, "First daily window", &mut trial.daily_windows[0], Trial::WINDOWS);
                number(ui, "Second daily window", &mut trial.daily_windows[1], Trial::WINDOWS);
            }
            if trial.models != Models::Daily {
                number(ui, "Weekly window", &mut trial.weekly_window, Trial::WINDOWS);
            }
        }
        _ => {}
    }
    if matches!(trial.strategy, Strategy::Regime | Strategy::PeakTrees) {
        ui.checkbox(&mut trial.goes_short, "Short when not long");
    }
}
