//! Numbers, text and arrays as C source.

const LINE_WIDTH: usize = 120;

/// In hexadecimal, which every compiler must read exactly.
pub fn float(value: f32) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    let (exponent, fraction) = ((value.to_bits() >> 23 & 0xff) as i32, (value.to_bits() & 0x7f_ffff) << 1);
    match exponent {
        0 if fraction == 0 => format!("{sign}0.0f"),
        0 => format!("{sign}0x0.{fraction:06x}p-126f"),
        0xff => format!("{sign}INFINITY"),
        _ => format!("{sign}0x1.{fraction:06x}p{}f", exponent - 127),
    }
}

/// Finite, and in brackets, so that a macro can stand for it.
pub fn double(value: f64) -> String {
    format!("({value:e})")
}

/// A string literal that is safe inside a comment too: it has no `*`, no trigraph and nothing but ASCII. Nor does it
/// spell the start of our own names, which `--prefix` replaces.
pub fn string(text: &str) -> String {
    let spell = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\*?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let text: String = text.bytes().map(spell).collect();
    format!("\"{}\"", text.replace("seedscan_", r"seedscan\137").replace("SEEDSCAN_", r"SEEDSCAN\137"))
}

/// `declaration` is a type and a name. C has no empty arrays, so there must be an item.
pub fn array(declaration: &str, items: impl IntoIterator<Item = String>) -> String {
    let mut text = format!("static const {declaration}[] = {{");
    let mut room = 0;
    for item in items {
        let length = item.len() + " ,".len();
        if length > room {
            text += "\n   ";
            room = LINE_WIDTH - "   ".len();
        }
        text.extend([" ", &item, ","]);
        room = room.saturating_sub(length);
    }
    text + "\n};\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_keep_every_bit() {
        let spelled = [0.0, -1.5, 0.1, 1e-45, f32::MAX, f32::INFINITY].map(float);
        assert_eq!(
            spelled,
            ["0.0f", "-0x1.800000p0f", "0x1.99999ap-4f", "0x0.000002p-126f", "0x1.fffffep127f", "INFINITY"]
        );
    }

    #[test]
    fn text_can_end_neither_a_string_nor_a_comment() {
        assert_eq!(string("a\"*/??/\\\né1"), r#""a\042\052/\077\077/\134\012\303\2511""#);
    }
}
