//! Streaming in chunks of four characters, beside one `parse` of the whole reply.

use llm_schema::{LlmSchema, Options};
use llm_schema_bench::{Note, Ranking, best_of, note, ranking};

fn measure<T: LlmSchema>(name: &str, options: &Options, replies: [String; 2]) {
    let [(small, small_ratio), (large, large_ratio)] = replies.map(|reply| {
        let starts: Vec<_> = reply.char_indices().map(|(at, _)| at).step_by(4).chain([reply.len()]).collect();
        let streamed = best_of(9, || {
            let mut stream = T::stream_with(options);
            starts.windows(2).for_each(|chunk| _ = stream.push(&reply[chunk[0]..chunk[1]]));
            stream.finish().is_ok()
        });
        (
            streamed * 1e9 / reply.len() as f64,
            streamed / best_of(9, || T::parse_with(&reply, options).is_ok()),
        )
    });
    println!(
        "| {name} | {small:.0} | {large:.0} | {:.2} | {small_ratio:.0}, {large_ratio:.0} |",
        large / small
    );
}

fn main() {
    println!(
        "| reply | 10 KB, ns a byte | 1 MB, ns a byte | 1 MB / 10 KB | stream / parse |\n|---|--:|--:|--:|--:|"
    );
    let (strict, lenient, sizes) = (Options::strict(), Options::lenient(), [10_000, 1_000_000]);
    let cities = || sizes.map(|size| serde_json::to_string(&ranking(size as u32 / 80)).unwrap());
    measure::<Ranking>("cities", &strict, cities());
    measure::<Ranking>("cities, lenient", &lenient, cities());
    measure::<Note>(
        "one long string",
        &strict,
        sizes.map(|size| serde_json::to_string(&note(size)).unwrap()),
    );
    measure::<Note>(
        "long reasoning",
        &strict,
        sizes.map(|size| format!("<think>{}</think>{{}}", note(size).text)),
    );
    measure::<Note>(
        "unescaped quotes",
        &lenient,
        sizes.map(|size| format!("{{\"text\": \"{}", "他说\"好\"".repeat(size / 11))),
    );
    measure::<Note>("invalid drafts", &strict, sizes.map(|size| "{\"title\": 1}\n".repeat(size / 13)));
    measure::<Note>(
        "unclosed comment",
        &lenient,
        sizes.map(|size| format!("{{\"title\": \"\", /*{}", "a".repeat(size))),
    );
}
