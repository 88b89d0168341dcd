//! What the benchmarks share: the types, the replies, and a way to time rivals in one run.

use std::hint::black_box;
use std::time::{Duration, Instant};

use garde::Validate;
use llm_schema::LlmSchema;
use serde::{Deserialize, Serialize};

/// 一座城市的经济数据。
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, LlmSchema, Validate)]
pub struct CityData {
    #[llm(desc = "城市全称，如北京市、上海市", min_len = 1)]
    #[garde(length(chars, min = 1))]
    pub city: String,
    #[llm(desc = "GDP总量", unit = "亿元", ge = 0, le = 1_000_000)]
    #[garde(range(min = 0.0, max = 1e6))]
    pub gdp: f64,
    #[llm(desc = "常住人口", unit = "万人", ge = 100, le = 5000)]
    #[garde(range(min = 100, max = 5000))]
    pub population: u32,
    #[llm(desc = "商品房均价", unit = "万元/平米", ge = 0.5, le = 20)]
    #[garde(range(min = 0.5, max = 20.0))]
    pub avg_house_price: f64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, LlmSchema, Validate)]
pub struct Ranking {
    #[llm(min_len = 1)]
    #[garde(length(min = 1), dive)]
    pub results: Vec<CityData>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, LlmSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct Note {
    pub title: String,
    pub text: String,
    pub tags: Vec<String>,
    pub score: Option<f64>,
    pub count: Option<i64>,
    pub done: Option<bool>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, LlmSchema, Validate)]
#[serde(tag = "type", rename_all = "snake_case")]
#[garde(allow_unvalidated)]
pub enum Step {
    Search {
        query: String,
        #[llm(ge = 1, le = 50)]
        #[garde(range(min = 1, max = 50))]
        limit: u32,
    },
    WriteFile {
        path: String,
        content: String,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, LlmSchema, Validate)]
pub struct Plan {
    #[garde(dive)]
    pub steps: Vec<Step>,
}

pub fn plan(count: u32) -> Plan {
    let step = |index| match index % 2 {
        0 => Step::Search { query: format!("{}的房价", city(index).city), limit: 1 + index % 50 },
        _ => {
            Step::WriteFile { path: format!("notes/{index}.txt"), content: "已经核对过数据。".into() }
        }
    };
    Plan { steps: (0..count).map(step).collect() }
}

pub fn city(index: u32) -> CityData {
    CityData {
        city: ["北京市", "上海市", "乌鲁木齐市", "深圳市", "哈尔滨市"][index as usize % 5].to_owned(),
        gdp: f64::from(437_607 - index % 400 * 1009) / 10.0,
        population: 2189 - index * 37 % 2000,
        avg_house_price: f64::from(650 - index * 13 % 590) / 100.0,
    }
}

pub fn ranking(count: u32) -> Ranking {
    Ranking { results: (0..count).map(city).collect() }
}

/// A note whose text is about this long, with an escape every 50 bytes or so.
pub fn note(bytes: usize) -> Note {
    let lines = [
        "第三季度的营收同比增长了百分之十二，主要来自海外市场。\n",
        "The report calls it \"a steady quarter\", and lists three risks to watch.\n",
        "\t日志在 C:\\data\\logs 下，按日期分文件保存，保留三十天。\n",
        "下一步：与财务团队核对数据，并在周五之前提交 final review 的结论。\n",
    ];
    let mut text = String::new();
    for line in lines.iter().cycle() {
        if text.len() >= bytes {
            break;
        }
        text.push_str(line);
    }
    Note {
        title: "季度总结".into(),
        text,
        tags: vec!["财务".into(), "Q3".into()],
        score: Some(4.5),
        count: Some(12),
        done: None,
    }
}

/// The median seconds a call of each rival. They take turns, so that noise falls on all alike.
pub fn race<const N: usize>(mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    const ROUNDS: usize = 101;
    let calls = rivals.each_mut().map(|rival| {
        let start = Instant::now();
        std::iter::repeat_with(rival).take_while(|()| start.elapsed() < Duration::from_millis(2)).count() + 1
    });
    let mut times = [[0.0; ROUNDS]; N];
    for round in 0..ROUNDS {
        for ((rival, calls), times) in rivals.iter_mut().zip(calls).zip(&mut times) {
            let start = Instant::now();
            (0..calls).for_each(|_| rival());
            times[round] = start.elapsed().as_secs_f64() / calls as f64;
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
}

/// The least seconds of a few calls.
pub fn best_of<T>(calls: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..calls).map(once).fold(f64::INFINITY, f64::min)
}
