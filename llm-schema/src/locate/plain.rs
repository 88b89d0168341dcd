//! Replies that are one thing as a whole and have no JSON around it: a word of a choice, a list
//! without its brackets, or a call without arguments.

use super::calls::is_without_arguments;
use super::choice::Target;
use super::naming::{Holds, holds};
use crate::decode::decoder::Decoder;
use crate::error::change::Repair;
use crate::locale::words::{self, Sense};
use crate::schema::graph::Type;
use crate::schema::json::quoted;
use crate::schema::shape::{Form, Shape};
use crate::syntax::lookahead::is_blank;
use crate::syntax::markup::unfenced;

/// Whether the reply is valid. None if it is not of these kinds.
pub(super) fn read(decoder: &mut Decoder<'_>, reply: &str, target: &mut dyn Target) -> Option<bool> {
    let root = decoder.schema.graph().root();
    let (json, repair) = word(reply, root)
        .map(|word| (quoted(&word), Repair::BareText))
        .or_else(|| tuple(reply, root).map(|items| (format!("[{items}]"), Repair::Tuple)))
        .or_else(|| scalar_lines(reply, root).map(|lines| (format!("[{}]", lines.join(",")), Repair::Lines)))
        .or_else(|| is_without_arguments(reply).then(|| ("{}".to_owned(), Repair::ToolCall)))?;
    decoder.note(repair, reply.trim());
    let (is_read, halt) = decoder.within(&json, &mut |inner| target.read(inner));
    decoder.log.pin(0, None);
    halt.is_none().then_some(is_read)
}

/// One of a choice's names, with only emphasis, quotes or a label around it.
fn word(reply: &str, root: Type<'_>) -> Option<String> {
    let whole = undecorated(unfenced(reply));
    let is_label = |label: &str| {
        let label = label.trim_end_matches(['是', '为']);
        let names_class = |word| words::senses(word).has_any(&[Sense::Class, Sense::Container]);
        holds(words::split(label), root) == Holds::Answer
            || words::split(label).any(names_class)
                && words::split(label).all(|word| names_class(word) || words::means(word, Sense::Qualifier))
    };
    let word = match whole.split_once([':', '：']) {
        // The emphasis of `**Answer:** yes` closes after the colon.
        Some((label, word)) if is_label(label) => {
            let unclosed = label.trim_start().starts_with("**") && !label.ends_with("**");
            undecorated(word.strip_prefix("**").filter(|_| unclosed).unwrap_or(word))
        }
        _ => whole,
    };
    root.names_choice(word).then(|| word.to_owned())
}

fn undecorated(mut text: &str) -> &str {
    const PAIRS: [(char, char); 11] = [
        ('*', '*'),
        ('_', '_'),
        ('`', '`'),
        ('"', '"'),
        ('\'', '\''),
        ('“', '”'),
        ('‘', '’'),
        ('「', '」'),
        ('《', '》'),
        ('【', '】'),
        ('[', ']'),
    ];
    loop {
        text = text.trim_matches(is_blank).trim_end_matches(['.', '。', '!', '！']);
        match PAIRS.iter().find_map(|(open, close)| text.strip_prefix(*open)?.strip_suffix(*close)) {
            Some(inner) => text = inner,
            None => return text,
        }
    }
}

/// What stands between a tuple's parentheses. Prose has them too, so no item may be a bare word.
pub(super) fn tuple<'r>(reply: &'r str, root: Type<'_>) -> Option<&'r str> {
    let items = unfenced(reply).trim().strip_prefix('(')?.strip_suffix(')')?;
    let takes_list = match root.core().shape() {
        Shape::Record(record) => record.body.form == Form::Tuple,
        shape => matches!(shape, Shape::List(_)),
    };
    let json = format!("[{}]", items.trim_end().trim_end_matches(',').replace('\'', "\""));
    (takes_list && items.contains(',') && serde_json::from_str::<serde::de::IgnoredAny>(&json).is_ok())
        .then_some(items)
}

/// The lines of a closed fence, if there are several and each is a JSON scalar.
fn scalar_lines<'r>(reply: &'r str, root: Type<'_>) -> Option<Vec<&'r str>> {
    let (_, content) = reply.trim().strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?;
    let lines: Vec<_> = content.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_scalar = |line: &&str| {
        !line.starts_with(['[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok()
    };
    (matches!(root.core().shape(), Shape::List(_)) && lines.len() > 1 && lines.iter().all(is_scalar))
        .then_some(lines)
}
