/* The field of examples/ladder, for running its code: GF(p^2) with p = 2^13 * 3^7 - 1. */
#include "field.h"

#define P UINT64_C(17915903)

static void put(fe *r, uint64_t re, uint64_t im) { *r = (fe){{{re % P, 0}}, {{im % P, 0}}}; }

void fe_set(fe *r, uint32_t n) { put(r, n, 0); }

void fe_add(fe *r, const fe *a, const fe *b) {
    put(r, a->re.limb[0] + b->re.limb[0], a->im.limb[0] + b->im.limb[0]);
}

void fe_sub(fe *r, const fe *a, const fe *b) {
    put(r, P + a->re.limb[0] - b->re.limb[0], P + a->im.limb[0] - b->im.limb[0]);
}

void fe_mul(fe *r, const fe *a, const fe *b) {
    uint64_t w = a->re.limb[0], x = a->im.limb[0], y = b->re.limb[0], z = b->im.limb[0];
    put(r, w * y + (P - x) * z, w * z + x * y);
}
