//! What a question about cities asks for, and the schema of its answer.

use std::collections::BTreeMap;

use llm_schema::{Field, LlmSchema, Schema, SchemaError, field};

/// 一座城市的经济数据。
#[derive(Debug, LlmSchema)]
pub struct CityData {
    #[llm(desc = "城市全称", min_len = 1)]
    city: String,
    #[llm(desc = "GDP总量", unit = "亿元", ge = 0, le = 1_000_000)]
    gdp: f64,
    #[llm(desc = "常住人口", unit = "万人", ge = 100, le = 5000)]
    population: u32,
    #[llm(desc = "商品房均价", unit = "万元/平米", ge = 0.5, le = 20)]
    avg_house_price: f64,
}

/// 用户问题的意图。
#[derive(Debug, LlmSchema)]
#[llm(check = names_its_cities)]
pub struct Intent {
    /// 查询类型
    query_type: QueryType,
    #[llm(desc = "问题提到的城市名", unique, max_len = 10, each(trim, min_len = 1, max_len = 20))]
    cities: Vec<String>,
    #[llm(desc = "问题需要的指标", unique, min_len = 1)]
    metrics: Vec<Metric>,
    #[llm(desc = "指标到筛选条件", default)]
    filters: BTreeMap<Metric, String>,
}

#[derive(Debug, PartialEq, LlmSchema)]
#[llm(rename_all = "snake_case")]
enum QueryType {
    /// 一座城市
    SingleCity,
    /// 几座城市
    MultiCity,
    /// 比较几座城市
    Comparison,
    /// 排名
    Ranking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, LlmSchema)]
#[llm(rename_all = "snake_case")]
enum Metric {
    Gdp,
    /// 人口
    Population,
    /// 房价
    AvgHousePrice,
}

impl Metric {
    /// Removing one of these fields from `CityData` stops this from compiling.
    fn key(self) -> &'static str {
        match self {
            Self::Gdp => field!(CityData, gdp),
            Self::Population => field!(CityData, population),
            Self::AvgHousePrice => field!(CityData, avg_house_price),
        }
    }
}

fn names_its_cities(intent: &Intent) -> Result<(), &'static str> {
    if intent.cities.is_empty() && intent.query_type != QueryType::Ranking {
        return Err("cities不能为空，除非query_type是ranking");
    }
    Ok(())
}

impl Intent {
    /// One city's data, with only the metrics that were asked for.
    pub fn row_schema(&self) -> Result<Schema, SchemaError> {
        let keys = self.metrics.iter().map(|metric| metric.key());
        CityData::llm_schema().pick([field!(CityData, city)].into_iter().chain(keys))
    }

    /// Each city, and the key of its data.
    pub fn city_keys(&self) -> impl Iterator<Item = (&String, String)> {
        self.cities.iter().map(|city| (city, format!("{city}_data")))
    }

    /// A row for each city, or a list of them for a ranking.
    pub fn answer_schema(&self, row: &Schema) -> Result<Schema, SchemaError> {
        let filters: String = self
            .filters
            .iter()
            .map(|(metric, condition)| format!("筛选条件：{}{condition}。", metric.key()))
            .collect();
        let answer = Schema::object("Answer");
        if self.query_type == QueryType::Ranking {
            let among = if self.cities.is_empty() {
                String::new()
            } else {
                format!("，限于{}", self.cities.join("、"))
            };
            let results = Field::new("results", &row.list()).desc(format!("按名次排列的城市{among}"));
            return answer.desc(format!("城市排名。{filters}")).field(results).build();
        }
        // A city that a filter rules out has no data.
        let row = if filters.is_empty() { row.clone() } else { row.optional() };
        let fields = self.city_keys().map(|(city, key)| Field::new(key, &row).desc(format!("{city}的数据")));
        fields
            .fold(
                answer.desc(format!("每座城市一个字段，字段名是城市名加_data。{filters}")),
                |answer, field| answer.field(field),
            )
            .build()
    }
}
