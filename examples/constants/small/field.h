// Constants for p = 5 * 2^248 - 1, in five limbs of 51 bits.
#define FIELD_BITS 251
#define SEED_BYTES 16

static const uint64_t MODULUS[5] = {
    0x7ffffffffffff, 0x7ffffffffffff, 0x7ffffffffffff, 0x7ffffffffffff, 0x04fffffffffff
};

// 1/3, in Montgomery form.
static const uint64_t THIRD[5] = {
    0x555555555555d, 0x2aaaaaaaaaaaa, 0x5555555555555, 0x2aaaaaaaaaaaa, 0x0455555555555
};

// For a chain of eight isogenies.
static const uint8_t STRATEGY[7] = {3, 2, 1, 1, 1, 2, 1};
