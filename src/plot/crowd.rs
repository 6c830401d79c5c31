//! Crowds of points as pixels. Each symbol is traced once and then stamped, which is far faster than tracing each.

use hashbrown::HashMap;
use tiny_skia::{FillRule, Mask, Path, Pixmap, Transform};

use super::colour::Colour;
use super::outline;
use super::raster::{blank, path_of};
use super::scene::{Dot, Rect};
use crate::diagnostic::Result;
use crate::numeric::kernel::vectorised;

/// Pixels that are painted in one go.
const LANES: usize = 16;
/// The rows of pixels that are painted together, few enough to stay in the cache.
const BAND: usize = 32;
const SOLID: u32 = u32::MAX;

/// How much of each pixel of a square a symbol's outline and inside cover. Rows are padded to `width`.
struct Stamp {
    side: usize,
    width: usize,
    coverage: [Vec<f32>; 2],
}

impl Stamp {
    fn new(dot: &Dot, scale: f32) -> Option<Self> {
        let (radius, width) = ((dot.radius * scale).min(200.0), (dot.line_width * scale).min(50.0));
        let reach = if dot.symbol().lines.is_empty() { 1.0 } else { 1.6 };
        let side = 2 * (reach * radius + width / 2.0 + 0.5).ceil() as u32;
        let path = path_of(&outline::symbol(dot, [0.0, 0.0], radius.into()))?;
        let outline = path.stroke(&tiny_skia::Stroke { width, ..Default::default() }, 1.0);
        let padded = side.next_multiple_of(LANES as u32);
        let cover = |path: Option<&Path>| {
            let mut mask = Mask::new(padded, side)?;
            let centred = Transform::from_translate(side as f32 / 2.0, side as f32 / 2.0);
            path.into_iter().for_each(|path| mask.fill_path(path, FillRule::Winding, true, centred));
            Some(mask.take().into_iter().map(f32::from).collect())
        };
        Some(Self {
            side: side as usize,
            width: padded as usize,
            coverage: [cover(outline.as_ref())?, cover(Some(&path))?],
        })
    }
}

/// A point, with the corner of its stamp in the picture.
#[derive(Clone, Copy)]
struct Placed {
    left: i32,
    top: i32,
    stamp: u32,
    /// Of the outline and of the inside.
    paints: [Colour; 2],
}

/// Rows of pixels that are painted from front to back, so that a point behind a solid patch costs nothing.
struct Band {
    /// The room on each side of the picture, so that no stamp needs cutting.
    margin: usize,
    width: usize,
    /// Red, green and blue, each times the opacity, and the opacity. Faint points need more than a byte to add up.
    planes: [Vec<f32>; 4],
    /// For each strip of [`LANES`] columns, how many stamps have touched it, or [`SOLID`].
    strips: Vec<u32>,
}

impl Band {
    fn new(picture_width: usize, margin: usize) -> Self {
        let width = (picture_width + 2 * margin).next_multiple_of(LANES);
        Self { margin, width, planes: std::array::from_fn(|_| vec![0.0; width * BAND]), strips: vec![0; width / LANES] }
    }

    fn clear(&mut self) {
        self.planes.iter_mut().for_each(|plane| plane.fill(0.0));
        self.strips.fill(0);
    }

    /// Now and then, looks whether a strip has become solid.
    fn touch(&mut self, strip: usize) {
        self.strips[strip] = self.strips[strip].saturating_add(1);
        let is_solid = |row: &[f32]| row[strip * LANES..][..LANES].iter().all(|opacity| *opacity > 254.0);
        if self.strips[strip].is_multiple_of(16) && self.planes[3].chunks(self.width).all(is_solid) {
            self.strips[strip] = SOLID;
        }
    }

    /// `top` is counted from the band's own.
    #[inline(always)]
    fn paint_behind(&mut self, stamp: &Stamp, point: &Placed, top: i32) {
        let left = self.margin.wrapping_add_signed(point.left as isize);
        let strips = left / LANES..(left + stamp.side).div_ceil(LANES);
        if self.strips[strips.clone()].iter().all(|touches| *touches == SOLID) {
            return;
        }
        for (colour, coverage) in point.paints.iter().zip(&stamp.coverage).filter(|(colour, _)| colour.is_visible()) {
            let ([red, green, blue, _], unit) = (colour.bytes(), colour.opacity() as f32 / (255.0 * 255.0));
            let paint = [f32::from(red), f32::from(green), f32::from(blue), 255.0];
            for row in top.max(0)..(top + stamp.side as i32).min(BAND as i32) {
                let covered = coverage[(row - top) as usize * stamp.width..][..stamp.width].as_chunks::<LANES>().0;
                for (chunk, covered) in covered.iter().enumerate() {
                    let (start, mut shares) = (row as usize * self.width + left + chunk * LANES, [0.0; LANES]);
                    let opacities = &self.planes[3][start..][..LANES];
                    for at in 0..LANES {
                        shares[at] = covered[at] * unit * (255.0 - opacities[at]);
                    }
                    for (channel, plane) in self.planes.iter_mut().enumerate() {
                        let sums = &mut plane[start..][..LANES];
                        for at in 0..LANES {
                            sums[at] += paint[channel] * shares[at];
                        }
                    }
                }
            }
        }
        strips.for_each(|strip| self.touch(strip));
    }

    fn copy_to(&self, bytes: &mut [u8], picture_width: usize) {
        for (row, pixels) in bytes.as_chunks_mut::<4>().0.chunks_mut(picture_width).enumerate() {
            for (channel, plane) in self.planes.iter().enumerate() {
                let sums = &plane[row * self.width + self.margin..];
                pixels.iter_mut().zip(sums).for_each(|(pixel, sum)| pixel[channel] = (sum + 0.4) as u8);
            }
        }
    }
}

/// Fine enough to print.
pub fn pixels(dots: &[Dot], area: Rect) -> Result<Pixmap> {
    const PIXELS_PER_POINT: f64 = 2.5;
    stamped(dots, area, PIXELS_PER_POINT.min(3000.0 / area.width().max(area.height())))
}

pub fn stamped(dots: &[Dot], area: Rect, scale: f64) -> Result<Pixmap> {
    let mut pixmap = blank((area.width() * scale).round(), (area.height() * scale).round())?;
    let (width, height) = (pixmap.width() as usize, pixmap.height() as usize);
    let (mut stamps, mut numbers) = (Vec::new(), HashMap::new());
    let mut bands: Vec<Vec<Placed>> = vec![Vec::new(); height.div_ceil(BAND)];
    for dot in dots.iter().rev() {
        let key = (dot.shape, (dot.radius * 8.0) as u32, (dot.line_width * 8.0) as u32);
        let number = numbers.entry(key).or_insert_with(|| {
            stamps.push(Stamp::new(dot, scale as f32)?);
            Some(stamps.len() - 1)
        });
        let Some(number) = *number else { continue };
        let side = stamps[number].side as i32;
        let corner =
            |at: f32, edge: f64| (((f64::from(at) - edge) * scale + 0.5).floor() as i32).saturating_sub(side / 2);
        let (left, top, (inside, outline)) = (corner(dot.at[0], area.left), corner(dot.at[1], area.top), dot.paints());
        if (1 - side..width as i32).contains(&left) && (1 - side..height as i32).contains(&top) {
            let point = Placed { left, top, stamp: number as u32, paints: [outline, inside] };
            let touched =
                bands.iter_mut().take(((top + side) as usize).div_ceil(BAND)).skip(top.max(0) as usize / BAND);
            touched.for_each(|points| points.push(point));
        }
    }
    let mut band = Band::new(width, stamps.iter().map(|stamp| stamp.width).max().unwrap_or(0));
    for (number, (points, bytes)) in bands.iter().zip(pixmap.data_mut().chunks_mut(4 * width * BAND)).enumerate() {
        band.clear();
        vectorised(
            #[inline(always)]
            || {
                for point in points {
                    band.paint_behind(&stamps[point.stamp as usize], point, point.top - (number * BAND) as i32);
                }
            },
        );
        band.copy_to(bytes, width);
    }
    Ok(pixmap)
}
