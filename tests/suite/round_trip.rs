//! What serde writes parses back equal, in both modes and through both readers.

use llm_schema::{Language, LlmSchema, Options, Style};
use proptest::prelude::*;

use crate::shapes::{Shape, for_each_shape};
use crate::support::{property, read};

fn parses_back<T: Shape>() {
    property(64, any::<T>(), |value| {
        let (compact, pretty) =
            (serde_json::to_string(&value).unwrap(), serde_json::to_string_pretty(&value).unwrap());
        let fenced = format!(
            "<think>先写个草稿 {{\"x\": 1</think>好的 [1]，it's {{here}}:\n```json\n{pretty}\n```\n还有问题吗？"
        );
        for reply in [&compact, &pretty, &fenced] {
            for options in [Options::strict(), Options::lenient()] {
                prop_assert_eq!(read::<T>(reply, &options), Ok(value.clone()), "{}", reply);
            }
        }
        prop_assert_eq!(T::parse_value(&T::llm_schema().parse(&compact).unwrap()), Ok(value.clone()));
        prop_assert_eq!(value.check_constraints(), Ok(()));
        Ok(())
    });
}

for_each_shape!(parses_back);

/// Long strings are searched in blocks, so an escape has to be tried on both sides of each border.
#[test]
fn an_escape_is_decoded_wherever_it_stands() {
    for escape in [r"\n", r#"\""#, r"\\", r#"\\\""#, r"\u4e2d", r"\ud83d\ude00", "中", "\u{1}", r"\x"] {
        for before in 0..140 {
            for after in [0, 7, 70] {
                let reply = format!(r#"["\t{}{escape}{}", "\""]"#, "A".repeat(before), "B".repeat(after));
                assert_eq!(Vec::<String>::parse(&reply).ok(), serde_json::from_str(&reply).ok(), "{reply}");
            }
        }
    }
}

fn instruction_is_no_answer<T: Shape>() {
    for style in [Style::Full, Style::Brief, Style::Core] {
        for language in [Language::Chinese, Language::English] {
            let instruction = T::llm_schema().instructions(style, language);
            assert!(instruction.contains("JSON"));
            for reply in [instruction.to_owned(), format!("```json\n{instruction}\n```")] {
                assert!(T::parse(&reply).is_err() && T::parse_lenient(&reply).is_err(), "{reply}");
            }
        }
    }
}

for_each_shape!(instruction_is_no_answer);
