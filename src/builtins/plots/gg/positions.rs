//! The `position_` functions.

use super::Options;
use crate::eval::prelude::*;
use crate::plot::Position;

macro_rules! bars {
    ($position:literal) => {
        concat!("ggplot(mtcars, aes(factor(cyl), fill = factor(am))) + geom_bar(position = ", $position, ")")
    };
}

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("position_stack(vjust = 1, reverse = FALSE)", |cx, call| stack(cx, call, false))
        .doc("Put groups on top of one another. `vjust = 0.5` centres text in each piece.")
        .example(bars!("position_stack(reverse = TRUE)")),
    Builtin::new("position_fill(vjust = 1, reverse = FALSE)", |cx, call| stack(cx, call, true))
        .doc("Stack groups, and stretch each stack to a height of 1.")
        .example(bars!("position_fill()")),
    Builtin::new("position_dodge(width, preserve, padding, reverse = FALSE)", dodge)
        .also(&["position_dodge2"])
        .doc("Put groups side by side. Text and error bars need the `width` of their bars, usually 0.9.")
        .example(bars!("position_dodge(width = 0.9)")),
    Builtin::new("position_jitter(width, height, seed = NA)", |cx, call| {
        jitter(&mut Options::of(cx, call), ["width", "height"]).map(Value::object)
    })
    .doc("Move points at random, by up to `width` and `height`.")
    .example("ggplot(mtcars, aes(wt, am)) + geom_point(position = position_jitter(0, 0.05, seed = 1))"),
    Builtin::new("position_jitterdodge(jitter.width, jitter.height = 0, dodge.width = 0.75, seed = NA)", |cx, call| {
        jitter(&mut Options::of(cx, call), ["jitter.width", "jitter.height"]).map(Value::object)
    })
    .doc("Put groups of points side by side, and jitter them, as over grouped boxplots.")
    .example(
        "ggplot(mtcars, aes(factor(cyl), mpg, color = factor(am))) + geom_point(position = position_jitterdodge())",
    ),
    Builtin::new("position_nudge(x = 0, y = 0)", |cx, call| {
        Ok(Value::object(Position::Nudge([call.get(cx, "x")?, call.get(cx, "y")?])))
    })
    .doc("Move everything by the same amount.")
    .example("ggplot(mtcars, aes(wt, mpg, label = cyl)) + geom_text(position = position_nudge(y = 1))"),
    Builtin::new("position_identity()", |_, _| Ok(Value::object(Position::Identity)))
        .doc("Leave everything where it is.")
        .example(bars!("position_identity()")),
];

copied_object!(Position, ["Position"], "a position such as \"dodge\" or `position_dodge()`");

/// A layer's position.
pub fn of(options: &mut Options) -> Result<Position> {
    if options.has("nudge_x") || options.has("nudge_y") {
        return Ok(Position::Nudge([options.or("nudge_x", 0.0)?, options.or("nudge_y", 0.0)?]));
    }
    if options.value("position")?.is_some_and(|given| given.as_str().is_none()) {
        return options.or("position", Position::Identity);
    }
    let named = [
        ("identity", Position::Identity),
        ("stack", Position::STACK),
        ("fill", Position::FILL),
        ("dodge", Position::DODGE),
        ("dodge2", Position::DODGE_APART),
        ("jitter", Position::JITTER),
    ];
    match options.choice("position", &named)? {
        Some(Position::Jitter { .. }) => jitter(options, ["width", "height"]),
        other => Ok(other.unwrap_or(Position::Identity)),
    }
}

fn stack(cx: &mut Cx, call: &Call, fills: bool) -> Result<Value> {
    Ok(Value::object(Position::Stack { fills, reversed: call.get(cx, "reverse")?, height: call.get(cx, "vjust")? }))
}

fn dodge(cx: &mut Cx, call: &Call) -> Result<Value> {
    let mut options = Options::of(cx, call);
    options.skip(&["preserve"]);
    let padding = options.finite("padding")?.unwrap_or(if call.name == "position_dodge2" { 0.1 } else { 0.0 });
    Ok(Value::object(Position::Dodge { width: options.finite("width")?, padding, reversed: options.need("reverse")? }))
}

fn jitter(options: &mut Options, [width, height]: [&'static str; 2]) -> Result<Position> {
    Ok(Position::Jitter {
        amounts: [options.finite(width)?, options.finite(height)?],
        seed: options.get::<f64>("seed")?.filter(|seed| seed.is_finite()).map(|seed| seed as i32 as u32),
        dodge: options.finite("dodge.width")?,
    })
}
