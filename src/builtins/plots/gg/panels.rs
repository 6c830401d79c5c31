//! Facets and coordinates.

use std::rc::Rc;

use super::{Options, mapping};
use crate::eval::prelude::*;
use crate::plot::{Arrangement, Coordinates, Facets, StripText};
use crate::syntax::{Expr, ExprKind, parse};
use crate::value::{Env, Formula, Promise};

macro_rules! points {
    ($part:literal) => {
        concat!("ggplot(mtcars, aes(wt, mpg)) + geom_point() + ", $part)
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("facet_wrap(facets, nrow, ncol, scales = \"fixed\", labeller, ...)", wrap)
        .doc("A panel for each value of a variable, written `~ variable`. `scales` is \"fixed\", \"free\", \"free_x\" or \"free_y\".")
        .example(points!("facet_wrap(~ cyl)")),
    Builtin::new("facet_grid(rows, cols, scales = \"fixed\", labeller, facets, ...)", grid)
        .doc("Panels in rows and columns, written `rows ~ columns`. A dot stands for none.")
        .example(points!("facet_grid(am ~ cyl, labeller = label_both)")),
    Builtin::constant("label_both", || "label_both".into())
        .doc("As a facet's `labeller`: show the variable's name with its value.")
        .example(points!("facet_wrap(~ cyl, labeller = label_both)")),
    Builtin::constant("label_value", || "label_value".into())
        .doc("As a facet's `labeller`: show the value alone.")
        .example(points!("facet_wrap(~ cyl, labeller = label_value)")),
    Builtin::new("labeller(...)", |cx, call| call.builtin(cx, "list", call.args))
        .doc("For each variable of a facet, `label_both` or new labels named by the old ones.")
        .example(points!("facet_wrap(~ am, labeller = labeller(am = c(\"0\" = \"automatic\", \"1\" = \"manual\")))")),
    Builtin::new("as_labeller(x)", |cx, call| call.get(cx, "x"))
        .doc("New labels for a facet's panels, named by the old ones.")
        .example(points!("facet_wrap(~ am, labeller = as_labeller(c(\"0\" = \"automatic\", \"1\" = \"manual\")))")),
    Builtin::new("coord_cartesian(xlim, ylim, expand = TRUE, ...)", coordinates)
        .doc("Zoom in. Unlike `xlim()` and `ylim()`, it drops no rows, so curves and boxes stay as they are.")
        .example(points!("coord_cartesian(ylim = c(15, 25))")),
    Builtin::new("coord_flip(xlim, ylim, expand = TRUE, ...)", coordinates)
        .doc("Swap the axes.")
        .example(points!("coord_flip()")),
    Builtin::new("coord_fixed(ratio = 1, xlim, ylim, expand = TRUE, ...)", coordinates)
        .also(&["coord_equal"])
        .doc("Make a unit of y `ratio` times as long as a unit of x.")
        .example(points!("coord_fixed(0.1)")),
];

/// The variables of one side of a formula.
fn side(expr: Option<&Expr>, env: &Env) -> Vec<Arg> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(expr));
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Binary { op, left, right, .. } if ["+", "*"].contains(&op.symbol()) => {
                pending.extend([right, left])
            }
            _ if expr.as_name().is_some_and(|name| name == ".") => {}
            _ => found.push(Promise::new(expr.as_text().map_or_else(|| expr.clone(), Expr::name), env.clone()).into()),
        }
    }
    found
}

/// The variables before a formula's `~`, and those after it. Any other spelling gives only the first.
fn variables(options: &mut Options, name: &'static str) -> Result<[Vec<Arg>; 2]> {
    let (env, code) = (options.call.env, options.call.code(name));
    let hint = |error: Diagnostic| {
        if code.contains('~') { error } else { error.help(format!("Write a formula: `~ {code}`.")) }
    };
    Ok(match options.get::<Value>(name).map_err(hint)? {
        None => Default::default(),
        Some(Value::Formula(formula)) => {
            [formula.left.as_ref(), Some(&formula.right)].map(|expr| side(expr, &formula.env))
        }
        // What `vars()` gives.
        Some(Value::Vector(list))
            if let Some(formulas) =
                list.elements().map(|item| <Rc<Formula>>::from_value(&item)).collect::<Option<Vec<_>>>() =>
        {
            [
                formulas
                    .iter()
                    .map(|formula| Promise::new(formula.right.clone(), formula.env.clone()).into())
                    .collect(),
                Vec::new(),
            ]
        }
        Some(value)
            if let Some(ExprKind::Formula { left, right }) =
                value.as_str().and_then(|text| Some(parse(text, Span::NONE).ok()?.pop()?.kind.clone())) =>
        {
            [left.as_ref(), Some(&right)].map(|expr| side(expr, env))
        }
        Some(Value::Vector(names)) if names.type_of() == Type::Text && names.len() <= 8 => {
            let variable = |name: &str| {
                Promise::new(Expr::new(Expr::name(name).kind.clone(), options.call.span), env.clone()).into()
            };
            [names.texts().strs().map(variable).collect(), Vec::new()]
        }
        Some(other) => return Err(hint(options.wrong_type(name, "a formula", &other))),
    })
}

fn strip_text(labeller: &Value, variable: &str) -> Option<StripText> {
    match (labeller.as_vector(), labeller.as_str()) {
        (Some(list), _) if list.is_list() => {
            list.field(variable).map_or(Some(StripText::Value), |own| strip_text(&own, ""))
        }
        (Some(labels), _) if let Some(old) = labels.names() => Some(StripText::Renamed(
            old.strs().zip(labels.texts().strs()).map(|(old, new)| (old.into(), new.into())).collect(),
        )),
        (_, Some("label_both")) => Some(StripText::NameAndValue),
        (_, Some("label_value")) => Some(StripText::Value),
        _ => None,
    }
}

fn facets(mut options: Options, arrangement: Arrangement, code: Vec<Arg>) -> Result<Value> {
    let choices = [("fixed", [false; 2]), ("free", [true; 2]), ("free_x", [true, false]), ("free_y", [false, true])];
    let free = options.choice("scales", &choices)?.unwrap_or_default();
    let labeller = options.or("labeller", Value::from("label_value"))?;
    let variables = code.iter().map(mapping::code).map(|name| strip_text(&labeller, &name).map(|text| (name, text)));
    let expected = "`label_both`, or labels from `labeller()` or `as_labeller()`";
    let variables =
        variables.collect::<Option<_>>().ok_or_else(|| options.wrong_type("labeller", expected, &labeller))?;
    let facets = Facets { arrangement, variables, free, span: options.call.span };
    options.skip(&["drop", "axes"]);
    options.into_part(move |plot| (plot.plot.facets, plot.facets) = (facets.clone(), code.clone()))
}

fn wrap(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    call.required("facets")?;
    let code = variables(&mut options, "facets")?.concat();
    let arrangement = Arrangement::Wrap { rows: options.count("nrow", 400)?, columns: options.count("ncol", 400)? };
    facets(options, arrangement, code)
}

fn grid(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let first = options.spelling(&["rows", "facets"]);
    let [rows, columns] = variables(&mut options, first)?;
    if options.or("margins", false)? {
        return Err(options
            .invalid("margins", "lgr has no panels for totals.")
            .help("Draw the plot again without the facet."));
    }
    let arrangement = Arrangement::Grid { row_variables: rows.len() };
    let code = [rows, columns, variables(&mut options, "cols")?.concat()].concat();
    facets(options, arrangement, code)
}

fn coordinates(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let coordinates = Coordinates {
        zoom: [options.pair("xlim")?, options.pair("ylim")?].map(|ends| ends.unwrap_or([f64::NAN; 2])),
        expands: options.or("expand", true)?,
        flipped: call.name == "coord_flip",
        ratio: options.positive("ratio")?,
    };
    options.into_part(move |plot| plot.plot.coordinates = coordinates)
}
