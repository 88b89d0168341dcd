//! What the words that lead up to a value say of it: that it is the answer, a conclusion or a thought.

use super::naming::{Holds, holds};
use crate::decode::decoder::SchemaRef;
use crate::locale::figures::before_word;
use crate::locale::words::{self, Sense};
use crate::syntax::markup::{text_ending, text_within};

/// No more bytes before a value are searched for what its sentences say.
const NEAR: usize = 200;

/// The text before a value, less the fence that opens there.
pub(super) fn without_fence(before: &str) -> &str {
    let before = before.trim_end();
    before.strip_suffix("```json").or(before.strip_suffix("```")).unwrap_or(before).trim_end()
}

/// The words of the last clause before a value or its fence.
fn last_clause(before: &str) -> impl Iterator<Item = &str> {
    let before = without_fence(before).trim_end_matches(['`', '\n', ',', '，']);
    let clause = before.rsplit(['\n', '.', '。', ',', '，', ';', '；']).next().unwrap_or_default();
    words::split(clause)
}

fn last_sentence(before: &str) -> &str {
    words::sentences(text_ending(before, NEAR)).last().unwrap_or_default().trim_start()
}

/// Whether the last clause speaks of the answer, as "so the result is" does, and of no draft.
pub(super) fn names_answer(before: &str) -> bool {
    let says = |sense| last_clause(before).any(|word| words::means(word, sense));
    says(Sense::Container) && !says(Sense::Aside)
}

/// Whether the last sentence offers the value in place of another: "Or perhaps:".
pub(super) fn has_second_thought(before: &str) -> bool {
    words::starts_with(last_sentence(without_fence(before)), Sense::SecondThought)
}

/// Whether the last sentence has a word such as "if".
pub(super) fn is_conditional(before: &str) -> bool {
    let sentence = last_sentence(before);
    words::all(Sense::Condition).chain(["otherwise", "否则"]).any(|word| match word.is_ascii() {
        true => words::split(sentence).any(|own| own.eq_ignore_ascii_case(word)),
        false => sentence.contains(word),
    })
}

/// Whether only linking words stand between the word for the answer and the value.
pub(super) fn asserts_answer(before: &str) -> bool {
    let clause: Vec<_> = last_clause(before).collect();
    clause.into_iter().rev().take_while(|word| !words::means(word, Sense::Container)).all(is_neutral)
}

/// Whether the last clause gives a thought's result. Any word that is not understood may be a doubt or a denial.
pub(super) fn concludes(before: &str) -> bool {
    use Sense::{Conclusion, Container, Reasoning};
    let says = |word, senses| words::senses(word).has_any(senses);
    last_clause(before).any(|word| says(word, &[Container, Conclusion]))
        && last_clause(before).all(|word| is_neutral(word) || says(word, &[Container, Reasoning]))
}

/// Whether the last words say that the value is not the answer: they deny it, strike it out, compare with
/// it, or give it as an instance.
pub(super) fn disowns(before: &str) -> bool {
    let ends_in = |text: &str, sense| words::all(sense).any(|phrase| before_word(text, &[phrase]).is_some());
    let line = before.trim_end_matches([' ', '`', '*', '"', '“', '「']);
    // One word may stand between, as in "cannot be" and 不要输出.
    let verb = words::all(Sense::Stating).find_map(|verb| before_word(line, &[verb]));
    let is_denied =
        ends_in(verb.unwrap_or(line).trim_end_matches(' '), Sense::Denial) && !line.ends_with("why not");
    let is_struck =
        line.strip_suffix("~~").is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '\n']));
    // With a colon, "such as" may as well present the answer.
    is_denied
        || is_struck
        || line.ends_with(" ==")
        || line.ends_with(" !=")
        || denies_answer(before)
        || ends_in(line.trim_end_matches(','), Sense::Instance)
        || illustrates_request(before)
        || is_counterfactual(line)
}

/// Whether the text ends in a sentence such as 假如月薪五千，就会是.
fn is_counterfactual(before: &str) -> bool {
    let ends_in_would = before.ends_with("会是") || before.ends_with(" would be");
    ends_in_would && words::starts_with(last_sentence(before), Sense::Supposition)
}

/// Whether a doubt comes right before the value, and a denial right after it: "Maybe {…}, but it is not said".
pub(super) fn is_only_tried(before: &str, after: &str) -> bool {
    let after = after.trim_start_matches([' ', '`', ',', '，']);
    let denies = || {
        let objection = words::sentences(text_within(after, NEAR)).next().unwrap_or_default();
        objection.contains(['没', '未'])
            || objection.contains("n't")
            || objection.split(' ').any(|word| matches!(word, "no" | "not"))
    };
    (after.starts_with("but ") || after.starts_with('但'))
        && denies()
        && last_clause(text_ending(before, NEAR)).any(|word| words::means(word, Sense::Doubt))
}

/// Whether the value is an example in a reply that asks for its input, or says that it has none.
fn illustrates_request(before: &str) -> bool {
    let lead = without_fence(before).trim_end_matches([':', '：', ',', '，', ' ', '`']);
    let mut phrases = words::all(Sense::Example).chain(words::all(Sense::Instance));
    phrases.any(|phrase| before_word(lead, &[phrase]).is_some()) && {
        text_ending(lead, NEAR)
            .split_inclusive(['.', ',', '\n', '。', '，'])
            .any(|clause| words::starts_with(clause.trim_start(), Sense::Request))
    }
}

/// Whether the text ends in a label such as "The answer is not:".
fn denies_answer(before: &str) -> bool {
    let subject = ["is not:", "不是："].iter().find_map(|denial| before.trim_end().strip_suffix(denial));
    subject.is_some_and(|subject| {
        last_clause(subject).last().is_some_and(|word| words::means(word, Sense::Container))
    })
}

/// Whether the last clause only supposes the value, or labels it as a draft.
pub(super) fn supposes(before: &str) -> bool {
    last_clause(before).any(|word| words::senses(word).has_any(&[Sense::Doubt, Sense::Aside]))
}

/// Whether a sentence with a doubt or another unknown word in it goes on into the next line: "it could be".
pub(super) fn runs_on(before: &str) -> bool {
    let line = before.strip_suffix('\n').unwrap_or_default().trim_end_matches([' ', '\r']);
    let ends_in_link = line.ends_with(['是', '为']) || line.ends_with(" be");
    ends_in_link && !last_clause(line).all(is_neutral)
}

/// Whether it only leads on to what follows. Chinese links come in runs, as in 我给出.
fn is_neutral(word: &str) -> bool {
    let links = |word| words::means(word, Sense::Link);
    let is_two_links = || word.char_indices().take(4).any(|(at, _)| links(&word[..at]) && links(&word[at..]));
    words::senses(word).has_any(&[Sense::Qualifier, Sense::Link, Sense::Conclusion])
        || !word.is_ascii() && is_two_links()
}

/// Whether the text ends as a call does before its argument, or in a label such as 如下：, the type's name or
/// a field's.
pub(super) fn presents(before: &str, schema: &dyn SchemaRef) -> bool {
    let (graph, ends_in) = (schema.graph(), |marks: [char; 2]| before.trim_end().ends_with(marks));
    let is_understood = || {
        last_clause(before).last().is_some_and(|word| words::means(word, Sense::Qualifier))
            || last_clause(before).all(is_neutral)
            || holds(last_clause(before), graph.root()) == Holds::Answer
            || last_clause(before).all(|word| graph.knows_key(word))
    };
    let is_code = || before.contains('(') || last_clause(before).nth(1).is_none();
    ends_in(['=', '(']) && is_code() || ends_in([':', '：']) && is_understood()
}

/// Whether the text starts with a label such as 思考过程： or `Draft answer:`, but not 推理结果：,
/// `No errors:`, JSON格式： or "after some thought:".
pub(super) fn is_labelled_as_aside(text: &str) -> bool {
    let line = text.trim_start().lines().next().unwrap_or_default();
    let Some((label, _)) = line.split_once([':', '：']).or_else(|| line.split_once("...")) else {
        return false;
    };
    let telling = words::split(label).map(words::senses).filter(|senses| !senses.has(Sense::Qualifier));
    let telling: Vec<_> = telling.take(3).collect();
    let says = |wanted: &[Sense]| telling.iter().any(|senses| senses.has_any(wanted));
    let is_aside = telling.iter().any(|senses| senses.has(Sense::Aside) && !senses.has(Sense::Format));
    telling.len() <= 2
        && !says(&[Sense::Negation, Sense::End])
        && (is_aside || says(&[Sense::Reasoning]) && !says(&[Sense::Container]))
}
