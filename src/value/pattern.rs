//! Patterns in text: regular expressions in R's dialects, and fixed strings.

use std::ops::Range;

use fancy_regex::{Regex, RegexBuilder};

use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Fixed,
    /// Base R's default.
    Extended,
    Perl,
    /// stringr's.
    Icu,
}

/// Where a match and each of its groups lie, in bytes. A group that took no part has no place.
pub type Places = Vec<Option<Range<usize>>>;

#[derive(Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(source: &str, dialect: Dialect, ignore_case: bool) -> Result<Self> {
        let translated = match dialect {
            Dialect::Fixed => fancy_regex::escape(source).into(),
            // Base R lets a file pattern such as `*.csv` pass.
            Dialect::Extended => format!("(?s){}", translate(source.trim_start_matches('*'), dialect)),
            _ => translate(source, dialect),
        };
        RegexBuilder::new(&translated).case_insensitive(ignore_case).build().map(Self).map_err(|_| {
            let literal = if dialect == Dialect::Icu { "wrap it in `fixed()`" } else { "add `fixed = TRUE`" };
            Diagnostic::error("bad-pattern", format!("`{source}` is not a valid regular expression."))
                .help(format!("In a pattern, ( ) [ ] {{ }} * + ? . ^ $ | and \\ have special meanings. To match the text as it is, {literal}."))
        })
    }

    /// How many groups it has in parentheses.
    pub fn groups(&self) -> usize {
        self.0.captures_len() - 1
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        self.0.is_match(text).map_err(too_hard)
    }

    /// The first `most` matches.
    pub fn find(&self, text: &str, most: usize) -> Result<Vec<Range<usize>>> {
        self.0.find_iter(text).take(most).map(|found| Ok(found.map_err(too_hard)?.range())).collect()
    }

    /// The first `most` matches with their groups.
    pub fn find_groups(&self, text: &str, most: usize) -> Result<Vec<Places>> {
        let each = self.0.captures_iter(text).take(most).map(|found| {
            let found = found.map_err(too_hard)?;
            Ok((0..=self.groups()).map(|group| Some(found.get(group)?.range())).collect())
        });
        each.collect()
    }
}

fn too_hard(_: fancy_regex::Error) -> Diagnostic {
    Diagnostic::error("bad-pattern", "This pattern has too many ways to match the text.")
        .help("Simplify it: a repeat inside a repeat, such as `(a+)+`, is the usual cause.")
}

/// The named classes that reach beyond ASCII.
fn named_class(name: &str, dialect: Dialect) -> Option<&'static str> {
    Some(match (name, dialect) {
        (_, Dialect::Perl) => return None,
        ("alpha", _) => r"\p{Alphabetic}",
        ("alnum", _) => r"\p{Alphabetic}\d",
        ("upper", _) => r"\p{Uppercase}",
        ("lower", _) => r"\p{Lowercase}",
        ("space", _) => r"\s",
        ("punct", Dialect::Icu) => r"\p{P}",
        ("punct", _) => r"\p{P}\p{S}",
        _ => return None,
    })
}

/// The dialects differ from the library's only within square brackets.
fn translate(source: &str, dialect: Dialect) -> String {
    let (mut out, mut rest) = (String::new(), source);
    // Where the members of the open set begin.
    let mut set: Option<usize> = None;
    while let Some(c) = rest.chars().next() {
        let class = rest.strip_prefix("[:").and_then(|after| after.split_once(":]"));
        if let Some((name, after)) = class.filter(|_| set.is_some() || dialect == Dialect::Icu) {
            let members = named_class(name, dialect).map_or_else(|| format!("[:{name}:]"), String::from);
            out += &if set.is_some() { members } else { format!("[{members}]") };
            rest = after;
            continue;
        }
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => {
                let escaped = rest.chars().next();
                out.extend(['\\'].into_iter().chain(escaped));
                rest = &rest[escaped.map_or(0, char::len_utf8)..];
            }
            '[' if set.is_none() => {
                out += if rest.starts_with('^') { "[^" } else { "[" };
                rest = rest.strip_prefix('^').unwrap_or(rest);
                set = Some(out.len());
            }
            ']' if set.is_some_and(|start| start < out.len()) => {
                out.push(c);
                set = None;
            }
            '[' | ']' | '&' | '~' if set.is_some() => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}
