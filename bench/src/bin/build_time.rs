//! A clean debug build of a crate with 50 derived structs, beside the same on serde, schemars and garde.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use llm_schema_bench::best_of;

const ROUNDS: usize = 5;

const OURS: &str = r#"
/// 第NUMBER种记录。
#[derive(Debug, llm_schema::LlmSchema)]
struct RecordNUMBER {
    #[llm(desc = "名称", min_len = 1, max_len = 50)] name: String,
    #[llm(desc = "编号", regex = "^[A-Z]{2}[0-9]+$")] code: String,
    #[llm(desc = "金额", ge = 0, le = 1000000)] amount: f64,
    #[llm(desc = "数量", ge = 1, le = 5000)] count: u32,
    #[llm(desc = "标签", max_len = 10)] tags: Vec<String>,
    #[llm(desc = "备注")] note: Option<String>,
}
fn useNUMBER(reply: &str) {
    use llm_schema::LlmSchema;
    println!("{} {:?}", RecordNUMBER::format_instructions(), RecordNUMBER::parse(reply));
}
"#;

const THEIRS: &str = r#"
/// 第NUMBER种记录。
#[derive(Debug, serde::Deserialize, schemars::JsonSchema, garde::Validate)]
struct RecordNUMBER {
    #[doc = "名称"] #[garde(length(min = 1, max = 50))] name: String,
    #[doc = "编号"] #[garde(pattern("^[A-Z]{2}[0-9]+$"))] code: String,
    #[doc = "金额"] #[garde(range(min = 0.0, max = 1e6))] amount: f64,
    #[doc = "数量"] #[garde(range(min = 1, max = 5000))] count: u32,
    #[doc = "标签"] #[garde(length(max = 10))] tags: Vec<String>,
    #[doc = "备注"] #[garde(skip)] note: Option<String>,
}
fn useNUMBER(reply: &str) {
    use garde::Validate;
    let value = serde_json::from_str::<RecordNUMBER>(reply).map(|value| (value.validate(), value));
    println!("{} {value:?}", schemars::schema_for!(RecordNUMBER).as_value());
}
"#;

const PEERS: &str = r#"serde = { version = "1", features = ["derive"] }
serde_json = "1"
schemars = "1"
garde = { version = "0.23", features = ["derive", "regex"] }"#;

fn cargo(folder: &Path, arguments: &[&str]) {
    let mut command = Command::new("cargo");
    command
        .args(arguments)
        .arg("--quiet")
        .current_dir(folder)
        .env_remove("CARGO_TARGET_DIR")
        .env("CARGO_INCREMENTAL", "0");
    assert!(command.status().unwrap().success());
}

fn write_crate(name: &str, dependencies: &str, template: &str) -> PathBuf {
    let folder = env::temp_dir().join(format!("llm-schema-build-time-{}-{name}", std::process::id()));
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(
        folder.join("Cargo.toml"),
        format!("[package]\nname = \"user\"\nedition = \"2024\"\n[dependencies]\n{dependencies}\n"),
    )
    .unwrap();
    let each = |template: &str| {
        (0..50).map(|number| template.replace("NUMBER", &number.to_string())).collect::<String>()
    };
    fs::write(
        folder.join("src/main.rs"),
        format!("#![allow(dead_code)]{}fn main() {{ {} }}", each(template), each("useNUMBER(\"\");")),
    )
    .unwrap();
    cargo(&folder, &["fetch"]);
    folder
}

/// The rivals take turns, so that a busy spell on the machine slows both.
fn fastest_builds(folders: &[PathBuf; 2], clean: &[&str]) -> [f64; 2] {
    let mut fastest = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (folder, fastest) in folders.iter().zip(&mut fastest) {
            cargo(folder, clean);
            *fastest = fastest.min(best_of(1, || cargo(folder, &["build"])));
        }
    }
    fastest
}

fn main() {
    let library =
        format!("llm-schema = {{ path = {:?} }}", concat!(env!("CARGO_MANIFEST_DIR"), "/../llm-schema"));
    let folders = [write_crate("ours", &library, OURS), write_crate("theirs", PEERS, THEIRS)];
    println!("| debug build | llm-schema, s | serde + schemars + garde | ratio |\n|---|--:|--:|--:|");
    for (name, clean) in
        [("clean", &["clean"][..]), ("the 50 structs alone", &["clean", "--package", "user"])]
    {
        let [ours, theirs] = fastest_builds(&folders, clean);
        println!("| {name} | {ours:.1} | {theirs:.1} | {:.2} |", ours / theirs);
    }
    for folder in folders {
        fs::remove_dir_all(folder).unwrap();
    }
}
