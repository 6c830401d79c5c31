//! A short cut for code that only computes with single numbers, which is what loops spend their time on.
//!
//! An attempt changes nothing, and gives up at anything but plain, known numbers. The evaluator then does the work,
//! so every rule about NA, attributes, warnings and errors stays there.

use super::ops::{calculate, holds, keeps_integers};
use super::registers::{Callee, Registers};
use super::{Body, Builtin, Cx, ShortCut};
use crate::syntax::{Argument, Arithmetic, AssignOp, BinaryOp, Expr, ExprKind, Literal, Logic, Name, UnaryOp};
use crate::value::{Binding, Data, Element, Env, Function, Kind, Logical, Type, Value, Vector};

/// The most calls that one attempt makes. It bounds the work that giving up wastes.
const MOST_CALLS: usize = 64;
/// How deep an attempt goes, which bounds its use of the stack.
const DEEPEST: u32 = 48;
/// How many times an expression is left to the evaluator after an attempt at it has failed.
const PAUSE: u8 = 7;

/// One number or truth value that is not NA.
#[derive(Clone, Copy)]
pub struct Scalar {
    number: f64,
    of: Type,
}

impl Scalar {
    #[inline(always)]
    fn new(number: f64, of: Type) -> Option<Self> {
        let is_known = if of == Type::Integer { number.abs() <= f64::from(i32::MAX) } else { !number.is_nan() };
        // An integer has no negative zero.
        is_known.then_some(Self { number: if of == Type::Integer { number + 0.0 } else { number }, of })
    }

    #[inline(always)]
    fn truth(is_true: bool) -> Self {
        Self { number: f64::from(is_true), of: Type::Logical }
    }

    #[inline(always)]
    pub fn is_true(self) -> bool {
        self.number != 0.0
    }

    #[inline(always)]
    pub fn at(data: &Data, index: usize) -> Option<Self> {
        match data {
            Data::Double(items) => Self::new(items.at(index)?, Type::Double),
            Data::Integer(items) => Self::new(items.at(index)?.into(), Type::Integer),
            Data::Logical(items) => items.at(index)?.known().map(Self::truth),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        match &value.as_vector().filter(|vector| vector.attributes().is_none())?.data {
            Data::Double(items) => Self::new(items.inline()?, Type::Double),
            Data::Integer(items) => {
                Some(Self { number: items.inline().filter(|item| !item.is_na())?.into(), of: Type::Integer })
            }
            Data::Logical(items) => items.inline()?.known().map(Self::truth),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn number(self) -> f64 {
        self.number
    }

    #[inline(always)]
    pub fn negated(self) -> Option<Self> {
        Self::new(-self.number, self.of.max(Type::Integer))
    }

    /// As a position from 0, where it is one from 1.
    #[inline(always)]
    fn position(self) -> Option<usize> {
        // No vector is longer than `u32` counts, and that conversion is one instruction.
        (self.of != Type::Logical && self.number >= 1.0).then(|| self.number as u32 as usize - 1)
    }

    #[inline(always)]
    pub fn combine(self, op: BinaryOp, other: Self) -> Option<Self> {
        let double = |op| Self::new(calculate(op, self.number, other.number), Type::Double);
        let has_double = self.of == Type::Double || other.of == Type::Double;
        match op {
            BinaryOp::Arithmetic(Arithmetic::Divide) => double(Arithmetic::Divide),
            BinaryOp::Arithmetic(Arithmetic::Add) if has_double => double(Arithmetic::Add),
            BinaryOp::Arithmetic(Arithmetic::Subtract) if has_double => double(Arithmetic::Subtract),
            BinaryOp::Arithmetic(Arithmetic::Multiply) if has_double => double(Arithmetic::Multiply),
            _ => self.combine_otherwise(op, other),
        }
    }

    #[inline(never)]
    fn combine_otherwise(self, op: BinaryOp, other: Self) -> Option<Self> {
        match op {
            BinaryOp::Arithmetic(op) => {
                let is_whole = self.of != Type::Double && other.of != Type::Double && keeps_integers(op);
                Self::new(calculate(op, self.number, other.number), if is_whole { Type::Integer } else { Type::Double })
            }
            BinaryOp::Comparison(op) => Some(Self::truth(holds(op, self.number.partial_cmp(&other.number)?))),
            _ => None,
        }
    }
}

impl From<Scalar> for Vector {
    #[inline(always)]
    fn from(scalar: Scalar) -> Self {
        match scalar.of {
            Type::Logical => Logical::from(scalar.is_true()).into(),
            Type::Integer => (scalar.number as i32).into(),
            _ => scalar.number.into(),
        }
    }
}

/// One subscript or two, from 0.
#[derive(Clone, Copy)]
struct Place(usize, Option<usize>);

impl Place {
    /// Where it lies in a vector with no attributes, or in a matrix with none but its size.
    #[inline(always)]
    fn within(self, vector: &Vector) -> Option<usize> {
        match (self, vector.attributes()) {
            (Self(at, None), None) => Some(at),
            (Self(row, Some(column)), Some(attributes)) => {
                let (rows, columns) = vector.as_matrix()?;
                let is_plain = attributes.kind == Kind::Plain
                    && attributes.class.is_empty()
                    && attributes.prediction.is_none()
                    && attributes.provenance.is_none();
                let is_bare = is_plain && rows.labels.is_none() && columns.labels.is_none();
                (is_bare && row < rows.length && column < columns.length).then(|| row + column * rows.length)
            }
            _ => None,
        }
    }
}

/// What a binding holds, unless that takes running code.
#[inline(always)]
fn settled(binding: &Binding) -> Option<&Value> {
    match binding {
        Binding::Value(value) | Binding::Defaulted(value) => Some(value),
        Binding::Promise(promise) => promise.value(),
        _ => None,
    }
}

/// Counts off one turn of a pause, if `expr` has one.
#[inline(always)]
fn is_paused(expr: &Expr) -> bool {
    expr.pause.get().checked_sub(1).map(|shorter| expr.pause.set(shorter)).is_some()
}

/// How a statement in a function's body ends.
enum Flow {
    Goes,
    Returns(Scalar),
}

struct Attempt<'a> {
    cx: &'a Cx,
    registers: &'a mut Registers,
    /// The scope that the registers are of.
    home: &'a Env,
    /// The locals from here on are in sight.
    base: usize,
    calls_left: usize,
}

impl Attempt<'_> {
    #[inline(always)]
    fn local(&self, name: Name) -> Option<Scalar> {
        self.registers.locals.get(self.base..)?.iter().rfind(|(known, _)| *known == name).map(|(_, scalar)| *scalar)
    }

    #[inline(always)]
    fn read<T>(&self, name: Name, env: &Env, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let mut next = Some(env);
        while let Some(scope) = next {
            if let Some(scalar) = self.registers.get(name).filter(|_| scope == self.home) {
                return read(&scalar.into());
            }
            if let Some(found) = scope.peek(name, |binding| read(settled(binding)?)) {
                return found;
            }
            if scope.own_mask().is_some() {
                return None;
            }
            next = scope.parent();
        }
        read(self.cx.provided.get(&name).filter(|_| self.cx.attached.is_empty())?)
    }

    #[inline(always)]
    fn eval(&mut self, expr: &Expr, env: &Env, depth: u32) -> Option<Scalar> {
        match &expr.kind {
            ExprKind::Literal(Literal::Double(number)) => Scalar::new((*number)?, Type::Double),
            ExprKind::Name(name) => self.variable(*name, env),
            ExprKind::Binary { op, left, right, .. } => self.binary(op, left, right, env, depth.checked_sub(1)?),
            ExprKind::Call { function, arguments } => {
                self.call(function.as_name()?, arguments, env, depth.checked_sub(1)?)
            }
            ExprKind::Index { target, arguments, .. } => self.element(target, arguments, env, depth.checked_sub(1)?),
            _ => self.compound(expr, env, depth.checked_sub(1)?),
        }
    }

    #[inline(always)]
    fn variable(&mut self, name: Name, env: &Env) -> Option<Scalar> {
        match self.local(name) {
            None if env == self.home
                && let Some(held) = self.registers.get(name) =>
            {
                Some(held)
            }
            None => self.look_up(name, env),
            local => local,
        }
    }

    #[inline(never)]
    fn look_up(&mut self, name: Name, env: &Env) -> Option<Scalar> {
        let scalar = self.read(name, env, Scalar::of)?;
        if env == self.home {
            self.registers.hold(name, scalar);
        }
        Some(scalar)
    }

    #[inline(never)]
    fn binary(&mut self, op: &BinaryOp, left: &Expr, right: &Expr, env: &Env, depth: u32) -> Option<Scalar> {
        let left = self.eval(left, env, depth)?;
        if matches!(op, BinaryOp::ShortCircuit(logic) if left.is_true() == (*logic == Logic::Or)) {
            return Some(Scalar::truth(left.is_true()));
        }
        let right = self.eval(right, env, depth)?;
        if let BinaryOp::ShortCircuit(_) = op { Some(Scalar::truth(right.is_true())) } else { left.combine(*op, right) }
    }

    #[inline(never)]
    fn compound(&mut self, expr: &Expr, env: &Env, depth: u32) -> Option<Scalar> {
        match &expr.kind {
            ExprKind::Paren(inner) => self.eval(inner, env, depth),
            ExprKind::Literal(Literal::Integer(number)) => Scalar::new((*number)?.into(), Type::Integer),
            ExprKind::Literal(Literal::Logical(truth)) => truth.map(Scalar::truth),
            ExprKind::Unary { op: UnaryOp::Minus, operand } => self.eval(operand, env, depth)?.negated(),
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                Some(Scalar::truth(!self.eval(operand, env, depth)?.is_true()))
            }
            ExprKind::If { condition, then, otherwise } => {
                let branch = if self.eval(condition, env, depth)?.is_true() { then } else { otherwise.as_ref()? };
                self.eval(branch, env, depth)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn argument(&mut self, argument: &Argument, env: &Env, depth: u32) -> Option<Scalar> {
        let is_plain = |value: &&Expr| argument.name.is_none() && value.as_name() != Some(Name::dots());
        self.eval(argument.value.as_ref().filter(is_plain)?, env, depth)
    }

    #[inline(always)]
    fn subscript(&mut self, argument: &Argument, env: &Env, depth: u32) -> Option<usize> {
        self.argument(argument, env, depth)?.position()
    }

    #[inline(always)]
    fn place(&mut self, arguments: &[Argument], env: &Env, depth: u32) -> Option<Place> {
        let [row, rest @ ..] = arguments else { return None };
        let row = self.subscript(row, env, depth)?;
        match rest {
            [] => Some(Place(row, None)),
            [column] => Some(Place(row, Some(self.subscript(column, env, depth)?))),
            _ => None,
        }
    }

    #[inline(never)]
    fn element(&mut self, target: &Expr, arguments: &[Argument], env: &Env, depth: u32) -> Option<Scalar> {
        let (holder, part) = match &target.kind {
            ExprKind::Field { target, name, .. } => (target.as_name()?, Some(name)),
            _ => (target.as_name()?, None),
        };
        let place = self.place(arguments, env, depth).filter(|_| self.local(holder).is_none())?;
        let pick = |value: &Value| value.as_vector().and_then(|vector| Scalar::at(&vector.data, place.within(vector)?));
        self.read(holder, env, |value| match part {
            Some(part) => pick(&value.as_vector().filter(|list| list.is_list())?.field(part)?),
            None => pick(value),
        })
    }

    #[inline(always)]
    fn callee(&mut self, name: Name, env: &Env) -> Option<Callee> {
        self.registers.callee(name, env).or_else(|| self.find_callee(name, env))
    }

    #[inline(never)]
    fn find_callee(&mut self, name: Name, env: &Env) -> Option<Callee> {
        // `None` where only running code could tell, and `Some(None)` for what is no function.
        let own = |binding: &Binding| match settled(binding)? {
            Value::Function(Function::Closure(closure)) => Some(Some(Callee::Own(closure.clone()))),
            Value::Function(_) => None,
            _ => Some(None),
        };
        let found = env.ancestry().filter_map(|scope| scope.peek(name, own)).find(|found| !matches!(found, Some(None)));
        let callee = match found {
            Some(own) => own??,
            None => Callee::Builtin(self.cx.signatures.get(&name)?.as_ref()?.builtin),
        };
        self.registers.hold_callee(name, env, callee.clone());
        Some(callee)
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: &Builtin, arguments: &[Argument], env: &Env, depth: u32) -> Option<Scalar> {
        match (builtin.short_cut?, arguments) {
            (ShortCut::Double(function), [operand]) => {
                let operand = self.argument(operand, env, depth)?;
                let applies = operand.of == Type::Double || matches!(builtin.body, Body::Math(_));
                Scalar::new(function(operand.number), Type::Double).filter(|_| applies)
            }
            (ShortCut::Length, [Argument { name: None, value: Some(operand), .. }]) => {
                let name = operand.as_name().filter(|name| self.local(*name).is_none())?;
                self.read(name, env, |value| Scalar::new(value.as_vector()?.len() as f64, Type::Integer))
            }
            (ShortCut::Extreme(direction), [_, _, ..]) => {
                let (mut best, mut of) = (None, Type::Integer);
                for argument in arguments {
                    let next = self.argument(argument, env, depth)?;
                    best = best.filter(|best| next.number.partial_cmp(best) != Some(direction)).or(Some(next.number));
                    of = of.max(next.of);
                }
                Scalar::new(best?, of)
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn call(&mut self, name: Name, arguments: &[Argument], env: &Env, depth: u32) -> Option<Scalar> {
        let closure = match self.callee(name, env)? {
            Callee::Own(closure) => closure,
            Callee::Builtin(builtin) => return self.builtin(builtin, arguments, env, depth),
        };
        let (parameters, start) = (&closure.def.parameters, self.registers.locals.len());
        self.calls_left = self.calls_left.checked_sub(1).filter(|_| arguments.len() <= parameters.len())?;
        for (at, parameter) in parameters.iter().enumerate() {
            let is_constant = |default: &&Expr| matches!(default.kind, ExprKind::Literal(_));
            let scalar = match arguments.get(at) {
                _ if parameter.name == Name::dots() => None,
                Some(argument) => self.argument(argument, env, depth),
                None => self.eval(parameter.default.as_ref().filter(is_constant)?, env, depth),
            };
            // It gets its name once the other arguments, which must not see it, have their values.
            self.registers.locals.push((Name::dots(), scalar?));
        }
        for (at, parameter) in parameters.iter().enumerate() {
            self.registers.locals[start + at].0 = parameter.name;
        }
        let outer = std::mem::replace(&mut self.base, start);
        let Flow::Returns(result) = self.statement(&closure.def.body, &closure.env, true, depth)? else { return None };
        self.registers.locals.truncate(start);
        self.base = outer;
        Some(result)
    }

    fn statement(&mut self, statement: &Expr, env: &Env, is_last: bool, depth: u32) -> Option<Flow> {
        let depth = depth.checked_sub(1)?;
        match &statement.kind {
            ExprKind::Block(statements) => {
                for (at, inner) in statements.iter().enumerate() {
                    if let Flow::Returns(result) =
                        self.statement(inner, env, is_last && at + 1 == statements.len(), depth)?
                    {
                        return Some(Flow::Returns(result));
                    }
                }
                Some(Flow::Goes)
            }
            ExprKind::If { condition, then, otherwise } => {
                let branch = if self.eval(condition, env, depth)?.is_true() { Some(then) } else { otherwise.as_ref() };
                branch.map_or(Some(Flow::Goes), |branch| self.statement(branch, env, is_last, depth))
            }
            ExprKind::Assign { op: AssignOp::Arrow | AssignOp::Equals, target, value } => {
                let local = (target.as_name()?, self.eval(value, env, depth)?);
                self.registers.locals.push(local);
                Some(Flow::Goes)
            }
            ExprKind::Call { function, arguments }
                if let (Some(name), [result]) = (function.as_name(), &arguments[..])
                    && name == "return"
                    && matches!(self.callee(name, env)?, Callee::Builtin(_)) =>
            {
                self.argument(result, env, depth).map(Flow::Returns)
            }
            _ => self.eval(statement, env, depth).filter(|_| is_last).map(Flow::Returns),
        }
    }
}

impl Cx {
    /// Runs `work` with registers of a scope. It must flush them before it evaluates anything in full.
    #[inline]
    pub(super) fn with_registers<T>(&mut self, env: &Env, work: impl FnOnce(&mut Self, &mut Registers) -> T) -> T {
        let mut registers = std::mem::take(&mut self.registers);
        let result = work(self, &mut registers);
        registers.flush(env);
        self.registers = registers;
        result
    }

    /// Runs `work` as an attempt at `expr`, unless the last one failed.
    #[inline(always)]
    fn attempt<T>(
        &self,
        expr: &Expr,
        home: &Env,
        registers: &mut Registers,
        work: impl FnOnce(&mut Attempt) -> Option<T>,
    ) -> Option<T> {
        if is_paused(expr) {
            return None;
        }
        let calls_left = MOST_CALLS.min(self.limits.call_depth.saturating_sub(self.frames.len()));
        let result = work(&mut Attempt { cx: self, registers, home, base: 0, calls_left });
        if result.is_none() {
            registers.locals.clear();
            expr.pause.set(PAUSE);
        }
        result
    }

    /// The value of `expr`, if the short cut can tell it.
    #[inline]
    pub(super) fn scalar(&mut self, expr: &Expr, env: &Env) -> Option<Scalar> {
        if is_paused(expr) {
            None
        } else {
            self.with_registers(env, |cx, registers| cx.scalar_with(expr, env, registers))
        }
    }

    pub(super) fn scalar_with(&self, expr: &Expr, env: &Env, registers: &mut Registers) -> Option<Scalar> {
        self.attempt(expr, env, registers, |attempt| attempt.eval(expr, env, DEEPEST))
    }

    /// Does `x <- value` or `x[i] <- value`, if the short cut can. Otherwise nothing has changed.
    #[inline]
    pub(super) fn assign_scalar(
        &self,
        statement: &Expr,
        [target, value]: [&Expr; 2],
        env: &Env,
        registers: &mut Registers,
    ) -> Option<()> {
        self.attempt(statement, env, registers, |attempt| {
            let scalar = attempt.eval(value, env, DEEPEST)?;
            let ExprKind::Index { target, arguments, .. } = &target.kind else {
                return target.as_name().map(|name| attempt.registers.set(name, scalar, env));
            };
            let place = attempt.place(arguments, env, DEEPEST)?;
            env.update(target.as_name().filter(|name| attempt.registers.get(*name).is_none())?, |binding| {
                let Binding::Value(Value::Vector(vector)) = binding else { return None };
                let at = place.within(vector).filter(|at| *at <= vector.len())?;
                fn put<T>(items: &mut Vec<T>, at: usize, item: T) {
                    if at < items.len() { items[at] = item } else { items.push(item) }
                }
                match &mut vector.data {
                    Data::Double(items) => items.edit(|items| put(items, at, scalar.number)),
                    Data::Integer(items) if scalar.of != Type::Double && !items.is_formula() => {
                        items.edit(|items| put(items, at, scalar.number.to_integer()))
                    }
                    Data::Logical(items) if scalar.of == Type::Logical => {
                        items.edit(|items| put(items, at, scalar.is_true().into()))
                    }
                    _ => return None,
                }
                Some(())
            })?
        })
    }
}
