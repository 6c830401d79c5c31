//! Scenes as the pages of a PDF. Text is drawn as outlines, so that the file needs no font.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::Write as _;

use flate2::write::ZlibEncoder;

use super::colour::Colour;
use super::font::Piece;
use super::outline::{Pen, trace};
use super::raster;
use super::scene::{Dot, Rect, Scene, Stroke};
use crate::diagnostic::Result;

#[derive(Default)]
struct Page {
    content: String,
    clip: Option<Rect>,
    /// Of fills and of strokes; each pair is a named graphics state.
    opacities: BTreeSet<[u8; 2]>,
    paints: Option<(Colour, Stroke)>,
}

fn stream(entries: &str, bytes: &[u8]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    let packed = packer.write_all(bytes).and_then(|()| packer.finish()).unwrap_or_default();
    [format!("<<{entries}/Length {}/Filter/FlateDecode>>stream\n", packed.len()).as_bytes(), &packed, b"\nendstream"]
        .concat()
}

/// Adds a crowd of points as an image, after its mask.
fn add_image(dots: &[Dot], area: Rect, objects: &mut Vec<Vec<u8>>) -> Result<()> {
    let image = super::crowd::pixels(dots, area)?;
    let kind =
        format!("/Subtype/Image/Width {}/Height {}/BitsPerComponent 8/ColorSpace", image.width(), image.height());
    let pixels = image.pixels().iter().map(|pixel| pixel.demultiply());
    objects.push(stream(&format!("{kind}/DeviceGray"), &pixels.clone().map(|pixel| pixel.alpha()).collect::<Vec<_>>()));
    let colours: Vec<u8> = pixels.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect();
    objects.push(stream(&format!("{kind}/DeviceRGB/SMask {} 0 R", objects.len()), &colours));
    Ok(())
}

pub fn document(scenes: impl Iterator<Item = Result<Scene>>) -> Result<Vec<u8>> {
    let mut objects: Vec<Vec<u8>> = vec![b"<</Type/Catalog/Pages 2 0 R>>".to_vec(), Vec::new()];
    let mut kids = Vec::new();
    for scene in scenes {
        let (scene, mut page, mut images) = (scene?, Page::default(), String::new());
        let ([width, height], is_crowd) = (scene.size, raster::crowds(&scene));
        let _ = writeln!(page.content, "1 0 0 -1 0 {height:.2} cm 1 j q");
        for mark in &scene.marks {
            let Some(dots) = is_crowd(mark) else {
                trace(mark, &mut page);
                continue;
            };
            let area = page.clip.unwrap_or(Rect::new([0.0, 0.0], scene.size));
            add_image(dots, area, &mut objects)?;
            page.image(objects.len(), area);
            let _ = write!(images, "/I{0} {0} 0 R", objects.len());
        }
        objects.push(stream("", (page.content + "Q").as_bytes()));
        let state = |[fill, stroke]: &[u8; 2]| {
            format!("/A{fill}_{stroke}<</ca {:.3}/CA {:.3}>>", f64::from(*fill) / 255.0, f64::from(*stroke) / 255.0)
        };
        let (states, contents) = (page.opacities.iter().map(state).collect::<String>(), objects.len());
        let page = format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width:.2} {height:.2}]/Contents {contents} 0 R/Resources<</XObject<<{images}>>/ExtGState<<{states}>>>>>>"
        );
        objects.push(page.into_bytes());
        kids.push(format!("{} 0 R", objects.len()));
    }
    objects[1] = format!("<</Type/Pages/Count {}/Kids[{}]>>", kids.len(), kids.join(" ")).into_bytes();
    let (mut file, size) = (b"%PDF-1.4\n%\xE2\xE3\xCF\xD3\n".to_vec(), objects.len() + 1);
    let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        let _ = writeln!(index, "{:010} 00000 n ", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let _ = writeln!(index, "trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len());
    Ok([file, index.into_bytes()].concat())
}

impl Page {
    fn put(&mut self, numbers: &[f64], operator: &str) {
        numbers.iter().for_each(|number| _ = write!(self.content, "{number:.2} "));
        self.content.extend([operator, "\n"]);
    }

    fn image(&mut self, number: usize, area: Rect) {
        self.set_paints(Colour::BLACK, Stroke::NONE);
        self.put(&[], "q");
        self.put(&[area.width(), 0.0, 0.0, -area.height(), area.left, area.bottom], &format!("cm /I{number} Do Q"));
    }

    fn set_paints(&mut self, fill: Colour, stroke: Stroke) {
        let opacities = [fill, stroke.colour].map(|colour| colour.bytes()[3]);
        for (colour, operator) in [(fill, "rg"), (stroke.colour, "RG")] {
            self.put(&colour.bytes().map(|byte| f64::from(byte) / 255.0)[..3], operator);
        }
        let dashes: String = stroke.dashes().map(|length| format!("{length:.2} ")).collect();
        self.put(&[stroke.width.max(0.0)], &format!("w [{dashes}] 0 d /A{}_{} gs", opacities[0], opacities[1]));
        self.opacities.insert(opacities);
        self.paints = Some((fill, stroke));
    }
}

impl Pen for Page {
    fn paint(&mut self, path: &[Piece], fill: Colour, stroke: Stroke) {
        if !matches!(path, [Piece::Move(_), ..]) {
            return;
        }
        if self.paints != Some((fill, stroke)) {
            self.set_paints(fill, stroke);
        }
        for piece in path {
            match piece {
                Piece::Move(to) => self.put(to, "m"),
                Piece::Line(to) => self.put(to, "l"),
                Piece::Curve(points) => self.put(points.as_flattened(), "c"),
                Piece::Close => self.put(&[], "h"),
            }
        }
        self.put(&[], [["n", "S"], ["f", "B"]][usize::from(fill.is_visible())][usize::from(stroke.is_visible())]);
    }

    fn clip(&mut self, to: Option<Rect>) {
        self.put(&[], "Q q");
        (self.clip, self.paints) = (to, None);
        to.iter().for_each(|rect| self.put(&[rect.left, rect.top, rect.width(), rect.height()], "re W n"));
    }
}
