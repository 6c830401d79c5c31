//! Evaluates each kind of expression.

use std::rc::Rc;

use super::conditions::Jump;
use super::ops::{self, Operand};
use super::scalar::Scalar;
use super::{Cx, Site, index};
use crate::diagnostic::{At, Diagnostic, Result};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind, Literal, Logic, Name, UnaryOp, with_stack};
use crate::value::{Arg, Closure, Env, Formula, Function, Logical, Mask, NA_INTEGER, NA_REAL, Texts, Value};

impl From<&Literal> for Value {
    #[inline]
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Value::Null,
            Literal::Logical(value) => Logical::from(*value).into(),
            Literal::Integer(value) => value.unwrap_or(NA_INTEGER).into(),
            Literal::Double(value) => value.unwrap_or(NA_REAL).into(),
            Literal::Text(value) => Texts::repeat(value.as_deref(), 1).into(),
        }
    }
}

impl Cx {
    pub fn eval(&mut self, expr: &Expr, env: &Env) -> Result<Value> {
        let value = self.eval_unread(expr, env)?;
        value.require_room().at(expr.span).map(|()| value)
    }

    /// As [`Cx::eval`], but the value may be a range too long to store.
    #[inline]
    pub(super) fn eval_unread(&mut self, expr: &Expr, env: &Env) -> Result<Value> {
        let value = match &expr.kind {
            ExprKind::Literal(literal) => literal.into(),
            ExprKind::Name(name) => self.variable(*name, expr, env)?,
            _ => match self.scalar(expr, env) {
                Some(scalar) => scalar.into(),
                None => return with_stack(|| self.eval_compound(expr, env)),
            },
        };
        self.visible = true;
        Ok(value)
    }

    /// Evaluates an argument where the mask's columns hide the caller's variables.
    pub fn eval_masked(&mut self, arg: &Arg, mask: Mask) -> Result<Value> {
        match (arg.promise.expr(), arg.promise.env()) {
            (Some(expr), Some(env)) => self.eval(expr, &env.masked(mask)),
            _ => self.force(&arg.promise),
        }
    }

    /// A builtin's default, which the script's variables cannot reach.
    pub(super) fn eval_default(&mut self, default: &Expr) -> Result<Value> {
        match &default.kind {
            ExprKind::Literal(literal) => Ok(literal.into()),
            _ => self.eval_unread(default, &Env::new(None, Vec::new())),
        }
    }

    /// Evaluates a statement at the top level. If it fails, the variables are as they were.
    pub fn eval_statement(&mut self, statement: &Expr) -> Result<Value> {
        let global = self.global.clone();
        self.site = statement.span;
        let result = global
            .undoing_on_failure(super::assign::replaced_variable(statement), || self.eval_unread(statement, &global));
        match (result, self.jump.take()) {
            (Err(_), Some(_)) => {
                Err(Diagnostic::error("syntax", "`break` and `next` only work inside a loop.").at(statement.span))
            }
            (result, _) => result.at(statement.span),
        }
    }

    fn variable(&mut self, name: Name, expr: &Expr, env: &Env) -> Result<Value> {
        self.lookup(name, env).at(expr.span)?.ok_or_else(|| self.unknown_name(name, expr.span, env))
    }

    pub(super) fn eval_compound(&mut self, expr: &Expr, env: &Env) -> Result<Value> {
        let site = Site { span: expr.span, env };
        let value = match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => return self.eval_unread(expr, env),
            ExprKind::Call { function, arguments } => return self.eval_call(function, arguments, site),
            ExprKind::Binary { op: BinaryOp::Pipe(pipe), left, right, .. } => {
                return self.eval_pipe(*pipe, left, right, site);
            }
            ExprKind::Binary { op: BinaryOp::Special(name), op_span, left, right } => {
                let arguments = [left, right].map(|operand| Argument::new(None, operand.clone()));
                return self.eval_call(&Expr::new(ExprKind::Name(*name), *op_span), &arguments, site);
            }
            ExprKind::Binary { op: BinaryOp::ShortCircuit(logic), left, right, .. } => {
                self.short_circuit(*logic, left, right, env)?
            }
            ExprKind::Binary { op, op_span, left, right } => {
                let a = self.eval_unread(left, env)?;
                let b = self
                    .eval_unread(right, env)
                    .map_err(|error| ops::rethink_operand_error(error, *op, *op_span, &a, right))?;
                match Scalar::of(&a).zip(Scalar::of(&b)).and_then(|(a, b)| a.combine(*op, b)) {
                    Some(scalar) => scalar.into(),
                    None => ops::binary(self, *op, Operand::written(&a, left), Operand::written(&b, right), site)
                        .at(expr.span)?,
                }
            }
            ExprKind::Unary { op: UnaryOp::Help, operand } => return self.eval_help(operand, site),
            ExprKind::Unary { op, operand } => {
                let value = self.eval(operand, env)?;
                ops::unary(*op, Operand::written(&value, operand), expr.span).at(expr.span)?
            }
            ExprKind::Qualified { package, name } => self.lookup_qualified(*package, *name).at(expr.span)?,
            ExprKind::Index { target, arguments, brackets } => {
                let value = self.eval_unread(target, env)?;
                let subscripts =
                    self.subscripts(arguments, env).map_err(|error| index::rethink_error(error, &value))?;
                let picked = index::get(Operand::written(&value, target), &subscripts, *brackets).at(expr.span)?;
                if let [Argument { value: Some(key), .. }] = &arguments[..]
                    && let Some(warning) = index::doubt(&value, key)
                {
                    self.advise(warning);
                }
                if let Some(warning) = index::doubt_rows(&value, arguments, &subscripts, &picked) {
                    self.advise(warning);
                }
                picked
            }
            ExprKind::Field { target, name, name_span, .. } => {
                let value = self.eval_unread(target, env)?;
                index::field(self, Operand::written(&value, target), name, *name_span, env)?
            }
            ExprKind::Assign { op, target, value } => {
                let value = self.eval_unread(value, env)?;
                self.assign(*op, target, &value, env).at(expr.span)?;
                self.visible = false;
                return Ok(value);
            }
            ExprKind::Formula { left, right } => Value::Formula(Rc::new(Formula {
                left: left.clone(),
                right: right.clone(),
                env: env.clone(),
                span: expr.span,
            })),
            ExprKind::Function(def) => {
                Value::Function(Function::Closure(Rc::new(Closure { def: def.clone(), env: env.clone() })))
            }
            ExprKind::Paren(inner) => self.eval_unread(inner, env)?,
            ExprKind::Block(statements) => {
                let Some((last, before)) = statements.split_last() else { return Ok(Value::Null) };
                self.perform_all(before, env)?;
                return self.eval_unread(last, env);
            }
            ExprKind::If { condition, then, otherwise } => {
                let branch =
                    if self.with_registers(env, |cx, registers| cx.condition("if", condition, env, registers))? {
                        Some(then)
                    } else {
                        otherwise.as_ref()
                    };
                self.visible = false;
                return branch.map_or(Ok(Value::Null), |branch| self.eval_unread(branch, env));
            }
            ExprKind::For { variable, sequence, body } => return self.eval_for(*variable, sequence, body, site),
            ExprKind::While { condition, body } => return self.eval_loop(Some(condition), body, site),
            ExprKind::Repeat(body) => return self.eval_loop(None, body, site),
            ExprKind::Break => return Err(self.leave(Jump::Break)),
            ExprKind::Next => return Err(self.leave(Jump::Next)),
        };
        self.visible = true;
        Ok(value)
    }

    /// `?topic` and `??word`.
    fn eval_help(&mut self, topic: &Expr, site: Site) -> Result<Value> {
        let (function, topic) = match &topic.kind {
            ExprKind::Unary { op: UnaryOp::Help, operand } => ("help.search", operand),
            _ => ("help", topic),
        };
        let args = self.promises(&[Argument::new(None, topic.clone())], site.env);
        self.apply(&Function::Builtin(Name::new(function)), &args, site)
    }

    fn short_circuit(&mut self, logic: Logic, left: &Expr, right: &Expr, env: &Env) -> Result<Value> {
        let mut side = |expr| {
            ops::truth(BinaryOp::ShortCircuit(logic).symbol(), Operand::written(&self.eval_unread(expr, env)?, expr))
        };
        Ok(Value::from(match (logic, side(left)?) {
            (Logic::And, Logical::False) => Logical::False,
            (Logic::Or, Logical::True) => Logical::True,
            (Logic::And, first) => first.and(side(right)?),
            (Logic::Or, first) => first.or(side(right)?),
        }))
    }
}
