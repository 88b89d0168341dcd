//! A VAT invoice: nested lines, exact money, a total in 大写, tax ids, and figures that must add up.

use jiff::civil::Date;
use llm_schema::LlmSchema;
use rust_decimal::Decimal;

/// 一张增值税发票。各行的金额与税额相加应等于价税合计。
#[derive(Debug, LlmSchema)]
#[llm(check = totals_agree)]
struct Invoice {
    #[llm(desc = "发票号码", regex = "^([0-9]{8}|[0-9]{20})$")]
    number: String,
    #[llm(desc = "开票日期")]
    date: Date,
    #[llm(desc = "购买方")]
    buyer: Party,
    #[llm(desc = "销售方")]
    seller: Party,
    #[llm(desc = "货物或服务的明细", min_len = 1)]
    lines: Vec<Line>,
    #[llm(desc = "价税合计（大写）", unit = "元", decimal_places = 2)]
    total_in_words: Decimal,
    #[llm(desc = "价税合计（小写）", unit = "元", decimal_places = 2)]
    total: Decimal,
}

/// 交易的一方。
#[derive(Debug, LlmSchema)]
struct Party {
    #[llm(desc = "名称", trim, min_len = 1)]
    name: String,
    #[llm(desc = "纳税人识别号", trim, uppercase, format = "uscc")]
    tax_id: String,
}

#[derive(Debug, LlmSchema)]
struct Line {
    #[llm(desc = "项目名称", trim, min_len = 1)]
    name: String,
    #[llm(desc = "不含税金额", unit = "元", decimal_places = 2)]
    amount: Decimal,
    #[llm(desc = "税率", unit = "%", one_of = [0, 1, 3, 5, 6, 9, 13])]
    rate: u8,
    #[llm(desc = "税额", unit = "元", decimal_places = 2)]
    tax: Decimal,
}

fn totals_agree(invoice: &Invoice) -> Result<(), String> {
    let Invoice { total, total_in_words, .. } = *invoice;
    let mut figures = invoice.lines.iter().flat_map(|line| [line.amount, line.tax]);
    let sum = figures.try_fold(Decimal::ZERO, Decimal::checked_add).ok_or("各行的金额过大")?;
    if total_in_words != total {
        Err(format!("大写合计是{total_in_words}元，小写合计是{total}元，两者应相等"))
    } else if sum != total {
        Err(format!("各行的金额与税额相加是{sum}元，应等于价税合计{total}元"))
    } else {
        Ok(())
    }
}

/// The figures and the date are copied as the invoice prints them.
const REPLY: &str = r#"{
  "number": "24442000000012345678",
  "date": "2024年03月05日",
  "buyer": {"name": "示例贸易有限公司", "tax_id": "91350100M000100Y43"},
  "seller": {"name": "示例科技有限公司", "tax_id": "91440300MA0000001L"},
  "lines": [
    {"name": "服务器", "amount": "10,000.00", "rate": "13%", "tax": "1,300.00"},
    {"name": "安装服务", "amount": 660.85, "rate": 6, "tax": 39.65}
  ],
  "total_in_words": "壹万贰仟元伍角",
  "total": "¥12,000.50"
}"#;

fn main() {
    println!("== Instruction\n{}\n\n== Reply\n{REPLY}", Invoice::format_instructions());
    show(REPLY);
    for (right, wrong) in [("100Y43", "100Y48"), ("660.85", "606.85"), ("贰仟", "叁仟")] {
        println!("\n== The same with {wrong} for {right}");
        show(&REPLY.replace(right, wrong));
    }
}

fn show(reply: &str) {
    match Invoice::parse_lenient(reply) {
        Ok(parsed) => {
            println!("== Value\n{:#?}", parsed.value);
            parsed.notes.iter().for_each(|note| println!("note: {note}"));
        }
        Err(error) => println!("== Feedback\n{}", error.feedback()),
    }
}
