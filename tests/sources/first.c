/* Written for these tests, in the style of SQIsign: structs, and the destination first. */
#include <assert.h>

void
dbl(ec_point_t *Q, const ec_point_t *P, const ec_curve_t *curve, bool normalised)
{
    fp2_t sum, diff, cross;
    const ec_point_t *k = &curve->A24;

    fp2_add(&sum, &P->x, &P->z);
    fp2_sub(&diff, &P->x, &P->z);
    fp2_sqr(&sum, &sum);
    fp2_sqr(&diff, &diff);
    fp2_sub(&cross, &sum, &diff);
    if (normalised) {
        assert(fp2_is_one(&k->z));
    } else {
        fp2_mul(&diff, &diff, &k->z);
    }
    fp2_mul(&Q->x, &sum, &diff);
    fp2_mul(&sum, &cross, &k->x);
    fp2_add(&sum, &sum, &diff);
    fp2_mul(&Q->z, &sum, &cross);
}
