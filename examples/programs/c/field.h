/* The interface that formulas.h asks for, on the limbs of sike.h. It is plain, slow and not in
 * constant time: a real program takes its field from fiat-crypto or modarith. */
#include <string.h>

#include "sike.h"

#define LIMBS SIKE_LIMBS
#if SIKE_WORD_BITS == 64
typedef uint64_t word;
#else
typedef uint32_t word;
#endif
__extension__ typedef unsigned __int128 wide;
#define MASK ((((wide)1) << SIKE_RADIX) - 1)

typedef struct {
    word limb[LIMBS];
} fp_t;

typedef struct {
    fp_t re, im;
} fp2_t;

/* Fill an element, a point or an array of them from a table that holds them in this layout. */
#define LOAD(object, table) memcpy(&(object), (table), sizeof(object))

static inline int bit_of(const word *integer, int k)
{
    return (int)(integer[k / SIKE_RADIX] >> k % SIKE_RADIX & 1);
}

/* r = a - b on the limbs. Return the borrow. */
static inline wide subtract(fp_t *r, const word *a, const word *b)
{
    wide borrow = 0;
    for (int k = 0; k < LIMBS; k++) {
        wide difference = (wide)a[k] - b[k] - borrow;
        r->limb[k] = (word)(difference & MASK);
        borrow = difference >> 127;
    }
    return borrow;
}

/* r += a * m on the limbs. Return the carry. */
static inline wide accumulate(fp_t *r, const word *a, wide m)
{
    wide carry = 0;
    for (int k = 0; k < LIMBS; k++) {
        carry += a[k] * m + r->limb[k];
        r->limb[k] = (word)(carry & MASK);
        carry >>= SIKE_RADIX;
    }
    return carry;
}

/* r = a + top * R, less p unless that would be negative. */
static inline void reduce(fp_t *r, fp_t a, wide top)
{
    if (subtract(r, a.limb, sike_modulus) > top)
        *r = a;
}

static inline void fp_set_one(fp_t *r)
{
    LOAD(*r, sike_one);
}

static inline void fp_add(fp_t *r, const fp_t *a, const fp_t *b)
{
    fp_t sum = *a;
    wide top = accumulate(&sum, b->limb, 1);
    reduce(r, sum, top);
}

static inline void fp_sub(fp_t *r, const fp_t *a, const fp_t *b)
{
    accumulate(r, sike_modulus, subtract(r, a->limb, b->limb));
}

static inline void fp_neg(fp_t *r, const fp_t *a)
{
    const fp_t zero = {{0}};
    fp_sub(r, &zero, a);
}

/* Montgomery's product, a * b / R. */
static inline void fp_mul(fp_t *r, const fp_t *a, const fp_t *b)
{
    fp_t t = {{0}};
    wide top = 0;
    for (int k = 0; k < LIMBS; k++) {
        top += accumulate(&t, a->limb, b->limb[k]);
        top += accumulate(&t, sike_modulus, (wide)t.limb[0] * sike_montgomery_inverse[0] & MASK);
        memmove(t.limb, t.limb + 1, sizeof t - sizeof(word));
        t.limb[LIMBS - 1] = (word)(top & MASK);
        top >>= SIKE_RADIX;
    }
    reduce(r, t, top);
}

static inline void fp_sqr(fp_t *r, const fp_t *a)
{
    fp_mul(r, a, a);
}

/* r = a^(p - 2) */
static inline void fp_inv(fp_t *r, const fp_t *a)
{
    const fp_t two = {{2}}, base = *a;
    fp_t exponent;
    fp_neg(&exponent, &two);
    fp_set_one(r);
    for (int k = SIKE_BITS - 1; k >= 0; k--) {
        fp_sqr(r, r);
        if (bit_of(exponent.limb, k))
            fp_mul(r, r, &base);
    }
}

/* Return the integer that an element stands for. */
static inline fp_t fp_integer(fp_t a)
{
    const fp_t one = {{1}};
    fp_mul(&a, &a, &one);
    return a;
}

static inline void fp2_set_one(fp2_t *r)
{
    memset(r, 0, sizeof *r);
    fp_set_one(&r->re);
}

static inline void fp2_add(fp2_t *r, const fp2_t *a, const fp2_t *b)
{
    fp_add(&r->re, &a->re, &b->re);
    fp_add(&r->im, &a->im, &b->im);
}

static inline void fp2_sub(fp2_t *r, const fp2_t *a, const fp2_t *b)
{
    fp_sub(&r->re, &a->re, &b->re);
    fp_sub(&r->im, &a->im, &b->im);
}

static inline void fp2_neg(fp2_t *r, const fp2_t *a)
{
    fp_neg(&r->re, &a->re);
    fp_neg(&r->im, &a->im);
}

static inline void fp2_mul(fp2_t *r, const fp2_t *a, const fp2_t *b)
{
    fp2_t straight, crossed;
    fp_mul(&straight.re, &a->re, &b->re);
    fp_mul(&straight.im, &a->im, &b->im);
    fp_mul(&crossed.re, &a->re, &b->im);
    fp_mul(&crossed.im, &a->im, &b->re);
    fp_sub(&r->re, &straight.re, &straight.im);
    fp_add(&r->im, &crossed.re, &crossed.im);
}

static inline void fp2_sqr(fp2_t *r, const fp2_t *a)
{
    fp2_mul(r, a, a);
}

static inline void fp2_inv(fp2_t *r, const fp2_t *a)
{
    fp2_t conjugate = *a, norm;
    fp_neg(&conjugate.im, &a->im);
    fp2_mul(&norm, a, &conjugate);
    fp_inv(&norm.re, &norm.re);
    fp2_mul(r, &conjugate, &norm);
}

#include "formulas.h"
