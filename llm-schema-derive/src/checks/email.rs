// The library compiles this file too, through `__define_is_email!`, so it uses nothing of this crate.

/// A bare address whose domain has a dot.
pub(crate) fn is_email(text: &str) -> bool {
    use email_address::{EmailAddress, Options};

    let options = Options::default().without_display_text().without_domain_literal().with_required_tld();
    // The standard allows these, but in a reply they mean a list, a name or a sentence's end.
    let is_foreign = |c: char| c.is_whitespace() || c == '"' || !c.is_ascii() && !c.is_alphanumeric();
    !text.contains(is_foreign) && EmailAddress::parse_with_options(text, options).is_ok()
}
