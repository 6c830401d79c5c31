//! Words a syntax error by its cause, from the tokens around the place where the grammar gave up.

use super::parse::{Origin, first_failure};
use super::{Token, TokenKind, open_brackets, tokens};
use crate::diagnostic::{Diagnostic, Span};

pub fn blank_left_in() -> Diagnostic {
    Diagnostic::error("blank-left-in", "This looks like a blank that is still to be filled in.").help(
        "Replace it with your own code. A name cannot start with `_`; after `|>`, `_` only works as in `data = _`.",
    )
}

pub fn stray_else() -> Diagnostic {
    Diagnostic::error(
        "stray-else",
        "This `else` has no `if`: an `if` that is complete at the end of a line ends there.",
    )
    .help("Put `else` on the same line as the closing brace: `} else {`.")
}

pub fn is_unfinished(error: &Diagnostic, text: &str) -> bool {
    let gave_up_at_end = |at: usize| {
        let is_left = |token: &Token| token.range().end > at && token.kind != TokenKind::Comment;
        tokens(text).into_iter().find(is_left).is_none_or(|token| token.kind == TokenKind::UnclosedString)
    };
    matches!(error.code, "unclosed-bracket" | "unclosed-quote" | "unfinished")
        && first_failure(text).is_some_and(gave_up_at_end)
}

/// The error for the first statement of `text`, and the offset from which to look for the next statement.
pub fn explain(text: &str, failed_at: usize, origin: Origin) -> (Diagnostic, usize) {
    let mut tokens = tokens(text);
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let at = tokens.partition_point(|token| token.range().end <= failed_at);
    let scene = Scene { text, open: open_brackets(&tokens[..at]), tokens, at, origin };
    let error = scene.explain();
    (error.at(origin.span(failed_at..failed_at)), scene.next_statement())
}

struct Scene<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// The token that the grammar could not place; one past the last at the end of the text.
    at: usize,
    /// The brackets that are open there.
    open: Vec<usize>,
    origin: Origin,
}

fn closer(open: &str) -> &'static str {
    match open {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn syntax(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("syntax", message)
}

fn foreign(found: &str, instead: &str) -> Diagnostic {
    Diagnostic::error("other-language", format!("R has no `{found}`.")).help(format!("Write {instead}."))
}

/// What other languages write, and R's way.
const FOREIGN: &[(&str, &str)] = &[
    ("and", "`&`"),
    ("AND", "`&`"),
    ("or", "`|`"),
    ("OR", "`|`"),
    ("not", "`!`"),
    ("in", "`%in%` to test whether values are in a set"),
    ("is", "`==`, or `is.na(x)` for missing values"),
    ("elif", "`else if`"),
    ("elseif", "`else if`"),
    ("then", "`if (condition) { ... }`"),
    ("def", "`name <- function(x) { ... }`"),
    ("lambda", "`function(x) ...`"),
    ("import", "nothing: lgr has all its functions without `library()`"),
    ("let", "`name <- value`"),
    ("=<", "`<=`"),
    ("=>", "`>=`"),
    ("<>", "`!=`"),
    ("~=", "`!=`"),
    ("===", "`==`"),
    ("!==", "`!=`"),
    ("+=", "`x <- x + 1`"),
    ("-=", "`x <- x - 1`"),
    ("*=", "`x <- x * 2`"),
    ("/=", "`x <- x / 2`"),
    ("//", "`#` for a comment, or `%/%` for whole division"),
    ("/*", "`#` before each line of a comment"),
    (">%", "`%>%`"),
];

impl Scene<'_> {
    fn span(&self, token: &Token) -> Span {
        self.origin.span(token.range())
    }

    fn previous(&self) -> Option<&Token<'_>> {
        self.tokens.get(self.at.checked_sub(1)?)
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.text[self.tokens[at - 1].range().end..self.tokens[at].start].contains('\n')
    }

    fn is_never_closed(&self, bracket: usize) -> bool {
        open_brackets(&self.tokens[bracket..]).first() == Some(&0)
    }

    /// A statement is taken to start with a name at the left margin, after a line that could have ended.
    fn next_statement(&self) -> usize {
        let still_open = self.open.iter().find(|bracket| !self.is_never_closed(**bracket));
        let from = still_open.map_or(self.at.max(1), |bracket| {
            let mut depth = 0;
            let closes = |token: &Token| {
                depth += i64::from(token.kind == TokenKind::Open) - i64::from(token.kind == TokenKind::Close);
                depth == 0
            };
            bracket + self.tokens[*bracket..].iter().position(closes).unwrap_or(0)
        });
        let starts = |at: &usize| {
            let token = &self.tokens[*at];
            matches!(token.kind, TokenKind::Name | TokenKind::Keyword)
                && self.text[..token.start].ends_with('\n')
                && !matches!(self.tokens[at - 1].kind, TokenKind::Operator | TokenKind::Separator | TokenKind::Open)
        };
        (from.max(1)..self.tokens.len()).find(starts).map_or(self.text.len(), |at| self.tokens[at].start)
    }

    fn explain(&self) -> Diagnostic {
        if let Some(error) = self.runaway_string().or_else(|| self.other_language()).or_else(|| self.bare_keyword()) {
            return error;
        }
        let Some(token) = self.tokens.get(self.at) else { return self.cut_short() };
        let error = match token.kind {
            TokenKind::Stray => stray(token.text),
            TokenKind::Close => self.closing(token),
            _ if token.text == "else" => stray_else(),
            TokenKind::Separator => self.separator(token),
            TokenKind::Operator if token.text != "!" => self.operator(token),
            _ => self.operand(token),
        };
        error.at(self.span(token))
    }

    fn unclosed(&self, bracket: usize) -> Diagnostic {
        let open = &self.tokens[bracket];
        let close = closer(open.text);
        let error = Diagnostic::error("unclosed-bracket", format!("This `{}` is never closed.", open.text));
        let error = error.label(self.span(open), "opened here").help(format!("Add the missing `{close}`."));
        match self.previous().filter(|last| last.start > open.start) {
            Some(last) => error.context(self.span(last), format!("no `{close}` up to here")),
            None => error,
        }
    }

    /// A missing quote shows up late: the string runs on to the next quote, or to the end.
    fn runaway_string(&self) -> Option<Diagnostic> {
        let unclosed = self.tokens.iter().position(|token| token.kind == TokenKind::UnclosedString);
        let seen = &self.tokens[..self.tokens.len().min(self.at + 1)];
        let ends_at_failure = self.previous().is_some_and(|token| token.kind == TokenKind::String);
        let spans_lines = |token: &&Token| token.kind == TokenKind::String && token.text.contains('\n');
        let swallows_code = |token: &&Token| token.kind == TokenKind::String && token.text.contains([',', ')']);
        let culprit = match unclosed {
            Some(at) if at == self.at => &self.tokens[at],
            Some(_) if ends_at_failure => self.previous().filter(|token| spans_lines(token) || swallows_code(token))?,
            _ => self
                .previous()
                .filter(spans_lines)
                .or_else(|| seen.iter().find(spans_lines).filter(|_| unclosed.is_some()))?,
        };
        let quote = culprit.text.get(..1)?;
        let error = Diagnostic::error("unclosed-quote", "This quote is not closed where its text ends.");
        let error = error.label(self.origin.span(culprit.start..culprit.start + 1), "the text starts here");
        Some(error.help(format!("Add the missing `{quote}`.")))
    }

    fn other_language(&self) -> Option<Diagnostic> {
        let (previous, token) = (self.previous(), self.tokens.get(self.at)?);
        let pair = |first: &Token, second: &Token| first.start..second.range().end;
        let candidates = [
            previous.map(|previous| pair(previous, token)),
            self.tokens.get(self.at + 1).map(|next| pair(token, next)),
            Some(token.range()),
            previous.map(Token::range),
        ];
        candidates.into_iter().flatten().find_map(|range| {
            let (found, instead) = FOREIGN.iter().find(|(found, _)| *found == &self.text[range.clone()])?;
            let in_loop_head =
                *found == "in" && self.tokens[..self.at].iter().rev().take(3).any(|token| token.text == "for");
            (!in_loop_head).then(|| foreign(found, instead).at(self.origin.span(range)))
        })
    }

    fn bare_keyword(&self) -> Option<Diagnostic> {
        let head = self.open.last().and_then(|bracket| self.tokens.get(bracket.checked_sub(1)?));
        let in_loop_head =
            head.filter(|head| head.text == "for" && self.tokens.get(self.at).is_some_and(|t| t.text != "{"));
        let here = self.tokens.get(self.at).filter(|token| token.kind == TokenKind::Keyword);
        let lacks_bracket = |keyword: &&Token| {
            let next = self.tokens.iter().find(|token| token.start > keyword.start);
            keyword.kind == TokenKind::Keyword && next.is_some_and(|next| next.text != "(")
        };
        let keyword = [self.previous(), here]
            .into_iter()
            .flatten()
            .find(lacks_bracket)
            .or(in_loop_head.filter(|_| self.at < self.tokens.len()))?;
        let form = match keyword.text {
            "if" => "if (x > 0) { ... }",
            "while" => "while (x > 0) { ... }",
            "for" => "for (i in 1:10) { ... }",
            "function" => "name <- function(x) { ... }",
            _ => return None,
        };
        let error =
            syntax(format!("`{}` is a reserved word, and needs round brackets in this form: `{form}`.", keyword.text));
        Some(
            error
                .at(self.span(keyword))
                .help("If you meant a variable or column, choose another name or put it in backticks."),
        )
    }

    fn cut_short(&self) -> Diagnostic {
        match (self.open.last(), self.previous()) {
            (Some(bracket), _) => self.unclosed(*bracket),
            (None, Some(last)) => {
                Diagnostic::error("unfinished", format!("The code ends after `{}`, where more must follow.", last.text))
                    .at(self.span(last))
                    .help("Finish the statement, or take that out.")
            }
            (None, None) => syntax("The code is unfinished."),
        }
    }

    fn missing_operand(&self, operator: &Token) -> Diagnostic {
        let help = match operator.text {
            "$" => "Write a column's name after it, in backticks if the name has spaces or starts with a digit.".into(),
            text => format!("Write a value after it, or take the `{text}` out."),
        };
        syntax(format!("Something is missing after `{}`.", operator.text)).at(self.span(operator)).help(help)
    }

    fn closing(&self, token: &Token) -> Diagnostic {
        let previous = self.previous();
        match self.open.last().map(|bracket| (*bracket, &self.tokens[*bracket])) {
            _ if let Some(operator) = previous.filter(|last| last.kind == TokenKind::Operator) => {
                self.missing_operand(operator)
            }
            None => Diagnostic::error("unmatched-bracket", format!("This `{}` has no bracket to close.", token.text))
                .help("Take it out, or add the opening bracket. Look also for one that closes too early."),
            Some((bracket, _)) if self.is_never_closed(self.open[0]) => self.unclosed(bracket),
            Some((_, open)) if closer(open.text) != token.text => Diagnostic::error(
                "unmatched-bracket",
                format!("This `{}` does not match the `{}` that is open.", token.text, open.text),
            )
            .context(self.span(open), "opened here")
            .help(format!("Close it with `{}`.", closer(open.text))),
            Some(_) => {
                syntax("There is nothing between these brackets.").help("Put a value in, or take the brackets out.")
            }
        }
    }

    fn separator(&self, token: &Token) -> Diagnostic {
        let bracket = self.open.last().map(|bracket| self.tokens[*bracket].text);
        match (self.previous(), token.text, bracket) {
            (Some(operator), ..) if operator.kind == TokenKind::Operator => self.missing_operand(operator),
            (_, ";", _) => syntax("A `;` cannot stand inside brackets.").help("Separate arguments with commas."),
            (_, _, Some("(")) => syntax("These values are in brackets with no function before them.")
                .help("To make a vector, write `c` before the bracket, as in `c(1, 2, 3)`."),
            _ => syntax("This comma is outside any function's brackets.")
                .help("Look for a `)` before it that closes too early. Several values go in `c(...)`, and a number is written 1000.5."),
        }
    }

    fn operator(&self, token: &Token) -> Diagnostic {
        match (self.previous(), token.text) {
            (Some(previous), _) if previous.kind == TokenKind::Operator => {
                syntax(format!("`{}` cannot follow `{}`: a value is missing between them.", token.text, previous.text))
                    .help("Take one of them out. An operator such as `<=`, `==` or `<-` has no space inside.")
            }
            (None, ">") => syntax("This `>` looks like a prompt that was copied with the code.").help("Take it out."),
            _ if self.starts_line(self.at) => Diagnostic::error(
                "leading-operator",
                format!("A line cannot start with `{}`: the statement before it has ended.", token.text),
            )
            .help(format!("Move the `{}` to the end of the previous line.", token.text)),
            _ => syntax(format!("Something is missing before `{}`.", token.text))
                .help("Write a value before it, or take it out."),
        }
    }

    fn operand(&self, token: &Token) -> Diagnostic {
        let in_list = self.open.last().filter(|bracket| self.tokens[**bracket].text != "{");
        let Some(previous) = self.previous().filter(|previous| previous.ends_operand()) else {
            return match (self.previous(), token.text) {
                (_, "[") => syntax("Square brackets only pick from a value that stands before them.")
                    .help("To make a vector, write `c(1, 2, 3)`."),
                (Some(operator), _) if operator.kind == TokenKind::Operator => self.missing_operand(operator),
                _ => syntax(format!("I did not expect `{}` here.", token.text))
                    .help("Check the brackets and commas before it."),
            };
        };
        if in_list.is_some() && (self.starts_line(self.at) || token.text == "{") && self.is_never_closed(self.open[0]) {
            return self.unclosed(self.open[self.open.len() - 1]);
        }
        let both = self.span(previous).to(self.span(token));
        if previous.kind == TokenKind::Number && previous.range().end == token.start && token.kind == TokenKind::Name {
            let (number, name) = (previous.text, token.text);
            return syntax("A name cannot start with a digit.").at(both).help(format!(
                "To multiply, write `{number} * {name}`. For a name, write `` `{number}{name}` `` in backticks."
            ));
        }
        if let Some(method) = token.text.strip_prefix('.').filter(|_| previous.range().end == token.start) {
            return foreign("x.f()", &format!("the function first: `{method}(x)`"));
        }
        let spaced_name =
            match previous.kind == TokenKind::Name && token.kind == TokenKind::Name && !self.starts_line(self.at) {
                true => format!(" A name with a space needs backticks: `` `{} {}` ``.", previous.text, token.text),
                false => String::new(),
            };
        let call = match previous.kind == TokenKind::Name && in_list.is_none() {
            true => format!(" A function needs brackets: `{}({})`.", previous.text, brief(token.text)),
            false => String::new(),
        };
        let (code, fix) = match in_list {
            Some(_) => ("missing-comma", "Put a comma between two arguments, or a `+` between two terms of a formula."),
            None => (
                "syntax",
                "Put an operator such as `<-` or `%>%` between them, or start a new line. Start a comment with `#`.",
            ),
        };
        Diagnostic::error(
            code,
            format!("Something is missing between `{}` and `{}`.", brief(previous.text), brief(token.text)),
        )
        .label(self.span(token), if in_list.is_some() { "no comma before this" } else { "no operator before this" })
        .help(format!("{fix}{call}{spaced_name}"))
    }
}

fn brief(text: &str) -> &str {
    &text[..text.floor_char_boundary(30)]
}

fn stray(text: &str) -> Diagnostic {
    let typeset = |what: &str, plain: &str| {
        Diagnostic::error("typeset-character", format!("`{text}` is {what}, as word processors and slides make them."))
            .help(format!("Type a plain `{plain}` in its place, here and wherever else it came with pasted text."))
    };
    match text {
        "“" | "”" | "„" | "«" | "»" => typeset("a curly quote", "\""),
        "‘" | "’" | "´" => typeset("a curly quote", "'"),
        "–" | "—" | "−" => typeset("a long dash", "-"),
        "∼" | "˜" | "～" => typeset("a typeset tilde", "~"),
        "×" | "∗" | "·" => typeset("a typeset times sign", "*"),
        "≤" => typeset("a typeset sign", "<="),
        "≥" => typeset("a typeset sign", ">="),
        "≠" => typeset("a typeset sign", "!="),
        "←" => typeset("a typeset arrow", "<-"),
        "ˆ" => typeset("a typeset caret", "^"),
        "%" => syntax("A single `%` is not an operator.")
            .help("The pipe is `%>%`, membership is `%in%`, a remainder is `%%`, and 50% is written 0.5."),
        "`" => syntax("This backtick is not closed.")
            .help("Backticks go in pairs around a name. Code between ``` fences belongs in a file ending in .Rmd."),
        _ if text.starts_with('_') => blank_left_in(),
        _ => {
            let code = text.chars().next().map_or(0, u32::from);
            syntax(format!("The character `{text}` (U+{code:04X}) has no meaning in code."))
                .help("Take it out, or put it in quotes.")
        }
    }
}
