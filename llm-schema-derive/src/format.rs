// The library compiles this file too, through `__define_formats!`, so it uses nothing of this crate.

/// A kind of text with a check of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Email,
    /// A mainland resident's identity number, after GB 11643.
    IdCard,
    /// A unified social credit code, after GB 32100.
    Uscc,
    /// A mainland mobile number, without the country code.
    Mobile,
    Ipv4,
    Ipv6,
    /// An address of either version.
    Ip,
}

impl Format {
    const ALL: [Self; 7] =
        [Self::Email, Self::IdCard, Self::Uscc, Self::Mobile, Self::Ipv4, Self::Ipv6, Self::Ip];

    /// The name in attributes, in schema files and in fingerprints.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::IdCard => "id_card",
            Self::Uscc => "uscc",
            Self::Mobile => "mobile",
            Self::Ipv4 => "ipv4",
            Self::Ipv6 => "ipv6",
            Self::Ip => "ip",
        }
    }

    /// The error says what to write instead.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|format| format.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("the formats are {names}; for others, use a type such as `Url`, or `regex` or `check`")
        })
    }

    pub(crate) fn accepts(self, text: &str) -> bool {
        match self {
            Self::Email => is_email(text),
            Self::IdCard => is_id_card(text.as_bytes()),
            Self::Uscc => is_uscc(text.as_bytes()),
            Self::Mobile => {
                matches!(text.as_bytes(), [b'1', b'3'..=b'9', rest @ ..] if rest.len() == 9 && are_digits(rest))
            }
            Self::Ipv4 => text.parse::<std::net::Ipv4Addr>().is_ok(),
            Self::Ipv6 => text.parse::<std::net::Ipv6Addr>().is_ok(),
            Self::Ip => text.parse::<std::net::IpAddr>().is_ok(),
        }
    }
}

/// A bare address whose domain has a dot.
fn is_email(text: &str) -> bool {
    use email_address::{EmailAddress, Options};

    let options = Options::default().without_display_text().without_domain_literal().with_required_tld();
    // The standard allows these, but in a reply they mean a list, a name or a sentence's end.
    let is_foreign = |c: char| c.is_whitespace() || c == '"' || !c.is_ascii() && !c.is_alphanumeric();
    !text.contains(is_foreign) && EmailAddress::parse_with_options(text, options).is_ok()
}

fn are_digits(bytes: &[u8]) -> bool {
    bytes.iter().all(u8::is_ascii_digit)
}

/// A region, a date of birth, a serial number and a check character by ISO 7064 MOD 11-2.
fn is_id_card(bytes: &[u8]) -> bool {
    let [digits @ .., check] = bytes else { return false };
    if digits.len() != 17 || !are_digits(digits) || digits[0] == b'0' {
        return false;
    }
    let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
    let remainder = digits.iter().fold(0, |sum, digit| (sum + usize::from(digit - b'0')) * 2 % 11);
    is_birthday(number(&digits[6..10]), number(&digits[10..12]), number(&digits[12..14]))
        && b"10X98765432"[remainder] == check.to_ascii_uppercase()
}

fn is_birthday(year: u32, month: u32, day: u32) -> bool {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1800..2200).contains(&year) && (1..=12).contains(&month) && (1..=days).contains(&day)
}

/// Eighteen characters, of which the third to the eighth are a region's digits and the last makes
/// the sum a multiple of 31. The weights are the powers of three.
fn is_uscc(bytes: &[u8]) -> bool {
    const ALPHABET: &[u8] = b"0123456789ABCDEFGHJKLMNPQRTUWXY";
    let value = |byte: &u8| ALPHABET.iter().position(|letter| letter == byte);
    let [body @ .., check] = bytes else { return false };
    // No registering authority has the code 0, and so a row of zeros is no code.
    if body.len() != 17 || !are_digits(&body[2..8]) || body[0] == b'0' {
        return false;
    }
    let sum = body.iter().rev().try_fold(0, |sum, byte| Some((sum * 3 + value(byte)?) % 31));
    sum.zip(value(check)).is_some_and(|(sum, check)| (sum + check).is_multiple_of(31))
}
