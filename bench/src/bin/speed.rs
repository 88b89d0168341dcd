//! `parse` beside serde_json and sonic-rs, and `parse_lenient` beside the JSON repairers.

use std::fmt::Debug;
use std::hint::black_box;

use garde::Validate;
use llm_schema::LlmSchema;
use llm_schema_bench::{city, note, race, ranking};
use serde::Serialize;
use serde::de::DeserializeOwned;

trait Reply: LlmSchema + Serialize + DeserializeOwned + Validate<Context = ()> + PartialEq + Debug {}

impl<T: LlmSchema + Serialize + DeserializeOwned + Validate<Context = ()> + PartialEq + Debug> Reply for T {}

/// JSON on one line, spaced as models write it.
fn spaced(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap().replace("\":", "\": ").replace(",\"", ", \"").replace("},{", "}, {")
}

/// Nanoseconds for each reader, of which the first is ours; NaN for a peer that misreads the reply.
fn timed<T: Reply, const N: usize>(value: &T, reply: &str, readers: [fn(&str) -> T; N]) -> [f64; N] {
    let is_right = readers.map(|read| read(reply) == *value);
    assert!(is_right[0]);
    let mut rivals = readers.map(|read| move || drop(black_box(read(black_box(reply)))));
    let seconds = race(rivals.each_mut().map(|rival| rival as &mut dyn FnMut()));
    std::array::from_fn(|index| if is_right[index] { seconds[index] * 1e9 } else { f64::NAN })
}

fn clean<T: Reply>(name: &str, value: &T) {
    for (layout, reply) in
        [("one line", spaced(value)), ("indented", serde_json::to_string_pretty(value).unwrap())]
    {
        let readers: [fn(&str) -> T; 3] = [
            |reply| T::parse(reply).unwrap(),
            |reply| serde_json::from_str(reply).unwrap(),
            |reply| sonic_rs::from_str(reply).unwrap(),
        ];
        let [ours, serde, sonic] = timed(value, &reply, readers);
        println!(
            "| {name}, {layout} | {} | {ours:.0} | {serde:.0} | {sonic:.0} | {:.2} |",
            reply.len(),
            ours / serde.min(sonic)
        );
    }
}

fn validated<T: Reply>(json: &str) -> T {
    let value: T = serde_json::from_str(json).unwrap();
    value.validate().unwrap();
    value
}

fn repaired<T: Reply>(name: &str, value: &T) {
    let json = spaced(value).replace('}', ",}").replace(']', ",]");
    let reply = format!("```json\n{json}\n```");
    let readers: [fn(&str) -> T; 3] = [
        |reply| T::parse_lenient(reply).unwrap().value,
        |reply| validated(&llm_json::repair_json(reply, &llm_json::RepairOptions::default()).unwrap()),
        |reply| validated(&jsonrepair::repair_json(reply, &jsonrepair::Options::default()).unwrap()),
    ];
    let [ours, llm_json, jsonrepair] = timed(value, &reply, readers);
    println!(
        "| {name} | {} | {ours:.0} | {llm_json:.0} | {jsonrepair:.0} | {:.1} |",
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
        "\n| fenced, trailing commas | bytes | parse_lenient, ns | llm_json | jsonrepair | faster / ours |\n|---|--:|--:|--:|--:|--:|"
    );
    repaired("one city", &city);
    repaired("100 cities", &ranking);
    repaired("note", &note);
}
