//! `glm`, `lm` and `update`.

use std::rc::Rc;

use super::{families, variables};
use crate::eval::prelude::*;
use crate::model::{Control, Family, Fit, Method, NaAction, Origin, Settings, control_list, rewrite};
use crate::syntax::{Argument, Expr, ExprKind, Name};
use crate::value::{Formula, Promise};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("glm(formula, family = gaussian, data, weights, subset, na.action = na.omit, start, offset, control, \
         method = \"glm.fit\", contrasts, maxit, epsilon, model, x, y)", glm)
        .masked("formula weights subset offset", "data")
        .doc("Fit a generalised linear model. With `family = binomial` it is a logistic regression, whose event is TRUE, 1 \
         or a factor's second level. Rows with a missing value are left out. `method = \"firth\"` gives finite \
         estimates under separation.")
        .example("glm(am ~ wt, data = mtcars, family = binomial)"),
    Builtin::new("lm(formula, data, subset, weights, na.action = na.omit, contrasts, offset, family, model, x, y)", lm)
        .masked("formula weights subset offset", "data")
        .doc("Fit a linear model by least squares. It refuses `family`: for a yes-or-no outcome, use `glm()`.")
        .example("lm(mpg ~ wt + hp, data = mtcars)"),
    Builtin::new("glm.control(epsilon = 1e-8, maxit = 25, trace = FALSE)", |cx, call| {
        if call.get(cx, "trace")? {
            return Err(call
                .invalid("trace", "lgr does not show each iteration.")
                .help("The fit's `$iter` counts them."));
        }
        let control = control(cx, call)?;
        Ok(control_list(control.epsilon, control.most_iterations))
    })
    .doc("When `glm()` stops: at a relative change in deviance of `epsilon`, or after `maxit` iterations.")
    .example("glm(am ~ wt, data = mtcars, family = binomial, control = glm.control(maxit = 50))"),
    Builtin::new("update(object, formula., ...)", update)
        .quoting("...")
        .doc("Fit a model again with a changed formula or arguments. In the formula, `.` stands for what was there.")
        .example("update(glm(am ~ wt, data = mtcars, family = binomial), . ~ . + qsec, subset = cyl > 4, method = \"firth\")"),
    Builtin::new("na.exclude(object)", |cx, call| call.builtin(cx, "na.omit", call.args))
        .doc("As `na.omit`, but as a model's `na.action` it keeps the rows' places, as NA, in residuals and predictions.")
        .example("length(fitted(glm(sex ~ bill_dep, data = penguins, family = binomial, na.action = na.exclude)))"),
    Builtin::new("na.fail(object)", |cx, call| {
        let object: Vector = call.get(cx, "object")?;
        let columns = Frame::of(&object).map_or_else(|| vec![object.clone()], |frame| frame.columns);
        if columns.iter().any(|column| column.data.has_na()) {
            return Err(
                Diagnostic::error("missing-values", "This has missing values.").help("`na.omit()` leaves them out.")
            );
        }
        Ok(object.into())
    })
    .doc("Stop if there is a missing value. As a model's `na.action`, it refuses to leave rows out.")
    .example("glm(am ~ wt, data = mtcars, family = binomial, na.action = na.fail)"),
    Builtin::new("na.pass(object)", |cx, call| call.get(cx, "object"))
        .doc("Leave missing values as they are. As the `na.action` of `model.frame()`, it keeps every row.")
        .example("nrow(model.frame(sex ~ bill_dep, data = penguins, na.action = na.pass))"),
];

/// `None` for `na.pass`.
pub fn na_action(cx: &mut Cx, call: &Call) -> Result<Option<NaAction>> {
    if !call.has("na.action") {
        return Ok(Some(NaAction::Omit));
    }
    match call.get(cx, "na.action")? {
        Function::Builtin(name) if name == "na.omit" => Ok(Some(NaAction::Omit)),
        Function::Builtin(name) if name == "na.exclude" => Ok(Some(NaAction::Exclude)),
        Function::Builtin(name) if name == "na.fail" => Ok(Some(NaAction::Fail)),
        Function::Builtin(name) if name == "na.pass" => Ok(None),
        _ => Err(call.invalid("na.action", "`na.action` can be `na.omit`, `na.exclude`, `na.fail` or `na.pass`.")),
    }
}

fn control(cx: &mut Cx, call: &Call) -> Result<Control> {
    let list: Option<Vector> = call.get(cx, "control")?;
    let names = list.as_ref().and_then(Vector::names);
    let is_known =
        |name: &str| ["epsilon", "maxit", "trace"].iter().any(|known| !name.is_empty() && known.starts_with(name));
    if list.as_ref().is_some_and(|list| !list.is_empty() && names.is_none_or(|names| !names.strs().all(is_known))) {
        return Err(call
            .invalid("control", "`control` can set `epsilon` and `maxit`.")
            .help("Write `control = glm.control(maxit = 50)`."));
    }
    let mut setting = |name: &str, default: f64| -> Result<f64> {
        let listed = names.and_then(|names| names.strs().position(|given| name.starts_with(given)));
        let listed = listed.and_then(|at| Some(list.as_ref()?.element(at).as_f64().unwrap_or(NA_REAL)));
        let value = call.get::<Option<f64>>(cx, name)?.or(listed).unwrap_or(default);
        if value > 0.0 { Ok(value) } else { Err(call.invalid(name, format!("`{name}` must be a number above 0."))) }
    };
    Ok(Control::new(setting("epsilon", Control::GLM.epsilon)?, (setting("maxit", 25.0)? as usize).max(1)))
}

fn glm(cx: &mut Cx, call: &Call) -> Result<Value> {
    let formula = variables::formula(cx, call, "formula")?;
    let family = if call.has("family") { families::of_argument(cx, call, "family")? } else { Family::GAUSSIAN };
    let mut settings = Settings::generalised(family);
    settings.method = call.choice(cx, "method", &[("glm.fit", Method::Likelihood), ("firth", Method::Firth)])?;
    (settings.control, settings.start) = (control(cx, call)?, call.get(cx, "start")?);
    if settings.method == Method::Firth && family != Family::LOGISTIC {
        return Err(call
            .invalid("method", "Firth's method is for logistic regression.")
            .help("Add `family = binomial`."));
    }
    let fit = fit_call(cx, call, formula, settings)?;
    if !call.has("family") && fit.response.is_binary {
        let message = format!(
            "With no `family`, `glm()` fits a straight line, but `{}` is a yes-or-no outcome.",
            fit.outcome_variable().name()
        );
        cx.advise(
            Diagnostic::warning("missing-family", message)
                .help("For a logistic regression, add `family = binomial`. To keep the line, add `family = gaussian`."),
        );
    }
    Ok(Value::object(fit))
}

fn lm(cx: &mut Cx, call: &Call) -> Result<Value> {
    let formula = variables::formula(cx, call, "formula")?;
    if let Some(family) = call.arg("family") {
        return Err(Diagnostic::error("missing-family", "`lm()` has no family: it always fits a straight line.")
            .label(family.name_span.or(family.span()), "R would ignore this")
            .help(format!("Write `glm(...)` in place of `lm(...)`, with `family = {}`.", call.code("family"))));
    }
    fit_call(cx, call, formula, Settings::linear()).map(Value::object)
}

fn fit_call(cx: &mut Cx, call: &Call, formula: Rc<Formula>, mut settings: Settings) -> Result<Fit> {
    settings.na_action = na_action(cx, call)?.unwrap_or(NaAction::Fail);
    settings.contrasts = call.get(cx, "contrasts")?;
    // These only say which parts R stores. Here each is worked out when it is asked for.
    for part in ["model", "x", "y"] {
        call.get::<Option<bool>>(cx, part)?;
    }
    let origin = variables::origin(cx, call, call.signature.builtin.name(), formula)?;
    let fit = fit(cx, origin, settings)?;
    // A second predictor after a comma goes to the first parameter that is still free.
    let stray = ["weights", "subset"].into_iter().find(|parameter| {
        let follows_formula = |arg: &Arg| call.args.get(1).is_some_and(|second| std::ptr::eq(second, arg));
        call.arg(parameter).is_some_and(|arg| arg.name.is_none() && follows_formula(arg))
    });
    if let Some(parameter) = stray {
        let code = call.code(parameter);
        let message = format!("`{code}` comes after a comma, so it is taken as `{parameter}` and not as a predictor.");
        let help = format!(
            "Join predictors with `+`: `{} + {code}`. Or name it: `{parameter} = {code}`.",
            fit.origin.formula.to_expr()
        );
        cx.advise(Diagnostic::warning("odd-formula", message).at(call.span_of(parameter)).help(help));
    }
    for concern in fit.concerns(cx)? {
        if concern.is_catchable { cx.warn(concern.diagnostic)? } else { cx.advise(concern.diagnostic) }
    }
    Ok(fit)
}

/// Fits without a word about what may be wrong with the model.
pub fn fit(cx: &mut Cx, origin: Origin, settings: Settings) -> Result<Fit> {
    if origin.formula.left.is_none() {
        return Err(Diagnostic::error("bad-formula", "This formula has no outcome.")
            .at(origin.formula.span)
            .help(format!("Put the outcome before `~`: `y ~ {}`.", origin.formula.right)));
    }
    let (terms, frame) = variables::model_frame(cx, &origin)?;
    Fit::new(origin, terms, frame, settings, cx)
}

/// The same data and settings under another formula.
pub fn refit(cx: &mut Cx, old: &Fit, formula: Formula) -> Result<Fit> {
    let call = old.origin.call_with([Argument::new(Some(Name::new("formula")), formula.to_expr())]);
    let origin = Origin { call, formula: formula.into(), ..old.origin.clone() };
    let names = origin.formula.right.variables();
    let is_used = |list: &Vector, at: &usize| {
        list.names().is_some_and(|given| names.iter().any(|(name, _)| **name == *given.str(*at)))
    };
    let contrasts = old
        .settings
        .contrasts
        .as_ref()
        .map(|list| list.take(&(0..list.len()).filter(|at| is_used(list, at)).collect::<Vec<_>>()));
    cx.quietly(|cx| fit(cx, origin, Settings { start: None, contrasts, ..old.settings.clone() }))
}

fn update(cx: &mut Cx, call: &Call) -> Result<Value> {
    let change = if call.has("formula.") { Some(variables::formula(cx, call, "formula.")?) } else { None };
    if let (Value::Formula(old), Some(change)) = (call.get(cx, "object")?, &change) {
        return Ok(Value::Formula(rewrite::updated(&old, change)?.into()));
    }
    let old = super::model(cx, call, "object")?;
    let formula = change.map(|change| rewrite::updated(&old.formula(), &change)).transpose()?.map(Rc::new);
    let mut changes: Vec<Argument> =
        formula.iter().map(|new| Argument::new(Some(Name::new("formula")), new.to_expr())).collect();
    for arg in call.quoted("...") {
        if arg.name.is_none() {
            return Err(Diagnostic::error("bad-argument", "Each change to a model needs a name.")
                .at(arg.span())
                .help("For example: `update(model, data = other)`."));
        }
        let value = arg.promise.expr().cloned().or_else(|| arg.promise.value().map(Value::to_expr));
        changes.push(Argument { name: arg.name, name_span: arg.name_span, value });
    }
    let changed = old.origin.call_with(changes);
    let ExprKind::Call { arguments, .. } = &changed.kind else { return Ok(Value::Null) };
    let mut args = cx.promises(arguments, call.env);
    for arg in &mut args {
        let (Some(name), Some(expr)) = (arg.name, arg.promise.expr().cloned()) else { continue };
        let is_out_of_reach = |cx: &mut Cx, expr: &Expr| {
            expr.variables().iter().any(|(name, _)| matches!(cx.lookup(*name, call.env), Ok(None)))
        };
        let value = match (name.as_str(), &old.origin.data) {
            _ if call.quoted("...").any(|given| given.name == arg.name) => continue,
            ("formula", _) => Value::Formula(formula.clone().unwrap_or_else(|| old.origin.formula.clone())),
            // The table of a pipe, or of a function that has returned.
            ("data", Some(data)) if is_out_of_reach(cx, &expr) => data.clone().into(),
            _ => continue,
        };
        arg.promise = Promise::evaluated(expr, call.env.clone(), value);
    }
    call.builtin(cx, if old.is_linear() { "lm" } else { "glm" }, &args)
}
