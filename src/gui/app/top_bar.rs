//! Menus, what is being reviewed, and the screens.

use std::collections::BTreeMap;

use eframe::egui::{Button, Label, MenuBar, Popup, RichText, ScrollArea, Ui};

use crate::{
    chart::{Candles, Subject},
    gui::{
        action::Action,
        command::{Command, Entry, MENUS},
        screens::Screens,
        state::State,
        widgets::controls::{aligned, bold, command_button, drop_down},
    },
    import::Source,
    market::{Class, SeriesBar, format::excerpt},
    workspace::Screen,
};

pub fn show(state: &State, screens: &Screens, ui: &mut Ui, actions: &mut Vec<Action>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding = [8.0, 4.0].into();
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.set_min_width(250.0);
                let list = ScrollArea::vertical()
                    .max_height(ui.ctx().content_rect().height() - 56.0)
                    .min_scrolled_height(640.0);
                list.show(ui, |ui| menu(state, ui, groups, actions));
            });
        }
        ui.reset_style();
        ui.add_space(if ui.available_width() > 1200.0 { 18.0 } else { 2.0 });
        subject(state, ui, actions);
        aligned(ui, true, |ui| {
            screen_buttons(state, screens, ui, actions);
            if ui.available_width() > 100.0 {
                ui.add_space(4.0);
                let add = Button::new("+ Add files").frame_when_inactive(false);
                command_button(state, ui, add, Command::AddToJournal, actions);
            }
            aligned(ui, false, |ui| whose_trades(state, ui, actions));
        });
    });
}

fn menu(state: &State, ui: &mut Ui, groups: &[&[Entry]], actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for entry in *group {
            let button = Button::new(entry.title).shortcut_text(entry.key_text(ui.ctx()));
            if ui.add_enabled(state.can_run(entry.command), button).clicked() {
                actions.push(Action::Run(entry.command));
            }
            if entry.command == Command::OpenPath {
                recent(state, ui, actions);
            }
        }
    }
}

fn whose_trades(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    let document = &state.document;
    if let Some(simulation) = &document.reviewed
        && matches!(state.view.screen, Screen::Review | Screen::Compare)
    {
        let button = Button::new(format!("×  {} (simulated)", simulation.name())).selected(true).truncate();
        let hint = "Stop reviewing the strategy";
        if ui.add(button).accessible_name(hint).on_hover_text(hint).clicked() {
            actions.push(Action::edit(|document| document.reviewed = None));
        }
    } else if ui.available_width() > 90.0 && state.view.screen != Screen::Signing {
        let text = if document.is_sample() {
            if ui.available_width() > 240.0 { "Sample: real prices, simulated trades" } else { "Simulated trades" }
                .into()
        } else if state.hides_money() {
            "Money is hidden".into()
        } else if state.is_showing_journal() {
            "My journal".into()
        } else {
            document.inputs.trade_names().join(", ")
        };
        ui.add(Label::new(RichText::new(text).weak()).truncate());
    }
}

/// From right to left; a list where buttons would not fit.
fn screen_buttons(state: &State, screens: &Screens, ui: &mut Ui, actions: &mut Vec<Action>) {
    if ui.ctx().content_rect().width() < 1180.0 {
        let options = screens.titles().map(|(screen, title)| (screen, title.to_string()));
        if let Some(screen) = drop_down(ui, "Screen", 120.0, &state.view.screen, options) {
            actions.push(Action::Run(Command::Show(screen)));
        }
        return;
    }
    ui.spacing_mut().item_spacing.x = 4.0;
    let is_research = |screen: Screen| matches!(screen, Screen::Lab | Screen::Signing);
    let research = Button::new("Research").selected(is_research(state.view.screen)).min_size([0.0, 24.0].into());
    let research = ui.add(research.right_text(RichText::new("▼").size(8.0))).accessible_name("Research");
    Popup::menu(&research).show(|ui| {
        for (screen, title) in screens.titles().filter(|(screen, _)| is_research(*screen)) {
            command_button(state, ui, Button::new(title), Command::Show(screen), actions);
        }
    });
    for (screen, title) in screens.titles().rev().filter(|(screen, _)| !is_research(*screen)) {
        let button = Button::new(title).selected(state.view.screen == screen).min_size([0.0, 24.0].into());
        command_button(state, ui, button, Command::Show(screen), actions);
    }
}

fn recent(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.add_enabled_ui(!state.preferences.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &state.preferences.recent {
                let source = Source::file(path);
                if ui.button(excerpt(&source.origin.name(), 60)).on_hover_text(path.display().to_string()).clicked() {
                    actions.push(Action::Open(vec![source]));
                }
            }
        });
    });
}

fn subject(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    let Some(reviewed) =
        state.reviewed().filter(|_| !matches!(state.view.screen, Screen::Account | Screen::Exits | Screen::Signing))
    else {
        return;
    };
    let study = &reviewed.review().study;
    let most = (((ui.available_width() - 960.0) / 9.0) as usize).clamp(10, 30);
    let traded = reviewed.loaded.symbol.as_deref().filter(|symbol| !symbol.is_empty() && study.record.is_some());
    let name = bold(excerpt(traded.unwrap_or(study.series.name()), most), 15.0);
    let symbols = priced_symbols(state);
    if symbols.len() > 1 && state.view.screen == Screen::Review {
        symbol_menu(ui, name, traded, &symbols, actions);
    } else {
        ui.label(name).on_hover_text(study.series.name());
    }
    if state.view.screen == Screen::Review {
        return chart_controls(state, &reviewed.subject, ui, actions);
    }
    if ui
        .add(Button::new(study.dates()).frame_when_inactive(false))
        .on_hover_text("The reviewed dates. Click to change them.")
        .clicked()
    {
        actions.push(Action::Run(Command::DataSettings));
    }
}

/// The account's symbols that have prices, each with its place in the pool. A future's contracts go by their root.
fn priced_symbols(state: &State) -> BTreeMap<&str, usize> {
    let mut symbols = BTreeMap::new();
    let books = state.overview().map_or(&[][..], |overview| &overview.account.pool.books);
    for (place, book) in books.iter().enumerate().filter(|(_, book)| book.bars.is_some()) {
        let name = if book.instrument.class == Class::Future { &book.instrument.root } else { &book.symbol };
        symbols.insert(name.as_str(), place);
    }
    symbols
}

fn symbol_menu(
    ui: &mut Ui,
    name: RichText,
    shown: Option<&str>,
    symbols: &BTreeMap<&str, usize>,
    actions: &mut Vec<Action>,
) {
    ui.spacing_mut().button_padding.x = 5.0;
    let button = Button::new(name).right_text(RichText::new("▼").size(8.0)).frame_when_inactive(false);
    let button = ui.add(button).accessible_name("Symbol").on_hover_text("Review another of your symbols");
    ui.reset_style();
    Popup::menu(&button).show(|ui| {
        ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
            for (symbol, book) in symbols {
                if ui.selectable_label(shown == Some(*symbol), *symbol).clicked() {
                    actions.push(Action::OpenBook(*book));
                }
            }
        });
    });
}

/// The candles' interval, the day on the chart, and the replay.
fn chart_controls(state: &State, subject: &Subject, ui: &mut Ui, actions: &mut Vec<Action>) {
    let Some(viewport) = state.viewport() else { return };
    let study = &subject.review.study;
    let series = &study.series;
    let coarser = Candles::intervals_above(series.interval()).map(|interval| (Some(interval), interval.to_string()));
    let options = [(None, series.interval().to_string())].into_iter().chain(coarser);
    let chosen = state.document.look.interval.filter(|interval| *interval > series.interval());
    if let Some(interval) = drop_down(ui, "Interval", 48.0, &chosen, options) {
        actions.push(Action::edit(move |document| document.look.interval = interval));
        let least_span = Candles::least_span(series, &subject.days, interval);
        if viewport.span() < least_span {
            let wider = viewport.zoomed(viewport.right, least_span / viewport.span(), series.count());
            actions.push(Action::look(move |view| view.viewport = Some(wider)));
        }
    }

    let place = match subject.days.in_view(viewport) {
        Some(day) => subject.days.date(study, day).written("%a %-d %b %Y"),
        None => {
            let bars = viewport.bars(series.count());
            let [first, last] = [bars.start, bars.end - 1].map(|bar| series.day(SeriesBar(bar)));
            let pattern = if first.month() / 12 == last.month() / 12 { "%-d %b" } else { "%b %Y" };
            format!("{} – {}", first.written(pattern), last.written("%-d %b %Y"))
        }
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let step = |ui: &mut Ui, actions: &mut Vec<Action>, sign: &str, command: Command| {
            let Some(entry) = command.entry() else { return };
            let button = ui.add_enabled(state.can_run(command), Button::new(sign)).accessible_name(entry.title);
            if button.on_hover_text(format!("{}   {}", entry.title, entry.key_text(ui.ctx()))).clicked() {
                actions.push(Action::Run(command));
            }
        };
        step(ui, actions, "‹", Command::PreviousDay);
        let dates = ui.add(Button::new(place).min_size([132.0, 0.0].into()));
        Popup::menu(&dates).show(|ui| {
            command_button(state, ui, Button::new("Go to date…"), Command::GoToDate, actions);
            command_button(state, ui, Button::new(format!("Show all: {}", study.dates())), Command::ShowAll, actions);
            command_button(state, ui, Button::new("Change the reviewed dates…"), Command::DataSettings, actions);
        });
        step(ui, actions, "›", Command::NextDay);
    });
    let replay = Button::new("▶ Replay").selected(state.can_run(Command::PlayOrPause));
    command_button(state, ui, replay, Command::Replay, actions);
}
