//! ROC curves and the area under them, as pROC spells them.

use std::rc::Rc;

use super::outcomes;
use crate::builtins::base::output::digits;
use crate::builtins::hypothesis::question;
use crate::builtins::hypothesis::report::Report;
use crate::builtins::models::variables::{self, NewData};
use crate::builtins::models::{share, show};
use crate::eval::prelude::*;
use crate::format::{Style, print_plain};
use crate::model::classify::{Roc, Scored, area_line, compare_areas, interval_line, variance};
use crate::model::wording::join;
use crate::model::{Fit, usual_digits};
use crate::syntax::{Argument, Expr, ExprKind, Name, quote};
use crate::value::{Formula, Mask};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("roc(response, predictor, ..., data, newdata, formula, levels, direction = \"auto\", percent = FALSE, ci = FALSE, auc = TRUE, plot = FALSE, quiet = FALSE)", roc)
        .masked("response predictor formula ...", "data")
        .doc("The ROC curve: sensitivity and specificity at every threshold. Give outcomes and scores, a formula, or a model \
         with or without `newdata`. With `plot = TRUE` it is drawn, and `...` goes to `plot()`.")
        .example("model <- glm(am ~ wt, data = mtcars, family = binomial)\nroc(mtcars$am, fitted(model))"),
    Builtin::new("auc(response, predictor, data, newdata, levels, direction = \"auto\", percent = FALSE, quiet = FALSE)", |cx, call| {
        Ok(curve(cx, call)?.auc().into())
    })
    .masked("response predictor", "data")
    .doc("The area under the ROC curve: the chance that a random event scores higher than a random non-event. It takes what `roc()` takes or gives.")
    .example("auc(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("ci.auc(response, predictor, conf.level = 0.95, method = \"delong\", data, newdata, levels, direction = \"auto\", percent = FALSE, quiet = FALSE)", |cx, call| {
        call.choice(cx, "method", &[("delong", ())])?;
        Ok(curve(cx, call)?.interval(share(cx, call, "conf.level")?).into())
    })
    .also(&["ci"])
    .masked("response predictor", "data")
    .doc("DeLong's confidence interval for the area under an ROC curve.")
    .example("ci.auc(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("roc.test(roc1, roc2, method = \"delong\", alternative = \"two.sided\", conf.level = 0.95)", |cx, call| {
        call.choice(cx, "method", &[("delong", ())])?;
        let (first, second): (Rc<Roc>, Rc<Roc>) = (call.get(cx, "roc1")?, call.get(cx, "roc2")?);
        let test = compare_areas(&first.scored, &second.scored, question(cx, call)?);
        Report::new(test, format!("{} and {}", call.code("roc1"), call.code("roc2"))).finish(cx)
    })
    .doc("DeLong's test that two ROC curves have the same area. Curves for the same outcomes are paired.")
    .example("roc.test(roc(mtcars$vs, mtcars$mpg), roc(mtcars$vs, mtcars$qsec))"),
    Builtin::new("var.roc(x)", |cx, call| {
        let roc: Rc<Roc> = call.get(cx, "x")?;
        Ok((variance(&roc.curve) * roc.unit * roc.unit).into())
    })
    .doc("DeLong's variance of the area under an ROC curve.")
    .example("var(roc(mtcars$vs, mtcars$mpg))"),
    Builtin::new("print.roc(x, digits)", |cx, call| {
        let text = call.get::<Rc<Roc>>(cx, "x")?.printout(options(cx, call)?);
        show(cx, call, &text)
    })
    .invisible()
    .doc("Print which class an ROC curve takes as its cases, and its area.")
    .example("roc(mtcars$vs, mtcars$mpg)"),
    Builtin::new("print.auc(x, digits)", |cx, call| {
        let area: Vector = call.get(cx, "x")?;
        // As in pROC, a number that is worked out from an area is no longer called one.
        let text = match area.attributes().is_some_and(|known| known.provenance.is_some()) {
            true => area_line(&area, options(cx, call)?),
            false => print_plain(Vector::from(area.data.clone()).with_shape_of(&area), &Style::new(cx.options)),
        };
        show(cx, call, &text)
    })
    .invisible()
    .doc("Print the area under an ROC curve. `as.numeric()` gives the plain number.")
    .example("auc(mtcars$vs, mtcars$mpg)"),
    Builtin::new("print.ci.auc(x, digits)", |cx, call| {
        let text = interval_line(&call.get(cx, "x")?, options(cx, call)?);
        show(cx, call, &text)
    })
    .invisible()
    .doc("Print the interval for the area under an ROC curve.")
    .example("ci.auc(mtcars$vs, mtcars$mpg)"),
];

shared!(Roc, "a curve from `roc()`");

fn options(cx: &mut Cx, call: &Call) -> Result<crate::format::Options> {
    let digits = digits(cx, call)?.unwrap_or(usual_digits(cx.options));
    Ok(cx.options.with_digits(digits))
}

fn roc(cx: &mut Cx, call: &Call) -> Result<Value> {
    let is_drawn: bool = call.get(cx, "plot")?;
    if let Some(arg) = call.quoted("...").find(|arg| arg.name.is_some() && !is_drawn) {
        let known = call.signature.parameters.iter().map(|known| known.name.as_str());
        let name = arg.name.map_or("", Name::as_str);
        let advice = match crate::diagnostic::did_you_mean(name, known) {
            Some(help) => {
                return Err(Diagnostic::error("unknown-argument", format!("`roc()` has no argument `{name}`."))
                    .at(arg.name_span)
                    .help(help));
            }
            None => Diagnostic::note("not-needed", format!("`{name}` does nothing without `plot = TRUE`."))
                .at(arg.name_span),
        };
        if ["smooth", "partial.auc", "controls", "cases", "subset", "density"].contains(&name) {
            return Err(
                Diagnostic::error("unknown-argument", format!("lgr's `roc()` has no `{name}`.")).at(arg.name_span)
            );
        }
        cx.advise(advice);
    }
    let roc = Value::Object(curve(cx, call)?);
    if is_drawn {
        let options = call.quoted("...").filter(|arg| arg.name.is_some()).cloned();
        call.builtin(cx, "plot", &[Arg::positional(roc.clone())].into_iter().chain(options).collect::<Vec<_>>())?;
    }
    Ok(roc)
}

/// Outcomes or scores, with how and where the script wrote them.
struct Given {
    values: Vector,
    code: String,
    span: Span,
}

impl Given {
    fn of_parameter(cx: &mut Cx, call: &Call, parameter: &str) -> Result<Self> {
        Ok(Self {
            values: outcomes::column(cx, call, parameter)?,
            code: call.code(parameter),
            span: call.span_of(parameter),
        })
    }

    fn of_expr(cx: &mut Cx, call: &Call, expr: &Expr, table: Option<&Frame>, env: &crate::value::Env) -> Result<Self> {
        let expr = expr
            .as_text()
            .filter(|_| table.is_some())
            .map_or_else(|| expr.clone(), |name| Expr::new(ExprKind::Name(Name::new(name)), expr.span));
        let env = table.map_or_else(|| env.clone(), |table| env.masked(Mask::whole(table.clone(), call.span)));
        let value = cx.eval(&expr, &env)?;
        let values = Vector::from_value(&value).filter(|values| !values.is_list());
        let values =
            values.ok_or_else(|| call.wrong_type("predictor", "a value for each row", &value).label(expr.span, ""))?;
        Ok(Self { values, code: expr.to_string(), span: expr.span })
    }
}

/// The call as pROC shows it: under the method's name, with the first arguments named.
fn shown_call(call: &Call, method: &str, leading: &[&str]) -> Expr {
    let mut unnamed =
        leading.iter().filter(|name| call.args.iter().all(|arg| arg.name.is_none_or(|given| given != **name)));
    let mut arguments: Vec<Argument> = call
        .args
        .iter()
        .map(|arg| {
            let value = arg.promise.expr().cloned().unwrap_or_else(|| Expr::name("."));
            Argument::new(arg.name.or_else(|| unnamed.next().map(|name| Name::new(name))), value)
        })
        .collect();
    let order = ["levels", "percent", "direction", "quiet", "auc", "ci", "plot"];
    let order = if method == "roc.default" { &order[..] } else { &[] };
    arguments.sort_by_key(|argument| {
        leading.iter().chain(order).position(|name| argument.name.is_some_and(|own| own == *name)).unwrap_or(usize::MAX)
    });
    Expr::call(method, arguments)
}

fn of_formula(cx: &mut Cx, call: &Call, formula: &Formula, data: &str) -> Result<[Given; 2]> {
    let is_sum = matches!(formula.right.kind, ExprKind::Binary { op: crate::model::terms::ADD, .. });
    let Some(left) = formula.left.as_ref().filter(|_| !is_sum) else {
        return Err(Diagnostic::error(
            "bad-formula",
            "An ROC curve needs one outcome and one score: `outcome ~ score`.",
        )
        .at(formula.span)
        .help("For several predictors together, fit a model and write `roc(model)`."));
    };
    let table = variables::table(cx, call, data)?;
    Ok([
        Given::of_expr(cx, call, left, table.as_ref(), &formula.env)?,
        Given::of_expr(cx, call, &formula.right, table.as_ref(), &formula.env)?,
    ])
}

fn curve(cx: &mut Cx, call: &Call) -> Result<Rc<Roc>> {
    let first: Option<Value> = call.get(cx, if call.has("formula") { "formula" } else { "response" })?;
    let unit = if call.get(cx, "percent")? { 100.0 } else { 1.0 };
    let has_interval = call.get::<Option<bool>>(cx, "ci")?.unwrap_or(false);
    let columns = || {
        call.quoted("response")
            .chain(call.quoted("predictor"))
            .chain(call.quoted("..."))
            .filter_map(|arg| arg.promise.expr())
    };
    let (given, shown) = match &first {
        Some(value) if let Some(roc) = value.downcast() => return Ok(roc),
        Some(value) if let Some(fit) = value.downcast::<Fit>() => {
            let new = NewData::of_parameter(
                cx,
                call,
                &fit,
                ["predictor", "data"].into_iter().find(|name| call.has(name)).unwrap_or("newdata"),
            )?;
            let scored = outcomes::of_model(cx, &fit, new.as_ref()).at(call.span_of("response"))?;
            let event = fit.event();
            require_both(&scored, &event.names)?;
            return Ok(Rc::new(Roc {
                curve: scored.curve(),
                scored,
                is_reversed: false,
                levels: event.names,
                response_name: event.outcome,
                predictor_name: "probability".into(),
                call: shown_call(call, "roc", &[]),
                unit,
                has_interval,
            }));
        }
        _ if call.has("newdata") => {
            return Err(call
                .invalid("newdata", "`newdata` only goes with a model.")
                .help("Write `roc(model, newdata = table)`."));
        }
        Some(Value::Formula(formula)) => {
            let data = ["data", "predictor", if call.has("formula") { "response" } else { "data" }]
                .into_iter()
                .find(|name| call.has(name));
            (
                of_formula(cx, call, formula, data.unwrap_or("data"))?,
                shown_call(call, "roc.formula", &["formula", "data"]),
            )
        }
        Some(value)
            if let (Some(table), [_, response, predictor, ..]) =
                (value.as_frame(), &columns().collect::<Vec<_>>()[..]) =>
        {
            let given = [
                Given::of_expr(cx, call, response, Some(&table), call.env)?,
                Given::of_expr(cx, call, predictor, Some(&table), call.env)?,
            ];
            (given, shown_call(call, "roc.data.frame", &["data", "response", "predictor"]))
        }
        _ => {
            let given = [Given::of_parameter(cx, call, "response")?, Given::of_parameter(cx, call, "predictor")?];
            (given, shown_call(call, "roc.default", &["response", "predictor"]))
        }
    };
    let [response, predictor] = given;
    outcomes::require_same_rows(call, ("response", response.values.len()), ("predictor", predictor.values.len()))?;
    let (levels, events) = classes(cx, call, &response, &predictor)?;
    let scores = scores(cx, &predictor)?;
    let mut scored = outcomes::known(cx, &events, &scores)?;
    require_both(&scored, &levels).at(response.span)?;
    let mut curve = scored.curve();
    let is_reversed = match call.choice(cx, "direction", &[("auto", None), ("<", Some(false)), (">", Some(true))])? {
        Some(is_reversed) => is_reversed,
        None => {
            let is_reversed = curve.median(false) > curve.median(true);
            if is_reversed && !call.get::<bool>(cx, "quiet")? {
                let message = format!(
                    "`{}` tends to be lower where `{}` is {}, so the curve takes a low score as the sign of it.",
                    predictor.code, response.code, levels[1]
                );
                cx.advise(
                    Diagnostic::note("other-event", message)
                        .at(predictor.span)
                        .help("If this should be the probability of that class, write `direction = \"<\"`, and expect an area below 0.5."),
                );
            }
            is_reversed
        }
    };
    if is_reversed {
        scored.scores.iter_mut().for_each(|score| *score = 0.0 - *score);
        curve = scored.curve();
    }
    Ok(Rc::new(Roc {
        curve,
        scored,
        is_reversed,
        levels,
        response_name: response.code,
        predictor_name: predictor.code,
        call: shown,
        unit,
        has_interval,
    }))
}

fn require_both(scored: &Scored, levels: &[String; 2]) -> Result<()> {
    match [false, true].into_iter().find(|class| !scored.outcomes.contains(class)) {
        Some(lacking) => Err(Diagnostic::error(
            "one-class",
            format!("An ROC curve needs both outcomes, and no row here is {}.", levels[usize::from(lacking)]),
        )),
        None => Ok(()),
    }
}

/// The labels of the controls and the cases, and which each row is.
fn classes(cx: &mut Cx, call: &Call, response: &Given, predictor: &Given) -> Result<([String; 2], Buffer<Logical>)> {
    if outcomes::has_fractions(&response.values) {
        return Err(Diagnostic::error("bad-outcome", "The outcomes come first, but these look like scores.")
            .at(response.span)
            .help(format!("Write `{}({}, {})`.", call.name, predictor.code, response.code)));
    }
    let given: Option<Vector> = call.get(cx, "levels")?;
    if given.is_none()
        && response.values.is_number_like()
        && let Ok(classes) = outcomes::Classes::of(&response.values, &response.code)
    {
        return Ok((classes.names, classes.events));
    }
    let factor = given
        .as_ref()
        .map_or_else(|| Factor::of(&response.values), |levels| Factor::with_levels(&response.values, levels));
    let (levels, code) = (&factor.levels, &response.code);
    let message = format!(
        "An ROC curve needs two classes, but `{code}` has {}: {}.",
        levels.len(),
        join(levels.strs().map(quote), 4)
    );
    match levels.len() {
        2 => {}
        _ if given.is_some() => {
            return Err(call.invalid("levels", "`levels` needs two values: the controls, then the cases."));
        }
        0 | 1 => return Err(Diagnostic::error("one-class", message).at(response.span)),
        _ => {
            let help = format!(
                "Only the first two are used. Say which is the event: `{code} == {}`.",
                quote(levels.str(levels.len() - 1))
            );
            cx.warn(Diagnostic::warning("many-classes", message).at(response.span).help(help))?;
        }
    }
    let events = factor.codes.map(|code| if code == 1 || code == 2 { (code == 2).into() } else { Logical::Na });
    Ok(([0, 1].map(|level| levels.str(level).into()), events))
}

fn scores(cx: &mut Cx, predictor: &Given) -> Result<Buffer<f64>> {
    const HELP: &str = "Give the probabilities, from `predict(model, newdata, type = \"response\")`.";
    let (values, code) = (&predictor.values, &predictor.code);
    if !values.is_number_like() && !matches!(values.kind(), Kind::Factor { ordered: true, .. }) {
        let message = format!("An ROC curve tries every threshold on a score, but `{code}` is {}.", values.describe());
        return Err(Diagnostic::error("wrong-type", message).at(predictor.span).help(HELP));
    }
    let scores = values.data.doubles();
    if scores.len() > 2 && scores.iter().all(|score| *score == 0.0 || *score == 1.0 || score.is_nan()) {
        let message = format!(
            "`{code}` is only ever 0 or 1, so the curve has one corner and its area is just the balanced accuracy."
        );
        cx.advise(Diagnostic::note("classes-as-scores", message).at(predictor.span).help(HELP));
    }
    Ok(scores)
}
