//! Valid escapes that were likely meant as a backslash and a letter: `\frac`, `D:\backup`.

/// LaTeX's commands that start like `\t`, `\n` or `\r`. The rest of these is no word, so they are
/// commands wherever they stand.
const COMMANDS: &str =
    "times theta textbf textit textrm therefore triangle tfrac nabla notin rightarrow rangle";
/// These may also be a line break or a tab and a word.
const COMMANDS_IN_FORMULAS: &str = "tan tanh tau text tilde to top tag tiny ne neq neg nu ni not nmid nleq ngeq \
    newline nless ngtr nexists nparallel rho right rm rceil rfloor rbrace rvert root";

/// Whether the escape of this character, before this byte, is worth a look by [`suspect_escape`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn may_be_suspect(meant: u8, next: u8) -> bool {
    meant < 0x20 && (next.is_ascii_lowercase() || matches!(meant, 0x08 | 0x0C))
}

/// The offset of the first suspect escape in a string's content, as it was written.
pub(super) fn suspect_escape(content: &str) -> Option<usize> {
    let bytes = content.as_bytes();
    // The first command since the formula opened. It counts once the formula closes.
    let (mut in_formula, mut command_at) = (false, None);
    let mut at = 0;
    while let Some(offset) = memchr::memchr2(b'\\', b'$', bytes.get(at..)?) {
        at += offset;
        let rest = &bytes[at..];
        let is_delimiter = matches!(rest, [b'$', ..] | [b'\\', b'\\', b'(' | b')' | b'[' | b']', ..]);
        if is_delimiter {
            at += if rest[0] == b'$' { rest.iter().take_while(|byte| **byte == b'$').count() } else { 3 };
            // In `$5 or $20` and in `$a + $b`, nothing closes.
            let closes =
                in_formula && !(rest[0] == b'$' && bytes.get(at).is_some_and(u8::is_ascii_alphanumeric));
            if closes && command_at.is_some() {
                return command_at;
            }
            (in_formula, command_at) = (!closes, None);
            continue;
        }
        let word =
            &content[at + 1..][..rest[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let is_listed = |list: &str| list.split(' ').any(|command| command == word);
        let has_argument = rest.get(1 + word.len()) == Some(&b'{') && word.len() > 2;
        match word.as_bytes() {
            [b'b' | b'f', _, ..] => return Some(at),
            [b'b' | b'f'] if follows_drive(&bytes[..at]) => return Some(at),
            [b't' | b'n' | b'r', b'a'..=b'z', ..] if follows_drive(&bytes[..at]) || is_listed(COMMANDS) => {
                return Some(at);
            }
            [letter @ (b't' | b'n' | b'r'), _, ..]
                if in_formula && (is_listed(COMMANDS_IN_FORMULAS) || has_argument && *letter != b'n') =>
            {
                command_at.get_or_insert(at);
            }
            _ => {}
        }
        at += 2;
    }
    None
}

/// Whether the text ends in `C:`, as a word of its own. `A:` and `Q:` are speakers more often.
fn follows_drive(before: &[u8]) -> bool {
    matches!(before, [b'C'..=b'H' | b'c'..=b'h', b':'] | [.., b' ' | b'(' | b'=' | b'\'' | 0x80.., b'C'..=b'H', b':'])
}
