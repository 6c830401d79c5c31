//! `optim`: where a function of several numbers is least.

use crate::diagnostic::did_you_mean;
use crate::eval::prelude::*;
use crate::numeric::optimum::{Stopping, Surface, differences, hessian, simplex, variable_metric};

pub static BUILTINS: &[Builtin] =
    &[Builtin::new("optim(par, fn, gr, ..., method = \"Nelder-Mead\", control = list(), hessian = FALSE)", optim)
        .doc("Find where a function of several numbers is least, from the start `par`, by \"Nelder-Mead\" or \"BFGS\". `control` can \
     set `maxit`, `reltol`, and `fnscale = -1` for the greatest.")
        .example("loss <- function(b) -sum(dbinom(mtcars$am, 1, plogis(b[1] + b[2] * mtcars$wt), log = TRUE))\noptim(c(0, 0), loss)$par")];

const MOST_NUMBERS: usize = 1000;

/// The script's functions.
struct Written<'a> {
    cx: &'a mut Cx,
    call: &'a Call<'a>,
    function: Function,
    gradient: Option<Function>,
    names: Option<Texts>,
    scale: f64,
}

impl Written<'_> {
    fn numbers(&mut self, function: &Function, at: &[f64], parameter: &str, wanted: usize) -> Result<Vec<f64>> {
        let point = Vector::from(at.to_vec()).with_names(self.names.clone());
        self.cx.tick()?;
        let value = self.call.apply_with_dots(self.cx, function, [point.into()])?;
        let numbers = Buffer::<f64>::from_value(&value).filter(|numbers| numbers.len() == wanted).ok_or_else(|| {
            let wanted = crate::diagnostic::count(wanted, "number");
            self.call.invalid(parameter, format!("The function must give {wanted}, but it gave {}.", value.describe()))
        })?;
        Ok(numbers.iter().map(|number| number / self.scale).collect())
    }
}

impl Surface for Written<'_> {
    fn height(&mut self, at: &[f64]) -> Result<f64> {
        Ok(self.numbers(&self.function.clone(), at, "fn", 1)?[0])
    }

    fn slopes(&mut self, at: &[f64]) -> Result<Vec<f64>> {
        let slopes = match self.gradient.clone() {
            Some(gradient) => self.numbers(&gradient, at, "gr", at.len())?,
            None => differences(at, &mut |at| self.height(at), |above, below, width| (above - below) / width)?,
        };
        match slopes.iter().all(|slope| slope.is_finite()) {
            true => Ok(slopes),
            false => Err(self
                .call
                .invalid("fn", "The function has no finite slope at a point that was tried.")
                .help(OVERFLOW)),
        }
    }
}

const OVERFLOW: &str = "Start nearer the answer, or rescale the predictors so that no probability rounds to 0 or 1.";

fn optim(cx: &mut Cx, call: &Call) -> Result<Value> {
    const SETTINGS: [&str; 3] = ["fnscale", "maxit", "reltol"];
    let (start, control): (Buffer<f64>, Vector) = (call.get(cx, "par")?, call.get(cx, "control")?);
    if !(1..=MOST_NUMBERS).contains(&start.len()) || !start.iter().all(|number| number.is_finite()) {
        return Err(call.invalid("par", format!("`par` needs from 1 to {MOST_NUMBERS} finite numbers to start from.")));
    }
    let mut given = (0..control.len()).map(|at| control.names().map_or("", |names| names.str(at)));
    if let Some(name) = given.find(|name| !SETTINGS.contains(name)) {
        let error = call.invalid("control", format!("lgr's `optim()` has no setting `{name}`."));
        return Err(
            error.help(did_you_mean(name, SETTINGS).unwrap_or("It has `fnscale`, `maxit` and `reltol`.".into()))
        );
    }
    let setting = |name: &str, usual: f64| control.field(name).as_ref().and_then(Value::as_f64).unwrap_or(usual);
    let uses_slopes = call.choice(cx, "method", &[("Nelder-Mead", false), ("BFGS", true)])?;
    let stopping = Stopping {
        tolerance: setting("reltol", f64::EPSILON.sqrt()),
        most_steps: setting("maxit", if uses_slopes { 100.0 } else { 500.0 }) as usize,
    };
    let (names, wants_hessian) = (call.get::<Vector>(cx, "par")?.names().cloned(), call.get(cx, "hessian")?);
    let (function, gradient, scale) = (call.get(cx, "fn")?, call.get(cx, "gr")?, setting("fnscale", 1.0));
    let mut written = Written { cx, call, function, gradient, names: names.clone(), scale };
    if !written.height(&start)?.is_finite() {
        return Err(call.invalid("par", "The function has no finite value at the start.").help(OVERFLOW));
    }
    let found = match uses_slopes {
        true => variable_metric(&mut written, &start, stopping)?,
        false => simplex(&mut |at| written.height(at), &start, stopping)?,
    };
    let counts = vec![found.evaluations as i32, found.gradients.map_or(NA_INTEGER, |count| count as i32)];
    let mut parts = vec![
        ("par", Vector::from(found.at.clone()).with_names(names.clone()).into()),
        ("value", (found.value * scale).into()),
        ("counts", Vector::from(counts).with_names(Texts::of(["function", "gradient"])).into()),
        ("convergence", i32::from(!found.has_converged).into()),
        ("message", Value::Null),
    ];
    if wants_hessian {
        let cells: Vector = hessian(&mut written, &found.at)?.into_iter().map(|cell| cell * scale).collect();
        parts.push(("hessian", cells.with_axes(vec![Axis::new(start.len(), names); 2]).into()));
    }
    Ok(Vector::record(parts).into())
}
