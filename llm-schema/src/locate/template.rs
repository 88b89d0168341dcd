//! Tells a repeated format from an answer: a skeleton with placeholders, or a JSON Schema.

use crate::locale::words::{self, Sense};
use crate::schema::graph::Graph;
use crate::schema::names::alike;
use crate::schema::shape::{Field, Shape};
use crate::syntax::lookahead::{Quote, comment_len, is_blank, key_ahead, punct, starts_with_ellipsis};
use crate::syntax::markup::text_within;

/// What a scalar says of the value that it is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leaf {
    Placeholder,
    /// A template and an answer may both have it: `""`, `0`, a variant's name.
    Neutral,
    Data,
}

/// The keywords of JSON Schema whose values are neither type names nor an answer's data.
const KEYWORDS: &str = "$schema $id $ref title description required enum const default examples format pattern \
    minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems \
    uniqueItems additionalProperties nullable";

/// Whether a value, which need not be JSON, has a placeholder and no data at all.
pub(super) fn is_template(mut text: &str, graph: &Graph) -> bool {
    let is_schema = text.contains("\"object\"") || text.contains("\"string\"");
    let (mut has_placeholder, mut key) = (false, "");
    loop {
        text = text.trim_start_matches(|c| is_blank(c) || c == ';');
        let len = if text.is_empty() {
            return has_placeholder;
        } else if let Some(len) = punct(text).map(|(_, len)| len).or_else(|| comment_len(text, true)) {
            len
        } else if let Some(ahead) = key_ahead(text) {
            key = ahead.name;
            scalar(text).1
        } else {
            let (content, len) = scalar(text);
            let is_keyword = key.starts_with("x-") || KEYWORDS.split(' ').any(|keyword| keyword == key);
            match leaf(content, key, graph) {
                Leaf::Placeholder => has_placeholder = true,
                Leaf::Data if !(is_schema && is_keyword && !is_only_field(key, text, graph)) => return false,
                Leaf::Data | Leaf::Neutral => {}
            }
            len
        };
        text = &text[len..];
    }
}

/// Whether a keyword such as `title` is one of the type's own keys here, with no schema after it.
fn is_only_field(key: &str, rest: &str, graph: &Graph) -> bool {
    let near = text_within(rest, 400);
    graph.knows_key(key) && !near.contains("\"type\"") && !near.contains("\"required\"")
}

/// The content of the scalar or the key that `text` starts with, and its length as written.
fn scalar(text: &str) -> (&str, usize) {
    if let Some((quote, open)) = Quote::starting(text) {
        let (len, close) = quote.find(&text[open..]).unwrap_or((text.len() - open, 0));
        return (&text[open..open + len], open + len + close);
    }
    let ends = |(at, c): &(usize, char)| {
        matches!(c, '\n' | ';') || punct(&text[*at..]).is_some() || text[*at..].starts_with("//")
    };
    let len = match text.starts_with('<') {
        true => text.find(['>', '\n']).map(|end| end + 1),
        false => text.char_indices().skip(1).find(ends).map(|(at, _)| at),
    };
    let len = len.unwrap_or(text.len());
    (text[..len].trim_end(), len)
}

/// Whether a scalar under this key is one that no template would have.
pub(super) fn is_data(text: &str, key: &str, graph: &Graph) -> bool {
    leaf(text, key, graph) == Leaf::Data
}

fn leaf(text: &str, key: &str, graph: &Graph) -> Leaf {
    let is_bracketed = text.starts_with('<') && text.ends_with('>') && !text.contains("</");
    let is_dots = starts_with_ellipsis(text) && !text.contains(char::is_alphanumeric);
    let is_type = |word| words::means(word, Sense::TypeName);
    let is_filler = |word| is_type(word) || matches!(word, "null" | "or" | "或");
    let names_type = words::split(text).any(is_type) && words::split(text).all(is_filler);
    let fields = || graph.fields_named(key).map(|(_, field)| field);
    if is_bracketed
        || is_dots
        || names_type
        || is_type_in_code(text)
        || fields().any(|field| repeats(text, field))
    {
        Leaf::Placeholder
    } else if matches!(text, "" | "0" | "0.0" | "null" | "true" | "false")
        || text.contains('|')
        || graph.knows_key(text)
        || fields().any(|field| paraphrases(text, field))
        || graph.root().same_level().any(|ty| is_own_word(text, ty.shape()))
    {
        Leaf::Neutral
    } else {
        Leaf::Data
    }
}

/// `u8`, `Option<i32>`, `Vec<String>`.
fn is_type_in_code(text: &str) -> bool {
    let inner = text.trim_end_matches('>').rsplit('<').next().unwrap_or_default();
    let is_sized = |width| matches!(width, "8" | "16" | "32" | "64" | "128" | "size");
    inner.strip_prefix(['u', 'i', 'f']).is_some_and(is_sized)
        || inner != text && words::means(inner, Sense::TypeName)
}

fn repeats(text: &str, field: &Field) -> bool {
    !text.is_empty() && text == &*field.description
}

/// Whether the text only says what the field is, as 城市名 does for 城市全称 and "city name" for `city`.
fn paraphrases(text: &str, field: &Field) -> bool {
    let same_start = text.chars().zip(field.description.chars()).take_while(|(a, b)| a == b).count();
    text.starts_with(words::is_han) && same_start >= 2
        || words::split(text).any(|word| alike(word, &field.name))
}

fn is_own_word(text: &str, shape: &Shape) -> bool {
    let is_variant = matches!(shape, Shape::Enum(shape) if shape.variants.iter().any(|v| *v.name == *text));
    is_variant || text == shape.name() || text == shape.description()
}
