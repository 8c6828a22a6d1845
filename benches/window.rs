//! The real window without a display, at 1920 × 1080: its start, its frames, its sliders and its memory.
//! A frame is all that the processor does for one, up to the triangles that the graphics card gets.

mod simulated;

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use eframe::egui::{Context, Event, RawInput, Rect, pos2};
use hindsight::{
    chart::{
        Layer, Viewport,
        drawings::{Anchor, Drawing, Ink, Tool},
    },
    gui::{Action, App},
    import::Source,
    market::{MINUTE, Rules, Side, WallTime},
    workspace::Home,
};

struct Window {
    context: Context,
    app: App,
}

impl Window {
    fn open(home: &Path, files: Vec<Source>) -> Self {
        let context = Context::default();
        let mut window = Self { app: App::new(&context, Home(home.into()), files), context };
        window.until(|app| app.review().is_some());
        window
    }

    /// With all layers on, and at rest.
    fn on(folder: &Path, bars: usize, round_trips: usize, drawings: usize) -> Self {
        let close = simulated::closes(bars, 0.0005);
        let files = simulated::write_files(folder, &close, 1, round_trips).unwrap();
        let home = Home(folder.join(format!("home-{bars}")));
        home.journal().put("drawings", &format!("PRICES-{bars}"), &drawings_on(&close, drawings)).unwrap();
        drop(close);
        let mut window = Self::open(&home.0, files.map(Source::file).into());
        window.app.apply(Action::edit(|document| document.look.layers = Layer::all().collect()));
        for _ in 0..3 {
            window.until(|app| !app.is_busy());
        }
        window
    }

    fn frame(&mut self) -> Duration {
        let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1080.0)));
        let input =
            RawInput { screen_rect, events: vec![Event::PointerMoved(pos2(900.0, 300.0))], ..RawInput::default() };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.app.show(ui));
        std::hint::black_box(self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        start.elapsed()
    }

    /// Draws a frame whenever the window asks for one, as the desktop would.
    fn until(&mut self, is_done: impl Fn(&mut App) -> bool) {
        loop {
            self.frame();
            if is_done(&mut self.app) {
                return;
            }
            let since = Instant::now();
            while !self.context.has_requested_repaint() && since.elapsed() < Duration::from_millis(16) {
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }

    /// Frames that pan, at each of 20 zooms from all bars to 100.
    fn moving_frames(&mut self, bars: usize) -> Vec<Duration> {
        let frame = |step: i32| {
            let span = bars as f64 * (100.0 / bars as f64).powf(f64::from(step / 10) / 19.0);
            let left = (bars as f64 - span) / 2.0 + span * f64::from(step % 10) / 100.0;
            self.app.apply(Action::look(move |view| {
                view.viewport = Some(Viewport { left, right: left + span, prices: None });
            }));
            self.frame()
        };
        (0..200).map(frame).collect()
    }

    /// From each step of a slider to the end of the frame that shows it on the chart, and of the one with its totals.
    fn slider_steps(&mut self, size: &str) {
        let step = |_| {
            let rules =
                Rules { max_drawdown: self.app.document().rules.max_drawdown * 1.03, ..self.app.document().rules };
            let start = Instant::now();
            self.app.apply(Action::rules(rules));
            self.until(|app| app.shows_policy());
            let to_the_chart = start.elapsed();
            self.until(|app| app.review().is_some_and(|review| review.rules == rules));
            (to_the_chart, start.elapsed())
        };
        let (to_the_chart, to_the_totals) = (0..30).map(step).unzip();
        report(&format!("slider step to the chart, {size}"), to_the_chart);
        report(&format!("slider step to the totals, {size}"), to_the_totals);
    }
}

/// Of each kind in turn, at random places, and up to a hundredth of the bars long.
fn drawings_on(close: &[f64], count: usize) -> Vec<Drawing> {
    let mut random = fastrand::Rng::with_seed(4);
    let anchor = |bar: usize| {
        let time = WallTime(1_000_000_000 * 946_684_800 + bar as i64 * MINUTE).date_time();
        Anchor { time, beyond: 0, price: close[bar], close: close[bar] }
    };
    let longest = close.len() / 100;
    let drawing = |tool: Tool| {
        let start = random.usize(..close.len() - longest);
        let points = (0..tool.points()).map(|_| anchor(start + random.usize(..longest))).collect();
        Drawing { tool, points, ink: Ink::default(), text: "simulated".into() }
    };
    Tool::all().collect::<Vec<_>>().into_iter().cycle().take(count).map(drawing).collect()
}

/// Writes an export of round trips a minute long and a minute apart, each in one of `symbols` at random.
fn write_export(folder: &Path, round_trips: usize, symbols: usize) -> std::io::Result<PathBuf> {
    let path = folder.join(format!("export-{round_trips}.csv"));
    let time = |minute: usize| simulated::time(minute as i64);
    let mut random = fastrand::Rng::with_seed(3);
    let mut out = BufWriter::new(File::create(&path)?);
    writeln!(out, "time,symbol,side,quantity,price,fee")?;
    for trip in 0..round_trips {
        let symbol = random.usize(..symbols);
        let sides = if random.bool() { ["buy", "sell"] } else { ["short", "cover"] };
        for (end, side) in sides.into_iter().enumerate() {
            let price = f64::from(random.u32(9_900..10_100)) / 100.0;
            writeln!(out, "{},S{symbol:04},{side},10,{price},1", time(2 * trip + end))?;
        }
    }
    out.flush().map(|()| path)
}

/// From the start to the first figures on the Account screen, and from each change of filter to the next ones.
fn account(folder: &Path, round_trips: usize, symbols: usize) {
    let home = Home(folder.join(format!("home-account-{round_trips}")));
    let start = |files| {
        let context = Context::default();
        let mut window = Window { app: App::new(&context, home.clone(), files), context };
        window.until(|app| app.selection().is_some());
        window
    };
    let mut window = start(vec![Source::file(write_export(folder, round_trips, symbols).unwrap())]);
    window.app.apply(Action::KeepOpenFiles);
    for _ in 0..3 {
        window.until(|app| !app.is_busy());
    }
    drop(window);

    let since = Instant::now();
    let mut window = start(Vec::new());
    let size = format!("{round_trips} round trips in {symbols} symbols");
    println!("start to the Account screen, a journal of {size}: {:.1?}", since.elapsed());
    let change = |side| {
        window.until(|app| !app.is_busy());
        let since = Instant::now();
        window.app.apply(Action::look(move |view| view.account.filter.side = side));
        window.until(|app| app.selection().is_some_and(|selection| selection.filter.side == side));
        since.elapsed()
    };
    let sides = [Some(Side::Long), None].into_iter().cycle().take(6);
    report(&format!("change of filter, {size}"), sides.map(change).collect());
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{what}: median {:.1?}, 95th percentile {:.1?}", times[times.len() / 2], times[times.len() * 95 / 100]);
}

/// A figure of `/proc/self/status` in bytes, where there is one.
fn memory(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(
        status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.parse::<f64>().ok()?
            * 1024.0,
    )
}

fn start(folder: &Path) {
    let start = Instant::now();
    drop(Window::open(folder, Vec::new()));
    println!("start to the sample's first frame, without the desktop's own part: {:.1?}", start.elapsed());
}

fn frames(folder: &Path) {
    report("frame, 2,000 bars and 20 trades", Window::on(folder, 2_000, 20, 0).moving_frames(2_000));
    let mut window = Window::on(folder, 10_000_000, 100_000, 1_000);
    report("frame, 10M bars, 100,000 trades and 1,000 drawings", window.moving_frames(10_000_000));
    // The allocator hands freed memory back after a while.
    for _ in 0..30 {
        std::thread::sleep(Duration::from_millis(100));
        window.frame();
    }
    if let Some((held, peak)) = memory("VmRSS:").zip(memory("VmHWM:")) {
        println!("memory with that review open: {:.0} bytes a bar (peak {:.0})", held / 1e7, peak / 1e7);
    }
}

fn sliders(folder: &Path) {
    Window::on(folder, 100_000, 1_000, 0).slider_steps("100,000 bars and 1,000 trades");
    Window::on(folder, 1_000_000, 10_000, 0).slider_steps("1M bars and 10,000 trades");
}

fn accounts(folder: &Path) {
    account(folder, 10_000, 30);
    account(folder, 500_000, 3_000);
}

/// Runs the parts that are named, or else all.
fn main() {
    let folder = tempfile::tempdir().unwrap();
    let named: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = ["start", "frames", "sliders", "accounts"];
    for (name, part) in names.into_iter().zip([start, frames, sliders, accounts]) {
        if named.is_empty() || named.iter().any(|word| word == name) {
            part(folder.path());
        }
    }
}
