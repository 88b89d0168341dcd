//! Runs the examples, which `cargo test` builds beside this test.

use std::env;
use std::io::Write;
use std::process::{Command, Stdio};

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn run(example: &str, arguments: &[&str], input: &[u8]) -> Run {
    let path = env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples").join(example);
    let mut command = Command::new(path);
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), stdout, stderr }
}

const REPLY: &str =
    "{\n\"city\": \"深圳市\",\n\"gdp\": 34606.4,\n\"population\": 1779,\n\"avg_house_price\": 6.5\n}\n";

#[test]
fn city_data_shows_the_instruction_a_value_and_feedback() {
    let run = run("city_data", &[], b"");
    assert_eq!(run.code, Some(0));
    for part in ["\"gdp\": <数字>", "population: 1779", "应在100到5000之间"] {
        assert!(run.stdout.contains(part), "{}", run.stdout);
    }
}

#[test]
fn city_data_reads_a_reply_the_same_in_any_spacing() {
    let plain = run("city_data", &["-"], REPLY.as_bytes());
    assert!(plain.stdout.contains("gdp: 34606.4"));
    for variant in [format!("\u{feff}{REPLY}"), REPLY.replace('\n', "\r\n"), REPLY.replace(' ', "\t  ")] {
        assert_eq!(run("city_data", &["-"], variant.as_bytes()).stdout, plain.stdout);
        assert_eq!(run("city_data", &["--lenient", "-"], variant.as_bytes()).stdout, plain.stdout);
    }
}

#[test]
fn city_data_fails_with_the_errors_or_repairs_with_notes() {
    let reply = REPLY.replace("1779", "\"1779万\"");
    let strict = run("city_data", &["-"], reply.as_bytes());
    assert_eq!((strict.code, strict.stdout.as_str()), (Some(1), ""));
    assert!(strict.stderr.starts_with("error[type]: population"), "{}", strict.stderr);

    let lenient = run("city_data", &["--lenient", "-"], reply.as_bytes());
    assert!(
        lenient.stdout.contains("population: 1779") && lenient.stdout.contains("note[coercion]: population")
    );
}

#[test]
fn city_data_names_input_that_it_cannot_read() {
    assert!(run("city_data", &["no-such-file"], b"").stderr.contains("cannot read no-such-file"));
    assert!(run("city_data", &["-"], b"\xff\xfe{").stderr.contains("UTF-8"));
}

#[test]
fn email_action_shows_defaults_choices_dates_and_a_rule() {
    let stdout = run("email_action", &[], b"").stdout;
    for part in
        ["subject: \"无主题\"", "priority: \"high\"", "应在2026-01-01到2030-12-31之间", "紧急邮件必须在cc中"]
    {
        assert!(stdout.contains(part), "{stdout}");
    }
}

#[test]
fn dynamic_schema_asks_only_for_what_the_intent_needs() {
    let stdout = run("dynamic_schema", &[], b"").stdout;
    let [single, comparison, ranking] = stdout.split("== Intent").skip(1).collect::<Vec<_>>()[..] else {
        panic!("{stdout}")
    };
    assert!(single.contains("CityData { city: \"深圳市\""), "{single}");
    assert!(
        comparison.contains("\"北京_data\": <CityData>")
            && comparison.contains("43700")
            && !comparison.contains("人口")
    );
    assert!(
        ranking.contains("筛选条件：population超过2000万")
            && ranking.contains("results[1].population：超出范围")
    );
}
