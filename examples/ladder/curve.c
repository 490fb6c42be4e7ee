/* A ladder and a chain of 2-isogenies on y^2 = x^3 + (A/C) x^2 + x.
   A curve E is held as a point, (A + 2C : 4C). */
#include "field.h"

/* P = [2]P */
static void twice(point *P, const point *E) {
    fe s, d, t;
    fe_add(&s, &P->x, &P->z);
    fe_sub(&d, &P->x, &P->z);
    fe_mul(&s, &s, &s);
    fe_mul(&d, &d, &d);
    fe_sub(&t, &s, &d);
    fe_mul(&d, &d, &E->z);
    fe_mul(&P->x, &s, &d);
    fe_mul(&s, &t, &E->x);
    fe_add(&s, &s, &d);
    fe_mul(&P->z, &s, &t);
}

/* The pair (XP XQ - ZP ZQ, XP ZQ - ZP XQ), times 2. */
static point cross(const point *P, const point *Q) {
    fe u, v, t;
    point R;
    fe_sub(&u, &P->x, &P->z);
    fe_add(&t, &Q->x, &Q->z);
    fe_mul(&u, &u, &t);
    fe_add(&v, &P->x, &P->z);
    fe_sub(&t, &Q->x, &Q->z);
    fe_mul(&v, &v, &t);
    fe_add(&R.x, &u, &v);
    fe_sub(&R.z, &u, &v);
    return R;
}

/* P = P + Q, where D = P - Q */
static void add(point *P, const point *Q, const point *D) {
    point R = cross(P, Q);
    fe_mul(&R.x, &R.x, &R.x);
    fe_mul(&R.z, &R.z, &R.z);
    fe_mul(&P->x, &R.x, &D->z);
    fe_mul(&P->z, &R.z, &D->x);
}

static void swap_fp(fp *a, fp *b, uint64_t mask) {
    for (int i = 0; i < 2; i++) {
        uint64_t t = mask & (a->limb[i] ^ b->limb[i]);
        a->limb[i] ^= t;
        b->limb[i] ^= t;
    }
}

/* Exchange P and Q if the mask is all ones, and leave them if it is 0. */
static void swap(point *P, point *Q, uint64_t mask) {
    swap_fp(&P->x.re, &Q->x.re, mask);
    swap_fp(&P->x.im, &Q->x.im, mask);
    swap_fp(&P->z.re, &Q->z.re, mask);
    swap_fp(&P->z.im, &Q->z.im, mask);
}

/* Q = [k]P, for a little-endian k of the given number of bits. */
void ladder(point *Q, const point *P, const uint8_t *k, int bits, const point *E) {
    point R0, R1 = *P;
    uint64_t last = 0;
    fe_set(&R0.x, 1);
    fe_set(&R0.z, 0);
    for (int i = bits - 1; i >= 0; i--) {
        uint64_t bit = (k[i >> 3] >> (i & 7)) & 1;
        swap(&R0, &R1, 0 - (bit ^ last));
        add(&R1, &R0, P);
        twice(&R0, E);
        last = bit;
    }
    swap(&R0, &R1, 0 - last);
    *Q = R0;
}

/* E = E/<K>, for K of order 2 */
static void codomain(point *E, const point *K) {
    fe_mul(&E->x, &K->x, &K->x);
    fe_mul(&E->z, &K->z, &K->z);
    fe_sub(&E->x, &E->z, &E->x);
}

/* P = its image in E/<K> */
static void image(point *P, const point *K) {
    point R = cross(P, K);
    fe_mul(&P->x, &P->x, &R.x);
    fe_mul(&P->z, &P->z, &R.z);
}

/* E = E/<K> and P = its image, for K of order 2^e. A balanced strategy keeps the multiples of K. */
void walk(point *E, point *P, const point *K, int e) {
    point kept[12];
    int height[12], top = 0;
    kept[0] = *K;
    height[0] = e;
    while (top >= 0) {
        while (height[top] > 1) {
            int half = height[top] / 2;
            kept[top + 1] = kept[top];
            height[top + 1] = height[top] - half;
            top++;
            for (int i = 0; i < half; i++)
                twice(&kept[top], E);
        }
        codomain(E, &kept[top]);
        image(P, &kept[top]);
        for (int i = 0; i < top; i++) {
            image(&kept[i], &kept[top]);
            height[i]--;
        }
        top--;
    }
}
