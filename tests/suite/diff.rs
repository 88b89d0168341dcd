//! Changes between two schemas.

use llm_schema::{Impact, LlmSchema};

mod old {
    use llm_schema::LlmSchema;

    /// 订单
    #[derive(LlmSchema)]
    pub struct Order {
        #[llm(desc = "金额", unit = "元", ge = 0, le = 100)]
        amount: f64,
        #[llm(gt = 0)]
        count: u8,
        widened: u8,
        narrowed: f64,
        removed: bool,
        renamed: bool,
        now_required: Option<String>,
        #[llm(default = "a", max_len = 5)]
        label: String,
        steps: Vec<Step>,
        level: Level,
        parent: Option<Box<Order>>,
    }

    #[derive(LlmSchema)]
    #[serde(tag = "type")]
    enum Step {
        Pay {
            #[llm(multiple_of = 10)]
            cents: u32,
        },
        Ship,
    }

    #[derive(LlmSchema)]
    enum Level {
        Low,
        High,
    }
}

mod new {
    use llm_schema::LlmSchema;

    /// 一张订单
    #[derive(LlmSchema)]
    pub struct Purchase {
        #[llm(ge = 1)]
        count: Box<u8>,
        #[llm(desc = "总金额", unit = "万元", ge = 1, le = 200)]
        amount: f64,
        widened: Option<f64>,
        narrowed: i32,
        #[llm(alias = "renamed")]
        paid: bool,
        now_required: String,
        #[llm(default = "b", max_len = 9, regex = "^.$")]
        label: String,
        steps: Vec<Step>,
        level: Level,
        parent: Option<Box<Purchase>>,
        added: u8,
        note: Option<String>,
    }

    #[derive(LlmSchema)]
    #[serde(tag = "type")]
    enum Step {
        Refund,
        Pay {
            #[llm(multiple_of = 5)]
            cents: u32,
        },
    }

    #[derive(LlmSchema)]
    enum Level {
        Low,
        Urgent,
    }
}

#[test]
fn changes_are_listed_by_path_and_impact() {
    let changes = old::Order::llm_schema().diff(new::Purchase::llm_schema());
    insta::assert_snapshot!(changes.iter().map(|change| format!("{change}\n")).collect::<String>());
    assert!(changes.iter().any(|change| (change.path(), change.impact()) == ("amount", Impact::Breaking)));
    assert!(changes.iter().all(|change| change.path() != "count"));
}

#[test]
fn the_rust_form_of_a_type_is_no_change() {
    #[derive(LlmSchema)]
    struct Flat {
        x: i8,
        y: Option<i8>,
    }

    #[derive(LlmSchema)]
    struct Layered {
        #[serde(flatten)]
        inner: Box<Flat>,
    }
    assert_eq!(Flat::llm_schema().diff(Layered::llm_schema()), []);
}
