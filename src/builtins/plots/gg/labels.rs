//! Titles of a plot, its axes and its legends.

use super::Options;
use crate::eval::prelude::*;
use crate::plot::Aes;

pub static BUILTINS: &[Builtin] = &[
    Builtin::new("labs(..., x, y, title, subtitle, caption, color, fill)", |cx, call| {
        labs(Options::of_part(cx, call)?, "title")
    })
    .doc("Titles for the plot, its axes and its legends, each under the name of its aesthetic. NULL takes one away.")
    .example("ggplot(mtcars, aes(wt, mpg, color = factor(am))) + geom_point() + labs(title = \"Economy\", x = \"Weight\", color = \"Manual\")"),
    Builtin::new("ggtitle(label, subtitle)", |cx, call| labs(Options::of_part(cx, call)?, "label"))
        .doc("The plot's title.")
        .example("ggplot(mtcars, aes(wt, mpg)) + geom_point() + ggtitle(\"Economy\")"),
    Builtin::new("xlab(label)", |cx, call| axis_title(cx, call, Aes::X))
        .doc("The title of the x axis.")
        .example("ggplot(mtcars, aes(wt, mpg)) + geom_point() + xlab(\"Weight\")"),
    Builtin::new("ylab(label)", |cx, call| axis_title(cx, call, Aes::Y))
        .doc("The title of the y axis.")
        .example("ggplot(mtcars, aes(wt, mpg)) + geom_point() + ylab(\"Miles per gallon\")"),
];

fn labs(mut options: Options, title: &'static str) -> Result<Value> {
    let headings = [options.title(title)?, options.title("subtitle")?, options.title("caption")?];
    let mut scales = Vec::new();
    for (name, arg) in options.unused() {
        match (Aes::parse(name), name) {
            (Some(aes), _) => scales.extend(options.title(name)?.map(|text| (aes, text))),
            (_, "xlab" | "ylab" | "main") => {
                let right = if name == "main" { "title" } else { &name[..1] };
                let error = Diagnostic::error("unknown-argument", format!("`labs()` has no use for `{name}`."));
                return Err(error.at(arg.name_span).help(format!("Write `{right} = {}`.", super::mapping::code(arg))));
            }
            _ => {}
        }
    }
    ["x", "y", "color", "fill"].into_iter().for_each(|name| _ = options.arg(name));
    options.into_part(move |plot| {
        let titles = &mut plot.plot.titles;
        for (old, new) in [&mut titles.main, &mut titles.subtitle, &mut titles.caption].into_iter().zip(&headings) {
            new.iter().for_each(|new| old.clone_from(new));
        }
        titles.scales.extend_from_slice(&scales);
    })
}

fn axis_title(cx: &mut Cx, call: &Call, aes: Aes) -> Result<Value> {
    let mut options = Options::of_part(cx, call)?;
    let title = options.title("label")?.ok_or_else(|| call.missing("label"))?;
    options.into_part(move |plot| plot.plot.titles.scales.push((aes, title.clone())))
}
