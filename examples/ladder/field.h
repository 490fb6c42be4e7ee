/* The field's interface. field.toml says what each function does. */
#include <stdint.h>

typedef struct { uint64_t limb[2]; } fp;
typedef struct { fp re, im; } fe;
typedef struct { fe x, z; } point;

void fe_set(fe *r, uint32_t n);
void fe_add(fe *r, const fe *a, const fe *b);
void fe_sub(fe *r, const fe *a, const fe *b);
void fe_mul(fe *r, const fe *a, const fe *b);
