//! Defaults, a case-insensitive choice, a date range, and a business rule across fields.

use jiff::civil::Date;
use llm_schema::{LlmSchema, Options};

/// 发送一封邮件。紧急邮件必须抄送至少一人。
#[derive(Debug, LlmSchema)]
#[llm(check = urgent_mail_has_a_copy)]
struct EmailAction {
    #[llm(desc = "收件人", format = "email", max_len = 254)]
    to_email: String,
    #[llm(desc = "主题", default = "无主题")]
    subject: String,
    #[llm(desc = "正文", trim, min_len = 10)]
    body: String,
    #[llm(desc = "抄送", default, unique, each(format = "email"))]
    cc: Vec<String>,
    #[llm(desc = "优先级", lowercase, one_of = ["low", "normal", "high", "urgent"], default = "normal")]
    priority: String,
    #[llm(desc = "定时发送的日期", ge = "2026-01-01", le = "2030-12-31")]
    send_on: Option<Date>,
}

fn urgent_mail_has_a_copy(mail: &EmailAction) -> Result<(), &'static str> {
    if mail.priority == "urgent" && mail.cc.is_empty() {
        return Err("紧急邮件必须在cc中抄送至少一人");
    }
    Ok(())
}

const REPLIES: [&str; 3] = [
    r#"{"to_email": "team@example.com", "body": "  本周五下午三点召开项目评审会。 ", "priority": "HIGH", "send_on": "2027-03-05"}"#,
    r#"{"to_email": "团队", "body": "开会", "priority": "asap", "send_on": "2019-03-05"}"#,
    r#"{"to_email": "team@example.com", "body": "生产环境数据库无法连接，请立即处理。", "priority": "Urgent"}"#,
];

fn main() {
    println!("== Instruction\n{}", EmailAction::format_instructions());
    for reply in REPLIES {
        println!("\n== Reply\n{reply}");
        match EmailAction::parse_with(reply, &Options::strict()) {
            Ok(parsed) => {
                println!("== Value\n{:#?}", parsed.value);
                parsed.notes.iter().for_each(|note| println!("note: {note}"));
            }
            Err(error) => println!("== Feedback\n{}", error.feedback()),
        }
    }
}
