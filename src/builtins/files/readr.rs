//! `read_csv` and its siblings, with their ways to give column types and a locale.

use encoding_rs::Encoding;

use super::base::{mark, most_rows, quotes, separator};
use super::source::{Source, encoding};
use crate::eval::prelude::*;
use crate::table::{Choice, ColumnType, ColumnTypes, Family, Header, Options, Separator, Trim};

macro_rules! reader {
    ($start:literal, $separator:expr, $decimal:literal) => {
        Builtin::new(
            concat!(
                $start,
                ", col_names = TRUE, col_types, col_select, locale, na = c(\"\", \"NA\"), quote = \"\\\"\", ",
                "comment = \"\", trim_ws, skip, n_max = Inf, guess_max, skip_empty_rows = TRUE, escape_double = TRUE, ",
                "show_col_types, progress)"
            ),
            |cx, call| read(cx, call, $separator, $decimal),
        )
        .quoting("col_select")
    };
}

const fn expected(byte: u8) -> Choice<Separator> {
    Choice::Expected(Separator::Byte(byte))
}

macro_rules! column {
    ($name:literal, $wanted:ident, $doc:literal) => {
        Builtin::new(concat!($name, "()"), |_, _| Ok(Value::object(ColumnType::$wanted))).doc($doc).example(concat!(
            "read_csv(\"x,y\\n1,2\", col_types = cols(x = ",
            $name,
            "()))"
        ))
    };
}

pub static BUILTINS: &[Builtin] = &[
    reader!("read_csv(file", expected(b','), b'.')
        .doc("Read a file or URL of comma-separated values as a tibble. Names stay as they are, numbers are doubles, and an empty cell is NA. Types come from all rows, so `guess_max` changes nothing.")
        .example("read_csv(\"age,survived\\n23,1\\n40,0\")"),
    reader!("read_csv2(file", expected(b';'), b',')
        .doc("As `read_csv()`, for semicolons and decimal commas.")
        .example("read_csv2(\"dose;died\\n1,5;0\")"),
    reader!("read_tsv(file", expected(b'\t'), b'.')
        .doc("As `read_csv()`, for tabs.")
        .example("read_tsv(\"town\\tcases\\nOldby\\t12\")"),
    reader!("read_table(file", Choice::Expected(Separator::Spaces), b'.')
        .also(&["read_table2"])
        .doc("As `read_csv()`, for cells set apart by spaces.")
        .example("read_table(\"age  chd\\n 20    0\")"),
    reader!("read_delim(file, delim", Choice::Detected(Separator::Byte(b',')), b'.')
        .doc("As `read_csv()`, for any separator. Without `delim`, it is worked out from the file.")
        .example("read_delim(\"x|y\\n1|2\", delim = \"|\")"),
    Builtin::new("locale(decimal_mark, grouping_mark, encoding)", locale)
        .doc("Say how a file writes its numbers and text, for `read_csv(locale = )`.")
        .example("read_delim(\"x;y\\n1,5;2\", \";\", locale = locale(decimal_mark = \",\"))"),
    Builtin::new("cols(..., .default)", |cx, call| cols(cx, call, ColumnType::Guess))
        .doc("Give the types of columns, for `read_csv(col_types = )`.")
        .example("read_csv(\"arm,n\\nb,3\", col_types = cols(arm = col_factor(), n = \"i\"))"),
    Builtin::new("cols_only(...)", |cx, call| cols(cx, call, ColumnType::Skip))
        .doc("As `cols()`, but the other columns are left out.")
        .example("read_csv(\"arm,n\\nb,3\", col_types = cols_only(n = col_double()))"),
    column!("col_guess", Guess, "A column whose type comes from its cells."),
    column!("col_skip", Skip, "A column that is left out."),
    column!("col_logical", Logical, "A column of TRUE and FALSE."),
    column!("col_integer", Integer, "A column of whole numbers."),
    column!("col_double", Double, "A column of numbers."),
    column!("col_number", Number, "A column of numbers that may be written as `$1,200` or `45%`."),
    column!("col_character", Text, "A column of text."),
    Builtin::new("col_factor(levels = NULL, ordered = FALSE)", |cx, call| {
        Ok(Value::object(ColumnType::Factor { levels: call.get(cx, "levels")?, ordered: call.get(cx, "ordered")? }))
    })
    .doc("A factor column. Without `levels`, they come in order of first appearance.")
    .example("read_csv(\"arm\\nb\\na\", col_types = cols(arm = col_factor(c(\"a\", \"b\"))))"),
    Builtin::new("col_date(format = \"\")", |cx, call| {
        Ok(Value::object(ColumnType::Date(Some(call.get::<String>(cx, "format")?).filter(|format| !format.is_empty()))))
    })
    .doc("A column of dates, in a format as for `as.Date()`.")
    .example("read_csv(\"day\\n03/07/2021\", col_types = cols(day = col_date(\"%m/%d/%Y\")))"),
];

pub(crate) struct Locale {
    pub decimal: Option<u8>,
    encoding: Option<&'static Encoding>,
}

object!(Locale, ["locale"], "a locale");
object!(ColumnType, ["collector"], "a column type");
object!(ColumnTypes, ["col_spec"], "a list of column types");

shared!(Locale, "what `locale()` gives");

fn locale(cx: &mut Cx, call: &Call) -> Result<Value> {
    let other = |mark: u8| if mark == b'.' { b',' } else { b'.' };
    let decimal = mark(cx, call, "decimal_mark")?.or(mark(cx, call, "grouping_mark")?.map(other));
    Ok(Value::object(Locale { decimal, encoding: encoding(cx, call, "encoding")? }))
}

/// readr's letter for a type, or readxl's word.
fn spelt_type(word: &str) -> Result<ColumnType> {
    Ok(match word {
        "?" | "guess" => ColumnType::Guess,
        "_" | "-" | "skip" => ColumnType::Skip,
        "l" | "logical" => ColumnType::Logical,
        "i" => ColumnType::Integer,
        "d" | "numeric" => ColumnType::Double,
        "n" => ColumnType::Number,
        "c" | "text" => ColumnType::Text,
        "f" => ColumnType::Factor { levels: None, ordered: false },
        "D" | "date" => ColumnType::Date(None),
        _ => {
            return Err(Diagnostic::error("bad-argument", format!("`{word}` is not a column type that lgr has."))
                .help("The letters are c (text), d (number), i (integer), l (logical), f (factor), D (date), n (as in $1,200), ? (guess) and _ (skip)."));
        }
    })
}

fn column_type(value: &Value) -> Result<ColumnType> {
    match (value.downcast::<ColumnType>(), value.as_str()) {
        (Some(wanted), _) => Ok((*wanted).clone()),
        (_, Some(word)) => spelt_type(word),
        _ => Err(Diagnostic::error(
            "wrong-type",
            format!("A column type is needed here, but this is {}.", value.describe()),
        )
        .help("Write it with brackets, as in `col_factor()`.")),
    }
}

fn listed_types(items: &[Value], names: Option<&Texts>, otherwise: ColumnType) -> Result<ColumnTypes> {
    let mut types = ColumnTypes { otherwise, ..ColumnTypes::default() };
    for (at, item) in items.iter().enumerate() {
        match names.map_or("", |names| names.str(at)) {
            "" => types.by_position.push(column_type(item)?),
            ".default" => types.otherwise = column_type(item)?,
            name => types.by_name.push((name.into(), column_type(item)?)),
        }
    }
    Ok(types)
}

fn cols(cx: &mut Cx, call: &Call, otherwise: ColumnType) -> Result<Value> {
    let (items, names) = call.dots(cx)?;
    let otherwise = call.get::<Option<Value>>(cx, ".default")?.map_or(Ok(otherwise), |value| column_type(&value))?;
    Ok(Value::object(listed_types(&items, names.as_ref(), otherwise)?))
}

fn column_types(value: &Value) -> Result<ColumnTypes> {
    match (value.downcast::<ColumnTypes>(), value.as_vector()) {
        (Some(types), _) => Ok((*types).clone()),
        (_, Some(vector)) => match value.as_str().filter(|_| vector.names().is_none()) {
            Some(word) if word.len() > 1 && spelt_type(word).is_ok() => listed_types(&[], None, spelt_type(word)?),
            Some(letters) => {
                let letters: Vec<Value> = letters.chars().map(|letter| letter.to_string().into()).collect();
                listed_types(&letters, None, ColumnType::Guess)
            }
            None => listed_types(&vector.data.values(), vector.names(), ColumnType::Guess),
        },
        _ => listed_types(&[], None, column_type(value)?),
    }
}

/// The options that the readers of tibbles share. Each has only some of these parameters.
pub(super) fn options(cx: &mut Cx, call: &Call, usual: Choice<Separator>, decimal: u8) -> Result<Options> {
    let mut options = Options { separator: usual, decimal: Choice::Expected(decimal), ..Options::new(Family::Readr) };
    if let Some(parameter) = ["delim", "sep"].into_iter().find(|parameter| call.has(parameter)) {
        options.separator = Choice::Given(separator(cx, call, parameter)?);
    }
    let locale: Option<std::rc::Rc<Locale>> = call.get(cx, "locale")?;
    let given = mark(cx, call, "dec")?.or(locale.as_ref().and_then(|locale| locale.decimal));
    options.decimal = given.map_or(options.decimal, Choice::Given);
    options.encoding = encoding(cx, call, "encoding")?.or(locale.and_then(|locale| locale.encoding));
    let header = if call.has("header") { "header" } else { "col_names" };
    match call.get::<Vector>(cx, header)? {
        names if names.type_of() == Type::Text => {
            (options.header, options.names) = (Header::Absent, Some(names.texts()))
        }
        _ if call.get(cx, header)? => {}
        _ => options.header = Header::Absent,
    }
    if let Some(types) = call.get::<Option<Value>>(cx, "col_types")? {
        options.types = column_types(&types).at(call.span_of("col_types"))?;
    }
    if call.get::<Option<bool>>(cx, "trim_ws")? == Some(false) {
        options.trim = Choice::Given(Trim::Never);
    }
    options.missing = call.get::<Texts>(cx, "na")?.strs().map(String::from).collect();
    options.quotes = quotes(cx, call)?;
    options.comment = mark(cx, call, "comment")?;
    options.skip = call.get(cx, "skip")?;
    options.most_rows = most_rows(cx, call, "n_max")?;
    options.keep_empty_rows = call.get::<Option<bool>>(cx, "skip_empty_rows")? == Some(false);
    Ok(options)
}

fn read(cx: &mut Cx, call: &Call, usual: Choice<Separator>, decimal: u8) -> Result<Value> {
    let (source, options) = (Source::of(cx, call, "file")?, options(cx, call, usual, decimal)?);
    let stream = source.open(cx)?;
    let frame = source.table(cx, stream, options)?;
    match call.arg("col_select") {
        Some(picked) => call.builtin(cx, "select", &[Arg::positional(frame), Arg { name: None, ..picked.clone() }]),
        None => Ok(frame.into()),
    }
}
