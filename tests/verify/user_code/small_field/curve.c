#include <assert.h>
#include "field.h"

void twice(point *Q, const point *P, const fe2 *a24) {
    fe2 plus, minus, gap, t;
    fe2_add(&plus, &P->x, &P->z);
    fe2_sub(&minus, &P->x, &P->z);
    fe2_mul(&plus, &plus, &plus);
    fe2_mul(&minus, &minus, &minus);
    fe2_sub(&gap, &plus, &minus);
    fe2_mul(&t, a24, &gap);
    fe2_add(&t, &t, &minus);
    fe2_mul(&Q->x, &plus, &minus);
    fe2_mul(&Q->z, &gap, &t);
}

/* (X : Z) again, as (121666 X : 121666 Z), by way of every other primitive. */
void same(point *Q, const point *P) {
    fe inverse, factor = fe_scaled(fe_one, 121666);
    assert(fe2_equal(&P->x, &P->x));
    fe_inv(&inverse, &fe_one);
    fe_copy(&inverse, &inverse);
    fe_mul(&factor, &factor, &inverse);
    fe_mul(&Q->x.real, &P->x.real, &factor);
    fe_mul(&Q->x.imag, &P->x.imag, &factor);
    Q->z.real = fe_scaled(P->z.real, 121666);
    Q->z.imag = fe_scaled(P->z.imag, 121666);
}
