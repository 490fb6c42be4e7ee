//! The traits of `formulas`, on crypto-bigint, whose Montgomery form is that of the tables.

use core::ops::{Add, Mul, Neg, Sub};
use crypto_bigint::{impl_modulus, modular::ConstMontyForm, U448};

use crate::formulas::{norm, Field, Fp2};
use crate::sike::{SIKE_LIMBS, SIKE_MODULUS_HEX, SIKE_ONE};

impl_modulus!(Prime, U448, SIKE_MODULUS_HEX);
pub type Real = ConstMontyForm<Prime, SIKE_LIMBS>;
pub type Limbs = [u64; SIKE_LIMBS];

/// Returns an element of GF(p) from a table.
pub const fn real(limbs: Limbs) -> Real {
    Real::from_montgomery(U448::from_words(limbs))
}

/// Returns an element of GF(p^2) from a table.
pub fn complex([re, im]: [Limbs; 2]) -> Complex {
    Complex(real(re), real(im))
}

impl Field for Real {
    const ONE: Self = real(SIKE_ONE);

    fn square(self) -> Self {
        Real::square(&self)
    }

    fn half(self) -> Self {
        self.div_by_2()
    }

    fn invert(self) -> Self {
        Option::from(self.inv()).unwrap_or(self)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Complex(pub Real, pub Real);

impl Add for Complex {
    type Output = Self;
    fn add(self, b: Self) -> Self {
        Self(self.0 + b.0, self.1 + b.1)
    }
}

impl Sub for Complex {
    type Output = Self;
    fn sub(self, b: Self) -> Self {
        Self(self.0 - b.0, self.1 - b.1)
    }
}

impl Mul for Complex {
    type Output = Self;
    fn mul(self, b: Self) -> Self {
        Self(self.0 * b.0 - self.1 * b.1, self.0 * b.1 + self.1 * b.0)
    }
}

impl Neg for Complex {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Field for Complex {
    const ONE: Self = Self(Real::ONE, Real::ZERO);

    fn square(self) -> Self {
        self * self
    }

    fn half(self) -> Self {
        Self(self.0.half(), self.1.half())
    }

    fn invert(self) -> Self {
        self.conjugate().mul_real(norm(self).invert())
    }
}

impl Fp2 for Complex {
    type Real = Real;

    fn from_parts(re: Real, im: Real) -> Self {
        Self(re, im)
    }

    fn re(self) -> Real {
        self.0
    }

    fn im(self) -> Real {
        self.1
    }
}
