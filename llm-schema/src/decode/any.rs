//! Any JSON value.

use serde_json::{Number, Value};

use super::codec::{Audit, Codec};
use super::collections::{read_entries, read_list};
use super::decoder::Decoder;
use super::scalars::unchecked_text;
use crate::context::Context;
use crate::error::problem::{Problem, Sought, Wanted};
use crate::locale::is_placeholder;
use crate::schema::json::Json;
use crate::schema::number::Number as Exact;
use crate::schema::rule::Rule;
use crate::schema::shape::ListKind;
use crate::syntax::lookahead::Bracket;
use crate::syntax::numeral::Numeral;
use crate::syntax::token::Token;

pub(crate) struct AnyValue;

impl Codec for AnyValue {
    type Value = Value;

    const TAKES_ANY: bool = true;

    fn read(&self, decoder: &mut Decoder<'_>, _: &[Rule]) -> Option<Value> {
        let start = decoder.lexer.pos;
        match decoder.lexer.token()? {
            Token::Null => Some(Value::Null),
            Token::Bool(value) => Some(value.into()),
            Token::Number(text) => {
                decoder.ground(start, Sought::Number, &[], &|document| document.find_number(&text, None))?;
                number(&text).map(Value::Number).or_else(|| decoder.reject(start, Problem::Unrepresentable))
            }
            Token::Text(text) if is_placeholder(&text, Wanted::Any) => {
                decoder.reject(start, Problem::Placeholder)
            }
            Token::Text(text) => {
                decoder.ground(start, Sought::Text, &[], &|document| document.find_text(&text))?;
                Some(text.into())
            }
            // Only a type can say that an unquoted word is text.
            Token::Bare(_) => decoder.reject(start, Problem::mismatch(Wanted::Any)),
            Token::Container(Bracket::Square) => {
                read_list(decoder, ListKind::Sequence, &[], self).map(Value::Array)
            }
            Token::Container(Bracket::Curly) => {
                Some(read_entries(decoder, &[], &AnyKey, self)?.into_iter().collect())
            }
        }
    }

    fn absent(&self, _: Option<&Context>) -> Option<Value> {
        None
    }

    fn json(&self, value: &Value) -> Json {
        Json::of(value)
    }

    fn check(&self, _: &Value, _: &[Rule], _: &mut Audit<'_>) {}
}

/// None for an integer that `Value` would round, which may be an identifier, and for a number
/// that it would turn into zero.
pub(crate) fn number(text: &str) -> Option<Number> {
    if let (Ok(whole), false) = (text.parse::<i64>(), text == "-0") {
        return Some(whole.into());
    }
    if let Ok(whole) = text.parse::<u64>() {
        return Some(whole.into());
    }
    let float: f64 = text.parse().ok()?;
    let number = Number::from_f64(float)?;
    let is_rounded =
        !text.contains(['.', 'e', 'E']) && !Numeral::of(text).equals(Numeral::of(&format!("{float:e}")));
    let is_lost = float == 0.0 && !Numeral::of(text).is_zero();
    (!is_rounded && !is_lost).then_some(number)
}

struct AnyKey;

impl Codec for AnyKey {
    type Value = String;

    fn read(&self, decoder: &mut Decoder<'_>, _: &[Rule]) -> Option<String> {
        unchecked_text(decoder).map(Into::into)
    }

    fn absent(&self, _: Option<&Context>) -> Option<String> {
        None
    }

    fn json(&self, key: &String) -> Json {
        Json::text(key)
    }

    fn check(&self, _: &String, _: &[Rule], _: &mut Audit<'_>) {}
}

/// Any JSON value, with its keys in order and its integers exact.
pub(crate) struct Tree;

impl Codec for Tree {
    type Value = Json;

    const TAKES_ANY: bool = true;

    fn read(&self, decoder: &mut Decoder<'_>, _: &[Rule]) -> Option<Json> {
        let start = decoder.lexer.pos;
        match decoder.lexer.token()? {
            Token::Null => Some(Json::Null),
            Token::Bool(value) => Some(Json::Bool(value)),
            Token::Number(text) => {
                let whole = text.parse().map(Exact::signed).or(text.parse().map(Exact::unsigned)).ok();
                let number =
                    whole.or(text.parse().map(Exact::Float).ok()).filter(|number| number.is_finite());
                number.map(Json::Number).or_else(|| decoder.reject(start, Problem::Unrepresentable))
            }
            Token::Text(text) => Some(Json::Text(text.into())),
            Token::Bare(_) => decoder.reject(start, Problem::mismatch(Wanted::Any)),
            Token::Container(Bracket::Square) => {
                read_list(decoder, ListKind::Sequence, &[], self).map(Json::List)
            }
            Token::Container(Bracket::Curly) => read_entries(decoder, &[], &AnyKey, self).map(Json::Object),
        }
    }

    fn absent(&self, _: Option<&Context>) -> Option<Json> {
        None
    }

    fn json(&self, value: &Json) -> Json {
        value.clone()
    }

    fn check(&self, _: &Json, _: &[Rule], _: &mut Audit<'_>) {}
}
