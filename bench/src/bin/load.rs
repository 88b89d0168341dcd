//! The `Asker` under load, against a loopback server with 200 ms of latency and a real Redis that
//! is stopped halfway through the first phase at each rate. It needs `redis-server`.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use axum::http::StatusCode;
use llm_schema::LlmSchema;
use llm_schema::ask::{Asker, OpenAi, RedisCache};
use llm_schema_bench::{CityData, city};
use peak_alloc::PeakAlloc;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const SECONDS: u32 = 30;
/// Each phase's name and its share of bad replies; none for a server that only says 429.
const PHASES: [(&str, Option<f64>); 3] = [("17% bad", Some(0.17)), ("100% bad", Some(1.0)), ("429s", None)];

#[derive(Default)]
struct Server {
    phase: AtomicUsize,
    calls: AtomicU64,
}

async fn serve(server: Arc<Server>) -> String {
    let handler = async move |_: String| {
        server.calls.fetch_add(1, Relaxed);
        sleep(Duration::from_millis(200)).await;
        let Some(bad_share) = PHASES[server.phase.load(Relaxed)].1 else {
            return (StatusCode::TOO_MANY_REQUESTS, json!({"error": {"message": "slow down"}}).to_string());
        };
        let population = if fastrand::f64() < bad_share { 21_890_000 } else { 2189 };
        let content = serde_json::to_string(&CityData { population, ..city(0) }).unwrap();
        (
            StatusCode::OK,
            json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}).to_string(),
        )
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, axum::Router::new().route("/chat/completions", axum::routing::post(handler)))
            .into_future(),
    );
    url
}

async fn run(rate: u32) {
    let port = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap().port().to_string();
    let arguments = ["--bind", "127.0.0.1", "--save", "", "--port", &port];
    let mut redis = Command::new("redis-server")
        .args(arguments)
        .stdout(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    sleep(Duration::from_secs(1)).await;
    let server = Arc::new(Server::default());
    let model = OpenAi::new(&serve(server.clone()).await, "scripted", "").unwrap();
    let cache = RedisCache::new(&format!("redis://127.0.0.1:{port}")).unwrap();
    let asker = Asker::builder(model).cache(cache).concurrency(768, 1024).build();

    for (phase, (name, _)) in PHASES.into_iter().enumerate() {
        server.phase.store(phase, Relaxed);
        let (before, start, total) = (asker.stats(), Instant::now(), rate * SECONDS);
        let (mut tasks, mut valid, mut peaks) = (JoinSet::new(), 0, Vec::new());
        ALLOCATOR.reset_peak_usage();
        for index in 0..total {
            sleep_until(start + Duration::from_secs(1) * index / rate).await;
            // One question in ten is one of a few popular ones.
            let question = asker
                .ask::<CityData>(format!("{phase} {}", if index % 10 == 0 { index % 100 } else { index }));
            tasks.spawn(async {
                question.await.map(|answer| answer.value.check_constraints().unwrap()).is_ok()
            });
            while let Some(is_valid) = tasks.try_join_next() {
                valid += u32::from(is_valid.unwrap());
            }
            if (index + 1) % (total / 3) == 0 {
                peaks.push(format!("{:.0}", ALLOCATOR.peak_usage_as_mb()));
                ALLOCATOR.reset_peak_usage();
            }
            if (phase, index) == (0, total / 2) {
                redis.start_kill().unwrap();
            }
        }
        let offered = f64::from(total) / start.elapsed().as_secs_f64();
        valid += tasks.join_all().await.into_iter().map(u32::from).sum::<u32>();
        let after = asker.stats();
        let errors = after
            .errors
            .iter()
            .map(|(kind, count)| (kind, count - before.errors.get(kind).unwrap_or(&0)))
            .filter(|(_, count)| *count > 0);
        let errors: Vec<_> = errors.collect();
        assert_eq!(
            (u64::from(valid) + errors.iter().map(|(_, count)| count).sum::<u64>(), after.in_flight),
            (total.into(), 0)
        );
        let calls = server.calls.swap(0, Relaxed) as f64 / f64::from(total);
        let errors: Vec<_> = errors.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        println!(
            "| {offered:.0} | {name} | {valid} | {} | {} | {calls:.2} | {} |",
            errors.join(", "),
            after.cache_hits - before.cache_hits,
            peaks.join(", ")
        );
    }
}

#[tokio::main]
async fn main() {
    println!(
        "| questions a second | server | valid | errors | cache hits | calls a question | peak heap in each 10 s, MB |\n|--:|---|--:|---|--:|--:|---|"
    );
    for rate in [200, 2000] {
        run(rate).await;
    }
}
