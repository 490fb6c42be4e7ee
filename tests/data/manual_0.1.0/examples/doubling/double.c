/* The same doubling, over a field whose functions are described in field.toml. */
#include "field.h"

void twice(point *Q, const point *P, const fe *a24)
{
    fe s, d, e;

    fe_add(&s, &P->x, &P->z);
    fe_sub(&d, &P->x, &P->z);
    fe_sqr(&s, &s);
    fe_sqr(&d, &d);
    fe_sub(&e, &s, &d);
    fe_mul(&Q->x, &s, &d);
    fe_mul(&s, a24, &e);
    fe_add(&s, &s, &d);
    fe_mul(&Q->z, &s, &e);
}
