//! The one table of commands. It feeds the menus, the keys and the list of keys.

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers};

use crate::{chart::drawings::Tool, workspace::Screen};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open,
    OpenPath,
    AddTrades,
    AddToJournal,
    OpenJournal,
    ExportJournal,
    RestoreJournal,
    OpenSample,
    DataSettings,
    Reload,
    Save,
    SaveAs,
    ExportChart,
    CopyChart,
    ExportTable,
    ExportReport,
    ExportTrades,
    HideMoney,
    Quit,
    Undo,
    Redo,
    Fit,
    PinPolicy,
    ReviewVisible,
    ReviewAll,
    EditNote,
    Filter,
    ZoomIn,
    ZoomOut,
    PanLeft,
    PanRight,
    GoToStart,
    GoToEnd,
    GoToDate,
    ResetView,
    ShowAll,
    NextDay,
    PreviousDay,
    Draw(Tool),
    DeleteDrawing,
    /// Starts a replay, or ends it and reveals the future.
    Replay,
    PlayOrPause,
    StepForward,
    StepBack,
    NextTrade,
    PreviousTrade,
    Deselect,
    LogScale,
    PercentScale,
    Show(Screen),
    RunLab,
    ChartOnly,
    SwitchTheme,
    SystemTheme,
    Keys,
    About,
}

pub struct Entry {
    pub command: Command,
    pub title: &'static str,
    /// The first is the one shown.
    pub keys: &'static [KeyboardShortcut],
}

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;

macro_rules! entries {
    ($($command:ident $(($value:path))? $title:literal $($modifiers:ident $key:ident)*,)*) => {
        &[$(Entry { command: Command::$command $(($value))?, title: $title, keys: &[$(key($modifiers, Key::$key)),*] }),*]
    };
}

/// Each menu, and its entries in groups.
pub const MENUS: [(&str, &[&[Entry]]); 4] = [
    (
        "File",
        &[
            entries![
                Open "Open…" CTRL O,
                OpenPath "Open by path…" CTRL L,
                AddTrades "Add another export…" CTRL_SHIFT O,
                OpenSample "Open the sample",
            ],
            entries![
                AddToJournal "Add files to the journal…" CTRL I,
                OpenJournal "Open the journal" CTRL J,
                ExportJournal "Export the journal…",
                RestoreJournal "Restore the journal…",
            ],
            entries![DataSettings "Data and settings…" CTRL D, Reload "Read the files again" PLAIN F5,],
            entries![Save "Save workspace" CTRL S, SaveAs "Save workspace as…" CTRL_SHIFT S,],
            entries![
                ExportChart "Export chart…" CTRL E,
                CopyChart "Copy chart" ALT C,
                ExportTable "Export table…" CTRL_SHIFT E,
                ExportReport "Export report…" CTRL R,
                ExportTrades "Export the listed trades as a PDF…" CTRL P,
                HideMoney "Hide or show money" ALT M,
            ],
            entries![Quit "Quit" CTRL Q,],
        ],
    ),
    (
        "Edit",
        &[
            entries![Undo "Undo" CTRL Z, Redo "Redo" CTRL_SHIFT Z CTRL Y,],
            entries![Fit "Fit the policy to this series" ALT F, PinPolicy "Pin this policy" ALT K,],
            entries![ReviewVisible "Review what is visible" ALT V, ReviewAll "Review all dates" ALT A,],
            entries![EditNote "Edit the note" PLAIN F2, Filter "Filter the trades" CTRL F,],
            entries![
                Draw(Tool::Trend) "Draw a trend line" PLAIN T,
                Draw(Tool::Level) "Draw a level" PLAIN L,
                Draw(Tool::Box) "Draw a box" PLAIN B,
                Draw(Tool::Arrow) "Draw an arrow" PLAIN A,
                Draw(Tool::Text) "Write on the chart" PLAIN W,
                Draw(Tool::StopAndTarget) "Draw a stop and a target" PLAIN S,
                DeleteDrawing "Delete the drawing" PLAIN Delete PLAIN Backspace,
            ],
            entries![RunLab "Run the forecast lab" CTRL Enter,],
        ],
    ),
    (
        "View",
        &[
            entries![
                ZoomIn "Zoom in" PLAIN Plus PLAIN Equals,
                ZoomOut "Zoom out" PLAIN Minus,
                PanLeft "Pan left" PLAIN ArrowLeft,
                PanRight "Pan right" PLAIN ArrowRight,
                GoToStart "Go to the first bar" PLAIN Home,
                GoToEnd "Go to the last bar" PLAIN End,
                GoToDate "Go to date…" ALT G,
                ResetView "Reset the view" ALT R,
                ShowAll "Show all reviewed dates" ALT W,
            ],
            entries![PreviousDay "Previous day" PLAIN PageUp PLAIN OpenBracket, NextDay "Next day" PLAIN PageDown PLAIN CloseBracket,],
            entries![
                Replay "Replay, or reveal the future" PLAIN R,
                PlayOrPause "Play or pause" PLAIN Space,
                StepForward "One bar on" SHIFT ArrowRight,
                StepBack "One bar back" SHIFT ArrowLeft,
            ],
            entries![NextTrade "Next trade" PLAIN N PLAIN ArrowDown, PreviousTrade "Previous trade" PLAIN P PLAIN ArrowUp, Deselect "Clear the selection" PLAIN Escape,],
            entries![LogScale "Logarithmic scale" ALT L, PercentScale "Percent scale" ALT P,],
            entries![ChartOnly "Hide or show the panels" PLAIN F11, SwitchTheme "Switch light and dark" ALT T, SystemTheme "Follow the system's theme",],
            entries![
                Show(Screen::Account) "Account screen" CTRL Num1,
                Show(Screen::Review) "Review screen" CTRL Num2,
                Show(Screen::Exits) "Exits screen" CTRL Num3,
                Show(Screen::Compare) "Compare screen" CTRL Num4,
                Show(Screen::Strategies) "Strategies screen" CTRL Num5,
                Show(Screen::Lab) "Forecast lab screen" CTRL Num6,
                Show(Screen::Signing) "Order flow screen" CTRL Num7,
            ],
        ],
    ),
    ("Help", &[entries![Keys "Keys and gestures" PLAIN F1, About "About Hindsight",]]),
];

pub const GESTURES: [(&str, &str); 10] = [
    ("Wheel", "Zoom at the pointer"),
    ("Drag", "Pan"),
    ("Drag an axis", "Scale it"),
    ("Drag a pane's top edge", "Resize the pane"),
    ("Shift+drag", "Measure a move"),
    ("Click a marker", "Select its trade"),
    ("Drag a drawing or a stop", "Move it"),
    ("Right-click", "What fits the place"),
    ("Double-click", "Reset the view"),
    ("Tab, Space", "Move between controls, and use one"),
];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten())
}

impl Command {
    /// Whether it is left to the screen that is showing, and is unavailable on the others.
    pub fn belongs_to_a_screen(self) -> bool {
        use Command::*;
        matches!(self, ZoomIn | ZoomOut | PanLeft | PanRight | GoToStart | GoToEnd | GoToDate | ResetView)
            || matches!(self, ReviewVisible | LogScale | PercentScale)
            || matches!(self, NextTrade | PreviousTrade | EditNote | Filter | RunLab)
            || matches!(self, ShowAll | NextDay | PreviousDay | Draw(_) | DeleteDrawing | ExportTrades | HideMoney)
            || matches!(self, Replay | PlayOrPause | StepForward | StepBack)
    }

    pub fn entry(self) -> Option<&'static Entry> {
        entries().find(|entry| entry.command == self)
    }
}

impl Entry {
    pub fn key_text(&self, context: &Context) -> String {
        let text = self.keys.first().map(|keys| context.format_shortcut(keys)).unwrap_or_default();
        let signs = [("Plus", "+"), ("Minus", "−"), ("Left", "←"), ("Right", "→"), ("Escape", "Esc")];
        signs.iter().fold(text, |text, (name, sign)| text.replace(name, sign))
    }
}

/// The commands whose keys were pressed. A field keeps the keys that type or edit, and any focused control its arrows.
/// `was_engaged` says that a control had the focus or a list was open, which Escape has already undone by now.
pub fn pressed(context: &Context, was_engaged: bool) -> Vec<Command> {
    let is_typing = context.text_edit_focused();
    let has_focus = context.memory(|memory| memory.focused().is_some());
    let is_free = |entry: &Entry, keys: &KeyboardShortcut| match keys.logical_key {
        Key::F1 | Key::F5 | Key::F11 => true,
        Key::Escape => !was_engaged,
        Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown | Key::Space => !has_focus,
        _ => !is_typing || keys.modifiers.command && !matches!(entry.command, Command::Undo | Command::Redo),
    };
    let mut bound: Vec<(&Entry, &KeyboardShortcut)> = entries()
        .flat_map(|entry| entry.keys.iter().map(move |keys| (entry, keys)))
        .filter(|(entry, keys)| is_free(entry, keys))
        .collect();
    // A shortcut also matches with Shift or Alt added, so those that name them go first.
    bound.sort_by_key(|(_, keys)| !(keys.modifiers.shift || keys.modifiers.alt));
    context.input_mut(|input| {
        let presses = |(entry, keys): (&Entry, &KeyboardShortcut)| {
            std::iter::repeat_n(entry.command, input.count_and_consume_key(keys.modifiers, keys.logical_key))
        };
        bound.into_iter().flat_map(presses).collect()
    })
}
