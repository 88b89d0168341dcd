//! Properties of replies that are damaged, cut or made at random. None may give a wrong value.

use llm_schema::{LlmSchema, Options};
use llm_schema_tests::types::Note;
use proptest::prelude::*;
use serde_json::Value;

use crate::shapes::{Shape, for_each_shape};
use crate::support::{json_value, property, read, tricky_text};

/// Writes JSON with the slips of the reading rules, each where the dice say so.
pub struct Sloppy {
    dice: std::iter::Cycle<std::vec::IntoIter<u8>>,
    text: String,
}

impl Sloppy {
    pub fn write<T: LlmSchema>(value: &Value, dice: Vec<u8>) -> String {
        let mut writer = Self { dice: dice.into_iter().cycle(), text: String::new() };
        writer.value(value);
        match writer.roll() {
            // To a type that takes text, an encoded answer is that text.
            0 if T::parse("\"{}\"").is_err() => Value::from(writer.text).to_string(),
            1 => format!("结果如下：\n```json\n{}\n```\n", writer.text),
            2 if value.is_object() => format!("{{{}}}", writer.text),
            _ => writer.text,
        }
    }

    fn roll(&mut self) -> usize {
        self.dice.next().unwrap_or(u8::MAX).into()
    }

    /// Writes one of the slips, or else the right text.
    fn put(&mut self, right: &str, slips: &[&str]) {
        let choice = slips.get(self.roll()).unwrap_or(&right);
        self.text.push_str(choice);
    }

    fn gap(&mut self) {
        self.put(" ", &["\n", "\u{3000}", " // 注释\n", " /* note */ ", " # note\n", "\u{200b}"]);
    }

    fn parts<T>(&mut self, parts: impl Iterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let mut count = 0;
        for part in parts {
            if count > 0 {
                self.put(",", &["，", ",,", "\n", " "]);
            }
            self.gap();
            write(self, part);
            count += 1;
        }
        if count > 0 {
            self.put("", &[",", ", "]);
        }
    }

    fn string(&mut self, text: &str, is_key: bool) {
        let json = Value::from(text).to_string();
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let slip = match self.roll() {
            0 if !text.contains(['\'', '"']) => format!("'{}'", &json[1..json.len() - 1]),
            1 if is_plain => format!("“{text}”"),
            2 if is_plain && text.starts_with(char::is_alphabetic) && (is_key || !text.is_ascii()) => {
                text.to_owned()
            }
            3 if !is_key && !text.contains('\\') => json.replace("\\n", "\n"),
            _ => json,
        };
        self.text.push_str(&slip);
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.put("null", &["None", "undefined"]),
            Value::Bool(true) => self.put("true", &["True"]),
            Value::Bool(false) => self.put("false", &["False"]),
            Value::Number(number) => {
                let sign = if number.to_string().starts_with('-') { "" } else { "+" };
                self.put(&number.to_string(), &[&format!("{sign}{number}")]);
            }
            Value::String(text) => self.string(text, false),
            Value::Array(items) => {
                self.text.push('[');
                self.parts(items.iter(), Self::value);
                self.text.push(']');
            }
            Value::Object(members) => {
                self.put("{", &["｛"]);
                self.parts(members.iter(), |writer, (key, value)| {
                    writer.string(key, true);
                    writer.put(": ", &["：", " : "]);
                    writer.value(value);
                });
                self.put("}", &["｝"]);
            }
        }
    }
}

pub fn dice() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(0u8..24, 37).no_shrink()
}

fn slips_give_the_value_or_an_error<T: Shape>() {
    property(128, (any::<T>(), dice()), |(value, dice)| {
        let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::to_value(&value) else {
            return Ok(());
        };
        let reply = Sloppy::write::<T>(&json, dice);
        for options in [Options::strict(), Options::lenient()] {
            if let Ok(found) = read::<T>(&reply, &options) {
                prop_assert_eq!(&found, &value, "{}", reply);
            }
        }
        Ok(())
    });
}

for_each_shape!(slips_give_the_value_or_an_error);

fn a_cut_never_gives_another_value<T: Shape>() {
    property(6, (any::<T>(), dice()), |(value, dice)| {
        let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::to_value(&value) else {
            return Ok(());
        };
        for reply in
            [format!("好的：\n```json\n{json:#}\n```"), json.to_string(), Sloppy::write::<T>(&json, dice)]
        {
            for (cut, _) in reply.char_indices() {
                for found in
                    [T::parse(&reply[..cut]), T::parse_lenient(&reply[..cut]).map(|parsed| parsed.value)]
                        .into_iter()
                        .flatten()
                {
                    prop_assert_eq!(&found, &value, "{}", &reply[..cut]);
                }
            }
        }
        Ok(())
    });
}

for_each_shape!(a_cut_never_gives_another_value);

fn note(text: impl Strategy<Value = String> + Clone) -> impl Strategy<Value = Note> {
    (text.clone(), text.clone(), prop::collection::vec(text, 0..3), any::<(Option<i8>, Option<bool>)>())
        .prop_map(|(title, text, tags, (count, done))| Note {
            title,
            text,
            tags,
            score: Some(4.5),
            count: count.map(Into::into),
            done,
        })
}

#[test]
fn most_slips_are_repaired() {
    let (repaired, all) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    property(500, (note("[a-z北京 ]{1,8}".boxed()), dice()), |(note, dice)| {
        let reply = Sloppy::write::<Note>(&serde_json::to_value(&note).unwrap(), dice);
        repaired.set(
            repaired.get()
                + usize::from(Note::parse_lenient(&reply).is_ok_and(|parsed| parsed.value == note)),
        );
        all.set(all.get() + 1);
        Ok(())
    });
    assert!(repaired.get() * 10 >= all.get() * 9, "{} of {}", repaired.get(), all.get());
}

#[test]
fn unescaped_quotes_give_the_value_or_an_error() {
    let quoting = "[他说好a ]{0,3}(\"[你好b]{1,3}\"[就走c，。]{0,2}){0,2}".boxed();
    property(2000, note(quoting), |note| {
        let reply = serde_json::to_string(&note).unwrap().replace("\\\"", "\"");
        if let Ok(found) = read::<Note>(&reply, &Options::lenient()) {
            prop_assert_eq!(found, note, "{}", reply);
        }
        Ok(())
    });
}

#[test]
fn well_formed_strings_are_untouched_beside_a_repair() {
    property(500, note(tricky_text().boxed()), |note| {
        let reply = serde_json::to_string(&note).unwrap().replacen("{\"title\"", "{ // 笔记\ntitle", 1);
        prop_assert_eq!(read::<Note>(&reply, &Options::lenient()), Ok(note), "{}", reply);
        Ok(())
    });
}

/// Valid JSON after a few random edits.
pub fn edited(json: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let insertion = prop_oneof![tricky_text(), "[-+.eE0-9]?"];
    (json, prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, insertion), 0..3)).prop_map(
        |(json, edits)| {
            let mut chars: Vec<_> = json.chars().collect();
            for (place, removed, inserted) in edits {
                let at = place.index(chars.len() + 1);
                chars.splice(at..chars.len().min(at + removed), inserted.chars().take(2));
            }
            chars.into_iter().collect()
        },
    )
}

#[test]
fn strict_agrees_with_serde_json_on_what_is_json() {
    property(4000, edited(json_value().prop_map(|value| value.to_string())), |json| {
        llm_schema_tests::invariants::of_json(&json);
        Ok(())
    });
}

fn lenient_reads_what_strict_does<T: Shape>() {
    property(200, edited(any::<T>().prop_map(|value| serde_json::to_string(&value).unwrap())), |reply| {
        let lenient = read::<T>(&reply, &Options::lenient());
        if let Ok(strict) = read::<T>(&reply, &Options::strict()) {
            let is_only_candidate = serde_json::from_str::<serde::de::IgnoredAny>(&reply).is_ok();
            prop_assert!(
                lenient.as_ref().map_or(!is_only_candidate, |lenient| *lenient == strict),
                "{}: {:?}",
                reply,
                lenient
            );
        }
        Ok(())
    });
}

for_each_shape!(lenient_reads_what_strict_does);
