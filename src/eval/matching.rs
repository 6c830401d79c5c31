//! R's argument matching, for closures, builtins and `check`: exact names, then starts of names, then positions.

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Diagnostic, Result, Span, closest, count, list_some};
use crate::syntax::{Name, Parameter};

/// For each argument, the position of the parameter that takes it.
pub type Slot = u32;

const UNMATCHED: Slot = Slot::MAX;

/// Each argument is its name, the name's span and the value's span. Several may go to `...`.
pub fn match_arguments(
    function: &str,
    parameters: &[Parameter],
    names_in_dots: bool,
    arguments: impl ExactSizeIterator<Item = (Option<Name>, Span, Span)> + Clone,
) -> Result<SmallVec<[Slot; 4]>> {
    let dots = parameters.iter().position(|parameter| parameter.name == Name::dots());
    let before_dots = dots.unwrap_or(parameters.len());
    if arguments.clone().all(|(name, ..)| name.is_none()) && (dots.is_some() || arguments.len() <= before_dots) {
        let mut slots = SmallVec::new();
        for at in 0..arguments.len() {
            slots.push(at.min(before_dots) as Slot);
        }
        return Ok(slots);
    }
    let mut slots: SmallVec<[Slot; 4]> = smallvec![UNMATCHED; arguments.len()];
    let mut taken: SmallVec<[bool; 32]> = smallvec![false; parameters.len()];
    let named = arguments.clone().enumerate().filter_map(|(at, (name, span, _))| Some((at, name?, span)));

    for (at, name, span) in named.clone() {
        if let Some(slot) =
            parameters.iter().position(|parameter| parameter.name == name).filter(|slot| Some(*slot) != dots)
        {
            if std::mem::replace(&mut taken[slot], true) {
                return Err(given_twice(function, name, span));
            }
            slots[at] = slot as Slot;
        }
    }
    for (at, name, span) in named {
        if slots[at] != UNMATCHED {
            continue;
        }
        let starts = |slot: &usize| !taken[*slot] && !name.is_empty() && parameters[*slot].name.starts_with(&*name);
        let candidates: SmallVec<[usize; 4]> = (0..before_dots).filter(starts).collect();
        let slot = match (&candidates[..], dots) {
            ([only], _) => *only,
            // A name that no user wrote, as from `do.call(paste, table)`, is no slip.
            ([], Some(dots)) if names_in_dots || span.is_none() => dots,
            ([], _) => return Err(unknown_argument(function, name, parameters).label(span, "not one of its arguments")),
            (several, _) => {
                let names = list_some(several.iter().map(|slot| parameters[*slot].name.as_str()), 6);
                let error = Diagnostic::error("unknown-argument", format!("`{name}` could mean any of {names}."));
                return Err(error.at(span).help("Write the name in full."));
            }
        };
        taken[slot] = true;
        slots[at] = slot as Slot;
    }
    let mut free = (0..before_dots).filter(|slot| !taken[*slot]);
    for (at, (_, _, span)) in arguments.enumerate().filter(|(_, (name, ..))| name.is_none()) {
        slots[at] = free.next().or(dots).ok_or_else(|| too_many(function, parameters, span))? as Slot;
    }
    Ok(slots)
}

fn given_twice(function: &str, name: Name, span: Span) -> Diagnostic {
    Diagnostic::error("bad-argument", format!("`{function}()` was given `{name}` twice."))
        .label(span, "the second time")
        .help("Keep only one of them.")
}

fn too_many(function: &str, parameters: &[Parameter], span: Span) -> Diagnostic {
    let names = list_some(parameters.iter().map(|parameter| parameter.name.as_str()), 8);
    let message = match parameters.len() {
        0 => format!("`{function}()` takes no arguments."),
        most => format!("`{function}()` takes at most {}: {names}.", count(most, "argument")),
    };
    Diagnostic::error("unknown-argument", message)
        .label(span, "one too many")
        .help("Several values that belong together go in `c(...)`. Look also for a `)` in the wrong place.")
}

fn unknown_argument(function: &str, name: Name, parameters: &[Parameter]) -> Diagnostic {
    let names = || parameters.iter().map(|parameter| parameter.name.as_str()).filter(|name| *name != "...");
    let containing = || {
        names().find(|known| known.len() > 2 && name.len() > 2 && (known.ends_with(&*name) || name.starts_with(known)))
    };
    let has = |wanted: &str| names().any(|known| known == wanted);
    let takes = || format!("In lgr it takes {}.", list_some(names(), 12));
    let help = match closest(&name, names()).or_else(containing) {
        Some(near) => format!("Did you mean `{near}`?"),
        None if has("family") && name == "link" => {
            "The link goes inside the family: `family = binomial(link = \"probit\")`.".into()
        }
        None if has("newdata") => {
            format!("New values go in a table: `newdata = data.frame({name} = ...)`. {}", takes())
        }
        None if has("formula") => format!("If this is the outcome, write `{name} ~ ...`, with a tilde. {}", takes()),
        None if names().next().is_none() => "It takes no named arguments. To compare, write `==`.".into(),
        None => takes(),
    };
    Diagnostic::error("unknown-argument", format!("`{function}()` has no argument `{name}`.")).help(help)
}
