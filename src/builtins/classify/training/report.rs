//! What is asked of a trained model.

use std::rc::Rc;

use super::control::Resampling;
use super::{Trained, predictors_of};
use crate::builtins::base::tables::axes_for;
use crate::builtins::classify::preparing::Balancing;
use crate::builtins::models::show;
use crate::builtins::models::variables::{self, NewData};
use crate::eval::prelude::*;
use crate::format::{Options, Style, escape, format_number, print_plain, width};
use crate::numeric::describe::{mean, variance};
use crate::value::{Object, Promise};

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("print.train(x)", |cx, call| {
        let text = call.get::<Rc<Trained>>(cx, "x")?.printout(cx.options);
        show(cx, call, &text)
    })
    .invisible()
    .doc("Print how a trained model did. Its numbers are in `$results` and `$resample`.")
    .example("train(mpg ~ wt, data = mtcars, method = \"lm\", trControl = trainControl(\"LOOCV\"))"),
    Builtin::new("summary.train(object)", |cx, call| of_last_fit(cx, call, "summary"))
        .doc("The summary of a trained model's fit to all rows.")
        .example("summary(train(mpg ~ wt, data = mtcars, method = \"lm\", trControl = trainControl(\"none\")))"),
    Builtin::new("predict.train(object, newdata, type = \"raw\")", predict)
        .doc("A trained model's classes or numbers, or with `type = \"prob\"` the probability of each class. Incomplete rows are left out.")
        .example("model <- train(factor(vs) ~ mpg, data = mtcars, method = \"glm\", trControl = trainControl(\"none\"))\npredict(model, head(mtcars), type = \"prob\")"),
    Builtin::new("getTrainPerf(x)", |cx, call| {
        let trained: Rc<Trained> = call.get(cx, "x")?;
        let means = trained.means().map(|(name, mean)| (format!("Train{name}"), mean.into()));
        Ok(Frame::new(means.chain([("method".into(), trained.method().into())]), Flavor::Base).into())
    })
    .doc("A trained model's results, as one row.")
    .example("getTrainPerf(train(mpg ~ wt, data = mtcars, method = \"lm\", trControl = trainControl(\"LOOCV\")))"),
    Builtin::new("varImp.train(object, scale = TRUE)", importance)
        .doc("The size of each z or t statistic of a trained model, from 0 to 100 unless `scale = FALSE`.")
        .example("varImp(train(mpg ~ wt + hp + am, data = mtcars, method = \"lm\", trControl = trainControl(\"none\")))"),
    Builtin::new("print.varImp.train(x, top = 20)", print_importance)
        .invisible()
        .doc("Print the most important predictors first.")
        .example("varImp(train(mpg ~ ., data = mtcars, method = \"lm\", trControl = trainControl(\"none\")))"),
    Builtin::new("confusionMatrix.train(data)", confusion)
        .doc("The percentage of a trained model's held-out predictions in each cell of the confusion table.")
        .example("set.seed(1)\nconfusionMatrix(train(factor(vs) ~ mpg, data = mtcars, method = \"glm\", trControl = trainControl(\"cv\", 4)))"),
    Builtin::new("print.confusionMatrix.train(x)", print_confusion)
        .invisible()
        .doc("Print the confusion table of a trained model.")
        .example("set.seed(1)\nconfusionMatrix(train(factor(am) ~ mpg, data = mtcars, method = \"glm\", trControl = trainControl(\"cv\", 4)))"),
];

shared!(Trained, "a model from `train()`");

fn known(numbers: &Vector) -> Vec<f64> {
    numbers.doubles().iter().copied().filter(|x| !x.is_nan()).collect()
}

impl Trained {
    fn method(&self) -> &'static str {
        if self.last.fit.is_linear() { "lm" } else { "glm" }
    }

    fn means(&self) -> impl Iterator<Item = (&str, f64)> {
        self.scores.iter().map(|(name, scores)| (name, mean(&known(scores))))
    }

    fn results(&self) -> Frame {
        let (name, value) = self.tuning(usize::from(self.scores.nrow() > 0));
        let mut columns = vec![(name.to_string(), value)];
        columns.extend(self.means().map(|(name, mean)| (name.into(), mean.into())));
        let spreads =
            self.scores.iter().map(|(name, scores)| (format!("{name}SD"), variance(&known(scores)).sqrt().into()));
        columns.extend(spreads.filter(|_| self.has_resamples()));
        Frame::new(columns, Flavor::Base)
    }

    /// Whether each resample was scored by itself.
    fn has_resamples(&self) -> bool {
        !matches!(self.control.resampling, Resampling::LeaveOneOut | Resampling::None)
    }

    fn printout(&self, options: Options) -> String {
        let (rows, is_linear) = (self.examples.outcomes.len(), self.last.fit.is_linear());
        let template = self.examples.template.as_ref();
        let predictors = template.map_or(self.examples.predictors.ncol(), |fit| fit.predictor_names().len());
        let room = rows.max(predictors).to_string().len();
        let mut text = format!("{} \n\n", if is_linear { "Linear Regression" } else { "Generalized Linear Model" });
        text += &format!("{rows:room$} samples\n{predictors:room$} predictor\n");
        if let Some(classes) = &self.last.classes {
            text += &format!("{:room$} classes: '{}', '{}' \n", 2, escape(classes.str(0)), escape(classes.str(1)));
        }
        text += &self.last.preparation.as_ref().map_or("\nNo pre-processing\n".into(), |preparation| {
            let steps: Vec<String> = preparation.steps.iter().map(|step| preparation.counted(*step)).collect();
            format!("\nPre-processing: {} \n", steps.join(", "))
        });
        text += &format!("Resampling: {} \n", self.control.title());
        if self.sizes.is_empty() {
            return text;
        }
        let mut sizes: Vec<String> = self.sizes.iter().take(6).map(usize::to_string).collect();
        sizes.extend((self.sizes.len() > 5).then(|| "...".into()));
        text += &format!("Summary of sample sizes: {} \n", sizes.join(", "));
        if let Some(balancing) = self.control.balancing {
            let direction = if balancing == Balancing::Down { "down" } else { "up" };
            let order = if self.last.preparation.is_some() { " prior to pre-processing" } else { "" };
            text += &format!("Addtional sampling using {direction}-sampling{order}\n\n");
        }
        let (mut names, mut numbers) = (String::new(), String::new());
        for (name, mean) in self.means() {
            let (name, number) = (escape(name), format_number(mean, options));
            let room = width(&name).max(number.len());
            names += &format!("  {name:room$}");
            numbers += &format!("  {number:room$}");
        }
        text += &format!("Resampling results:\n\n{names}\n{numbers}\n\n");
        text + if is_linear { "Tuning parameter 'intercept' was held constant at a value of TRUE\n" } else { "" }
    }
}

impl Object for Trained {
    fn class(&self) -> &'static [&'static str] {
        if self.examples.template.is_some() { &["train", "train.formula"] } else { &["train"] }
    }

    fn describe(&self) -> String {
        "what `train()` gave".into()
    }

    fn field_names(&self) -> Vec<&'static str> {
        let names = "method modelType results pred bestTune call control finalModel preProcess resample perfNames levels coefnames";
        names.split(' ').collect()
    }

    fn field(&self, name: &str) -> Result<Value> {
        Ok(match name {
            "method" => self.method().into(),
            "modelType" => if self.last.classes.is_some() { "Classification" } else { "Regression" }.into(),
            "results" => self.results().into(),
            "pred" => self.predictions()?.map_or(Value::Null, Value::from),
            "bestTune" => Frame::new([self.tuning(1)], Flavor::Base).into(),
            "call" => Value::Language(self.call.clone()),
            "control" => Value::Object(self.control.clone()),
            "finalModel" => Value::Object(self.last.fit.clone()),
            "preProcess" => self.last.preparation.clone().map_or(Value::Null, |preparation| Value::Object(preparation)),
            "resample" if self.has_resamples() => {
                let mut scores = self.scores.clone();
                scores.set("Resample", Texts::of(self.held_out.iter().map(|(name, _)| name)).into());
                scores.into()
            }
            "perfNames" => self.scores.names.clone().into(),
            "levels" => self.last.classes.clone().map_or(Value::Null, Value::from),
            "coefnames" => self.examples.predictors.names.clone().into(),
            _ => Value::Null,
        })
    }
}

fn of_last_fit(cx: &mut Cx, call: &Call, function: &str) -> Result<Value> {
    let fit = call.get::<Rc<Trained>>(cx, "object")?.last.fit.clone();
    call.builtin(
        cx,
        function,
        &[Arg { name: None, name_span: Span::NONE, promise: Promise::ready(Value::Object(fit)) }],
    )
}

fn predict(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (trained, span): (Rc<Trained>, _) = (call.get(cx, "object")?, call.span_of("newdata"));
    let wants_probabilities = call.choice(cx, "type", &[("raw", false), ("prob", true)])?;
    let mut predictors = match (variables::table(cx, call, "newdata")?, &trained.examples.template) {
        (Some(table), Some(fit)) => predictors_of(fit, &NewData::new(fit, table, span).rows(cx, fit)?)?,
        (Some(table), None) => table,
        (None, _) => trained.examples.predictors.clone(),
    };
    let mut means = trained.last.means(cx, predictors.clone(), span)?;
    let complete: Vec<usize> = (0..means.len()).filter(|row| !means.data.is_na(*row)).collect();
    if complete.len() < means.len() {
        crate::builtins::classify::outcomes::note_dropped(cx, means.len(), complete.len())?;
        (predictors, means) = (Frame { flavor: Flavor::Base, ..predictors }.take(&complete), means.take(&complete));
    }
    Ok(match (&trained.last.classes, wants_probabilities) {
        (Some(_), true) => {
            Frame { rows: predictors.rows, ..Frame::new(trained.last.probabilities(&means), Flavor::Base) }.into()
        }
        (Some(_), false) => trained.last.outcomes(&means).into(),
        (None, false) => means.with_names(predictors.rows.texts()).into(),
        (None, true) => {
            let error = call.invalid("type", "This model was trained on numbers, so it has no classes.");
            return Err(error.help("Make the outcome a factor, and train again."));
        }
    })
}

fn importance(cx: &mut Cx, call: &Call) -> Result<Value> {
    let trained: Rc<Trained> = call.get(cx, "object")?;
    let mut table = of_last_fit(cx, call, "varImp")?.as_frame().ok_or_else(|| call.missing("object"))?;
    if call.get(cx, "scale")? {
        let sizes = table.columns[0].doubles();
        let [least, most] = [f64::min, f64::max].map(|pick| sizes.iter().copied().fold(f64::NAN, pick));
        table.columns[0] = sizes.iter().map(|size| (size - least) / (most - least) * 100.0).collect();
    }
    let parts = [("importance", table.into()), ("model", trained.method().into())];
    Ok(Vector::record(parts).with_class(&["varImp.train"]).into())
}

fn print_importance(cx: &mut Cx, call: &Call) -> Result<Value> {
    let (result, top): (Vector, usize) = (call.get(cx, "x")?, call.get(cx, "top")?);
    let table = result.field("importance").and_then(|table| table.as_frame()).filter(|table| table.ncol() == 1);
    let (table, model) =
        table.zip(result.part("model")).ok_or_else(|| call.invalid("x", "This has no `$importance`."))?;
    let (sizes, mut rows) = (table.columns[0].doubles(), Vec::from_iter(0..table.nrow()));
    rows.sort_by(|a, b| sizes[*b].total_cmp(&sizes[*a]));
    let mut text = format!("{} variable importance\n\n", escape(model.texts().str(0)));
    if top < rows.len() {
        text += &format!("  only {top} most important variables shown (out of {})\n\n", rows.len());
        rows.truncate(top);
    }
    let style = Style::new(cx.options.with_digits(crate::model::usual_digits(cx.options)));
    show(cx, call, &(text + &print_plain(table.take(&rows), &style)))
}

fn confusion(cx: &mut Cx, call: &Call) -> Result<Value> {
    let trained: Rc<Trained> = call.get(cx, "data")?;
    if !trained.has_resamples() || trained.last.classes.is_none() {
        let error =
            call.invalid("data", "This needs a model of two classes, trained on folds, splits or bootstrap samples.");
        return Err(error.help("For one set of rows, use `confusionMatrix(predict(model, rows), outcomes)`."));
    }
    let all = super::stacked(trained.held_out.iter().map(|(_, table)| table))?;
    let (sides, mut cells) = ([0, 1].map(|at| Factor::of(&all.columns[at])), vec![0.0; 4]);
    for (predicted, actual) in sides[0].codes.iter().zip(sides[1].codes.iter()).filter(|(code, _)| !code.is_na()) {
        cells[Factor::position(*predicted) + 2 * Factor::position(*actual)] += 100.0 / all.nrow() as f64;
    }
    let axes = axes_for(&sides, Some(&Texts::of(["Prediction", "Reference"])));
    let table = Vector::from(cells).with_axes(axes).with_kind(Kind::Table);
    let parts =
        [("table", table.into()), ("text", format!("{} Confusion Matrix", trained.control.title()).as_str().into())];
    Ok(Vector::record(parts).with_class(&["confusionMatrix.train"]).into())
}

fn print_confusion(cx: &mut Cx, call: &Call) -> Result<Value> {
    let result: Vector = call.get(cx, "x")?;
    let parts = result.part("table").filter(|table| table.len() == 4).zip(result.part("text"));
    let (table, title) = parts.ok_or_else(|| call.invalid("x", "This has no `$table` of two classes."))?;
    let cells = table.doubles();
    let rounded = cells
        .iter()
        .map(|cell| (cell * 10.0).round() / 10.0)
        .collect::<Vector>()
        .with_shape_of(&table)
        .with_kind(Kind::Table);
    let accuracy = format_number(((cells[0] + cells[3]) * 100.0).round() / 1e4, cx.options);
    let text = format!(
        "{} \n\n(entries are percentual average cell counts across resamples)\n \n{}\n Accuracy (average) : {accuracy}\n\n",
        escape(title.texts().str(0)),
        print_plain(rounded, &Style::new(cx.options))
    );
    show(cx, call, &text)
}
