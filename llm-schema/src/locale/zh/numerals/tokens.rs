//! Splits a run of numerals into digits and scale words.

use crate::locale::words::is_han;
use crate::locale::zh::words::SCALES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Zero,
    /// 一 to 九.
    Digit(u8),
    /// 两, which is not used for tens or after them.
    Pair,
    /// Arabic digits, and how many were written.
    Arabic(u128, u32),
    /// The digits after a point, and how many were written.
    Fraction(u128, u32),
    /// A power of ten: 十, 百, 千, 万 or 亿.
    Scale(i64),
    /// What leaves a number without an exact value, as 几 and 多 do.
    Vague,
}

/// No number that fits 128 bits needs more.
const MOST_TOKENS: usize = 64;

/// The everyday form of a financial (大写), traditional or full-width character.
pub(super) fn plain(c: char) -> char {
    match c {
        '〇' | '○' => '零',
        '壹' => '一',
        '贰' | '貳' | '貮' => '二',
        '叁' | '叄' | '参' | '參' => '三',
        '肆' => '四',
        '伍' => '五',
        '陆' | '陸' => '六',
        '柒' => '七',
        '捌' => '八',
        '玖' => '九',
        '拾' => '十',
        '佰' => '百',
        '仟' => '千',
        '萬' => '万',
        '億' => '亿',
        '兩' => '两',
        '點' => '点',
        '負' => '负',
        '個' => '个',
        '幾' => '几',
        '餘' => '余',
        '數' => '数',
        '來' => '来',
        '．' => '.',
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        _ => c,
    }
}

/// The value of a Chinese or an Arabic digit.
pub(crate) fn digit(c: char) -> Option<u8> {
    if plain(c) == '两' { Some(2) } else { arabic_digit(c).or_else(|| han_digit(c)) }
}

fn arabic_digit(c: char) -> Option<u8> {
    plain(c).to_digit(10).map(|digit| digit as u8)
}

fn han_digit(c: char) -> Option<u8> {
    let c = plain(c);
    "零一二三四五六七八九".chars().position(|digit| digit == c).map(|digit| digit as u8)
}

fn scale(c: char) -> Option<i64> {
    match plain(c) {
        '十' => Some(1),
        c => SCALES.iter().find(|(word, _)| word.chars().eq([c])).map(|(_, power)| *power),
    }
}

/// Consumes the numerals that `rest` starts with.
pub(super) fn run(rest: &mut &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while push_next(rest, &mut tokens).is_some() {
        if tokens.len() > MOST_TOKENS {
            tokens = vec![Token::Vague];
        }
    }
    tokens
}

fn push_next(rest: &mut &str, tokens: &mut Vec<Token>) -> Option<()> {
    let mut chars = rest.chars();
    let first = chars.next()?;
    let mut after = chars.as_str();
    let next = chars.next().map(plain);
    let (last, next_scale) = (tokens.last().copied(), next.and_then(scale));
    let follows_arabic = matches!(last, Some(Token::Arabic(..) | Token::Fraction(..)));
    // 参 is mostly the start of a word: 参加.
    let is_word = matches!(first, '参' | '參')
        && next.is_some_and(|c| is_han(c) && digit(c).is_none() && !"点元圆圓角分".contains(c))
        && next_scale.is_none();
    let token = match plain(first) {
        _ if is_word => return None,
        '0'..='9' => {
            after = rest;
            Some(arabic(&mut after))
        }
        '.' if follows_arabic && next.and_then(arabic_digit).is_some() => {
            Some(digits(&mut after, arabic_digit).map_or(Token::Vague, |(n, len)| Token::Fraction(n, len)))
        }
        '点' if last.is_some() && next.and_then(digit).is_some() => {
            // 3点14 and 三点五十 are times of day.
            let fraction = digits(&mut after, han_digit).filter(|(_, len)| *len > 0 && !follows_arabic);
            let fraction = fraction.filter(|_| !after.starts_with(['十', '拾']));
            Some(fraction.map_or(Token::Vague, |(n, len)| Token::Fraction(n, len)))
        }
        ' ' if follows_arabic && next_scale.is_some() => None,
        '个' if last.is_some() && next == Some('亿') => None,
        '两' => Some(Token::Pair),
        tens @ ('廿' | '卅') => {
            tokens.push(Token::Digit(if tens == '廿' { 2 } else { 3 }));
            Some(Token::Scale(1))
        }
        '几' => Some(Token::Vague),
        '多' | '余' | '半' | '兆' if last.is_some() => Some(Token::Vague),
        '点' if last.is_some() && next == Some('半') => Some(Token::Vague),
        '数' if next_scale.is_some() => Some(Token::Vague),
        '来' if last.is_some() && next_scale.is_some() => Some(Token::Vague),
        // 5百分点.
        '百' if last.is_some() && after.starts_with("分点") => return None,
        // 零下 is a minus.
        '零' if next == Some('下') => return None,
        '零' => Some(Token::Zero),
        c => Some(han_digit(c).map(Token::Digit).or_else(|| scale(c).map(Token::Scale))?),
    };
    tokens.extend(token);
    *rest = after;
    Some(())
}

/// Consumes digits, and gives their value and their count if the value fits.
fn digits(rest: &mut &str, digit: fn(char) -> Option<u8>) -> Option<(u128, u32)> {
    let (written, after) = rest.split_at(rest.find(|c| digit(c).is_none()).unwrap_or(rest.len()));
    *rest = after;
    written.chars().filter_map(digit).try_fold((0u128, 0u32), |(value, len), digit| {
        Some((value.checked_mul(10)?.checked_add(digit.into())?, len.checked_add(1)?))
    })
}

/// Consumes Arabic digits, with commas between their thousands.
fn arabic(rest: &mut &str) -> Token {
    let mut number = digits(rest, arabic_digit);
    let is_grouped = number.is_some_and(|(value, len)| len <= 3 && value >= 10u128.pow(len - 1));
    while let Some(mut after) = rest.strip_prefix(',')
        && let Some((group, 3)) = digits(&mut after, arabic_digit)
    {
        *rest = after;
        number = number
            .filter(|_| is_grouped)
            .and_then(|(value, len)| Some((value.checked_mul(1000)?.checked_add(group)?, len + 3)));
    }
    number.map_or(Token::Vague, |(value, len)| Token::Arabic(value, len))
}
