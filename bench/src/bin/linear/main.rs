//! How time grows with the size of inputs that are made to be slow. Name `replies` or `schemas` to run
//! only those.

mod replies;
mod schemas;

use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("replies") => replies::run(),
        Some("schemas") => schemas::run(),
        Some(other) => {
            eprintln!("expected `replies` or `schemas`, found {other:?}");
            std::process::exit(2);
        }
        None => {
            replies::run();
            println!();
            schemas::run();
        }
    }
}
