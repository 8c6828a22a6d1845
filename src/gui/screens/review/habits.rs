//! Beside a day, the habits that cost the account money, and how many of that day's trades had each.

use std::{collections::HashMap, sync::Arc};

use chrono::NaiveDate;
use eframe::egui::{Frame, Label, RichText, Ui};

use super::navigation::day_in_view;
use crate::{
    account::{Annotations, Filter},
    engine::{Account, Overview},
    findings::find,
    gui::{
        jobs::job::{ByPointer, Job},
        state::State,
        style::color,
        widgets::controls::{bold, heading},
    },
    progress::Progress,
    report::findings::{Card, TITLE, leak_card},
    workspace::Screen,
};

/// The Account screen has the rest.
const MOST_SHOWN: usize = 2;

pub struct Habit {
    card: Card,
    /// Its trades, by the day on which they opened.
    by_day: HashMap<NaiveDate, usize>,
}

#[derive(Default)]
pub struct Habits {
    pub job: Job<(ByPointer<Account>, ByPointer<Annotations>), Vec<Habit>>,
}

fn costliest(overview: &Overview, progress: &Progress) -> Option<Vec<Habit>> {
    let selection = overview.under(Filter::default());
    let findings = find(&selection, progress)?;
    let mut habits = Vec::new();
    for leak in findings.leaks.iter().take(MOST_SHOWN) {
        let mut by_day = HashMap::new();
        for trade in selection.pool.trades.iter().filter(|trade| leak.trades.contains(&trade.id)) {
            *by_day.entry(trade.opening_day).or_default() += 1;
        }
        habits.push(Habit { card: leak_card(leak, &findings), by_day });
    }
    Some(habits)
}

impl Habits {
    pub fn update(&mut self, state: &State) {
        let Some(overview) = state.overview().filter(|_| state.document.reviewed.is_none()).cloned() else {
            return self.job.clear();
        };
        if state.view.screen == Screen::Review && day_in_view(state).is_some() {
            let input = (ByPointer(overview.account.clone()), ByPointer(overview.annotations.clone()));
            self.job.want_now(&state.context, input, move |_, progress| costliest(&overview, progress));
        }
    }

    pub fn show(&self, state: &State, ui: &mut Ui, day: usize) {
        let Some((((account, _), habits), reviewed)) = self.job.last_with_input().zip(state.reviewed()) else { return };
        if habits.is_empty() || state.overview().is_none_or(|overview| !Arc::ptr_eq(&overview.account, &account.0)) {
            return;
        }
        let theme = state.theme();
        let date = reviewed.subject.days.date(&reviewed.review().study, day).date();
        heading(ui, &format!("{TITLE} · whole account"));
        for Habit { card, by_day } in habits.iter() {
            let fill = color(theme.panel.mixed(theme.raised, 0.55));
            Frame::new().fill(fill).corner_radius(6).inner_margin(8).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.set_width(ui.available_width());
                ui.horizontal_wrapped(|ui| {
                    ui.label(bold(&card.instruction, 13.0));
                    let money = bold(&card.money.text, 13.0).color(color(theme.tone(card.money.tone)));
                    if !state.hides_money() {
                        ui.add(Label::new(money).extend());
                    }
                });
                if !state.hides_money() {
                    ui.label(RichText::new(&card.sentence).size(12.0).weak()).on_hover_text(&card.evidence);
                }
                if let Some(count) = by_day.get(&date) {
                    ui.label(RichText::new(format!("{count} on this day")).size(12.0).color(color(theme.long)));
                }
            });
        }
        ui.add_space(8.0);
    }
}
