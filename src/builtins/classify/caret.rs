//! Confusion tables as caret spells them: predictions first, and the first level as the event.

use super::outcomes;
use crate::builtins::base::tables::axes_for;
use crate::builtins::models::{named, show};
use crate::eval::prelude::*;
use crate::format::{
    Column, Grid, Options, Style, escape, format_number, format_numbers, format_pvalues, print_plain, widest,
};
use crate::model::classify::{Agreement, Counts};
use crate::model::wording::join;
use crate::model::{matrix, usual_digits};
use crate::syntax::quote;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("confusionMatrix(data, reference, positive, dnn = c(\"Prediction\", \"Reference\"), mode = \"sens_spec\")", confusion_matrix)
        .generic()
        .doc("caret's confusion table, from predicted and then actual classes as factors, or from a table with the predictions \
             in its rows. The event is the first level unless `positive` names another.")
        .example("predicted <- factor(as.numeric(mtcars$wt < 3))\nconfusionMatrix(predicted, factor(mtcars$am), positive = \"1\")"),
    Builtin::new("print.confusionMatrix(x, digits)", print)
        .invisible()
        .doc("Print caret's confusion table. Its numbers are in `$table`, `$overall` and `$byClass`.")
        .example("confusionMatrix(table(mtcars$vs, mtcars$am), positive = \"1\")"),
    Builtin::new("sensitivity(data, reference, positive)", |cx, call| {
        rate(cx, call, "positive", 0, Counts::sensitivity)
    })
    .doc("The share of the events that are predicted. As in caret, predictions come first, and the event is the first level.")
    .example("sensitivity(factor(mtcars$vs), factor(mtcars$am), positive = \"1\")"),
    Builtin::new("specificity(data, reference, negative)", |cx, call| {
        rate(cx, call, "negative", 1, Counts::sensitivity)
    })
    .doc("The share of the non-events that are predicted. As in caret, the non-event is the second level.")
    .example("specificity(factor(mtcars$vs), factor(mtcars$am), negative = \"0\")"),
    Builtin::new("posPredValue(data, reference, positive)", |cx, call| {
        rate(cx, call, "positive", 0, Counts::precision)
    })
    .doc("The share of the predicted events that happen.")
    .example("posPredValue(factor(mtcars$vs), factor(mtcars$am), positive = \"1\")"),
    Builtin::new("negPredValue(data, reference, negative)", |cx, call| {
        rate(cx, call, "negative", 1, Counts::precision)
    })
    .doc("The share of the predicted non-events that are right.")
    .example("negPredValue(factor(mtcars$vs), factor(mtcars$am), negative = \"0\")"),
    Builtin::new("precision(data, reference, relevant)", |cx, call| rate(cx, call, "relevant", 0, Counts::precision))
        .doc("The same as `posPredValue()`.")
        .example("precision(factor(mtcars$vs), factor(mtcars$am), relevant = \"1\")"),
    Builtin::new("recall(data, reference, relevant)", |cx, call| rate(cx, call, "relevant", 0, Counts::sensitivity))
        .doc("The same as `sensitivity()`.")
        .example("recall(factor(mtcars$vs), factor(mtcars$am), relevant = \"1\")"),
    Builtin::new("F_meas(data, reference, relevant)", |cx, call| {
        rate(cx, call, "relevant", 0, |table| table.f_score(0.5))
    })
    .doc("The F1 score: the harmonic mean of precision and recall.")
    .example("F_meas(factor(mtcars$vs), factor(mtcars$am), relevant = \"1\")"),
];

/// Predictions in rows, outcomes in columns.
struct Square {
    table: Vector,
    levels: Texts,
    cells: Buffer<f64>,
}

impl Square {
    fn of(cx: &mut Cx, call: &Call) -> Result<Self> {
        let given: Vector = call.get(cx, "data")?;
        let table = if given.as_matrix().is_some_and(|(_, columns)| columns.length > 1 || !call.has("reference")) {
            given
        } else {
            tabulate(cx, call)?
        };
        let (cells, axes) = (table.doubles(), table.axes());
        let letters = || crate::builtins::base::tables::letter_labels(axes[1].length);
        let [rows, levels] = [0, 1].map(|axis| axes[axis].labels.clone().unwrap_or_else(letters));
        if rows != levels || axes[0].length != axes[1].length || levels.len() < 2 {
            let message = format!(
                "The table needs the same classes in its rows and columns, but it has {} against {}.",
                listed(&rows),
                listed(&levels)
            );
            return Err(call
                .invalid("data", message)
                .help("Make both factors with the same levels before `table()`: `factor(predicted, levels = levels(actual))`."));
        }
        if !table.is_numeric()
            || cells.iter().any(|count| !(0.0..1e15).contains(count) || count.fract() != 0.0)
            || cells.iter().all(|count| *count == 0.0)
        {
            return Err(call.invalid("data", "A confusion table holds counts, and at least one row."));
        }
        let names = match call.has("reference") {
            true => [call.code("data"), call.code("reference")],
            false => [0, 1].map(|axis| axes[axis].title.clone().unwrap_or_default()),
        };
        if names.map(|name| outcomes::looks_predicted(&name)) == [false, true] {
            let note = Diagnostic::note(
                "other-event",
                "caret takes the predictions first and the outcomes second, and by their names these are the other way round.",
            );
            cx.advise(
                note.at(call.span_of("data"))
                    .help("Swap them, or sensitivity and specificity will be the predictive values."),
            );
        }
        Ok(Self { table, levels, cells })
    }

    fn agreement(&self) -> Agreement<'_> {
        Agreement { cells: &self.cells, classes: self.levels.len() }
    }

    /// The class that a parameter names, or else caret's choice.
    fn class(&self, cx: &mut Cx, call: &Call, parameter: &str, usual: usize) -> Result<usize> {
        if let Some(given) = call.get::<Option<Texts>>(cx, parameter)? {
            let unknown = || {
                call.invalid(
                    parameter,
                    format!("{} is not one of the classes, which are {}.", quote(given.str(0)), listed(&self.levels)),
                )
            };
            return self.levels.position(given.str(0)).ok_or_else(unknown);
        }
        if self.levels.len() == 2 {
            let [first, second, other] = [0, 1, 1 - usual].map(|level| quote(self.levels.str(level)));
            let message =
                format!("caret takes the first level, {first}, as the event, but `glm()` takes the second, {second}.");
            cx.advise(
                Diagnostic::note("other-event", message)
                    .help(format!("For the rates of {second}, add `{parameter} = {other}`.")),
            );
        }
        Ok(usual)
    }
}

fn listed(levels: &Texts) -> String {
    join(levels.strs().map(quote), 4)
}

fn tabulate(cx: &mut Cx, call: &Call) -> Result<Vector> {
    let (predicted, actual) = (outcomes::column(cx, call, "data")?, outcomes::column(cx, call, "reference")?);
    if let Some((parameter, values)) =
        [("data", &predicted), ("reference", &actual)].into_iter().find(|(_, values)| !values.is_factor())
    {
        let code = call.code(parameter);
        let help = match actual
            .levels()
            .filter(|levels| levels.len() == 2)
            .map(|levels| [1, 0].map(|level| quote(levels.str(level))))
        {
            Some([event, other]) if outcomes::has_fractions(values) => {
                format!("Cut them into classes first: `factor(ifelse({code} > 0.5, {event}, {other}))`.")
            }
            Some([event, other]) if values.type_of() == Type::Logical && event != "\"TRUE\"" => {
                format!("Give them the outcome's labels: `factor(ifelse({code}, {event}, {other}))`.")
            }
            _ if outcomes::has_fractions(values) => {
                format!("Cut them into classes first: `factor(ifelse({code} > 0.5, 1, 0))`.")
            }
            _ => format!("Write `factor({code})`."),
        };
        return Err(call.wrong_type(parameter, "a factor", &values.clone().into()).help(help));
    }
    outcomes::require_same_rows(call, ("reference", actual.len()), ("data", predicted.len()))?;
    let (own, actual) = (Factor::of(&predicted), Factor::of(&actual));
    let levels = &actual.levels;
    if own.without_unused_levels().levels.strs().any(|level| !levels.contains(level)) {
        let message = format!("The predictions are {}, but the outcomes are {}.", listed(&own.levels), listed(levels));
        let help = format!(
            "Use the same labels for both: `factor({}, labels = levels({}))` renames them in order.",
            call.code("data"),
            call.code("reference")
        );
        return Err(Diagnostic::error("new-level", message).at(call.span_of("data")).help(help));
    }
    if own.levels != *levels {
        let note = Diagnostic::note(
            "other-event",
            "The predictions' levels are not those of the outcomes, so they are matched by label.",
        );
        cx.advise(note.at(call.span_of("data")));
    }
    room_for::<f64>(levels.len().saturating_pow(2))?;
    let (predicted, mut cells) =
        (Factor::with_levels(&predicted, &levels.clone().into()), vec![0_i32; levels.len() * levels.len()]);
    for (row, column) in
        predicted.codes.iter().zip(actual.codes.iter()).filter(|(row, column)| !row.is_na() && !column.is_na())
    {
        cells[Factor::position(*row) + levels.len() * Factor::position(*column)] += 1;
    }
    outcomes::note_dropped(cx, actual.codes.len(), cells.iter().sum::<i32>() as usize)?;
    let titles = call.get::<Option<Texts>>(cx, "dnn")?.filter(|titles| titles.len() == 2);
    Ok(Vector::from(cells).with_axes(axes_for(&[predicted, actual], titles.as_ref())).with_kind(Kind::Table))
}

fn known(rate: f64) -> f64 {
    if rate.is_nan() { NA_REAL } else { rate }
}

fn rate(cx: &mut Cx, call: &Call, parameter: &str, usual: usize, measure: fn(&Counts) -> f64) -> Result<Value> {
    let square = Square::of(cx, call)?;
    if square.levels.len() != 2 {
        return Err(Diagnostic::error(
            "many-classes",
            format!("This needs two classes, but there are {}.", square.levels.len()),
        )
        .help("`confusionMatrix()` gives the rates of each class."));
    }
    Ok(known(measure(&square.agreement().counts(square.class(cx, call, parameter, usual)?))).into())
}

type Rate = (&'static str, fn(&Counts) -> f64);

const RATES: [Rate; 11] = [
    ("Sensitivity", |table| known(table.sensitivity())),
    ("Specificity", |table| known(table.specificity())),
    ("Pos Pred Value", Counts::precision),
    ("Neg Pred Value", Counts::negative_predictive_value),
    ("Precision", |table| known(table.precision())),
    ("Recall", |table| known(table.sensitivity())),
    ("F1", |table| {
        if table.predicted_events() == 0 || table.events() == 0 {
            NA_REAL
        } else if table.true_positives == 0 {
            f64::NAN
        } else {
            table.f_score(0.5)
        }
    }),
    ("Prevalence", |table| table.share(table.events())),
    ("Detection Rate", |table| table.share(table.true_positives)),
    ("Detection Prevalence", |table| table.share(table.predicted_events())),
    ("Balanced Accuracy", |table| known((table.sensitivity() + table.specificity()) / 2.0)),
];

/// Each mode, and the rates that its printout leaves out.
const MODES: [(&str, std::ops::Range<usize>); 3] = [("sens_spec", 4..7), ("prec_recall", 0..4), ("everything", 0..0)];

fn confusion_matrix(cx: &mut Cx, call: &Call) -> Result<Value> {
    let square = Square::of(cx, call)?;
    let mode = call.choice(cx, "mode", &MODES.map(|(name, _)| (name, name)))?;
    // After a table, the second argument is the event.
    let is_shifted = call.get::<Vector>(cx, "data")?.axes().len() == 2
        && call.get::<Option<Vector>>(cx, "reference")?.is_some_and(|given| given.len() == 1);
    let (event, agreement) =
        (square.class(cx, call, if is_shifted { "reference" } else { "positive" }, 0)?, square.agreement());
    let (positive, by_class) = if square.levels.len() == 2 {
        outcomes::note_if_reversed(cx, agreement.counts(event));
        (square.levels.str(event).into(), named(RATES.map(|(name, rate)| (name, rate(&agreement.counts(event))))))
    } else {
        let tables: Vec<Counts> = (0..agreement.classes).map(|class| agreement.counts(class)).collect();
        let cells = RATES.iter().flat_map(|(_, rate)| tables.iter().map(rate)).collect();
        (
            Value::Null,
            matrix(
                cells,
                square.levels.map(|level| Some(format!("Class: {level}"))),
                Texts::of(RATES.map(|(name, _)| name)),
            ),
        )
    };
    let parts = [
        ("positive", positive),
        ("table", square.table.clone().into()),
        ("overall", named(agreement.overall()).into()),
        ("byClass", by_class.into()),
        ("mode", mode.into()),
        ("dots", Vector::list(Vec::new()).into()),
    ];
    Ok(Vector::record(parts).with_class(&["confusionMatrix"]).into())
}

fn overall_lines(overall: &[f64], options: Options) -> Vec<(&'static str, String)> {
    let rounded = |at: usize| {
        let scale = 10_f64.powi(options.digits as i32);
        format_number((overall[at] * scale).round() / scale, Options { digits: 15, ..options })
    };
    let p_values = format_pvalues(&overall[5..], options, f64::EPSILON);
    vec![
        ("", String::new()),
        ("Accuracy", rounded(0)),
        ("95% CI", format!("({}, {})", rounded(2), rounded(3))),
        ("No Information Rate", rounded(4)),
        ("P-Value [Acc > NIR]", p_values[0].clone()),
        ("", String::new()),
        ("Kappa", rounded(1)),
        ("", String::new()),
        ("Mcnemar's Test P-Value", p_values[1].clone()),
    ]
}

fn print(cx: &mut Cx, call: &Call) -> Result<Value> {
    let result: Vector = call.get(cx, "x")?;
    let options =
        cx.options.with_digits(crate::builtins::base::output::digits(cx, call)?.unwrap_or(usual_digits(cx.options)));
    let part = |name: &str| {
        result.field(name).and_then(|part| Vector::from_value(&part)).unwrap_or_else(|| Vector::list(Vec::new()))
    };
    let (overall, by_class, mode) = (part("overall").doubles(), part("byClass"), part("mode").texts());
    if overall.len() != 7 || by_class.is_empty() || by_class.len() % RATES.len() != 0 {
        return Err(call.wrong_type("x", "what `confusionMatrix()` gave", &result.into()));
    }
    let hidden = MODES.iter().find(|(name, _)| *name == mode.str(0)).map_or(0..0, |(_, hidden)| hidden.clone());
    let (shown, rates): (Vec<usize>, _) =
        ((0..RATES.len()).filter(|at| !hidden.contains(at)).collect(), by_class.doubles());
    let classes = rates.len() / RATES.len();
    let cells = |class: usize| {
        format_numbers(&shown.iter().map(|at| rates[at * classes + class]).collect::<Vec<_>>(), options, 0)
    };
    let mut lines = overall_lines(&overall, options);
    let mut text =
        format!("Confusion Matrix and Statistics\n\n{}", print_plain(part("table"), &Style::new(cx.options)));
    let ending = match by_class.as_matrix().and_then(|(rows, _)| rows.labels.clone()) {
        Some(labels) => {
            text += "\nOverall Statistics\n";
            let columns =
                labels.strs().enumerate().map(|(class, label)| Column::right(escape(label), cells(class))).collect();
            format!(
                "\nStatistics by Class:\n\n{}",
                Grid::new(shown.iter().map(|at| RATES[*at].0), columns).render(options.width)
            )
        }
        None => {
            lines.push(("", String::new()));
            lines.extend(shown.iter().map(|at| RATES[*at].0).zip(cells(0)));
            lines.extend([
                ("", String::new()),
                ("'Positive' Class", escape(part("positive").texts().str(0)).into()),
                ("", String::new()),
            ]);
            String::new()
        }
    };
    let width = widest(lines.iter().map(|(name, _)| name)) + 1;
    text.extend(
        lines
            .iter()
            .map(|(name, value)| if name.is_empty() { "\n".into() } else { format!("{name:>width$} : {value}\n") }),
    );
    show(cx, call, &(text + &ending))
}
