//! A model's predictions and residuals as columns of a table, as modelr spells it.

use super::variables::NewData;
use super::{model, variables};
use crate::eval::prelude::*;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("add_predictions(data, model, var = \"pred\", type)", |cx, call| {
        let predictions = predictions(cx, call)?;
        with_column(cx, call, predictions)
    })
    .doc("A table with what `predict()` gives as one more column: log-odds, unless `type = \"response\"`.")
    .example(
        "add_predictions(data.frame(wt = 2:4), glm(am ~ wt, data = mtcars, family = binomial), type = \"response\")",
    ),
    Builtin::new("add_residuals(data, model, var = \"resid\")", |cx, call| {
        let fit = model(cx, call, "model")?;
        if fit.family() != crate::model::Family::GAUSSIAN {
            let error =
                call.invalid("model", "This would take predictions on the scale of the link from the outcomes.");
            return Err(error.help("Use `augment(model)` or `residuals(model)`."));
        }
        let rows = NewData::of_parameter(cx, call, &fit, "data")?.ok_or_else(|| call.missing("data"))?;
        let outcomes = rows.evaluate(cx, &fit, &fit.outcome_variable().expr)?;
        let args = [outcomes, predictions(cx, call)?].map(Arg::positional);
        let residuals = Vector::from_value(&call.builtin(cx, "-", &args)?).ok_or_else(|| call.missing("data"))?;
        with_column(cx, call, residuals)
    })
    .doc("A table with a linear model's residuals as one more column.")
    .example("head(add_residuals(mtcars, lm(mpg ~ wt, data = mtcars)))"),
];

fn predictions(cx: &mut Cx, call: &Call) -> Result<Vector> {
    let given = [call.required("model")?, call.required("data")?].into_iter().chain(call.arg("type"));
    let predicted = call.builtin(cx, "predict", &Vec::from_iter(given.map(|arg| Arg { name: None, ..arg.clone() })))?;
    Vector::from_value(&predicted).ok_or_else(|| call.wrong_type("model", "a model", &predicted))
}

fn with_column(cx: &mut Cx, call: &Call, column: Vector) -> Result<Value> {
    let mut table = variables::table(cx, call, "data")?.ok_or_else(|| call.missing("data"))?;
    call.same_length(("data", table.nrow()), ("model", column.row_count()))?;
    table.set(&call.get::<String>(cx, "var")?, if table.is_tibble() { column } else { column.with_names(None) });
    Ok(table.into())
}
