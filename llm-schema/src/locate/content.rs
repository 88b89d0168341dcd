//! What a marker says of the section that it opens.

use super::naming::{Holds, holds, names_answer_tool};
use crate::locale::words::{self, Sense};
use crate::schema::graph::Type;
use crate::syntax::markup::{Edge, Marker, Style};

/// What a section holds, to judge by its marker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Answer,
    Reasoning,
    /// An example, or an argument of a tool call.
    Aside,
    Unknown,
}

/// None for markup that says nothing of what it holds.
pub(super) fn content(marker: Marker<'_>, subject: &[&str], target: Type<'_>) -> Option<Content> {
    let says = |word: &&str| !words::senses(word).has_any(&[Sense::Formatting, Sense::Qualifier]);
    let telling: Vec<_> = subject.iter().copied().filter(says).collect();
    let is_named = marker.attributes.starts_with('=') || marker.attributes.contains("name=");
    let content = match holds(telling.iter().copied(), target) {
        _ if marker.style == Style::Channel => match marker.name {
            "final" => Content::Answer,
            _ => Content::Reasoning,
        },
        // `<|tool_call_argument_begin|>` holds all the arguments, and `<arg_value>` one.
        _ if marker.says(Sense::Parameter) && marker.style == Style::Token && marker.edge == Edge::Either => {
            Content::Answer
        }
        _ if marker.says(Sense::Parameter) => Content::Aside,
        // `<div class="thinking">`, and `<pre_answer>`.
        _ if has_aside_attribute(marker) || matches!(subject, ["pre" | "sub" | "code", _, ..]) => {
            Content::Unknown
        }
        // HTML folds anything away in it.
        _ if marker.name == "details" && !target.has_key(marker.name) => Content::Unknown,
        _ if telling.is_empty() && target.has_key(marker.name) => Content::Answer,
        _ if telling.is_empty() || marker.attributes.ends_with('/') => return None,
        Holds::Answer => Content::Answer,
        Holds::Aside if marker.says(Sense::Reasoning) => Content::Reasoning,
        Holds::Aside => Content::Aside,
        Holds::Unknown if is_named && names_field(marker.attributes, target) => Content::Aside,
        Holds::Unknown if marker.style == Style::Tag && marker.says(Sense::Doubt) => Content::Aside,
        // 【意图识别】 names the task.
        Holds::Unknown
            if marker.style == Style::Heading
                && subject.len() > 1
                && telling.iter().all(|word| words::means(word, Sense::Class)) =>
        {
            Content::Answer
        }
        Holds::Unknown => Content::Unknown,
    };
    Some(content)
}

/// Whether attributes such as ` name="city"` name one of the target's fields.
fn names_field(attributes: &str, target: Type<'_>) -> bool {
    attributes.split(['=', '"', '\'']).skip(1).any(|value| target.has_key(value))
}

fn has_aside_attribute(marker: Marker<'_>) -> bool {
    let values = marker.attributes.split(['"', '\'']).skip(1).step_by(2);
    values
        .flat_map(words::split)
        .map(words::senses)
        .any(|senses| senses.has_any(&[Sense::Reasoning, Sense::Aside]) && !senses.has(Sense::Format))
}

/// Whether a tag is named as a tool is that does something else than give the answer: `<write_to_file>`.
pub(super) fn names_other_tool(marker: Marker<'_>, target: Type<'_>) -> bool {
    marker.style == Style::Tag
        && marker.words().next().is_some_and(|verb| words::means(verb, Sense::Action))
        && marker.words().nth(1).is_some()
        && !names_answer_tool(marker.name, target)
}

/// Whether a tag opens with an attribute that may say what it is for.
pub(super) fn has_class(marker: Marker<'_>) -> bool {
    !marker.attributes.ends_with('/')
        && [" class=", " id=", " type="].iter().any(|name| marker.attributes.contains(name))
}
