//! `plot` of a fit: its residuals and influence.

use crate::builtins::models::model;
use crate::builtins::plots::base::distributions::normal_scores;
use crate::builtins::plots::base::pen::{Pen, Trace};
use crate::builtins::plots::base::sketch::Sketch;
use crate::builtins::plots::options::Options;
use crate::eval::prelude::*;
use crate::model::{Fit, ResidualKind};
use crate::plot::palette::spaced;
use crate::plot::table::{extent, sorted};
use crate::plot::{Aes, Colour, Dash, Geom, Layer, Stat, smooth};

pub static BUILTINS: &[Builtin] =
    &[Builtin::new("plot.lm(x, which = c(1, 2, 3, 5), ..., id.n = 3, add.smooth = TRUE, col, pch, main)", plot_fit)
        .invisible()
        .doc("Plots for checking a fit: 1 residuals, 2 their quantiles, 3 their spread, 4 Cook's distances, 5 and 6 leverage. The `id.n` most \
         extreme rows are named. For the fitted curve, use `plot_model()`.")
        .example("plot(glm(am ~ wt, data = mtcars, family = binomial), which = 4)")];

/// One of the six plots.
struct Check {
    title: &'static str,
    axes: [(&'static str, Vec<f64>); 2],
    /// The rows where this is furthest from 0 are named.
    extremity: Vec<f64>,
}

impl Check {
    fn of(fit: &Fit, number: usize) -> Self {
        let (influence, either) = (fit.influence(), |linear, general| if fit.is_linear() { linear } else { general });
        let predicted = || (either("Fitted values", "Predicted values"), fit.linear_predictors().to_vec());
        let standardised =
            || (either("Standardized residuals", "Std. Pearson resid."), influence.standardised(ResidualKind::Pearson));
        let distances = || ("Cook's distance", influence.cooks_distances());
        let (title, axes) = match number {
            1 => (
                "Residuals vs Fitted",
                [predicted(), (either("Residuals", "Pearson Residuals"), fit.residuals(ResidualKind::Pearson))],
            ),
            2 if fit.is_linear() => (
                "Q-Q Residuals",
                [("Theoretical Quantiles", normal_scores(&standardised().1, |share| share)), standardised()],
            ),
            2 => {
                let sizes: Vec<f64> =
                    influence.standardised(ResidualKind::Deviance).into_iter().map(f64::abs).collect();
                (
                    "Q-Q Residuals",
                    [
                        ("Theoretical Quantiles", normal_scores(&sizes, |share| (1.0 + share) / 2.0)),
                        ("|Std. Deviance resid.|", sizes),
                    ],
                )
            }
            3 => {
                let roots = standardised().1.iter().map(|residual| residual.abs().sqrt()).collect();
                (
                    "Scale-Location",
                    [predicted(), (either("√|Standardized residuals|", "√|Std. Pearson resid.|"), roots)],
                )
            }
            4 => (
                "Cook's distance",
                [("Obs. number", (1..=fit.frame.nrow()).map(|row| row as f64).collect()), distances()],
            ),
            5 => ("Residuals vs Leverage", [("Leverage", influence.leverages.clone()), standardised()]),
            _ => (
                "Cook's distance vs Leverage",
                [
                    ("Leverage h / (1 - h)", influence.leverages.iter().map(|hat| hat / (1.0 - hat)).collect()),
                    distances(),
                ],
            ),
        };
        Self { title, extremity: if number > 3 { distances().1 } else { axes[1].1.clone() }, axes }
    }

    fn names(&self, fit: &Fit, pen: &Pen, count: usize) -> Layer {
        let rows = crate::builtins::models::outliers::furthest(&self.extremity, count);
        let [x, y] = self.axes.each_ref().map(|(_, values)| rows.iter().map(|row| values[*row]).collect::<Vec<_>>());
        let (names, middle) =
            (fit.frame.rows.take(&rows).texts(), extent(&self.axes[0].1).map_or(0.0, |[low, high]| (low + high) / 2.0));
        let sides = x
            .iter()
            .zip(names.strs())
            .map(|(x, name)| (*x, 1.0 / name.len().max(1) as f64))
            .map(|(x, gap)| if x < middle { -gap } else { 1.0 + gap })
            .collect();
        let mut layer = pen.text(x, y, names, [0.5; 2]).set_each(Aes::Hjust, sides);
        layer.geom = Geom::Text { boxed: false, avoids_overlap: true };
        layer
    }

    fn sketch(self, options: &mut Options, fit: &Fit, number: usize) -> Result<Sketch> {
        let ([(across, x), (up, y)], mut plain) = (&self.axes, Pen::plain(options));
        let faint = |geom| plain.clone().coloured(Colour::grey(55)).layer(geom).set(Aes::Linetype, Dash::DOTTED.code());
        let mut layers = Pen::of(options)?.trace(
            if number == 4 { Trace::Needles } else { Trace::Points },
            &x.clone().into(),
            &y.clone().into(),
        );
        layers.extend(matches!(number, 1 | 5).then(|| faint(Geom::Hline).map(Aes::Yintercept, 0.0)));
        if number == 2 {
            let [intercept, slope] = if fit.is_linear() { Stat::quartile_line(&sorted(y)) } else { [0.0, 1.0] };
            layers.push(faint(Geom::Abline).map(Aes::Intercept, intercept).map(Aes::Slope, slope));
        }
        let [_, most] = extent(x).unwrap_or([0.0, 1.0]);
        // Where Cook's distance is 0.5 and 1.
        for reach in [-1.0, -0.5, 0.5, 1.0_f64].into_iter().filter(|_| number == 5) {
            let hats = spaced(most / 100.0, (1.05 * most).min(1.0), 100);
            let heights: Vector = hats
                .clone()
                .map(|hat| (reach.abs() * fit.rank() as f64 * (1.0 - hat) / hat).sqrt().copysign(reach))
                .collect();
            layers.push(
                faint(Geom::Path)
                    .set(Aes::Linetype, Dash::DASHED.code())
                    .map(Aes::X, hats.collect::<Vector>())
                    .map(Aes::Y, heights),
            );
        }
        if options.need::<bool>("add.smooth")? && !matches!(number, 2 | 4) {
            let (x, y) = smooth::lowess(x, y, 2.0 / 3.0, if fit.is_linear() { 3 } else { 0 });
            layers.push(plain.clone().coloured(Colour::numbered(2.0)).at(Geom::Path, x, y));
        }
        plain.sizes = vec![0.75];
        layers.push(self.names(fit, &plain, options.need("id.n")?));
        let [low, high] = extent(y).unwrap_or([0.0, 1.0]);
        let sketch = Sketch::new(options, layers, [across, up])
            .limited(1, [if matches!(number, 3 | 4 | 6) { 0.0 } else { low }, high]);
        let mut sketch = if number == 5 { sketch.limited(0, [0.0, most]) } else { sketch };
        sketch.plot.titles.subtitle = self.title.into();
        Ok(sketch)
    }
}

fn plot_fit(cx: &mut Cx, call: &Call) -> Result<Value> {
    let fit = model(cx, call, "x")?;
    let mut options = Options::of(cx, call);
    let wanted: Buffer<f64> = options.need("which")?;
    if !wanted.iter().all(|number| (1.0..=6.0).contains(number)) {
        return Err(options.invalid("which", "`which` must be numbers from 1 to 6."));
    }
    options.arg("x");
    options.skip(&["caption", "sub.caption", "cook.levels"]);
    for number in (1..=6).filter(|number| wanted.contains(&(*number as f64))) {
        Check::of(&fit, number).sketch(&mut options, &fit, number)?.draw(options.again())?;
    }
    Ok(Value::Null)
}
