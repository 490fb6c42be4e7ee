/* The example's pairings and logarithms, for any prime, layout and window.
 *
 * Build with -DELL=2, 3, 5 ..., with -DSHIFTED if the window does not divide the exponent, and
 * with -DUNSIGNED to use the unsigned tables. It reads x and y of a point as plain limbs, and
 * prints, for P and then for Q, the limbs of the pairing and the digits of its logarithm. */
#include <stdio.h>

#include "field.h"
#include "pairings.h"

#define PASTE(a, b, c) a##b##c
#define NAMED(a, b, c) PASTE(a, b, c)
#define TABLE(name) NAMED(sike_ell, ELL, _##name)
#define CONSTANT(name) NAMED(SIKE_ELL, ELL, _##name)

static void to_ell(fp2_t *r, const fp2_t *z)
{
    const fp2_t base = *z;
    *r = base;
    for (int k = 1; k < ELL; k++)
        fp2_mul(r, r, &base);
}

#if ELL == 2
#define pairings pairings_2
#elif ELL == 3
#define pairings pairings_3
#else
/* Multiply by the lines of one double-and-add. If the last is not stored, it is a vertical. */
static void step(fp2_t f[2], const formula_affine_point *U, const word lines[][3][LIMBS], int count)
{
    const fp2_t start[2] = {f[0], f[1]};
    fp2_t values[2];
    fp_t row[3];
    int top = 0, k = 0;
    while (ELL >> (top + 1))
        top++;
    for (int bit = top - 1; bit >= 0; bit--) {
        for (int adds = 0; adds <= (ELL >> bit & 1); adds++, k++) {
            LOAD(row, lines[k < count ? k : k - 1]);
            formula_line_values(&values[0], &values[1], U, row);
            if (k == count) {
                formula_fp2_sub_real(&values[0], &U->x, &row[2]);
                formula_fp2_add_real(&values[1], &U->x, &row[2]);
            }
            for (int j = 0; j < 2; j++) {
                fp2_mul(&f[j], &f[j], adds ? &start[j] : &f[j]);
                fp2_mul(&f[j], &f[j], &values[j]);
            }
        }
    }
}

static void pairings(fp2_t f[2], const formula_affine_point *U)
{
    fp2_set_one(&f[0]);
    fp2_set_one(&f[1]);
    for (int j = 0; j < LENGTH(TABLE(lines)); j++)
        step(f, U, TABLE(lines)[j], LENGTH(TABLE(lines)[j]));
    step(f, U, TABLE(last_lines), LENGTH(TABLE(last_lines)));
    final_power(&f[0], TABLE(cofactor));
    final_power(&f[1], TABLE(cofactor));
}
#endif

#ifdef UNSIGNED
#define PLAIN TABLE(log_unsigned)
#define MOVED TABLE(log_unsigned_shifted)
#define DIGITS 0, LENGTH(PLAIN[0]) - 1
#else
#define PLAIN TABLE(log_signed)
#define MOVED TABLE(log_signed_shifted)
#define DIGITS -LENGTH(PLAIN[0]), LENGTH(PLAIN[0])
#endif
#ifndef SHIFTED
#undef MOVED
#define MOVED PLAIN
#endif

static void entry(fp2_t *r, int is_raised, int row, int digit)
{
    const word(*entries)[2][LIMBS] = is_raised ? MOVED[row] : PLAIN[row];
#ifdef UNSIGNED
    LOAD(*r, entries[digit]);
#else
    signed_entry(r, entries, digit);
#endif
}

static void read_element(fp_t *a)
{
    fp_t r2;
    for (int k = 0; k < LIMBS; k++) {
        unsigned long long limb;
        if (scanf("%llu", &limb) != 1)
            exit(2);
        a->limb[k] = (word)limb;
    }
    LOAD(r2, sike_montgomery_r2);
    fp_mul(a, a, &r2);
}

static void print_element(fp_t a)
{
    a = fp_integer(a);
    for (int k = 0; k < LIMBS; k++)
        printf("%llu ", (unsigned long long)a.limb[k]);
    printf("\n");
}

int main(void)
{
    const log_tables tables = {
        CONSTANT(EXPONENT), CONSTANT(WINDOW), CONSTANT(LOG_ROWS), DIGITS, TABLE(log_path), entry, to_ell,
    };
    formula_affine_point U;
    fp2_t f[2];
    read_element(&U.x.re);
    read_element(&U.x.im);
    read_element(&U.y.re);
    read_element(&U.y.im);
    pairings(f, &U);
    for (int k = 0; k < 2; k++) {
        int digits[CONSTANT(LOG_ROWS)];
        print_element(f[k].re);
        print_element(f[k].im);
        logarithm(digits, &tables, &f[k]);
        for (int j = 0; j < tables.rows; j++)
            printf("%d ", digits[j]);
        printf("\n");
    }
    return 0;
}
