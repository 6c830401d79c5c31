//! Where pictures go: to the host, or into a file.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::gg;
use super::options::Options;
use crate::eval::prelude::*;
use crate::host::{Output, Picture, Stage};
use crate::plot::Figure;

const SAVING: &str = "png(\"weights.png\", width = 800, height = 600)\nhist(mtcars$wt)\ndev.off()";

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("ggsave(filename, plot, device, path, scale = 1, width = 7, height = 5, units = \"in\", dpi = 300, ...)", ggsave)
        .invisible()
        .doc("Write a ggplot, by default the last one, to a file that ends in `.png`, `.svg` or `.pdf`. The size is in inches unless `units` says otherwise.")
        .example("ggsave(\"weights.png\", ggplot(mtcars, aes(wt, am)) + geom_point(), width = 4, height = 3, dpi = 100)"),
    Builtin::new("png(filename = \"Rplot%03d.png\", width = 480, height = 480, units = \"px\", res = 72, ...)", |cx, call| {
        open(Options::of(cx, call), "filename", Format::Png)
    })
    .invisible()
    .doc("Send the next pictures to a PNG file, until `dev.off()`. Each picture replaces the last, unless the name holds `%d` for its number.")
    .example(SAVING),
    Builtin::new("svg(filename = \"Rplot%03d.svg\", width = 7, height = 7, ...)", |cx, call| {
        open(Options::of(cx, call), "filename", Format::Svg)
    })
    .invisible()
    .doc("Send the next pictures to an SVG file, until `dev.off()`. The size is in inches.")
    .example("svg(\"weights.svg\")\nhist(mtcars$wt)\ndev.off()"),
    Builtin::new("pdf(file = \"Rplots.pdf\", width = 7, height = 7, ...)", |cx, call| {
        open(Options::of(cx, call), "file", Format::Pdf)
    })
    .invisible()
    .doc("Send the next pictures to a PDF file, a page for each, until `dev.off()`. The size is in inches.")
    .example("pdf(\"weights.pdf\")\nhist(mtcars$wt)\ndev.off()"),
    Builtin::new("dev.off()", |cx, _| {
        close(cx).map(|()| Vector::from(1).with_names(Texts::of(["null device"])).into())
    })
    .doc("Finish the file that `png()`, `svg()` or `pdf()` opened, and undo what `par()` has set.")
    .example(SAVING),
    Builtin::new("graphics.off()", |cx, _| close(cx).map(|()| Value::Null))
        .also(&["dev.new", "windows", "quartz", "x11", "X11"])
        .invisible()
        .doc("Start afresh: finish any open file, and undo what `par()` has set. lgr has no windows.")
        .example("graphics.off()"),
];

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Svg,
    Pdf,
}

const FORMATS: [(&str, Format); 3] = [("png", Format::Png), ("svg", Format::Svg), ("pdf", Format::Pdf)];

#[derive(Clone)]
struct File {
    name: String,
    format: Format,
    inches: [f64; 2],
    dpi: f64,
    pages: Vec<Rc<Figure>>,
    /// A PDF grows with every page, so it is only written when a statement ends.
    is_stale: bool,
}

/// The file that pictures go to in place of the host.
#[derive(Default)]
struct Device(Option<File>);

impl File {
    fn of(options: &mut Options, name: String, format: Format, dpi: f64) -> Result<Self> {
        let per_inch = options.choice("units", &[("in", 1.0), ("cm", 2.54), ("mm", 25.4), ("px", dpi)])?.unwrap_or(1.0);
        let times = options.positive("scale")?.unwrap_or(1.0);
        let usual_height = if options.call.name == "ggsave" { 5.0 } else { 7.0 };
        let mut side = |name, usual: f64| -> Result<f64> {
            let given = options
                .get::<f64>(name)?
                .filter(|size| !size.is_nan() && (options.has(name) || options.call.name == "png"));
            Ok(times * given.map_or(usual, |size| size / per_inch))
        };
        let inches = [side("width", 7.0)?, side("height", usual_height)?];
        Figure::check_size(inches)?;
        Ok(Self { name, format, inches, dpi, pages: Vec::new(), is_stale: false })
    }

    /// With the picture's number in place of `%d` or `%03d`.
    fn path(&self) -> PathBuf {
        let numbered = self.name.split_once('%').and_then(|(before, rest)| {
            let (digits, after) = rest.split_once('d')?;
            let width: usize = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
            Some(format!("{before}{:0width$}{after}", self.pages.len()))
        });
        numbered.unwrap_or_else(|| self.name.clone()).into()
    }

    fn write(&self, cx: &mut Cx) -> Result<()> {
        let ([width, height], Some(last)) = (self.inches, self.pages.last()) else { return Ok(()) };
        let bytes = match self.format {
            Format::Png => last.png(width, height, self.dpi)?,
            Format::Svg => last.svg(width, height)?.into_bytes(),
            Format::Pdf => Figure::pdf(&self.pages, width, height)?,
        };
        cx.host.write(&self.path(), &bytes)
    }
}

/// Shows a picture, or puts it in the open file.
pub fn show(cx: &mut Cx, figure: Figure, stage: Stage) -> Result<()> {
    let Some(file) = &mut cx.state::<Device>().0 else {
        // Counted as output, so that a loop cannot fill a disk from the sandbox.
        cx.count_output(if stage == Stage::Changed { 0 } else { 20_000 })?;
        // At a terminal, notes that came after the picture would scroll it out of sight.
        if cx.host.width().is_some() {
            cx.flush_diagnostics();
        }
        cx.host.emit(Output::Plot(Rc::new(figure), stage));
        return Ok(());
    };
    if stage == Stage::Changed {
        file.pages.pop();
    }
    file.pages.push(Rc::new(figure));
    file.is_stale = file.format == Format::Pdf;
    if file.is_stale { Ok(()) } else { file.clone().write(cx) }
}

/// Shows what the statement has drawn with base graphics, and brings an open file up to date.
pub fn end_statement(cx: &mut Cx) -> Result<()> {
    super::base::page::show_changes(cx)?;
    let file =
        cx.state::<Device>().0.as_mut().and_then(|file| std::mem::take(&mut file.is_stale).then(|| file.clone()));
    file.map_or(Ok(()), |file| file.write(cx))
}

fn close(cx: &mut Cx) -> Result<()> {
    let written = end_statement(cx);
    super::base::page::reset(cx);
    cx.state::<Device>().0 = None;
    written
}

fn open(mut options: Options, parameter: &'static str, format: Format) -> Result<Value> {
    let (name, dpi) = (options.need(parameter)?, options.get::<f64>("res")?.filter(|dpi| *dpi > 0.0).unwrap_or(72.0));
    let file = File::of(&mut options, name, format, dpi)?;
    options.skip(&["type", "paper", "onefile"]);
    let cx = options.finish()?;
    close(cx)?;
    cx.state::<Device>().0 = Some(file);
    Ok(Value::Null)
}

fn ggsave(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    let name: String = options
        .need("filename")
        .map_err(|error| error.help("The file's name comes first: `ggsave(\"plot.png\", my_plot)`."))?;
    let ending = Path::new(&name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let by_name = FORMATS.iter().find(|(known, _)| *known == ending).map(|(_, format)| *format);
    let format = options.choice("device", &FORMATS)?.or(by_name).ok_or_else(|| {
        let fixed = Path::new(&name).with_extension("png");
        options
            .invalid("filename", "lgr writes pictures as `.png`, `.svg` or `.pdf`.")
            .help(format!("Name the file {fixed:?}."))
    })?;
    let name = Path::new(&options.or("path", String::new())?).join(name).to_string_lossy().into_owned();
    let dpi = match options.value("dpi")? {
        Some(word) if word.as_str().is_some() => {
            options.choice("dpi", &[("screen", 72.0), ("print", 300.0), ("retina", 320.0)])?
        }
        _ => options.positive("dpi")?,
    };
    let mut file = File::of(&mut options, name, format, dpi.unwrap_or(300.0))?;
    let plot = options.get::<Value>("plot")?.or_else(|| gg::last(options.cx)).ok_or_else(|| {
        Diagnostic::error("no-plot", "There is no ggplot to save yet.")
            .help("Make one first. To save base graphics, draw them between `png(\"plot.png\")` and `dev.off()`.")
    })?;
    let cx = options.finish()?;
    file.pages.push(Rc::new(gg::figure(cx, &plot).at(call.span_of("plot"))?));
    file.write(cx)?;
    Ok(file.name.into())
}
