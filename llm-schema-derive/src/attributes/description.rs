//! A description: `desc`, or else the doc comment.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, LitStr, Meta};

use super::bag::{Bag, string_literal};
use crate::model::Text;

pub fn text(expr: &Expr) -> Text {
    string_literal(expr)
        .map_or_else(|| Text::Expr(expr.to_token_stream()), |text| Text::Literal(text.clone()))
}

pub fn description(llm: &mut Bag<'_>, attributes: &[Attribute]) -> Option<Text> {
    llm.expr("desc").map(|(_, expr)| text(&expr)).or_else(|| doc_comment(attributes))
}

fn doc_comment(attributes: &[Attribute]) -> Option<Text> {
    let docs = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
        _ => None,
    });
    let docs: Vec<_> = docs.collect();
    let span = docs.first()?.span();
    let Some(lines) = docs.iter().map(|doc| Some(string_literal(doc)?.value())).collect::<Option<Vec<_>>>()
    else {
        let parts: TokenStream = docs.iter().map(|doc| quote!(#doc, " ",)).collect();
        return Some(Text::Expr(quote!(::core::concat!(#parts))));
    };
    let text = joined(&prose(&lines.join("\n")));
    (!text.is_empty()).then(|| Text::Literal(LitStr::new(&text, span)))
}

/// The lines of a doc comment without its doctests, which are for programmers, or their headings.
fn prose(doc: &str) -> Vec<&str> {
    let mut kept: Vec<&str> = Vec::new();
    let mut lines = doc.lines().map(str::trim).filter(|line| !line.is_empty());
    while let Some(line) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            kept.push(line);
            continue;
        };
        let code: Vec<_> = lines.by_ref().take_while(|line| !line.starts_with("```")).collect();
        if !["", "rust", "no_run", "ignore", "should_panic", "compile_fail"]
            .contains(&language.split(',').next().unwrap_or_default())
        {
            kept.extend(code);
        } else if kept.last().is_some_and(|line| line.starts_with('#')) {
            kept.pop();
        }
    }
    kept
}

/// Chinese wraps without spaces, so rewrapping a comment leaves its text as it was.
fn joined(lines: &[&str]) -> String {
    let is_wide = |c: char| c >= '\u{2e80}';
    lines.iter().fold(String::new(), |text, line| {
        let is_tight = text.is_empty() || text.ends_with(is_wide) && line.starts_with(is_wide);
        text + if is_tight { "" } else { " " } + line
    })
}
