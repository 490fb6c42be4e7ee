/* Two Tate pairings and their logarithms, from a header made with `--name t` and nothing else.
 *
 * Build with -DELL=2, 3, 5 ..., with -DSHIFTED if the window does not divide the exponent, and
 * with -DUNSIGNED to use the unsigned tables. It reads x and y of a point as plain limbs, and
 * prints, for P and then for Q, the limbs of the pairing and the digits of its logarithm. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "t.h"

#define PASTE(a, b, c) a##b##c
#define NAMED(a, b, c) PASTE(a, b, c)
#define TABLE(name) NAMED(t_ell, ELL, _##name)
#define CONSTANT(name) NAMED(T_ELL, ELL, _##name)
#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define N T_LIMBS
#define ROWS CONSTANT(LOG_ROWS)
#define WINDOW CONSTANT(WINDOW)

#if T_WORD_BITS == 64
typedef uint64_t word;
#else
typedef uint32_t word;
#endif
__extension__ typedef unsigned __int128 wide;
#define MASK ((((wide)1) << T_RADIX) - 1)

typedef struct { word limb[N]; } fp;
typedef struct { fp re, im; } fp2;
static const fp zero = {{0}};

static fp load(const word *limbs) { fp a; memcpy(a.limb, limbs, sizeof a.limb); return a; }
static fp2 pair(fp re, fp im) { fp2 z; z.re = re; z.im = im; return z; }
static fp2 real(const word *limbs) { return pair(load(limbs), zero); }

/* Subtract p from a + top * R unless that would be negative. */
static fp reduce(fp a, wide top) {
    fp b;
    wide borrow = 0;
    for (int k = 0; k < N; k++) {
        wide difference = (wide)a.limb[k] - t_modulus[k] - borrow;
        b.limb[k] = (word)(difference & MASK);
        borrow = difference >> 127;
    }
    return borrow > top ? a : b;
}

static fp add(fp a, fp b) {
    wide carry = 0;
    for (int k = 0; k < N; k++) {
        carry += (wide)a.limb[k] + b.limb[k];
        a.limb[k] = (word)(carry & MASK);
        carry >>= T_RADIX;
    }
    return reduce(a, carry);
}

static fp neg(fp a) {
    wide borrow = 0;
    for (int k = 0; k < N; k++) {
        wide difference = (wide)t_modulus[k] - a.limb[k] - borrow;
        a.limb[k] = (word)(difference & MASK);
        borrow = difference >> 127;
    }
    return reduce(a, 0);
}

static fp mul(fp a, fp b) {
    wide top = 0;
    fp t = zero;
    for (int j = 0; j < N; j++) {
        wide carry = 0, m;
        for (int k = 0; k < N; k++) {
            carry += (wide)a.limb[k] * b.limb[j] + t.limb[k];
            t.limb[k] = (word)(carry & MASK);
            carry >>= T_RADIX;
        }
        top += carry;
        m = (wide)t.limb[0] * t_montgomery_inverse[0] & MASK;
        carry = (m * t_modulus[0] + t.limb[0]) >> T_RADIX;
        for (int k = 1; k < N; k++) {
            carry += m * t_modulus[k] + t.limb[k];
            t.limb[k - 1] = (word)(carry & MASK);
            carry >>= T_RADIX;
        }
        top += carry;
        t.limb[N - 1] = (word)(top & MASK);
        top >>= T_RADIX;
    }
    return reduce(t, top);
}

static fp2 add2(fp2 a, fp2 b) { return pair(add(a.re, b.re), add(a.im, b.im)); }
static fp2 neg2(fp2 a) { return pair(neg(a.re), neg(a.im)); }
static fp2 sub2(fp2 a, fp2 b) { return add2(a, neg2(b)); }
static fp2 conjugate(fp2 a) { return pair(a.re, neg(a.im)); }
static fp2 times_i(fp2 a) { return pair(neg(a.im), a.re); }
static int equal(fp2 a, fp2 b) { return !memcmp(&a, &b, sizeof a); }

static fp2 mul2(fp2 a, fp2 b) {
    return pair(add(mul(a.re, b.re), neg(mul(a.im, b.im))), add(mul(a.re, b.im), mul(a.im, b.re)));
}

static fp2 power(fp2 a, const word *exponent) {
    fp2 result = real(t_one);
    for (int bit = N * T_RADIX - 1; bit >= 0; bit--) {
        result = mul2(result, result);
        if (exponent[bit / T_RADIX] >> bit % T_RADIX & 1) result = mul2(result, a);
    }
    return result;
}

static fp2 to_ell(fp2 a) {
    fp2 result = a;
    for (int k = 1; k < ELL; k++) result = mul2(result, a);
    return result;
}

/* Factors in GF(p) vanish in the final power, so a conjugate serves as an inverse. */
#if ELL == 2
static fp2 double_step(fp2 f, fp2 x, fp2 y, fp2 x2, fp2 y2, fp2 slope) {
    fp2 vertical = sub2(x, x2), line = sub2(add2(y, y2), mul2(slope, vertical));
    return mul2(mul2(to_ell(f), line), conjugate(vertical));
}

static fp2 miller(int is_q, fp2 x, fp2 y) {
    const word(*first)[N] = is_q ? t_ell2_first_line_q : t_ell2_first_line_p;
    fp2 x2 = real(first[0]), y2 = is_q ? real(first[1]) : times_i(real(first[1]));
    fp2 f = double_step(real(t_one), x, y, x2, y2, pair(load(first[2]), load(first[3])));
    for (int j = 0; j < LENGTH(t_ell2_lines_p); j++) {
        const word(*row)[N] = is_q ? t_ell2_lines_q[j] : t_ell2_lines_p[j];
        fp2 slope = is_q ? real(row[2]) : neg2(times_i(real(row[2])));
        x2 = real(row[0]);
        f = double_step(f, x, y, x2, is_q ? real(row[1]) : times_i(real(row[1])), slope);
    }
    return mul2(to_ell(f), sub2(x, x2));
}
#else
static fp2 line(fp2 x, fp2 y, const word *m, const word *n) {
    return sub2(y, add2(mul2(real(m), x), real(n)));
}

#if ELL == 3
static fp2 step(int j, fp2 x, fp2 y) {
    const word(*row)[N] = j < LENGTH(t_ell3_lines) ? t_ell3_lines[j] : t_ell3_last_lines;
    if (row == t_ell3_last_lines)
        return sub2(sub2(y, real(row[1])), mul2(real(row[2]), sub2(x, real(row[0]))));
    return mul2(mul2(line(x, y, row[0], row[2]), line(x, y, row[1], row[3])),
                conjugate(add2(mul2(x, sub2(x, real(row[5]))), real(row[4]))));
}
#else
static fp2 step(int j, fp2 x, fp2 y) {
    int is_last = j == LENGTH(TABLE(lines)), top = 0, k = 0;
    const word(*row)[3][N] = is_last ? TABLE(last_lines) : TABLE(lines)[j];
    fp2 g = real(t_one);
    while (ELL >> (top + 1)) top++;
    for (int bit = top - 1; bit >= 0; bit--) {
        g = mul2(g, g);
        for (int lines = 1 + (ELL >> bit & 1); lines; lines--, k++) {
            if (is_last && k == LENGTH(TABLE(last_lines)))
                return mul2(g, sub2(x, real(row[k - 1][2])));
            g = mul2(mul2(g, line(x, y, row[k][0], row[k][1])), conjugate(sub2(x, real(row[k][2]))));
        }
    }
    return g;
}
#endif

static fp2 miller(int is_q, fp2 x, fp2 y) {
    fp2 f = real(t_one);
    if (is_q) { x = neg2(x); y = neg2(times_i(y)); }
    for (int j = 0; j < CONSTANT(EXPONENT); j++) f = mul2(to_ell(f), step(j, x, y));
    return f;
}
#endif

static fp2 final_power(fp2 f) {
    fp two = zero, minus_two;
    two.limb[0] = 2;
    minus_two = neg(two);
    fp2 norm = mul2(f, conjugate(f)), inverse = mul2(conjugate(f), power(norm, minus_two.limb));
    return power(mul2(conjugate(f), inverse), TABLE(cofactor));
}

#ifdef UNSIGNED
#define PLAIN TABLE(log_unsigned)
#define MOVED TABLE(log_unsigned_shifted)
#define LOWEST 0
#define HIGHEST (LENGTH(PLAIN[0]) - 1)
#define COLUMN(d) (d)
#else
#define PLAIN TABLE(log_signed)
#define MOVED TABLE(log_signed_shifted)
#define LOWEST (-HIGHEST)
#define HIGHEST LENGTH(PLAIN[0])
#define COLUMN(d) (abs(d) - 1)
#endif
#ifndef SHIFTED
#undef MOVED
#define MOVED PLAIN
#endif

/* g^(-d) raised to the power that belongs to a row. */
static fp2 entry(int is_raised, int row, int d) {
    if (COLUMN(d) < 0) return real(t_one);
    const word(*z)[N] = is_raised ? MOVED[row][COLUMN(d)] : PLAIN[row][COLUMN(d)];
    return d < 0 ? pair(load(z[0]), neg(load(z[1]))) : pair(load(z[0]), load(z[1]));
}

/* Find the z digits from number k on, given h that has been raised by j digits. */
static void solve(fp2 h, int j, int k, int z, int *digits) {
    if (z == 1) {
        for (digits[k] = LOWEST; digits[k] <= HIGHEST; digits[k]++)
            if (equal(mul2(h, entry(j > 0, ROWS - 1, digits[k])), real(t_one))) return;
        exit(1);
    }
    int t = (int)TABLE(log_path)[z], missing = j ? 0 : ROWS * WINDOW - CONSTANT(EXPONENT);
    fp2 raised = h;
    for (int n = 0; n < WINDOW * (z - t) - missing; n++) raised = to_ell(raised);
    solve(raised, j + z - t, k, t, digits);
    for (int n = k; n < k + t; n++) h = mul2(h, entry(j > 0, j + n, digits[n]));
    solve(h, j, k + t, z - t, digits);
}

static fp read_element(void) {
    fp a;
    for (int k = 0; k < N; k++) {
        unsigned long long limb;
        if (scanf("%llu", &limb) != 1) exit(2);
        a.limb[k] = (word)limb;
    }
    return mul(a, load(t_montgomery_r2));
}

static void print_element(fp a) {
    fp one = zero;
    one.limb[0] = 1;
    a = mul(a, one);
    for (int k = 0; k < N; k++) printf("%llu ", (unsigned long long)a.limb[k]);
    printf("\n");
}

int main(void) {
    fp parts[4];
    for (int k = 0; k < 4; k++) parts[k] = read_element();
    for (int is_q = 0; is_q < 2; is_q++) {
        int digits[ROWS];
        fp2 value = final_power(miller(is_q, pair(parts[0], parts[1]), pair(parts[2], parts[3])));
        print_element(value.re);
        print_element(value.im);
        solve(value, 0, 0, ROWS, digits);
        for (int k = 0; k < ROWS; k++) printf("%d ", digits[k]);
        printf("\n");
    }
    return 0;
}
