//! Regular expressions in base R's spelling.

use std::ops::Range;

use super::matching::{self, ALL, Each, Replacement};
use super::strings;
use crate::eval::prelude::*;
use crate::value::{Dialect, Pattern};

macro_rules! searching {
    ($start:literal) => {
        concat!($start, ", ignore.case = FALSE, perl = FALSE, fixed = FALSE)")
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new(searching!("grepl(pattern, x"), |cx, call| {
        Ok(found(cx, call)?.into_iter().map(|found| Logical::from(found.is_true())).collect::<Vector>().into())
    })
    .doc("Whether each piece of text holds a match of a regular expression. With `fixed = TRUE` the pattern is plain text.")
    .example("grepl(\"^Mr\", c(\"Mr. Lee\", \"Dr. Ng\"))"),
    Builtin::new(searching!("grep(pattern, x, value = FALSE, invert = FALSE"), grep)
        .doc("The positions of the elements that match, or with `value = TRUE` the elements.")
        .example("grep(\"Width$\", names(iris), value = TRUE)"),
    Builtin::new(searching!("sub(pattern, replacement, x"), |cx, call| replace(cx, call, 1))
        .doc("Replace the first match. `\\\\1` in the replacement is what the first brackets matched.")
        .example("sub(\"(\\\\w+), (\\\\w+)\", \"\\\\2 \\\\1\", \"Doe, Jo\")"),
    Builtin::new(searching!("gsub(pattern, replacement, x"), |cx, call| replace(cx, call, ALL))
        .doc("Replace every match.")
        .example("gsub(\"[$,]\", \"\", \"$1,200\")"),
    Builtin::new("strsplit(x, split, fixed = FALSE, perl = FALSE)", strsplit)
        .doc("Cut each piece of text where a pattern matches. The result is a list.")
        .example("strsplit(\"age + sex\", \" + \", fixed = TRUE)[[1]]"),
    Builtin::new(searching!("regexpr(pattern, text"), regexpr)
        .doc("Where the first match starts, or -1. `regmatches()` takes the result.")
        .example("regexpr(\"[0-9]+\", \"room 101\")[1]"),
    Builtin::new(searching!("gregexpr(pattern, text"), |cx, call| {
        places(cx, call, |pattern, text| pattern.find(text, ALL))
    })
    .doc("For each piece of text, where all the matches start.")
    .example("unlist(gregexpr(\"a\", \"banana\"))"),
    Builtin::new(searching!("regexec(pattern, text"), |cx, call| {
        places(cx, call, |pattern, text| {
            Ok(pattern.find_groups(text, 1)?.concat().into_iter().map(Option::unwrap_or_default).collect())
        })
    })
    .doc("For each piece of text, where the first match and its groups start.")
    .example("regmatches(\"Lee, Mr. Jo\", regexec(\", (\\\\w+)\", \"Lee, Mr. Jo\"))"),
    Builtin::new("regmatches(x, m)", regmatches)
        .doc("The text that `regexpr()`, `gregexpr()` or `regexec()` found.")
        .example("x <- \"room 101\"\nregmatches(x, regexpr(\"[0-9]+\", x))"),
];

fn pattern(cx: &mut Cx, call: &Call, parameter: &str) -> Result<(Pattern, Dialect)> {
    let (sources, span) = (strings(cx, call, parameter)?, call.span_of(parameter));
    if sources.len() > 1 {
        let help = format!(
            "The pattern comes first, then the text. To match any of several, use `paste({}, collapse = \"|\")`.",
            call.code(parameter)
        );
        cx.warn(
            Diagnostic::warning("bad-pattern", format!("Only the first of these {} patterns is used.", sources.len()))
                .at(span)
                .help(help),
        )?;
    }
    let source = sources.get(0).or((parameter == "split").then_some(""));
    let source = source.ok_or_else(|| {
        call.invalid(parameter, "The pattern is missing.").help("To find missing values, use `is.na()`.")
    })?;
    let dialect = match (call.get(cx, "fixed")?, call.get(cx, "perl")?) {
        (true, _) => Dialect::Fixed,
        (_, true) => Dialect::Perl,
        _ => Dialect::Extended,
    };
    if dialect != Dialect::Fixed && !["grepl", "grep"].contains(&call.name.as_str()) {
        matching::check_literal(cx, source, span, "add `fixed = TRUE`");
    }
    let mut ignore_case = call.get::<Option<bool>>(cx, "ignore.case")? == Some(true);
    if ignore_case && dialect == Dialect::Fixed {
        let warning = Diagnostic::warning("bad-pattern", "`ignore.case` has no effect with `fixed = TRUE`.");
        cx.warn(warning.at(call.span_of("ignore.case")).help("Leave out `fixed`, or compare with `tolower()`."))?;
        ignore_case = false;
    }
    Ok((matching::compile(cx, source, dialect, ignore_case).at(span)?, dialect))
}

fn found(cx: &mut Cx, call: &Call) -> Result<Vec<Logical>> {
    let ((pattern, _), texts) = (pattern(cx, call, "pattern")?, strings(cx, call, "x")?);
    matching::detect(cx, &texts, &pattern)
}

fn grep(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (found, invert): (_, bool) = (found(cx, call)?, call.get(cx, "invert")?);
    let kept: Vec<usize> = (0..found.len()).filter(|at| found[*at].is_true() != invert).collect();
    match call.get(cx, "value")? {
        true => Ok(Vector::from(strings(cx, call, "x")?).with_shape_of(&call.get(cx, "x")?).take(&kept).into()),
        false => Ok(matching::from_one(&kept).into()),
    }
}

fn replace(cx: &mut Cx, call: &Call, most: usize) -> Result<Value> {
    let ((pattern, dialect), texts) = (pattern(cx, call, "pattern")?, strings(cx, call, "x")?);
    let written = strings(cx, call, "replacement")?;
    if written.len() > 1 {
        let warning = Diagnostic::warning(
            "bad-pattern",
            format!("Only the first of these {} replacements is used.", written.len()),
        );
        cx.warn(
            warning
                .at(call.span_of("replacement"))
                .help(format!("The order is `{}(pattern, replacement, text)`.", call.name)),
        )?;
    }
    let replaced =
        matching::replace(cx, &texts, &pattern, written.get(0).map(|text| Replacement::parse(text, dialect)), most)?;
    let given: Vector = call.get(cx, "x")?;
    Ok(if given.type_of() == Type::Text { Vector::from(replaced).with_shape_of(&given) } else { replaced.into() }
        .into())
}

fn strsplit(cx: &mut Cx, call: &Call) -> Result<Value> {
    let given: Vector = call.get(cx, "x")?;
    if given.type_of() != Type::Text {
        let help = format!("Convert it with `as.character({})`.", call.code("x"));
        return Err(call.wrong_type("x", "text", &given.into()).help(help));
    }
    let (pattern, _) = pattern(cx, call, "split")?;
    let pieces = Each::of(cx, &given.texts(), |text| {
        let mut pieces = matching::split(text, &pattern, ALL)?;
        pieces.pop_if(|last| last.is_empty());
        Ok(Texts::of(pieces))
    })?;
    Ok(matching::listed(&pieces).with_names(given.names().cloned()).into())
}

/// The start from 1 and the length of a match, in characters.
fn measured(text: &str, place: Range<usize>) -> (i32, i32) {
    (text[..place.start].chars().count() as i32 + 1, text[place].chars().count() as i32)
}

fn match_vector(found: impl IntoIterator<Item = (i32, i32)>) -> Value {
    let (starts, lengths): (Vec<i32>, Vec<i32>) = found.into_iter().unzip();
    let starts = Vector::from(starts).with_attribute("match.length", lengths);
    starts.with_attribute("index.type", "chars").with_attribute("useBytes", false).into()
}

fn regexpr(cx: &mut Cx, call: &Call) -> Result<Value> {
    let ((pattern, _), texts) = (pattern(cx, call, "pattern")?, strings(cx, call, "text")?);
    let found =
        Each::of(cx, &texts, |text| Ok(pattern.find(text, 1)?.pop().map_or((-1, -1), |place| measured(text, place))))?;
    Ok(match_vector(found.iter().map(|found| *found.unwrap_or(&(NA_INTEGER, NA_INTEGER)))))
}

fn places(cx: &mut Cx, call: &Call, find: fn(&Pattern, &str) -> Result<Vec<Range<usize>>>) -> Result<Value> {
    let ((pattern, _), texts) = (pattern(cx, call, "pattern")?, strings(cx, call, "text")?);
    let found = Each::of(cx, &texts, |text| {
        let places = find(&pattern, text)?;
        let none = places.is_empty().then_some((-1, -1));
        Ok(match_vector(places.into_iter().map(|place| measured(text, place)).chain(none)))
    })?;
    let missing = match_vector([(NA_INTEGER, NA_INTEGER)]);
    Ok(Vector::list(found.iter().map(|found| found.unwrap_or(&missing).clone()).collect()).into())
}

fn regmatches(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (texts, found): (_, Vector) = (strings(cx, call, "x")?, call.get(cx, "m")?);
    let cut = |found: &Vector, text_at: &dyn Fn(usize) -> usize| {
        let lengths = found.attribute("match.length")?.as_vector()?.integers();
        let starts = found.integers();
        let places = starts.iter().zip(lengths.iter()).enumerate().filter(|(_, (start, _))| **start > 0);
        Some(Value::from(Texts::of(places.map(|(at, (start, length))| {
            texts.str(text_at(at)).chars().skip(*start as usize - 1).take(*length as usize).collect::<String>()
        }))))
    };
    let result = match found.is_list() {
        _ if found.len() != texts.len() => None,
        true => {
            let each = found.elements().enumerate().map(|(at, places)| cut(places.as_vector()?, &|_| at));
            each.collect::<Option<_>>().map(|items| Vector::list(items).into())
        }
        false => cut(&found, &|at| at).and_then(|pieces| {
            let matched: Vec<usize> =
                found.integers().iter().enumerate().filter(|(_, start)| **start > 0).map(|(at, _)| at).collect();
            let names = call.get::<Vector>(cx, "x").ok()?.take(&matched).names().cloned();
            Some(pieces.as_vector()?.clone().with_names(names).into())
        }),
    };
    result.ok_or_else(|| {
        call.invalid("m", "`m` must be what `regexpr()`, `gregexpr()` or `regexec()` gave for this text.")
    })
}
