//! Patterns and formats, run on the literals that have to meet them.

use std::collections::HashSet;

use regex::Regex;

use crate::literal::{Literal, Numeral};
use crate::mistakes::Mistakes;
use crate::model::{Field, Preset, Rules};

pub fn field(field: &Field, mistakes: &Mistakes) {
    let patterns = field.rules.levels().map(|rules| &rules.regex).chain([&field.fallback]);
    for (_, source) in patterns.flatten() {
        if let Err(error) = Regex::new(&source.value()) {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            mistakes.at(source, format!("invalid regex: {cause}; the syntax is that of the `regex` crate"));
        }
    }
    field.rules.levels().for_each(|rules| choices(rules, mistakes));
    for preset in field.default.iter().chain(&field.examples) {
        if let Preset::Literal(literal, expr) = preset
            && let Some(key) = broken_rule(literal, &field.rules)
        {
            mistakes.at(expr, format!("this value breaks the field's `{key}`; change one of them"));
        }
    }
}

fn choices(rules: &Rules, mistakes: &Mistakes) {
    let mut seen = HashSet::new();
    for choice in rules.one_of.iter().flat_map(|(_, choices)| choices) {
        let (text, normalized) = (choice.value(), rules.normalized(&choice.value()));
        if normalized != text {
            mistakes
                .at(choice, format!("text is trimmed and cased before it is compared; write {normalized:?}"));
        } else if let Some(key) = broken_rule(&Literal::Text(text.clone()), rules) {
            mistakes.at(choice, format!("this choice breaks the field's `{key}`; change one of them"));
        } else if !seen.insert(text) {
            mistakes.at(choice, "this choice is listed twice; keep one");
        }
    }
    for choice in &rules.numbers {
        if let Some(Literal::Number(Numeral(digits))) = Literal::of(&choice.expr) {
            let is_padded = digits.contains('.') && !digits.contains(['e', 'E']);
            let digits = if is_padded { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
            if !seen.insert(digits.to_owned()) {
                mistakes.at(&choice.expr, "this choice is listed twice; keep one");
            }
        }
    }
}

fn broken_rule(literal: &Literal, rules: &Rules) -> Option<&'static str> {
    match literal {
        Literal::Text(text) => {
            let text = rules.normalized(text);
            let regex = rules.regex.as_ref().and_then(|(_, source)| Regex::new(&source.value()).ok());
            let breaks_regex = regex.is_some_and(|regex| !regex.is_match(&text));
            breaks_regex.then_some("regex").or(rules
                .format
                .as_ref()
                .is_some_and(|(_, format)| !format.accepts(&text))
                .then_some("format"))
        }
        Literal::List(items) => {
            let repeats = rules.unique.is_some()
                && (1..items.len()).any(|index| items[..index].contains(&items[index]));
            repeats
                .then_some("unique")
                .or_else(|| items.iter().find_map(|item| broken_rule(item, rules.items()?)))
        }
        Literal::Bool(_) | Literal::Number(_) => None,
    }
}
