//! The choice of the chart's layers, their indicators' periods, and the price scale.

use eframe::egui::{Button, Checkbox, DragValue, Popup, RichText, Ui};

use super::verdict::fold;
use crate::{
    chart::{CandleColors, Layer, Scale},
    gui::{
        action::Action,
        state::State,
        widgets::controls::{aligned, drop_down, heading, segmented},
    },
    indicators::Periods,
    market::Interval,
    review::Review,
};

/// These are listed even while they are off. The rest wait under "Add an indicator".
const ALWAYS_LISTED: [Layer; 8] = {
    use Layer::{Activity, Extremes, Optimum, Peaks, PreviousDay, Rsi, Trades, Vwap};
    [Optimum, Activity, Extremes, Trades, Peaks, Rsi, Vwap, PreviousDay]
};

/// In a window lower than this, the panel fits only with the chart's settings folded.
const TALL: f32 = 850.0;

fn has_data(review: &Review, layer: Layer) -> bool {
    let series = &review.study.series;
    let has_volume = !series.bars().volume.is_empty();
    match layer {
        Layer::Trades | Layer::WhatIf => review.real.is_some(),
        Layer::Volume => has_volume,
        Layer::Vwap => has_volume && series.interval().is_intraday(),
        Layer::PreviousDay => series.interval().is_intraday(),
        _ => true,
    }
}

fn switch(layer: Layer, is_on: bool) -> Action {
    Action::edit(move |document| {
        if is_on {
            document.look.layers.insert(layer);
        } else {
            document.look.layers.remove(&layer);
        }
    })
}

pub fn show(state: &State, ui: &mut Ui, is_replay: bool, actions: &mut Vec<Action>) {
    let Some(review) = state.review() else { return };
    let look = &state.document.look;
    let (listed, others): (Vec<Layer>, Vec<Layer>) = Layer::all()
        .filter(|layer| has_data(review, *layer))
        .partition(|layer| look.shows(*layer) || ALWAYS_LISTED.contains(layer));
    let mut periods = state.document.periods;
    let groups = [
        ("In hindsight", true, "These use bars that came later, so a replay hides them."),
        ("Known at the time", false, "These use only the bars up to each point."),
    ];
    let is_tall = ui.ctx().content_rect().height() >= TALL;
    let space = if is_tall { 10.0 } else { 5.0 };
    ui.spacing_mut().item_spacing.y = 1.0;
    for (title, is_hindsight, meaning) in groups {
        ui.add_space(space);
        heading(ui, title).on_hover_text(meaning);
        ui.add_enabled_ui(!(is_hindsight && is_replay), |ui| {
            for layer in listed.iter().filter(|layer| layer.is_hindsight() == is_hindsight) {
                layer_row(ui, *layer, look.shows(*layer), &mut periods, actions);
                if *layer == Layer::Activity && is_tall {
                    ui.label(RichText::new("      where a trade had room to earn").small().weak());
                }
            }
        });
    }
    if periods != state.document.periods {
        actions.push(Action::edit(move |document| document.periods = periods));
    }
    ui.add_space(2.0);
    let add = Button::new(RichText::new("+ Add an indicator").weak()).frame_when_inactive(false);
    Popup::menu(&ui.add_enabled(!others.is_empty(), add)).show(|ui| {
        for layer in others {
            if ui.button(layer.title()).on_hover_text(layer.meaning()).clicked() {
                actions.push(switch(layer, true));
            }
        }
    });
    ui.spacing_mut().item_spacing.y = 4.0;
    if is_tall {
        ui.add_space(space);
        heading(ui, "Chart");
        chart_settings(state, ui, actions);
    } else {
        let settings = fold("Scale and candles").show_unindented(ui, |ui| chart_settings(state, ui, actions));
        // They unfold below the window's edge.
        if settings.openness > 0.0 && settings.openness < 1.0 || settings.header_response.clicked() {
            ui.scroll_to_cursor(None);
        }
    }
}

fn layer_row(ui: &mut Ui, layer: Layer, mut is_on: bool, periods: &mut Periods, actions: &mut Vec<Action>) {
    let lengths = match layer {
        _ if !is_on => Vec::new(),
        Layer::Extremes => vec![("Confirming bars", &mut periods.confirmation)],
        Layer::Peaks => vec![("Look-back bars", &mut periods.look_back)],
        Layer::Rsi => vec![("RSI period", &mut periods.rsi)],
        Layer::Atr => vec![("ATR period", &mut periods.atr)],
        Layer::Averages => vec![("Slow average", &mut periods.slow), ("Fast average", &mut periods.fast)],
        Layer::Ema => vec![("Slow EMA", &mut periods.slow_ema), ("Fast EMA", &mut periods.fast_ema)],
        _ => Vec::new(),
    };
    ui.horizontal(|ui| {
        if ui.add(Checkbox::new(&mut is_on, layer.title())).on_hover_text(layer.meaning()).changed() {
            actions.push(switch(layer, is_on));
        }
        aligned(ui, true, |ui| {
            ui.spacing_mut().button_padding = [4.0, 1.0].into();
            ui.spacing_mut().interact_size = [36.0, 18.0].into();
            for (name, length) in lengths {
                ui.add(DragValue::new(length).range(Periods::ALLOWED).speed(0.2).update_while_editing(false))
                    .accessible_name(name)
                    .on_hover_text(name);
            }
        });
    });
}

fn chart_settings(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    let look = &state.document.look;
    let scales = [
        (Scale::Linear, "Linear", "The price scale"),
        (Scale::Log, "Log", "Equal percentages look equal"),
        (Scale::Percent, "%", "From the first visible close"),
    ];
    if let Some(scale) = segmented(ui, Some(look.scale), &scales) {
        actions.push(Action::edit(move |document| document.look.scale = scale));
    }
    ui.horizontal(|ui| {
        ui.label("Candles");
        let options = CandleColors::all().map(|colors| (colors, colors.title().into()));
        if let Some(colors) = aligned(ui, true, |ui| drop_down(ui, "Candle colours", 124.0, &look.candles, options)) {
            actions.push(Action::edit(move |document| document.look.candles = colors));
        }
    });
    let Some(prices) = state.reviewed().and_then(|reviewed| reviewed.loaded.prices.as_ref()) else { return };
    let own = prices.series.interval();
    let coarser = Interval::COMMON.into_iter().filter(|interval| *interval > own);
    let options = [None].into_iter().chain(coarser.map(Some));
    let options = options.map(|interval| (interval, format!("{} bars", interval.unwrap_or(own))));
    ui.horizontal(|ui| {
        let hint =
            "The bars that the policy and the indicators work on. Unlike the chart's interval, this moves the figures.";
        ui.label("Judge on").on_hover_text(hint);
        let current = &state.document.inputs.interval;
        if let Some(interval) = aligned(ui, true, |ui| drop_down(ui, "Judged interval", 124.0, current, options)) {
            actions.push(Action::edit(move |document| document.inputs.interval = interval));
        }
    });
}
