// What pairings.c does for 2 and 3, from a module `t` with saturated 64-bit limbs. The argument is
// the prime. Build with `--cfg shifted2` or `--cfg shifted3` where a window leaves a remainder.
mod t;
use std::ops::{Add, Mul, Neg, Sub};
use t::*;

const N: usize = T_LIMBS;
type Limbs = [u64; N];
const ZERO: Limbs = [0; N];

fn subtract(a: Limbs, b: Limbs) -> (Limbs, bool) {
    let (mut c, mut borrow) = (ZERO, 0);
    for k in 0..N {
        let difference = a[k] as i128 - b[k] as i128 - borrow;
        (c[k], borrow) = (difference as u64, (difference < 0) as i128);
    }
    (c, borrow == 1)
}

fn reduce(a: Limbs, top: u128) -> Limbs {
    match subtract(a, T_MODULUS) {
        (_, true) if top == 0 => a,
        (difference, _) => difference,
    }
}

// Add a * m to t, and return the carry.
fn accumulate(t: &mut Limbs, a: Limbs, m: u64) -> u128 {
    (0..N).fold(0, |carry, k| {
        let sum = carry + t[k] as u128 + a[k] as u128 * m as u128;
        t[k] = sum as u64;
        sum >> 64
    })
}

fn add(mut a: Limbs, b: Limbs) -> Limbs {
    let top = accumulate(&mut a, b, 1);
    reduce(a, top)
}

fn neg(a: Limbs) -> Limbs {
    reduce(subtract(T_MODULUS, a).0, 0)
}

fn mul(a: Limbs, b: Limbs) -> Limbs {
    let (mut t, mut top) = (ZERO, 0);
    for limb in b {
        top += accumulate(&mut t, a, limb);
        let m = t[0].wrapping_mul(T_MONTGOMERY_INVERSE[0]);
        top += accumulate(&mut t, T_MODULUS, m);
        t.rotate_left(1);
        (t[N - 1], top) = (top as u64, top >> 64);
    }
    reduce(t, top)
}

fn small(n: u64) -> Limbs {
    std::array::from_fn(|k| if k == 0 { n } else { 0 })
}

#[derive(Clone, Copy, PartialEq)]
struct Z(Limbs, Limbs);
const ONE: Z = Z(T_ONE, ZERO);
const I: Z = Z(ZERO, T_ONE);

impl Add for Z {
    type Output = Z;
    fn add(self, b: Z) -> Z {
        Z(add(self.0, b.0), add(self.1, b.1))
    }
}

impl Neg for Z {
    type Output = Z;
    fn neg(self) -> Z {
        Z(neg(self.0), neg(self.1))
    }
}

impl Sub for Z {
    type Output = Z;
    fn sub(self, b: Z) -> Z {
        self + -b
    }
}

impl Mul for Z {
    type Output = Z;
    fn mul(self, b: Z) -> Z {
        let re = add(mul(self.0, b.0), neg(mul(self.1, b.1)));
        Z(re, add(mul(self.0, b.1), mul(self.1, b.0)))
    }
}

impl Z {
    fn conjugate(self) -> Z {
        Z(self.0, neg(self.1))
    }

    fn power(self, exponent: Limbs) -> Z {
        let bits = (0..64 * N).rev().map(|k| exponent[k / 64] >> (k % 64) & 1);
        bits.fold(ONE, |z, bit| if bit == 1 { z * z * self } else { z * z })
    }
}

fn real(a: Limbs) -> Z {
    Z(a, ZERO)
}

fn miller2(is_q: bool, x: Z, y: Z) -> Z {
    let (first, rows, twist, untwist) = match is_q {
        true => (&T_ELL2_FIRST_LINE_Q, &T_ELL2_LINES_Q, ONE, ONE),
        false => (&T_ELL2_FIRST_LINE_P, &T_ELL2_LINES_P, I, -I),
    };
    let step = |f: Z, x2, y2, slope: Z| {
        let vertical = x - real(x2);
        f * f * (y + twist * real(y2) - slope * vertical) * vertical.conjugate()
    };
    let start = step(ONE, first[0], first[1], Z(first[2], first[3]));
    let f = rows.iter().fold(start, |f, row| step(f, row[0], row[1], untwist * real(row[2])));
    f * f * (x - real(rows[rows.len() - 1][0]))
}

fn miller3(is_q: bool, x: Z, y: Z) -> Z {
    let (x, y) = if is_q { (-x, -I * y) } else { (x, y) };
    let f = T_ELL3_LINES.iter().fold(ONE, |f, row| {
        let [m1, m2, n1, n2, product, sum] = row.map(real);
        f * f * f * (y - m1 * x - n1) * (y - m2 * x - n2) * (x * (x - sum) + product).conjugate()
    });
    let [xt, yt, slope, _] = T_ELL3_LAST_LINES.map(real);
    f * f * f * (y - yt - slope * (x - xt))
}

struct Logs<'a, const D: usize> {
    ell: usize,
    exponent: usize,
    window: usize,
    path: &'a [u32],
    tables: [&'a [[[Limbs; 2]; D]]; 2],
}

impl<const D: usize> Logs<'_, D> {
    fn entry(&self, j: usize, row: usize, d: i32) -> Z {
        let Some(column) = (d.unsigned_abs() as usize).checked_sub(1) else {
            return ONE;
        };
        let [re, im] = self.tables[j.min(1)][row][column];
        Z(re, if d < 0 { neg(im) } else { im })
    }

    fn solve(&self, mut h: Z, j: usize, z: usize, digits: &mut Vec<i32>) {
        let (rows, k) = (self.tables[0].len(), digits.len());
        if z == 1 {
            let mut all = -(D as i32)..=D as i32;
            return digits.push(all.find(|&d| h * self.entry(j, rows - 1, d) == ONE).unwrap());
        }
        let t = self.path[z] as usize;
        let missing = if j == 0 { rows * self.window - self.exponent } else { 0 };
        let to_ell = |a: Z, _| (1..self.ell).fold(a, |b, _| b * a);
        self.solve((missing..self.window * (z - t)).fold(h, to_ell), j + z - t, t, digits);
        for n in k..k + t {
            h = h * self.entry(j, j + n, digits[n]);
        }
        self.solve(h, j, z - t, digits);
    }

    fn report(&self, f: Z, cofactor: Limbs) {
        let inverse = f.conjugate() * (f * f.conjugate()).power(neg(small(2)));
        let (value, mut digits) = ((f.conjugate() * inverse).power(cofactor), vec![]);
        self.solve(value, 0, self.tables[0].len(), &mut digits);
        println!("{:?}\n{:?}\n{digits:?}", mul(value.0, small(1)), mul(value.1, small(1)));
    }
}

#[cfg(not(shifted2))]
use t::T_ELL2_LOG_SIGNED as T_ELL2_LOG_SIGNED_SHIFTED;
#[cfg(not(shifted3))]
use t::T_ELL3_LOG_SIGNED as T_ELL3_LOG_SIGNED_SHIFTED;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_whitespace().map(|word| word.parse().unwrap());
    let mut element = || mul(std::array::from_fn(|_| words.next().unwrap()), T_MONTGOMERY_R2);
    let (x, y) = (Z(element(), element()), Z(element(), element()));
    let two = Logs {
        ell: 2,
        exponent: T_ELL2_EXPONENT,
        window: T_ELL2_WINDOW,
        path: &T_ELL2_LOG_PATH,
        tables: [&T_ELL2_LOG_SIGNED, &T_ELL2_LOG_SIGNED_SHIFTED],
    };
    let three = Logs {
        ell: 3,
        exponent: T_ELL3_EXPONENT,
        window: T_ELL3_WINDOW,
        path: &T_ELL3_LOG_PATH,
        tables: [&T_ELL3_LOG_SIGNED, &T_ELL3_LOG_SIGNED_SHIFTED],
    };
    for is_q in [false, true] {
        match std::env::args().nth(1).as_deref() {
            Some("2") => two.report(miller2(is_q, x, y), T_ELL2_COFACTOR),
            _ => three.report(miller3(is_q, x, y), T_ELL3_COFACTOR),
        }
    }
}
