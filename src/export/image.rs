//! A scene as an image file.

use std::{io, path::Path, str::FromStr};

use krilla_svg::SurfaceExt;
use resvg::{tiny_skia, usvg};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{
    file::{ExportError, extension},
    svg::svg,
};
use crate::chart::{Scene, Shape};

/// The regular and the bold face, which the window uses too.
pub static FONTS: [&[u8]; 2] = [
    include_bytes!("../../assets/fonts/HindsightSans-Regular.otf"),
    include_bytes!("../../assets/fonts/HindsightSans-SemiBold.otf"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageFormat {
    Png,
    Svg,
    Pdf,
}

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImageSize {
    pub width: u32,
    pub height: u32,
}

impl ImageSize {
    pub const SIDES: std::ops::RangeInclusive<u32> = 240..=10_000;

    /// The size to lay a chart out at. A large image has larger text and lines, not just more room.
    pub fn in_points(self) -> [f32; 2] {
        let [width, height] = [self.width as f32, self.height as f32];
        let scale = (width / 1600.0).min(height / 900.0).max(1.0);
        [width / scale, height / scale]
    }
}

impl FromStr for ImageSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| Self::SIDES.contains(side));
        let size = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }));
        size.ok_or_else(|| {
            format!("write a size like 1600x900, each side from {} to {}", Self::SIDES.start(), Self::SIDES.end())
        })
    }
}

impl ImageFormat {
    pub const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Pdf];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Pdf => "pdf",
        }
    }

    pub fn of(path: &Path) -> Result<Self, ExportError> {
        let found = Self::ALL.into_iter().find(|format| format.extension() == extension(path));
        found.ok_or_else(|| ExportError::Extension(path.into(), ".png, .svg or .pdf"))
    }

    /// `size` matters to a PNG alone.
    pub fn encode(self, scene: &Scene, size: ImageSize) -> io::Result<Vec<u8>> {
        match self {
            Self::Svg => Ok(svg(scene).into_bytes()),
            Self::Png => png(&pixels(scene, size)?, size).map_err(io::Error::other),
            Self::Pdf => pdf([scene.clone()]),
        }
    }
}

/// Turns scenes into trees that can be drawn, with fonts for whatever they say.
struct Typesetter {
    options: usvg::Options<'static>,
    has_system_fonts: bool,
}

impl Typesetter {
    fn new() -> Self {
        let mut options = usvg::Options::default();
        for font in FONTS {
            options.fontdb_mut().load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(font)));
        }
        Self { options, has_system_fonts: false }
    }

    /// The two bundled faces have the same characters, so the search may pass over the first.
    fn can_draw(&mut self, character: char) -> bool {
        if character.is_ascii() || character.is_control() {
            return true;
        }
        let first: Vec<_> = self.options.fontdb.faces().take(1).map(|face| face.id).collect();
        (self.options.font_resolver.select_fallback)(character, &first, &mut self.options.fontdb).is_some()
    }

    /// A character that the bundled font lacks is spelt with its letters if Unicode says how, as ™ is TM. Otherwise
    /// it comes from a font of the system, and where none has it, it becomes a question mark.
    fn drawable(&mut self, character: char) -> String {
        if self.can_draw(character) {
            return character.into();
        }
        let spelt: String = std::iter::once(character).nfkc().collect();
        if spelt.chars().all(|letter| self.can_draw(letter)) {
            return spelt;
        }
        // Listing the system's fonts is slow, and only other scripts need them.
        if !std::mem::replace(&mut self.has_system_fonts, true) {
            self.options.fontdb_mut().load_system_fonts();
        }
        if self.can_draw(character) { character.into() } else { "?".into() }
    }

    fn tree(&mut self, mut scene: Scene) -> io::Result<usvg::Tree> {
        for shape in scene.groups.iter_mut().flat_map(|group| &mut group.shapes) {
            if let Shape::Text(text) = shape
                && !text.text.is_ascii()
            {
                text.text = text.text.chars().map(|character| self.drawable(character)).collect();
            }
        }
        usvg::Tree::from_str(&svg(&scene), &self.options).map_err(io::Error::other)
    }
}

fn pixmap(scene: &Scene, size: ImageSize) -> io::Result<tiny_skia::Pixmap> {
    let mut pixmap =
        tiny_skia::Pixmap::new(size.width, size.height).ok_or_else(|| io::Error::other("the image is too large"))?;
    let scale = tiny_skia::Transform::from_scale(size.width as f32 / scene.size[0], size.height as f32 / scene.size[1]);
    resvg::render(&Typesetter::new().tree(scene.clone())?, scale, &mut pixmap.as_mut());
    Ok(pixmap)
}

/// Opaque RGBA, row by row.
pub fn pixels(scene: &Scene, size: ImageSize) -> io::Result<Vec<u8>> {
    Ok(pixmap(scene, size)?.take())
}

fn png(pixels: &[u8], size: ImageSize) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.width, size.height);
    encoder.set_color(png::ColorType::Rgba);
    // A chart is mostly flat colour, which a quick search packs about as well as a long one.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(bytes)
}

/// A page for each scene.
pub fn pdf(scenes: impl IntoIterator<Item = Scene>) -> io::Result<Vec<u8>> {
    let failed = || io::Error::other("the chart could not be laid on a page");
    let mut typesetter = Typesetter::new();
    let mut document = krilla::Document::new();
    for scene in scenes {
        // A point on screen is three quarters of a printer's point.
        let size = krilla::geom::Size::from_wh(scene.size[0] * 0.75, scene.size[1] * 0.75).ok_or_else(failed)?;
        let tree = typesetter.tree(scene)?;
        let mut page = document.start_page_with(krilla::page::PageSettings::new(size));
        let mut surface = page.surface();
        let drawn = surface.draw_svg(&tree, size, krilla_svg::SvgSettings::default());
        surface.finish();
        page.finish();
        drawn.ok_or_else(failed)?;
    }
    document.finish().map_err(|_| failed())
}
