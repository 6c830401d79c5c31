//! Constants, and functions of each number.

use crate::eval::ops::{self, Operand};
use crate::eval::prelude::*;
use crate::value::concatenate;

const MONTHS: &str = "January February March April May June July August September October November December";

pub static BUILTINS: &[Builtin] = &[
    Builtin::constant("pi", || std::f64::consts::PI.into()).doc("The number 3.14159...").example("2 * pi"),
    Builtin::constant("T", || true.into()).doc("Short for TRUE.").example("mean(c(1, NA), na.rm = T)"),
    Builtin::constant("F", || false.into()).doc("Short for FALSE.").example("sort(1:3, decreasing = F)"),
    Builtin::constant("letters", || Texts::of(('a'..='z').map(String::from)).into())
        .doc("The 26 small letters.")
        .example("letters[1:3]"),
    Builtin::constant("LETTERS", || Texts::of(('A'..='Z').map(String::from)).into())
        .doc("The 26 capital letters.")
        .example("LETTERS[1:3]"),
    Builtin::constant("month.name", || Texts::of(MONTHS.split(' ')).into())
        .doc("The months in English.")
        .example("month.name[1]"),
    Builtin::constant("month.abb", || Texts::of(MONTHS.split(' ').map(|month| &month[..3])).into())
        .doc("The first three letters of each month.")
        .example("month.abb[1]"),
    Builtin::constant(".Machine", || {
        let doubles = [("double.eps", f64::EPSILON), ("double.xmin", f64::MIN_POSITIVE), ("double.xmax", f64::MAX)];
        Vector::record(doubles.map(|(name, x)| (name, x.into())).into_iter().chain([("integer.max", i32::MAX.into())]))
            .into()
    })
    .doc("The precision and range of numbers.")
    .example(".Machine$double.eps"),
    Builtin::math("exp(x)", f64::exp).doc("e to the power x. It turns log-odds into odds.").example("exp(0.7)"),
    Builtin::new("log(x, base)", log)
        .short_cut(ShortCut::Double(f64::ln))
        .doc("The natural logarithm, or that to another base.")
        .example("log(8, base = 2)"),
    Builtin::math("log2(x)", f64::log2).doc("The logarithm to base 2.").example("log2(32)"),
    Builtin::math("log10(x)", f64::log10).doc("The logarithm to base 10.").example("log10(1000)"),
    Builtin::math("log1p(x)", f64::ln_1p).doc("`log(1 + x)`, exact also for tiny x.").example("log1p(1e-20)"),
    Builtin::math("expm1(x)", f64::exp_m1).doc("`exp(x) - 1`, exact also for tiny x.").example("expm1(1e-20)"),
    Builtin::math("sqrt(x)", f64::sqrt).doc("The square root.").example("sqrt(2)"),
    Builtin::new("abs(x)", |cx, call| keeping_integers(cx, call, f64::abs))
        .short_cut(ShortCut::Double(f64::abs))
        .doc("The size of each number, without its sign.")
        .example("abs(-2)"),
    Builtin::math("sign(x)", |x| if x == 0.0 { 0.0 } else { x.signum() })
        .doc("-1, 0 or 1, by the sign.")
        .example("sign(-2)"),
    Builtin::math("floor(x)", f64::floor).doc("Round down to a whole number.").example("floor(0.8 * 32)"),
    Builtin::math("ceiling(x)", f64::ceil).doc("Round up to a whole number.").example("ceiling(0.8 * 32)"),
    Builtin::math("trunc(x)", f64::trunc).doc("Cut off the fraction.").example("trunc(-1.7)"),
    Builtin::new("round(x, digits = 0)", |cx, call| to_digits(cx, call, round))
        .short_cut(ShortCut::Double(f64::round_ties_even))
        .doc("Round to a number of decimals. A half goes to the even neighbour.")
        .example("round(2 / 3, 2)"),
    Builtin::new("signif(x, digits = 6)", |cx, call| to_digits(cx, call, signif))
        .doc("Round to a number of significant digits.")
        .example("signif(123456, 2)"),
    Builtin::new("zapsmall(x, digits = 7)", zapsmall)
        .doc("Round to `digits` digits of the largest number, so that rounding error shows as 0.")
        .example("zapsmall(c(1, 1e-20))"),
    Builtin::math("sin(x)", f64::sin).doc("The sine of an angle in radians.").example("sin(pi / 2)"),
    Builtin::math("cos(x)", f64::cos).doc("The cosine of an angle in radians.").example("cos(pi)"),
    Builtin::math("tan(x)", f64::tan).doc("The tangent of an angle in radians.").example("tan(pi / 4)"),
    Builtin::math("asin(x)", f64::asin).doc("The angle with this sine.").example("asin(sqrt(0.25))"),
    Builtin::math("acos(x)", f64::acos).doc("The angle with this cosine.").example("acos(0)"),
    Builtin::math("atan(x)", f64::atan).doc("The angle with this tangent.").example("atan(1)"),
    Builtin::math("tanh(x)", f64::tanh).doc("The hyperbolic tangent.").example("tanh(0.5)"),
    Builtin::math("atanh(x)", f64::atanh)
        .doc("The inverse of `tanh()`: Fisher's z of a correlation.")
        .example("atanh(0.5)"),
    Builtin::math("gamma(x)", libm::tgamma).doc("The gamma function.").example("gamma(5)"),
    Builtin::math("lgamma(x)", libm::lgamma).doc("The logarithm of the gamma function.").example("lgamma(500)"),
    Builtin::math("factorial(x)", |x| libm::tgamma(x + 1.0)).doc("The product of 1 to x.").example("factorial(5)"),
    Builtin::math("lfactorial(x)", |x| libm::lgamma(x + 1.0))
        .doc("The logarithm of the factorial.")
        .example("lfactorial(500)"),
    Builtin::new("choose(n, k)", |cx, call| of_pairs(cx, call, ["n", "k"], choose))
        .doc("The number of ways to pick k of n.")
        .example("choose(10, 3)"),
    Builtin::new("lchoose(n, k)", |cx, call| of_pairs(cx, call, ["n", "k"], log_choose))
        .doc("The logarithm of `choose(n, k)`.")
        .example("lchoose(1000, 500)"),
    Builtin::new("beta(a, b)", |cx, call| {
        of_pairs(cx, call, ["a", "b"], |a, b| (libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b)).exp())
    })
    .doc("The beta function.")
    .example("beta(2, 3)"),
    Builtin::new("pmin(..., na.rm = FALSE)", |cx, call| parallel(cx, call, |a, b| a < b))
        .unnamed_dots()
        .doc("The smallest at each position of several vectors.")
        .example("pmin(c(0.2, 1.4), 1)"),
    Builtin::new("pmax(..., na.rm = FALSE)", |cx, call| parallel(cx, call, |a, b| a > b))
        .unnamed_dots()
        .doc("The largest at each position of several vectors.")
        .example("pmax(c(-1, 2), 0)"),
];

fn each(cx: &mut Cx, call: &Call, value: &Value, function: impl Fn(f64) -> f64 + Copy) -> Result<Value> {
    ops::math(cx, call.name, function, Operand { value, expr: call.expr("x") }, call.span)
}

fn keeping_integers(cx: &mut Cx, call: &Call, function: impl Fn(f64) -> f64 + Copy) -> Result<Value> {
    let value: Value = call.get(cx, "x")?;
    Ok(match (value.as_vector(), each(cx, call, &value, function)?) {
        (Some(given), Value::Vector(result)) if given.type_of() <= Type::Integer => {
            result.with_data(Data::Integer(result.integers())).into()
        }
        (_, result) => result,
    })
}

fn log(cx: &mut Cx, call: &Call) -> Result<Value> {
    let value: Value = call.get(cx, "x")?;
    match call.get::<Option<f64>>(cx, "base")? {
        None => each(cx, call, &value, f64::ln),
        Some(2.0) => each(cx, call, &value, f64::log2),
        Some(10.0) => each(cx, call, &value, f64::log10),
        Some(base) => each(cx, call, &value, |x| x.ln() / base.ln()),
    }
}

/// The nearer of the two numbers with that many decimals around `number`, as `?round` describes.
pub fn round(number: f64, decimals: f64) -> f64 {
    let decimals = if f64::from(decimals as i32) == decimals { decimals } else { (decimals + 0.5).floor() };
    if decimals == 0.0 {
        return number.round_ties_even();
    }
    let (size, places) = (number.abs(), decimals.abs().min(308.0) as i32);
    let power =
        [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6].get(places as usize).copied().unwrap_or_else(|| 10_f64.powi(places));
    let (up, down) = if decimals > 0.0 { (power, 1.0) } else { (1.0, power) };
    let scaled = size * up / down;
    if scaled >= 1e15 || scaled.is_nan() {
        return number;
    }
    // A cast is one instruction on every processor, where `floor` may be a call.
    let below = scaled as i64;
    let above = below + i64::from((below as f64) < scaled);
    let (low, high) = (below as f64 / up * down, above as f64 / up * down);
    let goes_down = (size - low < high - size) | (size - low == high - size) & (below % 2 == 0);
    [high, low][usize::from(goes_down)].copysign(number)
}

pub fn signif(number: f64, digits: f64) -> f64 {
    if number == 0.0 || !number.is_finite() || digits > 17.0 {
        return number;
    }
    let digits = digits.round().max(1.0);
    let shift = digits - 1.0 - number.abs().log10().floor();
    let power = 10_f64.powi(shift.abs() as i32);
    match shift {
        0.0..=22.0 => (number * power).round_ties_even() / power,
        -22.0..0.0 => (number / power).round_ties_even() * power,
        _ => format!("{number:.*e}", digits as usize - 1).parse().unwrap_or(number),
    }
}

fn to_digits(cx: &mut Cx, call: &Call, cut: fn(f64, f64) -> f64) -> Result<Value> {
    let value: Value = call.get(cx, "x")?;
    let digits: Buffer<f64> = call.get(cx, "digits")?;
    let Some(digits) = digits.only().filter(|digits| !digits.is_nan()) else {
        return of_pairs(cx, call, ["x", "digits"], |x, digits| if digits.is_nan() { digits } else { cut(x, digits) });
    };
    let mut result = each(cx, call, &value, |x| cut(x, digits))?;
    // Rounding to 0 or 1 is a cutoff of one half, which is wrong on the log-odds scale.
    if digits == 0.0
        && value
            .as_vector()
            .and_then(|x| x.attributes()?.prediction)
            .is_some_and(|made| made.scale == crate::value::Scale::LogOdds)
    {
        crate::eval::ops::warn_of_uncut(
            cx,
            crate::eval::ops::Operand { value: &value, expr: call.expr("x") },
            "and rounding does not make them 0 or 1",
        );
    }
    if let (Some(made), Value::Vector(rounded), true) =
        (value.as_vector().and_then(|x| x.attributes()?.prediction), &mut result, digits > 0.0)
    {
        rounded.attributes_mut().prediction = Some(made);
    }
    Ok(result)
}

fn zapsmall(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (numbers, digits): (Buffer<f64>, f64) = (call.get(cx, "x")?, call.get(cx, "digits")?);
    let largest = numbers.iter().fold(0.0_f64, |largest, x| largest.max(x.abs()));
    let decimals = if largest > 0.0 { (digits - largest.log10()).max(0.0) } else { digits };
    let value = call.get(cx, "x")?;
    each(cx, call, &value, |x| round(x, decimals))
}

fn of_pairs(cx: &mut Cx, call: &Call, names: [&str; 2], function: impl Fn(f64, f64) -> f64) -> Result<Value> {
    let (a, b): (Buffer<f64>, Buffer<f64>) = (call.get(cx, names[0])?, call.get(cx, names[1])?);
    let model: Vector = call.get(cx, names[usize::from(b.len() > a.len())])?;
    let result = Vector::from(ops::zip(&a, &b, |a, b| if a.is_nan() { a } else { function(a, b) }));
    Ok(if result.len() == model.len() { result.with_shape_of(&model) } else { result }.into())
}

fn log_choose(n: f64, k: f64) -> f64 {
    libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0)
}

fn choose(n: f64, k: f64) -> f64 {
    let (k, is_whole) = (k.round(), n.fract() == 0.0);
    let k = if is_whole && n >= 0.0 && n - k < k { n - k } else { k };
    let ways = match k {
        ..0.0 => 0.0,
        ..1000.0 => (1..=k as i32).fold(1.0, |ways, step| ways * ((n - f64::from(step) + 1.0) / f64::from(step))),
        _ => log_choose(n, k).exp(),
    };
    if is_whole { ways.round() } else { ways }
}

fn parallel(cx: &mut Cx, call: &Call, wins: fn(f64, f64) -> bool) -> Result<Value> {
    let (vectors, _) = call.dots::<Vector>(cx)?;
    let Some(first) = vectors.first() else { return Err(call.missing("...")) };
    let skips_na: bool = call.get(cx, "na.rm")?;
    let mut best = first.doubles();
    for (arg, vector) in call.quoted("...").zip(&vectors) {
        let numbers = if *vector.kind() == Kind::Date { vector.doubles() } else { call.convert(cx, arg)? };
        let better = |a: f64, b: f64| if wins(b, a) || if skips_na { a.is_nan() } else { b.is_nan() } { b } else { a };
        best = ops::zip(&best, &numbers, better);
    }
    let model = concatenate(&vectors.iter().map(|vector| vector.take_unnamed(&[])).collect::<Vec<_>>())?;
    let widest = vectors.iter().map(Vector::type_of).fold(Type::Integer, Type::max);
    let data = Data::Double(best).cast(widest);
    Ok(if data.len() == first.len() { first.with_data(data) } else { model.with_data(data) }.into())
}
