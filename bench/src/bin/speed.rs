//! `parse` beside serde_json and sonic-rs, and `parse_lenient` beside the JSON repairers.

use std::fmt::Debug;
use std::hint::black_box;

use garde::Validate;
use llm_schema::LlmSchema;
use llm_schema_bench::{city, note, plan, race, ranking};
use serde::Serialize;
use serde::de::DeserializeOwned;

trait Reply: LlmSchema + Serialize + DeserializeOwned + Validate<Context = ()> + PartialEq + Debug {}

impl<T: LlmSchema + Serialize + DeserializeOwned + Validate<Context = ()> + PartialEq + Debug> Reply for T {}

/// JSON on one line, spaced as models write it.
fn spaced(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap().replace("\":", "\": ").replace(",\"", ", \"").replace("},{", "}, {")
}

/// Nanoseconds for each reader, of which the first is ours; NaN for a peer that misreads the reply.
fn timed<T: Reply, const N: usize>(value: &T, reply: &str, readers: [fn(&str) -> Option<T>; N]) -> [f64; N] {
    let is_right = readers.map(|read| read(reply).as_ref() == Some(value));
    assert!(is_right[0]);
    let mut rivals = readers.map(|read| move || drop(black_box(read(black_box(reply)))));
    let seconds = race(rivals.each_mut().map(|rival| rival as &mut dyn FnMut()));
    std::array::from_fn(|index| if is_right[index] { seconds[index] * 1e9 } else { f64::NAN })
}

fn clean<T: Reply>(name: &str, value: &T) {
    for (layout, reply) in
        [("one line", spaced(value)), ("indented", serde_json::to_string_pretty(value).unwrap())]
    {
        let readers: [fn(&str) -> Option<T>; 3] = [
            |reply| T::parse(reply).ok(),
            |reply| serde_json::from_str(reply).ok(),
            |reply| sonic_rs::from_str(reply).ok(),
        ];
        let [ours, serde, sonic] = timed(value, &reply, readers);
        println!(
            "| {name}, {layout} | {} | {ours:.0} | {serde:.0} | {sonic:.0} | {:.2} |",
            reply.len(),
            ours / serde.min(sonic)
        );
    }
}

fn validated<T: Reply>(json: &str) -> Option<T> {
    serde_json::from_str::<T>(json).ok().filter(|value| value.validate().is_ok())
}

/// A name, and what it makes of JSON on one line.
type Damage = (&'static str, fn(&str) -> String);

const TRAILING_COMMAS: Damage = ("trailing commas", |json| json.replace('}', ",}").replace(']', ",]"));
const SINGLE_QUOTES: Damage = ("single quotes", |json| json.replace('"', "'"));
const BARE_KEYS: Damage =
    ("bare keys", |json| json.replace("\":", ":").replace("{\"", "{").replace(", \"", ", "));
const COMMENTS: Damage = ("comments", |json| json.replace(", \"gdp", ", // 来自统计公报\n\"gdp"));
const SHUFFLED_KEYS: Damage = ("shuffled keys", |json| {
    // A `Value` sorts its keys.
    TRAILING_COMMAS.1(&spaced(&serde_json::from_str::<serde_json::Value>(json).unwrap()))
});

fn repaired<T: Reply>(name: &str, value: &T, (damage, apply): Damage) {
    let reply = format!("```json\n{}\n```", apply(&spaced(value)));
    let readers: [fn(&str) -> Option<T>; 3] = [
        |reply| Some(T::parse_lenient(reply).ok()?.value),
        |reply| validated(&llm_json::repair_json(reply, &llm_json::RepairOptions::default()).ok()?),
        |reply| validated(&jsonrepair::repair_json(reply, &jsonrepair::Options::default()).ok()?),
    ];
    let [ours, llm_json, jsonrepair] = timed(value, &reply, readers);
    println!(
        "| {name}, {damage} | {} | {ours:.0} | {llm_json:.0} | {jsonrepair:.0} | {:.1} |",
        reply.len(),
        llm_json.min(jsonrepair) / ours
    );
}

fn main() {
    let (city, ranking, note) = (city(0), ranking(100), note(16_000));
    println!(
        "| clean reply | bytes | parse, ns | serde_json | sonic-rs | ours / faster |\n|---|--:|--:|--:|--:|--:|"
    );
    clean("one city", &city);
    clean("100 cities", &ranking);
    clean("note", &note);
    println!(
        "\n| damaged reply, in a fence | bytes | parse_lenient, ns | llm_json | jsonrepair | faster / ours |\n|---|--:|--:|--:|--:|--:|"
    );
    repaired("note", &note, TRAILING_COMMAS);
    for damage in [TRAILING_COMMAS, SINGLE_QUOTES, BARE_KEYS, COMMENTS, SHUFFLED_KEYS] {
        repaired("one city", &city, damage);
        repaired("100 cities", &ranking, damage);
    }
    repaired("100 tagged steps", &plan(100), TRAILING_COMMAS);
}
