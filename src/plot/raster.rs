//! A scene as pixels.

use tiny_skia::{FillRule, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, StrokeDash, Transform};

use super::colour::Colour;
use super::crowd;
use super::font::Piece;
use super::outline::{self, Pen};
use super::scene::{Dot, Mark, Rect, Scene, Stroke};
use crate::diagnostic::{Diagnostic, Result};

/// Past this many points in a picture, a browser is slow to open it as shapes.
const CROWD: usize = 20_000;
const MOST_PIXELS: f64 = 1e8;

/// A test for the marks that are to be drawn as pixels.
pub fn crowds(scene: &Scene) -> impl Fn(&Mark) -> Option<&[Dot]> {
    let total: usize = scene.marks.iter().map(|mark| if let Mark::Dots(dots) = mark { dots.len() } else { 0 }).sum();
    move |mark| match mark {
        Mark::Dots(dots) if total > CROWD && dots.len() > CROWD / 20 => Some(dots),
        _ => None,
    }
}

fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("cannot-draw", format!("I could not make the image: {error}."))
}

pub(super) fn blank(width: f64, height: f64) -> Result<Pixmap> {
    let pixmap = (width * height <= MOST_PIXELS).then(|| Pixmap::new(width.max(1.0) as u32, height.max(1.0) as u32));
    pixmap.flatten().ok_or_else(|| {
        let message = format!("An image of {width:.0} by {height:.0} pixels is past the limit of 100 million.");
        Diagnostic::error("out-of-range", message).help("Ask for a smaller size, or fewer dots per inch.")
    })
}

pub(super) fn path_of(pieces: &[Piece]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for piece in pieces {
        match *piece {
            Piece::Move([x, y]) => path.move_to(x as f32, y as f32),
            Piece::Line([x, y]) => path.line_to(x as f32, y as f32),
            Piece::Curve(points) => {
                let [[a, b], [c, d], [x, y]] = points.map(|point| point.map(|at| at as f32));
                path.cubic_to(a, b, c, d, x, y);
            }
            Piece::Close => path.close(),
        }
    }
    path.finish()
}

struct Image {
    pixmap: Pixmap,
    scale: Transform,
    clip: Option<Rect>,
    /// The pixels inside `clip`.
    mask: Option<Mask>,
}

impl Pen for Image {
    fn paint(&mut self, path: &[Piece], fill: Colour, stroke: Stroke) {
        let Some(path) = path_of(path) else { return };
        let paint = |colour: Colour| {
            let ([red, green, blue, opacity], mut paint) = (colour.bytes(), Paint::default());
            paint.set_color_rgba8(red, green, blue, opacity);
            paint
        };
        if fill.is_visible() {
            self.pixmap.fill_path(&path, &paint(fill), FillRule::Winding, self.scale, self.mask.as_ref());
        }
        if stroke.is_visible() {
            let dash = StrokeDash::new(stroke.dashes().map(|length| length as f32).collect(), 0.0);
            let line = tiny_skia::Stroke {
                width: stroke.width as f32,
                line_join: LineJoin::Round,
                dash,
                ..Default::default()
            };
            self.pixmap.stroke_path(&path, &paint(stroke.colour), &line, self.scale, self.mask.as_ref());
        }
    }

    fn clip(&mut self, to: Option<Rect>) {
        self.clip = to;
        self.mask = to.and_then(|to| {
            let mut mask = Mask::new(self.pixmap.width(), self.pixmap.height())?;
            let area = tiny_skia::Rect::from_ltrb(to.left as f32, to.top as f32, to.right as f32, to.bottom as f32);
            area.into_iter()
                .for_each(|area| mask.fill_path(&PathBuilder::from_rect(area), FillRule::Winding, true, self.scale));
            Some(mask)
        });
    }
}

pub fn png(scene: &Scene, scale: f64) -> Result<Vec<u8>> {
    let pixmap = blank((scene.size[0] * scale).round(), (scene.size[1] * scale).round())?;
    let stretch = Transform::from_scale(
        pixmap.width() as f32 / scene.size[0] as f32,
        pixmap.height() as f32 / scene.size[1] as f32,
    );
    let (mut image, is_crowd) = (Image { pixmap, scale: stretch, clip: None, mask: None }, crowds(scene));
    for mark in &scene.marks {
        let Some(dots) = is_crowd(mark) else {
            outline::trace(mark, &mut image);
            continue;
        };
        let area = image.clip.unwrap_or(Rect::new([0.0, 0.0], scene.size));
        let [x, y] = [area.left, area.top].map(|at| (at * scale).round() as i32);
        let layer = crowd::stamped(dots, area, scale)?;
        image.pixmap.draw_pixmap(x, y, layer.as_ref(), &Default::default(), Transform::identity(), None);
    }
    image.pixmap.encode_png().map_err(failure)
}

pub fn dots_png(dots: &[Dot], area: Rect) -> Result<Vec<u8>> {
    crowd::pixels(dots, area)?.encode_png().map_err(failure)
}
