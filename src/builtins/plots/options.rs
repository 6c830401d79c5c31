//! The arguments of a plotting function. Most come through `...`, and which ones count depends on the others.

use super::words::Words;
use crate::diagnostic::{closest, did_you_mean, list_some};
use crate::eval::prelude::*;
use crate::plot::{Aes, Callback, literal_codes};
use crate::value::Mask;

/// Options of R's that only change how a plot looks, and that lgr does not have.
const COSMETIC: &str = "lineend linejoin linemitre lend ljoin lmitre family lineheight margin debug inherit.blank key_glyph \
    outline.type notch notchwidth varwidth staplewidth fatten draw_quantiles label.size label.padding label.r parse arrow.fill \
    minor_breaks date_minor_breaks position switch strip.position as.table dir clip space shrink outside length base_family \
    base_line_size base_rect_size tag tag_levels alt byrow label.position title.position keywidth keyheight barwidth barheight \
    order direction nrow ncol align axis guides common.legend legend.position bg fg res pointsize quality antialias limitsize \
    mar mai oma omi mgp tck tcl xpd pty adj font font.sub cex.sub col.sub xaxp yaxp lab las bty ask lwd lty col cex pch \
    density angle inset x.intersp y.intersp seg.len xjust yjust text.col text.font text.width title.col title.adj box.col \
    box.lwd merge gap line outer tick lwd.ticks col.ticks padj hadj off cex.labels font.labels cex.id boxcol medcol \
    whiskcol whisklty staplelty staplewex outpch outcol outcex medlwd cex.axis col.axis cex.lab col.lab font.lab font.axis \
    cex.main col.main font.main cex.names colorkey downsampling max.overlaps box.padding seed";

/// What ggplot2 and base graphics call the same thing.
const SYNONYMS: &[&[&str]] = &[
    &["col", "color", "colour", "fill"],
    &["main", "title"],
    &["xlab", "xlabel"],
    &["ylab", "ylabel"],
    &["pch", "shape"],
    &["cex", "size"],
    &["lty", "linetype"],
    &["lwd", "linewidth"],
    &["breaks", "bins"],
];

/// What `waiver()` gives: the same as leaving an argument out.
#[derive(Clone)]
pub struct Waiver;

copied_object!(Waiver, ["waiver"], "`waiver()`");

pub fn is_cosmetic(name: &str) -> bool {
    COSMETIC.split(' ').any(|known| known == name)
}

pub fn cosmetic_note(name: &str, arg: &Arg) -> Diagnostic {
    Diagnostic::note("cosmetic-option", format!("lgr draws this without `{name}`, which only changes how it looks."))
        .at(arg.name_span.or(arg.span()))
}

pub struct Options<'a> {
    pub cx: &'a mut Cx,
    pub call: &'a Call<'a>,
    /// The table whose columns the arguments can name.
    pub mask: Option<Mask>,
    /// Each under its parameter's name, or the one that it has in `...`.
    given: Vec<(&'static str, &'a Arg)>,
    asked: Vec<&'static str>,
}

impl<'a> Options<'a> {
    pub fn of(cx: &'a mut Cx, call: &'a Call<'a>) -> Self {
        let given = call.signature.parameters.iter().flat_map(|parameter| {
            let own = parameter.name.as_str();
            call.quoted(own)
                .map(move |arg| (if own == "..." { arg.name.map_or("", |name| name.as_str()) } else { own }, arg))
        });
        Self { cx, call, mask: None, given: given.collect(), asked: Vec::new() }
    }

    /// The same arguments, for one of several plots that a call draws.
    pub fn again(&mut self) -> Options<'_> {
        Options {
            cx: self.cx,
            call: self.call,
            mask: self.mask.clone(),
            given: self.given.clone(),
            asked: self.asked.clone(),
        }
    }

    /// The argument, unevaluated. Asking for it counts as using it.
    pub fn arg(&mut self, name: &'static str) -> Option<&'a Arg> {
        self.asked.push(name);
        self.given.iter().find(|(given, _)| *given == name).map(|(_, arg)| *arg)
    }

    /// Counts one argument as used, and frees its parameter.
    pub fn forget(&mut self, arg: &'a Arg) -> &'a Arg {
        self.given.retain(|(_, given)| !std::ptr::eq(*given, arg));
        arg
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(given, _)| *given == name)
    }

    /// The first of several spellings that was given, or else the first.
    pub fn spelling(&self, names: &[&'static str]) -> &'static str {
        names.iter().copied().find(|name| self.has(name)).unwrap_or(names[0])
    }

    pub fn unused(&self) -> Vec<(&'static str, &'a Arg)> {
        self.given.iter().filter(|(name, _)| !self.asked.contains(name)).copied().collect()
    }

    /// The arguments in `...` that have no name.
    pub fn unnamed(&mut self) -> Vec<&'a Arg> {
        self.asked.push("");
        self.given.iter().filter(|(name, _)| name.is_empty()).map(|(_, arg)| *arg).collect()
    }

    pub fn span_of(&self, name: &str) -> Span {
        self.given.iter().find(|(given, _)| *given == name).map_or(Span::NONE, |(_, arg)| arg.span()).or(self.call.span)
    }

    /// What the caller gave, even if that is NULL.
    pub fn value(&mut self, name: &'static str) -> Result<Option<Value>> {
        let Some(arg) = self.arg(name) else { return Ok(None) };
        let value = match &self.mask {
            Some(mask) if arg.promise.value().is_none() => self.cx.eval_masked(arg, mask.clone())?,
            _ => self.cx.force(&arg.promise)?,
        };
        Ok(Some(value).filter(|value| value.downcast::<Waiver>().is_none()))
    }

    /// The argument or the signature's default. `None` for NULL.
    pub fn get<T: FromValue>(&mut self, name: &'static str) -> Result<Option<T>> {
        match self.value(name)? {
            None if !self.has(name) => self.call.get(self.cx, name),
            None | Some(Value::Null) => Ok(None),
            Some(value) => T::from_value(&value).map(Some).ok_or_else(|| self.wrong_type(name, T::EXPECTED, &value)),
        }
    }

    pub fn or<T: FromValue>(&mut self, name: &'static str, usual: T) -> Result<T> {
        Ok(self.get(name)?.unwrap_or(usual))
    }

    pub fn need<T: FromValue>(&mut self, name: &'static str) -> Result<T> {
        self.get(name)?.ok_or_else(|| self.call.missing(name))
    }

    pub fn wrong_type(&self, name: &str, expected: &str, found: &Value) -> Diagnostic {
        self.call.wrong_type(name, expected, found).label(self.span_of(name), "")
    }

    pub fn invalid(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("bad-argument", message).at(self.span_of(name))
    }

    /// A number that is neither missing nor infinite.
    pub fn finite(&mut self, name: &'static str) -> Result<Option<f64>> {
        match self.get::<f64>(name)? {
            Some(number) if !number.is_finite() => {
                Err(self.invalid(name, format!("`{name}` must be a finite number.")))
            }
            number => Ok(number),
        }
    }

    pub fn positive(&mut self, name: &'static str) -> Result<Option<f64>> {
        match self.finite(name)? {
            Some(..=0.0) => Err(self.invalid(name, format!("`{name}` must be more than 0."))),
            number => Ok(number),
        }
    }

    /// A whole number from 1 to `most`.
    pub fn count(&mut self, name: &'static str, most: usize) -> Result<Option<usize>> {
        match self.get::<usize>(name)? {
            Some(count) if count == 0 || count > most => {
                Err(self.invalid(name, format!("`{name}` must be from 1 to {}.", crate::diagnostic::thousands(most))))
            }
            count => Ok(count),
        }
    }

    /// Two numbers or dates, of which either may be NA.
    pub fn pair(&mut self, name: &'static str) -> Result<Option<[f64; 2]>> {
        let Some(given) = self.get::<Vector>(name)? else { return Ok(None) };
        match given.doubles()[..] {
            [low, high] if given.is_number_like() || *given.kind() == Kind::Date => Ok(Some([low, high])),
            _ => Err(self
                .wrong_type(name, "two numbers", &given.into())
                .help(format!("For example: `{name} = c(0, 1)`."))),
        }
    }

    pub fn choice<T: Clone>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.get::<String>(name)? else { return Ok(None) };
        let mut started = choices.iter().filter(|(known, _)| !word.is_empty() && known.starts_with(&word));
        let only_start = started.next().filter(|_| started.next().is_none());
        match choices.iter().find(|(known, _)| *known == word).or(only_start) {
            Some((_, choice)) => Ok(Some(choice.clone())),
            None => Err(self.no_such(name, &word, choices.iter().map(|(known, _)| *known))),
        }
    }

    pub fn no_such<'b>(&self, name: &str, word: &str, known: impl Iterator<Item = &'b str> + Clone) -> Diagnostic {
        let help =
            did_you_mean(word, known.clone()).unwrap_or_else(|| format!("The choices are {}.", list_some(known, 16)));
        self.invalid(name, format!("`{}()` has no `{name} = {word:?}`.", self.call.name)).help(help)
    }

    /// A title. NULL gives an empty one, which is not drawn.
    pub fn title(&mut self, name: &'static str) -> Result<Option<String>> {
        let Some(value) = self.value(name)? else { return Ok(None) };
        let words = Words::from_value(&value).ok_or_else(|| self.wrong_type(name, Words::EXPECTED, &value))?;
        Ok(Some(words.joined()))
    }

    /// Colours, shapes, line types or sizes, as they are drawn.
    pub fn styles(&mut self, name: &'static str, aes: Aes) -> Result<Option<Vec<f64>>> {
        let values = self.get::<Vector>(name).map_err(|error| {
            match self.arg(name).and_then(|arg| arg.promise.expr()?.as_name()) {
                Some(word) if literal_codes(aes, &word.as_str().into()).is_ok() && word.len() > 2 => {
                    error.help(format!("Put it in quotes: `{name} = \"{word}\"`."))
                }
                _ => error,
            }
        })?;
        let Some(values) = values.filter(|values| !values.is_empty()) else { return Ok(None) };
        if values.is_list() {
            return Err(self.wrong_type(name, "numbers or text", &values.into()));
        }
        literal_codes(aes, &values).map(Some).at(self.span_of(name))
    }

    pub fn style(&mut self, name: &'static str, aes: Aes) -> Result<Option<f64>> {
        Ok(self.styles(name, aes)?.map(|codes| codes[0]))
    }

    /// A function, with the list in the argument `with` as its further arguments.
    pub fn callback(&mut self, name: &'static str, with: &'static str) -> Result<Option<Callback>> {
        let Some(function) = self.get::<Function>(name)? else { return Ok(None) };
        Ok(Some(Callback { function, arguments: self.arguments(with)?, span: self.span_of(name) }))
    }

    /// The elements of a list, as the arguments of a call.
    pub fn arguments(&mut self, name: &'static str) -> Result<Vec<Arg>> {
        let Some(list) = self.get::<Vector>(name)? else { return Ok(Vec::new()) };
        let argument = |(at, value): (usize, Value)| match list.names().map_or("", |names| names.str(at)) {
            "" => Arg::positional(value),
            name => Arg::named(name, value),
        };
        Ok(list.elements().enumerate().map(argument).collect())
    }

    /// Notes that lgr has no use for these cosmetic options.
    pub fn skip(&mut self, names: &[&'static str]) {
        for name in names {
            self.arg(name).into_iter().for_each(|arg| self.cx.advise(cosmetic_note(name, arg)));
        }
    }

    /// Deals with what nothing asked for: a note if it is cosmetic, and otherwise an error.
    pub fn finish(self) -> Result<&'a mut Cx> {
        let function = self.call.name;
        for (name, arg) in self.unused() {
            if is_cosmetic(name) {
                self.cx.advise(cosmetic_note(name, arg));
                continue;
            }
            let mut known: Vec<&str> = self.asked.iter().copied().filter(|name| !name.is_empty()).collect();
            let mut seen = hashbrown::HashSet::new();
            known.retain(|name| seen.insert(*name));
            let synonym = SYNONYMS
                .iter()
                .filter(|words| words.contains(&name))
                .flat_map(|words| words.iter().copied())
                .find(|word| known.contains(word));
            let (message, help) = match (name, synonym.or_else(|| closest(name, known.iter().copied()))) {
                ("", _) => (format!("`{function}()` has no use for a further argument without a name."), None),
                (_, near) => (
                    format!("`{function}()` has no use for `{name}` here."),
                    near.map(|near| format!("Did you mean `{near}`?")),
                ),
            };
            let help = help.unwrap_or_else(|| format!("It takes {}.", list_some(known, 12)));
            return Err(Diagnostic::error("unknown-argument", message).at(arg.name_span.or(arg.span())).help(help));
        }
        Ok(self.cx)
    }
}
