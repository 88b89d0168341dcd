//! Streaming in chunks of four characters, beside one `parse` of the whole reply.

use std::hint::black_box;

use llm_schema::{LlmSchema, Options, Progress};
use llm_schema_bench::{Note, Ranking, best_of, note, ranking};

/// What the caller asks for after each change.
#[derive(Clone, Copy)]
enum Watch {
    Nothing,
    Partial,
    Violation,
}

/// Nanoseconds a byte, and how many times one parse that is.
fn cost<T: LlmSchema>(reply: &str, options: &Options, watch: Watch) -> (f64, f64) {
    let starts: Vec<_> = reply.char_indices().map(|(at, _)| at).step_by(4).chain([reply.len()]).collect();
    let mut stream = || {
        let mut stream = T::stream_with(options);
        for chunk in starts.windows(2) {
            match (stream.push(&reply[chunk[0]..chunk[1]]), watch) {
                (Progress::Unchanged, _) | (_, Watch::Nothing) => {}
                (_, Watch::Partial) => _ = black_box(stream.partial()),
                (_, Watch::Violation) => _ = black_box(stream.violation()),
            }
        }
        drop(black_box(stream.finish()));
    };
    let mut parse = || drop(black_box(T::parse_with(reply, options)));
    // They take turns, so that noise falls on both alike.
    let turns = (0..9).map(|_| (best_of(1, &mut stream), best_of(1, &mut parse)));
    let (streamed, parsed) =
        turns.fold((f64::INFINITY, f64::INFINITY), |best, turn| (best.0.min(turn.0), best.1.min(turn.1)));
    (streamed * 1e9 / reply.len() as f64, streamed / parsed)
}

fn measure<T: LlmSchema>(name: &str, options: &Options, replies: [String; 2]) {
    let costs = |watch| replies.each_ref().map(|reply| cost::<T>(reply, options, watch));
    let all = [Watch::Nothing, Watch::Partial, Watch::Violation].map(costs);
    let [(small, _), (large, _)] = all[0];
    let ratios = all.map(|[(_, small), (_, large)]| format!("{small:.0}, {large:.0}")).join(" | ");
    println!("| {name} | {small:.0} | {large:.0} | {:.2} | {ratios} |", large / small);
}

fn main() {
    println!(
        "| reply | 10 KB, ns a byte | 1 MB, ns a byte | 1 MB / 10 KB | stream / parse | with `partial()` after each change | with `violation()` |\n|---|--:|--:|--:|--:|--:|--:|"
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
    measure::<Note>("trailing blanks", &strict, sizes.map(|size| format!("{{}}{}", " ".repeat(size))));
    measure::<Note>(
        "unclosed comment",
        &lenient,
        sizes.map(|size| format!("{{\"title\": \"\", /*{}", "a".repeat(size))),
    );
}
