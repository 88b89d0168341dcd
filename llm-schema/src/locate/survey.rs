//! What can be told of a reply that gave no value.

use super::scanner::{Input, Scanner};
use super::tape::{Candidate, Condition, Packing, Span, SpanKind};
use crate::decode::decoder::SchemaRef;
use crate::options::{Leniency, Options};
use crate::syntax::lexer::{Grammar, Lexer};
use crate::syntax::lookahead::Bracket;

#[derive(Default)]
pub(crate) struct Survey<'a> {
    /// The reply without its reasoning, its drafts and its echoes of the instruction.
    pub text: String,
    /// The keys of the last candidate and their values' text, as far as any repair can read them.
    /// The value that reading broke off in is empty.
    pub members: Vec<(String, &'a str)>,
    /// The last candidate holds the answer in a list, a string or a wrapper, so `members` lacks it.
    pub is_reshaped: bool,
    /// Reading broke off right after a string, of which the unreadable rest may be a part.
    pub may_hide_more: bool,
}

pub(crate) fn survey<'a>(reply: &'a str, options: &Options, schema: &'a dyn SchemaRef) -> Survey<'a> {
    let mut survey = Survey::default();
    if reply.len() > options.max_bytes {
        return survey;
    }
    let options = Options { leniency: Leniency::ALL, ..options.clone() };
    let mut lexer = Lexer::new(reply, Grammar::new(&options, schema), 0);
    let tape = Scanner::new(&options, 2).scan(&mut Input { lexer: &mut lexer, schema, read_directly: None });
    let mut from = 0;
    for skipped in tape.skipped.iter().chain([&(reply.len()..reply.len())]) {
        // A line break keeps the texts on either side apart.
        survey.text += if survey.text.is_empty() || from >= skipped.start { "" } else { "\n" };
        survey.text += reply.get(from..skipped.start).unwrap_or_default();
        from = from.max(skipped.end);
    }
    if let Some(last) = tape.candidates().last {
        let spans = tape.spans.get(last.spans.0..last.spans.1).unwrap_or_default();
        let is_object = spans.first().is_some_and(|span| span.kind == SpanKind::Open(Bracket::Curly));
        survey.is_reshaped = last.packing != Packing::Direct || !is_object;
        if !survey.is_reshaped {
            survey.members = members(&mut lexer, &last, spans);
            survey.may_hide_more = last.condition != Condition::Whole
                && survey.members.last().is_some_and(|(_, value)| value.ends_with(['"', '\'']));
        }
    }
    survey
}

fn members<'a>(lexer: &mut Lexer<'a>, object: &Candidate, spans: &[Span]) -> Vec<(String, &'a str)> {
    let keys = spans.iter().enumerate().filter(|(_, span)| span.kind == SpanKind::Key);
    let member = |(index, key): (usize, &Span)| {
        lexer.restart(key.at());
        // A scalar is one span, and a container's second one is all of it.
        let value = spans[index + 1..].iter().find(|span| !matches!(span.kind, SpanKind::Open(_)));
        let value =
            value.filter(|value| object.condition == Condition::Whole || value.end < lexer.text.len());
        Some((lexer.key_text()?.into_owned(), value.map_or("", |value| &lexer.text[value.start..value.end])))
    };
    keys.filter_map(member).collect()
}
