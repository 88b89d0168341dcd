//! Whether a key or a tag says that the answer is inside it. A name counts only if every word of
//! it is understood.

use crate::locale::kinds::{Kind, kind};
use crate::locale::synonyms::synonyms;
use crate::locale::words::{self, Sense, is_han, is_plural, stem};
use crate::schema::graph::{MAX_WRAPPERS, Type};
use crate::schema::shape::Shape;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Answer,
    /// Reasoning, an example, an error or the like.
    Aside,
    Unknown,
}

/// What a name with these words holds, in a reply whose answer is of this type.
pub(super) fn holds<'w>(name: impl Iterator<Item = &'w str>, root: Type<'_>) -> Holds {
    let item = |ty: &Type<'_>| matches!(ty.core().shape(), Shape::List(_));
    let types = std::iter::successors(Some(root), |ty| item(ty).then(|| ty.core().child(0)));
    let types: Vec<_> = types.take(MAX_WRAPPERS).flat_map(Type::layers).collect();
    let is_list = item(&root);
    let is_nameless = types.iter().all(|ty| ty.shape().name().is_empty() || !ty.has_keys());
    // `product` and 商品 may be the name of an object that has none.
    let names_thing = |word: &str| {
        let plural = word.strip_suffix('y').map_or_else(|| format!("{word}s"), |start| format!("{start}ies"));
        [word, &plural].iter().any(|noun| words::means(noun, Sense::Items))
    };
    // 航班 is what an object with a 航班号 is about.
    let is_subject = |word: &str| {
        let fields = || types.iter().flat_map(|ty| ty.keyed_fields());
        word.starts_with(is_han)
            && word.chars().count() > 1
            && fields().next().is_some_and(|(_, first)| first.description.starts_with(word))
    };
    let (mut nouns, mut unknown, mut count, mut last) = (0, None, 0, "");
    let mut chosen = 0;
    for word in name {
        let senses = words::senses(word);
        count += 1;
        last = word;
        // The `city` of `city_names`.
        let is_modifier = is_list
            && (senses.has(Sense::Chosen)
                || is_nameless && !is_plural(word) && word.is_ascii() && names_thing(word));
        chosen += usize::from(is_modifier);
        if senses.has(Sense::Container)
            || is_list && senses.has(Sense::Items) && !is_other_kind(word, &types)
            || is_nameless && root.has_keys() && names_thing(word)
            || types.iter().any(|ty| is_in_name(word, ty.shape()))
            || kind(word) == Some(Kind::Person) && types.iter().any(|ty| ty.shape().name() == "Person")
        {
            nouns += 1;
        } else if senses.has_any(&[Sense::Aside, Sense::Reasoning]) {
            return Holds::Aside;
        } else if types.iter().any(|&ty| describes(word, ty, is_list)) {
            nouns += 1;
        } else if !(senses.has_any(&[Sense::Qualifier, Sense::Report, Sense::Class])
            || is_modifier
            || is_list && types.iter().any(|ty| ty.has_key(word))
            || is_subject(word))
        {
            unknown = unknown.or(Some(word));
        }
    }
    let is_answer = match unknown {
        None => nouns > 0,
        // Items that have no name of their own may go by any plural.
        Some(word) if word == last => {
            is_list && is_nameless && count == 1 + chosen && (is_plural(word) || names_people(word))
        }
        Some(word) => is_list && is_nameless && count == 2 && is_kind_of_list(word, last),
    };
    if is_answer { Holds::Answer } else { Holds::Unknown }
}

/// Whether the noun is for another kind of thing than the type's name is: `cities` and `Person`.
fn is_other_kind(noun: &str, types: &[Type<'_>]) -> bool {
    let own = || types.iter().filter_map(|ty| words::split(ty.shape().name()).last()).filter_map(kind);
    kind(noun).is_some_and(|said| own().next().is_some() && own().all(|own| own.excludes(said)))
}

/// Whether two words name a list as `packing_list` does. A participle or a denial sets it apart from the answer.
fn is_kind_of_list(modifier: &str, noun: &str) -> bool {
    (noun.eq_ignore_ascii_case("list") || matches!(noun, "列表" | "清单"))
        && !modifier.ends_with("ed")
        && !modifier.starts_with(['未', '不', '非', '无', '排', '剔', '旧'])
}

/// What the only key of an object holds. As a tag, `analysis` holds reasoning, but as a key it holds an object
/// that is the answer, also after a field's name.
pub(super) fn key_holds(key: &str, root: Type<'_>) -> Holds {
    if names_input(key) && !is_in_name("input", root.core().shape()) {
        return Holds::Unknown;
    }
    if !root.has_keys() || !words::split(key).last().is_some_and(|word| words::means(word, Sense::Report)) {
        return holds(words::split(key), root);
    }
    let telling = words::split(key).filter(|word| !root.has_key(word));
    holds(telling.map(|word| if words::means(word, Sense::Report) { "result" } else { word }), root)
}

/// A call's arguments are its `input` or `tool_input`, but `input_data` and `user_input` are what the model was given.
fn names_input(key: &str) -> bool {
    let mut name = words::split(key).map(str::to_lowercase);
    match (name.next().as_deref(), name.next().as_deref()) {
        (Some("input"), Some(noun)) => !noun.starts_with("arg") && !noun.starts_with("param"),
        (Some(owner), Some("input")) => !words::means(owner, Sense::Container),
        _ => false,
    }
}

/// Whether a tool's name has a word for the answer, a field or the type, as `final_answer` and `get_user` do.
/// `name` may have its markup around it.
pub(super) fn names_answer_tool(name: &str, root: Type<'_>) -> bool {
    let is_own =
        |word| root.layers().any(|ty| is_in_name(word, ty.shape())) || word != "name" && root.has_key(word);
    words::split(name)
        .any(|word| words::means(word, Sense::Outcome) || stem(word).starts_with("extract") || is_own(word))
}

fn is_in_name(word: &str, shape: &Shape) -> bool {
    let (word, name) = (stem(word), shape.name());
    let is_same =
        |own: &str| stem(own) == word || synonyms(&own.to_lowercase()).any(|other| stem(other) == word);
    !name.is_empty() && (word == stem(name) || words::split(name).any(is_same))
}

/// Whether the word is from the type's Chinese description, or the plural of an item's key.
fn describes(word: &str, ty: Type<'_>, is_item: bool) -> bool {
    if word.starts_with(is_han) {
        return word.chars().count() > 1 && ty.shape().description().contains(word);
    }
    is_item && is_plural(word) && ty.keyed_fields().iter().any(|(_, field)| stem(&field.name) == stem(word))
}

/// Chinese has no plural, but these endings make nouns for people: 候选人, 志愿者.
fn names_people(word: &str) -> bool {
    word.chars().count() > 1 && word.ends_with(['人', '者', '员', '师'])
}
