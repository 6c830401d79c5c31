//! Models and tests as tibbles.

use super::predict::{self, INTERVALS, Interval, Kind};
use super::variables::{self, NewData};
use super::{model, share, tables};
use crate::diagnostic::{count, thousands};
use crate::eval::prelude::*;
use crate::model::{Coefficient, Fit, ResidualKind, Summary};
use crate::value::RowNames;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("tidy(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE)", tidy)
        .generic()
        .doc("A tibble of a model's coefficients, or of a test. `exponentiate = TRUE` turns a logistic model's estimates and limits into odds ratios.")
        .example("tidy(glm(am ~ wt, data = mtcars, family = binomial), conf.int = TRUE, exponentiate = TRUE)"),
    Builtin::new("tidy.anova(x)", tidy_anova)
        .doc("A table of tests as a tibble.")
        .example("tidy(anova(lm(mpg ~ wt, data = mtcars)))"),
    Builtin::new("tidy.htest(x)", tidy_test)
        .also(&["glance.htest"])
        .doc("A test as a tibble of one row.")
        .example("tidy(t.test(mpg ~ am, data = mtcars))"),
    Builtin::new("glance(x)", glance)
        .generic()
        .doc("A tibble of one row, with a model's measures of fit.")
        .example("glance(glm(am ~ wt, data = mtcars, family = binomial))"),
    Builtin::new("augment(x, data, newdata, type.predict = \"link\", type.residuals = \"deviance\", se_fit = FALSE, interval = \"none\", conf.level = 0.95)", augment)
        .doc("A model's rows with `.fitted`, residuals and influence beside them. `.fitted` is log-odds unless `type.predict = \"response\"`.")
        .example("augment(glm(am ~ wt, data = mtcars, family = binomial), type.predict = \"response\")"),
];

pub fn tibble<'a>(columns: impl IntoIterator<Item = (&'a str, Vector)>) -> Value {
    Frame::new(columns, Flavor::Tibble).into()
}

/// One number for each coefficient, NA where there is none.
pub fn by_coefficient(fit: &Fit, part: fn(&Coefficient) -> f64) -> Vector {
    fit.spread(fit.table().iter().map(part)).into()
}

/// The lower and the upper limits that `confint` gives.
pub fn limits(cx: &mut Cx, fit: &Fit, level: f64, scale: fn(f64) -> f64) -> Result<[(&'static str, Vector); 2]> {
    let limits = fit.intervals(&Vec::from_iter(0..fit.names().len()), level, cx)?;
    let side = |side: usize| {
        limits.iter().map(|limit| if limit[side].is_nan() { NA_REAL } else { scale(limit[side]) }).collect()
    };
    Ok([("conf.low", side(0)), ("conf.high", side(1))])
}

fn tidy(cx: &mut Cx, call: &Call) -> Result<Value> {
    let summarised = call.get::<Value>(cx, "x")?.downcast::<Summary>().map(|summary| Ok(summary.fit.clone()));
    let fit = summarised.unwrap_or_else(|| model(cx, call, "x"))?;
    let scale: fn(f64) -> f64 = if call.get(cx, "exponentiate")? { f64::exp } else { |value| value };
    let mut columns = vec![
        ("term", fit.names().clone().into()),
        ("estimate", fit.spread(fit.table().iter().map(|row| scale(row.estimate))).into()),
        ("std.error", by_coefficient(&fit, |row| row.error)),
        ("statistic", by_coefficient(&fit, |row| row.statistic)),
        ("p.value", by_coefficient(&fit, |row| row.p_value)),
    ];
    if call.get(cx, "conf.int")? {
        let level = share(cx, call, "conf.level")?;
        columns.extend(limits(cx, &fit, level, scale)?);
    }
    Ok(tibble(columns))
}

fn tidy_anova(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table: Frame = call.get(cx, "x")?;
    let heading = tables::heading(&table).replace("\n    ", "");
    let models =
        heading.lines().filter_map(|line| line.strip_prefix("Model ")?.split_once(": ").map(|(_, formula)| formula));
    let terms =
        Some(Texts::of(models)).filter(|models| models.len() == table.nrow()).unwrap_or_else(|| table.rows.texts());
    let renamed = table.iter().map(|(name, column)| {
        let name = match name {
            "Df" => "df",
            "Deviance" => "deviance",
            "Resid. Df" | "Res.Df" => "df.residual",
            "Resid. Dev" => "residual.deviance",
            "RSS" => "rss",
            "Sum Sq" | "Sum of Sq" => "sumsq",
            "Mean Sq" => "meansq",
            "F" | "F value" | "Chisq" | "LR Chisq" => "statistic",
            "#Df" => "X.Df",
            _ if name.starts_with("Pr(") => "p.value",
            other => other,
        };
        (name, column.clone())
    });
    Ok(tibble([("term", terms.into())].into_iter().chain(renamed)))
}

fn tidy_test(cx: &mut Cx, call: &Call) -> Result<Value> {
    let test: Vector = call.get(cx, "x")?;
    let part = |name: &str| test.field(name).and_then(|part| Vector::from_value(&part)).filter(|part| !part.is_empty());
    let mut columns: Vec<(String, Vector)> = Vec::new();
    let mut spread = |name: &str, values: Option<Vector>| {
        let Some(values) = values else { return };
        let label = |at: usize| match (name, values.names()) {
            ("conf.int", _) => ["conf.low", "conf.high"][at.min(1)].into(),
            _ if values.len() == 1 => name.into(),
            ("parameter", Some(names)) => names.str(at).replace("denom", "den").replace(' ', "."),
            _ => format!("{name}{}", at + 1),
        };
        columns.extend((0..values.len()).map(|at| (label(at), values.take_unnamed(&[at]))));
    };
    let is_t_test = part("stderr").is_some();
    spread(
        "estimate",
        part("estimate")
            .filter(|means| is_t_test && means.len() == 2)
            .map(|means| (means.doubles()[0] - means.doubles()[1]).into()),
    );
    ["estimate", "statistic", "p.value", "parameter", "conf.int", "method", "alternative"]
        .into_iter()
        .for_each(|name| spread(name, part(name)));
    Ok(Frame::new(columns, Flavor::Tibble).into())
}

fn glance(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "x")?;
    let mut columns: Vec<(&str, Vector)> = if fit.is_linear() {
        let test = Summary::of(fit.clone()).explained();
        let [r_squared, adjusted, f, p, df] = test.map_or([0.0, 0.0, NA_REAL, NA_REAL, NA_REAL], |test| {
            [test.r_squared, test.adjusted_r_squared, test.f, test.p_value, test.df as f64]
        });
        let names = ["r.squared", "adj.r.squared", "sigma", "statistic", "p.value", "df"];
        names.into_iter().zip([r_squared, adjusted, fit.dispersion().sqrt(), f, p, df].map(Vector::from)).collect()
    } else {
        vec![("null.deviance", fit.null_deviance().into()), ("df.null", fit.null_df().into())]
    };
    columns.extend(
        [("logLik", fit.log_likelihood()), ("AIC", fit.aic()), ("BIC", fit.bic()), ("deviance", fit.deviance())]
            .map(|(name, value)| (name, value.into())),
    );
    columns.extend([("df.residual", fit.residual_df().into()), ("nobs", fit.observations().into())]);
    Ok(tibble(columns))
}

fn augment(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "x")?;
    let kind = call.choice(cx, "type.predict", &[("link", Kind::Link), ("response", Kind::Response)])?;
    let (residual_kind, interval) =
        (call.choice(cx, "type.residuals", &super::influence::KINDS[..2])?, call.choice(cx, "interval", &INTERVALS)?);
    if interval != Interval::None && !fit.is_linear() {
        return Err(call
            .invalid("interval", "Only predictions from `lm()` take `interval`.")
            .help("Use `se_fit = TRUE`, and make the limits on the log-odds scale."));
    }
    let new = NewData::of(cx, call, &fit)?;
    let rows = new.as_ref().map(|new| new.rows(cx, &fit)).transpose()?;
    let mut added = vec![(".fitted", predict::values(&fit, rows.as_ref(), kind, call.span))];
    if interval != Interval::None {
        let limits = predict::limits(&fit, rows.as_ref(), interval, share(cx, call, "conf.level")?);
        added.extend([".lower", ".upper"].into_iter().zip(limits.map(Vector::from)));
    }
    if call.get(cx, "se_fit")? {
        added.push((".se.fit", predict::errors(&fit, rows.as_ref(), kind).into()));
    }
    let mut table = match &new {
        Some(new) => {
            let outcomes = fit.is_linear().then(|| new.evaluate(cx, &fit, &fit.outcome_variable().expr).ok()).flatten();
            let fitted = added[0].1.doubles();
            added.extend(
                outcomes
                    .filter(|y| y.len() == fitted.len())
                    .map(|y| (".resid", y.doubles().iter().zip(fitted.iter()).map(|(y, mean)| y - mean).collect())),
            );
            new.frame.clone()
        }
        None => {
            let (influence, plain) =
                (fit.influence(), if fit.is_linear() { ResidualKind::Response } else { residual_kind });
            let measures = [
                fit.residuals(plain),
                influence.leverages.clone(),
                influence.sigmas(),
                influence.cooks_distances(),
                influence.standardised(residual_kind),
            ];
            added.extend(
                [".resid", ".hat", ".sigma", ".cooksd", ".std.resid"].into_iter().zip(measures.map(Vector::from)),
            );
            let table = variables::table(cx, call, "data")?.unwrap_or_else(|| fit.frame.to_frame());
            for (_, column) in added.iter_mut().filter(|_| table.nrow() != fit.frame.nrow()) {
                *column = fit.padded(column.clone()).with_names(None);
            }
            table
        }
    };
    if table.nrow() != added[0].1.len() {
        let message = format!(
            "The model was fitted to {}, but `data` has {}.",
            count(fit.frame.nrow(), "row"),
            thousands(table.nrow())
        );
        let help = format!(
            "For other rows, or where the fit left some out for missing values, write `newdata = {}`.",
            call.code("data")
        );
        return Err(Diagnostic::error("wrong-length", message).at(call.span_of("data")).help(help));
    }
    let is_numbered = |numbers: &[i32]| numbers.iter().copied().eq(1..=numbers.len() as i32);
    let has_names = match &table.rows {
        RowNames::Automatic(_) => false,
        RowNames::Numbers(numbers) => !is_numbered(numbers),
        RowNames::Labels(labels) => *labels != RowNames::Automatic(labels.len()).texts(),
    };
    added.into_iter().for_each(|(name, column)| table.set(name, column));
    let names = has_names.then(|| (".rownames", table.rows.texts().into()));
    Ok(tibble(names.into_iter().chain(table.iter().map(|(name, column)| (name, column.clone())))))
}
