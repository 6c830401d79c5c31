//! Choosing and replacing values, element by element.

use super::quoting::terms;
use super::table::common_length;
use crate::eval::prelude::*;
use crate::numeric::decimal;
use crate::syntax::Expr;
use crate::value::match_positions;
use crate::wrangle::{Clash, combine, contents};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("if_else(condition, true, false, missing = NULL)", if_else)
        .doc("For each element, one value where the condition is TRUE and another where it is FALSE. Both must be of one type.")
        .example("if_else(c(0.2, 0.7, NA) > 0.5, \"yes\", \"no\")"),
    Builtin::new("case_when(..., .default = NULL)", case_when)
        .doc("For each element, the value of the first `condition ~ value` that is TRUE, or else `.default` or NA.")
        .example("age <- c(8, 34, 70)\ncase_when(age < 18 ~ \"child\", age < 65 ~ \"adult\", TRUE ~ \"senior\")"),
    Builtin::new("case_match(.x, ..., .default = NULL)", case_match)
        .doc("For each element, the value of the first `old values ~ new value` that lists it.")
        .example("case_match(c(\"a\", \"b\", \"c\"), c(\"a\", \"b\") ~ 1, .default = 0)"),
    Builtin::new("coalesce(...)", coalesce)
        .doc("For each element, the first value that is not missing.")
        .example("coalesce(c(1, NA, 3), 0)"),
    Builtin::new("na_if(x, y)", na_if).doc("Turn a value into NA.").example("na_if(c(34, -99, 51), -99)"),
    Builtin::new("recode(.x, ..., .default = NULL, .missing = NULL)", |cx, call| Ok(recode(cx, call)?.0.into()))
        .doc("Replace values, each as `old = new`. Put numbers in backticks or quotes.")
        .example("recode(c(\"M\", \"F\"), M = \"male\", F = \"female\")"),
    Builtin::new("recode_factor(.x, ..., .default = NULL, .missing = NULL, .ordered = FALSE)", |cx, call| {
        let (values, given) = recode(cx, call)?;
        let all = Texts::of(given.iter().chain(values.texts().iter()).flatten());
        let levels = Texts::of(all.pool().iter()).into();
        Ok(Factor { ordered: call.get(cx, ".ordered")?, ..Factor::with_levels(&values, &levels) }.into())
    })
    .doc("As `recode()`, but give a factor whose levels are in the order of the replacements.")
    .example("recode_factor(c(1, 0, 1), `0` = \"no\", `1` = \"yes\")"),
    Builtin::new("between(x, left, right)", |cx, call| {
        use crate::syntax::Comparison::{GreaterOrEqual, LessOrEqual};
        let parts = [part(cx, call, "x")?, part(cx, call, "left")?, part(cx, call, "right")?];
        length_of(&parts)?;
        refuse_mixed(&parts)?;
        let above = crate::eval::ops::compare(GreaterOrEqual, &parts[0].0, &parts[1].0)?;
        let below = crate::eval::ops::compare(LessOrEqual, &parts[0].0, &parts[2].0)?;
        Ok(crate::eval::ops::zip(&above, &below, Logical::and).into())
    })
    .doc("Whether each value lies between two limits, both included.")
    .example("between(c(5, 18, 70), 18, 65)"),
    Builtin::new("near(x, y, tol = 1.490116119384765625e-8)", |cx, call| {
        let (x, y, tolerance): (Buffer<f64>, Buffer<f64>, f64) =
            (call.get(cx, "x")?, call.get(cx, "y")?, call.get(cx, "tol")?);
        let test = |a: f64, b: f64| Logical::from((!(a - b).is_nan()).then_some((a - b).abs() < tolerance));
        Ok(crate::eval::ops::zip(&x, &y, test).into())
    })
    .doc("Whether numbers are equal but for rounding error.")
    .example("near(0.1 + 0.2, 0.3)"),
];

/// A value, and where it was written.
pub type Part = (Vector, Span);

pub fn part(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Part> {
    Ok((call.get(cx, parameter)?, call.span_of(parameter)))
}

/// NA if the argument is NULL.
pub fn part_or_missing(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Part> {
    Ok((call.get::<Option<Vector>>(cx, parameter)?.unwrap_or(Logical::Na.into()), call.span_of(parameter)))
}

fn length_of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Result<usize> {
    common_length(parts.into_iter().map(|(part, span)| (part, *span)))
}

fn refuse_mixed(parts: &[Part]) -> Result<Vec<Vector>> {
    let values: Vec<Vector> = parts.iter().map(|(part, _)| part.recycled(part.len())).collect();
    let Some(Clash(a, b)) = Clash::find(&values) else { return Ok(values) };
    let (first, second) = (contents(&values[a]), contents(&values[b]));
    let help = match values.iter().any(|value| value.len() == 1 && value.texts().get(0) == Some("NA")) {
        true => "For a missing value, write `NA` without quotes.",
        false => "Make them one type: put quotes round all of them or none, or use `as.character()` or `as.numeric()`.",
    };
    Err(Diagnostic::error("mixed-types", format!("One vector cannot hold both {first} and {second}."))
        .label(parts[b].1, second)
        .context(parts[a].1, first)
        .help(help))
}

/// For each element, that of the part that `choice` names. Each part has one value or `length`.
pub fn blend(parts: &[Part], length: usize, choice: impl Fn(usize) -> usize) -> Result<Vector> {
    let (values, mut end) = (refuse_mixed(parts)?, 0);
    let place = |part: &Vector| {
        end += part.len();
        (end - part.len(), usize::from(part.len() != 1))
    };
    let places: Vec<(usize, usize)> = values.iter().map(place).collect();
    let source = |at: usize| {
        let (start, step) = places[choice(at)];
        start + at * step
    };
    Ok(combine(&values, "The result")?.gather(length, source))
}

fn condition(call: &Call, (value, span): &Part) -> Result<Buffer<Logical>> {
    if value.type_of() == Type::Logical {
        return Ok(value.logicals());
    }
    let message =
        format!("`{}()` needs a condition that is TRUE or FALSE, but this is {}.", call.name, value.describe());
    Err(Diagnostic::error("wrong-type", message).at(*span).help("Write a comparison, such as `x == 1`."))
}

fn if_else(cx: &mut Cx, call: &Call) -> Result<Value> {
    let test = part(cx, call, "condition")?;
    let parts = [part(cx, call, "true")?, part(cx, call, "false")?, part_or_missing(cx, call, "missing")?];
    let (verdicts, length) = (condition(call, &test)?, length_of([&test].into_iter().chain(&parts))?);
    if verdicts.len() != length {
        return Err(call
            .invalid("condition", "The condition has one value, but the results have several.")
            .help("Use `if (...) ... else ...`."));
    }
    let verdicts: &[Logical] = &verdicts;
    Ok(blend(&parts, length, |at| [1, 0, 2][verdicts[at] as usize])?.with_names(test.0.names().cloned()).into())
}

/// The left and right sides of each `a ~ b`, with the default after the right sides.
fn cases(cx: &mut Cx, call: &Call) -> Result<(Vec<Part>, Vec<Part>)> {
    let (mut tests, mut results) = (Vec::new(), Vec::new());
    for term in terms(cx, call, "...")? {
        let value = cx.force(&term.arg.promise)?;
        let formula = if let Value::Formula(formula) = &value { Some(formula) } else { None };
        let Some((formula, left)) = formula.and_then(|formula| Some((formula, formula.left.as_ref()?))) else {
            let help = "Write each as `condition ~ value`, and the last as `TRUE ~ value` or `.default = value`.";
            let message = format!("Each case of `{}()` needs a `~` between its two sides.", call.name);
            return Err(Diagnostic::error("wrong-type", message).at(term.span()).help(help));
        };
        if let Some(name) = &term.name {
            let error = Diagnostic::error("equals-for-comparison", "One `=` names an argument, and does not compare.");
            return Err(error.at(term.arg.name_span.to(left.span)).help(format!("Write `{name} == {left}`.")));
        }
        let mut side = |expr: &Expr| -> Result<Part> {
            let arg = crate::value::Promise::new(expr.clone(), formula.env.clone()).into();
            Ok((call.convert(cx, &arg)?, expr.span))
        };
        tests.push(side(left)?);
        results.push(side(&formula.right)?);
    }
    if tests.is_empty() {
        return Err(call.missing("..."));
    }
    results.push(part_or_missing(cx, call, ".default")?);
    Ok((tests, results))
}

/// For each element, the first of some tests that holds there, or else their number. A test of one value holds for all.
fn first_holding(tests: &[Buffer<Logical>], length: usize) -> Vec<u32> {
    let mut choices = vec![tests.len() as u32; length];
    for (number, test) in tests.iter().enumerate().rev() {
        match test.only() {
            Some(Logical::True) => choices.fill(number as u32),
            Some(_) => {}
            None => choices
                .iter_mut()
                .zip(test.iter())
                .for_each(|(choice, holds)| *choice = if holds.is_true() { number as u32 } else { *choice }),
        }
    }
    choices
}

fn case_when(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (tests, results) = cases(cx, call)?;
    let length = length_of(tests.iter().chain(&results))?;
    let written = call.quoted("...").filter_map(|arg| match &arg.promise.expr()?.kind {
        crate::syntax::ExprKind::Formula { left, .. } => left.as_ref(),
        _ => None,
    });
    super::slips::check_case_order(cx, &written.collect::<Vec<_>>());
    let choices = first_holding(&tests.iter().map(|test| condition(call, test)).collect::<Result<Vec<_>>>()?, length);
    Ok(blend(&results, length, |at| choices[at] as usize)?.into())
}

fn case_match(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (subject, (listed, results)) = (part(cx, call, ".x")?, cases(cx, call)?);
    let length = length_of([&subject].into_iter().chain(&results))?;
    let test = |listed: &Part| {
        refuse_mixed(&[subject.clone(), listed.clone()])?;
        Ok(match_positions(&subject.0, &listed.0).into_iter().map(|at| Logical::from(at != MISSING)).collect())
    };
    let choices = first_holding(&listed.iter().map(test).collect::<Result<Vec<_>>>()?, length);
    Ok(blend(&results, length, |at| choices[at] as usize)?.into())
}

fn coalesce(cx: &mut Cx, call: &Call) -> Result<Value> {
    call.required("...")?;
    let parts =
        call.quoted("...").map(|arg| Ok((call.convert(cx, arg)?, arg.span()))).collect::<Result<Vec<Part>>>()?;
    Ok(first_known(&parts)?.into())
}

/// For each element, the first that is not missing.
pub fn first_known(parts: &[Part]) -> Result<Vector> {
    let length = length_of(parts)?;
    let known: Vec<_> =
        parts[..parts.len() - 1].iter().map(|(part, _)| part.data.na_mask().map(|missing| !missing)).collect();
    let choices = first_holding(&known, length);
    blend(parts, length, |at| choices[at] as usize)
}

fn na_if(cx: &mut Cx, call: &Call) -> Result<Value> {
    let parts = [part(cx, call, "x")?, part(cx, call, "y")?];
    length_of(&parts)?;
    refuse_mixed(&parts)?;
    let [(values, _), (unwanted, _)] = &parts;
    let equal = crate::eval::ops::compare(
        crate::syntax::Comparison::Equal,
        &values.without_levels(),
        &unwanted.without_levels(),
    )?;
    let rows: Vec<usize> =
        equal.iter().enumerate().map(|(at, equal)| if equal.is_true() { MISSING } else { at }).collect();
    Ok(values.take_unnamed(&rows).with_names(values.names().cloned()).into())
}

/// The recoded values, and the replacements as text.
fn recode(cx: &mut Cx, call: &Call) -> Result<(Vector, Texts)> {
    let (subject, span) = part(cx, call, ".x")?;
    let values = subject.levels().map_or_else(|| subject.clone(), |levels| levels.clone().into());
    let (mut old, mut parts) = (Vec::new(), Vec::new());
    for (term, position) in terms(cx, call, "...")?.iter().zip(1..) {
        let name = term.name.clone().or(values.is_numeric().then(|| format!("{position}")));
        old.push(name.ok_or_else(|| {
            Diagnostic::error("bad-argument", "This replacement does not say what it replaces.")
                .at(term.span())
                .help("Write each as `old = \"new\"`.")
        })?);
        parts.push((call.convert::<Vector>(cx, &term.arg)?.without_levels(), term.span()));
    }
    let old: Vector = match values.is_numeric() {
        true => old.iter().map(|name| decimal::parse(name).unwrap_or(f64::NAN)).collect(),
        false => Texts::of(&old).into(),
    };
    let (found, replacements) = (match_positions(&values, &old), parts.len());
    warn_if_reversed(cx, &values, &found, &parts);
    let keeps = parts.iter().all(|(part, _)| contents(part) == contents(&values) || crate::value::is_unspecified(part));
    let given = call.get::<Option<Vector>>(cx, ".default")?;
    if given.is_none()
        && !keeps
        && found.iter().enumerate().any(|(at, found)| *found == MISSING && !values.data.is_na(at))
    {
        let warning = Diagnostic::warning("missing-values", "The values that were given no replacement became NA.");
        cx.warn(warning.help("Replace every value, or give `.default`."))?;
    }
    parts.push(if given.is_none() && keeps { (values.clone(), span) } else { part_or_missing(cx, call, ".default")? });
    parts.push(part_or_missing(cx, call, ".missing")?);
    if length_of(parts.iter().chain([&(values.clone(), span)]))? != values.len() {
        return Err(call.invalid("...", "Each replacement must be one value."));
    }
    let recoded = blend(&parts, values.len(), |at| {
        if values.data.is_na(at) { replacements + 1 } else { found[at].min(replacements) }
    })?;
    let given =
        Texts::with_missing(parts[..replacements].iter().map(|(part, _)| part.texts().get(0).map(String::from)));
    let recoded = match (subject.is_factor(), recoded.type_of()) {
        (true, Type::Text) => Factor::of(&subject).relabelled(&recoded.texts()).into(),
        (true, _) => recoded.take(&subject.integers().iter().map(|code| Factor::position(*code)).collect::<Vec<_>>()),
        _ => recoded,
    };
    Ok((recoded, given))
}

/// `recode(x, new = "old")`, in the order of `rename()` and `fct_recode()`.
fn warn_if_reversed(cx: &mut Cx, values: &Vector, found: &[usize], parts: &[Part]) {
    let occurs = |(part, _): &Part| values.type_of() == Type::Text && values.texts().contains(part.texts().str(0));
    if parts.len() > 1 && found.iter().all(|at| *at == MISSING) && parts.iter().all(occurs) {
        let warning = Diagnostic::warning("value-not-found", "None of these names is a value, so nothing was recoded.");
        cx.advise(warning.help("In `recode()` the old value comes first: `old = \"new\"`."));
    }
}
