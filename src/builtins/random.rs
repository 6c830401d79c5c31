//! The random stream: seeds, samples and jitter.

use crate::diagnostic::{count, thousands};
use crate::eval::prelude::*;
use crate::host::Monitor;
use crate::numeric::random::{Rng, SampleKind};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("set.seed(seed, kind = NULL, normal.kind = NULL, sample.kind = NULL)", set_seed)
        .invisible()
        .doc("Start the random numbers at a known place, so that a script gives the same results each time, and R's.")
        .example("set.seed(1)\nrunif(2)"),
    Builtin::new("RNGkind(kind = NULL, normal.kind = NULL, sample.kind = NULL)", rng_kind)
        .own_visibility()
        .doc("Name the random generators. `sample.kind = \"Rounding\"` gives the samples of R before 3.6.0.")
        .example("RNGkind()"),
    Builtin::new("RNGversion(vstr)", rng_version)
        .invisible()
        .doc("Draw samples as that version of R did.")
        .example("RNGversion(\"4.0.0\")"),
    Builtin::new("sample(x, size, replace = FALSE, prob = NULL)", sample)
        .reads_little()
        .doc("Draw elements of `x` at random, or shuffle them. One number `n` stands for `1:n`.")
        .example("set.seed(1)\nsample(10, 3)"),
    Builtin::new("sample.int(n, size, replace = FALSE, prob = NULL)", |cx, call| {
        let population = call.get(cx, "n")?;
        Ok(numbered(draw_positions(cx, call, population)?, population))
    })
    .doc("Draw whole numbers from 1 to `n` at random.")
    .example("set.seed(1)\nsample.int(10, 3)"),
    Builtin::new("jitter(x, factor = 1, amount = NULL)", jitter)
        .doc("Add a little random noise, so that equal values do not hide each other in a plot.")
        .example("set.seed(1)\njitter(c(0, 0, 1, 1))"),
    Builtin::new("rmultinom(n, size, prob)", multinomial)
        .doc("Spread `size` trials over categories at random, `n` times: a column for each time.")
        .example("set.seed(1)\nrmultinom(2, 10, c(0.2, 0.3, 0.5))"),
];

#[derive(Default)]
struct Stream {
    rng: Option<Box<Rng>>,
    sample_kind: SampleKind,
    has_seed: bool,
    drew_without_seed: bool,
    uses: u64,
}

/// The session's random numbers.
pub fn rng(cx: &mut Cx) -> &mut Rng {
    let seed = if cx.state::<Stream>().rng.is_none() { cx.host.fresh_seed() } else { 0 };
    let stream = cx.state::<Stream>();
    stream.uses += 1;
    stream.drew_without_seed |= !stream.has_seed;
    let rng = stream.rng.get_or_insert_with(|| Box::new(Rng::seeded(seed)));
    rng.sample_kind = stream.sample_kind;
    rng
}

/// Does some work from a seed, and leaves the stream where it was.
pub fn with_seed<T>(cx: &mut Cx, seed: i32, work: impl FnOnce(&mut Cx) -> T) -> T {
    let stream = cx.state::<Stream>();
    let before =
        (stream.rng.replace(Box::new(Rng::seeded(seed as u32))), std::mem::replace(&mut stream.has_seed, true));
    let result = work(cx);
    let stream = cx.state::<Stream>();
    (stream.rng, stream.has_seed) = before;
    result
}

/// Goes on from a seed that was itself drawn, so the script is no more repeatable than it was.
pub fn reseed(cx: &mut Cx, seed: u32) {
    cx.state::<Stream>().rng = Some(Box::new(Rng::seeded(seed)));
}

/// A count that goes up whenever something is drawn.
pub fn uses(cx: &mut Cx) -> u64 {
    cx.state::<Stream>().uses
}

/// Whether anything was drawn before `set.seed()`, so that another run would differ.
pub fn drew_without_seed(cx: &mut Cx) -> bool {
    cx.state::<Stream>().drew_without_seed
}

/// Runs `work`, whose draws only change how a picture looks and so need no seed.
pub fn for_looks<T>(cx: &mut Cx, work: impl FnOnce(&mut Cx) -> T) -> T {
    let before = drew_without_seed(cx);
    let result = work(cx);
    cx.state::<Stream>().drew_without_seed = before;
    result
}

fn choose_kinds(cx: &mut Cx, call: &Call) -> Result<()> {
    for (parameter, only) in [("kind", "Mersenne-Twister"), ("normal.kind", "Inversion")] {
        if call.get::<Option<Value>>(cx, parameter)?.is_some() {
            call.choice(cx, parameter, &[(only, ()), ("default", ())])?;
        }
    }
    if call.get::<Option<Value>>(cx, "sample.kind")?.is_some() {
        use SampleKind::{Rejection, Rounding};
        let kinds = [("Rejection", Rejection), ("Rounding", Rounding), ("default", Rejection)];
        cx.state::<Stream>().sample_kind = call.choice(cx, "sample.kind", &kinds)?;
    }
    Ok(())
}

fn set_seed(cx: &mut Cx, call: &Call) -> Result<Value> {
    let seed: Option<i32> = if call.has("seed") { call.get(cx, "seed")? } else { return Err(call.missing("seed")) };
    choose_kinds(cx, call)?;
    let stream = cx.state::<Stream>();
    stream.rng = seed.map(|seed| Box::new(Rng::seeded(seed as u32)));
    stream.has_seed = seed.is_some();
    Ok(Value::Null)
}

fn rng_kind(cx: &mut Cx, call: &Call) -> Result<Value> {
    let sampler = if cx.state::<Stream>().sample_kind == SampleKind::Rounding { "Rounding" } else { "Rejection" };
    choose_kinds(cx, call)?;
    cx.visible = call.args.is_empty();
    Ok(Texts::of(["Mersenne-Twister", "Inversion", sampler]).into())
}

fn rng_version(cx: &mut Cx, call: &Call) -> Result<Value> {
    let version: Option<Vec<u32>> = call.get::<Texts>(cx, "vstr")?.str(0).split('.').map(|n| n.parse().ok()).collect();
    let Some(version) = version.filter(|version| version[..] >= [1, 7][..]) else {
        return Err(call.invalid("vstr", "`RNGversion()` needs a version of R from 1.7.0 on, such as \"3.5.1\"."));
    };
    let is_old = version[..] < [3, 6][..];
    cx.state::<Stream>().sample_kind = if is_old { SampleKind::Rounding } else { SampleKind::Rejection };
    Ok(Value::Null)
}

fn sample(cx: &mut Cx, call: &Call) -> Result<Value> {
    let from: Vector = call.get(cx, "x")?;
    if from.len() == 1 && from.is_numeric() && (1.0..4.5e15).contains(&from.doubles()[0]) {
        let population = from.doubles()[0] as usize;
        return Ok(numbered(draw_positions(cx, call, population)?, population));
    }
    let Some(frame) = Frame::of(&from) else {
        return Ok(from.take(&draw_positions(cx, call, from.len())?).into());
    };
    let (table, size) = (call.code("x"), call.code("size"));
    let message = format!("`sample()` of a table draws from its {}, not its rows.", count(frame.ncol(), "column"));
    let size = if call.has("size") { format!(", {size}") } else { String::new() };
    let help = format!("For rows, write `{table}[sample(nrow({table}){size}), ]`.");
    let positions = draw_positions(cx, call, frame.ncol()).map_err(|error| match error.code {
        "sample-size" => Diagnostic::error(error.code, &message).at(call.span_of("x")).help(&help),
        _ => error,
    })?;
    cx.advise(Diagnostic::warning("sample-size", message).at(call.span_of("x")).help(help));
    Ok(frame.select(&positions).into())
}

fn numbered(positions: Vec<usize>, population: usize) -> Value {
    match i32::try_from(population) {
        Ok(_) => positions.into_iter().map(|at| at as i32 + 1).collect::<Vector>().into(),
        Err(_) => positions.into_iter().map(|at| at as f64 + 1.0).collect::<Vector>().into(),
    }
}

fn draw_positions(cx: &mut Cx, call: &Call, population: usize) -> Result<Vec<usize>> {
    let size = call.get::<Option<usize>>(cx, "size")?.unwrap_or(population);
    if call.has("size") && call.get::<Option<f64>>(cx, "size")?.is_some_and(|size| 0.0 < size && size < 1.0) {
        let warning = Diagnostic::warning("sample-size", "`size` counts draws, so a share below 1 draws nothing.");
        let help = format!("For that share of them, write `size = {} * {population}`.", call.code("size"));
        cx.advise(warning.at(call.span_of("size")).help(help));
    }
    let (replace, weights) = (call.get(cx, "replace")?, call.get::<Option<Buffer<f64>>>(cx, "prob")?);
    positions(cx, population, size, replace, weights.as_deref()).map_err(|error| {
        let culprit = if error.code == "sample-size" { "size" } else { "prob" };
        error.at(call.span_of(culprit))
    })
}

/// Positions from 0, as R's `sample.int` draws them.
pub fn positions(
    cx: &mut Cx,
    population: usize,
    size: usize,
    replace: bool,
    weights: Option<&[f64]>,
) -> Result<Vec<usize>> {
    let available = match weights {
        Some(weights) => usable_weights(weights, population)?,
        None => population,
    };
    if size > available && (!replace || available == 0) {
        let message = format!("I can't draw {} from only {}.", count(size, "value"), thousands(available));
        let help = (available > 0).then(|| "Draw fewer, or add `replace = TRUE` to allow repeats.".into());
        return Err(Diagnostic::error("sample-size", message).maybe_help(help));
    }
    room_for::<[usize; 2]>(size)?;
    Ok(match weights {
        None if replace || size < 2 => rng(cx).sample_with_replacement(population, size),
        None => {
            room_for::<usize>(population.min(size.saturating_mul(32)))?;
            rng(cx).sample(population, size)
        }
        Some(weights) if replace => rng(cx).weighted_with_replacement(weights, size),
        Some(weights) => {
            let mut own = rng(cx).clone();
            let drawn = own.weighted(weights, size, || cx.poll())?;
            *rng(cx) = own;
            drawn
        }
    })
}

/// How many of the weights are above 0.
fn usable_weights(weights: &[f64], population: usize) -> Result<usize> {
    let refuse = |message: String| Err(Diagnostic::error("bad-argument", message));
    if weights.len() != population {
        let (values, given) = (count(population, "value"), thousands(weights.len()));
        return refuse(format!("There must be one probability for each of the {values}, but I found {given}."));
    }
    if weights.iter().any(|weight| !weight.is_finite() || *weight < 0.0) {
        return refuse("A probability can't be negative, missing or infinite.".into());
    }
    match weights.iter().filter(|weight| **weight > 0.0).count() {
        0 => refuse("At least one probability must be above 0.".into()),
        positive => Ok(positive),
    }
}

fn jitter(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (values, factor): (Buffer<f64>, f64) = (call.get(cx, "x")?, call.get(cx, "factor")?);
    let mut finite: Vec<f64> = values.iter().copied().filter(|x| x.is_finite()).collect();
    finite.sort_unstable_by(f64::total_cmp);
    let (Some(&low), Some(&high)) = (finite.first(), finite.last()) else { return call.get(cx, "x") };
    let spread = [high - low, low.abs()].into_iter().find(|spread| *spread != 0.0).unwrap_or(1.0);
    let amount = match call.get::<Option<f64>>(cx, "amount")? {
        Some(0.0) => factor * (spread / 50.0),
        Some(amount) => amount,
        None => {
            // Values that differ only in their fourth digit count as equal.
            let grain = 10_f64.powf(3.0 - spread.log10().floor());
            finite.iter_mut().for_each(|x| *x = (*x * grain).round_ties_even() / grain);
            finite.dedup();
            let alone = if finite[0] == 0.0 { spread / 10.0 } else { finite[0] / 10.0 };
            factor / 5.0 * finite.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(alone).abs()
        }
    };
    let moved: Vector = for_looks(cx, |cx| {
        let rng = rng(cx);
        values.iter().map(|x| if amount == 0.0 { *x } else { x + (2.0 * amount * rng.uniform() - amount) }).collect()
    });
    Ok(moved.with_shape_of(&call.get(cx, "x")?).into())
}

fn multinomial(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (times, size): (usize, i32) = (call.get(cx, "n")?, call.get(cx, "size")?);
    let weights: Buffer<f64> = call.get(cx, "prob")?;
    usable_weights(&weights, weights.len()).at(call.span_of("prob"))?;
    if size < 0 {
        return Err(call.invalid("size", "`size` can't be negative."));
    }
    room_for::<i32>(times.saturating_mul(weights.len()))?;
    let axes = vec![Axis::new(weights.len(), call.get::<Vector>(cx, "prob")?.names().cloned()), Axis::new(times, None)];
    let (total, rng) = (weights.iter().sum::<f64>(), rng(cx));
    let mut counts = Vec::with_capacity(times * weights.len());
    for _ in 0..times {
        let (mut trials, mut left) = (size, 1.0);
        for share in weights[..weights.len() - 1].iter().map(|weight| weight / total) {
            let drawn =
                if share > 0.0 { rng.binomial(trials.into(), (share / left).clamp(0.0, 1.0)) as i32 } else { 0 };
            (trials, left) = (trials - drawn, left - share);
            counts.push(drawn);
        }
        counts.push(trials);
    }
    Ok(Vector::from(counts).with_axes(axes).into())
}
