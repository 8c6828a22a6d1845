//! A scene as SVG, from which the PNG and the PDF are made too.

use std::fmt::{self, Write};

use crate::chart::{Align, Color, Point, Rect, Scene, Shape, Stroke, Text};

pub const FONT_FAMILY: &str = "Hindsight Sans";

pub fn svg(scene: &Scene) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = write_scene(&mut text, scene);
    text
}

/// Text from a file stays text, and characters that XML forbids become spaces.
fn escaped(text: &str) -> String {
    let allowed = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Written to a hundredth of a point, and never as "-0".
struct Rounded(f32);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

fn paint(attribute: &str, Color([red, green, blue, alpha]): Color) -> String {
    let opacity = if alpha == 255 {
        String::new()
    } else {
        format!(" {attribute}-opacity=\"{}\"", Rounded(f32::from(alpha) / 255.0))
    };
    format!("{attribute}=\"#{red:02x}{green:02x}{blue:02x}\"{opacity}")
}

fn stroke(stroke: Stroke) -> String {
    let dashes =
        stroke.dash.pattern().map(|[dash, gap]| format!(" stroke-dasharray=\"{dash} {gap}\"")).unwrap_or_default();
    format!("{} stroke-width=\"{}\"{dashes}", paint("stroke", stroke.color), Rounded(stroke.width))
}

fn rect_attributes(rect: Rect) -> String {
    let [x, y, width, height] = [rect.left, rect.top, rect.width().max(0.0), rect.height().max(0.0)].map(Rounded);
    format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
}

fn point_list(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{},{}", Rounded(*x), Rounded(*y))).collect::<Vec<_>>().join(" ")
}

fn write_scene(out: &mut String, scene: &Scene) -> fmt::Result {
    let [width, height] = scene.size.map(Rounded);
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
         font-family=\"'{FONT_FAMILY}', Inter, system-ui, sans-serif\" stroke-linejoin=\"bevel\" xml:space=\"preserve\">"
    )?;
    writeln!(out, "<title>{}</title>", escaped(&scene.title))?;
    writeln!(
        out,
        "<rect {} {}/>",
        rect_attributes(Rect::spanning([0.0, 0.0], scene.size)),
        paint("fill", scene.background)
    )?;
    for group in scene.groups.iter().filter(|group| !group.shapes.is_empty()) {
        // A clip is named by its place, so that charts on one page cannot take each other's.
        let Rect { left, top, right, bottom } = group.clip;
        let id = format!("clip-{}-{}-{}-{}", Rounded(left), Rounded(top), Rounded(right), Rounded(bottom));
        writeln!(
            out,
            "<clipPath id=\"{id}\"><rect {}/></clipPath><g clip-path=\"url(#{id})\">",
            rect_attributes(group.clip)
        )?;
        for shape in &group.shapes {
            write_shape(out, shape)?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn write_shape(out: &mut String, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Line(points, line) => {
            writeln!(out, "<polyline points=\"{}\" fill=\"none\" {}/>", point_list(points), stroke(*line))
        }
        Shape::Polygon(points, fill, outline) => {
            writeln!(
                out,
                "<polygon points=\"{}\" {} {} stroke-linejoin=\"miter\"/>",
                point_list(points),
                paint("fill", *fill),
                stroke(*outline)
            )
        }
        Shape::Plate(rect, fill, outline) => {
            writeln!(
                out,
                "<rect {} rx=\"4\" {} {}/>",
                rect_attributes(*rect),
                paint("fill", *fill),
                paint("stroke", *outline)
            )
        }
        Shape::Rects(rects) => write_rects(out, rects),
        Shape::Text(text) => write_text(out, text),
    }
}

/// Each run of one colour is one path, which keeps the file small.
fn write_rects(out: &mut String, rects: &[(Rect, Color)]) -> fmt::Result {
    for run in rects.chunk_by(|(_, one), (_, next)| one == next) {
        out.push_str("<path d=\"");
        for (rect, _) in run {
            let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(Rounded);
            write!(out, "M{left} {top}H{right}V{bottom}H{left}z")?;
        }
        let (_, color) = run[0];
        writeln!(out, "\" {} shape-rendering=\"crispEdges\"/>", paint("fill", color))?;
    }
    Ok(())
}

fn write_text(out: &mut String, text: &Text) -> fmt::Result {
    let anchor = match text.align {
        Align::Left => "",
        Align::Centre => " text-anchor=\"middle\"",
        Align::Right => " text-anchor=\"end\"",
    };
    let weight = if text.is_bold { " font-weight=\"600\"" } else { "" };
    // A browser that lacks the font takes another, in which a long text would run into the next.
    let length = if text.text.len() > 24 {
        format!(" textLength=\"{}\" lengthAdjust=\"spacingAndGlyphs\"", Rounded(text.width()))
    } else {
        String::new()
    };
    let x = Rounded(text.at[0]);
    // The baseline lies this far under the middle of the capitals.
    let y = Rounded(text.at[1] + 0.36 * text.size);
    writeln!(
        out,
        "<text x=\"{x}\" y=\"{y}\" font-size=\"{}\" {}{anchor}{weight}{length}>{}</text>",
        text.size,
        paint("fill", text.color),
        escaped(&text.text)
    )
}
