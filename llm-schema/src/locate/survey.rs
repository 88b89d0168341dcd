//! What can be told of a reply that gave no value.

use super::scan::State;
use super::{Target, opener};
use crate::decode::decoder::{Decoder, SchemaRef};
use crate::options::Options;
use crate::schema::json::Json;
use crate::syntax::lookahead::Bracket;

pub(crate) struct Survey<'a> {
    /// The reply without its reasoning and its echoes of the instruction.
    pub text: String,
    /// The keys of the last candidate and their values' text, as far as any repair can read them.
    /// The value that reading broke off in is empty.
    pub members: Vec<(String, &'a str)>,
    /// The last candidate holds the answer in a list, a string or a wrapper, so `members` lacks it.
    pub is_reshaped: bool,
}

struct Nothing;

impl Target for Nothing {
    fn read(&mut self, _: &mut Decoder<'_>) -> bool {
        false
    }

    fn json(&self) -> Json {
        Json::Opaque
    }
}

pub(crate) fn survey<'a>(reply: &'a str, options: &Options, schema: &'a dyn SchemaRef) -> Survey<'a> {
    let mut survey = Survey { text: String::new(), members: Vec::new(), is_reshaped: false };
    if reply.len() > options.max_bytes {
        return survey;
    }
    let mut decoder = Decoder::new(reply, options, schema);
    let findings = decoder.findings(opener(schema.graph().root().shape()), options, &mut Nothing);
    let mut from = 0;
    for passed in findings.passed_over.iter().chain([&(reply.len()..reply.len())]) {
        // A line break keeps the texts on either side apart.
        survey.text += if survey.text.is_empty() || from >= passed.start { "" } else { "\n" };
        survey.text += reply.get(from..passed.start).unwrap_or_default();
        from = from.max(passed.end);
    }
    if let Some(last) = findings.last {
        decoder.probe(last.start, last.enclosure, |decoder| {
            survey.is_reshaped = last.is_wrapped || !decoder.lexer.is_at(Bracket::Curly);
            let mut open = (!survey.is_reshaped).then(|| decoder.lexer.open(Bracket::Curly))?;
            while decoder.lexer.next_member(&mut open) {
                let (key, start) = (decoder.lexer.key(open)?, decoder.lexer.pos);
                let is_whole = decoder.lexer.skip().is_some()
                    && (last.state == State::Whole || decoder.lexer.pos < reply.len());
                survey
                    .members
                    .push((key.text.into_owned(), if is_whole { decoder.lexer.since(start) } else { "" }));
            }
            Some(())
        });
    }
    survey
}
