//! The answer so far as a JSON value. It is built from the tape, and only when someone looks.

use serde_json::{Map, Value};

use crate::decode::any;
use crate::locate::tape::{Span, SpanKind};
use crate::syntax::lexer::Lexer;
use crate::syntax::lookahead::Bracket;
use crate::syntax::string::decode_part;
use crate::syntax::token::Token;

#[derive(Default)]
pub(super) struct View {
    /// How many of the answer's spans are shown.
    shown: usize,
    /// The open containers, outermost first, each with the key of its latest member.
    open: Vec<Option<String>>,
    /// How far the string that is arriving has been shown.
    string_end: Option<usize>,
}

impl View {
    /// Brings `value` up to date. `string` is the start and the end so far of one that is arriving.
    pub fn update(
        &mut self,
        value: &mut Value,
        spans: &[Span],
        string: Option<(usize, usize)>,
        lexer: &mut Lexer<'_>,
    ) {
        for span in &spans[self.shown..] {
            lexer.restart(span.at());
            match span.kind {
                SpanKind::Open(bracket) => {
                    self.put(
                        value,
                        if bracket == Bracket::Curly { Map::new().into() } else { Value::Array(Vec::new()) },
                    );
                    self.open.push(None);
                }
                SpanKind::Key => {
                    self.open.pop();
                    self.open.push(Some(lexer.key_text().unwrap_or_default().into_owned()));
                }
                SpanKind::Scalar => match (self.string_end.take(), scalar(lexer, span.end)) {
                    (Some(_), scalar) => {
                        if let Some(shown) = reach(value, &self.open) {
                            *shown = scalar;
                        }
                    }
                    (None, scalar) => self.put(value, scalar),
                },
                SpanKind::Close => drop(self.open.pop()),
            }
        }
        self.shown = spans.len();
        if let Some((start, end)) = string {
            let from = self.string_end.replace(end).unwrap_or_else(|| {
                self.put(value, "".into());
                start + 1
            });
            if let Some(Value::String(shown)) = reach(value, &self.open) {
                decode_part(shown, &lexer.text[from..end]);
            }
        }
    }

    /// Shows a new value: the root, the member whose key has come, or a list's next item.
    fn put(&self, root: &mut Value, value: Value) {
        let Some((key, outer)) = self.open.split_last() else { return *root = value };
        match (reach(root, outer), key) {
            (Some(Value::Object(members)), Some(key)) => drop(members.insert(key.clone(), value)),
            (Some(Value::Array(items)), _) => items.push(value),
            _ => {}
        }
    }
}

/// The latest value in the innermost of these containers.
fn reach<'v>(root: &'v mut Value, open: &[Option<String>]) -> Option<&'v mut Value> {
    open.iter().try_fold(root, |value, key| match key {
        Some(key) => value.get_mut(key),
        None => value.as_array_mut()?.last_mut(),
    })
}

fn scalar(lexer: &mut Lexer<'_>, end: usize) -> Value {
    let written = &lexer.text[lexer.pos..end];
    match lexer.token() {
        Some(Token::Null) => Value::Null,
        Some(Token::Bool(value)) => value.into(),
        Some(Token::Number(digits)) => any::number(&digits).map_or_else(|| digits.into(), Value::Number),
        Some(Token::Text(text)) => text.into(),
        _ => written.into(),
    }
}
