//! One number from many, and running totals.

use crate::eval::ops::{self, Operand};
use crate::eval::prelude::*;
use crate::numeric::{decimal, describe};
use crate::syntax::{Arithmetic, BinaryOp};
use crate::value::{Collation, concatenate};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("sum(..., na.rm = FALSE)", sum)
        .unnamed_dots()
        .generic()
        .doc("Add up. TRUE counts as 1, so it also counts.")
        .example("sum(mtcars$mpg > 20)"),
    Builtin::new("prod(..., na.rm = FALSE)", |cx, call| {
        Ok(gathered(cx, call, Accepts::Numbers)?.doubles().iter().product::<f64>().into())
    })
    .unnamed_dots()
    .doc("Multiply all the numbers together.")
    .example("prod(c(0.9, 0.8, 0.5))"),
    Builtin::new("min(..., na.rm = FALSE)", |cx, call| extremes(cx, call, &[End::Low]))
        .short_cut(ShortCut::Extreme(std::cmp::Ordering::Less))
        .unnamed_dots()
        .generic()
        .doc("The smallest value.")
        .example("min(mtcars$mpg)"),
    Builtin::new("max(..., na.rm = FALSE)", |cx, call| extremes(cx, call, &[End::High]))
        .short_cut(ShortCut::Extreme(std::cmp::Ordering::Greater))
        .unnamed_dots()
        .generic()
        .doc("The largest value.")
        .example("max(mtcars$mpg)"),
    Builtin::new("range(..., na.rm = FALSE, finite = FALSE)", |cx, call| extremes(cx, call, &[End::Low, End::High]))
        .unnamed_dots()
        .doc("The smallest and the largest value.")
        .example("range(mtcars$mpg)"),
    Builtin::new("any(..., na.rm = FALSE)", |cx, call| verdict(cx, call, Logical::False, Logical::or))
        .unnamed_dots()
        .doc("Whether at least one value is TRUE.")
        .example("any(is.na(penguins$sex))"),
    Builtin::new("all(..., na.rm = FALSE)", |cx, call| verdict(cx, call, Logical::True, Logical::and))
        .unnamed_dots()
        .doc("Whether every value is TRUE.")
        .example("all(mtcars$mpg > 10)"),
    Builtin::new("mean(x, trim = 0, na.rm = FALSE)", mean)
        .generic()
        .doc("The average. For TRUE/FALSE values it is the share that are TRUE.")
        .example("mean(penguins$body_mass, na.rm = TRUE)"),
    Builtin::new("weighted.mean(x, w, na.rm = FALSE)", weighted_mean)
        .doc("The average with a weight for each value.")
        .example("weighted.mean(c(0.2, 0.5), c(30, 10))"),
    Builtin::new("median(x, na.rm = FALSE)", median).generic().doc("The middle value.").example("median(mtcars$mpg)"),
    Builtin::new("quantile(x, probs = c(0, 0.25, 0.5, 0.75, 1), na.rm = FALSE, names = TRUE, type = 7)", quantile)
        .doc("The values below which given shares of the data lie.")
        .example("quantile(mtcars$mpg, c(0.1, 0.9))"),
    Builtin::new("IQR(x, na.rm = FALSE, type = 7)", |cx, call| {
        let quartiles = quantiles_at(cx, call, &[0.25, 0.75])?;
        Ok((quartiles[1] - quartiles[0]).into())
    })
    .generic()
    .doc("The distance between the first and third quartiles.")
    .example("IQR(mtcars$mpg)"),
    Builtin::new("fivenum(x, na.rm = TRUE)", fivenum)
        .doc("Tukey's five numbers: the ends, the hinges and the median.")
        .example("fivenum(mtcars$mpg)"),
    Builtin::new("sd(x, na.rm = FALSE)", sd).generic().doc("The standard deviation.").example("sd(mtcars$mpg)"),
    Builtin::new("mad(x, constant = 1.4826, na.rm = FALSE)", |cx, call| {
        let Some(mut numbers) = complete(cx, call)? else { return Ok(NA_REAL.into()) };
        let centre = describe::median(&mut numbers);
        numbers.iter_mut().for_each(|x| *x = (*x - centre).abs());
        Ok((call.get::<f64>(cx, "constant")? * describe::median(&mut numbers)).into())
    })
    .doc("The median distance from the median, scaled to match `sd()` for normal data.")
    .example("mad(mtcars$mpg)"),
    Builtin::new("cumsum(x)", |cx, call| {
        let mut total = describe::Sum::default();
        running(cx, call, Type::Integer, |x| {
            total.add(x);
            total.value()
        })
    })
    .doc("The running total.")
    .example("cumsum(c(1, 2, 3))"),
    Builtin::new("cumprod(x)", |cx, call| running(cx, call, Type::Double, folding(1.0, |a, b| a * b)))
        .doc("The running product.")
        .example("cumprod(1:5)"),
    Builtin::new("cummax(x)", |cx, call| running(cx, call, Type::Integer, folding(f64::NEG_INFINITY, f64::max)))
        .doc("The largest so far.")
        .example("cummax(c(1, 3, 2))"),
    Builtin::new("cummin(x)", |cx, call| running(cx, call, Type::Integer, folding(f64::INFINITY, f64::min)))
        .doc("The smallest so far.")
        .example("cummin(c(3, 1, 2))"),
    Builtin::new("diff(x, lag = 1, differences = 1)", diff)
        .doc("Each value minus the one before it.")
        .example("diff(c(1, 4, 9))"),
];

pub fn without_na(vector: Vector) -> Vector {
    if !vector.data.has_na() {
        return vector;
    }
    let missing = vector.data.na_mask();
    vector.take(&(0..vector.len()).filter(|at| !missing[*at].is_true()).collect::<Vec<_>>())
}

fn as_asked(cx: &mut Cx, call: &Call, vector: Vector) -> Result<Vector> {
    Ok(if call.get(cx, "na.rm")? { without_na(vector) } else { vector })
}

#[derive(Clone, Copy)]
enum Accepts {
    Numbers,
    AnythingOrdered,
}

/// All of `...` as one vector.
fn gathered(cx: &mut Cx, call: &Call, accepts: Accepts) -> Result<Vector> {
    let fits = |vector: &Vector| match (accepts, vector.kind()) {
        (_, Kind::Days) => true,
        (Accepts::Numbers, _) => vector.is_number_like(),
        (Accepts::AnythingOrdered, kind) => !vector.is_list() && !matches!(kind, Kind::Factor { ordered: false, .. }),
    };
    let mut parts = smallvec::SmallVec::<[Vector; 2]>::new();
    for arg in call.quoted("...") {
        let value = cx.force(&arg.promise)?;
        let part = value.as_frame().map(|frame| frame.cells()).transpose()?.or_else(|| Vector::from_value(&value));
        let refuse =
            || Operand { value: &value, expr: arg.promise.expr() }.refuse(&format!("{}()", call.name), "numbers");
        parts.push(part.filter(fits).ok_or_else(refuse)?);
    }
    let whole = if parts.len() == 1 { parts.remove(0) } else { concatenate(&parts)? };
    room_for::<f64>(whole.len())?;
    as_asked(cx, call, whole)
}

/// The total of logicals or integers, unless one is NA.
fn whole_total(data: &Data) -> Option<i64> {
    match data {
        _ if data.has_na() => None,
        Data::Logical(items) => Some(items.iter().map(|item| *item as i64).sum()),
        _ => Some(data.integers().iter().map(|item| i64::from(*item)).sum()),
    }
}

fn sum(cx: &mut Cx, call: &Call) -> Result<Value> {
    let all = gathered(cx, call, Accepts::Numbers)?;
    if let Data::Double(numbers) = &all.data {
        return Ok(like(&all, describe::sum(numbers)));
    }
    let total = whole_total(&all.data);
    Ok(total.map_or(NA_INTEGER.into(), |total| i32::try_from(total).map_or((total as f64).into(), Value::from)))
}

/// A number as a date or a span of days, if that is what `model` holds.
fn like(model: &Vector, number: f64) -> Value {
    let kind = Some(model.kind()).filter(|kind| matches!(kind, Kind::Date | Kind::Days));
    Vector::from(number).with_kind(kind.cloned().unwrap_or_default()).into()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Low,
    High,
}

/// The first position of the smallest or largest value that is not NA.
pub fn position_of(end: End, vector: &Vector) -> Option<usize> {
    if let Data::Text(texts) = &vector.data {
        let known = texts.iter().enumerate().filter_map(|(at, text)| Some((at, text?)));
        let order = |a: &(usize, &str), b: &(usize, &str)| Collation::Dictionary.compare(a.1, b.1);
        return if end == End::Low { known.min_by(order) } else { known.rev().max_by(order) }.map(|(at, _)| at);
    }
    let numbers = vector.doubles();
    let sign = if end == End::Low { -1.0 } else { 1.0 };
    let mut best = numbers.iter().position(|x| !x.is_nan())?;
    let mut top = sign * numbers[best];
    for (at, x) in numbers.iter().enumerate() {
        if sign * x > top {
            (best, top) = (at, sign * x);
        }
    }
    Some(best)
}

fn extremes(cx: &mut Cx, call: &Call, ends: &[End]) -> Result<Value> {
    let mut all = gathered(cx, call, Accepts::AnythingOrdered)?;
    if call.get::<Option<bool>>(cx, "finite")? == Some(true) {
        all = all.doubles().iter().copied().filter(|x| x.is_finite()).collect();
    }
    if all.is_empty() {
        let warning = Diagnostic::warning(
            "missing-values",
            format!("`{}()` was given no values, so it gives infinity.", call.name),
        );
        cx.warn(warning.help("Look for a filter that matches nothing, or a column that is all NA."))?;
        return Ok(ends
            .iter()
            .map(|end| if *end == End::Low { f64::INFINITY } else { f64::NEG_INFINITY })
            .collect::<Vector>()
            .into());
    }
    let missing = all.data.has_na().then(|| (0..all.len()).find(|at| all.data.is_na(*at))).flatten();
    let positions: Vec<usize> = ends.iter().filter_map(|end| missing.or_else(|| position_of(*end, &all))).collect();
    let found = all.take_unnamed(&positions);
    Ok(found.with_data(found.data.cast(found.type_of().max(Type::Integer))).into())
}

fn verdict(cx: &mut Cx, call: &Call, start: Logical, join: fn(Logical, Logical) -> Logical) -> Result<Value> {
    let all = gathered(cx, call, Accepts::Numbers)?.logicals();
    let seen = [!start, Logical::Na].into_iter().filter(|value| all.contains(value));
    Ok(seen.fold(start, join).into())
}

/// `x` as numbers or dates. For anything else R warns and gives NA, which `sapply(table, mean)` relies on.
fn numbers_or_warning(cx: &mut Cx, call: &Call) -> Result<Option<Vector>> {
    let value: Value = call.get(cx, "x")?;
    match value.as_vector() {
        Some(x) if x.is_number_like() || matches!(x.kind(), Kind::Date | Kind::Days) => {
            room_for::<f64>(x.len())?;
            as_asked(cx, call, x.clone()).map(Some)
        }
        Some(_) => {
            let mut warning = call.wrong_type("x", "numbers", &value);
            warning.severity = crate::diagnostic::Severity::Warning;
            warning.message += " The result is NA.";
            cx.warn(warning).map(|()| None)
        }
        None => Err(call.wrong_type("x", "numbers", &value)),
    }
}

fn mean(cx: &mut Cx, call: &Call) -> Result<Value> {
    let trim = if call.has("trim") { call.get::<Value>(cx, "trim")?.as_f64() } else { Some(0.0) };
    let Some(trim) = trim.filter(|trim| (0.0..=0.5).contains(trim)) else {
        return Err(call
            .invalid(
                "trim",
                "`mean()` takes its numbers as one vector. Its second argument is a share to trim, from 0 to 0.5.",
            )
            .help(format!("Put them together with `c()`: `mean(c({}, {}))`.", call.code("x"), call.code("trim"))));
    };
    let Some(x) = numbers_or_warning(cx, call)? else { return Ok(NA_REAL.into()) };
    let mean = match &x.data {
        _ if trim > 0.0 && !x.is_empty() && !x.data.has_na() => {
            let mut numbers = x.doubles().into_vec();
            numbers.sort_unstable_by(f64::total_cmp);
            let cut = ((x.len() as f64 * trim) as usize).min((x.len() - 1) / 2);
            describe::mean(&numbers[cut..x.len() - cut])
        }
        Data::Double(numbers) => describe::mean(numbers),
        whole => whole_total(whole).map_or(NA_REAL, |total| total as f64 / x.len() as f64),
    };
    Ok(like(&x, mean))
}

fn weighted_mean(cx: &mut Cx, call: &Call) -> Result<Value> {
    let numbers: Buffer<f64> = call.get(cx, "x")?;
    let weights = call.get::<Option<Buffer<f64>>>(cx, "w")?.unwrap_or_else(|| numbers.map(|_| 1.0));
    call.same_length(("x", numbers.len()), ("w", weights.len()))?;
    let skips_na: bool = call.get(cx, "na.rm")?;
    let weights = ops::zip(&numbers, &weights, |x, weight| if skips_na && x.is_nan() { 0.0 } else { weight });
    let products = ops::zip(&numbers, &weights, |x, weight| if weight == 0.0 { 0.0 } else { x * weight });
    Ok((describe::sum(&products) / describe::sum(&weights)).into())
}

/// The numbers of `x`, unless there are none or one is NA.
fn complete(cx: &mut Cx, call: &Call) -> Result<Option<Vec<f64>>> {
    let x = numbers_or_warning(cx, call)?;
    Ok(x.filter(|x| !x.is_empty() && !x.data.has_na()).map(|x| x.doubles().into_vec()))
}

fn median(cx: &mut Cx, call: &Call) -> Result<Value> {
    let x: Vector = call.get(cx, "x")?;
    let numbers = complete(cx, call)?;
    let is_element = x.type_of() == Type::Integer && numbers.as_ref().is_none_or(|numbers| numbers.len() % 2 == 1);
    let median = numbers.map_or(NA_REAL, |mut numbers| describe::median(&mut numbers));
    Ok(if is_element { median.to_integer().into() } else { like(&x, median) })
}

fn sd(cx: &mut Cx, call: &Call) -> Result<Value> {
    let x = numbers_or_warning(cx, call)?.filter(|x| x.len() > 1 && !x.data.has_na());
    Ok(x.map_or(NA_REAL, |x| describe::variance(&x.doubles()).sqrt()).into())
}

fn quantiles_at(cx: &mut Cx, call: &Call, probabilities: &[f64]) -> Result<Vec<f64>> {
    let given: Buffer<f64> = call.get(cx, "x")?;
    room_for::<f64>(given.len())?;
    let numbers = as_asked(cx, call, given.into())?;
    if numbers.data.has_na() {
        let error = Diagnostic::error("missing-values", format!("`{}()` was given missing values.", call.name));
        return Err(error.at(call.span_of("x")).help("Leave them out with `na.rm = TRUE`."));
    }
    match call.get(cx, "type")? {
        _ if numbers.is_empty() => Ok(vec![NA_REAL; probabilities.len()]),
        definition @ 1..=9 => Ok(describe::quantiles(&mut numbers.doubles().into_vec(), probabilities, definition)),
        _ => Err(call.invalid("type", "`type` is a number from 1 to 9.")),
    }
}

fn quantile(cx: &mut Cx, call: &Call) -> Result<Value> {
    let probabilities: Buffer<f64> = call.get(cx, "probs")?;
    if !probabilities.iter().all(|p| (-1e-14..=1.0 + 1e-14).contains(p)) {
        return Err(call
            .invalid("probs", "`probs` must lie between 0 and 1.")
            .help("For the 90th percentile, write 0.9."));
    }
    let values = Vector::from(quantiles_at(cx, call, &probabilities.map(|p| p.clamp(0.0, 1.0)))?);
    let names = || Texts::of(probabilities.iter().map(|p| decimal::shortest_with_penalty(100.0 * p, 7, 100) + "%"));
    Ok(values.with_names(call.get::<bool>(cx, "names")?.then(names)).into())
}

fn fivenum(cx: &mut Cx, call: &Call) -> Result<Value> {
    let Some(mut numbers) = complete(cx, call)? else { return Ok(vec![NA_REAL; 5].into()) };
    numbers.sort_unstable_by(f64::total_cmp);
    let last = (numbers.len() - 1) as f64;
    let hinge = (last / 2.0).floor() / 2.0;
    let at = |place: f64| 0.5 * (numbers[place.floor() as usize] + numbers[place.ceil() as usize]);
    Ok([0.0, hinge, last / 2.0, last - hinge, last].map(at).to_vec().into())
}

fn folding(mut state: f64, join: fn(f64, f64) -> f64) -> impl FnMut(f64) -> f64 {
    move |x| {
        state = if state.is_nan() {
            state
        } else if x.is_nan() {
            x
        } else {
            join(state, x)
        };
        state
    }
}

fn running(cx: &mut Cx, call: &Call, narrowest: Type, step: impl FnMut(f64) -> f64) -> Result<Value> {
    let (numbers, x): (Buffer<f64>, Vector) = (call.get(cx, "x")?, call.get(cx, "x")?);
    room_for::<f64>(numbers.len())?;
    let results: Buffer<f64> = numbers.iter().copied().map(step).collect();
    let overflows = || results.iter().any(|x| x.abs() > f64::from(i32::MAX));
    let of = if x.type_of() == Type::Double || overflows() { Type::Double } else { narrowest };
    Ok(Vector::from(Data::Double(results).cast(of)).with_names(x.names().cloned()).into())
}

fn diff(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (mut x, lag, times): (Vector, usize, usize) =
        (call.get(cx, "x")?, call.get(cx, "lag")?, call.get(cx, "differences")?);
    if lag == 0 || times == 0 {
        return Err(
            call.invalid(if lag == 0 { "lag" } else { "differences" }, "`lag` and `differences` must be 1 or more.")
        );
    }
    for _ in 0..times.min(x.row_count().max(1)) {
        cx.tick()?;
        let (rows, kept) = (x.row_count(), x.row_count().saturating_sub(lag));
        room_for::<[f64; 3]>(x.len())?;
        let part = |from: usize| Value::from(x.take_rows(&(from..from + kept).collect::<Vec<_>>()));
        let (later, earlier) = (part(rows - kept), part(0));
        let [later, earlier] = [&later, &earlier].map(|value| Operand { value, expr: call.expr("x") });
        let difference = ops::binary(cx, BinaryOp::Arithmetic(Arithmetic::Subtract), later, earlier, call.site())?;
        x = Vector::from_value(&difference).unwrap_or(x);
    }
    Ok(x.into())
}
