/* Written for these tests, in the style of PQCrypto-SIDH: arrays, and the destination last. */
#include "field.h"

void dbl(const point_proj_t P, point_proj_t Q, const f2elm_t plus, const f2elm_t four)
{
    f2elm_t sum, diff, cross;

    fp2add(P->X, P->Z, sum);
    fp2sub(P->X, P->Z, diff);
    fp2sqr_mont(sum, sum);
    fp2sqr_mont(diff, diff);
    fp2sub(sum, diff, cross);
    fp2mul_mont(diff, four, diff);
    fp2mul_mont(sum, diff, Q->X);
    fp2mul_mont(cross, plus, sum);
    fp2add(sum, diff, sum);
    fp2mul_mont(sum, cross, Q->Z);
}

void dbl_times(const point_proj_t P, point_proj_t Q, const f2elm_t plus, const f2elm_t four, int n)
{
    copy_words((digit_t *)P, (digit_t *)Q, 4 * NWORDS_FIELD);
    while (n-- > 0)
        dbl(Q, Q, plus, four);
}

/* Writes R->X before it has finished with D, so R must not be D. */
void add(const point_proj_t P, const point_proj_t Q, const point_proj_t D, point_proj_t R)
{
    f2elm_t t[4];

    fp2mul_mont(P->X, Q->X, t[0]);
    fp2mul_mont(P->Z, Q->Z, t[1]);
    fp2mul_mont(P->X, Q->Z, t[2]);
    fp2mul_mont(P->Z, Q->X, t[3]);
    for (int k = 0; k < 4; k += 2) {
        fp2sub(t[k], t[k + 1], t[k]);
        fp2sqr_mont(t[k], t[k]);
    }
    fp2mul_mont(t[0], D->Z, R->X);
    fp2mul_mont(t[2], D->X, R->Z);
}

/* The codomain of a 2-isogeny, as (A + 2C : 4C). */
void two_curve(const point_proj_t K, f2elm_t plus, f2elm_t four, f2elm_t *kept)
{
    fp2copy(K->X, kept[0]);
    fp2copy(K->Z, kept[1]);
    fp2sqr_mont(K->Z, four);
    fp2sqr_mont(K->X, plus);
    fp2sub(four, plus, plus);
}

void two_eval(point_proj_t P, f2elm_t *kept)
{
    f2elm_t top, bottom, t;

    fp2mul_mont(P->X, kept[0], top);
    fp2mul_mont(P->Z, kept[1], t);
    fp2sub(top, t, top);
    fp2mul_mont(P->X, kept[1], bottom);
    fp2mul_mont(P->Z, kept[0], t);
    fp2sub(bottom, t, bottom);
    fp2mul_mont(P->X, top, P->X);
    fp2mul_mont(P->Z, bottom, P->Z);
}

void unit_square(f2elm_t z)
{
    felm_t t;

    fpadd(z[0], z[0], t);
    fpmul_mont(t, z[1], z[1]);
    fpmul_mont(t, z[0], z[0]);
    fpsub(z[0], (digit_t *)&Montgomery_one, z[0]);
}
