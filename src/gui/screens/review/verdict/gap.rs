//! The gap by cause, each beside its mean by chance. A click shows a cause on the chart.

use eframe::egui::{Align2, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::{
    gui::{
        action::Action,
        jobs::job::AnyJob,
        state::State,
        style::{color, font},
        widgets::{controls::dim_if, table},
    },
    market::format,
    report::{self, Cell, Tone, account::whole_units},
    review::{EntryStatistics, Review},
};

/// From a gap of this size, the cents are left out to make room.
const LARGE: f64 = 1000.0;

/// `statistics` come with the review that they are of.
pub fn show(
    state: &State,
    ui: &mut Ui,
    review: &Review,
    statistics: Option<(&Review, &EntryStatistics)>,
    actions: &mut Vec<Action>,
) {
    let beside_chance = statistics.and_then(|(of, statistics)| report::gap_beside_chance(of, statistics));
    let Some((mut gap, causes)) = beside_chance.or_else(|| report::gap_table(review)) else { return };
    dim_if(ui, state.pipeline.statistics.is_slow());
    if let Some(verdict) = review.verdict().filter(|_| state.hides_money()) {
        gap = gap.as_shares_of(verdict.stake);
    } else if gap.rows.iter().flatten().any(|cell| cell.number.is_some_and(|amount| amount.abs() >= LARGE)) {
        for cell in gap.rows.iter_mut().flatten() {
            without_cents(cell);
        }
    }
    let theme = state.theme();
    let width = |column: usize| table::column_width(ui, gap.rows.iter().map(|row| &row[column].text)).max(60.0) + 10.0;
    let widths: Vec<f32> = (1..gap.headers.len()).map(width).collect();
    // How far each column of figures ends from the right edge.
    let insets: Vec<f32> = (1..=widths.len()).map(|next| widths[next..].iter().sum()).collect();

    ui.spacing_mut().item_spacing.y = 0.0;
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 17.0), Sense::hover());
    for (header, inset) in gap.headers[1..].iter().zip(&insets) {
        let at = pos2(area.right() - inset, area.center().y);
        ui.painter().text(at, Align2::RIGHT_CENTER, header, font(10.5, false), color(theme.muted));
    }
    for (row, cause) in gap.rows.iter().zip(causes.iter().copied().map(Some).chain([None])) {
        let sense = if cause.is_some() { Sense::click() } else { Sense::hover() };
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 19.0), sense);
        let painter = ui.painter();
        let is_lit = cause.is_some() && state.cause == cause;
        if cause.is_none() {
            painter.hline(area.x_range(), area.top(), (1.0, color(theme.raised)));
        } else if is_lit || response.hovered() || response.has_focus() {
            let fill = if is_lit { theme.selected } else { theme.raised };
            painter.rect_filled(area.expand2(vec2(4.0, 0.0)), 3.0, color(fill));
        }
        let write = |x: f32, anchor, cell: &Cell| {
            let tone = match cell.tone {
                Tone::Good => theme.good,
                Tone::Bad => theme.bad,
                Tone::Muted => theme.muted,
                _ => theme.text,
            };
            painter.text(pos2(x, area.center().y), anchor, &cell.text, font(12.0, cause.is_none()), color(tone));
        };
        let name = &row[0];
        write(area.left(), Align2::LEFT_CENTER, name);
        for (figure, inset) in row[1..].iter().zip(&insets) {
            write(area.right() - inset, Align2::RIGHT_CENTER, figure);
        }
        let role = if cause.is_some() { Role::Button } else { Role::Label };
        response.widget_info(|| WidgetInfo::labeled(role, true, format!("{}: {}", name.text, row[1].text)));
        if response.on_hover_text(name.hint.clone().unwrap_or_default()).clicked() {
            actions.push(Action::Highlight(cause.filter(|_| !is_lit)));
        }
    }
    ui.add_space(4.0);
    let help = "Chance is the same trades at other times. Click a cause to see it on the chart.";
    ui.label(RichText::new(help).small().weak());
}

fn without_cents(cell: &mut Cell) {
    if let Some(amount) = cell.number {
        let whole = format::grouped(whole_units(amount), 0);
        if whole == "0" && cell.tone != Tone::Muted {
            cell.tone = Tone::Plain;
        }
        cell.text = if cell.text.starts_with('+') { format::signed(whole) } else { whole };
    }
}
