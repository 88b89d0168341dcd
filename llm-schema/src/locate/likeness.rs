//! Whether a value has the target's shape, judged by its outermost keys or its first item.

use std::ops::Range;

use crate::decode::decoder::{Checkpoint, Decoder};
use crate::schema::graph::{Type, own_keys};
use crate::schema::names::alike;
use crate::schema::shape::{Form, Shape};
use crate::syntax::lookahead::{Bracket, Quote, key_ahead};
use crate::syntax::token::Token;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    Unlike,
    /// One unquoted phrase in brackets: a heading or a remark, even where it stands alone.
    Aside,
    /// A list that is empty or starts with a bare word, as prose has them too.
    Weak,
    /// A list of one small number, such as `[1]`.
    Citation,
    Alike,
    /// Alike under its only key.
    Wrapped,
}

/// The types that one JSON value may be read as.
struct Readings<'g>(Vec<Type<'g>>);

impl<'g> Readings<'g> {
    fn of(types: impl IntoIterator<Item = Type<'g>>) -> Self {
        let mut all: Vec<_> = types.into_iter().flat_map(Type::same_level).collect();
        all.sort_by_key(|ty| ty.id);
        all.dedup_by_key(|ty| ty.id);
        Self(all)
    }

    fn any(&self, is_wanted: impl Fn(&Shape) -> bool) -> bool {
        self.0.iter().any(|ty| matches!(ty.shape(), Shape::Any) || is_wanted(ty.shape()))
    }

    fn keys(&self) -> Vec<&'g str> {
        self.0.iter().flat_map(|ty| own_keys(ty.shape())).collect()
    }

    fn first_items(&self) -> Self {
        let items = self.0.iter().flat_map(|&ty| match ty.shape() {
            Shape::Any => vec![ty],
            Shape::List(_) => vec![ty.child(0)],
            shape => {
                let tuples = shape.bodies().into_iter().filter(|body| body.form == Form::Tuple);
                tuples.filter_map(|body| Some(ty.child(body.fields.first()?.child))).collect()
            }
        });
        Self::of(items)
    }

    fn has_name(&self, word: &str) -> bool {
        self.0.iter().any(|ty| match ty.shape() {
            Shape::Enum(shape) => shape.tagged().iter().flat_map(|v| v.names()).any(|name| alike(word, name)),
            _ => false,
        })
    }

    fn takes_numbers(&self) -> bool {
        self.any(|shape| matches!(shape, Shape::Integer(_) | Shape::Float(_) | Shape::Decimal))
    }
}

/// Keys under which a model puts something other than its answer.
const NO_WRAPPERS: [&str; 8] = ["error", "errors", "example", "examples", "错误", "示例", "schema", "format"];

impl<'a> Decoder<'a> {
    fn root(&self) -> Readings<'a> {
        Readings::of([self.schema.graph().root()])
    }

    /// How the object or list here compares with the target.
    pub(super) fn likeness(&mut self) -> Likeness {
        let (root, start) = (self.root(), self.checkpoint());
        let direct = self.compare(&root);
        if direct != Likeness::Unlike || !self.rewind(start) {
            return direct;
        }
        let is_object = self.lexer.is_at(Bracket::Curly);
        if is_object && self.is_wrapper(&root).is_some() {
            return Likeness::Wrapped;
        }
        let is_reshaped = self.rewind(start)
            && match is_object {
                true => self.compare(&root.first_items()) == Likeness::Alike,
                false => self.is_list_of_one(&root).is_some(),
            };
        if is_reshaped { Likeness::Alike } else { Likeness::Unlike }
    }

    fn is_wrapper(&mut self, root: &Readings<'_>) -> Option<()> {
        let mut open = self.lexer.open(Bracket::Curly);
        self.lexer.next_member(&mut open).then_some(())?;
        let key = self.lexer.key(open)?;
        let is_item_key = root.first_items().keys().iter().any(|known| alike(&key.text, known));
        if is_item_key || NO_WRAPPERS.iter().any(|word| alike(&key.text, word)) {
            return None;
        }
        let value = self.checkpoint();
        let is_alike = match self.lexer.token()? {
            Token::Text(text) => self.encodes_answer(&text),
            Token::Container(_) => !matches!(self.compare(root), Likeness::Unlike | Likeness::Aside),
            _ => false,
        };
        (is_alike && self.is_last(value, |decoder| decoder.lexer.next_member(&mut open))).then_some(())
    }

    fn is_list_of_one(&mut self, root: &Readings<'_>) -> Option<()> {
        let mut open = self.lexer.open(Bracket::Square);
        (self.lexer.next_item(&mut open) && self.lexer.is_at(Bracket::Curly)).then_some(())?;
        let item = self.checkpoint();
        (self.compare(root) == Likeness::Alike
            && self.is_last(item, |decoder| decoder.lexer.next_item(&mut open)))
        .then_some(())
    }

    /// Whether nothing is seen to follow the value at a checkpoint.
    fn is_last(&mut self, value: Checkpoint, has_more: impl FnOnce(&mut Self) -> bool) -> bool {
        !(self.rewind(value) && self.lexer.skip().is_some() && has_more(self))
    }

    /// Compares the value here, and leaves the decoder anywhere in it.
    fn compare(&mut self, readings: &Readings<'_>) -> Likeness {
        let is_alike = match self.lexer.token() {
            None => false,
            Some(Token::Container(Bracket::Square)) => return self.compare_list(readings),
            Some(Token::Container(Bracket::Curly)) => self.has_key(readings).is_some(),
            Some(Token::Null) => readings.any(|shape| {
                matches!(shape, Shape::Optional) || shape.bodies().iter().any(|body| body.form == Form::Unit)
            }),
            Some(Token::Bool(_)) => readings.any(|shape| matches!(shape, Shape::Bool)),
            Some(Token::Number(_)) => readings.takes_numbers(),
            Some(Token::Text(text)) => {
                readings.any(|shape| matches!(shape, Shape::Text(_) | Shape::Enum(_)))
                    || readings.takes_numbers() && text.contains(char::is_numeric)
            }
            Some(Token::Bare(word)) if readings.has_name(word) => true,
            Some(Token::Bare(_)) if readings.0.iter().any(|ty| matches!(ty.shape(), Shape::Text(_))) => {
                return Likeness::Weak;
            }
            Some(Token::Bare(_)) => false,
        };
        if is_alike { Likeness::Alike } else { Likeness::Unlike }
    }

    fn compare_list(&mut self, readings: &Readings<'_>) -> Likeness {
        let items = readings.first_items();
        if items.0.is_empty() {
            return Likeness::Unlike;
        }
        let (is_outermost, mut open) = (self.lexer.depth == 0, self.lexer.open(Bracket::Square));
        if !self.lexer.next_item(&mut open) {
            return if is_outermost { Likeness::Weak } else { Likeness::Alike };
        }
        let item = self.lexer.rest(self.lexer.pos);
        let digits = item.bytes().take_while(u8::is_ascii_digit).count();
        if is_outermost
            && (1..=3).contains(&digits)
            && item[digits..].starts_with(']')
            && items.takes_numbers()
        {
            return Likeness::Citation;
        }
        if item.starts_with("{}") && items.any(|shape| matches!(shape, Shape::Map | Shape::Record(_))) {
            return Likeness::Alike;
        }
        let is_phrase = !item.starts_with(['[', '［']);
        match self.compare(&items) {
            // A first string that is cut or broken still shows its kind.
            Likeness::Unlike if self.lexer.halt.is_some() && Quote::starting(item).is_some() => {
                Likeness::Weak
            }
            Likeness::Weak
                if is_outermost
                    && is_phrase
                    && !self.lexer.next_item(&mut open)
                    && self.lexer.halt.is_none() =>
            {
                Likeness::Aside
            }
            likeness => likeness,
        }
    }

    fn has_key(&mut self, readings: &Readings<'_>) -> Option<()> {
        let (keys, takes_any) = (readings.keys(), readings.any(|shape| matches!(shape, Shape::Map)));
        let mut open = self.lexer.open(Bracket::Curly);
        while (takes_any || !keys.is_empty()) && self.lexer.next_member(&mut open) {
            let key = self.lexer.key_text()?;
            if takes_any || keys.iter().any(|known| alike(&key, known)) {
                return Some(());
            }
            self.lexer.colon()?;
            self.lexer.skip()?;
        }
        None
    }

    /// Whether a string's content is JSON with the target's shape.
    pub(super) fn encodes_answer(&mut self, text: &str) -> bool {
        let root = self.root();
        if !text.trim_start().starts_with(['{', '[']) || root.any(|shape| matches!(shape, Shape::Text(_))) {
            return false;
        }
        let mut likeness = Likeness::Unlike;
        self.within(text, &mut |inner| {
            likeness = inner.compare(&root);
            true
        });
        likeness == Likeness::Alike
    }

    pub(super) fn names_variant(&self, word: &str) -> bool {
        self.root().has_name(word)
    }

    /// Whether a stretch that cannot be read has one of the target's keys anywhere.
    pub(super) fn mentions_key(&self, range: Range<usize>) -> bool {
        let root = self.root();
        let keys = [root.keys(), root.first_items().keys()].concat();
        let text = &self.lexer.text[range];
        text.match_indices(|c| Quote::of(c).is_some())
            .filter_map(|(at, _)| key_ahead(&text[at..]))
            .any(|key| keys.iter().any(|known| alike(key.name, known)))
    }
}
