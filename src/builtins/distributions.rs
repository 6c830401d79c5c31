//! The `d`, `p`, `q` and `r` functions of each distribution.

use smallvec::SmallVec;

use super::random::rng;
use crate::eval::ops::{Operand, check_not_probability};
use crate::eval::prelude::*;
use crate::numeric::dist::{
    Beta, Binomial, ChiSquared, Distribution, Exponential, FisherF, Gamma, Hypergeometric, LogNormal, Logistic,
    NegativeBinomial, Normal, Poisson, StudentT, Tail, Uniform,
};
use crate::numeric::random::Rng;
use crate::value::{Prediction, Scale};

/// A row is: the name's ending, the title, the parameters, arguments for the examples, the distribution from its
/// parameters, and how to draw from it.
macro_rules! families {
    ($($name:literal, $title:literal, $parameters:literal, $example:literal, $make:expr $(, $kind:ident $draw:expr)?;)*) => {&[$(
        Builtin::new(concat!("d", $name, "(x, ", $parameters, ", log = FALSE)"), |cx, call| density(cx, call, $make))
            .doc(concat!("The density at `x` of the ", $title, " distribution; for counts, the probability of `x`."))
            .example(concat!("d", $name, "(1", $example, ")")),
        Builtin::new(concat!("p", $name, "(q, ", $parameters, ", lower.tail = TRUE, log.p = FALSE)"), |cx, call| {
            probability(cx, call, $make)
        })
        .doc(concat!("The ", $title, " probability of at most `q`, or with `lower.tail = FALSE` of more than `q`."))
        .example(concat!("p", $name, "(1", $example, ")")),
        Builtin::new(concat!("q", $name, "(p, ", $parameters, ", lower.tail = TRUE, log.p = FALSE)"), |cx, call| {
            quantile(cx, call, $make)
        })
        .doc(concat!("The value of the ", $title, " distribution that has probability `p` below it."))
        .example(concat!("q", $name, "(0.95", $example, ")")),
        $(Builtin::new(concat!("r", $name, "(n, ", $parameters, ")"), |cx, call| random(cx, call, Type::$kind, $make, $draw))
            .doc(concat!("Draw `n` random values from the ", $title, " distribution."))
            .example(concat!("set.seed(1)\nr", $name, "(3", $example, ")")),)?
    )*]};
}

pub static BUILTINS: &[Builtin] = families! {
    "norm", "normal", "mean = 0, sd = 1", "", |[mean, sd]| Normal { mean, sd }, Double normal;
    "logis", "logistic", "location = 0, scale = 1", "", |[location, scale]| Logistic { location, scale },
        Double |rng, of| {
            let u = rng.uniform();
            of.location + of.scale * (u / (1.0 - u)).ln()
        };
    "binom", "binomial", "size, prob", ", size = 10, prob = 0.3", |[size, p]| Binomial { size, p },
        Integer |rng, of| rng.binomial(of.size, of.p);
    "chisq", "chi-squared", "df", ", df = 2", |[df]| ChiSquared { df }, Double |rng, of| rng.gamma(of.df / 2.0, 2.0);
    "t", "Student t", "df", ", df = 10", |[df]| StudentT { df }, Double |rng, of| rng.normal() / mean_square(rng, of.df).sqrt();
    "f", "F", "df1, df2", ", df1 = 3, df2 = 10", |[df1, df2]| FisherF { df1, df2 },
        Double |rng, of| mean_square(rng, of.df1) / mean_square(rng, of.df2);
    "unif", "uniform", "min = 0, max = 1", ", max = 5", |[min, max]| Uniform { min, max },
        Double |rng, of| if of.min == of.max { of.min } else { of.min + (of.max - of.min) * rng.uniform() };
    "pois", "Poisson", "lambda", ", lambda = 2", |[mean]| Poisson { mean }, Integer |rng, of| rng.poisson(of.mean);
    "exp", "exponential", "rate = 1", "", |[rate]| Exponential { rate }, Double |rng, of| 1.0 / of.rate * rng.exponential();
    "gamma", "gamma", "shape, rate = 1, scale = 1", ", shape = 2", |[shape, rate, scale]| Gamma { shape, scale: scale / rate },
        Double |rng, of| rng.gamma(of.shape, of.scale);
    "beta", "beta", "shape1, shape2", ", shape1 = 2, shape2 = 3", |[a, b]| Beta { a, b }, Double beta;
    "lnorm", "log-normal", "meanlog = 0, sdlog = 1", "", |[mean, sd]| LogNormal(Normal { mean, sd }),
        Double |rng, of| normal(rng, &of.0).exp();
    "geom", "geometric", "prob", ", prob = 0.3", |[p]| NegativeBinomial { size: 1.0, p }, Integer |rng, of| {
        let mean = rng.exponential() * ((1.0 - of.p) / of.p);
        rng.poisson(mean)
    };
    "nbinom", "negative binomial", "size, prob, mu", ", size = 3, prob = 0.3",
        |[size, p, mean]: [f64; 3]| NegativeBinomial { size, p: if p.is_infinite() { size / (size + mean) } else { p } },
        Integer |rng, of| {
            let mean = if of.p == 1.0 { 0.0 } else { rng.gamma(of.size, (1.0 - of.p) / of.p) };
            rng.poisson(mean)
        };
    "hyper", "hypergeometric", "m, n, k", ", m = 5, n = 7, k = 4", |[white, black, drawn]| Hypergeometric { white, black, drawn };
};

fn normal(rng: &mut Rng, of: &Normal) -> f64 {
    if of.sd == 0.0 || of.mean.is_infinite() { of.mean } else { of.mean + of.sd * rng.normal() }
}

fn beta(rng: &mut Rng, of: &Beta) -> f64 {
    if of.a.min(of.b) > 0.0 && (of.a + of.b).is_finite() { rng.beta(of.a, of.b) } else { of.quantile(0.5, Tail::Lower) }
}

fn mean_square(rng: &mut Rng, df: f64) -> f64 {
    if df.is_finite() { rng.gamma(df / 2.0, 2.0) / df } else { 1.0 }
}

/// The `N` parameters after the first, each recycled.
struct Parameters<const N: usize>(SmallVec<[Buffer<f64>; 3]>);

impl<const N: usize> Parameters<N> {
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let has = |name: &str| call.signature.parameters.iter().any(|known| known.name == name);
        for [one, other] in [["rate", "scale"], ["prob", "mu"]] {
            if call.has(one) && call.has(other) {
                return Err(call.invalid(other, format!("Give `{one}` or `{other}`, but not both.")));
            }
        }
        // Of `prob` and `mu`, the one left out is infinite.
        let unused = if call.has("mu") { "prob" } else { "mu" };
        let read = |parameter: &crate::syntax::Parameter| match parameter.name == unused && has("mu") {
            true => Ok(Buffer::one(f64::INFINITY)),
            false => call.get(cx, &parameter.name),
        };
        call.signature.parameters[1..=N].iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// The longest, or 0 if one is empty.
    fn length(&self) -> usize {
        let lengths = self.0.iter().map(|values| values.len());
        if lengths.clone().any(|length| length == 0) { 0 } else { lengths.max().unwrap_or(1) }
    }

    fn at(&self, index: usize) -> [f64; N] {
        let mut given = [0.0; N];
        for (which, value) in given.iter_mut().enumerate() {
            *value = recycled(&self.0[which], index);
        }
        given
    }
}

fn recycled(values: &[f64], index: usize) -> f64 {
    match values {
        [] => NA_REAL,
        [only] => *only,
        _ if index < values.len() => values[index],
        _ => values[index % values.len()],
    }
}

fn impossible(call: &Call, what: &str) -> Diagnostic {
    let message = format!("`{}()` gave {what}, because a value is outside what the distribution allows.", call.name);
    Diagnostic::warning("out-of-range", message)
        .help("A probability is from 0 to 1, a size is a whole number, and a spread is not negative.")
}

fn apply<const N: usize, D: Distribution>(
    cx: &mut Cx,
    call: &Call,
    make: fn([f64; N]) -> D,
    formula: impl Fn(&D, f64) -> f64,
) -> Result<Vector> {
    let first = &call.signature.parameters[0].name;
    let (points, parameters): (Buffer<f64>, _) = (call.get(cx, first)?, Parameters::<N>::of(cx, call)?);
    let length = if points.is_empty() || parameters.length() == 0 { 0 } else { points.len().max(parameters.length()) };
    room_for::<f64>(length)?;
    let (mut results, mut made_nan) = (Vec::with_capacity(length), false);
    for index in 0..length {
        if index % 4096 == 4095 {
            crate::host::Monitor::poll(cx)?;
        }
        let (x, given) = (recycled(&points, index), parameters.at(index));
        results.push(given.into_iter().chain([x]).find(|value| value.is_nan()).unwrap_or_else(|| {
            let distribution = make(given);
            let result = if distribution.is_valid() { formula(&distribution, x) } else { f64::NAN };
            made_nan |= result.is_nan();
            result
        }));
    }
    if made_nan {
        cx.warn(impossible(call, "NaN"))?;
    }
    let longest = call.signature.parameters[..=N].iter().filter_map(|parameter| {
        call.arg(&parameter.name)?.promise.value()?.as_vector().filter(|vector| vector.len() == length)
    });
    Ok(longest.take(1).fold(Vector::from(results), Vector::with_shape_of))
}

fn tail(cx: &mut Cx, call: &Call) -> Result<(Tail, bool)> {
    let is_lower = !call.has("lower.tail") || call.get(cx, "lower.tail")?;
    Ok((if is_lower { Tail::Lower } else { Tail::Upper }, call.has("log.p") && call.get(cx, "log.p")?))
}

fn density<const N: usize, D: Distribution>(cx: &mut Cx, call: &Call, make: fn([f64; N]) -> D) -> Result<Value> {
    let as_log: bool = call.get(cx, "log")?;
    Ok(apply(cx, call, make, |of, x| if as_log { of.log_density(x) } else { of.density(x) })?.into())
}

fn probability<const N: usize, D: Distribution>(cx: &mut Cx, call: &Call, make: fn([f64; N]) -> D) -> Result<Value> {
    let (tail, as_log) = tail(cx, call)?;
    let formula = |of: &D, x| if as_log { of.log_probability(x, tail) } else { of.probability(x, tail) };
    let mut result = apply(cx, call, make, formula)?;
    if call.name == "plogis" && call.args.len() == 1 {
        let value: Value = call.get(cx, "q")?;
        check_not_probability(cx, call.name, Operand { value: &value, expr: call.expr("q") });
        if value.as_vector().and_then(|given| given.attributes()?.prediction).is_some() {
            result.attributes_mut().prediction = Some(Prediction { scale: Scale::Probability, origin: call.span });
        }
    }
    Ok(result.into())
}

fn quantile<const N: usize, D: Distribution>(cx: &mut Cx, call: &Call, make: fn([f64; N]) -> D) -> Result<Value> {
    let (tail, is_log) = tail(cx, call)?;
    if call.name == "qlogis"
        && let Some(made) = call.get::<Vector>(cx, "p")?.attributes().and_then(|known| known.prediction)
        && made.scale == Scale::LogOdds
    {
        let warning = Diagnostic::warning(
            "log-odds-as-probability",
            "`qlogis()` is for probabilities, but these are already log-odds.",
        );
        cx.advise(warning.at(call.span_of("p")).help("For probabilities, use `plogis()`."));
    }
    let formula = |of: &D, p: f64| match is_log {
        true if p > -0.5 => of.quantile(-p.exp_m1(), tail.opposite()),
        true => of.quantile(p.exp(), tail),
        false => of.quantile(p, tail),
    };
    Ok(apply(cx, call, make, formula)?.into())
}

fn random<const N: usize, D: Distribution>(
    cx: &mut Cx,
    call: &Call,
    of: Type,
    make: fn([f64; N]) -> D,
    draw: impl Fn(&mut Rng, &D) -> f64,
) -> Result<Value> {
    let length = match call.get::<Vector>(cx, "n")?.len() {
        1 => call.get(cx, "n")?,
        several => several,
    };
    room_for::<[f64; 2]>(length)?;
    let parameters = Parameters::<N>::of(cx, call)?;
    let valid = |given: [f64; N]| Some(make(given)).filter(|of| of.is_valid() && !given.iter().any(|x| x.is_nan()));
    let rng = rng(cx);
    let mut one = |distribution: &Option<D>| distribution.as_ref().map_or(f64::NAN, |of| draw(rng, of));
    let drawn: Vec<f64> = if parameters.length() == 1 {
        let fixed = valid(parameters.at(0));
        (0..length).map(|_| one(&fixed)).collect()
    } else {
        (0..length).map(|index| one(&valid(parameters.at(index)))).collect()
    };
    if drawn.iter().any(|x| x.is_nan()) {
        cx.warn(impossible(call, "NA"))?;
    }
    let is_whole = of == Type::Integer && !drawn.iter().any(|x| *x > f64::from(i32::MAX));
    let drawn = Vector::from(drawn);
    Ok(if is_whole { drawn.integers().into() } else { drawn.into() })
}
