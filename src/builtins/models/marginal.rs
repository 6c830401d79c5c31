//! Average effects and predictions as the marginaleffects package spells them. Every row counts once.

use super::effects::{Change, Predictor, Predictors};
use super::{model, share, show};
use crate::diagnostic::{did_you_mean, list_some};
use crate::eval::prelude::*;
use crate::format::{Column, Grid, Justify, escape, format_numbers, format_pvalues, pad_all};
use crate::model::Fit;
use crate::numeric::dist::{Distribution, Normal, Tail};
use crate::value::{Collation, KeyOrder, Keys};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("avg_slopes(model, variables, by, conf_level = 0.95)", |cx, call| effects(cx, call, Change::Slope))
        .doc("What `margins()` gives, with tests, for some `variables` or within the groups `by` a predictor.")
        .example("avg_slopes(glm(vs ~ mpg + am, data = mtcars, family = binomial))"),
    Builtin::new("avg_comparisons(model, variables, by, conf_level = 0.95)", |cx, call| {
        effects(cx, call, Change::Unit)
    })
    .doc("As `avg_slopes()`, but a number goes up by 1.")
    .example("avg_comparisons(glm(vs ~ mpg + am, data = mtcars, family = binomial), variables = \"mpg\")"),
    Builtin::new("avg_predictions(model, variables, by, conf_level = 0.95)", predictions)
        .doc("The average prediction: in the groups `by` a predictor, or with every row at each level of one of the `variables`.")
        .example("avg_predictions(glm(vs ~ mpg + am, data = mtcars, family = binomial), by = \"am\")"),
    Builtin::new("print.marginaleffects(x, digits = 3)", print)
        .invisible()
        .doc("Print average effects or predictions. `as.data.frame()` shows all their digits.")
        .example("avg_slopes(lm(mpg ~ wt, data = mtcars))"),
];

const MOST_GROUPS: usize = 1000;

fn chosen<'a>(cx: &mut Cx, call: &Call, predictors: &'a Predictors) -> Result<Vec<&'a Predictor>> {
    let names = || predictors.all.iter().map(|predictor| predictor.name.as_str());
    let wanted = match call.get::<Option<Vector>>(cx, "variables")? {
        Some(list) if list.is_list() => return Err(call.wrong_type("variables", "names in quotes", &list.into())),
        wanted => wanted.map_or_else(|| Texts::of(names()), |wanted| wanted.texts()),
    };
    if let Some(unknown) = wanted.strs().find(|wanted| !names().any(|name| name == *wanted)) {
        let help = did_you_mean(unknown, names()).unwrap_or_else(|| format!("It has {}.", list_some(names(), 8)));
        return Err(call.invalid("variables", format!("The model has no predictor `{unknown}`.")).help(help));
    }
    let mut chosen: Vec<_> = predictors.all.iter().filter(|predictor| wanted.contains(&predictor.name)).collect();
    chosen.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(chosen)
}

/// Calls `work` with a weight of 1 for the rows of each group. Gives the groups' labels, a row for each result.
fn in_groups<T>(
    cx: &mut Cx,
    call: &Call,
    rows: &Frame,
    mut work: impl FnMut(&mut Cx, Option<&[f64]>) -> Result<Vec<T>>,
) -> Result<(Frame, Vec<T>)> {
    let Some(by) = call.get::<Option<Texts>>(cx, "by")?.filter(|by| !by.is_empty()) else {
        return Ok((rows.select(&[]), work(cx, None)?));
    };
    let by = rows.select(&by.strs().map(|name| rows.find(name)).collect::<Result<Vec<_>>>().at(call.span_of("by"))?);
    let groups = Keys::of_columns(&by.columns, by.nrow(), KeyOrder::Sorted(Collation::Dictionary));
    if groups.count > MOST_GROUPS {
        return Err(call.invalid("by", "This makes more than 1,000 groups.").help("Group by a factor."));
    }
    let (mut firsts, mut results) = (Vec::new(), Vec::new());
    for group in groups.groups().iter() {
        let mut weights = vec![0.0; rows.nrow()];
        group.iter().for_each(|row| weights[*row] = 1.0);
        results.extend(work(cx, Some(&weights))?);
        firsts.resize(results.len(), group[0]);
    }
    Ok((by.take(&firsts), results))
}

fn table(cx: &mut Cx, call: &Call, mut columns: Vec<(&str, Vector)>, numbers: &[(f64, f64)]) -> Result<Frame> {
    let reach = Normal::STANDARD.quantile((1.0 - share(cx, call, "conf_level")?) / 2.0, Tail::Upper);
    let chance = |estimate: f64, error: f64| 2.0 * Normal::STANDARD.probability((estimate / error).abs(), Tail::Upper);
    type Part<'a> = &'a dyn Fn(f64, f64) -> f64;
    let parts: [(&str, Part); 7] = [
        ("estimate", &|estimate, _| estimate),
        ("std.error", &|_, error| error),
        ("statistic", &|estimate, error| estimate / error),
        ("p.value", &chance),
        ("s.value", &|estimate, error| -chance(estimate, error).log2()),
        ("conf.low", &|estimate, error| estimate - reach * error),
        ("conf.high", &|estimate, error| estimate + reach * error),
    ];
    columns.extend(
        parts.map(|(name, part)| (name, numbers.iter().map(|(estimate, error)| part(*estimate, *error)).collect())),
    );
    let other = vec![("conf_level".into(), call.get(cx, "conf_level")?)];
    Ok(Frame { class: &["marginaleffects"], other, ..Frame::new(columns, Flavor::Base) })
}

fn effects(cx: &mut Cx, call: &Call, change: Change) -> Result<Value> {
    let fit = model(cx, call, "model")?;
    let predictors = Predictors::of(cx, &fit);
    let chosen = chosen(cx, call, &predictors)?;
    let (groups, effects) = in_groups(cx, call, &predictors.rows, |cx, weights| {
        let each = chosen.iter().map(|predictor| predictors.effects(cx, predictor, change, weights));
        Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    })?;
    let mut order = Vec::from_iter(0..effects.len());
    order.sort_by_key(|at| (&effects[*at].term, &effects[*at].contrast));
    let effects: Vec<_> = order.iter().map(|at| &effects[*at]).collect();
    let mut columns = vec![
        ("term", Texts::of(effects.iter().map(|effect| &effect.term)).into()),
        ("contrast", Texts::of(effects.iter().map(|effect| &effect.contrast)).into()),
    ];
    columns.extend(groups.iter().map(|(name, labels)| (name, labels.take(&order))));
    table(cx, call, columns, &Vec::from_iter(effects.iter().map(|effect| (effect.estimate, effect.error))))
        .map(Value::from)
}

fn predictions(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit: &Fit = &*model(cx, call, "model")?;
    let predictors = Predictors::of(cx, fit);
    let varied = match &chosen(cx, call, &predictors)?[..] {
        _ if !call.has("variables") => None,
        [only] if let Some(levels) = only.levels() => Some((*only, levels)),
        _ => return Err(call.invalid("variables", "lgr takes one factor or yes-or-no predictor here.")),
    };
    let (groups, numbers) = in_groups(cx, call, &predictors.rows, |cx, weights| match &varied {
        None => Ok(vec![fit.estimate_of(&fit.average(&fit.design, weights, cx)?)]),
        Some((predictor, levels)) => (0..levels.len())
            .map(|level| Ok(fit.estimate_of(&fit.average(&predictors.at_level(cx, predictor, level)?, weights, cx)?)))
            .collect(),
    })?;
    let mut columns: Vec<(&str, Vector)> = groups.iter().map(|(name, labels)| (name, labels.clone())).collect();
    if let Some((predictor, levels)) = &varied {
        columns.push((&predictor.name, Vector::from(levels.clone()).recycled(numbers.len())));
    }
    let mut table = table(cx, call, columns, &numbers)?;
    table.set("df", vec![f64::INFINITY; numbers.len()].into());
    Ok(table.into())
}

fn print(cx: &mut Cx, call: &Call) -> Result<Value> {
    let table: Frame = call.get(cx, "x")?;
    let options = cx.options.with_digits(call.get::<usize>(cx, "digits")?.clamp(1, 22));
    let level = table.other.first().and_then(|(_, level)| level.as_f64()).unwrap_or(0.95);
    let (mut columns, mut shared) = (Vec::new(), [String::new(), String::new()]);
    for (name, column) in table.iter().filter(|(name, _)| *name != "df") {
        let numbers = || format_numbers(&column.doubles(), options, 0);
        let texts = || Vec::from_iter(column.texts().strs().map(|text| escape(text).into_owned()));
        let (title, cells) = match name {
            "estimate" => ("Estimate".into(), numbers()),
            "std.error" => ("Std. Error".into(), numbers()),
            "statistic" => ("z".into(), numbers()),
            "p.value" => ("Pr(>|z|)".into(), format_pvalues(&column.doubles(), options, 0.001)),
            "s.value" => {
                ("S".into(), column.doubles().iter().map(|bits| format!("{bits:.1}").replace("inf", "Inf")).collect())
            }
            "conf.low" => (format!("{:.1} %", 50.0 - 50.0 * level), numbers()),
            "conf.high" => (format!("{:.1} %", 50.0 + 50.0 * level), numbers()),
            "term" | "contrast"
                if let [first, rest @ ..] = &texts()[..]
                    && rest.iter().all(|text| text == first) =>
            {
                let at = usize::from(name == "contrast");
                shared[at] = format!("{}: {first}\n", ["Term", "Comparison"][at]);
                continue;
            }
            "term" => ("Term".into(), pad_all(&texts(), Justify::Left)),
            "contrast" => ("Contrast".into(), pad_all(&texts(), Justify::Left)),
            _ => (escape(name).into_owned(), texts()),
        };
        columns.push(Column::right(title, cells));
    }
    let grid = Grid::new(vec![""; table.nrow()], columns).render(options.width);
    show(cx, call, &format!("\n{grid}\n{}Type: response\n{}\n", shared[0], shared[1]))
}
