//! A length of time, as a rule file writes it.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Nanos(pub i64);

impl TryFrom<String> for Nanos {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let scale = match unit.trim().to_lowercase().as_str() {
            "ns" => Some(1.0),
            "us" | "µs" | "μs" => Some(1e3),
            "ms" => Some(1e6),
            "s" => Some(1e9),
            "min" => Some(60e9),
            _ => None,
        };
        match (number.trim().parse::<f64>(), scale) {
            (Ok(number), Some(scale)) if number >= 0.0 => Ok(Self((number * scale).round() as i64)),
            _ => Err(format!("{text:?} is not a duration: write a number and ns, us, ms, s or min, as in \"16ms\"")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_type_them() {
        let read = |text: &str| Nanos::try_from(text.to_owned()).ok().map(|Nanos(nanos)| nanos);
        for (text, nanos) in [("16ms", 16_000_000), (" 1.5 S ", 1_500_000_000), ("2µs", 2_000), ("0ns", 0)] {
            assert_eq!(read(text), Some(nanos), "{text}");
        }
        for text in ["", "16", "ms", "-1ms", "1m", "infs", "1 s 5 ms"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
