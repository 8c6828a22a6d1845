//! The ladder in money: a name, an amount and a bar for each rung.

use eframe::egui::{Align2, Rect, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::{
    gui::{
        state::State,
        style::{color, font},
        widgets::controls::heading,
    },
    market::Extent,
    report,
    review::Review,
};

const ROW_HEIGHT: f32 = 27.0;

pub fn show(state: &State, ui: &mut Ui, review: &Review) {
    let Some((table, verdict)) = report::ladder_table(review).zip(review.verdict()) else { return };
    let table = if state.hides_money() { table.as_shares_of(verdict.stake) } else { table };
    let theme = state.theme();
    ui.add_space(6.0);
    heading(ui, &table.title);
    let amounts: Extent = table.rows.iter().filter_map(|row| row[1].number).chain([0.0]).collect();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for row in &table.rows {
            let [name, money] = row.as_slice() else { continue };
            let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
            let painter = ui.painter();
            painter.text(area.left_top(), Align2::LEFT_TOP, &name.text, font(12.5, false), color(theme.text));
            painter.text(area.right_top(), Align2::RIGHT_TOP, &money.text, font(12.5, false), color(theme.text));
            if let Some(amount) = money.number.filter(|amount| *amount != 0.0) {
                let x = |amount: f64| {
                    area.left() + 1.0 + (area.width() - 2.0) * ((amount - amounts.low) / amounts.span()) as f32
                };
                let bar = Rect::from_two_pos(pos2(x(0.0), area.top() + 17.0), pos2(x(amount), area.top() + 22.0));
                painter.rect_filled(bar.expand2(vec2(1.0, 0.0)), 2.5, color(theme.result(amount)));
            }
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{}: {}", name.text, money.text)));
            response.on_hover_text(name.hint.clone().unwrap_or_default());
        }
    });
    let footnote = if state.hides_money() {
        "Each is a share of the usual stake.".into()
    } else {
        let size = report::usual_size(verdict, &review.study.units, report::Voice::of(review));
        format!("The optimum is counted at {size}.")
    };
    ui.label(RichText::new(footnote).small().weak());
}
