//! Works out a sum, as `sums.toml` reads it.

use serde::Deserialize;

use crate::say;

#[derive(Deserialize)]
pub struct Sum {
    op: Operation,
    #[serde(default)]
    value: f64,
    a: Option<Box<Sum>>,
    b: Option<Box<Sum>>,
    #[serde(default)]
    terms: Vec<Sum>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Number,
    Pi,
    Group,
    Add,
    Subtract,
    Difference,
    Multiply,
    Divide,
    Remainder,
    Power,
    /// `a` with the share `b` of itself added, or taken off.
    Increase,
    Discount,
    Percent,
    Negate,
    Double,
    Square,
    Cube,
    SquareRoot,
    CubeRoot,
    Ln,
    Log,
    Factorial,
    Total,
    Mean,
}

impl Sum {
    /// The error is the reason that there is no answer.
    pub fn value(&self) -> Result<f64, String> {
        use Operation::*;
        let operand = |sum: &Option<Box<Sum>>| sum.as_ref().map_or(Ok(0.0), |sum| sum.value());
        let (a, b) = (operand(&self.a)?, operand(&self.b)?);
        let total = self.terms.iter().map(Sum::value).sum::<Result<f64, _>>()?;
        let value = match self.op {
            Divide | Remainder if b == 0.0 => return Err(say!("sum-by-zero")),
            Factorial if a < 0.0 || a.fract() != 0.0 => f64::NAN,
            Ln | Log if a == 0.0 => f64::NAN,
            Number => self.value,
            Pi => std::f64::consts::PI,
            Group => a,
            Add => add(a, b),
            Subtract => add(a, -b),
            Difference => add(a, -b).abs(),
            Multiply => a * b,
            Divide => a / b,
            Remainder => a.rem_euclid(b),
            Power => a.powf(b),
            Increase => add(a, a * b),
            Discount => add(a, -a * b),
            Percent => a / 100.0,
            Negate => -a,
            Double => 2.0 * a,
            Square => a * a,
            Cube => a * a * a,
            SquareRoot => a.sqrt(),
            CubeRoot => a.cbrt(),
            Ln => a.ln(),
            Log => a.log10(),
            Factorial => (1..=a.min(200.0) as u32).map(f64::from).product(),
            Total => total,
            Mean => total / self.terms.len() as f64,
        };
        match value {
            _ if value.is_nan() => Err(say!("sum-undefined")),
            _ if value.is_infinite() => Err(say!("sum-too-large")),
            _ => Ok(value),
        }
    }
}

/// Drops the digits that neither term had, so that 0.1 + 0.2 - 0.3 is 0.
fn add(a: f64, b: f64) -> f64 {
    let decimals = 14.0 - a.abs().max(b.abs()).log10().floor();
    format!("{:.*}", decimals.clamp(0.0, 300.0) as usize, a + b).parse().unwrap_or(a + b)
}
