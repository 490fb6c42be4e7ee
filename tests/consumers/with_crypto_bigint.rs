// Squares the stored pairing with crypto-bigint, whose Montgomery form is the generated one.
mod p434;
use crypto_bigint::{impl_modulus, modular::ConstMontyForm, U448};
use p434::*;

impl_modulus!(Prime, U448, P434_MODULUS_HEX);
type Fp = ConstMontyForm<Prime, P434_LIMBS>;

fn main() {
    let element = |limbs| Fp::from_montgomery(U448::from_words(limbs));
    assert_eq!(element(P434_ONE), Fp::ONE);
    let [re, im] = P434_ELL3_PAIRING.map(element);
    println!("{:x} {:x}", (re * re - im * im).retrieve(), (re * im).double().retrieve());
}
