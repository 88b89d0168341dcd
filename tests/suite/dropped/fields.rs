//! Unknown keys that may hold a field's value.

use llm_schema::{Field, LlmSchema, Options, Schema};

use super::{Lease, deposit};
use crate::support::{read, summary};

#[test]
fn a_key_that_may_hold_an_absent_field_is_refused() {
    for member in [
        r#""deposit_amount": 5"#,
        r#""securityDeposits": 5"#,
        r#""depositamount": 5"#,
        r#""depositing": 5"#,
        r#""押金金额": 5"#,
        r#""deposit</arg_key>": 5"#,
        r#""info": {"Deposit": 5}"#,
        r#""info": "{\"deposit\": 5}""#,
        r#""payments": [{"deposit": 5}]"#,
        r#""street": "长安街""#,
    ] {
        assert!(deposit(member).is_err_and(|issues| issues.starts_with("unknown_field")), "{member}");
    }
    assert_eq!(deposit(r#""deposit": 5, "deposit_note": "已付", "old": {"deposit": 4}"#), Ok(Some(5)));
    assert_eq!(deposit(r#""deposit_note": null, "info": {"age": 3}"#), Ok(None));
}

#[test]
fn an_absent_field_under_a_common_synonym_is_refused() {
    #[derive(Debug, LlmSchema)]
    struct Book {
        title: String,
        author: Option<String>,
        #[llm(desc = "定价")]
        price: Option<u32>,
    }
    let book =
        |members: &str| read::<Book>(&format!(r#"{{"title": "三体", {members}}}"#), &Options::lenient());
    for (key, value) in [
        ("writer", r#""刘慈欣""#),
        ("作者", r#""刘慈欣""#),
        ("authored_by", r#""刘慈欣""#),
        ("people", r#"[{"role": "author", "name": "刘慈欣"}]"#),
        ("售价", "23"),
        ("Cost", "23"),
    ] {
        assert_eq!(
            summary(&book(&format!(r#""{key}": {value}"#)).unwrap_err()),
            format!("unknown_field {key}")
        );
    }
    let note = r#""missing": [{"field": "author", "reason": "not in the text"}]"#;
    for members in [note, r#""writer": null"#, r#""出版社": "甲""#, r#""price": 23, "cost": 9"#] {
        assert!(book(members).is_ok(), "{members}");
    }
}

#[test]
fn a_field_at_the_wrong_level_is_not_lost() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Place {
        city: String,
        postcode: Option<String>,
        id: Option<u8>,
    }
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Customer {
        home: Place,
        #[serde(default)]
        shops: Vec<Place>,
        mobile: Option<String>,
        work: Place,
        url: Option<String>,
    }
    const WORK: &str = r#"{"city": "York", "postcode": "YO1"}"#;
    let issues = |inner: &str, outer: &str| {
        let reply = format!(r#"{{"home": {{"city": "Leeds"{inner}}}, "work": {WORK}{outer}}}"#);
        read::<Customer>(&reply, &Options::lenient()).err().map(|error| summary(&error))
    };
    for key in ["postcode", "home_postcode", "home.postcode"] {
        let outer = format!(r#", "{key}": "LS1""#);
        assert!(issues("", &outer).is_some_and(|issues| issues.starts_with("unknown_field")), "{key}");
        assert_eq!(issues(r#", "postcode": "LS1""#, &outer), None, "{key}");
    }
    assert_eq!(issues(r#", "mobile": "0770""#, "").as_deref(), Some("missing mobile"));
    assert_eq!(issues(r#", "mobile": "0770""#, r#", "mobile": "0771""#), None);
    assert_eq!(issues(r#", "mobile": null"#, r#", "postcode": null"#), None);
    assert_eq!(issues(r#", "url": "a.cn""#, r#", "id": 1"#), None);
    assert_eq!(issues("", r#", "shops": [{"city": "York", "mobile": "0770"}]"#), None);
}

#[test]
fn a_field_at_the_wrong_level_is_not_lost_however_its_object_is_written() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Place {
        city: String,
        postcode: Option<String>,
    }
    #[derive(Debug, PartialEq, LlmSchema)]
    enum Named {
        Post(Place),
    }
    #[derive(Debug, PartialEq, LlmSchema)]
    #[serde(tag = "how", content = "to")]
    enum Beside {
        Post { city: String, postcode: Option<String> },
    }
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Order<T> {
        buyer: String,
        home: Option<T>,
        mobile: Option<String>,
    }
    fn is_read<T: LlmSchema + std::fmt::Debug>(home: &str) -> bool {
        Order::<T>::parse_lenient(&format!(r#"{{"buyer": "甲", "home": {home}}}"#)).is_ok()
    }
    for (is_read, form) in [
        (is_read::<Place> as fn(&str) -> bool, r#"[{"city": "Leeds"…}]"#),
        (is_read::<Place>, r#""{'city': 'Leeds'…}""#),
        (is_read::<Named>, r#"{"Post": {"city": "Leeds"…}}"#),
        (is_read::<Beside>, r#"{"how": "Post", "to": {"city": "Leeds"…}}"#),
    ] {
        let with = |inner: &str, outer: &str| is_read(&(form.replace('…', inner) + outer));
        let (postcode, mobile) = (", 'postcode': 'LS1'", ", 'mobile': '0770'");
        assert!(!with("", postcode) && !with(", 'postcode': null", postcode), "{form}");
        assert!(!with(mobile, ""), "{form}");
        assert!(with(postcode, postcode) && with(mobile, mobile), "{form}");
    }
    assert!(!is_read::<Beside>(r#"{"how": "Post", "to": {"city": "Leeds"}, "postcode": "LS1"}"#));
    assert!(!is_read::<Place>(r#"null, "city": "Leeds""#) && is_read::<Place>(r#"null, "city": null"#));
}

#[test]
fn a_poorer_variant_never_wins_by_dropping_the_object_of_another() {
    #[derive(Debug, PartialEq, LlmSchema)]
    #[serde(untagged)]
    enum Party {
        Full { name: String, lease: Lease, mobile: Option<String> },
        Short { name: String },
    }
    let party = |rest| read::<Party>(&format!(r#"{{"name": "甲", {rest}}}"#), &Options::lenient());
    assert!(party(r#""lease": {"name": "乙"}, "deposit": 5"#).is_err());
    assert!(party(r#""lease": {"name": "乙", "mobile": "138"}"#).is_err());
    assert!(party(r#""lease": {"name": "乙", "deposit": "很多"}"#).is_err());
    assert!(matches!(party(r#""lease": {"name": "乙"}, "age": 5"#), Ok(Party::Full { .. })));
    assert!(matches!(party(r#""pets": ["猫"]"#), Ok(Party::Short { .. })));
}

#[test]
fn a_wide_object_treats_its_keys_as_a_narrow_one_does() {
    let optional = u8::llm_schema().optional();
    let fields = (0..200).map(|index| Field::new(format!("field{index}x"), &optional));
    let schema = fields.fold(Schema::object("Wide"), |builder, field| builder.field(field)).build().unwrap();
    let others: String = (0..100).map(|index| format!("\"unrelated{index}\": 1, ")).collect();
    let parse = |member: &str| {
        let parsed = schema.parse_lenient(&format!("{{{others}\"FIELD150X\": 3, {member}}}"));
        parsed.map(|parsed| parsed.value["field150x"].clone()).map_err(|error| summary(&error))
    };
    assert_eq!(parse("\"field7x\": 1"), Ok(3.into()));
    assert_eq!(parse("\"feild7x\": 1"), Err("unknown_field feild7x".into()));
    assert_eq!(parse("\"my_field7x_value\": 1"), Err("unknown_field my_field7x_value".into()));
}

#[test]
fn a_figure_under_another_key_is_not_lost_to_a_null_or_to_nesting() {
    for members in [
        r#""deposit": null, "deposit_cny": 8"#,
        r#""more": {"deposit_cny": 8}"#,
        r#""pairs": [{"key": "deposit", "value": 8}]"#,
    ] {
        assert!(deposit(members).is_err(), "{members}");
    }
    assert_eq!(deposit(r#""deposit": null, "deposit_note": "合同没写""#), Ok(None));
}

#[test]
fn a_text_or_a_boolean_under_another_key_is_not_lost() {
    #[derive(Debug, PartialEq, LlmSchema)]
    struct Member {
        name: String,
        age: Option<u8>,
        email: Option<String>,
        married: Option<bool>,
    }
    let is_read = |members: &str| {
        read::<Member>(&format!(r#"{{"name": "甲", {members}}}"#), &Options::lenient()).is_ok()
    };
    for members in [
        r#""contact": {"email_address": "a@example.com"}"#,
        r#""contact": {"workEmail": "a@example.com"}"#,
        r#""status": {"is_married": true}"#,
        r#""email": null, "email_address": "a@example.com""#,
        r#""married": null, "is_married": false"#,
        r#""details": "city: Oslo, age: 31""#,
        r#""truncated": true"#,
    ] {
        assert!(!is_read(members), "{members}");
    }
    for members in [
        r#""email": null, "email_note": "the form leaves it blank""#,
        r#""email": null, "email_address": "N/A""#,
        r#""age": null, "age_group": "adult""#,
        r#""meta": {"email_found": false}"#,
        r#""page": 3"#,
        r#""email": null, "why_no_email": "she declined", "email_comments": "none""#,
        r#""email": null, "has_email": false, "email_status": "missing""#,
        r#""warnings": ["email: not found in text"]"#,
        r#""input_truncated": true"#,
        r#""age": null /* placeholder, not given */"#,
        r#""details": "city: Oslo, age: unknown""#,
        r#""truncated": false"#,
    ] {
        assert!(is_read(members), "{members}");
    }
}

#[test]
fn an_absent_field_is_known_with_its_words_in_any_order() {
    let takes = |field: &str, member: &str| {
        let own = Field::new(field, Option::<serde_json::Value>::llm_schema());
        let schema = Schema::object("Firm").field(Field::new("name", String::llm_schema())).field(own);
        schema.build().unwrap().parse_lenient(&format!(r#"{{"name": "甲", {member}}}"#)).is_ok()
    };
    for (field, lost, other) in [
        ("founded_year", r#""year_founded": 1990"#, r#""founder": "乙""#),
        ("origin_country", r#""country_of_origin": "中国""#, r#""country_code": "CN""#),
        ("date_of_birth", r#""birthDate": "1990-01-02""#, r#""birth_place": "上海""#),
        ("employee_count", r#""number_of_employees": 50"#, r#""employee_id": 7"#),
        ("due_date", r#""due_payment_date": "May 1""#, r#""issue_date": "2024-05-01""#),
        ("email", r#""contact": "a@b.co""#, r#""contact": "Bob""#),
        ("due_date", r#""payment_due": "2024-05-01""#, r#""amount_due": 2024"#),
    ] {
        assert!(!takes(field, lost) && takes(field, other), "{field}");
    }
}

#[test]
fn an_absent_field_is_known_as_a_label_beside_a_figure() {
    for member in [
        r#""fees": [{"type": "deposit", "amount": 6000}]"#,
        r#""费用": [{"项目": "押金", "金额": 6000}]"#,
        r#""terms": [["deposit", 6000]]"#,
        r#""备注": "月付，押金为6000元""#,
    ] {
        assert!(deposit(member).is_err(), "{member}");
    }
    for member in [r#""gaps": [{"field": "deposit", "confidence": 0.2}]"#, r#""备注": "押金未写，见第3页""#]
    {
        assert_eq!(deposit(member), Ok(None), "{member}");
    }
}

#[test]
fn line_items_with_their_own_unit_or_total_are_dropped() {
    #[derive(Debug, LlmSchema)]
    struct Invoice {
        vendor: String,
        #[llm(unit = "USD")]
        total: u32,
        paid: bool,
    }
    let total = |member: &str| {
        let read =
            Invoice::parse_lenient(&format!(r#"{{"vendor": "A", "total": 9, "paid": true, {member}}}"#));
        read.ok().map(|parsed| parsed.value).filter(|own| own.paid && own.vendor == "A").map(|own| own.total)
    };
    assert_eq!(total(r#""items": [{"name": "flour", "unit": "kg", "total": 4}]"#), Some(9));
    assert_eq!(total(r#""converted_from": "EUR""#), Some(9));
    assert_eq!(total(r#""items": [{"name": "flour", "currency": "EUR"}]"#), None);
    assert_eq!(total(r#""items": [{"vendor": "B", "total": 4}]"#), None);
}

#[test]
fn a_short_name_run_together_with_a_known_word_may_be_the_field_but_a_flag_is_no_number() {
    #[derive(Debug, LlmSchema)]
    struct Payer {
        name: String,
        age: Option<u8>,
        tax: Option<u32>,
    }
    let read = |member: &str| {
        Payer::parse_lenient(&format!(r#"{{"name": "甲", {member}}}"#)).map(|parsed| parsed.value)
    };
    for key in ["taxamount", "salestax", "currentage", "userage", "ageinyears", "AGEYRS"] {
        assert!(read(&format!(r#""{key}": 3"#)).is_err(), "{key}");
    }
    for member in [r#""mileage": 3"#, r#""percentage": 3"#, r#""syntax": 3"#, r#""tax_exempt": true"#] {
        let payer = read(member).unwrap();
        assert_eq!((&*payer.name, payer.age, payer.tax), ("甲", None, None), "{member}");
    }
}
