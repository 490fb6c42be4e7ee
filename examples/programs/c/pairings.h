/* Tate pairings of the fixed bases P and Q with any point U, and logarithms of their values.
 * Include field.h first. */
#include <stdlib.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* f = f^((p^2 - 1)/n), where n times the cofactor is p + 1. */
static inline void final_power(fp2_t *f, const word *cofactor)
{
    fp2_t base;
    formula_to_norm_one(&base, f);
    fp2_set_one(f);
    for (int k = SIKE_BITS - 1; k >= 0; k--) {
        formula_cyclotomic_square(f, f);
        if (bit_of(cofactor, k))
            fp2_mul(f, f, &base);
    }
}

#ifdef SIKE_ELL2_LOG_ROWS
/* The pairings of order 2^e with P and with Q, for U on y^2 = x^3 - 11x + 14. */
static inline void pairings_2(fp2_t f[2], const formula_affine_point *U)
{
    for (int is_q = 0; is_q < 2; is_q++) {
        formula_affine_point start;
        struct { fp_t x, y; fp2_t slope; } first;
        struct { fp_t x, y, slope; } row;
        LOAD(start, sike_ell2_pairing_basis[is_q]);
        LOAD(first, is_q ? sike_ell2_first_line_q : sike_ell2_first_line_p);

        fp2_t *value = &f[is_q];
        fp2_set_one(value);
        formula_first_doubling_step(value, value, U, &start, &first.slope, &first.x);
        fp_t x = first.x, y = first.y;
        for (int j = 0; j < LENGTH(sike_ell2_lines_p); j++) {
            LOAD(row, is_q ? sike_ell2_lines_q[j] : sike_ell2_lines_p[j]);
            if (is_q)
                formula_doubling_step(value, value, U, &x, &y, &row.slope, &row.x);
            else /* The multiples of P have imaginary ordinates. */
                formula_twisted_doubling_step(value, value, U, &x, &y, &row.slope, &row.x);
            x = row.x;
            y = row.y;
        }
        formula_last_doubling_step(value, value, &U->x, &x);
        final_power(value, sike_ell2_cofactor);
    }
}
#endif

#ifdef SIKE_ELL3_LOG_ROWS
/* The pairings of order 3^e with P and with Q, for U on y^2 = x^3 + x. */
static inline void pairings_3(fp2_t f[2], const formula_affine_point *U)
{
    fp2_t square;
    fp_t row[6], last[4];
    fp2_sqr(&square, &U->x);
    fp2_set_one(&f[0]);
    fp2_set_one(&f[1]);
    for (int j = 0; j < LENGTH(sike_ell3_lines); j++) {
        LOAD(row, sike_ell3_lines[j]);
        formula_tripling_step(&f[0], &f[1], &f[0], &f[1], U, &square, row);
    }
    LOAD(last, sike_ell3_last_lines);
    formula_last_tripling_step(&f[0], &f[1], &f[0], &f[1], U, last);
    final_power(&f[0], sike_ell3_cofactor);
    final_power(&f[1], sike_ell3_cofactor);
}
#endif

/* What it takes to find logarithms of order l^exponent, in digits of base l^window. */
typedef struct {
    int exponent, window, rows;
    int least_digit, greatest_digit;
    const uint32_t *path;
    /* r = g^(-digit) to the power of a row, in the shifted table if the value has been raised. */
    void (*entry)(fp2_t *r, int is_raised, int row, int digit);
    /* r = z^l */
    void (*raise)(fp2_t *r, const fp2_t *z);
} log_tables;

/* An entry of a signed table, whose row starts at the digit 1. */
static inline void signed_entry(fp2_t *r, const word row[][2][LIMBS], int digit)
{
    fp2_set_one(r);
    if (digit)
        LOAD(*r, row[abs(digit) - 1]);
    if (digit < 0)
        fp_neg(&r->im, &r->im);
}

/* Find `count` digits from number `first` on, given h that has been raised by `raised` digits. */
static inline void solve(int *digits, const log_tables *t, fp2_t h, int raised, int first, int count)
{
    fp2_t z, one;
    if (count == 1) {
        fp2_set_one(&one);
        for (digits[first] = t->least_digit; digits[first] <= t->greatest_digit; digits[first]++) {
            t->entry(&z, raised > 0, t->rows - 1, digits[first]);
            fp2_mul(&z, &z, &h);
            if (!memcmp(&z, &one, sizeof z))
                return;
        }
        abort(); /* h was no power of g. */
    }
    int low = (int)t->path[count], missing = raised ? 0 : t->rows * t->window - t->exponent;
    z = h;
    for (int k = missing; k < t->window * (count - low); k++)
        t->raise(&z, &z);
    solve(digits, t, z, raised + count - low, first, low);
    for (int k = first; k < first + low; k++) {
        t->entry(&z, raised > 0, raised + k, digits[k]);
        fp2_mul(&h, &h, &z);
    }
    solve(digits, t, h, raised, first + low, count - low);
}

/* The digits of the logarithm of h to the base g = e(P, Q), least significant first. */
static inline void logarithm(int *digits, const log_tables *tables, const fp2_t *h)
{
    solve(digits, tables, *h, 0, 0, tables->rows);
}
