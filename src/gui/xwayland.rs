//! On a Wayland desktop, the window opens through XWayland where it can.
//!
//! On Wayland itself, winit 0.30 reports no dropped files.

use std::{os::unix::process::CommandExt, process::Command};

use winit::{error::EventLoopError, platform::x11::EventLoopBuilderExtX11};

fn is_offered() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // Without this library, winit panics on X11.
    is_set("WAYLAND_DISPLAY") && is_set("DISPLAY") && xkbcommon_dl::x11::xkbcommon_x11_option().is_some()
}

pub fn prefer(builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    if is_offered() {
        builder.with_x11();
    }
}

/// If XWayland could not be reached, starts the program afresh without it, since winit tries only once in a process.
pub fn fall_back_after(error: &eframe::Error) {
    if matches!(error, eframe::Error::WinitEventLoop(EventLoopError::Os(_)))
        && is_offered()
        && let Ok(program) = std::env::current_exe()
    {
        // It returns only if it fails, and then the first error is the one to report.
        let _ = Command::new(program).args(std::env::args_os().skip(1)).env_remove("DISPLAY").exec();
    }
}
