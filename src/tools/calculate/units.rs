//! The size of each unit in `units.toml`. Kitchen measures are the US ones.

const INCH: f64 = 0.0254;
const FOOT: f64 = 12.0 * INCH;
const MILE: f64 = 5280.0 * FOOT;
const POUND: f64 = 453.592_37;
const GALLON: f64 = 3.785_411_784;
const IMPERIAL_GALLON: f64 = 4.546_09;

/// Each line of units measures one thing.
#[rustfmt::skip]
const SIZES: &[&[(&str, f64)]] = &[
    &[("millimetre", 0.001), ("centimetre", 0.01), ("decimetre", 0.1), ("metre", 1.0), ("kilometre", 1e3),
      ("inch", INCH), ("foot", FOOT), ("yard", 3.0 * FOOT), ("mile", MILE), ("nautical_mile", 1852.0)],
    &[("milligram", 0.001), ("gram", 1.0), ("kilogram", 1e3), ("tonne", 1e6), ("ounce", POUND / 16.0),
      ("pound", POUND), ("stone", 14.0 * POUND), ("us_ton", 2000.0 * POUND)],
    &[("millilitre", 0.001), ("centilitre", 0.01), ("decilitre", 0.1), ("litre", 1.0), ("cubic_metre", 1e3),
      ("cubic_foot", FOOT * FOOT * FOOT * 1e3), ("teaspoon", GALLON / 768.0), ("tablespoon", GALLON / 256.0),
      ("fluid_ounce", GALLON / 128.0), ("cup", GALLON / 16.0), ("pint", GALLON / 8.0), ("quart", GALLON / 4.0),
      ("gallon", GALLON), ("imperial_pint", IMPERIAL_GALLON / 8.0), ("imperial_gallon", IMPERIAL_GALLON)],
    &[("square_metre", 1.0), ("square_kilometre", 1e6), ("hectare", 1e4), ("square_inch", INCH * INCH),
      ("square_foot", FOOT * FOOT), ("square_yard", 9.0 * FOOT * FOOT), ("acre", 43_560.0 * FOOT * FOOT),
      ("square_mile", MILE * MILE)],
    &[("second", 1.0), ("minute", 60.0), ("hour", 3600.0), ("day", 86_400.0), ("week", 604_800.0),
      ("year", 365.0 * 86_400.0)],
    &[("metre_per_second", 3600.0), ("kilometre_per_hour", 1e3), ("mile_per_hour", MILE), ("knot", 1852.0)],
    &[("celsius", 9.0), ("fahrenheit", 5.0), ("kelvin", 9.0)],
    &[("joule", 1.0), ("kilojoule", 1e3), ("kilocalorie", 4184.0), ("kilowatt_hour", 3.6e6)],
    &[("watt", 1.0), ("kilowatt", 1e3), ("horsepower", 745.699_871_582_270_2)],
    &[("kilopascal", 1.0), ("bar", 100.0), ("psi", 6.894_757_293_168_361), ("atmosphere", 101.325)],
    &[("bit", 0.125), ("byte", 1.0), ("kilobyte", 1e3), ("megabyte", 1e6), ("gigabyte", 1e9), ("terabyte", 1e12),
      ("mebibyte", 1_048_576.0), ("gibibyte", 1_073_741_824.0)],
];

/// The unit of a bare number after one of these, as in "11 stone 4".
pub fn part_of(unit: &str) -> Option<&'static str> {
    match unit {
        "foot" => Some("inch"),
        "stone" => Some("pound"),
        "pound" => Some("ounce"),
        "metre" => Some("centimetre"),
        "hour" => Some("minute"),
        "minute" => Some("second"),
        _ => None,
    }
}

/// Absent unless both units measure the same thing.
pub fn convert(amount: f64, from: &str, to: &str) -> Option<f64> {
    let freezing = |unit| match unit {
        "fahrenheit" => 32.0,
        "kelvin" => 273.15,
        _ => 0.0,
    };
    SIZES.iter().find_map(|units| {
        let size = |wanted| units.iter().find(|(unit, _)| *unit == wanted).map(|(_, size)| size);
        Some((amount - freezing(from)) * size(from)? / size(to)? + freezing(to))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_has_both_a_size_and_a_name() {
        let file: toml::Table = include_str!("../../../languages/en/units.toml").parse().unwrap();
        let mut sized: Vec<&str> =
            SIZES.iter().flat_map(|units| units.iter().map(|(unit, _)| *unit)).collect();
        sized.sort_unstable();
        assert_eq!(file["values"]["unit"].as_table().unwrap().keys().collect::<Vec<_>>(), sized);
    }
}
