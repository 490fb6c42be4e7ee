#include "field.h"

#define MASK 0xfffffff
static const fe prime = {{0xfffffff, 0xe7a06f, 0x12ac}};
const fe fe_one = {{0xdb5d, 0x59ae750, 0x71c}};

/* r = a + sign * b + multiple * p, without reduction. */
static void combine(fe *r, const fe *a, int sign, const fe *b, int multiple) {
    int64_t carry = 0;
    for (int k = 0; k < 3; k++) {
        carry += a->limb[k] + (int64_t)sign * b->limb[k] + (int64_t)multiple * prime.limb[k];
        r->limb[k] = carry & MASK;
        carry >>= 28;
    }
}

/* r = (a * b + c * d) / R. As p is -1 modulo 2^28, a column is its own quotient. */
static void products(fe *r, const fe *a, const fe *b, const fe *c, const fe *d) {
    uint64_t t[6] = {0};
    for (int j = 0; j < 3; j++)
        for (int k = 0; k < 3; k++)
            t[j + k] += (uint64_t)a->limb[j] * b->limb[k] + (uint64_t)c->limb[j] * d->limb[k];
    for (int j = 0; j < 5; j++) {
        uint64_t quotient = t[j] & MASK;
        for (int k = 0; j < 3 && k < 3; k++)
            t[j + k] += quotient * prime.limb[k];
        t[j + 1] += t[j] >> 28;
    }
    for (int k = 0; k < 3; k++)
        r->limb[k] = t[3 + k] & MASK;
}

static const fe zero;

void fe_mul(fe *r, const fe *a, const fe *b) { products(r, a, b, &zero, &zero); }

void fe_copy(fe *r, const fe *a) { *r = *a; }

void fe_inv(fe *r, const fe *a) {
    fe exponent, power = fe_one;
    fe_copy(&exponent, &prime);
    exponent.limb[0] -= 2;
    for (int k = 68; k >= 0; k--) {
        fe_mul(&power, &power, &power);
        if (exponent.limb[k / 28] >> k % 28 & 1)
            fe_mul(&power, &power, a);
    }
    *r = power;
}

fe fe_scaled(fe a, uint32_t n) {
    static const fe r_squared = {{0x422c1e2, 0x582a148, 0x1a}};
    fe factor = {{n & MASK, n >> 28, 0}};
    fe_mul(&factor, &factor, &r_squared);
    fe_mul(&a, &a, &factor);
    return a;
}

void fe2_add(fe2 *r, const fe2 *a, const fe2 *b) {
    combine(&r->real, &a->real, 1, &b->real, 0);
    combine(&r->imag, &a->imag, 1, &b->imag, 0);
}

void fe2_sub(fe2 *r, const fe2 *a, const fe2 *b) {
    combine(&r->real, &a->real, -1, &b->real, 2);
    combine(&r->imag, &a->imag, -1, &b->imag, 2);
}

void fe2_mul(fe2 *r, const fe2 *a, const fe2 *b) {
    fe2 t;
    fe negative;
    combine(&negative, &zero, -1, &b->imag, 8);
    products(&t.real, &a->real, &b->real, &a->imag, &negative);
    products(&t.imag, &a->real, &b->imag, &a->imag, &b->real);
    *r = t;
}

static int is_multiple_of_p(const fe *a) {
    fe t, plain_one = {{1}};
    fe_mul(&t, a, &plain_one);
    if (t.limb[2] == prime.limb[2] && t.limb[1] == prime.limb[1] && t.limb[0] == prime.limb[0])
        return 1;
    return !(t.limb[0] | t.limb[1] | t.limb[2]);
}

int fe2_equal(const fe2 *a, const fe2 *b) {
    fe2 t;
    fe2_sub(&t, a, b);
    return is_multiple_of_p(&t.real) && is_multiple_of_p(&t.imag);
}
