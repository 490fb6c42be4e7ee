//! Tate pairings of the fixed bases P and Q with any point U, and logarithms of their values.

use crate::field::{complex, real, Complex, Limbs};
use crate::formulas::*;
use crate::sike::*;

/// Returns a point from a table.
pub fn affine_point(coordinates: [[Limbs; 2]; 2]) -> AffinePoint<Complex> {
    let [x, y] = coordinates.map(complex);
    AffinePoint { x, y }
}

/// Returns `f^((p^2 - 1)/n)`, where n times the cofactor is p + 1.
fn final_power(f: Complex, cofactor: Limbs) -> Complex {
    let base = to_norm_one(f);
    let mut power = Complex::ONE;
    for k in (0..SIKE_BITS).rev() {
        power = cyclotomic_square(power);
        if cofactor[k / 64] >> (k % 64) & 1 == 1 {
            power = power * base;
        }
    }
    power
}

/// Returns the pairings of order 2^e with P and with Q, for U on y^2 = x^3 - 11x + 14.
pub fn pairings_2(u: &AffinePoint<Complex>) -> [Complex; 2] {
    [0, 1].map(|k| {
        let start = affine_point(SIKE_ELL2_PAIRING_BASIS[k]);
        let first = [SIKE_ELL2_FIRST_LINE_P, SIKE_ELL2_FIRST_LINE_Q][k];
        let rows = [&SIKE_ELL2_LINES_P, &SIKE_ELL2_LINES_Q][k];
        // The multiples of P have imaginary ordinates.
        let step = [twisted_doubling_step, doubling_step][k];

        let [mut x, mut y, re, im] = first.map(real);
        let mut f = first_doubling_step(Complex::ONE, u, &start, Complex(re, im), x);
        for row in rows {
            let [x2, y2, slope] = row.map(real);
            f = step(f, u, x, y, slope, x2);
            (x, y) = (x2, y2);
        }
        final_power(last_doubling_step(f, u.x, x), SIKE_ELL2_COFACTOR)
    })
}

/// Returns the pairings of order 3^e with P and with Q, for U on y^2 = x^3 + x.
pub fn pairings_3(u: &AffinePoint<Complex>) -> [Complex; 2] {
    let (mut f, mut g, square) = (Complex::ONE, Complex::ONE, u.x.square());
    for row in &SIKE_ELL3_LINES {
        (f, g) = tripling_step(f, g, u, square, &row.map(real));
    }
    (f, g) = last_tripling_step(f, g, u, &SIKE_ELL3_LAST_LINES.map(real));
    [f, g].map(|value| final_power(value, SIKE_ELL3_COFACTOR))
}

/// What it takes to find logarithms of order l^exponent, in digits from -D to D of base l^window.
pub struct LogTables<const D: usize> {
    pub exponent: usize,
    pub window: usize,
    pub path: &'static [u32],
    /// The signed table, and the one for a value that has been raised.
    pub tables: [&'static [[[Limbs; 2]; D]]; 2],
    /// Takes z to z^l.
    pub raise: fn(Complex) -> Complex,
}

impl<const D: usize> LogTables<D> {
    /// Returns the digits of the logarithm of h to the base e(P, Q), least significant first.
    pub fn logarithm(&self, h: Complex) -> Vec<i32> {
        let mut digits = vec![];
        self.solve(&mut digits, h, 0, self.tables[0].len());
        digits
    }

    fn entry(&self, raised: usize, row: usize, digit: i32) -> Complex {
        let stored = |d: i32| complex(self.tables[raised.min(1)][row][d as usize - 1]);
        match digit {
            0 => Complex::ONE,
            1.. => stored(digit),
            _ => stored(-digit).conjugate(),
        }
    }

    /// Finds `count` more digits, given h that has been raised by `raised` digits.
    fn solve(&self, digits: &mut Vec<i32>, mut h: Complex, raised: usize, count: usize) {
        let (rows, first) = (self.tables[0].len(), digits.len());
        if count == 1 {
            let cancels = |&digit: &i32| h * self.entry(raised, rows - 1, digit) == Complex::ONE;
            let digit = (-(D as i32)..=D as i32).find(cancels);
            return digits.push(digit.expect("h is a power of e(P, Q)"));
        }
        let low = self.path[count] as usize;
        let missing = match raised {
            0 => rows * self.window - self.exponent,
            _ => 0,
        };
        let power = (missing..self.window * (count - low)).fold(h, |z, _| (self.raise)(z));
        self.solve(digits, power, raised + count - low, low);
        for (k, &digit) in digits.iter().enumerate().skip(first) {
            h = h * self.entry(raised, raised + k, digit);
        }
        self.solve(digits, h, raised, count - low);
    }
}
