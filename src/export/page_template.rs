//! What every HTML report shares: its frame, and the way that it holds a chart.

use minijinja::{Environment, Value};

use super::svg;
use crate::chart::{Page, Scene, Theme};

/// `body` extends the frame. The names' extension turns escaping on.
pub fn render(body: &'static str, values: Value) -> std::io::Result<String> {
    let mut environment = Environment::new();
    let frame = environment.add_template("frame.html", include_str!("../../assets/frame.html"));
    frame.and_then(|()| environment.render_named_str("body.html", body, values)).map_err(std::io::Error::other)
}

pub fn page(size: [f32; 2]) -> Page {
    Page { size, theme: Theme::LIGHT, caption: None }
}

/// Marked as safe, since the SVG writer has escaped all text in a scene.
pub fn inline_svg(scene: &Scene) -> Value {
    Value::from_safe_string(svg(scene))
}
