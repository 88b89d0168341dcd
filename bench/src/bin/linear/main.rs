//! How time grows with the size of inputs that are made to be slow. Name `replies`, `keys` or
//! `schemas` to run only those.

mod keys;
mod replies;
mod schemas;

use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const PARTS: [(&str, fn()); 3] = [("replies", replies::run), ("keys", keys::run), ("schemas", schemas::run)];

fn main() {
    let wanted = std::env::args().nth(1);
    if let Some(other) = wanted.as_ref().filter(|wanted| PARTS.iter().all(|(name, _)| name != wanted)) {
        eprintln!("expected `replies`, `keys` or `schemas`, found {other:?}");
        std::process::exit(2);
    }
    for (_, run) in PARTS.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name)) {
        run();
        println!();
    }
}
