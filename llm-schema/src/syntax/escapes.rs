//! Valid escapes that were likely meant as a backslash and a letter: `\frac`, `D:\backup`.

/// LaTeX's commands that start like `\t`, `\n` or `\r`. The rest of these is no word, so they are
/// commands wherever they stand.
const COMMANDS: &str = "times theta textbf textit textrm therefore triangle tfrac nabla notin rightarrow rangle \
    nRightarrow nLeftarrow nLeftrightarrow nVdash nVDash";
/// These may also be a line break or a tab and a word.
const COMMANDS_IN_FORMULAS: &str = "tr tan tanh tau text tilde to top tag tiny ne neq neg nu ni not nmid nleq ngeq \
    newline nless ngtr nexists nparallel rho right rm rceil rfloor rbrace rvert root";

/// Whether the escape with this letter, before this byte, is worth a look by [`suspect_escape`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn may_be_suspect(letter: u8, next: u8) -> bool {
    let [by_letter, by_next] = &SUSPECTS;
    by_letter[usize::from(letter)] & by_next[usize::from(next)] != 0
}

/// For a letter, the kinds of byte before which it is suspect; and for a byte, its kind. Tables spare
/// the branches, which a text's escapes would make hard to predict.
static SUSPECTS: [[u8; 256]; 2] = {
    let (lowercase, negated, uppercase, other) = (1, 2, 4, 8);
    let (mut tables, mut byte) = ([[0; 256]; 2], 0);
    while byte < 256 {
        tables[0][byte] = match byte as u8 {
            b't' => lowercase,
            b'n' => lowercase | negated,
            b'r' => lowercase | negated | uppercase,
            b'b' | b'f' => lowercase | negated | uppercase | other,
            _ => 0,
        };
        tables[1][byte] = match byte as u8 {
            b'a'..=b'z' => lowercase,
            // Only these capitals follow `\n` in a command, as in `\nRightarrow`.
            b'L' | b'R' | b'V' => negated,
            b'A'..=b'Z' => uppercase,
            _ => other,
        };
        byte += 1;
    }
    tables
};

/// The offset of the first suspect escape in a string's content, as it was written.
pub(super) fn suspect_escape(content: &str) -> Option<usize> {
    let bytes = content.as_bytes();
    // The first command since the formula opened. It counts once the formula closes.
    let (mut in_formula, mut command_at) = (false, None);
    // An inline formula has no line breaks or tabs, and one that is displayed may have lines of its own.
    let (mut is_inline, mut first_line, mut at) = (false, None, 0);
    while let Some(offset) = memchr::memchr2(b'\\', b'$', bytes.get(at..)?) {
        at += offset;
        let rest = &bytes[at..];
        let is_delimiter = matches!(rest, [b'$', ..] | [b'\\', b'\\', b'(' | b')' | b'[' | b']', ..]);
        if is_delimiter {
            let before = &bytes[..at];
            at += if rest[0] == b'$' { rest.iter().take_while(|byte| **byte == b'$').count() } else { 3 };
            // In `$5 or $20` and in `$a + $b`, nothing closes.
            let closes =
                in_formula && !(rest[0] == b'$' && bytes.get(at).is_some_and(u8::is_ascii_alphanumeric));
            let is_at_line_start = before.ends_with(b"\\n");
            let command = first_line.filter(|_| !is_at_line_start).or(command_at);
            if closes && command.is_some() {
                return command;
            }
            is_inline = at == before.len() + 1
                && !before.last().is_some_and(u8::is_ascii_alphanumeric)
                && !matches!(bytes.get(at), Some(b' ' | b'0'..=b'9'));
            (in_formula, command_at, first_line) = (!closes, None, None);
            continue;
        }
        let word =
            &content[at + 1..][..rest[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let is_listed = |list: &str| list.split(' ').any(|command| command == word);
        let has_argument = rest.get(1 + word.len()) == Some(&b'{') && word.len() > 2;
        match word.as_bytes() {
            [b'b' | b'f', _, ..] => return Some(at),
            b"text" if has_argument => return Some(at),
            [b'n', _, ..]
                if in_formula && bytes[..at].ends_with(b"$$") && is_listed(COMMANDS_IN_FORMULAS) =>
            {
                first_line = Some(at);
            }
            [b'n', b'A'..=b'Z', ..] if is_listed(COMMANDS) => return Some(at),
            [b'n', b'A'..=b'Z', ..] => {}
            // A pattern's word boundary: `\b[A-Z]+`.
            b"b" if matches!(rest[2..], [b'[' | b'(', ..] | [b'\\', b'\\', ..]) => return Some(at),
            [b'b' | b'f'] if follows_drive(&bytes[..at]) => return Some(at),
            [b't' | b'n' | b'r', b'a'..=b'z', ..] if follows_drive(&bytes[..at]) || is_listed(COMMANDS) => {
                return Some(at);
            }
            [letter @ (b't' | b'n' | b'r'), _, ..]
                if in_formula
                    && (is_listed(COMMANDS_IN_FORMULAS)
                        || has_argument && *letter != b'n'
                        || (is_inline || *letter == b'r')
                            && word.len() > 3
                            && !follows_code(&bytes[..at])) =>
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

/// Whether the text ends as a line of code or a sentence does, where a dollar sign is no formula's.
fn follows_code(before: &[u8]) -> bool {
    matches!(before, [.., b';' | b'.' | b':' | b'"' | b'{'] | [.., b'\\', b'n' | b'r' | b't'])
}
