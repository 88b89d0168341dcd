//! Schemas built at run time.

use llm_schema::{Field, Language, LlmSchema, Options, Schema, SchemaBuilder, Style};
use llm_schema_tests::types::{CityData, EmailAction, Priority};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{property, summary, tricky_text};

fn text(name: &str) -> Field {
    Field::new(name, String::llm_schema())
}

fn email_action() -> Schema {
    Schema::object("EmailAction")
        .desc("发送一封邮件。")
        .field(text("to_email").desc("收件人").email().max_len(254))
        .field(text("subject").desc("主题").default("无主题"))
        .field(text("body").desc("正文").min_len(10).trim())
        .field(
            Field::new("cc", &String::llm_schema().list()).desc("抄送").default(json!([])).each(Field::email),
        )
        .field(Field::new("priority", Priority::llm_schema()).desc("优先级").default("normal"))
        .build()
        .unwrap()
}

#[test]
fn a_built_schema_renders_as_the_derived_one() {
    let (built, derived) = (email_action(), EmailAction::llm_schema());
    for style in [Style::Full, Style::Brief, Style::Core] {
        assert_eq!(
            built.instructions(style, Language::English),
            derived.instructions(style, Language::English)
        );
    }
    assert_eq!(built.format_instructions(), derived.format_instructions());
    assert_eq!(built.json_schema(), derived.json_schema());
}

#[test]
fn a_built_schema_reads_as_the_derived_one() {
    let built = email_action();
    let key = prop::sample::select(vec![
        "\"to_email\"",
        "\"subject\"",
        "\"body\"",
        "cc",
        "\"Priority\"",
        "\"priority\"",
        "\"why\"",
    ]);
    let value = prop::sample::select(vec![
        "\"a@b.cn\"",
        "\" 本周五下午三点开项目评审会 \"",
        "null",
        "5",
        "[\"a@b.cn\", \"x\"]",
        "[]",
        "\"HIGH\"",
        "'low'",
        "{",
    ]);
    let members = prop::collection::vec((key, value), 0..4);
    property(2000, (members, any::<[bool; 2]>()), |(members, [is_whole, is_lenient])| {
        let mut members: Vec<_> = members.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        members.extend(
            is_whole.then(|| r#""to_email": "a@b.cn", "body": "本周五下午三点开项目评审会""#.to_owned()),
        );
        let (reply, options) = (
            format!("{{{}}}", members.join(", ")),
            if is_lenient { Options::lenient() } else { Options::strict() },
        );
        let typed = EmailAction::parse_with(&reply, &options)
            .map(|parsed| (serde_json::to_value(parsed.value).unwrap(), parsed.notes));
        prop_assert_eq!(built.parse_with(&reply, &options).map(|parsed| (parsed.value, parsed.notes)), typed);
        Ok(())
    });
}

fn mistakes(fields: impl IntoIterator<Item = Field>) -> Vec<String> {
    let error = fields.into_iter().fold(Schema::object("Wrong"), SchemaBuilder::field).build().unwrap_err();
    error.problems().map(|(place, message)| format!("{place}: {message}")).collect()
}

#[test]
fn contradictions_are_errors() {
    let small = |name| Field::new(name, Option::<u8>::llm_schema());
    let structural = mistakes([
        small("empty").gt(1).lt(2),
        small("large").le(5000),
        small("kind").min_len(1),
        small("step").multiple_of(0),
        small("twice").ge(1).gt(2),
        small("nan").ge(f64::NAN),
        Field::new("date", jiff::civil::Date::llm_schema()).ge("昨天"),
        text("lengths").min_len(3).max_len(2),
        text("regex").regex("("),
        text("choice").lowercase().one_of(["A"]),
        text("other").alias("regex"),
        Field::new("items", &u8::llm_schema().map()).each(|item| item.email().default(1)),
    ]);
    let presets = mistakes([small("default").le(5).default(6), text("example").example(1)]);
    insta::assert_snapshot!([structural, presets].concat().join("\n"));
}

#[test]
fn a_derived_part_is_defined_once_and_can_be_had_typed() {
    let fields = ["北京_data", "上海_data"].map(|name| Field::new(name, CityData::llm_schema()));
    let schema = fields.into_iter().fold(Schema::object("Two"), SchemaBuilder::field).build().unwrap();
    assert_eq!(schema.format_instructions().matches("GDP总量").count(), 1);
    let city = json!({"city": "北京市", "gdp": 43760.7, "population": 2189, "avg_house_price": 6.5});
    let value = schema.parse(&json!({"北京_data": city, "上海_data": city}).to_string()).unwrap();
    assert_eq!(CityData::parse_value(&value["北京_data"]).unwrap().population, 2189);
    assert_eq!(summary(&CityData::parse_value(&value["广州_data"]).unwrap_err()), "type");
}

#[test]
fn pick_keeps_order_constraints_and_field_checks() {
    #[derive(LlmSchema)]
    struct Host {
        #[llm(from_str)]
        address: std::net::IpAddr,
        name: String,
        #[serde(flatten)]
        city: CityData,
    }
    let picked = Host::llm_schema().pick(["gdp", "address"]).unwrap();
    assert_eq!(
        summary(&picked.parse(r#"{"address": "x", "gdp": -1, "name": ""}"#).unwrap_err()),
        "format address, range gdp, unknown_field name"
    );
    assert!(picked.format_instructions().find("\"address\"") < picked.format_instructions().find("\"gdp\""));
    assert!(Host::llm_schema().pick(["gpd"]).unwrap_err().to_string().starts_with("gpd: no such field"));
    assert!(u8::llm_schema().pick(["gdp"]).is_err());
}

#[test]
fn checks_can_be_given_at_run_time() {
    let forbidden = "上海".to_owned();
    let city = String::llm_schema()
        .with_check(move |city| if *city == forbidden { Err(format!("不能是{forbidden}")) } else { Ok(()) });
    let schema =
        Schema::object("Trip").field(Field::new("stops", &city.list())).field(text("note")).build().unwrap();
    let schema = schema.with_check(|trip| if trip["stops"] == json!([]) { Err("至少一站") } else { Ok(()) });
    let error = schema.parse(r#"{"stops": ["北京", "上海"], "note": "上海"}"#).unwrap_err();
    assert_eq!(summary(&error), "custom stops[1]");
    assert!(error.feedback().contains("不能是上海"));
    assert_eq!(summary(&schema.parse(r#"{"stops": [], "note": ""}"#).unwrap_err()), "custom");
}

#[test]
fn a_users_words_stay_text_in_the_instruction() {
    property(300, (tricky_text(), tricky_text()), |(name, words)| {
        let part = Schema::object(format!("名{words}"))
            .desc(&words)
            .field(Field::new("n", u8::llm_schema()).unit(&words))
            .build()
            .unwrap();
        let fields = [
            text(&name).desc(&words).one_of([&words]).default(words.as_str()),
            Field::new("-a", &part),
            Field::new("-b", &part),
        ];
        let schema = fields
            .into_iter()
            .fold(Schema::object("Outer").desc(format!("说明{words}")), SchemaBuilder::field)
            .build()
            .unwrap();
        let instruction = schema.format_instructions();
        prop_assert_eq!(instruction.lines().count(), 16, "{}", instruction);
        prop_assert!(schema.parse_lenient(instruction).is_err());
        let value = json!({&name: words, "-a": {"n": 1}, "-b": {"n": 2}});
        prop_assert_eq!(schema.parse(&value.to_string()), Ok(value));
        Ok(())
    });
}

#[test]
fn a_dropped_schema_keeps_nothing_alive() {
    let witness = std::sync::Arc::new(());
    let held = witness.clone();
    let part = u8::llm_schema()
        .with_check(move |_| if std::sync::Arc::strong_count(&held) > 0 { Ok(()) } else { Err("") });
    let schema = Schema::object("PerRequest").field(Field::new("n", &part)).build().unwrap().list();
    assert!(
        schema
            .parse_with(r#"{"value": [{"n": 1}]}"#, &Options::strict().dialect(llm_schema::Dialect::OpenAi))
            .is_ok()
    );
    drop((part, schema));
    assert_eq!(std::sync::Arc::strong_count(&witness), 1);
}

#[test]
fn a_field_cannot_contradict_its_newtype() {
    #[derive(LlmSchema)]
    struct Yi(#[llm(unit = "亿元", le = 5)] f64);

    let field = |name| Field::new(name, Yi::llm_schema());
    assert_eq!(
        mistakes([field("unit").unit("万元"), field("range").ge(10), field("fine").unit("亿元").ge(1)]).len(),
        2
    );
}
