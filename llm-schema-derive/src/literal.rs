//! Values that the macro can read for itself: literals, and arrays and tuples of them.

use syn::{Expr, ExprLit, ExprUnary, Lit, UnOp};

#[derive(Clone, PartialEq)]
pub enum Literal {
    Bool(bool),
    Number(Numeral),
    Text(String),
    List(Vec<Literal>),
}

/// A number in JSON's spelling, with the digits as they were written.
#[derive(Clone, PartialEq)]
pub struct Numeral(pub String);

/// The expression inside parentheses, or inside the invisible group that `macro_rules` adds.
pub fn ungrouped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => ungrouped(&group.expr),
        Expr::Paren(paren) => ungrouped(&paren.expr),
        _ => expr,
    }
}

/// Whether the expression is made only of literals, constants and constructors. Rust's naming
/// conventions tell those from functions.
pub fn is_constant(expr: &Expr) -> bool {
    match ungrouped(expr) {
        Expr::Lit(_) | Expr::Const(_) => true,
        Expr::Path(path) => path
            .path
            .segments
            .last()
            .is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase)),
        Expr::Unary(unary) => is_constant(&unary.expr),
        Expr::Cast(cast) => is_constant(&cast.expr),
        Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Array(array) => array.elems.iter().all(is_constant),
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_constant),
        Expr::Call(call) => is_constant(&call.func) && call.args.iter().all(is_constant),
        Expr::Struct(own) => own.rest.is_none() && own.fields.iter().all(|field| is_constant(&field.expr)),
        Expr::MethodCall(call) => {
            ["into", "to_owned", "to_string", "to_vec"].iter().any(|copy| call.method == copy)
                && is_constant(&call.receiver)
        }
        _ => false,
    }
}

impl Literal {
    pub fn of(expr: &Expr) -> Option<Self> {
        match ungrouped(expr) {
            Expr::Lit(ExprLit { lit, .. }) => match lit {
                Lit::Bool(value) => Some(Self::Bool(value.value)),
                Lit::Int(value) => Some(Self::Number(Numeral::new(value.base10_digits()))),
                Lit::Float(value) => Some(Self::Number(Numeral::new(value.base10_digits()))),
                Lit::Str(value) => Some(Self::Text(value.value())),
                Lit::Char(value) => Some(Self::Text(value.value().into())),
                _ => None,
            },
            Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => match Self::of(expr)? {
                Self::Number(Numeral(digits)) if !digits.starts_with('-') => {
                    Some(Self::Number(Numeral(format!("-{digits}"))))
                }
                _ => None,
            },
            Expr::Array(array) => array.elems.iter().map(Self::of).collect::<Option<_>>().map(Self::List),
            Expr::Tuple(tuple) if !tuple.elems.is_empty() => {
                tuple.elems.iter().map(Self::of).collect::<Option<_>>().map(Self::List)
            }
            _ => None,
        }
    }

    pub fn json(&self) -> String {
        match self {
            Self::Bool(value) => value.to_string(),
            Self::Number(Numeral(digits)) => digits.clone(),
            Self::Text(text) => format!("\"{}\"", text.chars().map(escaped).collect::<String>()),
            Self::List(items) => format!("[{}]", items.iter().map(Self::json).collect::<Vec<_>>().join(", ")),
        }
    }
}

/// Whatever could break a line is escaped, as the text also goes into the instruction.
fn escaped(c: char) -> String {
    match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    }
}

impl Numeral {
    /// Rust allows `1.` and `01.5`, and JSON neither.
    pub fn new(digits: &str) -> Self {
        let (sign, digits) = digits.strip_prefix('-').map_or(("", digits), |digits| ("-", digits));
        let digits = digits.trim_end_matches('.').trim_start_matches('0');
        let zero = if digits.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
        Self(format!("{sign}{zero}{digits}"))
    }
}
