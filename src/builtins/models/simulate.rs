//! Drawing from a model: new outcomes, and coefficients.

use nalgebra::DMatrix;

use super::model;
use crate::builtins::base::algebra::symmetric_eigen;
use crate::builtins::random::{rng, with_seed};
use crate::eval::prelude::*;
use crate::model::{Distribution, Fit, Outcome};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("simulate(object, nsim = 1, seed)", simulate)
        .doc("Draw new outcomes from a fitted model: a table with a column for each of `nsim` sets.")
        .example("set.seed(1)\nhead(simulate(glm(am ~ wt, data = mtcars, family = binomial), nsim = 3))"),
    Builtin::new("mvrnorm(n = 1, mu, Sigma)", joint_normal)
        .doc("Draw rows from a multivariate normal distribution, such as that of a model's coefficients.")
        .example("model <- lm(mpg ~ wt, data = mtcars)\nset.seed(1)\nmvrnorm(3, coef(model), vcov(model))"),
];

fn outcomes(cx: &mut Cx, fit: &Fit) -> Vector {
    let (response, rng, spread) = (&fit.response, rng(cx), fit.dispersion().sqrt());
    let draw = |(row, mean): (usize, &f64)| match fit.family().distribution {
        Distribution::Binomial => rng.binomial(response.weight(row).round(), *mean),
        Distribution::Poisson => rng.poisson(*mean),
        Distribution::Gaussian => mean + spread / response.weight(row).sqrt() * rng.normal(),
    };
    let drawn: Vec<f64> = fit.fitted().iter().enumerate().map(draw).collect();
    match &response.outcome {
        Outcome::Levels(levels) => Factor {
            codes: drawn.iter().map(|y| 1 + i32::from(*y > 0.0)).collect(),
            levels: levels.clone(),
            ordered: false,
        }
        .into(),
        Outcome::Counts(trials) => {
            let failures = trials.iter().zip(&drawn).map(|(all, yes)| all - yes);
            let columns = fit.frame.columns[0].values.axes().last().cloned().unwrap_or(Axis::new(2, None));
            drawn
                .iter()
                .copied()
                .chain(failures)
                .collect::<Vector>()
                .with_axes(vec![Axis::new(drawn.len(), None), columns])
        }
        _ if fit.family().is_binomial() => {
            drawn.iter().enumerate().map(|(row, yes)| yes / response.weight(row)).collect()
        }
        _ => drawn.into(),
    }
}

fn simulate(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (fit, times): (_, usize) = (model(cx, call, "object")?, call.get(cx, "nsim")?);
    let has_whole_weights =
        fit.response.weights.iter().flat_map(|weights| weights.iter()).all(|weight| weight.fract() == 0.0);
    if fit.family().is_quasi || fit.family().is_binomial() && !has_whole_weights {
        return Err(call
            .invalid("object", "A quasi family, or weights that are not counts, give no distribution to draw from."));
    }
    room_for::<[f64; 2]>(times.saturating_mul(fit.frame.nrow() + 16))?;
    let draw = |cx: &mut Cx| Vec::from_iter((1..=times).map(|number| (format!("sim_{number}"), outcomes(cx, &fit))));
    let columns = match call.get::<Option<i32>>(cx, "seed")? {
        Some(seed) => with_seed(cx, seed, draw),
        None => draw(cx),
    };
    Ok(Frame { rows: fit.frame.rows.clone(), ..Frame::new(columns, Flavor::Base) }.into())
}

fn joint_normal(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (count, means): (usize, Buffer<f64>) = (call.get(cx, "n")?, call.get(cx, "mu")?);
    let (spread, mut eigen) = symmetric_eigen(cx, call, "Sigma")?;
    call.same_length(("mu", means.len()), ("Sigma", eigen.values.len()))?;
    if eigen.values.iter().any(|value| *value < -1e-6 * eigen.values[0].abs()) {
        return Err(
            call.invalid("Sigma", "This is no covariance matrix: some combination would have a negative variance.")
        );
    }
    room_for::<[f64; 2]>(count.saturating_mul(means.len()))?;
    eigen.vectors.column_iter_mut().zip(eigen.values).for_each(|(mut vector, value)| vector *= value.max(0.0).sqrt());
    let rng = rng(cx);
    let mut rows = DMatrix::from_fn(count, means.len(), |_, _| rng.normal()) * eigen.vectors.transpose();
    rows.column_iter_mut().zip(means.iter()).for_each(|(mut column, mean)| column.add_scalar_mut(*mean));
    let (rows, names) =
        (Vector::from(Vec::from(rows.data)), call.get::<Vector>(cx, "mu")?.names().cloned().or(spread.rows.labels));
    Ok(if count == 1 {
        rows.with_names(names)
    } else {
        rows.with_axes(vec![Axis::new(count, None), Axis::new(means.len(), names)])
    }
    .into())
}
