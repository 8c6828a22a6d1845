//! The selected trade's card: its fills and its result, its plan, its note and its tags.

use eframe::egui::{self, Button, Key, KeyboardShortcut, Modifiers, RichText, TextEdit, Ui};

use super::markup::Markup;
use crate::{
    gui::{
        action::Action,
        command::Command,
        state::State,
        style::color,
        widgets::controls::{aligned, bold, command_button, heading, paragraph},
    },
    journal::Plan,
    market::format,
    report::{TradeCard, plan_of},
};

/// Enter alone ends the note, as in any other field.
const NEW_LINE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter);

/// `dragged` is the plan while it is being dragged on the chart.
pub fn show(
    state: &State,
    ui: &mut Ui,
    markup: &mut Markup,
    dragged: Option<Plan>,
    focuses_note: bool,
    actions: &mut Vec<Action>,
) {
    let Some((review, trip)) = state.review().zip(state.selected_trip()) else { return };
    let Some(record) = &review.study.record else { return };
    let plan = dragged.unwrap_or_else(|| plan_of(record, &record.trips[trip], &markup.plans));
    let Some(card) = TradeCard::new(review, trip, &state.notebook, plan, state.document.look.hides_money) else {
        return;
    };
    let theme = state.theme();
    ui.horizontal(|ui| {
        heading(ui, "Selected trade");
        aligned(ui, true, |ui| {
            let small = |title: &str| Button::new(RichText::new(title).size(11.5)).small().frame_when_inactive(false);
            command_button(state, ui, small("Close"), Command::Deselect, actions);
            command_button(state, ui, small("Replay it"), Command::Replay, actions);
        });
    });
    ui.horizontal(|ui| {
        ui.label(bold(&card.title, 14.0).color(color(theme.side(card.side))));
        aligned(ui, true, |ui| ui.label(bold(&card.result, 14.0).color(color(theme.result(card.profit)))));
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for line in [&card.when].into_iter().chain(&card.fills).chain([&card.excursions]) {
            ui.label(RichText::new(line).size(12.0).weak());
        }
    });
    paragraph(ui, &card.sentence);

    let entry_price = record.trips[trip].open_price;
    let mut typed = plan;
    ui.horizontal(|ui| {
        for (name, price) in [("Stop", &mut typed.stop), ("Target", &mut typed.target)] {
            ui.weak(name);
            price_field(ui, name, state.view.selected, review.study.price_decimals(), entry_price, price);
        }
    });
    if typed != plan {
        markup.set_plan(state, trip, typed);
    }
    note_fields(state, ui, trip, card, focuses_note, actions);
    ui.add_space(10.0);
}

/// Changes the price once a number has been typed and left, or the field has been emptied.
fn price_field(ui: &mut Ui, name: &str, trade: Option<usize>, decimals: usize, entry: f64, price: &mut Option<f64>) {
    let id = egui::Id::unique(("planned", name, trade));
    let written = price.map(|price| format::grouped(price, decimals)).unwrap_or_default();
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| written.clone());
    let field = ui.add(TextEdit::singleline(&mut text).id(id).hint_text("none").desired_width(88.0));
    let field = field.accessible_name(format!("Planned {}", name.to_lowercase()));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
    } else if text.trim().is_empty() {
        *price = None;
    } else if text != written {
        *price = format::typed_price(&text, entry).or(*price);
    }
}

fn note_fields(
    state: &State,
    ui: &mut Ui,
    trip: usize,
    card: TradeCard,
    focuses_note: bool,
    actions: &mut Vec<Action>,
) {
    let TradeCard { note: mut text, mut tags, .. } = card;
    // Each trade has fields of its own, so that undo in one cannot bring in another's text.
    let mut field = |edit: TextEdit, name: &str, hint: &str| {
        let edit = edit.id(egui::Id::unique((name, state.view.selected))).hint_text(hint).desired_width(f32::INFINITY);
        ui.add(edit.margin(egui::Margin::symmetric(7, 4))).accessible_name(name)
    };
    let note = field(
        TextEdit::multiline(&mut text).desired_rows(2).return_key(NEW_LINE),
        "Note",
        "Your note. Shift+Enter starts a new line.",
    );
    let tag_field = field(TextEdit::singleline(&mut tags), "Tags", "Tags, separated by commas");
    if note.has_focus() && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift) {
        note.surrender_focus();
    }
    if focuses_note {
        note.request_focus();
        note.scroll_to_me(None);
    }
    if note.changed() || tag_field.changed() {
        // A note is written before anything else in this frame can change the record.
        actions.insert(0, Action::WriteNote { trip, text, tags });
    }
}
