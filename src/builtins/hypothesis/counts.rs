//! Tests on counts and proportions.

use super::question;
use super::report::Report;
use crate::builtins::classify::splitting::quantile_groups;
use crate::builtins::models::families::require_probabilities;
use crate::builtins::models::{check_share, share};
use crate::eval::prelude::*;
use crate::model::hypothesis::{self, Contingency, Test};
use crate::model::wording::plain;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("chisq.test(x, y, correct = TRUE, p, rescale.p = FALSE)", chi_squared)
        .doc("Pearson's test that a table's rows and columns are independent, or that counts fit the shares `p`. `$expected` has the expected counts.")
        .example("chisq.test(table(mtcars$am, mtcars$vs))"),
    Builtin::new("fisher.test(x, y, or = 1, alternative = \"two.sided\", conf.int = TRUE, conf.level = 0.95)", fisher)
        .doc("The exact test that a table's rows and columns are independent. For two by two it also gives the odds ratio.")
        .example("fisher.test(table(mtcars$am, mtcars$vs))"),
    Builtin::new("prop.test(x, n, p, alternative = \"two.sided\", conf.level = 0.95, correct = TRUE)", proportions)
        .doc("Test that `x` successes in `n` trials have the chance `p`, or that several groups have the same chance.")
        .example("prop.test(c(15, 25), c(50, 50))"),
    Builtin::new("prop.trend.test(x, n, score)", trend)
        .doc("Test that the chance of success rises or falls with the groups' scores, which are 1, 2, ... unless given.")
        .example("prop.trend.test(c(15, 10, 5), c(30, 30, 30))"),
    Builtin::new("binom.test(x, n, p = 0.5, alternative = \"two.sided\", conf.level = 0.95)", |cx, call| {
        let (successes, trials, name) = successes_and_trials(cx, call, " and ")?;
        let ([successes], [trials]) = (&successes[..], &trials[..]) else {
            return Err(call
                .invalid("x", "`binom.test()` takes one count of successes.")
                .help("For several groups, use `prop.test()`."));
        };
        Report::new(
            hypothesis::binomial(successes.round(), trials.round(), share(cx, call, "p")?, question(cx, call)?),
            name,
        )
        .finish(cx)
    })
    .doc("The exact test that `x` successes in `n` trials have the chance `p`.")
    .example("binom.test(7, 20)"),
    Builtin::new("mcnemar.test(x, y, correct = TRUE)", |cx, call| {
        let (table, name) = two_way(cx, call)?;
        let size = table.axes()[0].length;
        if table.len() != size * size {
            return Err(call.invalid("x", "McNemar's test needs a table with the same classes in its rows and columns."));
        }
        Report::new(hypothesis::mcnemar(&table.doubles(), size, call.get(cx, "correct")?), name).finish(cx)
    })
    .doc("Test that paired yes-or-no outcomes change as often in one direction as in the other.")
    .example("mcnemar.test(table(mtcars$am, mtcars$vs))"),
    Builtin::new("mantelhaen.test(x, y, z, alternative = \"two.sided\", correct = TRUE, conf.level = 0.95)", |cx, call| {
        let (table, name) = counted(cx, call, &["x", "y", "z"])?;
        let cells = table.doubles();
        let strata = cells.as_chunks::<4>().0;
        if !matches!(shape(&table)[..], [2, 2, _]) || strata.iter().any(|stratum| stratum.iter().sum::<f64>() < 2.0) {
            return Err(call.invalid("x", "This needs a two-by-two table, of two or more rows, for each level of a third variable."));
        }
        Report::new(hypothesis::mantel_haenszel(strata, question(cx, call)?, call.get(cx, "correct")?), name).finish(cx)
    })
    .doc("Test two yes-or-no variables within the levels of a third, and estimate their common odds ratio.")
    .example("mantelhaen.test(UCBAdmissions)"),
    Builtin::new("hoslem.test(x, y, g = 10)", hosmer_lemeshow)
        .doc("Hosmer and Lemeshow's test of fit: outcomes `x` against fitted probabilities `y`, in `g` groups. A small p-value means a poor fit.")
        .example("model <- glm(vs ~ mpg, data = mtcars, family = binomial)\nhoslem.test(model$y, fitted(model), g = 5)"),
];

fn shape(table: &Vector) -> Vec<usize> {
    table.axes().iter().map(|axis| axis.length).collect()
}

/// Counts, or the table of some variables, and what to call the data.
fn counted(cx: &mut Cx, call: &Call, parameters: &[&str]) -> Result<(Vector, String)> {
    let given: Vec<&str> = parameters.iter().copied().filter(|parameter| call.has(parameter)).collect();
    let mut table: Vector = call.get(cx, "x").map_err(|error| match call.expr("x").map(|expr| &expr.kind) {
        Some(crate::syntax::ExprKind::Formula { left: Some(left), right }) => {
            error.help(format!("This test takes a table: `{}(table({left}, {right}))`.", call.name))
        }
        _ => error,
    })?;
    if given.len() > 1 {
        let mut factors = Vec::new();
        for parameter in &given {
            let values: Vector = call.get(cx, parameter)?;
            if values.is_list() {
                return Err(call.wrong_type(parameter, "a value for each row", &values.into()));
            }
            call.same_length(("x", table.len()), (parameter, values.len()))?;
            factors.push(values);
        }
        let complete: Vec<usize> =
            (0..table.len()).filter(|row| factors.iter().all(|values| !values.data.is_na(*row))).collect();
        let factors = factors
            .iter()
            .map(|values| Arg::positional(Factor::of(&values.take_unnamed(&complete)).without_unused_levels()));
        table = Vector::from_value(&call.builtin(cx, "table", &factors.collect::<Vec<_>>())?).unwrap_or(table);
        table
            .attributes_mut()
            .axes
            .iter_mut()
            .zip(&given)
            .for_each(|(axis, parameter)| axis.title = Some(call.code(parameter)));
    } else if table.is_frame() {
        table = Vector::from_value(&call.builtin(cx, "as.matrix", &[Arg::positional(table.clone())])?).unwrap_or(table);
    }
    if !table.is_number_like() {
        return Err(call
            .wrong_type("x", "counts", &table.into())
            .help(format!("Count the rows first with `table()`, or give two variables: `{}(a, b)`.", call.name)));
    }
    let cells = table.doubles();
    if cells.iter().any(|count| !(0.0..1e15).contains(count)) || cells.iter().all(|count| *count == 0.0) {
        return Err(call.invalid("x", "Counts cannot be negative or missing, or all zero."));
    }
    Ok((table, given.iter().map(|parameter| call.code(parameter)).collect::<Vec<_>>().join(" and ")))
}

fn two_way(cx: &mut Cx, call: &Call) -> Result<(Vector, String)> {
    let (table, name) = counted(cx, call, &["x", "y"])?;
    match shape(&table)[..] {
        [(2..), (2..)] => Ok((table, name)),
        _ => Err(call
            .invalid("x", "This needs a table with two or more rows and two or more columns.")
            .help("Give `table(a, b)`, where each variable has two or more values.")),
    }
}

fn chi_squared(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (table, name) = if call.has("y") { two_way(cx, call)? } else { counted(cx, call, &["x"])? };
    let (observed, shape) = (table.doubles(), shape(&table));
    let (test, expected, variances) = if let [(2..), (2..)] = shape[..] {
        if call.has("p") {
            return Err(call.invalid("p", "`p` is for one set of counts; R would ignore it for a two-way table."));
        }
        let counts = Contingency { counts: &observed, shape: &shape };
        (counts.independence(call.get(cx, "correct")?), counts.expected(), counts.variances())
    } else {
        let given: Option<Buffer<f64>> = call.get(cx, "p")?;
        let shares = given.clone().unwrap_or_else(|| observed.map(|_| 1.0));
        call.same_length(("x", observed.len()), ("p", shares.len()))?;
        let (whole, total) = (shares.iter().sum::<f64>(), observed.iter().sum::<f64>());
        if observed.len() < 2 {
            return Err(call.invalid("x", "This needs two or more counts."));
        }
        if shares.iter().any(|share| !(0.0..).contains(share))
            || given.is_some() && (whole - 1.0).abs() > 1.5e-8 && !call.get::<bool>(cx, "rescale.p")?
        {
            return Err(call
                .invalid(
                    "p",
                    format!("The shares must be 0 or more and add up to 1, but they add up to {}.", plain(whole)),
                )
                .help("Add `rescale.p = TRUE` if they are ratios."));
        }
        let expected: Vec<f64> = shares.iter().map(|share| total * (share / whole)).collect();
        let variances = expected.iter().map(|due| due * (1.0 - due / total)).collect();
        (hypothesis::chi_squared_fit(&observed, &expected), expected, variances)
    };
    let scaled = |spreads: &[f64]| -> Value {
        let each =
            observed.iter().zip(&expected).zip(spreads).map(|((seen, due), spread)| (seen - due) / spread.sqrt());
        table.with_data(Data::Double(each.collect())).into()
    };
    let plain_expected = Vector::from(expected.clone());
    let plain_expected = if shape.len() == 2 {
        plain_expected.with_shape_of(&table)
    } else {
        plain_expected.with_names(table.names().cloned())
    };
    let mut report = Report::new(test, name);
    report.has_whole_parameters = matches!(shape[..], [(2..), (2..)]);
    report.more = vec![
        ("observed", table.clone().into()),
        ("expected", plain_expected.into()),
        ("residuals", scaled(&expected)),
        ("stdres", scaled(&variances)),
    ];
    report.finish(cx)
}

fn fisher(cx: &mut Cx, call: &Call) -> Result<Value> {
    const MOST_CASES: f64 = 1e8;
    let (table, name) = two_way(cx, call)?;
    let (cells, ratio): (_, f64) = (table.doubles().map(f64::round), call.get(cx, "or")?);
    if !(ratio > 0.0 && ratio.is_finite()) {
        return Err(call.invalid("or", "An odds ratio is a number above 0."));
    }
    let test = match cells[..] {
        _ if cells.iter().sum::<f64>() > MOST_CASES => None,
        [a, b, c, d] => Some(hypothesis::fisher([a, b, c, d], ratio, question(cx, call)?)),
        _ => hypothesis::fisher_many(Contingency { counts: &cells, shape: &shape(&table) }),
    };
    let too_large = || {
        call.invalid("x", "This table has too many arrangements for an exact test.")
            .help("With so many rows, `chisq.test()` is accurate.")
    };
    let mut test = test.ok_or_else(too_large)?;
    if !call.get::<bool>(cx, "conf.int")? {
        test.interval = None;
    }
    Report::new(test, name).finish(cx)
}

/// From `x` and `n`, or from successes and failures in `x` alone.
fn trend(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (successes, trials, name) = successes_and_trials(cx, call, " out of ")?;
    let scores =
        call.get::<Option<Buffer<f64>>>(cx, "score")?.unwrap_or_else(|| Vector::range(1, 1, trials.len()).doubles());
    call.same_length(("x", trials.len()), ("score", scores.len()))?;
    let shown = Vec::from_iter(Vector::from(scores.clone()).texts().strs().map(String::from)).join(" ");
    Report::new(hypothesis::trend(&successes, &trials, &scores), format!("{name} ,\n using scores: {shown}")).finish(cx)
}

fn successes_and_trials(cx: &mut Cx, call: &Call, link: &str) -> Result<(Vec<f64>, Vec<f64>, String)> {
    let (given, counts): (Vector, Buffer<f64>) = (call.get(cx, "x")?, call.get(cx, "x")?);
    let is_pairs = given.axes().last().map_or(!call.has("n") && counts.len() == 2, |columns| {
        columns.length == 2 && (given.axes().len() == 2 || !call.has("n"))
    });
    let (successes, trials, name) = if is_pairs {
        let (yes, no) = counts.split_at(counts.len() / 2);
        (yes.to_vec(), yes.iter().zip(no).map(|(yes, no)| yes + no).collect(), call.code("x"))
    } else if given.axes().len() > 1 {
        return Err(call.invalid("x", "The table needs two columns: successes, then failures."));
    } else {
        (
            counts.to_vec(),
            call.get::<Buffer<f64>>(cx, "n")?.to_vec(),
            format!("{}{link}{}", call.code("x"), call.code("n")),
        )
    };
    call.same_length(("x", successes.len()), ("n", trials.len()))?;
    if successes.is_empty()
        || successes.iter().zip(&trials).any(|(yes, all)| !(1.0..1e15).contains(all) || !(0.0..=*all).contains(yes))
    {
        return Err(call
            .invalid("x", "Each count of successes must be from 0 to its number of trials.")
            .help("The successes come first, then the trials."));
    }
    Ok((successes, trials, name))
}

fn proportions(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (successes, trials, mut name) = successes_and_trials(cx, call, " out of ")?;
    let given = call.get::<Option<Buffer<f64>>>(cx, "p")?.or_else(|| (successes.len() == 1).then(|| Buffer::one(0.5)));
    if let Some(given) = &given {
        call.same_length(("x", successes.len()), ("p", given.len()))?;
        given.iter().try_for_each(|chance| check_share(call, "p", *chance))?;
        let shown = if call.has("p") { call.code("p") } else { "0.5".into() };
        name += &format!(", null {} {shown}", if given.len() == 1 { "probability" } else { "probabilities" });
    }
    Report::new(
        hypothesis::proportions(&successes, &trials, given.as_deref(), question(cx, call)?, call.get(cx, "correct")?),
        name,
    )
    .finish(cx)
}

fn hosmer_lemeshow(cx: &mut Cx, call: &Call) -> Result<Value> {
    if call.get::<Value>(cx, "x")?.inherits("glm") {
        return Err(call
            .invalid("x", "This test takes outcomes and probabilities, not a model.")
            .help(format!("Write `hoslem.test({0}$y, fitted({0}))`.", call.code("x"))));
    }
    let (outcomes, chances, wanted): (Buffer<f64>, Buffer<f64>, usize) =
        (call.get(cx, "x")?, call.get(cx, "y")?, call.get(cx, "g")?);
    call.same_length(("x", outcomes.len()), ("y", chances.len()))?;
    if outcomes.iter().any(|y| *y != 0.0 && *y != 1.0) {
        return Err(Diagnostic::error("bad-outcome", "The outcomes come first, and each must be 0 or 1.")
            .at(call.span_of("x"))
            .help("Write `hoslem.test(model$y, fitted(model))`."));
    }
    require_probabilities(call, "y", &call.get(cx, "y")?)?;
    if !(3..=outcomes.len()).contains(&wanted) || chances.iter().any(|chance| chance.is_nan()) {
        return Err(
            call.invalid("g", "This needs 3 or more groups, no more than there are rows, and no missing probability.")
        );
    }
    let groups = quantile_groups(cx, call, &chances, wanted)?.without_unused_levels();
    let size = groups.levels.len();
    if size < wanted {
        let message = format!("The probabilities have so many ties that they make {size} groups, not {wanted}.");
        cx.warn(
            Diagnostic::warning("approximate-test", message)
                .help("With few distinct predictions, test the deviance of the grouped data instead."),
        )?;
    }
    let totals = |values: &[f64]| {
        let mut totals = vec![0.0; 2 * size];
        for (value, group) in values
            .iter()
            .zip(groups.codes.iter().map(|code| Factor::position(*code)))
            .filter(|(_, group)| *group < size)
        {
            totals[group] += 1.0 - value;
            totals[size + group] += value;
        }
        totals
    };
    let (observed, expected) = (totals(&outcomes), totals(&chances));
    let statistic = observed.iter().zip(&expected).map(|(seen, due)| (seen - due).powi(2) / due).sum();
    let test =
        Test::chi_squared("Hosmer and Lemeshow goodness of fit (GOF) test", "X-squared", statistic, size as f64 - 2.0);
    let table = |cells: Vec<f64>, columns: [&str; 2]| {
        let axes = vec![
            Axis::labelled(groups.levels.clone()).titled("cutyhat"),
            Axis::labelled(Texts::of(columns)).titled(""),
        ];
        Value::from(Vector::from(cells).with_axes(axes).with_kind(Kind::Table))
    };
    let mut report = Report::new(test, format!("{}, {}", call.code("x"), call.code("y")));
    report.more = vec![("observed", table(observed, ["y0", "y1"])), ("expected", table(expected, ["yhat0", "yhat1"]))];
    report.finish(cx)
}
