//! `read.csv` and its siblings, and `fread`.

use super::source::{Source, encoding};
use crate::eval::prelude::*;
use crate::table::{Choice, ColumnType, ColumnTypes, Family, Header, Options, Separator, Trim, delimited};
use crate::value::RowNames;

/// The readers differ only in their defaults.
macro_rules! reader {
    ($name:literal, $defaults:literal, $comment:literal) => {
        Builtin::new(
            concat!(
                $name,
                "(file, ",
                $defaults,
                ", fill = FALSE, comment.char = \"",
                $comment,
                "\", row.names, col.names, ",
                "as.is, na.strings = \"NA\", colClasses, nrows, skip, check.names = TRUE, strip.white, ",
                "blank.lines.skip = TRUE, stringsAsFactors = FALSE, fileEncoding, encoding, text)"
            ),
            read_table,
        )
    };
}

pub static BUILTINS: &[Builtin] = &[
    reader!("read.csv", r#"header = TRUE, sep = ",", quote = "\"", dec = ".""#, "")
        .doc("Read a file or URL of comma-separated values as a data frame. Names are made syntactic, and whole numbers are integers.")
        .example("read.csv(text = \"age,survived\\n23,1\\n40,0\")"),
    reader!("read.csv2", r#"header = TRUE, sep = ";", quote = "\"", dec = ",""#, "")
        .doc("As `read.csv()`, for semicolons and decimal commas.")
        .example("read.csv2(text = \"dose;died\\n1,5;0\")"),
    reader!("read.delim", r#"header = TRUE, sep = "\t", quote = "\"", dec = ".""#, "")
        .doc("As `read.csv()`, for tabs.")
        .example("read.delim(text = \"town\\tcases\\nOldby\\t12\")"),
    reader!("read.delim2", r#"header = TRUE, sep = "\t", quote = "\"", dec = ",""#, "")
        .doc("As `read.csv()`, for tabs and decimal commas.")
        .example("read.delim2(text = \"dose\\tdied\\n1,5\\t0\")"),
    reader!("read.table", r#"header, sep = "", quote = "\"'", dec = ".""#, "#")
        .doc("Read a table whose cells are set apart by spaces. Give `header = TRUE` if the first line holds the names.")
        .example("read.table(text = \"dose died\\n1 3\\n4 9\", header = TRUE)"),
    Builtin::new("fread(input, file, text, sep, dec, quote, nrows, header, na.strings, stringsAsFactors = FALSE, skip, select, drop, colClasses, col.names, check.names = FALSE, encoding, fill, data.table)", fread)
        .doc("Read delimited text as data.table's reader does, but into a plain data frame.")
        .example("fread(\"age,survived\\n23,1\\n40,0\")"),
];

/// An argument that is one ASCII character, or `""` for none.
pub(super) fn mark(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Option<u8>> {
    let given = call.get::<Option<String>>(cx, parameter)?.unwrap_or_default();
    match given.as_bytes() {
        [] => Ok(None),
        [only] if !matches!(only, b'\n' | b'\r') => Ok(Some(*only)),
        _ => {
            let is_tab = matches!(given.as_str(), "/t" | "\\t" | "tab");
            let error = call.invalid(parameter, format!("`{parameter}` must be a single plain character."));
            Err(error.help(if is_tab { "A tab is written \"\\t\"." } else { "For example \",\", \";\" or \"\\t\"." }))
        }
    }
}

pub(super) fn separator(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Separator> {
    Ok(mark(cx, call, parameter)?.map_or(Separator::Spaces, Separator::Byte))
}

pub(super) fn quotes(cx: &mut Cx, call: &Call) -> Result<Vec<u8>> {
    let given = call.get::<Option<String>>(cx, "quote")?.unwrap_or_else(|| "\"".into());
    match given.bytes().all(|byte| byte.is_ascii_punctuation()) {
        true => Ok(given.into_bytes()),
        false => Err(call.invalid("quote", "`quote` lists the marks that enclose a cell, such as \"\\\"'\".")),
    }
}

/// A count of rows, where a negative one means all.
pub(super) fn most_rows(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Option<usize>> {
    Ok(call
        .get::<Option<f64>>(cx, parameter)?
        .filter(|rows| *rows >= 0.0 && rows.is_finite())
        .map(|rows| rows as usize))
}

fn classes(cx: &mut Cx, call: &Call) -> Result<ColumnTypes> {
    let Some(given) = call.get::<Option<Vector>>(cx, "colClasses")? else { return Ok(ColumnTypes::default()) };
    let mut types = ColumnTypes::default();
    for (at, class) in given.texts().iter().enumerate() {
        let wanted = match class {
            None => ColumnType::Guess,
            Some("NULL") => ColumnType::Skip,
            Some("logical") => ColumnType::Logical,
            Some("integer") => ColumnType::Integer,
            Some("numeric" | "double") => ColumnType::Double,
            Some("character") => ColumnType::Text,
            Some("factor") => ColumnType::Factor { levels: None, ordered: false },
            Some("Date") => ColumnType::Date(None),
            Some(other) => {
                let help = "The classes are \"logical\", \"integer\", \"numeric\", \"character\", \"factor\", \"Date\" and \"NULL\".";
                return Err(call.invalid("colClasses", format!("A column can't be read as `{other}`.")).help(help));
            }
        };
        match given.names() {
            Some(names) => types.by_name.push((names.str(at).into(), wanted)),
            None => types.by_position.push(wanted),
        }
    }
    Ok(types)
}

/// Reads with the arguments that `read.table` and `fread` share.
fn read(cx: &mut Cx, call: &Call, source: &Source, mut options: Options) -> Result<Frame> {
    if call.has("sep") && call.get::<String>(cx, "sep")? != "auto" {
        options.separator = Choice::Given(separator(cx, call, "sep")?);
    }
    if let Some(decimal) = mark(cx, call, "dec")? {
        options.decimal = if call.has("dec") { Choice::Given(decimal) } else { Choice::Expected(decimal) };
    }
    if let Some(has_header) = call.get::<Option<bool>>(cx, "header")? {
        options.header = if has_header { Header::Present } else { Header::Absent };
    }
    if let Some(strips) = call.get::<Option<bool>>(cx, "strip.white")? {
        options.trim = Choice::Given(if strips { Trim::Unquoted } else { Trim::Never });
    }
    if let Some(missing) = call.get::<Option<Texts>>(cx, "na.strings")? {
        options.missing = missing.strs().map(String::from).collect();
    }
    options.quotes = quotes(cx, call)?;
    options.comment = mark(cx, call, "comment.char")?;
    options.names = call.get(cx, "col.names")?;
    options.syntactic_names = call.get(cx, "check.names")?;
    options.skip = call.get(cx, "skip")?;
    options.most_rows = most_rows(cx, call, "nrows")?;
    options.fill = call.get::<Option<bool>>(cx, "fill")? == Some(true);
    options.keep_empty_rows = call.get::<Option<bool>>(cx, "blank.lines.skip")? == Some(false);
    let as_is: Option<bool> = call.get(cx, "as.is")?;
    options.text_as_factors = as_is.map_or(call.get(cx, "stringsAsFactors")?, |as_is| !as_is);
    options.types = classes(cx, call)?;
    options.encoding = encoding(cx, call, "fileEncoding")?.or(encoding(cx, call, "encoding")?);
    let stream = source.open(cx)?;
    source.table(cx, stream, options)
}

fn source(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Source> {
    if call.has("text") && !call.has(parameter) {
        Source::inline(cx, call, "text")
    } else {
        Source::of(cx, call, parameter)
    }
}

fn read_table(cx: &mut Cx, call: &Call) -> Result<Value> {
    let source = source(cx, call, "file")?;
    let separator = Choice::Expected(separator(cx, call, "sep")?);
    let frame = read(cx, call, &source, Options { separator, header: Header::IfShort, ..Options::new(Family::Base) })?;
    let Some(given) = call.get::<Option<Vector>>(cx, "row.names")? else { return Ok(frame.into()) };
    if given.len() != 1 {
        let mut labelled = frame.clone();
        if given.len() != frame.nrow() {
            return Err(call.invalid("row.names", "`row.names` must name one column, or give a name for each row."));
        }
        labelled.set("\0", given);
        return Ok(delimited::with_row_names(&labelled, frame.ncol()).at(call.span_of("row.names"))?.into());
    }
    // A header that is one cell short has already given the first column that part.
    if matches!(frame.rows, RowNames::Labels(_)) && given.doubles()[0] == 1.0 {
        return Ok(frame.into());
    }
    let named = positions(&frame, &given).and_then(|column| delimited::with_row_names(&frame, column[0]));
    Ok(named.at(call.span_of("row.names"))?.into())
}

/// The columns that names or numbers pick.
fn positions(frame: &Frame, picked: &Vector) -> Result<Vec<usize>> {
    if !picked.is_numeric() {
        return picked.texts().strs().map(|name| frame.find(name)).collect();
    }
    let position = |number: &f64| {
        (*number as usize).checked_sub(1).filter(|at| *at < frame.ncol()).ok_or_else(|| {
            Diagnostic::error("unknown-column", format!("There is no column {number}: the file has {}.", frame.ncol()))
        })
    };
    picked.doubles().iter().map(position).collect()
}

fn fread(cx: &mut Cx, call: &Call) -> Result<Value> {
    let source = source(cx, call, if call.has("file") { "file" } else { "input" })?;
    let separator = Choice::Detected(Separator::Byte(b','));
    let mut frame =
        read(cx, call, &source, Options { separator, header: Header::IfText, ..Options::new(Family::Fread) })?;
    if let Some(kept) = call.get::<Option<Vector>>(cx, "select")? {
        frame = frame.select(&positions(&frame, &kept).at(call.span_of("select"))?);
    }
    if let Some(dropped) = call.get::<Option<Vector>>(cx, "drop")? {
        let dropped = positions(&frame, &dropped).at(call.span_of("drop"))?;
        frame = frame.select(&(0..frame.ncol()).filter(|at| !dropped.contains(at)).collect::<Vec<_>>());
    }
    Ok(frame.into())
}
