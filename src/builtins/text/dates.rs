//! Days of the calendar, in base R's spelling and lubridate's.

use jiff::civil::Date;
use jiff::fmt::strtime;

use super::recycled_length;
use crate::diagnostic::{count, list_some};
use crate::eval::prelude::*;
use crate::format::{Style, format_number, print_plain};
use crate::value::date::{from_days, parse, to_days};

macro_rules! part {
    ($name:literal, $doc:literal, $part:expr) => {
        Builtin::new(concat!($name, "(x)"), |cx, call| {
            Ok(each_date(cx, call)?.map(|day| day.map_or(NA_REAL, |day| $part(day).into())).collect::<Vector>().into())
        })
        .doc($doc)
        .example(concat!($name, "(as.Date(\"2024-02-28\"))"))
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("as.Date(x, format, tryFormats = c(\"%Y-%m-%d\", \"%Y/%m/%d\"), origin)", as_date)
        .also(&["as_date"])
        .doc("Text as dates. Unless the year comes first, give a `format`: `%d` is the day, `%m` the month, `%b` its name, `%Y` the year and `%y` its last two digits.")
        .example("as.Date(\"03/07/2021\", format = \"%m/%d/%Y\")"),
    Builtin::new("format.Date(x, format = \"%Y-%m-%d\")", |cx, call| {
        let format: String = call.get(cx, "format")?;
        spelt(cx, call, &format)
    })
    .also(&["strftime"])
    .doc("Dates as text, in a format as for `as.Date()`. `%A` is the weekday and `%B` the month's whole name.")
    .example("format(as.Date(\"2021-03-07\"), \"%d %B %Y\")"),
    Builtin::new("Sys.Date()", |cx, _| {
        let now = cx.host.unix_time().ok_or_else(|| Diagnostic::error("not-allowed", "This session has no clock."))?;
        Ok(dates((now / 86_400.0).floor()))
    })
    .also(&["today"])
    .doc("Today's date in universal time.")
    .example("Sys.Date() > as.Date(\"2000-01-01\")"),
    Builtin::new("difftime(time1, time2, units = \"days\")", difftime)
        .doc("The time from the second date to the first.")
        .example("as.numeric(difftime(as.Date(\"2024-03-01\"), as.Date(\"2024-01-05\"), units = \"weeks\"))"),
    Builtin::new("print.span(x)", print_span)
        .invisible()
        .doc("Print what `difftime()` gave.")
        .example("difftime(\"2024-03-01\", \"2024-01-05\", units = \"weeks\")"),
    Builtin::new("weekdays(x, abbreviate = FALSE)", |cx, call| named_part(cx, call, "%A", "%a"))
        .doc("The name of each date's weekday.")
        .example("weekdays(as.Date(\"2024-02-28\"))"),
    Builtin::new("months(x, abbreviate = FALSE)", |cx, call| named_part(cx, call, "%B", "%b"))
        .doc("The name of each date's month.")
        .example("months(as.Date(\"2024-02-28\"))"),
    Builtin::new("ymd(x)", |cx, call| in_order(cx, call, ["%Y", "%m", "%d"]))
        .doc("Dates from text that has the year, month and day in that order.")
        .example("ymd(\"2024/2/28\")"),
    Builtin::new("mdy(x)", |cx, call| in_order(cx, call, ["%m", "%d", "%Y"]))
        .doc("Dates from text that has the month, day and year in that order.")
        .example("mdy(\"March 7, 2021\")"),
    Builtin::new("dmy(x)", |cx, call| in_order(cx, call, ["%d", "%m", "%Y"]))
        .doc("Dates from text that has the day, month and year in that order.")
        .example("dmy(\"7.3.21\")"),
    Builtin::new("make_date(year = 1970, month = 1, day = 1)", make_date)
        .doc("Dates from their parts.")
        .example("make_date(2024, 1:3, 15)"),
    part!("year", "The year of each date.", Date::year),
    part!("quarter", "The quarter of each date, from 1 to 4.", |day: Date| (day.month() + 2) / 3),
    part!("day", "The day of the month of each date.", Date::day).also(&["mday"]),
    part!("yday", "The day of the year of each date.", Date::day_of_year),
    Builtin::new("month(x, label = FALSE, abbr = TRUE)", |cx, call| {
        cyclic(cx, call, Date::month, (1..=12).map(|month| jiff::civil::date(2023, month, 1)), ["%B", "%b"])
    })
    .doc("The month of each date, as a number or an ordered factor.")
    .example("month(as.Date(\"2024-02-28\"), label = TRUE)"),
    Builtin::new("wday(x, label = FALSE, abbr = TRUE)", |cx, call| {
        let from_sunday = (1..=7).map(|day| jiff::civil::date(2023, 1, day));
        cyclic(cx, call, |day| day.weekday().to_sunday_one_offset(), from_sunday, ["%A", "%a"])
    })
    .doc("The weekday of each date, from Sunday as 1, or as an ordered factor.")
    .example("wday(as.Date(\"2024-02-28\"), label = TRUE)"),
    Builtin::new("days(x = 1)", |cx, call| {
        Ok(Vector::from(call.get::<Buffer<f64>>(cx, "x")?).with_kind(Kind::Days).into())
    })
    .doc("A number of days, to add to a date.")
    .example("as.Date(\"2024-02-28\") + days(2)"),
];

fn dates(days: impl Into<Vector>) -> Value {
    days.into().with_kind(Kind::Date).into()
}

/// Text with the year first, as every function takes it without being told.
fn usual(text: &str) -> Option<Date> {
    parse(text, "%Y-%m-%d").or_else(|| parse(text, "%Y/%m/%d")).filter(|day| day.year() >= 1000)
}

fn unclear(call: &Call, parameter: &str, text: &str) -> Diagnostic {
    let mark = text.chars().find(|c| "/-.".contains(*c)).unwrap_or('/');
    let year = if text.rsplit(mark).next().is_some_and(|last| last.len() == 2) { "%y" } else { "%Y" };
    let code = call.code(parameter);
    let error =
        Diagnostic::error("bad-date", format!("I can't tell which date `{text}` is.")).at(call.span_of(parameter));
    if text.contains(char::is_alphabetic) {
        return error.help(
            "Say how it is written, where `%B` is a month's name: `format = \"%B %d, %Y\"` reads \"April 16, 1846\".",
        );
    }
    error.help(format!("Say how it is written: `as.Date({code}, format = \"%m{mark}%d{mark}{year}\")` has the month first, and \"%d{mark}%m{mark}{year}\" the day."))
}

/// An argument as days since 1970.
fn days(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Buffer<f64>> {
    let given: Vector = call.get(cx, parameter)?;
    if *given.kind() == Kind::Date {
        return Ok(given.doubles());
    }
    if given.type_of() != Type::Text && !given.is_factor() && !(0..given.len()).all(|at| given.data.is_na(at)) {
        return Err(call.wrong_type(parameter, "dates", &given.into()).help("Make dates with `as.Date()`."));
    }
    let texts = given.texts();
    let days = texts.map_to(NA_REAL, |text| usual(text).map_or(NA_REAL, to_days));
    match texts.iter().zip(days.iter()).find_map(|(text, day)| text.filter(|text| day.is_nan() && !text.is_empty())) {
        Some(text) => Err(unclear(call, parameter, text)),
        None => Ok(days),
    }
}

fn each_date(cx: &mut Cx, call: &Call) -> Result<impl Iterator<Item = Option<Date>> + use<>> {
    Ok(days(cx, call, "x")?.into_vec().into_iter().map(from_days))
}

/// Converts text, and gives a warning that names what could not be.
fn converted(texts: &Texts, how: &str, convert: impl Fn(&str) -> Option<Date>) -> (Buffer<f64>, Option<Diagnostic>) {
    let days = texts.map_to(NA_REAL, |text| convert(text).map_or(NA_REAL, to_days));
    let lost = Texts::of(
        texts
            .iter()
            .zip(days.iter())
            .filter_map(|(text, day)| text.filter(|text| day.is_nan() && !text.trim().is_empty())),
    );
    let warning = (!lost.is_empty()).then(|| {
        let message = format!(
            "{} could not be read as {how}, and became NA: {}.",
            count(lost.len(), "value"),
            list_some(lost.pool().iter(), 3)
        );
        Diagnostic::warning("bad-date", message)
            .help("Check the order of the day, month and year, and the marks between them.")
    });
    (days, warning)
}

fn as_date(cx: &mut Cx, call: &Call) -> Result<Value> {
    let given: Vector = call.get(cx, "x")?;
    if *given.kind() == Kind::Date {
        return Ok(given.into());
    }
    if given.is_number_like() {
        // For numbers, R's second argument is the origin.
        let origin = ["origin", "format"].into_iter().find(|parameter| call.has(parameter));
        let start =
            origin.map(|origin| days(cx, call, origin)).transpose()?.map_or(0.0, |days| days.at(0).unwrap_or(NA_REAL));
        return Ok(dates(Vector::from(given.doubles().map(|days| days + start)).with_shape_of(&given)));
    }
    let texts: Texts = call.get(cx, "x")?;
    let format = match (call.get::<Option<String>>(cx, "format")?, texts.iter().flatten().find(|text| !text.is_empty()))
    {
        (Some(format), _) => format,
        (None, None) => String::new(),
        (None, Some(first)) => {
            let tried: Texts = call.get(cx, "tryFormats")?;
            let fits = |format: &&str| parse(first, format).is_some_and(|day| day.year() >= 1000);
            tried.strs().find(fits).ok_or_else(|| unclear(call, "x", first))?.into()
        }
    };
    let (days, lost) = converted(&texts, &format!("`{format}`"), |text| parse(text, &format));
    let early = days.iter().position(|days| from_days(*days).is_some_and(|day| day.year() < 100)).map(|at| {
        Diagnostic::warning("bad-date", format!("`{}` was read as a date before the year 100.", texts.str(at)))
            .help("`%Y` is a year of four digits, and `%y` one of two.")
    });
    lost.into_iter().chain(early).for_each(|warning| cx.advise(warning.at(call.span_of("x"))));
    Ok(dates(Vector::from(days).with_shape_of(&given)))
}

/// Reads three fields in a given order, whatever stands between them.
fn from_fields(text: &str, order: [&str; 3]) -> Option<Date> {
    let mut fields: Vec<&str> = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let is_number = rest[start..].starts_with(|c: char| c.is_ascii_digit());
        let length = rest[start..].find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit() != is_number);
        let field;
        (field, rest) = rest[start..].split_at(length.unwrap_or(rest.len() - start));
        fields.extend(Some(field).filter(|field| !["st", "nd", "rd", "th", "of"].contains(field)));
    }
    if let [digits] = fields[..] {
        let year = if digits.len() == 6 { "%y" } else { "%Y" };
        return parse(digits, &order.concat().replace("%Y", year)).filter(|_| matches!(digits.len(), 6 | 8));
    }
    let format = fields.iter().zip(order).map(|(field, code)| match code {
        "%Y" if field.len() == 2 => "%y",
        "%m" if field.starts_with(char::is_alphabetic) => "%B",
        other => other,
    });
    let day = parse(&format!("{};", fields.join(" ")), &format!("{};", format.collect::<Vec<_>>().join(" ")));
    day.filter(|day| day.year() >= 100)
}

fn in_order(cx: &mut Cx, call: &Call, order: [&str; 3]) -> Result<Value> {
    let (days, lost) = converted(&call.get(cx, "x")?, &format!("`{}`", call.name), |text| from_fields(text, order));
    lost.into_iter().try_for_each(|warning| cx.warn(warning.at(call.span_of("x"))))?;
    Ok(dates(days))
}

fn make_date(cx: &mut Cx, call: &Call) -> Result<Value> {
    let parts: [Buffer<f64>; 3] = [call.get(cx, "year")?, call.get(cx, "month")?, call.get(cx, "day")?];
    let day = |at: usize| {
        let [year, month, day] = parts.each_ref().map(|part| part[at % part.len()]);
        Date::new(year as i16, month as i8, day as i8).ok().filter(|_| !year.is_nan()).map_or(NA_REAL, to_days)
    };
    Ok(dates((0..recycled_length(parts.each_ref().map(Buffer::len))).map(day).collect::<Vector>()))
}

fn spelt(cx: &mut Cx, call: &Call, format: &str) -> Result<Value> {
    let spell = |day: Date| strtime::format(format, day.at(0, 0, 0, 0)).ok();
    if spell(Date::ZERO).is_none() {
        let error = Diagnostic::error("bad-format", format!("`{format}` is not a format for dates."))
            .at(call.span_of("format"));
        return Err(
            error.help("Use `%Y` for the year, `%m` or `%B` for the month, `%d` for the day and `%A` for the weekday.")
        );
    }
    let distinct = Vector::from(days(cx, call, "x")?).with_kind(Kind::Date).texts();
    let texts = distinct.map(|day| spell(day.parse().ok()?));
    Ok(Vector::from(texts).with_shape_of(&call.get(cx, "x")?).into())
}

fn named_part(cx: &mut Cx, call: &Call, whole: &str, short: &str) -> Result<Value> {
    let format = if call.get(cx, "abbreviate")? { short } else { whole };
    spelt(cx, call, format)
}

fn cyclic(
    cx: &mut Cx,
    call: &Call,
    part: fn(Date) -> i8,
    cycle: impl Iterator<Item = Date>,
    formats: [&str; 2],
) -> Result<Value> {
    let codes: Buffer<i32> = each_date(cx, call)?.map(|day| day.map_or(NA_INTEGER, |day| part(day).into())).collect();
    let format = formats[usize::from(call.get::<bool>(cx, "abbr")?)];
    match call.get(cx, "label")? {
        true => {
            Ok(Factor { codes, levels: Texts::of(cycle.map(|day| day.strftime(format).to_string())), ordered: true }
                .into())
        }
        false => Ok(codes.map(Element::to_double).into()),
    }
}

fn difftime(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (later, earlier) = (days(cx, call, "time1")?, days(cx, call, "time2")?);
    let units =
        [("days", 1.0), ("auto", 1.0), ("weeks", 1.0 / 7.0), ("hours", 24.0), ("mins", 1440.0), ("secs", 86_400.0)];
    let (unit, per_day) = call.choice(cx, "units", &units.map(|unit| (unit.0, unit)))?;
    let pairs = later.iter().cycle().zip(earlier.iter().cycle()).take(recycled_length([later.len(), earlier.len()]));
    let spans: Vector = pairs.map(|(later, earlier)| (later - earlier) * per_day).collect();
    Ok(if per_day == 1.0 {
        spans.with_kind(Kind::Days)
    } else {
        spans.with_class(&["span", "difftime"]).with_attribute("units", unit)
    }
    .into())
}

fn print_span(cx: &mut Cx, call: &Call) -> Result<Value> {
    let spans: Vector = call.get(cx, "x")?;
    let unit = spans.attribute("units").and_then(Value::as_str).unwrap_or("days");
    cx.write(&match spans.doubles()[..] {
        [only] => format!("Time difference of {} {unit}\n", format_number(only, cx.options)),
        _ => format!("Time differences in {unit}\n{}", print_plain(spans.doubles(), &Style::new(cx.options))),
    })?;
    Ok(spans.into())
}
