//! Evaluating a ggplot's mappings and facets in its tables.

use super::layers::{Recipe, Source};
use super::mapping::{self, Mapping};
use super::{Ggplot, Memory};
use crate::builtins::plots::mistakes;
use crate::diagnostic::count;
use crate::eval::prelude::*;
use crate::plot::{Aes, Callback, Caller, Colour, Geom, Late, Layer, Mapped, Plot, Stat, mosaic_titles};
use crate::syntax::{ExprKind, backtick};
use crate::value::{Mask, Promise};

impl Ggplot {
    pub(super) fn resolve(&self, cx: &mut Cx) -> Result<Plot> {
        let mut plot = Plot { theme: cx.state::<Memory>().theme.clone(), ..self.plot.clone() };
        plot.theme.add(&self.plot.theme);
        self.guides.iter().for_each(|(aes, guide)| guide.apply(plot.scale_mut(*aes)));
        let blank = [Recipe::of(Layer::new(Geom::Blank))];
        let mut facet_failures = vec![None; self.facets.len()];
        for recipe in if self.recipes.is_empty() { &blank[..] } else { &self.recipes } {
            let table = self.table_of(cx, recipe).at(recipe.layer.span)?;
            let mut layer = self.layer(cx, recipe, table.as_ref())?;
            for (code, failure) in self.facets.iter().zip(&mut facet_failures) {
                // A layer whose table lacks the variable is drawn in every panel.
                let values =
                    table.as_ref().map(|table| Ok(mapping::column(cx, code, Some(table))?.recycled(table.nrow())));
                layer
                    .facets
                    .push(values.and_then(|values| values.map_err(|error: Diagnostic| *failure = Some(error)).ok()));
            }
            fill_rows(&mut layer, table.as_ref())?;
            if matches!(layer.stat, Stat::Mosaic { .. }) {
                let parts = layer.mapped.iter().filter(|mapped| matches!(mapped.aes, Aes::Part(_)));
                plot.titles
                    .scales
                    .splice(0..0, [Aes::X, Aes::Y].into_iter().zip(mosaic_titles(parts.map(|mapped| &*mapped.text))));
            }
            plot.layers.push(layer);
        }
        let doubts = [mistakes::log_odds_over_outcomes(&plot.layers, &plot.layers), mistakes::scale_for_twin(&plot)];
        doubts.into_iter().flatten().for_each(|doubt| cx.advise(doubt));
        let is_found = |at: usize| plot.layers.iter().any(|layer| layer.facets.get(at).is_some_and(Option::is_some));
        facet_failures
            .into_iter()
            .enumerate()
            .find_map(|(at, failure)| failure.filter(|_| !is_found(at)))
            .map_or(Ok(plot), Err)
    }

    fn table_of(&self, cx: &mut Cx, recipe: &Recipe) -> Result<Option<Mask>> {
        match (&recipe.source, &self.data) {
            (Source::Own(table), _) => Ok(Some(table.clone())),
            (Source::Plot, table) => Ok(table.clone()),
            (Source::Derived(function), Some(table)) => {
                let span = recipe.layer.span;
                let callback = Callback { function: function.clone(), arguments: Vec::new(), span };
                let frame = Caller::apply(cx, &callback, (*table.frame).clone().into())?.as_frame();
                let frame = frame.ok_or_else(|| {
                    Diagnostic::error("wrong-type", "The function for `data` must give a data frame.")
                })?;
                Ok(Some(Mask::whole(frame, span)))
            }
            _ => Ok(None),
        }
    }

    fn layer(&self, cx: &mut Cx, recipe: &Recipe, table: Option<&Mask>) -> Result<Layer> {
        let mut layer = recipe.layer.clone();
        let mut all = if recipe.inherits { self.mapping.clone() } else { Mapping::default() };
        all.add(&recipe.mapping);
        let is_set = |aes: Aes| layer.fixed.iter().any(|(own, _)| *own == aes) || layer.mapping(aes).is_some();
        all.0.retain(|(aes, code)| !is_set(*aes) && !mapping::is_null(code));
        if matches!(layer.stat, Stat::Mosaic { .. }) {
            all = mosaic_mapping(&all);
        }
        for (aes, code) in &all.0 {
            let is_own = recipe.mapping.get(*aes).is_some();
            let is_width = *aes == Aes::Size && !layer.geom.shows(Aes::Size) && (is_own || layer.geom == Geom::Line);
            let (aes, text) = (if is_width { Aes::Linewidth } else { *aes }, mapping::code(code));
            let is_constant = code.promise.expr().is_some_and(|expr| matches!(expr.kind, ExprKind::Literal(_)));
            let title = if is_constant { aes.name().into() } else { text.clone() };
            if mapping::is_late(code) {
                layer.late.push(Late { aes, code: code.promise.clone(), text });
                continue;
            }
            let mut values = mapping::column(cx, code, table).map_err(|error| match (error.code, &recipe.source) {
                ("unknown-column", Source::Own(_)) if !is_own => error.help(format!(
                    "This layer has its own table, but takes `{} = {text}` from the plot. Map it in the layer, or add `inherit.aes = FALSE`.",
                    aes.name()
                )),
                ("unknown-name", Source::Plot) if table.is_none() => {
                    error.help("If it is a column, give the plot its table: `ggplot(table, aes(...))`.")
                }
                _ => error,
            })?;
            if matches!(layer.stat, Stat::Mosaic { .. }) && aes == Aes::Fill {
                values = Factor::of(&values).into();
            }
            self.doubt_constant(aes, code, table).into_iter().for_each(|doubt| cx.advise(doubt));
            layer.mapped.push(Mapped { aes, values, text: title, span: code.span() });
        }
        Ok(layer)
    }

    /// Text in `aes()` is one category. That is a slip if it names a column or a colour, unless it labels one layer among several.
    fn doubt_constant(&self, aes: Aes, code: &Arg, table: Option<&Mask>) -> Option<Diagnostic> {
        let (text, name) = (code.promise.expr()?.as_text()?, aes.name());
        let uses = self
            .recipes
            .iter()
            .map(|recipe| &recipe.mapping)
            .chain([&self.mapping])
            .filter_map(|mapping| mapping.get(aes));
        let is_alone = uses.count() == 1 && self.plot.scale(aes).palette.is_none();
        let is_column = table.is_some_and(|table| table.frame.names.contains(text));
        let help = match aes {
            Aes::X | Aes::Y if is_column => {
                format!("For the column, leave out the quotes: `{name} = {}`.", backtick(text))
            }
            Aes::Colour | Aes::Fill | Aes::Shape if is_column && is_alone && self.recipes.len() == 1 => {
                format!("For the column, leave out the quotes: `{name} = {}`.", backtick(text))
            }
            Aes::Colour | Aes::Fill if is_alone && text.len() > 2 && Colour::parse(text).is_ok() => {
                format!("For the colour, move `{name} = {text:?}` out of `aes()` and into the layer.")
            }
            _ => return None,
        };
        let message = format!("Inside `aes()`, `{text:?}` is one category that every row shares.");
        Some(Diagnostic::warning("constant-in-aes", message).label(code.span(), "text in quotes").help(help))
    }
}

/// Checks the lengths of what no table has checked, and repeats constants where each row must count.
fn fill_rows(layer: &mut Layer, table: Option<&Mask>) -> Result<()> {
    let each_counts = !matches!(layer.stat, Stat::Identity) || layer.facets.iter().any(Option::is_some);
    if let (Some(table), Some(first)) = (table.filter(|_| each_counts), layer.mapped.first_mut())
        && first.values.len() == 1
    {
        first.values = first.values.recycled(table.nrow());
    }
    let rows = layer.rows();
    if layer.facets.iter().flatten().any(|values| values.len() != rows) {
        layer.facets.fill(None);
    }
    let mapped = layer.mapped.iter().map(|mapped| (mapped.aes, mapped.values.len(), mapped.span));
    let mut lengths = mapped.chain(layer.fixed.iter().map(|(aes, codes)| (*aes, codes.len(), layer.span)));
    if let Some((aes, length, span)) = lengths.find(|(_, length, _)| rows > 1 && *length != 1 && *length != rows) {
        // One colour for each bar or box, as in `geom_bar(fill = c("red", "blue"))`.
        if layer.mapping(aes).is_some() || matches!(layer.stat, Stat::Identity) {
            let message = format!("`{}` has {} for {}.", aes.name(), count(length, "value"), count(rows, "row"));
            return Err(Diagnostic::error("wrong-length", message)
                .at(span)
                .help("Give one value, or one for each row."));
        }
    }
    Ok(())
}

/// Each variable of `product()` becomes a part, last first, and then `fill` if it is not among them.
fn mosaic_mapping(given: &Mapping) -> Mapping {
    let mut parts: Vec<Arg> = Vec::new();
    for code in [Aes::Conds, Aes::X, Aes::Fill].into_iter().filter_map(|aes| given.get(aes)) {
        let inner: Vec<Arg> = match (code.promise.expr().and_then(|expr| expr.as_call()), code.promise.env()) {
            (Some((name, variables)), Some(env)) if name == "product" => variables
                .iter()
                .rev()
                .flat_map(|variable| &variable.value)
                .map(|expr| Promise::new(expr.clone(), env.clone()).into())
                .collect(),
            _ => vec![code.clone()],
        };
        for code in inner {
            let plain =
                |code: &Arg| mapping::code(code).replace("as.factor(", "").replace("factor(", "").replace(')', "");
            parts.extend((!parts.iter().any(|known| plain(known) == plain(&code))).then_some(code));
        }
    }
    let others = given.0.iter().filter(|(aes, _)| aes.axis().is_none() && *aes != Aes::Conds).cloned();
    Mapping((0..8).map(Aes::Part).zip(parts).chain(others).collect())
}
