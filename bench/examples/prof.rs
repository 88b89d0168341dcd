use llm_schema::LlmSchema; use llm_schema_bench::*; use std::hint::black_box;
fn main(){ let m=std::env::args().nth(1).unwrap();
 let sp=|s:String| s.replace("\":", "\": ").replace(",\"", ", \"").replace("},{", "}, {");
 let r=sp(serde_json::to_string(&ranking(100)).unwrap()); let c=sp(serde_json::to_string(&city(0)).unwrap());
 let f=|s:&str| format!("```json\n{}\n```", s.replace('}',",}").replace(']',",]"));
 match &*m { "r"=> for _ in 0..60000 { black_box(Ranking::parse(black_box(&r)).unwrap()); },
 "lr"=> {let r=f(&r); for _ in 0..60000 { black_box(Ranking::parse_lenient(black_box(&r)).unwrap()); }},
 "lc"=> {let c=f(&c); for _ in 0..3000000 { black_box(CityData::parse_lenient(black_box(&c)).unwrap()); }},
 "c"=> for _ in 0..6000000 { black_box(CityData::parse(black_box(&c)).unwrap()); },
 _=> {let n=serde_json::to_string(&note(16000)).unwrap(); for _ in 0..150000 { black_box(Note::parse(black_box(&n)).unwrap()); }} } }
