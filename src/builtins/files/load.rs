//! `load`, which reads any kind of data file; workbooks; and R's own files.

use super::connection::Destination;
use super::source::Source;
use super::{readr, tables};
use crate::diagnostic::{closest, list_some};
use crate::eval::prelude::*;
use crate::syntax::Name;
use crate::table::excel::{Archive, Cells, Sheet};
use crate::table::{Choice, Format, Options, Separator, Stream, serialized};
use crate::value::RowNames;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("load(source, sheet, range, sep, dec, header, col_names = TRUE, col_types, na = c(\"\", \"NA\"), skip, n_max, quote, comment, skip_empty_rows, encoding, locale, delim, file, verbose = FALSE)", load)
        .own_visibility()
        .doc("Read a table as a tibble: a built-in one by name, or a file or URL of delimited text, Excel or `.rds`. The kind of file and its separator are worked out from its contents. An `.RData` file puts its objects among your variables, as in R.")
        .example("donner <- load(\"Donner\")\ndonner"),
    Builtin::new("read_excel(path, sheet, range, col_names = TRUE, col_types, na = \"\", trim_ws = TRUE, skip, n_max, guess_max)", read_excel)
        .also(&["read_xlsx", "read_xls"])
        .doc("Read one sheet of a workbook as a tibble. `sheet` is a name or a number, and `range` a block of cells such as \"B3:D87\".")
        .example("if (file.exists(\"survey.xlsx\")) read_excel(\"survey.xlsx\", sheet = 2)"),
    Builtin::new("excel_sheets(path)", |cx, call| {
        let stream = Source::of(cx, call, "path")?.open(cx)?;
        Ok(Texts::of(workbook(cx, stream).and_then(|book| book.sheet_names()).at(call.span_of("path"))?).into())
    })
    .doc("The names of a workbook's sheets.")
    .example("if (file.exists(\"survey.xlsx\")) excel_sheets(\"survey.xlsx\")"),
    Builtin::new("readRDS(file)", |cx, call| {
        let source = Source::of(cx, call, "file")?;
        let loaded = serialized::read_rds(source.open(cx)?, cx);
        source.accept(cx, loaded)
    })
    .also(&["read_rds"])
    .doc("Read the one object of an `.rds` file. It must be data: nothing in the file is run.")
    .example("saveRDS(1:3, \"three.rds\")\nreadRDS(\"three.rds\")"),
    Builtin::new("saveRDS(object, file)", |cx, call| {
        let bytes = serialized::write_rds(&call.get(cx, "object")?).at(call.span_of("object"))?;
        Destination::of(cx, call, "file")?.write_bytes(cx, &bytes).map(|()| Value::Null)
    })
    .also(&["write_rds"])
    .invisible()
    .doc("Save one table, vector or list with its types and levels, in a file that R reads too.")
    .example("saveRDS(factor(c(\"b\", \"a\")), \"arms.rds\")"),
    Builtin::new("save(..., list, file)", save)
        .unnamed_dots()
        .invisible()
        .doc("Save variables that hold data, under their names, in an `.RData` file.")
        .example("x <- 1:3\nsave(x, file = \"work.RData\")\nload(\"work.RData\")"),
];

fn as_tibble(value: Value) -> Value {
    let tibble = |frame: Frame| Frame { rows: RowNames::Automatic(frame.nrow()), flavor: Flavor::Tibble, ..frame };
    value.as_frame().map_or(value, |frame| tibble(frame).into())
}

fn load(cx: &mut Cx, call: &Call) -> Result<Value> {
    let parameter = if call.has("file") { "file" } else { "source" };
    let source = Source::of(cx, call, parameter).map_err(|error| match call.code(parameter) {
        name if tables::find(cx, &name).is_some() => error.help(format!("Put its name in quotes: `load(\"{name}\")`.")),
        _ => error,
    })?;
    let name = call.get::<Value>(cx, parameter)?.as_str().unwrap_or_default().to_owned();
    let options = readr::options(cx, call, Choice::Expected(Separator::Byte(b',')), b'.')?;
    let value = match tables::find(cx, &name) {
        Some(dataset) => refuse_options(call, parameter, "a built-in table").and_then(|()| dataset.load())?,
        None => {
            let near =
                closest(&name, tables::names()).map(|near| format!("Did you mean the built-in table \"{near}\"?"));
            let stream = source.open(cx).map_err(|error| error.maybe_help(near))?;
            match stream.format() {
                Format::RData => return bind_objects(cx, call, &source, stream),
                Format::Rds => {
                    refuse_options(call, parameter, "an .rds file")?;
                    let loaded = serialized::read_rds(stream, cx);
                    source.accept(cx, loaded)?
                }
                Format::Workbook => sheet(cx, call, &source, stream, &options)?.into(),
                Format::Text | Format::WebPage => {
                    if let Some(parameter) = ["sheet", "range"].into_iter().find(|parameter| call.has(parameter)) {
                        return Err(
                            call.invalid(parameter, format!("`{parameter}` is for workbooks, but this file is text."))
                        );
                    }
                    source.table(cx, stream, options)?.into()
                }
            }
        }
    };
    cx.visible = true;
    Ok(as_tibble(value))
}

/// Tables that carry their own types take no advice on how to read them.
fn refuse_options(call: &Call, source: &str, what: &str) -> Result<()> {
    let mut parameters = call.signature.parameters.iter().map(|parameter| parameter.name.as_str());
    match parameters.find(|name| ![source, "verbose"].contains(name) && call.has(name)) {
        Some(name) => Err(call.invalid(name, format!("`{name}` has no meaning for {what}.")).help("Leave it out.")),
        None => Ok(()),
    }
}

fn bind_objects(cx: &mut Cx, call: &Call, source: &Source, stream: Stream) -> Result<Value> {
    refuse_options(call, if call.has("file") { "file" } else { "source" }, "an .RData file")?;
    let loaded = serialized::read_rdata(stream, cx);
    let objects = source.accept(cx, loaded)?;
    let names = Texts::of(objects.iter().map(|(name, _)| name));
    if call.get(cx, "verbose")? {
        cx.write(&names.strs().fold("Loading objects:\n".into(), |text, name| format!("{text}  {name}\n")))?;
    }
    cx.advise(
        Diagnostic::note("file-layout", format!("This loaded {}.", list_some(names.strs(), 8)))
            .help("An .RData file makes variables under the names that they were saved with. Use them by those names."),
    );
    objects.into_iter().for_each(|(name, value)| call.env.set(Name::new(&name), value));
    cx.visible = false;
    Ok(names.into())
}

fn workbook(cx: &mut Cx, stream: Stream) -> Result<Archive> {
    match stream.format() {
        Format::Workbook => Archive::open(stream, cx),
        Format::WebPage => Err(crate::table::delimited::web_page(&stream.name)),
        _ => Err(Diagnostic::error("not-a-table", format!("`{}` is not an Excel workbook.", stream.name))
            .help("Read it with `load()`, which works out the kind of file.")),
    }
}

fn sheet(cx: &mut Cx, call: &Call, source: &Source, stream: Stream, options: &Options) -> Result<Frame> {
    let mut sheet = match call.get::<Option<Value>>(cx, "sheet")? {
        None => Sheet::First,
        Some(ref name) if let Some(name) = name.as_str() => Sheet::Named(name.into()),
        Some(_) => Sheet::Number(call.get(cx, "sheet")?),
    };
    let mut cells = None;
    if let Some(range) = call.get::<Option<String>>(cx, "range")? {
        let (name, block) = range.rsplit_once('!').unwrap_or(("", &range));
        if !name.is_empty() {
            sheet = Sheet::Named(name.trim_matches('\'').into());
        }
        let invalid = || call.invalid("range", "`range` gives two corners of a block of cells, as in \"B3:D87\".");
        cells = Some(Cells::parse(block).ok_or_else(invalid)?);
    }
    let loaded = workbook(cx, stream).and_then(|book| book.read(&sheet, cells, options, cx));
    let blame = |error: Diagnostic| if error.code == "bad-argument" { error.at(call.span_of("sheet")) } else { error };
    source.accept(cx, loaded.map_err(blame))
}

fn read_excel(cx: &mut Cx, call: &Call) -> Result<Value> {
    let source = Source::of(cx, call, "path")?;
    let mut options = readr::options(cx, call, Choice::Detected(Separator::Byte(b',')), b'.')?;
    options.missing.push(String::new());
    options.missing.dedup();
    let stream = source.open(cx)?;
    Ok(sheet(cx, call, &source, stream, &options)?.into())
}

fn save(cx: &mut Cx, call: &Call) -> Result<Value> {
    if !call.has("file") {
        return Err(call.missing("file").help("Name the argument, as in `save(x, file = \"work.RData\")`."));
    }
    let mut names: Vec<(String, Span)> = Vec::new();
    for arg in call.quoted("...") {
        let bare = arg.promise.expr().and_then(|expr| expr.as_name()).map(|name| name.to_string());
        names.push((bare.map_or_else(|| call.convert(cx, arg), Ok)?, arg.span()));
    }
    let listed: Texts = call.get::<Option<_>>(cx, "list")?.unwrap_or_default();
    names.extend(listed.strs().map(|name| (name.into(), call.span_of("list"))));
    let mut objects = Vec::new();
    for (name, span) in &names {
        let variable = Name::new(name);
        let value = cx.lookup(variable, call.env)?.ok_or_else(|| cx.unknown_name(variable, *span, call.env))?;
        value.require_room().at(*span)?;
        objects.push((name.as_str(), value));
    }
    let bytes = serialized::write_rdata(&objects)?;
    Destination::of(cx, call, "file")?.write_bytes(cx, &bytes).map(|()| Value::Null)
}
