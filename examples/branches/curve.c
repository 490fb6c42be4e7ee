/* Functions that test field elements, over the field that field.toml describes. */

static void plain_double(point *Q, const point *P, const fe *a24)
{
    fe s, d, e;

    fe_add(&s, &P->x, &P->z);
    fe_sub(&d, &P->x, &P->z);
    fe_mul(&s, &s, &s);
    fe_mul(&d, &d, &d);
    fe_sub(&e, &s, &d);
    fe_mul(&Q->x, &s, &d);
    fe_mul(&s, a24, &e);
    fe_add(&s, &s, &d);
    fe_mul(&Q->z, &s, &e);
}

/* A doubling that always writes the point at infinity as (1 : 0). */
void twice(point *Q, const point *P, const fe *a24)
{
    fe one;

    plain_double(Q, P, a24);
    fe_set(&one, 1);
    fe_select(&Q->x, &Q->x, &one, fe_is_zero(&Q->z));
}

/* This shortcut tests the wrong coordinate. */
void hasty_twice(point *Q, const point *P, const fe *a24)
{
    if (fe_is_zero(&P->x))
        *Q = *P;
    else
        plain_double(Q, P, a24);
}

uint32_t is_infinity(const point *P)
{
    return fe_is_zero(&P->z);
}

void ordinate(fe *y, const fe *x, const fe *a)
{
    fe t;

    fe_add(&t, x, a);
    fe_mul(&t, &t, x);
    fe_mul(&t, &t, x);
    fe_add(&t, &t, x);
    fe_sqrt(y, &t);
}
