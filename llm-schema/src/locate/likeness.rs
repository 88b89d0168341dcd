//! Whether a value has the target's shape, judged by its outermost keys or its first item.

use super::naming::{Holds, key_holds};
use super::tape::Packing;
use crate::schema::graph::Type;

use crate::schema::shape::{Form, Shape};
use crate::syntax::lexer::{Bookmark, Grammar, Lexer};
use crate::syntax::lookahead::{Bracket, LONGEST_KEY_AHEAD, Quote, key_ahead};
use crate::syntax::markup::{Enclosure, text_within, unfenced};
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
    Alike(Packing),
}

const ALIKE: Likeness = Likeness::Alike(Packing::Direct);

/// The types that one JSON value may be read as.
struct Readings<'g>(Vec<Type<'g>>);

impl<'g> Readings<'g> {
    fn all(&self) -> impl Iterator<Item = Type<'g>> {
        self.0.iter().flat_map(|ty| ty.same_level())
    }

    fn any(&self, is_wanted: impl Fn(&Shape) -> bool) -> bool {
        self.all().any(|ty| matches!(ty.shape(), Shape::Any) || is_wanted(ty.shape()))
    }

    fn has_key(&self, key: &str) -> bool {
        self.0.iter().any(|ty| ty.has_key(key))
    }

    fn first_items(&self) -> Self {
        let items = self.all().flat_map(|ty| match ty.shape() {
            Shape::Any => vec![ty],
            Shape::List(_) => vec![ty.child(0)],
            shape => {
                let tuples = shape.bodies().into_iter().filter(|body| body.form == Form::Tuple);
                tuples.filter_map(|body| Some(ty.child(body.fields.first()?.child))).collect()
            }
        });
        let mut items: Vec<_> = items.collect();
        items.sort_by_key(|ty| ty.id);
        items.dedup_by_key(|ty| ty.id);
        Self(items)
    }

    fn takes_numbers(&self) -> bool {
        self.any(Shape::is_number)
    }
}

/// How the object or list at the lexer compares with the target. The lexer is left anywhere in it.
pub(super) fn likeness(lexer: &mut Lexer<'_>, target: Type<'_>) -> Likeness {
    let (root, start) = (Readings(vec![target]), lexer.bookmark());
    let direct = compare(lexer, &root);
    if direct != Likeness::Unlike || !lexer.rewind(start) {
        return direct;
    }
    let is_object = lexer.is_at(Bracket::Curly);
    if is_object && let Some(packing) = wrapping(lexer, target) {
        return Likeness::Alike(packing);
    }
    let is_reshaped = lexer.rewind(start)
        && match is_object {
            true => compare(lexer, &root.first_items()) == ALIKE,
            false => is_list_of_one(lexer, &root).is_some(),
        };
    if is_reshaped { ALIKE } else { Likeness::Unlike }
}

/// How the object here holds a value like the target under its only key, if it does.
fn wrapping(lexer: &mut Lexer<'_>, target: Type<'_>) -> Option<Packing> {
    let (root, mut open) = (Readings(vec![target]), lexer.open(Bracket::Curly));
    lexer.next_member(&mut open).then_some(())?;
    let key = lexer.key(open).filter(|key| !root.first_items().has_key(&key.text))?;
    let value = lexer.bookmark();
    let is_alike = match lexer.token()? {
        Token::Text(text) => encodes_answer(lexer, &text, target),
        Token::Container(_) => !matches!(compare(lexer, &root), Likeness::Unlike | Likeness::Aside),
        _ => false,
    };
    (is_alike && is_last(lexer, value, |lexer| lexer.next_member(&mut open))).then_some(())?;
    match key_holds(&key.text, target) {
        // Whether these hold values or types is for a frame to say.
        _ if key.text == "properties" => None,
        Holds::Answer => Some(Packing::Wrapped),
        Holds::Unknown => Some(Packing::UnderUnknownKey),
        Holds::Aside => None,
    }
}

fn is_list_of_one(lexer: &mut Lexer<'_>, root: &Readings<'_>) -> Option<()> {
    let mut open = lexer.open(Bracket::Square);
    (lexer.next_item(&mut open) && lexer.is_at(Bracket::Curly)).then_some(())?;
    let item = lexer.bookmark();
    (compare(lexer, root) == ALIKE && is_last(lexer, item, |lexer| lexer.next_item(&mut open))).then_some(())
}

/// Whether nothing is seen to follow the value at a bookmark.
fn is_last(lexer: &mut Lexer<'_>, value: Bookmark, has_more: impl FnOnce(&mut Lexer<'_>) -> bool) -> bool {
    !(lexer.rewind(value) && lexer.skip().is_some() && has_more(lexer))
}

fn compare(lexer: &mut Lexer<'_>, readings: &Readings<'_>) -> Likeness {
    let is_alike = match lexer.token() {
        None => false,
        Some(Token::Container(Bracket::Square)) => return compare_list(lexer, readings),
        Some(Token::Container(Bracket::Curly)) => has_key(lexer, readings).is_some(),
        Some(Token::Null) => readings.any(|shape| {
            matches!(shape, Shape::Optional) || shape.bodies().iter().any(|body| body.form == Form::Unit)
        }),
        Some(Token::Bool(_)) => readings.any(|shape| matches!(shape, Shape::Bool)),
        Some(Token::Number(_)) => readings.takes_numbers(),
        Some(Token::Text(text)) => {
            readings.any(|shape| matches!(shape, Shape::Text(_) | Shape::Enum(_)))
                || readings.takes_numbers() && text.contains(char::is_numeric)
        }
        Some(Token::Bare(word)) if readings.0.iter().any(|ty| ty.names_choice(word)) => true,
        Some(Token::Bare(_)) if readings.all().any(|ty| matches!(ty.shape(), Shape::Text(_))) => {
            return Likeness::Weak;
        }
        Some(Token::Bare(_)) => false,
    };
    if is_alike { ALIKE } else { Likeness::Unlike }
}

fn compare_list(lexer: &mut Lexer<'_>, readings: &Readings<'_>) -> Likeness {
    let items = readings.first_items();
    if items.0.is_empty() {
        return Likeness::Unlike;
    }
    let (is_outermost, mut open) = (lexer.depth == 0, lexer.open(Bracket::Square));
    if !lexer.next_item(&mut open) {
        return if is_outermost { Likeness::Weak } else { ALIKE };
    }
    let item = lexer.rest(lexer.pos);
    let digits = item.bytes().take_while(u8::is_ascii_digit).count();
    if is_outermost && (1..=3).contains(&digits) && item[digits..].starts_with(']') && items.takes_numbers() {
        return Likeness::Citation;
    }
    if item.starts_with("{}") && items.any(|shape| matches!(shape, Shape::Map | Shape::Record(_))) {
        return ALIKE;
    }
    let is_phrase = !item.starts_with(['[', '［']);
    match compare(lexer, &items) {
        // A first string that is cut or broken still shows its kind.
        Likeness::Unlike if lexer.halt.is_some() && Quote::starting(item).is_some() => Likeness::Weak,
        Likeness::Weak
            if is_outermost && is_phrase && !lexer.next_item(&mut open) && lexer.halt.is_none() =>
        {
            Likeness::Aside
        }
        likeness => likeness,
    }
}

fn has_key(lexer: &mut Lexer<'_>, readings: &Readings<'_>) -> Option<()> {
    let takes_any = readings.any(|shape| matches!(shape, Shape::Map));
    let takes_some = takes_any || readings.0.iter().any(|ty| ty.has_keys());
    let mut open = lexer.open(Bracket::Curly);
    while takes_some && lexer.next_member(&mut open) {
        let key = lexer.key_text()?;
        if takes_any || readings.has_key(&key) {
            return Some(());
        }
        lexer.colon()?;
        lexer.skip()?;
    }
    None
}

/// Whether a string's content is JSON with the target's shape.
pub(super) fn encodes_answer(lexer: &Lexer<'_>, text: &str, target: Type<'_>) -> bool {
    let (text, root) = (unfenced(text), Readings(vec![target]));
    lexer.budget.spend(text.len());
    let grammar = Grammar { repairs: true, enclosure: Enclosure::default(), ..lexer.grammar };
    text.starts_with(['{', '['])
        && !root.any(|shape| matches!(shape, Shape::Text(_)))
        && compare(&mut Lexer::new(text, grammar, 0), &root) == ALIKE
}

/// Whether a stretch that cannot be read has one of the target's keys anywhere.
pub(super) fn mentions_key(text: &str, target: Type<'_>) -> bool {
    let items = Readings(vec![target]).first_items();
    text.match_indices(|c| Quote::of(c).is_some())
        .filter_map(|(at, _)| key_ahead(&text[at..]))
        .any(|key| target.has_key(key.name) || items.has_key(key.name))
}

/// Whether a stretch that cannot be read starts as Java and Lua print an object: `{name=A`.
pub(super) fn assigns_field(text: &str, target: Type<'_>) -> bool {
    let first = text_within(text, LONGEST_KEY_AHEAD).strip_prefix('{').and_then(|rest| rest.split_once('='));
    first.is_some_and(|(key, _)| target.has_key(key.trim().trim_matches('"')))
}
